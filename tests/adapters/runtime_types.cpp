#include "runtime_types.hpp"

#include "io/support.hpp"

namespace runtime_types {

using ontic::AnyBackend;
using ontic::AnyBlock;
using ontic::Entity;
using ontic::ErrorCode;
using test::fails;
using test::ok;

namespace {

/// Too long for a string to keep in itself.
std::string long_text(std::size_t number) { return std::string(40, 'x') + std::to_string(number); }

} // namespace

Engine on_world() {
    return engine_of(std::make_shared<ontic::World>(),
                     [](ontic::World& world, Entity entity) { world.destroy(entity).value(); });
}

void define(ontic::DynamicSchema& types, const std::shared_ptr<int>& token) {
    test::mod::install(types);
    const ontic::Type* const text = ontic::builtin_type("string");
    const ontic::SharedType pages = ontic::make_list(*text).value();
    std::vector<std::max_align_t> two_pages(pages->size());
    pages->construct(two_pages.data(), 1);
    for (std::string page : {long_text(0), long_text(1)})
        pages->insert(two_pages.data(), &page, nullptr);
    const ontic::SharedType book =
        ontic::make_struct({"Book",
                            {{"title", text},
                             {"token", &ontic::type_of<std::shared_ptr<int>>(), &token, {}, true},
                             {"pages", pages.get(), two_pages.data()}}})
            .value();
    pages->destroy(two_pages.data());
    types.add_component({.type = book.get(), .tracked = true}).value();
    types.add_component({ontic::make_enum({"Rune", {{"ice", 0}, {"fire", 5}}})->get()}).value();
    types.add_component({ontic::make_struct({"Cursed"})->get()}).value();
}

namespace {

/// Every third is a Hero, and the others are Imps that serve the one before.
std::vector<Entity> populate(AnyBackend any, std::size_t count) {
    std::vector<Entity> all;
    for (std::size_t i = 0; i != count; ++i) {
        const Entity entity = all.emplace_back(any.spawn(i % 3 == 0 ? "Hero" : "Imp").value());
        any.add(entity, "Book").value();
        any.set(entity, "Book.title", long_text(i)).value();
        any.set(entity, "Book.pages[1]", long_text(2 * i)).value();
        if (i % 3 != 0) any.set(entity, "Imp.master", all[i - 1]).value();
        if (i % 2 == 0) any.add(entity, "Cursed").value();
        if (i % 5 == 0) any.set(entity, "Rune", "fire").value();
    }
    any.set_resource("Tally", test::mod::Tally{4}).value();
    any.add_resource("Moon").value();
    return all;
}

std::size_t count(const AnyBackend& any, std::initializer_list<std::string_view> terms) {
    std::size_t rows = 0;
    any.each_block(terms, [&](const AnyBlock& block) { rows += block.size(); }).value();
    return rows;
}

} // namespace

TEST_P(RuntimeTypes, ValuesSurviveGrowthAndTheEnginesOwnDestroy) {
    const std::vector<Entity> all = populate(any, 90);
    EXPECT_EQ(books(), 90);
    for (std::size_t i = 0; i < all.size(); i += 3) {
        engine.destroy(all[i]);
        ASSERT_TRUE(ok(any.erase(all[i + 1], "Book")));
        ASSERT_TRUE(ok(any.erase(all[i + 2], "Mana")));
    }
    EXPECT_EQ(books(), 30);
    for (std::size_t i = 2; i < all.size(); i += 3) {
        EXPECT_FALSE(any.has(all[i - 2], "Book") || any.has(all[i - 1], "Book"));
        EXPECT_TRUE(any.has(all[i], "Imp") && any.has(all[i], "Cursed") == (i % 2 == 0));
        EXPECT_EQ(any.get<std::string>(all[i], "Book.title").value(), long_text(i));
        EXPECT_EQ(any.get<std::string>(all[i], "Book.pages[1]").value(), long_text(2 * i));
    }
}

TEST_P(RuntimeTypes, QueriesAndSystemsFindThemBesideCompiledOnes) {
    const std::vector<Entity> all = populate(any, 30);
    EXPECT_EQ(count(any, {"const Spot", "with Kind<Imp>"}), 20U);
    EXPECT_EQ(count(any, {"const Book", "without Cursed", "optional const Rune"}), 15U);
    const auto heal = [](const AnyBlock& block) {
        const std::span spots = block.column<const test::mod::Spot>(0);
        for (std::size_t i = 0; i != block.size(); ++i)
            block.column<int>(1)[i] += static_cast<int>(spots[i].y) + 1;
    };
    engine.run_system(engine.types, {"const Spot", "Imp.health", "with Rune"}, heal);
    EXPECT_EQ(any.get<int>(all[0], "Hero.health").value(), 103);
    EXPECT_EQ(any.get<int>(all[5], "Imp.health").value(), 4);
    EXPECT_EQ(any.get<int>(all[1], "Imp.health").value(), 3);
}

TEST_P(RuntimeTypes, InAQueryStructureWaitsAndValuesDoNot) {
    const std::vector<Entity> all = populate(any, 3);
    Entity imp;
    ASSERT_TRUE(ok(any.each_block({"Book", "with Kind<Hero>"}, [&](const AnyBlock& block) {
        imp = any.spawn("Imp").value();
        EXPECT_TRUE(ok(any.set(imp, "Mana.school", long_text(7))));
        EXPECT_TRUE(ok(any.add(all[0], "Mana")));
        EXPECT_TRUE(ok(any.erase(all[1], "Book")));
        EXPECT_TRUE(ok(any.destroy(all[2])));
        EXPECT_TRUE(ok(any.set(all[0], "Book.title", long_text(8))));
        EXPECT_EQ(any.get<std::string>(block.entities()[0], "Book.title").value(), long_text(8));
        EXPECT_FALSE(any.alive(imp) || any.has(all[0], "Mana"));
        EXPECT_EQ(books(), 3);
    })));
    EXPECT_EQ(any.get<std::string>(imp, "Mana.school").value(), long_text(7));
    EXPECT_EQ(any.get<float>(all[0], "Mana.points").value(), 10);
    EXPECT_EQ(books(), 1);
}

TEST_P(RuntimeTypes, SavesTravelToAWorldAndBackWithOneHash) {
    populate(any, 20);
    for (const ontic::SaveFormat format : test::both_formats) {
        Engine world = on_world();
        Engine back = GetParam()();
        AnyBackend from = any;
        for (Engine* next : {&world, &back}) {
            define(next->types);
            std::vector<std::byte> bytes;
            ASSERT_TRUE(ok(ontic::save(from, bytes, {.format = format})));
            from = next->open(next->types);
            ASSERT_TRUE(ok(ontic::load(from, bytes, {.strict = true})));
            EXPECT_EQ(count(from, {"const Book"}), 20U);
            EXPECT_EQ(ontic::hash(from), ontic::hash(any));
        }
    }
}

TEST_P(RuntimeTypes, ASaveTakesNoNamesakeForAListedType) {
    populate(any, 1);
    ontic::DynamicSchema other = GetParam()().types;
    define(other);
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(engine.open(other), bytes), ErrorCode::unlisted_component,
                      "know Book, Cursed, Rune;"));
    EXPECT_TRUE(ok(
        ontic::save(engine.open(other), bytes, {.leave_out = {"Book", "Cursed", "Rune", "Moon"}})));
}

TEST_P(RuntimeTypes, ANewDefinitionLoadsTheOldOnesSaveBesideIt) {
    const Entity old = any.create().value();
    ASSERT_TRUE(ok(any.add(old, "Book")));
    ASSERT_TRUE(ok(any.set(old, "Book.title", long_text(1))));
    std::vector<std::byte> bytes;
    ASSERT_TRUE(ok(ontic::save(any, bytes)));

    ontic::DynamicSchema types = GetParam()().types;
    const double price = 2.5;
    const ontic::SharedType book =
        ontic::make_struct({"Book",
                            {{"price", ontic::builtin_type("f64"), &price},
                             {"name", ontic::builtin_type("string"), nullptr, {"title"}}}})
            .value();
    ASSERT_TRUE(ok(types.add_component({book.get()})));
    const AnyBackend newer = engine.open(types);
    const Entity loaded = ontic::load(newer, bytes).value().entities()[0];
    EXPECT_EQ(newer.get<std::string>(loaded, "Book.name").value(), long_text(1));
    EXPECT_EQ(newer.get<double>(loaded, "Book.price").value(), 2.5);
    EXPECT_EQ(any.get<std::string>(old, "Book.title").value(), long_text(1));
    EXPECT_FALSE(any.has(loaded, "Book") || newer.has(old, "Book"));
}

TEST_P(RuntimeTypes, ATypeOutlivesItsSchemaAndEndsWithTheBackend) {
    const auto own = std::make_shared<int>();
    {
        const Engine lasting = GetParam()();
        std::vector<Entity> all;
        {
            ontic::DynamicSchema types = lasting.types;
            define(types, own);
            all = populate(lasting.open(types), 6);
        }
        lasting.destroy(all[0]);
        ASSERT_TRUE(ok(lasting.open(lasting.types).add(all[3], "Bag")));
        EXPECT_EQ(own.use_count(), 2 + 5);
    }
    EXPECT_EQ(own.use_count(), 1);
}

} // namespace runtime_types

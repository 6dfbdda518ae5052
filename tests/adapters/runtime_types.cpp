#include "runtime_types.hpp"

#include "io/support.hpp"

#include <ontic/inspect/text.hpp>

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

TEST_P(RuntimeTypes, ASplitSystemGivesEachEntityItsOwnValues) {
    std::vector<Entity> imps;
    for (int i = 0; i != 300; ++i) {
        imps.push_back(any.spawn("Imp").value());
        any.set(imps.back(), "Imp.master", imps.back()).value();
    }
    const auto count_own = [](const AnyBlock& block) {
        const std::span masters = block.column<const Entity>(0);
        for (std::size_t i = 0; i != block.size(); ++i)
            block.column<int>(1)[i] += masters[i] == block.entities()[i] ? 1 : 100;
    };
    engine.run_system(engine.types, {"const Imp.master", "Imp.health"}, count_own);
    for (const Entity imp : imps) ASSERT_EQ(any.get<int>(imp, "Imp.health").value(), 4);
}

TEST_P(RuntimeTypes, AQueryTakesTheNearestShareAndWritesTheEntitysOwn) {
    const std::vector<Entity> all = populate(any, 6);
    ASSERT_TRUE(ok(any.set(all[1], "Side", Side{1})));
    EXPECT_EQ(count(any, {"const Mana", "const Side"}), 1U);
    engine.set_world_share({10});
    const auto total = [&] {
        int sum = 0;
        const auto add = [&](const AnyBlock& block) {
            for (const Side& side : block.column<const Side>(1)) sum += side.number;
        };
        any.each_block({"const Mana", "const Side"}, add).value();
        return sum;
    };
    EXPECT_EQ(total(), 31);
    engine.run_system(engine.types, {"Side", "with Mana", "without Cursed"},
                      [](const AnyBlock& block) { ++block.column<Side>(0)[0].number; });
    EXPECT_EQ(total(), 33);
    EXPECT_EQ(count(any, {"with Side"}), 2U);
}

TEST_P(RuntimeTypes, AQueryThatRequiresNothingVisitsEveryEntity) {
    populate(any, 4);
    any.create().value();
    EXPECT_EQ(count(any, {}), 5U);
    EXPECT_EQ(count(any, {"optional Mana", "without Cursed"}), 3U);
}

TEST_P(RuntimeTypes, AWatchedFileMakesAndChangesThem) {
    const test::TemporaryFolder folder;
    const std::filesystem::path path = folder.path / "level.json";
    const auto level = [](const std::string& points) {
        return test::with_entities({R"({"kind": "Imp", "fields": {"mana": {"points": )" + points +
                                    R"(}}, "components": {"Rune": "fire"}})"});
    };
    test::write_all(path, level("1"));
    auto watched = ontic::watch(any, path).value();
    const Entity imp = watched.report().entities()[0];
    ASSERT_TRUE(ok(any.set(imp, "Mana.school", long_text(0))));
    test::write_all(path, level("25"));
    ASSERT_TRUE(ok(watched.apply()));
    EXPECT_EQ(any.get<float>(imp, "Mana.points").value(), 25);
    EXPECT_EQ(any.get<std::string>(imp, "Mana.school").value(), long_text(0));
    EXPECT_EQ(any.get<int>(imp, "Rune").value(), 5);
}

TEST_P(RuntimeTypes, TheInspectorsTextShowsThem) {
    const std::string text = ontic::to_text(any, populate(any, 6)[5]).value();
    for (const std::string& part : {std::string{"Imp"}, std::string{"fire"}, long_text(10)})
        EXPECT_NE(text.find(part), std::string::npos) << part << " is not in " << text;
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

TEST_P(RuntimeTypes, ASchemaThatIsBuiltAgainHasTheSameTypes) {
    const Entity imp = populate(any, 3)[1];
    ontic::DynamicSchema again = GetParam()().types;
    define(again);
    AnyBackend now = engine.open(again);
    EXPECT_EQ(count(now, {"const Book", "with Kind<Imp>"}), 2U);
    EXPECT_EQ(now.get<std::string>(imp, "Book.pages[1]").value(), long_text(2));
    ASSERT_TRUE(ok(now.set(now.spawn("Imp").value(), "Imp.master", imp)));
    EXPECT_EQ(count(any, {"const Mana"}), 3U);
    EXPECT_EQ(ontic::hash(now), ontic::hash(any));
    std::vector<std::byte> bytes;
    EXPECT_TRUE(ok(ontic::save(now, bytes)));
}

TEST_P(RuntimeTypes, ASaveTakesNoNamesakeForAListedType) {
    populate(any, 1);
    ontic::DynamicSchema other = GetParam()().types;
    for (const char* name : {"Book", "Cursed", "Rune"}) {
        const auto namesake = ontic::make_struct({name, {{"size", ontic::builtin_type("i32")}}});
        ASSERT_TRUE(ok(other.add_component({namesake->get()})));
    }
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(engine.open(other), bytes), ErrorCode::unlisted_component,
                      "know Book, Cursed, Rune; the backend's Book has another definition"));
    EXPECT_TRUE(ok(
        ontic::save(engine.open(other), bytes, {.leave_out = {"Book", "Cursed", "Rune", "Moon"}})));
}

TEST_P(RuntimeTypes, ALargeSchemaSavesAndHashesWhatASmallOneDoes) {
    populate(any, 12);
    ASSERT_TRUE(ok(any.create()));
    ontic::DynamicSchema large = engine.types;
    for (int i = 0; i != 70; ++i) {
        const auto unused = ontic::make_struct({"Unused" + std::to_string(i)});
        ASSERT_TRUE(ok(large.add_component({unused->get()})));
    }
    EXPECT_EQ(ontic::hash(engine.open(large)), ontic::hash(any));
    std::vector<std::byte> expected;
    std::vector<std::byte> bytes;
    ASSERT_TRUE(ok(ontic::save(any, expected)));
    ASSERT_TRUE(ok(ontic::save(engine.open(large), bytes)));
    EXPECT_EQ(bytes, expected);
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

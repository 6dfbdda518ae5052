#include "support.hpp"
#include "support/mod.hpp"

// Several mods in one game, and a mod that is loaded again.

namespace mods_test {

using namespace test;
using ontic::AnyBackend;
using ontic::DynamicSchema;
using ontic::Entity;
using ontic::ErrorCode;
using test::mod::Hero;

ontic::Result<void> define(DynamicSchema& types, std::string_view sections) {
    const std::string text = R"({"ontic_types": 1,)" + std::string{sections} + "}";
    return ontic::load_types(types, std::as_bytes(std::span{text}));
}

DynamicSchema game_with(std::initializer_list<std::string_view> mods) {
    DynamicSchema types{mod::game};
    for (const std::string_view sections : mods) EXPECT_TRUE(ok(define(types, sections)));
    return types;
}

constexpr std::string_view orcs = R"("kinds": {"Orc": {"rage": "f32"}})";
constexpr std::string_view elves = R"("kinds": {"Elf": {"rage": "f32"}})";
constexpr std::string_view no_orcs = R"("retired": ["Orc"])";

/// Of so many heroes, each with a rage of 8.
std::string angry_heroes(const DynamicSchema& types, int count, ontic::SaveFormat format,
                         std::string_view field = "Orc.rage") {
    ontic::World world;
    AnyBackend any{world, types};
    for (int i = 0; i != count; ++i) EXPECT_TRUE(ok(any.set(world.spawn(Hero{}), field, 8)));
    return saved(world, types, format);
}

std::string saved_again(const DynamicSchema& types, const std::string& bytes,
                        ontic::SaveFormat format) {
    ontic::World world;
    EXPECT_TRUE(ok(load_text(world, types, bytes)));
    return saved(world, types, format);
}

float last_value(const DynamicSchema& types, const std::string& bytes, std::string_view path) {
    ontic::World world;
    const auto report = load_text(world, types, bytes, {.strict = true});
    EXPECT_TRUE(ok(report));
    if (!report) return -1;
    return AnyBackend{world, types}.get<float>(report->entities().back(), path).value_or(-1);
}

TEST(SharedFields, AreFoundByAnyOfTheirKinds) {
    for (const ontic::SaveFormat format : both_formats) {
        for (const int count : {1, 300}) {
            const std::string bytes = angry_heroes(game_with({orcs, elves}), count, format);
            EXPECT_EQ(last_value(game_with({orcs}), bytes, "Orc.rage"), 8);
            EXPECT_EQ(last_value(game_with({elves}), bytes, "Elf.rage"), 8);
            EXPECT_EQ(last_value(game_with({elves, orcs}), bytes, "Elf.rage"), 8);
            EXPECT_EQ(last_value(game_with({no_orcs, elves}), bytes, "Elf.rage"), 8);
            const DynamicSchema renamed = game_with(
                {R"("kinds": {"Fay": {"$was": "Elf", "fury": {"type": "f64", "was": "rage"}}})"});
            EXPECT_EQ(last_value(renamed, bytes, "Fay.fury"), 8);
        }
    }
}

TEST(SharedFields, OutlastRunsWithoutAnyOfTheirKinds) {
    for (const ontic::SaveFormat format : both_formats) {
        std::string bytes = angry_heroes(game_with({orcs, elves}), 2, format);
        for (const DynamicSchema& types : {game_with({}), game_with({}), game_with({no_orcs})}) {
            bytes = saved_again(types, bytes, format);
            EXPECT_EQ(last_value(game_with({elves}), bytes, "Elf.rage"), 8);
        }
        bytes = saved_again(game_with({R"("retired": ["Orc", "Elf"])"}), bytes, format);
        EXPECT_EQ(bytes.find("rage"), std::string::npos);
    }
}

TEST(SharedFields, AFieldThatWasNotSharedGoesToNoOtherKind) {
    const std::string_view trolls = R"("kinds": {"Troll": {"rage": "i32"}})";
    const std::string bytes = angry_heroes(game_with({orcs, trolls}), 1, ontic::SaveFormat::json);
    EXPECT_EQ(bytes.find("aliases"), std::string::npos);
    ontic::World world;
    EXPECT_TRUE(fails(load_text(world, game_with({trolls}), bytes, {.strict = true}),
                      ErrorCode::bad_format, "no such component"));
}

struct Orc {
    float rage = 0;
};
struct Elf {
    float rage = 0;
};

TEST(SharedFields, OutlastACompiledKind) {
    const DynamicSchema later = ontic::schema<Hero, Elf>(ontic::retired<"Orc">);
    for (const ontic::SaveFormat format : both_formats) {
        const std::string bytes = angry_heroes(ontic::schema<Hero, Orc, Elf>(), 1, format, "rage");
        EXPECT_EQ(last_value(later, bytes, "rage"), 8);
    }
}

constexpr std::string_view imps = R"(
    "enums": {"School": ["fire", "frost"]},
    "components": {"Mana": {"points": "f32", "schools": "list<School>"}},
    "resources": {"Moon": {"phase": "i32"}},
    "kinds": {"Imp": {"spot": "Spot", "mana": "Mana", "rage": "optional<f32>"}})";

std::string edited(std::string_view from, std::string_view to) {
    std::string text{imps};
    return text.replace(text.find(from), from.size(), to);
}

class ModReload : public testing::Test {
protected:
    void SetUp() override {
        AnyBackend any{world, types};
        imp = any.spawn("Imp").value();
        ASSERT_TRUE(ok(any.set(imp, "Mana.points", 7)));
        ASSERT_TRUE(ok(any.set(imp, "Imp.rage", 2)));
        ASSERT_TRUE(ok(any.add_resource("Moon")));
    }

    DynamicSchema types = game_with({imps});
    ontic::World world;
    Entity imp;
};

TEST_F(ModReload, TheEntitiesStayAndNewOnesGetNewDefaults) {
    const std::string before = saved(world, types);
    const std::uint64_t hash = ontic::hash(world, types);
    types = DynamicSchema{};
    types = game_with({edited(R"("f32")", R"({"type": "f32", "default": 3})")});
    EXPECT_EQ(saved(world, types), before);
    EXPECT_EQ(ontic::hash(world, types), hash);
    AnyBackend any{world, types};
    EXPECT_EQ(any.get<float>(imp, "Mana.points").value(), 7);
    EXPECT_EQ(any.get<float>(any.spawn("Imp").value(), "Mana.points").value(), 3);
}

TEST_F(ModReload, AChangedTypeGoesThroughASave) {
    const std::pair<std::string_view, std::string_view> edits[] = {
        {R"("f32")", R"("f64")"},
        {R"("fire", "frost")", R"("frost", "fire")"},
        {R"("points")", R"("$tracked": true, "points")"},
        {R"("spot")", R"("age": "u8", "spot")"},
        {R"("i32")", R"("i64")"}};
    for (const auto& [from, to] : edits) {
        const DynamicSchema later = game_with({edited(from, to)});
        std::vector<std::byte> bytes;
        EXPECT_TRUE(fails(ontic::save(world, later, bytes), ErrorCode::unlisted_component,
                          "has another definition than the schema's"))
            << to;
        EXPECT_EQ(last_value(later, saved(world, types), "Mana.points"), 7);
    }
}

TEST(Mods, ASchemaTakesOneOfTwoDefinitionsThatAreAlike) {
    for (const std::string_view mod :
         {orcs, {R"("components": {"A": {}})"}, {R"("resources": {"A": {}})"}})
        EXPECT_TRUE(fails(game_with({mod}).add(game_with({mod})), ErrorCode::type_conflict));
}

struct Shield {
    static constexpr auto ontic_attributes = ontic::attributes(ontic::was<"Z">);
};

TEST(Mods, TwoTypesWithOneEarlierNameAreRefused) {
    constexpr std::string_view both = R"(A and B both have the earlier name "Z")";
    for (const std::string section : {"components", "kinds", "resources", "structs", "enums"}) {
        const std::string start = '"' + section + R"(": {)";
        const std::string body =
            section == "enums" ? R"({"$was": "Z", "x": 0})" : R"({"$was": "Z", "x": "f32"})";
        const std::string a = R"("A": )" + body;
        const std::string b = R"("B": )" + body;
        DynamicSchema types;
        EXPECT_TRUE(fails(define(types, std::string{start}.append(a).append(",").append(b) + "}"),
                          ErrorCode::type_conflict, both));
        if (section == "structs" || section == "enums") continue;
        ASSERT_TRUE(ok(define(types, start + a + "}")));
        EXPECT_TRUE(fails(define(types, start + b + "}"), ErrorCode::type_conflict, both));
        EXPECT_TRUE(fails(types.add(game_with({start + b + "}"})), ErrorCode::type_conflict, both));
    }
    EXPECT_TRUE(
        fails(game_with({R"("components": {"A": {"$was": "Z"}})"}).add(ontic::schema<Shield>()),
              ErrorCode::type_conflict, "earlier name"));
}

TEST(Mods, AMemberHasANameThatAPathCanReach) {
    DynamicSchema types;
    for (const char* sections :
         {R"("components": {"A": {"a.b": "i32"}})", R"("kinds": {"A": {"a[0]": "i32"}})"})
        EXPECT_TRUE(fails(define(types, sections), ErrorCode::bad_format, "a path can't reach"));
    const ontic::MemberDefinition dotted = {"a.b", ontic::builtin_type("i32")};
    EXPECT_TRUE(fails(ontic::make_struct({"A", {dotted}}), ErrorCode::invalid_argument, "A.a.b"));
    EXPECT_TRUE(fails(types.add_kind({"A", {{dotted}}}), ErrorCode::invalid_argument, "A.a.b"));
}

TEST(Mods, ErrorsUseTheWordsOfTheFile) {
    DynamicSchema types = game_with({imps, R"("components": {"Tag": {"all": "list<i32>"}})"});
    ontic::World world;
    EXPECT_TRUE(
        fails(load_text(world, types,
                        with_entities({R"({"components": {"Mana": {"schools": ["arcane"]}}})"})),
              ErrorCode::bad_format,
              R"("was": "arcane"; if it is gone for good, give the enum "$retired": "arcane")"));
    AnyBackend any{world, types};
    const Entity imp = any.spawn("Imp").value();
    EXPECT_TRUE(fails(any.set(imp, "Mana.points", "many"), ErrorCode::invalid_argument,
                      "string doesn't convert to f32"));
    ASSERT_TRUE(ok(any.add(imp, "Tag")));
    EXPECT_TRUE(fails(any.get<bool>(imp, "Tag.all"), ErrorCode::invalid_argument,
                      "list<i32> doesn't convert to bool"));
    for (const std::string_view text : {"# imps\n{}", "{\n# imps\n}", "{}\n# imps", "{}\n#imps\n"})
        EXPECT_TRUE(fails(ontic::load_types(types, std::as_bytes(std::span{text})),
                          ErrorCode::bad_format, "a comment starts with //"));
}

} // namespace mods_test

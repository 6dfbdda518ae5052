#include "support.hpp"
#include "support/mod.hpp"

#include <array>
#include <atomic>

namespace types_file_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using test::mod::Hero;
using test::mod::Spot;

ontic::Result<void> define(ontic::DynamicSchema& types, std::string_view text) {
    return ontic::load_types(types, std::as_bytes(std::span{text}));
}
ontic::Result<void> define_only(ontic::DynamicSchema& types, std::string_view sections) {
    return define(types, R"({"ontic_types": 1,)" + ("\n" + std::string{sections}) + "}");
}

// Each definition comes ahead of what it uses.
constexpr std::string_view mod_text = R"({ "ontic_types": 1, "$schema": "any",
  "kinds": { "Imp": { "spot": {"type": "Spot", "default": {"y": 4}}, "mana": "Mana",
                      "health": {"type": "i32", "default": 3}, "aura": "optional<Aura>" } },
  "components": {
    "Aura": { "$needs": "Mana", "colour": {"type": "array<u8, 3>", "default": [1, 2, 3]} },
    "Mana": { "$tracked": true, "points": {"type": "f32", "default": 10}, "mood": "Mood",
              "spells": {"type": "list<Spell>", "default": [{"school": "frost"}]},
              "cache": {"type": "i64", "transient": true} } },
  "resources": { "Moon": { "phase": {"type": "i32", "default": 3} } },
  "structs": { "Spell": { "school": "School", "words": "array<string,2>", "at": "optional<entity>" } },
  "enums": { "School": { "$type": "i8", "fire": -1, "frost": {"value": 5, "was": "ice"} } } })";

// The same, once it has been written in C++.
enum class School : std::int8_t { fire = -1, frost = 5 };
struct Spell {
    School school = {};
    std::array<std::string, 2> words = {};
    std::optional<Entity> at = {};
};
struct Mana {
    float points = 10;
    mod::Mood mood = {};
    std::vector<Spell> spells = {{School::frost}};
    std::int64_t cache = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"cache">(ontic::transient));
};
struct Aura {
    std::array<std::uint8_t, 3> colour = {1, 2, 3};
};
struct Imp {
    Spot spot = {0, 4};
    Mana mana = {};
    int health = 3;
    std::optional<Aura> aura = {};
};
struct Moon {
    int phase = 3;
};

class TypesFile : public testing::Test {
protected:
    void SetUp() override { ASSERT_TRUE(ok(define(types, mod_text))); }

    ontic::DynamicSchema types{mod::game};
    ontic::World world;
    ontic::AnyBackend any{world, types};
};

TEST_F(TypesFile, DefinesWhatItsCompiledTwinIs) {
    constexpr auto compiled = ontic::schema<Hero, Imp, ontic::Resource<Moon>>();
    const Entity imp = any.spawn("Imp").value();
    ASSERT_TRUE(ok(any.add_resource("Moon")));
    ontic::World same;
    same.spawn(Imp{});
    ontic::set_resource(same, Moon{}).value();
    EXPECT_EQ(ontic::hash(same, compiled), ontic::hash(any));

    ASSERT_TRUE(ok(any.set(imp, "Mana.spells[0].at", world.spawn(Hero{}))));
    ASSERT_TRUE(ok(any.set(imp, "Mana.spells[0].words[1]", std::string(40, 'x'))));
    ASSERT_TRUE(ok(any.add(imp, "Aura")));
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World twin;
        ASSERT_TRUE(ok(load_text(twin, compiled, saved(world, types, format), {.strict = true})));
        EXPECT_EQ(ontic::hash(twin, compiled), ontic::hash(any));
        ontic::World back;
        ASSERT_TRUE(ok(load_text(back, types, saved(twin, compiled, format), {.strict = true})));
        EXPECT_EQ(ontic::hash(back, types), ontic::hash(any));
    }
    EXPECT_TRUE(fails(any.add(world.spawn(Hero{}), "Aura"), ErrorCode::unmet_need));
}

TEST_F(TypesFile, ABadDefinitionHasItsLineAndChangesNothing) {
    const std::string before = ontic::export_types(types).value();
    const std::pair<std::string_view, std::string_view> faults[] = {
        {R"("component": {})", R"(did you mean "components"?)"},
        {R"("components": {"A": {}, "A": {}})", "this key is repeated"},
        {R"("components": {"A": {}}, "enums": {"A": ["x"]})", R"(defined in "enums" too)"},
        {R"("components": {"Spot": {}})", "another type named Spot"},
        {R"("kinds": {"Imp": {}})", "another type named Imp"},
        {R"("structs": {"A<B>": {}})", "a type's name"},
        {R"("components": {"": {}})", "a type's name"},
        {R"("components": {"": [1]})", "expected an object of members"},
        {R"("structs": {"A": {"x": "Spto"}})", R"(did you mean "Spot"?)"},
        {R"("structs": {"A": {"x": "float"}})", "f32, f64"},
        {R"("structs": {"A": {"x": "list<i32"}})", "there is no type"},
        {R"("structs": {"A": {"x": "array<i32, many>"}})", "whole number"},
        {R"("structs": {"A": {"x": "map<i32,i32>"}})", "describes a C++ type"},
        {R"("structs": {"A": {"x": 10}})", "expected a type"},
        {R"("structs": {"A": {"x": {"y": "f32"}}})", "a nested struct"},
        {R"("structs": {"A": {"x": {"tpye": "f32"}}})", R"(did you mean "type"?)"},
        {R"("structs": {"A": {"x": {"type": "f32", "defualt": 1}}})", R"(mean "default"?)"},
        {R"("structs": {"A": {"x": {"type": "u8", "default": 256}}})", "out of range"},
        {R"("structs": {"A": {"x": {"type": "Spot", "default": {"z": 1}}}})", "no such field"},
        {R"("structs": {"A": {"x": {"type": "entity", "default": 1}}})", "no entity has the id"},
        {R"("structs": {"A": {"x": "i8", "y": {"type": "i8", "was": "x"}}})", "given twice"},
        {R"("structs": {"A": {"b": "list<B>"}, "B": {"a": "A"}})", "would contain itself"},
        {R"("structs": {"A": {"$retired": [1]}})", "expected a name"},
        {R"("retired": {})", "expected a name"},
        {R"("$retired": "A")", R"(did you mean "retired"?)"},
        {R"("structs": {"A": {"$version": 0}})", "expected a version"},
        {R"("components": {"A": {"tracked": true}})", R"(is written "$tracked")"},
        {R"("components": {"A": {"$traked": true}})", R"(did you mean "$tracked"?)"},
        {R"("components": {"A": {"$needs": "Manna"}})", R"(did you mean "Mana"?)"},
        {R"("components": {"A": {"$needs": "B"}, "B": {"$needs": "A"}})", "a ring of needs"},
        {R"("enums": {"A": ["x", "x"]})", "given twice"},
        {R"("enums": {"A": {"$type": "u8", "x": 300}})", "can't hold it"},
        {R"("enums": {"A": {"$type": "u64", "x": -1}})", "can't hold it"},
        {R"("components": {"Fine": {}}, "kinds": {"A": {"aura": "Aura"}})", "it needs Mana"},
        {R"("kinds": {"A": {"a": "Spot", "b": "Spot"}})", "kinds.A.b: it has the same component"}};
    for (const auto& [sections, mention] : faults) {
        const ontic::Result<void> read = define_only(types, sections);
        ASSERT_FALSE(read) << sections;
        EXPECT_TRUE(read.error().message().starts_with("<memory>:2: ")) << read.error();
        EXPECT_TRUE(fails(read, read.error().code(), mention));
    }
    EXPECT_TRUE(fails(define(types, R"({"ontic": 2})"), ErrorCode::bad_format, "no types file"));
    EXPECT_TRUE(fails(define(types, R"({"ontic_types": 2})"), ErrorCode::newer_version));
    EXPECT_TRUE(fails(ontic::load_types(types, "absent.json"), ErrorCode::io, "absent.json"));
    EXPECT_EQ(ontic::export_types(types).value(), before);
}

TEST_F(TypesFile, TakesAFileAtItsLimitsAndRefusesOneBeyond) {
    const auto section = [](std::string name, int count, auto entry) {
        name = '"' + name + R"(": {)";
        for (int i = 0; i != count; ++i)
            name += entry(std::to_string(i), std::to_string(i + 1)) + ",";
        return name + "},";
    };
    const auto component = [](const std::string& n, const auto&) {
        return "\"C" + n + R"(": {"x": "f32"})";
    };
    const auto kind = [](const std::string& n, const auto&) {
        return "\"K" + n + R"(": {"c": "C)" + n + "\"}";
    };
    const auto chain = [](const std::string& n, const std::string& next) {
        return "\"S" + n + R"(": {"s": {"type": "list<S)" + next +
               R"(>", "default": [{}, {}, {}]}})";
    };
    EXPECT_TRUE(fails(define_only(types, section("components", 4097, component)),
                      ErrorCode::out_of_capacity, "4096 types"));
    EXPECT_TRUE(fails(define_only(types, section("structs", 4000, chain)), ErrorCode::bad_format,
                      "more than 64 deep"));
    EXPECT_TRUE(fails(define_only(types, section("structs", 25, chain) +
                                             R"("components": {"S25": {"a": "array<u8, 99999>"}})"),
                      ErrorCode::out_of_capacity, "bytes of default values"));
    ASSERT_TRUE(ok(
        define_only(types, section("components", 4096, component) + section("kinds", 4096, kind))));
    EXPECT_TRUE(any.has(any.spawn("K4095").value(), "C4095"));
}

TEST_F(TypesFile, ALaterModOpensTheSavesOfAnEarlier) {
    const Entity imp = any.spawn("Imp").value();
    ASSERT_TRUE(ok(any.set(imp, "Mana.points", 7)));
    ontic::DynamicSchema later{mod::game};
    ASSERT_TRUE(ok(define_only(later, R"(
        "enums": {"School": {"cold": {"value": 0, "was": "frost"}}},
        "structs": {"Spell": {"school": "School", "words": "list<string>", "at": "entity"}},
        "components": {"Power": {"$was": "Mana", "$version": 2, "spells": "list<Spell>",
                                 "left": {"type": "f64", "was": "points"}, "mood": "Mood",
                                 "most": {"type": "u8", "default": 9}}},
        "kinds": {"Fiend": {"$was": "Imp", "spot": "Spot", "health": "i64", "aura": "optional<i8>",
                            "power": {"type": "Power", "was": "mana"}}})")));
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World loaded;
        const auto report = load_text(loaded, later, saved(world, types, format), {.strict = true});
        ASSERT_TRUE(ok(report));
        const Entity fiend = report->entities()[0];
        const ontic::AnyBackend now{loaded, later};
        EXPECT_EQ(now.get<double>(fiend, "Fiend.power.left").value(), 7);
        EXPECT_EQ(now.get<int>(fiend, "Power.most").value(), 9);
        EXPECT_EQ(now.get<std::string>(fiend, "Power.spells[0].school").value(), "cold");
    }
}

TEST_F(TypesFile, ItsValuesOutlastARunWithoutIt) {
    const Entity imp = any.spawn("Imp").value();
    ASSERT_TRUE(ok(any.set(imp, "Mana.points", 7)));
    ASSERT_TRUE(ok(any.add(any.create().value(), "Mana")));
    ASSERT_TRUE(ok(any.add_resource("Moon")));
    for (const ontic::SaveFormat format : both_formats) {
        ontic::DynamicSchema growing{mod::game};
        ontic::World plain;
        ASSERT_TRUE(ok(load_text(plain, growing, saved(world, types, format))));
        const std::string without_mod = saved(plain, growing, format);
        ASSERT_TRUE(ok(define(growing, mod_text)));
        for (const std::string& bytes : {without_mod, saved(plain, growing, format)}) {
            ontic::World back;
            ASSERT_TRUE(ok(load_text(back, types, bytes, {.strict = true})));
            EXPECT_EQ(ontic::hash(back, types), ontic::hash(world, types));
        }
    }
}

TEST_F(TypesFile, ALaterModRetiresNames) {
    ASSERT_TRUE(ok(any.add(any.spawn("Imp").value(), "Aura")));
    ASSERT_TRUE(ok(any.add_resource("Moon")));
    ontic::DynamicSchema later{mod::game};
    ASSERT_TRUE(ok(define_only(later, R"(
        "retired": ["Moon", "Aura"],
        "enums": {"School": {"$retired": "frost", "fire": 0}},
        "structs": {"Spell": {"$retired": ["words", "at"], "school": "School"}},
        "components": {"Mana": {"$retired": ["points", "mood"], "spells": "list<Spell>"}},
        "kinds": {"Imp": {"$retired": ["aura", "health"], "spot": "Spot", "mana": "Mana"}})")));
    ontic::World loaded;
    const auto report = load_text(loaded, later, saved(world, types), {.strict = true});
    ASSERT_TRUE(ok(report));
    EXPECT_TRUE(report->notes().empty());
    const std::string text = saved(loaded, later);
    EXPECT_NE(text.find(R"("school": "fire")"), std::string::npos) << text;
    for (const char* name : {"Moon", "aura", "words", "points"})
        EXPECT_EQ(text.find(name), std::string::npos) << text;
}

TEST(DefinedTypes, AnUpgradeFromCodeConvertsAnOlderVersion) {
    const ontic::Type* const real = ontic::builtin_type("f32");
    const auto warm = [](const void* celsius, void* kelvin) {
        *static_cast<float*>(kelvin) = *static_cast<const float*>(celsius) + 273;
        return ontic::Result<void>{};
    };
    const auto old = ontic::make_struct({"Heat", {{"celsius", real}}}).value();
    ontic::StructDefinition heat = {"Heat", {{"kelvin", real}},    {}, 1,
                                    false,  {{1, old.get(), warm}}};
    EXPECT_TRUE(fails(ontic::make_struct(heat), ErrorCode::invalid_argument, "lower than"));
    heat.version = 2;
    ontic::DynamicSchema types;
    ASSERT_TRUE(ok(types.add_component({ontic::make_struct(heat)->get()})));
    ontic::World world;
    const auto report = load_text(
        world, types,
        with_entities({R"({"components": {"Heat": {"celsius": 20}}})"}, R"("versions": {},)"));
    ASSERT_TRUE(ok(report));
    EXPECT_EQ(ontic::AnyBackend(world, types).get<float>(report->entities()[0], "Heat.kelvin"),
              293.F);
}

void drain(const ontic::SystemBlock& block) {
    for (std::size_t i = 0; i != block.size(); ++i) {
        auto* const points = static_cast<std::byte*>(block.column(0)) + i * block.type(0).size();
        *static_cast<float*>(block.type(0).members()[0].in(points)) -=
            block.column<const Spot>(1)[i].y * block.time().delta *
            (block.column(2) != nullptr ? 0.F : static_cast<float>(block.resource<Moon>(3).phase));
    }
}

TEST_F(TypesFile, SystemsRunInParallelAndAreRolledBack) {
    std::vector<Entity> imps;
    for (int i = 0; i != 3000; ++i) {
        imps.push_back(any.spawn("Imp").value());
        if (i % 100 == 1) any.add(imps.back(), "Aura").value();
    }
    world.set(imps[2], ontic::Disabled{});
    ontic::Schedule schedule{world, {.threads = 2}};
    const auto add = [&](const char* name, std::initializer_list<std::string_view> terms,
                         ontic::SystemFunction function) {
        return ontic::add_system(schedule, types, name, terms, std::move(function));
    };
    EXPECT_TRUE(fails(add("a", {"Manna"}, drain), ErrorCode::invalid_argument, R"(mean "Mana")"));
    EXPECT_TRUE(fails(add("a", {"Mana", "const Mana"}, drain), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(add("a", {"resource Mon"}, drain), ErrorCode::invalid_argument, "\"Moon\""));

    add("drain", {"Mana", "const Spot", "optional const Aura", "resource const Moon"}, drain)
        ->parallel(64);
    std::atomic<std::size_t> seen = 0;
    add("count", {"with Kind<Imp>", "without Aura"}, [&](const ontic::SystemBlock& block) {
        seen += block.entities().size();
    })->parallel(64);
    add("wax", {"resource Moon"}, [](const ontic::SystemBlock& block) {
        ++block.resource<Moon>(0).phase;
    })->parallel();
    using Names = std::vector<std::string_view>;
    EXPECT_EQ(schedule.stages().value(), (std::vector<Names>{{"drain", "count"}, {"wax"}}));
    EXPECT_TRUE(fails(schedule.run(0.5F), ErrorCode::missing_component, "no resource Moon"));

    ASSERT_TRUE(ok(any.add_resource("Moon")));
    const ontic::Snapshot start = world.snapshot(types).value();
    seen = 0;
    ASSERT_TRUE(ok(schedule.run(0.5F)));
    EXPECT_EQ(seen, 2969U);
    for (std::size_t i = 0; i != imps.size(); ++i)
        ASSERT_EQ(any.get<float>(imps[i], "Mana.points"), i % 100 == 1 || i == 2 ? 10.F : 4.F) << i;
    const std::uint64_t after = ontic::hash(any);
    ASSERT_TRUE(ok(world.restore(start)));
    EXPECT_EQ(any.get_resource<int>("Moon.phase"), 3);
    EXPECT_EQ(any.get<float>(imps[0], "Mana.points"), 10.F);
    ASSERT_TRUE(ok(schedule.run(0.5F)));
    EXPECT_EQ(ontic::hash(any), after);
}

TEST_F(TypesFile, TypedSystemsSeeWhatANamedOneWrites) {
    world.spawn(Hero{});
    const Entity imp = any.spawn("Imp").value();
    ontic::Schedule schedule{world};
    std::vector<Entity> changed;
    ontic::add_system(schedule, types, "drift", {"Spot", "with Mana"},
                      [](const ontic::SystemBlock& block) { ++block.column<Spot>(0)[0].x; })
        .value();
    schedule.add("watch", [&](Entity one, ontic::Changed<Spot>) { changed.push_back(one); });
    ASSERT_TRUE(ok(schedule.run(1)));
    changed.clear();
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(changed, std::vector{imp});
    EXPECT_EQ(world.find<Spot>(imp)->x, 2);
}

struct Side {
    int number = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

TEST_F(TypesFile, ASystemWritesAShareThatItNames) {
    ASSERT_TRUE(ok(types.add(ontic::schema<Side>())));
    const Entity imp = any.spawn("Imp").value();
    world.set(imp, Side{1});
    ontic::set_resource(world, mod::Tally{5}).value();
    ontic::Schedule schedule{world};
    const auto turn = [](const ontic::SystemBlock& block) {
        block.column<Side>(1)[0].number += block.resource<const mod::Tally>(0).points;
    };
    ontic::add_system(schedule, types, "turn", {"resource const Tally", "Side"}, turn)->parallel();
    ontic::add_system(schedule, types, "idle", {"const Mana"}, [](const auto&) {})->parallel();
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(world.find<const Side>(imp)->number, 6);
}

} // namespace types_file_test

#include "support/types.hpp"

#include <memory>
#include <vector>

namespace kind_test {

struct Vec3 {
    float x = 0, y = 0, z = 0;
};

} // namespace kind_test

template <>
inline constexpr auto ontic::attributes_of<kind_test::Vec3> = ontic::attributes(ontic::by_name);

namespace kind_test {

using namespace test;
using ontic::Field;
using ontic::Named;
using ontic::Strategy;

enum class Team : std::uint8_t { red, blue };

struct Sorts {
    Transform transform;
    Team team;
    float health;
    std::string title;
    ontic::Entity target;
    std::optional<RigidBody> body;
    std::optional<int> shield;
    Vec3 from;
    Vec3 to;
    Sprite icon;
    int grid[2][2];
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"icon">(ontic::by_name));
};

TEST(Kind, AFieldsComponentIsItsOwnTypeOrNamed) {
    ::testing::StaticAssertTypeEq<Field<Sorts, "transform">, Transform>();
    ::testing::StaticAssertTypeEq<Field<Sorts, "team">, Team>();
    ::testing::StaticAssertTypeEq<Field<Sorts, "body">, RigidBody>();
    ::testing::StaticAssertTypeEq<Field<Sorts, "health">, Named<"health", float>>();
    ::testing::StaticAssertTypeEq<Field<Sorts, "title">, Named<"title", std::string>>();
    ::testing::StaticAssertTypeEq<Field<Sorts, "target">, Named<"target", ontic::Entity>>();
    ::testing::StaticAssertTypeEq<Field<Sorts, "shield">, Named<"shield", int>>();
    ::testing::StaticAssertTypeEq<Field<Sorts, "to">, Named<"to", Vec3>>();
    ::testing::StaticAssertTypeEq<Field<Sorts, "icon">, Named<"icon", Sprite>>();
    ::testing::StaticAssertTypeEq<Field<Sorts, "grid">, Named<"grid", int[2][2]>>();
    EXPECT_EQ(ontic::specs<Sorts>().size(), 11U);
}

TEST(Kind, ImputeAssignsByTypeOrByName) {
    auto hero = ontic::compose<Player>()
                    .impute(Transform{1, 2, 0})
                    .impute(50.F)
                    .impute<"sprite">(Sprite{"hero.png"});
    Player value = hero.value();
    EXPECT_EQ(value.transform.y, 2);
    EXPECT_EQ(value.health, 50);
    EXPECT_EQ(value.sprite.path, "hero.png");
    EXPECT_FALSE(value.body);

    EXPECT_EQ(ontic::impute(value, RigidBody{2}).body.value_or(RigidBody{}).mass, 2);
    EXPECT_FALSE(ontic::impute<"body">(value, std::nullopt).body);
    EXPECT_EQ(ontic::impute(value, Health{3}).health, 3);

    EXPECT_EQ(std::as_const(hero).impute(1.F).value().health, 1);
    EXPECT_EQ(hero.value().health, 50);
    hero.impute(2.F).impute<"transform">(Transform{9});
    EXPECT_EQ(hero.value().health + hero.value().transform.x, 11);
    static_assert(ontic::compose<Numbered>().impute(Number{4}).value().number.value == 4);
}

struct Bounds {
    float radius = 0;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::name<"Extent">, ontic::category<"physics">,
                                 ontic::version<3>);
    }
};
struct Mesh {};

struct Crate {
    Bounds bounds;
    RigidBody body;
    Transform transform;
    Mesh mesh;
    std::optional<int> loot;
    int score;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"transform">(ontic::category<"transform">, ontic::description<"Where it is">),
        ontic::field<"body">(ontic::needs_category<"transform">, ontic::keep),
        ontic::field<"bounds">(
            ontic::computed<"transform">([](const Transform&) { return Bounds{}; }),
            ontic::needs<RigidBody>),
        ontic::field<"mesh">(ontic::lazy([] { return Mesh{}; })),
        ontic::field<"score">(ontic::name<"points">, ontic::version<2>,
                              ontic::merge([](int a, int b) { return a + b; })),
        ontic::field<"score">(ontic::custom([](auto&, auto, int) {})));
};

TEST(Kind, SpecsDescribeEachField) {
    static constexpr auto specs = ontic::specs<Crate>();
    const auto& [bounds, body, transform, mesh, loot, score] = specs;
    EXPECT_EQ(bounds.name, "bounds");
    EXPECT_EQ(bounds.component, "Extent");
    EXPECT_EQ(bounds.category, "physics");
    EXPECT_EQ(bounds.version, 3U);
    EXPECT_EQ(bounds.strategy, Strategy::computed);
    EXPECT_EQ(std::vector(bounds.dependencies.begin(), bounds.dependencies.end()),
              (std::vector<std::string_view>{"body", "transform"}));
    EXPECT_EQ(body.update, ontic::Update::keep);
    EXPECT_EQ(body.dependencies[0], "transform");
    EXPECT_EQ(transform.description, "Where it is");
    EXPECT_EQ(transform.component, "Transform");
    EXPECT_EQ(transform.strategy, Strategy::required);
    EXPECT_EQ(transform.version, 1U);
    EXPECT_EQ(mesh.strategy, Strategy::lazy);
    EXPECT_EQ(loot.strategy, Strategy::optional);
    EXPECT_EQ(score.name, "points");
    EXPECT_EQ(score.identifier, "score");
    EXPECT_EQ(score.update, ontic::Update::merge);
    EXPECT_TRUE(score.custom && score.version == 2);
}

template <auto Value>
struct Annotation {};

TEST(Kind, AttributesAreStructural) {
    EXPECT_TRUE((std::is_empty_v<Annotation<Crate::ontic_attributes>>));
}

struct Body {
    Transform transform;
    float health = 1;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"transform">(ontic::category<"transform">));
};
struct Fighter {
    Body body;
    int damage = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"body">(ontic::flatten, ontic::category<"gameplay">));
};
struct Boss {
    Sprite sprite;
    Fighter fighter;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"fighter">(ontic::flatten), ontic::field<"health">(ontic::keep));
};

TEST(Kind, FlattenedFieldsJoinTheOuterKind) {
    constexpr auto specs = ontic::specs<Boss>();
    ASSERT_EQ(specs.size(), 4U);
    EXPECT_EQ(specs[1].category, "transform");
    EXPECT_EQ(specs[2].category, "gameplay");
    EXPECT_EQ(specs[2].update, ontic::Update::keep);
    EXPECT_EQ(specs[3].name, "damage");

    ontic::World world;
    const ontic::Entity boss =
        *ontic::compose<Boss>().impute(Body{{5}, 6}).impute<"damage">(7).spawn_into(world);
    EXPECT_TRUE(world.has<ontic::Kind<Boss>>(boss) && world.has<ontic::Kind<Fighter>>(boss) &&
                world.has<ontic::Kind<Body>>(boss));
    EXPECT_FALSE(world.has<Body>(boss));
    EXPECT_EQ(ontic::extract<Boss>(world, boss)->fighter.body.transform.x, 5);
    EXPECT_EQ(ontic::extract<Fighter>(world, boss)->damage, 7);
}

struct Handle {
    explicit Handle(int number) : id(number) {}
    int id;
};

TEST(Kind, ArraysConstFieldsAndFieldsWithoutADefaultRoundTrip) {
    struct Odd {
        Handle handle;
        const int serial;
        short grid[2][3];
        Handle pair[2];
    };
    struct Large {
        std::string names[2];
        char bytes[5000];
    };
    ontic::World world;
    const ontic::Entity odd =
        world.spawn(Odd{Handle{1}, 2, {{3, 4, 5}, {6, 7, 8}}, {Handle{9}, Handle{10}}});
    const Odd back = ontic::extract<Odd>(world, odd).value();
    EXPECT_EQ(back.handle.id + back.serial + back.grid[1][0] + back.pair[1].id, 1 + 2 + 6 + 10);
    EXPECT_TRUE(ontic::update_in(world, odd, Odd{Handle{0}, 20, {}, {Handle{0}, Handle{0}}}));
    EXPECT_EQ(ontic::extract<Odd>(world, odd)->serial, 20);

    Large large{{"a", "b"}, {}};
    large.bytes[4999] = 'z';
    const auto copy = ontic::extract<Large>(world, world.spawn(large));
    EXPECT_EQ(copy->names[1] + copy->bytes[4999], "bz");
}

TEST(Kind, StoringInstantiatesNoCopy) {
    struct Inventory {
        std::vector<std::unique_ptr<int>> items;
    };
    struct Hoarder {
        Inventory inventory;
        std::optional<std::vector<std::unique_ptr<int>>> spare;
    };
    static_assert(std::is_copy_constructible_v<Hoarder>, "it claims to be, and isn't");
    Hoarder hoarder;
    hoarder.inventory.items.push_back(std::make_unique<int>(4));
    ontic::World world;
    const ontic::Entity entity = world.spawn(std::move(hoarder));
    ontic::Commands<Hoarder, Inventory, Frozen> commands;
    commands.set(entity, Frozen{});
    commands.spawn(Hoarder{});
    EXPECT_TRUE(commands.apply(world));
    EXPECT_EQ(*world.find<Inventory>(entity)->items.at(0), 4);
    EXPECT_TRUE(ontic::update_in(world, entity, Hoarder{}));
    EXPECT_TRUE(world.find<Inventory>(entity)->items.empty());
}

} // namespace kind_test

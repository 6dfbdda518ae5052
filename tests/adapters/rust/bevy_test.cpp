#include "kinds.hpp"
#include "support/results.hpp"

#include <vector>

// What only Bevy has: Transform, ChildOf, observers, sparse sets and disabling.

namespace rust_test {

struct Pose {
    float x = 0;
    float size = 1;
};

} // namespace rust_test

template <>
struct ontic::bevy::Conversion<rust_test::Pose> {
    using Native = Transform;
    static rust_test::Pose read(const Native& native) {
        return {native.translation.x, native.scale.y};
    }
    static void write(const rust_test::Pose& pose, Native& native) {
        native.translation.x = pose.x;
        native.scale = {pose.size, pose.size, pose.size};
    }
};

namespace rust_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using Entities = std::vector<Entity>;

struct Prop {
    Pose pose;
};
struct Doubled {
    Pose pose;
    ontic::bevy::Transform transform;
};
/// Rust keeps this one in a sparse set.
struct Rare {
    int value = 0;
};

struct Bevy : ::testing::Test {
    Entities props(std::size_t count) {
        Entities ids(count);
        ontic::spawn_n(world, ids, [](std::size_t i) {
            return Prop{{static_cast<float>(i), 2}};
        }).value();
        return ids;
    }

    ontic::bevy::World world{host_create(true)};
};

TEST_F(Bevy, AConvertedComponentIsBevysOwnTransform) {
    const Entities ids = props(20);
    EXPECT_EQ(rust(world, "digits of transform", ids[19]), 19'0'2);
    rust(world, "lift and stretch", ids[19]);
    ontic::each(world, [](Pose& pose) { pose.x += pose.x == 19 ? 0 : 1; });
    EXPECT_EQ(rust(world, "digits of transform", ids[19]), 19'5'7); // only looked at
    EXPECT_EQ(rust(world, "digits of transform", ids[18]), 19'0'2);

    for (auto [pose] : ontic::query<Pose>(world)) {
        pose.size = 3;
        break;
    }
    EXPECT_EQ(rust(world, "digits of transform", ids[0]), 1'0'3);
    ASSERT_TRUE(ok(ontic::set(world, ids[19], Pose{4, 1})));
    EXPECT_EQ(rust(world, "digits of transform", ids[19]), 4'5'1); // what a Pose lacks is kept
    EXPECT_EQ(ontic::read<ontic::bevy::Transform>(world, ids[19])->rotation.w, 1);
    EXPECT_TRUE(
        fails(ontic::spawn_into(world, Doubled{}), ErrorCode::type_conflict, "one Rust type"));
}

TEST_F(Bevy, ParentsAreChildOf) {
    const Entities ids = props(5);
    ASSERT_TRUE(ok(ontic::set_parent(world, ids[2], ids[1])) &&
                ok(ontic::set_parent(world, ids[3], ids[1], 0)));
    EXPECT_EQ(static_cast<std::uint64_t>(rust(world, "first child", ids[1])), ids[3].bits());
    const Entity added =
        Entity::from_bits(static_cast<std::uint64_t>(rust(world, "spawn child", ids[2])));
    EXPECT_EQ(ontic::parent_of(world, added), ids[2]);
    EXPECT_TRUE(fails(ontic::set_parent(world, ids[1], added), ErrorCode::cycle));

    ontic::Schedule schedule{world};
    schedule
        .add("follow",
             [](Pose& pose, const ontic::Parent& parent, ontic::Lookup<const Pose> poses) {
                 pose.x += poses.find(parent.entity)->x;
             })
        .parent_first();
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(ontic::read<Pose>(world, added)->x, 1 + 2 + 0);

    rust(world, "despawn", ids[2]);
    EXPECT_FALSE(ontic::alive(world, added));
    EXPECT_EQ(ontic::children(world, ids[1]), Entities{ids[3]});
}

TEST_F(Bevy, AChain100000DeepIsDestroyed) {
    const Entities chain = props(100'000);
    for (std::size_t i = 1; i != chain.size(); ++i)
        ontic::set_parent(world, chain[i], chain[i - 1]).value();
    ASSERT_TRUE(ok(ontic::remove_from(world, chain[0])));
    EXPECT_FALSE(ontic::alive(world, chain.back()));
}

TEST_F(Bevy, APanicInAnObserverIsAnErrorAndUndoesTheSpawn) {
    rust(world, "panic at health 13");
    const auto token = std::make_shared<int>();
    const auto make = [&](std::size_t i) {
        return Walker{
            {}, static_cast<int>(i), {}, Claim{std::make_unique<std::shared_ptr<int>>(token)}, {}};
    };
    for (int i = 0; i != 3; ++i) {
        EXPECT_TRUE(
            fails(ontic::spawn_n(world, 30, make), ErrorCode::exception, "Rust panicked: unlucky"));
    }
    EXPECT_EQ(token.use_count(), 1);
    EXPECT_EQ(rust(world, "add health to y"), 0);
    EXPECT_TRUE(ok(ontic::spawn_n(world, 13, make)));
    EXPECT_EQ(rust(world, "add health to y"), 13);
}

TEST_F(Bevy, SparseComponentsAreQueried) {
    const Entities ids = props(6);
    for (const std::size_t i : {1U, 4U}) ontic::set(world, ids[i], Rare{1}).value();
    ontic::each(world,
                [](Rare& rare, const Pose& pose) { rare.value += static_cast<int>(pose.x); });
    EXPECT_EQ(rust(world, "sum rare"), 2 + 5);
    int others = 0;
    ontic::each(world, [&](ontic::With<Pose>, ontic::Without<Rare>) { ++others; });
    ontic::each(world, [&](Entity, const Rare* rare) { others += rare == nullptr ? 10 : 0; });
    EXPECT_EQ(others, 44);
}

TEST_F(Bevy, EntitiesWithOnlySparseComponentsKeepTheirIds) {
    Entities made;
    for (int i = 0; i != 3; ++i)
        made.push_back(Entity::from_bits(static_cast<std::uint64_t>(rust(world, "spawn rare"))));
    Entities seen;
    ontic::each(world, [&](Entity entity, const Rare*) { seen.push_back(entity); });
    EXPECT_EQ(seen, made);
    const auto first = ontic::query<Entity, const Rare>(world).begin();
    props(1000);
    EXPECT_EQ(std::get<0>(*first), made[0]);
}

TEST_F(Bevy, ACycleThatRustMadeIsWalkedOnce) {
    const Entities ids = props(3);
    for (std::size_t i = 1; i != 3; ++i) ontic::set_parent(world, ids[i], ids[i - 1]).value();
    rust(world, "adopt own parent", ids[1]);
    int visits = 0;
    ontic::for_each_descendant(world, ids[0], [&](Entity) { ++visits; });
    ontic::each(world, ontic::parent_first, [&](const Pose&) { visits += 10; });
    EXPECT_EQ(visits, 32);
}

TEST_F(Bevy, QueriesLeaveOutDisabledEntitiesAndBevysOwn) {
    const Entities ids = props(3);
    const std::uint64_t before = ontic::hash(world, ontic::schema<Prop>());
    rust(world, "disable", ids[1]);
    rust(world, "panic at health 13"); // an observer is an entity, as is each resource
    Entities seen;
    ontic::each(world, [&](Entity entity) { seen.push_back(entity); });
    EXPECT_EQ(seen, (Entities{ids[0], ids[2]}));
    EXPECT_EQ(ontic::hash(world, ontic::schema<Prop>()), before);
}

template <int N>
struct Flag {};
struct Flagged {
    Position position;
    std::optional<Flag<0>> a;
    std::optional<Flag<1>> b;
    std::optional<Flag<2>> c;
    std::optional<Flag<3>> d;
    std::optional<Flag<4>> e;
    std::optional<Flag<5>> f;
};

TEST_F(Bevy, BulkSpawnsGoOnWhenTheBundleTypesRunOut) {
    Entities ids(640);
    ASSERT_TRUE(ok(ontic::spawn_n(world, ids, [](std::size_t i) {
        Flagged made;
        made.position.x = static_cast<float>(i);
        std::size_t bits = i / 10;
        const auto set = [&](auto&... flag) {
            ((bits % 2 != 0 ? void(flag.emplace()) : void(), bits /= 2), ...);
        };
        set(made.a, made.b, made.c, made.d, made.e, made.f);
        return made;
    })));
    for (std::size_t i = 0; i != ids.size(); ++i) {
        ASSERT_EQ(ontic::read<Position>(world, ids[i])->x, static_cast<float>(i));
        ASSERT_EQ(ontic::has<Flag<5>>(world, ids[i]), i >= 320);
    }
}

} // namespace rust_test

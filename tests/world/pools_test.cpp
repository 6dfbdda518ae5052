#include "support/results.hpp"
#include "support/shares.hpp"

#include <cstring>
#include <limits>
#include <map>
#include <unordered_map>
#include <variant>
#include <vector>

// Entity shares on World: one copy of each value, and the pools that they make.

namespace pools_test {

using namespace test;
using ontic::attributes;
using ontic::Entity;
using ontic::World;

struct OwnHash {
    std::string name;
    int uses = 0;
    bool operator==(const OwnHash& other) const { return name == other.name; }
    static constexpr auto ontic_attributes = attributes(ontic::share);
};

} // namespace pools_test

template <>
struct std::hash<pools_test::OwnHash> {
    std::size_t operator()(const pools_test::OwnHash& value) const { return value.name.size(); }
};

namespace pools_test {

template <class T>
struct Shared {
    T value;
    static constexpr auto ontic_attributes = attributes(ontic::share, ontic::name<"Shared">);
};

/// How many pools these values make, each on an entity of its own.
template <class S>
std::size_t pools_of(std::vector<S> values) {
    World world;
    for (S& value : values) EXPECT_TRUE(ok(world.set(world.create(), std::move(value))));
    EXPECT_TRUE(sound(world));
    return count_pools(world);
}

TEST(Pools, EqualValuesAreStoredOnceAndGroupTheirEntities) {
    World world;
    const Entity a = world.spawn(Drawn{{1}, {3}});
    const Entity b = world.spawn(Drawn{{2}, {4}});
    const Entity layered = world.spawn(Drawn{{3}, {3}, Layer{}});
    const Entity bare = world.create();
    ASSERT_TRUE(ok(world.set(bare, Material{3})));
    static_assert(std::is_same_v<decltype(world.find<Material>(a)), const Material*>);
    EXPECT_EQ(world.find<Material>(a), world.find<Material>(bare));
    EXPECT_TRUE(world.pool_of(a) != world.pool_of(b) && world.pool_of(a) != world.pool_of(layered));
    EXPECT_EQ(world.archetype_of(a), world.archetype_of(layered));

    ASSERT_TRUE(ok(world.set(b, Material{3})) && ok(world.erase<Layer>(layered)));
    EXPECT_TRUE(world.pool_of(a) == world.pool_of(b) && world.pool_of(a) == world.pool_of(layered));
    ASSERT_TRUE(ok(world.set(a, Frozen{})));
    EXPECT_EQ(world.find<Material>(a), world.find<Material>(b));
    EXPECT_EQ(count_pools(world), 3U);
    EXPECT_TRUE(sound(world));
}

TEST(Pools, TheLastUserFreesAValue) {
    World world;
    const auto texture = std::make_shared<int>();
    using Texture = Shared<std::shared_ptr<int>>;
    const Entity users[] = {world.create(), world.create(), world.spawn(Numbered{})};
    for (const Entity user : users) ASSERT_TRUE(ok(world.set(user, Texture{texture})));
    EXPECT_EQ(texture.use_count(), 2);
    world.destroy(users[0]);
    world.set(users[1], Texture{});
    EXPECT_EQ(texture.use_count(), 2);
    world.erase<Texture>(users[2]);
    EXPECT_EQ(texture.use_count(), 1);
}

TEST(Pools, TheSameNanMakesOnePool) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    struct Defaulted {
        float value;
        bool operator==(const Defaulted&) const = default;
    };
    EXPECT_EQ(pools_of(std::vector(1000, Shared<float>{nan})), 1U);
    EXPECT_EQ(pools_of(std::vector(1000, Shared<long double>{nan})), 1U);
    EXPECT_EQ(pools_of(std::vector(1000, Shared<Defaulted>{{nan}})), 1U);
    EXPECT_EQ(pools_of(std::vector(1000, Shared<std::vector<std::optional<float>>>{{nan}})), 1U);
    EXPECT_EQ(pools_of<Shared<float>>({{0.F}, {-0.F}}), 2U) << "neither is to lose its sign";
}

TEST(Pools, PaddingDoesNotCount) {
    struct Padded {
        char small;
        double large;
    };
    std::vector<Shared<Padded>> values(8);
    for (int fill = 0; Shared<Padded> & value : values) {
        std::memset(&value, fill++, sizeof value);
        value.value.small = 1;
        value.value.large = 2;
    }
    EXPECT_EQ(pools_of(std::move(values)), 1U);
}

TEST(Pools, ReflectionSeesInsideStandardTypes) {
    struct Plain {
        int numbers[2];
    };
    using Mixed = Shared<std::tuple<std::string, std::variant<int, Plain>, std::map<int, float>>>;
    EXPECT_EQ(pools_of<Mixed>({{{"a", 1, {}}},
                               {{"a", 1, {}}},
                               {{"b", 1, {}}},
                               {{"a", Plain{{1, 2}}, {}}},
                               {{"a", Plain{{1, 3}}, {}}},
                               {{"a", Plain{{1, 3}}, {}}},
                               {{"a", 1, {{1, 2.F}}}}}),
              5U);
}

TEST(Pools, ATypesOwnEqualityComesFirst) {
    struct NoHash {
        int id;
        int uses;
        bool operator==(const NoHash& other) const { return id == other.id; }
    };
    EXPECT_EQ(pools_of<OwnHash>({{"ab", 1}, {"ab", 2}, {"cd", 1}}), 2U);
    std::vector<Shared<NoHash>> values;
    values.reserve(200);
    for (int i = 0; i != 200; ++i) values.push_back({{i / 2, i}});
    EXPECT_EQ(pools_of(values), 100U);
}

TEST(Pools, AViewCountsByAddress) {
    const int a[] = {1};
    const int b[] = {1};
    EXPECT_EQ(pools_of<Shared<std::span<const int>>>({{a}, {b}, {a}}), 2U);
    const auto owner = std::make_shared<int>();
    EXPECT_EQ(pools_of<Shared<std::weak_ptr<int>>>({{owner}, {}, {owner}}), 2U);
    using Names = Shared<std::unordered_map<int, Number>>;
    EXPECT_EQ(
        pools_of<Names>({{{{1, {2}}, {3, {4}}}}, {{{3, {4}}, {1, {2}}}}, {{{1, {2}}, {3, {5}}}}}),
        2U);
}

TEST(Pools, AShareMayBeMoveOnlyOverAlignedOrEmpty) {
    struct alignas(256) Wide {
        int value;
    };
    World world;
    const Entity entity = world.create();
    ASSERT_TRUE(ok(world.set(entity, Shared<Wide>{{1}})) &&
                ok(world.set(entity, Shared<Frozen>{})));
    ASSERT_TRUE(ok(world.set(entity, Shared<std::unique_ptr<int>>{std::make_unique<int>(5)})));
    int seen = 0;
    ontic::each(world, [&](const Shared<Wide>& wide, const Shared<Frozen>&,
                           const Shared<std::unique_ptr<int>>& owner) {
        seen += is_aligned(&wide) ? *owner.value : 0;
    });
    EXPECT_EQ(seen, 5);
}

TEST(Pools, AValueForEachEntityIsReclaimedRoundAfterRound) {
    constexpr int count = 100'000;
    TestMemory memory;
    World world{&memory};
    std::vector<Entity> entities(count);
    std::size_t after_first = 0;
    for (int round = 0; round != 2; ++round) {
        const std::size_t allocations = memory.allocations;
        const auto make = [&](std::size_t i) {
            return Drawn{{}, {round * count + static_cast<int>(i)}};
        };
        ASSERT_TRUE(ok(ontic::spawn_n(world, entities, make)));
        EXPECT_LT(memory.held, count * 1500U);
        EXPECT_LT(memory.allocations - allocations, count * 5U);
        for (const Entity entity : entities) world.destroy(entity);
        EXPECT_EQ(count_pools(world), 0U);
        EXPECT_EQ(memory.held, round == 0 ? after_first = memory.held : after_first);
    }
    EXPECT_TRUE(sound(world));
}

TEST(Pools, WhereFindsEveryChunkAndArchetypeOfAValue) {
    World world;
    for (int i = 0; i != 6000; ++i) {
        const Entity entity = world.spawn(Drawn{{i}, {i % 2}, Layer{i % 3}});
        if (i % 5 == 0) world.set(entity, Frozen{});
    }
    for (int i = 0; i != 9000; ++i) world.spawn(Drawn{{-1}, {1}});
    const auto count = [&](auto... values) {
        return std::ranges::distance(
            ontic::query<const Number, ontic::Without<Frozen>>(world, ontic::where(values...)));
    };
    EXPECT_EQ(count(Material{1}), 2400 + 9000);
    EXPECT_EQ(count(Layer{2}, Material{0}), 800);
    EXPECT_EQ(count(Material{2}), 0);

    std::map<ontic::PoolId, std::size_t> sizes;
    int runs = 0;
    ontic::each_batch(world, ontic::where(Material{1}),
                      [&](ontic::PoolId pool, ontic::Without<Layer>, ontic::Batch<Number> batch) {
                          batch.each_block([&](std::span<Number> run) {
                              sizes[pool] += run.size();
                              ++runs;
                          });
                      });
    ASSERT_EQ(sizes.size(), 1U);
    EXPECT_EQ(sizes.begin()->second, 9000U);
    EXPECT_GT(runs, 1) << "too few rows for several chunks";
}

TEST(Pools, AWriteOutlastsAnExceptionAndABreak) {
    World world;
    const Entity entity = world.spawn(Drawn{});
    world.spawn(Drawn{});
    const auto throwing = [](Material& material) {
        material.shader = 1;
        throw std::runtime_error{"stop"};
    };
    EXPECT_THROW(ontic::each(world, throwing), std::runtime_error);
    for (auto [material] : ontic::query<Material>(world, ontic::where(Material{1}))) {
        if (++material.shader != 0) break;
    }
    EXPECT_EQ(world.find<Material>(entity)->shader, 2);
    EXPECT_EQ(count_pools(world), 2U);
}

TEST(Pools, UpdatingOneEntityLeavesTheSharedValueAlone) {
    static constexpr auto append = [](std::string& current, const std::string& more) {
        current += more;
    };
    using Words = ontic::Named<"words", std::string, ontic::share>;
    World world;
    struct Local {
        static constexpr auto ontic_attributes() {
            return attributes(ontic::field<"words">(ontic::share, ontic::merge(append)));
        }
        std::string words;
    };
    const Entity a = world.spawn(Local{std::string(30, 'a')});
    const Entity b = world.spawn(Local{std::string(30, 'a')});
    ASSERT_TRUE(ok(ontic::update_in(world, a, Local{"!"})));
    EXPECT_EQ(world.find<Words>(a)->value, std::string(30, 'a') + "!");
    EXPECT_EQ(world.find<Words>(b)->value, std::string(30, 'a'));
}

TEST(Pools, AValuesDestructorMayUseTheWorld) {
    World world;
    const Entity other = world.spawn(Drawn{});
    int rows = 0;
    const auto on_release = [&](void*) {
        ontic::each(world, [&](const Material&) { ++rows; });
        world.destroy(other);
    };
    const Entity holder = world.spawn(Drawn{});
    world.set(holder, Shared<std::shared_ptr<void>>{{nullptr, on_release}});
    world.destroy(holder);
    EXPECT_EQ(rows, 1);
    EXPECT_EQ(world.size() + count_pools(world), 0U);
}

struct Fragile {
    Bomb bomb;
    bool operator==(const Fragile& other) const { return bomb.value == other.bomb.value; }
};
struct Risky {
    Counted counted;
    Material material;
    Shared<Fragile> fragile;
};

TEST(Pools, AFailureLeavesNoPoolAndNoValueBehind) {
    using Change = ontic::Result<void> (*)(World&, Entity);
    const Change changes[] = {
        [](World& world, Entity) {
            return ontic::spawn_n(world, 2, [](std::size_t i) {
                return Risky{Counted{}, {2}, {{Bomb{static_cast<int>(i)}}}};
            });
        },
        [](World& world, Entity entity) { return world.set(entity, Shared<Fragile>{{Bomb{5}}}); },
        [](World& world, Entity entity) { return world.set(entity, Layer{}); },
        [](World& world, Entity entity) { return world.set(entity, Number{}); },
        [](World& world, Entity entity) { return world.erase<Material>(entity); }};
    for (const Change change : changes) {
        for (int step = 2, unburnt = 0; unburnt != 2; ++step) {
            const Balanced balanced;
            TestMemory memory;
            World world{&memory};
            const Entity entity = world.spawn(Risky{Counted{}, {1}, {{Bomb{}}}});
            const ontic::PoolId pool = world.pool_of(entity);
            int& fuse = step % 2 == 0 ? memory.fuse : Census::fuse;
            fuse = step / 2;
            const bool done =
                ontic::detail::catch_all([&] { return change(world, entity); }).has_value();
            unburnt = std::exchange(fuse, 0) > 0 ? unburnt + 1 : 0;
            ASSERT_EQ(done, unburnt != 0) << "step " << step;
            ASSERT_TRUE(done || (world.pool_of(entity) == pool && count_pools(world) == 1 &&
                                 Census::live.size() == 2));
            ASSERT_TRUE(sound(world));
        }
    }
}

} // namespace pools_test

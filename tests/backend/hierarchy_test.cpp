#include "support/results.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <vector>

// The hierarchy, beyond the conformance suite.

namespace hierarchy_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;
using Entities = std::vector<Entity>;

Entities spawn(World& world, std::size_t count) {
    Entities entities(count);
    ontic::spawn_n(world, entities, [](std::size_t) { return Numbered{}; }).value();
    return entities;
}

TEST(Hierarchy, AChain100000DeepIsBuiltWalkedAndDestroyed) {
    World world;
    const Entities chain = spawn(world, 100'000);
    // One half from the top down, and the other from the bottom up.
    for (std::size_t i = 1; i != 50'000; ++i)
        ontic::set_parent(world, chain[i], chain[i - 1]).value();
    for (std::size_t i = 99'999; i >= 50'000; --i)
        ontic::set_parent(world, chain[i], chain[i - 1]).value();
    EXPECT_TRUE(fails(ontic::set_parent(world, chain.front(), chain.back()), ErrorCode::cycle));
    ontic::each(world, ontic::parent_first, [&](Number& depth, const ontic::Parent& parent) {
        depth.value = world.find<Number>(parent.entity)->value + 1;
    });
    EXPECT_EQ(world.find<Number>(chain.back())->value, 99'999);
    EXPECT_LE(ontic::detail::storage_of(world).catalog.archetypes().size(), 4U);
    ASSERT_TRUE(ok(world.destroy(chain.front())));
    EXPECT_EQ(world.size(), 0U);
    EXPECT_TRUE(sound(world));
}

TEST(Hierarchy, TwoQueuedChangesThatWouldMakeACycleLoseTheSecond) {
    World world;
    const Entities pair = spawn(world, 2);
    ontic::each(world, [&](Entity entity) {
        EXPECT_TRUE(ok(ontic::set_parent(world, entity, entity == pair[0] ? pair[1] : pair[0])));
        EXPECT_TRUE(fails(ontic::set_parent(world, entity, entity), ErrorCode::cycle));
        EXPECT_FALSE(ontic::parent_of(world, entity));
    });
    EXPECT_EQ(ontic::children(world, pair[1]), Entities{pair[0]});
    ASSERT_EQ(ontic::skipped_commands(world).total(), 1U);
    EXPECT_EQ(ontic::skipped_commands(world).begin()->error.code(), ErrorCode::cycle);
}

TEST(Hierarchy, ObserversSeeWholeLinksAndChildrenGoFirst) {
    World world;
    const Entities line = spawn(world, 3);
    Entities gone;
    const auto linked = world.on_add<ontic::Parent>([&](Entity child, const ontic::Parent& parent) {
        EXPECT_EQ(ontic::children(world, parent.entity), Entities{child});
    });
    const auto removed = world.on_remove<Number>([&](Entity entity) { gone.push_back(entity); });
    ASSERT_TRUE(ok(ontic::set_parent(world, line[1], line[0])) &&
                ok(ontic::set_parent(world, line[2], line[1])));
    world.destroy(line[0]);
    EXPECT_EQ(gone, (Entities{line[2], line[1], line[0]}));
}

TEST(Hierarchy, ChildrenThatComeAndGoLeaveNothingBehind) {
    World world;
    const Entity parent = world.create();
    for (int i = 0; i != 1000; ++i) {
        const Entity child = world.create();
        ontic::set_parent(world, child, parent).value();
        world.destroy(child);
    }
    EXPECT_LE(world.find<ontic::detail::Children>(parent)->slots.capacity(), 4U);
}

TEST(Hierarchy, TheHashCountsItWhereParentIsListed) {
    World world;
    const Entities pair = spawn(world, 2);
    constexpr auto schema = ontic::schema<Numbered, ontic::Parent>();
    const std::uint64_t before = ontic::hash(world, schema);
    ontic::set_parent(world, pair[0], pair[1]).value();
    EXPECT_NE(ontic::hash(world, schema), before);
    world.erase<ontic::Parent>(pair[0]).value();
    EXPECT_EQ(ontic::hash(world, schema), before);
}

TEST(Hierarchy, RandomChangesMatchAModel) {
    std::mt19937 random{3};
    World world;
    Entities entities = spawn(world, 12);
    std::map<Entity, Entities> lists;
    const auto descendants = [&](Entity root) {
        Entities all;
        for (Entities open{root}; !open.empty();) {
            all.push_back(open.back());
            open.pop_back();
            open.insert(open.end(), lists[all.back()].rbegin(), lists[all.back()].rend());
        }
        return all;
    };
    const auto unlist = [&](Entity child) {
        for (auto& [parent, list] : lists) std::erase(list, child);
    };
    for (int step = 0; step != 3000; ++step) {
        const Entity child = entities[random() % entities.size()];
        const Entity parent = entities[random() % 4];
        const Entities below = descendants(child);
        const std::size_t position = random() % 8;
        if (step % 9 == 0) {
            ASSERT_TRUE(ok(world.destroy(child)));
            unlist(child);
            for (const Entity gone : below) {
                ASSERT_FALSE(world.alive(gone));
                lists.erase(gone);
                *std::ranges::find(entities, gone) = world.create();
            }
        } else if (step % 9 == 1) {
            ASSERT_TRUE(ok(ontic::set_parent(world, child, Entity{})));
            unlist(child);
        } else if (std::ranges::count(below, parent) != 0) {
            ASSERT_TRUE(fails(ontic::set_parent(world, child, parent), ErrorCode::cycle));
        } else if (position < 4) {
            ASSERT_TRUE(ok(ontic::set_parent(world, child, parent, position)));
            unlist(child);
            Entities& list = lists[parent];
            list.insert(list.begin() + static_cast<std::ptrdiff_t>(std::min(position, list.size())),
                        child);
        } else {
            ASSERT_TRUE(ok(ontic::set_parent(world, child, parent)));
            if (std::ranges::count(lists[parent], child) == 0)
                unlist(child), lists[parent].push_back(child);
        }
        for (const Entity entity : entities) {
            Entities walked{entity};
            ontic::for_each_descendant(world, entity, [&](Entity next) { walked.push_back(next); });
            ASSERT_EQ(ontic::children(world, entity), lists[entity]) << "step " << step;
            ASSERT_EQ(walked, descendants(entity));
        }
    }
}

} // namespace hierarchy_test

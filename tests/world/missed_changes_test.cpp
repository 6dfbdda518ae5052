#include "support/results.hpp"

#include <array>
#include <map>
#include <random>
#include <set>
#include <thread>
#include <vector>

// Changes that reach a reader by another way than a write: a restore, an enable, another thread.

namespace missed_changes_test {

using namespace test;
using ontic::Added;
using ontic::Changed;
using ontic::ChangeReader;
using ontic::Entity;
using ontic::Snapshot;
using ontic::World;
using Entities = std::set<Entity>;

struct Heat {
    int degrees = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Stove {
    Heat heat;
};

class MissedChanges : public ::testing::Test {
protected:
    template <class... Filter, class... Selection>
    Entities found(Selection... selection) {
        Entities entities;
        ontic::each<Entity, Filter...>(world, selection..., [&](Entity entity) {
            EXPECT_TRUE(entities.insert(entity).second);
        });
        return entities;
    }
    Entities added(ChangeReader& reader) { return found<Added<Heat>>(ontic::since(reader)); }
    Entities changed(ChangeReader& reader) { return found<Changed<Heat>>(ontic::since(reader)); }

    World world;
    Entity a = world.spawn(Stove{{1}});
    Entity b = world.spawn(Stove{{2}});
};

TEST_F(MissedChanges, AnEntityThatWasDisabledIsAddedOnceItIsEnabled) {
    world.disable(a);
    for (int frame = 0; frame != 3; ++frame) {
        EXPECT_EQ(found<Added<Heat>>(), frame == 0 ? Entities{b} : Entities{});
        world.clear_changes();
    }
    world.enable(a);
    EXPECT_EQ(found<Added<Heat>>(), Entities{a});
    EXPECT_EQ(found<Changed<Heat>>(), Entities{a});
    ontic::each(world, [](Added<Heat>, const ontic::Disabled*) { FAIL() << "it missed none"; });
    world.clear_changes();

    world.disable(a), world.disable(b);
    world.set(b, Heat{3});
    world.clear_changes();
    world.enable(a), world.enable(b);
    EXPECT_EQ(found<Added<Heat>>(), Entities{});
    EXPECT_EQ(found<Changed<Heat>>(), Entities{b});
}

TEST_F(MissedChanges, WhatAQuerySawBeforeItsEntityWasDisabledIsNotHeldBack) {
    world.disable(b);
    EXPECT_EQ(found<Added<Heat>>(), Entities{a});
    const Entity late = world.spawn(Stove{});
    for (int i = 0; i != 100; ++i) {
        for (const Entity entity : {a, b, late}) world.enable(entity), world.disable(entity);
    }
    EXPECT_LT(ontic::detail::storage_of(world).cleared.switches.size(), 10U);
    const Snapshot before = world.snapshot().value();
    EXPECT_EQ(found<Added<Heat>>(), Entities{});
    ASSERT_TRUE(ok(world.restore(before)));
    world.clear_changes();
    for (const Entity entity : {a, b, late}) world.enable(entity);
    EXPECT_EQ(found<Added<Heat>>(), (Entities{b, late}));

    world.disable(b);
    EXPECT_EQ(found<Changed<Heat>>(), (Entities{a, late})) << "no such query has seen them";
    world.clear_changes();
    world.enable(b);
    EXPECT_EQ(found<Added<Heat>>(), Entities{});
    EXPECT_EQ(found<Changed<Heat>>(), Entities{b});
}

TEST_F(MissedChanges, EachReaderHearsOfADisabledEntityExactlyOnce) {
    ChangeReader early;
    ChangeReader late;
    EXPECT_EQ(added(early), (Entities{a, b}));
    world.disable(a);
    EXPECT_EQ(added(late), Entities{b});
    world.enable(a), world.disable(a);
    EXPECT_EQ(added(late), Entities{});
    world.enable(a);
    EXPECT_EQ(added(early), Entities{});
    EXPECT_EQ(added(late), Entities{a});
    EXPECT_EQ(added(late), Entities{});
}

TEST_F(MissedChanges, AScheduleThatIsNotRewoundSeesARestoreAndAnEnable) {
    Entities changes;
    Entities additions;
    ontic::Schedule<World> schedule{world};
    schedule.add("changed", [&](Entity entity, Changed<Heat>) { changes.insert(entity); })
        .parallel();
    schedule.add("added", [&](Entity entity, Added<Heat>) { additions.insert(entity); });
    const auto frame = [&] {
        changes.clear(), additions.clear();
        schedule.run(1).value();
        return std::pair{changes, additions};
    };
    const Entity untouched = world.spawn(Stove{});
    frame();
    const Snapshot before = world.snapshot().value();
    world.set(a, Heat{5});
    world.destroy(b);
    frame();
    ASSERT_TRUE(ok(world.restore(before)));
    EXPECT_EQ(frame(), std::pair(Entities{a, b}, Entities{b}));
    EXPECT_EQ(frame(), std::pair(Entities{}, Entities{}));

    const Entity pooled = world.spawn(Stove{});
    world.disable(pooled), world.disable(untouched);
    EXPECT_EQ(frame(), std::pair(Entities{}, Entities{}));
    world.enable(pooled), world.enable(untouched);
    EXPECT_EQ(frame(), std::pair(Entities{pooled}, Entities{pooled}));
}

TEST_F(MissedChanges, AReaderThatSawNothingOfTheUndoneFramesIsToldToo) {
    ChangeReader changes;
    ChangeReader additions;
    changed(changes), added(additions);
    const Snapshot before = world.snapshot().value();
    world.destroy(b);
    ASSERT_TRUE(ok(world.restore(before)));
    EXPECT_EQ(changed(changes), Entities{b});
    EXPECT_EQ(added(additions), Entities{b});
    EXPECT_EQ(added(additions), Entities{});
}

TEST_F(MissedChanges, AnIdleReaderIsToldOnlyIfItWasNotRewound) {
    ChangeReader rewound;
    changed(rewound);
    Snapshot snapshot = world.snapshot().value();
    const ChangeReader kept = rewound;
    ChangeReader left;
    world.set(a, Heat{5});
    changed(left);
    for (int frame = 0; frame != 100; ++frame) {
        ASSERT_TRUE(ok(world.restore(snapshot)) && ok(world.snapshot_into(snapshot)));
        rewound = kept;
        world.set(a, Heat{frame});
    }
    ASSERT_TRUE(ok(world.restore(snapshot)));
    EXPECT_EQ(changed(rewound), Entities{});
    EXPECT_EQ(changed(left), Entities{a});
}

TEST_F(MissedChanges, AReaderInsideAWritingQueryGetsItsLaterWrites) {
    ChangeReader outer;
    ChangeReader inner;
    ontic::each(world, ontic::since(outer), [&](Entity entity, Heat&, Changed<Heat>) {
        if (entity == a) changed(inner);
    });
    EXPECT_EQ(changed(inner), (Entities{a, b}));
    EXPECT_EQ(changed(inner), Entities{});
    EXPECT_EQ(changed(outer), Entities{});
}

/// What a renderer would keep: the values that `Changed` has told it of.
struct Mirror {
    ChangeReader reader;
    std::map<Entity, int> degrees;
};

TEST_F(MissedChanges, MirrorsStayRightThroughRandomDisablesAndRestores) {
    std::mt19937 random{4};
    std::vector<Entity> entities(200);
    std::array<Mirror, 3> mirrors; // The first is rewound.
    std::array<std::pair<Snapshot, Mirror>, 4> saved;
    for (int step = 0; step != 8000; ++step) {
        Entity& entity = entities[random() % entities.size()];
        auto& [snapshot, kept] = saved[random() % saved.size()];
        const auto operation = random() % 40;
        if (operation < 10) {
            world.destroy(entity);
            entity = world.spawn(Stove{{step}});
        } else if (operation < 18) {
            if (Heat* heat = world.find<Heat>(entity)) heat->degrees = step;
        } else if (operation < 30) {
            world.enabled(entity) ? world.disable(entity) : world.enable(entity);
        } else if (operation < 33 || snapshot.empty()) {
            world.snapshot_into(snapshot).value();
            kept = mirrors[0];
        } else if (operation < 34) {
            world.restore(snapshot).value();
            mirrors[0] = kept;
        } else {
            Mirror& mirror = mirrors[operation % 3];
            for (const Entity news : changed(mirror.reader)) {
                const int degrees = world.find<const Heat>(news)->degrees;
                const auto known = mirror.degrees.find(news);
                ASSERT_FALSE(&mirror == mirrors.data() && known != mirror.degrees.end() &&
                             known->second == degrees)
                    << "a rewound reader was told twice";
                mirror.degrees[news] = degrees;
            }
            ontic::each(world, [&](Entity seen, const Heat& heat) {
                ASSERT_EQ(mirror.degrees.at(seen), heat.degrees);
            });
        }
    }
    EXPECT_TRUE(sound(world));
}

TEST_F(MissedChanges, ThreadsMayFindNeighboursBesideAReader) {
    std::vector<Entity> entities(512);
    ASSERT_TRUE(ok(ontic::spawn_n(world, entities, [](std::size_t) { return Stove{}; })));
    world.clear_changes();
    const auto heat_every_fourth = [&](std::size_t first) {
        for (int round = 0; round != 20; ++round) {
            for (std::size_t i = first; i < entities.size(); i += 4)
                ++world.find<Heat>(entities[i])->degrees;
            EXPECT_NE(world.find<Heat>(a), nullptr);
        }
    };
    std::thread one{heat_every_fourth, 0};
    std::thread other{heat_every_fourth, 1};
    ChangeReader reader;
    for (int round = 0; round != 20; ++round) changed(reader);
    one.join(), other.join();

    Entities written{a};
    for (std::size_t i = 0; i < entities.size(); i += 4)
        written.insert({entities[i], entities[i + 1]});
    EXPECT_EQ(found<Changed<Heat>>(), written);
}

} // namespace missed_changes_test

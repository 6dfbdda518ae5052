#include "support/minimal_ecs.hpp"
#include "support/results.hpp"

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <memory>
#include <optional>
#include <string>

// What the conformance suite can't ask of every backend about writes made in a query.

namespace queued_writes_test {

using ontic::Entity;
using test::ok;

struct Health {
    int points = 0;
};
struct Marked {};
struct Target {
    Health health;
};

/// A running query.
template <class B>
auto hold(B& backend) {
    return ontic::query<Entity>(backend).begin();
}

TEST(QueuedWrites, ObserversHearOfAnEraseAndTheSetsAfterItInTheirOrder) {
    ontic::World world;
    const Entity target = ontic::spawn_into(world, Target{{1}}).value();
    std::string heard;
    const auto note = [&](const char* what) {
        return [&heard, what](Entity, const Health& health) {
            heard += what + std::to_string(health.points);
        };
    };
    const ontic::Subscription observers[] = {world.on_add<Health>(note("+")),
                                             world.on_change<Health>(note("=")),
                                             world.on_remove<Health>(note("-"))};
    {
        const auto running = hold(world);
        ASSERT_TRUE(ok(ontic::erase<Health>(world, target)));
        ASSERT_TRUE(ok(ontic::set(world, target, Health{2})));
        ASSERT_TRUE(ok(ontic::set(world, target, Health{3})));
        ontic::find<Health>(world, target)->points += 1;
        EXPECT_EQ(heard, "");
    }
    EXPECT_EQ(heard, "-1+2=4");
}

TEST(QueuedWrites, AnObserverOfAQueuedChangeSeesTheWritesThatFollowedIt) {
    ontic::World world;
    const Entity target = ontic::spawn_into(world, Target{{500}}).value();
    const auto hurt = [&](int by) {
        const Health left{ontic::find<Health>(world, target)->points - by};
        EXPECT_TRUE(ok(ontic::set(world, target, left)));
    };
    const ontic::Subscription thorns = world.on_add<Marked>([&](Entity) { hurt(10); });
    {
        const auto running = hold(world);
        ASSERT_TRUE(ok(ontic::set(world, target, Marked{})));
        hurt(100);
        ASSERT_TRUE(ok(ontic::erase<Marked>(world, target)));
    }
    EXPECT_EQ(ontic::find<Health>(world, target)->points, 390);
}

TEST(QueuedWrites, OneToADoomedEntityIsSeenAndIsNoFailure) {
    ontic::World world;
    const Entity target = ontic::spawn_into(world, Target{{1}}).value();
    {
        const auto running = hold(world);
        ASSERT_TRUE(ok(ontic::remove_from(world, target)));
        ASSERT_TRUE(ok(ontic::set(world, target, Health{0})));
        EXPECT_EQ(ontic::find<Health>(world, target)->points, 0);
    }
    EXPECT_FALSE(ontic::alive(world, target));
    EXPECT_TRUE(ontic::skipped_commands(world).empty());
}

TEST(QueuedWrites, AnEraseByTheEngineItselfHasTheLastWord) {
    test::MinimalEcs ecs;
    const auto id = ontic::spawn_into(ecs, Target{{1}}).value();
    {
        const auto running = hold(ecs);
        ASSERT_TRUE(ok(ontic::erase<Health>(ecs, id)) && ok(ontic::set(ecs, id, Health{2})));
        ecs.entities.at(id).erase(typeid(Health));
    }
    EXPECT_FALSE(ontic::has<Health>(ecs, id));
}

TEST(QueuedWrites, ManyToOneEntityAddUp) {
    constexpr int hits = 20'000;
    ontic::World world;
    const Entity target = ontic::spawn_into(world, Target{}).value();
    {
        const auto running = hold(world);
        for (int i = 0; i != hits; ++i) {
            const Health more{ontic::find<Health>(world, target)->points + 1};
            ASSERT_TRUE(ontic::erase<Health>(world, target) && ontic::set(world, target, more) &&
                        ontic::set(world, target, Marked{}));
        }
    }
    EXPECT_EQ(ontic::find<Health>(world, target)->points, hits);
}

struct NoAssignment {
    const int serial = 0;
    int points = 0;
};
struct ThrowingMove {
    const std::string name;
    int points = 0;
};

template <class C>
void expect_writes_to_add_up() {
    ontic::World world;
    const Entity target = ontic::spawn_into(world, Target{}).value();
    ASSERT_TRUE(ok(ontic::set(world, target, C{{}, 500})));
    {
        const auto running = hold(world);
        for (int i = 0; i != 3; ++i) {
            const int left = ontic::find<const C>(world, target)->points - 100;
            ASSERT_TRUE(ok(ontic::set(world, target, C{{}, left})));
        }
        ontic::each(world, [](C& value) { value.points -= 10; });
        for (auto [value] : ontic::query<C>(world)) value.points -= 1;
        EXPECT_EQ(ontic::read<C>(world, target).value().points, 189);
    }
    EXPECT_EQ(ontic::find<C>(world, target)->points, 189);
}

TEST(QueuedWrites, ThoseOfATypeWithoutAnAssignmentAddUp) {
    expect_writes_to_add_up<NoAssignment>();
    expect_writes_to_add_up<ThrowingMove>();
}

struct Team {
    int number = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

struct Patient {
    Health health;
    std::optional<int> poison;
    std::optional<int> ward;
    int sickness = 0;
    std::optional<Marked> marked;
    Team team;

    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"poison">(ontic::merge([](int dose, int more) { return dose + more; })),
        ontic::field<"ward">(ontic::keep),
        ontic::field<"sickness">(
            ontic::computed<"poison", "health">([](std::optional<int> dose, const Health& health) {
                return dose.value_or(0) * 1000 + health.points;
            })),
        ontic::field<"marked">(ontic::computed<"health">([](const Health& health) {
            return health.points < 50 ? std::optional{Marked{}} : std::nullopt;
        })));
};

Patient patient(int health, std::optional<int> poison = {}, std::optional<int> ward = {}) {
    return {{health}, poison, ward, 0, {}, {health}};
}

int sickness_of(ontic::World& world, Entity entity) {
    return ontic::find<ontic::Field<Patient, "sickness">>(world, entity)->value;
}

TEST(QueuedWrites, AnUpdateKeepsAndMergesWhatIsStillQueued) {
    ontic::World world;
    const Entity sick = ontic::spawn_into(world, patient(100)).value();
    {
        const auto running = hold(world);
        ASSERT_TRUE(ok(ontic::update_in(world, sick, patient(90, 1, 7))));
        ASSERT_TRUE(ok(ontic::update_in(world, sick, patient(80, 2, 8))));
        EXPECT_EQ(sickness_of(world, sick), 3080);
        EXPECT_EQ(ontic::find<Team>(world, sick)->number, 100) << "a share's writes stay queued";
        ontic::find<Health>(world, sick)->points -= 1;
    }
    const Patient after = ontic::extract<Patient>(world, sick).value();
    EXPECT_EQ(after.health.points, 79);
    EXPECT_EQ(after.poison, 3);
    EXPECT_EQ(after.ward, 7);
    EXPECT_EQ(after.team.number, 80);
    {
        const auto running = hold(world);
        ASSERT_TRUE(ok(ontic::erase<ontic::Field<Patient, "poison">>(world, sick)));
        ASSERT_TRUE(ok(ontic::update_in(world, sick, patient(70, 5))));
    }
    EXPECT_EQ(ontic::extract<Patient>(world, sick).value().poison, 5);
}

TEST(QueuedWrites, RecomputeIsSeenAtOnceAndOverwritesNothingLater) {
    ontic::World world;
    const Entity sick = ontic::spawn_into(world, patient(100)).value();
    {
        const auto running = hold(world);
        ASSERT_TRUE(ok(ontic::set(world, sick, Health{10})));
        ASSERT_TRUE(ok(ontic::set(world, sick, ontic::Field<Patient, "poison">{2})));
        ASSERT_TRUE(ok(ontic::recompute<Patient>(world)));
        EXPECT_EQ(sickness_of(world, sick), 2010);
        EXPECT_FALSE(ontic::has<Marked>(world, sick));
        ASSERT_TRUE(ok(ontic::set(world, sick, ontic::Field<Patient, "sickness">{1})));
    }
    EXPECT_EQ(sickness_of(world, sick), 1);
    EXPECT_TRUE(ontic::has<Marked>(world, sick));
}

struct Chest {
    Health health;
    std::unique_ptr<int> loot;

    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"health">(
            ontic::merge([](Health own, Health more) { return Health{own.points + more.points}; }),
            ontic::custom([](auto& backend, auto id, Health value) {
                return ontic::set(backend, id, value);
            })),
        ontic::field<"loot">(ontic::lazy([] { return std::make_unique<int>(1); })));
};

TEST(QueuedWrites, ACustomFunctionRunsInItsTurn) {
    ontic::World world;
    const Entity chest = ontic::spawn_into(world, Chest{{1}, {}}).value();
    {
        const auto running = hold(world);
        ASSERT_TRUE(ok(ontic::update_in(world, chest, Chest{{10}, {}})));
        ASSERT_TRUE(ok(ontic::update_in(world, chest, Chest{{100}, {}})));
    }
    EXPECT_EQ(ontic::find<Health>(world, chest)->points, 111);
    {
        const auto running = hold(world);
        ASSERT_TRUE(ok(ontic::update_in(world, chest, Chest{{10}, {}})));
        ASSERT_TRUE(ok(ontic::set(world, chest, Health{5})));
        EXPECT_EQ(ontic::find<Health>(world, chest)->points, 5);
    }
    EXPECT_EQ(ontic::find<Health>(world, chest)->points, 5);
}

TEST(QueuedWrites, EnsureAfterAnEraseMakesTheFieldAgain) {
    using Loot = ontic::Field<Chest, "loot">;
    ontic::World world;
    const Entity chest = ontic::spawn_into(world, Chest{}).value();
    *ontic::ensure<Chest, "loot">(world, chest).value()->value = 7;
    {
        const auto running = hold(world);
        ASSERT_TRUE(ok(ontic::erase<Loot>(world, chest)));
        *ontic::ensure<Chest, "loot">(world, chest).value()->value += 1;
    }
    ASSERT_TRUE(ontic::has<Loot>(world, chest));
    EXPECT_EQ(*ontic::find<Loot>(world, chest)->value, 2);
}

} // namespace queued_writes_test

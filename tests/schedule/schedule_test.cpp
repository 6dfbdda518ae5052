#include "support/minimal_ecs.hpp"
#include "support/results.hpp"
#include "support/shares.hpp"

#include <limits>
#include <string>
#include <vector>

// Order, parameters, commands and errors, on one thread.

namespace schedule_test {

using namespace test;
using ontic::Commands;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::Resource;
using Numbers = std::vector<int>;

class Schedule : public ::testing::Test {
protected:
    auto note(const char* name) {
        return schedule.add(name, [this, name] { log += name; });
    }
    std::string frame() {
        log.clear();
        schedule.run(1).value();
        return log;
    }

    std::string log;
    ontic::World world;
    ontic::Schedule<ontic::World> schedule{world};
};

TEST_F(Schedule, SystemsRunByPhaseThenConstraintThenAdding) {
    schedule.set_phases({"input", "update", "draw"});
    note("z").phase("draw").after("a");
    note("a").after("c");
    note("b");
    note("c");
    note("i").phase("input");
    EXPECT_EQ(frame(), "ibcaz");
    note("d").before("b");
    EXPECT_EQ(frame(), "icadbz");
}

TEST_F(Schedule, AFaultyOrderNamesTheSystemsAndRunsNothing) {
    const auto a = note("a");
    note("b").after("a");
    note("c").after("b").before("e");
    EXPECT_TRUE(fails(schedule.run(1), ErrorCode::invalid_argument,
                      "system 'c': it is to run before 'e', and there is no such system; the "
                      "systems are 'a', 'b', 'c'"));
    const auto e = note("e").phase("late");
    EXPECT_TRUE(fails(schedule.run(1), ErrorCode::invalid_argument,
                      "no phase 'late'; the phases are 'update'"));
    schedule.set_phases({"late", "update"});
    EXPECT_TRUE(fails(schedule.run(1), ErrorCode::cycle,
                      "'e' after 'c', whose phase 'update' is after 'late'"));
    e.phase("update");
    a.after("c");
    EXPECT_TRUE(fails(schedule.run(1), ErrorCode::cycle, "'a' after 'c' after 'b' after 'a'"));
    note("a");
    EXPECT_TRUE(fails(schedule.run(1), ErrorCode::invalid_argument, "two systems are called 'a'"));
    EXPECT_EQ(log, "");
}

TEST_F(Schedule, AConditionIsTestedWhenItsSystemsTurnComes) {
    ontic::set_resource(world, Number{});
    schedule.add("count", [](Resource<Number> count) { ++count->value; }).parallel();
    note("e").parallel().run_if([](Resource<const Number> count) { return count->value % 2 == 0; });
    note("l").run_if([](const ontic::Time& time) { return time.frame >= 1; }).run_if([&] {
        return log.empty();
    });
    EXPECT_EQ(frame(), "");
    EXPECT_EQ(frame(), "e");
    EXPECT_EQ(frame(), "l");
}

TEST_F(Schedule, TimeCountsTheRuns) {
    ontic::Time seen;
    schedule.add("look", [&](ontic::Time time) { seen = time; });
    ASSERT_TRUE(ok(schedule.run(0.5F)) && ok(schedule.run(0.25F, 0.125F)));
    for (const float bad : {-1.F, std::numeric_limits<float>::quiet_NaN()})
        EXPECT_TRUE(fails(schedule.run(bad), ErrorCode::invalid_argument));
    EXPECT_EQ(std::tuple(seen.delta, seen.elapsed, seen.frame, seen.interpolation),
              std::tuple(0.25F, 0.75, 1U, 0.125F));
}

TEST_F(Schedule, CommandsApplyAtAPhasesEndAndBeforeWhatIsOrderedAfterTheSender) {
    schedule.set_phases({"update", "late"});
    const auto count = [&](const char* name) {
        return schedule.add(name,
                            [&](ontic::Query<Entity> all) { log += std::to_string(all.size()); });
    };
    const auto spawn = [](Commands<Numbered, Frozen>& commands) {
        commands.set(commands.spawn(Numbered{}), Frozen{});
    };
    schedule.add("unrelated", spawn);
    schedule.add("spawn", spawn);
    count("unordered");
    schedule.add("middle", [] {}).after("spawn").run_if([] { return false; });
    count("ordered").after("middle");
    count("late").phase("late");
    EXPECT_EQ(frame(), "012");
    EXPECT_EQ(std::ranges::distance(ontic::query<const Frozen>(world)), 2);
}

TEST_F(Schedule, ASetForADestroyedEntityIsSkippedUnderItsSystemsName) {
    for (const bool destroys_first : {true, false}) {
        const Entity victim = world.spawn(Numbered{});
        ontic::Schedule both{world};
        const auto paint = [&] {
            both.add("paint", [&](Commands<Frozen>& commands) { commands.set(victim, Frozen{}); });
        };
        if (!destroys_first) paint();
        both.add("replace", [&](Commands<Numbered>& commands) {
            commands.destroy(victim);
            commands.spawn(Numbered{}); // takes the same slot
        });
        if (destroys_first) paint();
        ASSERT_TRUE(ok(both.run(1)));
        EXPECT_FALSE(world.alive(victim));
        EXPECT_EQ(std::ranges::distance(ontic::query<const Frozen>(world)), 0);
        ASSERT_EQ(both.skipped().total(), destroys_first ? 1U : 0U);
        for (const auto& [entity, error] : both.skipped())
            EXPECT_TRUE(entity == victim &&
                        error.message().starts_with("system 'paint': set Frozen"));
    }
}

TEST_F(Schedule, EventsReachLaterReadersThisFrameAndEarlierOnesTheNext) {
    world.spawn(Numbered{{1}});
    world.spawn(Numbered{{2}});
    const auto read = [&](char sign) {
        return [this, sign](ontic::Reader<Number> reader) {
            for (const Number& number : reader) log += sign + std::to_string(number.value);
        };
    };
    schedule.add("early", read('e'));
    schedule
        .add("write", [](Entity self, const Number& number,
                         ontic::Writer<Number> writer) { writer.send(self, number); })
        .run_if([](ontic::Time time) { return time.frame == 0; });
    schedule.add("late", read('l'));
    schedule.add("each", [&](const Number&, ontic::Reader<Number> reader) {
        log += std::to_string(std::ranges::distance(reader));
    });
    const auto heard = schedule.events().subscribe([&](const Number&) { log += "s"; });
    EXPECT_EQ(frame(), "l1l222ss");
    EXPECT_EQ(frame(), "e1e200");
}

TEST_F(Schedule, SharesAreParametersToo) {
    world.set_share(Gravity{1});
    const Entity entity = world.spawn(Drawn{{}, {1}});
    world.set_share(world.pool_of(entity), Gravity{5});
    schedule.add("grow", [](Gravity& gravity, ontic::Time) { gravity.pull *= 2; }).parallel();
    schedule.add("once", [&](const Gravity& gravity) { log += std::to_string(gravity.pull); });
    schedule
        .add("repaint",
             [](Material& material, const Gravity& gravity) { material.shader += gravity.pull; })
        .parallel();
    schedule
        .add("look",
             [](Number& number, const Material& material) { number.value = material.shader; })
        .parallel();
    EXPECT_EQ(frame(), "2");
    EXPECT_EQ(world.find<Number>(entity)->value, 11);
}

struct Heat {
    int degrees = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};

TEST_F(Schedule, ChangedMeansSinceTheSystemLastRan) {
    const Entity a = world.create();
    const Entity b = world.create();
    world.set(a, Heat{1}), world.set(b, Heat{2});
    schedule
        .add("own", [&](Heat& heat, ontic::Changed<Heat>) { log += std::to_string(heat.degrees); })
        .parallel();
    schedule.add("poke", [&](ontic::Lookup<Heat> heats) { heats.find(b)->degrees = 7; })
        .run_if([](ontic::Time time) { return time.frame == 1; });
    schedule.add("whole", [&](ontic::Query<Entity, ontic::Changed<Heat>> changed) {
        log += "/" + std::to_string(changed.size());
    });
    EXPECT_EQ(frame(), "12/2");
    EXPECT_EQ(frame(), "/1");
    EXPECT_EQ(frame(), "7/1");
    EXPECT_EQ(frame(), "/0");
}

TEST_F(Schedule, OneThatIsPassedOverKeepsItsChanges) {
    world.set(world.create(), Heat{});
    schedule.add("needy", [&](ontic::Query<const Heat&, ontic::Changed<Heat>> changed,
                              Resource<Number>) { log += std::to_string(changed.size()); });
    EXPECT_FALSE(schedule.run(1));
    ontic::set_resource(world, Number{});
    EXPECT_EQ(frame(), "1");
}

TEST_F(Schedule, ParentFirstOrdersItsRows) {
    const Entity line[] = {world.spawn(Numbered{}), world.spawn(Numbered{}),
                           world.spawn(Numbered{}), world.spawn(Numbered{})};
    for (int i = 0; i != 3; ++i) ontic::set_parent(world, line[i], line[i + 1]).value();
    schedule
        .add("depth",
             [](Number& depth, const ontic::Parent& parent, ontic::Lookup<const Number> depths) {
                 depth.value = depths.find(parent.entity)->value + 1;
             })
        .parallel()
        .parent_first();
    frame();
    EXPECT_EQ(world.find<Number>(line[0])->value, 3);
}

TEST_F(Schedule, TheBackendAsAParameterChangesAtOnce) {
    schedule.add("make", [](ontic::World& own) { EXPECT_TRUE(own.alive(own.spawn(Numbered{}))); })
        .parallel();
    schedule.add<Number, ontic::Without<Frozen>, ontic::Time>(
        "generic", [](auto& number, auto time) { number.value += static_cast<int>(time.delta); });
    schedule.add("again", [&] { return schedule.run(1); });
    EXPECT_TRUE(fails(schedule.run(3), ErrorCode::busy, "system 'again'"));
    EXPECT_EQ(std::get<0>(*ontic::query<const Number>(world).begin()).value, 3);
}

TEST_F(Schedule, AMissingResourceSkipsOnlyItsSystem) {
    schedule.add("needy", [](Resource<const Number>) { FAIL(); });
    note("n");
    EXPECT_TRUE(fails(schedule.run(1), ErrorCode::missing_component,
                      "system 'needy': the backend has no resource Number"));
    EXPECT_EQ(log, "n");
}

struct Particle {
    Transform transform;
    Entity target = {};
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"transform">(ontic::split));
};

template <class Backend>
void copy_and_nudge() {
    Backend backend;
    const auto first = ontic::spawn_into(backend, Particle{{1, 0, 0}}).value();
    const auto second =
        ontic::spawn_into(backend, Particle{{2, 0, 0}, ontic::entity_of(backend, first)}).value();
    ontic::Schedule schedule{backend, {.threads = 2}};
    schedule
        .add("nudge",
             [](const ontic::Field<Particle, "target">& target, ontic::Lookup<Transform> places) {
                 for (int again = 0; again != 2; ++again) {
                     if (Transform* place = places.find(target.value)) place->y += 5;
                 }
             })
        .parallel();
    schedule
        .add("sum",
             [](ontic::Query<Transform> places) {
                 for (auto [place] : places) place.z = place.x + place.y;
             })
        .parallel();
    schedule.add("double", [](Transform& place) { place.z *= 2; }).parallel(1);
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(ontic::read<Transform>(backend, first)->z, 22);
    EXPECT_EQ(ontic::read<Transform>(backend, second)->z, 4);
}

TEST(ScheduleElsewhere, TheSameSystemsRunOnAMinimalAdapterAndOnSplitColumns) {
    copy_and_nudge<MinimalEcs>();
    copy_and_nudge<ontic::Tables<Particle>>();
}

} // namespace schedule_test

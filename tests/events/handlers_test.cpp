#include "support/results.hpp"
#include "support/types.hpp"

#include <vector>

// A kind's handlers and state machines, beyond the conformance suite.

namespace handlers_test {

using namespace test;
using ontic::attributes;
using ontic::ComponentUpdate;
using ontic::Entity;
using ontic::field;
using ontic::on;
using ontic::transition;

struct Knock {
    int force = 1;
};
struct Lock {};

enum class Door { shut, open, locked };

struct Gate {
    Door door = Door::shut;
    int swings = 0;
    static constexpr auto ontic_attributes =
        attributes(field<"door">(ontic::state_machine(
                       transition<Knock>(Door::shut, Door::open),
                       transition<Knock>(Door::locked, Door::open,
                                         [](const Knock& knock) { return knock.force > 5; }),
                       transition<Knock>(Door::open, Door::shut),
                       transition<Lock>(ontic::any_state, Door::locked))),
                   field<"swings">(on<ontic::StateChanged<Door>>(
                       [](int& swings, const ontic::StateChanged<Door>&) {
                           ++swings;
                           return ComponentUpdate::modified;
                       })));
};

TEST(StateMachine, TakesTheFirstTransitionThatFitsAndAnnouncesEachChange) {
    ontic::World world;
    ontic::EventBus bus{world};
    ontic::register_event_handlers<Gate>(bus);
    const Entity gate = world.spawn(Gate{});
    const Entity other = world.spawn(Gate{});
    const auto changes = bus.reader<ontic::StateChanged<Door>>();
    bus.send(gate, Knock{}), bus.send(gate, Lock{}), bus.send(gate, Lock{});
    bus.send(gate, Knock{5}), bus.send(gate, Knock{6}), bus.send(world.create(), Knock{});
    ASSERT_TRUE(ok(bus.dispatch()));

    std::vector<std::pair<Door, Door>> steps;
    for (const auto& [target, change] : changes.envelopes()) {
        EXPECT_TRUE(target == gate && change.field == "door");
        steps.emplace_back(change.from, change.to);
    }
    using enum Door;
    EXPECT_EQ(steps, (decltype(steps){{shut, open}, {open, locked}, {locked, open}}));
    EXPECT_EQ(ontic::extract<Gate>(world, gate)->swings, 3);
    EXPECT_EQ(ontic::extract<Gate>(world, other)->swings, 0);
}

/// Its own type has a handler, which works on the stored value since it can't be copied.
struct Diary {
    std::vector<std::unique_ptr<int>> entries;
    static constexpr auto ontic_attributes() {
        return attributes(on<Knock>([](Diary& diary, const Knock& knock) {
            diary.entries.push_back(std::make_unique<int>(knock.force));
            return ComponentUpdate::modified;
        }));
    }
};
struct Porter {
    Diary diary;
};
struct Lodge {
    Porter porter;
    int team = 0;
    static constexpr auto ontic_attributes = attributes(
        field<"porter">(ontic::flatten),
        field<"team">(ontic::share,
                      on<Knock>([](int& team, const Knock& knock, ontic::Sender sender) {
                          team = knock.force;
                          sender.send(sender.entity(), Lock{});
                          return ComponentUpdate::modified;
                      })),
        field<"diary">(on<Lock>([](const Diary& diary, const Lock&) {
            return diary.entries.size() == 2 ? ComponentUpdate::remove : ComponentUpdate::unchanged;
        })));
};

TEST(Handlers, EachRunsOnceAndObserversSeeWhatItModified) {
    ontic::World world;
    ontic::EventBus bus{world};
    ontic::register_event_handlers<Lodge>(bus);
    ontic::register_event_handlers<Lodge>(bus);
    ontic::register_event_handlers<Porter>(bus);
    const Entity lodge = world.spawn(Lodge{});
    const Entity neighbour = world.spawn(Lodge{});
    std::vector<std::size_t> sizes;
    const auto watch = world.on_change<Diary>(
        [&](Entity, const Diary& diary) { sizes.push_back(diary.entries.size()); });

    ASSERT_TRUE(ok(bus.publish(lodge, Knock{4})) && ok(bus.publish(lodge, Knock{5})));
    EXPECT_EQ(sizes, (std::vector<std::size_t>{1, 2}));
    EXPECT_FALSE(world.has<Diary>(lodge));
    using Team = ontic::Field<Lodge, "team">;
    EXPECT_EQ(world.find<Team>(lodge)->value, 5);
    EXPECT_EQ(world.find<Team>(neighbour)->value, 0);
}

struct Glass {
    bool whole = true;
    static constexpr auto ontic_attributes = attributes(
        ontic::flatten, field<"whole">(on<Knock>([](const bool&, const Knock& knock) {
            return knock.force > 1 ? ComponentUpdate::destroy : ComponentUpdate::unchanged;
        })));
};
struct Window {
    Glass glass;
    Diary diary;
};

TEST(Handlers, EveryKindOfAnEntitySeesTheEventOnceBeforeItIsDestroyed) {
    ontic::World world;
    ontic::EventBus bus{world};
    ontic::register_event_handlers<Window>(bus);
    ontic::register_event_handlers<Porter>(bus);
    const Entity window = world.spawn(Window{});
    ASSERT_TRUE(ok(ontic::adopt<Porter>(world, window)));
    std::size_t entries = 0;
    const auto watch =
        world.on_remove<Diary>([&](Entity, const Diary& diary) { entries = diary.entries.size(); });
    ASSERT_TRUE(ok(bus.publish(Knock{1})) && ok(bus.publish(window, Knock{2})));
    EXPECT_EQ(entries, 2U);
}

TEST(Handlers, AnUpdateThatTheBackendRefusesIsTheDispatchsError) {
    ontic::Tables<Lodge> tables;
    ontic::EventBus bus{tables};
    ontic::register_event_handlers<Lodge>(bus);
    ASSERT_TRUE(ok(ontic::spawn_into(tables, Lodge{})) && ok(bus.publish(Knock{})));
    EXPECT_TRUE(
        fails(bus.publish(Knock{}), ontic::ErrorCode::unsupported, "handle Lock: erase Diary"));
    EXPECT_TRUE(ok(bus.dispatch()));
}

} // namespace handlers_test

#include "support/results.hpp"
#include "support/types.hpp"

#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <set>
#include <string>
#include <thread>
#include <vector>

// Events for entities that are about to be destroyed.

namespace farewell_test {

using namespace test;
using ontic::Commands;
using ontic::ComponentUpdate;
using ontic::Entity;
using ontic::Subscription;
using ontic::World;
using ontic::Writer;
using Numbers = std::vector<int>;

struct Died {};
struct Hit {};

/// Notes the number of each entity that a subscriber hears has died, or -1 if that is gone.
template <class B>
struct Game {
    Entity spawn(int number) {
        return ontic::entity_of(backend, ontic::spawn_into(backend, Numbered{{number}}).value());
    }

    B backend;
    ontic::Schedule<B> schedule{backend, {.threads = 2}};
    ontic::EventBus<B>& bus = schedule.events();
    Numbers heard;
    Subscription mourner = bus.subscribe([this](Entity target, const Died&) {
        heard.push_back(ontic::read<Number>(backend, target).value_or(Number{-1}).value);
    });
};

template <class B>
void subscribers_and_readers_hear() {
    for (const bool parallel : {false, true}) {
        Game<B> game;
        std::vector<Entity> odd;
        for (int number = 0; number != 300; ++number) {
            const Entity entity = game.spawn(number);
            if (number % 2 != 0) odd.push_back(entity);
        }
        game.schedule.set_phases({"update", "late"});
        const auto reap = game.schedule.add("reap", [](Entity entity, const Number& number,
                                                       Writer<Died> died, Commands<>& commands) {
            if (number.value % 2 == 0) return;
            died.send(entity, {});
            commands.destroy(entity);
        });
        if (parallel) reap.parallel(8);
        std::vector<Entity> read;
        game.schedule
            .add("read",
                 [&](ontic::Reader<Died> deaths) {
                     for (const auto& [target, died] : deaths.envelopes()) {
                         EXPECT_FALSE(ontic::alive(game.backend, target));
                         read.push_back(target);
                     }
                 })
            .phase("late");
        ASSERT_TRUE(ok(game.schedule.run(1)));
        EXPECT_EQ(game.heard.size(), 150U);
        EXPECT_EQ(std::ranges::count(game.heard, -1), 0);
        EXPECT_TRUE(std::ranges::is_permutation(read, odd));
        EXPECT_EQ(game.bus.skipped() + game.schedule.skipped().total(), 0U);
    }
}

TEST(Farewell, SubscribersHearWhileTheEntityLivesAndReadersAfterwards) {
    subscribers_and_readers_hear<World>();
#ifdef TEST_HAS_ENTT
    subscribers_and_readers_hear<entt::registry>();
#endif
}

template <class B>
void an_earlier_event_is_heard() {
    Game<B> game;
    const Entity told = game.spawn(1);
    const Entity untold = game.spawn(2);
    const Entity parent = game.spawn(3);
    ontic::set_parent(game.backend, told, parent).value();
    const auto destroy_in_a_query = [&](Entity victim) {
        ontic::each(game.backend, [&](Entity entity, const Number&) {
            if (entity == victim) ontic::remove_from(game.backend, entity).value();
        });
    };
    ASSERT_TRUE(ok(game.bus.send(told, Died{})));
    destroy_in_a_query(untold);
    EXPECT_TRUE(game.heard.empty());
    destroy_in_a_query(parent);
    EXPECT_EQ(game.heard, Numbers{1});
    EXPECT_FALSE(ontic::alive(game.backend, told));

    B fresh; // An assigned registry leaves its old context here.
    static_cast<void>(ontic::skipped_commands(fresh));
    game.backend = std::move(fresh);
    const Entity next = game.spawn(4);
    game.schedule.add("tell", [&](Writer<Died> died) { died.send(next, {}); });
    game.schedule.add("kill", [&](B&) { destroy_in_a_query(next); });
    ASSERT_TRUE(ok(game.schedule.run(1)));
    EXPECT_EQ(game.heard, (Numbers{1, 4}));
    EXPECT_FALSE(ontic::alive(game.backend, next));
}

TEST(Farewell, AQuerysDestroyWaitsForEventsThatWereSentBeforeIt) {
    an_earlier_event_is_heard<World>();
#ifdef TEST_HAS_ENTT
    an_earlier_event_is_heard<entt::registry>();
#endif
}

class Farewells : public ::testing::Test, protected Game<World> {
protected:
    World& world = backend;
};

TEST_F(Farewells, OtherCommandsTakeEffectFirstAndLaterOnesForTheEntityFail) {
    const Entity victim = spawn(1);
    const Entity other = spawn(2);
    const Subscription witness = bus.subscribe([&](const Died&) {
        EXPECT_TRUE(world.has<Frozen>(other) && !world.has<Frozen>(victim));
        EXPECT_EQ(world.size(), 3U);
    });
    schedule.add("kill", [&](Writer<Died> died, Commands<Frozen, Numbered>& commands) {
        commands.destroy(victim);
        died.send(victim, {});
        commands.set(other, Frozen{});
        commands.spawn(Numbered{});
        commands.set(victim, Frozen{});
        commands.set_parent(other, victim);
        commands.destroy(victim);
    });
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(heard, Numbers{1});
    EXPECT_TRUE(world.alive(other) && !world.alive(victim));
    EXPECT_EQ(schedule.skipped().total(), 3U);
}

TEST_F(Farewells, TheDestroyMayBeAnotherSystemsAndOfAnAncestor) {
    const Entity line[] = {spawn(1), spawn(2), spawn(3)};
    ontic::set_parent(world, line[1], line[0]).value();
    ontic::set_parent(world, line[2], line[1]).value();
    schedule.add("kill", [&](Commands<>& commands) {
        commands.destroy(line[1]);
        commands.destroy(line[0]);
    });
    schedule.add("tell", [&] { return bus.send(line[2], Died{}); });
    const Subscription removed =
        world.on_remove<Number>([&](Entity) { EXPECT_TRUE(ok(bus.send(Hit{}))); });
    const Subscription hits = bus.subscribe([&](const Hit&) { heard.push_back(0); });
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(heard, (Numbers{3, 0, 0, 0}));
    EXPECT_EQ(world.size() + schedule.skipped().total(), 0U);
}

TEST_F(Farewells, ASystemMayDestroyThroughTheBackend) {
    const auto reader = bus.reader<Died>();
    const Entity at_once = spawn(5);
    spawn(1), spawn(2), spawn(3), spawn(4);
    schedule.add("per entity", [&](Entity entity, const Number& number, Writer<Died> died) {
        if (number.value > 2) return;
        died.send(entity, {});
        world.destroy(entity);
    });
    schedule.add("once", [&](World& given, Writer<Died> died) {
        EXPECT_EQ(given.size(), 3U);
        ontic::each(given, [&](Entity entity, const Number& number) {
            if (number.value == 5) return;
            given.destroy(entity);
            died.send(entity, {});
        });
        died.send(at_once, {});
        given.destroy(at_once);
        died.send(at_once, {});
    });
    ASSERT_TRUE(ok(schedule.run(1)));
    std::ranges::sort(heard);
    EXPECT_EQ(heard, (Numbers{1, 2, 3, 4}));
    EXPECT_EQ(std::pair(reader.unread(), reader.skipped()),
              std::pair(std::size_t{5}, std::uint64_t{1}));
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Farewells, AQueryThatPublishesAndDestroysIsHeardByEveryBus) {
    const Entity bystander = world.create();
    spawn(1), spawn(2), spawn(3);
    ontic::EventBus second{world};
    const Subscription echo = second.subscribe(
        [&](Entity target, const Died&) { heard.push_back(world.alive(target) ? 0 : -1); });
    ontic::each(world, [&](Entity entity, const Number&) {
        EXPECT_TRUE(ok(bus.publish(entity, Died{})) && ok(second.publish(entity, Died{})));
        world.destroy(entity);
        ontic::set_parent(world, bystander, entity);
    });
    EXPECT_EQ(heard, (Numbers{1, 2, 3, 0, 0, 0}));
    EXPECT_TRUE(world.size() == 1 && world.alive(bystander));
}

TEST_F(Farewells, AQueryThatDestroysNothingLeavesTheDispatchToTheGame) {
    spawn(1);
    ontic::each(world, [&](Entity entity) { bus.send(entity, Died{}); });
    EXPECT_TRUE(heard.empty());
    ASSERT_TRUE(ok(bus.dispatch()));
    EXPECT_EQ(heard, Numbers{1});
}

TEST_F(Farewells, ThreadsMaySendToTheirOwnBusesFromQueries) {
    spawn(1), spawn(2);
    const auto send_to_all = [&] {
        ontic::EventBus own{world};
        const Subscription listener = own.subscribe([](const Died&) {});
        const auto reader = own.reader<Died>();
        ontic::each(world, [&](Entity entity, const Number&) {
            own.send(entity, Died{});
            EXPECT_TRUE(ontic::detail::storage_of(world).lock.empty());
        });
        EXPECT_EQ(reader.unread(), 2U);
    };
    std::thread other{send_to_all};
    send_to_all();
    other.join();
}

TEST_F(Farewells, ADispatchInsideTheSystemLosesNoneOfItsEvents) {
    const Entity victim = spawn(1);
    schedule.add("kill", [&](Writer<Died> died, Commands<>& commands) {
        died.send(victim, {});
        commands.destroy(victim);
        return bus.publish(Hit{});
    });
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(heard, Numbers{1});
    EXPECT_FALSE(world.alive(victim));
}

TEST_F(Farewells, ASubscribersQueryWaitsOnlyForEventsThatAreYetToCome) {
    const Entity told = spawn(1);
    const Entity untold = spawn(2);
    const Subscription killer = bus.subscribe([&](Entity victim, const Hit&) {
        if (victim == told) bus.send(victim, Died{});
        ontic::each(world, [&](Entity entity, const Number&) {
            if (entity == victim) world.destroy(entity);
        });
        EXPECT_EQ(world.alive(victim), victim == told);
    });
    ASSERT_TRUE(ok(bus.send(untold, Hit{})) && ok(bus.publish(told, Hit{})));
    EXPECT_EQ(heard, Numbers{1});
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Farewells, ASubscribersOwnQueryIsHeardToo) {
    spawn(1), spawn(2);
    const Subscription bomb = bus.subscribe([&](const Hit&) {
        ontic::each(world, [&](Entity entity) {
            bus.send(entity, Died{});
            world.destroy(entity);
        });
    });
    ASSERT_TRUE(ok(bus.publish(Hit{})));
    EXPECT_EQ(heard, (Numbers{1, 2}));
    EXPECT_EQ(world.size(), 0U);
}

TEST_F(Farewells, ASubscribersExceptionLeavesNoEntityHalfDestroyed) {
    const Entity victim = spawn(1);
    const Subscription thrower = bus.subscribe([](const Died&) { throw std::runtime_error{"no"}; });
    schedule.add("kill", [&](Writer<Died> died, Commands<>& commands) {
        died.send(victim, {});
        commands.destroy(victim);
    });
    EXPECT_THROW(schedule.run(1), std::runtime_error);
    EXPECT_FALSE(world.alive(victim));
    EXPECT_TRUE(ok(schedule.run(1)));
}

TEST(Farewell, HavingASubscriberChangesNoHandle) {
    const auto play = [](bool listens) {
        Game<World> game;
        if (!listens) game.mourner.unsubscribe();
        const Entity victim = game.spawn(1);
        game.schedule.add("swap", [&](Writer<Died> died, Commands<Numbered>& commands) {
            died.send(victim, {});
            commands.destroy(victim);
            commands.spawn(Numbered{});
        });
        game.schedule.run(1).value();
        return game.spawn(2);
    };
    EXPECT_EQ(play(true), play(false));
}

struct Mortal {
    Number number;
    int lives = 1;

    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"lives">(ontic::on<Hit>([](int& left, const Hit&, ontic::Sender sender) {
            EXPECT_GT(left, 0);
            if (--left != 0) return ComponentUpdate::modified;
            sender.send(sender.entity(), Died{});
            return ComponentUpdate::destroy;
        })));
};

TEST_F(Farewells, AHandlersDestroyWaitsForItsLastWordsButForNoOtherEvent) {
    ontic::register_event_handlers<Mortal>(bus);
    const Subscription late = bus.subscribe([&](Entity target, const Hit&) {
        heard.push_back(target && !world.alive(target) ? -1 : 0);
    });
    const Entity first = world.spawn(Mortal{{1}});
    const Entity child = world.spawn(Mortal{{2}});
    world.spawn(Mortal{{3}});
    ontic::set_parent(world, child, first).value();
    bus.send(first, Hit{}), bus.send(first, Hit{}), bus.send(child, Hit{}), bus.send(Hit{});
    ASSERT_TRUE(ok(bus.dispatch()));
    EXPECT_EQ(heard, (Numbers{0, 0, 1, 3}));
    EXPECT_EQ(bus.skipped(), 2U);
    EXPECT_EQ(world.size(), 0U);
    EXPECT_TRUE(ok(schedule.checkpoint()));
}

TEST_F(Farewells, ABroadcastThatKillsAParentStillReachesItsChildren) {
    ontic::register_event_handlers<Mortal>(bus);
    for (const bool first_is_parent : {true, false}) {
        heard.clear();
        const Entity first = world.spawn(Mortal{{1}});
        const Entity second = world.spawn(Mortal{{2}});
        ASSERT_TRUE(ok(first_is_parent ? ontic::set_parent(world, second, first)
                                       : ontic::set_parent(world, first, second)));
        ASSERT_TRUE(ok(bus.publish(Hit{})));
        EXPECT_EQ(std::set(heard.begin(), heard.end()), (std::set{1, 2}));
        EXPECT_EQ(world.size(), 0U);
    }
}

TEST_F(Farewells, SubscribersSeeWhatTheFatalHandlerWrote) {
    ontic::register_event_handlers<Mortal>(bus);
    const Subscription lives = bus.subscribe([&](Entity target, const Died&) {
        heard.push_back(ontic::extract<Mortal>(world, target)->lives);
    });
    ASSERT_TRUE(ok(bus.publish(world.spawn(Mortal{{7}}), Hit{})));
    EXPECT_EQ(heard, (Numbers{7, 0}));
}

TEST_F(Farewells, AHandlerNeverRunsOnAnEntityThatHasDied) {
    ontic::register_event_handlers<Mortal>(bus);
    const Entity mortal = world.spawn(Mortal{{1}});
    bus.send(mortal, Hit{});
    world.destroy(mortal);
    world.spawn(Mortal{{2}}); // takes its slot
    ASSERT_TRUE(ok(bus.dispatch()));
    EXPECT_TRUE(heard.empty() && world.size() == 1);
}

TEST_F(Farewells, ASpawnStillGetsTheRoomOfAnEarlierDestroy) {
    world = World{nullptr, ontic::detail::HandleLimits{.slots = 1}};
    const Entity old = spawn(1);
    schedule.add("reload", [&](Writer<Died> died, Commands<Numbered>& commands) {
        died.send(old, {});
        commands.destroy(old);
        commands.spawn(Numbered{{2}});
    });
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(schedule.skipped().total(), 0U);
    ontic::each(world, [&](const Number& number) { heard.push_back(number.value); });
    EXPECT_EQ(heard, (Numbers{1, 2}));
}

} // namespace farewell_test

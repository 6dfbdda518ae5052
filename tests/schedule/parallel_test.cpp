#include "support/results.hpp"
#include "support/shares.hpp"

#include <atomic>
#include <cfenv>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

// What runs beside what, and on which threads.

namespace parallel_test {

using namespace test;
using ontic::Entity;
using ontic::Lookup;
using ontic::Resource;

class Parallel : public ::testing::Test {
protected:
    Parallel() {
        ontic::spawn_n(world, 5000, [](std::size_t i) {
            return Numbered{{static_cast<int>(i)}};
        }).value();
        ontic::set_resource(world, Number{}).value();
    }

    /// Whether two parallel systems are given one stage.
    bool together(auto first, auto second) {
        ontic::Schedule pair{world};
        pair.add("first", first).parallel();
        pair.add("second", second).parallel();
        return pair.stages()->size() == 1;
    }

    /// Returns once two threads have called it.
    void meet() {
        std::unique_lock lock{mutex};
        threads.insert(std::this_thread::get_id());
        while (threads.size() < 2) {
            lock.unlock();
            std::this_thread::yield();
            lock.lock();
        }
    }

    std::mutex mutex;
    std::set<std::thread::id> threads;
    ontic::World world;
    ontic::Schedule<ontic::World> schedule{world, {.threads = 2}};
};

struct Tally {
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::quantum>);
};

TEST_F(Parallel, AccessFollowsFromTheParameters) {
    const auto writes = [](Number&) {};
    EXPECT_TRUE(together(writes, [](const Number&, Transform&) {}));
    EXPECT_TRUE(together([](Resource<const Number>) {}, [](Resource<const Number>, Number&) {}));
    EXPECT_TRUE(together([](Tally&) {}, [](Tally&) {}));
    EXPECT_TRUE(together([](ontic::Writer<Number>) {}, [](ontic::Writer<Number>) {}));
    EXPECT_FALSE(together(writes, [](Transform&, Lookup<const Number>) {}));
    EXPECT_FALSE(together(writes, [](ontic::Query<const Number*>) {}));
    EXPECT_FALSE(together(writes, [](const Number&, Resource<Transform>) {}));
    EXPECT_FALSE(together([](Resource<Number>) {}, [](Resource<const Number>) {}));
    EXPECT_FALSE(together([](Gravity&) {}, [](Gravity&) {}));
    EXPECT_FALSE(together([](Tally&) {}, [](Number&, const Tally&) {}));
    EXPECT_FALSE(together([](ontic::Writer<Number>) {}, [](ontic::Reader<Number>) {}));
    EXPECT_FALSE(together([] {}, [](ontic::World&) {}));
}

TEST_F(Parallel, SystemsThatDoNotConflictRunSideBySide) {
    schedule.add("a", [&](Resource<Number>) { meet(); }).parallel();
    schedule.add("b", [&](Lookup<Number>) { meet(); }).parallel();
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(threads.size(), 2U);
}

TEST_F(Parallel, ABigSystemIsSplitAndItsThreadsRoundAsTheCallerDoes) {
    std::fesetround(FE_UPWARD);
    schedule
        .add("big",
             [&](Number& number) {
                 meet();
                 number.value = std::fegetround();
             })
        .parallel();
    const ontic::Result<void> ran = schedule.run(1);
    std::fesetround(FE_TONEAREST);
    ASSERT_TRUE(ok(ran));
    ontic::each(world, [](const Number& number) { ASSERT_EQ(number.value, FE_UPWARD); });
}

TEST_F(Parallel, OneThatIsNotMarkedOrMayNotBeSplitStaysInOrder) {
    const std::thread::id caller = std::this_thread::get_id();
    int next = 0;
    const auto in_order = [&](const Number& number) { ASSERT_EQ(number.value, next++ % 5000); };
    schedule.add("unmarked", [&](const Number& number) {
        in_order(number);
        ASSERT_EQ(std::this_thread::get_id(), caller);
    });
    schedule.add("resource", [&](Number& number, Resource<Number>) { in_order(number); })
        .parallel(1);
    schedule.add("lookup", [&](const Number& number, Lookup<Number>) { in_order(number); })
        .parallel(1);
    schedule.add("own", [&](Number& number, Lookup<const Number>) { in_order(number); })
        .parallel(1);
    schedule
        .add("mutable",
             [&, calls = 0](Number& number) mutable {
                 in_order(Number{number.value + 0 * ++calls});
             })
        .parallel(1);
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(next, 25'000);
}

TEST_F(Parallel, ConsecutiveSystemsRunBlockByBlock) {
    ontic::Schedule alone{world};
    std::vector<std::pair<char, int>> turns;
    for (const char* name : {"a", "b"}) {
        alone
            .add(name,
                 [&, letter = *name](Number&) {
                     if (turns.empty() || turns.back().first != letter)
                         turns.emplace_back(letter, 0);
                     ++turns.back().second;
                 })
            .parallel();
    }
    ASSERT_TRUE(ok(alone.run(1)));
    EXPECT_EQ(turns, (decltype(turns){{'a', 4096}, {'b', 4096}, {'a', 904}, {'b', 904}}));
}

TEST_F(Parallel, AnOptionalReadDoesNotHideAConflict) {
    std::vector<std::atomic<int>> stage(5000);
    const auto turn = [&](Number& number, int expected) {
        ASSERT_EQ(stage[static_cast<std::size_t>(number.value)]++, expected);
    };
    const auto maybe = [&](Number& number, const Frozen*) { turn(number, 0); };
    const auto absent = [&](Number& number, ontic::Without<Frozen>) { turn(number, 1); };
    schedule.add("maybe", maybe).parallel(1);
    schedule.add("absent", absent).parallel(1);
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_FALSE(together([](Number&, const Frozen*, Resource<Transform>) {}, absent));
}

TEST_F(Parallel, NeighbouringBoolsDoNotRace) {
    struct Lamp {
        bool lit = false;
    };
    ontic::spawn_n(world, 5000, [](std::size_t) { return Lamp{}; }).value();
    schedule.add("light", [](ontic::Field<Lamp, "lit">& lit) { lit.value = !lit.value; })
        .parallel(1);
    ASSERT_TRUE(ok(schedule.run(1)));
    ontic::each(world, [](const ontic::Field<Lamp, "lit">& lit) { ASSERT_TRUE(lit.value); });
}

TEST_F(Parallel, AnExceptionReachesTheCallerAndDropsWhatWasQueued) {
    const auto reader = schedule.events().reader<Number>();
    schedule
        .add("doom", [](Entity entity, ontic::Commands<>& commands) { commands.destroy(entity); })
        .parallel()
        .run_if([](ontic::Time time) { return time.frame == 0; });
    schedule
        .add("fail",
             [](const Number& number, ontic::Time time, ontic::Writer<Number> writer) {
                 if (time.frame == 0) writer.send(number);
                 if (time.frame == 0 && number.value == 4000) throw std::runtime_error{"boom"};
             })
        .parallel();
    EXPECT_THROW(static_cast<void>(schedule.run(1)), std::runtime_error);
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(world.size(), 5000U);
    EXPECT_EQ(reader.unread(), 0U);
    EXPECT_TRUE(sound(world) && world.alive(world.create()));
}

TEST(ThreadPool, RunsEachTaskOnceAndMayBeUsedFromInsideItself) {
    struct Work {
        ontic::ThreadPool pool{3};
        std::atomic<std::size_t> total{0};
    } work;
    const auto outer = [](void* held, std::size_t) noexcept {
        const auto inner = [](void* same, std::size_t i) noexcept {
            static_cast<Work*>(same)->total += i;
        };
        static_cast<Work*>(held)->pool.run(4, inner, held);
    };
    for (std::size_t count = 0; count != 200; ++count) work.pool.run(count, outer, &work);
    EXPECT_EQ(work.total, 6U * 199 * 100);
}

} // namespace parallel_test

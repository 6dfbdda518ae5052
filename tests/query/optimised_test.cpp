#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

// Built with -O2, where `each` and parallel systems have vectorised copies of their loops. Those
// must do exactly what the plain loop does.

namespace optimised_test {

struct Place {
    float x, y, z;
};
struct Pace {
    float x, y, z;
};
struct Mark {
    int value;
};
struct Mover {
    Place place;
    Pace pace;
    std::optional<Mark> mark;
};

/// Keeps the product in memory, where it can be neither fused nor vectorised.
float stepped(float at, float by, float time) {
    const volatile float product = by * time;
    return at + product;
}

class Optimised : public ::testing::TestWithParam<std::size_t> {
protected:
    Optimised() {
        for (std::size_t i = 0; i != GetParam(); ++i) {
            const float number = static_cast<float>(i) + 1;
            movers.push_back(
                {{1 / number, number / 7, -number / 3}, {number / 9, 3 / number, .1F}, {}});
            if (i % 3 == 0) movers.back().mark = Mark{0};
            ids.push_back(world.spawn(movers.back()));
        }
    }

    void expect_one_step(float time) {
        for (std::size_t i = 0; i != ids.size(); ++i) {
            const auto& [at, by, mark] = movers[i];
            const Place& found = *world.find<Place>(ids[i]);
            ASSERT_EQ(found.x, stepped(at.x, by.x, time)) << i;
            ASSERT_EQ(found.y, stepped(at.y, by.y, time)) << i;
            ASSERT_EQ(found.z, stepped(at.z, by.z, time)) << i;
        }
    }

    ontic::World world;
    std::vector<Mover> movers;
    std::vector<ontic::Entity> ids;
};
INSTANTIATE_TEST_SUITE_P(Rows, Optimised, ::testing::Values(1, 7, 8, 65, 20011));

auto step_of(float time) {
    return [time](Place& at, const Pace& by) {
        at = {at.x + by.x * time, at.y + by.y * time, at.z + by.z * time};
    };
}

TEST_P(Optimised, EachGivesTheBitsOfThePlainLoop) {
    ontic::each(world, step_of(.3F));
    expect_one_step(.3F);
}

TEST_P(Optimised, SoDoesAParallelSystem) {
    ontic::Schedule schedule{world};
    schedule.add("step", step_of(.3F)).parallel();
    schedule.run(0).value();
    expect_one_step(.3F);
}

TEST_P(Optimised, AFunctionNeedNotBeCopyable) {
    struct Clock {
        Clock() = default;
        Clock(Clock&&) = default;
        float time = .3F;
    };
    ontic::each(world,
                [clock = Clock{}](Place& at, const Pace& by) { step_of(clock.time)(at, by); });
    expect_one_step(.3F);
}

TEST_P(Optimised, AFunctionsOwnStateRunsOnFromChunkToChunk) {
    struct Counter {
        int next() const { return count++; }
        mutable int count = 0;
    };
    const auto expect_counted = [&] {
        for (std::size_t i = 0; i < ids.size(); i += 3)
            ASSERT_EQ(std::exchange(world.find<Mark>(ids[i])->value, 0), static_cast<int>(i / 3));
    };
    ontic::each(world, [count = 0](Mark& mark) mutable { mark.value = count++; });
    expect_counted();
    ontic::each(world, [counter = Counter{}](Mark& mark) { mark.value = counter.next(); });
    expect_counted();

    const auto kept = [counter = Counter{}](Mark& mark) { mark.value = counter.next(); };
    ontic::each(world, kept);
    expect_counted();
    Mark after{};
    kept(after);
    EXPECT_EQ(after.value, static_cast<int>((ids.size() + 2) / 3));
}

const Place* first_place = nullptr;

TEST_P(Optimised, ARowSeesWhatAnEarlierOneWrote) {
    first_place = world.find<Place>(ids[0]);
    ontic::each(world, [](Place& at) { at.x = first_place->x + 1; });
    EXPECT_EQ(first_place->x, 2);
    for (std::size_t i = 1; i != ids.size(); ++i) ASSERT_EQ(world.find<Place>(ids[i])->x, 3) << i;
}

TEST_P(Optimised, AnExceptionLeavesLaterRowsAlone) {
    const std::size_t middle = ids.size() / 2;
    const auto mark_until = [stop = movers[middle].pace.x](Place& at, const Pace& by) {
        if (by.x == stop) throw std::runtime_error{"stop"};
        at.x = -1;
    };
    EXPECT_THROW(ontic::each(world, mark_until), std::runtime_error);
    for (std::size_t i = 0; i != ids.size(); ++i)
        ASSERT_EQ(world.find<Place>(ids[i])->x == -1, i < middle) << i;
    EXPECT_TRUE(world.destroy(ids[0]));
    EXPECT_FALSE(world.alive(ids[0]));
}

#if defined(__GNUC__) && defined(__x86_64__)
/// The attribute that asks for vectors must not bring back what -ffp-contract=off forbids.
[[gnu::target("fma")]] ONTIC_VECTORISE ONTIC_NOINLINE float could_fuse(float a, float b, float c) {
    return a + b * c;
}

TEST(OptimisedFlags, AskingForVectorsKeepsTheContractionSetting) {
    if (!__builtin_cpu_supports("fma")) GTEST_SKIP() << "this processor can't fuse";
    const volatile float third = 1.F / 3;
    EXPECT_EQ(could_fuse(-1, third, 3), 0); // Fused, it is 3e-8.
}
#endif

} // namespace optimised_test

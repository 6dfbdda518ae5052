#include "support/results.hpp"
#include "support/types.hpp"

#include <string>

// Shares whose == ignores some of their data, and that have no std::hash.

namespace equal_shares_test {

using namespace test;
using ontic::World;

int comparisons = 0;

struct Paint {
    int colour = 0;
    int note = 0;
    bool operator==(const Paint& other) const { return ++comparisons, colour == other.colour; }
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Tint {
    int colour = 0;
    int note = 0;
    constexpr bool operator==(const Tint& other) const { return colour == other.colour; }
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Coat {
    std::string name;
    Paint paint;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Exact {
    int colour = 0;
    float gloss = 0;
    bool operator==(const Exact&) const = default;
};
struct Initial {
    char letter = 0;
    int number = 0;
    constexpr bool operator==(const Initial& other) const {
        const auto small = [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : +c; };
        return small(letter) == small(other.letter) && number == other.number;
    }
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Link {
    int weight = 0;
    int from = 0;
    int to = 0;
    constexpr bool operator==(const Link& other) const {
        return weight == other.weight &&
               ((from == other.from && to == other.to) || (from == other.to && to == other.from));
    }
};
struct Heading {
    int degrees = 0;
    constexpr bool operator==(const Heading& other) const {
        return (degrees - other.degrees) % 360 == 0;
    }
};
struct Slope {
    float rise = 0;
    constexpr bool operator==(const Slope& other) const {
        return rise == other.rise || rise == -other.rise;
    }
};
struct Wide {
    enum class Sort { plain } sort = {};
    bool lit = false;
    unsigned char alpha = 0;
    float matrix[48] = {};
    bool operator==(const Wide&) const = default;
};
static_assert(ontic::detail::Memberwise<Wide> && !ontic::detail::Memberwise<Link> &&
              !ontic::detail::Memberwise<Heading> && !ontic::detail::Memberwise<Slope>);
static_assert(ontic::detail::Memberwise<Exact> && !ontic::detail::Memberwise<Tint> &&
              !ontic::detail::Memberwise<Paint>);

/// Five equal values, with `others` ahead of them and `between` ahead of each.
template <class Make>
int found_of_five(int others, int between, Make make) {
    World world;
    int colour = 0;
    while (colour != others) world.set(world.create(), make(++colour, 0));
    for (int note = 0; note != 5; ++note) {
        for (int i = 0; i != between; ++i) world.set(world.create(), make(++colour, 0));
        world.set(world.create(), make(0, note));
    }
    int found = 0;
    ontic::each(world, ontic::where(make(0, 3)), [&](ontic::Entity) { ++found; });
    EXPECT_EQ(std::ranges::distance(ontic::query<ontic::Entity>(world, ontic::where(make(0, 9)))),
              found);
    return found;
}

TEST(EqualShares, WhereFindsThemAllAmongAnyNumberOfOthers) {
    const auto paint = [](int colour, int note) { return Paint{colour, note}; };
    for (const auto& [others, between] : {std::pair{32, 0}, {1100, 0}, {1100, 40}}) {
        EXPECT_EQ(found_of_five(others, between, paint), 5);
        EXPECT_EQ(found_of_five(others, between, [](int c, int n) { return Tint{c, n}; }), 5);
    }
    EXPECT_EQ(found_of_five(32, 1, [&](int c, int n) { return Coat{"", paint(c, n)}; }), 5);
}

TEST(EqualShares, WhereFindsThoseThatDifferOnlyInCase) {
    const auto initial = [](int number, int note) {
        return Initial{note % 2 != 0 ? 'q' : 'Q', number};
    };
    EXPECT_EQ(found_of_five(40, 1, initial), 5);
}

TEST(EqualShares, TheyHaveOnePoolAndOneBatch) {
    World world;
    ontic::Entity first;
    for (int i = 0; i != 500; ++i) {
        const ontic::Entity entity = world.create();
        world.set(entity, i >= 100 && i % 80 == 0 ? Paint{-1, i} : Paint{i, 0});
        if (world.find<Paint>(entity)->colour != -1) continue;
        if (!first) first = entity;
        EXPECT_EQ(world.pool_of(entity), world.pool_of(first));
    }
    ontic::each_batch(world, [](const Paint& paint, ontic::Batch<ontic::Entity> batch) {
        EXPECT_EQ(batch.size(), paint.colour == -1 ? 5U : 1U);
    });
}

TEST(EqualShares, ANewValueIsComparedWithOnlyAFewOfMany) {
    World world;
    for (int i = 0; i != 2000; ++i) world.set(world.create(), Paint{i, 0});
    comparisons = 0;
    for (int i = 2000; i != 3000; ++i) world.set(world.create(), Paint{i, 0});
    EXPECT_LE(comparisons, 100'000);
}

} // namespace equal_shares_test

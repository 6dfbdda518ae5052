#include "support/results.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <utility>
#include <vector>

// Worlds that fill huge pages, or have more types than the catalog has shortcuts.

namespace large_test {

using namespace test;
using ontic::Entity;
using ontic::World;

template <std::size_t Bytes, std::size_t Alignment = 4>
struct alignas(Alignment) Cargo {
    std::array<int, Bytes / sizeof(int)> words;
};
template <class C>
struct Carrier {
    C cargo;
};

template <class C>
void fill_and_empty(World& world, int count) {
    const auto make = [](std::size_t i) {
        Carrier<C> carrier{};
        carrier.cargo.words.front() = carrier.cargo.words.back() = static_cast<int>(i);
        return carrier;
    };
    const auto expect_intact = [&](int size) {
        int next = 0;
        ontic::each(world, [&](const C& cargo) {
            EXPECT_TRUE(is_aligned(&cargo));
            EXPECT_EQ(cargo.words.front(), next % count);
            EXPECT_EQ(cargo.words.back(), next++ % count);
        });
        EXPECT_EQ(next, size);
        EXPECT_TRUE(sound(world));
    };
    for (int i = 0; i != count; ++i) world.spawn(make(static_cast<std::size_t>(i)));
    ASSERT_TRUE(ok(ontic::spawn_n(world, static_cast<std::size_t>(count), make)));
    expect_intact(2 * count);
    ASSERT_TRUE(ok(world.shrink_to_fit()));
    expect_intact(2 * count);
    ontic::each(world, [&](Entity entity) { world.destroy(entity); });
    ASSERT_TRUE(ok(world.shrink_to_fit()));
    expect_intact(0);
}

TEST(Large, RowsSurviveGrowthAndShrinkingWithAnyAllocator) {
    TestMemory memory;
    for (std::pmr::memory_resource* resource :
         {std::pmr::new_delete_resource(), static_cast<std::pmr::memory_resource*>(&memory)}) {
        World world{resource};
        fill_and_empty<Cargo<1000>>(world, 5000);
        fill_and_empty<Cargo<8192, 8192>>(world, 600);
    }
}

TEST(Large, AGamesAllocatorIsAskedForNoPadding) {
    TestMemory memory;
    World world{&memory};
    const auto make = [](std::size_t) { return Carrier<Cargo<1000>>{}; };
    ASSERT_TRUE(ok(ontic::spawn_n(world, 1700, make)));
    EXPECT_LT(memory.held, 1700U * 1050);
}

TEST(Large, AnIndexOfHugePagesGrowsAndShrinks) {
    World world;
    std::vector<Entity> ids(180'000);
    const auto make = [](std::size_t i) { return Numbered{{static_cast<int>(i)}}; };
    ASSERT_TRUE(ok(ontic::spawn_n(world, std::span{ids}, make)));
    world.spawn(Numbered{});
    World moved = std::move(world);
    ASSERT_TRUE(ok(moved.shrink_to_fit()));
    EXPECT_EQ(moved.find<Number>(ids.back())->value, 179'999);
    EXPECT_TRUE(sound(moved));
}

TEST(Large, AnEmptiedWorldReusesItsSlotsFromTheLowestUp) {
    World world;
    std::mt19937 dice{1};
    std::vector<Entity> dead;
    for (const std::uint32_t count : {300U, 1U, 40U, 2U, 500U, 499U, 500U}) {
        std::vector<Entity> level;
        for (std::uint32_t slot = 0; slot != count; ++slot) {
            level.push_back(world.spawn(Numbered{}));
            ASSERT_EQ(ontic::detail::EntityLayout::index(level.back()), slot);
        }
        for (const Entity entity : dead) ASSERT_FALSE(world.alive(entity));
        // As a player and a camera may, the first two outlive the rest.
        std::ranges::reverse(level);
        std::shuffle(level.begin(), level.end() - std::min(count, 2U), dice);
        for (const Entity entity : level) ASSERT_TRUE(ok(world.destroy(entity)));
        dead.insert(dead.end(), level.begin(), level.end());
    }
}

template <std::size_t N>
struct Nth {
    std::size_t value;
};

/// Two of these types that have the same one of the 256 shortcuts.
template <std::size_t... N>
constexpr std::pair<std::size_t, std::size_t> rivals(std::index_sequence<N...> /*candidates*/) {
    constexpr std::uint64_t signatures[] = {ontic::detail::signature_of<Nth<N>>...};
    for (std::size_t second = 1;; ++second) {
        for (std::size_t first = 0; first != second; ++first) {
            if (signatures[first] % 256 == signatures[second] % 256) return {first, second};
        }
    }
}

TEST(Large, TypesThatShareAShortcutStayApart) {
    constexpr auto numbers = rivals(std::make_index_sequence<257>{});
    using A = Nth<numbers.first>;
    using B = Nth<numbers.second>;
    World world;
    const Entity entity = world.spawn(Carrier<A>{{1}});
    EXPECT_EQ(world.find<B>(entity), nullptr);
    ASSERT_TRUE(ok(world.set(entity, B{2})));
    EXPECT_EQ(world.find<A>(entity)->value, 1U);
    EXPECT_EQ(world.find<B>(entity)->value, 2U);
}

} // namespace large_test

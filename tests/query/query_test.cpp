#include "support/minimal_ecs.hpp"
#include "support/results.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <ranges>
#include <vector>

namespace query_test {

using namespace test;
using ontic::Entity;
using ontic::With;
using ontic::Without;

template <class Backend>
class Query : public ::testing::Test {
protected:
    Query() {
        ontic::spawn_n(backend, ids, [](std::size_t i) {
            return Numbered{{static_cast<int>(i)}};
        }).value();
        ontic::set(backend, ids[1], Frozen{}).value();
    }

    Backend backend;
    ontic::IdOf<Backend> ids[4] = {};
};
using Backends = ::testing::Types<ontic::World, MinimalEcs>;
TYPED_TEST_SUITE(Query, Backends, );

void add_ten(Number& number) noexcept { number.value += 10; }

TYPED_TEST(Query, TakesFunctionsMutableLambdasAndListedTypes) {
    auto& on = this->backend;
    ontic::each(on, add_ten);
    ontic::each(on, [calls = 0](Number& number, const Entity&, const With<Frozen>&) mutable {
        number.value += ++calls;
    });
    ontic::each<Number, With<Frozen>>(on, [](auto& number) { number.value *= 2; });
    ontic::each<Number, With<Frozen>>(on, [](auto& number, auto) { ++number.value; });
    ontic::each_block<Number, const Frozen>(
        on, [](auto numbers, auto tags) { numbers[0].value += static_cast<int>(tags.size()); });
    EXPECT_EQ(ontic::find<Number>(on, this->ids[1])->value, (1 + 10 + 1) * 2 + 1 + 1);
    EXPECT_EQ(ontic::find<Number>(on, this->ids[2])->value, 12);
}

TYPED_TEST(Query, IsAForwardRangeThatCanBeKept) {
    auto& on = this->backend;
    const auto rows =
        ontic::query<const Number, const Frozen*, Without<Velocity>>(std::as_const(on));
    static_assert(std::ranges::forward_range<decltype(rows)>);
    ::testing::StaticAssertTypeEq<std::ranges::range_value_t<decltype(rows)>,
                                  std::tuple<const Number&, const Frozen*>>();
    EXPECT_EQ(std::ranges::distance(rows), 4);
    EXPECT_EQ(std::count_if(rows.begin(), rows.end(),
                            [](auto row) { return std::get<1>(row) != nullptr; }),
              1);
    ASSERT_TRUE(ok(ontic::set(on, this->ids[0], Velocity{})));
    EXPECT_EQ(std::ranges::distance(rows), 3);

    auto first = rows.begin();
    const auto copy = first++;
    EXPECT_TRUE(copy == rows.begin() && copy != first && std::next(copy) == first);
}

TYPED_TEST(Query, RunsUntilItsLastIteratorEndsInWhateverOrder) {
    auto& on = this->backend;
    using Iterator = decltype(ontic::query<Number>(on).begin());
    Iterator escaped;
    ontic::each(on, [&](With<Frozen>) {
        EXPECT_TRUE(ok(ontic::remove_from(on, this->ids[0])));
        escaped = ontic::query<Number>(on).begin();
    });
    Iterator copy = escaped;
    escaped = Iterator{};
    EXPECT_TRUE(ontic::alive(on, this->ids[0]));
    copy = Iterator{};
    EXPECT_FALSE(ontic::alive(on, this->ids[0]));
}

TYPED_TEST(Query, HoldsUpOnlyItsOwnBackend) {
    TypeParam other;
    ontic::each(this->backend, [&](With<Frozen>) {
        EXPECT_TRUE(ontic::alive(other, *ontic::spawn_into(other, Numbered{})));
    });
}

TEST(Each, GivesWhatAPlainLoopInStorageOrderWould) {
    ontic::World world;
    std::vector<Entity> chain(3000);
    ASSERT_TRUE(ok(ontic::spawn_n(world, chain, [](std::size_t) { return Numbered{{1}}; })));
    std::size_t row = 0;
    ontic::each(world, [&](Number& number) {
        if (row != 0) number.value += world.find<Number>(chain[row - 1])->value;
        ++row;
    });
    EXPECT_EQ(world.find<Number>(chain.back())->value, 3000);
}

struct Patchy {
    Number number;
    std::optional<RigidBody> body;
    std::optional<Frozen> frozen;
    std::optional<Velocity> velocity;
};

TEST(Each, PresenceBitsAgreeWithLookupsAtEveryDensity) {
    ontic::World world;
    std::vector<Entity> expected;
    for (unsigned i = 0; i != 3000; ++i) {
        // Stretches of all, none and some, whose ends fall on and off the ends of words and
        // batches.
        const auto pattern = [i](unsigned length, unsigned some) {
            return i / length % 3 == 0 || (i / length % 3 == 1 && i * 2654435761U % some == 0);
        };
        Patchy made;
        if (pattern(512, 3)) made.body.emplace();
        if (!pattern(700, 2)) made.frozen.emplace();
        if (pattern(50, 5)) made.velocity.emplace();
        const Entity entity = world.spawn(made);
        if (made.body && !made.frozen) expected.push_back(entity);
    }
    std::vector<Entity> by_row;
    ontic::each(world, [&](Entity entity, RigidBody& body, const Velocity* speed, Without<Frozen>) {
        EXPECT_TRUE(&body == world.find<RigidBody>(entity) &&
                    speed == world.find<Velocity>(entity));
        by_row.push_back(entity);
    });
    std::vector<Entity> by_block;
    std::size_t longest = 0;
    ontic::each_block(world, [&](std::span<const Entity> entities, std::span<RigidBody> bodies,
                                 const Velocity* speeds, Without<Frozen>) {
        longest = std::max(longest, entities.size());
        for (std::size_t i = 0; i != entities.size(); ++i) {
            EXPECT_EQ(&bodies[i], world.find<RigidBody>(entities[i]));
            EXPECT_EQ(speeds != nullptr ? speeds + i : nullptr, world.find<Velocity>(entities[i]));
            by_block.push_back(entities[i]);
        }
    });
    EXPECT_EQ(by_row, expected);
    EXPECT_EQ(by_block, expected);
    EXPECT_GE(longest, 50U);
}

} // namespace query_test

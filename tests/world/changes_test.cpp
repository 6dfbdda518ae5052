#include "support/results.hpp"
#include "support/shares.hpp"

#include <ontic/world/detail/stamps.hpp>

#include <memory_resource>
#include <random>
#include <set>
#include <vector>

// Changed and Added.

namespace changes_test {

using namespace test;
using ontic::Added;
using ontic::Changed;
using ontic::Entity;
using Entities = std::set<Entity>;

struct Heat {
    int degrees = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Stove {
    Heat heat;
    std::optional<int> fuel = {};
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"fuel">(ontic::tracked));
};
using Fuel = ontic::Field<Stove, "fuel">;

class Changes : public ::testing::Test {
protected:
    template <class... Filter, class... Selection>
    Entities found(Selection... selection) {
        Entities entities;
        ontic::each<Entity, Filter...>(world, selection...,
                                       [&](Entity entity) { entities.insert(entity); });
        return entities;
    }
    Entities changed() {
        const Entities entities = found<Changed<Heat>>();
        world.clear_changes();
        return entities;
    }

    ontic::World world;
    Entity a = world.spawn(Stove{{1}});
    Entity b = world.spawn(Stove{{2}, 5});
    Entity c = world.spawn(Stove{{3}});
};

TEST_F(Changes, EveryWayOfWritingCountsAndReadingDoesNot) {
    EXPECT_EQ(found<Added<Fuel>>(), Entities{b});
    EXPECT_EQ(changed(), (Entities{a, b, c}));
    ontic::each(world, [](const Heat&, Fuel*) {});
    EXPECT_EQ(world.find<const Heat>(a), std::as_const(world).find<Heat>(a));
    world.set(a, Frozen{});
    EXPECT_EQ(found<Changed<Fuel>>(), Entities{b});
    EXPECT_EQ(changed(), Entities{});

    world.find<Heat>(b)->degrees = 1;
    EXPECT_EQ(world.find<Fuel>(a), nullptr);
    EXPECT_EQ(world.find<Heat>(Entity{}), nullptr);
    EXPECT_EQ(found<Changed<Fuel>>(), Entities{});
    EXPECT_EQ(found<Added<Heat>>(), Entities{});
    EXPECT_EQ(changed(), Entities{b});

    ASSERT_TRUE(ok(ontic::mark_changed<Heat>(world, a)) && ok(world.set(c, Heat{3})));
    EXPECT_EQ(found<Added<Heat>>(), Entities{});
    EXPECT_EQ(changed(), (Entities{a, c}));
    ontic::each(world, [](Heat&, const Fuel&) {});
    EXPECT_EQ(changed(), Entities{b});
    ontic::each_block(world, [](std::span<Heat>, ontic::Without<Frozen>) {});
    EXPECT_EQ(changed(), (Entities{b, c}));
    ontic::each_batch(world, [](ontic::With<Frozen>, ontic::Batch<Heat>) {});
    EXPECT_EQ(changed(), Entities{a});
    EXPECT_TRUE(
        fails(ontic::mark_changed<Fuel>(world, a), ontic::ErrorCode::missing_component, "fuel"));
}

TEST_F(Changes, AQueryThatEndsEarlyMarksOnlyWhatItReached) {
    world.clear_changes();
    for (auto [heat] : ontic::query<Heat>(world)) {
        if (heat.degrees == 2) break;
    }
    EXPECT_EQ(changed(), (Entities{a, b}));
    EXPECT_THROW(ontic::each(world, [](Heat&) { throw std::runtime_error{"stop"}; }),
                 std::runtime_error);
    EXPECT_EQ(changed(), Entities{a});
}

TEST_F(Changes, AnObserverSeesAQuerysWritesAfterTheyAreMade) {
    std::vector<int> seen;
    const auto observer =
        world.on_change<Heat>([&](Entity, const Heat& heat) { seen.push_back(heat.degrees); });
    ontic::each(world, [](Heat& heat) { heat.degrees *= 10; });
    for (auto [heat, fuel] : ontic::query<Heat, const Fuel>(world)) heat.degrees += fuel.value;
    EXPECT_EQ(seen, (std::vector{10, 20, 30, 25}));
}

TEST_F(Changes, EachReaderHasItsOwnPlaceAndSkipsItsOwnWrites) {
    ontic::ChangeReader cooling;
    ontic::ChangeReader display;
    const auto cool = [&] {
        int cooled = 0;
        ontic::each(world, ontic::since(cooling),
                    [&](Heat& heat, Changed<Heat>) { cooled += heat.degrees--; });
        return cooled;
    };
    EXPECT_EQ(found<Changed<Heat>>(ontic::since(display)).size(), 3U);
    world.clear_changes();
    EXPECT_EQ(cool(), 6);
    EXPECT_EQ(cool(), 0);
    EXPECT_EQ(found<Changed<Heat>>(ontic::since(display)).size(), 3U);
    world.set(b, Heat{7});
    EXPECT_EQ(cool(), 7);
    EXPECT_EQ(found<Changed<Heat>>(ontic::since(display)), Entities{b});
}

TEST_F(Changes, RandomOperationsOnManyBlocksMatchAModel) {
    std::mt19937 random{5};
    std::vector<Entity> entities(5000);
    ASSERT_TRUE(ok(ontic::spawn_n(world, entities, [](std::size_t) { return Stove{}; })));
    for (int frame = 0; frame != 40; ++frame) {
        world.clear_changes();
        Entities heated;
        Entities fuelled;
        for (int step = 0; step != 60; ++step) {
            Entity& entity = entities[random() % (step % 2 == 0 ? entities.size() : 20)];
            switch (random() % 7) {
            case 0:
                heated.erase(entity), fuelled.erase(entity), world.destroy(entity);
                heated.insert(entity = world.spawn(Stove{}));
                break;
            case 1:
                world.set(entity, Heat{}), heated.insert(entity);
                break;
            case 2:
                world.erase<Heat>(entity), heated.erase(entity);
                break;
            case 3:
                if (!world.has<Fuel>(entity)) fuelled.insert(entity);
                world.set(entity, Fuel{});
                break;
            case 4:
                world.erase<Fuel>(entity), fuelled.erase(entity);
                break;
            case 5:
                world.set(entity, Material{step % 2});
                break;
            default:
                world.has<Frozen>(entity) ? world.erase<Frozen>(entity)
                                          : world.set(entity, Frozen{});
            }
        }
        if (frame % 8 == 0) world.shrink_to_fit().value();
        ASSERT_TRUE(sound(world));
        ASSERT_EQ(found<Changed<Heat>>(), heated);
        ASSERT_EQ(found<Added<Fuel>>(), fuelled);
        Entities without_fuel = heated;
        std::erase_if(without_fuel, [&](Entity entity) { return world.has<Fuel>(entity); });
        ASSERT_EQ((found<Changed<Heat>, ontic::Without<Fuel>>()), without_fuel);
        std::erase_if(heated, [&](Entity entity) { return !fuelled.contains(entity); });
        ASSERT_EQ((found<Changed<Heat>, Added<Fuel>>()), heated);
    }
}

TEST(AddedComponent, TakesNoTickFromRawMemory) {
    std::vector<std::byte> dirty(std::size_t{1} << 20U, std::byte{0xff});
    std::pmr::monotonic_buffer_resource memory{dirty.data(), dirty.size()};
    ontic::World world{&memory};
    const Entity entity = world.create();
    ASSERT_TRUE(ok(world.set(entity, Heat{})));

    const ontic::detail::Storage& storage = ontic::detail::storage_of(world);
    const ontic::detail::Location place = storage.index.locate(entity);
    for (const auto* ticks : storage.catalog.find_type<Heat>()->stamps) {
        // With a later one, every search for changes would have to read this block's rows.
        EXPECT_EQ(ontic::detail::Stamps{ticks->column(place.chunk())}.latest(place.row()),
                  storage.now());
    }
}

} // namespace changes_test

#include "support/minimal_ecs.hpp"
#include "support/positions.hpp"

#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <algorithm>
#include <vector>

// Children's positions, and the lists of parents that have had many.

namespace positions_test {

using namespace test;
using ontic::Entity;
using ontic::detail::Children;
using ontic::detail::RankedList;
using Entities = std::vector<Entity>;
using Tables = ontic::Tables<Numbered>;

/// Destroys an entity as the engine's own code would.
void destroy_directly(ontic::World& world, Entity entity) { world.destroy(entity); }
void destroy_directly(Tables& tables, Entity entity) { tables.table<Numbered>().remove(entity); }
void destroy_directly(MinimalEcs& ecs, Entity entity) {
    ecs.entities.erase(ontic::id_of(ecs, entity));
}
#ifdef TEST_HAS_ENTT
void destroy_directly(entt::registry& registry, Entity entity) {
    registry.destroy(ontic::id_of(registry, entity));
}
#endif

TEST(Positions, AreExactHoweverOtherChildrenHaveLeft) {
    const auto destroy = [](auto& backend, Entity child) { destroy_directly(backend, child); };
    positions_agree_with_a_vector(ontic::World{}, destroy);
    positions_agree_with_a_vector(Tables{}, destroy);
    positions_agree_with_a_vector(MinimalEcs{}, destroy);
#ifdef TEST_HAS_ENTT
    positions_agree_with_a_vector(entt::registry{}, destroy);
#endif
}

std::size_t deepest(const RankedList& list) {
    std::size_t most = 0;
    for (auto slot = list.first(); slot != RankedList::none; slot = list.slots[slot].next) {
        std::size_t depth = 0;
        for (auto up = slot; up != RankedList::none; up = list.slots[up].up) ++depth;
        most = std::max(most, depth);
    }
    return most;
}

template <class B, class Destroy>
void grows_and_shrinks(std::size_t count, Destroy destroy) {
    B backend;
    const Entity parent = spawn_numbered(backend);
    for (std::size_t i = 0; i != count; ++i)
        ontic::set_parent(backend, spawn_numbered(backend), parent, i % 2 * i / 2).value();
    EXPECT_LT(deepest(*ontic::find<const Children>(backend, parent)), 60U);
    Entities children = ontic::children(backend, parent);
    ASSERT_EQ(children.size(), count);
    const Entity last = children.back();
    children.pop_back();
    for (const Entity child : children) destroy(backend, child);
    EXPECT_LE(ontic::find<const Children>(backend, parent)->slots.capacity(), 64U);
    EXPECT_EQ(ontic::children(backend, parent), Entities{last});
}

TEST(Positions, TakeFewStepsAndAListShrinksWithItsChildren) {
    const auto remove = [](auto& backend, Entity child) { ontic::remove_from(backend, child); };
    grows_and_shrinks<ontic::World>(100'000, remove);
    grows_and_shrinks<Tables>(2000, remove);
    grows_and_shrinks<MinimalEcs>(300, remove);
#ifdef TEST_HAS_ENTT
    grows_and_shrinks<entt::registry>(
        2000, [](auto& registry, Entity child) { destroy_directly(registry, child); });
#endif
}

TEST(Positions, SurviveARestoreAfterTheListHasShrunk) {
    ontic::World world;
    const Entity parent = spawn_numbered(world);
    for (int i = 0; i != 100; ++i)
        ontic::set_parent(world, spawn_numbered(world), parent, 0).value();
    Entities children = ontic::children(world, parent);
    const ontic::Snapshot before = world.snapshot().value();
    for (std::size_t i = 1; i != children.size(); ++i) world.destroy(children[i]);
    ASSERT_TRUE(ok(world.restore(before)));
    children.insert(children.begin() + 50, spawn_numbered(world));
    ASSERT_TRUE(ok(ontic::set_parent(world, children[50], parent, 50)));
    EXPECT_EQ(ontic::children(world, parent), children);
}

} // namespace positions_test

#include "dead_handles.hpp"

#include <ontic/adapters/entt.hpp>
#include <ontic/io.hpp>

namespace {

using namespace test::dead_handles;

TEST(EnttHandles, ADestroyedEntityStaysDead) {
    stays_dead<entt::registry>(
        [](auto& registry, Entity made) { ontic::remove_from(registry, made); });
}

TEST(EnttHandles, ItStaysDeadWhileTheGamesOwnCodeReusesItsSlot) {
    stays_dead<entt::registry>(
        [](auto& registry, Entity made) { registry.destroy(ontic::id_of(registry, made)); });
}

struct Sights {
    Entity stale;
    Entity fresh;
    entt::entity own = entt::null;
};

TEST(EnttHandles, SavesAndHashesFollowBothSortsOfReference) {
    entt::registry registry;
    const Entity dead = spawn(registry);
    const entt::entity id = ontic::id_of(registry, dead);
    ASSERT_TRUE(ontic::remove_from(registry, dead));
    const Entity heir =
        come_round(registry, id, [&](Entity made) { ontic::remove_from(registry, made); });
    ASSERT_TRUE(ontic::set(registry, spawn(registry), Sights{dead, heir, id}));

    constexpr auto schema = ontic::schema<Walker, Sights>();
    entt::registry loaded;
    std::vector<std::byte> bytes;
    ASSERT_TRUE(ontic::save(registry, schema, bytes));
    ASSERT_TRUE(ontic::load(loaded, schema, bytes));
    const Sights& sights = loaded.get<Sights>(loaded.view<Sights>().front());
    EXPECT_FALSE(sights.stale);
    EXPECT_EQ(ontic::read<Spot>(loaded, sights.fresh).value_or(Spot{}).x, 7);
    EXPECT_EQ(ontic::entity_of(loaded, sights.own), sights.fresh);
    EXPECT_EQ(ontic::hash(loaded, schema), ontic::hash(registry, schema));
}

} // namespace

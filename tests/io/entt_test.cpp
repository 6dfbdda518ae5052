#include "travel.hpp"

#include <ontic/adapters/entt.hpp>

namespace entt_test {

using namespace saves;
using namespace test;

TEST(Saves, WorkOnEntt) {
    check_saves<entt::registry>();
    check_unlisted<entt::registry>();
}

struct Chases {
    entt::entity prey = entt::null;
    int speed = 0;
};
constexpr auto chases = ontic::schema<Chases>();

void note_prey(std::vector<entt::entity>& seen, entt::registry& registry, entt::entity id) {
    if (registry.get<Chases>(id).speed == 2) seen.push_back(registry.get<Chases>(id).prey);
}

TEST(Saves, EnttsOwnIdIsAReferenceThatOnlyEnttCanHold) {
    entt::registry from;
    const entt::entity prey = from.create();
    from.emplace<Chases>(prey, entt::entity{entt::null}, 1);
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World world;
        ASSERT_TRUE(ok(load_text(world, chases, saved(from, chases, format))));
        EXPECT_EQ(ontic::hash(world, chases), ontic::hash(from, chases));
    }

    from.emplace<Chases>(from.create(), prey, 2);
    for (const ontic::SaveFormat format : both_formats) {
        entt::registry to;
        const entt::entity spacer = to.create(); // so that the ids differ
        std::vector<entt::entity> seen;
        to.on_construct<Chases>().connect<&note_prey>(seen);
        ASSERT_TRUE(ok(load_text(to, chases, saved(from, chases, format))));
        ASSERT_EQ(seen.size(), 1U);
        EXPECT_EQ(to.get<Chases>(seen[0]).speed, 1);
        to.destroy(spacer);
        EXPECT_EQ(ontic::hash(to, chases), ontic::hash(from, chases));

        ontic::World world;
        EXPECT_TRUE(fails(load_text(world, chases, saved(from, chases, format)),
                          ontic::ErrorCode::unsupported, "Chases.prey"));
        EXPECT_EQ(world.size(), 0U);
    }
}

TEST(Saves, AReferenceOnEnttFollowsAnEmptyEntityAndNotOneThatIsLeftOut) {
    entt::registry from;
    const entt::entity stray = from.create();
    from.emplace<Stray>(stray);
    from.emplace<Chases>(from.create(), stray, 1);
    const entt::entity empty = from.create();
    from.emplace<Chases>(from.create(), empty, 2);
    std::vector<std::byte> bytes;
    ASSERT_TRUE(ok(ontic::save(from, chases, bytes, {.leave_out_unlisted = true})));
    entt::registry to;
    EXPECT_EQ(ontic::load(to, chases, bytes).value().entities().size(), 3U);
    for (const auto [id, chase] : to.view<Chases>().each())
        EXPECT_EQ(to.valid(chase.prey), chase.speed == 2);
}

TEST(Saves, AListedResourceInEnttsOwnContextIsNamed) {
    entt::registry registry;
    registry.ctx().emplace<Score>();
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(registry, schema, bytes), ontic::ErrorCode::unlisted_component,
                      "resource Score"));
}

TEST(Saves, EnttRefusesADisabledEntity) {
    ontic::World world;
    world.disable(world.spawn(Player{}));
    for (const ontic::SaveFormat format : both_formats) {
        entt::registry registry;
        EXPECT_TRUE(fails(load_text(registry, schema, saved(world, schema, format)),
                          ontic::ErrorCode::unsupported, "can't disable"));
        EXPECT_TRUE(registry.view<Place>().empty());
    }
}

TEST(Saves, AComponentThatOnlyEnttsOwnCodeUsesIsNamedOrLeftOut) {
    entt::registry registry;
    registry.emplace<Chases>(registry.create());
    registry.emplace<Stray>(registry.create());
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(registry, chases, bytes), ontic::ErrorCode::unlisted_component,
                      "saves::Stray"));
    EXPECT_TRUE(ok(ontic::save(registry, chases, bytes, {.leave_out = {"saves::Stray"}})));
    EXPECT_TRUE(ok(ontic::save(registry, ontic::schema<Chases, ontic::Transient<Stray>>(), bytes)));
}

} // namespace entt_test

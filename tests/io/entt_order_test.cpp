#include "order.hpp"

#include <ontic/adapters/entt.hpp>

namespace entt_order_test {

using namespace order;
using namespace test;

TEST(SavedOrder, ARegistryPlaysOn) { check_playing_on<entt::registry>(); }

void note_address(std::vector<const Anchor*>& seen, entt::registry& registry, entt::entity id) {
    seen.push_back(&registry.get<Anchor>(id));
}

TEST(SavedOrder, AValueThatEnttNeverMovesIsMadeInItsSlot) {
    entt::registry from;
    Game{from}.play(3, 200);
    entt::registry to;
    std::vector<const Anchor*> seen;
    to.on_construct<Anchor>().connect<&note_address>(seen);
    const ontic::LoadReport report = load_text(to, schema, saved(from, schema)).value();
    std::vector<const Anchor*> now;
    for (const ontic::Entity entity : report.entities()) {
        if (const Anchor* anchor = ontic::find<Anchor>(to, entity)) now.push_back(anchor);
    }
    EXPECT_GT(now.size(), 5U);
    EXPECT_EQ(seen, now);
    EXPECT_EQ(to.storage<Anchor>().size(), from.storage<Anchor>().size());
}

std::vector<int> members(entt::registry& registry) {
    std::vector<int> seen;
    for (const auto [id, number, heat] : registry.group<Number, Heat>().each()) {
        EXPECT_EQ(&heat, &registry.get<Heat>(id));
        seen.push_back(number.value);
    }
    return seen;
}

TEST(SavedOrder, AnOwningGroupHasItsOrderIfItIsMadeAfterTheLoadAndItsMembersAnyway) {
    entt::registry from;
    members(from);
    Game{from}.play(4, 200);
    const std::string bytes = saved(from, schema);
    entt::registry later;
    ASSERT_TRUE(ok(load_text(later, schema, bytes)));
    EXPECT_EQ(members(later), members(from));
    EXPECT_EQ(Game{later}.visits(), Game{from}.visits());

    entt::registry earlier;
    members(earlier);
    ASSERT_TRUE(ok(load_text(earlier, schema, bytes)));
    EXPECT_TRUE(std::ranges::is_permutation(members(earlier), members(from)));
}

} // namespace entt_order_test

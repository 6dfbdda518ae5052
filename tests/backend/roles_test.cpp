#include "support/results.hpp"

#include <ontic/ontic.hpp>
#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <custom_ecs/adapter.hpp>
#include <gtest/gtest.h>

#include <string_view>

namespace roles_test {

using test::ok;

struct Health {
    int points = 0;
};
struct Player {
    Health health;
};
struct Grid {
    int cells = 0;
};
/// A kind, a resource, and a field of a kind that no test spawns before it sets one.
struct Engine {
    Health health;
};
struct Car {
    Engine engine;
};
struct Declared {
    Health health;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::as_component);
};

::testing::AssertionResult names(const ontic::Result<void>& result, std::string_view fix) {
    return test::fails(result, ontic::ErrorCode::invalid_argument, fix);
}

template <class Backend>
class Roles : public ::testing::Test {};
using Backends = ::testing::Types<ontic::World, textbook::Ecs
#ifdef TEST_HAS_ENTT
                                  ,
                                  entt::registry
#endif
                                  >;
TYPED_TEST_SUITE(Roles, Backends, );

TYPED_TEST(Roles, SetRefusesAKindOrAResourceAndNamesTheFix) {
    TypeParam backend;
    const auto id = ontic::spawn_into(backend, Player{{1}}).value();
    ASSERT_TRUE(ok(ontic::set_resource(backend, Grid{})));
    ontic::each(backend, [](const Player&, const Grid*) { ADD_FAILURE(); });

    EXPECT_TRUE(names(ontic::set(backend, id, Player{{2}}), "update_in"));
    EXPECT_TRUE(names(ontic::set(backend, id, Grid{}), "set_resource"));
    ontic::each(backend, [&](const Health&) {
        EXPECT_TRUE(names(ontic::set(backend, id, Player{{2}}), "update_in"));
    });
    ontic::Commands<Player> commands;
    commands.set(ontic::entity_of(backend, id), Player{});
    EXPECT_TRUE(names(commands.apply(backend), "update_in"));
    EXPECT_FALSE(ontic::has<Player>(backend, id) || ontic::has<Grid>(backend, id));
}

TYPED_TEST(Roles, AFieldOrADeclaredComponentIsFine) {
    TypeParam backend;
    const auto id = ontic::spawn_into(backend, Engine{}).value();
    ASSERT_TRUE(ontic::spawn_into(backend, Declared{}));
    ASSERT_TRUE(ok(ontic::set_resource(backend, Engine{})));
    EXPECT_TRUE(ok(ontic::set(backend, id, Engine{})));
    EXPECT_TRUE(ok(ontic::set(backend, id, Declared{})));
    EXPECT_TRUE(ontic::spawn_into(backend, Car{}));
}

TYPED_TEST(Roles, AnotherBackendsResourceIsNoConcern) {
    TypeParam other;
    ASSERT_TRUE(ok(ontic::set_resource(other, Grid{})));
    TypeParam backend;
    EXPECT_TRUE(ok(ontic::set(backend, *ontic::spawn_into(backend, Player{}), Grid{})));
}

} // namespace roles_test

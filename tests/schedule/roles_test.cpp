#include "support/results.hpp"
#include "support/types.hpp"

#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

// A system that takes a kind or a resource for a component.

namespace schedule_roles_test {

using namespace test;
using ontic::ErrorCode;

struct Hero {
    Number number;
};
struct Grid {
    int cells = 0;
};
struct Party {
    Grid camp;
};
struct Wind {
    int force = 0;
};
struct Declared {
    int value = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::as_component);
};

template <class B>
struct Game {
    Game() {
        hero = ontic::entity_of(backend, ontic::spawn_into(backend, Hero{}).value());
        ontic::set_resource(backend, Wind{}).value();
    }
    template <class F>
    ontic::Result<void> run(F system, bool runs = true) {
        ontic::Schedule schedule{backend};
        schedule.add("odd", system).run_if([runs] { return runs; });
        schedule.add("next", [this] { ++finished; });
        return schedule.run(1);
    }

    B backend;
    ontic::Entity hero;
    int finished = 0;
};

template <class B>
void names_the_fix() {
    Game<B> game;
    EXPECT_TRUE(
        fails(game.run([](Hero&) {}), ErrorCode::invalid_argument, "system 'odd': Hero is a kind"));
    EXPECT_TRUE(fails(game.run([](const Number&, const Wind&) {}, false),
                      ErrorCode::invalid_argument, "Resource<Wind>"));
    EXPECT_EQ(game.finished, 2);
}

TEST(Roles, RunNamesTheFixAlsoForASystemThatIsPassedOver) {
    names_the_fix<ontic::World>();
#ifdef TEST_HAS_ENTT
    names_the_fix<entt::registry>();
#endif
}

TEST(Roles, SoItDoesForFiltersLookupsQueriesAndCommands) {
    Game<ontic::World> game;
    for (const ontic::Result<void>& ran :
         {game.run([](const Number&, ontic::Without<Hero>) {}),
          game.run([](ontic::Lookup<const Hero>) {}), game.run([](ontic::Query<const Hero*>) {}),
          game.run([&](ontic::Commands<Hero>& commands) { commands.set(game.hero, Hero{}); })})
        EXPECT_TRUE(fails(ran, ErrorCode::invalid_argument, "Hero is a kind"));
    EXPECT_TRUE(ok(game.run([](ontic::Commands<Hero>& commands) {
        commands.spawn(Hero{});
        commands.destroy(ontic::Entity{});
    })));
}

TEST(Roles, AFieldADeclaredComponentAndAnUnknownTypeAreFine) {
    Game<ontic::World> game;
    ontic::set_resource(game.backend, Grid{}).value();
    ontic::set_resource(game.backend, Declared{}).value();
    int calls = 0;
    const auto system = [&](const Grid&, const Declared*, const Frozen*) { ++calls; };
    EXPECT_TRUE(ok(game.run(system)));
    game.backend.spawn(Party{});
    EXPECT_TRUE(ok(game.run(system)));
    EXPECT_EQ(calls, 1);
}

} // namespace schedule_roles_test

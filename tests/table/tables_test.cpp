#include "support/results.hpp"
#include "support/types.hpp"

#include <ontic/testing.hpp>

namespace tables_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

TEST(Tables, PassTheConformanceSuite) {
    using namespace ontic::testing;
    const Report report =
        check_adapter<ontic::Tables<Actor, Rock, Crate, Vault, Keeper, Tile, Fighter>>();
    EXPECT_TRUE(report) << report.summary();
    EXPECT_EQ(report.skipped.size(), 2U) << "only those that change an entity's kind";
}

struct Particle {
    Transform transform;
    Velocity velocity;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"transform">(ontic::split));
};
using Game = ontic::Tables<Player, Particle, Numbered>;

TEST(Tables, AnIdTellsItsTable) {
    Game game;
    const Entity player = *ontic::spawn_into(game, Player{});
    const Entity numbered = game.table<Numbered>().insert({{4}});
    EXPECT_NE(player, numbered);
    EXPECT_TRUE(game.table<Player>().contains(player) && !game.table<Player>().contains(numbered));
    EXPECT_EQ(ontic::find<Number>(game, numbered)->value, 4);
    EXPECT_EQ(ontic::find<Number>(game, player), nullptr);

    const Game moved = std::move(game);
    EXPECT_EQ(moved.size(), 2U);
    EXPECT_EQ(std::get<0>(*ontic::get<"const health">(moved.table<Player>(), player)), 100);
}

template <class Backend>
std::uint64_t play() {
    Backend backend;
    const Entity particle = *ontic::spawn_into(backend, Particle{{1, 2, 3}, {1, 1, 1}});
    ontic::spawn_into(backend, Player{{5}, 1, {}, RigidBody{2}});
    ontic::each(backend, [](Transform& at, const Velocity* by, ontic::Without<Frozen>) {
        at.x += by != nullptr ? by->x : 10;
    });
    for (auto [at] : ontic::query<Transform>(backend)) at.y *= 2;
    ontic::each_block(backend, [](std::span<Transform> run) { run[0].z += 1; });
    EXPECT_EQ(ontic::read<Transform>(backend, particle).value_or(Transform{}).x, 2);
    ontic::spawn_into(backend, ontic::extract<Particle>(backend, particle).value());
    EXPECT_TRUE(ok(ontic::update_in(backend, particle, Particle{{7, 8, 9}, {}})));
    return ontic::hash(backend, ontic::schema<Player, Particle>());
}

TEST(Tables, ASplitComponentBehavesAsItDoesInTheWorld) {
    EXPECT_EQ(play<Game>(), play<ontic::World>());
}

TEST(Tables, RunsAreWholeTablesAndTheirRowsStayPut) {
    Game game;
    ASSERT_TRUE(ok(ontic::spawn_n(game, 50, [](std::size_t) { return Player{}; })));
    ontic::each_block(game, [&](std::span<Health> run) {
        EXPECT_EQ(run.size(), 50U);
        EXPECT_TRUE(fails(game.table<Player>().try_insert(Player{}), ErrorCode::busy));
    });
    ontic::each<"@id">(game.table<Player>(), [&](Entity) {
        EXPECT_TRUE(fails(ontic::spawn_into(game, Player{}), ErrorCode::busy));
    });
    EXPECT_EQ(game.size(), 50U);
}

TEST(Tables, AThrowingConstructorLeavesThemAsTheyWere) {
    struct Risky {
        Counted counted;
        Bomb bomb;
    };
    const Balanced balanced;
    ontic::Tables<Risky> tables;
    for (int step = 1; tables.size() == 0; ++step) {
        Census::fuse = step;
        try {
            ontic::spawn_n(tables, 3, [](std::size_t) { return Risky{Counted{}, Bomb{}}; }).value();
        } catch (const std::runtime_error&) {
            ASSERT_TRUE(tables.size() == 0 && Census::live.empty()) << "step " << step;
        }
    }
    EXPECT_EQ(tables.size(), 3U);
}

TEST(Tables, ATableThatIsAssignedKeepsItsNumberAndItsDeadIds) {
    Game game;
    const Entity player = *ontic::spawn_into(game, Player{});
    const Entity gone = *ontic::spawn_into(game, Numbered{});
    game.table<Numbered>() = {};
    const Entity next = *ontic::spawn_into(game, Numbered{});
    EXPECT_TRUE(next != player && next != gone && !ontic::alive(game, gone));
}

TEST(Tables, RemovingInsideAQueryByPathIsBusy) {
    Game game;
    ASSERT_TRUE(ok(ontic::spawn_into(game, Numbered{})));
    ontic::each<"@id">(game.table<Numbered>(), [&](Entity id) {
        EXPECT_TRUE(fails(ontic::remove_from(game, id), ErrorCode::busy));
    });
    EXPECT_EQ(game.size(), 1U);
}

TEST(Tables, ATreeIsRemovedWholeOrNotAtAll) {
    Game game;
    const Entity parent = *ontic::spawn_into(game, Numbered{});
    for (int i = 0; i != 200; ++i) {
        const Entity child = *ontic::spawn_into(game, Player{});
        ASSERT_TRUE(ok(ontic::set_parent(game, child, parent)));
        if (i != 0) game.table<Player>().remove(child);
    }
    for (const Entity id : game.table<Numbered>().ids())
        EXPECT_TRUE(fails(ontic::remove_from(game, id), ErrorCode::busy));
    EXPECT_EQ(ontic::children(game, parent).size(), 1U);
    ASSERT_TRUE(ok(ontic::remove_from(game, parent)));
    EXPECT_EQ(game.size(), 0U);
}

struct Farewell {
    std::shared_ptr<void> on_release;
};
struct Guest {
    Sprite sprite;
    Farewell farewell;
};

TEST(Tables, ADestructorFindsOnlyWholeRows) {
    ontic::Tables<Guest> game;
    std::string seen;
    const auto look = [&](void*) {
        ontic::each(game, [&](const Sprite& sprite) { seen += sprite.path; });
    };
    const Entity leaving =
        *ontic::spawn_into(game, Guest{{std::string(40, 'x')}, {{nullptr, look}}});
    ASSERT_TRUE(ok(ontic::spawn_into(game, Guest{{"stays"}, {}})));
    ASSERT_TRUE(ok(ontic::remove_from(game, leaving)));
    EXPECT_EQ(seen, "stays");
}

} // namespace tables_test

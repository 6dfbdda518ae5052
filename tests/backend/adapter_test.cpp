#include "support/minimal_ecs.hpp"
#include "support/results.hpp"
#include "support/types.hpp"

#include <ontic/testing.hpp>

#include <compare>
#include <vector>

// The contract's required members alone, and each of its optional ones.

namespace adapter_test {

using namespace test;
using ontic::ErrorCode;
using ontic::testing::check_adapter;

TEST(Adapter, TheRequiredMembersAreEnough) {
    const ontic::testing::Report report = check_adapter<MinimalEcs>();
    EXPECT_TRUE(report) << report.summary();
    EXPECT_EQ(report.skipped.size(), 2U) << "only resources and world shares need more";
}

struct Key {
    int number;
    auto operator<=>(const Key&) const = default;
};

/// Has state, and an id that is no integer. It logs what is set, and refuses a heavy RigidBody.
struct Logging : MapAdapter<Key> {
    std::vector<std::string_view> log;

    static std::uint64_t to_bits(Key key) { return static_cast<std::uint32_t>(key.number); }
    static Key from_bits(std::uint64_t bits) { return {static_cast<int>(bits)}; }

    template <class C>
    static constexpr bool supports = !std::is_same_v<C, Velocity>;

    template <class C>
    ontic::Result<void> set(Ecs& ecs, Key key, C value) {
        if constexpr (std::is_same_v<C, RigidBody>) {
            if (value.mass > 100) return ontic::Error{ErrorCode::unsupported, "too heavy"};
        }
        log.push_back(ontic::detail::component_label<C>);
        MapAdapter::set(ecs, key, std::move(value));
        return {};
    }
};

TEST(Adapter, OneWithStatePassesTheSuite) {
    using Backend = ontic::Adapted<Logging, MapEcs<Key>>;
    const ontic::testing::Report report = check_adapter<Backend>([](auto test) {
        MapEcs<Key> ecs;
        auto backend = ontic::adapt(Logging{}, ecs);
        test(backend);
    });
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}

class Stateful : public ::testing::Test {
protected:
    MapEcs<Key> ecs;
    Logging adapter;
    ontic::Adapted<Logging&, MapEcs<Key>> backend = ontic::adapt(adapter, ecs);
};

struct Ordered {
    Sprite sprite;
    RigidBody body;
    Number number;
    Transform transform;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::name<"Crate">, ontic::field<"sprite">(ontic::needs<RigidBody>),
                          ontic::field<"body">(ontic::needs_category<"place">),
                          ontic::field<"transform">(ontic::category<"place">));
};

TEST_F(Stateful, NeededComponentsAreAddedFirstAndTheTagLast) {
    ASSERT_TRUE(ok(ontic::spawn_into(backend, Ordered{})));
    ASSERT_EQ(adapter.log.size(), 5U);
    EXPECT_TRUE(adapter.log.back().starts_with("Kind<"));
    adapter.log.pop_back();
    EXPECT_EQ(adapter.log,
              (std::vector<std::string_view>{"Transform", "RigidBody", "Sprite", "Number"}));
}

TEST_F(Stateful, ARefusalNamesKindFieldAndCauseAndChangesNothing) {
    const Player heavy{{5}, 6, {"new"}, RigidBody{101}};
    EXPECT_TRUE(
        fails(ontic::spawn_into(backend, heavy), ErrorCode::unsupported, "Player.body: too heavy"));
    EXPECT_TRUE(ecs.entities.empty());

    const Key key = *ontic::spawn_into(backend, Player{{1}, 2, {"old"}, RigidBody{3}});
    const std::uint64_t before = ontic::hash(backend, ontic::schema<Player>());
    EXPECT_TRUE(
        fails(ontic::update_in(backend, key, heavy), ErrorCode::unsupported, "Player.body"));
    EXPECT_EQ(ontic::hash(backend, ontic::schema<Player>()), before);
    EXPECT_EQ(ontic::find<Sprite>(backend, key)->path, "old");
}

TEST_F(Stateful, ACommandForAnUnsupportedComponentIsReported) {
    const Key key = *ontic::spawn_into(backend, Numbered{});
    ontic::Commands<Velocity> commands;
    commands.set(ontic::entity_of(backend, key), Velocity{});
    EXPECT_TRUE(fails(commands.apply(backend), ErrorCode::unsupported, "Velocity"));
    EXPECT_FALSE(ontic::has<Velocity>(backend, key));
}

/// Keeps a Position as the engine's own doubles, and is told of writes to everything else.
struct Converting : MapAdapter<std::uint32_t> {
    using Position = ontic::testing::Position;
    struct Native {
        double x, y;
    };
    int writes = 0;

    template <class C>
    static void set(Ecs& ecs, Id id, C value) {
        if constexpr (std::is_same_v<C, Position>) {
            MapAdapter::set(ecs, id, Native{value.x, value.y});
        } else {
            MapAdapter::set(ecs, id, std::move(value));
        }
    }
    template <class C>
        requires(!std::is_same_v<C, Position>)
    static C* find(Ecs& ecs, Id id) {
        return MapAdapter::find<C>(ecs, id);
    }
    template <std::same_as<Position> C>
    static std::optional<C> read(Ecs& ecs, Id id) {
        const Native* native = MapAdapter::find<Native>(ecs, id);
        if (native == nullptr) return std::nullopt;
        return C{static_cast<float>(native->x), static_cast<float>(native->y)};
    }
    template <class C>
    static void erase(Ecs& ecs, Id id) {
        MapAdapter::erase<std::conditional_t<std::is_same_v<C, Position>, Native, C>>(ecs, id);
    }
    template <class C>
    void written(Ecs& /*ecs*/, Id /*id*/) {
        ++writes;
    }
};

TEST(Adapter, OneThatConvertsPassesTheSuite) {
    using Backend = ontic::Adapted<Converting, Converting::Ecs>;
    const ontic::testing::Report report = check_adapter<Backend>([](auto test) {
        Converting::Ecs ecs;
        auto backend = ontic::adapt(Converting{}, ecs);
        test(backend);
    });
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}

TEST(Adapter, QueriesWriteBackConvertedComponentsAndAnnounceWrites) {
    using ontic::testing::Position;
    Converting::Ecs ecs;
    auto backend = ontic::adapt(Converting{}, ecs);
    const std::uint32_t id = *ontic::spawn_into(backend, ontic::testing::Rock{});
    ASSERT_TRUE(ok(ontic::set(backend, id, Number{})));
    for (auto [at] : ontic::query<Position>(backend)) {
        at.x = 3;
        break;
    }
    EXPECT_EQ(Converting::find<Converting::Native>(ecs, id)->x, 3);
    ontic::each(backend, [&](Position&) { ontic::set(backend, id, Position{9, 0}); });
    EXPECT_EQ(Converting::find<Converting::Native>(ecs, id)->x, 9) << "a stale copy came back";

    ontic::each(backend, [](const Number&, Frozen*) {});
    EXPECT_EQ(backend.adapter().writes, 0);
    ontic::each(backend, [](Number&) {});
    EXPECT_EQ(backend.adapter().writes, 1);
}

struct Forgetful : MapAdapter<std::uint32_t> {
    template <class C>
    static void erase(Ecs& /*ecs*/, Id /*id*/) {}
};

TEST(Adapter, TheSuiteFindsABrokenOne) {
    const auto report = check_adapter<ontic::Adapted<Forgetful, Forgetful::Ecs>>([](auto test) {
        Forgetful::Ecs ecs;
        auto backend = ontic::adapt(Forgetful{}, ecs);
        test(backend);
    });
    EXPECT_FALSE(report);
    EXPECT_NE(report.summary().find("FAILED set_adds_or_replaces_and_erase_takes_away"),
              std::string::npos);
}

} // namespace adapter_test

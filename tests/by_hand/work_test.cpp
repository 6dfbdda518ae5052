// Checks that the counted C++ does its work. rust/tests/work.rs has the same cases.

#include "on_entt.hpp"
#include "with_ontic.hpp"

#include <ontic/adapters/entt.hpp>
#ifdef TEST_HAS_FLECS
#include "on_flecs.hpp"
#include <ontic/adapters/flecs.hpp>
#endif
#ifdef TEST_HAS_RUST
#include <ontic/adapters/bevy.hpp>
#include <ontic/adapters/legion.hpp>
#endif

#include <gtest/gtest.h>

#include <sstream>
#include <tuple>
#include <vector>

namespace {

// Each of these gives the cases one interface to a world. `all<Kind>` is the engine's own query.

struct EnttByHand {
    using Army = std::tuple<by_hand::on_entt::Soldier, by_hand::on_entt::Archer,
                            by_hand::on_entt::Knight, by_hand::on_entt::Healer>;
    using Id = entt::entity;
    using Score = by_hand::Score;

    Id spawn(const auto& kind) { return by_hand::on_entt::spawn(world, kind); }
    void update(Id id, const auto& kind) { by_hand::on_entt::update({world, id}, kind); }
    void read(Id id, auto& kind) { by_hand::on_entt::read({world, id}, kind); }
    std::string save() { return by_hand::on_entt::save(world); }
    void load(const std::string& text) { by_hand::on_entt::load(world, text); }
    void set_score(Score score) { world.ctx().insert_or_assign(score); }
    Score score() { return world.ctx().get<Score>(); }
    template <class Kind>
    std::vector<Id> all() {
        const auto view = world.view<by_hand::Is<Kind>, by_hand::Position>();
        return {view.begin(), view.end()};
    }

    entt::registry world;
};

#ifdef TEST_HAS_FLECS
struct FlecsByHand {
    using Army = std::tuple<by_hand::on_flecs::Soldier, by_hand::on_flecs::Archer,
                            by_hand::on_flecs::Knight, by_hand::on_flecs::Healer>;
    using Id = flecs::entity;
    using Score = by_hand::Score;

    Id spawn(const auto& kind) { return by_hand::on_flecs::spawn(world, kind); }
    void update(Id id, const auto& kind) { by_hand::on_flecs::update(id, kind); }
    void read(Id id, auto& kind) { by_hand::on_flecs::read(id, kind); }
    std::string save() { return by_hand::on_flecs::save(world); }
    void load(const std::string& text) { by_hand::on_flecs::load(world, text); }
    void set_score(Score score) { world.set(score); }
    Score score() { return world.get<Score>(); }
    template <class Kind>
    std::vector<Id> all() {
        std::vector<Id> ids;
        world.each([&](Id id, by_hand::Is<Kind>, by_hand::Position&) { ids.push_back(id); });
        return ids;
    }

    flecs::world world;
};
#endif

template <class Backend>
struct WithOntic {
    using Army = std::tuple<arena::Soldier, arena::Archer, arena::Knight, arena::Healer>;
    using Id = ontic::Entity;
    using Score = arena::Score;

    Id spawn(const auto& kind) {
        return ontic::entity_of(world, with_ontic::spawn(world, kind).value());
    }
    void update(Id id, const auto& kind) { with_ontic::update(world, id, kind).value(); }
    template <class Kind>
    void read(Id id, Kind& kind) {
        kind = with_ontic::read<Kind>(world, id).value();
    }
    std::string save() {
        std::ostringstream out;
        with_ontic::save(world, out).value();
        return out.str();
    }
    void load(const std::string& text) {
        std::istringstream in{text};
        with_ontic::load(world, in).value();
    }
    void set_score(Score score) { ontic::set_resource(world, score).value(); }
    Score score() { return *ontic::resource<Score>(world); }
    template <class Kind>
    std::vector<Id> all() {
        std::vector<Id> ids;
        ontic::each(world, [&](Id id, ontic::With<ontic::Kind<Kind>>) { ids.push_back(id); });
        return ids;
    }

    Backend world;
};

/// Calls `visit` with each number of a kind, except its shield's.
void for_each_number(auto& kind, auto visit) {
    const auto each = [&](auto&... number) { (visit(number), ...); };
    auto& [identity, position, velocity, wounds, health, speed, target] = kind.unit;
    each(identity.number, identity.life, identity.team, position.x, position.y, velocity.x,
         velocity.y, wounds.taken, health, speed);
    if constexpr (requires { kind.remedy; }) {
        each(kind.remedy.strength);
    } else {
        each(kind.weapon.reach, kind.weapon.damage, kind.weapon.period);
    }
}

/// Empty for a kind without a shield.
std::vector<double> shield_of(const auto& kind) {
    if constexpr (requires { kind.shield; }) {
        if (kind.shield) return {static_cast<double>(kind.shield->left)};
    }
    return {};
}

std::vector<double> numbers_of(const auto& kind) {
    std::vector<double> numbers = shield_of(kind);
    for_each_number(kind, [&](double number) { numbers.push_back(number); });
    return numbers;
}

template <class Engine>
class ByHand : public ::testing::Test {
protected:
    using Army = typename Engine::Army;

    static void for_each_kind(Army& army, auto visit) {
        std::apply([&](auto&... kind) { (visit(kind), ...); }, army);
    }

    /// One of each kind. No two numbers are alike, and only round 0 has a shield.
    static Army recruit(int round) {
        Army army;
        int next = round * 100;
        for_each_kind(army, [&](auto& kind) {
            for_each_number(kind, [&]<class T>(T& number) { number = static_cast<T>(++next); });
        });
        std::get<2>(army).shield->left = 99;
        if (round != 0) std::get<2>(army).shield.reset();
        return army;
    }

    /// The one entity of this kind.
    template <class Kind>
    static auto find(Engine& engine, const Kind& /*kind*/) {
        const auto ids = engine.template all<Kind>();
        EXPECT_EQ(ids.size(), 1U);
        return ids.at(0);
    }

    static void aim_at_healer(Engine& engine, Army& army) {
        const auto healer = find(engine, std::get<3>(army));
        std::get<0>(army).unit.target = std::get<2>(army).unit.target = healer;
    }

    static void spawn(Engine& engine, Army army) {
        for_each_kind(army, [&](const auto& kind) { engine.spawn(kind); });
    }

    static void update(Engine& engine, Army army) {
        for_each_kind(army, [&](const auto& kind) { engine.update(find(engine, kind), kind); });
    }

    static void expect_holds(Engine& engine, Army army) {
        for_each_kind(army, [&]<class Kind>(const Kind& expected) {
            Kind found;
            engine.read(find(engine, expected), found);
            EXPECT_EQ(numbers_of(found), numbers_of(expected));
            EXPECT_TRUE(found.unit.target == expected.unit.target);
        });
    }
};

using Engines = ::testing::Types<
#ifdef TEST_HAS_FLECS
    FlecsByHand, WithOntic<flecs::world>,
#endif
#ifdef TEST_HAS_RUST
    WithOntic<ontic::bevy::World>, WithOntic<ontic::legion::World>,
#endif
    EnttByHand, WithOntic<entt::registry>>;
TYPED_TEST_SUITE(ByHand, Engines, );

TYPED_TEST(ByHand, ASpawnIsReadBack) {
    TypeParam engine;
    this->spawn(engine, this->recruit(0));
    this->expect_holds(engine, this->recruit(0));
}

TYPED_TEST(ByHand, AnUpdateWritesEveryFieldAndTakesOrGivesAShield) {
    TypeParam engine;
    this->spawn(engine, this->recruit(0));
    for (const int round : {1, 0}) {
        auto army = this->recruit(round);
        if (round == 1) this->aim_at_healer(engine, army);
        this->update(engine, army);
        this->expect_holds(engine, army);
    }
}

TYPED_TEST(ByHand, ALoadGivesBackTheUnitsTheirTargetsAndTheScore) {
    for (const int round : {0, 1}) {
        TypeParam engine;
        auto army = this->recruit(round);
        this->spawn(engine, army);
        this->aim_at_healer(engine, army);
        this->update(engine, army);
        engine.set_score({{5, 1ULL << 40U}});

        TypeParam loaded;
        loaded.load(engine.save());
        this->aim_at_healer(loaded, army);
        this->expect_holds(loaded, army);
        EXPECT_EQ(loaded.score().deaths[0], 5U);
        EXPECT_EQ(loaded.score().deaths[1], 1ULL << 40U);
    }
}

} // namespace

#include "support/minimal_ecs.hpp"
#include "support/results.hpp"
#include "support/types.hpp"

#include <memory>
#include <vector>

// The finer points of needs, keep, merge, computed, lazy and custom, beyond the conformance suite.

namespace attributes_test {

using namespace test;
using ontic::attributes;
using ontic::ErrorCode;
using ontic::field;

template <class Backend>
class Attributes : public ::testing::Test {
protected:
    Backend backend;
};
using Backends = ::testing::Types<ontic::World, MinimalEcs>;
TYPED_TEST_SUITE(Attributes, Backends, );

struct Rider {
    std::optional<Transform> transform;
    std::optional<RigidBody> body;
    static constexpr auto ontic_attributes = attributes(field<"body">(ontic::needs<Transform>));
};

TYPED_TEST(Attributes, ANeedOnAnOptionalIsCheckedAtRunTime) {
    auto& on = this->backend;
    const Rider lacking{std::nullopt, RigidBody{}};
    EXPECT_TRUE(fails(ontic::spawn_into(on, lacking), ErrorCode::unmet_need,
                      "Rider.body: it needs Transform"));
    EXPECT_TRUE(
        fails(ontic::spawn_n(on, 3, [&](std::size_t i) { return i == 2 ? lacking : Rider{}; }),
              ErrorCode::unmet_need, "Rider.body"));
    EXPECT_EQ(ontic::hash(on, ontic::schema<Rider>()),
              ontic::hash(ontic::World{}, ontic::schema<Rider>()));

    const auto id = *ontic::spawn_into(on, Rider{Transform{}, RigidBody{}});
    EXPECT_TRUE(fails(ontic::update_in(on, id, lacking), ErrorCode::unmet_need));
    EXPECT_TRUE(ontic::has<Transform>(on, id));
    EXPECT_TRUE(ok(ontic::update_in(on, id, Rider{})));
    EXPECT_FALSE(ontic::has<Transform>(on, id) || ontic::has<RigidBody>(on, id));
}

struct Ledger {
    std::vector<int> entries;
    std::optional<int> first;
    std::optional<int> best;
    std::optional<int> doubled;
    static constexpr auto ontic_attributes = attributes(
        field<"entries">(ontic::merge([](std::vector<int>& current, const std::vector<int>& more) {
            current.insert(current.end(), more.begin(), more.end());
        })),
        field<"first">(ontic::keep),
        field<"best">(ontic::merge([](int a, int b) { return a > b ? a : b; })),
        field<"doubled">(ontic::computed<"first">([](const std::optional<int>& value) {
            return value ? std::optional{*value * 2} : std::nullopt;
        })));
};

TYPED_TEST(Attributes, KeepMergeAndComputedWorkOnOptionals) {
    auto& on = this->backend;
    const auto id = *ontic::spawn_into(on, Ledger{{1}, {}, {}, 99});
    EXPECT_FALSE(ontic::extract<Ledger>(on, id)->doubled);

    ASSERT_TRUE(ok(ontic::update_in(on, id, Ledger{{2}, 5, 7, {}})));
    ASSERT_TRUE(ok(ontic::update_in(on, id, Ledger{{3}, 6, 4, {}})));
    Ledger now = *ontic::extract<Ledger>(on, id);
    EXPECT_EQ(now.entries, (std::vector{1, 2, 3}));
    EXPECT_TRUE(now.first == 5 && now.best == 7 && now.doubled == 10);

    ASSERT_TRUE(ok(ontic::update_in(on, id, Ledger{})));
    now = *ontic::extract<Ledger>(on, id);
    EXPECT_TRUE(now.first == 5 && !now.best && now.doubled == 10);

    ASSERT_TRUE(ok(ontic::erase<ontic::Field<Ledger, "first">>(on, id)));
    ASSERT_TRUE(ok(ontic::recompute<Ledger>(on)));
    EXPECT_FALSE(ontic::extract<Ledger>(on, id)->doubled);
}

TYPED_TEST(Attributes, AQueuedUpdateMergesWithWhatCameBeforeIt) {
    auto& on = this->backend;
    const auto id = *ontic::spawn_into(on, Ledger{{1}, {}, {}, {}});
    ontic::each(on, [&](ontic::Entity entity) {
        EXPECT_TRUE(ok(ontic::update_in(on, entity, Ledger{{2}, {}, 1, {}})));
        EXPECT_TRUE(ok(ontic::update_in(on, entity, Ledger{{3}, {}, 1, {}})));
        EXPECT_EQ(ontic::extract<Ledger>(on, id)->entries.size(), 3U);
    });
    EXPECT_EQ(ontic::extract<Ledger>(on, id)->entries, (std::vector{1, 2, 3}));
}

struct Looter {
    using Items = std::vector<std::unique_ptr<int>>;
    Items items;
    std::size_t count = 0;
    Rider rider;
    static constexpr auto ontic_attributes = attributes(
        field<"rider">(ontic::flatten),
        field<"count">(ontic::computed<"items">([](const Items& all) { return all.size(); })),
        field<"items">(ontic::merge([](Items& current, Items more) {
            for (auto& item : more) current.push_back(std::move(item));
        })));
};

TYPED_TEST(Attributes, AValueThatCannotBeCopiedIsMergedInPlaceAndNeverLost) {
    auto& on = this->backend;
    const auto loot = [](int value, Rider rider) {
        Looter looter{{}, 0, rider};
        looter.items.push_back(std::make_unique<int>(value));
        return looter;
    };
    const auto id = *ontic::spawn_into(on, loot(1, {}));
    ASSERT_TRUE(ok(ontic::update_in(on, id, loot(2, {}))));
    EXPECT_EQ((ontic::find<ontic::Field<Looter, "count">>(on, id)->value), 2U);
    EXPECT_TRUE(fails(ontic::update_in(on, id, loot(3, {{}, RigidBody{}})), ErrorCode::unmet_need));
    const auto& items = ontic::find<ontic::Field<Looter, "items">>(on, id)->value;
    EXPECT_EQ(*items.at(0) + *items.at(1), 3);
}

TYPED_TEST(Attributes, AComponentWithoutAssignmentIsReplacedOnlyAfterTheQuery) {
    struct Label {
        const std::string text;
    };
    auto& on = this->backend;
    const auto id = *ontic::spawn_into(on, Numbered{});
    ASSERT_TRUE(ok(ontic::set(on, id, Label{"old"})));
    ontic::each(on, [&](const Label& label) {
        EXPECT_TRUE(ok(ontic::set(on, id, Label{"new"})));
        EXPECT_EQ(label.text, "old");
    });
    EXPECT_EQ(ontic::find<Label>(on, id)->text, "new");
}

struct Shadowed {
    Transform transform;
    float shadow = 0;
    static constexpr auto ontic_attributes = attributes(
        field<"shadow">(ontic::computed<"transform">([](const Transform& at) { return at.x; })));
};

TYPED_TEST(Attributes, RecomputeReportsALostInputAndDoesTheRest) {
    auto& on = this->backend;
    const auto broken = *ontic::spawn_into(on, Shadowed{{1}});
    const auto whole = *ontic::spawn_into(on, Shadowed{{2}});
    ASSERT_TRUE(ok(ontic::erase<Transform>(on, broken)));
    ontic::find<Transform>(on, whole)->x = 5;
    EXPECT_TRUE(
        fails(ontic::recompute<Shadowed>(on), ErrorCode::missing_component, "Shadowed.transform"));
    EXPECT_EQ((ontic::find<ontic::Field<Shadowed, "shadow">>(on, broken)->value), 1);
    EXPECT_EQ(ontic::extract<Shadowed>(on, whole)->shadow, 5);
}

struct Model {
    Transform transform;
    std::unique_ptr<int> mesh;
    Sprite sprite;
    static constexpr auto ontic_attributes = attributes(
        field<"mesh">(ontic::lazy([] { return std::make_unique<int>(3); }), ontic::needs<Sprite>),
        field<"sprite">(ontic::lazy([] { return Sprite{"made"}; }), ontic::needs<Transform>));
};

TYPED_TEST(Attributes, EnsureMakesALazyFieldsLazyNeedsFirst) {
    auto& on = this->backend;
    const auto id = *ontic::spawn_into(on, Model{});
    const auto bare = *ontic::spawn_into(on, Model{});
    ASSERT_TRUE(ok(ontic::erase<Transform>(on, bare)));
    int seen = 0;
    ontic::each(on, [&](const Sprite&) { ++seen; });
    EXPECT_EQ(seen, 0);

    EXPECT_EQ(*(*ontic::ensure<Model, "mesh">(on, id))->value, 3);
    EXPECT_EQ(ontic::find<Sprite>(on, id)->path, "made");
    EXPECT_TRUE(fails(ontic::ensure<Model, "mesh">(on, bare), ErrorCode::unmet_need, "Transform"));
    const auto other = *ontic::spawn_into(on, Numbered{});
    EXPECT_TRUE(fails(ontic::ensure<Model, "mesh">(on, other), ErrorCode::missing_component));
}

struct Disguised {
    Sprite sprite;
    int code = 7;
    std::optional<RigidBody> body;
    static constexpr auto ontic_attributes =
        attributes(field<"code">(ontic::custom([](auto& backend, auto id, int& value) {
                       ontic::set(backend, id, Number{value});
                   })),
                   field<"sprite">(ontic::needs<ontic::Named<"code", int>>),
                   field<"body">(ontic::needs<Sprite>));
};

TYPED_TEST(Attributes, CustomMayInstallSomethingElse) {
    auto& on = this->backend;
    const auto id = *ontic::spawn_into(on, Disguised{{"late"}, 4, RigidBody{2}});
    EXPECT_EQ(ontic::find<Number>(on, id)->value, 4);
    const Disguised back = *ontic::extract<Disguised>(on, id);
    EXPECT_TRUE(back.code == 7 && back.sprite.path == "late" && back.body);

    ontic::Entity queued;
    ontic::each(on, [&](const Number&) {
        queued = ontic::entity_of(on, *ontic::spawn_into(on, Disguised{{"queued"}, 5, {}}));
    });
    EXPECT_EQ(ontic::find<Number>(on, queued)->value, 5);
    EXPECT_EQ(ontic::find<Sprite>(on, queued)->path, "queued");
}

TYPED_TEST(Attributes, AFailedSpawnNInAQueryLeavesNothingQueued) {
    auto& on = this->backend;
    ASSERT_TRUE(ok(ontic::spawn_into(on, Numbered{})));
    ontic::each(on, [&](const Number&) {
        const auto make = [](std::size_t i) {
            return Rider{{}, i == 2 ? std::optional{RigidBody{}} : std::nullopt};
        };
        EXPECT_TRUE(fails(ontic::spawn_n(on, 3, make), ErrorCode::unmet_need));
    });
    int count = 0;
    ontic::each(on, [&](ontic::Entity) { ++count; });
    EXPECT_EQ(count, 1);
}

} // namespace attributes_test

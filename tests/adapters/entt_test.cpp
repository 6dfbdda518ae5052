#include "support/elsewhere.hpp"
#include "support/results.hpp"
#include "support/types.hpp"

#include <ontic/adapters/entt.hpp>

#include <string>
#include <vector>

namespace {
struct State {
    int low;
    int high;
};
} // namespace

namespace entt_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

TEST(Entt, APlainViewAndGroupSeeWhatOnticSpawned) {
    entt::registry registry;
    const auto group = registry.group<Transform, Sprite>();
    const entt::entity hero =
        *ontic::compose<Player>().impute(Transform{1, 2, 0}).spawn_into(registry);
    ASSERT_TRUE(ok(ontic::spawn_n(registry, 2, [](std::size_t) { return Player{}; })));
    EXPECT_EQ(registry.view<Transform>().size(), 3U);
    EXPECT_EQ(group.size(), 3U);
    EXPECT_EQ(registry.view<Transform>().get<Transform>(hero).y, 2);
    EXPECT_EQ(registry.get<Health>(hero).value, 100);
    EXPECT_TRUE(registry.all_of<ontic::Kind<Player>>(hero) && !registry.all_of<RigidBody>(hero));
}

TEST(Entt, OnticSeesWhatEnttMadeNewestFirst) {
    entt::registry registry;
    for (int i = 0; i != 3; ++i) registry.emplace<Number>(registry.create(), i);
    std::vector<int> seen;
    ontic::each(registry, [&](const Number& number) { seen.push_back(number.value); });
    EXPECT_EQ(seen, (std::vector{2, 1, 0}));

    const entt::entity first{0};
    EXPECT_TRUE(ok(ontic::update_in(registry, first, Numbered{{7}})));
    EXPECT_TRUE(ok(ontic::adopt<Numbered>(registry, first)));
    EXPECT_EQ(registry.view<ontic::Kind<Numbered>>().front(), first);
    EXPECT_EQ(registry.get<Number>(first).value, 7);
}

struct Signals {
    std::string log;

    template <char Letter>
    void note() {
        log += Letter;
    }
    template <class C>
    void connect(entt::registry& registry) {
        registry.on_construct<C>().template connect<&Signals::note<'+'>>(*this);
        registry.on_update<C>().template connect<&Signals::note<'~'>>(*this);
        registry.on_destroy<C>().template connect<&Signals::note<'-'>>(*this);
    }
};

TEST(Entt, SetAndUpdateFireSignals) {
    Signals body;
    Signals frozen;
    entt::registry registry;
    body.connect<RigidBody>(registry);
    frozen.connect<Frozen>(registry);
    const Player heavy{{}, 1, {}, RigidBody{2}};
    const entt::entity id = *ontic::spawn_into(registry, heavy);
    ontic::set(registry, id, RigidBody{3});
    ontic::update_in(registry, id, heavy);
    ontic::update_in(registry, id, Player{});
    ontic::update_in(registry, id, heavy);
    ontic::set(registry, id, Frozen{});
    ontic::set(registry, id, Frozen{});
    ontic::remove_from(registry, id);
    EXPECT_EQ(body.log, "+~~-+-");
    EXPECT_EQ(frozen.log, "+~-");
}

void expect_whole(entt::registry& registry, entt::entity id) {
    EXPECT_TRUE(ok(ontic::extract<Player>(registry, id)));
}

TEST(Entt, ListenersMayAddALaterComponent) {
    entt::registry registry;
    registry.on_construct<Transform>().connect<&entt::registry::emplace_or_replace<Sprite>>();
    registry.on_construct<ontic::Kind<Player>>().connect<&expect_whole>();
    const Player player{{}, 1, {"mine"}, {}};
    const entt::entity id = *ontic::spawn_into(registry, player);
    EXPECT_EQ(registry.get<Sprite>(id).path, "mine");
}

void expect_path(entt::registry& registry, entt::entity id) {
    EXPECT_EQ(registry.get<Sprite>(id).path, "intact");
}

TEST(Entt, AListenerSeesTheValueThatAnUpdateErases) {
    struct Dressed {
        Bomb bomb;
        std::optional<Number> number;
        std::optional<Sprite> sprite;
    };
    entt::registry registry;
    registry.on_destroy<Sprite>().connect<&expect_path>();
    const entt::entity id =
        *ontic::spawn_into(registry, Dressed{Bomb{}, Number{}, Sprite{"intact"}});
    EXPECT_TRUE(ok(ontic::update_in(registry, id, Dressed{Bomb{}, {}, {}})));
    EXPECT_FALSE(registry.all_of<Sprite>(id));
}

class Shape {
public:
    Shape() = default;
    Shape(const Shape&) = default;
    Shape& operator=(const Shape&) = default;
    virtual ~Shape() = default;
    [[nodiscard]] virtual int sides() const { return 0; }
};

class Polygon : public Shape {
public:
    explicit Polygon(int sides) : sides_(sides) {}
    [[nodiscard]] int sides() const override { return sides_; }

private:
    int sides_;
};

/// It can't be assigned, so EnTT leaves a hole where one is erased.
struct Pinned {
    const int value;
};

TEST(Entt, AGamesOwnComponentsWorkAsTheyAre) {
    struct Tile {
        Polygon polygon;
        Frozen frozen;
        Pinned pinned;
    };
    entt::registry registry;
    std::vector<entt::entity> ids(3);
    ASSERT_TRUE(
        ok(ontic::spawn_n(registry, ids, [](std::size_t) { return Tile{Polygon{3}, {}, {1}}; })));
    EXPECT_TRUE(ok(ontic::update_in(registry, ids[0], Tile{Polygon{4}, {}, {10}})));
    registry.destroy(ids[1]);
    int total = 0;
    ontic::each(registry, [&](const Pinned& pinned) { total += pinned.value; });
    for (auto [pinned] : ontic::query<const Pinned>(registry)) total += pinned.value;
    ontic::each(registry, [&](const Polygon& polygon, Frozen&) { total += polygon.sides(); });
    EXPECT_EQ(total, 11 + 11 + 7);
    EXPECT_EQ(ontic::find<Frozen>(registry, ids[0]), ontic::find<Frozen>(registry, ids[2]));
}

TEST(Entt, TwoFileLocalTypesOfOneNameAreReported) {
    struct Stateful {
        Number number;
        State state;
    };
    entt::registry registry;
    const Entity entity = ontic::entity_of(registry, registry.create());
    ASSERT_TRUE(ok(set_other_state(registry, entity, 0.5)));
    EXPECT_TRUE(fails(ontic::set(registry, entity, State{}), ErrorCode::type_conflict, "State"));
    EXPECT_TRUE(
        fails(ontic::spawn_into(registry, Stateful{}), ErrorCode::type_conflict, "Stateful"));
    EXPECT_TRUE(fails(ontic::spawn_n(registry, 2, [](std::size_t) { return Stateful{}; }),
                      ErrorCode::type_conflict));
    EXPECT_EQ(ontic::find<State>(registry, entity), nullptr);
    ontic::each(registry, [](const State&) { FAIL() << "one was read as the other"; });
    EXPECT_TRUE(ok(ontic::erase<State>(registry, entity)));
    EXPECT_EQ(other_state(registry, entity), 0.5);
    EXPECT_EQ(registry.storage<entt::entity>().free_list(), 1U);
}

TEST(Entt, ReadingAConstRegistryMakesNothing) {
    entt::registry registry;
    const entt::entity id = registry.create();
    const entt::registry& readable = registry;
    EXPECT_FALSE(ontic::has<Number>(readable, id) || ontic::extract<Player>(readable, id));
    EXPECT_EQ(ontic::resource<Number>(readable), nullptr);
    ontic::each(readable, [](const Number&, const Sprite*, ontic::Without<Frozen>) { FAIL(); });
    EXPECT_EQ(readable.storage().begin(), readable.storage().end());
    EXPECT_FALSE(readable.ctx().contains<ontic::Context>());
}

TEST(Entt, NullIsNullInBothDirections) {
    entt::registry registry;
    EXPECT_TRUE(ontic::entity_of(registry, registry.create()));
    EXPECT_FALSE(ontic::entity_of(registry, entt::null));
    EXPECT_TRUE(ontic::id_of(registry, Entity{}) == entt::null);
    EXPECT_TRUE(fails(ontic::set(registry, entt::null, Number{}), ErrorCode::dead_entity));
}

TEST(Entt, AThrowingComponentLeavesNoEntity) {
    struct Risky {
        Counted counted;
        Bomb bomb;
    };
    for (int step = 1;; ++step) {
        const Balanced balanced;
        entt::registry registry;
        Census::fuse = step;
        try {
            ontic::spawn_n(registry, 3, [](std::size_t) {
                return Risky{Counted{}, Bomb{}};
            }).value();
            Census::fuse = 0;
            EXPECT_GT(step, 3);
            break;
        } catch (const std::runtime_error&) {
            ASSERT_EQ(registry.storage<entt::entity>().free_list(), 0U) << "step " << step;
            ASSERT_TRUE(Census::live.empty()) << "step " << step;
        }
    }
}

/// It can't be overwritten: it has no assignment, and its move is a copy that may throw.
struct Engraved {
    const Bomb bomb;
    const Counted counted;
    const int value;
};

TEST(Entt, AThrowingMoveKeepsTheValueThatItWasToReplace) {
    const Balanced balanced;
    Signals heard;
    entt::registry registry;
    std::vector<entt::entity> ids(entt::entt_traits<entt::entity>::page_size);
    registry.create(ids.begin(), ids.end());
    for (const entt::entity id : ids)
        ontic::set(registry, id, Engraved{Bomb{}, Counted{}, 1}).value();
    heard.connect<Engraved>(registry);
    for (int step = 1;; ++step) {
        try {
            Engraved next{Bomb{}, Counted{}, 2};
            Census::fuse = step;
            ontic::set(registry, ids[5], std::move(next)).value();
            Census::fuse = 0;
            EXPECT_GT(step, 1);
            break;
        } catch (const std::runtime_error&) {
            ASSERT_EQ(ontic::read<Engraved>(registry, ids[5]).value().value, 1) << "step " << step;
        }
    }
    EXPECT_EQ(heard.log, "~");
    for (int i = 0; i != 10; ++i)
        ontic::set(registry, ids.back(), Engraved{Bomb{}, Counted{}, 3}).value();
    std::size_t sum = 0;
    for (const auto [id, engraved] : registry.view<Engraved>().each()) {
        EXPECT_TRUE(registry.valid(id));
        sum += static_cast<std::size_t>(engraved.value);
    }
    EXPECT_EQ(sum, ids.size() + 1 + 2);
    EXPECT_LE(registry.storage<Engraved>().size(), ids.size() + 1);
}

enum class Tiny : std::uint32_t {};
struct TinyTraits {
    using value_type = Tiny;
    using entity_type = std::uint32_t;
    using version_type = std::uint8_t;
    static constexpr entity_type entity_mask = 0xff;
    static constexpr entity_type version_mask = 0xff;
};

struct Heat {
    int degrees = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};

TEST(Entt, AQuerysWriteToATrackedComponentFiresOnUpdate) {
    struct Log {
        void heat(entt::registry& from, entt::entity id) {
            text += std::to_string(from.get<Heat>(id).degrees);
        }
        void number() { text += "untracked"; }
        std::string text;
    } log;
    entt::registry registry;
    registry.on_update<Heat>().connect<&Log::heat>(log);
    registry.on_update<Number>().connect<&Log::number>(log);
    const entt::entity id = *ontic::spawn_into(registry, Numbered{});
    registry.emplace<Heat>(id);
    ASSERT_TRUE(ok(ontic::spawn_into(registry, Numbered{})));

    ontic::each(registry, [](const Heat&, Number&) {});
    ontic::each(registry, [](Heat& heat) { heat.degrees = 1; });
    ontic::each(registry, [](Heat* heat) { heat != nullptr ? void(heat->degrees = 2) : void(); });
    for (auto [heat] : ontic::query<Heat>(registry)) heat.degrees = 3;
    ontic::each_block(registry, [](std::span<Heat> run) { run[0].degrees = 4; });
    ontic::each_batch(registry,
                      [](ontic::Batch<Heat> batch) { std::get<0>(*batch.begin()).degrees = 5; });
    ASSERT_TRUE(ok(ontic::mark_changed<Heat>(registry, id)));
    EXPECT_EQ(log.text, "123455");
}

TEST(Entt, ItsOwnDestroyLeavesTheHierarchySound) {
    entt::registry registry;
    const entt::entity line[] = {registry.create(), registry.create(), registry.create()};
    ASSERT_TRUE(ok(ontic::set_parent(registry, line[1], line[0])) &&
                ok(ontic::set_parent(registry, line[2], line[1])));
    registry.destroy(line[1]);
    EXPECT_TRUE(ontic::children(registry, line[0]).empty());
    EXPECT_FALSE(ontic::parent_of(registry, line[2]));
    EXPECT_EQ(std::ranges::distance(ontic::query<ontic::Entity>(registry, ontic::parent_first)), 2);
}

} // namespace entt_test

template <>
struct entt::entt_traits<entt_test::Tiny> : entt::basic_entt_traits<entt_test::TinyTraits> {
    static constexpr std::size_t page_size = 256;
};

TEST(Entt, RunningOutOfIdsIsAnError) {
    using namespace entt_test;
    entt::basic_registry<Tiny> registry;
    const auto make = [](std::size_t) { return Numbered{}; };
    EXPECT_TRUE(fails(ontic::spawn_n(registry, 256, make), ErrorCode::out_of_capacity));
    EXPECT_TRUE(ok(ontic::spawn_n(registry, 255, make)));
    EXPECT_TRUE(fails(ontic::spawn_into(registry, Numbered{}), ErrorCode::out_of_capacity));
}

TEST(Entt, RebuildingAValueNeedsOneIdWithoutIt) {
    using namespace entt_test;
    entt::basic_registry<Tiny> registry;
    std::vector<Tiny> ids(255);
    registry.create(ids.begin(), ids.end());
    for (const Tiny id : ids) ontic::set(registry, id, Engraved{Bomb{}, Counted{}, 1}).value();
    EXPECT_TRUE(fails(ontic::set(registry, ids[9], Engraved{Bomb{}, Counted{}, 2}),
                      ErrorCode::out_of_capacity, "noexcept"));
    registry.destroy(ids[0]);
    EXPECT_TRUE(ok(ontic::set(registry, ids[9], Engraved{Bomb{}, Counted{}, 2})));
    EXPECT_EQ(registry.get<Engraved>(ids[9]).value, 2);
}

#include "support/results.hpp"
#include "support/shares.hpp"

#include <string>
#include <vector>

namespace observers_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::Subscription;

class Observers : public ::testing::Test {
protected:
    template <class C, class F>
    void log(F number) {
        const auto noting = [this, number](char sign) {
            return [this, number, sign](Entity entity, const C& value) {
                EXPECT_EQ(&value, world.find<C>(entity));
                text += sign + std::to_string(number(value));
            };
        };
        world.on_add<C>(noting('+')).detach();
        world.on_change<C>(noting('~')).detach();
        world.on_remove<C>(noting('-')).detach();
    }

    std::string text;
    ontic::World world;
};

TEST_F(Observers, SeeEachChangeOnce) {
    const Entity early = world.spawn(Numbered{});
    world.set(early, RigidBody{1});
    log<RigidBody>([](const RigidBody& body) { return static_cast<int>(body.mass); });
    world.destroy(early);
    world.destroy(world.spawn(Player{}));
    const Entity player = world.spawn(Player{{}, 1, {}, RigidBody{2}});
    world.set(player, Frozen{});
    world.set(player, RigidBody{3});
    ontic::update_in(world, player, Player{});
    const Entity bare = world.create();
    world.set(bare, RigidBody{4});
    ontic::each(world, [](RigidBody& body) { body.mass = 5; });
    world.erase<RigidBody>(bare);
    world.set(bare, RigidBody{6});
    world = {};
    EXPECT_EQ(text, "-1+2~3-3+4-5+6");
}

TEST_F(Observers, WorkOnSharesTagsAndBoxedTypes) {
    log<Material>([](const Material& material) { return material.shader; });
    log<Frozen>([](Frozen) { return 0; });
    log<Bomb>([](const Bomb& bomb) { return bomb.value; });
    const Entity entity = world.spawn(Drawn{{}, {1}});
    ontic::each(world, [](Material& material) { material.shader = 2; });
    world.set(entity, Frozen{});
    world.set(entity, Bomb{3});
    world.erase<Material>(entity);
    world.destroy(entity);
    EXPECT_EQ(text, "+1~2+0+3-2-0-3");
}

TEST_F(Observers, OneThatAddsOrMeetsANewTypeFinishesWithValuesIntact) {
    struct Unseen {
        std::string text;
    };
    const Entity witness = world.create();
    log<Sprite>([](const Sprite& sprite) { return sprite.path.size(); });
    const Subscription add = world.on_add<Number>([&](Entity entity, const Number& number) {
        world.set(entity, Sprite{std::string(40, 'x')});
        text += "A" + std::to_string(number.value);
    });
    const Subscription remove = world.on_remove<Number>([&](Entity entity, const Number& number) {
        EXPECT_FALSE(world.has<Unseen>(entity));
        world.set(witness, Unseen{"seen"});
        text += "R" + std::to_string(number.value);
    });
    world.destroy(world.spawn(Numbered{{7}}));
    EXPECT_EQ(text, "A7+40R7-40");
    EXPECT_EQ(world.find<Unseen>(witness)->text, "seen");
    EXPECT_TRUE(sound(world) && ontic::skipped_commands(world).empty());
}

TEST_F(Observers, TheirChangesWaitForAnUpdateOrATreesDestructionToEnd) {
    const Entity player = world.spawn(Player{});
    const Subscription fatal =
        world.on_change<Transform>([&](Entity entity) { world.destroy(entity); });
    EXPECT_TRUE(ok(ontic::update_in(world, player, Player{})));
    EXPECT_FALSE(world.alive(player));

    const Entity root = world.create();
    ontic::set_parent(world, world.spawn(Numbered{}), root).value();
    Entity loot;
    const Subscription drop = world.on_remove<Number>(
        [&](Entity) { ontic::set_parent(world, loot = world.create(), root); });
    world.destroy(root);
    EXPECT_TRUE(world.alive(loot) && !world.has<ontic::Parent>(loot));
}

TEST_F(Observers, OneMayCorrectTheValueAndEndItself) {
    Subscription clamp;
    clamp = world.on_change<Number>([&](Entity entity, const Number& number) {
        text += "(" + std::to_string(number.value);
        number.value > 9 ? void(world.set(entity, Number{9})) : clamp.unsubscribe();
        text += ")";
    });
    const Entity entity = world.spawn(Numbered{});
    world.set(entity, Number{50});
    world.set(entity, Number{60});
    EXPECT_EQ(text, "(50)(9)");
}

TEST_F(Observers, ATypeThatHasLostThemTakesTheQuickPathsAgain) {
    const Entity entity = world.spawn(Numbered{});
    const auto closer = [&](ontic::World& of) {
        auto& storage = ontic::detail::storage_of(of);
        return storage.chunks.at(storage.index.locate(entity)).pool->archetype->plain_destroy;
    };
    const auto before = closer(world);
    Subscription observer = world.on_add<Number>([](Entity) {});
    EXPECT_EQ(closer(world), nullptr);
    ontic::World moved = std::move(world);
    observer.unsubscribe();
    EXPECT_EQ(closer(moved), before);
}

TEST_F(Observers, AnExceptionOrAnEndlessChainIsLogged) {
    const Entity entity = world.spawn(Numbered{});
    const Subscription thrower =
        world.on_add<Frozen>([](Entity) { throw std::runtime_error{"boom"}; });
    const Subscription restless = world.on_change<Number>(
        [&](Entity, const Number& number) { world.set(entity, Number{number.value + 1}); });
    EXPECT_TRUE(ok(world.set(entity, Frozen{})) && ok(world.set(entity, Number{})));
    const auto& skipped = ontic::skipped_commands(world);
    ASSERT_EQ(skipped.total(), 2U);
    EXPECT_EQ(skipped.begin()[0].error.message(), "observe Frozen: an exception was thrown: boom");
    EXPECT_EQ(skipped.begin()[1].error.code(), ErrorCode::cycle);
    EXPECT_TRUE(sound(world));
}

TEST_F(Observers, ADisabledEntityKeepsItsDataAndLeavesQueries) {
    const Entity entity = world.spawn(Drawn{{5}, {1}});
    world.spawn(Drawn{{2}, {1}});
    const auto sum = [&]<class... Filter>(auto selection, Filter...) {
        int total = 0;
        ontic::each<const Number, Filter...>(world, selection,
                                             [&](const Number& number) { total += number.value; });
        return total;
    };
    ASSERT_TRUE(ok(world.disable(entity)));
    EXPECT_TRUE(world.alive(entity) && !world.enabled(entity) &&
                world.find<Number>(entity)->value == 5);
    EXPECT_EQ(sum(ontic::parent_first), 2);
    EXPECT_EQ(sum(ontic::where(Material{1})), 2);
    EXPECT_EQ(sum(ontic::where(Material{1}), ontic::With<ontic::Disabled>{}), 5);
    EXPECT_EQ(std::ranges::distance(ontic::query<const ontic::Disabled*>(world)), 2);
    ASSERT_TRUE(ok(world.enable(entity)));
    EXPECT_EQ(sum(ontic::parent_first), 7);
    EXPECT_TRUE(fails(world.disable(Entity{}), ErrorCode::dead_entity));
}

} // namespace observers_test

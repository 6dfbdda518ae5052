#include "support/results.hpp"
#include "support/types.hpp"

#include <functional>

// Components whose destructors call back into the World.

namespace reentry_test {

using namespace test;
using ontic::Entity;
using ontic::World;

class OnEnd {
public:
    explicit OnEnd(std::function<void()> call) : call_(std::move(call)) {}
    OnEnd(OnEnd&& other) noexcept : call_(std::exchange(other.call_, nullptr)) {}
    OnEnd& operator=(OnEnd&& other) noexcept {
        const OnEnd old{std::exchange(call_, std::exchange(other.call_, nullptr))};
        return *this;
    }
    ~OnEnd() {
        if (call_) call_();
    }

private:
    std::function<void()> call_;
};

struct Link {
    Number number;
    OnEnd on_end;
    Sprite sprite;
};

TEST(Reentry, ALongChainOfDestructorsDoesNotRecurse) {
    World world;
    Entity next;
    for (int i = 0; i != 50'000; ++i) {
        next = world.spawn(Link{{i}, OnEnd{[&world, next] { world.destroy(next); }}, {}});
    }
    ASSERT_TRUE(ok(world.destroy(next)));
    EXPECT_EQ(world.size(), 0U);
    EXPECT_TRUE(sound(world));
}

TEST(Reentry, ADestructorMeetsASoundWorldOnEveryRoute) {
    const std::function<void(World&, Entity)> routes[] = {
        [](World& world, Entity entity) { world.destroy(entity); },
        [](World& world, Entity entity) { world.erase<OnEnd>(entity); },
        [](World& world, Entity entity) { world.set(entity, OnEnd{nullptr}); }};
    for (const auto& route : routes) {
        World world;
        Entity born;
        const Entity first = world.spawn(Link{
            {1},
            OnEnd{[&] {
                EXPECT_TRUE(sound(world));
                ontic::each(world, [](const Sprite& sprite) { EXPECT_EQ(sprite.path, "intact"); });
                born = world.spawn(Link{{3}, OnEnd{nullptr}, {"intact"}});
                world.set(born, Velocity{});
            }},
            {"intact"}});
        world.spawn(Link{{2}, OnEnd{nullptr}, {"intact"}});
        route(world, first);
        EXPECT_TRUE(world.has<Velocity>(born));
        EXPECT_TRUE(sound(world));
    }
}

TEST(Reentry, AnUpdateSurvivesLosingItsEntityHalfway) {
    World world;
    Entity entity;
    entity = world.spawn(Link{{}, OnEnd{[&] { world.destroy(entity); }}, {}});
    static_cast<void>(ontic::update_in(world, entity, Link{{}, OnEnd{nullptr}, {}}));
    EXPECT_EQ(world.size(), 0U);
    EXPECT_TRUE(sound(world));
}

TEST(Reentry, DestructorsMayCallAWorldThatIsEnding) {
    const Balanced balanced;
    int calls = 0;
    {
        World world;
        const auto call_back = [&] {
            ++calls;
            EXPECT_NE(ontic::resource<Number>(world), nullptr);
            ontic::each(world, [&](Entity entity) { world.set(entity, Counted{}); });
            world.spawn(Player{});
        };
        ontic::set_resource(world, Number{});
        ontic::set_resource(world, OnEnd{call_back});
        world.spawn(Numbered{});
        for (int i = 0; i != 3; ++i) world.spawn(Link{{}, OnEnd{call_back}, {}});
    }
    EXPECT_EQ(calls, 4);
}

TEST(Reentry, TheGeneratorOfSpawnNMayUseTheWorld) {
    World world;
    ASSERT_TRUE(ok(ontic::spawn_n(world, 100, [&](std::size_t) {
        EXPECT_TRUE(world.spawn(Numbered{{1}}));
        return Numbered{{2}};
    })));
    int total = 0;
    ontic::each(world, [&](Number number) { total += number.value; });
    EXPECT_EQ(total, 300);
    EXPECT_TRUE(sound(world));
}

} // namespace reentry_test

#include "support/results.hpp"
#include "support/types.hpp"

#include <functional>
#include <vector>

// Each operation is made to fail at its first throwing step, then its second, and so on.

template <bool Throws>
inline constexpr auto ontic::attributes_of<test::Tracked<Throws>> =
    ontic::attributes(ontic::name < Throws ? ontic::detail::FixedString{"Bomb"}
                                           : ontic::detail::FixedString{"Safe"} >,
                      ontic::members(ontic::member<"value">(&test::Tracked<Throws>::value)));

namespace failure_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::Result;
using ontic::World;

struct Risky {
    Counted counted;
    Bomb bomb;
    std::optional<Sprite> sprite;
};

Risky risky(std::size_t i) {
    return {Counted{static_cast<int>(i)}, Bomb{static_cast<int>(i)}, Sprite{"s"}};
}

struct Scene {
    Scene() {
        for (std::size_t i = 0; i != 4; ++i) entities.push_back(world.spawn(risky(i)));
        bare = world.spawn(Numbered{});
    }
    std::uint64_t state() const {
        return ontic::hash(world, ontic::schema<Risky, Numbered, Frozen, ontic::Resource<Bomb>>()) +
               world.size();
    }

    Balanced balanced;
    TestMemory memory;
    World world{&memory};
    std::vector<Entity> entities;
    Entity bare;
};

struct Operation {
    const char* name;
    std::function<Result<void>(Scene&)> run;
    bool constructs = true; ///< It makes a Bomb.
    bool allocates = true;

    friend std::ostream& operator<<(std::ostream& out, const Operation& operation) {
        return out << operation.name;
    }
};

const Operation operations[] = {
    {"spawn", [](Scene& s) { return s.world.try_spawn(risky(9)).transform([](Entity) {}); }},
    {"spawn_n", [](Scene& s) { return ontic::spawn_n(s.world, 40, risky); }},
    {"spawn_new_kind",
     [](Scene& s) { return s.world.try_spawn(Player{}).transform([](Entity) {}); }, false},
    {"set_adds", [](Scene& s) { return s.world.set(s.bare, Bomb{9}); }},
    {"set_replaces", [](Scene& s) { return s.world.set(s.entities[0], Bomb{9}); }, true, false},
    {"set_moves_others", [](Scene& s) { return s.world.set(s.entities[0], Frozen{}); }, false},
    {"erase", [](Scene& s) { return s.world.erase<Bomb>(s.entities[0]); }, false},
    {"destroy", [](Scene& s) { return s.world.destroy(s.entities[0]); }, false, false},
    {"update", [](Scene& s) { return ontic::update_in(s.world, s.entities[0], risky(9)); }, true,
     false},
    {"adopt",
     [](Scene& s) {
         return s.world.set(s.bare, Number{}).and_then([&] {
             struct Other {
                 Number number;
             };
             return ontic::adopt<Other>(s.world, s.bare);
         });
     },
     false},
    {"set_resource", [](Scene& s) { return ontic::set_resource(s.world, Bomb{9}); }},
    {"reserve", [](Scene& s) { return s.world.reserve<Risky>(5000); }, false},
    {"shrink_to_fit", [](Scene& s) { return s.world.shrink_to_fit(); }, false},
};

class Failure : public ::testing::TestWithParam<Operation> {};
INSTANTIATE_TEST_SUITE_P(Each, Failure, ::testing::ValuesIn(operations),
                         ::testing::PrintToStringParamName());

TEST_P(Failure, AThrowingConstructorLeavesTheWorldAsItWas) {
    for (int step = 1;; ++step) {
        Scene scene;
        const std::uint64_t before = scene.state();
        const std::size_t live = Census::live.size();
        Census::fuse = step;
        try {
            ASSERT_TRUE(ok(GetParam().run(scene)));
            EXPECT_EQ(step > 1, GetParam().constructs);
            return;
        } catch (const std::runtime_error&) {
            ASSERT_EQ(scene.state(), before) << "step " << step;
            ASSERT_EQ(Census::live.size(), live);
            ASSERT_TRUE(sound(scene.world));
        }
    }
}

TEST_P(Failure, AFailedAllocationIsAnErrorAndLeavesTheWorldAsItWas) {
    for (int step = 1;; ++step) {
        Scene scene;
        const std::uint64_t before = scene.state();
        scene.memory.fuse = step;
        const Result<void> result = GetParam().run(scene);
        if (result) {
            EXPECT_GT(scene.memory.fuse, 0) << "a failed allocation went unreported";
            EXPECT_EQ(step > 1, GetParam().allocates);
            return;
        }
        ASSERT_TRUE(fails(result, ErrorCode::out_of_memory)) << "step " << step;
        ASSERT_EQ(scene.state(), before) << "step " << step;
        ASSERT_TRUE(sound(scene.world));
        ASSERT_TRUE(ok(GetParam().run(scene))) << "it works once there is memory again";
        ASSERT_TRUE(sound(scene.world));
    }
}

TEST(QueuedFailure, IsReportedWhenQueuedOrWhenApplied) {
    for (const bool memory : {false, true}) {
        for (int step = 1;; ++step) {
            Scene scene;
            int& fuse = memory ? scene.memory.fuse : Census::fuse;
            const std::uint64_t before = scene.state();
            Result<Entity> spawned = Entity{};
            ontic::each(scene.world, [&](const Number&) {
                fuse = step;
                try {
                    spawned = scene.world.try_spawn(risky(9));
                } catch (const std::runtime_error&) {
                    spawned = ontic::Error{ErrorCode::exception, "thrown"};
                }
            });
            ASSERT_TRUE(sound(scene.world));
            if (std::exchange(fuse, 0) > 0) {
                EXPECT_TRUE(scene.world.alive(spawned.value()));
                break;
            }
            ASSERT_EQ(scene.state(), before);
            ASSERT_EQ(ontic::skipped_commands(scene.world).total(), spawned ? 1U : 0U);
        }
    }
}

} // namespace failure_test

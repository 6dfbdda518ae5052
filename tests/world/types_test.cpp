#include "support/elsewhere.hpp"
#include "support/results.hpp"
#include "world/plugin.hpp"

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace shared {
struct Versioned {
    int field;
};
} // namespace shared

namespace {

using namespace shared;
using ontic::Entity;
using ontic::World;

// The same name and size as the other file's and the plug-in's, with another layout.
struct State {
    int low;
    int high;
};

TEST(Types, FileLocalTypesOfOneNameAreSeparate) {
    World world;
    const Entity entity = world.create();
    ASSERT_TRUE(test::ok(world.set(entity, State{1, 2})));
    EXPECT_EQ(test::other_state(world, entity), -1);
    ASSERT_TRUE(test::ok(test::set_other_state(world, entity, 0.5)));
    EXPECT_EQ(world.find<State>(entity)->high, 2);
    EXPECT_EQ(test::other_state(world, entity), 0.5);
}

TEST(Types, LocalTypesOfOneNameAndLayoutAreSeparate) {
    World world;
    const Entity entity = world.create();
    {
        struct Local {
            int value;
        };
        ASSERT_TRUE(test::ok(world.set(entity, Local{1})));
    }
    struct Local {
        int value;
    };
    EXPECT_FALSE(world.has<Local>(entity));
}

const Plugin& load_plugin() {
#if defined(_WIN32)
    const HMODULE library = LoadLibraryA(TEST_PLUGIN_PATH);
    if (library == nullptr) throw std::runtime_error{"can't load " TEST_PLUGIN_PATH};
    return *reinterpret_cast<const Plugin*>(GetProcAddress(library, "plugin"));
#else
    void* library = dlopen(TEST_PLUGIN_PATH, RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) throw std::runtime_error{dlerror()};
    return *static_cast<const Plugin*>(dlsym(library, "plugin"));
#endif
}

TEST(Types, ASharedLibraryUsesTheHostsStorageWhoeverComesFirst) {
    const Plugin& plugin = load_plugin();
    ASSERT_NE(plugin.position_type, &ontic::detail::type_info_of<Position>)
        << "its symbols are not hidden";
    for (const bool host_first : {true, false}) {
        World world;
        if (host_first) world.set(world.create(), Title{});
        const Entity theirs = plugin.spawn(world);
        const Entity ours = world.spawn(Monster{{20}, {"from the host"}, 2});
        ontic::set_resource(world, Score{});
        EXPECT_EQ(plugin.step(world), 2);

        EXPECT_EQ(world.find<Position>(theirs)->x, 12);
        EXPECT_EQ(world.find<Position>(ours)->x, 23);
        EXPECT_EQ(ontic::extract<Monster>(world, theirs)->title.text, "from the plug-in");
        EXPECT_EQ(ontic::resource<Score>(world)->points, 2);
        std::size_t runs = 0;
        ontic::each_block(world, [&](std::span<Position> run, ontic::With<Burning>) {
            EXPECT_EQ(run.size(), 2U);
            ++runs;
        });
        EXPECT_EQ(runs, 1U) << "one storage for each type";
        EXPECT_TRUE(test::sound(world));
    }
}

TEST(Types, ANameDoesNotJoinFileLocalTypesOrDifferentLayouts) {
    World world;
    const Entity entity = world.create();
    load_plugin().set_own_types(world, entity);
    EXPECT_FALSE(world.has<State>(entity));
    EXPECT_FALSE(world.has<Versioned>(entity));
}

} // namespace

#include "support/results.hpp"
#include "world/guest.hpp"

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

// The World goes on after a plug-in has used it and gone. A pointer into that would crash.

namespace unload_test {

using namespace guest;
using ontic::Entity;
using ontic::World;
using test::ok;

class Unload : public ::testing::Test {
protected:
    /// Loads the plug-in, calls `use(calls)`, and unloads it.
    template <class F>
    static void with_guest(F use) {
#if defined(_WIN32)
        const HMODULE library = LoadLibraryA(TEST_GUEST_PATH);
        ASSERT_NE(library, nullptr);
        use(*reinterpret_cast<const Calls*>(GetProcAddress(library, "guest_calls")));
        FreeLibrary(library);
        ASSERT_EQ(GetModuleHandleA(TEST_GUEST_PATH), nullptr) << "it is still loaded";
#else
        void* library = dlopen(TEST_GUEST_PATH, RTLD_NOW | RTLD_LOCAL);
        ASSERT_NE(library, nullptr) << dlerror();
        use(*static_cast<const Calls*>(dlsym(library, "guest_calls")));
        dlclose(library);
        ASSERT_EQ(dlopen(TEST_GUEST_PATH, RTLD_NOW | RTLD_NOLOAD), nullptr) << "still loaded";
#endif
    }

    void SetUp() override {
        world.set(entity, Place{3});
        world.set(world.create(), Speed{});
    }

    void TearDown() override {
        EXPECT_TRUE(ok(world.snapshot(schema)));
        ontic::each(world, [&](Entity any) { world.destroy(any); });
        EXPECT_EQ(world.size(), 0U);
        EXPECT_TRUE(test::sound(world));
    }

    static constexpr auto schema = ontic::schema<Name, Wind, ontic::Resource<Rules>>();
    World world;
    Entity entity = world.create();
};

TEST_F(Unload, AfterItSetAComponent) {
    with_guest([&](const Calls& calls) { calls.set_speed(world, entity); });
    EXPECT_EQ(world.find<Speed>(entity)->x, 7);
    EXPECT_TRUE(ok(world.erase<Place>(entity)));
}

TEST_F(Unload, AfterItSpawnedAKind) {
    // The host has stored each of the kind's types, but never spawned it.
    world.set(world.create(), ontic::Kind<Racer>{});
    Entity racer;
    with_guest([&](const Calls& calls) { racer = calls.spawn(world); });
    EXPECT_EQ(world.find<Speed>(racer)->x, 2);
    EXPECT_TRUE(ok(world.destroy(racer)));
}

TEST_F(Unload, AfterItSetAShareAndAResource) {
    ASSERT_TRUE(ok(world.set_share(Wind{})) && ok(world.erase_share<Wind>()));
    ASSERT_TRUE(ok(ontic::set_resource(world, Rules{"the host's"})));
    with_guest([&](const Calls& calls) { calls.set_values(world, world.archetype_of(entity)); });
    EXPECT_EQ(world.find_share<Wind>(entity)->from, "the plug-in, which is far away");
    EXPECT_EQ(ontic::resource<Rules>(world)->text, "those of the plug-in, in full");
}

TEST_F(Unload, AfterItObservedATypeThatNobodyHadStored) {
    with_guest([&](const Calls& calls) { EXPECT_EQ(calls.observe(world, [](World&) {}), 0); });
    int heard = 0;
    const ontic::Subscription names = world.on_add<Name>([&](Entity) { ++heard; });
    const ontic::Subscription places = world.on_remove<Place>([](Entity) {});
    EXPECT_TRUE(ok(world.set(entity, Name{"long enough to be on the heap"})));
    EXPECT_EQ(heard, 1);
}

TEST_F(Unload, AfterItObservedTheHostStoringAType) {
    with_guest([&](const Calls& calls) {
        const auto store = [](World& host) { host.set(host.create(), Name{"the first of all"}); };
        EXPECT_EQ(calls.observe(world, store), 1);
    });
    EXPECT_TRUE(ok(world.set(entity, Name{})) && ok(world.erase<Place>(entity)));
}

TEST_F(Unload, AfterItQueuedChangesAndShrankTheWorld) {
    with_guest([&](const Calls& calls) { calls.tidy(world); });
    ontic::each(world, [&](Entity found, const Place&) { world.set(found, Speed{4}); });
    EXPECT_EQ(world.find<Speed>(entity)->x, 4);
}

TEST_F(Unload, AfterItRestoredTheHostsSnapshot) {
    ASSERT_TRUE(ok(world.set_share(Wind{"the host"})));
    const ontic::Snapshot before = world.snapshot(schema).value();
    ASSERT_TRUE(ok(world.erase_share<Wind>()) && ok(world.destroy(entity)));
    ASSERT_TRUE(ok(world.shrink_to_fit()));
    with_guest([&](const Calls& calls) { EXPECT_TRUE(calls.restore(world, before)); });
    EXPECT_EQ(world.find_share<Wind>()->from, "the host");
    EXPECT_EQ(world.find<Place>(entity)->x, 3);
}

} // namespace unload_test

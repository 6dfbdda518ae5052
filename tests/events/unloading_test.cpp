#include "events/listener_plugin.hpp"
#include "support/results.hpp"

#if defined(_WIN32)
#include <windows.h>
#else
#include <dlfcn.h>
#endif

// A bus and a schedule go on after a plug-in has used them and gone. A pointer into that would
// crash.

namespace unloading_test {

using namespace listener;
using test::ok;

class Unloading : public ::testing::Test {
protected:
    void SetUp() override {
#if defined(_WIN32)
        library_ = LoadLibraryA(TEST_LISTENER_PATH);
        ASSERT_NE(library_, nullptr);
        plugin = reinterpret_cast<const Calls*>(
            GetProcAddress(static_cast<HMODULE>(library_), "listener_calls"));
#else
        library_ = dlopen(TEST_LISTENER_PATH, RTLD_NOW | RTLD_LOCAL);
        ASSERT_NE(library_, nullptr) << dlerror();
        plugin = static_cast<const Calls*>(dlsym(library_, "listener_calls"));
#endif
    }

    void unload() {
        plugin->end();
#if defined(_WIN32)
        FreeLibrary(static_cast<HMODULE>(library_));
        EXPECT_EQ(GetModuleHandleA(TEST_LISTENER_PATH), nullptr) << "it is still loaded";
#else
        dlclose(library_);
        EXPECT_EQ(dlopen(TEST_LISTENER_PATH, RTLD_NOW | RTLD_NOLOAD), nullptr) << "still loaded";
#endif
    }

    /// Each that it hears adds 100 to the token.
    ontic::Subscription listen(ontic::Entity only = {}) {
        const auto hear = [](const Parcel& heard) { *heard.token += 100; };
        return only ? bus.subscribe(only, hear) : bus.subscribe(hear);
    }

    void TearDown() override {
        const ontic::Subscription last = listen();
        const int before = *parcel.token;
        EXPECT_TRUE(ok(bus.publish(entity, parcel)));
        EXPECT_EQ(*parcel.token, before + 100);
        EXPECT_EQ(parcel.token.use_count(), 1) << "events were left undestroyed";
    }

    Parcel parcel{std::make_shared<int>()};
    ontic::World world;
    ontic::Entity entity = world.create();
    Bus bus{world};
    const Calls* plugin = nullptr;

private:
    void* library_ = nullptr;
};

TEST_F(Unloading, AfterItWasTheOnlySubscriberAndReader) {
    plugin->subscribe(bus, entity);
    ASSERT_TRUE(ok(bus.publish(entity, parcel)) && ok(bus.send(parcel)));
    plugin->make_reader(bus);
    ASSERT_TRUE(ok(bus.send(entity, parcel)));
    unload();
    EXPECT_TRUE(ok(bus.send(parcel)) && ok(bus.dispatch()));
    EXPECT_EQ(*parcel.token, 2);
}

TEST_F(Unloading, AfterItWasTheFirstOfSeveral) {
    plugin->subscribe(bus, entity);
    const ontic::Subscription own = listen(entity);
    plugin->send(bus, world, parcel, true);
    plugin->send(bus, world, parcel, false);
    unload();
    ASSERT_TRUE(ok(bus.dispatch()));
    EXPECT_EQ(*parcel.token, 202);
}

TEST_F(Unloading, AfterItSetALimit) {
    plugin->set_limit(bus, 1);
    unload();
    const ontic::Reader<Parcel> reader = bus.reader<Parcel>();
    const ontic::Subscription heard = listen();
    EXPECT_TRUE(ok(bus.send(parcel)));
    EXPECT_TRUE(test::fails(bus.send(parcel), ontic::ErrorCode::out_of_capacity, "send Parcel"));
    EXPECT_TRUE(ok(bus.dispatch()));
    EXPECT_EQ(std::ranges::distance(reader), 1);
}

TEST_F(Unloading, FromASubscriberInTheMiddleOfAFrame) {
    ontic::Schedule schedule{bus};
    plugin->subscribe(bus, entity);
    plugin->add_hooks(schedule);
    const ontic::Subscription manager = bus.subscribe([&](const Unload&) { unload(); });
    schedule.add("send", [&](ontic::Writer<Parcel> parcels, ontic::Writer<Unload> orders) {
        parcels.send(parcel);
        orders.send({});
        parcels.send(parcel);
    });
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(*parcel.token, 1);
}

} // namespace unloading_test

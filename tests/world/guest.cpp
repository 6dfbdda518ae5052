#include "world/guest.hpp"

// Built with hidden symbols, and with a copy of the library of its own.

#if defined(_WIN32)
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED [[gnu::visibility("default")]]
#endif

using namespace guest;
using ontic::Entity;
using ontic::World;

extern "C" EXPORTED const Calls guest_calls;

const Calls guest_calls = {
    [](World& world, Entity entity) { world.set(entity, Speed{7}); },
    [](World& world) { return world.spawn(Racer{{1}, {2}}); },
    [](World& world, ontic::ArchetypeId archetype) {
        world.set_share(archetype, Wind{"the plug-in, which is far away"});
        ontic::set_resource(world, Rules{"those of the plug-in, in full"});
    },
    [](World& world, void (*meanwhile)(World&)) {
        int heard = 0;
        const ontic::Subscription names = world.on_add<Name>([&](Entity) { ++heard; });
        const ontic::Subscription places = world.on_add<Place>([&](Entity) { ++heard; });
        meanwhile(world);
        return heard;
    },
    [](World& world) {
        ontic::each(world, [&](Entity entity, const Place&) { world.erase<Speed>(entity); });
        world.shrink_to_fit();
    },
    [](World& world, const ontic::Snapshot& snapshot) {
        return world.restore(snapshot).has_value();
    }};

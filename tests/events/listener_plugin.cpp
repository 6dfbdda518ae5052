#include "events/listener_plugin.hpp"

#include <optional>
#include <string>

// Built with hidden symbols, and with a copy of the library of its own.

namespace {

using namespace listener;

struct Hooks final : ontic::ZoneHooks {
    std::uint64_t begin(const ontic::Zone& /*zone*/) noexcept override { return 0; }
    void end(const ontic::Zone& /*zone*/, std::uint64_t /*begun*/) noexcept override {}
};

Hooks hooks;
ontic::Subscription subscriptions[3];
std::optional<ontic::Reader<Parcel>> reader;

void subscribe(Bus& bus, ontic::Entity entity) {
    const auto hear = [owned = std::string(50, 'x')](const Parcel& parcel) {
        *parcel.token += owned.empty() ? 0 : 1;
    };
    subscriptions[0] = bus.subscribe(hear);
    subscriptions[1] = bus.subscribe(entity, hear);
}

void end() {
    for (ontic::Subscription& subscription : subscriptions) subscription.unsubscribe();
    reader.reset();
}

void send(Bus& bus, ontic::World& world, const Parcel& parcel, bool dispatches) {
    ontic::each(world, [&](ontic::Entity entity) {
        bus.send(entity, parcel);
        if (dispatches) bus.dispatch();
    });
}

} // namespace

#if defined(_WIN32)
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED [[gnu::visibility("default")]]
#endif

extern "C" EXPORTED const Calls listener_calls = {
    &subscribe,
    [](Bus& bus) { reader = bus.reader<Parcel>(); },
    [](ontic::Schedule<ontic::World>& schedule) { subscriptions[2] = schedule.add_hooks(hooks); },
    &end,
    [](Bus& bus, std::size_t limit) { bus.set_limit<Parcel>(limit); },
    &send};

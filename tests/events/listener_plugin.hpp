#pragma once

#include <ontic/ontic.hpp>

#include <memory>

// What the test program shares with a plug-in that leaves nothing of its own on a bus, and so may
// be unloaded.

namespace listener {

using Bus = ontic::EventBus<ontic::World>;

/// It has a destructor, which the token's count shows to have run.
struct Parcel {
    std::shared_ptr<int> token;
};
struct Unload {};

/// The plug-in exports one of these as `listener_calls`.
struct Calls {
    /// Subscribes to every `Parcel`, and to the entity's. Each that it hears adds 1 to its token.
    void (*subscribe)(Bus&, ontic::Entity);
    void (*make_reader)(Bus&);
    void (*add_hooks)(ontic::Schedule<ontic::World>&);
    /// Ends all of those.
    void (*end)();
    void (*set_limit)(Bus&, std::size_t);
    /// Sends one to each entity from within a query, and dispatches there if told to.
    void (*send)(Bus&, ontic::World&, const Parcel&, bool dispatches);
};

} // namespace listener

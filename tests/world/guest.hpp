#pragma once

#include <ontic/ontic.hpp>

#include <string>

// What the test program shares with a plug-in that is the first to store nothing, and so may be
// unloaded.

namespace guest {

struct Place {
    int x = 0;
};
struct Speed {
    int x = 0;
};
struct Name {
    std::string text;
};
struct Racer {
    Place place;
    Speed speed;
};
struct Wind {
    std::string from;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};
/// Setting it makes a new value.
struct Rules {
    Rules(const Rules&) = default;
    explicit Rules(const char* words) : text(words) {}
    const std::string text;
};

/// The plug-in exports one of these as `guest_calls`.
struct Calls {
    void (*set_speed)(ontic::World&, ontic::Entity);
    ontic::Entity (*spawn)(ontic::World&);
    void (*set_values)(ontic::World&, ontic::ArchetypeId);
    /// Counts the `Name`s and `Place`s that are added. `meanwhile` runs before it unsubscribes.
    int (*observe)(ontic::World&, void (*meanwhile)(ontic::World&));
    void (*tidy)(ontic::World&);
    bool (*restore)(ontic::World&, const ontic::Snapshot&);
};

} // namespace guest

#pragma once

#include <ontic/ontic.hpp>

#include <string>

// What the test program and its plug-in share.

namespace shared {

struct Position {
    int x = 0;
};
struct Title {
    std::string text;
};
struct Burning {};
struct Score {
    int points = 0;
};
struct Monster {
    Position position;
    Title title;
    int health = 0;
};

/// The plug-in exports one of these as `plugin`.
struct Plugin {
    const void* position_type;
    ontic::Entity (*spawn)(ontic::World&);
    /// Moves every monster, sets it alight, adds to the score, and gives how many it saw.
    int (*step)(ontic::World&);
    /// Sets its own file-local `State`, and a `Versioned` with another layout than the host's.
    void (*set_own_types)(ontic::World&, ontic::Entity);
};

} // namespace shared

#pragma once

#include "kinds.hpp"

#include <ontic/inspect.hpp>
#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <variant>
#include <vector>

namespace shooter {

struct Sprite {
    Place place;
    float brightness = 1;
};

/// What there is to show of one frame.
struct Picture {
    std::map<Look, std::vector<Sprite>> batches;
    Score score;
    unsigned health = 0;
};

/// Tables hold whole blocks and gates and nothing else, so a file that says otherwise won't load.
using Level = ontic::Tables<Block, Gate>;

/// Where a save is: in a file, or in memory.
using Save = std::variant<std::filesystem::path, std::vector<std::byte>>;

/// The game, on whichever backend.
class Game {
public:
    virtual ~Game() = default;

    /// Furnishes an empty game, and spawns the player.
    virtual ontic::Result<void> start(const Level& level) = 0;
    /// Replaces the blocks, the gates and the rules with those of `level`.
    virtual ontic::Result<void> furnish(const Level& level) = 0;
    /// Runs the steps that are due after `seconds`, and then draws.
    virtual ontic::Result<Picture> advance(ontic::GameLoop& loop, double seconds,
                                           const Controls& held) = 0;
    virtual ontic::Result<void> show_in(ontic::Inspector& inspector) = 0;
    virtual ontic::Result<void> save(Save& to) const = 0;
    virtual ontic::Result<void> load(const Save& from) = 0;
    [[nodiscard]] virtual std::uint64_t hash() const = 0;

    /// Makes an empty game the same as one on any other backend.
    ontic::Result<void> copy(const Game& other) {
        Save memory = std::vector<std::byte>{};
        return other.save(memory).and_then([&] { return load(memory); });
    }
};

// Each makes an empty game. They have a source file each, so that they compile side by side.
std::unique_ptr<Game> on_world();
std::unique_ptr<Game> on_tables();
std::unique_ptr<Game> on_entt();
std::unique_ptr<Game> on_flecs();

struct Engine {
    const char* name;
    std::unique_ptr<Game> (*make)();
};

inline constexpr Engine engines[] = {
    {"World", on_world},
    {"Tables", on_tables},
#ifdef SHOOTER_HAS_ENTT
    {"EnTT", on_entt},
#endif
#ifdef SHOOTER_HAS_FLECS
    {"Flecs", on_flecs},
#endif
};

} // namespace shooter

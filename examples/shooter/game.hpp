#pragma once

#include "kinds.hpp"

#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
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

/// The game, on whichever backend.
class Game {
public:
    virtual ~Game() = default;

    /// Replaces the blocks, the gates and the rules with those of `level`.
    virtual ontic::Result<void> furnish(const ontic::World& level) = 0;
    virtual ontic::Result<void> spawn_player() = 0;
    /// Runs the steps that are due after `seconds`, and then draws.
    virtual ontic::Result<Picture> advance(ontic::GameLoop& loop, double seconds,
                                           const Controls& held) = 0;

    virtual ontic::Result<void> save(const std::filesystem::path& file) const = 0;
    virtual ontic::Result<void> save(std::vector<std::byte>& bytes) const = 0;
    virtual ontic::Result<ontic::LoadReport> load(const std::filesystem::path& file) = 0;
    virtual ontic::Result<ontic::LoadReport> load(std::span<const std::byte> bytes) = 0;
    [[nodiscard]] virtual std::uint64_t hash() const = 0;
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

/// The same game on another backend.
inline ontic::Result<std::unique_ptr<Game>> copy_to(const Engine& engine, const Game& game) {
    std::vector<std::byte> bytes;
    if (auto saved = game.save(bytes); !saved) return saved.error();
    std::unique_ptr<Game> copy = engine.make();
    if (auto loaded = copy->load(bytes); !loaded) return loaded.error();
    return copy;
}

} // namespace shooter

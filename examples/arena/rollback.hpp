#pragma once

#include "systems.hpp"
#include "units.hpp"

#include <ontic/ontic.hpp>

#include <array>
#include <cstdint>

namespace arena {

/// The rules never change, and each frame fills the battlefield afresh.
inline constexpr auto rollback_schema =
    ontic::schema<Soldier, Archer, Knight, Healer, ontic::Resource<Score>, ontic::NotRewound<Rules>,
                  ontic::NotRewound<Battlefield>>();

/// Runs frames as a networked game would if every input came 8 frames late: after each one it goes
/// back that far, and plays up to the present again.
class Rollback {
public:
    Rollback(ontic::World& world, ontic::Schedule<ontic::World>& schedule)
        : world_(world), schedule_(schedule) {}

    ontic::Result<void> run(float delta) {
        ontic::Result<void> done = play(present_++, delta);
        const std::uint32_t past = present_ > depth ? present_ - depth : 0;
        if (done) done = rewind_to(past);
        for (std::uint32_t frame = past; done && frame != present_; ++frame)
            done = play(frame, delta);
        return done;
    }

private:
    static constexpr std::uint32_t depth = 8;

    /// How things stood before a frame.
    struct Saved {
        ontic::Snapshot world;
        ontic::Checkpoint schedule;
    };

    ontic::Result<void> play(std::uint32_t frame, float delta) {
        Saved& saved = ring_[frame % depth];
        return world_.snapshot_into(saved.world, rollback_schema)
            .and_then([&] { return schedule_.checkpoint_into(saved.schedule); })
            .and_then([&] { return schedule_.run(delta); });
    }

    ontic::Result<void> rewind_to(std::uint32_t frame) {
        const Saved& saved = ring_[frame % depth];
        return schedule_.restore(saved.schedule).and_then([&] {
            return world_.restore(saved.world);
        });
    }

    ontic::World& world_;
    ontic::Schedule<ontic::World>& schedule_;
    std::array<Saved, depth> ring_;
    std::uint32_t present_ = 0;
};

} // namespace arena

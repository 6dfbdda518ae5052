#pragma once

#include "battle.hpp"
#include "run.hpp"

#include <chrono>

namespace arena {

/// Runs each frame once.
template <class Backend>
class Forwards {
public:
    Forwards(Backend& /*backend*/, ontic::Schedule<Backend>& schedule) : schedule_(schedule) {}
    ontic::Result<void> run(float delta) { return schedule_.run(delta); }

private:
    ontic::Schedule<Backend>& schedule_;
};

template <class Backend, class Player = Forwards<Backend>>
ontic::Result<Outcome> run_on(const Settings& settings) {
    Backend backend;
    if (auto started = start_battle(backend, settings.units, settings.seed); !started)
        return started.error();
    ontic::Schedule schedule{backend, {.threads = settings.threads}};
    add_systems(schedule);
    Player player{backend, schedule};

    const auto begin = std::chrono::steady_clock::now();
    for (std::uint32_t frame = 0; frame != settings.frames; ++frame) {
        if (auto stepped = player.run(1.F / 60); !stepped) return stepped.error();
    }
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - begin;

    const Score& score = *ontic::resource<Score>(backend);
    return Outcome{settings.frames != 0 ? time.count() / settings.frames : 0,
                   score.deaths[0] + score.deaths[1], ontic::hash(backend, schema)};
}

} // namespace arena

#pragma once

#include "battle.hpp"
#include "run.hpp"

#include <chrono>

namespace arena {

template <class Backend>
ontic::Result<Outcome> run_on(const Settings& settings) {
    Backend backend;
    if (auto started = start_battle(backend, settings.units, settings.seed); !started)
        return started.error();
    ontic::Schedule schedule{backend, {.threads = settings.threads}};
    add_systems(schedule);

    const auto begin = std::chrono::steady_clock::now();
    for (std::uint32_t frame = 0; frame != settings.frames; ++frame) {
        if (auto stepped = schedule.run(1.F / 60); !stepped) return stepped.error();
    }
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - begin;

    const Score& score = *ontic::resource<Score>(backend);
    return Outcome{settings.frames != 0 ? time.count() / settings.frames : 0,
                   score.deaths[0] + score.deaths[1], ontic::hash(backend, schema)};
}

} // namespace arena

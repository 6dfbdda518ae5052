#include "timeline.hpp"

#include <algorithm>

namespace ontic::detail::inspection {

void Timeline::end_frame() { recorder_.take_times(frames_[ended_++ % length]); }

void Timeline::write(JsonWriter& json) const {
    const std::size_t first = ended_ - std::min(ended_, length);
    const auto write_times = [&](std::string_view key, auto seconds_in) {
        const auto times = json.key(key).list();
        for (std::size_t frame = first; frame != ended_; ++frame)
            json.value(std::max(seconds_in(frames_[frame % length]), 0.0) * 1e6);
    };
    json.member("length", length);
    write_times("frames", [](const Times& times) { return times.frames; });
    write_times("commands", [](const Times& times) { return times.commands; });
    write_times("events", [](const Times& times) { return times.events; });

    const std::vector<std::string> names = recorder_.names();
    const auto systems = json.key("systems").list();
    for (std::size_t i = 0; i != names.size(); ++i) {
        const auto seconds_in = [i](const Times& times) {
            return i < times.systems.size() ? times.systems[i] : -1;
        };
        if (std::ranges::none_of(frames_,
                                 [&](const Times& times) { return seconds_in(times) >= 0; }))
            continue;
        const auto system = json.object();
        json.member("name", names[i]);
        write_times("times", seconds_in);
    }
}

} // namespace ontic::detail::inspection

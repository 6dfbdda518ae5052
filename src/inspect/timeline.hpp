#pragma once

#include "io/json/json_writer.hpp"
#include "recorder.hpp"

#include <cstddef>
#include <vector>

namespace ontic::detail::inspection {

/// The times of the latest frames, for the page's chart.
class Timeline {
public:
    explicit Timeline(Recorder& recorder) noexcept : recorder_(recorder) {}

    void end_frame();

    /// In microseconds, the oldest frame first.
    void write(JsonWriter& json) const;

private:
    static constexpr std::size_t length = 180;

    Recorder& recorder_;
    std::vector<Times> frames_{length};
    std::size_t ended_ = 0;
};

} // namespace ontic::detail::inspection

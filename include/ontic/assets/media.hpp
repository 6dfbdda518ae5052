#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// Sound and pictures as FileLoader decodes them. To another loader these types may be only names.

namespace ontic {

struct Audio {
    std::uint32_t sample_rate = 0;
    std::uint32_t channels = 0;
    /// Interleaved, with full scale at -1 and 1. An Ogg's channels are put in a WAV's order.
    std::vector<float> samples;

    [[nodiscard]] std::size_t frames() const noexcept {
        return channels != 0 ? samples.size() / channels : 0;
    }
    [[nodiscard]] double seconds() const noexcept {
        return sample_rate != 0 ? static_cast<double>(frames()) / sample_rate : 0;
    }
};

struct Image {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Red, green, blue and straight alpha, a byte each, from the top row down. No gamma, colour
    /// profile or Exif orientation is applied.
    std::vector<std::uint8_t> pixels;
};

} // namespace ontic

#include "bytes.hpp"
#include "sound_parts.hpp"

#include <algorithm>
#include <optional>

// An MP3 is a row of frames, with tags around it. An encoder may put the length in a first frame
// that has no sound, and the decoder then stops there, even if another file was joined on.

namespace ontic::detail {

namespace {

constexpr std::size_t id3v1_size = 128;

struct MpegHeader {
    std::uint32_t version; ///< 3 for MPEG 1, 2 for MPEG 2, and 0 for MPEG 2.5.
    std::uint32_t layer;
    std::uint32_t bit_rate; ///< A place in a table, as is `sample_rate`. 0 is a free one.
    std::uint32_t sample_rate;
    std::uint32_t padding;
    bool mono;

    /// Precondition: there are four bytes.
    static MpegHeader of(std::string_view bytes) noexcept {
        const std::uint32_t bits = big_endian(bytes, 0);
        return {(bits >> 19U) & 3U, 4 - ((bits >> 17U) & 3U), (bits >> 12U) & 15U,
                (bits >> 10U) & 3U, (bits >> 9U) & 1U,        ((bits >> 6U) & 3U) == 3};
    }

    /// 0 if the bit rate is free.
    [[nodiscard]] std::size_t frame_size() const noexcept {
        static constexpr std::uint16_t kilobits[][15] = {
            {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
            {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
            {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
            {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
            {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}};
        static constexpr std::uint32_t hertz[] = {44100, 48000, 32000};
        if (bit_rate == 0) return 0;
        const std::size_t bits = std::size_t{1000} * kilobits[version == 3 ? layer - 1
                                                              : layer == 1 ? 3
                                                                           : 4][bit_rate];
        const std::size_t rate = hertz[sample_rate] >> (version == 3 ? 0U : version == 2 ? 1U : 2U);
        if (layer == 1) return ((12 * bits / rate) + padding) * 4;
        return ((layer == 3 && version != 3 ? 72 : 144) * bits / rate) + padding;
    }

    /// Nothing unless an encoder starts a file with `frame`. Then the number of frames that it
    /// says will follow, or 0.
    [[nodiscard]] std::optional<std::uint32_t> announced(std::string_view frame) const noexcept {
        const std::size_t at = version == 3 ? (mono ? 21 : 36) : (mono ? 13 : 21);
        if (layer != 3 || frame.size() < at + 12) return std::nullopt;
        if (frame.substr(at, 4) != "Xing" && frame.substr(at, 4) != "Info") return std::nullopt;
        return (big_endian(frame, at + 4) & 1U) != 0 ? big_endian(frame, at + 8) : 0;
    }

    [[nodiscard]] bool sounds_like(const MpegHeader& other) const noexcept {
        return version == other.version && layer == other.layer &&
               sample_rate == other.sample_rate && mono == other.mono;
    }
};

/// Whether three frames follow each other here, which other data seldom seems to do.
bool resumes_mpeg(std::string_view bytes) noexcept {
    for (int i = 0; i < 3; ++i) {
        const std::size_t size = is_mpeg(bytes) ? MpegHeader::of(bytes).frame_size() : 0;
        if (size == 0 || size > bytes.size()) return false;
        bytes.remove_prefix(size);
    }
    return true;
}

} // namespace

std::size_t id3_size(std::string_view bytes) noexcept {
    if (bytes.starts_with("TAG")) return id3v1_size;
    if (!bytes.starts_with("ID3")) return 0;
    constexpr std::size_t header = 10;
    if (bytes.size() < header) return header;
    std::size_t size = 0;
    for (std::size_t at = 6; at < header; ++at)
        size = (size << 7U) | (big_endian(bytes, at, 1) & 0x7FU);
    const bool footer = (big_endian(bytes, 5, 1) & 0x10U) != 0;
    return size + (footer ? 2 * header : header);
}

std::string_view without_last_id3(std::string_view bytes) noexcept {
    if (bytes.size() >= id3v1_size && bytes.substr(bytes.size() - id3v1_size).starts_with("TAG"))
        bytes.remove_suffix(id3v1_size);
    return bytes;
}

bool is_mpeg(std::string_view bytes) noexcept {
    if (bytes.size() < 4 || big_endian(bytes, 0, 2) < 0xFFE0) return false;
    const MpegHeader header = MpegHeader::of(bytes);
    return header.version != 1 && header.layer != 4 && header.bit_rate != 15 &&
           header.sample_rate != 3;
}

Result<SoundParts> split_mpeg(std::string_view bytes) {
    SoundParts parts;
    MpegHeader opening = {};
    std::size_t frames = 0; // in the last part
    std::size_t stated = 0;
    while (!bytes.empty()) {
        if (!is_mpeg(bytes)) {
            if (bytes.size() < 4 && bytes.front() == '\xFF') return truncated();
            const std::size_t tag = id3_size(bytes);
            const bool tagged = tag != 0 || bytes.starts_with("APETAGEX") ||
                                bytes.starts_with("LYRICSBEGIN") || bytes.front() == '\0';
            bytes.remove_prefix(std::min(tag, bytes.size()));
            if (is_mpeg(bytes)) continue;
            while (!bytes.empty() && id3_size(bytes) == 0 && !resumes_mpeg(bytes))
                bytes.remove_prefix(1);
            if (!tagged && is_mpeg(bytes))
                return malformed({"the MP3 is damaged: a frame has no header"});
            continue;
        }
        const MpegHeader header = MpegHeader::of(bytes);
        // Only a decoder can tell where a frame with a free bit rate ends, and it needs to seek.
        const std::size_t size = header.bit_rate != 0 ? header.frame_size() : bytes.size();
        if (size > bytes.size()) return truncated();
        const std::string_view frame = bytes.substr(0, size);
        const std::optional<std::uint32_t> announced = header.announced(frame);
        if (announced || !header.sounds_like(opening) || (stated != 0 && frames > stated)) {
            parts.push_back({{}, header.bit_rate != 0});
            opening = header;
            frames = 0;
            stated = announced.value_or(0);
        }
        if (header.bit_rate == 0 && (stated == 0 || frames != 0)) {
            return Error{ErrorCode::unsupported, "the MP3 has a free bit rate and doesn't state "
                                                 "its length; encode it at a standard rate"};
        }
        parts.back().bytes += frame;
        ++frames;
        bytes.remove_prefix(size);
    }
    return parts;
}

} // namespace ontic::detail

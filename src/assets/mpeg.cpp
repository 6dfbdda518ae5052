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

    [[nodiscard]] std::size_t padding_size() const noexcept {
        return std::size_t{padding} * (layer == 1 ? 4U : 1U);
    }

    /// `free_size` is that of a frame without padding, if the bit rate is free.
    [[nodiscard]] std::size_t frame_size(std::size_t free_size) const noexcept {
        static constexpr std::uint16_t kilobits[][15] = {
            {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448},
            {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384},
            {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320},
            {0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256},
            {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}};
        static constexpr std::uint32_t hertz[] = {44100, 48000, 32000};
        if (bit_rate == 0) return free_size + padding_size();
        const std::size_t bits = std::size_t{1000} * kilobits[version == 3 ? layer - 1
                                                              : layer == 1 ? 3
                                                                           : 4][bit_rate];
        const std::size_t rate = hertz[sample_rate] >> (version == 3 ? 0U : version == 2 ? 1U : 2U);
        if (layer == 1) return (12 * bits / rate * 4) + padding_size();
        return ((layer == 3 && version != 3 ? 72 : 144) * bits / rate) + padding_size();
    }

    /// Nothing unless an encoder starts a file with this frame. Then the number of frames that it
    /// says will follow, or 0.
    [[nodiscard]] std::optional<std::uint32_t> announced(std::string_view frame) const noexcept {
        const std::size_t at = version == 3 ? (mono ? 21 : 36) : (mono ? 13 : 21);
        if (layer != 3 || frame.size() < at + 12) return std::nullopt;
        if (frame.substr(at, 4) != "Xing" && frame.substr(at, 4) != "Info") return std::nullopt;
        return (big_endian(frame, at + 4) & 1U) != 0 ? big_endian(frame, at + 8) : 0;
    }

    [[nodiscard]] bool sounds_like(const MpegHeader& other) const noexcept {
        return version == other.version && layer == other.layer &&
               sample_rate == other.sample_rate && mono == other.mono &&
               (bit_rate == 0) == (other.bit_rate == 0);
    }
};

bool has_mpeg_header(std::string_view bytes) noexcept {
    if (bytes.size() < 4 || big_endian(bytes, 0, 2) < 0xFFE0) return false;
    const MpegHeader header = MpegHeader::of(bytes);
    return header.version != 1 && header.layer != 4 && header.bit_rate != 15 &&
           header.sample_rate != 3;
}

/// With a free bit rate, only the next header tells where a frame ends. Gives the size without
/// padding, or 0. Precondition: `bytes` starts with a header.
std::size_t measure_free_frame(std::string_view bytes) noexcept {
    constexpr std::size_t smallest = 16;
    constexpr std::size_t largest = 3460; // that libsndfile decodes
    const MpegHeader header = MpegHeader::of(bytes);
    if (header.bit_rate != 0) return 0;
    for (std::size_t at = smallest; at <= largest && at < bytes.size(); ++at) {
        if (has_mpeg_header(bytes.substr(at)) &&
            header.sounds_like(MpegHeader::of(bytes.substr(at))))
            return at - header.padding_size();
    }
    return 0;
}

/// Whether three frames follow each other here, which other data seldom seems to do.
bool resumes_mpeg(std::string_view bytes) noexcept {
    if (!has_mpeg_header(bytes)) return false;
    const std::size_t free_size = measure_free_frame(bytes);
    for (int i = 0; i < 3; ++i) {
        const std::size_t size =
            has_mpeg_header(bytes) ? MpegHeader::of(bytes).frame_size(free_size) : 0;
        if (size <= 4 || size > bytes.size()) return false;
        bytes.remove_prefix(size);
    }
    return true;
}

std::string_view without_padding(std::string_view bytes) noexcept {
    return bytes.substr(std::min(bytes.find_first_not_of('\0'), bytes.size()));
}

/// Takes off `bytes` a tag, padding, or whatever else lies before the next tag or frame.
Result<void> skip_between_frames(std::string_view& bytes) {
    if (bytes.size() < 4 && bytes.front() == '\xFF') return truncated();
    const std::size_t tag = tag_size(bytes);
    const bool tagged = tag != 0 || bytes.starts_with("LYRICSBEGIN");
    bytes = without_padding(bytes.substr(std::min(tag, bytes.size())));
    if (has_mpeg_header(bytes)) return {};
    while (!bytes.empty() && tag_size(bytes) == 0 && !resumes_mpeg(bytes)) bytes.remove_prefix(1);
    if (!tagged && has_mpeg_header(bytes))
        return malformed({"the MP3 is damaged: a frame has no header"});
    return {};
}

/// An ID3 tag with nothing but `size` bytes of padding.
std::string blank_tag(std::size_t size) {
    std::string tag{"ID3\3\0\0", 6};
    for (const unsigned shift : {21U, 14U, 7U, 0U})
        tag += static_cast<char>((size >> shift) & 0x7FU);
    return tag.append(size, '\0');
}

/// Takes frames off `rest` for as long as they belong together. Precondition: it starts with a
/// header.
Result<SoundPart> next_mpeg_part(std::string_view& rest) {
    const MpegHeader opening = MpegHeader::of(rest);
    const bool free_rate = opening.bit_rate == 0;
    const std::size_t free_size = measure_free_frame(rest);
    if (free_rate && free_size == 0) return truncated();
    const std::size_t stated = opening.announced(rest).value_or(0);

    // Without a tag, libsndfile would first look for a resource fork in the working directory.
    SoundPart part{.bytes = blank_tag(16), .hide_size = !free_rate};
    std::size_t frames = 0;
    while (has_mpeg_header(rest) && (stated == 0 || frames <= stated)) {
        const MpegHeader header = MpegHeader::of(rest);
        if (frames != 0 && (header.announced(rest) || !header.sounds_like(opening))) break;
        const std::size_t size = header.frame_size(free_size);
        if (size > rest.size()) return truncated();
        part.bytes += rest.substr(0, size);
        rest.remove_prefix(size);
        ++frames;
        // After a tag, a free bit rate may be another one.
        while (!free_rate && !rest.empty() && !has_mpeg_header(rest)) {
            if (Result<void> skipped = skip_between_frames(rest); !skipped) return skipped.error();
        }
    }
    // For a free bit rate the decoder must see the size, and it divides that by the first frame's.
    if (free_rate && stated == 0) {
        part.bytes += blank_tag(8 * (frames + 2));
        part.overestimated = true;
    }
    return part;
}

} // namespace

std::size_t tag_size(std::string_view bytes) noexcept {
    if (bytes.starts_with("TAG")) return id3v1_size;
    if (bytes.starts_with("APETAGEX")) {
        // This block ends a tag. It may also start it, and then gives the size of the rest.
        constexpr std::size_t block = 32;
        const bool starts = bytes.size() >= block && (little_endian(bytes, 20) & 0x20000000U) != 0;
        return block + (starts ? std::min<std::size_t>(little_endian(bytes, 12), bytes.size()) : 0);
    }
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
    return has_mpeg_header(bytes) || resumes_mpeg(without_padding(bytes));
}

Result<SoundParts> split_mpeg(std::string_view bytes) {
    SoundParts parts;
    while (!bytes.empty()) {
        if (has_mpeg_header(bytes)) {
            Result<SoundPart> part = next_mpeg_part(bytes);
            if (!part) return std::move(part).error();
            parts.push_back(std::move(*part));
        } else if (Result<void> skipped = skip_between_frames(bytes); !skipped) {
            return skipped.error();
        }
    }
    if (parts.empty()) return malformed({"the MP3 is damaged: it has no frames"});
    return parts;
}

} // namespace ontic::detail

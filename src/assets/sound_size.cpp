#include "bytes.hpp"
#include "sound_parts.hpp"

#include <ontic/core/detail/type_name.hpp>

#include <sndfile.h>

#include <algorithm>
#include <charconv>
#include <memory>

namespace ontic::detail {

namespace {

/// A number in a file's header.
struct SizeField {
    std::size_t at = 0;
    std::size_t width = 4;
    bool big = false;

    [[nodiscard]] std::uint64_t read(std::string_view bytes) const noexcept {
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < width; ++i)
            value |= std::uint64_t{static_cast<unsigned char>(bytes[place(i)])} << (8 * i);
        return value;
    }

    void write(std::string& bytes, std::uint64_t value) const noexcept {
        for (std::size_t i = 0; i < width; ++i)
            bytes[place(i)] = static_cast<char>((value >> (8 * i)) & 0xFFU);
    }

    /// A program that writes to a pipe can't know the size, and leaves about the largest that it
    /// dares: SoX 0x7F000008 or 0x7FFFF000, less a part of a frame, arecord 0x80000000, and FFmpeg
    /// all bits set.
    [[nodiscard]] bool is_placeholder(std::uint64_t value) const noexcept {
        if (width == 8) return value >= std::uint64_t{1} << 62U;
        return (value >= 0x7EFF0000 && value <= 0x80010000) || value >= 0xFFFF0000;
    }

    [[nodiscard]] std::size_t place(std::size_t byte) const noexcept {
        return at + (big ? width - 1 - byte : byte);
    }
};

/// A format that is a row of chunks, each with a name and a size.
struct ChunkFormat {
    std::string_view magic;
    std::string_view samples; ///< The name of their chunk.
    std::size_t first;        ///< Where the chunks start.
    SizeField size;           ///< From a chunk's start. Its contents follow.
    std::size_t alignment;
    std::size_t counted_header = 0; ///< What a size counts besides the contents.
    std::size_t lead = 0;           ///< The bytes before the samples in their chunk's contents.

    [[nodiscard]] std::size_t header() const noexcept { return size.at + size.width; }
};

constexpr ChunkFormat chunk_formats[] = {
    {"RIFF", "data", 12, {4, 4, false}, 2},      {"RIFX", "data", 12, {4, 4, true}, 2},
    {"RF64", "data", 12, {4, 4, false}, 2},      {"FORM", "SSND", 12, {4, 4, true}, 2, 0, 8},
    {"riff", "data", 40, {16, 8, false}, 8, 24}, {"caff", "data", 8, {4, 8, true}, 1, 0, 4}};

bool starts_with_chunk(std::string_view bytes, const ChunkFormat& format) noexcept {
    return bytes.size() >= format.header() && format.size.read(bytes) <= bytes.size() &&
           std::ranges::all_of(bytes.substr(0, 4), [](char c) { return c >= ' ' && c <= '~'; });
}

/// The samples' size is in `field`, and counts from `start`. They are open-ended if it is a
/// placeholder, or if `unwritten`.
Result<void> settle_size(std::string& bytes, const SizeField& field, std::size_t start,
                         bool unwritten, std::size_t frame_size) {
    const std::uint64_t size = field.read(bytes);
    if (!unwritten && size <= bytes.size() - start) return {};
    if (!unwritten && !field.is_placeholder(size)) return truncated();
    const std::size_t header_end = std::max(start, field.at + field.width);
    std::size_t rest =
        header_end - start + without_last_id3(std::string_view{bytes}.substr(header_end)).size();
    if (frame_size > 1) {
        const bool padded = rest % frame_size == 1 && rest % 2 == 0;
        if (rest % frame_size != 0 && !padded) return truncated();
        rest -= rest % frame_size;
    }
    bytes.resize(start + rest);
    field.write(bytes, rest);
    return {};
}

/// Each time that libsndfile would rewrite its header, in a pipe it writes one more.
void drop_repeated_headers(std::string& bytes, std::size_t size, std::string_view magic) {
    const auto header_at = [&](std::size_t at) {
        return at >= size && at + size <= bytes.size() &&
               bytes.compare(at, magic.size(), magic) == 0;
    };
    std::size_t samples = size;
    while (header_at(samples)) samples += size;
    if (samples == size) return;
    bytes.erase(size, samples - size);
    if (header_at(bytes.size() - size)) bytes.resize(bytes.size() - size);
}

Error joined_sounds() noexcept {
    return {ErrorCode::unsupported,
            "the file is several sound files in a row; join them with a sound editor"};
}

/// Whether another file follows the chunks that come after `end`, where the samples end.
bool is_joined(std::string_view bytes, std::size_t end, const ChunkFormat& format) noexcept {
    while (end < bytes.size()) {
        // Some programs don't pad their last chunk, and libsndfile pads even a CAF's.
        const std::size_t padding = std::max<std::size_t>(format.alignment - 1, 1);
        if (contains(bytes.substr(end, padding + format.magic.size()), format.magic)) return true;
        end = (end + format.alignment - 1) / format.alignment * format.alignment;
        const std::string_view chunk = bytes.substr(std::min(end, bytes.size()));
        if (!starts_with_chunk(chunk, format)) break;
        const auto size = static_cast<std::size_t>(format.size.read(chunk));
        end += format.header() + size - std::min(size, format.counted_header);
    }
    return false;
}

Result<std::string_view> settle_chunks(std::string& bytes, const ChunkFormat& format) {
    constexpr std::uint64_t mp3_codec = 0x55;
    bool wraps_mp3 = false;
    std::size_t frame_size = 1;
    std::size_t long_sizes = 0; // where RF64 keeps them
    for (std::size_t at = format.first; at + format.header() <= bytes.size();) {
        const std::string_view chunk = std::string_view{bytes}.substr(at);
        const std::string_view contents = chunk.substr(format.header());
        SizeField field{at + format.size.at, format.size.width, format.size.big};
        if (chunk.starts_with(format.samples) ||
            (format.magic == "FORM" && chunk.starts_with("BODY"))) {
            if (long_sizes != 0) field = {long_sizes + 8, 8, false};
            // A program that was stopped, or couldn't seek, leaves the size of no samples.
            const std::size_t lead = std::min(format.lead, contents.size());
            const std::string_view rest = contents.substr(lead);
            const bool unwritten =
                field.read(bytes) <= format.counted_header + lead &&
                (rest.starts_with(format.magic) || !starts_with_chunk(rest, format));
            if (unwritten) drop_repeated_headers(bytes, at + format.header() + lead, format.magic);
            const std::size_t start = at + format.header() - format.counted_header;
            const bool whole_frames = format.counted_header == 0 && !wraps_mp3;
            const Result<void> whole =
                settle_size(bytes, field, start, unwritten, whole_frames ? frame_size : 1);
            if (!whole) return whole.error();
            const auto settled = static_cast<std::size_t>(field.read(bytes));
            if (is_joined(bytes, start + settled, format)) return joined_sounds();
            return std::string_view{bytes}.substr(start, wraps_mp3 ? settled : 0);
        }
        const std::uint64_t size = field.read(bytes) - format.counted_header;
        if (size > contents.size()) break;
        if (chunk.starts_with("fmt ") && size >= 14) {
            wraps_mp3 = format.magic == "RIFF" && little_endian(contents, 0, 2) == mp3_codec;
            frame_size = static_cast<std::size_t>(SizeField{12, 2, field.big}.read(contents));
        }
        if (format.magic == "RF64" && chunk.starts_with("ds64") && size >= 16)
            long_sizes = at + format.header();
        at += format.header() + static_cast<std::size_t>(size);
        at = (at + format.alignment - 1) / format.alignment * format.alignment;
    }
    return truncated();
}

/// The number after the last `label`, or 0.
std::uint64_t number_after(std::string_view text, std::string_view label) noexcept {
    const std::size_t at = text.rfind(label);
    if (at == std::string_view::npos) return 0;
    text.remove_prefix(at + label.size());
    std::uint64_t number = 0;
    std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
    return number;
}

/// A MIDI sample dump has a header and then packets, with 7 bits in each byte.
bool lacks_packets(std::string_view bytes, std::uint64_t frames) noexcept {
    const std::uint64_t per_packet = 120 / std::max((big_endian(bytes, 6, 1) + 6) / 7, 1U);
    return bytes.size() < 21 + (127 * ((frames + per_packet - 1) / per_packet));
}

} // namespace

Result<std::string_view> settle_sound_size(std::string& bytes) {
    for (const ChunkFormat& format : chunk_formats) {
        if (bytes.starts_with(format.magic)) return settle_chunks(bytes, format);
    }
    if (const bool big = bytes.starts_with(".snd"); big || bytes.starts_with("dns.")) {
        if (bytes.size() < 24) return truncated();
        const auto start = static_cast<std::size_t>(SizeField{4, 4, big}.read(bytes));
        if (start > bytes.size()) return truncated();
        const SizeField field{8, 4, big};
        const std::size_t samples = std::max<std::size_t>(start, 24);
        const Result<void> whole = settle_size(bytes, field, samples, field.read(bytes) == 0, 1);
        if (!whole) return whole.error();
        const std::size_t end = samples + static_cast<std::size_t>(field.read(bytes));
        if (bytes.compare(end, 4, bytes, 0, 4) == 0) return joined_sounds();
    }
    return std::string_view{};
}

Result<void> check_old_format(std::string_view bytes, int format, std::uint64_t frames,
                              std::string_view log) {
    const auto field = [bytes](std::size_t at, bool big) {
        return bytes.size() >= at + 4 ? SizeField{at, 4, big}.read(bytes) : ~std::uint64_t{0};
    };
    bool cut = false;
    switch (format & SF_FORMAT_TYPEMASK) {
    case SF_FORMAT_AVR:
        cut = field(26, true) > frames;
        break;
    case SF_FORMAT_MPC2K:
        cut = field(30, false) > frames;
        break;
    case SF_FORMAT_WVE:
        cut = field(18, true) > frames;
        break;
    case SF_FORMAT_NIST:
        cut = number_after(bytes.substr(0, 1024), "sample_count -i ") > frames;
        break;
    case SF_FORMAT_MAT5:
        cut = number_after(log, "Cols : ") > frames;
        break;
    case SF_FORMAT_SDS:
        cut = lacks_packets(bytes, frames);
        break;
    case SF_FORMAT_MAT4:
    case SF_FORMAT_PAF:
    case SF_FORMAT_VOC:
    case SF_FORMAT_XI:
        cut = contains(log, "to be truncated") || contains(log, "to be a truncated");
        break;
    default:
        break;
    }
    return cut ? truncated() : Result<void>{};
}

} // namespace ontic::detail

#include "bytes.hpp"
#include "sound_parts.hpp"

namespace ontic::detail {

namespace {

constexpr std::string_view flac_magic = "fLaC";

/// Where the metadata blocks end. They may hold anything, even another FLAC.
std::size_t flac_frames_start(std::string_view bytes) noexcept {
    std::size_t at = flac_magic.size();
    for (bool last = false; !last && at + 4 <= bytes.size();) {
        const std::uint32_t header = big_endian(bytes, at);
        last = (header >> 31U) != 0;
        at += 4 + (header & 0xFFFFFFU);
    }
    return at;
}

/// The size of the first file. The next starts with the magic and the header of a STREAMINFO.
std::size_t first_flac_size(std::string_view bytes) noexcept {
    constexpr std::uint32_t stream_info = 34; // its type is 0, and this is its size
    for (std::size_t at = bytes.find(flac_magic, flac_frames_start(bytes));
         at != std::string_view::npos; at = bytes.find(flac_magic, at + 1)) {
        const std::size_t block = at + flac_magic.size();
        if (block + 4 <= bytes.size() && (big_endian(bytes, block) & 0x7FFFFFFFU) == stream_info)
            return at;
    }
    return bytes.size();
}

} // namespace

SoundParts split_flac(std::string_view bytes) {
    SoundParts parts;
    while (!bytes.empty()) {
        const std::size_t size = first_flac_size(bytes);
        parts.push_back({std::string{without_last_id3(bytes.substr(0, size))}});
        bytes.remove_prefix(size);
    }
    return parts;
}

} // namespace ontic::detail

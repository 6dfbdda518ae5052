#include "bytes.hpp"
#include "sound_parts.hpp"

#include <array>
#include <optional>

namespace ontic::detail {

namespace {

constexpr std::size_t checksum_offset = 22;

std::uint32_t ogg_checksum(std::string_view page) noexcept {
    static constexpr std::array<std::uint32_t, 256> table = [] {
        std::array<std::uint32_t, 256> remainders = {};
        for (std::uint32_t byte = 0; byte < 256; ++byte) {
            std::uint32_t bits = byte << 24U;
            for (int i = 0; i < 8; ++i) bits = (bits << 1U) ^ ((bits >> 31U) * 0x04C11DB7U);
            remainders[byte] = bits;
        }
        return remainders;
    }();
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < page.size(); ++i) {
        const bool own = i >= checksum_offset && i < checksum_offset + 4;
        sum = (sum << 8U) ^ table[(sum >> 24U) ^ (own ? 0 : little_endian(page, i, 1))];
    }
    return sum;
}

struct OggPage {
    std::string_view bytes;
    std::uint32_t stream = 0;
    bool first = false;
    bool last = false;
    bool starts_sound = false;
    bool vorbis_order = false; ///< Of the sound that it starts.
};

/// Takes a page off `rest`.
Result<OggPage> next_page(std::string_view& rest) {
    constexpr std::size_t header = 27;
    if (rest.size() < header) return truncated();
    const std::size_t segments = little_endian(rest, header - 1, 1);
    std::size_t size = header + segments;
    if (rest.size() < size) return truncated();
    for (std::size_t i = 0; i < segments; ++i) size += little_endian(rest, header + i, 1);
    if (rest.size() < size) return truncated();

    const std::uint32_t flags = little_endian(rest, 5, 1);
    OggPage page{rest.substr(0, size), little_endian(rest, 14), (flags & 2U) != 0,
                 (flags & 4U) != 0};
    if (ogg_checksum(page.bytes) != little_endian(rest, checksum_offset))
        return malformed({"the Ogg is damaged: a page fails its checksum"});
    const std::string_view packet = page.bytes.substr(header + segments);
    const bool vorbis = packet.starts_with("\1vorbis");
    page.starts_sound = page.first && (vorbis || packet.starts_with("OpusHead"));
    // The other families of Opus are mono and stereo, ambisonics, and channels without a meaning.
    constexpr std::size_t opus_family = 18;
    page.vorbis_order = vorbis || (packet.size() > opus_family && packet[opus_family] == 1);
    rest.remove_prefix(size);
    return page;
}

/// Takes one link of a chain off `rest`: streams that begin together. Gives that of the sound.
Result<SoundPart> next_link(std::string_view& rest) {
    SoundPart sound;
    std::optional<std::uint32_t> sound_stream;
    bool past_first_pages = false;
    std::size_t open = 0;
    do {
        const Result<OggPage> page = next_page(rest);
        if (!page) return page.error();
        if (page->first && past_first_pages) return truncated();
        if (!page->first && open == 0)
            return malformed({"the Ogg is damaged: a stream lacks its first page"});
        past_first_pages = !page->first;
        if (page->first) ++open;
        if (page->last) --open;
        if (page->starts_sound) {
            if (sound_stream) {
                return Error{ErrorCode::unsupported,
                             "the Ogg has several sound tracks at once; export one of them"};
            }
            sound_stream = page->stream;
            sound.vorbis_order = page->vorbis_order;
        }
        if (page->stream == sound_stream) sound.bytes += page->bytes;
    } while (open != 0);
    if (!sound_stream) return Error{ErrorCode::unsupported, "the Ogg has no Vorbis or Opus stream"};
    return sound;
}

} // namespace

Result<SoundParts> split_ogg(std::string_view bytes) {
    constexpr std::string_view page_start{"OggS\0", 5};
    SoundParts parts;
    do {
        Result<SoundPart> link = next_link(bytes);
        if (!link) return std::move(link).error();
        parts.push_back(std::move(*link));
        // Taggers and downloads leave other bytes after a stream.
        while (const std::size_t tag = tag_size(bytes))
            bytes.remove_prefix(std::min(tag, bytes.size()));
        if (!page_start.starts_with(bytes))
            bytes.remove_prefix(std::min(bytes.find(page_start), bytes.size()));
    } while (!bytes.empty());
    return parts;
}

} // namespace ontic::detail

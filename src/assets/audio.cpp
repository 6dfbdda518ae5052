#include "bytes.hpp"
#include "files.hpp"

#include <ontic/assets/file_loader.hpp>
#include <ontic/core/guard.hpp>

#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <mutex>

// libsndfile plays what there is of a file that is cut short, and steps over a damaged Ogg page,
// so the container is checked first. That also keeps its other formats' parsers from seeing a file.

namespace ontic::detail {

namespace {

Result<void> check_wav(std::string_view bytes) {
    for (std::uint64_t at = 12; at + 8 <= bytes.size();) {
        const std::string_view chunk = bytes.substr(static_cast<std::size_t>(at));
        const std::uint32_t size = little_endian(chunk, 4);
        // A program that writes to a pipe can't know the size, and leaves all its bits set.
        if (chunk.starts_with("data") && (size <= chunk.size() - 8 || size == ~std::uint32_t{0}))
            return {};
        at += std::uint64_t{8} + size + (size & 1U);
    }
    return truncated();
}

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

Result<void> check_ogg(std::string_view rest) {
    constexpr std::size_t header = 27;
    constexpr std::uint32_t last_page = 4;
    for (bool ended = false; !ended || rest.starts_with("OggS");) {
        if (rest.size() < header) return truncated();
        const std::size_t segments = little_endian(rest, header - 1, 1);
        std::size_t size = header + segments;
        if (rest.size() < size) return truncated();
        for (std::size_t i = 0; i < segments; ++i) size += little_endian(rest, header + i, 1);
        if (rest.size() < size) return truncated();
        if (ogg_checksum(rest.substr(0, size)) != little_endian(rest, checksum_offset))
            return malformed({"the Ogg is damaged: a page fails its checksum"});
        ended = (little_endian(rest, 5, 1) & last_page) != 0;
        rest.remove_prefix(size);
    }
    return {};
}

struct MemoryFile {
    std::string_view bytes;
    sf_count_t position = 0;

    // Sound: libsndfile hands back the MemoryFile that it was given.
    static MemoryFile& of(void* self) noexcept { return *static_cast<MemoryFile*>(self); }

    static sf_count_t length(void* self) { return static_cast<sf_count_t>(of(self).bytes.size()); }
    static sf_count_t tell(void* self) { return of(self).position; }

    static sf_count_t seek(sf_count_t offset, int whence, void* self) {
        const sf_count_t from = whence == SEEK_SET   ? 0
                                : whence == SEEK_CUR ? tell(self)
                                                     : length(self);
        if (offset < -from || offset > SF_COUNT_MAX - from) return -1;
        return of(self).position = from + offset;
    }

    static sf_count_t read(void* out, sf_count_t wanted, void* self) {
        const sf_count_t count = std::min(wanted, length(self) - tell(self));
        if (count <= 0) return 0;
        std::memcpy(out, of(self).bytes.data() + tell(self), static_cast<std::size_t>(count));
        of(self).position += count;
        return count;
    }
};

Result<SNDFILE*> open_sound(MemoryFile& file, SF_INFO& info) {
    // libsndfile keeps the cause of a failed open in globals.
    static std::mutex opening;
    const std::lock_guard lock{opening};
    SF_VIRTUAL_IO input = {MemoryFile::length, MemoryFile::seek, MemoryFile::read, nullptr,
                           MemoryFile::tell};
    if (SNDFILE* sound = sf_open_virtual(&input, SFM_READ, &info, &file)) return sound;
    return malformed({"the sound can't be decoded: ", sf_strerror(nullptr)});
}

} // namespace

Result<AssetDocument> decode_audio(std::string&& bytes, AssetFiles& files) {
    const bool wav =
        bytes.starts_with("RIFF") && (bytes.size() < 12 || bytes.compare(8, 4, "WAVE") == 0);
    if (!wav && !bytes.starts_with("OggS")) return mistyped(bytes, "WAV or Ogg");
    if (Result<void> whole = wav ? check_wav(bytes) : check_ogg(bytes); !whole)
        return std::move(whole).error();

    MemoryFile file{bytes};
    SF_INFO info = {};
    const Result<SNDFILE*> sound = open_sound(file, info);
    if (!sound) return sound.error();
    const Guard close{[&] { sf_close(*sound); }};
    if (info.frames < 0 || info.frames == SF_COUNT_MAX || info.channels <= 0 ||
        info.samplerate <= 0)
        return malformed({"the sound has no valid length, rate or channels"});

    const auto frames = static_cast<std::uint64_t>(info.frames);
    const auto channels = static_cast<std::uint32_t>(info.channels);
    if (Result<void> room = files.output.spend(frames, channels * sizeof(float)); !room)
        return std::move(room).error();
    auto audio = std::make_shared<Audio>();
    audio->sample_rate = static_cast<std::uint32_t>(info.samplerate);
    audio->channels = channels;
    audio->samples.resize(static_cast<std::size_t>(frames * channels));
    if (frames != 0 && sf_readf_float(*sound, audio->samples.data(), info.frames) != info.frames)
        return malformed({"the sound is damaged: it has fewer samples than it says"});
    return AssetDocument{std::move(audio)};
}

} // namespace ontic::detail

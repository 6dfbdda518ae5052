#include "bytes.hpp"
#include "files.hpp"
#include "sound_parts.hpp"

#include <ontic/assets/file_loader.hpp>

#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <span>

namespace ontic::detail {

namespace {

struct MemoryFile {
    std::string_view bytes;
    bool hide_size = false;
    bool seem_empty = false;
    sf_count_t position = 0;

    // Sound: libsndfile hands back the MemoryFile that it was given.
    static MemoryFile& of(void* self) noexcept { return *static_cast<MemoryFile*>(self); }

    static sf_count_t length(void* self) { return static_cast<sf_count_t>(of(self).bytes.size()); }
    static sf_count_t told_length(void* self) { return of(self).seem_empty ? 0 : length(self); }
    static sf_count_t tell(void* self) { return of(self).position; }

    static sf_count_t seek(sf_count_t offset, int whence, void* self) {
        if (whence == SEEK_END && of(self).hide_size) return -1;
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

struct OpenedSound {
    SF_INFO info = {};
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sound{nullptr, sf_close};
    bool recognised = true;
    std::string fault; ///< If there is no `sound`.
};

OpenedSound open_sound(MemoryFile& file) {
    // libsndfile keeps the cause of a failed open in globals.
    static std::mutex opening;
    const std::lock_guard lock{opening};
    SF_VIRTUAL_IO input = {MemoryFile::told_length, MemoryFile::seek, MemoryFile::read, nullptr,
                           MemoryFile::tell};
    OpenedSound opened;
    opened.sound.reset(sf_open_virtual(&input, SFM_READ, &opened.info, &file));
    if (!opened.sound) {
        opened.recognised = sf_error(nullptr) != SF_ERR_UNRECOGNISED_FORMAT;
        opened.fault = sf_strerror(nullptr);
    }
    return opened;
}

/// Whether libsndfile knows the format, which it tells from the first bytes. For any other file
/// that isn't empty, it would open `._` and `.AppleDouble/` in the working directory.
bool is_sound(std::string_view bytes) {
    constexpr std::size_t magic_size = 12;
    if (bytes.size() < magic_size) return true; // it gives up before that
    // HTK is known by its size.
    if (big_endian(bytes, 8) == 0x20000 &&
        (std::uint64_t{2} * big_endian(bytes, 0)) + magic_size == bytes.size())
        return true;
    MemoryFile start{.bytes = bytes.substr(0, magic_size), .seem_empty = true};
    return open_sound(start).recognised;
}

Result<SoundParts> split_sound(std::string bytes) {
    std::size_t start = 0;
    while (bytes.compare(start, 3, "ID3") == 0 || bytes.compare(start, 8, "APETAGEX") == 0) {
        const std::size_t tag = tag_size(std::string_view{bytes}.substr(start));
        if (tag >= bytes.size() - start) return truncated();
        // Some padding is uncounted.
        start = std::min(bytes.find_first_not_of('\0', start + tag), bytes.size());
    }
    bytes.erase(0, start);
    const std::string_view type = file_type(bytes);
    if (type == "Ogg") return split_ogg(bytes);
    if (bytes.empty() || (!type.empty() && type != "WAV")) return mistyped(bytes, "a sound");
    if (is_mpeg(bytes)) return split_mpeg(bytes);
    if (!is_sound(bytes)) return mistyped(bytes, "a sound");
    if (bytes.starts_with("fLaC")) return split_flac(bytes);
    const Result<std::string_view> wrapped = settle_sound_size(bytes);
    if (!wrapped) return wrapped.error();
    if (!wrapped->empty()) return split_mpeg(*wrapped);
    SoundParts parts(1);
    parts.front().bytes = std::move(bytes);
    return parts;
}

std::string sound_layout(std::uint32_t channels, std::uint32_t rate) {
    return std::to_string(channels) + (channels == 1 ? " channel at " : " channels at ") +
           std::to_string(rate) + " Hz";
}

/// Appends all the samples. `frames` is SF_COUNT_MAX if the file doesn't tell.
Result<void> read_samples(SNDFILE* sound, sf_count_t frames, Budget& budget, Audio& audio) {
    const bool known = frames != SF_COUNT_MAX;
    const std::size_t frame_size = audio.channels * sizeof(float);
    if (known) {
        if (Result<void> room = budget.spend(static_cast<std::uint64_t>(frames), frame_size); !room)
            return room;
        if (audio.samples.empty())
            audio.samples.reserve(static_cast<std::size_t>(frames) * audio.channels);
    }
    std::vector<float> block(std::size_t{4096} * audio.channels);
    sf_count_t done = 0;
    while (done < frames) {
        const sf_count_t count =
            sf_readf_float(sound, block.data(), std::min<sf_count_t>(4096, frames - done));
        if (sf_error(sound) != SF_ERR_NO_ERROR)
            return malformed({"the sound is truncated or damaged: ", sf_strerror(sound)});
        if (count <= 0) break;
        if (!known) {
            if (Result<void> room = budget.spend(static_cast<std::uint64_t>(count), frame_size);
                !room)
                return room;
        }
        audio.samples.insert(audio.samples.end(), block.data(),
                             block.data() + (static_cast<std::size_t>(count) * audio.channels));
        done += count;
    }
    if (known && done != frames)
        return malformed({"the sound is truncated or damaged: it has fewer samples than it says"});
    return {};
}

/// Vorbis has the centre between left and right, and the LFE last. It defines up to 8 channels.
void vorbis_to_wav_order(std::span<float> samples, std::size_t channels) noexcept {
    constexpr std::size_t most = 8;
    // From 3 channels on: for each of a WAV's, its place in Vorbis.
    constexpr std::uint8_t places[][most] = {
        {0, 2, 1},          {0, 1, 2, 3},          {0, 2, 1, 3, 4},
        {0, 2, 1, 5, 3, 4}, {0, 2, 1, 6, 5, 3, 4}, {0, 2, 1, 7, 5, 6, 3, 4}};
    if (channels < 3 || channels > most) return;
    std::array<float, most> frame = {};
    for (; !samples.empty(); samples = samples.subspan(channels)) {
        std::ranges::copy(samples.first(channels), frame.begin());
        for (std::size_t i = 0; i < channels; ++i) samples[i] = frame[places[channels - 3][i]];
    }
}

Result<void> append_part(const SoundPart& part, Budget& budget, Audio& audio) {
    MemoryFile file{part.bytes, part.hide_size};
    const auto [info, sound, recognised, fault] = open_sound(file);
    if (!recognised) return mistyped(part.bytes, "a sound");
    if (!sound) return malformed({"the sound can't be decoded: ", fault});
    if (info.frames < 0 || info.channels <= 0 || info.samplerate <= 0)
        return malformed({"the sound has no valid length, rate or channels"});
    std::array<char, 2048> log = {};
    sf_command(sound.get(), SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size()));
    if (Result<void> whole = check_old_format(part.bytes, info.format,
                                              static_cast<std::uint64_t>(info.frames), log.data());
        !whole)
        return whole;

    const auto channels = static_cast<std::uint32_t>(info.channels);
    const auto rate = static_cast<std::uint32_t>(info.samplerate);
    if (audio.channels != 0 && (audio.channels != channels || audio.sample_rate != rate)) {
        return Error::join(ErrorCode::unsupported,
                           {"the sound changes from ",
                            sound_layout(audio.channels, audio.sample_rate), " to ",
                            sound_layout(channels, rate), "; convert it to one of them"});
    }
    audio.channels = channels;
    audio.sample_rate = rate;
    const std::size_t start = audio.samples.size();
    Result<void> read =
        read_samples(sound.get(), part.overestimated ? SF_COUNT_MAX : info.frames, budget, audio);
    if (read && part.vorbis_order)
        vorbis_to_wav_order(std::span{audio.samples}.subspan(start), channels);
    return read;
}

} // namespace

Result<AssetDocument> decode_audio(std::string&& bytes, AssetFiles& files) {
    const Result<SoundParts> parts = split_sound(std::move(bytes));
    if (!parts) return parts.error();
    auto audio = std::make_shared<Audio>();
    for (const SoundPart& part : *parts) {
        if (Result<void> read = append_part(part, files.output, *audio); !read)
            return std::move(read).error();
    }
    audio->samples.shrink_to_fit();
    return AssetDocument{std::move(audio)};
}

} // namespace ontic::detail

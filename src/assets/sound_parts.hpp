#pragma once

#include <ontic/core/result.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// libsndfile plays what there is of a file that is cut short, steps over a damaged Ogg page, and
// stops after the first of several streams, all without an error. So the container is read first,
// and libsndfile is given parts that it decodes to their end.

namespace ontic::detail {

struct SoundPart {
    std::string bytes;
    /// libsndfile would estimate the length from the size, and stop there.
    bool hide_size = false;
    /// libsndfile's estimate is known to be too long.
    bool overestimated = false;
    /// Its channels are in the order that Vorbis defines, which libsndfile keeps.
    bool vorbis_order = false;
};

using SoundParts = std::vector<SoundPart>;

/// The streams of a chained Ogg, without other kinds of stream or what lies between them.
Result<SoundParts> split_ogg(std::string_view bytes);

/// The FLAC files that were joined into this one.
SoundParts split_flac(std::string_view bytes);

/// Whether `bytes` starts with the header of a frame, or with padding and then frames.
bool is_mpeg(std::string_view bytes) noexcept;
/// The files that were joined into this one, without their tags.
Result<SoundParts> split_mpeg(std::string_view bytes);

/// Checks the size that a WAV, W64, AIFF, IFF, CAF or AU states for its samples. Writes it where
/// the file's maker couldn't. Leaves other formats alone. Gives the MP3 that a WAV wraps, if any.
Result<std::string_view> settle_sound_size(std::string& bytes);

/// Checks the length that a file of one of libsndfile's rarer formats states. The other arguments
/// are what libsndfile made of its header.
Result<void> check_old_format(std::string_view bytes, int format, std::uint64_t frames,
                              std::string_view log);

/// The size of the ID3 or APE tag that `bytes` starts with, or 0. It may be more than there is.
std::size_t tag_size(std::string_view bytes) noexcept;
/// Takes an ID3v1 tag off the end.
std::string_view without_last_id3(std::string_view bytes) noexcept;

} // namespace ontic::detail

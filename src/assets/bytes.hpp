#pragma once

#include <ontic/core/error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

// What the decoders share.

namespace ontic::detail::inline assets {

/// The little-endian number in `size` bytes. Precondition: they are all in `bytes`.
inline std::uint32_t little_endian(std::string_view bytes, std::size_t at,
                                   std::size_t size = 4) noexcept {
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < size; ++i)
        value |= std::uint32_t{static_cast<unsigned char>(bytes[at + i])} << (8 * i);
    return value;
}

/// Likewise.
inline std::uint32_t big_endian(std::string_view bytes, std::size_t at,
                                std::size_t size = 4) noexcept {
    std::uint32_t value = 0;
    for (const char byte : bytes.substr(at, size))
        value = (value << 8U) | static_cast<unsigned char>(byte);
    return value;
}

inline Error malformed(std::initializer_list<std::string_view> parts) noexcept {
    return Error::join(ErrorCode::bad_format, parts);
}

inline Error truncated() noexcept { return malformed({"the file is truncated"}); }

/// What a file is, by its first bytes. Empty if that isn't known.
inline std::string_view file_type(std::string_view bytes) noexcept {
    const std::string_view riff =
        bytes.starts_with("RIFF") && bytes.size() >= 12 ? bytes.substr(8, 4) : "";
    return bytes.starts_with("glTF")                       ? "GLB"
           : bytes.starts_with("\x89PNG")                  ? "PNG"
           : bytes.starts_with("\xFF\xD8")                 ? "JPEG"
           : bytes.starts_with("OggS")                     ? "Ogg"
           : riff == "WAVE"                                ? "WAV"
           : riff == "WEBP"                                ? "WebP"
           : bytes.starts_with("\xFF\xFE{")                ? "UTF-16 text"
           : bytes.starts_with("version https://git-lfs.") ? "a Git LFS pointer"
                                                           : "";
}

/// For a file that isn't `expected`. It says what the file is instead, if it knows.
inline Error mistyped(std::string_view bytes, std::string_view expected) noexcept {
    if (bytes.empty()) return malformed({"the file is empty"});
    const std::string_view found = file_type(bytes);
    return malformed({"the file is not ", expected, found.empty() ? "" : " but ", found});
}

/// A file's own text, as one line that is short enough for a message.
inline std::string shortened(std::string_view text) {
    constexpr std::size_t longest = 200;
    std::string line{text.substr(0, longest)};
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
    line.erase(line.find_last_not_of(' ') + 1);
    return text.size() > longest ? line + "..." : line;
}

} // namespace ontic::detail::inline assets

#pragma once

#include <ontic/core/error.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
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

inline Error malformed(std::initializer_list<std::string_view> parts) noexcept {
    return Error::join(ErrorCode::bad_format, parts);
}

inline Error truncated() noexcept { return malformed({"the file is truncated"}); }

/// For a file that isn't `expected`. It says what the file is instead, if it knows.
inline Error mistyped(std::string_view bytes, std::string_view expected) noexcept {
    if (bytes.empty()) return malformed({"the file is empty"});
    const std::string_view found = bytes.starts_with("glTF")       ? " but GLB"
                                   : bytes.starts_with("\x89PNG")  ? " but PNG"
                                   : bytes.starts_with("\xFF\xD8") ? " but JPEG"
                                   : bytes.starts_with("OggS")     ? " but Ogg"
                                   : bytes.starts_with("RIFF") && bytes.find("WAVE") == 8
                                       ? " but WAV"
                                       : "";
    return malformed({"the file is not ", expected, found});
}

} // namespace ontic::detail::inline assets

#pragma once

#include "io/document/document.hpp"

#include <cstddef>
#include <cstdint>
#include <string_view>

// What stands around a binary save's columns and contents.

namespace ontic::detail::io {

/// Its first byte is in no text, and its line ends show a transfer that has changed them.
inline constexpr std::string_view magic = "\x89ONTIC\r\n";

inline constexpr std::size_t version_offset = 8;
inline constexpr std::size_t size_offset = 12;
inline constexpr std::size_t contents_offset = 20;
inline constexpr std::size_t header_size = 28;
inline constexpr std::size_t checksum_size = 8;

/// Of all but the checksum's own bytes, which come last.
[[nodiscard]] std::uint64_t checksum(Bytes file) noexcept;

/// Makes the size and the checksum fit the other bytes. There must be room for both.
void seal(std::span<std::byte> file) noexcept;

/// Stands for a file's bytes. That of a text can be taken in parts, each a multiple of
/// `block_bytes` but the last, by passing on the digest so far.
[[nodiscard]] std::uint64_t digest_of(Bytes file) noexcept;
[[nodiscard]] std::uint64_t digest_of(std::string_view text, std::uint64_t so_far) noexcept;

} // namespace ontic::detail::io

#include "binary_frame.hpp"

#include "binary.hpp"
#include "platform/files.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace ontic::detail::io {

std::uint64_t checksum(Bytes file) noexcept {
    return XXH3_64bits(file.data(), file.size() - checksum_size);
}

void seal(std::span<std::byte> file) noexcept {
    store_bits(&file[size_offset], file.size(), 8);
    store_bits(file.last(checksum_size).data(), checksum(file), checksum_size);
}

std::uint64_t digest_of(Bytes file) noexcept {
    // A binary file ends in the checksum of the rest.
    return looks_binary(file) && file.size() >= checksum_size
               ? load_bits(file.last(checksum_size).data(), checksum_size)
               : digest_of(as_text(file), 0);
}

std::uint64_t digest_of(std::string_view text, std::uint64_t so_far) noexcept {
    for (std::size_t at = 0; at < text.size(); at += block_bytes)
        so_far = XXH3_64bits_withSeed(&text[at], std::min(block_bytes, text.size() - at), so_far);
    return so_far;
}

} // namespace ontic::detail::io

#include "binary_frame.hpp"

#include "packing.hpp"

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

} // namespace ontic::detail::io

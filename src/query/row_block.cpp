#include <ontic/query/detail/cursor.hpp>

#include <array>
#include <bit>
#include <cstring>

namespace ontic::detail {

namespace {

/// For each byte, the positions of its set bits and how many there are.
struct BitTable {
    std::array<std::array<std::uint8_t, 8>, 256> positions = {};
    std::array<std::uint8_t, 256> counts = {};
};

constexpr BitTable bit_table = [] {
    BitTable table;
    for (unsigned byte = 0; byte != 256; ++byte) {
        for (unsigned bits = byte; bits != 0; bits &= bits - 1) {
            table.positions[byte][table.counts[byte]++] =
                static_cast<std::uint8_t>(std::countr_zero(bits));
        }
    }
    return table;
}();

} // namespace

std::size_t RowBlock::list(std::uint8_t (&offsets)[span]) const noexcept {
    // Adding to eight offsets at once carries nothing over, whichever way the bytes are ordered.
    constexpr std::uint64_t eight_each = 0x0808080808080808ULL;
    std::size_t count = 0;
    for (std::size_t word = 0; word != std::size(matches); ++word) {
        std::uint64_t bits = matches[word];
        if (bits == 0) continue;
        std::uint64_t base = eight_each * 8 * word;
        for (int byte = 0; byte != 8; ++byte, bits >>= 8U, base += eight_each) {
            std::uint64_t eight = 0;
            std::memcpy(&eight, bit_table.positions[bits & 0xffU].data(), sizeof eight);
            eight += base;
            std::memcpy(offsets + count, &eight, sizeof eight);
            count += bit_table.counts[bits & 0xffU];
        }
    }
    return count;
}

} // namespace ontic::detail

#include "listed_rows.hpp"

#include <ontic/query/detail/cursor.hpp>

#include <array>
#include <bit>
#include <cstring>

namespace ontic::detail {

namespace {

/// For each byte, the positions of its set bits and how many there are.
struct BitTable {
    std::array<std::array<std::uint8_t, 8>, 256> positions = {};
    std::array<std::size_t, 256> counts = {};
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
    std::uint8_t* next = offsets;
    for (std::size_t word = 0; word != std::size(matches); ++word) {
        if (matches[word] == 0) continue;
        // Loading each byte takes fewer instructions than shifting it out.
        const auto* bytes = reinterpret_cast<const unsigned char*>(&matches[word]);
        std::uint64_t base = eight_each * 8 * word;
        for (int byte = 0; byte != 8; ++byte, base += eight_each) {
            const std::size_t bits =
                bytes[std::endian::native == std::endian::big ? 7 - byte : byte];
            std::uint64_t eight = 0;
            std::memcpy(&eight, bit_table.positions[bits].data(), sizeof eight);
            eight += base;
            std::memcpy(next, &eight, sizeof eight);
            next += bit_table.counts[bits];
        }
    }
    return static_cast<std::size_t>(next - offsets);
}

std::size_t end_of_matches(std::span<const QueryTerm> terms, const BlockColumn* columns,
                           std::size_t row, std::size_t last) noexcept {
    for (const QueryTerm& term : terms) {
        const BlockColumn& column = *columns++;
        if (column.presence == nullptr) continue;
        const std::uint64_t flip = term.match == Match::without ? 0 : all_rows;
        for (std::size_t from = row; from < last; from += word_rows) {
            if (const std::uint64_t lost = column.word(from) ^ flip)
                last = std::min(last, from + static_cast<std::size_t>(std::countr_zero(lost)));
        }
    }
    return last;
}

} // namespace ontic::detail

#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/entity.hpp>

#include <cstddef>
#include <cstdint>

// The way from a handle to a component: a record gives a chunk and a row, and the chunk gives a
// column. World keeps its entities so. A Lookup doesn't know its backend, but given these it can go
// that way without a call.

namespace ontic::detail {

inline constexpr std::uint32_t rows_a_word = 64;

/// Where an entity's row is: chunk (22 bits) and row (18). Chunk 0 is nowhere.
class Location {
public:
    static constexpr unsigned row_bits = 18;
    static constexpr std::uint32_t max_rows = 1U << row_bits;
    static constexpr std::uint32_t max_chunks = 1U << (EntityLayout::generation_shift - row_bits);

    constexpr Location() noexcept = default;
    ONTIC_INLINE constexpr Location(std::uint32_t chunk, std::uint32_t row) noexcept
        : bits_(std::uint64_t{chunk} << row_bits | row) {}

    /// For a stale handle this is at least `max_chunks`, so any bounds check turns it away.
    [[nodiscard]] ONTIC_INLINE std::uint64_t chunk() const noexcept { return bits_ >> row_bits; }
    [[nodiscard]] ONTIC_INLINE std::uint32_t row() const noexcept {
        return static_cast<std::uint32_t>(bits_) & (max_rows - 1);
    }
    ONTIC_INLINE explicit operator bool() const noexcept { return chunk() - 1 < max_chunks - 1; }

private:
    friend class EntityIndex;
    friend struct Records;
    std::uint64_t bits_ = 0;
};

/// One word a slot: its handle, or the one that it will have next, XOR its Location. Another XOR
/// with a handle both tests the generation and gives the Location.
struct Records {
    [[nodiscard]] ONTIC_INLINE bool covers(Entity entity) const noexcept {
        return EntityLayout::table_and_index(entity) < slots;
    }

    /// Precondition: `covers(entity)`.
    [[nodiscard]] ONTIC_INLINE Location locate(Entity entity) const noexcept {
        Location location;
        location.bits_ = words[EntityLayout::table_and_index(entity)] ^ entity.bits();
        return location;
    }

    std::uint64_t* words = nullptr;
    std::uint64_t slots = 0;
};

/// One column of one chunk, or none, in a single word: the address of its first cell, plus 1 if it
/// is optional. The presence words lie just below that address, running downwards.
class ColumnRef {
public:
    ColumnRef() noexcept = default;
    ONTIC_INLINE ColumnRef(std::byte* data, bool optional) noexcept
        : marked_(optional ? data + 1 : data) {}

    ONTIC_INLINE explicit operator bool() const noexcept { return marked_ != nullptr; }
    [[nodiscard]] ONTIC_INLINE bool optional() const noexcept {
        return (reinterpret_cast<std::uintptr_t>(marked_) & 1U) != 0;
    }
    [[nodiscard]] ONTIC_INLINE std::byte* data() const noexcept {
        return optional() ? marked_ - 1 : marked_;
    }

    /// The presence word that covers `row`. Precondition: `optional()`.
    [[nodiscard]] ONTIC_INLINE std::uint64_t& word(std::uint32_t row) const noexcept {
        // Sound: the chunk has a word below the cells for each 64 rows of its capacity.
        return *(reinterpret_cast<std::uint64_t*>(marked_ - 1) - 1 - row / rows_a_word);
    }
    [[nodiscard]] ONTIC_INLINE static std::uint64_t bit(std::uint32_t row) noexcept {
        return std::uint64_t{1} << (row % rows_a_word);
    }

    [[nodiscard]] ONTIC_INLINE bool holds(std::uint32_t row) const noexcept {
        return optional() ? (word(row) & bit(row)) != 0 : marked_ != nullptr;
    }

    friend bool operator==(ColumnRef, ColumnRef) noexcept = default;

private:
    std::byte* marked_ = nullptr;
};

/// One type's column in each chunk.
struct ColumnList {
    /// `chunk` may be any Location's.
    [[nodiscard]] ONTIC_INLINE ColumnRef at(std::uint64_t chunk) const noexcept {
        return chunk < count ? first[chunk] : ColumnRef{};
    }

    const ColumnRef* first = nullptr;
    std::uint64_t count = 0;
};

inline constexpr Records no_records;

} // namespace ontic::detail

namespace ontic {

/// For a type whose columns are plain arrays of it. By default it covers no handle.
struct RowDirectory {
    /// Null if the entity is dead or has none. Precondition: `records->covers(entity)`.
    template <class C>
    [[nodiscard]] ONTIC_INLINE C* find(Entity entity) const noexcept {
        const detail::Location location = records->locate(entity);
        const detail::ColumnRef column = columns.at(location.chunk());
        if (column.optional() || !column) [[unlikely]] {
            if (!column.holds(location.row())) return nullptr;
        }
        return reinterpret_cast<C*>(column.data()) + location.row(); // Sound: it is C's column.
    }

    /// No copy, since a queued spawn can move the words.
    const detail::Records* records = &detail::no_records;
    detail::ColumnList columns;
};

} // namespace ontic

#pragma once

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/table/detail/memory.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

// Storage families: how a table keeps its rows, and how it finds one by id.

namespace ontic {

/// What a `Table` needs of a family.
///
///     capacity   0 to grow on the heap; otherwise that many rows, inside the table itself
///     stable     true if rows never move, so that removing one leaves a hole for a later insert
///     Ids        a copyable map from id to row, whose moved-from state is empty:
///       reserve(n)      makes sure that the next n calls of add succeed
///       add(row)        a new id; it is not null, and its bits 32 to 39 are 0
///       find(id)        the row, or nothing for any id that isn't in the map
///       move(id, row)   the id is now at this row
///       remove(id)      it should never be given out again
template <class F>
concept Family = std::copyable<typename F::Ids> && std::default_initializable<typename F::Ids> &&
                 requires(typename F::Ids& ids, Entity id, std::uint32_t row, std::size_t count) {
                     { F::capacity } -> std::convertible_to<std::size_t>;
                     { F::stable } -> std::convertible_to<bool>;
                     { ids.reserve(count) } -> std::same_as<Result<void>>;
                     { ids.add(row) } -> std::same_as<Entity>;
                     { std::as_const(ids).find(id) } -> std::same_as<std::optional<std::uint32_t>>;
                     ids.move(id, row);
                     ids.remove(id);
                 };

namespace detail {

ONTIC_COLD Error table_is_full() noexcept;
[[noreturn]] ONTIC_COLD void fail_allocation();

/// Generational ids. A slot whose generation is used up is retired.
template <std::size_t Capacity, std::uint32_t MaxGeneration = EntityLayout::max_generation>
class SlotIds {
public:
    SlotIds() noexcept = default;
    SlotIds(const SlotIds& other) {
        if (other.state_.slots != 0 && !records_.grow(other.state_.slots, 0)) fail_allocation();
        copy_records(other);
        if constexpr (Capacity == 0) state_.capacity = state_.slots;
    }
    SlotIds(SlotIds&& other) noexcept { take(other); }
    SlotIds& operator=(SlotIds other) noexcept {
        take(other);
        return *this;
    }
    ~SlotIds() = default;

    ONTIC_INLINE Result<void> reserve(std::size_t count) noexcept {
        if (count <= std::size_t{state_.free} + (state_.capacity - state_.slots)) [[likely]] {
            return {};
        }
        return grow(count - state_.free);
    }

    ONTIC_INLINE Entity add(std::uint32_t row) noexcept {
        std::uint32_t slot = state_.next_free;
        std::uint32_t generation = 0;
        if (state_.free != 0) {
            --state_.free;
            state_.next_free = records_.at(slot)->row;
            generation = records_.at(slot)->generation & ~vacant;
        } else {
            slot = state_.slots++;
        }
        *records_.at(slot) = {generation, row};
        return EntityLayout::make(slot, generation);
    }

    [[nodiscard]] ONTIC_INLINE std::optional<std::uint32_t> find(Entity id) const noexcept {
        if (EntityLayout::table_and_index(id) >= state_.slots) return std::nullopt;
        const Record record = *records_.at(EntityLayout::index(id));
        if (record.generation != EntityLayout::generation(id)) return std::nullopt;
        return record.row;
    }

    ONTIC_INLINE void move(Entity id, std::uint32_t row) noexcept {
        records_.at(EntityLayout::index(id))->row = row;
    }

    ONTIC_INLINE void remove(Entity id) noexcept {
        Record& record = *records_.at(EntityLayout::index(id));
        const bool retires = record.generation == MaxGeneration;
        record = {(record.generation + 1) | vacant, state_.next_free};
        if (retires) return;
        state_.next_free = EntityLayout::index(id);
        ++state_.free;
    }

private:
    static constexpr std::uint32_t vacant = 1U << 31U; ///< Beyond any handle's generation.

    struct Record {
        std::uint32_t generation;
        std::uint32_t row; ///< Or the next free slot.
    };
    struct State {
        std::uint32_t slots = 0;
        std::uint32_t capacity = Capacity;
        std::uint32_t free = 0;
        std::uint32_t next_free = 0;
    };

    ONTIC_NOINLINE Result<void> grow(std::size_t fresh) noexcept {
        constexpr std::uint64_t most = EntityLayout::max_slots;
        if (Capacity != 0 || fresh > most - state_.slots) return table_is_full();
        std::uint64_t wanted = std::uint64_t{state_.capacity} * 2;
        if (wanted < state_.slots + fresh) wanted = state_.slots + fresh;
        const auto capacity = static_cast<std::uint32_t>(wanted < most ? wanted : most);
        if (!records_.grow(capacity, state_.slots)) return out_of_memory();
        state_.capacity = capacity;
        return {};
    }

    void copy_records(const SlotIds& other) noexcept {
        state_ = other.state_;
        for (std::uint32_t slot = 0; slot != state_.slots; ++slot)
            *records_.at(slot) = *other.records_.at(slot);
    }

    void take(SlotIds& other) noexcept {
        if constexpr (Capacity == 0) {
            records_.swap(other.records_);
            state_ = other.state_;
        } else {
            copy_records(other);
        }
        other.state_ = {};
    }

    typename Memory<Capacity, false>::template Cells<Record> records_;
    State state_;
};

/// Ids from a counter, in a hash table.
class CountedIds {
public:
    CountedIds() noexcept;
    CountedIds(const CountedIds& other);
    CountedIds(CountedIds&& other) noexcept;
    CountedIds& operator=(CountedIds other) noexcept;
    ~CountedIds() = default;

    Result<void> reserve(std::size_t count);
    Entity add(std::uint32_t row) noexcept;
    [[nodiscard]] std::optional<std::uint32_t> find(Entity id) const noexcept;
    void move(Entity id, std::uint32_t row) noexcept;
    void remove(Entity id) noexcept;

private:
    HashTable rows_;
    std::uint64_t given_ = 0;
};

} // namespace detail

/// Rows side by side, behind generational ids. Removing one moves the last into its place.
struct Dense {
    static constexpr std::size_t capacity = 0;
    static constexpr bool stable = false;
    using Ids = detail::SlotIds<0>;
};

/// Rows that never move, so a pointer to a field is good until its row is removed.
struct Arena {
    static constexpr std::size_t capacity = 0;
    static constexpr bool stable = true;
    using Ids = detail::SlotIds<0>;
};

/// Like `Dense`, but ids count up and are found by hashing, so a removed row leaves nothing behind.
struct Hashed {
    static constexpr std::size_t capacity = 0;
    static constexpr bool stable = false;
    using Ids = detail::CountedIds;
};

/// Like `Dense`, with room for `N` rows inside the table and no use of the heap.
template <std::uint32_t N>
struct Fixed {
    static_assert(N != 0, "ontic: a Fixed table needs room for at least one row");
    static constexpr std::size_t capacity = N;
    static constexpr bool stable = false;
    using Ids = detail::SlotIds<N>;
};

} // namespace ontic

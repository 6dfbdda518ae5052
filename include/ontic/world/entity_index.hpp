#pragma once

#include <ontic/core/config.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>

namespace ontic::detail {

/// Where an entity's row is: chunk (26 bits) and row (14). Chunk 0 is nowhere.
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
    std::uint64_t bits_ = 0;
};

struct HandleLimits {
    std::uint32_t slots = EntityLayout::max_slots;
    std::uint32_t generation = EntityLayout::max_generation; ///< The highest that a slot reaches.
};

/// Hands out generational handles and maps each to its Location, in 12 bytes a slot.
///
/// A record is one word: the slot's generation where a handle has it, and the Location below. Free
/// slots are a stack of their own, with room for every slot: releasing never allocates, and unlike
/// a list threaded through the records, reuse doesn't wait on one cache miss after another. A slot
/// whose generation is used up is retired, so a dead handle never comes alive.
///
/// The state is two flat arrays with no pointers in them, so `assign` can rewind it.
class EntityIndex {
public:
    EntityIndex(std::pmr::memory_resource* memory, HandleLimits limits) noexcept
        : limits_(limits), memory_(memory) {}
    EntityIndex(EntityIndex&& other) noexcept;
    EntityIndex& operator=(EntityIndex&&) = delete;
    ~EntityIndex();

    /// Becomes a copy of `other`, which then hands out the same handles in the same order.
    Result<void> assign(const EntityIndex& other);

    [[nodiscard]] ONTIC_INLINE Location locate(Entity entity) const noexcept {
        const std::uint64_t slot = EntityLayout::table_and_index(entity);
        Location location;
        if (slot < slots_) [[likely]] {
            location.bits_ = records_[slot] ^ (entity.bits() ^ slot);
        }
        return location;
    }

    /// Where a handle is that has been acquired but has no row yet. It counts as nowhere.
    static constexpr Location reserved{0, 1};
    [[nodiscard]] bool is_reserved(Entity entity) const noexcept {
        return locate(entity).bits_ == reserved.bits_;
    }

    [[nodiscard]] ONTIC_INLINE bool has_room() const noexcept {
        return free_count_ != 0 || slots_ != capacity_;
    }

    /// Makes sure that `count` more handles can be acquired.
    Result<void> reserve(std::size_t count);

    /// Precondition: `has_room()`.
    ONTIC_INLINE Entity acquire(Location location) noexcept {
        std::uint64_t generation = 0;
        std::uint32_t slot = 0;
        if (free_count_ != 0) {
            slot = free_[--free_count_];
            generation = records_[slot];
        } else {
            slot = slots_++;
        }
        records_[slot] = generation | location.bits_;
        return Entity::from_bits(generation | slot);
    }

    /// The same for the rows from `first` on, for which room has been reserved.
    void acquire(Location first, std::span<Entity> entities) noexcept;

    /// Precondition, here and below: `entity` was acquired and has not been released.
    ONTIC_INLINE void relocate(Entity entity, Location location) noexcept {
        const std::uint32_t slot = EntityLayout::index(entity);
        records_[slot] = (entity.bits() ^ slot) | location.bits_;
    }

    ONTIC_INLINE void release(Entity entity) noexcept {
        const std::uint32_t slot = EntityLayout::index(entity);
        const std::uint32_t generation = EntityLayout::generation(entity);
        if (generation == limits_.generation) [[unlikely]] {
            relocate(entity, {});
            ++retired_;
            return;
        }
        records_[slot] = std::uint64_t{generation + 1} << EntityLayout::generation_shift;
        free_[free_count_++] = slot;
    }

    /// The handles that have been acquired and not released.
    [[nodiscard]] std::size_t size() const noexcept { return slots_ - free_count_ - retired_; }

    /// Slots are never given back, because their generations keep dead handles dead.
    Result<void> shrink_to_fit();

private:
    Result<void> reallocate(std::uint32_t capacity);
    void deallocate() noexcept;

    std::uint64_t* records_ = nullptr;
    std::uint32_t* free_ = nullptr; ///< In the same allocation, after the records.
    std::uint32_t slots_ = 0;
    std::uint32_t capacity_ = 0;
    std::uint32_t free_count_ = 0;
    std::uint32_t retired_ = 0;
    HandleLimits limits_;
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail

#pragma once

#include <ontic/backend/detail/directory.hpp>
#include <ontic/core/detail/config.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>

namespace ontic::detail {

struct HandleLimits {
    std::uint32_t slots = EntityLayout::max_slots;
    std::uint32_t generation = EntityLayout::max_generation; ///< The highest that a slot reaches.
};

/// Hands out generational handles and maps each to its Location, in 12 bytes a slot.
///
/// Free slots are a stack of their own, with room for every slot: releasing never allocates, and
/// unlike a list threaded through the records, reuse doesn't wait on one cache miss after another.
/// A slot whose generation is used up is retired, so a dead handle never comes alive.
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
        if (!records_.covers(entity)) [[unlikely]] {
            return {};
        }
        return records_.locate(entity);
    }
    [[nodiscard]] const Records& records() const noexcept { return records_; }

    /// Where a handle is that has been acquired but has no row yet. It counts as nowhere.
    static constexpr Location reserved{0, 1};
    [[nodiscard]] bool is_reserved(Entity entity) const noexcept {
        return locate(entity).bits_ == reserved.bits_;
    }

    [[nodiscard]] ONTIC_INLINE bool has_room() const noexcept {
        return free_count_ != 0 || records_.slots != capacity_;
    }

    /// Makes sure that `count` more handles can be acquired.
    Result<void> reserve(std::size_t count);

    /// Precondition: `has_room()`.
    ONTIC_INLINE Entity acquire(Location location) noexcept {
        std::uint64_t handle = records_.slots;
        if (free_count_ != 0) {
            const std::uint32_t top = --free_count_;
            handle = records_.words[free_[top]];
            records_.words[free_[top]] = handle ^ location.bits_;
            // Free slots lie anywhere, and spawns tend to come in numbers.
            if (top >= lookahead) [[likely]] {
                ONTIC_PREFETCH(records_.words + free_[top - lookahead]);
            }
        } else {
            ++records_.slots;
            records_.words[handle] = handle ^ location.bits_;
        }
        return Entity::from_bits(handle);
    }

    /// The same for the rows from `first` on, for which room has been reserved.
    void acquire(Location first, std::span<Entity> entities) noexcept;

    /// Precondition, here and below: `entity` was acquired and has not been released.
    ONTIC_INLINE void relocate(Entity entity, Location location) noexcept {
        records_.words[EntityLayout::index(entity)] = entity.bits() ^ location.bits_;
    }

    ONTIC_INLINE void release(Entity entity) noexcept {
        const std::uint32_t slot = EntityLayout::index(entity);
        const std::uint32_t generation = EntityLayout::generation(entity);
        if (generation == limits_.generation) [[unlikely]] {
            relocate(entity, {});
            ++retired_;
            return;
        }
        records_.words[slot] = entity.bits() + (std::uint64_t{1} << EntityLayout::generation_shift);
        free_[free_count_++] = slot;
    }

    /// If all slots are free, has them reused from the lowest up: the next level then finds its
    /// records side by side, in whatever order the last one's entities died. It is only for speed,
    /// and leaves what lies under a run of slots that are in place already.
    ONTIC_INLINE void restart_if_empty() noexcept {
        if (free_count_ == records_.slots) order_free_slots();
    }

    /// The handles that have been acquired and not released.
    [[nodiscard]] std::size_t size() const noexcept { return slots() - free_count_ - retired_; }

    /// Slots are never given back, because their generations keep dead handles dead.
    Result<void> shrink_to_fit();

private:
    static constexpr std::uint32_t lookahead = 16;

    [[nodiscard]] std::uint32_t slots() const noexcept {
        return static_cast<std::uint32_t>(records_.slots);
    }
    void order_free_slots() noexcept;
    Result<void> reallocate(std::uint32_t capacity);
    void deallocate() noexcept;

    Records records_;
    std::uint32_t* free_ = nullptr; ///< In the same allocation, after the records.
    std::uint32_t capacity_ = 0;
    std::uint32_t free_count_ = 0;
    std::uint32_t retired_ = 0;
    HandleLimits limits_;
    std::pmr::memory_resource* memory_;
    struct {
        std::size_t bytes, alignment;
    } block_ = {}; ///< What was allocated.
};

} // namespace ontic::detail

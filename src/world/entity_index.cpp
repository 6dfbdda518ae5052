#include "../core/pages.hpp"

#include <ontic/core/guard.hpp>
#include <ontic/world/entity_index.hpp>

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

constexpr std::size_t bytes_a_slot = sizeof(std::uint64_t) + sizeof(std::uint32_t);
constexpr std::size_t first_capacity = 32;

} // namespace

EntityIndex::EntityIndex(EntityIndex&& other) noexcept
    : records_(std::exchange(other.records_, nullptr)), free_(std::exchange(other.free_, nullptr)),
      slots_(std::exchange(other.slots_, 0)), capacity_(std::exchange(other.capacity_, 0)),
      free_count_(std::exchange(other.free_count_, 0)), retired_(std::exchange(other.retired_, 0)),
      limits_(other.limits_), memory_(other.memory_) {}

EntityIndex::~EntityIndex() { deallocate(); }

Result<void> EntityIndex::assign(const EntityIndex& other) {
    if (this == &other) return {};
    if (capacity_ < other.slots_ || capacity_ > other.limits_.slots) {
        EntityIndex fresh{memory_, other.limits_};
        if (auto room = fresh.reallocate(other.capacity_); !room) return room;
        std::swap(records_, fresh.records_);
        std::swap(free_, fresh.free_);
        std::swap(capacity_, fresh.capacity_);
    }
    std::copy_n(other.records_, other.slots_, records_);
    std::copy_n(other.free_, other.free_count_, free_);
    slots_ = other.slots_;
    free_count_ = other.free_count_;
    retired_ = other.retired_;
    limits_ = other.limits_;
    return {};
}

void EntityIndex::acquire(Location first, std::span<Entity> entities) noexcept {
    std::size_t i = 0;
    for (; i != entities.size() && free_count_ != 0; ++i, ++first.bits_)
        entities[i] = acquire(first);
    std::uint64_t* const records = records_;
    std::uint64_t slot = slots_;
    slots_ += static_cast<std::uint32_t>(entities.size() - i);
    for (; i != entities.size(); ++i, ++slot) {
        records[slot] = first.bits_++;
        entities[i] = Entity::from_bits(slot);
    }
}

Result<void> EntityIndex::reserve(std::size_t count) {
    if (count <= std::size_t{free_count_} + (capacity_ - slots_)) return {};
    const std::size_t fresh = count - free_count_;
    if (fresh > limits_.slots - slots_) {
        return Error{ErrorCode::out_of_capacity, "the World has no more handles to give"};
    }
    const auto wanted = std::max<std::uint64_t>({slots_ + fresh, capacity_ * 2ULL, first_capacity});
    Result<void> grown =
        reallocate(static_cast<std::uint32_t>(std::min<std::uint64_t>(wanted, limits_.slots)));
    if (grown) expect_writes(records_ + slots_, fresh * sizeof *records_);
    return grown;
}

Result<void> EntityIndex::shrink_to_fit() {
    return capacity_ == slots_ ? Result<void>{} : reallocate(slots_);
}

Result<void> EntityIndex::reallocate(std::uint32_t capacity) {
    if (std::size_t{capacity} * bytes_a_slot / bytes_a_slot != capacity) return out_of_memory();
    return catch_bad_alloc([&] {
        std::uint64_t* records = nullptr;
        std::uint32_t* free = nullptr;
        if (capacity != 0) {
            records = static_cast<std::uint64_t*>(memory_->allocate(capacity * bytes_a_slot));
            free = reinterpret_cast<std::uint32_t*>(records + capacity);
            std::copy_n(records_, slots_, records);
            std::copy_n(free_, free_count_, free);
        }
        deallocate();
        records_ = records;
        free_ = free;
        capacity_ = capacity;
    });
}

void EntityIndex::deallocate() noexcept {
    if (records_ != nullptr) memory_->deallocate(records_, capacity_ * bytes_a_slot);
}

} // namespace ontic::detail

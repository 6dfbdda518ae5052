#include "core/pages.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/entity_index.hpp>

#include <algorithm>
#include <iterator>
#include <utility>

namespace ontic::detail {

namespace {

constexpr std::size_t bytes_a_slot = sizeof(std::uint64_t) + sizeof(std::uint32_t);
constexpr std::size_t first_capacity = 32;

} // namespace

EntityIndex::EntityIndex(EntityIndex&& other) noexcept
    : records_(std::exchange(other.records_, {})), free_(std::exchange(other.free_, nullptr)),
      capacity_(std::exchange(other.capacity_, 0)),
      free_count_(std::exchange(other.free_count_, 0)), retired_(std::exchange(other.retired_, 0)),
      limits_(other.limits_), memory_(other.memory_), block_(other.block_) {}

EntityIndex::~EntityIndex() { deallocate(); }

Result<void> EntityIndex::assign(const EntityIndex& other) {
    if (this == &other) return {};
    if (capacity_ < other.slots() || capacity_ > other.limits_.slots) {
        EntityIndex fresh{memory_, other.limits_};
        if (auto room = fresh.reallocate(other.capacity_); !room) return room;
        std::swap(records_.words, fresh.records_.words);
        std::swap(free_, fresh.free_);
        std::swap(capacity_, fresh.capacity_);
        std::swap(block_, fresh.block_);
    }
    std::copy_n(other.records_.words, other.slots(), records_.words);
    std::copy_n(other.free_, other.free_count_, free_);
    records_.slots = other.records_.slots;
    free_count_ = other.free_count_;
    retired_ = other.retired_;
    limits_ = other.limits_;
    return {};
}

void EntityIndex::acquire(Location first, std::span<Entity> entities) noexcept {
    std::size_t i = 0;
    for (; i != entities.size() && free_count_ != 0; ++i, ++first.bits_)
        entities[i] = acquire(first);
    std::uint64_t* const records = records_.words;
    std::uint64_t slot = slots();
    records_.slots += entities.size() - i;
    for (; i != entities.size(); ++i, ++slot) {
        records[slot] = slot ^ first.bits_++;
        entities[i] = Entity::from_bits(slot);
    }
}

void EntityIndex::order_free_slots() noexcept {
    // Goes down the stack only as far as it is out of order, and so pays for itself. The top
    // `count` are always the lowest `count` slots when it stops.
    constexpr std::uint32_t convincing_run = 16;
    const auto top = std::make_reverse_iterator(free_ + free_count_);
    std::uint32_t count = 0;
    for (std::uint32_t end = 0, run = 0; count != free_count_ && run != convincing_run; ++count) {
        run = end == count && top[count] == count ? run + 1 : 0;
        end = std::max(end, top[count] + 1);
        if (end > free_count_ / 2 + convincing_run) { // Ordering all is cheaper than looking on.
            count = free_count_;
            break;
        }
    }
    for (std::uint32_t slot = 0; slot != count; ++slot) top[slot] = slot;
}

Result<void> EntityIndex::reserve(std::size_t count) {
    if (count <= std::size_t{free_count_} + (capacity_ - slots())) return {};
    const std::size_t fresh = count - free_count_;
    if (fresh > limits_.slots - slots()) {
        return Error{ErrorCode::out_of_capacity, "the World has no more handles to give"};
    }
    const auto wanted =
        std::max<std::uint64_t>({slots() + fresh, capacity_ * 2ULL, first_capacity});
    Result<void> grown =
        reallocate(static_cast<std::uint32_t>(std::min<std::uint64_t>(wanted, limits_.slots)));
    if (grown) expect_writes(records_.words + slots(), fresh * sizeof *records_.words);
    return grown;
}

Result<void> EntityIndex::shrink_to_fit() {
    return capacity_ == slots() ? Result<void>{} : reallocate(slots());
}

Result<void> EntityIndex::reallocate(std::uint32_t capacity) {
    if (std::size_t{capacity} * bytes_a_slot / bytes_a_slot != capacity) return out_of_memory();
    return catch_bad_alloc([&] {
        std::uint64_t* records = nullptr;
        std::uint32_t* free = nullptr;
        Extent extent =
            align_to_pages({capacity * bytes_a_slot, alignof(std::max_align_t)}, *memory_);
        if (capacity != 0) {
            records = static_cast<std::uint64_t*>(allocate_pages(*memory_, extent));
            free = reinterpret_cast<std::uint32_t*>(records + capacity);
            std::copy_n(records_.words, slots(), records);
            std::copy_n(free_, free_count_, free);
        }
        deallocate();
        records_.words = records;
        free_ = free;
        capacity_ = capacity;
        block_ = {extent.bytes, extent.alignment};
    });
}

void EntityIndex::deallocate() noexcept {
    if (records_.words == nullptr) return;
    deallocate_pages(*memory_, records_.words, {block_.bytes, block_.alignment});
}

} // namespace ontic::detail

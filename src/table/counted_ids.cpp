#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/table/family.hpp>

#include <memory>

// `mix` is a bijection, so an id's mixed bits are both its hash and its key. The table's values are
// pointers that can't be null, and stand for the row plus 1.

namespace ontic::detail {

namespace {

constexpr std::uint64_t most_ids = (std::uint64_t{1} << 56U) - 1;

void* as_value(std::uint32_t row) noexcept {
    return reinterpret_cast<void*>(std::uintptr_t{row} + 1); // NOLINT(performance-no-int-to-ptr)
}

} // namespace

CountedIds::CountedIds() noexcept : rows_(std::pmr::new_delete_resource()) {}
CountedIds::CountedIds(const CountedIds& other) = default;
CountedIds::CountedIds(CountedIds&& other) noexcept = default;

CountedIds& CountedIds::operator=(CountedIds other) noexcept {
    std::destroy_at(&rows_);
    std::construct_at(&rows_, std::move(other.rows_));
    given_ = other.given_;
    return *this;
}

Result<void> CountedIds::reserve(std::size_t count) {
    if (count > most_ids - given_ || count > EntityLayout::max_slots) return table_is_full();
    return catch_bad_alloc([&] { rows_.reserve(count); });
}

Entity CountedIds::add(std::uint32_t row) noexcept {
    const std::uint64_t number = given_++;
    const Entity id = EntityLayout::make(static_cast<std::uint32_t>(number),
                                         static_cast<std::uint32_t>(number >> 32U));
    rows_.insert(mix(id.bits()), nullptr, as_value(row));
    return id;
}

std::optional<std::uint32_t> CountedIds::find(Entity id) const noexcept {
    const HashTable::Entry* entry = rows_.find(mix(id.bits()));
    if (entry == nullptr) return std::nullopt;
    return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(entry->value) - 1);
}

void CountedIds::move(Entity id, std::uint32_t row) noexcept {
    if (HashTable::Entry* entry = rows_.find(mix(id.bits()))) entry->value = as_value(row);
}

void CountedIds::remove(Entity id) noexcept {
    if (HashTable::Entry* entry = rows_.find(mix(id.bits()))) rows_.erase(*entry);
}

} // namespace ontic::detail

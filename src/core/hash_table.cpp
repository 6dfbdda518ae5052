#include "pages.hpp"

#include <ontic/core/detail/hash_table.hpp>

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

namespace ontic::detail {

namespace {

/// At most a quarter full, so that nearly every lookup ends at its first, inlined probe.
constexpr std::size_t usual_spread = 4;

std::size_t capacity_for(std::size_t entries, std::size_t spread = usual_spread) noexcept {
    return std::bit_ceil(std::max<std::size_t>(entries * spread, 32));
}

} // namespace

HashTable::HashTable(std::pmr::memory_resource* memory) noexcept : none_{memory, nullptr, 0} {}

HashTable::HashTable(const HashTable& other) : HashTable(other.allocator().resource()) {
    if (other.size() != 0) rehash(std::min(other.mask_ + 1, capacity_for(other.size())));
    for (std::size_t i = 0; i <= other.mask_; ++i) {
        if (other.entries_[i].value != nullptr) place(other.entries_[i]);
    }
}

HashTable::HashTable(HashTable&& other) noexcept
    : mask_(std::exchange(other.mask_, 0)), none_(other.none_) {
    other.none_.hash = 0;
    if (mask_ != 0) entries_ = std::exchange(other.entries_, &other.none_);
}

HashTable::~HashTable() { reset(); }

std::pmr::polymorphic_allocator<HashTable::Entry> HashTable::allocator() const noexcept {
    // Sound: the constructor put a mutable resource there.
    return static_cast<std::pmr::memory_resource*>(const_cast<void*>(none_.key));
}

void* HashTable::find_type(const TypeInfo& type) const noexcept {
    const Entry* found =
        find(type.signature, [&](const Entry& entry) { return entry.key == &type; });
    if (found == nullptr) {
        found = find(type.signature, [&](const Entry& entry) {
            return same_type(*static_cast<const TypeInfo*>(entry.key), type);
        });
    }
    return found != nullptr ? found->value : nullptr;
}

void* HashTable::search_address(std::uint64_t hash, const void* key) const noexcept {
    const Entry* found = find(hash, [&](const Entry& entry) { return entry.key == key; });
    return found != nullptr ? found->value : nullptr;
}

void HashTable::reserve(std::size_t count) { reserve(count, usual_spread); }

void HashTable::reserve(std::size_t count, std::size_t spread) {
    if ((size() + count) * spread > mask_ + 1) rehash(capacity_for(size() + count, spread));
}

void HashTable::shrink_to_fit() {
    if (size() == 0) return reset();
    if (capacity_for(size()) <= mask_) rehash(capacity_for(size()));
}

void HashTable::rehash(std::size_t capacity) {
    Entry* entries = allocator().allocate(capacity);
    if (allocator().resource() == std::pmr::new_delete_resource())
        expect_writes(entries, capacity * sizeof(Entry));
    std::uninitialized_value_construct_n(entries, capacity);
    const HashTable old{std::move(*this)};
    entries_ = entries;
    mask_ = capacity - 1;
    for (std::size_t i = 0; i <= old.mask_; ++i) {
        if (old.entries_[i].value != nullptr) place(old.entries_[i]);
    }
}

void HashTable::insert(std::uint64_t hash, const void* key, void* value) {
    reserve_one();
    place({key, value, hash});
}

void HashTable::place(const Entry& entry) noexcept {
    std::size_t i = home(entry.hash);
    while (entries_[i].value != nullptr) i = (i + 1) & mask_;
    entries_[i] = entry;
    ++none_.hash;
}

void HashTable::erase(Entry& entry) noexcept {
    // Later entries of the cluster move back, unless that would put one ahead of its home.
    auto hole = static_cast<std::size_t>(&entry - entries_);
    for (std::size_t i = (hole + 1) & mask_; entries_[i].value != nullptr; i = (i + 1) & mask_) {
        if (((i - home(entries_[i].hash)) & mask_) >= ((i - hole) & mask_)) {
            entries_[hole] = entries_[i];
            hole = i;
        }
    }
    entries_[hole] = {};
    --none_.hash;
}

void HashTable::erase(std::uint64_t hash, const void* value) noexcept {
    if (Entry* entry = find(hash, [&](const Entry& held) { return held.value == value; }))
        erase(*entry);
}

void HashTable::reset() noexcept {
    if (mask_ != 0) allocator().deallocate(entries_, mask_ + 1);
    entries_ = &none_;
    mask_ = 0;
    none_.hash = 0;
}

} // namespace ontic::detail

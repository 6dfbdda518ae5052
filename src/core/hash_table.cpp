#include <ontic/core/hash_table.hpp>

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

namespace ontic::detail {

namespace {

// Never written: `insert` grows the table before it stores anything.
HashTable::Entry no_entries;

} // namespace

HashTable::HashTable(std::pmr::memory_resource* memory) noexcept
    : entries_(&no_entries), memory_(memory) {}

HashTable::HashTable(const HashTable& other) : HashTable(other.memory_) {
    reserve(other.size_);
    for (std::size_t i = 0; i <= other.mask_; ++i) {
        if (other.entries_[i].value != nullptr) place(other.entries_[i]);
    }
}

HashTable::HashTable(HashTable&& other) noexcept
    : entries_(std::exchange(other.entries_, &no_entries)), mask_(std::exchange(other.mask_, 0)),
      size_(std::exchange(other.size_, 0)), memory_(other.memory_) {}

HashTable::~HashTable() { reset(); }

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

void HashTable::reserve(std::size_t count) {
    // At most a quarter full, so that nearly every lookup ends at its first, inlined probe.
    const std::size_t capacity = mask_ + 1;
    if ((size_ + count) * 4 <= capacity) return;

    const std::size_t grown = std::bit_ceil(std::max<std::size_t>((size_ + count) * 4, 32));
    Entry* entries = std::pmr::polymorphic_allocator<Entry>{memory_}.allocate(grown);
    std::uninitialized_value_construct_n(entries, grown);
    const HashTable old{std::move(*this)};
    entries_ = entries;
    mask_ = grown - 1;
    for (std::size_t i = 0; i != capacity; ++i) {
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
    ++size_;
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
    --size_;
}

void HashTable::erase(std::uint64_t hash, const void* value) noexcept {
    if (Entry* entry = find(hash, [&](const Entry& held) { return held.value == value; }))
        erase(*entry);
}

void HashTable::reset() noexcept {
    if (mask_ != 0) std::pmr::polymorphic_allocator<Entry>{memory_}.deallocate(entries_, mask_ + 1);
    entries_ = &no_entries;
    mask_ = 0;
    size_ = 0;
}

} // namespace ontic::detail

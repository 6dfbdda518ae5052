#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/type_info.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>

namespace ontic::detail {

/// An open-addressing table from a well-mixed 64-bit hash, and optionally an address, to a non-null
/// pointer. It is no template, so that its one compiled copy serves every index in the library.
class HashTable {
public:
    struct Entry {
        const void* key = nullptr;
        void* value = nullptr;
        std::uint64_t hash = 0;
    };

    explicit HashTable(std::pmr::memory_resource* memory) noexcept;
    HashTable(const HashTable& other);
    HashTable(HashTable&& other) noexcept;
    HashTable& operator=(HashTable&&) = delete;
    ~HashTable();

    /// The first entry with this hash that `matches`, or null.
    template <class F>
    [[nodiscard]] Entry* find(std::uint64_t hash, F&& matches) const {
        for (std::size_t i = home(hash); entries_[i].value != nullptr; i = (i + 1) & mask_) {
            if (entries_[i].hash == hash && matches(entries_[i])) return &entries_[i];
        }
        return nullptr;
    }

    /// For tables in which equal hashes mean equal keys.
    [[nodiscard]] Entry* find(std::uint64_t hash) const noexcept {
        return find(hash, [](const Entry&) { return true; });
    }

    /// The value stored under this very address, or null.
    [[nodiscard]] ONTIC_INLINE void* find_address(std::uint64_t hash,
                                                  const void* key) const noexcept {
        const Entry& first = entries_[home(hash)];
        if (first.key == key && first.hash == hash) [[likely]] {
            return first.value;
        }
        return search_address(hash, key);
    }

    /// For tables keyed by TypeInfo: the value stored for `T` by any shared library, or null.
    template <class T>
    [[nodiscard]] ONTIC_INLINE void* find_type() const noexcept {
        const Entry& first = entries_[home(signature_of<T>)];
        if (first.key == &type_info_of<T>) [[likely]] {
            return first.value;
        }
        return find_type(type_info_of<T>);
    }
    [[nodiscard]] ONTIC_PURE void* find_type(const TypeInfo& type) const noexcept;

    /// Makes sure that the next `count` inserts allocate nothing. Throws what the allocator throws.
    void reserve(std::size_t count);
    void reserve_one() { reserve(1); }
    void insert(std::uint64_t hash, const void* key, void* value);

    /// For a large table, which trades probes for memory: makes room for `count` calls of `place`,
    /// with `spread` slots for each entry.
    void reserve(std::size_t count, std::size_t spread);
    void place(const Entry& entry) noexcept;

    [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(none_.hash); }

    /// Removes an entry that `find` gave. Other entries may move.
    void erase(Entry& entry) noexcept;
    /// Removes the entry with this hash and value, if there is one.
    void erase(std::uint64_t hash, const void* value) noexcept;

    /// Calls `visit(value)` for each entry. If that erases entries, others may be passed over.
    template <class F>
    void for_each(F&& visit) const {
        for (std::size_t i = 0; i <= mask_; ++i) {
            if (entries_[i].value != nullptr) visit(entries_[i].value);
        }
    }

    /// Gives back the room that erased entries had. Throws what the allocator throws.
    void shrink_to_fit();

    /// Empties the table and frees its memory.
    void reset() noexcept;

private:
    [[nodiscard]] ONTIC_INLINE std::size_t home(std::uint64_t hash) const noexcept {
        return static_cast<std::size_t>(hash) & mask_;
    }
    [[nodiscard]] ONTIC_PURE void* search_address(std::uint64_t hash,
                                                  const void* key) const noexcept;
    void rehash(std::size_t capacity);
    [[nodiscard]] std::pmr::polymorphic_allocator<Entry> allocator() const noexcept;

    Entry* entries_ = &none_; ///< That one while `mask_` is 0.
    std::size_t mask_ = 0;
    /// An empty entry. It is no static, which would lie in a library that may be unloaded. Only its
    /// value has to be null, so its key holds the memory resource and its hash the table's size.
    Entry none_;
};

} // namespace ontic::detail

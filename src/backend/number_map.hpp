#pragma once

#include <ontic/core/detail/hash_table.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

namespace ontic::detail {

/// A HashTable from handles or ids to numbers. It may have millions, so it fills up to a half.
class NumberMap {
public:
    NumberMap() = default;
    NumberMap(const NumberMap&) = default;
    NumberMap(NumberMap&&) noexcept = default;
    NumberMap& operator=(NumberMap other) noexcept {
        std::destroy_at(&table_);
        std::construct_at(&table_, std::move(other.table_));
        return *this;
    }
    ~NumberMap() = default;

    /// Adds or replaces.
    void set(std::uint64_t key, std::uint32_t value) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a number, and is never followed
        void* const held = reinterpret_cast<void*>(std::uintptr_t{value} + 1);
        if (HashTable::Entry* known = table_.find(hash_of(key))) return void(known->value = held);
        reserve(1);
        table_.place({nullptr, held, hash_of(key)});
    }
    [[nodiscard]] std::optional<std::uint32_t> find(std::uint64_t key) const noexcept {
        const HashTable::Entry* known = table_.find(hash_of(key));
        if (known == nullptr) return std::nullopt;
        return static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(known->value) - 1);
    }
    /// Makes room for this many more.
    void reserve(std::size_t count) { table_.reserve(count, 2); }
    [[nodiscard]] std::size_t size() const noexcept { return table_.size(); }

private:
    /// A bijection, so equal hashes mean equal keys. It keeps the two low bits, since keys tend to
    /// be neighbours, and those then stay side by side.
    static std::uint64_t hash_of(std::uint64_t key) noexcept {
        constexpr std::uint64_t low = 3;
        std::uint64_t high = key & ~low;
        for (const std::uint64_t odd : {0xbf58476d1ce4e5b9ULL, 0x94d049bb133111ebULL}) {
            high *= odd;
            high ^= high >> 32U & ~low;
        }
        return high | (key & low);
    }

    HashTable table_{std::pmr::new_delete_resource()};
};

} // namespace ontic::detail

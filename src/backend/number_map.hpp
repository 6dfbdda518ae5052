#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace ontic::detail {

/// A hash table for handles and ids, which tend to be neighbours. No key has all its bits set.
class NumberMap {
public:
    /// Adds or replaces.
    void set(std::uint64_t key, std::uint32_t value);
    [[nodiscard]] std::optional<std::uint32_t> find(std::uint64_t key) const noexcept;
    /// Makes room for this many more.
    void reserve(std::size_t count);
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

private:
    static constexpr std::uint64_t vacant = ~std::uint64_t{0};

    struct Slot {
        std::uint64_t key = vacant;
        std::uint32_t value = 0;
    };

    [[nodiscard]] std::size_t place_of(std::uint64_t key) const noexcept;

    std::vector<Slot> slots_;
    std::size_t size_ = 0;
};

} // namespace ontic::detail

#pragma once

#include "io/document/node.hpp"

#include <ontic/type/type.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// How an enum's value is spelt: by its name, by the names of its flags, or as a number. It follows
// from the names alone, so a binary column, which lists them, reads as the JSON would.

namespace ontic::detail::io {

/// The name that is written for these bits, or nothing. Precondition: `names` ascend by their bits.
[[nodiscard]] std::string_view name_among(std::span<const Enumerator> names,
                                          std::uint64_t bits) noexcept;

/// Whether the search has tried this value, so that it would have found a name for it.
[[nodiscard]] bool was_searched(const Type& type, std::uint64_t bits) noexcept;

class EnumNames {
public:
    EnumNames() = default;
    /// Precondition: `names` ascend by their bits.
    EnumNames(std::vector<Enumerator> names, Number number, std::size_t size);
    explicit EnumNames(const Type& type);

    [[nodiscard]] bool empty() const noexcept { return names_.empty(); }

    /// A name, such as "brave", flags, such as "brave|pyro" or "brave|64", or else the number.
    [[nodiscard]] Node spell(NodeBuilder& nodes, std::uint64_t bits) const;

    /// Whether `spell` needs no number.
    [[nodiscard]] bool cover(std::uint64_t bits) const noexcept;

    /// Whether the names show that it is an enum of flags.
    [[nodiscard]] bool surely_flags() const noexcept { return surely_flags_; }

private:
    void find_flags();
    /// The bits that no flag stands for.
    [[nodiscard]] std::uint64_t left_over(std::uint64_t bits) const noexcept;

    std::vector<Enumerator> names_;
    std::vector<Enumerator> flags_; ///< No two have a bit in common.
    bool surely_flags_ = false;
    Number number_ = Number::natural;
    std::size_t size_ = 0;
};

} // namespace ontic::detail::io

#pragma once

#include <ontic/adapters/bridge/foreign_type.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A type's layout in the terms that Rust has, from which its mirror is written and checked.

namespace ontic::detail {

struct RustLayout {
    enum class Sort : std::uint8_t { scalar, text, opaque, array, record };

    Sort sort = Sort::opaque;
    std::string_view name; ///< A scalar's in Rust, or a record's in C++.
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::vector<RustLayout> members; ///< A record's by offset, or an array's one type of element.
    std::string_view field;          ///< As a member of a record.
    std::size_t offset = 0;          ///< Likewise.
    const TypeInfo* type = nullptr;  ///< A record's.
    bool trivial = true;             ///< It can be copied as bytes.

    /// For a type that is compared as a whole, its name in Rust; otherwise empty.
    [[nodiscard]] std::string leaf_name() const;
};

/// The name that Rust binds a type to.
std::string bound_name(const ForeignType& type);
/// Always a record. Any other value is its one member, `value`.
RustLayout cell_layout(const ForeignType& type);

} // namespace ontic::detail

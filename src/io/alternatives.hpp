#pragma once

#include <ontic/type/type.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// How a file says which of a variant's alternatives it has.
//
// A save writes a key, such as "list<i32>", which spells the type and doesn't depend on the other
// alternatives. People, and format 1, write a short name, such as "list", or "list#2" for the
// second.

namespace ontic::detail::io {

/// One for each alternative. Only where a type is repeated does the second add "#2".
[[nodiscard]] std::vector<std::string> alternative_keys(const Type& variant);

/// The name of the alternative's type, or else what sort of value it is.
[[nodiscard]] std::string alternative_name(const Type& variant, std::size_t index);

struct Choice {
    std::size_t index = ~std::size_t{0}; ///< Beyond the alternatives if there is none.
    bool by_position = false; ///< Only their order tells it from an alternative of another type.
};

/// Takes keys and short names, with earlier names of types and other widths of numbers. A few
/// words are both: in a save of `format_1` they are short names.
[[nodiscard]] Choice alternative_named(const Type& variant, std::string_view name, bool format_1);

/// The later of two alternatives whose types differ and are spelt alike, or 0 if there are none.
[[nodiscard]] std::size_t confusable_alternative(const Type& variant);

} // namespace ontic::detail::io

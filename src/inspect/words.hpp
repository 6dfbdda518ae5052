#pragma once

#include "values.hpp"

#include <cstdint>
#include <string_view>

// Looking for text, whatever its case, in strings and in described values.

namespace ontic::detail::inspection {

/// The functions below take only a word that has passed this: the cases of letters beyond ASCII
/// come from the system.
Result<void> check_searchable(std::string_view word);

/// Either may be the word.
[[nodiscard]] bool alike(std::string_view a, std::string_view b);
[[nodiscard]] bool contains(std::string_view text, std::string_view word);

/// False if `find_word` would find it in no value of this type.
[[nodiscard]] bool may_have_word(const Type& type, std::string_view word);

enum class Finding : std::uint8_t { absent, found, gave_up };

/// Looks in strings, and in the names of enums' values and of variants' alternatives. Pointers may
/// go round, so it follows only so many.
[[nodiscard]] Finding find_word(const Type& type, const void* value, std::string_view word);

} // namespace ontic::detail::inspection

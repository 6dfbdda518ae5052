#pragma once

#include "view.hpp"

#include <ontic/type/detail/member_path.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Finding one's way inside a described value, and spelling it for people.

namespace ontic::detail::inspection {

/// A record's members, or the elements of a tuple or of an array that isn't text.
[[nodiscard]] std::size_t part_count(const Type& type) noexcept;
[[nodiscard]] const Type& part_type(const Type& type, std::size_t part) noexcept;
[[nodiscard]] std::string part_name(const Type& type, std::size_t part);
[[nodiscard]] void* part_in(const Type& type, std::size_t part, const void* value) noexcept;

/// Goes into one of those parts. The error suggests another.
Result<void> enter_part(MemberPath& path, std::string_view name);

/// A string, or an array of `char`.
[[nodiscard]] bool is_text(const Type& type) noexcept;
[[nodiscard]] std::string_view text_in(const Type& type, const void* value) noexcept;

/// Today's name for an enum's value, or those of its flags, or nothing.
[[nodiscard]] std::string enumerator_in(const Type& type, const void* value);

/// A number as people type it, such as `.5`, `+2.` or `inf`, as a save spells it. Any other text
/// stays as it is.
[[nodiscard]] std::string tidy_number(std::string_view typed);

struct Spelling {
    std::size_t most = 0; ///< Beyond about this many bytes it stops, with "...".
    bool compact = false; ///< Without members' names, and with five digits of a real number.
};

/// `{x: 1.5, title: "hero"}`, in valid UTF-8 on one line. It is longer than `most` if it was cut.
[[nodiscard]] std::string spelt(const View& view, const Type& type, const void* value,
                                Spelling spelling);

} // namespace ontic::detail::inspection

#pragma once

#include "view.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Finding one's way inside a described value, and spelling it for people.

namespace ontic::detail::inspection {

/// A record's members, or the elements of a tuple or of an array that isn't text.
[[nodiscard]] std::size_t part_count(const ValueType& type) noexcept;
[[nodiscard]] const ValueType& part_type(const ValueType& type, std::size_t part) noexcept;
[[nodiscard]] std::string part_name(const ValueType& type, std::size_t part);
[[nodiscard]] void* part_in(const ValueType& type, std::size_t part, const void* value) noexcept;

/// The way from a value to one inside it.
class Path {
public:
    explicit Path(const ValueType& root) noexcept : end_(&root) {}

    /// Goes into the part of this name. The error suggests another.
    Result<void> enter(std::string_view name);
    /// Goes into what optionals and pointers hold, for as long as it ends at one.
    void unwrap();

    [[nodiscard]] bool empty() const noexcept { return steps_.empty(); }
    [[nodiscard]] const ValueType& end() const noexcept { return *end_; }
    /// Null if an optional on the way is empty.
    [[nodiscard]] void* follow(const void* root) const noexcept;

private:
    struct Step {
        const ValueType* from;
        std::size_t part;
    };

    std::vector<Step> steps_;
    const ValueType* end_;
};

/// A string, or an array of `char`.
[[nodiscard]] bool is_text(const ValueType& type) noexcept;
[[nodiscard]] std::string_view text_in(const ValueType& type, const void* value) noexcept;

/// Today's name for an enum's value, or those of its flags, or nothing.
[[nodiscard]] std::string enumerator_in(const ValueType& type, const void* value);

/// A number as people type it, such as `.5`, `+2.` or `inf`, as a save spells it. Any other text
/// stays as it is.
[[nodiscard]] std::string tidy_number(std::string_view typed);

struct Spelling {
    std::size_t most = 0; ///< Beyond about this many bytes it stops, with "...".
    bool compact = false; ///< Without members' names, and with five digits of a real number.
};

/// `{x: 1.5, title: "hero"}`, in valid UTF-8 on one line. It is longer than `most` if it was cut.
[[nodiscard]] std::string spelt(const View& view, const ValueType& type, const void* value,
                                Spelling spelling);

} // namespace ontic::detail::inspection

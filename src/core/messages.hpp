#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

// The pieces that messages are made of.

namespace ontic::detail {

/// A longer name is cut short in a message, and gets no suggestion.
inline constexpr std::size_t longest_name = 64;

inline char lower(char c) noexcept {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::string joined(std::initializer_list<std::string_view> parts);

/// Valid UTF-8 that is safe to show: U+FFFD stands for each bad byte, and an escape such as
/// `\u001b` for each character that commands a terminal, ends a line or turns the direction of
/// text. JSON that is on one line keeps its meaning.
[[nodiscard]] std::string printable(std::string_view text);

/// In quotes, `printable`, and cut short if it is long.
std::string in_quotes(std::string_view text);

/// Insertions, deletions, changes and swaps of neighbours. Case doesn't count. Different names of
/// which one is beyond `longest_name` count as unrelated.
[[nodiscard]] std::size_t edits_between(std::string_view a, std::string_view b) noexcept;

/// Finds the name that a misspelt one is nearest to.
class Suggestion {
public:
    explicit Suggestion(std::string_view typed, std::size_t most_edits = longest_name) noexcept
        : typed_(typed), distance_(most_edits + 1) {}

    void consider(std::string_view name);

    /// `; did you mean "name"?`, or nothing if none is near.
    [[nodiscard]] std::string text() const;

private:
    std::string_view typed_;
    std::string nearest_;
    std::size_t distance_;
};

} // namespace ontic::detail

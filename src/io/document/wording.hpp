#pragma once

#include "node.hpp"

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

// The pieces that messages are made of.

namespace ontic::detail::io {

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

/// `3.5`, `"text"`, or `a list`.
std::string described(const Node& node);

/// Adds a key to a path, in quotes unless it is a plain word.
void append_key(std::string& path, std::string_view key);

/// Finds the name that a misspelt one is nearest to.
class Suggestion {
public:
    explicit Suggestion(std::string_view typed, std::size_t most_edits = 64) noexcept
        : typed_(typed), distance_(most_edits + 1) {}

    void consider(std::string_view name);

    /// `; did you mean "name"?`, or nothing if none is near.
    [[nodiscard]] std::string text() const;

private:
    std::string_view typed_;
    std::string nearest_;
    std::size_t distance_;
};

/// The length of the UTF-8 character that `text` starts with, or 0 if that is none.
[[nodiscard]] std::size_t character_size(std::string_view text) noexcept;
[[nodiscard]] bool is_utf8(std::string_view text) noexcept;

} // namespace ontic::detail::io

#pragma once

#include "io/document/node.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace ontic::detail::io {

/// The node of a number that has a point or an exponent. A large one is the integer that it spells,
/// such as 1e18, if that has 64 bits.
[[nodiscard]] Node real_node(double value, std::string_view spelt);

/// Reads the JSON that a save writes, from a text that ends in a zero byte. It explains nothing:
/// what it refuses goes to the parser. Its position after a refusal is unspecified.
struct Scanner {
    /// Takes the next token, if that is this mark or word.
    bool take(char mark) noexcept { return peek() == mark && (++at, true); }
    bool take(std::string_view word) noexcept;
    /// A key that needs no escapes, and its colon.
    bool key(std::string_view name) noexcept;

    /// It lasts until the next is read.
    std::optional<std::string_view> text();
    /// A null, a boolean or a number.
    std::optional<Node> scalar();
    /// `depth` is the number of lists and objects that the value is in.
    std::optional<Node> value(NodeBuilder& nodes, std::size_t depth);

    char peek() noexcept {
        for (const char* next = at;; ++next) {
            if (*next == ' ') continue;
            if (*next > '\r' || (*next != '\n' && *next != '\r' && *next != '\t'))
                return *(at = next);
            line += *next == '\n' ? 1U : 0U;
        }
    }

    const char* at = nullptr;
    std::size_t line = 0;
    std::string unescaped = {};
};

} // namespace ontic::detail::io

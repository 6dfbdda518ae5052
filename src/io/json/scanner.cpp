#include "scanner.hpp"

#include "core/utf8.hpp"
#include "platform/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace ontic::detail::io {

namespace {

std::optional<Node> exact_integer(std::string_view spelt) {
    const std::size_t letter = std::min(spelt.find_first_of("eE"), spelt.size());
    int exponent = 0;
    if (letter != spelt.size()) {
        const char* first = spelt.data() + letter + (spelt[letter + 1] == '+' ? 2 : 1);
        if (std::from_chars(first, spelt.data() + spelt.size(), exponent).ec != std::errc{})
            return std::nullopt;
    }
    std::string digits{spelt.substr(0, letter)};
    std::ptrdiff_t zeros = exponent;
    // The parser puts the locale's own character for the point.
    if (const std::size_t point = digits.find_first_not_of("-0123456789");
        point != std::string::npos) {
        digits.erase(point, 1);
        zeros -= std::ssize(digits) - static_cast<std::ptrdiff_t>(point);
    }
    for (; zeros < 0 && digits.ends_with('0'); ++zeros) digits.pop_back();
    if (zeros < 0 || zeros > 64) return std::nullopt;
    digits.append(static_cast<std::size_t>(zeros), '0');
    return integer_in(digits);
}

} // namespace

Node real_node(double value, std::string_view spelt) {
    const Node real = Node::finite(value);
    return std::abs(value) >= 0x1p53 ? exact_integer(spelt).value_or(real) : real;
}

bool Scanner::take(std::string_view word) noexcept {
    // The comparison ends at the first difference, and so at the zero byte.
    return peek() == word[0] && std::ranges::all_of(word, [&](char c) { return *at++ == c; });
}

bool Scanner::key(std::string_view name) noexcept {
    if (!take('"')) return false;
    const char* next = at;
    for (const char c : name) {
        if (*next++ != c || c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ')
            return false;
    }
    at = next + 1;
    return *next == '"' && take(':');
}

std::optional<std::string_view> Scanner::text() {
    if (!take('"')) return std::nullopt;
    const char* end = at;
    while (*end != '"' && *end != '\\' && static_cast<signed char>(*end) >= ' ') ++end;
    const std::string_view ascii{std::exchange(at, end + 1), end};
    if (*end == '"') return ascii;
    for (unescaped = ascii; *end != '"'; ++end) {
        const std::size_t escape = *end == '\\' ? std::string_view{R"("\nt)"}.find(end[1]) : 4;
        if (escape == std::string::npos || static_cast<unsigned char>(*end) < ' ')
            return std::nullopt;
        unescaped += escape < 4 ? (++end, "\"\\\n\t"[escape]) : *end;
    }
    at = end + 1;
    return is_utf8(unescaped) ? std::optional<std::string_view>{unescaped} : std::nullopt;
}

std::optional<Node> Scanner::scalar() {
    if (const char first = peek(); first == 'n' || first == 't' || first == 'f') {
        if (!take(first == 'n' ? "null" : first == 't' ? "true" : "false")) return std::nullopt;
        return first == 'n' ? Node{} : Node::of(first == 't');
    }
    const bool negative = *at == '-';
    const char* const lead = negative ? at + 1 : at;
    const char* end = lead;
    std::uint64_t all = 0; // the digits as one number, if they are few
    const auto digits = [&] {
        const char* const start = end;
        for (; *end >= '0' && *end <= '9'; ++end)
            all = 10 * all + static_cast<unsigned>(*end - '0');
        return end - start;
    };
    if (digits() == 0 || (*lead == '0' && end != lead + 1)) return std::nullopt;
    const char* const point = end;
    const std::ptrdiff_t places = *end == '.' ? (++end, digits()) : 0;
    if (end == point + 1) return std::nullopt;
    const bool plain = *end != 'e' && end - lead <= 15;
    if (*end == 'e') {
        end += end[1] == '+' || end[1] == '-' ? 2 : 1;
        if (digits() == 0) return std::nullopt;
    }
    const std::string_view spelt{std::exchange(at, end), end};
    if (end == point && spelt != "-0")
        return plain && !negative ? Node::of(all) : integer_in(spelt);
    // Both are exact as doubles, so their quotient is rounded correctly.
    static constexpr double powers[] = {1,   1e1, 1e2, 1e3,  1e4,  1e5,  1e6,
                                        1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13};
    if (plain) return Node::finite((negative ? -1 : 1) * static_cast<double>(all) / powers[places]);
    double real = 0;
    real_from_chars(spelt.data(), spelt.data() + spelt.size(), real);
    return std::isfinite(real) ? std::optional{real_node(real, spelt)} : std::nullopt;
}

std::optional<Node> Scanner::value(NodeBuilder& nodes, std::size_t depth) {
    if (peek() == '"') {
        const std::optional<std::string_view> characters = text();
        return characters ? std::optional{nodes.text(*characters)} : std::nullopt;
    }
    const bool is_object = take('{');
    if (!is_object && !take('[')) return scalar();
    if (depth == deepest) return std::nullopt;
    const std::size_t mark = nodes.mark();
    while (!take(is_object ? '}' : ']')) {
        if (nodes.mark() != mark && !take(',')) return std::nullopt;
        const std::optional<std::string_view> name = is_object ? text() : std::nullopt;
        if (is_object && (!name || !take(':'))) return std::nullopt;
        const std::string_view* const item_key = name ? nodes.key(*name) : nullptr;
        const std::optional<Node> item = value(nodes, depth + 1);
        if (!item) return std::nullopt;
        nodes.add(*item, item_key);
    }
    if (!is_object) return nodes.list(mark);
    if (repeated_member(nodes.since(mark)) != nullptr) return std::nullopt;
    return nodes.object(mark);
}

} // namespace ontic::detail::io

#include "wording.hpp"

#include "io/json/json.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

namespace ontic::detail::io {

namespace {

constexpr std::size_t longest = 64;

/// Insertions, deletions, changes and swaps of neighbours. Case doesn't count.
std::size_t edits_between(std::string_view a, std::string_view b) noexcept {
    std::array<std::size_t, longest + 1> before = {};
    std::array<std::size_t, longest + 1> last = {};
    std::array<std::size_t, longest + 1> row = {};
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        before = last;
        last = row;
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t change = lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1;
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], before[j - 2] + 1);
        }
    }
    return row[b.size()];
}

/// Precondition: `character` is one whole character of UTF-8.
char32_t code_point(std::string_view character) noexcept {
    char32_t code = static_cast<std::uint8_t>(character[0]);
    if (character.size() > 1) code &= 0x7fU >> character.size();
    for (const char byte : character.substr(1))
        code = code << 6U | (static_cast<std::uint8_t>(byte) & 0x3fU);
    return code;
}

/// Unicode's controls, its separators of lines and paragraphs, and its Bidi_Control characters.
bool is_control(char32_t code) noexcept {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e ||
           code == 0x200f || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/// Moves the first character of `text`, or its bad first byte, to `shown`.
void show_next(std::string_view& text, std::string& shown) {
    const std::string_view character = text.substr(0, character_size(text));
    if (character.empty()) {
        shown += "\xef\xbf\xbd";
    } else if (const char32_t code = code_point(character); is_control(code)) {
        shown += "\\u";
        for (const unsigned shift : {12U, 8U, 4U, 0U})
            shown += "0123456789abcdef"[code >> shift & 15U];
    } else {
        shown += character;
    }
    text.remove_prefix(std::max<std::size_t>(character.size(), 1));
}

} // namespace

std::string joined(std::initializer_list<std::string_view> parts) {
    std::string text;
    for (const std::string_view part : parts) text += part;
    return text;
}

std::string printable(std::string_view text) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) show_next(text, shown);
    return shown;
}

std::string in_quotes(std::string_view text) {
    std::string shown = "\"";
    while (!text.empty() && shown.size() <= longest) show_next(text, shown);
    return shown += text.empty() ? "\"" : "...\"";
}

std::string described(const Node& node) {
    if (node.is(Node::Sort::text)) return in_quotes(node.text());
    if (node.is(Node::Sort::list)) return "a list";
    if (node.is(Node::Sort::object)) return "an object";
    return json_line(node);
}

void append_key(std::string& path, std::string_view key) {
    const bool plain =
        !key.empty() && key.size() <= longest && std::ranges::all_of(key, [](char c) {
            return c == '_' || (c >= '0' && c <= '9') || (lower(c) >= 'a' && lower(c) <= 'z');
        });
    if (!path.empty()) path += '.';
    path += plain ? std::string{key} : in_quotes(key);
}

void Suggestion::consider(std::string_view name) {
    if (name.size() > longest || typed_.size() > longest) return;
    const std::size_t distance = edits_between(typed_, name);
    if (distance >= distance_ || 2 * distance > std::max(name.size(), typed_.size())) return;
    distance_ = distance;
    nearest_ = name;
}

std::string Suggestion::text() const {
    return nearest_.empty() ? std::string{} : joined({"; did you mean ", in_quotes(nearest_), "?"});
}

std::size_t character_size(std::string_view text) noexcept {
    const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(text[i]); };
    const std::uint8_t first = byte(0);
    if (first < 0x80) return 1;
    const std::size_t size = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    if (first < 0xc2 || first > 0xf4 || text.size() < size) return 0;
    // These rule out long spellings, surrogates, and what lies beyond Unicode.
    const unsigned least = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    const unsigned most = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    if (byte(1) < least || byte(1) > most) return 0;
    for (std::size_t i = 2; i != size; ++i) {
        if ((byte(i) & 0xc0U) != 0x80) return 0;
    }
    return size;
}

bool is_utf8(std::string_view text) noexcept {
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        if (size == 0) return false;
        text.remove_prefix(size);
    }
    return true;
}

} // namespace ontic::detail::io

#include "messages.hpp"

#include "utf8.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace ontic::detail {

namespace {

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
    while (!text.empty() && shown.size() <= longest_name) show_next(text, shown);
    return shown += text.empty() ? "\"" : "...\"";
}

std::size_t edits_between(std::string_view a, std::string_view b) noexcept {
    if (const std::size_t most = std::max(a.size(), b.size()); most > longest_name)
        return a == b ? 0 : most;
    std::array<std::size_t, longest_name + 1> before = {};
    std::array<std::size_t, longest_name + 1> last = {};
    std::array<std::size_t, longest_name + 1> row = {};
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

void Suggestion::consider(std::string_view name) {
    const std::size_t distance = edits_between(typed_, name);
    if (distance >= distance_ || 2 * distance > std::max(name.size(), typed_.size())) return;
    distance_ = distance;
    nearest_ = name;
}

std::string Suggestion::text() const {
    return nearest_.empty() ? std::string{} : joined({"; did you mean ", in_quotes(nearest_), "?"});
}

} // namespace ontic::detail

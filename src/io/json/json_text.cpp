#include "core/utf8.hpp"
#include "json.hpp"

#include <algorithm>
#include <cstdint>

// JSON as editors save it and people type it: byte-order marks, UTF-16, any line ends, comments and
// trailing commas.

namespace ontic::detail::io {

namespace {

/// Half a surrogate pair becomes bytes that the parser refuses, on its line.
std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t at) {
        const std::uint32_t first = static_cast<std::uint8_t>(bytes[at]);
        const std::uint32_t second = static_cast<std::uint8_t>(bytes[at + 1]);
        return big_endian ? first << 8U | second : second << 8U | first;
    };
    std::string text;
    text.reserve(bytes.size() / 2);
    for (std::size_t at = 0; at != bytes.size(); at += 2) {
        std::uint32_t point = unit(at);
        if (point >> 10U == 0x36 && at + 2 != bytes.size() && unit(at + 2) >> 10U == 0x37)
            point = 0x10000 + ((point & 0x3ffU) << 10U | (unit(at += 2) & 0x3ffU));
        append_utf8(text, point);
    }
    return text;
}

std::size_t line_at(std::string_view text, std::size_t at) noexcept {
    return 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, at), '\n'));
}

/// Gives the place of a comment that never ends, if there is one.
std::size_t blank_extras(std::string& text) noexcept {
    constexpr std::size_t nowhere = std::string::npos;
    std::size_t comma = nowhere; // the last token, if that is a comma after a value
    char last = '[';
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == ' ' || c == '\n' || c == '\t' || c == '\r') continue;
        if (c == '/' && (text[at + 1] == '/' || text[at + 1] == '*')) {
            const bool block = text[at + 1] == '*';
            const std::size_t close = text.find(block ? "*/" : "\n", at + 2);
            if (block && close == nowhere) return at;
            for (const std::size_t end = block ? close + 2 : std::min(close, text.size());
                 at != end; ++at)
                text[at] = text[at] == '\n' ? '\n' : ' ';
            --at;
            continue;
        }
        if (c == '"') {
            while (++at < text.size() && text[at] != '"' && text[at] != '\n')
                at += text[at] == '\\' ? 1U : 0U;
        }
        if ((c == ']' || c == '}') && comma != nowhere) text[comma] = ' ';
        comma = c == ',' && last != '[' && last != '{' && last != ',' && last != ':' ? at : nowhere;
        last = c;
    }
    return nowhere;
}

} // namespace

Result<void> tidy_json(std::string& text, const Document& document) {
    // JSON starts with an ASCII character, so in UTF-16 without a mark one of its bytes is 0.
    const bool big_endian =
        text.starts_with("\xfe\xff") || (text.size() > 1 && text[0] == '\0' && text[1] != '\0');
    if (big_endian || text.starts_with("\xff\xfe") ||
        (text.size() > 1 && text[0] != '\0' && text[1] == '\0')) {
        if (text.size() % 2 != 0)
            return document.fault(0, {}, "the file is UTF-16, and ends in half a character");
        text = from_utf16(text, big_endian);
    }
    std::size_t marks = 0;
    while (text.compare(marks, 3, "\xef\xbb\xbf") == 0) marks += 3;
    text.erase(0, marks);
    for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
        if (text[at + 1] != '\n') text[at] = '\n';
    }
    // The parser would take a zero for the end.
    if (const std::size_t zero = text.find('\0'); zero != std::string::npos) {
        return document.fault(
            line_at(text, zero), {},
            "a zero byte; this is neither an Ontic save nor JSON in UTF-8 or UTF-16");
    }
    if (const std::size_t open = blank_extras(text); open != std::string::npos)
        return document.fault(line_at(text, open), {}, "this comment never ends");
    return {};
}

} // namespace ontic::detail::io

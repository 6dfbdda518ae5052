#include "io/document/wording.hpp"
#include "json.hpp"

#include <algorithm>

// What people type who are used to C++, Python or JavaScript. The parser says only where it
// stopped.

namespace ontic::detail::io {

namespace {

constexpr std::string_view numerals = "0123456789";
constexpr std::size_t none = std::string_view::npos;

bool starts_with_any(std::string_view text, std::string_view characters) noexcept {
    return !text.empty() && characters.find(text[0]) != none;
}

std::string_view after_digits(std::string_view text) noexcept {
    return text.substr(std::min(text.find_first_not_of(numerals), text.size()));
}

/// Empty if it is one of JSON's numbers.
std::string number_slip(std::string_view word) {
    const auto write = [&](std::string_view cause, std::string_view better) {
        return joined({in_quotes(word), ": ", cause, "; write ", printable(better.substr(0, 64))});
    };
    if (word[0] == '+') return write("a number has no plus sign", word.substr(1));
    const std::string_view sign = word.substr(0, word[0] == '-' ? 1 : 0);
    const std::string_view body = word.substr(sign.size());
    if (body.starts_with('.')) {
        return write("a number needs a digit before its point",
                     joined({sign, "0", body.substr(0, body.find_last_of(numerals) + 1)}));
    }
    if (body.starts_with("0x") || body.starts_with("0X") || body.starts_with("0b"))
        return in_quotes(word) + ": JSON has only decimal numbers";
    if (body.starts_with('0') && starts_with_any(body.substr(1), numerals))
        return in_quotes(word) + ": a number has no leading zero";
    std::string_view rest = after_digits(body);
    const auto so_far = [&] { return word.substr(0, word.size() - rest.size()); };
    if (rest.starts_with('.')) {
        if (!starts_with_any(rest.substr(1), numerals))
            return write("a number needs a digit after its point", joined({so_far(), ".0"}));
        rest = after_digits(rest.substr(1));
    }
    if (starts_with_any(rest, "eE")) {
        const std::string_view power = rest.substr(starts_with_any(rest.substr(1), "+-") ? 2 : 1);
        if (starts_with_any(power, numerals)) rest = after_digits(power);
    }
    if (rest.empty()) return {};
    if (starts_with_any(rest, "'_")) return in_quotes(word) + ": a number has no digit separators";
    if (rest.find_first_of(numerals) != none) return in_quotes(word) + " is no number";
    return write("a number has no suffix such as " + in_quotes(rest), so_far());
}

/// For what stands outside quotes. Empty if JSON has it.
std::string word_slip(std::string_view word, bool is_key) {
    if (word[0] == '\'') return R"(JSON has no single quotes; put text in "double quotes")";
    for (const std::string_view quote :
         {"\xe2\x80\x98", "\xe2\x80\x9c", "\xe2\x80\x9d", "\xe2\x80\x9e"}) {
        if (word.starts_with(quote))
            return R"(JSON has no curly quotes; put text in straight "double quotes")";
    }
    if (word.find("\xc2\xa0") != none) return "this is a no-break space; type a plain one";
    if (word[0] == '#') return "a comment starts with //, not with #";
    if (word[0] == '=') return "a colon follows a key, not an equals sign";
    if (word[0] == ';') return "commas part values, not semicolons";
    if (is_key) return joined({"a key needs double quotes; write ", in_quotes(word)});
    const std::string_view body = word.substr(starts_with_any(word, "+-") ? 1 : 0);
    if (starts_with_any(body.substr(body.starts_with('.') ? 1 : 0), numerals))
        return number_slip(word);

    std::string small{word};
    std::ranges::transform(small, small.begin(), lower);
    if (small == "none" || small == "nullptr" || small == "nil") small = "null";
    if (small == "true" || small == "false" || small == "null")
        return small == word ? "" : joined({in_quotes(word), ": JSON spells this ", small});
    if (small.ends_with("nan") && body.size() == 3)
        return R"(a number that isn't finite needs double quotes; write "NaN")";
    if (body.size() == 3 ? small.ends_with("inf") : body.size() == 8 && small.ends_with("infinity"))
        return joined({"a number that isn't finite needs double quotes; write \"",
                       word[0] == '-' ? "-" : "", "Infinity\""});
    return joined({"invalid literal ", in_quotes(word), "; text needs double quotes"});
}

} // namespace

std::string slip_before(std::string_view text, std::size_t stop) {
    constexpr std::string_view marks = " \t\r\n{}[],:\"";
    for (std::size_t at = 0; at < std::min(stop, text.size());) {
        if (text[at] == '"') {
            while (++at < text.size() && text[at] != '"') at += text[at] == '\\' ? 1U : 0U;
        }
        if (at >= text.size() || marks.find(text[at]) != none) {
            ++at;
            continue;
        }
        const std::size_t end = std::min(text.find_first_of(marks, at), text.size());
        // The file was cut short, which the parser says better.
        if (end == text.size() && text[at] != '#') break;
        std::string slip = word_slip(text.substr(at, end - at), text.substr(end).starts_with(':'));
        if (!slip.empty()) return slip;
        // In a list, such a comma parts two numbers.
        const bool is_member =
            text.substr(0, text.find_last_not_of(" \t", at - 1) + 1).ends_with(':');
        if (is_member && text[end] == ',' && starts_with_any(text.substr(end - 1), numerals) &&
            starts_with_any(text.substr(end + 1), numerals))
            return "a number has no decimal comma, and none between thousands; write 0.5 or 1000";
        at = end;
    }
    return {};
}

} // namespace ontic::detail::io

#include "core/utf8.hpp"
#include "document.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

// A recursive-descent parser. Each function gives false once it has noted a fault.

namespace ontic::detail::tscn {

namespace {

bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }
bool is_letter(char c) noexcept {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}
bool is_space(char c) noexcept { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

class Parser {
public:
    explicit Parser(std::string_view text) noexcept : text_(text) {}

    /// With a null `into`, the value is only checked.
    bool value(Variant* into, std::size_t depth = 0) {
        skip_space();
        if (depth == deepest_value) return fail("values nest more than 128 deep");
        const std::size_t start = at_;
        Variant unused;
        if (!bare_value(into != nullptr ? *into : unused, into != nullptr, depth)) return false;
        if (into != nullptr) into->source = since(start);
        return true;
    }

    bool document(Document& into) {
        std::size_t start = 0;
        if (text_.starts_with("\xef\xbb\xbf")) at_ = 3;
        if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff"))
            return fail("the file is UTF-16; save it as UTF-8");
        for (skip_space(); at_ != text_.size(); skip_space()) {
            if (peek() == '[') {
                if (!heading(into.sections.emplace_back(), start)) return false;
            } else if (into.sections.empty()) {
                return fail("this is no text scene, which starts with [gd_scene]");
            } else if (!property(into.sections.back().properties.emplace_back(), start)) {
                return false;
            }
            start = at_;
        }
        into.ending = since(start);
        return !into.sections.empty() || fail("the file is empty");
    }

    [[nodiscard]] Error fault(std::string_view file) {
        return fault_at(file, line_at(fault_at_), fault_);
    }

private:
    [[nodiscard]] char peek() const noexcept { return at_ != text_.size() ? text_[at_] : '\0'; }
    [[nodiscard]] std::string_view since(std::size_t start) const noexcept {
        return text_.substr(start, at_ - start);
    }

    /// Counting goes on from the last position that was asked for.
    std::size_t line_at(std::size_t position) noexcept {
        if (position < counted_) counted_ = 0, line_ = 1;
        line_ += static_cast<std::size_t>(
            std::ranges::count(text_.substr(counted_, position - counted_), '\n'));
        counted_ = position;
        return line_;
    }

    bool fail(std::string cause, std::size_t position) {
        fault_ = std::move(cause);
        fault_at_ = position;
        return false;
    }
    bool fail(std::string cause) { return fail(std::move(cause), at_); }
    bool expected(std::string_view what) {
        const char c = peek();
        const std::string found = at_ == text_.size()   ? "the end of the file"
                                  : c > ' ' && c < 0x7f ? std::string{'\'', c, '\''}
                                  : c == '\n' || c == '\r'
                                      ? "the end of the line"
                                      : "the byte " + std::to_string(static_cast<unsigned char>(c));
        return fail(std::string{"expected "}.append(what) + ", and found " + found);
    }

    void skip_line() noexcept { at_ = std::min(text_.find_first_of("\r\n", at_), text_.size()); }
    void skip_space() noexcept {
        while (is_space(peek()) || peek() == ';') {
            if (text_[at_++] == ';') skip_line();
        }
    }
    std::string_view rest_of_line() noexcept {
        const std::size_t start = at_;
        while (peek() == ' ' || peek() == '\t') ++at_;
        if (peek() == ';') ++at_, skip_line();
        return since(start);
    }
    bool take(char c) noexcept {
        skip_space();
        return peek() == c && (++at_, true);
    }
    std::string_view identifier() noexcept {
        const std::size_t start = at_;
        while (is_letter(peek()) || (at_ != start && is_digit(peek()))) ++at_;
        return since(start);
    }

    bool code_point(std::size_t digits, std::uint32_t& code) {
        const std::string_view hex = text_.substr(at_, digits);
        const auto [end, bad] = std::from_chars(hex.data(), hex.data() + hex.size(), code, 16);
        if (bad != std::errc{} || end - hex.data() != static_cast<std::ptrdiff_t>(digits) ||
            code > 0x10ffff)
            return fail("a string has a malformed \\u escape");
        at_ += digits;
        return true;
    }

    bool string(std::string& into) {
        const std::size_t start = at_++;
        into.clear();
        while (at_ != text_.size() && peek() != '"') {
            if (peek() == '\0') return fail("a string has a NUL byte");
            if (peek() != '\\' || ++at_ == text_.size()) {
                if (at_ != text_.size()) into += text_[at_++];
                continue;
            }
            const char c = text_[at_++];
            const std::size_t known = std::string_view{"btnfr"}.find(c);
            std::uint32_t code = 0;
            std::uint32_t low = 0;
            if (c != 'u' && c != 'U') {
                into += known != std::string_view::npos ? "\b\t\n\f\r"[known] : c;
                continue;
            }
            if (!code_point(c == 'u' ? 4 : 6, code)) return false;
            if (code >> 10U == 0x36 && text_.substr(at_).starts_with("\\u")) {
                at_ += 2;
                if (!code_point(4, low)) return false;
                code = 0x10000 + ((code & 0x3ffU) << 10U | (low & 0x3ffU));
            }
            append_utf8(into, code);
        }
        if (at_ == text_.size()) return fail("the string that starts here has no end", start);
        ++at_;
        return true;
    }

    bool number(Variant& into) {
        const std::size_t start = at_;
        const auto digits = [&] {
            const std::size_t first = at_;
            while (is_digit(peek())) ++at_;
            return at_ != first;
        };
        if (peek() == '-') ++at_;
        if (is_letter(peek()) ? identifier() != "inf" : !digits()) return expected("a number");
        if (peek() == '.') ++at_, digits();
        if (peek() == 'e' || peek() == 'E') {
            ++at_;
            if (peek() == '-' || peek() == '+') ++at_;
            if (!digits()) return expected("an exponent");
        }
        if (is_letter(peek()) || peek() == '.') return expected("the end of a number");
        into.text = since(start);
        return true;
    }

    /// The items up to `close`. In a dictionary, and in an Object after its class, they are pairs.
    bool items(Variant& into, bool builds, std::size_t depth, char close, bool pairs) {
        const std::size_t start = at_ - 1;
        const auto item = [&] {
            return value(builds ? &into.items.emplace_back() : nullptr, depth + 1);
        };
        while (!take(close)) {
            if (at_ == text_.size())
                return fail(std::string{"the '"} + text_[start] + "' here is never closed", start);
            if (!item() || (pairs && !((take(':') || expected("':'")) && item()))) return false;
            if (!take(',') && peek() != close && at_ != text_.size())
                return expected(std::string{"',' or '"} + close + "'");
        }
        return true;
    }

    /// `[int]` or `[String, ExtResource("1")]`, after Array or Dictionary.
    bool element_types(std::size_t depth) {
        do {
            skip_space();
            Variant unused;
            unused.text = identifier();
            if (unused.text.empty()) return expected("a type");
            if (take('(') && !arguments(unused, false, depth)) return false;
        } while (take(','));
        return take(']') || expected("']'");
    }

    bool arguments(Variant& into, bool builds, std::size_t depth) {
        const std::size_t start = at_;
        const bool refers = into.text == "ExtResource" || into.text == "SubResource";
        const bool object = into.text == "Object";
        into.sort = Variant::Sort::call;
        if (object) {
            skip_space();
            if (identifier().empty()) return expected("a class");
            take(',');
        }
        if (!items(into, builds || refers, depth, ')', object)) return false;
        if (!refers || !checks_references_) return true;
        if (into.items.size() == 1 && resources_.contains(into.text[0] + into.items[0].text))
            return true;
        return fail(into.text + " names no resource that is declared above it", start);
    }

    bool bare_value(Variant& into, bool builds, std::size_t depth) {
        const std::size_t start = at_;
        if ((peek() == '&' || peek() == '^' || peek() == '@') &&
            text_.substr(at_ + 1).starts_with('"'))
            into.type = text_.substr(at_++, 1);
        if (peek() == '"') {
            into.sort = Variant::Sort::string;
            return string(into.text);
        }
        if (peek() == '[' || peek() == '{') {
            const bool pairs = text_[at_++] == '{';
            into.sort = pairs ? Variant::Sort::dictionary : Variant::Sort::array;
            return items(into, builds, depth, pairs ? '}' : ']', pairs);
        }
        if (peek() == '-' || is_digit(peek())) return number(into);
        if (peek() == '#') { // a colour
            while (++at_, is_digit(peek()) || is_letter(peek())) {
            }
            into.text = since(start);
            return true;
        }
        into.text = identifier();
        if (into.text.empty()) return expected("a value");
        for (const std::string_view word :
             {"true", "false", "null", "nil", "inf", "inf_neg", "nan"}) {
            if (into.text == word) return true;
        }
        if ((into.text == "Array" || into.text == "Dictionary") && take('[')) {
            if (!element_types(depth)) return false;
            const std::string_view type = since(start);
            if (!take('(')) return expected("'('");
            into = {};
            if (!value(builds ? &into : nullptr, depth + 1)) return false;
            if (into.sort == Variant::Sort::array || into.sort == Variant::Sort::dictionary)
                into.type = type;
            return take(')') || expected("')'");
        }
        if (take('(')) return arguments(into, builds, depth);
        return fail(into.text.substr(0, 40) + " is no value; a string needs quotes", start);
    }

    /// From the '=' on. `start` is where the entry's leading space starts.
    bool assignment(Entry& into, std::size_t start) {
        into.line = line_at(at_);
        while (peek() == ' ' || peek() == '\t') ++at_;
        if (peek() != '=') return expected("'=' after " + into.key.substr(0, 40));
        ++at_;
        skip_space();
        into.before = since(start);
        const std::size_t first = at_;
        if (!value(nullptr)) return false;
        into.text = since(first);
        return true;
    }

    bool property(Entry& into, std::size_t start) {
        if (peek() == '"') {
            if (!string(into.key)) return false;
        } else {
            const std::size_t first = at_;
            while (static_cast<unsigned char>(peek()) >= ' ' && peek() != '=' && peek() != '"' &&
                   peek() != ';')
                ++at_;
            while (at_ != first && text_[at_ - 1] == ' ') --at_;
            into.key = since(first);
            if (into.key.empty()) return expected("a property or a section");
        }
        if (!assignment(into, start)) return false;
        into.after = rest_of_line();
        return true;
    }

    bool heading(Section& into, std::size_t start) {
        into.line = line_at(at_++);
        skip_space();
        into.tag = identifier();
        if (into.tag.empty()) return expected("a section's name");
        into.opening = since(start);
        into.attributes.reserve(3); // as most have
        for (start = at_; !take(']'); start = at_) {
            Entry& attribute = into.attributes.emplace_back();
            attribute.key = identifier();
            if (attribute.key.empty()) return expected("an attribute or ']'");
            if (!assignment(attribute, start)) return false;
        }
        rest_of_line();
        into.closing = since(start);
        if (into.tag == "ext_resource" || into.tag == "sub_resource") {
            const std::optional<std::string> id = into.attributes.text("id");
            if (!id) return fail("the resource has no id", start);
            resources_.insert((into.tag[0] == 'e' ? 'E' : 'S') + *id);
        }
        checks_references_ = true;
        return true;
    }

    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t counted_ = 0;
    std::size_t line_ = 1;
    std::string fault_;
    std::size_t fault_at_ = 0;
    std::set<std::string> resources_; ///< Each id, after E or S.
    bool checks_references_ = false;
};

} // namespace

Variant Entry::value() const {
    Variant made;
    Parser{text}.value(&made); // It was checked with its file.
    return made;
}

Result<Document> parse_document(std::string_view text, std::string_view file, bool is_resource) {
    if (text.size() > largest_file) return fault_at(file, 1, "the file is larger than 256 MiB");
    Document document;
    Parser parser{text};
    if (!parser.document(document)) return parser.fault(file);
    const Section& first = document.sections.front();
    if (first.tag != (is_resource ? "gd_resource" : "gd_scene"))
        return fault_at(file, first.line, "this is no text scene, which starts with [gd_scene]");
    const std::string format = first.attributes.text("format").value_or("");
    if (format != "2" && format != "3" && format != "4")
        return fault_at(file, first.line, "the format is '" + format + "'; 2, 3 and 4 can be read");
    const std::size_t line_end = text.find('\n');
    document.style = {format[0] - '0',
                      line_end != 0 && line_end != text.npos && text[line_end - 1] == '\r' ? "\r\n"
                                                                                           : "\n"};
    return document;
}

} // namespace ontic::detail::tscn

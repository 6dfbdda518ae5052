#include "io/document/wording.hpp"
#include "json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <unordered_map>

// nlohmann-json parses, and its events are made into nodes that know their lines.

namespace ontic::detail::io {

namespace {

struct Lines {
    std::size_t current = 1;
    /// That of the last character that was no line end. The parser reads one past a number.
    std::size_t token = 1;
};

/// Counts lines as the parser takes characters.
struct CountingIterator {
    // NOLINTBEGIN(readability-identifier-naming)
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;
    // NOLINTEND(readability-identifier-naming)

    reference operator*() const noexcept { return *at; }
    CountingIterator& operator++() noexcept {
        if (*at == '\n') {
            ++lines->current;
        } else if (*at != ' ' && *at != '\r') {
            lines->token = lines->current;
        }
        ++at;
        return *this;
    }
    bool operator==(const CountingIterator& other) const noexcept { return at == other.at; }

    const char* at;
    Lines* lines;
};

/// The integer that a number with a point or an exponent spells, such as 1e18, if it has 64 bits.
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
    const auto parsed = [&](auto value) {
        const auto outcome = std::from_chars(digits.data(), digits.data() + digits.size(), value);
        return outcome.ec == std::errc{} ? std::optional{Node::of(value)} : std::nullopt;
    };
    return digits.starts_with('-') ? parsed(std::int64_t{}) : parsed(std::uint64_t{});
}

/// Whether the parser has met a value right after another, where it offers only a closing bracket.
bool lacks_comma(std::string_view cause) noexcept {
    const bool at_value = cause.find(" literal; ") != std::string_view::npos ||
                          cause.starts_with("unexpected '{'") ||
                          cause.starts_with("unexpected '['");
    return at_value && (cause.ends_with("; expected ']'") || cause.ends_with("; expected '}'"));
}

/// nlohmann-json's SAX interface.
class Handler {
public:
    Handler(Document& document, std::string_view text) noexcept
        : document_(document), nodes_(document.nodes), text_(text) {}

    bool null() { return add(Node{}); }
    bool boolean(bool value) { return add(Node::of(value)); }
    bool number_integer(std::int64_t value) {
        return add(value == 0 ? Node::finite(-0.0) : Node::of(value)); // only -0 comes here as 0
    }
    bool number_unsigned(std::uint64_t value) { return add(Node::of(value)); }
    bool number_float(double value, const std::string& spelt) {
        const std::optional<Node> exact =
            std::abs(value) >= 0x1p53 ? exact_integer(spelt) : std::nullopt;
        return add(exact.value_or(Node::finite(value)));
    }
    bool string(std::string& text) { return add(nodes_.text(text)); }
    static bool binary(nlohmann::json::binary_t& /*never in text*/) { return false; }

    bool key(std::string& name) {
        auto known = keys_.find(name);
        if (known == keys_.end()) {
            const std::string_view* made = nodes_.key(name);
            known = keys_.emplace(*made, made).first;
        }
        open_.back().key = known->second;
        return true;
    }

    bool start_object(std::size_t /*size*/) { return open(true); }
    bool start_array(std::size_t /*size*/) { return open(false); }
    bool end_array() { return close(Node::Sort::list); }
    bool end_object() {
        if (const Node* again = repeated_member(nodes_.since(open_.back().mark))) {
            open_.back().key = again->key;
            return fail(again->line, "this key is repeated");
        }
        return close(Node::Sort::object);
    }

    bool parse_error(std::size_t position, const std::string& token,
                     const nlohmann::json::exception& thrown) {
        // What doesn't even start as JSON is more likely another sort of file.
        if (const std::string slip = slip_before(text_, position); !slip.empty() && !open_.empty())
            return fail(lines.token, slip);
        if (token.ends_with('`') && open_.empty())
            return fail(lines.token, "this is a fence of Markdown; delete the lines that have ```");
        std::string cause = thrown.what();
        if (const std::size_t read = cause.find("; last read: '"); read != std::string::npos) {
            const std::size_t after = cause.rfind("'; expected ");
            cause.replace(read,
                          after != std::string::npos && after > read ? after + 1 - read : after,
                          " at " + in_quotes(std::string_view{token}.substr(
                                       token.size() - std::min<std::size_t>(token.size(), 32))));
        }
        // Its own name for the error comes first, and then its own idea of the place.
        const std::size_t dash = cause.find(" - ");
        cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find("] ") + 2);
        if (cause.starts_with("unexpected end of input"))
            cause = open_.empty() ? "the file is empty" : "the file ends here, unfinished";
        if (lacks_comma(cause)) cause += ", or a comma ahead of this";
        if (cause.find("after backslash") != std::string::npos)
            cause += R"(; write a backslash as \\)";
        if (cause.size() > 200) cause = cause.substr(0, 200) + "...";
        return fail(lines.token, cause);
    }

    Lines lines;
    Result<void> outcome;

private:
    struct Open {
        std::size_t mark;
        std::size_t line;
        bool is_object;
        const std::string_view* key = nullptr; ///< Of the member that is being read.
    };

    bool add(Node node) { return add(node, lines.token); }
    bool add(Node node, std::size_t line) {
        node.line = std::min<std::size_t>(line, 0xfffffff) & 0xfffffffU;
        if (open_.empty()) {
            document_.root = node;
        } else {
            nodes_.add(node, std::exchange(open_.back().key, nullptr));
        }
        return true;
    }

    bool open(bool is_object) {
        if (open_.size() == deepest) {
            outcome = document_.fault(
                lines.token, {},
                joined({"values nest more than ", std::to_string(deepest), " deep"}),
                ErrorCode::out_of_capacity);
            return false;
        }
        open_.push_back({nodes_.mark(), lines.token, is_object});
        return true;
    }

    bool close(Node::Sort sort) {
        const Open closed = open_.back();
        open_.pop_back();
        return add(nodes_.close(closed.mark, sort), closed.line);
    }

    bool fail(std::size_t line, std::string_view cause) {
        std::string path;
        for (std::size_t i = 0; i != open_.size(); ++i) {
            const std::size_t end = i + 1 != open_.size() ? open_[i + 1].mark : nodes_.mark();
            if (!open_[i].is_object)
                path += joined({"[", std::to_string(end - open_[i].mark), "]"});
            if (open_[i].key != nullptr) append_key(path, *open_[i].key);
        }
        outcome = document_.fault(line, path, cause);
        return false;
    }

    Document& document_;
    NodeBuilder& nodes_;
    std::string_view text_;
    std::vector<Open> open_;
    std::unordered_map<std::string_view, const std::string_view*> keys_;
};

} // namespace

Result<void> read_json(std::string text, Document& document) {
    if (Result<void> tidy = tidy_json(text, document); !tidy) return tidy;
    Handler handler{document, text};
    nlohmann::json::sax_parse(CountingIterator{text.data(), &handler.lines},
                              CountingIterator{text.data() + text.size(), &handler.lines},
                              &handler);
    return handler.outcome;
}

} // namespace ontic::detail::io

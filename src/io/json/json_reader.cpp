#include "io/document/grammar.hpp"
#include "io/document/wording.hpp"
#include "json.hpp"
#include "run_reader.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>
#include <unordered_map>

// nlohmann-json parses, and its events are made into nodes that know their lines.

namespace ontic::detail::io {

namespace {

/// Counts lines as the parser takes characters.
struct CountingIterator {
    // NOLINTBEGIN(readability-identifier-naming)
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;
    // NOLINTEND(readability-identifier-naming)

    reference operator*() const noexcept { return window->text[window->at]; }
    CountingIterator& operator++() noexcept {
        if (const char c = window->text[window->at++]; c == '\n') {
            ++window->line;
        } else if (c != ' ' && c != '\r') {
            window->token_line = window->line;
        }
        return *this;
    }
    /// The parser compares it only with the end.
    bool operator==(const CountingIterator& /*end*/) const {
        return window->at == window->text.size() && !window->read_more();
    }

    TextWindow* window;
};

/// Whether the parser has met a value right after another, where it offers only a closing bracket.
bool lacks_comma(std::string_view cause) noexcept {
    const bool at_value = cause.find(" literal; ") != std::string_view::npos ||
                          cause.starts_with("unexpected '{'") ||
                          cause.starts_with("unexpected '['");
    return at_value && (cause.ends_with("; expected ']'") || cause.ends_with("; expected '}'"));
}

/// nlohmann-json's SAX interface.
class SaxHandler {
public:
    /// `runs` is null, or takes the entities that it can from under the parser.
    SaxHandler(Document& document, TextWindow& window, RunReader* runs) noexcept
        : document_(document), nodes_(document.nodes), window_(window), runs_(runs) {}

    bool parse() {
        return nlohmann::json::sax_parse(CountingIterator{&window_}, CountingIterator{&window_},
                                         this);
    }

    bool null() { return add(Node{}); }
    bool boolean(bool value) { return add(Node::of(value)); }
    bool number_integer(std::int64_t value) {
        return add(value == 0 ? Node::finite(-0.0) : Node::of(value)); // only -0 comes here as 0
    }
    bool number_unsigned(std::uint64_t value) { return add(Node::of(value)); }
    bool number_float(double value, const std::string& spelt) {
        return add(real_node(value, spelt));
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
    bool start_array(std::size_t /*size*/) { return may_open_list() && open(false); }
    bool end_array() { return close(Node::Sort::list); }
    bool end_object() {
        if (const Node* again = repeated_member(nodes_.since(open_.back().mark))) {
            open_.back().key = again->key;
            return fail(again->line, "this key is repeated");
        }
        close(Node::Sort::object);
        // The parser reads no further than the brace until this returns.
        if (runs_ != nullptr && in_entities(2)) runs_->read_after(nodes_.since(0).back());
        return true;
    }

    bool parse_error(std::size_t position, const std::string& token,
                     const nlohmann::json::exception& thrown) {
        // What doesn't even start as JSON is more likely another sort of file.
        if (const std::string slip = slip_before(window_.text, position);
            !slip.empty() && (!open_.empty() || token.ends_with('#')))
            return fail(window_.token_line, slip);
        if (token.ends_with('`') && open_.empty())
            return fail(window_.token_line,
                        "this is a fence of Markdown; delete the lines that have ```");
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
        return fail(window_.token_line, cause);
    }

    Result<void> outcome;

private:
    struct Open {
        std::size_t mark;
        std::size_t line;
        bool is_object;
        const std::string_view* key = nullptr; ///< Of the member that is being read.
    };

    [[nodiscard]] bool in_entities(std::size_t depth) const noexcept {
        return open_.size() == depth && open_[0].key != nullptr && *open_[0].key == "entities" &&
               (depth == 1 || !open_[1].is_object);
    }

    /// Runs are read only in a saved game, whose start has told the versions of its values.
    bool may_open_list() {
        if (runs_ == nullptr || !in_entities(1)) return runs_ == nullptr || !in_entities(2);
        const std::size_t mark = nodes_.mark();
        for (std::size_t i = 0; i != mark; ++i)
            nodes_.add(nodes_.since(0)[i], nodes_.since(0)[i].key);
        const Node& start = document_.root = nodes_.object(mark);
        // Each repeat of "entities" would copy the start again.
        return start.find("entities") == nullptr && start.find("versions") != nullptr &&
               start.find("next_id") != nullptr && check_grammar(document_);
    }

    bool add(Node node) { return add(node, window_.token_line); }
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
                window_.token_line, {},
                joined({"values nest more than ", std::to_string(deepest), " deep"}),
                ErrorCode::out_of_capacity);
            return false;
        }
        open_.push_back({nodes_.mark(), window_.token_line, is_object});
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
    TextWindow& window_;
    RunReader* runs_;
    std::vector<Open> open_;
    std::unordered_map<std::string_view, const std::string_view*> keys_;
};

} // namespace

Result<void> read_json(std::string text, Document& document) {
    if (Result<void> tidy = tidy_json(text, document); !tidy) return tidy;
    TextWindow window = {.text = std::move(text)};
    SaxHandler handler{document, window, nullptr};
    handler.parse();
    return handler.outcome;
}

std::optional<std::uint64_t> read_saved_json(const ReadBlock& read, const ColumnHints& hints,
                                             Document& document) {
    TextWindow window = {.read = read};
    if (!window.read_more() || window.untidy) return std::nullopt;
    RunReader runs{document, window, hints};
    if (!SaxHandler{document, window, &runs}.parse() || window.untidy) return std::nullopt;
    runs.finish();
    return window.digest;
}

} // namespace ontic::detail::io

#include "filter.hpp"

#include "request.hpp"
#include "words.hpp"

#include <algorithm>
#include <span>

namespace ontic::detail::inspection {

namespace {

constexpr std::size_t most_terms = 16;

/// The longer signs come first.
constexpr Comparison comparisons[] = {
    {"!=", true, false, true, true},   {"≠", true, false, true, true},
    {"<=", true, true, false, false},  {"≤", true, true, false, false},
    {">=", false, true, true, false},  {"≥", false, true, true, false},
    {"==", false, true, false, false}, {"=", false, true, false, false},
    {"<", true, false, false, false},  {">", false, false, true, false}};

// Pasted text brings other spaces and quotes than a programmer's.
constexpr std::string_view blanks[] = {" ", "\t", "\n", "\r", "\u00a0", "\u202f", "\u3000"};
constexpr std::string_view quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};

/// After a field's name, these are attempts at a comparison rather than text to look for.
constexpr std::string_view other_verbs[] = {"is", "in", "like", "contains", "equals", "between"};

} // namespace

struct Word {
    std::string_view text;
    bool quoted = false;
};

/// Takes words and signs off the front of a search.
class SearchScanner {
public:
    explicit SearchScanner(std::string_view text) noexcept : rest_(text) {}

    [[nodiscard]] bool at_end() noexcept { return skip_blanks(), rest_.empty(); }
    [[nodiscard]] std::string_view rest() const noexcept { return rest_; }

    bool take_sign(std::string_view sign) noexcept {
        skip_blanks();
        return rest_.starts_with(sign) && (take(sign.size()), true);
    }

    bool take_keyword(std::string_view keyword) {
        SearchScanner ahead = *this;
        const Word next = ahead.take_word();
        return !next.quoted && alike(next.text, keyword) && (*this = ahead, true);
    }

    const Comparison* take_comparison() noexcept {
        for (const Comparison& known : comparisons) {
            if (take_sign(known.sign)) return &known;
        }
        return nullptr;
    }

    /// A quote that isn't closed runs to the end, as it does while it is being typed.
    Word take_word() noexcept {
        for (const auto& [opening, closing] : quotes) {
            if (!take_sign(opening)) continue;
            const std::string_view text = take(rest_.find(closing));
            take(closing.size());
            return {text, true};
        }
        std::size_t size = 0;
        for (std::size_t open = 0; !ends_word(rest_.substr(size), open); ++size) {
            if (rest_[size] == '(') ++open;
            if (rest_[size] == ')') --open;
        }
        return {take(size)};
    }

private:
    static std::size_t blank_at(std::string_view text) noexcept {
        for (const std::string_view blank : blanks) {
            if (text.starts_with(blank)) return blank.size();
        }
        return 0;
    }

    /// A comma ahead of a digit stays, so that `1,000` is refused and not read as 1.
    static bool ends_word(std::string_view text, std::size_t open_brackets) noexcept {
        if (text.empty() || blank_at(text) != 0) return true;
        if (text[0] == ',') return text.size() == 1 || text[1] < '0' || text[1] > '9';
        return (text[0] == ')' && open_brackets == 0) || text.starts_with("&&") ||
               text.starts_with("||") || std::ranges::any_of(comparisons, [&](const auto& known) {
                   return text.starts_with(known.sign);
               });
    }

    void skip_blanks() noexcept {
        while (blank_at(rest_) != 0) take(blank_at(rest_));
    }

    std::string_view take(std::size_t size) noexcept {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view rest_;
};

bool is_punctuation(char c) noexcept {
    return std::string_view{"!#$%&*+-./:;?@[\\]^`{|}~"}.find(c) != std::string_view::npos;
}

Error no_comparison(std::string_view word) {
    return bad_request({io::in_quotes(word), " is no comparison. Use =, !=, <, <=, > or >=, or ",
                        "put it in quotes to look for it as text"});
}

class SearchFilter::Parser {
public:
    Parser(const View& view, std::string_view text) noexcept : view_(view), scanner_(text) {}

    Result<SearchFilter> whole() {
        if (scanner_.at_end()) return SearchFilter{};
        Result<SearchFilter> filter = alternatives();
        if (filter && !scanner_.at_end()) return bad_request({"there is a ) without a ("});
        return filter;
    }

private:
    static bool take_or(SearchScanner& from) {
        return from.take_sign("||") || from.take_keyword("or");
    }
    static bool take_and(SearchScanner& from) {
        const bool comma = from.take_sign(",");
        return from.take_sign("&&") || from.take_keyword("and") || comma;
    }

    /// Parses a part for as long as `more` says that another follows.
    template <class More>
    Result<SearchFilter> series(Join join, Result<SearchFilter> (Parser::*part)(), More more) {
        SearchFilter filter;
        filter.join_ = join;
        do {
            Result<SearchFilter> next = (this->*part)();
            if (!next) return next;
            filter.parts_.push_back(*std::move(next));
        } while (more());
        if (filter.parts_.size() == 1 && join != Join::none) return std::move(filter.parts_[0]);
        return filter;
    }

    Result<SearchFilter> alternatives() {
        return series(Join::any, &Parser::requirements, [&] { return take_or(scanner_); });
    }

    Result<SearchFilter> requirements() {
        return series(Join::all, &Parser::unit, [&] {
            SearchScanner ahead = scanner_;
            return take_and(scanner_) ||
                   !(ahead.at_end() || ahead.take_sign(")") || take_or(ahead));
        });
    }

    Result<SearchFilter> unit() {
        if (depth_ == most_terms)
            return bad_request({"it is nested over ", std::to_string(most_terms), " deep"});
        ++depth_;
        Result<SearchFilter> filter = nested_unit();
        --depth_;
        return filter;
    }

    Result<SearchFilter> nested_unit() {
        if (SearchScanner ahead = scanner_;
            ahead.take_comparison() == nullptr &&
            (scanner_.take_sign("!") || scanner_.take_keyword("not")))
            return series(Join::none, &Parser::unit, [] { return false; });
        if (SearchScanner ahead = scanner_;
            !ahead.take_keyword("(parent)") && scanner_.take_sign("(")) {
            Result<SearchFilter> inner = alternatives();
            if (inner && !scanner_.take_sign(")")) return bad_request({"a ( isn't closed"});
            return inner;
        }
        if (++terms_ > most_terms)
            return bad_request({"it has over ", std::to_string(most_terms), " terms"});
        return term().transform([](SearchTerm made) {
            SearchFilter filter;
            filter.term_ = std::move(made);
            return filter;
        });
    }

    Result<SearchTerm> term() {
        SearchScanner start = scanner_;
        const Word name = scanner_.take_word();
        if (name.text.empty() ||
            (!name.quoted && (alike(name.text, "and") || alike(name.text, "or")))) {
            return bad_request(
                {"expected a word, such as health in health < 20, ",
                 start.at_end() ? "at the end" : "ahead of " + io::in_quotes(start.rest())});
        }
        const Comparison* comparison = scanner_.take_comparison();
        const Word value = comparison != nullptr ? scanner_.take_word() : Word{};
        for (const Word& word : {name, value}) {
            if (const Result<void> known = check_searchable(word.text); !known)
                return known.error();
        }
        if (comparison == nullptr) return word_term(name);
        if (value.text.empty() && !value.quoted)
            return bad_request({"expected a value after ", comparison->sign});
        return SearchTerm::comparison(view_, name.text, *comparison, value.text);
    }

    Result<SearchTerm> word_term(Word word) const {
        SearchTerm made = SearchTerm::word(view_, word.text, word.quoted);
        if (word.quoted) return made;
        if (alike(word.text, "(parent)"))
            return bad_request({"(parent) is compared with an entity or null, by = or !="});
        if (std::ranges::all_of(word.text, is_punctuation)) return no_comparison(word.text);
        if (const std::size_t sign = word.text.find_first_of(":~");
            sign != std::string_view::npos && !made.is_name() &&
            SearchTerm::word(view_, word.text.substr(0, sign), false).is_name())
            return no_comparison(word.text);
        for (const std::string_view verb : other_verbs) {
            if (SearchScanner ahead = scanner_; made.is_name() && ahead.take_keyword(verb))
                return no_comparison(verb);
        }
        return made;
    }

    const View& view_;
    SearchScanner scanner_;
    std::size_t terms_ = 0;
    std::size_t depth_ = 0;
};

Result<SearchFilter> SearchFilter::parse(const View& view, std::string_view text) {
    Result<SearchFilter> filter = Parser{view, text}.whole();
    if (!filter) return bad_request({"search: ", filter.error().message()});
    return filter;
}

bool SearchFilter::matches(const View& view, Entity entity, const SchemaIndex::Kind* kind,
                           bool& in_part) const {
    if (term_) return term_->matches(view, entity, kind, in_part);
    for (const SearchFilter& part : parts_) {
        if (part.matches(view, entity, kind, in_part) != (join_ == Join::all))
            return join_ == Join::any;
    }
    return join_ != Join::any;
}

std::optional<Entity> SearchFilter::only() const noexcept {
    if (term_) return term_->handle();
    for (const SearchFilter& part : parts_) {
        if (const std::optional<Entity> handle = part.only(); handle && join_ == Join::all)
            return handle;
    }
    return std::nullopt;
}

std::string SearchFilter::reading() const {
    if (term_) return term_->reading();
    std::string text = join_ == Join::none ? "not " : "";
    for (const SearchFilter& part : parts_) {
        if (&part != parts_.data()) text += join_ == Join::all ? " and " : " or ";
        const bool bracketed = join_ == Join::none || part.parts_.size() > 1;
        text += bracketed ? io::joined({"(", part.reading(), ")"}) : part.reading();
    }
    return text;
}

} // namespace ontic::detail::inspection

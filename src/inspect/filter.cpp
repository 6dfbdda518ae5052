#include "filter.hpp"

#include "io/box.hpp"
#include "io/json.hpp"
#include "io/packing.hpp"
#include "request.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace ontic::detail::inspection {

namespace {

using Sort = ValueType::Sort;
using Term = Filter::Term;

constexpr std::size_t most_terms = 16;

/// The longer signs come first.
constexpr Filter::Operator operators[] = {
    {"!=", true, false, true, true},  {"<=", true, true, false, false},
    {">=", false, true, true, false}, {"==", false, true, false, false},
    {"=", false, true, false, false}, {"<", true, false, false, false},
    {">", false, false, true, false}};

bool alike(std::string_view a, std::string_view b) noexcept {
    return std::ranges::equal(a, b, {}, io::lower, io::lower);
}

bool contains(std::string_view text, std::string_view word) noexcept {
    return !std::ranges::search(text, word, {}, io::lower, io::lower).empty();
}

/// Calls `visit` for each type that is directly inside this one, until that gives true.
template <class F>
bool any_inner_type(const ValueType& type, F visit) {
    return (type.element != nullptr && visit(type.element())) ||
           (type.key != nullptr && visit(type.key())) ||
           std::ranges::any_of(type.parts,
                               [&](const io::Part& part) { return visit(part.type()); });
}

bool may_have_word(const ValueType& type, std::string_view word, std::set<const ValueType*>& seen) {
    const auto named = [&](const io::Enumerator& value) { return contains(value.name, word); };
    return is_text(type) || std::ranges::any_of(type.enumerators, named) ||
           (seen.insert(&type).second && any_inner_type(type, [&](const ValueType& inner) {
                return may_have_word(inner, word, seen);
            }));
}

/// `steps` bounds the work on one value, whose pointers may go round.
bool has_word(const ValueType& type, const void* value, std::string_view word, std::size_t& steps) {
    if (value == nullptr || steps == 0) return false;
    --steps;
    if (is_text(type)) return contains(text_in(type, value), word);
    const auto inside = [&](const ValueType& inner, const void* held) {
        return has_word(inner, held, word, steps);
    };
    bool found = false;
    switch (type.sort) {
    case Sort::enumeration:
        return contains(enumerator_in(type, value), word);
    case Sort::optional:
        return inside(type.element(), part_in(type, 0, value));
    case Sort::variant: {
        const std::size_t index = type.chosen(value);
        return index < type.parts.size() &&
               inside(part_type(type, index), part_in(type, index, value));
    }
    case Sort::stand_in:
        return inside(type.element(), io::Box::stand_in_for(type, value).get());
    case Sort::collection:
    case Sort::map:
        type.for_each(value, [&](const void* item, const void* mapped) {
            found = found || (type.sort == Sort::map
                                  ? inside(type.key(), item) || inside(type.element(), mapped)
                                  : inside(type.element(), item));
        });
        return found;
    default:
        for (std::size_t i = 0; i != part_count(type) && !found && steps != 0; ++i)
            found = inside(part_type(type, i), part_in(type, i, value));
        return found;
    }
}

long double number_from(io::Number sort, std::size_t size, std::uint64_t bits) noexcept {
    if (sort == io::Number::real) {
        return size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                     : std::bit_cast<double>(bits);
    }
    if (sort != io::Number::integer) return static_cast<long double>(bits);
    const std::size_t spare = 64 - 8 * size;
    return static_cast<long double>(static_cast<std::int64_t>(bits << spare) >> spare);
}

/// What this text means beside a value of this type.
std::optional<long double> operand_for(const ValueType& type, const std::string& text) {
    if (is_text(type)) return 0;
    if (type.sort == Sort::reference) {
        const std::optional<Entity> entity = parse_handle(text);
        return entity ? std::optional{static_cast<long double>(entity->bits())} : std::nullopt;
    }
    for (const io::Enumerator& value : type.enumerators) {
        if (alike(value.name, text)) return number_from(type.number, type.size, value.bits);
    }
    io::Document parsed;
    if ((type.sort != Sort::number && type.sort != Sort::enumeration) ||
        !io::read_json(text, parsed))
        return std::nullopt;
    const io::Node& node = parsed.root;
    if (node.is_real()) {
        const bool single = type.number == io::Number::real && type.size == sizeof(float) &&
                            std::abs(node.real) < io::float_overflow;
        return single ? static_cast<float>(node.real) : node.real;
    }
    if (!node.is_whole() && !node.is(io::Node::Sort::boolean)) return std::nullopt;
    return number_from(node.is(io::Node::Sort::negative) ? io::Number::integer
                                                         : io::Number::natural,
                       sizeof node.bits, node.bits);
}

bool holds(const View& view, const Term& term, const Filter::Probe& probe, const void* component) {
    const void* value = probe.path.follow(component);
    if (value == nullptr) return false;
    const ValueType& type = probe.path.end();
    const Filter::Operator& accepts = *term.comparison;
    if (is_text(type))
        return alike(text_in(type, value), term.word) ? accepts.equal : accepts.unordered;
    const long double number =
        type.sort == Sort::reference
            ? static_cast<long double>(view.target_of(type, value).bits())
            : number_from(type.number, type.size, io::load_bits(value, type.size));
    if (number == probe.number) return accepts.equal;
    return number < probe.number   ? accepts.less
           : number > probe.number ? accepts.greater
                                   : accepts.unordered;
}

class Parser {
public:
    Parser(const View& view, std::string_view text) noexcept : view_(view), rest_(text) {}

    [[nodiscard]] bool at_end() noexcept { return skip_spaces(), rest_.empty(); }

    Result<Term> term() {
        const std::string name{word()};
        skip_spaces();
        const auto* comparison =
            std::ranges::find_if(operators, [&](const Filter::Operator& known) {
                return rest_.starts_with(known.sign);
            });
        if (name.empty())
            return bad_request({"search: expected a word, such as health in health < 20"});
        if (comparison == std::end(operators)) return word_term(name);
        rest_.remove_prefix(comparison->sign.size());
        if (at_end()) return bad_request({"search: expected a value after ", comparison->sign});
        Term made = {std::string{word()}, comparison};
        if (name == "(parent)") return parent_term(std::move(made));
        if (const Result<void> added = add_probes(made, name); !added)
            return bad_request({"search: ", name, ": ", added.error().message()});
        return made;
    }

private:
    void skip_spaces() noexcept { take(rest_.find_first_not_of(' ')); }

    std::string_view take(std::size_t size) noexcept {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::string_view word() noexcept {
        if (!rest_.starts_with('"')) return take(rest_.find_first_of(" <>=!"));
        take(1);
        const std::string_view quoted = take(rest_.find('"'));
        take(1);
        return quoted;
    }

    /// Fields of different kinds may have one name.
    std::vector<std::size_t> components_named(std::string_view name, io::Suggestion& near) const {
        std::set<std::size_t> found;
        const auto consider = [&](std::string_view known, std::size_t component) {
            near.consider(known);
            if (alike(known, name)) found.insert(component);
        };
        for (const Catalog::Kind& kind : view_.catalog.kinds) {
            for (std::size_t i = 0; i != kind.components.size(); ++i)
                consider(kind.type->fields[i].part.naming.name, kind.components[i]);
        }
        for (const Catalog::Component& component : view_.catalog.components)
            consider(component.name, component.slot.component);
        return {found.begin(), found.end()};
    }

    [[nodiscard]] Term word_term(const std::string& name) const {
        Term made = {name};
        if (name != "null") made.handle = parse_handle(name);
        io::Suggestion unused{name};
        made.named = components_named(name, unused);
        for (std::size_t i = 0; i != view_.catalog.components.size(); ++i) {
            std::set<const ValueType*> seen;
            if (view_.type_of(i) != nullptr && may_have_word(*view_.type_of(i), name, seen))
                made.textual.push_back(i);
        }
        return made;
    }

    static Result<Term> parent_term(Term term) {
        term.parent = parse_handle(term.word);
        if (!term.parent || term.comparison->less != term.comparison->greater)
            return bad_request({"search: (parent) is compared with an entity or null, by = or !="});
        return term;
    }

    Result<void> add_probe(Term& term, std::size_t component, std::string_view members) const {
        if (view_.type_of(component) == nullptr) return bad_request({"it is transient"});
        Path path{*view_.type_of(component)};
        for (path.unwrap(); !members.empty(); path.unwrap()) {
            const std::string_view member = members.substr(1, members.find('.', 1) - 1);
            if (Result<void> entered = path.enter(member); !entered) return entered;
            members.remove_prefix(member.size() + 1);
        }
        if (part_count(path.end()) != 0)
            return bad_request({"name one of its members, such as .", part_name(path.end(), 0)});
        if (is_text(path.end()) && term.comparison->less != term.comparison->greater)
            return bad_request({"text is compared with = or !="});
        const std::optional<long double> number = operand_for(path.end(), term.word);
        if (!number) return bad_request({"it can't be compared with ", io::in_quotes(term.word)});
        term.probes.push_back({component, std::move(path), *number});
        return {};
    }

    Result<void> add_probes(Term& term, std::string_view path) const {
        const std::string_view root = path.substr(0, path.find('.'));
        io::Suggestion near{root};
        const std::vector<std::size_t> components = components_named(root, near);
        Result<void> last = bad_request({"there is no such field or component", near.text()});
        for (const std::size_t component : components)
            last = add_probe(term, component, path.substr(root.size()));
        return term.probes.empty() ? last : Result<void>{};
    }

    const View& view_;
    std::string_view rest_;
};

bool term_matches(const Term& term, const View& view, Entity entity, const Catalog::Kind* kind) {
    if (term.handle) return entity == *term.handle;
    if (term.parent && term.comparison != nullptr)
        return (view.parent_of(entity) == *term.parent) == term.comparison->equal;
    bool found = term.comparison == nullptr && contains(kind_name(kind), term.word);
    for (const Filter::Probe& probe : term.probes) {
        view.look(entity, probe.component,
                  [&](const void* value) { found = found || holds(view, term, probe, value); });
    }
    for (const std::size_t component : term.named) found = found || view.has(entity, component);
    for (const std::size_t component : term.textual) {
        if (found) break;
        std::size_t steps = 1000;
        view.look(entity, component, [&](const void* value) {
            found = has_word(*view.type_of(component), value, term.word, steps);
        });
    }
    return found;
}

} // namespace

Result<Filter> Filter::parse(const View& view, std::string_view text) {
    Filter filter;
    for (Parser parser{view, text}; !parser.at_end();) {
        if (filter.terms_.size() == most_terms)
            return bad_request({"search: it has over ", std::to_string(most_terms), " terms"});
        Result<Term> term = parser.term();
        if (!term) return term.error();
        filter.terms_.push_back(*std::move(term));
    }
    return filter;
}

std::optional<Entity> Filter::only() const noexcept {
    for (const Term& term : terms_) {
        if (term.handle) return term.handle;
    }
    return std::nullopt;
}

bool Filter::matches(const View& view, Entity entity, const Catalog::Kind* kind) const {
    return std::ranges::all_of(
        terms_, [&](const Term& term) { return term_matches(term, view, entity, kind); });
}

} // namespace ontic::detail::inspection

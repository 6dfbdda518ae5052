#include "term.hpp"

#include "io/binary/packing.hpp"
#include "io/json/json.hpp"
#include "request.hpp"
#include "words.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace ontic::detail::inspection {

namespace {

using Sort = Type::Sort;

std::string in_lower_case(std::string_view text) {
    std::string lowered{text};
    std::ranges::transform(lowered, lowered.begin(), io::lower);
    return lowered;
}

/// What follows `known` in `name`: nothing, or members that each start with a dot.
std::optional<std::string_view> after_name(std::string_view known, std::string_view name) {
    if (known.empty() || !alike(name.substr(0, known.size()), known)) return std::nullopt;
    name.remove_prefix(known.size());
    return name.empty() || name[0] == '.' ? std::optional{name} : std::nullopt;
}

/// The name of the member that this is in another case, unless one is spelt just so.
std::string_view member_like(const Type& type, std::string_view name) {
    std::string_view found = name;
    for (const TypeMember& part : type.parts) {
        if (part.naming.name == name) return name;
        if (type.sort == Sort::record && alike(part.naming.name, name)) found = part.naming.name;
    }
    return found;
}

long double number_from(Number sort, std::size_t size, std::uint64_t bits) noexcept {
    if (sort == Number::real) {
        return size == sizeof(float) ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                     : std::bit_cast<double>(bits);
    }
    if (sort != Number::integer) return static_cast<long double>(bits);
    const std::size_t spare = 64 - 8 * size;
    return static_cast<long double>(static_cast<std::int64_t>(bits << spare) >> spare);
}

/// The bits of an enum's value, or of flags such as `leak|jam` or `leak|64`.
std::optional<std::uint64_t> enum_bits(const Type& type, std::string_view text) {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at <= text.size();) {
        const std::string_view name = text.substr(at, text.find('|', at) - at);
        const auto known = std::ranges::find_if(
            type.enumerators, [&](const Enumerator& value) { return alike(value.name, name); });
        if (known != type.enumerators.end()) {
            bits |= known->bits;
        } else if (io::Document parsed; name != text && io::read_json(std::string{name}, parsed) &&
                                        parsed.root.is_whole()) {
            bits |= parsed.root.bits;
        } else {
            return std::nullopt;
        }
        at += name.size() + 1;
    }
    return bits;
}

/// What this text means beside a value of this type.
std::optional<long double> operand_for(const View& view, const Type& type, std::string_view text) {
    if (is_text(type)) return 0;
    if (view.ids.is_reference(type)) {
        const std::optional<Entity> entity = parse_handle(in_lower_case(text));
        return entity ? std::optional{static_cast<long double>(entity->bits())} : std::nullopt;
    }
    if (type.sort != Sort::number && type.sort != Sort::enumeration) return std::nullopt;
    if (const auto bits = type.enumerators.empty() ? std::nullopt : enum_bits(type, text))
        return number_from(type.number, type.size(), *bits);
    const std::string number = tidy_number(text);
    if (type.number == Number::real) {
        using Limits = std::numeric_limits<long double>;
        if (number == "NaN" || number == "-NaN") return Limits::quiet_NaN();
        if (number == "Infinity") return Limits::infinity();
        if (number == "-Infinity") return -Limits::infinity();
    }
    io::Document parsed;
    if (!io::read_json(in_lower_case(number), parsed)) return std::nullopt;
    const io::Node& node = parsed.root;
    if (node.is_real()) {
        const bool single = type.number == Number::real && type.size() == sizeof(float) &&
                            std::abs(node.real) < io::float_overflow;
        return single ? static_cast<float>(node.real) : node.real;
    }
    if (!node.is_whole() && !node.is(io::Node::Sort::boolean)) return std::nullopt;
    return number_from(node.is(io::Node::Sort::negative) ? Number::integer : Number::natural,
                       sizeof node.bits, node.bits);
}

/// Whether the list, which rounds real numbers, shows this one as `number`.
bool is_listed_as(const View& view, const Type& type, const void* value, long double exact,
                  long double number) {
    return type.number == Number::real && std::abs(exact - number) < std::abs(number) / 1000 &&
           operand_for(view, type, spelt(view, type, value, {.most = 32, .compact = true})) ==
               number;
}

bool is_equality(const Comparison& comparison) noexcept {
    return comparison.less == comparison.greater;
}

/// Why a name that stands for no place can't be compared.
Error no_such_place(const View& view, std::string_view name, const io::Suggestion& near) {
    for (const SingleType& resource : view.schema.resources()) {
        if (after_name(resource.naming.name, name))
            return bad_request({"it is a resource, which no entity has"});
    }
    return bad_request({"there is no such field or component", near.text()});
}

} // namespace

/// Fields of different kinds may have one name, and so may a kind and a component.
std::vector<SearchTerm::Place> SearchTerm::places_named(const View& view, std::string_view name,
                                                        io::Suggestion& near) {
    std::vector<Place> places;
    const auto consider = [&](std::string_view known, Place place) {
        near.consider(known);
        const std::optional<std::string_view> members = after_name(known, name);
        const auto same = [&](const Place& other) {
            return other.component == place.component && other.tag == place.tag &&
                   other.share == place.share && other.members == members;
        };
        if (!members || std::ranges::any_of(places, same)) return;
        place.members = *members;
        places.push_back(std::move(place));
    };
    for (const SchemaIndex::Kind& kind : view.schema.kinds) {
        for (std::size_t i = 0; i != kind.components.size(); ++i) {
            const std::string_view field = kind.fields[i].part.naming.name;
            const std::size_t component = kind.components[i];
            consider(field, {component});
            consider(io::joined({kind.name(), ".", field}), {component, kind.tags.back()});
            if (const std::string& own = view.schema.components[component].name; !own.empty())
                consider(io::joined({kind.name(), ".", own}), {component, kind.tags.back()});
        }
    }
    for (const SchemaIndex::Component& component : view.schema.components) {
        const bool is_tag = component.type->role == ComponentType::Role::kind_tag;
        if (!is_tag || alike(name, component.name))
            consider(component.name, {component.slot.component});
    }
    for (const SingleType& share : view.schema.shares())
        consider(share.naming.name,
                 {.component = view.schema.index_of(*share.identity), .share = &share});
    return places;
}

Result<void> SearchTerm::enter_members(const View& view, Place& place) {
    const Type* type =
        place.share != nullptr ? &place.share->type() : view.type_of(place.component);
    if (type == nullptr) return bad_request({"it is transient"});
    MemberPath& path = place.path.emplace(*type);
    std::string_view members = place.members;
    for (path.unwrap(); !members.empty(); path.unwrap()) {
        const std::string_view member = members.substr(1, members.find('.', 1) - 1);
        if (Result<void> entered = enter_part(path, member_like(path.end(), member)); !entered)
            return entered;
        members.remove_prefix(member.size() + 1);
    }
    return {};
}

Result<void> SearchTerm::read_operand(const View& view, Place& place) const {
    const Type& type = place.path->end();
    if (part_count(type) != 0 && !view.ids.is_reference(type))
        return bad_request({"name one of its members, such as .", part_name(type, 0)});
    if (is_text(type) && !is_equality(*comparison_))
        return bad_request({"text is compared with = or !="});
    const std::optional<long double> number = operand_for(view, type, text_);
    if (!number) return bad_request({"it can't be compared with ", io::in_quotes(text_)});
    place.number = *number;
    return {};
}

SearchTerm SearchTerm::word(const View& view, std::string_view text, bool quoted) {
    SearchTerm term;
    term.text_ = text;
    if (!quoted && !alike(text, "null")) term.entity_ = parse_handle(in_lower_case(text));
    if (term.entity_) return term.reading_ = io::joined({"is ", text}), term;

    io::Suggestion unused{text};
    for (Place& place : places_named(view, text, unused)) {
        if (place.members.empty() || enter_members(view, place))
            term.places_.push_back(std::move(place));
    }
    for (std::size_t i = 0; i != view.schema.components.size(); ++i) {
        if (view.type_of(i) != nullptr && may_have_word(*view.type_of(i), text))
            term.textual_.push_back(i);
    }
    term.reading_ = term.is_name() ? io::joined({"has ", text})
                                   : io::joined({"has the text ", io::in_quotes(text)});
    return term;
}

Result<SearchTerm> SearchTerm::comparison(const View& view, std::string_view name,
                                          const Comparison& comparison, std::string_view value) {
    SearchTerm term;
    term.text_ = value;
    term.comparison_ = &comparison;
    if (alike(name, "(parent)")) {
        term.entity_ = parse_handle(in_lower_case(value));
        if (!term.entity_ || !is_equality(comparison))
            return bad_request({"(parent) is compared with an entity or null, by = or !="});
    } else {
        io::Suggestion near{name.substr(0, name.find('.'))};
        std::vector<Place> places = places_named(view, name, near);
        Result<void> last = no_such_place(view, name, near);
        for (Place& place : places) {
            last =
                enter_members(view, place).and_then([&] { return term.read_operand(view, place); });
            if (last) term.places_.push_back(std::move(place));
        }
        if (term.places_.empty()) return bad_request({name, ": ", last.error().message()});
    }
    const bool is_string = !term.entity_ && is_text(term.places_[0].path->end());
    term.reading_ = io::joined(
        {name, " ", comparison.sign, " ", is_string ? io::in_quotes(value) : std::string{value}});
    return term;
}

bool SearchTerm::holds_in(const View& view, const Place& place, const void* whole) const {
    const void* value = place.path ? place.path->follow(whole) : whole;
    if (value == nullptr || comparison_ == nullptr) return value != nullptr;
    const Type& type = place.path->end();
    const Comparison& accepts = *comparison_;
    if (is_text(type))
        return alike(text_in(type, value), text_) ? accepts.equal : accepts.unordered;
    const long double number =
        view.ids.is_reference(type)
            ? static_cast<long double>(view.target_of(type, value).bits())
            : number_from(type.number, type.size(), io::load_bits(value, type.size()));
    if (number == place.number || (std::isnan(number) && std::isnan(place.number)) ||
        (is_equality(accepts) && is_listed_as(view, type, value, number, place.number)))
        return accepts.equal;
    return number < place.number   ? accepts.less
           : number > place.number ? accepts.greater
                                   : accepts.unordered;
}

bool SearchTerm::holds_at(const View& view, Entity entity, const Place& place) const {
    if (place.share != nullptr) {
        // The nearest one counts, as it does in a query. The entity's own is another place.
        if (place.component != no_index && view.source.has(entity, place.component)) return false;
        for (const Scope scope : {Scope::pool, Scope::archetype, Scope::world}) {
            if (const void* value =
                    view.source.find(*place.share, view.source.owner_at(scope, entity)))
                return holds_in(view, place, value);
        }
        return false;
    }
    if (place.tag != no_index && !view.source.has(entity, place.tag)) return false;
    if (!place.path) return view.source.has(entity, place.component);
    bool held = false;
    view.look(entity, place.component,
              [&](const void* value) { held = holds_in(view, place, value); });
    return held;
}

bool SearchTerm::matches(const View& view, Entity entity, const SchemaIndex::Kind* kind,
                         bool& in_part) const {
    if (entity_ && comparison_ == nullptr) return entity == *entity_;
    if (entity_) return (view.source.parent_of(entity) == *entity_) == comparison_->equal;
    if (comparison_ == nullptr && contains(kind_name(kind), text_)) return true;
    for (const Place& place : places_) {
        if (holds_at(view, entity, place)) return true;
    }
    for (const std::size_t component : textual_) {
        Finding finding = Finding::absent;
        view.look(entity, component, [&](const void* value) {
            finding = find_word(*view.type_of(component), value, text_);
        });
        if (finding == Finding::found) return true;
        in_part = in_part || finding == Finding::gave_up;
    }
    return false;
}

std::optional<Entity> SearchTerm::handle() const noexcept {
    return comparison_ == nullptr ? entity_ : std::nullopt;
}

bool SearchTerm::is_name() const noexcept { return comparison_ == nullptr && !places_.empty(); }

} // namespace ontic::detail::inspection

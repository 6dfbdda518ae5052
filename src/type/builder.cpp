#include "built_type.hpp"
#include "visit.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/type/type_of.hpp>

#include <algorithm>
#include <cstring>
#include <set>

// Structs and enums. built_containers.cpp has lists, arrays and optionals.

namespace ontic::detail {

namespace {

// This bounds the recursion over a value.
constexpr std::size_t deepest_built_type = 64;

constexpr std::pair<std::string_view, const Type& (*)() noexcept> builtin_types[] = {
    {"bool", &type_of<bool>},         {"i8", &type_of<std::int8_t>},
    {"i16", &type_of<std::int16_t>},  {"i32", &type_of<std::int32_t>},
    {"i64", &type_of<std::int64_t>},  {"u8", &type_of<std::uint8_t>},
    {"u16", &type_of<std::uint16_t>}, {"u32", &type_of<std::uint32_t>},
    {"u64", &type_of<std::uint64_t>}, {"f32", &type_of<float>},
    {"f64", &type_of<double>},        {"string", &type_of<std::string>},
    {"entity", &type_of<Entity>}};

template <class From>
void copy_built_bytes(void* to, From* from, const Type* built) noexcept {
    std::memmove(to, from, built->empty ? 0 : built->size());
}

void zero_built_bytes(void* place, std::size_t count, const Type* built) noexcept {
    if (count != 0) std::memset(place, 0, count * built->size());
}

/// A struct's functions do the same to each member.
struct BuiltStruct {
    static void destroy_first(void* value, const Type& type, std::size_t count) noexcept {
        while (count != 0) {
            const TypeMember& member = type.members()[--count];
            if (member.type().destroy != nullptr) member.type().destroy(member.in(value));
        }
    }

    /// Calls `build(member, index)` for each, and takes them back if one throws.
    template <class Build>
    static void build_members(void* place, const Type& type, Build build) {
        std::size_t done = 0;
        Guard unfinished{[&] { destroy_first(place, type, done); }};
        for (; done != type.members().size(); ++done) build(type.members()[done], done);
        unfinished.dismiss();
    }

    static void construct(void* place, std::size_t count, const Type* built) {
        auto* const first = static_cast<std::byte*>(place);
        zero_built_bytes(place, count, built); // so that no padding is left unset
        std::size_t done = 0;
        Guard unfinished{[&] {
            while (done != 0) destroy(first + --done * built->size(), built);
        }};
        for (; done != count; ++done) {
            void* const value = first + done * built->size();
            build_members(value, *built, [&](const TypeMember& member, std::size_t index) {
                const ValueBuffer& given = BuiltType::of(built).defaults[index];
                given ? member.type().copy(member.in(value), given.get())
                      : member.type().construct(member.in(value), 1);
            });
        }
        unfinished.dismiss();
    }
    static void copy(void* place, const void* value, const Type* built) {
        build_members(place, *built, [&](const TypeMember& member, std::size_t /*index*/) {
            member.type().copy(member.in(place), member.in(value));
        });
    }
    static void move(void* place, void* from, const Type* built) {
        build_members(place, *built, [&](const TypeMember& member, std::size_t /*index*/) {
            member.type().move(member.in(place), member.in(from));
        });
    }
    static void assign(void* value, void* from, const Type* built) {
        for (const TypeMember& member : built->members())
            member.type().assign(member.in(value), member.in(from));
    }
    static void relocate(void* place, void* from, const Type* built) noexcept {
        for (const TypeMember& member : built->members())
            member.type().relocate(member.in(place), member.in(from));
    }
    static void destroy(void* value, const Type* built) noexcept {
        destroy_first(value, *built, built->members().size());
    }

    static void give_functions(BuiltType& type) {
        const auto all = [&](auto test) {
            return std::ranges::all_of(
                type.members(), [&](const TypeMember& member) { return test(member.type()); });
        };
        type.construct = {&construct, &type};
        type.plain = all([](const Type& inner) { return inner.plain; });
        if (type.plain) return;
        type.move = {&move, &type};
        type.assign = {&assign, &type};
        type.destroy = {&destroy, &type};
        type.nothrow_assign = all([](const Type& inner) { return inner.nothrow_assign; });
        if (all([](const Type& inner) { return inner.copy != nullptr; }))
            type.copy = {&copy, &type};
        if (all([](const Type& inner) { return inner.relocate != nullptr; }))
            type.relocate = {&relocate, &type};
    }
};

Error bad_definition(std::string_view type, std::string_view part,
                     std::string_view cause) noexcept {
    return Error::join(ErrorCode::invalid_argument,
                       {type, part.empty() ? "" : ".", part, type.empty() ? "" : ": ", cause});
}

/// Each of a type's members or values has names that no other has.
template <class Definition>
Result<void> check_names(std::string_view type, const std::vector<Definition>& definitions) {
    if (type.empty()) return bad_definition({}, {}, "a type needs a name");
    std::set<std::string_view> taken;
    for (const Definition& definition : definitions) {
        if (definition.name.empty()) return bad_definition(type, {}, "a name in it is empty");
        if (!taken.insert(definition.name).second)
            return bad_definition(type, definition.name, "this name is given twice");
    }
    for (const Definition& definition : definitions) {
        for (const std::string& former : definition.was) {
            if (!taken.insert(former).second)
                return bad_definition(type, former, "this name is given twice, once by \"was\"");
        }
    }
    return {};
}

bool is_transient(const MemberDefinition& member) noexcept {
    const Type& type = *member.type;
    return member.transient || type.transient ||
           (type.sort == TypeSort::optional && !type.indirect && type.element().transient);
}

} // namespace

std::string_view shown_name(const Type& type) noexcept {
    for (const auto& [word, builtin] : builtin_types) {
        if (same_type(*builtin().identity, *type.identity)) return word;
    }
    return type.name();
}

std::shared_ptr<const Type> keep_alive(const Lifetime& lifetime) noexcept {
    if (lifetime.built == nullptr) return nullptr;
    return BuiltType::of(lifetime.built).weak_from_this().lock();
}

std::string_view BuiltType::keep(std::string_view characters) {
    return texts.emplace_back(characters);
}

Naming BuiltType::keep(const std::string& today, const std::vector<std::string>& earlier) {
    std::vector<std::string_view>& list = name_lists.emplace_back();
    for (const std::string& former : earlier) list.push_back(keep(former));
    return {keep(today), list};
}

Result<History> BuiltType::keep(std::uint32_t version,
                                const std::vector<UpgradeDefinition>& upgrades, const Type& made) {
    const auto refused = [](std::string_view cause) { return bad_definition({}, {}, cause); };
    if (version == 0) return refused("versions start at 1");
    if (upgrades.empty()) return History{version};
    if (made.construct == nullptr) return refused("an upgrade needs a default value to start from");
    std::vector<UpgradeStep>& steps = step_lists.emplace_back();
    for (const UpgradeDefinition& given : upgrades) {
        if (given.old == nullptr || !given.convert)
            return refused("an upgrade needs an old type and a function");
        if (given.from == 0 || given.from >= version ||
            std::ranges::count(steps, given.from, &UpgradeStep::from) != 0)
            return refused("each upgrade is from another version, which is lower than today's");
        if (const std::string_view cause = why_not_held(*given.old, true, false); !cause.empty())
            return Error::join(ErrorCode::invalid_argument, {"an upgrade's old value: ", cause});
        steps.push_back(
            {given.from, use(*given.old), nullptr, &own_upgrades.emplace_back(given).convert});
    }
    std::ranges::sort(steps, {}, &UpgradeStep::from);
    return History{version, steps};
}

TypeRef BuiltType::use(const Type& inner) {
    if (inner.built == nullptr) return &inner;
    depth = std::max(depth, of(inner.built).depth + 1);
    return used.emplace_back(keep_alive(inner)).get();
}

SharedType BuiltType::complete(std::string_view shown, std::size_t bytes, std::size_t boundary,
                               TypeShape shape) {
    label = keep(shown);
    byte_size = bytes;
    byte_alignment = boundary;
    shape.add(label).add(static_cast<std::uint64_t>(sort)).add(bytes).add(history.version);
    shape.add(static_cast<std::uint64_t>(number)).add(transient ? 1U : 0U).add(length);
    if (element != nullptr) shape.add(*element().identity);
    for (const TypeMember& member : own_members) {
        shape.add(member.name()).add(*member.type().identity).add(member.history.version);
        shape.add(member.transient ? 1U : 0U);
    }
    for (const Enumerator& value : own_enumerators) {
        if (!value.former) shape.add(value.name).add(value.bits);
    }
    shared_identity = shape.identity(combine_all(hash_text(label), bytes, boundary));
    identity = shared_identity.get();
    built = this;
    if (plain) {
        copy = copy_assign = {&copy_built_bytes<const void>, this};
        move = assign = relocate = {&copy_built_bytes<void>, this};
        nothrow_assign = true;
    }
    return shared_from_this();
}

std::string_view why_not_held(const Type& type, bool saved, bool has_default) {
    if (type.move == nullptr || type.assign == nullptr) return "its type can't be moved";
    if (has_default && type.copy == nullptr) return "its type can't be copied from a default";
    if (!has_default && type.construct == nullptr) return "its type has no default value";
    if (type.built != nullptr && BuiltType::of(type.built).depth >= deepest_built_type)
        return "types nest more than 64 deep";
    const auto unsaved = [](const Type& inner) {
        return inner.sort == TypeSort::opaque ||
               (inner.sort == TypeSort::stand_in && inner.from_stand_in == nullptr) ||
               (inner.element != nullptr && inner.sort != TypeSort::stand_in &&
                inner.sort != TypeSort::array && inner.insert == nullptr);
    };
    // What is built has been asked already.
    if (saved && type.built == nullptr && reaches(type, unsaved))
        return "a save can't hold its type";
    return {};
}

Result<void> check_member_names(const StructDefinition& definition) {
    for (const MemberDefinition& member : definition.members) {
        if (member.name.find_first_of(".[") != std::string::npos)
            return bad_definition(definition.name, member.name,
                                  "a path can't reach a name with . or [ in it; rename it");
    }
    return {};
}

Result<SharedType> build_struct(const StructDefinition& definition, TypeShape shape) {
    if (Result<void> named = check_names(definition.name, definition.members); !named)
        return named.error();

    const auto type = std::make_shared<BuiltType>();
    std::size_t end = 0;
    std::size_t alignment = 1;
    for (const MemberDefinition& given : definition.members) {
        if (given.type == nullptr)
            return bad_definition(definition.name, given.name, "it has no type");
        const Type& inner = *given.type;
        const bool has_default = given.default_value != nullptr;
        if (const auto cause = why_not_held(inner, !is_transient(given), has_default);
            !cause.empty())
            return bad_definition(definition.name, given.name, cause);
        TypeMember member;
        member.naming = type->keep(given.name, given.was);
        member.identifier = member.name();
        member.upgrades_held = inner.sort == TypeSort::optional && !inner.indirect;
        const Result<History> history = type->keep(given.version, given.upgrades,
                                                   member.upgrades_held ? inner.element() : inner);
        if (!history) return bad_definition(definition.name, given.name, history.error().message());
        member.history = *history;
        member.type = type->use(inner);
        member.offset = aligned_up(end, inner.alignment());
        member.transient = is_transient(given);
        type->own_members.push_back(member);
        if (!member.transient) type->own_parts.push_back(member);
        type->defaults.push_back(has_default ? ValueBuffer::copy_of(inner, given.default_value)
                                             : ValueBuffer{});
        end = member.offset + inner.size();
        alignment = std::max(alignment, inner.alignment());
        if (end > largest_built_type)
            return bad_definition(definition.name, {}, "it is larger than 16 MiB; use a list");
    }
    type->sort = TypeSort::record;
    type->naming = type->keep(definition.name, definition.was);
    type->retired = type->keep({}, definition.retired).former;
    type->transient = definition.transient;
    type->empty = definition.members.empty();
    type->declared = type->own_members;
    type->parts = type->own_parts;
    type->has_transients = type->parts.size() != type->declared.size();
    BuiltStruct::give_functions(*type);
    const Result<History> history = type->keep(definition.version, definition.upgrades, *type);
    if (!history) return bad_definition(definition.name, {}, history.error().message());
    type->history = *history;
    return type->complete(definition.name, std::max<std::size_t>(aligned_up(end, alignment), 1),
                          alignment, std::move(shape));
}

} // namespace ontic::detail

namespace ontic {

const Type* builtin_type(std::string_view name) noexcept {
    for (const auto& [known, type] : detail::builtin_types) {
        if (known == name) return &type();
    }
    return nullptr;
}

Result<SharedType> make_struct(const StructDefinition& definition) {
    if (Result<void> named = detail::check_member_names(definition); !named) return named.error();
    return detail::build_struct(definition);
}

Result<SharedType> make_enum(const EnumDefinition& definition) {
    using namespace detail;
    if (Result<void> named = check_names(definition.name, definition.values); !named)
        return named.error();
    const Type& integer =
        definition.underlying != nullptr ? *definition.underlying : type_of<int>();
    if (integer.sort != TypeSort::number || integer.number == Number::real)
        return bad_definition(definition.name, {}, "an enum's underlying type is an integer");
    if (definition.values.empty())
        return bad_definition(definition.name, {}, "an enum needs a value; or else use an integer");

    const auto type = std::make_shared<BuiltType>();
    const std::uint64_t all =
        integer.number == Number::boolean ? 1 : ~std::uint64_t{0} >> (64 - 8 * integer.size());
    std::set<std::uint64_t> named;
    for (const EnumeratorDefinition& given : definition.values) {
        const auto bits = static_cast<std::uint64_t>(given.value);
        const bool fits = integer.number != Number::integer
                              ? bits <= all
                              : (given.value < 0 ? ~bits : bits) <= all >> 1U;
        if (!fits)
            return bad_definition(definition.name, given.name, "the underlying type can't hold it");
        if (given.name.find('|') != std::string::npos)
            return bad_definition(definition.name, given.name, "| joins flags, and is in no name");
        // As in C++, a later name of a value is only read.
        const bool later = !named.insert(bits).second;
        type->own_enumerators.push_back({type->keep(given.name), bits & all, later});
        for (const std::string& former : given.was)
            type->own_enumerators.push_back({type->keep(former), bits & all, true});
    }
    std::ranges::sort(type->own_enumerators, {},
                      [](const Enumerator& known) { return std::pair{known.bits, known.former}; });
    type->sort = TypeSort::enumeration;
    type->number = integer.number;
    type->naming = type->keep(definition.name, definition.was);
    type->retired = type->keep({}, definition.retired).former;
    type->enumerators = type->own_enumerators;
    type->numeric = type->all_names_known = type->plain = true;
    type->plain_number = definition.plain_number;
    type->construct = {&zero_built_bytes, type.get()};
    const Result<History> history = type->keep(definition.version, definition.upgrades, *type);
    if (!history) return bad_definition(definition.name, {}, history.error().message());
    type->history = *history;
    return type->complete(definition.name, integer.size(), integer.alignment());
}

} // namespace ontic

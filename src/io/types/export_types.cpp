#include "io/alternatives.hpp"
#include "io/binary/column_format.hpp"
#include "io/save/encoder.hpp"
#include "json_pieces.hpp"
#include "query/bound_backend.hpp"
#include "type/value_buffer.hpp"
#include "type/visit.hpp"

#include <ontic/io/types.hpp>

#include <deque>

// Writes a schema as a types file. A type that a definition can build is written as a person would
// write it. Any other is described as far as a load can tell it from another; see type_reader.cpp.

namespace ontic {

namespace detail::io {

namespace {

/// Whether a definition can't build it, whatever is inside it.
bool needs_placeholder(const Type& type) {
    switch (type.sort) {
    case TypeSort::record:
        return false;
    case TypeSort::enumeration:
        return type.enumerators.empty() && !type.naming.name.empty();
    case TypeSort::collection:
        return type.keyed || !type.naming.name.empty() ||
               reaches(type.element(), [&](const Type& inner) { return &inner == &type; });
    case TypeSort::map:
    case TypeSort::variant:
    case TypeSort::stand_in:
    case TypeSort::opaque:
        return true;
    default:
        return type.indirect || !type.naming.name.empty();
    }
}

/// Only trying tells a set from a multiset. That is safe where its elements are plain values.
bool refuses_repeats(const Type& collection) {
    const Type& element = collection.element();
    if (!collection.keyed || collection.construct == nullptr || element.construct == nullptr ||
        (element.sort != TypeSort::number && element.sort != TypeSort::enumeration &&
         element.sort != TypeSort::text))
        return false;
    const ValueBuffer tried = ValueBuffer::with_default(collection);
    const auto insert = [&] {
        return collection.insert(tried.get(), ValueBuffer::with_default(element).get(), nullptr);
    };
    return insert() && !insert();
}

/// A name that starts with `$` would be an attribute.
std::string member_key(std::string_view name) {
    return joined({name.starts_with('$') ? "$" : "", name});
}

/// Adds nothing if there are no names.
template <class Names>
void add_names(ObjectText& into, std::string_view key, const Names& names) {
    std::string items;
    for (const std::string_view name : names) append_item(items, json_string(name));
    if (!items.empty()) into.add(key, joined({"[", items, "]"}));
}

class TypesWriter {
public:
    explicit TypesWriter(const SchemaIndex& schema) : schema_(schema) {
        for (const std::string_view word : {"bool", "char", "i8", "i16", "i32", "i64", "u8", "u16",
                                            "u32", "u64", "f32", "f64", "string", "entity"})
            unique_.take(word);
        const Type& disabled =
            schema.components[schema.index_of(type_info_of<Disabled>)].type->type();
        keys_[disabled.identity] = disabled.name();
        unique_.take(disabled.name());
    }

    std::string write() {
        component_keys_.resize(schema_.components.size());
        // The entries have the first claim to their names.
        for (const SchemaIndex::Kind& kind : schema_.kinds) {
            if (kind.transient() && schema_.find_kind(kind.name()) != &kind) continue;
            kinds_.emplace_back(&kind, unique_.take(kind.name()));
            kind_keys_.insert(kinds_.back().second);
            if (kind.transient()) continue;
            const TypeInfo* const identity = kind.type->type().identity;
            keys_[identity] = kinds_.back().second;
            if (const std::size_t itself = schema_.index_of(*identity);
                itself != no_index && schema_.components[itself].kept())
                component_keys_[itself] = kinds_.back().second;
        }

        for (const SchemaIndex::Component& component : schema_.components) claim(component);
        for (const SchemaIndex::Component& component : schema_.components) add(component);
        for (const SingleType& single : schema_.resources()) add(single, resources_);
        for (const SingleType& single : schema_.shares()) {
            if (schema_.index_of(*single.identity) == no_index) add(single, shares_);
        }
        ObjectText kinds;
        for (const auto& [kind, key] : kinds_) kinds.add(key, kind_text(*kind, key));
        for (; !waiting_.empty(); waiting_.pop_front()) {
            const Type& type = *waiting_.front();
            const bool is_enum = type.sort == TypeSort::enumeration && !needs_placeholder(type);
            (is_enum ? enums_ : structs_).add(keys_[type.identity], definition(type).text());
        }

        ObjectText file;
        file.add("ontic_types", "1");
        const std::pair<std::string_view, const ObjectText*> sections[] = {
            {"enums", &enums_}, {"structs", &structs_},     {"components", &components_},
            {"kinds", &kinds},  {"resources", &resources_}, {"shares", &shares_}};
        for (const auto& [name, section] : sections) {
            if (section->size() != 0) file.add(name, section->text());
        }
        add_names(file, "retired", schema_.retired);
        return file.text();
    }

private:
    using Role = ComponentType::Role;
    using KeyedKind = std::pair<const SchemaIndex::Kind*, std::string>;

    /// Each library may have its own Type of one type.
    struct ByIdentity {
        bool operator()(const TypeInfo* a, const TypeInfo* b) const noexcept {
            if (a->signature != b->signature) return a->signature < b->signature;
            return !same_type(*a, *b) && std::less{}(a, b);
        }
    };

    // Types.

    std::string spelling(const Type& type) {
        const bool defined = !type.naming.name.empty() || type.sort == TypeSort::record ||
                             type.sort == TypeSort::variant || !type.enumerators.empty();
        return defined ? key_of(type) : unnamed_spelling(type);
    }

    const std::string& key_of(const Type& type) {
        const auto [known, fresh] = keys_.try_emplace(type.identity);
        if (fresh) {
            known->second = unique_.take(!type.naming.name.empty()        ? type.naming.name
                                         : type.sort == TypeSort::variant ? "variant"
                                                                          : "unnamed");
            waiting_.push_back(&type);
        }
        return known->second;
    }

    std::string unnamed_spelling(const Type& type) {
        const auto around = [&](std::string_view word, std::string_view more = {}) {
            return joined({word, "<", spelling(type.element()), more, ">"});
        };
        std::string inside;
        switch (type.sort) {
        case TypeSort::number:
        case TypeSort::enumeration:
            return std::string{type.character ? "char" : number_name(type.number, type.size())};
        case TypeSort::reference:
            return "entity";
        case TypeSort::text:
            return "string";
        case TypeSort::optional:
            return around(!type.indirect          ? "optional"
                          : type.owner != nullptr ? "shared"
                                                  : "pointer");
        case TypeSort::array:
            return around("array", "," + std::to_string(type.length));
        case TypeSort::collection:
            return around(refuses_repeats(type)     ? "set"
                          : needs_placeholder(type) ? "sequence"
                                                    : "list");
        case TypeSort::map:
            inside = spelling(type.key());
            return joined({type.repeats_keys ? "multimap<" : "map<", inside, ",",
                           spelling(type.element()), ">"});
        case TypeSort::stand_in:
            return spelling(type.element());
        default:
            for (const TypeMember& part : type.parts) append_item(inside, spelling(part.type()));
            return joined({"tuple<", inside, ">"});
        }
    }

    /// `mark` is "$" for a type's, and empty for a member's.
    void add_history(ObjectText& into, std::string_view mark,
                     std::span<const std::string_view> former, const History& history) {
        add_names(into, joined({mark, "was"}), former);
        if (history.version != 1)
            into.add(joined({mark, "version"}), std::to_string(history.version));
        ObjectText upgrades;
        for (const UpgradeStep& step : history.upgrades)
            upgrades.add(std::to_string(step.from), json_string(spelling(step.old())));
        if (upgrades.size() != 0) into.add(joined({mark, "upgrades"}), upgrades.text());
    }

    ObjectText heading(std::string_view key, const Naming& naming, const History& history = {}) {
        ObjectText made;
        if (naming.name != key) made.add("$name", json_string(naming.name));
        add_history(made, "$", naming.former, history);
        return made;
    }

    ObjectText definition(const Type& type) {
        ObjectText made = heading(keys_[type.identity], type.naming, type.history);
        add_names(made, "$retired", retired_names(type));
        if (type.sort == TypeSort::record) {
            const ValueBuffer whole = default_of(type);
            for (const TypeMember& part : type.parts)
                add_member(made, member(type.parts, part, spelling(part.type()), whole.get()),
                           part);
        } else if (type.sort == TypeSort::variant) {
            ObjectText alternatives;
            const std::vector<std::string> keys = alternative_keys(type);
            for (std::size_t i = 0; i != keys.size(); ++i)
                alternatives.add(keys[i], json_string(spelling(type.parts[i].type())));
            made.add("$variant", alternatives.text());
        } else if (type.sort == TypeSort::enumeration && !needs_placeholder(type)) {
            add_enumerators(made, type);
        } else {
            made.add("$saved_as", json_string(unnamed_spelling(type)));
        }
        return made;
    }

    void add_enumerators(ObjectText& into, const Type& type) {
        into.add("$type", json_string(number_name(type.number, type.size())));
        if (type.plain_number) into.add("$plain_number", "true");
        // Of two names for a value, the later is only read.
        for (const bool former : {false, true}) {
            for (const Enumerator& known : type.enumerators) {
                const unsigned spare = 64 - 8 * static_cast<unsigned>(type.size());
                const std::int64_t extended =
                    static_cast<std::int64_t>(known.bits << spare) >> spare;
                if (known.former == former)
                    into.add(member_key(known.name), type.number == Number::integer
                                                         ? std::to_string(extended)
                                                         : std::to_string(known.bits));
            }
        }
    }

    // Members and fields.

    struct Member {
        std::string type;
        ObjectText details = {};
    };

    static ValueBuffer default_of(const Type& type) {
        return type.construct != nullptr ? ValueBuffer::with_default(type) : ValueBuffer{};
    }

    /// Nothing unless `whole` gives the member another value than its type does.
    static std::string default_text(const TypeMember& part, const void* whole) {
        if (whole == nullptr || reaches(part.type(), needs_placeholder)) return {};
        const Type& type = part.type();
        NodeBuilder nodes;
        Encoder encoder{nodes, {}};
        encoder.naming = [](Entity /*target*/) { return Node{}; };
        const Result<Node> given = encoder.encode(type, part.in(whole));
        const ValueBuffer usual = default_of(type);
        const Result<Node> own = usual ? encoder.encode(type, usual.get()) : Node{};
        return !given || (own && identical(*given, *own)) ? "" : json_line(*given);
    }

    Member member(std::span<const TypeMember> all, const TypeMember& part, std::string_view type,
                  const void* whole) {
        Member made = {json_string(type)};
        made.details.add("type", made.type);
        if (const std::string given = default_text(part, whole); !given.empty())
            made.details.add("default", given);
        // An earlier name that has passed to another member means that one.
        std::vector<std::string_view> former;
        for (const std::string_view name : part.naming.former) {
            const std::size_t meant =
                index_named(all, name, [](const TypeMember& one) { return one.naming; });
            if (name != part.name() && (meant == no_index || all[meant].name() == part.name()))
                former.push_back(name);
        }
        add_history(made.details, "", former, part.history);
        return made;
    }

    static void add_member(ObjectText& into, const Member& made, const TypeMember& part) {
        into.add(member_key(part.name()),
                 made.details.size() == 1 ? made.type : made.details.text());
    }

    // The schema's entries.

    /// Its value has the name that the entry goes by.
    static bool has_own_name(const Type& type, std::string_view name) noexcept {
        return type.naming.name == name;
    }

    /// One that only a kind has is left to that kind.
    void claim(const SchemaIndex::Component& component) {
        const ComponentType& type = *component.type;
        const bool by_field = component.slot.field != nullptr && component.name != type.naming.name;
        if (component.name.empty() || by_field || type.is_link() || component.kind != nullptr ||
            keys_.contains(type.identity))
            return;
        const std::string& key = component_keys_[component.slot.component] =
            unique_.take(component.name);
        if (component.kept() && type.role == Role::value) reserve(key, type.type(), component.name);
    }

    /// Gives an entry's key to its type too. Only a struct is defined in the entry itself.
    void reserve(const std::string& key, const Type& type, std::string_view name) {
        if (has_own_name(type, name) && keys_.try_emplace(type.identity, key).second &&
            type.sort != TypeSort::record)
            waiting_.push_back(&type);
    }

    /// The type itself if that is a struct which `key` stands for, or else what it is saved as.
    ObjectText entry(const std::string& key, const Type& type, const Naming& naming) {
        const auto known = keys_.find(type.identity);
        if (known != keys_.end() && known->second == key && type.sort == TypeSort::record)
            return definition(type);
        ObjectText made = has_own_name(type, naming.name) ? ObjectText{} : heading(key, naming);
        made.add(has_own_name(type, naming.name) ? "$type" : "$saved_as",
                 json_string(spelling(type)));
        return made;
    }

    void add(const SchemaIndex::Component& component) {
        const ComponentType& type = *component.type;
        const std::string& key = component_keys_[component.slot.component];
        if (key.empty() || kind_keys_.contains(key)) return;
        const bool stored = component.kept() && type.role != Role::kind_tag;
        ObjectText made =
            stored ? entry(key, type.type(), type.naming) : heading(key, {component.name});
        if (!component.kept()) made.add("$transient", "true");
        add_attributes(made, component);
        components_.add(key, made.text());
    }

    void add_attributes(ObjectText& made, const SchemaIndex::Component& component) {
        const ComponentType& type = *component.type;
        if (type.info->tracked) made.add("$tracked", "true");
        if (type.info->share) made.add("$share", "true");
        std::vector<std::string_view> needs;
        for (const std::size_t need : component.needs) {
            if (!component_keys_[need].empty()) needs.emplace_back(component_keys_[need]);
        }
        add_names(made, "$needs", needs);
    }

    void add(const SingleType& single, ObjectText& section) {
        const Type& type = single.type();
        const std::string key = unique_.take(single.naming.name);
        reserve(key, type, single.naming.name);
        section.add(key, entry(key, type, single.naming).text());
    }

    std::string kind_text(const SchemaIndex::Kind& kind, const std::string& key) {
        if (kind.transient()) {
            ObjectText made = heading(key, kind.type->naming);
            made.add("$transient", "true");
            return made.text();
        }
        const Type& type = kind.type->type();
        ObjectText made = heading(key, kind.type->naming, type.history);
        add_names(made, "$retired", retired_names(type));
        const std::size_t itself = schema_.index_of(*type.identity);
        if (itself != no_index && schema_.components[itself].kept()) {
            const SchemaIndex::Component& component = schema_.components[itself];
            const bool always =
                component.slot.field != nullptr || component.type->is_field == nullptr;
            made.add("$component", always ? R"("always")" : R"("unless spawned")");
            add_attributes(made, component);
        }
        const ValueBuffer whole = default_of(type);
        for (std::size_t i = 0; i != kind.fields.size(); ++i)
            add_member(made, field(kind, i, whole), kind.fields[i].part);
        return made.text();
    }

    Member field(const SchemaIndex::Kind& kind, std::size_t index, const ValueBuffer& whole) {
        const SchemaIndex::Field& field = kind.fields[index];
        const SchemaIndex::Component& component = schema_.components[kind.components[index]];
        const ComponentType& type = *component.type;
        const std::string& key = component_keys_[kind.components[index]];
        const bool saved = field.part.type != nullptr;
        // Its entry in "components" may be an outline, or stand around its value.
        const bool by_entry =
            !key.empty() && !(component.kept() && has_own_name(type.type(), component.name));
        std::string value = by_entry ? key : component.kept() ? spelling(type.type()) : "bool";
        if (field.optional) value = joined({"optional<", value, ">"});
        Member made = member(kind.type->type().parts, field.part, value,
                             saved && !by_entry ? whole.get() : nullptr);
        if (!saved) made.details.add("transient", "true");
        if (field.lazy) made.details.add("lazy", "true");
        if (type.role == Role::field && key.empty() && component.kept()) {
            if (!type.type().naming.name.empty()) made.details.add("by_name", "true");
            if (type.info->share) made.details.add("share", "true");
        }
        return made;
    }

    const SchemaIndex& schema_;
    UniqueKeys unique_;
    std::map<const TypeInfo*, std::string, ByIdentity> keys_;
    std::vector<std::string> component_keys_; ///< Empty for one that has no entry of its own.
    std::vector<KeyedKind> kinds_;
    std::set<std::string> kind_keys_;
    std::deque<const Type*> waiting_; ///< They have a key, and no definition yet.
    ObjectText enums_;
    ObjectText structs_;
    ObjectText components_;
    ObjectText resources_;
    ObjectText shares_;
};

} // namespace

} // namespace detail::io

Result<std::string> export_types(const DynamicSchema& types) {
    using namespace detail;
    if (const Result<void> sound = types.status(); !sound) return sound.error();
    return without_bad_alloc(
        [&] { return io::laid_out(io::TypesWriter{*SchemaAccess::state(types)->index}.write()); });
}

} // namespace ontic

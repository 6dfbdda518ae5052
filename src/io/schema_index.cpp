#include "schema_index.hpp"

#include "alternatives.hpp"
#include "io/document/versions.hpp"

#include <unordered_set>

namespace ontic::detail::io {

namespace {

using Role = ComponentType::Role;

Error same_name(std::string_view name) {
    return Error::join(ErrorCode::type_conflict, {"two of the schema's types are named ", name,
                                                  "; give one a name<\"...\">"});
}

std::string spelt(const ComponentType& type, std::string_view name) {
    return type.role == Role::kind_tag ? joined({"Kind<", name, ">"}) : std::string{name};
}

/// Visits every type that a save of the given ones can hold, once.
class VersionSearch {
public:
    void add(TypeRef reference) {
        if (reference == nullptr || !seen_.insert(&reference()).second) return;
        const Type& type = reference();
        types.push_back(&type);
        const std::string_view name = type.naming.name;
        if (!name.empty()) note(std::string{name}, type.history);
        for (const TypeMember& part : type.parts) {
            if (!name.empty()) note(joined({name, ".", part.naming.name}), part.history);
            add(part.type);
        }
        add_keys(type, type.naming);
        add_old_keys(type);
        add(type.element);
        add(type.key);
    }

    std::map<std::string, std::uint32_t> versions;
    std::set<std::string, std::less<>> keys;
    std::vector<const Type*> types;
    std::string conflict;

private:
    /// The old layouts that upgrades read have versions too, under the name of today's type.
    void add_old_keys(const Type& type) {
        if (!old_seen_.insert(&type).second) return;
        const auto add_old = [&](TypeRef old) {
            if (old == nullptr) return;
            add_keys(old(), old().naming);
            add_old_keys(old());
        };
        for (const UpgradeStep& step : type.history.upgrades) {
            add_keys(step.old(), type.naming);
            add_old(step.old);
        }
        for (const TypeMember& part : type.parts) {
            for (const UpgradeStep& step : part.history.upgrades) add_old(step.old);
            add_old(part.type);
        }
        add_old(type.element);
        add_old(type.key);
    }

    void add_keys(const Type& type, const Naming& naming) {
        for (const std::string_view owner : all_names(naming)) {
            keys.emplace(owner);
            for (const TypeMember& part : type.parts) {
                for (const std::string_view member : all_names(part.naming))
                    keys.insert(joined({owner, ".", member}));
            }
        }
    }

    void note(const std::string& name, const History& history) {
        if (versions.try_emplace(name, history.version).first->second != history.version)
            conflict = name.substr(0, name.find('.'));
    }

    std::unordered_set<const Type*> seen_;
    std::unordered_set<const Type*> old_seen_;
};

} // namespace

std::size_t SchemaIndex::Kind::field_of(std::size_t component) const noexcept {
    const auto found = std::ranges::find(components, component);
    return found != components.end() ? static_cast<std::size_t>(found - components.begin())
                                     : no_index;
}

Result<std::shared_ptr<const SchemaIndex>> SchemaIndex::of(const SchemaTypes& types) {
    const auto schema = std::make_shared<SchemaIndex>(types);
    schema->link_types();
    Result<void> sound = schema->name_components();
    if (sound) sound = schema->gather_versions();
    if (!sound) return sound.error();
    return std::shared_ptr<const SchemaIndex>{schema};
}

std::size_t SchemaIndex::index_of(const TypeInfo& type) const noexcept {
    for (std::size_t i = 0; i != types.components.size(); ++i) {
        if (same_type(*types.components[i].identity, type)) return i;
    }
    return no_index;
}

void SchemaIndex::link_types() {
    for (const ComponentType& type : types.components) {
        if (type.role == Role::parent) parent = components.size();
        Component component = {.type = &type, .slot = {components.size()}};
        for (const TypeInfo* need : type.needs) {
            if (const std::size_t needed = index_of(*need); needed != no_index)
                component.needs.push_back(needed);
        }
        components.push_back(std::move(component));
    }
    for (Component& component : components) component.rank = rank_of(component.slot.component, 0);

    kinds.reserve(types.kinds.size()); // slots point into it
    for (const KindType& type : types.kinds) {
        const auto same = [&](const Kind& other) {
            return other.type->tags.back() == type.tags.back();
        };
        if (type.tags.empty() || std::ranges::any_of(kinds, same)) continue;
        Kind& kind = kinds.emplace_back(
            Kind{&type, static_cast<std::size_t>(&type - types.kinds.data()), {}, {}});
        for (const TypeInfo* tag : type.tags) kind.tags.push_back(index_of(*tag));
        for (const FieldType& field : type.fields) {
            Component& component =
                components[kind.components.emplace_back(index_of(*field.component))];
            if (field.part.type == nullptr) {
                component.dropped_by.push_back(kind.tags.back());
            } else if (component.slot.field == nullptr) {
                component.slot = {kind.components.back(), &kind, &field};
            }
        }
    }
}

std::size_t SchemaIndex::rank_of(std::size_t component, std::size_t depth) const noexcept {
    std::size_t rank = 0;
    for (const std::size_t needed : components[component].needs) {
        if (depth < 8) rank = std::max(rank, 1 + rank_of(needed, depth + 1));
    }
    return rank;
}

Result<void> SchemaIndex::name_components() {
    // A name belongs to the one type that has it, or to the one of them that is listed itself.
    struct Claims {
        std::size_t all = 0;
        std::size_t listed = 0;
    };
    std::unordered_map<std::string, Claims> claims;
    for (const Component& component : components) {
        Claims& on_name = claims[spelt(*component.type, component.type->naming.name)];
        ++on_name.all;
        on_name.listed += component.type->listed ? 1U : 0U;
    }
    for (Component& component : components) {
        const ComponentType& type = *component.type;
        std::string own = spelt(type, type.naming.name);
        const bool owns = claims[own].all == 1 || (type.listed && claims[own].listed == 1);
        if (owns) by_name_.emplace(own, component.slot.component);
        if (owns && (type.role != Role::field || type.listed)) {
            component.name = std::move(own);
        } else if (component.slot.field != nullptr) {
            component.name =
                joined({component.slot.kind->name(), ".", component.slot.field->part.naming.name});
        } else if (type.listed && component.kept()) {
            return same_name(own);
        }
    }
    for (const Component& component : components) {
        for (const std::string_view former : component.type->naming.former)
            by_name_.emplace(spelt(*component.type, former), component.slot.component);
    }

    for (std::size_t i = 0; i != kinds.size(); ++i) {
        if (!kinds[i].transient() && !kinds_by_name_.emplace(kinds[i].name(), i).second)
            return same_name(kinds[i].name());
    }
    for (std::size_t i = 0; i != kinds.size(); ++i) kinds_by_name_.emplace(kinds[i].name(), i);
    for (std::size_t i = 0; i != kinds.size(); ++i) {
        for (const std::string_view former : kinds[i].type->naming.former)
            kinds_by_name_.emplace(former, i);
    }
    for (const std::span<const SingleType> singles : {types.resources, types.shares}) {
        for (const SingleType& single : singles) {
            if (&singles[index_named(singles, single.naming.name, single_naming)] != &single)
                return same_name(single.naming.name);
        }
    }
    return {};
}

Result<void> SchemaIndex::gather_versions() {
    VersionSearch search;
    for (const Kind& kind : kinds) search.add(kind.type->type);
    for (const ComponentType& type : types.components) {
        if (type.role != Role::kind_tag) search.add(type.type);
    }
    for (const SingleType& single : types.resources) search.add(single.type);
    for (const SingleType& single : types.shares) search.add(single.type);
    if (!search.conflict.empty()) return same_name(search.conflict);
    versions = std::move(search.versions);
    version_keys = std::move(search.keys);
    value_types_ = std::move(search.types);
    std::erase_if(versions, [](const auto& entry) { return entry.second == 1; });
    return {};
}

Result<void> SchemaIndex::check_savable(const EngineIds& ids) const {
    for (const Type* type : value_types_) {
        if (ids.sort_of(*type) == TypeSort::enumeration && !type->plain_number &&
            std::ranges::all_of(type->enumerators, &Enumerator::former)) {
            return Error::join(ErrorCode::unsupported,
                               {"no name of a value of the enum ", type->naming.name,
                                " was found; give it the attribute ontic::enum_range<Low, High> to "
                                "say where they are, or "
                                "ontic::plain_number if its numbers keep their meaning"});
        }
        const std::size_t second =
            type->sort == Type::Sort::variant ? confusable_alternative(*type) : 0;
        if (second == 0) continue;
        const std::string key = alternative_keys(*type)[second];
        const bool own = !type->parts[second].type().naming.name.empty();
        return Error::join(
            ErrorCode::type_conflict,
            {"two alternatives of a variant are both saved as ", key.substr(0, key.rfind('#')),
             ", so they could swap; ",
             own ? joined({R"(give the later one a name<"...">, and was<")",
                           alternative_name(*type, second), "\"> if old saves have it"})
                 : "wrap one in a struct"});
    }
    return {};
}

const SchemaIndex::Kind* SchemaIndex::find_kind(std::string_view name) const {
    const auto found = kinds_by_name_.find(name);
    return found != kinds_by_name_.end() ? &kinds[found->second] : nullptr;
}

std::optional<SchemaIndex::Slot> SchemaIndex::find_component(std::string_view name) const {
    if (const auto found = by_name_.find(std::string{name}); found != by_name_.end())
        return components[found->second].slot;
    // A name<> may have a dot of its own.
    for (std::size_t dot = 0; (dot = name.find('.', dot + 1)) < 256;) {
        const Kind* kind = find_kind(name.substr(0, dot));
        const std::size_t field =
            kind != nullptr ? kind->find_field(name.substr(dot + 1)) : no_index;
        if (field == no_index) continue;
        const FieldType& type = kind->type->fields[field];
        return type.part.type != nullptr ? Slot{kind->components[field], kind, &type}
                                         : components[kind->components[field]].slot;
    }
    return std::nullopt;
}

std::string SchemaIndex::suggest_kind(std::string_view name) const {
    return suggest_among(kinds, name, [](const Kind& kind) { return kind.type->naming; });
}

std::string SchemaIndex::suggest_component(std::string_view name) const {
    return suggest_among(components, name, [](const Component& component) {
        return Naming{component.kept() ? std::string_view{component.name} : ""};
    });
}

const SchemaIndex::Kind* SchemaIndex::kind_for(std::span<const Holding> holdings) const noexcept {
    const Kind* best = nullptr;
    for (const Kind& kind : kinds) {
        const auto held = [&](std::size_t tag) { return holdings[tag] != Holding::none; };
        if (kind.transient() && held(kind.tags.back())) return &kind;
        if (std::ranges::all_of(kind.tags, held) &&
            (best == nullptr || kind.tags.size() > best->tags.size()))
            best = &kind;
    }
    return best;
}

} // namespace ontic::detail::io

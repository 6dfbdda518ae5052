#include "schema_index.hpp"

#include "type/visit.hpp"

#include <unordered_set>

// The names that a schema's types have in a save, and their versions.

namespace ontic::detail {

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
            for (const std::string_view member : type.retired)
                keys.insert(joined({owner, ".", member}));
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
        on_name.listed += component.listed ? 1U : 0U;
    }
    for (Component& component : components) {
        const ComponentType& type = *component.type;
        std::string own = spelt(type, type.naming.name);
        const bool owns = claims[own].all == 1 || (component.listed && claims[own].listed == 1);
        if (owns) by_name_.emplace(own, component.slot.component);
        if (owns && (type.role != Role::field || component.listed)) {
            component.name = std::move(own);
        } else if (component.slot.field != nullptr) {
            component.name =
                joined({component.slot.kind->name(), ".", component.slot.field->part.naming.name});
        } else if (component.listed && component.kept()) {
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
    for (const std::span<const SingleType> singles : {resources(), shares()}) {
        std::unordered_set<std::string_view> names;
        for (const SingleType& single : singles) {
            if (!names.insert(single.naming.name).second) return same_name(single.naming.name);
        }
    }
    return {};
}

Result<void> FormerNames::add(const Naming& naming) {
    for (const std::string_view former : naming.former) {
        const std::string_view owner = owners_.emplace(former, naming.name).first->second;
        if (owner != naming.name) {
            return Error::join(ErrorCode::type_conflict,
                               {owner, " and ", naming.name, " both have the earlier name ",
                                in_quotes(former),
                                ", whose values only one can get; keep it on one"});
        }
    }
    return {};
}

Result<void> SchemaIndex::check_former_names() const {
    Result<void> distinct;
    FormerNames of_kinds;
    for (const Kind& kind : kinds) {
        if (distinct && !kind.transient()) distinct = of_kinds.add(kind.type->naming);
    }
    FormerNames of_components;
    for (const Component& component : components) {
        if (distinct && component.kept() && component.type->role == Role::value)
            distinct = of_components.add(component.type->naming);
    }
    for (const std::span<const SingleType> singles : {resources(), shares()}) {
        FormerNames of_singles;
        for (const SingleType& single : singles) {
            if (distinct) distinct = of_singles.add(single.naming);
        }
    }
    return distinct;
}

Result<void> SchemaIndex::gather_versions() {
    VersionSearch search;
    for (const Kind& kind : kinds) search.add(kind.transient() ? nullptr : kind.type->type);
    for (const Component& component : components) {
        if (component.kept() && component.type->role != Role::kind_tag)
            search.add(component.type->type);
    }
    for (const SingleType& single : resources()) search.add(single.type);
    for (const SingleType& single : shares()) search.add(single.type);
    if (!search.conflict.empty()) return same_name(search.conflict);
    versions = std::move(search.versions);
    version_keys = std::move(search.keys);
    value_types = std::move(search.types);
    std::erase_if(versions, [](const auto& entry) { return entry.second == 1; });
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
        const Field& type = kind->fields[field];
        return type.part.type != nullptr ? Slot{kind->components[field], kind, &type}
                                         : components[kind->components[field]].slot;
    }
    return std::nullopt;
}

bool SchemaIndex::is_retired(std::string_view name) const {
    if (name.starts_with("Kind<") && name.ends_with('>')) name = name.substr(5, name.size() - 6);
    const std::size_t dot = name.rfind('.');
    if (retired.contains(name) || retired.contains(name.substr(0, dot))) return true;
    const Kind* kind = dot != std::string_view::npos ? find_kind(name.substr(0, dot)) : nullptr;
    return kind != nullptr && !kind->transient() &&
           why_absent(kind->type->type(), name.substr(dot + 1)) == Absence::retired;
}

std::string SchemaIndex::suggest_kind(std::string_view name) const {
    return suggest_among(kinds, name, [](const Kind& kind) { return kind.type->naming; });
}

std::string SchemaIndex::suggest_component(std::string_view name) const {
    return suggest_among(components, name, [](const Component& component) {
        return Naming{component.kept() ? std::string_view{component.name} : ""};
    });
}

} // namespace ontic::detail

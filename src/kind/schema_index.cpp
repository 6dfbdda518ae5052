#include "schema_index.hpp"

#include <ontic/kind/detail/describe_schema.hpp>

// Which components a schema has, which of them are kept, and how they are linked.

namespace ontic::detail {

namespace {

class IdentitySet {
public:
    [[nodiscard]] bool contains(const TypeInfo& type) const {
        const auto [first, last] = by_signature_.equal_range(type.signature);
        return std::any_of(first, last,
                           [&](const auto& entry) { return same_type(*entry.second, type); });
    }
    /// False if it is there already.
    bool insert(const TypeInfo& type) {
        if (contains(type)) return false;
        by_signature_.emplace(type.signature, &type);
        return true;
    }

private:
    std::unordered_multimap<std::uint64_t, const TypeInfo*> by_signature_;
};

} // namespace

const Type& kind_tag_type() noexcept { return static_type<Kind<void>>(); }

std::size_t SchemaIndex::Kind::field_of(std::size_t component) const noexcept {
    const auto found = std::ranges::find(components, component);
    return found != components.end() ? static_cast<std::size_t>(found - components.begin())
                                     : no_index;
}

bool SchemaIndex::Component::is_dropped(std::span<const std::size_t> held) const noexcept {
    return !dropped_by.empty() && std::ranges::any_of(held, [&](std::size_t tag) {
        return std::ranges::binary_search(dropped_by, tag);
    });
}

// A transient kind comes first, then the one with the most tags, and then the earliest.
const SchemaIndex::Kind* SchemaIndex::kind_for(std::span<const std::size_t> held) const noexcept {
    const auto is_held = [&](std::size_t tag) { return std::ranges::binary_search(held, tag); };
    const auto rank = [](const Kind& kind) {
        return std::pair{kind.transient() ? no_index : kind.tags.size(), ~kind.number};
    };
    const Kind* best = nullptr;
    for (const std::size_t component : held) {
        const Kind* const kind = components[component].kind;
        if (kind != nullptr && (best == nullptr || rank(*kind) > rank(*best)) &&
            (kind->transient() || std::ranges::all_of(kind->tags, is_held)))
            best = kind;
    }
    return best;
}

SchemaIndex::SchemaIndex(std::vector<Source> all, bool named) : sources(std::move(all)) {
    std::vector<Mentions> mentions;
    for (const Source& source : sources) {
        for (const EntryType* entry : source.part->entries) add_entry(*entry, mentions);
    }
    mentions[mention(component_type<Disabled, true>, mentions)].wanted = true;
    parent = mention(component_type<Parent, false>, mentions);
    mention(component_type<Children, false>, mentions);
    settle_standings(mentions);

    std::size_t most_kinds = 0;
    for (const Source& source : sources) most_kinds += source.part->entries.size();
    kinds.reserve(most_kinds); // slots point into it
    for (const Source& source : sources) {
        const SchemaPart& part = *source.part;
        for (std::size_t i = 0; i != part.entries.size(); ++i) {
            if (part.entries[i]->kind == nullptr) continue;
            add_kind(*part.entries[i],
                     part.details.empty() ? std::span<const FieldDetails>{} : part.details[i]);
        }
    }
    for (Component& component : components) std::ranges::sort(component.dropped_by);
    add_copies();
    add_singles(mentions);
    if (named) status = name_components();
    if (named && status) status = check_former_names();
    if (named && status) status = gather_versions();
}

std::size_t SchemaIndex::index_of(const TypeInfo& type) const noexcept {
    const auto [first, last] = by_signature_.equal_range(type.signature);
    for (auto entry = first; entry != last; ++entry) {
        if (same_type(*components[entry->second].type->identity, type)) return entry->second;
    }
    return no_index;
}

/// The first description counts, so that no later library's code is relied on.
std::size_t SchemaIndex::mention(const ComponentType& type, std::vector<Mentions>& mentions) {
    std::size_t index = index_of(*type.identity);
    if (index == no_index) {
        index = components.size();
        components.push_back({.type = &type, .slot = {index}});
        mentions.emplace_back();
        by_signature_.emplace(type.identity->signature, index);
    } else if (type.savable && !components[index].type->savable) {
        components[index].type = &type;
    }
    return index;
}

void SchemaIndex::add_entry(const EntryType& entry, std::vector<Mentions>& mentions) {
    const auto add = [&](const ComponentType& type, bool wanted, bool itself) {
        const std::size_t index = mention(type, mentions);
        Mentions& said = mentions[index];
        said.lasting = said.lasting || !entry.transient;
        said.wanted = said.wanted || (wanted && !entry.transient);
        said.dropped = said.dropped || (itself && entry.transient);
        components[index].covers = components[index].covers || (itself && !entry.transient);
        return index;
    };
    if (entry.component != nullptr) {
        Component& itself = components[add(*entry.component, true, true)];
        itself.listed = itself.listed || !entry.wrapped;
    }
    if (entry.kind == nullptr) return;
    for (const ComponentType* tag : entry.kind->tags)
        add(*tag, true, tag == entry.kind->tags.back());
    for (const KindField& field : entry.kind->fields) {
        Component& component = components[add(*field.component, !field.member->transient, false)];
        if (component.stable_name.empty()) component.stable_name = field.stable_name;
    }
}

void SchemaIndex::settle_standings(std::span<const Mentions> mentions) {
    for (Component& component : components) {
        const ComponentType& type = *component.type;
        const Mentions& said = mentions[component.slot.component];
        const bool left_out = said.dropped || type.transient;
        if (!type.is_link() && (left_out || !said.wanted || !type.savable)) {
            component.standing =
                left_out || said.lasting || type.role == ComponentType::Role::kind_tag
                    ? Standing::transient
                    : Standing::unlisted;
        }
        if (component.stable_name.empty()) component.stable_name = type.naming.name;
        for (const TypeInfo* need : type.info->needs) {
            if (const std::size_t needed = index_of(*need); needed != no_index)
                component.needs.push_back(needed);
        }
    }
    std::vector<bool> settled(components.size());
    for (std::size_t i = 0; i != components.size(); ++i) settle_rank(i, settled);
}

std::size_t SchemaIndex::settle_rank(std::size_t component, std::vector<bool>& settled) noexcept {
    std::size_t& rank = components[component].rank;
    if (settled[component]) return rank;
    settled[component] = true;
    for (const std::size_t needed : components[component].needs)
        rank = std::max(rank, 1 + settle_rank(needed, settled));
    return rank;
}

void SchemaIndex::add_kind(const EntryType& entry, std::span<const FieldDetails> details) {
    const KindType& type = *entry.kind;
    const std::size_t own_tag = index_of(*type.tags.back()->identity);
    if (components[own_tag].kind != nullptr) return;
    Kind& kind = kinds.emplace_back(Kind{&type, kinds.size(), entry.transient, details});
    components[own_tag].kind = &kind;
    kind.parts.resize(type.fields.size());
    kind.part_components.resize(type.fields.size());
    kind.fields.reserve(type.fields.size()); // slots point into it
    for (const KindField& field : type.fields) {
        const std::size_t index = index_of(*field.component->identity);
        Component& component = components[index];
        kind.parts[field.turn] = {component.type, field.lazy ? nullptr : field.member,
                                  field.optional || field.lazy};
        kind.part_components[field.turn] = index;
        if (entry.transient) continue;
        kind.components.push_back(index);
        Field& added = kind.fields.emplace_back(Field{field, *field.member});
        if (field.member->transient || !component.kept()) {
            added.part = {};
            added.part.naming.name = field.member->name();
            component.dropped_by.push_back(own_tag);
        } else if (component.slot.field == nullptr) {
            component.slot = {index, &kind, &added};
        }
    }
    for (const ComponentType* tag : type.tags) {
        kind.tags.push_back(index_of(*tag->identity));
        kind.parts.push_back({components[kind.tags.back()].type, nullptr, false});
        kind.part_components.push_back(kind.tags.back());
    }
}

void SchemaIndex::add_singles(std::span<const Mentions> mentions) {
    for (const Component& component : components) {
        const ComponentType& type = *component.type;
        if (!type.info->share) continue;
        declared_shares.push_back(type.identity);
        if (component.kept())
            shares_.push_back(
                {type.identity, type.naming, type.type, type.info->lifetime, type.overwritable});
    }
    IdentitySet seen_resources;
    IdentitySet seen_shares;
    for (const SingleType& share : shares_) seen_shares.insert(*share.identity);
    const auto add = [&](const SingleType& single, bool resource) {
        if ((resource ? seen_resources : seen_shares).insert(*single.identity))
            (resource ? all_resources : shares_).push_back(single);
    };
    std::vector<SingleType> transients;
    for (const Source& source : sources) {
        for (const EntryType* entry : source.part->entries) {
            const SingleType& single = entry->single;
            const bool resource = entry->sort == EntrySort::resource;
            const bool share = entry->sort == EntrySort::share;
            if (entry->sort == EntrySort::retired) retired.insert(single.naming.name);
            if (entry->sort == EntrySort::not_rewound) continue;
            if (resource || entry->wrapped) declared_resources.push_back(single.identity);
            if (share || entry->wrapped) declared_shares.push_back(single.identity);
            if (single.type == nullptr) continue;
            const std::size_t component = index_of(*single.identity);
            if (!entry->transient && (component == no_index || !mentions[component].dropped)) {
                add(single, resource);
            } else if (resource) {
                transients.push_back(single);
            }
        }
    }
    kept_resources_ = all_resources.size();
    for (const SingleType& single : transients) add(single, true);
}

void SchemaIndex::add_copies() {
    IdentitySet resources;
    for (const Source& source : sources) {
        for (const TypeInfo* resource : source.part->copies.not_rewound) {
            if (resources.insert(*resource)) not_rewound_.push_back(resource);
        }
    }
    IdentitySet pointing;
    for (const Source& source : sources) {
        const SnapshotTypes& copies = source.part->copies;
        copied_.insert(copied_.end(), copies.values.begin(), copies.values.end());
        for (const TypeRef& type : copies.pointing) {
            if (pointing.insert(*type().identity)) pointing_.push_back(type);
        }
        for (const Lifetime* resource : copies.resources) {
            if (resources.insert(*resource->identity)) rewound_.push_back(resource);
        }
    }
}

} // namespace ontic::detail

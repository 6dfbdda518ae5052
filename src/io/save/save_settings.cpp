#include "save_settings.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace ontic::detail::io {

namespace {

struct Held {
    const SingleType* type;
    const void* value;
};

struct OwnedShares {
    std::vector<Held> shares;
    std::vector<std::size_t> members; ///< Their places.
};

class SettingsSaver {
public:
    SettingsSaver(const BoundBackend& source, const EntityIds& ids, UnknownWriter& unknown,
                  Encoder& encoder, NodeBuilder& nodes) noexcept
        : schema_(*source.schema), source_(source), ids_(ids), unknown_(unknown), encoder_(encoder),
          nodes_(nodes) {}

    void add(Context& context, const SavedEntities& saved_entities) {
        std::vector<Held> resources;
        for (const SingleType& type : schema_.resources()) {
            if (const void* value = source_.find(type)) resources.push_back({&type, value});
        }
        add_values("resources", OwnerId::none, resources);

        std::map<OwnerId, OwnedShares> owners;
        const ValueSet& shares = ContextAccess::shares(context);
        for (const SingleType& type : schema_.shares()) {
            for (const ValueSet::Node* node = nullptr;
                 (node = shares.next(*type.identity, every_scope, node)) != nullptr;)
                owners[node->owner].shares.push_back({&type, node->value});
        }
        add_values("shares", OwnerId::world, owners[OwnerId::world].shares);
        owners.erase(OwnerId::world);

        if (!owners.empty()) find_members(saved_entities, owners);
        const std::size_t mark = nodes_.mark();
        for (const auto& [id, owner] : owners) add_scope(id, owner);
        unknown_.add_scopes(nodes_);
        if (nodes_.mark() != mark) nodes_.add("scopes", nodes_.list(mark));
    }

    Result<void> outcome;
    std::vector<OwnerId> scopes;

private:
    void add_value(std::string_view name, const Type& type, const void* value,
                   const UnknownPart* unknown = nullptr) {
        const Result<Node> node = encoder_.encode(type, value, unknown);
        if (node) return nodes_.add(name, *node);
        if (outcome)
            outcome = Error::join(node.error().code(), {name, ": ", node.error().message()});
    }

    void add_values(std::string_view key, OwnerId owner, const std::vector<Held>& values) {
        const std::size_t mark = nodes_.mark();
        for (const Held& held : values) {
            const std::string_view name = held.type->naming.name;
            add_value(name, held.type->type(), held.value, unknown_.inside(owner, name));
        }
        if (owner == OwnerId::none || owner == OwnerId::world)
            unknown_.add_settings(owner, mark, nodes_);
        if (nodes_.mark() != mark) nodes_.add(key, nodes_.object(mark));
    }

    void find_members(const SavedEntities& saved_entities,
                      std::map<OwnerId, OwnedShares>& owners) const {
        std::size_t place = 0;
        const auto add_run = [&](std::span<const Entity> run, bool /*is_block*/) {
            for (const Entity entity : run) {
                for (const Scope scope : {Scope::pool, Scope::archetype}) {
                    const auto owner = owners.find(source_.owner_at(scope, entity));
                    if (owner != owners.end()) owner->second.members.push_back(place);
                }
                ++place;
            }
        };
        for (const EntityGroup& group : saved_entities.groups) group.for_each_run(add_run);
    }

    void add_scope(OwnerId id, const OwnedShares& owner) {
        const std::size_t mark = nodes_.mark();
        nodes_.add("scope", Node::view_of(scope_of(id) == Scope::pool ? "pool" : "archetype"));
        add_values("shares", id, owner.shares);
        if (!owner.members.empty()) {
            const std::size_t members = nodes_.mark();
            for (const std::size_t member : owner.members) nodes_.add(ids_.node(member));
            nodes_.add("entities", nodes_.list(members));
        } else if (!describe(source_.functions->archetypes->columns(source_.backend, id))) {
            return nodes_.drop(mark);
        }
        nodes_.add(nodes_.object(mark));
        scopes.push_back(id);
    }

    /// Names a place by its components. False if it has one that no load would bring back.
    bool describe(const std::vector<PlaceColumn>& columns) {
        std::set<std::size_t> held;
        for (const PlaceColumn& column : columns) {
            const std::size_t component = schema_.index_of(*column.type);
            if (component == no_index) return false;
            if (column.value != nullptr && !schema_.components[component].kept()) return false;
            held.insert(component);
        }
        if (const SchemaIndex::Kind* kind =
                schema_.kind_for(std::vector(held.begin(), held.end()))) {
            if (kind->transient()) return false;
            nodes_.add("kind", Node::view_of(kind->name()));
            const std::size_t without = nodes_.mark();
            for (std::size_t i = 0; i != kind->components.size(); ++i) {
                if (held.erase(kind->components[i]) == 0)
                    nodes_.add(Node::view_of(kind->fields[i].part.naming.name));
            }
            if (nodes_.mark() != without) nodes_.add("without", nodes_.list(without));
            for (const std::size_t tag : kind->tags) held.erase(tag);
        }
        const std::size_t with = nodes_.mark();
        for (const std::size_t i : held) {
            const SchemaIndex::Component& component = schema_.components[i];
            if (component.standing != SchemaIndex::Standing::kept) return false;
            nodes_.add(nodes_.text(component.name));
        }
        if (nodes_.mark() != with) nodes_.add("with", nodes_.list(with));
        const std::size_t key = nodes_.mark();
        for (const PlaceColumn& column : columns) {
            const SchemaIndex::Component& component =
                schema_.components[schema_.index_of(*column.type)];
            if (column.value != nullptr)
                add_value(component.name, component.type->type(), column.value);
        }
        if (nodes_.mark() != key) nodes_.add("key", nodes_.object(key));
        return true;
    }

    const SchemaIndex& schema_;
    const BoundBackend& source_;
    const EntityIds& ids_;
    UnknownWriter& unknown_;
    Encoder& encoder_;
    NodeBuilder& nodes_;
};

bool is_declared(const ValueSet::Node& node, TypeList declared, const SaveOptions& options) {
    return node.lifetime->transient || is_left_out(options, node.lifetime->label) ||
           std::ranges::any_of(declared,
                               [&](const TypeInfo* type) { return same_type(*type, *node.type); });
}

/// The names of the values that are neither `declared` nor left out.
std::set<std::string_view> undeclared(const ValueSet& values, TypeList declared,
                                      const SaveOptions& options) {
    std::set<std::string_view> names;
    for (const ValueSet::Node* node = values.newest(); node != nullptr; node = node->older) {
        if (!node->lifetime->own && !is_declared(*node, declared, options))
            names.insert(node->lifetime->label);
    }
    return names;
}

/// Ontic's own resources need no entry until they hold state of the game.
Result<void> check_own(const ValueSet& resources, TypeList declared, const SaveOptions& options) {
    for (const ValueSet::Node* node = resources.newest(); node != nullptr; node = node->older) {
        const char* loss = node->lifetime->loss(node->value);
        if (loss == nullptr || is_declared(*node, declared, options)) continue;
        return Error::join(ErrorCode::unlisted_component,
                           {loss, ", or list ontic::Transient<ontic::Resource<",
                            node->lifetime->label, ">> if it isn't to be saved"});
    }
    return {};
}

template <class Names>
std::string listing(const Names& names) {
    std::string all;
    for (const std::string_view name : names) all.append(all.empty() ? "" : ", ").append(name);
    return all;
}

Result<void> refuse(const std::set<std::string_view>& names, std::string_view sort,
                    std::string_view entry) {
    if (names.empty()) return {};
    return Error::join(ErrorCode::unlisted_component,
                       {"the schema doesn't know the ", sort, names.size() == 1 ? " " : "s ",
                        listing(names), "; list each as ", entry, ", or as ontic::Transient<",
                        entry, "> if it isn't to be saved, or name it in SaveOptions::leave_out"});
}

/// An empty pool or archetype is saved by its components' names, so its shares need all of those.
Result<void> check_places(const BoundBackend& source, const ValueSet& shares,
                          const SaveOptions& options) {
    for (const SingleType& type : source.schema->shares()) {
        for (const ValueSet::Node* node = nullptr;
             (node = shares.next(*type.identity, every_scope, node)) != nullptr;) {
            if (node->owner == OwnerId::world) continue;
            for (const PlaceColumn& column :
                 source.functions->archetypes->columns(source.backend, node->owner)) {
                if (source.schema->index_of(*column.type) != no_index ||
                    is_left_out(options, column.label))
                    continue;
                return Error::join(ErrorCode::unlisted_component,
                                   {"a pool or archetype that has the share ", type.naming.name,
                                    " has a component that the schema doesn't know, ", column.label,
                                    "; list it, or name it in SaveOptions::leave_out"});
            }
        }
    }
    return {};
}

} // namespace

Result<void> check_settings(const BoundBackend& source, const SaveOptions& options) {
    Context* context = source.context();
    if (context == nullptr) return {};
    const ValueSet& shares = ContextAccess::shares(*context);
    const ValueSet& resources = ContextAccess::resources(*context);
    const std::set<std::string_view> names =
        undeclared(resources, source.schema->declared_resources, options);
    for (const SingleType& listed : source.schema->resources()) {
        if (listed.stored->built != nullptr && names.contains(listed.naming.name))
            return Error::join(ErrorCode::unlisted_component,
                               {other_definition(listed.naming.name)});
    }
    Result<void> known = refuse(names, "resource", "ontic::Resource<T>");
    if (known) known = check_own(resources, source.schema->declared_resources, options);
    if (known)
        known = refuse(undeclared(shares, source.schema->declared_shares, options), "share", "T");
    return known ? check_places(source, shares, options) : known;
}

Result<std::vector<OwnerId>> save_settings(const BoundBackend& source,
                                           const SavedEntities& saved_entities,
                                           const EntityIds& ids, UnknownWriter& unknown,
                                           Encoder& encoder, NodeBuilder& nodes) {
    Context* context = source.context();
    if (context == nullptr) return std::vector<OwnerId>{};
    SettingsSaver saver{source, ids, unknown, encoder, nodes};
    saver.add(*context, saved_entities);
    if (!saver.outcome) return saver.outcome.error();
    return std::move(saver.scopes);
}

} // namespace ontic::detail::io

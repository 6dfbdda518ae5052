#include "backend/number_map.hpp"
#include "candidates.hpp"

#include <ontic/core/detail/mix.hpp>
#include <ontic/query/hash.hpp>
#include <ontic/type/detail/value_hash.hpp>

#include <algorithm>
#include <map>

// A hash of a backend's state that ignores handles and the order of visiting.
//
// Each entity first gets a hash of its own values, in which every reference counts alike. Then the
// hashes are refined a fixed number of times: a reference counts as its target's last hash, and a
// target takes in those of the entities that refer to it. So does an object that pointers share.
// The hierarchy is taken in whole each time, upwards and then downwards. Only the values that hold
// references are read again, and a share once for all of its entities, so the time is linear. Sums
// make the order of components and of entities irrelevant.

namespace ontic {

namespace detail {

namespace {

constexpr int reference_depth = 6;

class StateHasher {
public:
    explicit StateHasher(const BoundBackend& bound)
        : bound_(bound), schema_(*bound.schema), values_(bound.ids()), possible_(bound) {
        for (const SchemaIndex::Component& component : schema_.components) {
            const std::uint64_t name = hash_text(component.stable_name);
            const bool is_tag = component.type->role == ComponentType::Role::kind_tag;
            seeds_.push_back(is_tag ? combine(name, 1) : name);
            shares_objects_.push_back(component.kept() &&
                                      values_.has_shared_pointers(component.type->type()));
        }
    }

    std::uint64_t run() {
        bound_.for_each_block([&](std::span<const Entity> block) { gather(block); });
        gather_singles();
        // These are hashed last, once it is known who has each, and how many pointers share each
        // object.
        for (const Value& value : postponed_) {
            look(value, [&](const void* address) {
                values_.count_sharing(*value.type, address, holders_of(value).size());
            });
        }
        for (const Value& value : std::exchange(postponed_, {})) add_value(value);
        if (!referring_.empty() && !doubtful_.empty()) adopt_referred();
        link_hierarchy();

        hash_nodes();
        values_.count_references_as([&](Entity target, std::uint64_t referrer) -> std::uint64_t {
            const std::uint32_t node = node_of(target);
            if (node == context) return 0;
            nodes_[node].referrers += referrer;
            return nodes_[node].hash;
        });
        for (int round = 0; round != reference_depth && !referring_.empty(); ++round) refine();
        std::uint64_t entities = 0;
        for (std::size_t node = first_entity; node != nodes_.size(); ++node)
            entities += nodes_[node].hash;
        return combine(entities, nodes_[context].values + nodes_[context].references);
    }

private:
    static constexpr std::uint32_t context = 0; ///< The node of the resources and shares.
    static constexpr std::uint32_t first_entity = 1;

    struct Node {
        Entity entity;
        std::uint64_t values = 0;     ///< The sum over those without references,
        std::uint64_t references = 0; ///< and that over the others, in this round.
        std::uint64_t referrers = 0;
        std::uint64_t hash = 0;
    };

    /// A component of a node's entity, or else any value at an address.
    struct Value {
        std::uint32_t node;
        std::size_t component;
        std::uint64_t seed;
        const Type* type;
        const void* address = nullptr;
        std::size_t sharers = no_index; ///< For a share, the list of all the nodes that have it.
    };

    struct Link {
        std::uint32_t child;
        std::uint32_t parent;
        std::uint64_t position;
    };

    template <class F>
    void look(const Value& value, F&& visit) const {
        if (value.address != nullptr) return visit(value.address);
        bound_.look(nodes_[value.node].entity, value.component, visit);
    }

    [[nodiscard]] std::span<const std::uint32_t> holders_of(const Value& value) const noexcept {
        if (value.sharers != no_index) return sharers_[value.sharers];
        return {&value.node, 1};
    }

    void add_value(const Value& value) {
        look(value, [&](const void* address) {
            const std::uint64_t hash = mix(values_.hash(*value.type, address, value.seed));
            for (const std::uint32_t node : holders_of(value))
                (values_.saw_reference() ? nodes_[node].references : nodes_[node].values) += hash;
            if (values_.saw_reference()) referring_.push_back(value);
        });
    }

    /// For a value that has one address for all of its entities.
    void offer_share(Value value) {
        const std::uint64_t key =
            combine(value.seed, reinterpret_cast<std::uintptr_t>(value.address));
        if (const auto known = share_numbers_.find(key))
            return sharers_[*known].push_back(value.node);
        value.sharers = sharers_.size();
        share_numbers_.set(key, static_cast<std::uint32_t>(value.sharers));
        sharers_.push_back({value.node});
        postponed_.push_back(value);
    }

    void offer(const Value& value, bool shares_objects) {
        shares_objects ? postponed_.push_back(value) : add_value(value);
    }
    void offer(std::uint32_t node, std::uint64_t seed, const Type& type, const void* address) {
        if (address != nullptr)
            offer({node, no_index, seed, &type, address}, values_.has_shared_pointers(type));
    }

    void gather(std::span<const Entity> block) {
        const ArchetypeFunctions* archetypes = bound_.functions->archetypes;
        candidates_.clear();
        for (const std::size_t i : possible_.of(block[0])) {
            if (archetypes == nullptr ||
                archetypes->holding(bound_.backend, block[0], *bound_.type_of(i).identity) !=
                    Holding::none)
                candidates_.push_back(i);
        }
        const bool linked = std::ranges::count(candidates_, schema_.parent) != 0;
        for (const Entity entity : block) {
            held_.clear();
            for (const std::size_t component : candidates_) {
                if (bound_.has(entity, component)) held_.push_back(component);
            }
            const bool is_child = linked && bound_.parent_of(entity);
            if (!counts(entity, is_child)) continue;
            const std::uint32_t node = add_node(entity);
            if (is_child) children_.push_back(node);
            for (const std::size_t component : held_) {
                if (!is_kept(component)) continue;
                const ComponentType& type = bound_.type_of(component);
                const Value value = {node, component, seeds_[component], &type.type(),
                                     bound_.find(entity, component)};
                archetypes != nullptr&& type.info->share ? offer_share(value)
                                                         : offer(value, shares_objects_[component]);
            }
            if (archetypes != nullptr && !schema_.shares().empty()) gather_shares(node);
        }
    }

    [[nodiscard]] bool is_held(std::size_t component) const noexcept {
        return std::ranges::binary_search(held_, component);
    }
    [[nodiscard]] bool is_kept(std::size_t component) const noexcept {
        const SchemaIndex::Component& described = schema_.components[component];
        return described.kept() && !described.is_dropped(held_);
    }

    /// An entity counts if it has an entry or an entry's tag. So does any other that a save would
    /// keep as it is: one that is empty, or has only fields.
    bool counts(Entity entity, bool is_child) {
        bool covered = is_child && schema_.components[schema_.parent].covers;
        bool any_kept = false;
        for (const std::size_t component : held_) {
            const SchemaIndex::Component& described = schema_.components[component];
            if (described.kind != nullptr && described.kind->transient()) return false;
            if (!is_kept(component)) continue;
            any_kept = true;
            covered = covered || described.covers;
        }
        if (covered || (!any_kept && !held_.empty()) || bound_.functions->fixed_kinds)
            return covered;
        // One that waits for a queued spawn isn't alive yet.
        const ChangeQueue* queue = bound_.functions->queue(bound_.backend, false);
        if (queue != nullptr && queue->awaits_spawn(entity)) return false;
        if (const auto count = bound_.functions->component_count)
            return count(bound_.backend, entity) <= held_.size();
        if (!all_known_) {
            const auto unknown =
                bound_.functions->lists_all ? bound_.unknown_components() : std::nullopt;
            all_known_ = unknown && unknown->empty();
        }
        if (!*all_known_ && held_.empty()) doubtful_.push_back(entity);
        return *all_known_;
    }

    std::uint32_t add_node(Entity entity) {
        nodes_.push_back({entity});
        return static_cast<std::uint32_t>(nodes_.size() - 1);
    }

    [[nodiscard]] std::uint64_t seed_of(const SingleType& share, Scope scope) const noexcept {
        const std::size_t component = schema_.index_of(*share.identity);
        return combine(component != no_index ? seeds_[component] : hash_text(share.naming.name),
                       static_cast<unsigned>(scope) + 1);
    }

    void gather_shares(std::uint32_t node) {
        for (const Scope scope : {Scope::pool, Scope::archetype}) {
            const OwnerId owner = bound_.owner_at(scope, nodes_[node].entity);
            for (const SingleType& share : schema_.shares()) {
                const void* value = bound_.find(share, owner);
                if (value == nullptr) continue;
                offer_share({node, no_index, seed_of(share, scope), &share.type(), value});
                peopled_.insert(owner);
            }
        }
    }

    void gather_singles() {
        for (const SingleType& resource : schema_.resources())
            offer(context, hash_text(resource.naming.name), resource.type(), bound_.find(resource));
        Context* const held = bound_.context();
        if (held == nullptr) return;
        std::map<OwnerId, std::optional<std::uint32_t>> places;
        for (const SingleType& share : schema_.shares()) {
            for (const ValueSet::Node* value = nullptr;
                 (value = ContextAccess::shares(*held).next(*share.identity, every_scope, value)) !=
                 nullptr;) {
                if (peopled_.contains(value->owner)) continue;
                const auto [place, first] = places.try_emplace(value->owner, context);
                if (first && value->owner != OwnerId::world)
                    place->second = add_place(value->owner);
                if (place->second)
                    offer(*place->second, seed_of(share, scope_of(value->owner)), share.type(),
                          value->value);
            }
        }
    }

    /// A node for a pool or archetype without entities, if a save can name it by its components.
    std::optional<std::uint32_t> add_place(OwnerId owner) {
        const std::vector<PlaceColumn> columns =
            bound_.functions->archetypes->columns(bound_.backend, owner);
        held_.clear();
        for (const PlaceColumn& column : columns) held_.push_back(schema_.index_of(*column.type));
        std::ranges::sort(held_);
        if (is_held(no_index)) return std::nullopt;
        const SchemaIndex::Kind* kind = schema_.kind_for(held_);
        if (kind != nullptr && kind->transient()) return std::nullopt;
        for (const PlaceColumn& column : columns) {
            const std::size_t component = schema_.index_of(*column.type);
            const bool is_field = kind != nullptr && kind->field_of(component) != no_index;
            if (schema_.components[component].standing != SchemaIndex::Standing::kept &&
                (column.value != nullptr || !is_field))
                return std::nullopt;
        }
        const std::uint32_t node = add_node({});
        for (const PlaceColumn& column : columns) {
            const std::size_t component = schema_.index_of(*column.type);
            if (!schema_.components[component].kept()) continue;
            nodes_[node].values += mix(seeds_[component]);
            offer(node, seeds_[component], bound_.type_of(component).type(), column.value);
        }
        return node;
    }

    /// The entity's node, or `context`, which is no entity's.
    std::uint32_t node_of(Entity entity) {
        if (!entity) return context;
        numbers_.reserve(nodes_.size() - numbered_);
        for (; numbered_ != nodes_.size(); ++numbered_)
            numbers_.set(nodes_[numbered_].entity.bits(), numbered_);
        return numbers_.find(bound_.with_lap(entity).bits()).value_or(context);
    }

    /// Where the backend can't tell whether an entity is empty, a save keeps it if it is referred
    /// to.
    void adopt_referred() {
        NumberMap doubtful;
        for (const Entity entity : doubtful_) doubtful.set(entity.bits(), 0);
        values_.count_references_as([&](Entity target, std::uint64_t /*referrer*/) {
            const Entity entity = bound_.with_lap(target);
            if (doubtful.find(entity.bits()) && node_of(entity) == context)
                children_.push_back(add_node(entity));
            return std::uint64_t{0};
        });
        for (const Value& value : referring_)
            look(value, [&](const void* address) {
                static_cast<void>(values_.hash(*value.type, address, 0));
            });
    }

    /// Adds the ancestors that have nothing of their own, and lists the links with parents first.
    void link_hierarchy() {
        std::vector<std::uint32_t> waiting; // the roots, and then their descendants
        std::vector<bool> climbed;
        for (std::uint32_t node : children_) {
            for (bool above = false;; above = true) {
                climbed.resize(nodes_.size());
                if (climbed[node]) break;
                const Entity parent = bound_.parent_of(nodes_[node].entity);
                climbed[node] = parent || above;
                if (!parent) {
                    if (above) waiting.push_back(node);
                    break;
                }
                node = node_of(parent);
                if (node == context) node = add_node(parent);
            }
        }
        for (std::size_t next = 0; next != waiting.size(); ++next) {
            const std::uint32_t parent = waiting[next];
            std::uint64_t position = 0;
            for (const Entity entity : bound_.children(nodes_[parent].entity)) {
                const std::uint32_t child = node_of(entity);
                if (child == context) continue;
                links_.push_back({child, parent, ++position});
                waiting.push_back(child);
            }
        }
    }

    void hash_nodes() {
        for (Node& node : nodes_) // an empty one counts too
            node.hash =
                mix(std::max<std::uint64_t>(node.values + node.references, 1) + node.referrers);
        for (auto link = links_.rbegin(); link != links_.rend(); ++link)
            nodes_[link->parent].hash =
                combine(nodes_[link->parent].hash, nodes_[link->child].hash);
        for (const Link& link : links_)
            nodes_[link.child].hash =
                combine(combine(nodes_[link.child].hash, link.position), nodes_[link.parent].hash);
    }

    void refine() {
        for (Node& node : nodes_) node.references = node.referrers = 0;
        for (const Value& value : referring_) {
            std::uint64_t holder = 0;
            for (const std::uint32_t node : holders_of(value))
                holder += combine(value.seed, nodes_[node].hash);
            look(value, [&](const void* address) {
                const std::uint64_t hash =
                    mix(values_.hash(*value.type, address, value.seed, holder));
                for (const std::uint32_t node : holders_of(value)) nodes_[node].references += hash;
            });
        }
        values_.next_round();
        hash_nodes();
    }

    const BoundBackend& bound_;
    const SchemaIndex& schema_;
    ValueHasher values_;
    ComponentCandidates possible_;
    std::vector<std::uint64_t> seeds_; ///< By component, and so is the next.
    std::vector<bool> shares_objects_;
    std::vector<std::size_t> candidates_; ///< What some entity of the block may have.
    std::vector<std::size_t> held_;       ///< What the entity has, in rising order.
    std::optional<bool> all_known_;       ///< The backend has nothing that the schema doesn't know.

    std::vector<Node> nodes_{1};
    std::vector<Value> postponed_;
    std::vector<Value> referring_;
    std::vector<std::vector<std::uint32_t>> sharers_;
    NumberMap share_numbers_;             ///< Into that, by a share's seed and address.
    std::vector<std::uint32_t> children_; ///< The nodes that may have a parent.
    std::vector<Entity> doubtful_;        ///< They have nothing that the schema knows.
    std::vector<Link> links_;
    std::set<OwnerId> peopled_; ///< The places with shares that some entity is in.
    NumberMap numbers_;
    std::uint32_t numbered_ = first_entity;
};

} // namespace

} // namespace detail

std::uint64_t hash(const AnyBackend& backend) {
    const Result<detail::BoundBackend> bound = detail::BoundBackend::of(backend);
#if ONTIC_EXCEPTIONS
    if (!bound && bound.error().code() == ErrorCode::out_of_memory) throw std::bad_alloc{};
#endif
    ONTIC_CHECK(bound.has_value(), ("ontic: hash: " + bound.error().message()).c_str());
    return detail::StateHasher{*bound}.run();
}

} // namespace ontic

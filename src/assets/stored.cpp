#include "query/any_names.hpp"
#include "type/value_buffer.hpp"
#include "walk.hpp"

#include <ontic/assets/stored.hpp>

namespace ontic::detail {

namespace {

class StoredAssets {
public:
    StoredAssets(const BoundBackend& bound, const AnyLoader& loader)
        : bound_(bound), walk_(loader, false) {
        for (std::size_t i = 0; i != bound.schema->components.size(); ++i) {
            if (bound.schema->components[i].kept() && walk_.may_hold(bound.type_of(i).type()))
                holders_.push_back({i, origins_of(bound.type_of(i))});
        }
    }

    StoredLoads start(const StartVisitor& visit) {
        std::vector<Entity> entities;
        bound_.functions->list(bound_.backend, entities);
        Result<void> outcome;
        for (const Entity entity : entities) {
            replaced_ = false;
            for (const Holder& holder : holders_) {
                Result<void> stored = start_component(entity, holder);
                if (outcome) outcome = std::move(stored);
            }
            AssetUses uses = walk_.take_uses();
            if (!visit) {
                gather(std::move(uses));
            } else if (replaced_) {
                visit(entity, std::move(uses));
            }
        }
        start_singles();
        gather(walk_.take_uses());
        return std::make_shared<KindInWaiting<void>>(std::move(uses_), std::move(outcome));
    }

private:
    /// How errors name the component of an entity with this tag, and the path that its kind gives.
    struct Origin {
        std::size_t tag;
        std::string place;
        std::string_view named;
    };
    struct Holder {
        std::size_t component;
        std::vector<Origin> origins;
    };

    [[nodiscard]] std::vector<Origin> origins_of(const ComponentType& type) const {
        std::vector<Origin> origins;
        for (const SchemaIndex::Kind& kind : bound_.schema->kinds) {
            for (const KindField& field : kind.type->fields) {
                if (!same_type(*field.component->identity, *type.identity)) continue;
                std::string place{kind.type->type().label};
                place.append(".").append(field.member->identifier);
                origins.push_back({kind.tags.back(), std::move(place), field.member->asset});
            }
        }
        return origins;
    }

    bool walk(Entity entity, const Holder& holder, const void* value) {
        const ComponentType& type = bound_.type_of(holder.component);
        std::string_view place = type.label();
        std::string_view named;
        for (const Origin& origin : holder.origins) {
            if (!named.empty() || !bound_.has(entity, origin.tag)) continue;
            place = origin.place;
            named = origin.named;
        }
        // Sound: the backend is not const. Finding it as mutable would count as a change.
        const bool replaced = walk_.start(type.type(), const_cast<void*>(value), place, named);
        replaced_ = replaced_ || replaced;
        return replaced;
    }

    /// A bare handle is set anew, so that observers and the engine hear of it. So is what can't be
    /// written in place; anything else might not be copyable.
    Result<void> start_component(Entity entity, const Holder& holder) {
        if (!bound_.alive(entity)) return {}; // an observer may have destroyed it
        const ComponentType& type = bound_.type_of(holder.component);
        const ComponentFunctions& functions = bound_.functions_for(holder.component);
        const Lifetime& copier = type.type().copy != nullptr ? type.type() : type.lifetime();
        Result<void> done;
        bound_.look(entity, holder.component, [&](const void* held) {
            if (functions.read != nullptr) {
                // Sound: it is a copy for this visit.
                if (walk(entity, holder, held))
                    done = store(entity, holder,
                                 ValueBuffer::moved_from(type.lifetime(), const_cast<void*>(held)));
            } else if (!is_asset_handle(type.type()) && !type.info->share) {
                if (walk(entity, holder, held) && type.info->tracked &&
                    functions.written != nullptr)
                    done = bound_.functions->as_query(bound_.backend, [&] {
                        return functions.written(bound_.backend, {&entity, 1}, type),
                               Result<void>{};
                    });
            } else if (copier.copy == nullptr) {
                done = explain({"load", type.label()},
                               {ErrorCode::unsupported,
                                "a share is written as a copy; give it a copy constructor"});
            } else if (ValueBuffer copy = ValueBuffer::copy_of(copier, held);
                       walk(entity, holder, copy.get())) {
                done = store(entity, holder, std::move(copy));
            }
        });
        return done;
    }

    Result<void> store(Entity entity, const Holder& holder, ValueBuffer value) const {
        const std::size_t component = holder.component;
        const auto set = [bound = bound_, entity, component,
                          held = std::make_shared<ValueBuffer>(std::move(value))] {
            return bound.alive(entity) ? bound.put(entity, component, held->get()) : Result<void>{};
        };
        const bool waits = bound_.in_query() && (!bound_.type_of(component).assignable ||
                                                 has_queued(bound_, entity, component));
        return waits ? bound_.later(entity, Effect::installs, component, set) : set();
    }

    /// The resources, and the shares above entity scope.
    void start_singles() {
        for (const SingleType& resource : bound_.schema->resources()) {
            if (void* value = walk_.may_hold(resource.type()) ? bound_.find(resource) : nullptr)
                walk_.start(resource.type(), value, resource.stored->label);
        }
        if (bound_.context() == nullptr) return;
        const ValueSet& shares = ContextAccess::shares(*bound_.context());
        for (const SingleType& share : bound_.schema->shares()) {
            for (const ValueSet::Node* node = nullptr;
                 (node = shares.next(*share.identity, every_scope, node)) != nullptr;)
                walk_.start(share.type(), node->value, share.stored->label);
        }
    }

    /// Many entities share a use, which is listed once.
    void gather(AssetUses uses) {
        for (AssetUse& use : uses) {
            if (seen_.emplace(use.slot.get(), use.place).second) uses_.push_back(std::move(use));
        }
    }

    const BoundBackend& bound_;
    AssetWalk walk_;
    std::vector<Holder> holders_;
    bool replaced_ = false; ///< In the present entity.
    AssetUses uses_;
    std::set<std::pair<const AssetSlot*, std::string>> seen_;
};

StoredLoads start_bound(const Result<BoundBackend>& bound, const AnyLoader& loader,
                        const StartVisitor& visit) {
    if (!bound) return std::make_shared<KindInWaiting<void>>(AssetUses{}, bound.error());
    return StoredAssets{*bound, loader}.start(visit);
}

} // namespace

StoredLoads start_stored(const AnyBackend& backend, const AnyLoader& loader,
                         const StartVisitor& visit) {
    return start_bound(BoundBackend::for_writing(backend), loader, visit);
}

StoredLoads start_stored(void* backend, const BackendFunctions& functions,
                         const SchemaPart& holders, const AnyLoader& loader,
                         const StartVisitor& visit) {
    auto index =
        std::make_shared<const SchemaIndex>(std::vector{SchemaIndex::Source{&holders}}, false);
    return start_bound(BoundBackend::bind(backend, functions, std::move(index), holders.typed[0]),
                       loader, visit);
}

} // namespace ontic::detail

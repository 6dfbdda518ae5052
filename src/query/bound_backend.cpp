#include "bound_backend.hpp"

#include <ontic/ops/shares.hpp>

#include <algorithm>
#include <functional>
#include <mutex>

namespace ontic::detail {

namespace {

constexpr ComponentFunctions no_component_functions;
constexpr KindFunctions no_kind_functions;
constexpr ResourceFunctions no_resource_functions;

/// Of two for one type, the first stays unless the second can do more.
void offer(const ComponentFunctions*& chosen, const ComponentFunctions& offered) noexcept {
    if (chosen == nullptr || (chosen->put == nullptr && offered.put != nullptr) ||
        (chosen->read == nullptr && offered.read != nullptr))
        chosen = &offered;
}

/// The binding of an AnyBackend whose schema can grow. Its copies share it. The base is the first
/// binding, which needs no lock; it has no schema if that failed.
struct GrowingBinding : BoundBackend {
    explicit GrowingBinding(BoundBackend first) noexcept : BoundBackend(std::move(first)) {}

    mutable std::mutex mutex;
    mutable BoundBackend latest;
};

} // namespace

void BoundBackend::follow_schema(AnyBackend& any) {
    const Result<BoundBackend> first =
        bind(any.target_.backend, *any.target_.functions, any.source_->index, any.own_);
    any.bound_ = std::make_shared<GrowingBinding>(first ? *first : BoundBackend{});
}

Result<BoundBackend> BoundBackend::of(const AnyBackend& any) {
    if (!any.fault_) return any.fault_.error();
    if (any.source_ == nullptr || any.bound_->schema == any.source_->index) return *any.bound_;
    // Sound: with a source, `follow_schema` has made it.
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-static-cast-downcast)
    const auto& growing = static_cast<const GrowingBinding&>(*any.bound_);
    const std::lock_guard held{growing.mutex};
    if (growing.latest.schema == any.source_->index) return growing.latest;
    Result<BoundBackend> bound = without_bad_alloc([&] {
        return bind(any.target_.backend, *any.target_.functions, any.source_->index, any.own_);
    });
    if (bound) growing.latest = *bound;
    return bound;
}

Result<BoundBackend> BoundBackend::for_writing(const AnyBackend& any) {
    if (any.target_.writable) return of(any);
    return Error{ErrorCode::invalid_argument, "this AnyBackend was made from a const backend"};
}

Result<BoundBackend> BoundBackend::bind(void* backend, const BackendFunctions& functions,
                                        std::shared_ptr<const SchemaIndex> schema,
                                        const TypedFunctions* own) {
    if (!schema->status) return schema->status.error();
    BoundBackend bound;
    bound.backend = backend;
    bound.functions = &functions;
    bound.schema = std::move(schema);
    // Choosing goes through the whole schema, and a caller may make an AnyBackend for each use.
    SchemaIndex::Bindings& bindings = bound.schema->bindings;
    const std::lock_guard held{bindings.mutex};
    std::shared_ptr<const void> unlisted;
    std::shared_ptr<const void>& known =
        own == nullptr ? bindings.by_backend[{&functions, functions.identity->signature}]
                       : unlisted;
    if (known == nullptr) {
        auto choices = std::make_shared<Choices>();
        if (Result<void> served = bound.choose(*choices, own); !served) return served.error();
        known = std::move(choices);
    }
    bound.choices_ = std::static_pointer_cast<const Choices>(known);
    return bound;
}

Result<void> BoundBackend::choose(Choices& choices, const TypedFunctions* own) const {
    for (const SchemaIndex::Source& source : schema->sources) {
        for (const TypedFunctions* typed : source.part->typed) {
            if (same_type(*typed->backend, *functions->identity)) choices.typed.push_back(typed);
        }
    }
    if (own != nullptr) choices.typed.push_back(own);
    choices.components.resize(schema->components.size());
    choices.kinds.resize(schema->kinds.size(), &no_kind_functions);
    choices.resources.resize(schema->all_resources.size(), &no_resource_functions);
    for (const TypedFunctions* typed : choices.typed) {
        for (const ComponentFunctions* offered : typed->components) {
            if (const std::size_t index = schema->index_of(*offered->identity); index != no_index)
                offer(choices.components[index], *offered);
        }
        for (const KindFunctions& offered : typed->kinds) {
            const std::size_t tag =
                offered.tag != nullptr ? schema->index_of(*offered.tag) : no_index;
            const Kind* kind = tag != no_index ? schema->components[tag].kind : nullptr;
            if (kind != nullptr && choices.kinds[kind->number]->tag == nullptr)
                choices.kinds[kind->number] = &offered;
        }
        for (const ResourceFunctions& offered : typed->resources) {
            for (std::size_t i = 0; i != choices.resources.size(); ++i) {
                const ResourceFunctions*& chosen = choices.resources[i];
                if (chosen->find == nullptr && chosen->hidden == nullptr &&
                    same_type(*offered.identity, *schema->all_resources[i].identity))
                    chosen = &offered;
            }
        }
    }
    for (std::size_t i = 0; i != choices.components.size(); ++i) {
        const ComponentType& type = type_of(i);
        const ComponentFunctions*& chosen = choices.components[i];
        if (chosen != nullptr) continue;
        chosen = &no_component_functions;
        if (type.is_link()) continue;
        if (functions->stores_by_type != nullptr && functions->stores_by_type(type)) {
            chosen = &functions->by_type;
        } else if (!type.is_defined() && own == nullptr) {
            return Error::join(
                ErrorCode::unsupported,
                {"the DynamicSchema has no code to keep ", type.label(), " in a ", functions->name,
                 "; include that backend's adapter where the type is added, or add it by ",
                 "types.add<Backend>(ontic::schema<...>())"});
        }
    }
    return {};
}

std::vector<Entity> BoundBackend::children(Entity entity, std::size_t most) const {
    if (functions->children == nullptr) return {};
    return functions->children(backend, entity, most);
}

void BoundBackend::for_each_block(const EntityVisitor& visit) const {
    if (functions->archetypes != nullptr)
        return functions->archetypes->for_each_block(backend, visit);
    std::vector<Entity> all;
    if (functions->set_of_entities != nullptr) { // oldest first, as a load will make them
        all = functions->set_of_entities(backend).slots;
    } else {
        functions->list(backend, all);
    }
    for (const Entity& entity : all) visit({&entity, 1});
}

OwnerId BoundBackend::owner_at(Scope scope, Entity entity) const {
    if (scope == Scope::world)
        return functions->context != nullptr ? OwnerId::world : OwnerId::none;
    if (functions->archetypes == nullptr) return OwnerId::none;
    return functions->archetypes->place_of(backend, entity, scope);
}

bool BoundBackend::refuses_disabled() const {
    return !functions->disables &&
           !schema->components[schema->index_of(type_info_of<Disabled>)].listed;
}

Result<void> BoundBackend::later(Entity entity, Effect effect, std::size_t component,
                                 Task task) const {
    struct Pending {
        ChangeType type;
        Task task;
        std::shared_ptr<const SchemaIndex> schema;
    };
    ChangeQueue* const queue = functions->queue(backend, true);
    if (queue == nullptr) return out_of_memory();
    return catch_bad_alloc([&] {
        const ChangeType type = {
            .apply = [](void*, Entity,
                        void* held) { return std::exchange(as<Pending>(held).task, {})(); },
            .effect = effect,
            .component = component != no_index ? type_of(component).identity : nullptr,
            .indexed = effect == Effect::spawns};
        const auto pending = std::make_shared<Pending>(Pending{type, std::move(task), schema});
        queue->keep(pending);
        queue->append(pending->type, entity, pending.get());
    });
}

void* BoundBackend::waiting_value(Entity entity, std::size_t component) const {
    const ComponentType& type = type_of(component);
    // A share's isn't seen before its turn.
    const ChangeQueue* queue =
        type.overwritable || type.info->share ? nullptr : functions->queue(backend, false);
    const ComponentPlan* plan = queue != nullptr ? queue->plan(entity, *type.identity) : nullptr;
    return plan != nullptr ? plan->value() : nullptr;
}

Result<void> BoundBackend::put(Entity entity, std::size_t component, void* from) const {
    const ComponentType& type = type_of(component);
    const Action action = {"set", type.label()};
    if (!can_put(component))
        return explain(action, {ErrorCode::unsupported, "this backend can't hold this component"});
    return explained(action, functions_for(component).put(backend, entity, type, from));
}

Result<void> BoundBackend::erase(Entity entity, std::size_t component) const {
    const ComponentType& type = type_of(component);
    const Action action = {"erase", type.label()};
    const auto take = functions_for(component).erase;
    if (take == nullptr) return {};
    return alive(entity) ? explained(action, take(backend, entity, type))
                         : dead_entity(action, entity);
}

bool BoundBackend::only_a_kind(std::size_t component, bool spawned) const {
    const SchemaIndex::Component& described = schema->components[component];
    const ComponentType& type = *described.type;
    const auto knows = [&](std::size_t other) {
        const auto test = functions_for(other).knows;
        return test != nullptr && test(backend, type_of(other));
    };
    if (!described.listed || described.slot.field != nullptr || type.is_field == nullptr ||
        type.is_field->load(std::memory_order_relaxed) || functions_for(component).knows == nullptr)
        return false;
    const Kind* kind = schema->find_kind(type.naming.name);
    return kind != nullptr && !knows(component) && (spawned || knows(kind->tags.back()));
}

std::optional<std::set<std::string, std::less<>>> BoundBackend::unknown_components() const {
    std::optional<std::set<std::string, std::less<>>> unknown;
    if (functions->for_each_type != nullptr) {
        unknown.emplace();
        functions->for_each_type(backend, [&](const TypeInfo& type, std::string_view label) {
            if (schema->index_of(type) == no_index) unknown->emplace(label);
        });
        return unknown;
    }
    if (functions->for_each_other_id != nullptr) {
        std::vector<std::uint64_t> known;
        for (std::size_t i = 0; i != schema->components.size(); ++i) {
            const auto id = functions_for(i).type_id;
            if (id != nullptr) {
                known.push_back(id(backend, type_of(i)));
            } else if (type_of(i).is_link() && functions->by_type.type_id != nullptr) {
                known.push_back(functions->by_type.type_id(backend, type_of(i)));
            }
        }
        unknown.emplace();
        functions->for_each_other_id(backend, known,
                                     [&](std::string_view name) { unknown->emplace(name); });
        return unknown;
    }
    // Each part of the schema tells what it doesn't know, and none knows what was defined later.
    for (const TypedFunctions* typed : choices_->typed) {
        if (typed->for_each_other_component == nullptr) continue;
        std::set<std::string, std::less<>> still;
        typed->for_each_other_component(backend, [&](std::string_view name) {
            if ((!unknown || unknown->contains(name)) && !still.contains(name)) still.emplace(name);
        });
        unknown = std::move(still);
    }
    for (std::size_t i = 0; unknown && i != schema->components.size(); ++i) {
        if (&functions_for(i) == &functions->by_type)
            unknown->erase(std::string{type_of(i).label()});
    }
    return unknown;
}

std::optional<bool> BoundBackend::has_unknown(Entity entity) const {
    if (functions->component_count == nullptr) return std::nullopt;
    std::size_t count = functions->component_count(backend, entity);
    for (std::size_t i = 0; count != 0 && i != schema->components.size(); ++i)
        count -= has(entity, i) ? 1U : 0U;
    return count != 0;
}

Result<void> BoundBackend::check_engine(const NameTest& left_out) const {
    std::string hidden;
    for (const SingleType& resource : schema->resources()) {
        const ResourceFunctions& own = *functions_for(resource);
        if (Result<void> whole = own.check != nullptr ? own.check(backend) : Result<void>{}; !whole)
            return whole;
        if (own.hidden != nullptr && own.hidden(backend))
            hidden.append(hidden.empty() ? "" : ", ").append(resource.stored->label);
    }
    if (!hidden.empty()) {
        return Error::join(ErrorCode::unlisted_component,
                           {"the engine itself holds the resource ", hidden,
                            ", which no load would put back; store each with ontic::set_resource, "
                            "or list it as ontic::Transient<ontic::Resource<T>> if it isn't to be "
                            "saved"});
    }
    if (functions->check_save == nullptr) return {};
    std::vector<std::uint64_t> resources;
    for (const TypedFunctions* typed : choices_->typed) {
        for (const ResourceFunctions& resource : typed->resources) {
            if (resource.type_id != nullptr) resources.push_back(resource.type_id(backend));
        }
    }
    std::vector<std::uint64_t> components;
    for (std::size_t i = 0; i != schema->components.size(); ++i) {
        if (schema->components[i].kept() && functions_for(i).type_id != nullptr)
            components.push_back(functions_for(i).type_id(backend, type_of(i)));
    }
    return functions->check_save(backend, resources, components, left_out);
}

const SchemaIndex::Kind* BoundBackend::kind_of(Entity entity) const {
    std::vector<std::size_t> tags;
    for (std::size_t i = 0; i != schema->components.size(); ++i) {
        if (type_of(i).role == ComponentType::Role::kind_tag && has(entity, i)) tags.push_back(i);
    }
    return schema->kind_for(tags);
}

bool BoundBackend::holds(const Kind* kind) const noexcept {
    if (kind != nullptr && functions_for(*kind).place != nullptr) return true;
    if (kind == nullptr || functions->fixed_kinds) return !functions->fixed_kinds;
    const auto needs_code = [](const KindField& field) { return field.custom; };
    return std::ranges::none_of(kind->type->fields, needs_code) &&
           std::ranges::all_of(kind->part_components,
                               std::bind_front(&BoundBackend::can_put, this));
}

Result<Entity> BoundBackend::reserve(const Kind* kind) const {
    const auto own = kind != nullptr ? functions_for(*kind).reserve : nullptr;
    return own != nullptr ? own(backend) : functions->reserve(backend);
}

Result<void> BoundBackend::place(const Kind* kind, Entity entity, void* from) const {
    if (kind != nullptr && functions_for(*kind).place != nullptr)
        return functions_for(*kind).place(backend, entity, from);
    Guard unfinished{[&] { functions->abandon(backend, entity); }};
    Result<void> done;
    if (kind != nullptr && spawns_by_type(*kind)) {
        auto* const value = static_cast<std::byte*>(from);
        const std::size_t size = kind->type->type().size();
        KindValues values = {value, value + size, size};
        done = spawn(kind, values, {&entity, 1});
    } else {
        done = functions->place(backend, entity);
        for (std::size_t i = 0; done && kind != nullptr && i != kind->parts.size(); ++i) {
            // An engine's listener may have destroyed it.
            if (!alive(entity)) return dead_entity({"spawn", kind->name()}, entity);
            if (void* value = kind->parts[i].value(from))
                done = put(entity, kind->part_components[i], value);
        }
    }
    if (done) unfinished.dismiss();
    return done;
}

bool BoundBackend::spawns_by_type(const Kind& kind) const noexcept {
    return functions->spawn_by_type != nullptr && functions_for(kind).place == nullptr &&
           std::ranges::all_of(kind.parts, [&](const KindPart& part) {
               return functions->stores_by_type(*part.component);
           });
}

Result<void> BoundBackend::spawn(const Kind* kind, KindValues& values,
                                 std::span<Entity> handles) const {
    if (kind != nullptr && spawns_by_type(*kind)) {
        return explained({"spawn", kind->name()}, catch_bad_alloc([&] {
                             return functions->spawn_by_type(backend, kind->parts, values, handles);
                         }));
    }
    if (kind != nullptr && functions_for(*kind).spawn != nullptr && kind->type->settle == nullptr &&
        !handles.empty() && !handles[0]) {
        Guard none_made{[&] { std::ranges::fill(handles, Entity{}); }};
        Result<void> spawned = functions_for(*kind).spawn(backend, values, handles);
        if (spawned) none_made.dismiss();
        return spawned;
    }
    for (Entity& handle : handles) {
        if (Result<void> more = kind != nullptr ? values.top_up() : Result<void>{}; !more)
            return more;
        const Result<Entity> fresh = handle ? handle : reserve(kind);
        if (!fresh) return fresh.error();
        if (Result<void> placed = place(kind, handle = *fresh, values.next); !placed) return placed;
        if (kind != nullptr) values.next += values.stride;
    }
    return {};
}

const ResourceFunctions* BoundBackend::functions_for(const SingleType& single) const noexcept {
    const std::span<const SingleType> all = schema->all_resources;
    if (std::less{}(&single, all.data()) || !std::less{}(&single, all.data() + all.size()))
        return nullptr;
    return choices_->resources[static_cast<std::size_t>(&single - all.data())];
}

void* BoundBackend::find(const SingleType& single, OwnerId owner) const {
    const ResourceFunctions* resource = functions_for(single);
    if (Context* held = owner != OwnerId::none ? context() : nullptr) {
        const ValueSet& values =
            resource != nullptr ? ContextAccess::resources(*held) : ContextAccess::shares(*held);
        if (const ValueSet::Node* node = values.find(*single.identity, owner)) return node->value;
    }
    return resource != nullptr && resource->find != nullptr ? resource->find(backend) : nullptr;
}

Result<void> BoundBackend::store(const SingleType& single, OwnerId owner, void* from) const {
    const Type& type = single.type();
    const bool moves = from != nullptr && type.move != nullptr;
    const auto store_in = [&](ValueSet& values, const ValueSet::Node* present) -> Result<void> {
        if (present != nullptr && moves && single.overwritable)
            return type.assign(present->value, from), Result<void>{};
        const auto build = [&](void* place) {
            moves ? type.move(place, from) : type.construct(place, 1);
        };
        return values.emplace(*single.stored, owner, build);
    };
    Context& held = *functions->make_context(backend);
    if (const ResourceFunctions* resource = functions_for(single)) {
        if (single.is_resource != nullptr)
            single.is_resource->store(true, std::memory_order_relaxed);
        ValueSet& values = ContextAccess::resources(held);
        const ValueSet::Node* present = values.find(*single.identity, owner);
        if (present == nullptr && moves && resource->store != nullptr) {
            if (auto done =
                    resource->store(backend, from, schema->index_of(*single.identity) != no_index))
                return *done;
        }
        return store_in(values, present);
    }
    const Action action = {"set the share", single.stored->label};
    const ArchetypeFunctions* places = functions->archetypes;
    if (places != nullptr && !places->exists(backend, owner)) return no_such_owner(action);
    // The user's code may call back.
    return explained(action, functions->as_query(backend, [&] {
        const ValueSet::Node* present = ContextAccess::shares(held).find(*single.identity, owner);
        Result<void> stored = store_in(ContextAccess::shares(held), present);
        if (stored && present == nullptr && places != nullptr) places->pin(backend, owner);
        return stored;
    }));
}

Result<void> BoundBackend::remove(const SingleType& single, OwnerId owner) const {
    Context& held = *functions->make_context(backend);
    const ResourceFunctions* resource = functions_for(single);
    ValueSet& values =
        resource != nullptr ? ContextAccess::resources(held) : ContextAccess::shares(held);
    ValueSet::Node* const node = values.find(*single.identity, owner);
    if (node == nullptr) {
        if (resource != nullptr && resource->erase != nullptr) resource->erase(backend);
        return {};
    }
    return functions->as_query(backend, [&] {
        values.erase(*node);
        if (resource == nullptr && functions->archetypes != nullptr)
            functions->archetypes->unpin(backend, owner);
        return Result<void>{};
    });
}

void BoundBackend::written(const SingleType& single) const {
    const ResourceFunctions* resource = functions_for(single);
    if (resource != nullptr && resource->written != nullptr) resource->written(backend);
}

} // namespace ontic::detail

#include "any_names.hpp"
#include "type/value_buffer.hpp"

// Making an AnyBackend, and its structural changes. any_values.cpp has `get` and `set`.

namespace ontic {

namespace detail {

namespace {

/// Spawns now, or when the query ends.
Result<Entity> spawn_value(const BoundBackend& bound, const SchemaIndex::Kind* kind,
                           ValueBuffer value) {
    Result<Entity> entity = bound.reserve(kind);
    if (!entity) return entity;
    Guard unused{[&] { bound.functions->abandon(bound.backend, *entity); }};
    const Result<void> done =
        !bound.in_query() ? bound.place(kind, *entity, value.get())
                          : bound.later(*entity, Effect::spawns, no_index,
                                        [bound, kind, made = *entity,
                                         held = std::make_shared<ValueBuffer>(std::move(value))] {
                                            return bound.place(kind, made, held->get());
                                        });
    if (!done) return done.error();
    unused.dismiss();
    return entity;
}

/// A field's default is the one that its kind gives it.
Result<ValueBuffer> default_of(const SchemaIndex& schema, const SchemaIndex::Slot& slot) {
    const ComponentType& type = *schema.components[slot.component].type;
    const Lifetime& lifetime = type.lifetime();
    const bool from_kind = type.role == ComponentType::Role::field || lifetime.construct == nullptr;
    if (from_kind && slot.field != nullptr && slot.kind->type->type().construct != nullptr) {
        const ValueBuffer kind = ValueBuffer::with_default(slot.kind->type->type());
        if (void* value = slot.field->value(kind.get()))
            return ValueBuffer::moved_from(lifetime, value);
    }
    if (lifetime.construct != nullptr) return ValueBuffer::with_default(lifetime);
    return Error{ErrorCode::unsupported, "it has no default value; set it as a whole"};
}

} // namespace

Result<SchemaIndex::Slot> component_named(const SchemaIndex& schema, std::string_view name) {
    const std::optional<SchemaIndex::Slot> slot = schema.find_component(name);
    if (slot && !schema.components[slot->component].type->is_link()) return *slot;
    const std::string quoted = in_quotes(name);
    if (slot)
        return Error::join(ErrorCode::invalid_argument, {quoted, " is a part of the hierarchy"});
    if (schema.find_kind(name) != nullptr)
        return Error::join(
            ErrorCode::invalid_argument,
            {quoted, " is a kind, not a component; name one of its fields, or Kind<", name, ">"});
    if (index_named(schema.all_resources, name, single_naming) != no_index)
        return Error::join(ErrorCode::invalid_argument,
                           {quoted, " is a resource, not a component"});
    return Error::join(ErrorCode::invalid_argument,
                       {"the schema has no component ", quoted, schema.suggest_component(name)});
}

Result<void> check_not_a_kind(const BoundBackend& bound, std::size_t component) {
    if (!bound.only_a_kind(component, false)) return {};
    const ComponentType& type = bound.type_of(component);
    return check_other_roles(nullptr, *type.identity, type.label(), true);
}

bool has_queued(const BoundBackend& bound, Entity entity, std::size_t component) {
    ChangeQueue* const queue = bound.functions->queue(bound.backend, false);
    if (queue == nullptr || !entity) return false;
    return component != no_index ? queue->has_changes(entity, *bound.type_of(component).identity)
                                 : queue->has_changes(entity);
}

Result<void> add_component(const BoundBackend& bound, Entity entity, std::size_t component,
                           void* from) {
    const SchemaIndex::Component& described = bound.schema->components[component];
    const Action action = {"add", described.type->label()};
    if (described.needs.size() != described.type->info->needs.size())
        return explain(action, {ErrorCode::unlisted_component,
                                "it needs a component that the schema doesn't know; list that"});
    for (const std::size_t need : described.needs) {
        const bool met =
            need == bound.schema->parent ? bool{bound.parent_of(entity)} : bound.has(entity, need);
        if (!met) return unmet_need(action, bound.type_of(need).label());
    }
    return bound.put(entity, component, from);
}

} // namespace detail

using detail::BoundBackend;
using detail::SchemaIndex;

AnyBackend::AnyBackend(Erased target, const detail::SchemaPart& part, bool named) noexcept
    : target_(target) {
    fault_ = detail::catch_bad_alloc([&] {
        auto index =
            std::make_shared<const SchemaIndex>(std::vector{SchemaIndex::Source{&part}}, named);
        return BoundBackend::bind(target.backend, *target.functions, std::move(index), nullptr)
            .transform(
                [&](const BoundBackend& bound) { bound_ = std::make_shared<BoundBackend>(bound); });
    });
}

AnyBackend::AnyBackend(Erased target, const DynamicSchema& schema,
                       const detail::TypedFunctions* own) noexcept
    : target_(target), own_(own), source_(detail::SchemaAccess::state(schema)) {
    fault_ = detail::catch_bad_alloc([&] { BoundBackend::follow_schema(*this); });
}

AnyBackend::AnyBackend(const AnyBackend& other) noexcept = default;
AnyBackend& AnyBackend::operator=(const AnyBackend& other) noexcept = default;
AnyBackend::~AnyBackend() = default;

Result<void> AnyBackend::status() const {
    return BoundBackend::of(*this).transform([](const BoundBackend&) {});
}

bool AnyBackend::alive(Entity entity) const {
    const detail::ChangeQueue* queue = target_.functions->queue(target_.backend, false);
    return target_.functions->alive(target_.backend, entity) &&
           (queue == nullptr || !queue->awaits_spawn(entity));
}

Result<Entity> AnyBackend::spawn(std::string_view kind) {
    return detail::without_bad_alloc([&]() -> Result<Entity> {
        const auto refused = [&](const Error& cause) {
            return detail::explain({"spawn", kind}, cause);
        };
        const Result<BoundBackend> bound = BoundBackend::for_writing(*this);
        if (!bound) return refused(bound.error());
        const SchemaIndex::Kind* found = bound->schema->find_kind(kind);
        if (found == nullptr)
            return refused(
                Error::join(ErrorCode::invalid_argument,
                            {"the schema has no such kind", bound->schema->suggest_kind(kind)}));
        if (!bound->holds(found))
            return refused({ErrorCode::unsupported, "this backend can't hold this kind"});
        const detail::KindType& type = *found->type;
        if (type.type().construct == nullptr)
            return refused({ErrorCode::unsupported, "Ontic can't make a default value of it"});
        detail::ValueBuffer value = detail::ValueBuffer::with_default(type.type());
        if (type.settle != nullptr) {
            const std::vector<std::uint8_t> none_given(type.fields.size());
            if (Result<void> settled = type.settle(value.get(), none_given.data()); !settled)
                return settled.error();
        }
        return detail::spawn_value(*bound, found, std::move(value));
    });
}

Result<Entity> AnyBackend::create() {
    return detail::without_bad_alloc([&]() -> Result<Entity> {
        const Result<BoundBackend> bound = BoundBackend::for_writing(*this);
        if (!bound) return detail::explain({"create"}, bound.error());
        if (!bound->holds(nullptr))
            return Error{ErrorCode::unsupported,
                         "this backend can't hold an entity without a kind"};
        return detail::spawn_value(*bound, nullptr, {});
    });
}

Result<void> AnyBackend::destroy(Entity entity) {
    const Result<BoundBackend> bound = BoundBackend::for_writing(*this);
    if (!bound) return detail::explain({"destroy"}, bound.error());
    return bound->functions->remove(bound->backend, entity);
}

Result<void> AnyBackend::add(Entity entity, std::string_view component) {
    return detail::catch_bad_alloc([&]() -> Result<void> {
        const detail::Action action = {"add", component};
        const Result<BoundBackend> bound = BoundBackend::for_writing(*this);
        if (!bound) return explain(action, bound.error());
        const Result<SchemaIndex::Slot> slot = detail::component_named(*bound->schema, component);
        if (!slot) return explain(action, slot.error());
        const std::size_t index = slot->component;
        if (!bound->can_put(index))
            return explain(action,
                           {ErrorCode::unsupported, "this backend can't hold this component"});
        if (Result<void> fit = detail::check_not_a_kind(*bound, index); !fit)
            return explain(action, fit.error());
        if (!bound->alive(entity) && !detail::has_queued(*bound, entity))
            return dead_entity(action, entity);
        if (bound->alive(entity) && bound->has(entity, index) &&
            !detail::has_queued(*bound, entity, index))
            return {};
        Result<detail::ValueBuffer> value = detail::default_of(*bound->schema, *slot);
        if (!value) return explain(action, value.error());
        if (!bound->in_query()) return detail::add_component(*bound, entity, index, value->get());
        return bound->later(
            entity, detail::Effect::installs, index,
            [target = *bound, entity, index,
             held = std::make_shared<detail::ValueBuffer>(*std::move(value))]() -> Result<void> {
                if (!target.alive(entity))
                    return detail::dead_entity({"add", target.type_of(index).label()}, entity);
                if (target.has(entity, index)) return {};
                return detail::add_component(target, entity, index, held->get());
            });
    });
}

Result<void> AnyBackend::erase(Entity entity, std::string_view component) {
    return detail::catch_bad_alloc([&]() -> Result<void> {
        const detail::Action action = {"erase", component};
        const Result<BoundBackend> bound = BoundBackend::for_writing(*this);
        if (!bound) return explain(action, bound.error());
        const Result<SchemaIndex::Slot> slot = detail::component_named(*bound->schema, component);
        if (!slot) return explain(action, slot.error());
        const std::size_t index = slot->component;
        const bool queued = detail::has_queued(*bound, entity);
        if (!queued && !bound->alive(entity)) return dead_entity(action, entity);
        if (!queued && !bound->has(entity, index)) return {};
        if (!bound->in_query()) return bound->erase(entity, index);
        return bound->later(
            entity, detail::Effect::erases, index,
            [target = *bound, entity, index] { return target.erase(entity, index); });
    });
}

bool AnyBackend::has(Entity entity, std::string_view component) const {
    const Result<BoundBackend> bound = BoundBackend::of(*this);
    if (!bound || !bound->alive(entity)) return false;
    const SchemaIndex::Kind* kind = bound->schema->find_kind(component);
    if (kind != nullptr && bound->has(entity, kind->tags.back())) return true;
    const std::optional<SchemaIndex::Slot> slot = bound->schema->find_component(component);
    if (slot && slot->component == bound->schema->parent) return bool{bound->parent_of(entity)};
    return slot && bound->has(entity, slot->component);
}

} // namespace ontic

#include "any_names.hpp"
#include "type/convert.hpp"
#include "type/value_buffer.hpp"
#include "type/visit.hpp"

#include <ontic/type/detail/member_path.hpp>

// Reading and writing values by their paths.
//
// A write takes the component out, changes it and sets it again. So the backend hears of it just as
// of a typed `set`, whatever it does about those.

namespace ontic {

namespace detail {

struct PreparedPath {
    BoundBackend bound;
    std::size_t component;
    MemberPath members;
    std::string text;
    bool whole; ///< It names the component itself.
};

namespace {

using SharedPath = std::shared_ptr<const PreparedPath>;

/// Splits a path where `is_name` accepts the start, which is as long as it can be.
template <class F>
std::pair<std::string_view, std::string_view> split_path(std::string_view text, F is_name) {
    const std::size_t first = std::min(text.find_first_of(".["), text.size());
    std::size_t end = text.size();
    // No name is longer, and a long path mustn't be searched again and again.
    if (end > 512) end = std::max(first, std::min(text.find_last_of(".[", 512), end));
    while (end > first && !is_name(text.substr(0, end))) end = text.find_last_of(".[", end - 1);
    return {text.substr(0, end),
            text.substr(end + (end != text.size() && text[end] == '.' ? 1 : 0))};
}

Result<MemberPath> members_after(const Type& type, std::string_view text, std::string_view rest) {
    if (!text.ends_with('.')) return MemberPath::parse(type, rest);
    return Error::join(ErrorCode::invalid_argument, {in_quotes(text), " ends in a dot"});
}

Result<SharedPath> prepare_path(const BoundBackend& bound, std::string_view text) {
    const SchemaIndex& schema = *bound.schema;
    // "Position.x" is a member of the component, unless Position is only a kind.
    const auto names_component = [&](std::string_view start) {
        const std::optional<SchemaIndex::Slot> slot = schema.find_component(start);
        if (!slot || start.find('.') == std::string_view::npos) return slot.has_value();
        const std::optional<SchemaIndex::Slot> outer =
            schema.find_component(start.substr(0, start.rfind('.')));
        return !outer || bound.type_of(slot->component).naming.name == start;
    };
    const auto [name, rest] = split_path(text, names_component);
    const Result<SchemaIndex::Slot> slot = component_named(schema, name);
    if (!slot) {
        const SchemaIndex::Kind* kind = schema.find_kind(name);
        if (kind == nullptr || rest.empty()) return slot.error();
        const std::string_view field = rest.substr(0, rest.find_first_of(".["));
        return Error::join(ErrorCode::invalid_argument,
                           {name, " has no field ", in_quotes(field),
                            suggest_among(kind->fields, field, field_naming)});
    }
    Result<MemberPath> members = members_after(bound.type_of(slot->component).type(), text, rest);
    if (!members) return members.error();
    return SharedPath{std::make_shared<PreparedPath>(PreparedPath{
        bound, slot->component, *std::move(members), std::string{text}, rest.empty()})};
}

/// An entry counts as a component and as a kind, so "Player.health" may be a member of the one or a
/// field of the other. This gives the second reading, for an entity that the first doesn't fit.
Result<SharedPath> as_field(const PreparedPath& path, const BoundBackend& bound) {
    const std::string_view text = path.text;
    const std::string_view name = bound.type_of(path.component).naming.name;
    const std::size_t dot = text.find('.');
    if (path.whole || dot == std::string_view::npos || bound.schema->find_kind(name) == nullptr)
        return SharedPath{};
    const std::size_t end = std::min(text.find_first_of(".[", dot + 1), text.size());
    const std::optional<SchemaIndex::Slot> slot = bound.schema->find_component(text.substr(0, end));
    if (!slot) return SharedPath{};
    const std::string_view rest =
        text.substr(end + (end != text.size() && text[end] == '.' ? 1 : 0));
    Result<MemberPath> members = MemberPath::parse(bound.type_of(slot->component).type(), rest);
    if (!members) return members.error();
    return SharedPath{std::make_shared<PreparedPath>(
        PreparedPath{bound, slot->component, *std::move(members), path.text, rest.empty()})};
}

/// The path as it is meant for this backend and entity. Only one that `writes` looks for a queued
/// component, since that may build the queue's index, and several threads may read at once.
Result<SharedPath> resolve(const SharedPath& given, const BoundBackend& bound, Entity entity,
                           bool writes) {
    const bool fits =
        given->bound.schema == bound.schema && given->bound.functions == bound.functions;
    Result<SharedPath> path = fits ? given : prepare_path(bound, given->text);
    if (!path) return path;
    const std::size_t component = (*path)->component;
    const bool alive = bound.alive(entity);
    if ((alive && bound.has(entity, component)) || (writes && has_queued(bound, entity, component)))
        return path;
    Result<SharedPath> field = as_field(**path, bound);
    if (!field || *field == nullptr) return path;
    const SchemaIndex::Kind& kind = *bound.schema->find_kind(bound.type_of(component).naming.name);
    const bool is_kind = alive && bound.has(entity, kind.tags.back());
    return is_kind || bound.only_a_kind(component, false) ? field : path;
}

Error leads_nowhere() noexcept {
    return {ErrorCode::missing_component, "an optional on the way is empty, or a list too short"};
}

Result<void> read_at(const MemberPath& members, const void* whole, const Type& type, void* to,
                     const BoundBackend& bound) {
    void* const found = members.follow(whole);
    if (found == nullptr) return leads_nowhere();
    Result<void> read = convert_value(type, to, members.end(), found, false, bound.ids());
    if (read && same_type(*type.identity, type_info_of<Entity>))
        as<Entity>(to) = bound.with_lap(as<Entity>(to));
    return read;
}

Result<void> write_at(const MemberPath& members, void* whole, const Type& type, void* from,
                      bool moves, const BoundBackend& bound) {
    if (!members.writable()) return Error{ErrorCode::invalid_argument, "it is const"};
    void* const found = members.follow(whole);
    if (found == nullptr) return leads_nowhere();
    return convert_value(members.end(), found, type, from, moves, bound.ids());
}

/// One write to a component, which may have to wait.
class PathWrite {
public:
    PathWrite(BoundBackend bound, SharedPath path, Entity entity) noexcept
        : bound_(std::move(bound)), path_(std::move(path)), entity_(entity) {}

    Result<void> run(const Type& type, void* from) const {
        const std::size_t component = path_->component;
        const bool alive = bound_.alive(entity_);
        const bool present = alive && bound_.has(entity_, component);
        if (!bound_.can_put(component))
            return explain(action(),
                           {ErrorCode::unsupported, "this backend can't hold this component"});
        if (Result<void> fit = present ? Result<void>{} : check_not_a_kind(bound_, component); !fit)
            return explain(action(), fit.error());
        if (!bound_.in_query()) return now(type, from);
        if (present ? described().assignable && !has_queued(bound_, entity_, component)
                    : !has_queued(bound_, entity_) && !(alive && path_->whole))
            return now(type, from);
        return later(type, from, present);
    }

private:
    [[nodiscard]] const ComponentType& described() const noexcept {
        return bound_.type_of(path_->component);
    }
    [[nodiscard]] Action action() const noexcept { return {"set", path_->text}; }

    /// A value for the end of the path, made from the one that was given.
    Result<ValueBuffer> converted(const Type& type, void* from) const {
        const Type& end = path_->members.end();
        const Lifetime& lifetime = path_->whole ? described().lifetime() : end;
        if (same_type(*end.identity, *type.identity) && lifetime.move != nullptr)
            return ValueBuffer::moved_from(lifetime, from);
        if (lifetime.construct == nullptr)
            return Error::join(ErrorCode::invalid_argument,
                               {shown_name(type), " doesn't convert to ", shown_name(end)});
        ValueBuffer value = ValueBuffer::with_default(lifetime);
        const Result<void> made = convert_value(end, value.get(), type, from, true, bound_.ids());
        if (!made) return made.error();
        return value;
    }

    Result<void> now(const Type& type, void* from) const {
        if (!bound_.alive(entity_)) return dead_entity(action(), entity_);
        const bool present = bound_.has(entity_, path_->component);
        if (!present && !path_->whole)
            return missing_component(action(), entity_, described().label());
        if (!path_->whole) return explained(action(), edit(type, from));
        const Result<ValueBuffer> value = converted(type, from);
        if (!value) return explain(action(), value.error());
        return present ? bound_.put(entity_, path_->component, value->get())
                       : add_component(bound_, entity_, path_->component, value->get());
    }

    Result<void> edit(const Type& type, void* from) const {
        const ComponentType& component = described();
        const Lifetime& lifetime = component.lifetime();
        // Sound: the backend is not const, and neither is what it stores.
        void* const stored = const_cast<void*>(bound_.find(entity_, path_->component));
        const bool copies = stored != nullptr && (lifetime.plain || component.info->share);
        if (copies && component.type().copy == nullptr)
            return Error{ErrorCode::unsupported,
                         "a share is written as a copy; give it a copy constructor"};
        ValueBuffer value;
        bound_.look(entity_, path_->component, [&](const void* held) {
            value = copies ? ValueBuffer::copy_of(component.type(), held)
                           : ValueBuffer::moved_from(lifetime, const_cast<void*>(held));
        });
        if (!value) return Error{ErrorCode::unsupported, "this backend can't read this component"};
        Guard put_back{[&] {
            if (stored != nullptr && !copies) lifetime.assign(stored, value.get());
        }};
        Result<void> done = write_at(path_->members, value.get(), type, from, true, bound_);
        if (!done) return done;
        put_back.dismiss();
        done = bound_.functions_for(path_->component)
                   .put(bound_.backend, entity_, component, value.get());
        if (!done && stored != nullptr && !copies) lifetime.assign(stored, value.get());
        return done;
    }

    /// Reads see the new value at once, as they do after a typed `set`, unless it is a share.
    Result<void> later(const Type& type, void* from, bool present) const {
        Result<ValueBuffer> made = converted(type, from);
        if (!made) return explain(action(), made.error());
        const auto value = std::make_shared<ValueBuffer>(*std::move(made));
        const Type& end = path_->members.end();
        const Result<void> queued =
            bound_.later(entity_, Effect::installs, path_->component,
                         [write = *this, &end, value] { return write.now(end, value->get()); });
        const void* stored =
            present && !described().info->share ? bound_.find(entity_, path_->component) : nullptr;
        // Sound: as in `edit`. If this fails, so does the queued write, and that is logged.
        if (queued && stored != nullptr)
            write_at(path_->members, const_cast<void*>(stored), end, value->get(), false, bound_);
        return explained(action(), queued);
    }

    BoundBackend bound_;
    SharedPath path_;
    Entity entity_;
};

struct ResourcePath {
    static Result<ResourcePath> of(const SchemaIndex& schema, std::string_view text) {
        const std::span<const SingleType> all = schema.all_resources;
        const auto [name, rest] = split_path(text, [&](std::string_view start) {
            return index_named(all, start, single_naming) != no_index;
        });
        const std::size_t index = index_named(all, name, single_naming);
        if (index == no_index)
            return Error::join(ErrorCode::invalid_argument,
                               {"the schema describes no resource ", in_quotes(name),
                                suggest_among(all, name, single_naming)});
        Result<MemberPath> members = members_after(all[index].type(), text, rest);
        if (!members) return members.error();
        return ResourcePath{&all[index], *std::move(members), rest.empty()};
    }

    [[nodiscard]] Error absent() const noexcept {
        return Error::join(ErrorCode::missing_component,
                           {"the backend has no resource ", type->naming.name});
    }

    /// Stores a new one: the default, with `from` written to it unless that is null.
    Result<void> add(const BoundBackend& bound, const Type& given, void* from) const {
        if (bound.functions->make_context == nullptr)
            return Error{ErrorCode::unsupported, "this backend has nowhere to keep resources"};
        if (type->type().construct == nullptr)
            return Error{ErrorCode::unsupported, "it has no default value"};
        const ValueBuffer value = ValueBuffer::with_default(type->type());
        if (from != nullptr) {
            if (Result<void> done = write_at(members, value.get(), given, from, true, bound); !done)
                return done;
        }
        return bound.store(*type, OwnerId::world, value.get());
    }

    const SingleType* type;
    MemberPath members;
    bool whole;
};

/// Calls `step(bound, path)`, and says what was being done if that fails.
template <class F>
Result<void> with_resource(const Result<BoundBackend>& bound, std::string_view verb,
                           std::string_view text, F step) {
    return explained({verb, text}, catch_bad_alloc([&]() -> Result<void> {
                         if (!bound) return bound.error();
                         const Result<ResourcePath> path = ResourcePath::of(*bound->schema, text);
                         return path ? step(*bound, *path) : path.error();
                     }));
}

} // namespace

} // namespace detail

const Type& AnyPath::type() const noexcept { return prepared_->members.end(); }

Result<AnyPath> AnyBackend::path(std::string_view text) const {
    return detail::without_bad_alloc([&]() -> Result<AnyPath> {
        const Result<detail::BoundBackend> bound = detail::BoundBackend::of(*this);
        if (!bound) return bound.error();
        Result<detail::SharedPath> prepared = detail::prepare_path(*bound, text);
        if (!prepared) return prepared.error();
        AnyPath made;
        made.prepared_ = *std::move(prepared);
        const detail::PreparedPath& path = *made.prepared_;
        const detail::ComponentFunctions& functions = bound->functions_for(path.component);
        made.component_ = &bound->type_of(path.component);
        made.functions_ = bound->functions;
        made.find_ = functions.find;
        made.offset_ = path.members.offset();
        const bool any_handle =
            bound->functions->finds_any_handle && &functions == &bound->functions->by_type;
        if (any_handle && path.members.is_offset() && made.component_->overwritable)
            made.direct_ = path.members.end().identity;
        return made;
    });
}

Result<void> AnyBackend::get_value(Entity entity, const AnyPath& path, const Type& type,
                                   void* value) const {
    using namespace detail;
    const Action action = {"get", path.prepared_->text};
    return catch_bad_alloc([&]() -> Result<void> {
        const Result<BoundBackend> bound = BoundBackend::of(*this);
        if (!bound) return explain(action, bound.error());
        if (!alive(entity)) return dead_entity(action, entity);
        const Result<SharedPath> meant = resolve(path.prepared_, *bound, entity, false);
        if (!meant) return explain(action, meant.error());
        const ComponentType& component = bound->type_of((*meant)->component);
        const void* const waiting = bound->waiting_value(entity, (*meant)->component);
        std::optional<Result<void>> read;
        bound->look(entity, (*meant)->component, [&](const void* stored) {
            const void* newest = waiting != nullptr ? waiting : stored;
            read = read_at((*meant)->members, newest, type, value, *bound);
        });
        return read ? explained(action, *read)
                    : missing_component(action, entity, component.label());
    });
}

Result<void> AnyBackend::set_value(Entity entity, const AnyPath& path, const Type& type,
                                   void* from) {
    using namespace detail;
    return catch_bad_alloc([&]() -> Result<void> {
        const Result<BoundBackend> bound = BoundBackend::for_writing(*this);
        const Result<SharedPath> meant =
            bound ? resolve(path.prepared_, *bound, entity, true) : bound.error();
        if (!meant) return explain({"set", path.prepared_->text}, meant.error());
        return PathWrite{*bound, *meant, entity}.run(type, from);
    });
}

Result<void> AnyBackend::add_resource(std::string_view resource) {
    using namespace detail;
    return with_resource(BoundBackend::for_writing(*this), "add", resource,
                         [](const BoundBackend& bound, const ResourcePath& path) -> Result<void> {
                             if (!path.whole)
                                 return Error{ErrorCode::invalid_argument,
                                              "it is a member; add the resource"};
                             if (bound.find(*path.type) != nullptr) return {};
                             return path.add(bound, path.type->type(), nullptr);
                         });
}

bool AnyBackend::has_resource(std::string_view resource) const {
    const Result<detail::BoundBackend> bound = detail::BoundBackend::of(*this);
    if (!bound) return false;
    const std::span<const detail::SingleType> all = bound->schema->all_resources;
    const std::size_t index = detail::index_named(all, resource, detail::single_naming);
    return index != detail::no_index && bound->find(all[index]) != nullptr;
}

Result<void> AnyBackend::get_resource_value(std::string_view text, const Type& type,
                                            void* value) const {
    using namespace detail;
    return with_resource(BoundBackend::of(*this), "get", text,
                         [&](const BoundBackend& bound, const ResourcePath& path) -> Result<void> {
                             const void* stored = bound.find(*path.type);
                             if (stored == nullptr) return path.absent();
                             return read_at(path.members, stored, type, value, bound);
                         });
}

Result<void> AnyBackend::set_resource_value(std::string_view text, const Type& type, void* from) {
    using namespace detail;
    return with_resource(
        BoundBackend::for_writing(*this), "set", text,
        [&](const BoundBackend& bound, const ResourcePath& path) -> Result<void> {
            void* const stored = bound.find(*path.type);
            if (stored == nullptr) return path.whole ? path.add(bound, type, from) : path.absent();
            return write_at(path.members, stored, type, from, true, bound).transform([&] {
                bound.written(*path.type);
            });
        });
}

} // namespace ontic

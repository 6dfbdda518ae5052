#pragma once

#include <ontic/adapters/objects/data.hpp>
#include <ontic/adapters/objects/mapping.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/detail/deferral.hpp>

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

// A backend for engines whose named objects form a tree and own polymorphic components.
// docs/objects.md has what the engine supplies.

namespace ontic {

/// `K...` are the kinds whose fields' categories decide mappings. It owns its `Engine`, and can't
/// be moved. Objects that the engine keeps outlive it, with their plain data.
template <class Engine, class... K>
class GameObjects {
public:
    using Object = typename Engine::Object;

    template <class... Argument>
        requires std::is_constructible_v<Engine, Argument...>
    explicit GameObjects(Argument&&... arguments) : engine_(std::forward<Argument>(arguments)...) {}
    GameObjects()
        requires std::is_default_constructible_v<Engine>
    = default;
    GameObjects(const GameObjects&) = delete;
    GameObjects& operator=(const GameObjects&) = delete;
    ~GameObjects() = default;

    [[nodiscard]] Engine& engine() noexcept { return engine_; }

    /// Null if the entity is dead.
    [[nodiscard]] Object* object(Entity entity) const noexcept {
        const detail::ObjectRegistry::Slot* slot = registry_.find(entity);
        return slot != nullptr ? static_cast<Object*>(slot->object) : nullptr;
    }

    /// The entity of an object. One that the engine's own code made becomes one by this call.
    Result<Entity> enrol(Object& made) {
        return registry_.add(std::addressof(made), engine_.data(made));
    }

private:
    friend struct Adapter<GameObjects>;

    // Destructors may call back: they find every entity dead, and the resources still there.
    Context context_;
    detail::ObjectRegistry registry_;
    Engine engine_;
    struct Closing {
        ~Closing() { registry.clear(); }
        detail::ObjectRegistry& registry;
    } closing_{registry_};
};

template <class Engine, class... K>
struct Adapter<GameObjects<Engine, K...>> {
    using Backend = GameObjects<Engine, K...>;
    using Object = typename Engine::Object;
    using Id = Entity;

private:
    template <class C>
    using MappingOf = detail::MappingOf<Engine, C, K...>;
    template <class C>
    static constexpr bool plain = std::is_void_v<MappingOf<C>>;
    template <class C>
    static constexpr bool addressable = plain<C> || requires(Engine& engine, Object& object) {
        MappingOf<C>::find(engine, object);
    };

    template <class C>
    struct KindOf : std::type_identity<void> {};
    template <class Tagged>
    struct KindOf<Kind<Tagged>> : std::type_identity<Tagged> {};

public:
    template <class C>
    static constexpr bool supports = !plain<C> || !std::is_void_v<typename KindOf<C>::type> ||
                                     !requires { requires !Engine::keeps_plain_data; };
    static constexpr bool queries_on_one_thread = true;
    static constexpr bool hides_components = true;

    static std::uint64_t to_bits(Entity entity) noexcept { return entity.bits(); }
    static Entity from_bits(std::uint64_t bits) noexcept { return Entity::from_bits(bits); }

    static Result<Entity> create(Backend& backend) {
        Object& made = backend.engine_.create();
        detail::Guard unfinished{[&] { backend.engine_.destroy(made); }};
        Result<Entity> entity = backend.enrol(made);
        if (entity) unfinished.dismiss();
        return entity;
    }
    static void destroy(Backend& backend, Entity entity) {
        Object& object = *backend.object(entity);
        // Its plain data goes last, since a destructor may use the backend.
        const auto values = std::move(detail::ObjectAccess::values(data(backend, entity)));
        backend.registry_.remove(data(backend, entity));
        backend.engine_.destroy(object);
    }
    static bool alive(const Backend& backend, Entity entity) noexcept {
        return backend.registry_.find(entity) != nullptr;
    }

    template <class C>
    static Result<void> set(Backend& backend, Entity entity, C value) {
        if constexpr (!std::is_void_v<typename KindOf<C>::type>)
            check_categories<typename KindOf<C>::type>();
        // A destructor or the engine may have destroyed it, halfway through a kind.
        if (!alive(backend, entity))
            return Error{ErrorCode::dead_entity, "the object was destroyed meanwhile"};
        if constexpr (plain<C>) {
            // What the old value releases may use the backend.
            std::optional<typename detail::Deferral<Backend>::Scope> running;
            if (!std::is_trivially_copyable_v<C>) running.emplace(backend);
            detail::ObjectAccess::set(data(backend, entity), value);
            return {};
        } else {
            return detail::as_result([&] {
                return MappingOf<C>::write(backend.engine_, *backend.object(entity),
                                           std::move(value));
            });
        }
    }

    template <class C>
        requires addressable<C>
    static C* find(Backend& backend, Entity entity) {
        if (!alive(backend, entity)) return nullptr;
        if constexpr (plain<C>) {
            return data(backend, entity).template find<C>();
        } else {
            return MappingOf<C>::find(backend.engine_, *backend.object(entity));
        }
    }
    template <class C>
    static std::optional<C> read(Backend& backend, Entity entity) {
        if (!alive(backend, entity)) return std::nullopt;
        return MappingOf<C>::read(backend.engine_, *backend.object(entity));
    }

    template <class C>
    static Result<void> erase(Backend& backend, Entity entity) {
        if (!alive(backend, entity)) return {};
        if constexpr (plain<C>) {
            detail::ObjectAccess::erase<C>(data(backend, entity));
            return {};
        } else {
            return detail::as_result(
                [&] { return MappingOf<C>::erase(backend.engine_, *backend.object(entity)); });
        }
    }

    template <class F>
    static void for_each_id(Backend& backend, F visit) {
        for (const detail::ObjectRegistry::Slot& slot : backend.registry_.slots()) {
            if (slot.data != nullptr) visit(slot.data->entity());
        }
    }

    /// Of the plain data. What the engine keeps for itself can't be listed.
    template <class... Known, class F>
    static void for_each_other_component(Backend& backend, F visit) {
        for_each_id(backend, [&](Entity entity) {
            for (const auto& value : detail::ObjectAccess::values(data(backend, entity))) {
                if (!(detail::same_type(*value.type, detail::type_info_of<Known>) || ...))
                    visit(value.label);
            }
        });
    }

    static std::optional<Entity> parent(Backend& backend, Entity entity) {
        Object* above = backend.engine_.parent(*backend.object(entity));
        const Entity known = above != nullptr ? entity_of(backend, *above) : Entity{};
        return known ? std::optional{known} : std::nullopt;
    }
    template <class F>
    static void for_each_child(Backend& backend, Entity entity, F visit) {
        backend.engine_.for_each_child(*backend.object(entity), [&](Object& child) {
            if (const Entity known = entity_of(backend, child)) visit(known);
        });
    }
    static Result<void> set_parent(Backend& backend, Entity entity, std::optional<Entity> above,
                                   std::size_t position) {
        Object& child = *backend.object(entity);
        Object* const parent = above ? backend.object(*above) : nullptr;
        Object* const before = parent != nullptr && position != ~std::size_t{0}
                                   ? sibling_at(backend, *parent, child, position)
                                   : nullptr;
        if (hides_cycle(backend, child, parent))
            return Error{ErrorCode::cycle, "the object would be its own ancestor"};
        return detail::as_result([&] { return backend.engine_.set_parent(child, parent, before); });
    }

    static Context& context(Backend& backend) noexcept { return backend.context_; }

private:
    static ObjectData& data(Backend& backend, Entity entity) noexcept {
        return *backend.registry_.find(entity)->data;
    }

    /// Null for an object that isn't enrolled.
    static Entity entity_of(Backend& backend, Object& object) {
        const ObjectData* held = backend.engine_.find_data(object);
        return held != nullptr && backend.registry_.owns(*held) ? held->entity() : Entity{};
    }

    /// The enrolled object at this position among the children other than `child`, or null.
    static Object* sibling_at(Backend& backend, Object& parent, Object& child,
                              std::size_t position) {
        if constexpr (requires { backend.engine_.sibling_at(parent, child, position); }) {
            if (backend.engine_.size() == backend.registry_.size())
                return backend.engine_.sibling_at(parent, child, position);
        }
        Object* found = nullptr;
        backend.engine_.for_each_child(parent, [&](Object& sibling) {
            if (found == nullptr && std::addressof(sibling) != std::addressof(child) &&
                entity_of(backend, sibling) && position-- == 0)
                found = std::addressof(sibling);
        });
        return found;
    }

    /// Ontic's own check ends at an object that isn't enrolled.
    static bool hides_cycle(Backend& backend, Object& child, Object* parent) {
        bool leaf = true;
        backend.engine_.for_each_child(child, [&](Object& /*below*/) { leaf = false; });
        while (!leaf && parent != nullptr && parent != std::addressof(child))
            parent = backend.engine_.parent(*parent);
        return parent == std::addressof(child);
    }

    template <class Spawned>
    static constexpr void check_categories() noexcept {
        constexpr bool agree = []<class... F>(detail::List<F...>) {
            return (
                std::is_same_v<MappingOf<typename F::Component>,
                               detail::MappingOf<Engine, typename F::Component, Spawned, K...>> &&
                ...);
        }(detail::FieldsOf<Spawned>{});
        static_assert(
            agree,
            "ontic: a field's category would map its component differently; list this kind in "
            "GameObjects<Engine, Kinds...>, and give the component one category in all");
    }
};

} // namespace ontic

#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/detail/laps.hpp>
#include <ontic/core/detail/config.hpp>
#include <ontic/core/entity.hpp>

#include <cstdint>
#include <type_traits>

// Finds a backend's adapter, checks it, and converts between its ids and Entity.

namespace ontic {

namespace detail {

/// Every call has the form `adapter(backend).member(engine(backend), ...)`, which fits static
/// members and those of an adapter with state alike.
template <class B>
struct Binding {
    using Type = Adapter<B>;
    using Engine = B;
    ONTIC_INLINE static Type adapter(B& /*backend*/) noexcept { return {}; }
    ONTIC_INLINE static B& engine(B& backend) noexcept { return backend; }
};

template <class A, class E>
struct Binding<Adapted<A, E>> {
    using Type = std::remove_reference_t<A>;
    using Engine = E;
    static Type& adapter(Adapted<A, E>& backend) noexcept { return backend.adapter(); }
    static E& engine(Adapted<A, E>& backend) noexcept { return backend.engine(); }
    static Context& spare_context(Adapted<A, E>& backend) noexcept {
        if constexpr (std::is_same_v<E, Context>) {
            return backend.engine();
        } else {
            return backend.context_;
        }
    }
};

template <class A>
concept ConvertsIds = requires(typename A::Id id, std::uint64_t bits) {
    A::to_bits(id);
    A::from_bits(bits);
};

struct IgnoreId {
    template <class Id>
    void operator()(Id /*id*/) const noexcept {}
};

template <class A, class Engine>
concept CompleteAdapter = requires(A& adapter, Engine& engine, typename A::Id id) {
    adapter.destroy(engine, id);
    adapter.alive(engine, id);
    adapter.for_each_id(engine, IgnoreId{});
    requires requires { adapter.create(engine); } || requires { adapter.spawn(engine); } ||
                 requires { requires A::fixed_kinds; };
} && (std::is_integral_v<typename A::Id> || std::is_enum_v<typename A::Id> || ConvertsIds<A>);

template <class B>
constexpr bool report_adapter() noexcept {
    constexpr bool specialised = requires { typename Adapter<B>::Id; };
    static_assert(specialised,
                  "ontic: this type is not a backend; include its adapter's header, or "
                  "specialise ontic::Adapter for it");
    static_assert(!specialised,
                  "ontic: this adapter is incomplete; it needs create, destroy, alive and "
                  "for_each_id, and to_bits and from_bits unless Id is an integer or enum");
    return true;
}

/// Takes a missing adapter's place, so that one error is not followed by more.
template <class B>
struct MissingBinding {
    struct Type {
        using Id = std::enable_if_t<report_adapter<B>(), std::uint64_t>;
        static Id create(B&) { return 0; }
        static void destroy(B&, Id) {}
        static bool alive(const B&, Id) { return false; }
        template <class C>
        static void set(B&, Id, C) {}
        template <class C>
        static C* find(B&, Id) {
            return nullptr;
        }
        template <class C>
        static void erase(B&, Id) {}
        template <class F>
        static void for_each_id(B&, F) {}
        static Context& context(B&);
    };
    using Engine = B;
    static Type adapter(B& /*backend*/) noexcept { return {}; }
    static B& engine(B& backend) noexcept { return backend; }
};

template <class B>
using BindingOf =
    std::conditional_t<CompleteAdapter<typename Binding<B>::Type, typename Binding<B>::Engine>,
                       Binding<B>, MissingBinding<B>>;

} // namespace detail

/// A backend's own id type: `Entity` for `World`, `entt::entity` for EnTT.
template <class B>
using IdOf = typename detail::BindingOf<std::remove_const_t<B>>::Type::Id;

namespace detail {

/// For reading a const backend through an adapter's non-const `find` and `for_each_id`.
template <class B>
ONTIC_INLINE B& for_reading(const B& backend) noexcept {
    return const_cast<B&>(backend); // Sound: the contract forbids those members to change it.
}

template <class B>
class EntityMaker;

template <class B>
struct Ids {
    using A = typename BindingOf<B>::Type;
    using Id = typename A::Id;

    /// The bits of an Entity that hold its lap; see laps.hpp.
    static constexpr std::uint64_t any_lap = [] {
        if constexpr (requires { A::id_layout.any_lap(); }) {
            return A::id_layout.any_lap();
        } else {
            return std::uint64_t{0};
        }
    }();

    ONTIC_INLINE static Entity to_entity(const B& backend, Id id) noexcept {
        return EntityMaker<B>{backend}(id);
    }

    /// Gives the present lap to a handle that has `any_lap`, and leaves every other as it is.
    static Entity with_lap([[maybe_unused]] const B& backend, Entity entity) noexcept {
        if constexpr (any_lap != 0) {
            if ((entity.bits() & any_lap) == any_lap) return to_entity(backend, to_id(entity));
        }
        return entity;
    }

    /// Tells ids apart, but is no handle to give out.
    ONTIC_INLINE static Entity without_lap(Id id) noexcept {
        if constexpr (ConvertsIds<A>) {
            return Entity::from_bits(A::to_bits(id));
        } else {
            return Entity::from_bits(static_cast<std::make_unsigned_t<Id>>(id));
        }
    }

    /// Only for a handle that is known to be this backend's, and not stale.
    ONTIC_INLINE static Id to_id(Entity entity) noexcept {
        if constexpr (ConvertsIds<A>) {
            return A::from_bits(entity.bits());
        } else {
            return static_cast<Id>(entity.bits());
        }
    }
};

/// Converts ids to handles for as long as Ontic destroys no entity, such as throughout a query.
template <class B>
class EntityMaker {
public:
    EntityMaker() noexcept = default;
    ONTIC_INLINE explicit EntityMaker(const B& /*backend*/) noexcept {}
    ONTIC_INLINE Entity operator()(IdOf<B> id) const noexcept { return Ids<B>::without_lap(id); }
};

template <class B>
    requires(Ids<B>::any_lap != 0)
class EntityMaker<B> {
    using Bound = BindingOf<B>;

public:
    EntityMaker() noexcept = default;
    ONTIC_INLINE explicit EntityMaker(const B& backend) noexcept
        : backend_(&for_reading(backend)),
          laps_(Bound::adapter(*backend_).laps(Bound::engine(*backend_))) {}

    ONTIC_INLINE Entity operator()(IdOf<B> id) const noexcept {
        const Entity plain = Ids<B>::without_lap(id);
        if (laps_ == nullptr) return plain;
        const auto alive = [&] {
            return Bound::adapter(*backend_).alive(Bound::engine(*backend_), id);
        };
        return Entity::from_bits(plain.bits() |
                                 laps_->lap_bits<Bound::Type::id_layout>(plain.bits(), alive));
    }

private:
    B* backend_ = nullptr;
    const Laps* laps_ = nullptr;
};

template <class A>
struct NullOf {
    struct type {};
};
template <class A>
    requires requires { typename A::Null; }
struct NullOf<A> : std::type_identity<typename A::Null> {};

/// An operation's entity argument: the backend's own id, or an `Entity`. One with `any_lap` is like
/// an id.
template <class B>
class BasicHandle {
public:
    using Id = IdOf<B>;

    template <class T>
        requires(std::is_convertible_v<T, Id> && !std::is_same_v<T, Entity>)
    ONTIC_INLINE BasicHandle(T id) noexcept
        : id_(static_cast<Id>(id)), entity_(Ids<B>::without_lap(id_)) {}

    /// An engine's null constant may convert to anything, so only an exact overload can take it.
    BasicHandle(const typename NullOf<typename Ids<B>::A>::type& /*null*/) noexcept
        : BasicHandle(Entity{}) {}

    ONTIC_INLINE BasicHandle(Entity entity) noexcept : id_(Ids<B>::to_id(entity)), entity_(entity) {
        // Narrowing must not turn null, or another backend's handle, into an id that is alive.
        if constexpr (!std::is_same_v<Id, Entity>) {
            constexpr std::uint64_t lap = Ids<B>::any_lap;
            fits_ = entity && (Ids<B>::without_lap(id_).bits() | lap) == (entity.bits() | lap);
            has_lap_ = !fits_ || (entity.bits() & lap) != lap;
        }
    }

    /// False when the handle can't be any id of this backend, or its id has come round again. `id`
    /// then means nothing.
    [[nodiscard]] ONTIC_INLINE bool fits([[maybe_unused]] const B& backend) const noexcept {
        if constexpr (Ids<B>::any_lap != 0) {
            if (fits_ && has_lap_) return Ids<B>::to_entity(backend, id_) == entity_;
        }
        return fits_;
    }
    [[nodiscard]] ONTIC_INLINE Entity entity([[maybe_unused]] const B& backend) const noexcept {
        if constexpr (Ids<B>::any_lap != 0) {
            if (!has_lap_) return Ids<B>::to_entity(backend, id_);
        }
        return entity_;
    }
    [[nodiscard]] ONTIC_INLINE Id id() const noexcept { return id_; }

private:
    Id id_;
    Entity entity_;
    bool fits_ = true;
    bool has_lap_ = false;
};

template <class B>
using Handle = BasicHandle<std::remove_const_t<B>>;

} // namespace detail

/// The `Entity` that stands for `id`, alive or not.
template <class B>
[[nodiscard]] Entity entity_of(const B& backend, detail::Handle<B> id) noexcept {
    return id.entity(backend);
}

/// The id that `entity` stands for, alive or not. Null, a handle too wide for the id type, and one
/// whose id the engine has given out again, give the id with all bits set.
template <class B>
[[nodiscard]] IdOf<B> id_of(const B& backend, detail::Handle<B> entity) noexcept {
    return entity.fits(backend) ? entity.id() : detail::Ids<B>::to_id(Entity{});
}

} // namespace ontic

#pragma once

#include <ontic/backend/binding.hpp>
#include <ontic/backend/detail/adapter_check.hpp>
#include <ontic/backend/detail/open_copy.hpp>
#include <ontic/backend/detail/rewinding.hpp>
#include <ontic/core/detail/traits.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/kind/detail/diagnosis.hpp>
#include <ontic/kind/parent.hpp>

#include <optional>
#include <type_traits>
#include <utility>

// One uniform face over every adapter, with defaults for the optional members. Nothing here checks
// needs or queues a change: the portable operations do, and then call this.

namespace ontic::detail {

template <class B>
struct Raw {
    using Bound = BindingOf<B>;
    using A = typename Bound::Type;
    using Engine = typename Bound::Engine;
    using Id = typename A::Id;
    static_assert(adapter_check::CheckAdapter<A, Engine>);

    /// The engine has a hierarchy of its own, and stores no Parent.
    static constexpr bool own_tree =
        requires(A& adapter, Engine& engine, Id id) { adapter.parent(engine, id); };
    template <class C>
    static constexpr bool from_tree = own_tree && std::is_same_v<C, Parent>;

    template <class C>
    static constexpr bool supports = requires {
        requires adapter_check::is_prechecked<A> || from_tree<C> ||
                     adapter_check::Supports<A, Engine, C>;
    };

    /// False for a component that the engine keeps in another form, and gives only through `read`.
    template <class C>
    static constexpr bool addressable =
        !from_tree<C> && (!supports<C> || requires(A& adapter, Engine& engine, Id id) {
            adapter.template find<C>(engine, id);
        });

    /// Whether `set` can replace a `C` under a running query. Without an assignment the value may
    /// get a new address. A share's value is structure, on every backend.
    template <class C>
    static constexpr bool replaces_in_place = is_tag<C> || (MoveAssignable<C> && !is_share<C>);

    /// Whether running queries may hold an `OpenCopy` that reads and writes have to go to.
    template <class C>
    static constexpr bool has_copies =
        !addressable<C> && !from_tree<C> && !is_tag<C> && !is_share<C>;

    template <class C>
    ONTIC_INLINE static OpenCopy::Key copy_key(B& backend, Id id) noexcept {
        return {std::addressof(backend), &type_info_of<C>, Ids<B>::without_lap(id)};
    }

    /// Entities keep their kind, and are spawned as whole structs through `spawn_kind`.
    static constexpr bool fixed_kinds = requires { requires A::fixed_kinds; };

    static constexpr bool own_queue = requires(Engine& engine) { A::change_queue(engine); };
    /// It looks a type up in `set` anyway, so it can tell cheaply when one is new to it.
    static constexpr bool checks_new_types = requires { requires A::checks_new_types; };

    static constexpr bool accepts_dead_ids =
        requires { requires adapter_check::is_set<A::finds_dead_ids>; };

    static constexpr bool queries_on_one_thread =
        requires { requires adapter_check::is_set<A::queries_on_one_thread>; };

    static constexpr bool own_context =
        requires(A& adapter, Engine& engine) { adapter.context(engine); };
    static constexpr bool has_context =
        own_context || requires(B& backend) { Bound::spare_context(backend); };

    static constexpr bool creates =
        requires(A& adapter, Engine& engine) { adapter.create(engine); };

    ONTIC_INLINE static Result<Id> create(B& backend) {
        if constexpr (creates) {
            return Bound::adapter(backend).create(Bound::engine(backend));
        } else {
            return Bound::adapter(backend).spawn(Bound::engine(backend));
        }
    }

    ONTIC_INLINE static Result<void> destroy(B& backend, Id id) {
        return as_result([&]() ONTIC_INLINE_LAMBDA {
            return Bound::adapter(backend).destroy(Bound::engine(backend), id);
        });
    }

    ONTIC_INLINE static bool alive(B& backend, Id id) {
        return Bound::adapter(backend).alive(Bound::engine(backend), id);
    }

    /// Whether `find`, `peek` and `has` may be called with this handle.
    ONTIC_INLINE static bool searchable(B& backend, Handle<B> handle) {
        return handle.fits(backend) && (accepts_dead_ids || alive(backend, handle.id()));
    }

    template <class C>
    ONTIC_INLINE static C* find([[maybe_unused]] B& backend, [[maybe_unused]] Id id) {
        if constexpr (!supports<C>) {
            return nullptr;
        } else if constexpr (is_tag<C>) {
            return has<C>(backend, id) ? shared_instance<C>() : nullptr;
        } else {
            return Bound::adapter(backend).template find<C>(Bound::engine(backend), id);
        }
    }

    /// `find`, for a caller that may write through the pointer.
    template <class C>
    ONTIC_INLINE static C* edit(B& backend, Id id) {
        if constexpr (!is_tag<C> && supports<C> && requires {
                          Bound::adapter(backend).template edit<C>(Bound::engine(backend), id);
                      }) {
            return Bound::adapter(backend).template edit<C>(Bound::engine(backend), id);
        } else {
            return find<C>(backend, id);
        }
    }

    /// A `const C*`, or a `std::optional<C>` for a component without an address.
    template <class C>
    ONTIC_INLINE static auto peek(B& backend, Id id) {
        if constexpr (addressable<C> || is_tag<C>) {
            return static_cast<const C*>(find<C>(backend, id));
        } else if constexpr (from_tree<C>) {
            const Entity above = parent(backend, id);
            return above ? std::optional{ParentAccess::link_to(above)} : std::nullopt;
        } else {
            if constexpr (has_copies<C> && std::is_copy_constructible_v<C>) {
                const OpenCopy* copy = OpenCopy::find(copy_key<C>(backend, id));
                if (copy != nullptr && copy->written)
                    return std::optional<C>{*static_cast<const C*>(copy->value)};
            }
            return std::optional<C>{
                Bound::adapter(backend).template read<C>(Bound::engine(backend), id)};
        }
    }

    template <class C>
    ONTIC_INLINE static bool has([[maybe_unused]] B& backend, [[maybe_unused]] Id id) {
        [[maybe_unused]] auto&& adapter = Bound::adapter(backend);
        [[maybe_unused]] Engine& engine = Bound::engine(backend);
        if constexpr (!supports<C>) {
            return false;
        } else if constexpr (from_tree<C>) {
            return static_cast<bool>(parent(backend, id));
        } else if constexpr (requires { adapter.template has<C>(engine, id); }) {
            return adapter.template has<C>(engine, id);
        } else if constexpr (addressable<C>) {
            return adapter.template find<C>(engine, id) != nullptr;
        } else {
            return static_cast<bool>(adapter.template read<C>(engine, id));
        }
    }

    template <class C>
    static Result<void> set_with_copy(B& backend, Id id, C& value) {
        const OpenCopy::Key key = copy_key<C>(backend, id);
        const OpenCopy* copy = OpenCopy::find(key);
        if (copy != nullptr && copy->written) {
            detail::overwrite(*static_cast<C*>(copy->value), value); // Sound: the key has the type.
            return {};
        }
        Result<void> done = as_result([&] {
            return Bound::adapter(backend).template set<C>(Bound::engine(backend), id,
                                                           std::move(value));
        });
        if constexpr (std::is_copy_constructible_v<C>) {
            if (!done || copy == nullptr || !alive(backend, id)) return done;
            if (std::optional<C> stored = peek<C>(backend, id))
                detail::overwrite(*static_cast<C*>(copy->value), *stored);
        }
        return done;
    }

    // What the adapter's own members return: nothing, if they can't fail.
    template <class C>
    using SetResult = decltype(std::declval<A&>().template set<C>(
        std::declval<Engine&>(), std::declval<Id>(), std::declval<C>()));
    template <class C>
    using EraseResult =
        decltype(std::declval<A&>().template erase<C>(std::declval<Engine&>(), std::declval<Id>()));

    template <class C>
    ONTIC_INLINE static Result<void> set(B& backend, Id id, std::type_identity_t<C>&& value) {
        if constexpr (has_copies<C> && Overwritable<C>) {
            return set_with_copy(backend, id, value);
        } else if constexpr (is_result<SetResult<C>>) {
            return Bound::adapter(backend).template set<C>(Bound::engine(backend), id,
                                                           std::move(value));
        } else {
            Bound::adapter(backend).template set<C>(Bound::engine(backend), id, std::move(value));
            return {};
        }
    }

    template <class C>
    ONTIC_INLINE static Result<void> erase([[maybe_unused]] B& backend, [[maybe_unused]] Id id) {
        if constexpr (from_tree<C>) {
            return has<C>(backend, id) ? set_parent(backend, id, std::nullopt, 0) : Result<void>{};
        } else if constexpr (!supports<C>) {
            return {};
        } else if constexpr (is_result<EraseResult<C>>) {
            return Bound::adapter(backend).template erase<C>(Bound::engine(backend), id);
        } else {
            Bound::adapter(backend).template erase<C>(Bound::engine(backend), id);
            return {};
        }
    }

    /// Stands in for the adapter's `writer`. Its members return what the adapter's do.
    template <class C>
    struct PlainWriter {
        B* backend;

        ONTIC_INLINE auto set(Id id, C&& value) const {
            if constexpr (has_copies<C> && Overwritable<C>) {
                return set_with_copy(*backend, id, value);
            } else {
                return Bound::adapter(*backend).template set<C>(Bound::engine(*backend), id,
                                                                std::move(value));
            }
        }
        ONTIC_INLINE auto erase(Id id) const {
            return Bound::adapter(*backend).template erase<C>(Bound::engine(*backend), id);
        }
    };

    /// It is good until the calling operation ends.
    template <class C>
    ONTIC_INLINE static auto writer(B& backend) {
        using Probe = adapter_check::GetWriter;
        static_assert(CheckMember<Probe, A, List<C>, Engine&>);
        if constexpr (!has_copies<C> && Takes<Probe, A, List<C>, Engine&>) {
            using Given = std::remove_cvref_t<CallResult<Probe, A, List<C>, Engine&>>;
            using Status = adapter_check::Status;
            static_assert(ReportIf < Status, A, HasMember<Status, Given> && !Takes < Status, Given,
                          List < >>>);
            return Bound::adapter(backend).template writer<C>(Bound::engine(backend));
        } else {
            return PlainWriter<C>{&backend};
        }
    }

    template <class F>
    static void for_each_id(B& backend, F&& visit) {
        Bound::adapter(backend).for_each_id(Bound::engine(backend),
                                            [&](Id id) ONTIC_INLINE_LAMBDA { visit(id); });
    }

    // These four are for an engine's own tree.

    static Entity parent(B& backend, Id id) {
        const std::optional<Id> found = Bound::adapter(backend).parent(Bound::engine(backend), id);
        return found ? Ids<B>::to_entity(backend, *found) : Entity{};
    }

    static Result<void> set_parent(B& backend, Id id, std::optional<Id> above,
                                   std::size_t position) {
        return as_result([&] {
            return Bound::adapter(backend).set_parent(Bound::engine(backend), id, above, position);
        });
    }

    template <class F>
    static void for_each_child(B& backend, Id id, F&& visit) {
        Bound::adapter(backend).for_each_child(Bound::engine(backend), id,
                                               [&](Id child) { visit(child); });
    }

    ONTIC_INLINE static bool has_children(B& backend, Id id) {
        if constexpr (requires {
                          Bound::adapter(backend).has_children(Bound::engine(backend), id);
                      }) {
            return Bound::adapter(backend).has_children(Bound::engine(backend), id);
        } else {
            bool any = false;
            for_each_child(backend, id, [&](Id /*child*/) { any = true; });
            return any;
        }
    }

    static Context& context(B& backend) {
        if constexpr (own_context) {
            return Bound::adapter(backend).context(Bound::engine(backend));
        } else {
            return Bound::spare_context(backend);
        }
    }

    /// The context, without making one where the adapter does that on first use; or null.
    static Context* find_context([[maybe_unused]] B& backend) {
        if constexpr (!has_context) {
            return nullptr;
        } else if constexpr (requires {
                                 Bound::adapter(backend).find_context(Bound::engine(backend));
                             }) {
            return Bound::adapter(backend).find_context(Bound::engine(backend));
        } else {
            return &context(backend);
        }
    }
};

template <class B>
concept HasPools = requires { typename BindingOf<B>::Type::PoolShares; };
template <class B>
using Pools = typename BindingOf<B>::Type::PoolShares;

template <class B>
struct RewindingOf : std::type_identity<NoRewinding<B>> {};
template <class B>
    requires requires { typename Raw<B>::A::Rewinding; }
struct RewindingOf<B> : std::type_identity<typename Raw<B>::A::Rewinding> {};
template <class B>
using Rewinding = typename RewindingOf<B>::type;

/// Whether `B` may be changed. If not, this also says so to the programmer; likewise below.
template <class B>
constexpr bool check_mutable() noexcept {
    static_assert(!std::is_const_v<B>,
                  "ontic: this operation changes the backend; pass one that is not const");
    return !std::is_const_v<B>;
}

template <class B, class C>
constexpr bool check_supported() noexcept {
    static_assert(Raw<B>::template supports<C>,
                  "ontic: this backend can't hold this component; see its adapter's notes, and "
                  "wrap the value in a struct, mark the field by_name or install it with custom");
    return Raw<B>::template supports<C>;
}

template <class B, class... C>
constexpr bool supports_all(List<C...> /*components*/) noexcept {
    return (Raw<B>::template supports<C> && ...);
}

template <class K, class... F>
auto adapter_components(List<F...>)
    -> Concat<ListIf<!F::custom, typename F::Component>..., TagsOf<K>>;

/// The components of a `K` that go through the adapter.
template <class K>
using AdapterComponents = decltype(adapter_components<K>(OrderedFields<K>{}));

template <class B, class K>
concept HoldsKind = ValidKind<K> && supports_all<B>(AdapterComponents<K>{});

/// Whether `K` is a kind that can be written to `B`.
template <class B, class K>
constexpr bool check_holds() noexcept {
    if constexpr (!check_mutable<B>()) {
        return false;
    } else if constexpr (!check_kind<K>()) {
        return false;
    } else if constexpr (HoldsKind<B, K>) {
        return true;
    } else {
        return []<class... C>(List<C...> all) {
            constexpr std::size_t first = first_true<!Raw<B>::template supports<C>...>;
            return check_supported<B, TypeAt<first, decltype(all)>>();
        }(AdapterComponents<K>{});
    }
}

template <class B, class K>
concept SpawnsKind =
    HoldsKind<B, K> &&
    (!Raw<B>::fixed_kinds || requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine,
                                      K& kind) { adapter.spawn_kind(engine, kind); });

/// Whether a `K` can be spawned into `B`.
template <class B, class K>
constexpr bool check_spawns() noexcept {
    if constexpr (check_holds<B, K>()) {
        static_assert(SpawnsKind<B, K>, "ontic: this backend holds that kind only as a part of "
                                        "others; add it to the backend's list of kinds");
        return SpawnsKind<B, K>;
    } else {
        return false;
    }
}

/// Returned by an operation that did not compile, in place of a second error.
ONTIC_COLD Error ill_formed() noexcept;

} // namespace ontic::detail

#pragma once

#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/ops/detail/deferral.hpp>
#include <ontic/ops/detail/writers.hpp>
#include <ontic/ops/roles.hpp>

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

// Spawning. An adapter with `spawn` takes a kind's parts in one call. Any other gets an empty
// entity and then one component at a time. Either way the Kind tags come last, so that whoever
// watches for a tag finds the entity whole.
//
// A field that is custom, or needs one that is, has to wait for an entity to exist. Such a kind
// goes one component at a time if the adapter has `create`, and otherwise those fields follow the
// parts.

namespace ontic {

namespace detail {

template <class K>
inline constexpr Action spawn_kind_action = {"spawn", label_of<K>};

/// Destroys a new entity, or frees its reserved handle. It is for a Guard.
template <class B>
struct Abandon {
    ONTIC_INLINE void operator()() const { Deferral<B>::abandon(backend, id); }

    B& backend;
    IdOf<B> id;
};

/// Queues the spawn of a reserved handle.
template <class B>
ONTIC_NOINLINE Result<IdOf<B>> queue_spawn(B& backend, const Result<IdOf<B>>& reserved,
                                           const ChangeType& type, void* kind) {
    if (!reserved) return explain(type.action, reserved.error());
    Guard unqueued{Abandon<B>{backend, *reserved}};
    Result<void> queued = enqueue(backend, type, Ids<B>::to_entity(backend, *reserved), kind);
    if (!queued) return std::move(queued).error();
    unqueued.dismiss();
    return *reserved;
}

/// Takes back a spawn of the running operation, queued or applied.
template <class B>
void take_back_spawn(B& backend, IdOf<B> id) {
    if (ChangeQueue* queue = Deferral<B>::existing_queue(backend))
        queue->cancel(Ids<B>::to_entity(backend, id));
    Deferral<B>::abandon(backend, id);
}

/// Calls `spawn(context, i)` for each index, and takes all back if one fails.
template <class B>
Result<void> spawn_one_by_one(B& backend, const Action& action, std::size_t count, IdOf<B>* out,
                              void* context, Result<IdOf<B>> (*spawn)(void*, std::size_t)) {
    if (count != 0 && Deferral<B>::active(backend)) { // so that taking back needs no memory
        if (auto ready = look_ahead(backend, action); !ready) return ready;
    }
    std::vector<IdOf<B>> own_ids;
    if (out == nullptr) {
        if (count > own_ids.max_size() ||
            !catch_bad_alloc([&] { own_ids.resize(count, Ids<B>::to_id(Entity{})); }))
            return explain(action, out_of_memory());
        out = own_ids.data();
    }
    std::size_t made = 0;
    Guard take_back{[&] {
        while (made != 0) take_back_spawn(backend, out[--made]);
    }};
    for (; made != count; ++made) {
        Result<IdOf<B>> id = spawn(context, made);
        if (!id) return std::move(id).error();
        out[made] = *id;
    }
    take_back.dismiss();
    return {};
}

template <class... F>
auto custom_fields(List<F...>) -> Concat<ListIf<F::custom, F>...>;

template <class B, class K, class Fields = PartFields<K>, class Tags = TagsOf<K>>
class Spawner;

template <class B, class K, class... F, class... Tag>
class Spawner<B, K, List<F...>, List<Tag...>> {
    using Id = IdOf<B>;
    using Bound = BindingOf<B>;
    using A = typename Bound::Type;
    using Engine = typename Bound::Engine;
    using Parts = List<PartOf<F>..., Tag...>;

    static_assert(CheckVariadic<adapter_check::Spawn, A, Parts, Engine&, PartOf<F>..., Tag...> &&
                  CheckVariadic<adapter_check::Fill, A, Parts, Engine&, Id&, PartOf<F>..., Tag...>);

    static constexpr bool fixed = Raw<B>::fixed_kinds;
    static constexpr bool at_once =
        fixed || (Takes<adapter_check::Spawn, A, List<>, Engine&, PartOf<F>..., Tag...> &&
                  (LateFields<K>::size == 0 || !Raw<B>::creates));
    static constexpr bool fills =
        fixed || Takes<adapter_check::Fill, A, List<>, Engine&, Id&, PartOf<F>..., Tag...>;

    /// The fields that are still to be written after the adapter has taken the kind in one call.
    using Later =
        std::conditional_t<fixed, decltype(custom_fields(OrderedFields<K>{})), LateFields<K>>;
    static constexpr const Action& action = spawn_kind_action<K>;

public:
    template <class W>
    ONTIC_INLINE static Result<Id> spawn(B& backend, K& kind, [[maybe_unused]] W&& writers) {
        note_kind<B, K>();
        if constexpr (Dependent<K>) {
            if (auto ready = prepare_spawn(kind, OrderedFields<K>{}); !ready)
                return std::move(ready).error();
        }
        if (Deferral<B>::active(backend)) [[unlikely]] {
            // Its kind and its result are copies, so that the usual way's can stay in registers.
            static constexpr ChangeType type = {.apply = &place,
                                                .action = action,
                                                .value = &queued_value<K>,
                                                .effect = Effect::spawns,
                                                .indexed = !Raw<B>::own_queue};
            using Reserved = std::conditional_t<fixed, K, void>;
            K moved(std::move(kind));
            Result<Id> later =
                queue_spawn(backend, Deferral<B>::template reserve<Reserved>(backend), type,
                            __builtin_addressof(moved));
            if (!later) return std::move(later).error();
            return *later;
        }
        const Result<Id> id = make(backend, kind);
        if (!id) [[unlikely]] {
            return explain(action, id.error());
        }
        if constexpr (!at_once || Later::size != 0) {
            Guard unfinished{Abandon<B>{backend, *id}};
            if (Result<void> written = write<at_once>(backend, *id, kind, writers); !written)
                return std::move(written).error();
            unfinished.dismiss();
        }
        return *id;
    }

    /// Spawns a prepared `K` at the handle that was reserved for it.
    static Result<void> place(void* held, Entity entity, void* value) {
        note_kind<B, K>();
        B& backend = *static_cast<B*>(held);
        K& kind = *static_cast<K*>(value);
        const Id id = Ids<B>::to_id(entity);
        // The engine's own code may have destroyed an entity that was made at once.
        if (!Raw<B>::own_queue && !Raw<B>::alive(backend, id)) return dead_entity(action, entity);
        Guard unfinished{Abandon<B>{backend, id}};
        if constexpr (fixed) {
            const Result<Id> placed = A::spawn_kind(backend, kind, id);
            if (!placed) return explain(action, placed.error());
        } else if constexpr (fills) {
            const Result<void> placed = as_result([&] {
                return Bound::adapter(backend).fill(Bound::engine(backend), id,
                                                    take_part<F>(kind)..., Tag{}...);
            });
            if (!placed) return explain(action, placed.error());
        }
        if constexpr (!fills || Later::size != 0) {
            DirectWriters<B> writers{&backend};
            if (auto written = write<fills>(backend, id, kind, writers); !written) return written;
        }
        unfinished.dismiss();
        return {};
    }

    template <class Make>
    static Result<void> spawn_n(B& backend, std::size_t count, Make& make_kind, Id* out) {
        note_kind<B, K>();
        using Bulk = adapter_check::SpawnN;
        using Callback = adapter_check::Callback;
        static_assert(CheckMember<Bulk, A, Parts, Engine&, std::size_t&, Id*&, Callback&>);
        if constexpr (LateFields<K>::size == 0 &&
                      Takes<Bulk, A, Parts, Engine&, std::size_t&, Id*&, Callback&>) {
            if (!Deferral<B>::active(backend)) return spawn_in_bulk(backend, count, make_kind, out);
        }
        // An adapter that takes the parts in one call needs no writers.
        std::conditional_t<at_once, DirectWriters<B>, Writers<B, AdapterComponents<K>>> writers{
            &backend};
        if constexpr (!at_once) {
            if (auto status = writers.status(); !status) return explain(action, status.error());
        }
        auto one = [&](std::size_t index) {
            K kind = [&] {
                const typename Deferral<B>::Scope running{backend};
                return K(make_kind(std::size_t{index}));
            }();
            return spawn(backend, kind, writers);
        };
        return spawn_one_by_one(backend, action, count, out, &one, [](void* held, std::size_t i) {
            return (*static_cast<decltype(one)*>(held))(i);
        });
    }

private:
    /// An entity, with its parts if the adapter takes those at once.
    ONTIC_INLINE static Result<Id> make(B& backend, [[maybe_unused]] K& kind) {
        if constexpr (fixed) {
            return A::spawn_kind(backend, kind);
        } else if constexpr (at_once) {
            // Were this one expression, GCC would move a static member's result through memory.
            auto&& adapter = Bound::adapter(backend);
            return adapter.spawn(Bound::engine(backend), take_part<F>(kind)..., Tag{}...);
        } else {
            return Raw<B>::create(backend);
        }
    }

    /// Writes the later fields if the entity `HasParts`, and otherwise every field and tag.
    template <bool HasParts, class W>
    ONTIC_INLINE static Result<void> write(B& backend, Id id, K& kind, W& writers) {
        using Fields = std::conditional_t<HasParts, Later, OrderedFields<K>>;
        Result<void> done = try_each(Fields{}, [&]<class G>(G) ONTIC_INLINE_LAMBDA -> Result<void> {
            if constexpr (!G::lazy) {
                if (auto* value = given_value<G>(kind))
                    return explained(spawn_action<K, G>,
                                     write_field<G>(backend, id, writers, *value));
            }
            return {};
        });
        if constexpr (!HasParts) {
            if (!done) return done;
            return try_each(List<Tag...>{}, [&]<class T>(T tag) ONTIC_INLINE_LAMBDA {
                return explained(action, writers.template set<T>(id, std::move(tag)));
            });
        } else {
            return done;
        }
    }

    template <class Make>
    ONTIC_INLINE static Result<void> spawn_in_bulk(B& backend, std::size_t count, Make& make_kind,
                                                   Id* out) {
        bool kind_refused = false;
        const auto give = [&](std::size_t index, auto&& sink) ONTIC_INLINE_LAMBDA -> Result<void> {
            K kind = make_kind(index);
            if constexpr (Dependent<K>) {
                Result<void> ready = prepare_spawn(kind, OrderedFields<K>{});
                kind_refused = !ready;
                if (!ready) return ready;
            }
            return as_result(
                [&]() ONTIC_INLINE_LAMBDA { return sink(take_part<F>(kind)..., Tag{}...); });
        };
        const typename Deferral<B>::Scope running{backend};
        const Result<void> done = Bound::adapter(backend).template spawn_n<PartOf<F>..., Tag...>(
            Bound::engine(backend), count, out, give);
        return kind_refused ? done : explained(action, done);
    }
};

template <class B, class Make>
Result<void> spawn_made(B& backend, std::size_t count, Make& make, IdOf<B>* out) {
    if constexpr (!std::is_invocable_v<Make&, std::size_t>) {
        static_assert(never<Make>, "ontic: spawn_n needs a function from an index to a kind: "
                                   "[](std::size_t i) { return Player{...}; }");
        return ill_formed();
    } else {
        using K = std::remove_cvref_t<std::invoke_result_t<Make&, std::size_t>>;
        if constexpr (check_spawns<B, K>()) {
            return Spawner<B, K>::spawn_n(backend, count, make, out);
        } else {
            return ill_formed();
        }
    }
}

ONTIC_COLD Error too_few_ids() noexcept;

} // namespace detail

/// Makes an entity from `kind` and gives the backend's own id for it. In a query the id is final
/// at once, and the entity appears when the query ends.
template <class B, class K>
ONTIC_INLINE Result<IdOf<B>> spawn_into(B& backend, K&& kind) {
    if constexpr (detail::check_spawns<B, std::remove_cvref_t<K>>()) {
        decltype(auto) owned = detail::own(std::forward<K>(kind));
        return detail::Spawner<B, std::remove_cvref_t<K>>::spawn(
            backend, owned, detail::DirectWriters<B>{&backend});
    } else {
        return detail::ill_formed();
    }
}

/// Spawns `make(0)` to `make(count - 1)`, in that order: all of them or, on an error or an
/// exception, none. Structural changes that `make` asks for are queued, as in a query.
template <class B, class Make>
Result<void> spawn_n(B& backend, std::size_t count, Make&& make) {
    return detail::spawn_made(backend, count, make, nullptr);
}

/// The same, and writes the ids to the first `count` places of `ids`. After a failure those places
/// hold nothing of use.
template <class B, class Make>
Result<void> spawn_n(B& backend, std::size_t count, Make&& make, std::span<IdOf<B>> ids) {
    if (ids.size() < count) return detail::too_few_ids();
    return detail::spawn_made(backend, count, make, ids.data());
}

/// The same, with one entity for each place in `ids`.
template <class B, class Make>
Result<void> spawn_n(B& backend, std::span<IdOf<B>> ids, Make&& make) {
    return detail::spawn_made(backend, ids.size(), make, ids.data());
}

} // namespace ontic

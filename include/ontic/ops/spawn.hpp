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

template <class B, class... Part>
constexpr bool takes_parts(List<Part...> /*parts*/) noexcept {
    using A = typename Raw<B>::A;
    using Engine = typename Raw<B>::Engine;
    static_assert(
        MemberOf<adapter_check::Spawn, A, Part...>::template check_variadic<Engine&, Part...>() &&
        MemberOf<adapter_check::Fill, A, Part...>::template check_variadic<Engine&, IdOf<B>&,
                                                                           Part...>());
    return requires(A& adapter, Engine& engine) { adapter.spawn(engine, std::declval<Part>()...); };
}

template <class B, class K, class W, class... F>
ONTIC_INLINE Result<void> write_fields(B& backend, IdOf<B> id, K& kind, W& writers,
                                       List<F...> fields) {
    return try_each(fields, [&]<class G>(G) ONTIC_INLINE_LAMBDA -> Result<void> {
        if constexpr (!G::lazy) {
            if (auto* value = given_value<G>(kind)) {
                return explained(spawn_action<K, G>, write_field<G>(backend, id, writers, *value));
            }
        }
        return {};
    });
}

template <class B, class K, class W>
ONTIC_INLINE Result<void> write_whole(B& backend, IdOf<B> id, K& kind, W& writers) {
    if (auto written = write_fields(backend, id, kind, writers, OrderedFields<K>{}); !written) {
        return written;
    }
    return try_each(TagsOf<K>{}, [&]<class Tag>(Tag tag) ONTIC_INLINE_LAMBDA {
        return explained(spawn_kind_action<K>, writers.template set<Tag>(id, std::move(tag)));
    });
}

/// Calls `fill`, and destroys the new entity if that fails or throws.
template <class B, class Fill>
ONTIC_INLINE Result<void> fill_or_abandon(B& backend, IdOf<B> id, Fill&& fill) {
    Guard abandon{[&backend, id]() ONTIC_INLINE_LAMBDA { Deferral<B>::abandon(backend, id); }};
    Result<void> filled = fill();
    if (filled) abandon.dismiss();
    return filled;
}

template <class... F>
auto custom_fields(List<F...>) -> Concat<ListIf<F::custom, F>...>;

/// The fields that are still to be written after the adapter has taken a kind in one call.
template <class B, class K>
using FieldsAfter = std::conditional_t<Raw<B>::fixed_kinds,
                                       decltype(custom_fields(OrderedFields<K>{})), LateFields<K>>;

/// Spawns a prepared `kind` while no query runs.
template <class B, class K, class W>
ONTIC_INLINE Result<IdOf<B>> spawn_now(B& backend, K& kind, W& writers) {
    using Bound = BindingOf<B>;
    constexpr bool at_once =
        Raw<B>::fixed_kinds ||
        (takes_parts<B>(PartsOf<K>{}) && (LateFields<K>::size == 0 || !Raw<B>::creates));
    const Result<IdOf<B>> id = [&]() ONTIC_INLINE_LAMBDA -> Result<IdOf<B>> {
        if constexpr (Raw<B>::fixed_kinds) {
            return Bound::adapter(backend).spawn_kind(Bound::engine(backend), kind);
        } else if constexpr (at_once) {
            return with_parts(kind, [&]<class... Part>(Part&&... parts) ONTIC_INLINE_LAMBDA {
                return Bound::adapter(backend).spawn(Bound::engine(backend),
                                                     std::forward<Part>(parts)...);
            });
        } else {
            return Raw<B>::create(backend);
        }
    }();
    if (!id) [[unlikely]] {
        return explain(spawn_kind_action<K>, id.error());
    }
    if constexpr (!at_once || FieldsAfter<B, K>::size != 0) {
        Result<void> filled = fill_or_abandon(backend, *id, [&]() ONTIC_INLINE_LAMBDA {
            if constexpr (at_once) {
                return write_fields(backend, *id, kind, writers, FieldsAfter<B, K>{});
            } else {
                return write_whole(backend, *id, kind, writers);
            }
        });
        if (!filled) return std::move(filled).error();
    }
    return *id;
}

/// Applies a queued spawn to the handle that was reserved for it.
template <class B, class K>
Result<void> spawn_reserved(B& backend, IdOf<B> id, K& kind) {
    note_kind<B, K>();
    return fill_or_abandon(backend, id, [&]() ONTIC_INLINE_LAMBDA -> Result<void> {
        DirectWriters<B> writers{&backend};
        if constexpr (Raw<B>::fixed_kinds) {
            const Result<void> placed = Deferral<B>::place_kind(backend, id, kind);
            if (!placed) return explain(spawn_kind_action<K>, placed.error());
            return write_fields(backend, id, kind, writers, FieldsAfter<B, K>{});
        } else if (!Deferral<B>::still_reserved(backend, id)) {
            return dead_entity(spawn_kind_action<K>, Ids<B>::to_entity(backend, id));
        } else if constexpr (requires { Deferral<B>::place(backend, id); }) {
            const Result<void> placed =
                with_parts(kind, [&]<class... Part>(Part&&... parts) ONTIC_INLINE_LAMBDA {
                    return Deferral<B>::place(backend, id, std::forward<Part>(parts)...);
                });
            if (!placed) return explain(spawn_kind_action<K>, placed.error());
            return write_fields(backend, id, kind, writers, FieldsAfter<B, K>{});
        } else {
            return write_whole(backend, id, kind, writers);
        }
    });
}

/// Reserves a handle for a `K` and queues `spawn(backend, id)`.
template <class K, class B, class Spawn>
ONTIC_NOINLINE Result<IdOf<B>> spawn_later(B& backend, const Action& action, Spawn spawn) {
    const Result<IdOf<B>> id = Deferral<B>::template reserve<K>(backend);
    if (!id) return explain(action, id.error());
    const Result<void> queued = fill_or_abandon(backend, *id, [&]() ONTIC_INLINE_LAMBDA {
        auto change = [target = &backend, reserved = *id, apply = std::move(spawn)]() mutable {
            return apply(*target, reserved);
        };
        return enqueue(backend, Ids<B>::to_entity(backend, *id), std::move(change), true);
    });
    if (!queued) return explain(action, queued.error());
    return *id;
}

template <class B, class K, class W>
ONTIC_INLINE Result<IdOf<B>> spawn_kind(B& backend, K& kind, W& writers) {
    note_kind<B, K>();
    if (auto ready = prepare_spawn(kind, OrderedFields<K>{}); !ready)
        return std::move(ready).error();
    if (Deferral<B>::active(backend)) [[unlikely]] {
        Result<IdOf<B>> later = spawn_later<K>(
            backend, spawn_kind_action<K>, [held = std::move(kind)](B& target, IdOf<B> id) mutable {
                return spawn_reserved(target, id, held);
            });
        // Taken apart, so that the usual way's result need not pass through memory.
        if (!later) return std::move(later).error();
        return *later;
    }
    return spawn_now(backend, kind, writers);
}

/// Takes back a spawn of the running operation, queued or applied.
template <class B>
void take_back_spawn(B& backend, IdOf<B> id) {
    if (Deferral<B>::active(backend)) {
        if (ChangeQueue* queue = Deferral<B>::existing_queue(backend)) {
            queue->cancel(Ids<B>::to_entity(backend, id));
        }
    }
    Deferral<B>::abandon(backend, id);
}

template <class K, class B, class Make>
Result<void> spawn_one_by_one(B& backend, std::size_t count, Make& make, IdOf<B>* out) {
    Writers<B, AdapterComponents<K>> writers{backend};
    if (auto status = writers.status(); !status)
        return explain(spawn_kind_action<K>, status.error());
    std::vector<IdOf<B>> own_ids;
    if (out == nullptr) {
        const Result<void> room =
            count <= own_ids.max_size()
                ? catch_bad_alloc([&]() ONTIC_INLINE_LAMBDA { own_ids.reserve(count); })
                : out_of_memory();
        if (!room) return explain(spawn_kind_action<K>, room.error());
    }
    std::size_t made = 0;
    Guard take_back{[&]() ONTIC_INLINE_LAMBDA {
        const IdOf<B>* ids = out != nullptr ? out : own_ids.data();
        while (made != 0) take_back_spawn(backend, ids[--made]);
    }};
    for (; made != count; ++made) {
        K kind = [&] {
            const typename Deferral<B>::Scope running{backend};
            return K(make(std::size_t{made}));
        }();
        Result<IdOf<B>> id = spawn_kind(backend, kind, writers);
        if (!id) return std::move(id).error();
        if (out != nullptr) {
            out[made] = *id;
        } else {
            own_ids.push_back(*id);
        }
    }
    take_back.dismiss();
    return {};
}

template <class K, class B, class Make, class... Part>
Result<void> spawn_many(B& backend, std::size_t count, Make& make, IdOf<B>* out,
                        List<Part...> /*parts*/) {
    note_kind<B, K>();
    auto&& adapter = BindingOf<B>::adapter(backend);
    auto& engine = BindingOf<B>::engine(backend);
    bool kind_refused = false;
    [[maybe_unused]] const auto give = [&](std::size_t index, auto&& sink)
                                           ONTIC_INLINE_LAMBDA -> Result<void> {
        K kind = make(index);
        if (auto ready = prepare_spawn(kind, OrderedFields<K>{}); !ready) {
            kind_refused = true;
            return ready;
        }
        return as_result([&]() ONTIC_INLINE_LAMBDA { return with_parts(kind, sink); });
    };
    static_assert(MemberOf<adapter_check::SpawnN, typename Raw<B>::A, Part...>::template check<
                  decltype(engine), std::size_t&, IdOf<B>*&, adapter_check::Callback&>());
    if constexpr (LateFields<K>::size == 0 &&
                  requires { adapter.template spawn_n<Part...>(engine, count, out, give); }) {
        if (!Deferral<B>::active(backend)) {
            const typename Deferral<B>::Scope running{backend};
            Result<void> result = adapter.template spawn_n<Part...>(engine, count, out, give);
            return kind_refused ? result : explained(spawn_kind_action<K>, result);
        }
    }
    return spawn_one_by_one<K>(backend, count, make, out);
}

template <class B, class Make>
Result<void> spawn_made(B& backend, std::size_t count, Make& make, IdOf<B>* out) {
    if constexpr (!std::is_invocable_v<Make&, std::size_t>) {
        static_assert(never<Make>, "ontic: spawn_n needs a function from an index to a kind: "
                                   "[](std::size_t i) { return Player{...}; }");
        return ill_formed();
    } else {
        using K = std::remove_cvref_t<std::invoke_result_t<Make&, std::size_t>>;
        if constexpr (check_spawns<B, K>()) {
            return spawn_many<K>(backend, count, make, out, PartsOf<K>{});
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
        detail::DirectWriters<B> writers{&backend};
        return detail::spawn_kind(backend, owned, writers);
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

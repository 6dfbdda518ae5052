#pragma once

#include <ontic/adapters/entt/storage.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/detail/parts.hpp>

#include <cstddef>
#include <utility>
#include <vector>

// Spawning into a registry.

namespace ontic::detail {

template <class Registry>
ONTIC_INLINE std::size_t entt_ids_left(Registry& registry) noexcept {
    using Id = typename Registry::entity_type;
    return entt::entt_traits<Id>::entity_mask - registry.template storage<Id>().free_list();
}

ONTIC_COLD inline Error entt_out_of_ids() noexcept {
    return {ErrorCode::out_of_capacity, "the registry's id type has no more ids"};
}

/// Whether adding to this storage runs code of the game's.
template <class Storage>
ONTIC_INLINE bool entt_is_heard(Storage& storage) noexcept {
    if constexpr (requires { storage.on_construct(); }) {
        return !storage.on_construct().empty();
    } else {
        return false;
    }
}

/// Reserves only what doubling would not reach at once, so that many small batches stay cheap.
template <class Storage>
void entt_make_room(Storage& storage, std::size_t count) {
    if (count > storage.size()) storage.reserve(storage.size() + count);
}

template <class Registry>
ONTIC_COLD void entt_abandon(Registry& registry, typename Registry::entity_type id) {
    if (registry.valid(id)) registry.destroy(id);
}

/// Adds a component unless `value` is null. If it is `Heard`, the entity may have one.
template <bool Heard, class Storage, class C>
ONTIC_INLINE void entt_put(Storage* storage, typename Storage::entity_type id, C* value) {
    if (value == nullptr) return;
    const EnttWriter<Storage> writer{storage};
    Heard ? writer.set(id, std::move(*value)) : writer.add(id, *value);
}

/// Spawns entities from `Part...`: each a component, or a `std::optional` of one.
///
/// A listener may give the new entity one of its later parts. Looking for that costs
/// a lookup a part, so it is done only where one of the storages has a listener.
template <class Registry, class Positions, class... Part>
class EnttSpawner;

template <class Registry, std::size_t... I, class... Part>
class EnttSpawner<Registry, std::index_sequence<I...>, Part...> {
    using Id = typename Registry::entity_type;

public:
    ONTIC_INLINE static Result<Id> spawn(Registry& registry, Part&... parts) {
        Storages storages{{given_if(parts) != nullptr
                               ? entt_storage<WithoutOptional<Part>>(registry)
                               : nullptr}...};
        if constexpr (may_conflict) {
            if (((conflicts<Part>(at<I>(storages)) && given_if(parts) != nullptr) || ...))
                [[unlikely]] {
                return conflict(registry);
            }
        }
        if (entt_ids_left(registry) == 0) [[unlikely]] {
            return entt_out_of_ids();
        }
        if (entt_is_heard(registry.template storage<Id>()) ||
            ((given_if(parts) != nullptr && entt_is_heard(*at<I>(storages))) || ...)) [[unlikely]] {
            return build_heard(registry, storages, std::move(parts)...);
        }
        return build<false>(registry, storages, parts...);
    }

    /// See `spawn_n` in the adapter contract.
    template <class Give>
    static Result<void> spawn_n(Registry& registry, std::size_t count, Id* out, Give& give) {
        Storages storages{{entt_storage<WithoutOptional<Part>>(registry)}...};
        if constexpr (may_conflict) {
            if ((conflicts<Part>(at<I>(storages)) || ...)) return conflict(registry);
        }
        if (count > entt_ids_left(registry)) return entt_out_of_ids();
        std::vector<Id> own_ids(out == nullptr ? count : 0);
        Id* const ids = out != nullptr ? out : own_ids.data();
        entt_make_room(registry.template storage<Id>(), count);
        (entt_make_room(*at<I>(storages), is_optional<Part> ? 0 : count), ...);

        const bool heard = entt_is_heard(registry.template storage<Id>()) ||
                           (entt_is_heard(*at<I>(storages)) || ...);
        std::size_t made = 0;
        Guard take_back{[&]() ONTIC_INLINE_LAMBDA {
            while (made != 0) entt_abandon(registry, ids[--made]);
        }};
        const auto sink = [&](Part&&... parts) ONTIC_INLINE_LAMBDA -> Result<void> {
            if (entt_ids_left(registry) == 0) [[unlikely]] {
                return entt_out_of_ids();
            }
            ids[made] = heard ? build_heard(registry, storages, std::move(parts)...)
                              : build<false>(registry, storages, parts...);
            return {};
        };
        for (; made != count; ++made) {
            if (Result<void> done = give(made, sink); !done) [[unlikely]] {
                return done;
            }
        }
        take_back.dismiss();
        return {};
    }

private:
    using Storages = Pack<EnttStorage<Registry, WithoutOptional<Part>>*...>;

    static constexpr bool may_conflict = (file_local<WithoutOptional<Part>> || ...);
    template <class P>
    ONTIC_INLINE static bool conflicts(const void* storage) noexcept {
        return file_local<WithoutOptional<P>> && storage == nullptr;
    }

    ONTIC_COLD static Error conflict(Registry& registry) {
        return try_each(List<List<WithoutOptional<Part>>...>{},
                        [&]<class C>(List<C>) -> Result<void> {
                            if (entt_storage<C>(registry) != nullptr) return {};
                            return entt_type_conflict<C>();
                        })
            .error();
    }

    template <bool Heard>
    ONTIC_INLINE static Id build(Registry& registry, [[maybe_unused]] Storages& storages,
                                 Part&... parts) {
        const Id id = registry.create();
        Guard unfinished{[&registry, id]() ONTIC_INLINE_LAMBDA { entt_abandon(registry, id); }};
        (entt_put<Heard>(at<I>(storages), id, given_if(parts)), ...);
        unfinished.dismiss();
        return id;
    }

    ONTIC_NOINLINE static Id build_heard(Registry& registry, Storages storages, Part... parts) {
        return build<true>(registry, storages, parts...);
    }
};

} // namespace ontic::detail

#pragma once

#include <ontic/adapters/entt/version.hpp>
#include <ontic/backend/context.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/type_name.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/component.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

// Finding, reading and writing one of a registry's storages.

namespace ontic::detail {

template <class Registry, class C>
using EnttStorage = typename Registry::template storage_for_type<C>;

template <class C, class Id>
concept EnttSignals = requires(entt::storage_for_t<C, Id>& storage) { storage.on_destroy(); };

/// Spares `type_id` its test for the first call. It is null until static initialisation reaches it.
template <class C>
inline const entt::type_info* const entt_type = &entt::type_id<C>();

/// EnTT names a storage by its type's name, so file-local types of one name would share one.
/// Their `type_id` objects still differ.
template <class C, class Set>
ONTIC_INLINE bool entt_holds_other_type([[maybe_unused]] const Set& storage) noexcept {
    if constexpr (file_local<C>) {
        return &entt_info(storage) != entt_type<C> && &entt_info(storage) != &entt::type_id<C>();
    } else {
        return false;
    }
}

template <class C>
ONTIC_COLD Error entt_type_conflict() noexcept {
    return Error::join(
        ErrorCode::type_conflict,
        {"EnTT gives one id to two file-local types named ", type_name<C>, "; rename one of them"});
}

/// The storage of `C`, or null. It never makes one, so it is safe on a const registry.
template <class C, class Registry>
ONTIC_INLINE EnttStorage<Registry, C>* entt_find_storage(Registry& registry) noexcept {
    auto* storage = registry.storage(entt::type_hash<C>::value());
    if (storage == nullptr || entt_holds_other_type<C>(*storage)) return nullptr;
    return static_cast<EnttStorage<Registry, C>*>(storage); // Sound: the registry does the same.
}

/// EnTT stores nothing for an empty type.
template <class Storage>
inline constexpr bool entt_stores_nothing =
    EnttTraits<EnttElement<Storage>, typename Storage::entity_type>::page_size == 0;

template <class Storage>
ONTIC_INLINE auto* entt_get([[maybe_unused]] Storage& storage,
                            [[maybe_unused]] typename Storage::entity_type id) noexcept {
    if constexpr (entt_stores_nothing<Storage>) {
        return shared_instance<EnttElement<Storage>>();
    } else {
        return std::addressof(storage.get(id));
    }
}

/// Null if the entity has none. Flattened, so that the test and the fetch share one lookup.
template <class Storage>
ONTIC_FLATTEN auto* entt_try_get(Storage& storage, typename Storage::entity_type id) noexcept {
    return storage.contains(id) ? entt_get(storage, id) : nullptr;
}

/// Whether this is EnTT's usual storage, whose `patch` only writes and tells its listeners.
template <class Storage>
inline constexpr bool entt_is_usual = std::is_same_v<
    Storage,
    entt::sigh_mixin<entt::basic_storage<EnttElement<Storage>, typename Storage::entity_type,
                                         typename Storage::allocator_type>>>;

template <class C, class Registry>
ONTIC_COLD EnttStorage<Registry, C>* entt_make_storage(Registry& registry) {
    if (registry.storage(entt::type_hash<C>::value()) != nullptr) return nullptr;
    // A save needs the context, and may run beside other threads that read the registry.
    registry.ctx().template emplace<Context>();
    return &registry.template storage<C>();
}

/// The storage of `C`, made if need be. Null only if it is another file-local type's.
template <class C, class Registry>
ONTIC_INLINE EnttStorage<Registry, C>* entt_storage(Registry& registry) {
    auto* storage = entt_find_storage<C>(registry);
    return storage != nullptr ? storage : entt_make_storage<C>(registry);
}

/// Replaces a value that can't be overwritten, and keeps the old one if the move throws. The new
/// one is built in another slot, under a spare id, and the entity is then given that slot. Such a
/// type leaves holes, so nothing else moves; and this is beneath any mixin, so nobody hears of it.
/// Precondition: some id has no such value.
template <class C, class Id, class Allocator>
void entt_rebuild(entt::basic_storage<C, Id, Allocator>& storage, Id id, C& value) {
    using Traits = entt::entt_traits<Id>;
    using Set = typename entt::basic_storage<C, Id, Allocator>::base_type;
    const auto id_at = [](std::size_t index) {
        return Traits::construct(static_cast<typename Traits::entity_type>(index), 0);
    };
    const auto taken = [&](std::size_t index) {
        return storage.current(id_at(index)) != Traits::to_version(entt::tombstone);
    };
    // The end of the last page, or else the start of a new one, whose end then serves next time.
    std::size_t index = storage.extent() - (taken(storage.extent() - 1) ? 0 : 1);
    while (index >= Traits::entity_mask || taken(index)) --index;
    const Id spare = id_at(index);
    C* const old = std::addressof(storage.get(id));
    Set bare{entt_info(storage), storage.policy(), storage.get_allocator()};
    storage.emplace(spare, std::move(value));

    // A set without values changes ids and nothing else. It reuses the newest hole first.
    bare.swap(storage);
    bare.erase(id);
    bare.erase(spare);
    bare.push(id);
    bare.swap(storage);
    std::destroy_at(old);
}

template <class Storage>
struct EnttWriter {
    using Id = typename Storage::entity_type;
    using C = EnttElement<Storage>;

    Storage* storage;

    [[nodiscard]] ONTIC_INLINE Result<void> status() const noexcept {
        if (file_local<C> && storage == nullptr) [[unlikely]] {
            return entt_type_conflict<C>();
        }
        if constexpr (!Overwritable<C> && !entt_stores_nothing<Storage>) {
            constexpr std::size_t most = entt::entt_traits<Id>::entity_mask;
            if (storage->size() >= most && storage->free_list() >= most) {
                return Error{ErrorCode::out_of_capacity,
                             "every id has this component, which leaves no room to build another; "
                             "give it an assignment, or a move constructor that is noexcept"};
            }
        }
        return {};
    }

    ONTIC_INLINE void set(Id id, C&& value) const {
        C* current = entt_try_get(*storage, id);
        if (current == nullptr) return add(id, value);
        if constexpr (entt_stores_nothing<Storage>) {
            storage->patch(id);
        } else if constexpr (!Overwritable<C>) {
            entt_rebuild<C>(*storage, id, value);
            storage->patch(id);
        } else {
            if constexpr (entt_is_usual<Storage>) {
                if (storage->on_update().empty()) return detail::overwrite(*current, value);
            }
            storage->patch(id, [&](C& stored) { detail::overwrite(stored, value); });
        }
    }
    ONTIC_INLINE void erase(Id id) const { storage->remove(id); }

    /// Precondition: the entity has none. Flattening this pays for the checks around it.
    ONTIC_FLATTEN void add(Id id, [[maybe_unused]] C& value) const {
        if constexpr (entt_stores_nothing<Storage>) {
            storage->emplace(id);
        } else {
            storage->emplace(id, std::move(value));
        }
    }
};

} // namespace ontic::detail

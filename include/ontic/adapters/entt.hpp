#pragma once

#include <ontic/adapters/entt/runtime_storage.hpp>
#include <ontic/adapters/entt/sets.hpp>
#include <ontic/adapters/entt/spawner.hpp>
#include <ontic/adapters/entt/storage.hpp>
#include <ontic/adapters/entt/walk.hpp>
#include <ontic/backend/adapter.hpp>
#include <ontic/backend/context.hpp>
#include <ontic/backend/detail/own_id.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/type_name.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/query/detail/typed_functions.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

// Makes entt::registry, and any other entt::basic_registry, a backend. Components live in EnTT's
// own storages under their own types, so EnTT's views, groups and signals see them like any others.
// docs/entt.md lists what EnTT itself limits.

namespace ontic {

template <class Identifier, class Allocator>
struct Adapter<entt::basic_registry<Identifier, Allocator>> {
    using Registry = entt::basic_registry<Identifier, Allocator>;
    using Id = Identifier;
    using Null = entt::null_t;
    using SparseSets = detail::EnttSets<Id, Allocator>;

    static constexpr bool finds_dead_ids = true;

    /// The id type names the registry's list of entities, so it can't be a component too. And
    /// EnTT's storage takes a container that claims to be copyable at its word.
    template <class C>
    static constexpr bool supports =
        !std::is_same_v<C, Id> &&
        !detail::falsely_copyable<typename detail::ComponentTraits<C>::Value>();

    ONTIC_INLINE static std::uint64_t to_bits(Id id) noexcept {
        // Only the all-ones id need be null here: no living entity has null's index.
        return id == null_id ? Entity{}.bits() : entt::to_integral(id);
    }
    ONTIC_INLINE static Id from_bits(std::uint64_t bits) noexcept {
        return static_cast<Id>(static_cast<typename Traits::entity_type>(bits));
    }

    static constexpr detail::IdLayout id_layout = {
        static_cast<unsigned>(std::popcount(entt::entt_traits<Id>::entity_mask)),
        static_cast<unsigned>(std::popcount(entt::entt_traits<Id>::version_mask)),
        8 * sizeof(typename entt::entt_traits<Id>::entity_type)};
    static detail::Laps* laps(Registry& registry) noexcept {
        return registry.ctx().template find<detail::Laps>();
    }

    static Result<Id> create(Registry& registry) {
        if (detail::entt_ids_left(registry) == 0) return detail::entt_out_of_ids();
        return registry.create();
    }
    template <class... Part>
    ONTIC_INLINE static Result<Id> spawn(Registry& registry, Part&&... parts) {
        return Spawner<Part...>::spawn(registry, parts...);
    }
    template <class... Part, class Give>
    static Result<void> spawn_n(Registry& registry, std::size_t count, Id* out, Give& give) {
        return Spawner<Part...>::spawn_n(registry, count, out, give);
    }
    ONTIC_INLINE static void destroy(Registry& registry, Id id) {
        if constexpr (id_layout.any_lap() != 0) {
            detail::Laps* kept = laps(registry);
            if (kept == nullptr) kept = &registry.ctx().template emplace<detail::Laps>();
            const detail::Laps::Grave grave = kept->grave_of<id_layout>(entt::to_integral(id));
            kept->make_room(grave);
            registry.destroy(id);
            kept->bury(grave);
        } else {
            registry.destroy(id);
        }
    }
    ONTIC_INLINE static bool alive(const Registry& registry, Id id) { return registry.valid(id); }

    template <class C>
    ONTIC_INLINE static auto writer(Registry& registry) {
        return detail::EnttWriter<detail::EnttStorage<Registry, C>>{
            detail::entt_storage<C>(registry)};
    }

    template <class C>
    ONTIC_INLINE static Result<void> set(Registry& registry, Id id, C value) {
        const auto through = writer<C>(registry);
        if (Result<void> status = through.status(); !status) return status;
        through.set(id, std::move(value));
        return {};
    }

    template <class C>
    ONTIC_INLINE static C* find(Registry& registry, Id id) noexcept {
        auto* storage = detail::entt_find_storage<C>(registry);
        return storage != nullptr ? detail::entt_try_get(*storage, id) : nullptr;
    }

    template <class C>
    static bool knows(Registry& registry) noexcept {
        return detail::entt_find_storage<C>(registry) != nullptr;
    }

    template <class C>
    ONTIC_INLINE static void erase(Registry& registry, Id id) {
        if (auto* storage = detail::entt_find_storage<C>(registry)) storage->remove(id);
    }

    template <class C>
        requires detail::is_tracked<C>
    static void written(Registry& registry, Id id) {
        auto* storage = detail::entt_find_storage<C>(registry);
        if (storage != nullptr && storage->contains(id)) storage->patch(id);
    }

    template <class F>
    static void for_each_id(Registry& registry, F visit) {
        for (const auto [id] : registry.template storage<Id>().each()) visit(id);
    }

    static std::size_t component_count(Registry& registry, Id id) {
        const typename Registry::common_type* const links[] = {
            detail::entt_find_storage<Parent>(registry),
            detail::entt_find_storage<detail::Children>(registry)};
        std::size_t count = 0;
        for (const auto [name, set] : registry.storage())
            count += &set != links[0] && &set != links[1] && set.contains(id) ? 1U : 0U;
        return count;
    }

    /// A storage's address: a second one of a type, under a name of the game's, is another
    /// component.
    template <class C>
    static std::uint64_t type_id(Registry& registry) noexcept {
        return id_of(detail::entt_find_storage<C>(registry));
    }
    static void for_each_other_id(Registry& registry, std::span<const std::uint64_t> known,
                                  const detail::NameVisitor& visit) {
        for (const auto [name, set] : registry.storage()) {
            if (std::ranges::find(known, id_of(&set)) != known.end() ||
                std::all_of(set.begin(), set.end(), [](Id id) { return id == entt::tombstone; }))
                continue;
            const auto* const defined = Runtime::from(set);
            visit(defined != nullptr ? defined->component()->label()
                                     : detail::entt_info(set).name());
        }
    }

    /// Only typed code can make the storage of a C++ type.
    static bool stores_by_type(const ComponentType& type) noexcept { return type.is_defined(); }
    static void* find_by_type(Registry& registry, Id id, const ComponentType& type) noexcept {
        auto* const storage = Runtime::find(registry, type);
        return storage != nullptr && storage->contains(id) ? storage->value(id) : nullptr;
    }
    static Result<void> set_by_type(Registry& registry, Id id, const ComponentType& type,
                                    void* from) {
        auto& storage = Runtime::find_or_make(registry, type);
        if (storage.contains(id)) {
            storage.patch(id, [&] { type.lifetime().assign(storage.value(id), from); });
        } else {
            storage.emplace(id, from);
        }
        return {};
    }
    static Result<void> erase_by_type(Registry& registry, Id id, const ComponentType& type) {
        if (auto* const storage = Runtime::find(registry, type)) storage->remove(id);
        return {};
    }
    static void written_by_type(Registry& registry, std::span<const Entity> run,
                                const ComponentType& type) {
        auto* const storage = Runtime::find(registry, type);
        for (const Entity entity : run) {
            const Id id = detail::Ids<Registry>::to_id(entity);
            if (storage != nullptr && storage->contains(id)) storage->patch(id);
        }
    }
    static std::uint64_t id_by_type(Registry& registry, const ComponentType& type) noexcept {
        return id_of(Runtime::find(registry, type));
    }

    template <class... Terms>
        requires(Terms::required || ...)
    ONTIC_INLINE static auto cursor(Registry& registry) noexcept {
        return detail::EnttWalk<Registry, std::index_sequence_for<Terms...>, Terms...>{registry};
    }
    template <class... Terms, class Take>
        requires(Terms::required || ...)
    ONTIC_INLINE static void visit(Registry& registry, Take& take) {
        cursor<Terms...>(registry).visit(take);
    }

    static Context& context(Registry& registry) {
        Context* existing = find_context(registry);
        return existing != nullptr ? *existing : registry.ctx().template emplace<Context>();
    }
    static Context* find_context(Registry& registry) {
        return registry.ctx().template find<Context>();
    }

    /// A registry's signals tell of each child that leaves, also through the game's own code.
    template <class Link = Parent>
        requires detail::EnttSignals<Link, Id>
    static std::uint64_t untold_departures(Registry& /*registry*/) noexcept {
        return 0;
    }
    /// Only the first call connects, so the listeners are in the library that made the storages.
    /// Nobody else can listen to Children, which makes that signal the record of it.
    template <class Link = Parent>
        requires detail::EnttSignals<Link, Id>
    static void watch_departures(Registry& registry) {
        auto watched = registry.template on_destroy<detail::Children>();
        if (!watched.empty()) return;
        registry.template on_destroy<Link>().template connect<&leaves>();
        watched.template connect<&nothing>();
    }

private:
    static void leaves(Registry& registry, Id child) {
        detail::Tree{registry}.unlist(detail::Ids<Registry>::to_entity(registry, child),
                                      detail::Deferral<Registry>::active(registry));
    }
    static void nothing() noexcept {}
    static std::uint64_t id_of(const typename Registry::common_type* set) noexcept {
        return reinterpret_cast<std::uintptr_t>(set);
    }

    using Runtime = detail::EnttRuntimeStorages<Registry>;
    using Traits = entt::entt_traits<Id>;
    static constexpr Id null_id = entt::null;

    template <class... Part>
    using Spawner = detail::EnttSpawner<Registry, std::index_sequence_for<Part...>, Part...>;
};

namespace detail {
List<entt::registry> known_backend(BackendSlot<1>*, const void*);
} // namespace detail

template <>
struct detail::EngineId<entt::entity> {
    static entt::entity null() noexcept { return entt::null; }
    static bool is_null(entt::entity id) noexcept { return id == entt::null; }
};

} // namespace ontic

#pragma once

#include <ontic/adapters/entt/runtime_storage.hpp>
#include <ontic/adapters/entt/storage.hpp>
#include <ontic/backend/binding.hpp>
#include <ontic/backend/functions.hpp>
#include <ontic/ops/detail/tree.hpp>

#include <cstddef>
#include <span>

// A registry's storages, as saves see them.

namespace ontic::detail {

template <class Id, class Allocator>
struct EnttSets {
    using Registry = entt::basic_registry<Id, Allocator>;
    using Set = typename Registry::common_type;
    using Traits = entt::entt_traits<Id>;

    static Set* entities(Registry& registry) noexcept { return &registry.template storage<Id>(); }
    template <class C>
    static Set* find(Registry& registry) noexcept {
        return entt_find_storage<C>(registry);
    }
    static Set* find_by_type(Registry& registry, const ComponentType& type) noexcept {
        return EnttRuntimeStorages<Registry>::find(registry, type);
    }

    static SetContents contents(Registry& registry, const Set& set) {
        // The list of entities keeps the dead behind the living.
        const std::size_t size =
            set.policy() == entt::deletion_policy::swap_only ? set.free_list() : set.size();
        SetContents found;
        found.slots.reserve(size);
        for (const Id id : std::span{set.data(), size}) {
            found.slots.push_back(id != entt::tombstone ? Ids<Registry>::to_entity(registry, id)
                                                        : Entity{});
        }
        if (set.policy() == entt::deletion_policy::in_place) {
            for (std::size_t hole = set.free_list(); hole < size;
                 hole = Traits::to_entity(set.data()[hole]))
                found.holes.push_back(hole);
        }
        return found;
    }

    static bool empty(Registry& registry) noexcept { return entities(registry)->free_list() == 0; }

    template <class T>
    static bool keeps(Registry& registry) {
        return registry.ctx().template contains<T>();
    }

    /// An owning group keeps its members in front, and doesn't tell how many they are.
    template <class C>
    static Set* movable(Registry& registry) {
        return registry.template owned<C>() ? nullptr : find<C>(registry);
    }

    static void arrange(Set& set, std::span<const Entity> order) {
        if (set.policy() == entt::deletion_policy::in_place) return;
        const bool of_entities = set.policy() == entt::deletion_policy::swap_only;
        const std::size_t size = of_entities ? set.free_list() : set.size();
        std::size_t next = 0;
        for (const Entity entity : order) {
            const Id id = Ids<Registry>::to_id(entity);
            const std::size_t at = entity && set.contains(id) ? set.index(id) : size;
            if (at < next || at >= size) continue;
            if (at != next) set.swap_elements(set.data()[next], id);
            ++next;
        }
    }

    template <class C>
    static constexpr bool stable = EnttTraits<C, Id>::in_place_delete;

    template <class C>
    static void open_holes(Registry& registry, std::span<const std::size_t> order) {
        if (Set* set = order.empty() ? find<C>(registry) : entt_storage<C>(registry))
            open_holes(*set, order);
    }

private:
    /// The holes are made in a set without values or listeners, which then takes this one's place.
    static void open_holes(Set& set, std::span<const std::size_t> order) {
        if (set.policy() != entt::deletion_policy::in_place || order.size() >= Traits::entity_mask)
            return;
        for (const Id id : set) {
            if (id != entt::tombstone) return;
        }
        const auto id_at = [](std::size_t slot) {
            return Traits::construct(static_cast<typename Traits::entity_type>(slot), 0);
        };
        Set holes{entt_info(set), set.policy(), set.get_allocator()};
        for (std::size_t slot = 0; slot != order.size(); ++slot) holes.push(id_at(slot));
        for (std::size_t i = order.size(); i != 0; --i) holes.erase(id_at(order[i - 1]));
        set.reserve(order.size());
        set.swap(holes);
    }
};

} // namespace ontic::detail

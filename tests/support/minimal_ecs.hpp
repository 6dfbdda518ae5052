#pragma once

#include <ontic/ontic.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <typeindex>

// A small ECS of its own, and an adapter with only the required members.

namespace test {

template <class Id>
struct MapEcs {
    std::map<Id, std::map<std::type_index, std::shared_ptr<void>>> entities;
    std::uint16_t created = 0;
};

template <class IdType>
struct MapAdapter {
    using Id = IdType;
    using Ecs = MapEcs<Id>;

    static Id create(Ecs& ecs) { return ecs.entities.try_emplace(Id{ecs.created++}).first->first; }
    static void destroy(Ecs& ecs, Id id) { ecs.entities.erase(ecs.entities.find(id)); }
    static bool alive(const Ecs& ecs, Id id) { return ecs.entities.contains(id); }

    template <class C>
    static void set(Ecs& ecs, Id id, C value) {
        ecs.entities.at(id)[typeid(C)] = std::make_shared<C>(std::move(value));
    }
    template <class C>
    static C* find(Ecs& ecs, Id id) {
        const auto found = ecs.entities.at(id).find(typeid(C));
        return found != ecs.entities.at(id).end() ? static_cast<C*>(found->second.get()) : nullptr;
    }
    template <class C>
    static void erase(Ecs& ecs, Id id) {
        ecs.entities.at(id).erase(typeid(C));
    }
    template <class F>
    static void for_each_id(Ecs& ecs, F visit) {
        for (const auto& entity : ecs.entities) visit(entity.first);
    }
};

enum class SmallId : std::uint16_t {};
using MinimalEcs = MapEcs<SmallId>;

} // namespace test

template <>
struct ontic::Adapter<test::MinimalEcs> : test::MapAdapter<test::SmallId> {};

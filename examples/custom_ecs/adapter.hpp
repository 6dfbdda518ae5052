#pragma once

#include "textbook_ecs.hpp"

#include <ontic/ontic.hpp>

template <>
struct ontic::Adapter<textbook::Ecs> {
    using Ecs = textbook::Ecs;
    using Id = textbook::EntityId;

    static Id create(Ecs& ecs) { return ecs.entities.try_emplace(ecs.next_id++).first->first; }
    static void destroy(Ecs& ecs, Id id) { ecs.entities.erase(id); }
    static bool alive(const Ecs& ecs, Id id) { return ecs.entities.contains(id); }

    template <class C>
    static void set(Ecs& ecs, Id id, C value) {
        if constexpr (std::is_move_assignable_v<C>) { // in place, since a query may refer to it
            if (C* current = find<C>(ecs, id)) return void(*current = std::move(value));
        }
        ecs.entities.at(id).insert_or_assign(typeid(C), std::make_shared<C>(std::move(value)));
    }
    template <class C>
    static C* find(Ecs& ecs, Id id) {
        const textbook::Components& components = ecs.entities.at(id);
        const auto found = components.find(typeid(C));
        return found != components.end() ? static_cast<C*>(found->second.get()) : nullptr;
    }
    template <class C>
    static void erase(Ecs& ecs, Id id) {
        ecs.entities.at(id).erase(typeid(C));
    }
    static void for_each_id(Ecs& ecs, auto visit) {
        for (const auto& entity : ecs.entities) visit(entity.first);
    }
    static Context& context(Ecs& ecs) { return ecs.singleton<Context>(); } // optional: resources
};

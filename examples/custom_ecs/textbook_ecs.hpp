#pragma once

#include <cstdint>
#include <memory>
#include <typeindex>
#include <unordered_map>

// The ECS of every textbook: an entity is an id with a map from type to component. It knows nothing
// of Ontic; adapter.hpp joins the two.

namespace textbook {

using EntityId = std::uint32_t;
using Components = std::unordered_map<std::type_index, std::shared_ptr<void>>;

struct Ecs {
    std::unordered_map<EntityId, Components> entities;
    Components singletons;
    EntityId next_id = 0;

    /// The one `T`, made on first use.
    template <class T>
    T& singleton() {
        std::shared_ptr<void>& held = singletons[typeid(T)];
        if (!held) held = std::make_shared<T>();
        return *static_cast<T*>(held.get());
    }
};

} // namespace textbook

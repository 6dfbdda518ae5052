#pragma once

#include <ontic/type/type.hpp>

#include <span>

// A component may refer to an entity by an engine's own id type. That type has one Type, whatever
// the backend, so whoever walks a value asks an EngineIds which types are references there.

namespace ontic::detail {

/// An adapter specialises this for its engine's id types, with `null()` and `is_null(id)`. In any
/// other backend they can refer to nothing.
template <class T>
struct EngineId {};

template <class T>
concept IsEngineId = requires { EngineId<T>::null(); };

/// One id type of one sort of backend.
struct IdConversion {
    const TypeInfo* type;
    /// The handle may lack its lap; see `Ids::with_lap`.
    Entity (*target)(const void* id);
    void (*refer)(void* id, void* backend, Entity target);
};

/// Reads and writes the references in the values of one backend.
class EngineIds {
public:
    /// For a backend that has only Entity.
    EngineIds() noexcept = default;
    /// Only `refer` uses the backend.
    EngineIds(std::span<const IdConversion> own, void* backend) noexcept
        : own_(own), backend_(backend) {}

    /// Switch on this in place of `type.sort`: a backend's id may be an enum or a struct.
    [[nodiscard]] Type::Sort sort_of(const Type& type) const noexcept {
        return find(type) != nullptr ? Type::Sort::reference : type.sort;
    }
    [[nodiscard]] bool is_reference(const Type& type) const noexcept {
        return sort_of(type) == Type::Sort::reference;
    }
    /// Whether it is another engine's id. Its `target` tells only whether it is null.
    [[nodiscard]] bool is_foreign(const Type& type) const noexcept {
        return type.engine_id && find(type) == nullptr;
    }

    // Precondition: `is_reference(type)`.
    [[nodiscard]] Entity target(const Type& type, const void* value) const {
        const IdConversion* own = find(type);
        return own != nullptr ? own->target(value) : type.target(value);
    }
    void refer(const Type& type, void* value, Entity target) const {
        const IdConversion* own = find(type);
        own != nullptr ? own->refer(value, backend_, target) : type.refer(value, target);
    }

private:
    [[nodiscard]] const IdConversion* find(const Type& type) const noexcept {
        for (const IdConversion& conversion : own_) {
            if (same_type(*conversion.type, *type.identity)) return &conversion;
        }
        return nullptr;
    }

    std::span<const IdConversion> own_;
    void* backend_ = nullptr;
};

} // namespace ontic::detail

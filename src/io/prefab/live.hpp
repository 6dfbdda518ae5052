#pragma once

#include "io/load/target.hpp"
#include "patcher.hpp"

namespace ontic::detail::io {

/// One component of a living entity.
struct Live {
    [[nodiscard]] const SchemaIndex::Component& described() const noexcept {
        return target->schema->components[component];
    }
    [[nodiscard]] const Type& type() const noexcept { return described().type->type(); }
    [[nodiscard]] const ComponentReading& reading() const noexcept {
        return target->reading().components[component];
    }
    [[nodiscard]] const ComponentWriting& writing() const noexcept {
        return target->writing->components[component];
    }
    [[nodiscard]] bool present() const {
        return reading().has != nullptr && target->alive(entity) &&
               reading().has(target->backend, entity);
    }

    /// Precondition: it is present and kept.
    void look(const ValueVisitor& visit) const {
        reading().find != nullptr ? visit(reading().find(target->backend, entity))
                                  : reading().read(target->backend, entity, visit);
    }

    /// Where it is, if it is this entity's alone and may be moved out; or null.
    [[nodiscard]] void* own_value() const;

    /// Whether `copy` gives the transient members too. Precondition: it is kept.
    [[nodiscard]] bool copies_whole() const;
    /// A value equal to the one that was recorded.
    Result<void> copy(const Node& recorded, ValueBuffer& box) const;

    /// Call before it is replaced or erased. Gives what it is, or null if that is absent or
    /// transient. Without `with_copy`, the caller sees to its transient members.
    Result<const Node*> remember(Undo& undo, bool with_copy = true) const;

    [[nodiscard]] bool is_as(const Node& recorded) const;
    void put_back(const Node& recorded, ValueBuffer& box) const;

    const Target* target;
    Patcher* patcher;
    Entity entity;
    std::size_t component;
};

using Edit = std::function<Result<void>(void* value, Reversal&)>;

/// Calls `edit` once with its value, and stores that by `put`. Whether this succeeds or is undone,
/// what the edit leaves alone keeps its transient members. `custom` says that `put` is a function
/// of the game's. Precondition: it is present and kept.
Result<void> change(const Live& live, const Edit& edit, Put put, bool custom, Undo& undo);

Result<void> erase(const Live& live, Undo& undo);

/// Computes the kind's fields again, on the entity of `live`.
Result<void> recompute(Live live, const SchemaIndex::Kind& kind, Undo& undo);

} // namespace ontic::detail::io

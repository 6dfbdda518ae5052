#pragma once

#include "io/load/undo.hpp"
#include "patcher.hpp"

namespace ontic::detail::io {

using Install = KindFunctions::Install;

/// The function by which this field of a kind is installed, or null.
[[nodiscard]] Install custom_of(const BoundBackend& target, const SchemaIndex::Kind& kind,
                                std::size_t field) noexcept;

/// One component of a living entity.
struct Live {
    [[nodiscard]] const SchemaIndex::Component& described() const noexcept {
        return target->schema->components[component];
    }
    [[nodiscard]] const Type& type() const noexcept { return described().type->type(); }
    [[nodiscard]] bool present() const {
        return target->alive(entity) && target->has(entity, component);
    }
    [[nodiscard]] bool has_address() const noexcept {
        return target->functions_for(component).find != nullptr;
    }
    /// Whether it is kept, and the backend can store it.
    [[nodiscard]] bool writable() const noexcept {
        return described().kept() && target->can_put(component);
    }

    /// Precondition: it is present and kept.
    void look(const ValueVisitor& visit) const { target->look(entity, component, visit); }

    /// Stores a value, by `custom` unless that is null.
    Result<void> put(void* from, Install custom = nullptr) const {
        return custom != nullptr ? custom(target->backend, entity, from)
                                 : target->put(entity, component, from);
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

    const BoundBackend* target;
    Patcher* patcher;
    Entity entity;
    std::size_t component;
};

using Edit = std::function<Result<void>(void* value, Reversal&)>;

/// Calls `edit` once with its value, and stores that. Whether this succeeds or is undone,
/// what the edit leaves alone keeps its transient members.
/// Precondition: it is present and kept.
Result<void> change(const Live& live, const Edit& edit, Install custom, Undo& undo);

Result<void> erase(const Live& live, Undo& undo);

/// Computes the kind's fields again, on the entity of `live`.
Result<void> recompute(Live live, const SchemaIndex::Kind& kind, Undo& undo);

} // namespace ontic::detail::io

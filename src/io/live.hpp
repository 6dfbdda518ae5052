#pragma once

#include "patcher.hpp"
#include "target.hpp"

namespace ontic::detail::io {

/// One component of a living entity.
struct Live {
    [[nodiscard]] const Catalog::Component& described() const noexcept {
        return target->catalog->components[component];
    }
    [[nodiscard]] const ValueType& type() const noexcept { return described().type->type(); }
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

    /// Whether `take` leaves a moved-from value behind.
    [[nodiscard]] bool moves_out() const {
        return present() && !type().plain && reading().find != nullptr && !described().type->share;
    }

    /// Its value, to be changed and put back: with its transient parts, if it can be copied or
    /// moved out.
    Result<void> take(const Node& recorded, Box& box) const;
    /// The same, but it stays as it is. Only a plain value's copy has the transient parts.
    Result<void> copy(const Node& recorded, Box& box) const;

    /// Call before it is changed. Gives what it is, or null if that is absent or transient.
    Result<const Node*> remember(Undo& undo) const;

    [[nodiscard]] bool is_as(const Node& recorded) const;
    void put_back(const Node& recorded, Box& box) const;

    const Target* target;
    Patcher* patcher;
    Entity entity;
    std::size_t component;
};

Result<void> erase(const Live& live, Undo& undo);

/// Computes the kind's fields again, on the entity of `live`.
Result<void> recompute(Live live, const Catalog::Kind& kind, Undo& undo);

} // namespace ontic::detail::io

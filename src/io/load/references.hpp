#pragma once

#include "io/document/ids.hpp"

#include <ontic/core/entity.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace ontic::detail::io {

/// Turns the ids in a save into handles.
struct References {
    /// While a save is only being checked there are no handles, and each entity's number stands in.
    [[nodiscard]] Entity handle(std::size_t entity) const noexcept {
        return handles.empty() ? Entity::from_bits(entity) : handles[entity];
    }

    [[nodiscard]] std::optional<Entity> find(IdScope scope, const Node& id) const {
        if (ids == nullptr)
            return id.is(Node::Sort::natural) ? std::optional{Entity::from_bits(id.bits)}
                                              : std::nullopt;
        const Node* const now =
            renamed != nullptr ? renamed->find(id_text(id).value_or("")) : nullptr;
        if (now != nullptr && now->is(Node::Sort::null)) return Entity{};
        if (const std::optional<std::size_t> entity =
                ids->find(scope, now != nullptr ? *now : id)) {
            if (found != nullptr) found->push_back(*entity);
            return handle(*entity);
        }
        return outer != nullptr ? outer->find(0, id) : std::nullopt;
    }

    const IdTable* ids = nullptr; ///< Without one, an id is a handle's bits.
    std::span<const Entity> handles = {};
    const References* outer = nullptr; ///< The file's, for a prefab that is spawned by itself.
    std::vector<std::size_t>* found = nullptr; ///< If given, it gets each entity that is found.
    const MemberIndex* renamed = nullptr;      ///< The "ids" of the origin of what is being read.
};

} // namespace ontic::detail::io

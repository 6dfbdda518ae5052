#pragma once

#include "backend/number_map.hpp"
#include "backend/unknown_data.hpp"
#include "io/save/saved_entities.hpp"

#include <span>
#include <vector>

namespace ontic::detail::io {

/// The unknown data of one save: which of it still counts, and its place among the entities.
class UnknownEntities {
public:
    UnknownEntities(const BoundBackend& source, const SaveOptions& options);

    /// Adds the entities of unknown kinds with their links, and the fields that known ones lacked.
    Result<void> join(SavedEntities& saved_entities);

    /// Null for an entity without unknown parts.
    [[nodiscard]] const UnknownPart* of(Entity entity) const noexcept {
        const auto index = parts.empty() ? std::nullopt : numbers_.find(entity.bits());
        return index ? parts[*index] : nullptr;
    }
    /// The same for each row; or empty, if none has any.
    [[nodiscard]] std::vector<const UnknownPart*> of(const EntityGroup& group) const;
    /// What is unknown inside the value of one of an entity's columns, or null.
    [[nodiscard]] const UnknownPart* inside(const UnknownPart* entity,
                                            const EntityGroup::Column& column) const noexcept;
    /// Whether a row of the group is to have this field, component or absent field of its entity.
    [[nodiscard]] bool writes(const UnknownPart& entity, const UnknownPart& part,
                              std::string_view name, const EntityGroup& group) const;
    /// Whether this save's schema has retired the name, or its options leave it out.
    [[nodiscard]] bool drops(std::string_view name) const;

    Counted<const UnknownData> data;       ///< Null if there is none.
    std::vector<const UnknownFile*> files; ///< Those whose entities count.
    std::vector<const UnknownPart*> parts; ///< Of each entity that has some.
    std::vector<Entity> needed;            ///< These are saved, whatever else they have.

private:
    /// Whether that goes for an unknown entity's kind, or for all the components of a blank one.
    [[nodiscard]] bool drops_entity(const UnknownPart& whole);
    void add_absent_fields(SavedEntities& saved_entities);

    const BoundBackend& source_;
    const SaveOptions& options_;
    NumberMap numbers_; ///< Among `parts`.
    std::vector<Entity> unknown_;
    bool any_absent_ = false;
    NodeBuilder names_;
};

/// The value as its file had it, with its name as the key. Precondition: the part has one.
[[nodiscard]] Node unpacked(const UnknownPart& part, NodeBuilder& nodes);

} // namespace ontic::detail::io

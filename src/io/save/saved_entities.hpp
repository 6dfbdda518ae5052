#pragma once

#include "handle_places.hpp"
#include "io/binary/binary.hpp"
#include "io/document/wording.hpp"
#include "query/bound_backend.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

// Which of a backend's entities are saved, sorted into groups that have the same columns. An
// entity's place is its position when the groups are laid end to end.

namespace ontic::detail::io {

inline constexpr std::string_view cannot_disable =
    "this backend can't disable an entity, so one with ontic::Disabled would be active; use a "
    "World, "
    "or list ontic::Disabled in the schema to keep it as an ordinary tag";

struct EntityGroup {
    struct Column {
        Section section;
        std::string_view name;
        std::size_t component;
        Holding holding;
        bool optional;
        bool may_lack = false; ///< An entity without it has no such key, and not a null.

        [[nodiscard]] ColumnPresence presence() const noexcept {
            if (may_lack && holding == Holding::some) return ColumnPresence::partial;
            return optional ? ColumnPresence::sparse : ColumnPresence::all;
        }
    };

    /// Calls `visit(span of entities, is_block)`, in the order of the rows.
    template <class F>
    void for_each_run(F&& visit) const {
        for (const std::span<const Entity> block : blocks) visit(block, true);
        if (!singles.empty()) visit(std::span<const Entity>{singles}, false);
    }

    const SchemaIndex::Kind* kind = nullptr;
    std::vector<Column> columns;
    std::vector<std::string_view> without;
    std::vector<std::span<const Entity>> blocks; ///< The backend's own lists.
    std::vector<Entity> singles;
    std::size_t rows = 0;
};

class SavedEntities {
public:
    /// The backend must be held as by a query for as long as the result is used. `wanted` are
    /// entities that a save refers to, and that are to be in it if there is any doubt. The
    /// `needed` ones are in it even if they have nothing to save.
    static Result<SavedEntities> take(const BoundBackend& source, const SaveOptions& options,
                                      std::span<const Entity> wanted,
                                      std::span<const Entity> needed);

    /// Gives the places after all others to entities of unknown kinds, which are in no group.
    Result<void> add_unknown(std::span<const Entity> entities, const SaveLimits& limits);
    [[nodiscard]] std::size_t known() const noexcept { return size - unknown.size(); }

    /// As a group's, for all in the order of their places.
    template <class F>
    void for_each_run(F&& visit) const {
        for (const EntityGroup& group : groups) group.for_each_run(visit);
        if (!unknown.empty()) visit(unknown, false);
    }

    /// Nothing for an entity that isn't saved.
    [[nodiscard]] std::optional<std::uint64_t> place_of(Entity entity) {
        if (!places_) number();
        return places_->find(entity);
    }

    /// Calls `visit(first place, count)` for the saved entities of one of the backend's blocks.
    void for_each_place(std::span<const Entity> block,
                        const std::function<void(std::uint64_t, std::size_t)>& visit);

    /// Whether a living entity that isn't saved was declared transient or left out.
    [[nodiscard]] bool excuses(Entity entity) const;

    std::vector<EntityGroup> groups;
    std::span<const Entity> unknown;
    std::size_t size = 0;
    // By place, or empty if there is nothing to say. `null_reference` stands for none.
    std::vector<std::uint32_t> parents;
    std::vector<std::uint32_t> orders; ///< Only where places don't give the order of siblings.

private:
    class Taker;

    explicit SavedEntities(const BoundBackend& source) noexcept : source_(&source) {}

    void number();
    /// For an entity with nothing that the schema knows: whether it has something else, if the
    /// backend can tell.
    [[nodiscard]] std::optional<bool> has_other(Entity entity) const;

    const BoundBackend* source_;
    bool may_have_other_ = false; ///< A component that the schema doesn't know.
    std::optional<HandlePlaces> places_;
    /// The first place of each block that is saved whole, and `no_index` for one that isn't at all.
    std::unordered_map<const Entity*, std::size_t> blocks_;
};

/// What a save says of a defined type that has the name of one of the schema's, and is another.
[[nodiscard]] std::string other_definition(std::string_view name);

/// Whether the options let a save pass over the unlisted type of this name.
[[nodiscard]] bool is_left_out(const SaveOptions& options, std::string_view name);

} // namespace ontic::detail::io

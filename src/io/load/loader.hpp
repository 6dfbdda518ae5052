#pragma once

#include "column_loader.hpp"
#include "io/document/outline.hpp"
#include "staged_entity.hpp"

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

// Puts an outline's entities into a backend, in two passes. The first reads every value and throws
// it away, so that a bad save is found before the backend, or any observer, is touched. The second
// reads them again with the real handles, which are all reserved first if any value refers to one.

namespace ontic::detail::io {

class Loader {
public:
    /// `outer` is for a prefab that is spawned by itself.
    Loader(BoundBackend into, const Document& source, const Outline& entities, Versions versions,
           const References* outer = nullptr);
    Loader(const Loader&) = delete;
    Loader& operator=(const Loader&) = delete;
    ~Loader() = default;

    /// The first pass. `partial` is for a prefab by itself, which may leave much to its instances.
    Result<void> check(Notes& notes, bool partial = false);

    /// Call after `check`. These blank entities are then treated as those of an unknown kind are.
    void set_aside(std::vector<bool> entities);
    [[nodiscard]] bool is_aside(std::size_t entity) const noexcept {
        return !aside_.empty() && aside_[entity];
    }
    [[nodiscard]] bool drops_any() const noexcept;
    /// For each entity, whether it isn't to be spawned.
    [[nodiscard]] std::vector<bool> dropped() const;
    /// The backend's links, in which a dropped entity's children have taken its place.
    [[nodiscard]] std::span<const Outline::Link> links() const noexcept {
        return links_ ? *links_ : outline.links;
    }

    /// Makes room for the handles, some of which the caller may then give.
    void prepare();

    /// Spawns each entity that has no handle yet, and the first if it is `reserved`. A failure
    /// leaves taking them back to `undo`.
    Result<void> spawn(Undo& undo, bool reserved = false);
    Result<void> link();

    /// Reads a stretch's entities once more, and spawns nothing.
    Result<void> read_again(const Outline::Stretch& stretch,
                            const std::function<void(std::size_t, const StagedEntity&)>& use);

    struct Plan {
        const SchemaIndex::Kind* kind = nullptr;
        bool dropped = false;
        bool unknown_kind = false;
        std::unique_ptr<ColumnLoader> columns = {};
        bool has_unknown = false;
        bool has_references = false;
    };

    /// See blank_entities.hpp.
    struct Blank {
        std::size_t entity;
        bool spawned; ///< The game that saved it had it.
    };

    const BoundBackend target;
    const Document& document;
    const Outline& outline;
    Decoder decoder;
    std::vector<Plan> plans; ///< One for each stretch.
    std::vector<Blank> blanks;
    std::vector<Entity> handles;                  ///< Null for one that is dropped.
    std::vector<std::span<const Entity>> spawned; ///< Those of the handles that `spawn` made.

private:
    Result<void> check_entity(const Outline::Stretch& stretch, std::size_t entity,
                              const StagedEntity& staged);
    Result<void> check_disabled(const Outline::Stretch& stretch, const StagedEntity& staged) const;
    Result<void> check_group(const Outline::Stretch& stretch, Plan& plan);
    Result<void> spawn(const Outline::Stretch& stretch, const Plan& plan, bool reserved);
    void settle_links();
    Result<void> reserve(const Plan& plan, Entity& handle) const;

    /// Calls `use(entity, staged entity)` for each of the stretch's, or for only the first.
    template <class F>
    Result<void> for_each_staged(const Outline::Stretch& stretch, std::size_t count, bool partial,
                                 F&& use);

    bool has_references_ = false;
    std::vector<bool> aside_;                         ///< By entity, or empty.
    std::optional<std::vector<Outline::Link>> links_; ///< Unless they are the outline's.
};

} // namespace ontic::detail::io

#pragma once

#include "backend/id_record.hpp"
#include "saved_entities.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

// An entity keeps its id from save to save and through a load. Its backend's Context has the
// record of that, which is written only here. Without a Context, an entity's id is its place.

namespace ontic::detail::io {

class Loader;

/// The ids of the entities in one save, by their places.
class EntityIds {
public:
    /// Gives a fresh id to each that has none.
    EntityIds(SavedEntities& saved_entities, const BoundBackend& source);

    /// Whether each id is the entity's place.
    [[nodiscard]] bool numbered() const noexcept { return numbers_.empty(); }
    [[nodiscard]] SavedId operator[](std::size_t place) const noexcept {
        return numbered() ? SavedId{place} : record_->id_for(numbers_[place]);
    }
    /// It lives as long as this object.
    [[nodiscard]] Node node(std::size_t place) const noexcept;
    /// As in the record, where a name is a number above `SavedId::limit`. Empty if `numbered`.
    [[nodiscard]] std::span<const std::uint64_t> numbers() const noexcept { return numbers_; }

    std::optional<std::uint64_t> next; ///< Above all numbers so far; nothing without a Context.

private:
    /// Consecutive handles at consecutive places.
    struct Stretch {
        std::uint64_t handle;
        std::uint32_t place;
        std::uint32_t count;
    };
    using Alive = std::function<bool(Entity)>;

    // Each finds the ids that are on record, and gives the entities without one. The first suits a
    // record of few runs. The second goes through the record once, and drops the dead from it.
    std::vector<Stretch> look_up(const SavedEntities& saved_entities, const IdRecord* record);
    std::vector<Stretch> sift(SavedEntities& saved_entities, Counted<IdRecord>& record,
                              const Alive& alive);

    void give_fresh(std::span<const Stretch> stretches, IdRecord& record, std::uint64_t& number);
    void put(std::size_t place, std::uint64_t number, std::size_t count);

    std::size_t size_;
    std::vector<std::uint64_t> numbers_;
    Counted<const IdRecord> record_;
};

/// Whether this only stands for a name that was taken when its entity was loaded. The entity's
/// first save gives it that name if it is free by then.
[[nodiscard]] inline bool is_wish(SavedId id) noexcept { return id.name.starts_with('\xff'); }

/// Gives the entities, by their numbers in the loader's file, the ids that they have in its file,
/// but for those that a living entity has. One that the loader didn't spawn keeps the id that it
/// may have.
void record_ids(const Loader& loader, std::span<const Entity> handles);

} // namespace ontic::detail::io

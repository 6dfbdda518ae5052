#pragma once

#include "run_map.hpp"

#include <ontic/core/detail/counted.hpp>

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace ontic::detail {

/// An entity's id in a save: a name, or a number if that is empty.
struct SavedId {
    /// The numbers are those below this. Any other integer counts as a name.
    static constexpr std::uint64_t limit = std::uint64_t{1} << 62U;

    /// So that 7 and "7" are one id. The result refers to `text`, which isn't empty.
    [[nodiscard]] static SavedId of(std::string_view text) noexcept;

    std::uint64_t number = 0;
    std::string_view name = {};
};

/// Which entity has which id. Where an id was added twice, the earlier entity is dead.
class IdRecord {
public:
    IdRecord() = default;
    IdRecord(const IdRecord&) = delete;
    IdRecord& operator=(const IdRecord&) = delete;
    ~IdRecord() = default;

    /// A new record with some of the entities of `from`, which may be null. None may be dead.
    static Counted<IdRecord> filtered(const IdRecord* from,
                                      const std::function<bool(Entity)>& stays);

    /// Gives the id's number in `pairs`. Precondition: the entity has none.
    std::uint64_t add(Entity entity, SavedId id);

    /// The last that was given this id, which may be dead; or null.
    [[nodiscard]] Entity entity_with(SavedId id) const;
    void for_each(const std::function<void(Entity, SavedId)>& visit) const;

    /// The number that stands for an id in `pairs`; a name gets one if it has none.
    std::uint64_t number_for(SavedId id);
    /// The id that a number in `pairs` stands for.
    [[nodiscard]] SavedId id_for(std::uint64_t number) const noexcept {
        if (number < first_name) return {number};
        return {0, *names_[static_cast<std::size_t>(number - first_name)]};
    }

    RunMap pairs;             ///< A name's number is its place among the names, above the limit.
    std::size_t surveyed = 0; ///< How many pairs it had when it last had few dead entities.

private:
    /// Apart from the numbers, so that no run has both.
    static constexpr std::uint64_t first_name = SavedId::limit + 1;

    std::map<std::string, std::uint64_t, std::less<>> numbers_;
    std::vector<const std::string*> names_;
};

} // namespace ontic::detail

#pragma once

#include "run_map.hpp"

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace ontic::detail {

/// An entity's id in a save: a name, or a number if that is empty.
struct SavedId {
    /// The numbers are those below this. Any other integer counts as a name.
    static constexpr std::uint64_t limit = std::uint64_t{1} << 62U;

    /// So that 7 and "7" are one id. The result refers to `text`, which isn't empty.
    [[nodiscard]] static SavedId of(std::string_view text) noexcept;
    [[nodiscard]] std::string text() const;

    std::uint64_t number = 0;
    std::string_view name = {};
};

/// Which entity has which id. Where an entity or an id was added twice, the later pair counts.
class IdRecord {
public:
    /// Compiled in the core, so that the pointer holds no code of a plug-in's.
    static std::shared_ptr<IdRecord> make();
    /// A new record with the living entities of `from`, which may be null.
    static std::shared_ptr<IdRecord> living(const IdRecord* from,
                                            const std::function<bool(Entity)>& alive);

    /// Precondition: it has neither, or `pairs` allows repeats.
    void add(Entity entity, SavedId id);

    [[nodiscard]] std::optional<SavedId> id_of(Entity entity) const;
    /// Null if there is none. The entity may be dead.
    [[nodiscard]] Entity entity_with(SavedId id) const;
    void for_each(const std::function<void(Entity, SavedId)>& visit) const;

    /// The id that a number in `pairs` stands for.
    [[nodiscard]] SavedId id_for(std::uint64_t number) const noexcept;

    RunMap pairs;             ///< A name's number is its place among the names, above the limit.
    std::size_t surveyed = 0; ///< How many pairs it had when it last had no dead entity.

private:
    /// Apart from the numbers, so that no run has both.
    static constexpr std::uint64_t first_name = SavedId::limit + 1;

    [[nodiscard]] bool counts(std::uint64_t handle, std::uint64_t number) const;

    std::map<std::string, std::uint64_t, std::less<>> numbers_;
    std::vector<const std::string*> names_;
};

} // namespace ontic::detail

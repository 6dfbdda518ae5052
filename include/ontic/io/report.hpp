#pragma once

#include <ontic/core/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace ontic {

namespace detail::io {
struct Loaded;
class Placement;
struct ReportAccess;
} // namespace detail::io

/// One way in which a save and the program's types differ.
struct LoadNote {
    enum class Cause : std::uint8_t {
        defaulted,      ///< The save lacks it, so it has its default.
        not_understood, ///< The save has it, and the game doesn't get it.
        upgraded,       ///< An upgrade function has converted it.
        numbered,       ///< An enum's value was saved as a number, whose meaning may have changed.
    };

    Cause cause;
    std::string subject; ///< Such as "Player.transform.z".
    std::string message; ///< For a person, with the file and the first line that it concerns.
    std::size_t count;   ///< How often it was met.
};

/// What a load made, what it had to say, and the file's prefabs. Copies are cheap.
///
/// It names no entity once the backend has been restored to before its load. That of a `Watch`, or
/// of a file with prefabs, follows its entities when they are destroyed and loaded again, from a
/// save or from the file itself.
class LoadReport {
public:
    /// The entity with this id in the file, or null. "tank/turret" is the entity with the id
    /// "turret" in the instance "tank" of a prefab.
    [[nodiscard]] Entity find(std::string_view id) const;
    [[nodiscard]] Entity find(std::int64_t id) const;

    /// All that were loaded, in the file's order, each ahead of its `children`. After a quickload,
    /// the span is good until the next load.
    [[nodiscard]] std::span<const Entity> entities() const noexcept;

    /// Empty if the save and the types agree.
    [[nodiscard]] std::span<const LoadNote> notes() const noexcept;

private:
    friend struct detail::io::ReportAccess;
    friend class detail::io::Placement;

    explicit LoadReport(std::shared_ptr<const detail::io::Loaded> loaded) noexcept
        : loaded_(std::move(loaded)) {}

    std::shared_ptr<const detail::io::Loaded> loaded_;
    std::shared_ptr<detail::io::Placement> placement_;
};

} // namespace ontic

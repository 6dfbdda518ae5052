#pragma once

#include "attachment.hpp"

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

// Work that grows with the number of entities is done a slice at a time, over as many frames as it
// takes. The game goes on meanwhile, so a listed entity may have died by the time it is looked at.

namespace ontic::detail::inspection {

/// How many entities are dealt with between two looks at the clock.
inline constexpr std::size_t slice = 1024;

/// Decides when to work something out again: as often as keeps it a small part of the game's time.
class Pace {
public:
    [[nodiscard]] bool due() const noexcept;
    /// Makes it due.
    void hurry() noexcept { rested_ = 0; }

    /// Calls `step` once, and then until the deadline or until it gives true, for "finished".
    template <class F>
    bool work(double deadline, F step) {
        const double start = now();
        bool finished = step();
        while (!finished && now() < deadline) finished = step();
        spend(now() - start, finished);
        return finished;
    }

private:
    static double now() noexcept;
    void spend(double seconds, bool finished) noexcept;

    double spent_ = 0;
    double rested_ = 0;
};

/// The entities that were alive at one moment, in storage order.
struct EntityList {
    /// In the order of the schema's kinds. The last are those without one.
    std::vector<std::vector<Entity>> by_kind;
};

/// Keeps a recent EntityList.
class EntityListKeeper {
public:
    explicit EntityListKeeper(const Attachment& game) noexcept : game_(game) {}

    /// Begins a new entity list if one is due, or goes on with it.
    void advance(double deadline);
    /// The next `advance` begins a new one.
    void invalidate() noexcept;

    [[nodiscard]] bool busy() const noexcept { return next_ != nullptr; }
    /// Null until the first is finished.
    [[nodiscard]] std::shared_ptr<const EntityList> latest() const noexcept { return latest_; }

private:
    void begin();
    std::vector<Entity>& list_for(Entity entity);

    const Attachment& game_;
    Pace pace_;
    std::shared_ptr<EntityList> latest_;
    std::shared_ptr<EntityList> next_;
    std::shared_ptr<EntityList> spare_; ///< The one before the latest, for its memory.
    std::vector<Entity> unsorted_;
    std::size_t sorted_ = 0;
};

} // namespace ontic::detail::inspection

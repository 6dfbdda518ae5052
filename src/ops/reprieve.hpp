#pragma once

#include "entity_set.hpp"

#include <ontic/backend/detail/audiences.hpp>
#include <ontic/backend/detail/entity_functions.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>

#include <cstddef>
#include <memory_resource>
#include <vector>

// A queued destroy waits for the events that are on their way to its entity.
//
// Whoever applies queued changes asks a Reprieve about each destroy in its turn. One that has to
// wait leaves the entity and its descendants condemned: they live until the events have been
// delivered, but later changes to them fail, as they would have after the destroy.

namespace ontic::detail {

/// How to destroy a backend's entities, without knowing its type.
struct Undertaker : BackendRef {
    /// Adds `root` and then its descendants to `found`, except those that it has and theirs, and
    /// tells whether there were any such. Throws what the allocator throws.
    bool gather(Entity root, EntitySet& found) const;

    /// It succeeds if the entity is dead already.
    Result<void> destroy(Entity entity) const {
        return is_alive(entity) ? functions->remove(backend, entity) : Result<void>{};
    }
};

/// The subscribers of one bus, as a Reprieve sees them.
class Audience {
public:
    Audience(const Audience&) = delete;
    Audience& operator=(const Audience&) = delete;

    /// Whether an event has been sent to this entity since the last delivery.
    [[nodiscard]] bool awaits(Entity entity) { return addressed.contains(entity); }

    /// Called when the queued changes have been applied. It has to deliver if `urgent`.
    virtual Result<void> hear(bool urgent) = 0;

    /// One that is in the middle of a delivery can't start another. It destroys the entity itself
    /// once its present events have been delivered, and says so.
    virtual bool takes_over(Entity entity) = 0;

    virtual void follow_restore() noexcept = 0;

protected:
    Audience(Undertaker given, std::pmr::memory_resource* memory) noexcept
        : undertaker(given), addressed(memory) {}
    ~Audience() { leave(); }

    Undertaker undertaker;
    EntitySet addressed;
    std::size_t under_way = 0;      ///< How many of those a running dispatch has begun with.
    Audiences* listed_in = nullptr; ///< It has to take itself off that list.

private:
    friend class Audiences;
    friend class Reprieve;

    [[nodiscard]] bool waits_on(const void* backend) const noexcept {
        return undertaker.backend == backend && addressed.size() > under_way;
    }
    void leave() noexcept;

    Reprieve* joined_ = nullptr;
    Audience* next_listed_ = nullptr;
};

/// All but `finish` throw what the allocator throws.
class Reprieve {
public:
    /// Tells of a failure.
    using Report = void (*)(void* context, Entity entity, const Error& error) noexcept;

    explicit Reprieve(std::pmr::memory_resource* memory) noexcept
        : audiences_(memory), condemned_(memory), roots_(memory) {}
    /// With one audience for good, which must outlive it, and which its owner dispatches.
    Reprieve(std::pmr::memory_resource* memory, Audience& resident) noexcept : Reprieve(memory) {
        resident_ = &resident;
        undertaker_ = resident.undertaker;
    }
    Reprieve(const Reprieve&) = delete;
    Reprieve& operator=(const Reprieve&) = delete;
    ~Reprieve();

    /// It lasts until `finish`, or until the audience joins another or is destroyed.
    void join(Audience& audience);
    /// The same, if it has an event for `entity` or a descendant that isn't under way.
    void join_for(Entity entity, Audience& audience);

    [[nodiscard]] bool holds_any() const noexcept { return !roots_.empty(); }

    /// Whether this destroy has to wait, and so is left to `finish`.
    bool holds_back(Entity entity);

    /// Fails for an entity whose destroy is waiting.
    Result<void> check_not_condemned(Entity entity);

    /// Lets each audience that has joined hear, and then destroys what was held back.
    void finish(Report report, void* context) noexcept;

private:
    friend class Audience;

    std::pmr::vector<Audience*> audiences_;
    Audience* resident_ = nullptr;
    Undertaker undertaker_;
    EntitySet condemned_;
    std::pmr::vector<Entity> roots_;
};

} // namespace ontic::detail

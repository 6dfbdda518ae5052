#pragma once

#include "io/binary/binary_frame.hpp"
#include "io/load/pending_load.hpp"

#include <ontic/backend/detail/load_history.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

// Where the entities of one loaded file are in its backend.
//
// Their handles change when the game is saved, cleared and loaded. Ids alone can't say that this
// has happened, since any other file may have the same ones. So a placement notes each save that
// the backend makes, by a digest of its bytes, and is sure only when one of those is loaded. In any
// other save it goes by names, and takes a number to mean nothing.
//
// A load of the file itself is as good as one of those saves.
//
// Each such load adds a stage, and a restore goes back to an earlier one. A game may also load
// first and destroy afterwards. The load then leaves a succession, whose stage counts once the
// entities that it replaces are gone. A report has no backend to ask, so `settle` looks for that.

namespace ontic::detail::io {

/// Stands for an entity of a file that the game has destroyed, where its handle isn't known.
[[nodiscard]] inline Entity never_alive(std::size_t entity) noexcept {
    return Entity::from_bits(~((std::uint64_t{entity} + 1) << 40U));
}

class Placement {
public:
    /// How a handle is known to be that of one of the file's entities.
    enum class Claim : std::uint8_t {
        sure,
        by_name, ///< It has that one's name, in a save of unknown origin.
        lost,    ///< It is dead, and such a save may have the entity.
    };

    /// What a load has read.
    struct Source {
        std::uint64_t digest = 0;
        std::filesystem::path path = {}; ///< Empty for a stream or memory.
        bool watched = false;
    };

    /// Another version of a watched file, which a load has put in the place of this one.
    struct Version {
        std::uint64_t digest = 0;
        std::shared_ptr<const Loaded> loaded = {}; ///< Null if there is none.
        // These are that load's, also if it has read this very version.
        std::uint32_t unknown_file = 0;
        std::shared_ptr<LiveObjects> objects = {};
    };

    struct Stage {
        [[nodiscard]] Claim claim(std::size_t entity) const noexcept {
            return claims.empty() ? Claim::sure : claims[entity];
        }

        LoadHistory::Load load = 0;
        std::span<const Entity> handles = {};  ///< Null for one that was dropped.
        std::span<const Entity> entities = {}; ///< Those that are sure, and not null.
        std::vector<Claim> claims = {};
        std::vector<Entity> storage = {}; ///< Of the spans, unless they are the report's own.
        Version version = {};
    };

    /// Runs a checked load, and lets the backend's other placements follow what it has loaded. Its
    /// own follows later loads if it is watched or has prefabs.
    static Result<LoadReport> build(PendingLoad& pending, Source source);

    /// For a reload that is about to happen. `olds` gives each entity's number in `earlier`. With
    /// `sure`, the backend is known to hold just what the file describes.
    static std::shared_ptr<Placement> succeed(const Placement& earlier, const BoundBackend& target,
                                              std::uint64_t digest,
                                              std::span<const std::size_t> olds, bool sure);
    /// Call once the load has happened.
    static void attach(std::shared_ptr<Placement> placement, const BoundBackend& target,
                       LoadReport& report) noexcept;

    /// Null for a report that is empty.
    static const Placement* of(const LoadReport& report) noexcept {
        return report.placement_.get();
    }

    /// Call for each save, once its entities have their ids. Several threads may at once.
    static void note_save(const BoundBackend& source, std::uint64_t digest,
                          const std::shared_ptr<LiveObjects>& objects);

    /// Call once a save is in its file.
    static void note_written(const BoundBackend& source,
                             const std::filesystem::path& path) noexcept;

    Placement(const BoundBackend& target, Source source);
    Placement(const Placement&) = delete;
    Placement& operator=(const Placement&) = delete;
    ~Placement();

    [[nodiscard]] bool is_in(const BoundBackend& target) const;
    /// Null if the backend has been restored to before the load.
    [[nodiscard]] std::shared_ptr<const Stage> present() const noexcept;
    /// Brings `present` up to date with what the game has destroyed. Precondition: it `is_in`
    /// there.
    void settle(const BoundBackend& source) const;
    /// The same where no other thread takes a snapshot. Later calls then have less to look at.
    void settle_for_good(const BoundBackend& target) const;
    /// If the backend has itself saved these bytes since this load: the entities by their ids
    /// there.
    [[nodiscard]] std::optional<std::unordered_map<std::string, std::size_t>>
    own_save(std::uint64_t digest) const;
    /// That save's `SaveOutput::objects`, or null.
    [[nodiscard]] std::shared_ptr<LiveObjects> objects_of(std::uint64_t digest) const;
    /// What the backend has last saved to the watched file, once.
    [[nodiscard]] std::optional<std::string> take_written() const;
    [[nodiscard]] LoadHistory::Load load() const noexcept { return first_->load; }
    /// Of items that belong to the backend's loads, oldest first, keeps the last and those that a
    /// restore can bring back.
    template <class T, class LoadOf>
    void keep_in_reach(std::vector<T>& items, LoadOf load_of) const {
        std::vector<LoadHistory::Load> loads;
        loads.reserve(items.size());
        for (const T& item : items) loads.push_back(load_of(item));
        const std::vector<bool> needed = history_ ? history_->in_reach(loads) : std::vector<bool>{};
        for (auto i = std::ssize(items) - 1; i-- > 0;) {
            if (!history_ || !needed.begin()[i]) items.erase(items.begin() + i);
        }
    }

private:
    using Ids = std::vector<std::string>;

    /// A save that the backend has made.
    struct Save {
        std::uint64_t digest;
        LoadHistory::Load after;
        std::vector<std::optional<Claim>> claims; ///< Empty for an entity that was dead.
        std::shared_ptr<const Ids> ids;
        std::shared_ptr<LiveObjects> objects = {};
    };
    struct Succession {
        LoadHistory::Load load = 0;
        std::shared_ptr<const Stage> stage = {}; ///< Null where it only ends an earlier one.
        std::vector<Entity> awaited = {};
        mutable std::size_t witness = 0; ///< Which of those was last seen alive.
        mutable bool due = false;
    };
    /// A file that has just been loaded.
    struct Arrival {
        std::shared_ptr<const Loaded> loaded;
        LoadHistory::Load load;
        const Source& source;
        bool saved_game;
        bool lasting_ids;
    };
    class Follower;

    /// An older save counts as one of unknown origin.
    static constexpr std::size_t most_saves = 256;

    void enlist(std::size_t entities);
    void note_ids(Context& context, const Stage& stage);
    /// Has the others follow this one's load.
    void lead(const Arrival& arrival, const BoundBackend& target) const;
    void follow(const Arrival& arrival, const BoundBackend& target);
    /// Takes over the succession that `earlier` is waiting for, if any.
    void inherit(const Placement& earlier, std::span<const std::size_t> olds);
    [[nodiscard]] const Succession* succession() const noexcept;
    static std::shared_ptr<const Stage> make_stage(LoadHistory::Load load,
                                                   std::vector<Entity> handles,
                                                   std::vector<Claim> claims, Version version);
    [[nodiscard]] const Save* find_save(std::uint64_t digest) const noexcept;

    LoadHistory::Pointer history_; ///< Null for a backend without a context.
    const void* address_;
    Source source_;
    std::shared_ptr<Stage> first_;
    std::shared_ptr<const Loaded> loaded_; ///< Null until it is attached.
    // The rest is guarded by the history's lock, and empty unless it is among the followers.
    std::vector<std::shared_ptr<const Stage>> later_;
    mutable std::vector<Succession> successions_;
    /// The one before the latest load. The game may still destroy the entities by its list.
    std::shared_ptr<const Stage> outgoing_;
    Ids ids_; ///< Each entity's id in the backend's saves, once it has one.
    std::vector<Save> saves_;
    mutable std::optional<std::string> written_;
    bool enlisted_ = false;
};

} // namespace ontic::detail::io

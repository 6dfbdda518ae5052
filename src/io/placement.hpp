#pragma once

#include "job.hpp"

#include <ontic/backend/load_history.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

// Where the entities of one loaded file are in its backend.
//
// Their handles change when the game is saved, cleared and loaded. Ids alone can't say that this
// has happened, since any other file may have the same ones. So a placement notes each save that
// the backend makes, by a digest of its bytes, and is sure only when one of those is loaded. In any
// other save it goes by names, and takes a number to mean nothing.
//
// Each such load adds a stage, and a restore goes back to an earlier one.

namespace ontic::detail::io {

/// Stands for a file's bytes.
[[nodiscard]] std::uint64_t digest_of(Bytes file) noexcept;

class Placement {
public:
    /// How a handle is known to be that of one of the file's entities.
    enum class Claim : std::uint8_t {
        sure,
        by_name, ///< It has that one's name, in a save of unknown origin.
        lost,    ///< It is dead, and such a save may have the entity.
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
    };

    /// Runs a checked job, and lets the backend's other placements follow what it has loaded. Its
    /// own follows later loads if it is `watched` or has prefabs.
    static Result<LoadReport> build(Job& job, std::uint64_t digest, bool watched);

    /// For a reload that is about to happen. `olds` gives each entity's number in `earlier`.
    static std::shared_ptr<Placement> succeed(const Placement& earlier, const Target& target,
                                              std::uint64_t digest,
                                              std::span<const std::size_t> olds);
    /// Call once the load has happened.
    static void attach(std::shared_ptr<Placement> placement, const Target& target,
                       LoadReport& report) noexcept;

    /// Null for a report that is empty.
    static const Placement* of(const LoadReport& report) noexcept {
        return report.placement_.get();
    }

    /// Call for each save, once its entities have their ids. Several threads may at once.
    static void note_save(const Reading& reading, void* backend, Bytes file);

    Placement(const Target& target, std::uint64_t digest);
    Placement(const Placement&) = delete;
    Placement& operator=(const Placement&) = delete;
    ~Placement();

    [[nodiscard]] bool is_in(const Target& target) const;
    /// Null if the backend has been restored to before the load.
    [[nodiscard]] std::shared_ptr<const Stage> present() const noexcept;
    /// Whether the backend has itself saved these bytes, and loaded nothing since.
    [[nodiscard]] bool has_just_saved(std::uint64_t digest) const;
    /// For each of these, which are one backend's and oldest first: whether it is the latest that
    /// the backend has, or that a restore may give it.
    static std::vector<bool> in_reach(std::span<const Placement* const> placements);

    [[nodiscard]] std::uint64_t digest() const noexcept { return digest_; }

private:
    /// A save that the backend has made.
    struct Save {
        std::uint64_t digest;
        LoadHistory::Load after;
        std::vector<std::optional<Claim>> claims; ///< Empty for an entity that was dead.
    };
    /// A saved game that has just been loaded.
    struct Arrival {
        const Loaded& loaded;
        LoadHistory::Load load;
        std::uint64_t digest;
        bool lasting_ids;
    };

    /// An older save counts as one of unknown origin.
    static constexpr std::size_t most_saves = 256;

    void enlist(std::size_t entities);
    void note_ids(Context& context, const Stage& stage);
    /// Has the others follow this one's load, which is of a saved game.
    void lead(bool lasting_ids, const Target& target) const;
    void follow(const Arrival& arrival, const Target& target);
    void add_stage(LoadHistory::Load load, std::vector<Entity> handles, std::vector<Claim> claims);
    [[nodiscard]] const Save* find_save(std::uint64_t digest) const noexcept;

    LoadHistory::Pointer history_; ///< Null for a backend without a context.
    const void* address_;
    std::uint64_t digest_;
    std::shared_ptr<Stage> first_;
    std::shared_ptr<const Loaded> loaded_; ///< Null until it is attached.
    // The rest is guarded by the history's lock, and empty unless it is among the followers.
    std::vector<std::shared_ptr<const Stage>> later_;
    std::vector<std::string> ids_; ///< Each entity's id in the backend's saves, once it has one.
    std::vector<Save> saves_;
    bool enlisted_ = false;
};

} // namespace ontic::detail::io

#include "placement.hpp"

#include "backend/id_record.hpp"

#include <algorithm>
#include <mutex>

// How a placement follows its entities into a later load.

namespace ontic::detail::io {

/// What one arrival is to one placement.
class Placement::Follower {
public:
    Follower(const Placement& placement, const Arrival& arrival, const Stage& stage)
        : placement_(placement), arrival_(arrival), stage_(stage),
          save_(placement.find_save(arrival.source.digest)),
          same_(arrival.source.digest == placement.source_.digest &&
                arrival.loaded->handles.size() == stage.handles.size()) {
        const std::filesystem::path& path = arrival.source.path;
        std::error_code unknown;
        own_file_ = same_ || (save_ == nullptr && !path.empty() &&
                              path.filename() == placement.source_.path.filename() &&
                              std::filesystem::equivalent(path, placement.source_.path, unknown));
    }

    /// A second Watch of the file has entities of its own.
    [[nodiscard]] bool concerned() const noexcept {
        if (save_ != nullptr) return true;
        return own_file_ ? !(arrival_.source.watched && placement_.source_.watched)
                         : arrival_.saved_game;
    }
    /// Whether it is a second instance of the file while any of the first lives.
    [[nodiscard]] bool second_instance() const noexcept { return own_file_ && save_ == nullptr; }
    [[nodiscard]] bool own_save() const noexcept { return save_ != nullptr; }
    [[nodiscard]] bool foreign() const noexcept { return !own_file_ && save_ == nullptr; }

    /// The stage once the entities for which `gone` holds are dead; null if that changes nothing.
    template <class Gone>
    [[nodiscard]] std::shared_ptr<const Stage> stage_after(Gone gone) const {
        const bool cleared = std::ranges::all_of(stage_.handles, gone);
        if (!cleared && second_instance()) return nullptr;
        std::vector<Entity> handles(stage_.handles.begin(), stage_.handles.end());
        std::vector<Claim> claims(handles.size());
        bool changed = false;
        for (std::size_t entity = 0; entity != handles.size(); ++entity) {
            claims[entity] = stage_.claim(entity);
            if (handles[entity] && gone(handles[entity]))
                replace(entity, cleared, handles[entity], claims[entity]);
            changed = changed || claims[entity] != stage_.claim(entity) ||
                      handles[entity] != stage_.handles[entity];
        }
        Version version;
        if (own_file_ && !same_ && placement_.source_.watched)
            version = {arrival_.source.digest, arrival_.loaded};
        if (own_file_) {
            version.unknown_file = arrival_.loaded->unknown_file;
            version.objects = arrival_.loaded->objects;
        }
        if (!changed && !version.loaded) return nullptr;
        return make_stage(arrival_.load, std::move(handles), std::move(claims), std::move(version));
    }

private:
    void replace(std::size_t entity, bool cleared, Entity& handle, Claim& claim) const {
        const Loaded& loaded = *arrival_.loaded;
        if (same_) {
            if (loaded.handles[entity]) handle = loaded.handles[entity];
            claim = Claim::sure;
            return;
        }
        const std::string& id = (save_ != nullptr ? *save_->ids : placement_.ids_)[entity];
        const std::optional<std::size_t> namesake =
            id.empty() ? std::nullopt : loaded.ids.find(0, id);
        const Entity successor = namesake ? loaded.handles[*namesake] : Entity{};
        if (save_ != nullptr) {
            claim = save_->claims[entity].value_or(Claim::sure);
            if (successor && save_->claims[entity] && claim != Claim::lost) handle = successor;
        } else if (successor && !SavedId::of(id).name.empty()) {
            claim = Claim::by_name;
            handle = successor;
        } else if (cleared) {
            // A save that keeps ids, and lacks this one, doesn't have the entity.
            claim = arrival_.lasting_ids && !id.empty() && !successor ? Claim::sure : Claim::lost;
        }
    }

    const Placement& placement_;
    const Arrival& arrival_;
    const Stage& stage_;
    const Save* save_;
    bool same_;             ///< It has the very bytes of the file.
    bool own_file_ = false; ///< So it has, or it is from the same path.
};

void Placement::follow(const Arrival& arrival, const BoundBackend& target) {
    if (!loaded_) return;
    settle(target);
    const std::shared_ptr<const Stage> stage = present();
    if (!stage) return;
    const Follower follower{*this, arrival, *stage};
    if (!follower.concerned()) return;
    const std::shared_ptr<const Stage> now =
        follower.stage_after([&](Entity entity) { return !target.alive(entity); });

    const Succession* const earlier = succession();
    const bool waiting = earlier != nullptr && !earlier->due;
    Succession next = {arrival.load};
    // A second instance has its own report, with the same prefabs. But only a Watch can edit it.
    if ((source_.watched || !follower.second_instance()) && !(waiting && follower.foreign()))
        next.stage = follower.stage_after([](Entity) { return true; });
    for (std::size_t entity = 0; next.stage && entity != stage->handles.size(); ++entity) {
        const Entity handle = stage->handles[entity];
        // One that isn't saved may outlast a quickload.
        if (target.alive(handle) && (!follower.own_save() || next.stage->handles[entity] != handle))
            next.awaited.push_back(handle);
    }
    if (next.awaited.empty()) {
        if (!now) return;
        next = waiting ? *earlier : Succession{};
        next.load = arrival.load;
    }

    const std::shared_ptr<const Stage> added =
        now || earlier == nullptr || waiting
            ? now
            : make_stage(arrival.load, {stage->handles.begin(), stage->handles.end()},
                         stage->claims, stage->version);
    successions_.reserve(successions_.size() + 1);
    if (added) later_.push_back(added);
    successions_.push_back(std::move(next));
    outgoing_ = stage;
    keep_in_reach(later_, [](const auto& known) { return known->load; });
    keep_in_reach(successions_, [](const Succession& known) { return known.load; });
}

void Placement::inherit(const Placement& earlier, std::span<const std::size_t> olds) {
    const Succession* const waiting = earlier.succession();
    if (waiting == nullptr || waiting->due) return;
    const Stage& heirs = *waiting->stage;
    const bool has_come = heirs.version.loaded && heirs.version.digest == source_.digest;
    std::vector<Entity> handles(olds.size());
    std::vector<Claim> claims(olds.size());
    for (std::size_t entity = 0; entity != olds.size(); ++entity) {
        if (has_come) {
            handles[entity] = heirs.version.loaded->handles[entity];
        } else if (olds[entity] != no_entity) {
            handles[entity] = heirs.handles[olds[entity]];
            claims[entity] = heirs.claim(olds[entity]);
        } else {
            handles[entity] = never_alive(entity);
        }
    }
    successions_.push_back({first_->load,
                            make_stage(first_->load, std::move(handles), std::move(claims),
                                       has_come ? Version{} : heirs.version),
                            waiting->awaited});
}

const Placement::Succession* Placement::succession() const noexcept {
    for (auto known = successions_.rbegin(); known != successions_.rend(); ++known) {
        if (history_->includes(known->load)) return known->stage ? &*known : nullptr;
    }
    return nullptr;
}

void Placement::settle(const BoundBackend& source) const {
    if (!history_) return;
    const std::lock_guard held{history_->lock};
    const Succession* const next = succession();
    if (next == nullptr || next->awaited.empty()) return;
    // It goes on from the witness, and round to those before it, which a restore may have revived.
    const std::size_t count = next->awaited.size();
    std::size_t dead = 0;
    for (; dead != count && !source.alive(next->awaited[next->witness]); ++dead)
        next->witness = (next->witness + 1) % count;
    next->due = dead == count;
}

void Placement::settle_for_good(const BoundBackend& target) const {
    if (!history_) return;
    const std::lock_guard held{history_->lock};
    settle(target);
    const Succession* const next = succession();
    if (next == nullptr || next->awaited.empty() || !next->due) return;
    // It counts as a load, so that a restore takes it back.
    Succession lasting = {history_->advance(), next->stage, {}, {}, true};
    next->due = false;
    successions_.push_back(std::move(lasting));
    keep_in_reach(successions_, [](const Succession& known) { return known.load; });
}

std::shared_ptr<const Placement::Stage> Placement::make_stage(LoadHistory::Load load,
                                                              std::vector<Entity> handles,
                                                              std::vector<Claim> claims,
                                                              Version version) {
    const auto stage = std::make_shared<Stage>(Stage{load});
    stage->claims = std::move(claims);
    stage->version = std::move(version);
    std::vector<Entity>& both = stage->storage = std::move(handles);
    const std::size_t count = both.size();
    for (std::size_t entity = 0; entity != count; ++entity) {
        if (const Entity handle = both[entity]; handle && stage->claims[entity] == Claim::sure)
            both.push_back(handle);
    }
    stage->handles = std::span{both}.first(count);
    stage->entities = std::span{both}.subspan(count);
    return stage;
}

} // namespace ontic::detail::io

#include "placement.hpp"

#include "backend/id_record.hpp"
#include "binary.hpp"
#include "binary_frame.hpp"
#include "matching.hpp"
#include "packing.hpp"

#include <ontic/core/mix.hpp>

#include <algorithm>
#include <mutex>

namespace ontic::detail::io {

namespace {

Context* context_of(const Reading& reading, void* backend) {
    return reading.context != nullptr ? reading.context(backend) : nullptr;
}

LoadHistory::Load last_load(const LoadHistory::Pointer& history) noexcept {
    const LoadHistory::Mark mark = LoadHistory::capture(history);
    return mark ? *mark : 0;
}

} // namespace

std::uint64_t digest_of(Bytes file) noexcept {
    if (file.size() < checksum_size) return 0;
    // A binary file ends in the checksum of the rest.
    const std::uint64_t end = load_bits(file.last(checksum_size).data(), checksum_size);
    return looks_binary(file) ? end : combine(checksum(file), end);
}

Placement::Placement(const Target& target, std::uint64_t digest)
    : address_(target.backend), digest_(digest), first_(std::make_shared<Stage>()) {
    if (target.reading().make_context == nullptr) return;
    LoadHistory::Pointer& history =
        ContextAccess::loads(*target.reading().make_context(target.backend));
    if (!history) history = LoadHistory::Pointer::make();
    history_ = history;
    first_->load = history_->advance();
}

Placement::~Placement() {
    if (!enlisted_) return;
    const std::lock_guard held{history_->lock};
    std::erase(history_->followers, this);
}

void Placement::enlist(std::size_t entities) {
    if (!history_) return;
    ids_.resize(entities);
    const std::lock_guard held{history_->lock};
    history_->followers.push_back(this);
    enlisted_ = true;
}

Result<LoadReport> Placement::build(Job& job, std::uint64_t digest, bool watched) {
    const Target& target = job.loader.target;
    const Node& root = job.document->root;
    const auto placement = std::make_shared<Placement>(target, digest);
    if (watched || root.find("prefabs") != nullptr) placement->enlist(job.outline.size);
    const bool saved_game = is_saved_game(*job.document, job.outline);
    std::optional<LoadReport> report;
    // What observers queue waits until the others have followed.
    const Result<void> built = target.writing->as_steps(target.backend, [&] {
        return job.build(!watched).transform([&](LoadReport made) {
            attach(placement, target, report.emplace(std::move(made)));
            if (placement->history_ && saved_game)
                placement->lead(root.find("next_id") != nullptr, target);
        });
    });
    if (!built) return built.error();
    return *std::move(report);
}

void Placement::lead(bool lasting_ids, const Target& target) const {
    const Arrival arrival = {*loaded_, first_->load, digest_, lasting_ids};
    const std::lock_guard held{history_->lock};
    for (Placement* follower : history_->followers) {
        // The load has happened. One that lacks the memory to follow keeps its dead handles.
        if (follower != this)
            static_cast<void>(catch_bad_alloc([&] { follower->follow(arrival, target); }));
    }
}

std::shared_ptr<Placement> Placement::succeed(const Placement& earlier, const Target& target,
                                              std::uint64_t digest,
                                              std::span<const std::size_t> olds) {
    const std::shared_ptr<const Stage> stage = earlier.present();
    auto next = std::make_shared<Placement>(target, digest);
    next->enlist(olds.size());
    if (!next->history_) return next;
    const std::lock_guard held{next->history_->lock};
    const auto renumbered = [&]<class T>(const std::vector<T>& values) {
        std::vector<T> moved(values.empty() ? 0 : olds.size());
        for (std::size_t entity = 0; entity != moved.size(); ++entity) {
            if (olds[entity] != no_entity) moved[entity] = values[olds[entity]];
        }
        return moved;
    };
    next->first_->claims = renumbered(stage->claims);
    if (!earlier.ids_.empty()) next->ids_ = renumbered(earlier.ids_);
    for (const Save& save : earlier.saves_) {
        next->saves_.push_back({save.digest, save.after, renumbered(save.claims)});
        next->saves_.back().claims.resize(olds.size());
    }
    // So that `attach` needs no memory.
    if (!stage->claims.empty()) next->first_->storage.reserve(olds.size());
    return next;
}

void Placement::attach(std::shared_ptr<Placement> placement, const Target& target,
                       LoadReport& report) noexcept {
    const Loaded& loaded = *report.loaded_;
    Stage& stage = *placement->first_;
    stage.handles = loaded.handles;
    for (std::size_t entity = 0; entity != stage.claims.size(); ++entity) {
        if (stage.claims[entity] == Claim::sure && stage.handles[entity])
            stage.storage.push_back(stage.handles[entity]);
    }
    stage.entities = !stage.claims.empty() ? stage.storage
                     : loaded.living       ? *loaded.living
                                           : loaded.handles;
    placement->loaded_ = report.loaded_;
    if (placement->enlisted_) {
        const std::lock_guard held{placement->history_->lock};
        // Without memory, that waits for the next save.
        static_cast<void>(catch_bad_alloc(
            [&] { placement->note_ids(*context_of(target.reading(), target.backend), stage); }));
    }
    report.placement_ = std::move(placement);
}

bool Placement::is_in(const Target& target) const {
    if (!history_) return target.backend == address_;
    Context* const context = context_of(target.reading(), target.backend);
    return context != nullptr && ContextAccess::loads(*context) == history_;
}

std::shared_ptr<const Placement::Stage> Placement::present() const noexcept {
    if (!history_) return first_;
    const std::lock_guard held{history_->lock};
    for (auto stage = later_.rbegin(); stage != later_.rend(); ++stage) {
        if (history_->includes((*stage)->load)) return *stage;
    }
    return history_->includes(first_->load) ? first_ : nullptr;
}

const Placement::Save* Placement::find_save(std::uint64_t digest) const noexcept {
    const auto found = std::ranges::find(saves_, digest, &Save::digest);
    return found != saves_.end() ? &*found : nullptr;
}

bool Placement::has_just_saved(std::uint64_t digest) const {
    if (!history_) return false;
    const std::lock_guard held{history_->lock};
    const Save* const save = find_save(digest);
    return save != nullptr && save->after == last_load(history_);
}

std::vector<bool> Placement::in_reach(std::span<const Placement* const> placements) {
    std::vector<LoadHistory::Load> loads;
    for (const Placement* placement : placements) loads.push_back(placement->first_->load);
    if (const LoadHistory::Pointer& history = placements[0]->history_)
        return history->in_reach(loads);
    std::vector<bool> reached(loads.size());
    reached.back() = true;
    return reached;
}

void Placement::note_ids(Context& context, const Stage& stage) {
    const LastingIds& lasting = ContextAccess::ids(context);
    const std::lock_guard held{lasting.lock};
    const IdRecord* const record = lasting.ids.record.get();
    for (std::size_t entity = 0; record != nullptr && entity != ids_.size(); ++entity) {
        const Entity handle = stage.handles[entity];
        const auto run = handle ? record->pairs.from_handle(handle.bits()) : std::nullopt;
        if (!run) continue;
        const SavedId id = record->id_for(run->number);
        ids_[entity] = id.name.empty() ? std::to_string(id.number) : std::string{id.name};
    }
}

void Placement::note_save(const Reading& reading, void* backend, Bytes file) {
    Context* const context = context_of(reading, backend);
    if (context == nullptr || !ContextAccess::loads(*context)) return;
    LoadHistory& history = *ContextAccess::loads(*context);
    const std::lock_guard held{history.lock};
    const std::uint64_t digest = history.followers.empty() ? 0 : digest_of(file);
    for (Placement* follower : history.followers) {
        const std::shared_ptr<const Stage> stage =
            follower->loaded_ ? follower->present() : nullptr;
        if (!stage) continue;
        follower->note_ids(*context, *stage);
        Save save = {digest, last_load(ContextAccess::loads(*context)),
                     std::vector<std::optional<Claim>>(stage->handles.size())};
        for (std::size_t entity = 0; entity != save.claims.size(); ++entity) {
            if (stage->claim(entity) == Claim::lost ||
                reading.alive(backend, stage->handles[entity]))
                save.claims[entity] = stage->claim(entity);
        }
        std::vector<Save>& saves = follower->saves_;
        std::erase_if(saves, [&](const Save& known) { return known.digest == digest; });
        if (saves.size() == most_saves) saves.erase(saves.begin());
        saves.push_back(std::move(save));
    }
}

void Placement::follow(const Arrival& arrival, const Target& target) {
    const std::shared_ptr<const Stage> stage = loaded_ ? present() : nullptr;
    if (!stage) return;
    const auto alive = [&](Entity entity) { return target.alive(entity); };
    const bool cleared = std::ranges::none_of(stage->handles, alive);
    const Save* const save = find_save(arrival.digest);
    // It is a second instance of the same file.
    if (!cleared && save == nullptr && arrival.digest == digest_) return;

    std::vector<Entity> handles(stage->handles.begin(), stage->handles.end());
    std::vector<Claim> claims(handles.size());
    bool changed = false;
    for (std::size_t entity = 0; entity != handles.size(); ++entity) {
        Claim& claim = claims[entity] = stage->claim(entity);
        if (!handles[entity] || alive(handles[entity])) continue;
        const std::string& id = ids_[entity];
        const std::optional<std::size_t> namesake =
            id.empty() ? std::nullopt : arrival.loaded.ids.find(0, id);
        const Entity successor = namesake ? arrival.loaded.handles[*namesake] : Entity{};
        const bool named = !id.empty() && !SavedId::of(id).name.empty();
        if (save != nullptr) {
            claim = save->claims[entity].value_or(Claim::sure);
            if (successor && save->claims[entity] && claim != Claim::lost)
                handles[entity] = successor;
        } else if (named && successor) {
            claim = Claim::by_name;
            handles[entity] = successor;
        } else if (cleared) {
            // A save that keeps ids, and lacks this one, doesn't have the entity.
            claim = arrival.lasting_ids && !id.empty() && !successor ? Claim::sure : Claim::lost;
        }
        changed =
            changed || claim != stage->claim(entity) || handles[entity] != stage->handles[entity];
    }
    if (changed) add_stage(arrival.load, std::move(handles), std::move(claims));
}

void Placement::add_stage(LoadHistory::Load load, std::vector<Entity> handles,
                          std::vector<Claim> claims) {
    const auto stage = std::make_shared<Stage>(Stage{load});
    stage->claims = std::move(claims);
    std::vector<Entity>& both = stage->storage = std::move(handles);
    const std::size_t count = both.size();
    for (std::size_t entity = 0; entity != count; ++entity) {
        if (const Entity handle = both[entity]; handle && stage->claims[entity] == Claim::sure)
            both.push_back(handle);
    }
    stage->handles = std::span{both}.first(count);
    stage->entities = std::span{both}.subspan(count);
    later_.push_back(stage);

    std::vector<LoadHistory::Load> loads;
    for (const auto& known : later_) loads.push_back(known->load);
    const std::vector<bool> needed = history_->in_reach(loads);
    for (std::size_t i = 0; i != needed.size(); ++i) {
        if (!needed[i]) later_[i].reset();
    }
    std::erase(later_, nullptr);
}

} // namespace ontic::detail::io

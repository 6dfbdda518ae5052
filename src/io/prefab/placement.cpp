#include "placement.hpp"

#include "backend/id_record.hpp"
#include "io/save/entity_ids.hpp"
#include "matching.hpp"
#include "platform/files.hpp"

#include <algorithm>
#include <mutex>

namespace ontic::detail::io {

namespace {

Context* context_of(const BoundBackend& source) { return source.context(); }

LoadHistory::Load last_load(const LoadHistory::Pointer& history) noexcept {
    const LoadHistory::Mark mark = LoadHistory::capture(history);
    return mark ? *mark : 0;
}

template <class T>
std::vector<T> renumbered(const std::vector<T>& values, std::span<const std::size_t> olds) {
    std::vector<T> moved(olds.size());
    for (std::size_t entity = 0; !values.empty() && entity != moved.size(); ++entity) {
        if (olds[entity] != no_entity) moved[entity] = values[olds[entity]];
    }
    return moved;
}

} // namespace

Placement::Placement(const BoundBackend& target, Source source)
    : address_(target.backend), source_(std::move(source)), first_(std::make_shared<Stage>()) {
    if (target.functions->make_context == nullptr) return;
    LoadHistory::Pointer& history =
        ContextAccess::loads(*target.functions->make_context(target.backend));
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

Result<LoadReport> Placement::build(PendingLoad& pending, Source source) {
    const bool watched = source.watched;
    const BoundBackend& target = pending.loader.target;
    const Node& root = pending.document->root;
    const auto placement = std::make_shared<Placement>(target, std::move(source));
    if (watched || root.find("prefabs") != nullptr) placement->enlist(pending.outline.size);
    const bool saved_game = is_saved_game(*pending.document, pending.outline);
    std::optional<LoadReport> report;
    // What observers queue waits until the others have followed.
    const Result<void> built = target.functions->as_steps(target.backend, [&] {
        return pending.build(!watched).transform([&](LoadReport made) {
            attach(placement, target, report.emplace(std::move(made)));
            placement->lead({placement->loaded_, placement->first_->load, placement->source_,
                             saved_game, root.find("next_id") != nullptr},
                            target);
        });
    });
    if (!built) return built.error();
    return *std::move(report);
}

void Placement::lead(const Arrival& arrival, const BoundBackend& target) const {
    if (!history_) return;
    const std::lock_guard held{history_->lock};
    for (Placement* follower : history_->followers) {
        // The load has happened. One that lacks the memory to follow keeps its dead handles.
        if (follower != this)
            static_cast<void>(catch_bad_alloc([&] { follower->follow(arrival, target); }));
    }
}

std::shared_ptr<Placement> Placement::succeed(const Placement& earlier, const BoundBackend& target,
                                              std::uint64_t digest,
                                              std::span<const std::size_t> olds, bool sure) {
    const std::shared_ptr<const Stage> stage = earlier.present();
    auto next = std::make_shared<Placement>(target, Source{digest, earlier.source_.path, true});
    next->enlist(olds.size());
    if (!next->history_) return next;
    const std::lock_guard held{next->history_->lock};
    if (!sure && !stage->claims.empty()) {
        next->first_->claims = renumbered(stage->claims, olds);
        next->first_->storage.reserve(olds.size()); // so that `attach` needs no memory
    }
    // Where no entity is known again, an earlier save says nothing of the file.
    if (std::ranges::count(olds, no_entity) == std::ssize(olds)) return next;
    next->ids_ = renumbered(earlier.ids_, olds);
    const Ids* last = nullptr;
    for (const Save& save : earlier.saves_) {
        auto ids = std::exchange(last, save.ids.get()) == save.ids.get()
                       ? next->saves_.back().ids
                       : std::make_shared<const Ids>(renumbered(*save.ids, olds));
        next->saves_.push_back(
            {save.digest, save.after, renumbered(save.claims, olds), std::move(ids)});
    }
    next->inherit(earlier, olds);
    return next;
}

void Placement::attach(std::shared_ptr<Placement> placement, const BoundBackend& target,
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
        static_cast<void>(
            catch_bad_alloc([&] { placement->note_ids(*context_of(target), stage); }));
    }
    report.placement_ = std::move(placement);
}

bool Placement::is_in(const BoundBackend& target) const {
    if (!history_) return target.backend == address_;
    Context* const context = context_of(target);
    return context != nullptr && ContextAccess::loads(*context) == history_;
}

std::shared_ptr<const Placement::Stage> Placement::present() const noexcept {
    if (!history_) return first_;
    const std::lock_guard held{history_->lock};
    if (const Succession* next = succession(); next != nullptr && next->due) return next->stage;
    for (auto stage = later_.rbegin(); stage != later_.rend(); ++stage) {
        if (history_->includes((*stage)->load)) return *stage;
    }
    return history_->includes(first_->load) ? first_ : nullptr;
}

const Placement::Save* Placement::find_save(std::uint64_t digest) const noexcept {
    const auto found = std::ranges::find(saves_, digest, &Save::digest);
    return found != saves_.end() ? &*found : nullptr;
}

std::optional<std::unordered_map<std::string, std::size_t>>
Placement::own_save(std::uint64_t digest) const {
    if (!history_) return std::nullopt;
    const std::lock_guard held{history_->lock};
    const Save* const save = find_save(digest);
    if (save == nullptr || save->after < first_->load || !history_->includes(save->after))
        return std::nullopt;
    std::unordered_map<std::string, std::size_t> entities;
    for (std::size_t entity = 0; entity != save->claims.size(); ++entity) {
        if (save->claims[entity].value_or(Claim::lost) != Claim::lost)
            entities.emplace((*save->ids)[entity], entity);
    }
    return entities;
}

std::shared_ptr<LiveObjects> Placement::objects_of(std::uint64_t digest) const {
    if (!history_) return nullptr;
    const std::lock_guard held{history_->lock};
    const Save* const save = find_save(digest);
    return save != nullptr ? save->objects : nullptr;
}

std::optional<std::string> Placement::take_written() const {
    if (!history_) return std::nullopt;
    const std::lock_guard held{history_->lock};
    return std::exchange(written_, std::nullopt);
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
        if (is_wish(id)) continue;
        ids_[entity] = id.name.empty() ? std::to_string(id.number) : std::string{id.name};
    }
}

void Placement::note_save(const BoundBackend& source, std::uint64_t digest,
                          const std::shared_ptr<LiveObjects>& objects) {
    Context* const context = context_of(source);
    if (context == nullptr || !ContextAccess::loads(*context)) return;
    LoadHistory& history = *ContextAccess::loads(*context);
    const std::lock_guard held{history.lock};
    for (Placement* follower : history.followers) {
        follower->settle(source);
        const std::shared_ptr<const Stage> stage =
            follower->loaded_ ? follower->present() : nullptr;
        if (!stage) continue;
        follower->note_ids(*context, *stage);
        std::vector<Save>& saves = follower->saves_;
        const bool same_ids = !saves.empty() && *saves.back().ids == follower->ids_;
        Save save = {digest, last_load(ContextAccess::loads(*context)),
                     std::vector<std::optional<Claim>>(stage->handles.size()),
                     same_ids ? saves.back().ids : std::make_shared<const Ids>(follower->ids_)};
        for (std::size_t entity = 0; entity != save.claims.size(); ++entity) {
            if (stage->claim(entity) == Claim::lost || source.alive(stage->handles[entity]))
                save.claims[entity] = stage->claim(entity);
        }
        if (follower->source_.watched) save.objects = objects;
        std::erase_if(saves, [&](const Save& known) { return known.digest == digest; });
        if (saves.size() == most_saves) saves.erase(saves.begin());
        saves.push_back(std::move(save));
    }
}

void Placement::note_written(const BoundBackend& source,
                             const std::filesystem::path& path) noexcept {
    Context* const context = context_of(source);
    if (context == nullptr || !ContextAccess::loads(*context)) return;
    LoadHistory& history = *ContextAccess::loads(*context);
    const std::lock_guard held{history.lock};
    for (const Placement* follower : history.followers) {
        std::error_code unknown;
        if (!follower->source_.watched || !follower->loaded_ || !follower->present() ||
            !std::filesystem::equivalent(path, follower->source_.path, unknown))
            continue;
        // Without memory, the Watch goes by what it finds in the file.
        static_cast<void>(catch_bad_alloc([&] {
            if (Result<std::string> file = read_file(path, ~std::size_t{0}))
                follower->written_ = std::move(*file);
        }));
    }
}

} // namespace ontic::detail::io

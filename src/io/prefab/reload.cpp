#include "reload.hpp"

#include "backend/id_record.hpp"
#include "entity_editor.hpp"
#include "io/load/roles.hpp"
#include "io/load/settings.hpp"
#include "io/save/entity_ids.hpp"
#include "io/unknown/keep.hpp"
#include "matching.hpp"
#include "placement.hpp"
#include "relink.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

// Both files are read into values, and what differs between those is what the edit has changed. So
// a renamed key, a value that moves into a prefab, or a default that is spelt out changes nothing.

namespace ontic::detail::io {

namespace {

/// Gives the loader the objects that are alive of a later load of its document, or else none.
void take_objects(Loader& loader, const LiveObjects* later) {
    const std::vector<FileObject> all = later != nullptr ? later->all() : std::vector<FileObject>{};
    loader.decoder.objects.live->clear();
    for (const FileObject& object : all) loader.decoder.objects.live->remember(object);
}

class Reloader {
public:
    Reloader(PendingLoad& before, PendingLoad& after, const Placement::Stage& stage)
        : before_(before.loader), after_(after.loader), target_(after.loader.target), stage_(stage),
          patcher_(*after.document, target_.ids()), old_settings_(target_), settings_(target_),
          named_(after.object_uses.keys) {
        patcher_.same_by_name = before.object_uses.digest == after.object_uses.digest;
        patcher_.file_object = [this](const void* address, const Type& type) {
            const FileObject* fresh = after_.decoder.objects.at(address, type);
            return fresh != nullptr ? fresh : before_.decoder.objects.at(address, type);
        };
    }

    /// Finds which entity is which, and changes nothing.
    Result<void> match() {
        // The entities that have taken the place of the file's have objects of their own.
        if (!std::ranges::equal(stage_.handles, before_.handles))
            take_objects(before_, stage_.version.loaded ? nullptr : stage_.version.objects.get());
        std::ranges::copy(stage_.handles, before_.handles.begin());
        after_.prepare();
        keep_objects();
        if (stage_.version.loaded) return untold("another version of the file");
        Matching matching =
            match_files(before_.document, before_.outline, after_.document, after_.outline);
        matches_ = std::move(matching.olds);
        if (matching.doubtful != no_entity) return doubt(matching.doubtful, matching.renumbered);
        keep_handles();
        drop_orphans();
        compare_meanings();
        if (Result<void> sure = check_claims(); !sure) return sure;
        return matching.renumbered ? check_references() : Result<void>{};
    }

    [[nodiscard]] const Settings& settings() const noexcept { return settings_; }
    [[nodiscard]] std::span<const std::size_t> matches() const noexcept { return matches_; }

    Result<void> apply(Undo& undo) {
        if (!old_settings_.gather(before_.document, before_.decoder, true))
            return before_.decoder.error();
        const std::vector<Entity> present = after_.handles;
        Result<void> done = after_.spawn(undo);
        if (done) guard_links(before_, after_, undo);
        for (const FileObject& object : objects_) {
            if (done) done = edit(object, undo);
        }
        for (std::size_t entity = 0; done && entity != matches_.size(); ++entity)
            done = edit(entity, undo);
        if (done) done = located(after_.document.root, relink(before_, after_, undo, edited_));
        for (auto& [entity, editor] : erasing_) {
            if (done) done = located(statement(entity), editor->finish(undo));
        }
        if (done) done = apply_settings(undo);
        for (std::size_t entity = 0; entity != matches_.size(); ++entity) {
            if (matches_[entity] != no_entity || after_.plans[entity].dropped) continue;
            edited_.erase(after_.handles[entity]);
            if (!present[entity]) ++outcome.spawned;
        }
        outcome.edited = edited_.size();
        return done;
    }

    /// What can't be taken back, and so comes last.
    void remove_the_rest() {
        for (const auto& [key, setting] : stale_) {
            if (!setting->is_resource) target_.remove(*setting->type, setting->owner);
        }
        const auto goes = [&](std::size_t old) {
            return !kept_[old] && target_.alive(before_.handles[old]);
        };
        for (std::size_t old = 0; old != kept_.size(); ++old)
            outcome.destroyed += goes(old) ? 1U : 0U;
        for (std::size_t old = 0; old != kept_.size(); ++old) {
            if (goes(old)) target_.functions->remove(target_.backend, before_.handles[old]);
        }
    }

    Reload outcome = {.reloaded = true};

private:
    using Key = std::pair<const SingleType*, OwnerId>;

    [[nodiscard]] Result<void> located(const Node& at, const Result<void>& result) const {
        return result ? result
                      : after_.document.fault(at, result.error().message(), result.error().code());
    }

    static Layers layers(const Loader& loader, std::size_t entity) noexcept {
        return loader.outline.layers_of(loader.outline.stretches[entity]);
    }
    [[nodiscard]] const Node& statement(std::size_t entity) const noexcept {
        return *layers(after_, entity).back().node;
    }

    [[nodiscard]] Error doubt(std::size_t entity, bool renumbered) const {
        return after_.document.fault(
            statement(entity),
            renumbered
                ? "can't tell which of the running entities this is, since the file's ids were "
                  "numbered anew; edit a level by loading it and saving it again, which keeps its "
                  "ids; for now, destroy the entities and load the file again"
                : "can't tell which of the running entities this is; undo the edit, give ids to "
                  "the entities of its kind, and then make it again");
    }

    [[nodiscard]] Error untold(std::string_view what) const {
        return after_.document.fault(
            0, {},
            joined({what, " has taken the place of the file's entities, so there is no telling "
                          "which is which; destroy the entities and load the file again"}),
            ErrorCode::invalid_argument);
    }

    /// Fails if the edit concerns an entity that may have been replaced by a stranger.
    [[nodiscard]] Result<void> check_claims() const {
        std::vector<bool> untouched(kept_.size());
        for (std::size_t entity = 0; !stage_.claims.empty() && entity != matches_.size();
             ++entity) {
            if (matches_[entity] != no_entity) untouched[matches_[entity]] = says_the_same(entity);
        }
        for (std::size_t old = 0; old != stage_.claims.size(); ++old) {
            if (stage_.claims[old] == Placement::Claim::lost ||
                (stage_.claims[old] == Placement::Claim::by_name && !untouched[old] &&
                 target_.alive(before_.handles[old]))) {
                return untold("a save that this run hasn't made");
            }
        }
        return {};
    }

    /// Where ids were numbered anew, a statement may be equal to an earlier one only because what
    /// it refers to has another's number.
    Result<void> check_references() {
        for (std::size_t entity = 0; !means_the_same_ && entity != matches_.size(); ++entity) {
            if (matches_[entity] == no_entity ||
                content_of(after_.outline, entity) != content_of(before_.outline, matches_[entity]))
                continue;
            std::vector<std::size_t> then;
            std::vector<std::size_t> now;
            before_.decoder.references.found = &then;
            after_.decoder.references.found = &now;
            const Guard quiet{[&] {
                before_.decoder.references.found = after_.decoder.references.found = nullptr;
            }};
            if (const auto read = editor_for(entity); !read) return read.error();
            if (!std::ranges::equal(then, now, {}, {},
                                    [&](std::size_t to) { return matches_[to]; }))
                return doubt(entity, true);
        }
        return {};
    }

    void keep_handles() {
        const bool fixed_kinds = target_.functions->fixed_kinds;
        kept_.resize(before_.handles.size());
        for (std::size_t entity = 0; entity != matches_.size(); ++entity) {
            std::size_t& old = matches_[entity];
            const Loader::Plan& plan = after_.plans[entity];
            if (old != no_entity && (plan.dropped || before_.plans[old].dropped ||
                                     (fixed_kinds && plan.kind != before_.plans[old].kind))) {
                old = no_entity;
            }
            if (old != no_entity) {
                after_.handles[entity] = before_.handles[old];
                kept_[old] = true;
            }
        }
    }

    /// A name means the same object in both files, if the game still has that. Any other is made
    /// anew, and if the edit concerns objects at all, each of the file's pointers to it is set.
    void keep_objects() {
        objects_ = before_.decoder.objects.live->all();
        std::erase_if(objects_,
                      [&](const FileObject& object) { return !named_.contains(object.key); });
        after_.decoder.objects.live->clear();
        for (const FileObject& object : objects_) after_.decoder.objects.live->remember(object);
    }

    /// What is new below an entity that the game has destroyed would have gone with it.
    void drop_orphans() {
        std::unordered_multimap<std::size_t, std::size_t> new_children;
        std::vector<std::size_t> gone;
        for (const Outline::Link& link : after_.links()) {
            if (matches_[link.child] != no_entity) continue;
            new_children.emplace(link.parent, link.child);
            if (matches_[link.parent] != no_entity && !target_.alive(after_.handles[link.parent]))
                gone.push_back(link.child);
        }
        while (!gone.empty()) {
            const auto [first, end] = new_children.equal_range(gone.back());
            after_.plans[gone.back()].dropped = true;
            gone.pop_back();
            for (auto child = first; child != end; ++child) gone.push_back(child->second);
        }
    }

    void compare_meanings() {
        const auto stays = [&](std::string_view key) {
            const Node* was = before_.document.root.find(key);
            const Node* is = after_.document.root.find(key);
            return was == nullptr || is == nullptr ? was == is : equivalent(*was, *is);
        };
        means_the_same_ = stays("versions") && stays("origins") && patcher_.same_by_name;
        const auto id_in = [&](const Loader& loader, std::size_t entity) {
            const Node* id =
                entity != no_entity ? loader.outline.stretches[entity].id.node : nullptr;
            return id != nullptr ? id_text(*id) : std::nullopt;
        };
        // An id may now stand for another entity.
        for (std::size_t entity = 0; means_the_same_ && entity != matches_.size(); ++entity)
            means_the_same_ = id_in(after_, entity) == id_in(before_, matches_[entity]);
        for (std::size_t old = 0; old != kept_.size(); ++old)
            means_the_same_ = means_the_same_ && (kept_[old] || !id_in(before_, old));
    }

    [[nodiscard]] bool says_the_same(std::size_t entity) const {
        const auto alike = [](const Layer& a, const Layer& b) {
            return (a.scope == 0) == (b.scope == 0) && identical(*a.node, *b.node);
        };
        return std::ranges::equal(layers(before_, matches_[entity]), layers(after_, entity), alike);
    }

    Result<std::unique_ptr<EntityEditor>> editor_for(std::size_t entity) {
        StagedEntity old;
        StagedEntity fresh;
        if (!read_staged(target_, before_.decoder, layers(before_, matches_[entity]), old))
            return before_.decoder.error();
        if (!read_staged(target_, after_.decoder, layers(after_, entity), fresh))
            return after_.decoder.error();
        return std::make_unique<EntityEditor>(target_, after_.handles[entity], std::move(old),
                                              std::move(fresh), patcher_);
    }

    Result<void> edit(std::size_t entity, Undo& undo) {
        const Entity handle = after_.handles[entity];
        if (matches_[entity] == no_entity || !target_.alive(handle) ||
            stage_.claim(matches_[entity]) != Placement::Claim::sure ||
            (means_the_same_ && says_the_same(entity)))
            return {};
        Result<std::unique_ptr<EntityEditor>> editor = editor_for(entity);
        if (!editor) return editor.error();
        if ((*editor)->differs()) edited_.insert(handle);
        Result<void> done = (*editor)->begin(undo);
        if (done && (*editor)->erases_for_good()) {
            erasing_.emplace_back(entity, std::move(*editor));
        } else if (done) {
            done = (*editor)->finish(undo);
        }
        return located(statement(entity), done);
    }

    /// It is edited where it is, so every pointer to it sees the change.
    Result<void> edit(const FileObject& object, Undo& undo) {
        const Node* const old = old_objects_.find(object.key.first);
        const Node* const fresh = new_objects_.find(object.key.first);
        if (means_the_same_ || old == nullptr || fresh == nullptr) return {};
        ValueBuffer was;
        ValueBuffer is;
        if (!before_.decoder.read_object(*object.type, *old, nullptr, was))
            return before_.decoder.error();
        if (!after_.decoder.read_object(*object.type, *fresh, nullptr, is))
            return after_.decoder.error();
        const auto reversal = std::make_shared<Reversal>();
        undo.add([owner = object.owner, reversal] { reversal->run(owner.get()); });
        return located(*fresh, patcher_.patch(*object.type, was.get(), is.get(), object.owner.get(),
                                              *reversal));
    }

    Result<void> apply_settings(Undo& undo) {
        if (!settings_.gather(after_.document, after_.decoder, true)) return after_.decoder.error();
        for (const Setting& old : old_settings_.list)
            stale_.emplace(Key{old.type, old.owner}, &old);
        std::map<Key, const Setting*> wanted;
        for (const Setting& setting : settings_.list) {
            if (!wanted.emplace(Key{setting.type, setting.owner}, &setting).second) continue;
            const auto old = stale_.extract(Key{setting.type, setting.owner});
            if (Result<void> done = edit(old ? old.mapped() : nullptr, setting, undo); !done)
                return done;
        }
        return {};
    }

    /// Without `old`, the whole value is new.
    Result<void> edit(const Setting* old, const Setting& setting, Undo& undo) {
        const Type& type = setting.type->type();
        ValueBuffer was;
        ValueBuffer is;
        if (old != nullptr && !old_settings_.read(*old, before_.decoder, was))
            return before_.decoder.error();
        if (!settings_.read(setting, after_.decoder, is)) return after_.decoder.error();
        if (was && patcher_.same(type, was.get(), is.get())) return {};
        void* live = settings_.find(setting);
        if (live == nullptr) return settings_.store(setting, after_.decoder, undo);
        const auto reversal = std::make_shared<Reversal>();
        const auto tell = [target = target_, single = setting.type] { target.written(*single); };
        undo.add([live, reversal, tell] { reversal->run(live), tell(); });
        const Result<void> done =
            patcher_.patch(type, was ? was.get() : live, is.get(), live, *reversal);
        if (done) tell();
        return located(*setting.node, done);
    }

    Loader& before_;
    Loader& after_;
    const BoundBackend& target_;
    const Placement::Stage& stage_;
    Patcher patcher_;
    Settings old_settings_;
    Settings settings_;
    const std::set<ObjectKey>& named_; ///< The objects that the later file leads to.
    MemberIndex old_objects_{before_.document.root.find("objects")};
    MemberIndex new_objects_{after_.document.root.find("objects")};
    std::vector<FileObject> objects_; ///< Those of the game that both files lead to.
    std::vector<std::size_t> matches_;
    std::vector<bool> kept_;
    bool means_the_same_ = false; ///< Equal statements in the two files give equal values.
    std::unordered_set<Entity> edited_;
    /// The edits whose ends wait for all else that may fail in an entity.
    std::vector<std::pair<std::size_t, std::unique_ptr<EntityEditor>>> erasing_;
    std::map<Key, const Setting*> stale_;
};

/// Gives the loader the handles of a file that the backend has itself saved, and gives each
/// entity's number in the earlier file. One that is in no earlier file has the id that the backend
/// gave it.
std::vector<std::size_t> find_saved(Loader& loader, const Placement::Stage& stage,
                                    const std::unordered_map<std::string, std::size_t>& known) {
    const BoundBackend& target = loader.target;
    const SharedIds ids = ContextAccess::ids(*target.context()).get();
    std::vector<std::size_t> olds(loader.outline.size, no_entity);
    for (std::size_t entity = 0; entity != olds.size(); ++entity) {
        const std::string id = *id_text(*loader.outline.stretches[entity].id.node);
        Entity handle;
        if (const auto old = known.find(id); old != known.end()) {
            olds[entity] = old->second;
            handle = stage.handles[old->second];
        } else if (ids.record) {
            handle = ids.record->entity_with(SavedId::of(id));
        }
        if (!loader.plans[entity].dropped)
            loader.handles[entity] = handle ? handle : never_alive(entity);
    }
    return olds;
}

/// The same for a version of the file that the game has loaded in the place of the earlier one.
std::vector<std::size_t> find_loaded(const Loader& before, Loader& after, const Loaded& loaded) {
    std::ranges::copy(loaded.handles, after.handles.begin());
    Matching matching = match_files(before.document, before.outline, after.document, after.outline);
    if (matching.doubtful != no_entity) std::ranges::fill(matching.olds, no_entity);
    return std::move(matching.olds);
}

} // namespace

bool adopt(Edition& before, Edition& after) {
    Loader& loader = after.pending->loader;
    const Placement& earlier = *Placement::of(before.report);
    const std::shared_ptr<const Placement::Stage> stage = earlier.present();
    const auto own = earlier.own_save(after.digest);
    const bool loaded = stage->version.loaded && stage->version.digest == after.digest;
    if (!own && !loaded) return false;
    loader.prepare();
    // What the backend has saved holds all its unknown data.
    if (const Counted<const UnknownData> data = own ? unknown_data_of(loader.target) : nullptr) {
        for (const auto& load : data->loads) after.pending->unknown_files.push_back(load.first);
        if (auto objects = earlier.objects_of(after.digest))
            loader.decoder.objects.live = std::move(objects);
    }
    if (loaded) {
        after.pending->unknown_files.push_back(stage->version.unknown_file);
        take_objects(loader, stage->version.objects.get());
    }
    const std::vector<std::size_t> olds =
        loaded ? find_loaded(before.pending->loader, loader, *stage->version.loaded)
               : find_saved(loader, *stage, *own);
    std::shared_ptr<Placement> placement =
        Placement::succeed(earlier, loader.target, after.digest, olds, true);
    after.report = after.pending->finish(after.pending->start_report(), false);
    Placement::attach(std::move(placement), loader.target, after.report);
    return true;
}

Result<Reload> reload(Edition& before, Edition& after) {
    const BoundBackend& target = after.pending->loader.target;
    Result<void> sound = after.pending->check_edit_of(*before.pending);
    if (sound) sound = check_roles(target, *after.pending->document);
    if (!sound) return sound.error();
    const Placement& earlier = *Placement::of(before.report);
    const std::shared_ptr<const Placement::Stage> stage = earlier.present();
    Reload outcome;
    const Result<void> done = target.functions->as_steps(target.backend, [&]() -> Result<void> {
        const Guard done_with{[&] {
            before.pending->loader.decoder.objects.discard();
            after.pending->loader.decoder.objects.discard();
        }};
        Reloader reloader{*before.pending, *after.pending, *stage};
        if (Result<void> matched = reloader.match(); !matched) return matched;
        std::shared_ptr<Placement> placement =
            Placement::succeed(earlier, target, after.digest, reloader.matches(), false);
        std::vector<std::uint32_t> replaced = before.pending->unknown_files;
        replaced.push_back(stage->version.unknown_file);
        Undo undo;
        Result<void> applied = reloader.apply(undo);
        if (applied) applied = after.pending->keep(reloader.settings(), undo, &replaced);
        if (!applied) return applied;
        after.report = after.pending->finish(after.pending->start_report(), false);
        Placement::attach(std::move(placement), target, after.report);
        undo.commit();
        after.pending->loader.decoder.objects.publish();
        reloader.remove_the_rest();
        outcome = reloader.outcome;
        // A new entity may have the id of one that has gone only now. Without memory, it gets a
        // fresh one.
        if (outcome.spawned != 0 && outcome.destroyed != 0)
            static_cast<void>(catch_bad_alloc(
                [&] { record_ids(after.pending->loader, after.pending->loader.handles); }));
        return {};
    });
    if (!done) return done.error();
    return outcome;
}

} // namespace ontic::detail::io

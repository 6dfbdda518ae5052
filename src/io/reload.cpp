#include "reload.hpp"

#include "entity_editor.hpp"
#include "matching.hpp"
#include "relink.hpp"
#include "settings.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

// Both files are read into values, and what differs between those is what the edit has changed. So
// a renamed key, a value that moves into a prefab, or a default that is spelt out changes nothing.

namespace ontic::detail::io {

namespace {

class Reloader {
public:
    Reloader(Job& before, Job& after)
        : before_(before.loader), after_(after.loader), target_(after.loader.target),
          patcher_(*after.document, target_.backend), old_settings_(target_), settings_(target_),
          matches_(match_entities(before.outline, after.outline)) {}

    Result<void> apply(Undo& undo) {
        if (!old_settings_.gather(before_.document, before_.decoder, true))
            return before_.decoder.error();
        keep_handles();
        drop_orphans();
        compare_meanings();
        Result<void> done = after_.spawn(undo);
        for (std::size_t entity = 0; done && entity != matches_.size(); ++entity)
            done = edit(entity, undo);
        if (done) done = located(after_.document.root, relink(before_, after_, undo, edited_));
        if (done) done = apply_settings(undo);
        for (std::size_t entity = 0; entity != matches_.size(); ++entity) {
            if (matches_[entity] != no_entity || after_.plans[entity].dropped) continue;
            edited_.erase(after_.handles[entity]);
            ++outcome.spawned;
        }
        outcome.edited = edited_.size();
        return done;
    }

    /// What can't be taken back, and so comes last.
    void remove_the_rest() {
        for (const auto& [key, setting] : stale_) {
            if (!setting->is_resource) setting->writing->remove(target_.backend, setting->owner);
        }
        const auto goes = [&](std::size_t old) {
            return !kept_[old] && target_.alive(before_.handles[old]);
        };
        for (std::size_t old = 0; old != kept_.size(); ++old)
            outcome.destroyed += goes(old) ? 1U : 0U;
        for (std::size_t old = 0; old != kept_.size(); ++old) {
            if (goes(old)) target_.writing->remove(target_.backend, before_.handles[old]);
        }
    }

    Reload outcome = {.reloaded = true};

private:
    using Key = std::pair<const SingleType*, OwnerId>;

    [[nodiscard]] Result<void> located(const Node& at, const Result<void>& result) const {
        return result ? result
                      : after_.document.fault(at, result.error().message(), result.error().code());
    }

    void keep_handles() {
        const bool fixed_kinds = target_.reading().fixed_kinds;
        after_.prepare();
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

    /// What is new below an entity that the game has destroyed would have gone with it.
    void drop_orphans() {
        std::unordered_multimap<std::size_t, std::size_t> new_children;
        std::vector<std::size_t> gone;
        for (const Outline::Link& link : after_.outline.links) {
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
        const Node* was = before_.document.root.find("versions");
        const Node* is = after_.document.root.find("versions");
        const auto is_named = [](const Outline::Stretch& stretch) {
            return stretch.id.node != nullptr;
        };
        means_the_same_ = was == nullptr || is == nullptr ? was == is : equivalent(*was, *is);
        for (std::size_t entity = 0; entity != matches_.size(); ++entity) {
            // An id may now stand for another entity.
            if (matches_[entity] == no_entity
                    ? is_named(after_.outline.stretches[entity])
                    : is_named(after_.outline.stretches[entity]) !=
                          is_named(before_.outline.stretches[matches_[entity]]))
                means_the_same_ = false;
        }
        for (std::size_t old = 0; old != kept_.size(); ++old)
            means_the_same_ =
                means_the_same_ && (kept_[old] || !is_named(before_.outline.stretches[old]));
    }

    Result<void> edit(std::size_t entity, Undo& undo) {
        const Entity handle = after_.handles[entity];
        if (matches_[entity] == no_entity || !target_.alive(handle)) return {};
        const Layers was = before_.outline.layers_of(before_.outline.stretches[matches_[entity]]);
        const Layers is = after_.outline.layers_of(after_.outline.stretches[entity]);
        const auto alike = [](const Layer& a, const Layer& b) {
            return (a.scope == 0) == (b.scope == 0) && identical(*a.node, *b.node);
        };
        if (means_the_same_ && std::ranges::equal(was, is, alike)) return {};

        Draft old;
        Draft fresh;
        if (!read_draft(target_, before_.decoder, was, old)) return before_.decoder.error();
        if (!read_draft(target_, after_.decoder, is, fresh)) return after_.decoder.error();
        const Result<bool> differs = edit_entity(target_, handle, old, fresh, patcher_, undo);
        if (!differs) return located(*is.back().node, differs.error());
        if (*differs) edited_.insert(handle);
        return {};
    }

    Result<void> apply_settings(Undo& undo) {
        if (!settings_.gather(after_.document, after_.decoder, true)) return after_.decoder.error();
        for (const Setting& old : old_settings_.list)
            stale_.emplace(Key{old.type, old.owner}, &old);
        std::map<Key, const Setting*> wanted;
        for (const Setting& setting : settings_.list) {
            if (!wanted.emplace(Key{setting.type, setting.owner}, &setting).second) continue;
            const auto old = stale_.extract(Key{setting.type, setting.owner});
            Result<void> done = old ? edit(*old.mapped(), setting, undo)
                                    : settings_.store(setting, after_.decoder, undo);
            if (!done) return done;
        }
        return {};
    }

    Result<void> edit(const Setting& old, const Setting& setting, Undo& undo) {
        const ValueType& type = setting.type->type();
        Box was;
        Box is;
        if (!old_settings_.read(old, before_.decoder, was)) return before_.decoder.error();
        if (!settings_.read(setting, after_.decoder, is)) return after_.decoder.error();
        if (patcher_.same(type, was.get(), is.get())) return {};
        void* live = settings_.find(setting);
        if (live == nullptr) return settings_.store(setting, after_.decoder, undo);
        const Result<const Node*> recorded = patcher_.record(type, live);
        if (!recorded) return located(*setting.node, recorded.error());
        undo.add([this, &type, live, node = *recorded] { patcher_.revert(type, *node, live); });
        return located(*setting.node, patcher_.patch(type, was.get(), is.get(), live));
    }

    Loader& before_;
    Loader& after_;
    const Target& target_;
    Patcher patcher_;
    Settings old_settings_;
    Settings settings_;
    std::vector<std::size_t> matches_;
    std::vector<bool> kept_;
    bool means_the_same_ = false; ///< Equal statements in the two files give equal values.
    std::unordered_set<Entity> edited_;
    std::map<Key, const Setting*> stale_;
};

} // namespace

Result<Reload> reload(Job& before, Job& after, LoadReport& report) {
    const Target& target = after.loader.target;
    Reload outcome;
    const Result<void> done = target.writing->as_steps(target.backend, [&]() -> Result<void> {
        Reloader reloader{before, after};
        Undo undo;
        if (Result<void> applied = reloader.apply(undo); !applied) return applied;
        report = after.finish(after.start_report(), false);
        undo.commit();
        reloader.remove_the_rest();
        outcome = reloader.outcome;
        return {};
    });
    if (!done) return done.error();
    return outcome;
}

} // namespace ontic::detail::io

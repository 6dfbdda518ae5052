#include "pending_load.hpp"
#include "io/aliases.hpp"
#include "io/prefab/matching.hpp"
#include "io/save/entity_ids.hpp"
#include "io/unknown/blank_entities.hpp"
#include "io/unknown/keep.hpp"
#include "load_layout.hpp"
#include "roles.hpp"
#include "settings.hpp"

#include <algorithm>

namespace ontic::detail::io {

Result<BoundBackend> target_of(const AnyBackend& backend) {
    Result<BoundBackend> target = BoundBackend::for_writing(backend);
    if (target && target->in_query())
        return Error{ErrorCode::busy, "a save can't be loaded while a query runs on the backend"};
    return target;
}

PendingLoad::PendingLoad(BoundBackend target, DocumentPointer source, Outline entities, Notes said,
                         const LoadOptions& given)
    : document(std::move(source)), outline(std::move(entities)), notes(std::move(said)),
      options(given), loader(std::move(target), *document, outline, Versions{document->root}) {
    loader.decoder.objects.live = std::make_shared<LiveObjects>();
}

Result<std::unique_ptr<PendingLoad>>
PendingLoad::check(BoundBackend target, DocumentPointer document, const LoadOptions& options) {
    Notes notes{document->name};
    FieldAliases aliases = apply_aliases(*target.schema, *document);
    Result<Outline> outline = outline_of(*document, options.limits);
    if (!outline) return outline.error();
    auto pending = std::make_unique<PendingLoad>(std::move(target), std::move(document),
                                                 std::move(*outline), std::move(notes), options);
    pending->aliases_ = std::move(aliases);
    pending->loader.decoder.object_uses = &pending->object_uses;
    pending->check_versions();
    Result<void> sound = pending->check_prefabs();
    std::vector<std::size_t> referred;
    pending->loader.decoder.references.found = &referred;
    if (sound) sound = pending->loader.check(pending->notes);
    // What a game has saved is put back as it was.
    if (sound && !pending->is_saved())
        sound = check_roles(pending->loader.target, *pending->document);
    if (!sound) return sound.error();

    Decoder& decoder = pending->loader.decoder;
    decoder.notes = &pending->notes;
    Settings settings{pending->loader.target};
    ValueBuffer value;
    decoder.references.found = nullptr; // A scope's list of entities doesn't refer to them.
    if (!settings.gather(*pending->document, decoder, false)) return decoder.error();
    decoder.references.found = &referred;
    if (!std::ranges::all_of(settings.list, [&](const Setting& setting) {
            return settings.read(setting, decoder, value);
        }))
        return decoder.error();
    decoder.notes = nullptr;
    decoder.references.found = nullptr;
    decoder.object_uses = nullptr;
    if (pending->is_saved()) sound = set_blanks_aside(pending->loader, std::move(referred));
    value = {};
    decoder.objects.discard();
    if (sound) sound = pending->check_losses();
    if (sound && !pending->is_saved()) sound = pending->check_upgrades({});
    if (!sound) return sound.error();
    return pending;
}

bool PendingLoad::is_saved() const {
    if (!is_saved_game(*document, outline)) return false;
    // Ids from 0 may be a person's, but only a save lists each of its kinds.
    return document->root.find("next_id") != nullptr ||
           std::ranges::all_of(loader.plans, [&](const Loader::Plan& plan) {
               return plan.kind == nullptr ||
                      std::ranges::any_of(all_names(plan.kind->type->naming), [&](auto name) {
                          return loader.decoder.versions.lists(name);
                      });
           });
}

/// A save may list types that are gone. But a misspelt key would have its values upgraded again.
void PendingLoad::check_versions() {
    const SchemaIndex& schema = *loader.target.schema;
    for (const Node& version : items_of(document->root.find("versions"))) {
        if (schema.version_keys.contains(*version.key) || schema.is_retired(*version.key)) continue;
        Suggestion suggestion{*version.key, 2};
        for (const auto& known : schema.versions) {
            if (!loader.decoder.versions.lists(known.first)) suggestion.consider(known.first);
        }
        if (suggestion.text().empty()) continue;
        std::string subject = "versions";
        append_key(subject, *version.key);
        notes.add(Notes::Cause::not_understood, subject, version.line,
                  [&] { return "nothing has this name" + suggestion.text(); });
    }
}

Result<void> PendingLoad::check_upgrades(const Versions& excused) const {
    const SchemaIndex& schema = *loader.target.schema;
    const auto upgraded = std::ranges::find(notes.list, Notes::Cause::upgraded, &LoadNote::cause);
    if (upgraded == notes.list.end()) return {};
    std::string unlisted;
    for (const auto& known : schema.versions) {
        if (!loader.decoder.versions.lists(known.first))
            unlisted.append(unlisted.empty() ? "" : ", ").append(in_quotes(known.first));
    }
    for (const Node& version : items_of(document->root.find("versions"))) {
        if (unlisted.empty() || version.whole()->bits == 1 || excused.lists(*version.key) ||
            schema.version_keys.contains(*version.key) || schema.is_retired(*version.key))
            continue;
        return document->fault(version, joined({"nothing has this name, and ", upgraded->subject,
                                                " would be upgraded; remove it, or write the one "
                                                "that is meant: ",
                                                unlisted}));
    }
    return {};
}

Result<void> PendingLoad::check_edit_of(const PendingLoad& earlier) const {
    for (const LoadNote& note : notes.list) {
        const auto known = [&](const LoadNote& old) {
            return old.cause == note.cause && old.subject == note.subject &&
                   old.count >= note.count;
        };
        if (note.cause == Notes::Cause::not_understood &&
            std::ranges::none_of(earlier.notes.list, known))
            return Error{ErrorCode::bad_format, note.message};
    }
    return check_upgrades(earlier.loader.decoder.versions);
}

Result<void> PendingLoad::check_prefabs() {
    const Node* prefabs = document->root.find("prefabs");
    if (prefabs == nullptr) return {};
    Prefabs known{*document};
    const Versions& versions = loader.decoder.versions;
    for (const Node& prefab : prefabs->items()) {
        const Node statement = instance_of(*prefab.key, document->nodes);
        const Result<Outline> alone = outline_of(known, statement, options.limits);
        if (!alone) return alone.error();
        Loader instance{loader.target, *document, *alone, versions, &loader.decoder.references};
        instance.decoder.object_uses = &object_uses;
        if (Result<void> sound = instance.check(notes, true); !sound) return sound;
    }
    return {};
}

Result<void> PendingLoad::check_losses() const {
    const bool strict = options.strict || loader.decoder.versions.hand_written();
    const LoadNote* loss = strict ? notes.first_loss() : nullptr;
    return loss != nullptr ? Error{ErrorCode::bad_format, loss->message} : Result<void>{};
}

std::shared_ptr<Loaded> PendingLoad::start_report() const {
    auto loaded = std::make_shared<Loaded>();
    loaded->target = loader.target;
    loaded->limits = options.limits;
    Document& kept = loaded->prefabs;
    kept.name = document->name;
    loaded->objects = loader.decoder.objects.live;
    for (const std::string_view key : {"ontic", "versions", "prefabs", "objects"}) {
        if (key == "objects" && document->root.find("prefabs") == nullptr) continue;
        if (const Node* part = document->root.find(key))
            kept.nodes.add(key, kept.nodes.copy(*part));
    }
    kept.root = kept.nodes.object(0);
    return loaded;
}

Result<void> PendingLoad::keep(const Settings& settings, Undo& undo,
                               const std::vector<std::uint32_t>* replaced) {
    Result<Keeping> keeping = keep_unknown(loader, settings, is_saved(), replaced);
    if (!keeping || !keeping->data) return keeping.transform([](const Keeping&) {});
    if (!aliases_.empty() && keeping->data->loads.contains(keeping->serial)) {
        const auto data = Counted<UnknownData>::make(*keeping->data);
        data->loads[keeping->serial].aliases = aliases_;
        keeping->data = data;
    }
    const BoundBackend& target = loader.target;
    const auto give = [context = target.functions->make_context(target.backend)](
                          const Counted<const UnknownData>& data) {
        const std::lock_guard held{ContextAccess::ids(*context).lock};
        ContextAccess::ids(*context).ids.unknown = data;
    };
    undo.add([give, before = unknown_data_of(target)] { give(before); });
    give(keeping->data);
    with_unknown_ = std::move(keeping->handles);
    unknown_files = {keeping->serial};
    return {};
}

LoadReport PendingLoad::finish(std::shared_ptr<Loaded> loaded, bool for_good) {
    loaded->notes = notes.list;
    if (!unknown_files.empty()) loaded->unknown_file = unknown_files.back();
    if (!notes.unknown.empty() && is_saved()) {
        for (const std::size_t note : notes.unknown) {
            loaded->notes[note].message +=
                loader.target.functions->make_context != nullptr
                    ? " (kept for the next save)"
                    : " (lost, since this backend has no Context to keep it in)";
        }
    }
    if (loader.drops_any())
        std::ranges::remove_copy(loader.handles, std::back_inserter(loaded->living.emplace()),
                                 Entity{});
    record_ids(loader, with_unknown_.empty() ? loader.handles : with_unknown_);
    // These come last: a failure before them still needs the handles.
    loaded->ids = for_good ? std::move(outline.ids) : outline.ids;
    loaded->handles = for_good ? std::move(loader.handles) : loader.handles;
    return ReportAccess::report(std::move(loaded));
}

Result<LoadReport> PendingLoad::build(bool for_good) {
    const BoundBackend& target = loader.target;
    std::optional<LoadReport> report;
    const Guard done_with{[&] { loader.decoder.objects.discard(); }};
    const Result<void> built = target.functions->as_steps(target.backend, [&]() -> Result<void> {
        std::shared_ptr<Loaded> loaded = start_report();
        loader.prepare();
        Settings settings{target};
        Undo undo;
        const LayoutLoader layout{loader};
        Result<void> done = loader.spawn(undo);
        if (done) done = loader.link();
        if (done) done = layout.arrange(settings);
        if (!done) return done;
        if (!settings.gather(*document, loader.decoder, true)) return loader.decoder.error();
        settings.note_mergers(*document, loader.decoder.references, notes);
        // A hand-written scope may name just one of its entities, which is no unknown name.
        if (options.strict) done = check_losses();
        // Of two for one place, the first stays.
        for (auto setting = settings.list.rbegin(); done && setting != settings.list.rend();
             ++setting)
            done = settings.store(*setting, loader.decoder, undo);
        if (done) done = keep(settings, undo);
        if (!done) return done;
        report = finish(std::move(loaded), for_good);
        undo.commit();
        loader.decoder.objects.publish();
        return {};
    });
    if (!built) return built.error();
    return *std::move(report);
}

} // namespace ontic::detail::io

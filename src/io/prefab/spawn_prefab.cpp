#include "io/document/grammar.hpp"
#include "io/json/json.hpp"
#include "io/load/roles.hpp"
#include "placement.hpp"

#include <ontic/io/load.hpp>

namespace ontic::detail::io {

namespace {

using Instance = Loaded::Instance;

Result<std::shared_ptr<const Instance>> expand(const Loaded& loaded, std::string_view name,
                                               std::string_view overrides) {
    auto instance = std::make_shared<Instance>();
    Document& statement = instance->statement;
    statement.name = "<overrides>";
    if (!overrides.empty()) {
        Result<void> read = read_json(std::string{overrides}, statement);
        if (read) read = check_overrides(statement, statement.root);
        if (!read) return read.error();
        if (const Node* other = statement.root.find("prefab"))
            return statement.fault(*other, "overrides can't name another prefab");
    }
    statement.nodes.add("prefab", statement.nodes.text(name));
    for (const Node& member : statement.root.items()) statement.nodes.add(member, member.key);
    statement.root = statement.nodes.object(0);

    Prefabs prefabs{loaded.prefabs};
    Result<Outline> outline = outline_of(prefabs, statement.root, loaded.limits);
    if (!outline) return outline.error();
    instance->outline = std::move(*outline);
    return std::shared_ptr<const Instance>{std::move(instance)};
}

Result<std::shared_ptr<const Instance>> instance_for(const Loaded& loaded, std::string_view name,
                                                     std::string_view overrides) {
    if (!overrides.empty()) return expand(loaded, name, overrides);
    const std::scoped_lock lock{loaded.mutex};
    if (const auto known = loaded.instances.find(name); known != loaded.instances.end())
        return known->second;
    Result<std::shared_ptr<const Instance>> made = expand(loaded, name, {});
    if (made) loaded.instances.emplace(name, *made);
    return made;
}

struct Spawning {
    Spawning(const LoadReport& file, std::string_view prefab,
             std::shared_ptr<const Instance> expanded, const BoundBackend& target)
        : report(file), loaded(*ReportAccess::loaded(file)), name(prefab),
          instance(std::move(expanded)), outer{&loaded.ids},
          loader(target, loaded.prefabs, instance->outline, Versions{loaded.prefabs.root}, &outer) {
        loader.decoder.overrides = &instance->statement;
        loader.decoder.objects.live = loaded.objects;
    }

    Result<void> check(Notes& notes) {
        outer.found = &referred;
        const Result<void> done = loader.check(notes);
        outer.found = nullptr;
        return done ? locate() : done;
    }

    /// Fails unless the backend has the entities that are referred to, or they are known to be
    /// dead.
    Result<void> locate() {
        if (referred.empty()) return {};
        const auto refused = [&](std::string_view cause) {
            return Error::join(ErrorCode::invalid_argument,
                               {"spawn_prefab: ", in_quotes(name),
                                " refers to an entity of its file, and ", cause});
        };
        const Placement& placement = *Placement::of(report);
        if (!placement.is_in(loader.target)) return refused("that was loaded into another backend");
        placement.settle_for_good(loader.target);
        stage = placement.present();
        if (!stage)
            return refused("the backend has been restored to before that was loaded; load the "
                           "file again");
        for (const std::size_t entity : referred) {
            if (stage->claim(entity) == Placement::Claim::lost)
                return refused("a save has taken that one's place, in which it can't be told from "
                               "others; give it a name as its id");
        }
        outer.handles = stage->handles;
        return {};
    }

    Result<void> run(bool queued) {
        return loader.target.functions->as_steps(loader.target.backend, [&] {
            Undo undo;
            // An observer may have asked for it in the middle of a quickload.
            Result<void> done = queued ? locate() : Result<void>{};
            if (!done) loader.target.functions->abandon(loader.target.backend, loader.handles[0]);
            if (done) done = loader.spawn(undo, queued);
            if (done) done = loader.link();
            if (!done) return done;
            undo.commit();
            loader.decoder.objects.publish();
            return done;
        });
    }

    LoadReport report;
    const Loaded& loaded;
    std::string name;
    std::shared_ptr<const Instance> instance;
    std::vector<std::size_t> referred; ///< The file's entities that it refers to.
    std::shared_ptr<const Placement::Stage> stage;
    References outer;
    Loader loader;
};

Result<Entity> spawn(const LoadReport& report, const BoundBackend& target, std::string_view name,
                     std::string_view overrides) {
    const std::shared_ptr<const Loaded>& loaded = ReportAccess::loaded(report);
    Result<std::shared_ptr<const Instance>> instance = instance_for(*loaded, name, overrides);
    if (!instance) return instance.error();
    const auto pending = std::make_shared<Spawning>(report, name, std::move(*instance), target);
    Loader& loader = pending->loader;
    Notes notes{"<overrides>"};
    Result<void> done = pending->check(notes);
    if (done) done = check_roles(target, loaded->prefabs, &pending->instance->statement);
    if (!done) return done.error();
    // There is no report to put a misspelling in.
    if (const LoadNote* loss = notes.first_loss())
        return Error{ErrorCode::bad_format, loss->message};
    if (loader.plans[0].dropped)
        return Error::join(ErrorCode::unsupported,
                           {"the kind of the prefab ", in_quotes(name), " is gone or transient"});
    loader.prepare();

    if (!target.in_query()) return pending->run(false).transform([&] { return loader.handles[0]; });
    Result<Entity> root = loader.target.reserve(loader.plans[0].kind);
    if (!root) return root;
    loader.handles[0] = *root;
    Guard unqueued{[&] { target.functions->abandon(target.backend, *root); }};
    if (done =
            target.later(*root, Effect::spawns, no_index, [pending] { return pending->run(true); });
        !done)
        return done.error();
    unqueued.dismiss();
    return root;
}

} // namespace

Result<Entity> spawn_prefab(const TypeInfo& type, void* backend, const LoadReport& report,
                            std::string_view name, std::string_view overrides) {
    const std::shared_ptr<const Loaded>& loaded = ReportAccess::loaded(report);
    const auto foreign = [] {
        return Error{ErrorCode::invalid_argument,
                     "spawn_prefab: this report is not of a load into this backend; load the file "
                     "into it, and use that report"};
    };
    if (!loaded || !same_type(*loaded->target.functions->identity, type)) return foreign();
    BoundBackend target = loaded->target;
    target.backend = backend;
    // A backend without a context is known only by its address, and may just have been moved.
    if (target.functions->context != nullptr && !Placement::of(report)->is_in(target))
        return foreign();
    return without_bad_alloc([&] { return spawn(report, target, name, overrides); });
}

} // namespace ontic::detail::io

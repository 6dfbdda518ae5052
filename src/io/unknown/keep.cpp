#include "keep.hpp"

#include "collector.hpp"
#include "given_defaults.hpp"
#include "io/save/encoder.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>
#include <unordered_set>

// The check of a file has marked where it has something unknown. Those entities, the settings and
// the objects are read once more, with a collector, when every entity has its handle.

namespace ontic::detail::io {

namespace {

UnknownData::SettingKey setting_key(const Setting& setting) {
    return {setting.is_resource ? OwnerId::none : setting.owner,
            std::string{setting.type->naming.name}};
}

UnknownData::SettingKey setting_key(const Node& scope) {
    std::uint64_t sum = 0;
    for (const Node& part : scope.items())
        sum += *part.key != "shares" ? combine(hash_text(*part.key), fingerprint(part)) : 0;
    return {OwnerId{sum}, {}};
}

class FileKeeper {
public:
    using Sort = UnknownPart::Sort;

    /// It also sets the file's settings in `data`.
    FileKeeper(Loader& loader, UnknownData& data, std::uint32_t serial)
        : file(Counted<UnknownFile>::make()), handles(loader.handles),
          collector(*file, loader.document, loader.decoder), loader_(loader),
          target_(loader.target), decoder_(loader.decoder), data_(data) {
        file->serial = serial;
        // The game can't be expected to find a blank entity, and destroy it with the others.
        file->loaded = handles;
        for (const Loader::Blank& blank : loader.blanks) file->loaded[blank.entity] = {};
        std::erase(file->loaded, Entity{});
    }

    Result<void> keep(const Settings& settings) {
        const Guard done_with{[&] {
            decoder_.collector = nullptr;
            decoder_.references.handles = loader_.handles;
        }};
        decoder_.collector = &collector;
        decoder_.references.handles = handles;
        Result<void> done = keep_entities();
        if (done && (!keep_settings(settings) || !keep_objects())) done = decoder_.error();
        if (done) collector.finish();
        return done;
    }

    Counted<UnknownFile> file;
    std::vector<Entity> handles;
    UnknownCollector collector;

private:
    Result<void> keep_entities() {
        const Outline& outline = loader_.outline;
        bool any_unknown = false;
        for (std::size_t i = 0; i != loader_.plans.size(); ++i) {
            const Outline::Stretch& stretch = outline.stretches[i];
            for (std::size_t at = stretch.first; at != stretch.first + size_of(stretch); ++at) {
                if (!loader_.plans[i].unknown_kind && !loader_.is_aside(at)) continue;
                any_unknown = loader_.plans[i].has_unknown = true;
                handles[at] = unknown_entity(file->serial, at);
            }
        }
        const std::vector<Entity> ancestors = any_unknown ? keep_links() : std::vector<Entity>{};
        const auto hold = [&](std::size_t entity, const StagedEntity& staged) {
            UnknownPart part = collector.take(staged.kind ? hash_text(staged.kind->name()) : 0);
            if (staged.unknown_kind) {
                file->holders.push_back(
                    {handles[entity], std::move(part.parts[0]), ancestors[entity]});
            } else if (!part.parts.empty() && target_.alive(handles[entity])) {
                find_objects(handles[entity], part);
                file->holders.push_back({handles[entity], std::move(part)});
            }
        };
        for (std::size_t i = 0; i != loader_.plans.size(); ++i) {
            const Loader::Plan& plan = loader_.plans[i];
            if (!plan.has_unknown && !(any_unknown && plan.has_references)) continue;
            if (Result<void> read = loader_.read_again(outline.stretches[i], hold); !read)
                return read;
        }
        return {};
    }

    /// Gives each unknown entity's nearest known ancestor.
    std::vector<Entity> keep_links() {
        std::vector<bool> gone(handles.size());
        for (std::size_t i = 0; i != handles.size(); ++i) gone[i] = !handles[i];
        const std::vector<Outline::Link> links = links_without(loader_.outline, gone);
        std::unordered_map<std::size_t, std::size_t> families;
        std::unordered_multimap<std::size_t, std::size_t> unknown_children;
        std::vector<std::size_t> next;
        for (const Outline::Link& link : links) {
            const Entity parent = handles[link.parent];
            if (!is_unknown(parent) && !is_unknown(handles[link.child])) continue;
            if (is_unknown(handles[link.child])) unknown_children.emplace(link.parent, link.child);
            if (!families.emplace(link.parent, file->families.size()).second) continue;
            file->families.push_back({parent, {}});
            if (!is_unknown(parent)) next.push_back(link.parent);
        }
        for (const Outline::Link& link : links) {
            if (const auto family = families.find(link.parent); family != families.end())
                file->families[family->second].children.push_back(handles[link.child]);
        }
        std::vector<Entity> ancestors(handles.size());
        for (std::size_t i = 0; i != next.size(); ++i) {
            const std::size_t parent = next[i];
            for (auto [link, end] = unknown_children.equal_range(parent); link != end; ++link) {
                ancestors[link->second] = ancestors[parent] ? ancestors[parent] : handles[parent];
                next.push_back(link->second);
            }
        }
        return ancestors;
    }

    void find_objects(Entity entity, const UnknownPart& part) {
        for (std::size_t i = 0; i != target_.schema->components.size(); ++i) {
            const SchemaIndex::Component& component = target_.schema->components[i];
            if (const UnknownPart* inside = part.find(component.type->identity->signature)) {
                target_.look(entity, i, [&](const void* value) {
                    find_objects(component.type->type(), value, *inside);
                });
            }
        }
    }

    /// An object that stood in its pointer's place takes its parts along, to whoever shares it.
    void find_objects(const Type& type, const void* value, const UnknownPart& part) {
        if (value == nullptr || !pointers_.may_hold(type)) return;
        NodeBuilder scratch;
        Encoder encoder{scratch, target_.ids()};
        encoder.sharing = [](const Type&, const void*) { return 0; };
        encoder.unknown_of_object = [&](const Type& element, const std::shared_ptr<void>& object,
                                        const UnknownPart* own) {
            if (own != nullptr)
                file->known_objects.push_back({*own, object, element.identity->signature});
            return own;
        };
        static_cast<void>(encoder.encode(type, value, &part));
    }

    bool keep_objects() {
        const MemberIndex nodes{loader_.document.root.find("objects")};
        // A hot reload has come only to those that it has edited.
        for (const FileObject& object : decoder_.objects.live->all())
            static_cast<void>(decoder_.objects.find(object.key, *object.type));
        for (const auto& [key, object] : decoder_.objects.all()) {
            ValueBuffer unused;
            if (!decoder_.read_object(*object.type, *nodes.find(key.first), nullptr, unused))
                return false;
            if (UnknownPart part = collector.take(); !part.parts.empty())
                file->known_objects.push_back({std::move(part), object.owner, key.second});
        }
        return true;
    }

    bool keep_settings(const Settings& settings) {
        const Node& root = loader_.document.root;
        for (const Setting& setting : settings.list) {
            ValueBuffer unused;
            if (!settings.read(setting, decoder_, unused)) return false;
            placed_.insert(setting.node);
            UnknownPart part = collector.take();
            if (part.parts.empty()) continue;
            find_objects(setting.type->type(), settings.find(setting), part);
            data_.settings.try_emplace(setting_key(setting),
                                       UnknownData::Setting{file, std::move(part)});
        }
        keep_singles(settings, root.find("resources"), true);
        keep_singles(settings, root.find("shares"), false);
        for (const Node& scope : items_of(root.find("scopes"))) keep_scope(scope);
        return true;
    }

    /// The unknown ones among the resources or the world's shares.
    void keep_singles(const Settings& settings, const Node* values, bool is_resource) {
        const auto store = [&](std::string_view name) {
            for (UnknownPart& part : collector.take().parts)
                data_.settings[{is_resource ? OwnerId::none : OwnerId::world, std::string{name}}] =
                    {file, std::move(part)};
        };
        bool any = false;
        for (const Node& value : items_of(values)) {
            if (decoder_.is_defaults(value) || !settings.is_unknown(*value.key, is_resource))
                continue;
            collector.add(Sort::member, *value.key, value);
            store(*value.key);
            any = true;
        }
        if (!any) return;
        // The game may yet make one that the file lacks.
        GivenDefaults defaults{decoder_, values};
        const SchemaIndex& schema = *target_.schema;
        for (const SingleType& single : is_resource ? schema.resources() : schema.shares()) {
            const Type& type = single.type();
            if (type.construct != nullptr && values->find(single.naming.name) == nullptr)
                defaults.add(single.naming.name, nullptr, type,
                             ValueBuffer::with_default(type).get());
        }
        defaults.keep();
        store(defaults_key);
    }

    /// Those of its shares that are unknown, or whose place is.
    void keep_scope(const Node& scope) {
        const auto retired = [&](const Node& name) { return decoder_.retired(name.text()); };
        if ((scope.find("kind") != nullptr && retired(*scope.find("kind"))) ||
            std::ranges::any_of(items_of(scope.find("with")), retired))
            return;
        NodeBuilder nodes;
        for (const Node& share : items_of(scope.find("shares"))) {
            if (!placed_.contains(&share) && !decoder_.retired(*share.key))
                nodes.add(share, share.key);
        }
        if (nodes.mark() == 0) return;
        nodes.add("shares", nodes.object(0));
        for (const Node& part : scope.items()) {
            if (*part.key != "shares" && *part.key != "entities") nodes.add(part, part.key);
        }
        collector.add(Sort::whole, {}, nodes.object(0));
        UnknownFile::ScopeShares shares = {collector.take().parts[0], {}};
        if (scope.find("entities") == nullptr)
            return void(data_.settings[setting_key(scope)] = {file, shares.part});
        for (const Node& id : scope.find("entities")->items()) {
            const Entity member = *decoder_.references.find(0, id);
            if (is_unknown(member)) {
                shares.members.emplace_back(member, OwnerId::none);
            } else if (target_.alive(member)) {
                shares.members.emplace_back(member, target_.owner_at(scope_in(scope), member));
            }
        }
        file->scopes.push_back(std::move(shares));
    }

    Loader& loader_;
    const BoundBackend& target_;
    Decoder& decoder_;
    UnknownData& data_;
    SharedObjects pointers_;
    std::unordered_set<const Node*> placed_;
};

/// A file replaces the settings that it has.
void forget_settings(UnknownData& data, const Node& root, const Settings& settings) {
    for (const Setting& setting : settings.list) data.settings.erase(setting_key(setting));
    for (const Node& value : items_of(root.find("resources")))
        data.settings.erase({OwnerId::none, std::string{*value.key}});
    for (const Node& value : items_of(root.find("shares")))
        data.settings.erase({OwnerId::world, std::string{*value.key}});
    for (const Node& scope : items_of(root.find("scopes"))) data.settings.erase(setting_key(scope));
}

/// False if none of those files is still there, since a quickload has taken their place.
template <class Alive>
bool forget_files(UnknownData& data, std::span<const std::uint32_t> serials, Alive alive) {
    const auto named = [&](std::uint32_t serial) {
        return std::ranges::count(serials, serial) != 0;
    };
    const auto stands = [&](const auto& entry) {
        const UnknownData::Load& load = entry.second;
        return named(entry.first) && !load.ended && !(load.followed && load.deserted(alive));
    };
    const auto is_theirs = [&](const auto& entry) { return named(entry.second.file->serial); };
    return std::erase_if(data.loads, stands) + std::erase_if(data.settings, is_theirs) != 0;
}

} // namespace

Counted<const UnknownData> unknown_data_of(const BoundBackend& backend) {
    Context* const context = backend.context();
    return context != nullptr ? ContextAccess::ids(*context).get().unknown : nullptr;
}

Result<Keeping> keep_unknown(Loader& loader, const Settings& settings, bool saved,
                             const std::vector<std::uint32_t>* replaced) {
    const BoundBackend& target = loader.target;
    const Counted<const UnknownData> before = unknown_data_of(target);
    const bool collects =
        saved && loader.decoder.unknowns != 0 && target.functions->make_context != nullptr;
    if (!before && !collects) return Keeping{};
    const auto data = Counted<UnknownData>::make(before ? *before : UnknownData{});
    const auto alive = [&](Entity entity) { return target.alive(entity); };
    if (replaced != nullptr && !forget_files(*data, *replaced, alive)) return Keeping{};
    forget_settings(*data, loader.document.root, settings);

    std::optional<FileKeeper> keeper;
    if (collects) {
        data->last_serial = data->last_serial % highest_serial + 1;
        Result<void> kept = keeper.emplace(loader, *data, data->last_serial).keep(settings);
        if (!kept) return kept.error();
    }
    // A file's unknown entities go when the game has destroyed its others and loads again. Where it
    // had no others, they go when they are loaded again.
    for (auto entry = data->loads.begin(); replaced == nullptr && entry != data->loads.end();) {
        UnknownData::Load& load = entry->second;
        const UnknownFile& file = *load.file;
        const bool repeated = keeper && keeper->collector.entities.contains(file.first_unknown);
        const auto lives = [&](const UnknownFile::Holder& holder) {
            return is_unknown(holder.entity) ? !load.ended : alive(holder.entity);
        };
        load.followed = load.followed || saved;
        load.ended =
            load.ended || load.deserted(alive) ||
            (file.loaded.empty() && (repeated || std::ranges::none_of(file.holders, lives)));
        const bool goes = load.ended && std::ranges::none_of(file.holders, lives) &&
                          std::ranges::all_of(file.known_objects,
                                              [](const auto& one) { return one.live.expired(); });
        entry = goes ? data->loads.erase(entry) : std::next(entry);
    }
    if (!keeper) return Keeping{data};
    data->loads[data->last_serial] = {keeper->file};
    return Keeping{data, std::move(keeper->handles), data->last_serial};
}

} // namespace ontic::detail::io

#include "settings.hpp"

#include "io/prefab/patcher.hpp"
#include "staged_entity.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace ontic::detail::io {

namespace {

using Inside = Decoder::Inside;

/// The columns of a pool or archetype that a save names by its components.
class PlaceReader {
public:
    PlaceReader(const BoundBackend& target, Decoder& decoder) noexcept
        : target_(target), schema_(*target.schema), decoder_(decoder) {}

    /// False, after a note, if the schema lacks one of them.
    bool add_columns(const Node& scope) {
        if (const Node* name = scope.find("kind")) {
            const SchemaIndex::Kind* kind = schema_.find_kind(name->text());
            if (kind == nullptr || kind->transient())
                return unknown(name->text(), *name, schema_.suggest_kind(name->text()));
            for (const std::size_t tag : kind->tags) add(tag, false);
            for (std::size_t i = 0; i != kind->components.size(); ++i) {
                const SchemaIndex::Field& field = kind->fields[i];
                add(kind->components[i], (field.optional || field.lazy) && !field.custom);
            }
            for (const Node& absent : items_of(scope.find("without"))) {
                if (const std::size_t field = kind->find_field(absent.text()); field != no_index) {
                    columns_.erase(kind->components[field]);
                    continue;
                }
                if (why_absent(kind->type->type(), absent.text()) == Absence::retired) continue;
                const Inside inside{decoder_, absent.text(), true};
                decoder_.note(Notes::Cause::not_understood, absent, [&] {
                    return "there is no such field" +
                           suggest_among(kind->fields, absent.text(), field_naming);
                });
            }
        }
        for (const Node& name : items_of(scope.find("with"))) {
            const std::optional<SchemaIndex::Slot> slot = schema_.find_component(name.text());
            if (!slot ||
                schema_.components[slot->component].standing != SchemaIndex::Standing::kept)
                return unknown(name.text(), name, schema_.suggest_component(name.text()));
            add(slot->component, false);
        }
        return std::ranges::all_of(items_of(scope.find("key")), [&](const Node& value) {
            const std::optional<SchemaIndex::Slot> slot = schema_.find_component(*value.key);
            const bool fits = slot && columns_.contains(slot->component) &&
                              schema_.components[slot->component].kept() &&
                              schema_.components[slot->component].type->info->share;
            return fits || unknown(*value.key, value, schema_.suggest_component(*value.key));
        });
    }

    bool read_key(const Node& scope) {
        for (const Node& value : items_of(scope.find("key"))) {
            const SchemaIndex::Slot slot = *schema_.find_component(*value.key);
            const Inside inside{decoder_, schema_.components[slot.component].name};
            const Layer layer = {&value, 0};
            if (!read_component(schema_, decoder_, slot, {&layer, 1}, values_.emplace_back()))
                return false;
            columns_[slot.component].value = values_.back().get();
        }
        for (const auto& [component, column] : columns_) {
            const SchemaIndex::Component& type = schema_.components[component];
            if (scope_in(scope) == Scope::pool && type.type->info->share && !column.optional &&
                column.value == nullptr)
                return unknown(type.name, scope), (complete = false, true);
        }
        return true;
    }

    [[nodiscard]] std::vector<PlaceColumn> columns() const {
        std::vector<PlaceColumn> all;
        all.reserve(columns_.size());
        for (const auto& entry : columns_) all.push_back(entry.second);
        return all;
    }

    bool complete = true;

private:
    void add(std::size_t component, bool optional) {
        columns_.try_emplace(component,
                             PlaceColumn{schema_.components[component].type->identity, optional,
                                         nullptr, &target_.type_of(component)});
    }

    bool unknown(std::string_view name, const Node& at, const std::string& near = {}) {
        if (decoder_.retired(name)) return false;
        const Inside inside{decoder_, name, true};
        decoder_.note_unknown(at, [&] {
            return "an empty pool or archetype is named by this, which doesn't fit the schema, so "
                   "its shares are left out" +
                   near;
        });
        return false;
    }

    const BoundBackend& target_;
    const SchemaIndex& schema_;
    Decoder& decoder_;
    std::map<std::size_t, PlaceColumn> columns_;
    std::vector<ValueBuffer> values_;
};

} // namespace

Settings::~Settings() {
    for (const OwnerId owner : pinned_)
        target_.functions->archetypes->unpin(target_.backend, owner);
}

bool Settings::gather(const Document& document, Decoder& decoder, bool locate) {
    document_ = &document;
    decoder.entity = no_entity;
    for (const Node& scope : items_of(document.root.find("scopes"))) {
        if (target_.functions->archetypes == nullptr) {
            const auto shares = items_of(scope.find("shares"));
            if (shares.empty()) continue;
            return decoder.fail(
                scope,
                joined({"only a World can hold a share of a pool or an archetype, such as ",
                        in_quotes(*shares[0].key)}),
                ErrorCode::unsupported);
        }
        std::vector<OwnerId> owners;
        const bool found = scope.find("entities") != nullptr
                               ? find_owners(scope, decoder, locate, owners)
                               : make_place(scope, decoder, locate, owners);
        if (!locate) owners = {OwnerId::none};
        if (!found || !gather_values(scope.find("shares"), false, owners, decoder)) return false;
    }
    return gather_values(document.root.find("shares"), false, {OwnerId::world}, decoder) &&
           gather_values(document.root.find("resources"), true, {OwnerId::world}, decoder);
}

bool Settings::gather_values(const Node* values, bool is_resource,
                             const std::vector<OwnerId>& owners, Decoder& decoder) {
    const std::span<const SingleType> singles =
        is_resource ? target_.schema->resources() : target_.schema->shares();
    std::vector<const Node*> seen(singles.size());
    for (const Node& value : items_of(values)) {
        if (decoder.is_defaults(value)) continue;
        const Inside inside{decoder, *value.key, true};
        const std::size_t index = index_named(singles, *value.key, single_naming);
        if (index == no_index) {
            const auto explain = [&] {
                return joined({"the schema has no such ", is_resource ? "resource" : "share",
                               suggest_among(singles, *value.key, single_naming)});
            };
            if (is_unknown(*value.key, is_resource)) {
                decoder.note_unknown(value, explain);
            } else if (!decoder.retired(*value.key)) {
                decoder.note(Notes::Cause::not_understood, value, explain);
            }
            continue;
        }
        if (target_.functions->make_context == nullptr)
            return decoder.fail(value, "this backend has nowhere to keep resources or shares",
                                ErrorCode::unsupported);
        const Node* const first = std::exchange(seen[index], &value);
        if (first != nullptr) {
            seen[index] = decoder.one_of(
                *first, value, decoder.is_untouched(values, *first, &singles[index].type()));
            if (seen[index] == nullptr)
                return decoder.fail(value, "this is given twice, by an earlier name too");
            std::erase_if(list, [&](const Setting& setting) { return setting.node == first; });
        }
        for (const OwnerId owner : owners)
            list.push_back({&singles[index], is_resource, owner, seen[index]});
    }
    return true;
}

bool Settings::is_unknown(std::string_view name, bool is_resource) const {
    const SchemaIndex& schema = *target_.schema;
    if (schema.is_retired(name)) return false;
    if (is_resource) return index_named(schema.all_resources, name, single_naming) == no_index;
    return index_named(schema.shares(), name, single_naming) == no_index &&
           !schema.find_component(name);
}

bool Settings::find_owners(const Node& scope, Decoder& decoder, bool locate,
                           std::vector<OwnerId>& owners) {
    for (const Node& id : scope.find("entities")->items()) {
        const std::optional<Entity> member = decoder.references.find(0, id);
        if (!member) return decoder.fail(id, joined({"no entity has the id ", described(id)}));
        if (locate && target_.alive(*member))
            owners.push_back(target_.owner_at(scope_in(scope), *member));
    }
    std::ranges::sort(owners);
    owners.erase(std::ranges::unique(owners).begin(), owners.end());
    return true;
}

bool Settings::make_place(const Node& scope, Decoder& decoder, bool locate,
                          std::vector<OwnerId>& owners) {
    PlaceReader place{target_, decoder};
    if (!place.add_columns(scope)) return true;
    if (!place.read_key(scope)) return false;
    if (!locate || !place.complete) return true;
    pinned_.reserve(pinned_.size() + 1);
    const Result<OwnerId> owner = target_.functions->archetypes->make_place(
        target_.backend, scope_in(scope), place.columns());
    if (!owner) return decoder.fail(scope, owner.error().message(), owner.error().code());
    pinned_.push_back(*owner);
    owners.push_back(*owner);
    return true;
}

bool Settings::make_early(const Node& scope, Decoder& decoder) {
    decoder.entity = no_entity;
    std::vector<OwnerId> owners;
    return scope.find("entities") != nullptr || make_place(scope, decoder, true, owners);
}

void Settings::note_mergers(const Document& document, const References& references,
                            Notes& notes) const {
    if (std::ranges::all_of(list,
                            [](const Setting& setting) { return setting.owner == OwnerId::world; }))
        return;
    std::unordered_map<OwnerId, const Node*> placed;
    for (const Setting& setting : list) placed.emplace(setting.owner, setting.node);
    for (const Scope sort : {Scope::pool, Scope::archetype}) {
        std::unordered_multimap<Entity, const Node*> saved;
        for (const Node& scope : items_of(document.root.find("scopes"))) {
            for (const Node& id : scope_in(scope) == sort ? items_of(scope.find("entities"))
                                                          : std::span<const Node>{})
                saved.emplace(*references.find(0, id), scope.find("shares"));
        }
        for (const Entity entity : references.handles) {
            const auto now =
                target_.alive(entity) ? placed.find(target_.owner_at(sort, entity)) : placed.end();
            if (now == placed.end()) continue;
            const auto has_it = [&](const auto& own) {
                return own.second != nullptr && own.second->find(*now->second->key) == now->second;
            };
            if (const auto [first, end] = saved.equal_range(entity);
                std::any_of(first, end, has_it))
                continue;
            notes.add(Notes::Cause::not_understood, std::string{*now->second->key},
                      now->second->line, [] {
                          return "entities that were saved in different pools or archetypes are "
                                 "now in one, and have the same shares";
                      });
        }
    }
}

bool Settings::read(const Setting& setting, Decoder& decoder, ValueBuffer& box) const {
    const Inside inside{decoder, setting.type->naming.name};
    const Layer layer = {setting.node, 0};
    box = {};
    const std::size_t component =
        setting.is_resource ? no_index : target_.schema->index_of(*setting.type->identity);
    if (component == no_index) return decoder.make(setting.type->type(), box, {&layer, 1});
    return read_component(*target_.schema, decoder, target_.schema->components[component].slot,
                          {&layer, 1}, box);
}

void* Settings::find(const Setting& setting) const {
    return target_.find(*setting.type, setting.owner);
}

Result<void> Settings::store(const Setting& setting, Decoder& decoder, Undo& undo) const {
    const Type& type = setting.type->type();
    const BoundBackend& target = target_;
    ValueBuffer box;
    if (!read(setting, decoder, box)) return decoder.error();
    void* const current = find(setting);
    if (current == nullptr) undo.add([=] { target.remove(*setting.type, setting.owner); });
    if (type.move != nullptr) {
        if (current != nullptr) {
            const auto before = std::make_shared<ValueBuffer>();
            undo.add([=] {
                if (*before) target.store(*setting.type, setting.owner, before->get());
            });
            *before = ValueBuffer::moved_from(type, current);
        }
        return target.store(*setting.type, setting.owner, box.get());
    }
    // It can't be moved, so it is read once more, where it stands.
    if (current != nullptr) {
        const auto patcher = std::make_shared<Patcher>(*document_, target_.ids());
        // One that can't be saved as it is has nothing to go back to.
        if (const Result<const Node*> before = patcher->record(type, current))
            undo.add([=, &type, node = *before] { patcher->revert(type, *node, current); });
    }
    if (Result<void> made = current == nullptr ? target.store(*setting.type, setting.owner, nullptr)
                                               : Result<void>{};
        !made)
        return made;
    const Layer layer = {setting.node, 0};
    if (!decoder.read(type, find(setting), {&layer, 1})) return decoder.error();
    return {};
}

} // namespace ontic::detail::io

#include "roles.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace ontic::detail::io {

namespace {

/// The names that statements use as kinds and as components.
struct Uses {
    void add_entity(const Node& entity) {
        if (const Node* kind = entity.find("kind")) kinds.insert(kind->text());
        for (const Node& value : items_of(entity.find("components")))
            components.emplace(*value.key, &value);
        for (const Node& child : items_of(entity.find("children"))) add_entity(child);
    }

    void add_file(const Document& file) {
        for (const std::string_view key : {"prefabs", "entities"}) {
            for (const Node& item : items_of(file.root.find(key))) {
                if (item.is(Node::Sort::object)) add_entity(item);
            }
        }
        for (const Group& group : file.groups) {
            add_entity(*group.common);
            for (const Column& column : group.columns) {
                if (column.section == Section::components)
                    components.emplace(*column.name, &file.root);
            }
        }
    }

    std::set<std::string_view> kinds;
    std::map<std::string_view, const Node*> components;
};

} // namespace

Result<void> check_roles(const BoundBackend& target, const Document& file,
                         const Document* overrides) {
    const SchemaIndex& schema = *target.schema;
    Uses uses;
    if (overrides != nullptr) {
        uses.add_entity(overrides->root);
    } else {
        uses.add_file(file);
    }
    // Only a suspect is worth this, since a spawn mustn't cost a walk through all the prefabs.
    const auto is_spawned = [&](const SchemaIndex::Kind& suspect) {
        Uses all;
        all.kinds = uses.kinds;
        if (overrides != nullptr) all.add_file(file);
        return std::ranges::any_of(all.kinds, [&](std::string_view name) {
            const SchemaIndex::Kind* kind = schema.find_kind(name);
            return kind != nullptr && std::ranges::count(kind->tags, suspect.tags.back()) != 0;
        });
    };
    for (const auto& [name, at] : uses.components) {
        const SchemaIndex::Kind* kind = schema.find_kind(name);
        const std::optional<SchemaIndex::Slot> slot = schema.find_component(name);
        if (kind == nullptr || !slot || slot->field != nullptr) continue;
        if (!target.only_a_kind(slot->component, true) ||
            !target.only_a_kind(slot->component, is_spawned(*kind)))
            continue;
        return (overrides != nullptr ? *overrides : file)
            .fault(*at, joined({kind->name(), R"( is a kind, not a component; write "kind": )",
                                in_quotes(kind->name()),
                                R"(, with its values in "fields". If it is a component too, give )"
                                "it the attribute ontic::as_component"}));
    }
    return {};
}

} // namespace ontic::detail::io

#include "aliases.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace ontic::detail::io {

namespace {

/// Calls `visit` for each item of a scope that names a component, by its key or else by its text.
template <class F>
void for_each_in_scopes(const Node* scopes, F visit) {
    for (const Node& scope : items_of(scopes)) {
        for (const std::string_view key : {"with", "key"})
            std::ranges::for_each(items_of(scope.find(key)), visit);
    }
}

void rename_components(Document& document,
                       const std::map<std::string_view, const std::string_view*>& names) {
    const auto rename_key = [&](const std::string_view*& key) {
        if (const auto name = names.find(*key); name != names.end()) key = name->second;
    };
    const auto rename = [&](const Node& item) {
        // Sound: the document has made its nodes, and isn't const.
        Node& node = const_cast<Node&>(item);
        if (node.key != nullptr) return rename_key(node.key);
        if (const auto name = names.find(node.text());
            name != names.end() && !node.text().empty()) {
            node.characters = name->second->data();
            node.size = static_cast<std::uint32_t>(name->second->size());
        }
    };
    for (const Node& entity : items_of(document.root.find("entities")))
        std::ranges::for_each(items_of(entity.find("components")), rename);
    for (Group& group : document.groups) {
        std::ranges::for_each(items_of(group.common->find("components")), rename);
        for (Column& column : group.columns) {
            if (column.section == Section::components) rename_key(column.name);
        }
    }
    for_each_in_scopes(document.root.find("scopes"), rename);
    const Node* const layout = document.root.find("layout");
    if (layout == nullptr) return;
    std::ranges::for_each(items_of(layout->find("sets")), rename);
    for (const Node& archetype : items_of(layout->find("archetypes"))) {
        for (const std::string_view key : {"with", "optional"})
            std::ranges::for_each(items_of(archetype.find(key)), rename);
    }
}

} // namespace

void add_aliases(const SchemaIndex& schema, std::set<std::string_view> used,
                 const UnknownData* unknown, NodeBuilder& nodes) {
    for (const Node& part : nodes.since(0)) {
        if (*part.key != "scopes") continue;
        for_each_in_scopes(&part, [&](const Node& item) {
            used.insert(item.key != nullptr ? *item.key : item.text());
        });
    }
    FieldAliases all;
    for (const SchemaIndex::Kind& kind : schema.kinds) {
        for (std::size_t i = 0; i != kind.fields.size(); ++i) {
            const SchemaIndex::Component& component = schema.components[kind.components[i]];
            const SchemaIndex::Field& field = kind.fields[i];
            if (field.part.type != nullptr && component.slot.field != &field &&
                component.name != component.type->naming.name && used.contains(component.name))
                all[component.name].insert(joined({kind.name(), ".", field.part.naming.name}));
        }
    }
    if (unknown != nullptr) {
        for (const auto& [serial, load] : unknown->loads) {
            for (const auto& [name, others] : load.aliases)
                all[name].insert(others.begin(), others.end());
        }
    }
    if (all.empty()) return;
    const std::size_t mark = nodes.mark();
    for (const auto& [name, others] : all) {
        const std::size_t list = nodes.mark();
        for (const std::string& other : others) nodes.add(nodes.text(other));
        nodes.add(name, nodes.list(list));
    }
    nodes.add("aliases", nodes.object(mark));
}

FieldAliases apply_aliases(const SchemaIndex& schema, Document& document) {
    FieldAliases unknown;
    std::map<std::string_view, const std::string_view*> renamed;
    for (const Node& entry : items_of(document.root.find("aliases"))) {
        if (entry.key == nullptr || schema.find_component(*entry.key)) continue;
        std::vector<std::string_view> names = {*entry.key};
        for (const Node& other : entry.items()) names.push_back(other.text());
        std::erase_if(names, [&](std::string_view name) {
            return name.empty() || (!schema.find_component(name) && schema.is_retired(name));
        });
        if (names.empty()) continue;
        auto chosen = std::ranges::find_if(names, [&](std::string_view name) {
            const std::optional<SchemaIndex::Slot> slot = schema.find_component(name);
            return slot && schema.components[slot->component].kept();
        });
        if (chosen == names.end()) {
            chosen = names.begin();
            for (const std::string_view other : std::span{names}.subspan(1))
                unknown[std::string{*chosen}].emplace(other);
        }
        if (*chosen != *entry.key) renamed.emplace(*entry.key, document.nodes.key(*chosen));
    }
    if (!renamed.empty()) rename_components(document, renamed);
    return unknown;
}

} // namespace ontic::detail::io

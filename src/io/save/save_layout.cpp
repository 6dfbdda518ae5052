#include "save_layout.hpp"

#include "io/document/layout.hpp"

#include <algorithm>
#include <map>

namespace ontic::detail::io {

namespace {

/// For each component, one by which a load finds it, also if it is transient; or nothing.
std::vector<std::string> layout_names(const SchemaIndex& schema) {
    std::vector<std::string> names(schema.components.size());
    const auto offer = [&](std::size_t index, std::string_view name) {
        if (!names[index].empty()) return;
        if (const auto slot = schema.find_component(name); slot && slot->component == index)
            names[index] = name;
    };
    for (std::size_t i = 0; i != names.size(); ++i) {
        offer(i, schema.components[i].name);
        offer(i, schema.components[i].type->naming.name);
    }
    for (const SchemaIndex::Kind& kind : schema.kinds) {
        for (std::size_t i = 0; i != kind.fields.size(); ++i)
            offer(kind.components[i], joined({kind.name(), ".", kind.fields[i].part.naming.name}));
    }
    return names;
}

class LayoutSaver {
public:
    LayoutSaver(const BoundBackend& source, SavedEntities& saved_entities, NodeBuilder& nodes)
        : schema_(*source.schema), source_(source), saved_entities_(saved_entities), nodes_(nodes),
          names_(layout_names(schema_)) {}

    void add_world(std::span<const OwnerId> scopes) {
        std::map<OwnerId, std::optional<std::uint64_t>> pools; // with a member's place
        const std::size_t mark = nodes_.mark();
        for (const ArchetypeContents& archetype :
             source_.functions->archetypes->list(source_.backend)) {
            PlacesText rows;
            for (const PoolContents& pool : archetype.pools) {
                std::optional<std::uint64_t> member;
                for (const std::span<const Entity> block : pool.blocks) {
                    saved_entities_.for_each_place(block,
                                                   [&](std::uint64_t first, std::size_t count) {
                                                       rows.add(first, count);
                                                       member = member.value_or(first);
                                                   });
                }
                if (sort_of(pool.id) == OwnerSort::keyed_pool) pools.emplace(pool.id, member);
            }
            add_archetype(source_.functions->archetypes->columns(source_.backend, archetype.id),
                          rows);
        }
        close("archetypes", mark, Node::Sort::list);
        add_pools(pools, scopes);
    }

    void add_sets() {
        add_rows("created", source_.functions->set_of_entities(source_.backend));
        const std::size_t mark = nodes_.mark();
        for (std::size_t i = 0; i != names_.size(); ++i) {
            const SchemaIndex::Component& component = schema_.components[i];
            // A load gives a kind's transient fields too.
            const bool loaded =
                component.kept() || !component.dropped_by.empty() || i == schema_.parent;
            const auto contents = source_.functions_for(i).set;
            if (!loaded || contents == nullptr || names_[i].empty()) continue;
            const std::size_t own = nodes_.mark();
            add_rows("rows", contents(source_.backend, *component.type));
            close(names_[i], own, Node::Sort::object);
        }
        close("sets", mark, Node::Sort::object);
    }

private:
    void close(std::string_view key, std::size_t mark, Node::Sort sort) {
        if (nodes_.mark() != mark) nodes_.add(key, nodes_.close(mark, sort));
    }

    /// An empty one counts too: it has its rank for whichever entities come to it later.
    void add_archetype(const std::vector<PlaceColumn>& columns, PlacesText& rows) {
        std::map<std::string_view, bool> named;
        for (const PlaceColumn& column : columns) {
            const std::size_t index = schema_.index_of(*column.type);
            if (index != no_index && !names_[index].empty())
                named.emplace(names_[index], column.optional);
        }
        if (rows.empty() && named.size() != columns.size()) return;
        const std::size_t mark = nodes_.mark();
        for (const bool optional : {false, true}) {
            const std::size_t list = nodes_.mark();
            for (const auto& [name, is_optional] : named) {
                if (is_optional == optional) nodes_.add(nodes_.text(name));
            }
            close(optional ? "optional" : "with", list, Node::Sort::list);
        }
        if (!rows.empty()) nodes_.add("rows", rows.take(nodes_));
        nodes_.add(nodes_.object(mark));
    }

    void add_pools(const std::map<OwnerId, std::optional<std::uint64_t>>& pools,
                   std::span<const OwnerId> scopes) {
        const std::size_t mark = nodes_.mark();
        PlacesText members;
        for (const auto& [id, member] : pools) {
            if (member) {
                members.add(*member);
            } else if (const auto scope = std::ranges::equal_range(scopes, id); !scope.empty()) {
                if (!members.empty()) nodes_.add(members.take(nodes_));
                nodes_.add(Node::of(static_cast<std::uint64_t>(scope.begin() - scopes.begin())));
            }
        }
        if (!members.empty()) nodes_.add(members.take(nodes_));
        close("pools", mark, Node::Sort::list);
    }

    /// The slots of the entities that aren't saved are left out.
    void add_rows(std::string_view key, const SetContents& set) {
        PlacesText text;
        std::vector<std::size_t> positions;
        std::size_t position = 0;
        for (const Entity entity : set.slots) {
            if (!set.holes.empty()) positions.push_back(position);
            const auto place = entity ? saved_entities_.place_of(entity) : std::nullopt;
            if (place) text.add(*place);
            if (place || !entity) ++position;
        }
        if (!text.empty()) nodes_.add(key, text.take(nodes_));
        for (const std::size_t hole : set.holes) text.add(positions[hole]);
        if (!text.empty()) nodes_.add("holes", text.take(nodes_));
    }

    const SchemaIndex& schema_;
    const BoundBackend& source_;
    SavedEntities& saved_entities_;
    NodeBuilder& nodes_;
    std::vector<std::string> names_;
};

} // namespace

void save_layout(const BoundBackend& source, SavedEntities& saved_entities,
                 std::span<const OwnerId> scopes, NodeBuilder& nodes) {
    if (source.functions->empty == nullptr) return;
    const std::size_t mark = nodes.mark();
    nodes.add("entities", Node::of(std::uint64_t{saved_entities.size}));
    LayoutSaver saver{source, saved_entities, nodes};
    source.functions->archetypes != nullptr ? saver.add_world(scopes) : saver.add_sets();
    if (nodes.mark() == mark + 1) return nodes.drop(mark);
    nodes.add("layout", nodes.object(mark));
}

} // namespace ontic::detail::io

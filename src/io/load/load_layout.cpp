#include "load_layout.hpp"

#include <algorithm>
#include <map>

namespace ontic::detail::io {

namespace {

template <class F>
void for_each_place(const Layout::Places& places, F&& visit) {
    for (const Layout::Range& range : places) {
        for (std::size_t i = 0; i != range.count; ++i) visit(range.first + i);
    }
}

/// All the set's positions, in the order in which they have to be filled: a load adds components by
/// ascending place, and the holes are to be left over. Empty if the holes aren't within the set.
std::vector<std::size_t> filling_order(const Layout::Set& set) {
    std::vector<std::pair<std::size_t, std::size_t>> rows; // place and position
    std::vector<std::size_t> holes;
    for_each_place(set.rows, [&](std::size_t place) { rows.emplace_back(place, 0); });
    for_each_place(set.holes, [&](std::size_t position) { holes.push_back(position); });
    std::vector<bool> is_hole(rows.size() + holes.size());
    for (const std::size_t hole : holes) {
        if (hole >= is_hole.size() || is_hole[hole]) return {};
        is_hole[hole] = true;
    }
    for (std::size_t position = 0, row = 0; position != is_hole.size(); ++position) {
        if (!is_hole[position]) rows[row++].second = position;
    }
    std::ranges::sort(rows);
    std::vector<std::size_t> order;
    order.reserve(is_hole.size());
    for (const auto& row : rows) order.push_back(row.second);
    order.insert(order.end(), holes.begin(), holes.end());
    return order;
}

} // namespace

LayoutLoader::LayoutLoader(Loader& loader) : loader_(loader), target_(loader.target) {
    const std::optional<Layout>& layout = loader.outline.layout;
    if (!layout || target_.functions->empty == nullptr ||
        !target_.functions->empty(target_.backend))
        return;
    layout_ = &*layout;
    open_holes();
}

std::size_t LayoutLoader::component_named(std::string_view name) const {
    return target_.schema->find_component(name).value_or(SchemaIndex::Slot{}).component;
}

std::vector<Entity> LayoutLoader::entities_at(const Layout::Places& places) const {
    std::vector<Entity> entities;
    for_each_place(places, [&](std::size_t place) { entities.push_back(loader_.handles[place]); });
    return entities;
}

/// A value that has been promised its address has to be made in the right slot.
void LayoutLoader::open_holes() const {
    std::map<std::size_t, const Layout::Set*> sets;
    for (const Layout::Set& set : layout_->sets) sets.emplace(component_named(set.component), &set);
    for (std::size_t i = 0; i != target_.schema->components.size(); ++i) {
        if (const auto open = target_.functions_for(i).open_holes)
            open(target_.backend,
                 sets.contains(i) ? filling_order(*sets[i]) : std::vector<std::size_t>{});
    }
}

void LayoutLoader::arrange_sets() const {
    target_.functions->arrange_entities(target_.backend, entities_at(layout_->created));
    for (const Layout::Set& set : layout_->sets) {
        const std::size_t component = component_named(set.component);
        if (component == no_index) continue;
        if (const auto arrange = target_.functions_for(component).arrange)
            arrange(target_.backend, target_.type_of(component), entities_at(set.rows));
    }
}

Result<void> LayoutLoader::arrange_archetypes() const {
    const SchemaIndex& schema = *target_.schema;
    std::vector<ArchetypeRows> archetypes;
    for (const Layout::Archetype& saved : layout_->archetypes) {
        std::map<std::size_t, bool> columns;
        for (const bool optional : {false, true}) {
            for (const Node& name : optional ? saved.optional : saved.required) {
                const std::size_t component = component_named(name.text());
                if (component == no_index) continue;
                columns.emplace(component,
                                optional && !schema.components[component].type->is_link());
            }
        }
        if (saved.rows.empty() && columns.size() != saved.required.size() + saved.optional.size())
            continue;
        ArchetypeRows& archetype = archetypes.emplace_back();
        for (const auto& [component, optional] : columns) {
            archetype.columns.push_back({schema.components[component].type->identity, optional,
                                         nullptr, &target_.type_of(component)});
        }
        for (const Layout::Range& range : saved.rows)
            archetype.rows.emplace_back(loader_.handles.data() + range.first, range.count);
    }
    return target_.functions->archetypes->arrange(target_.backend, archetypes);
}

Result<void> LayoutLoader::arrange_pools(Settings& settings) const {
    const std::span<const Node> scopes = items_of(loader_.document.root.find("scopes"));
    for (const Layout::Pools& pools : layout_->pools) {
        for (const Entity member : entities_at(pools.members))
            target_.functions->archetypes->renew_pool(target_.backend, member);
        if (pools.scope && !settings.make_early(scopes[*pools.scope], loader_.decoder))
            return loader_.decoder.error();
    }
    return {};
}

Result<void> LayoutLoader::arrange(Settings& settings) const {
    if (layout_ == nullptr) return {};
    if (target_.functions->arrange_entities != nullptr) return arrange_sets(), Result<void>{};
    if (layout_->archetypes.empty()) return {};
    if (Result<void> done = arrange_archetypes(); !done)
        return loader_.document.fault(0, {}, done.error().message(), done.error().code());
    return arrange_pools(settings);
}

} // namespace ontic::detail::io

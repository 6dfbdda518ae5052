#include "outline.hpp"

#include "grammar.hpp"
#include "io/binary/row_reader.hpp"
#include "place_ids.hpp"
#include "stable_sort.hpp"
#include "wording.hpp"

#include <algorithm>
#include <unordered_map>

namespace ontic::detail::io {

namespace {

using NodeSort = Node::Sort;

constexpr std::uint64_t last_in_order = ~std::uint64_t{0};

class Outliner {
public:
    Outliner(Prefabs& prefabs, const SaveLimits& limits)
        : document_(prefabs.document()), limits_(limits), prefabs_(prefabs) {}

    /// Refuses what is too large before any of it is expanded. Each prefab counts once by itself,
    /// since a load checks it so.
    Result<void> measure(std::span<const Node> entities, std::span<const Node> prefabs) {
        Prefabs::Expansion total;
        for (const Node& prefab : prefabs) {
            const Result<Prefabs::Expansion> own = prefabs_.measure_prefab(prefab, prefab);
            if (!own) return own.error();
            if (own->entities > limits_.entities) return too_many_entities();
            total.add({0, own->weight, 0});
        }
        for (const Node& item : entities) {
            const Result<Prefabs::Expansion> own = prefabs_.measure(item);
            if (!own) return own.error();
            total.add(item.is(NodeSort::list) ? Prefabs::Expansion{item.children[0].bits} : *own);
        }
        if (total.entities > limits_.entities) return too_many_entities();
        outline.ids.expect(static_cast<std::size_t>(total.entities));
        if (total.weight > limits_.expansion)
            return too_many(document_.name, "values in the expansion of prefabs",
                            limits_.expansion);
        return {};
    }

    Result<void> add(std::span<const Node> entities) {
        auto group = document_.groups.begin();
        for (const Node& item : entities) {
            const Layer own = {&item, 0};
            Result<void> added =
                item.is(NodeSort::list) ? add_group(*group++) : expand({&own, 1}, no_entity);
            if (!added) return added;
        }
        return {};
    }

    /// Call once every entity has its id.
    Result<void> link() {
        for (const Outline::Stretch& stretch : outline.stretches) {
            Result<void> linked;
            if (stretch.group != nullptr) {
                linked = link_group(stretch);
            } else if (stretch.holder != no_entity) {
                outline.links.push_back({stretch.first, stretch.holder, last_in_order});
            } else if (const Node& own = *outline.layers_of(stretch).back().node;
                       own.find("parent") != nullptr) {
                linked = link_one(stretch.first, *own.find("parent"), own.find("order"));
            }
            if (!linked) return linked;
        }
        stable_sort_by(outline.links, &Outline::Link::order);
        return check_cycles();
    }

    Outline outline;

private:
    [[nodiscard]] Error too_many_entities() const {
        return too_many(document_.name, "entities", limits_.entities);
    }

    /// The fault of a node that may come from a group, and so be in no tree.
    [[nodiscard]] Error fault(const Node& at, std::size_t entity, std::string_view cause,
                              ErrorCode code = ErrorCode::bad_format) const {
        if (at.line != 0) return document_.fault(at, cause, code);
        return document_.fault(0, joined({"entity ", std::to_string(entity)}), cause, code);
    }

    Result<void> name(const Node& id, IdScope scope, std::size_t entity) {
        if (scope == 0 && id.is(NodeSort::natural) && outline.ids.add(id.bits, entity)) return {};
        std::optional<std::string> text = id_text(id);
        if (!text) return fault(id, entity, joined({"expected an id, found ", described(id)}));
        // A prefab and the one that it is based on may both name their root.
        if (outline.ids.add(scope, *text, entity) || outline.ids.find(scope, *text) == entity)
            return {};
        return fault(id, entity, joined({"the id ", described(id), " is repeated"}));
    }

    /// Calls `visit(row, value)` for each value of the column with this key, if there is one.
    template <class F>
    Result<void> for_each_value(const Group& group, std::string_view key, F&& visit) const {
        for (const Column& column : group.columns) {
            if (column.section != Section::entity || *column.name != key) continue;
            NodeBuilder nodes;
            ColumnCursor cursor{document_, column, group.rows};
            for (std::size_t row = 0; row != group.rows; ++row, nodes.clear()) {
                Result<void> done = cursor.next(nodes).and_then(
                    [&](const Node& value) { return visit(row, value); });
                if (!done) return done;
            }
        }
        return {};
    }

    Result<void> add_group(const Group& group) {
        const std::size_t first = std::exchange(outline.size, outline.size + group.rows);
        outline.stretches.push_back({first, &group});
        // Rows are numbered by their place among the items, so none before may have had children.
        if (group.numbered && (expanded_ != 0 || !outline.ids.add_numbers(first, group.rows)))
            return document_.malformed("only some of its entities are numbered");
        if (const Column* ids = id_column(group); ids != nullptr && is_plain_numbers(*ids)) {
            const std::optional<std::size_t> row = outline.ids.add(*ids, first, group.rows);
            if (!row) return {};
            const Node id = Node::of(number_at(*ids, *row));
            return fault(id, first + *row, joined({"the id ", described(id), " is repeated"}));
        }
        return for_each_value(
            group, "id", [&](std::size_t row, const Node& id) { return name(id, 0, first + row); });
    }

    /// `uses` are the entity's own statement, and then those that override it as a child.
    Result<void> expand(Layers uses, std::size_t holder) {
        const std::size_t entity = outline.size++;
        const std::size_t first = outline.layers.size();
        if (const Node* base = uses[0].node->find("prefab")) {
            const IdScope inner = outline.ids.open_scope(entity);
            for (; base != nullptr; base = outline.layers.back().node->find("prefab"))
                outline.layers.push_back({prefabs_.find(*base), inner});
            std::reverse(outline.layers.begin() + static_cast<std::ptrdiff_t>(first),
                         outline.layers.end());
        }
        outline.layers.push_back(uses[0]);
        for (const Layer& layer : Layers{outline.layers}.subspan(first)) {
            const Node* id = layer.node->find("id");
            if (Result<void> named =
                    id != nullptr ? name(*id, layer.scope, entity) : Result<void>{};
                !named)
                return named;
        }
        for (const Layer& use : uses.subspan(1)) {
            if (const Node* base = use.node->find("prefab"))
                return document_.fault(*base, "this overrides a prefab's child, so it can't name a "
                                              "prefab; give it another id");
            outline.layers.push_back(use);
        }
        outline.stretches.push_back({entity,
                                     nullptr,
                                     first,
                                     outline.layers.size() - first,
                                     holder,
                                     {uses[0].node->find("id"), uses[0].scope}});
        if (holder != no_entity) ++expanded_;
        return expand_children(entity, outline.layers_of(outline.stretches.back()));
    }

    Result<void> expand_children(std::size_t entity, Layers layers) {
        std::vector<std::vector<Layer>> children;
        struct Named {
            std::size_t place;
            const Layer* last_by;
        };
        std::unordered_map<std::string, Named> by_id;
        for (const Layer& layer : layers) {
            for (const Node& child : items_of(layer.node->find("children"))) {
                std::size_t place = children.size();
                if (const Node* id = child.find("id")) {
                    Named& named =
                        by_id.try_emplace(*id_text(*id), Named{place, nullptr}).first->second;
                    if (std::exchange(named.last_by, &layer) == &layer)
                        return document_.fault(*id,
                                               joined({"the id ", described(*id), " is repeated"}));
                    place = named.place;
                }
                if (place == children.size()) children.emplace_back();
                children[place].push_back({&child, layer.scope});
            }
        }
        for (const std::vector<Layer>& uses : children) {
            if (Result<void> expanded = expand(uses, entity); !expanded) return expanded;
        }
        return {};
    }

    Result<void> link_one(std::size_t child, const Node& id, const Node* order) {
        if (id.is(NodeSort::null)) return {};
        const std::optional<std::size_t> parent = outline.ids.find(0, id);
        if (!parent)
            return fault(id, child,
                         joined({"no entity has the id ", described(id),
                                 outline.ids.suggest(0, id.text())}));
        const std::optional<Node> place = order != nullptr ? order->whole() : std::nullopt;
        outline.links.push_back({child, *parent, place ? place->bits : last_in_order});
        return {};
    }

    Result<void> link_group(const Outline::Stretch& stretch) {
        std::vector<Node> orders;
        Result<void> read =
            for_each_value(*stretch.group, "order", [&](std::size_t, const Node& order) {
                orders.push_back(order.whole().value_or(Node{}));
                return Result<void>{};
            });
        if (!read) return read;
        return for_each_value(*stretch.group, "parent", [&](std::size_t row, const Node& id) {
            return link_one(stretch.first + row, id, orders.empty() ? nullptr : &orders[row]);
        });
    }

    Result<void> check_cycles() const {
        if (outline.links.empty()) return {};
        std::vector<std::size_t> parents(outline.size, no_entity);
        std::vector<std::size_t> reached_from(outline.size, no_entity);
        for (const Outline::Link& link : outline.links) parents[link.child] = link.parent;
        for (std::size_t start = 0; start != outline.size; ++start) {
            std::size_t at = start;
            for (; at != no_entity && reached_from[at] == no_entity; at = parents[at])
                reached_from[at] = start;
            if (at != no_entity && reached_from[at] == start) return own_ancestor(at);
        }
        return {};
    }

    [[nodiscard]] Error own_ancestor(std::size_t entity) const {
        const auto& stretch = *(
            std::ranges::upper_bound(outline.stretches, entity, {}, &Outline::Stretch::first) - 1);
        const Node* at = stretch.group != nullptr ? stretch.group->common
                                                  : outline.layers_of(stretch).back().node;
        if (const Node* parent = at->find("parent")) at = parent;
        return fault(*at, entity, "this entity is its own ancestor", ErrorCode::cycle);
    }

    const Document& document_;
    const SaveLimits& limits_;
    Prefabs& prefabs_;
    std::size_t expanded_ = 0; ///< The entities that are in some "children".
};

Result<Outline> outline_of(Prefabs& known, std::span<const Node> entities,
                           std::span<const Node> prefabs, const SaveLimits& limits) {
    Outliner outliner{known, limits};
    Result<void> done = outliner.measure(entities, prefabs);
    if (done) done = outliner.add(entities);
    if (done) done = outliner.link();
    if (!done) return done.error();
    return std::move(outliner.outline);
}

} // namespace

const Node* find_last(Layers layers, std::string_view key) noexcept {
    for (std::size_t i = layers.size(); i != 0; --i) {
        if (const Node* found = layers[i - 1].node->find(key)) return found;
    }
    return nullptr;
}

Result<Outline> outline_of(const Document& document, const SaveLimits& limits) {
    if (Result<void> sound = check_grammar(document); !sound) return sound.error();
    Prefabs prefabs{document};
    Result<Outline> outline = outline_of(prefabs, items_of(document.root.find("entities")),
                                         items_of(document.root.find("prefabs")), limits);
    if (!outline) return outline;
    Result<std::optional<Layout>> layout = layout_of(document, outline->size, limits);
    if (!layout) return layout.error();
    outline->layout = std::move(*layout);
    return outline;
}

Result<Outline> outline_of(Prefabs& prefabs, const Node& entity, const SaveLimits& limits) {
    return outline_of(prefabs, {&entity, 1}, {}, limits);
}

std::vector<Outline::Link> links_without(const Outline& outline, const std::vector<bool>& gone) {
    std::unordered_map<std::size_t, std::vector<std::size_t>> orphans;
    for (const Outline::Link& link : outline.links) {
        if (gone[link.parent]) orphans[link.parent].push_back(link.child);
    }
    std::vector<Outline::Link> links;
    std::vector<std::size_t> next;
    for (const Outline::Link& link : outline.links) {
        if (!gone[link.parent]) next.push_back(link.child);
        while (!next.empty()) {
            const std::size_t child = next.back();
            next.pop_back();
            if (!gone[child]) {
                links.push_back({child, link.parent, link.order});
            } else if (const auto own = orphans.find(child); own != orphans.end()) {
                next.insert(next.end(), own->second.rbegin(), own->second.rend());
            }
        }
    }
    return links;
}

Node instance_of(std::string_view prefab, NodeBuilder& nodes) {
    const std::size_t mark = nodes.mark();
    nodes.add("prefab", nodes.text(prefab));
    return nodes.object(mark);
}

} // namespace ontic::detail::io

#include "row_reader.hpp"

#include "io/document/place_ids.hpp"
#include "io/document/wording.hpp"

namespace ontic::detail::io {

namespace {

constexpr std::string_view id_key = "id";

/// `keep` says whether a row's nodes are to outlive its visit.
Result<void> visit_entities(const Document& document, NodeBuilder& nodes, bool keep,
                            const NodeVisitor& visit) {
    auto group = document.groups.begin();
    std::size_t number = 0;
    for (const Node& item : items_of(document.root.find("entities"))) {
        if (!item.is(Node::Sort::list) || document.groups.empty()) {
            if (Result<void> visited = visit(item); !visited) return visited;
            ++number;
            continue;
        }
        RowCursor rows{document, *group, number};
        for (const std::size_t end = number + (group++)->rows; number != end; ++number) {
            if (!keep) nodes.clear();
            if (Result<void> visited = rows.next(nodes).and_then(visit); !visited) return visited;
        }
    }
    return {};
}

} // namespace

Result<Node> ColumnCursor::next(NodeBuilder& nodes) {
    std::optional<Node> value = Node{};
    if (column_.holds(row_++)) {
        value = column_.format.is_any() ? values_.unpack(nodes, field_depth) : next_flat(nodes);
        if (value && !column_.presence.empty() && !column_.partial)
            value = wrap_present(nodes, *value);
    }
    if (value && (row_ != rows_ || values_.rest().empty())) return *value;
    return document_.malformed(joined({"the column ", in_quotes(*column_.name), " is malformed"}));
}

std::optional<Node> ColumnCursor::next_flat(NodeBuilder& nodes) {
    const std::byte* bytes = values_.take(column_.format.size());
    if (document_.place_ids == nullptr) return column_.format.read(nodes, bytes);
    bool beyond = false;
    const std::function<Node(std::uint32_t)> id_at = [&](std::uint32_t place) {
        beyond = beyond || place >= document_.place_ids->size();
        return beyond ? Node{} : document_.place_ids->at(place);
    };
    const std::optional<Node> value = column_.format.read(nodes, bytes, &id_at);
    return beyond ? std::nullopt : value;
}

RowCursor::RowCursor(const Document& document, const Group& group, std::size_t first)
    : group_(group), ids_(id_column(group)), number_(first) {
    columns_.reserve(group.columns.size());
    for (const Column& column : group.columns) columns_.emplace_back(document, column, group.rows);
}

Result<Node> RowCursor::next(NodeBuilder& nodes) {
    const std::size_t entity = nodes.mark();
    if (group_.numbered) nodes.add(Node::of(number_++), &id_key);
    if (ids_ != nullptr) {
        const Result<Node> id =
            columns_[static_cast<std::size_t>(ids_ - group_.columns.data())].next(nodes);
        if (!id) return id;
        nodes.add(*id, &id_key);
    }
    for (const Node& common : group_.common->items()) nodes.add(common, common.key);
    for (const Section section : {Section::entity, Section::fields, Section::components}) {
        const std::size_t mark = nodes.mark();
        for (std::size_t i = 0; i != columns_.size(); ++i) {
            const Column& column = group_.columns[i];
            if (column.section != section || &column == ids_) continue;
            // A null parent or order says nothing.
            if ((column.partial || section == Section::entity) && columns_[i].skip_absent())
                continue;
            const Result<Node> value = columns_[i].next(nodes);
            if (!value) return value;
            nodes.add(*value, column.name);
        }
        if (section != Section::entity && nodes.mark() != mark)
            nodes.add(nodes.object(mark), &section_key(section));
    }
    return nodes.object(entity);
}

Result<void> for_each_entity(const Document& document, const NodeVisitor& visit) {
    NodeBuilder nodes;
    return visit_entities(document, nodes, false, visit);
}

Result<void> expand_groups(Document& document) {
    if (document.groups.empty()) return {};
    NodeBuilder& nodes = document.nodes;
    const std::size_t root = nodes.mark();
    for (const Node& part : document.root.items()) {
        const std::size_t mark = nodes.mark();
        if (*part.key == "entities") {
            const auto add = [&](const Node& entity) { return nodes.add(entity), Result<void>{}; };
            if (Result<void> read = visit_entities(document, nodes, true, add); !read) return read;
        }
        nodes.add(*part.key == "entities" ? nodes.list(mark) : part, part.key);
    }
    document.root = nodes.object(root);
    document.groups.clear();
    return {};
}

} // namespace ontic::detail::io

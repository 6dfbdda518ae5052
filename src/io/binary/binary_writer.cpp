#include "binary.hpp"
#include "binary_frame.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

/// One value of an entity that a column could hold.
struct EntityValue {
    Section section;
    const Node* value;
};

/// Nothing for an entity that has more than a group can hold.
std::optional<std::vector<EntityValue>> cells_of(const Node& entity) {
    std::vector<EntityValue> cells;
    for (const Node& part : entity.items()) {
        const std::string_view key = *part.key;
        if (key == "fields" || key == "components") {
            for (const Node& value : part.items())
                cells.push_back({key == "fields" ? Section::fields : Section::components, &value});
            if (part.size == 0) return std::nullopt;
        } else if (key == "id" || key == "parent" || key == "order") {
            cells.push_back({Section::entity, &part});
        } else if (key != "kind" && key != "without") {
            return std::nullopt;
        }
    }
    return cells;
}

bool share_columns(const Node& a, const std::vector<EntityValue>& ours, const Node& b,
                   const std::vector<EntityValue>& theirs) {
    for (const std::string_view key : {"kind", "without"}) {
        const Node* x = a.find(key);
        const Node* y = b.find(key);
        if (x == nullptr || y == nullptr ? x != y : !equivalent(*x, *y)) return false;
    }
    return std::ranges::equal(ours, theirs, [](const EntityValue& x, const EntityValue& y) {
        return x.section == y.section && *x.value->key == *y.value->key;
    });
}

/// Writes the first of `entities` with those right after it that have the same keys.
std::size_t write_run(std::span<const Node> entities, BinaryWriter& writer, NodeBuilder& nodes) {
    std::vector<std::vector<EntityValue>> rows;
    for (const Node& entity : entities) {
        std::optional<std::vector<EntityValue>> cells = cells_of(entity);
        if (!cells || (!rows.empty() && !share_columns(entities[0], rows[0], entity, *cells)))
            break;
        rows.push_back(std::move(*cells));
    }
    if (rows.size() < 2) return nodes.add(entities[0]), 1;

    const std::size_t mark = nodes.mark();
    for (const std::string_view key : {"kind", "without"}) {
        if (const Node* value = entities[0].find(key)) nodes.add(*value, value->key);
    }
    const Node common = nodes.object(mark);
    for (std::size_t i = 0; i != rows[0].size(); ++i) {
        for (const std::vector<EntityValue>& row : rows) writer.packer.pack(*row[i].value);
        writer.end_column(rows[0][i].section, *rows[0][i].value->key, Node::view_of(any_name),
                          ColumnPresence::all);
    }
    nodes.add(writer.group(rows.size(), false, common, nodes.list(mark)));
    return rows.size();
}

} // namespace

BinaryWriter::BinaryWriter(std::vector<std::byte>& out, NodeBuilder& nodes)
    : packer(out), nodes_(nodes) {
    out.resize(header_size);
    std::memcpy(out.data(), magic.data(), magic.size());
    store_bits(&out[version_offset], format_version, 4);
}

void BinaryWriter::end_column(Section section, std::string_view name, const Node& type,
                              ColumnPresence presence) {
    const std::size_t start = std::exchange(column_start_, packer.out.size());
    const std::size_t mark = nodes_.mark();
    nodes_.add(Node::view_of(section_key(section)));
    nodes_.add(nodes_.text(name));
    nodes_.add(type);
    nodes_.add(presence == ColumnPresence::partial ? Node::view_of(partial_name)
                                                   : Node::of(presence == ColumnPresence::sparse));
    nodes_.add(Node::of(std::uint64_t{column_start_ - start}));
    nodes_.add(nodes_.list(mark));
}

Node BinaryWriter::group(std::size_t rows, bool numbered, const Node& common, const Node& columns) {
    const std::size_t mark = nodes_.mark();
    for (const Node& part : {Node::of(std::uint64_t{rows}), Node::of(numbered), common, columns})
        nodes_.add(part);
    return nodes_.list(mark);
}

void BinaryWriter::finish(const Node& root) {
    std::vector<std::byte>& out = packer.out;
    const std::size_t contents = out.size();
    store_bits(&out[contents_offset], contents, 8);
    // The keys are known only once the contents are packed, and are needed first.
    packer.pack(root);
    const auto packed = std::ssize(out);
    packer.pack_keys();
    std::rotate(out.begin() + static_cast<std::ptrdiff_t>(contents), out.begin() + packed,
                out.end());
    out.resize(out.size() + checksum_size);
    seal(out);
}

std::vector<std::byte> write_binary(const Document& document) {
    std::vector<std::byte> out;
    NodeBuilder nodes;
    BinaryWriter writer{out, nodes};
    for (const Node& part : document.root.items()) {
        if (*part.key != "entities") {
            nodes.add(part, part.key);
            continue;
        }
        const std::size_t mark = nodes.mark();
        for (std::span<const Node> rest = part.items(); !rest.empty();)
            rest = rest.subspan(write_run(rest, writer, nodes));
        nodes.add(nodes.list(mark), part.key);
    }
    writer.finish(nodes.object(0));
    return out;
}

} // namespace ontic::detail::io

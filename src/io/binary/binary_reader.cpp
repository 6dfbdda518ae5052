#include "binary.hpp"
#include "binary_frame.hpp"
#include "io/document/place_ids.hpp"
#include "io/document/wording.hpp"

#include <algorithm>
#include <bit>

namespace ontic::detail::io {

namespace {

using NodeSort = Node::Sort;

Result<void> check_frame(Bytes bytes, const Document& document) {
    const auto refuse = [&](const std::string& cause) { return document.fault(0, {}, cause); };
    if (bytes.size() >= magic.size() && !as_text(bytes).starts_with(magic))
        return refuse("the file is corrupt: its line ends were changed; copy it as binary data");
    if (bytes.size() >= size_offset) {
        const std::uint64_t version = load_bits(&bytes[version_offset], 4);
        if (version > format_version) return newer_format(document, 0, version);
        if (version == 0) return document.malformed("it states format 0");
    }
    if (bytes.size() < header_size + checksum_size)
        return refuse("the file is truncated: its header is unfinished");
    if (const std::uint64_t stated = load_bits(&bytes[size_offset], 8); stated != bytes.size()) {
        return refuse(joined(
            {stated > bytes.size() ? "the file is truncated" : "the file is corrupt", ": it has ",
             std::to_string(bytes.size()), " bytes, and states ", std::to_string(stated)}));
    }
    if (load_bits(bytes.last(checksum_size).data(), checksum_size) != checksum(bytes))
        return document.malformed("its checksum is wrong");
    return {};
}

std::size_t rows_present(const Column& column, std::size_t rows) noexcept {
    if (column.presence.empty()) return rows;
    std::size_t count = 0;
    for (const std::byte bits : column.presence.first(rows / 8))
        count += static_cast<std::size_t>(std::popcount(std::to_integer<unsigned>(bits)));
    for (std::size_t row = rows / 8 * 8; row != rows; ++row) count += column.holds(row) ? 1U : 0U;
    return count;
}

/// Takes the column's bytes from the front of `rest`.
std::optional<Column> read_column(const Node& entry, std::size_t rows, Bytes& rest,
                                  NodeBuilder& nodes) {
    const std::span<const Node> items = entry.items();
    if (!entry.is(NodeSort::list) || items.size() != 5) return std::nullopt;
    const auto* section = std::ranges::find(section_names, items[0].text());
    const Node& name = items[1];
    std::optional<ColumnFormat> format = ColumnFormat::from(items[2]);
    const Node& sparse = items[3];
    const bool partial = sparse.text() == partial_name;
    const Node& size = items[4];
    if (section == std::end(section_names) || !name.is(NodeSort::text) || !is_utf8(name.text()) ||
        !format || !(sparse.is(NodeSort::boolean) || partial) || !size.is(NodeSort::natural) ||
        size.bits > rest.size())
        return std::nullopt;
    const Bytes own = rest.first(static_cast<std::size_t>(size.bits));
    const std::size_t flags = partial || sparse.bits != 0 ? (rows + 7) / 8 : 0;
    if (flags > own.size()) return std::nullopt;
    rest = rest.subspan(own.size());
    Column column = {static_cast<Section>(section - section_names),
                     nodes.key(name.text()),
                     &items[2],
                     std::move(*format),
                     own.first(flags),
                     own.subspan(flags),
                     partial};
    const std::uint64_t present = rows_present(column, rows);
    if (column.format.is_any() ? present > column.values.size()
                               : present * column.format.size() != column.values.size())
        return std::nullopt;
    return column;
}

/// Whether each key of a row is given once, and is one that a group can have.
bool keys_are_sound(const Group& group) {
    std::vector<Node> keys[3];
    for (const Node& key : group.common->items()) {
        if (*key.key != "kind" && *key.key != "without") return false;
    }
    for (const Column& column : group.columns) {
        const std::string_view name = *column.name;
        if (column.section == Section::entity && name != "parent" && name != "order" &&
            (name != "id" || group.numbered))
            return false;
        keys[static_cast<std::size_t>(column.section)].emplace_back().key = column.name;
    }
    return std::ranges::all_of(keys,
                               [](const auto& some) { return repeated_member(some) == nullptr; });
}

Result<void> read_groups(Bytes columns, Document& document, const SaveLimits& limits) {
    std::size_t entities = 0;
    std::uint64_t expansion = 0;
    for (const Node& item : items_of(document.root.find("entities"))) {
        if (!item.is(NodeSort::list)) continue;
        const std::span<const Node> parts = item.items();
        if (parts.size() != 4 || !parts[0].is(NodeSort::natural) || parts[0].bits == 0 ||
            !parts[1].is(NodeSort::boolean) || !parts[2].is(NodeSort::object) ||
            !parts[3].is(NodeSort::list))
            return document.malformed("a group of entities is malformed");
        if (parts[0].bits > std::min<std::uint64_t>(limits.entities, null_reference) - entities)
            return too_many(document.name, "entities", limits.entities);
        Group group = {static_cast<std::size_t>(parts[0].bits), parts[1].bits != 0, &parts[2], {}};
        entities += group.rows;
        for (const Node& entry : parts[3].items()) {
            std::optional<Column> column = read_column(entry, group.rows, columns, document.nodes);
            if (!column) return document.malformed("a column doesn't fit its description");
            group.columns.push_back(std::move(*column));
        }
        if (!keys_are_sound(group))
            return document.malformed("a group has a wrong or repeated key");
        expansion += expansion_of(item);
        if (expansion > limits.expansion)
            return too_many(document.name, "values in expansion", limits.expansion);
        document.groups.push_back(std::move(group));
    }
    if (!columns.empty()) return document.malformed("it has bytes that are in no column");
    return PlaceIds::of(document).transform(
        [&](std::shared_ptr<const PlaceIds> ids) { document.place_ids = std::move(ids); });
}

} // namespace

std::uint64_t expansion_of(const Node& group) noexcept {
    std::uint64_t each = weight(group.children[2]) / 64;
    for (const Node& column : group.children[3].items())
        each += column.children[4].bits == 0 ? 1U : 0U;
    return std::min<std::uint64_t>(each, null_reference / 2) * group.children[0].bits;
}

bool looks_binary(Bytes bytes) noexcept {
    return !bytes.empty() && magic.starts_with(as_text(bytes).substr(0, magic.find('\r')));
}

Result<void> read_binary(Bytes bytes, Document& document, const SaveLimits& limits) {
    if (Result<void> framed = check_frame(bytes, document); !framed) return framed;
    const Bytes body = bytes.first(bytes.size() - checksum_size);
    const std::uint64_t stated = load_bits(&bytes[contents_offset], 8);
    if (stated < header_size || stated > body.size())
        return document.malformed("its contents lie outside it");
    const auto contents = static_cast<std::size_t>(stated);

    Unpacker listing{body.subspan(contents), {}};
    std::optional<std::vector<std::string_view>> keys = listing.unpack_keys();
    if (!keys) return document.malformed("its list of keys is malformed");
    document.keys = std::move(*keys);
    Unpacker tree{listing.rest(), document.keys};
    const std::optional<Node> root = tree.unpack(document.nodes, 0);
    if (!root || !tree.rest().empty()) return document.malformed("its contents are malformed");
    document.root = *root;
    return read_groups(body.first(contents).subspan(header_size), document, limits);
}

} // namespace ontic::detail::io

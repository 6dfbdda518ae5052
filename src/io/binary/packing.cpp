#include "packing.hpp"

#include "io/document/wording.hpp"

#include <utility>

namespace ontic::detail::io {

namespace {

using NodeSort = Node::Sort;

/// A value's first byte. From `small` on, it is a natural number itself.
enum Tag : std::uint8_t {
    null,
    no,
    yes,
    natural,
    negative,
    single,
    real,
    text,
    list,
    object,
    small = 16
};

/// A longer key is data, and is spelt out where it stands.
constexpr std::size_t longest_listed_key = 64;

} // namespace

void Packer::append(const void* bytes, std::size_t size) {
    const auto* first = static_cast<const std::byte*>(bytes);
    out.insert(out.end(), first, first + size);
}

void Packer::count(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) out.push_back(static_cast<std::byte>(value | 0x80U));
    out.push_back(static_cast<std::byte>(value));
}

void Packer::text(std::string_view characters) {
    count(characters.size());
    append(characters.data(), characters.size());
}

void Packer::key(std::string_view name) {
    if (name.size() > longest_listed_key) return count(0), text(name);
    auto known = numbers_.find(name);
    if (known == numbers_.end()) {
        keys_.emplace_back(name);
        known = numbers_.emplace(keys_.back(), keys_.size()).first;
    }
    count(known->second);
}

void Packer::pack(const Node& node) {
    const auto tag = [&](std::uint64_t first) { out.push_back(static_cast<std::byte>(first)); };
    switch (node.sort) {
    case NodeSort::null:
        return tag(null);
    case NodeSort::boolean:
        return tag(node.bits != 0 ? yes : no);
    case NodeSort::natural:
        return node.bits < 256 - small ? tag(small + node.bits) : (tag(natural), count(node.bits));
    case NodeSort::negative:
        return tag(negative), count(~node.bits);
    case NodeSort::single: {
        const auto narrow = static_cast<float>(node.real);
        return tag(single), append(&narrow, sizeof narrow);
    }
    case NodeSort::real:
        return tag(real), append(&node.real, sizeof node.real);
    case NodeSort::text:
        return tag(Tag::text), text(node.text());
    case NodeSort::list:
    case NodeSort::object:
        tag(node.is(NodeSort::list) ? list : object);
        count(node.size);
        for (const Node& item : node.items()) {
            if (node.is(NodeSort::object)) key(*item.key);
            pack(item);
        }
    }
}

void Packer::pack_keys() {
    count(keys_.size());
    for (const std::string& name : keys_) text(name);
}

const std::byte* Unpacker::take(std::size_t size) noexcept {
    if (size > rest_.size()) return nullptr;
    return std::exchange(rest_, rest_.subspan(size)).data();
}

std::optional<std::uint64_t> Unpacker::count() noexcept {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
        const auto byte = std::to_integer<std::uint64_t>(*take(1));
        value |= (byte & 0x7fU) << shift;
        if (byte < 0x80) return value;
    }
    return std::nullopt;
}

std::optional<std::string_view> Unpacker::text() noexcept {
    const std::optional<std::uint64_t> size = count();
    if (!size || *size > rest_.size()) return std::nullopt;
    const auto length = static_cast<std::size_t>(*size);
    // Sound: char may stand for any bytes.
    return std::string_view{reinterpret_cast<const char*>(take(length)), length};
}

std::optional<Node> Unpacker::items(NodeBuilder& nodes, NodeSort sort, std::size_t depth) {
    const std::optional<std::uint64_t> size = count();
    if (!size || depth >= deepest) return std::nullopt;
    const std::size_t mark = nodes.mark();
    for (std::uint64_t i = 0; i != *size; ++i) {
        const std::string_view* name = nullptr;
        if (sort == NodeSort::object) {
            const std::optional<std::uint64_t> number = count();
            if (!number || *number > keys_.size()) return std::nullopt;
            const std::optional<std::string_view> spelt = *number == 0 ? text() : std::nullopt;
            if (*number == 0 && (!spelt || !is_utf8(*spelt))) return std::nullopt;
            name = spelt ? nodes.key(*spelt) : &keys_[static_cast<std::size_t>(*number - 1)];
        }
        const std::optional<Node> item = unpack(nodes, depth + 1);
        if (!item) return std::nullopt;
        nodes.add(*item, name);
    }
    if (sort == NodeSort::object && repeated_member(nodes.since(mark)) != nullptr)
        return std::nullopt;
    return nodes.close(mark, sort);
}

std::optional<Node> Unpacker::unpack(NodeBuilder& nodes, std::size_t depth) {
    if (rest_.empty()) return std::nullopt;
    switch (const auto tag = std::to_integer<std::uint8_t>(*take(1))) {
    case null:
        return Node{};
    case no:
    case yes:
        return Node::of(tag == yes);
    case natural:
    case negative: {
        const std::optional<std::uint64_t> bits = count();
        if (!bits) return std::nullopt;
        return tag == natural ? Node::of(*bits) : Node::of(static_cast<std::int64_t>(~*bits));
    }
    case single:
    case real: {
        const std::size_t size = tag == single ? 4 : 8;
        if (rest_.size() < size) return std::nullopt;
        return nodes.number(load_bits(take(size), size), tag == single);
    }
    case Tag::text: {
        const std::optional<std::string_view> characters = text();
        return characters ? std::optional{Node::view_of(*characters)} : std::nullopt;
    }
    case list:
        return items(nodes, NodeSort::list, depth);
    case object:
        return items(nodes, NodeSort::object, depth);
    default:
        if (tag < small) return std::nullopt;
        return Node::of(static_cast<std::uint64_t>(tag - small));
    }
}

std::optional<std::vector<std::string_view>> Unpacker::unpack_keys() {
    const std::optional<std::uint64_t> size = count();
    if (!size) return std::nullopt;
    std::vector<std::string_view> keys;
    while (keys.size() != *size) {
        const std::optional<std::string_view> name = text();
        if (!name || name->size() > longest_listed_key || !is_utf8(*name)) return std::nullopt;
        keys.push_back(*name);
    }
    return keys;
}

} // namespace ontic::detail::io

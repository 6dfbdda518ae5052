#include "column_format.hpp"

#include "io/document/stable_sort.hpp"
#include "packing.hpp"

#include <algorithm>
#include <bit>

namespace ontic::detail::io {

namespace {

/// By Number, and then by the size's logarithm.
constexpr std::string_view number_names[4][4] = {
    {"bool"}, {"u8", "u16", "u32", "u64"}, {"i8", "i16", "i32", "i64"}, {"", "", "f32", "f64"}};

constexpr std::uint64_t largest = 0xffffffff;

} // namespace

std::string_view number_name(Number number, std::size_t size) noexcept {
    return number_names[static_cast<std::size_t>(number)][std::countr_zero(size)];
}

Node number_node(NodeBuilder& nodes, Number number, std::size_t size, std::uint64_t bits) {
    if (number == Number::boolean) return Node::of(bits != 0);
    if (number == Number::natural) return Node::of(bits);
    if (number == Number::real) return nodes.number(bits, size == 4);
    const std::size_t spare = 64 - 8 * size;
    return Node::of(static_cast<std::int64_t>(bits << spare) >> spare);
}

std::optional<ColumnFormat> ColumnFormat::named(std::string_view name) {
    ColumnFormat shape;
    if (name == any_name) return shape;
    shape.sort_ = Sort::reference;
    shape.size_ = sizeof null_reference;
    if (name == reference_name) return shape;
    shape.sort_ = Sort::number;
    for (const Number number : {Number::boolean, Number::natural, Number::integer, Number::real}) {
        shape.number_ = number;
        for (shape.size_ = 1; shape.size_ <= 8; shape.size_ *= 2) {
            if (!name.empty() && name == number_name(number, shape.size_)) return shape;
        }
    }
    return std::nullopt;
}

std::optional<ColumnFormat> ColumnFormat::listed(std::span<const Node> items) {
    if (items.size() != 3) return std::nullopt;
    if (items[0].text() == "array") {
        ColumnFormat shape;
        shape.sort_ = Sort::array;
        const bool counted = items[1].is(Node::Sort::natural) && items[1].bits != 0;
        if (counted && shape.add_part(items[2], items[1].bits)) return shape;
        return std::nullopt;
    }
    std::optional<ColumnFormat> shape = named(items[1].text());
    if (items[0].text() != "enum" || !shape || shape->sort_ != Sort::number ||
        shape->number_ == Number::real || !items[2].is(Node::Sort::object))
        return std::nullopt;
    std::vector<Enumerator> names;
    const std::uint64_t all = ~std::uint64_t{0} >> (64 - 8 * shape->size_);
    for (const Node& enumerator : items[2].items()) {
        if (!enumerator.is_whole() && !enumerator.is(Node::Sort::boolean)) return std::nullopt;
        names.push_back({*enumerator.key, enumerator.bits & all, false});
    }
    stable_sort_by(names, [](const Enumerator& name) { return name.bits; });
    shape->names_ = {std::move(names), shape->number_, shape->size_};
    return shape;
}

bool ColumnFormat::add_part(const Node& type, std::uint64_t times) {
    std::optional<ColumnFormat> part = from(type);
    // A part without bytes would let a small file stand for any number of values.
    if (!part || part->size_ == 0 || times > (largest - size_) / part->size_) return false;
    size_ += part->size_ * static_cast<std::size_t>(times);
    part->key_ = type.key;
    parts_.push_back(std::move(*part));
    return true;
}

std::optional<ColumnFormat> ColumnFormat::from(const Node& type) {
    if (type.is(Node::Sort::list)) return listed(type.items());
    if (!type.is(Node::Sort::object)) return named(type.text());
    ColumnFormat shape;
    shape.sort_ = Sort::record;
    for (const Node& member : type.items()) {
        if (!shape.add_part(member, 1)) return std::nullopt;
    }
    return shape;
}

std::optional<Node> ColumnFormat::read(NodeBuilder& nodes, const std::byte* bytes,
                                       const std::function<Node(std::uint32_t)>* id_at) const {
    if (sort_ == Sort::reference) {
        const std::uint64_t id = load_bits(bytes, size_);
        if (id == null_reference) return Node{};
        return id_at != nullptr ? (*id_at)(static_cast<std::uint32_t>(id)) : Node::of(id);
    }
    if (sort_ == Sort::number) {
        const std::uint64_t bits = load_bits(bytes, size_);
        if (number_ == Number::boolean && bits > 1) return std::nullopt;
        return names_.empty() ? number_node(nodes, number_, size_, bits)
                              : names_.spell(nodes, bits);
    }
    const std::size_t mark = nodes.mark();
    for (std::size_t at = 0, i = 0; at != size_; ++i) {
        const ColumnFormat& part = parts_[sort_ == Sort::array ? 0 : i];
        const std::optional<Node> item = part.read(nodes, bytes + at, id_at);
        if (!item) return std::nullopt;
        nodes.add(*item, part.key_);
        at += part.size_;
    }
    return sort_ == Sort::array ? nodes.list(mark) : nodes.object(mark);
}

} // namespace ontic::detail::io

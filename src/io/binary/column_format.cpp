#include "column_format.hpp"

#include "io/document/stable_sort.hpp"
#include "packing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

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
    ColumnFormat format;
    if (name == any_name) return format;
    format.sort_ = Sort::reference;
    format.size_ = sizeof null_reference;
    if (name == reference_name) return format;
    format.sort_ = Sort::number;
    for (const Number number : {Number::boolean, Number::natural, Number::integer, Number::real}) {
        format.number_ = number;
        for (format.size_ = 1; format.size_ <= 8; format.size_ *= 2) {
            if (!name.empty() && name == number_name(number, format.size_)) return format;
        }
    }
    return std::nullopt;
}

std::optional<ColumnFormat> ColumnFormat::listed(std::span<const Node> items) {
    if (items.size() != 3) return std::nullopt;
    if (items[0].text() == "array") {
        ColumnFormat format;
        format.sort_ = Sort::array;
        const bool counted = items[1].is(Node::Sort::natural) && items[1].bits != 0;
        if (counted && format.add_part(items[2], items[1].bits)) return format;
        return std::nullopt;
    }
    std::optional<ColumnFormat> format = named(items[1].text());
    if (items[0].text() != "enum" || !format || format->sort_ != Sort::number ||
        format->number_ == Number::real || !items[2].is(Node::Sort::object))
        return std::nullopt;
    std::vector<Enumerator> names;
    const std::uint64_t all = ~std::uint64_t{0} >> (64 - 8 * format->size_);
    for (const Node& enumerator : items[2].items()) {
        if (!enumerator.is_whole() && !enumerator.is(Node::Sort::boolean)) return std::nullopt;
        names.push_back({*enumerator.key, enumerator.bits & all, false});
    }
    stable_sort_by(names, [](const Enumerator& name) { return name.bits; });
    format->is_enum_ = true;
    format->names_ = {std::move(names), format->number_, format->size_};
    return format;
}

bool ColumnFormat::add_part(const Node& type, std::uint64_t times) {
    std::optional<ColumnFormat> inner = from(type);
    // A part without bytes would let a small file stand for any number of values.
    if (!inner || inner->size_ == 0 || times > (largest - size_) / inner->size_) return false;
    size_ += inner->size_ * static_cast<std::size_t>(times);
    inner->key_ = type.key;
    parts_.push_back(std::move(*inner));
    return true;
}

std::optional<ColumnFormat> ColumnFormat::from(const Node& type) {
    if (type.is(Node::Sort::list)) return listed(type.items());
    if (!type.is(Node::Sort::object)) return named(type.text());
    ColumnFormat format;
    format.sort_ = Sort::record;
    for (const Node& member : type.items()) {
        if (!format.add_part(member, 1)) return std::nullopt;
    }
    return format;
}

bool ColumnFormat::has_only_numbers() const noexcept {
    return sort_ != Sort::reference && !is_enum_ &&
           std::ranges::all_of(parts_, &ColumnFormat::has_only_numbers);
}

bool ColumnFormat::store(const Node& node, std::byte* bytes) const noexcept {
    std::uint64_t bits = 0;
    if (number_ == Number::real) {
        if (!node.is_real() || (size_ == 4 && std::abs(node.real) >= float_overflow)) return false;
        bits = size_ == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(node.real))
                          : std::bit_cast<std::uint64_t>(node.real);
    } else {
        if (number_ == Number::boolean ? !node.is(Node::Sort::boolean) : !node.is_whole())
            return false;
        const bool has_sign = number_ == Number::integer;
        const std::uint64_t most = ~std::uint64_t{0} >> (64 - 8 * size_ + (has_sign ? 1 : 0));
        bits = node.bits;
        if (node.is(Node::Sort::negative) ? !has_sign || ~bits > most : bits > most) return false;
    }
    store_bits(bytes, bits, size_);
    return true;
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
        const std::optional<Node> item = part(i).read(nodes, bytes + at, id_at);
        if (!item) return std::nullopt;
        nodes.add(*item, part(i).key_);
        at += part(i).size_;
    }
    return sort_ == Sort::array ? nodes.list(mark) : nodes.object(mark);
}

} // namespace ontic::detail::io

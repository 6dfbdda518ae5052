#include "decoder.hpp"
#include "io/binary/packing.hpp"
#include "io/document/wording.hpp"
#include "io/json/json.hpp"
#include "io/save/encoder.hpp"

#include <bit>
#include <charconv>
#include <cmath>

namespace ontic::detail::io {

namespace {

using NodeSort = Node::Sort;

template <class T>
T converted(const Node& number) noexcept {
    if (number.is_real()) return static_cast<T>(number.real);
    return number.is(NodeSort::natural) ? static_cast<T>(number.bits)
                                        : static_cast<T>(static_cast<std::int64_t>(number.bits));
}

std::optional<std::string> from_hex(std::string_view digits) {
    if (digits.size() % 2 != 0) return std::nullopt;
    std::string bytes;
    for (const char* at = digits.data(); at != digits.data() + digits.size(); at += 2) {
        unsigned char byte = 0;
        if (std::from_chars(at, at + 2, byte, 16).ptr != at + 2) return std::nullopt;
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

} // namespace

bool Decoder::number(const Type& type, void* value, const Node& node) {
    if (type.number == Number::real) return real(type, value, node);
    if (type.number != Number::boolean) return integer(type, value, node);
    if (!node.is(NodeSort::boolean)) return expected("true or false", node);
    store_bits(value, node.bits, type.size());
    return true;
}

bool Decoder::integer(const Type& type, void* value, const Node& node) {
    const bool has_sign = type.number == Number::integer;
    const std::uint64_t most = ~std::uint64_t{0} >> (64 - 8 * type.size() + (has_sign ? 1 : 0));
    const std::optional<Node> whole = node.whole();
    if (whole &&
        (whole->is(NodeSort::natural) ? whole->bits <= most : has_sign && ~whole->bits <= most)) {
        store_bits(value, whole->bits, type.size());
        return true;
    }
    if (!whole && (!node.is_real() || std::abs(node.real) < 0x1p53))
        return expected("an integer", node);
    return fail(node, joined({described(node), " is out of range: expected an integer from ",
                              has_sign ? std::to_string(static_cast<std::int64_t>(~most)) : "0",
                              " to ", std::to_string(most)}));
}

bool Decoder::real(const Type& type, void* value, const Node& node) {
    const bool single = type.size() == sizeof(float);
    std::optional<std::uint64_t> bits;
    if (!node.is_whole() && !node.is_real()) {
        bits = special_number(node.text(), single);
    } else if (!single) {
        bits = std::bit_cast<std::uint64_t>(converted<double>(node));
    } else if (std::abs(converted<double>(node)) < float_overflow) {
        bits = std::bit_cast<std::uint32_t>(converted<float>(node));
    } else {
        return fail(node, joined({described(node), " is out of range for a float"}));
    }
    if (!bits) return expected("a number", node);
    store_bits(value, *bits, type.size());
    return true;
}

bool Decoder::reference(const Type& type, void* value, Layer layer) {
    const Node& id = *layer.node;
    std::optional<Entity> target = Entity{};
    if (!id.is(NodeSort::null)) {
        if (id.text().empty() && !id.whole()) return expected("an entity's id or null", id);
        if (ids.is_foreign(type))
            return fail(id, foreign_reference().message(), ErrorCode::unsupported);
        target = references.find(layer.scope, id);
        if (!target)
            return fail(id, joined({"no entity has the id ", described(id),
                                    references.ids != nullptr
                                        ? references.ids->suggest(layer.scope, id.text())
                                        : ""}));
        met_reference = true;
        if (collector != nullptr && is_unknown(*target))
            collector->add_target(std::exchange(*target, Entity{}));
    }
    if (!*target) ++nulls_;
    ids.refer(type, value, *target ? *target : for_null_);
    return true;
}

bool Decoder::text(const Type& type, void* value, const Node& node) {
    if (node.is(NodeSort::text)) return type.set_text(value, node.text()), true;
    const Node* digits = node.size == 1 ? node.find(bytes_key) : nullptr;
    if (digits == nullptr) return expected("a string", node);
    const std::optional<std::string> bytes = from_hex(digits->text());
    if (!bytes || !digits->is(NodeSort::text))
        return expected("pairs of hexadecimal digits", *digits);
    type.set_text(value, *bytes);
    return true;
}

} // namespace ontic::detail::io

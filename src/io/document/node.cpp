#include "node.hpp"

#include "platform/numbers.hpp"
#include "stable_sort.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>

namespace ontic::detail::io {

namespace {

using NodeSort = Node::Sort;

struct Special {
    std::string_view name;
    std::uint32_t single;
    std::uint64_t real;
};
constexpr Special specials[] = {{"Infinity", 0x7f800000, 0x7ff0000000000000},
                                {"-Infinity", 0xff800000, 0xfff0000000000000},
                                {"NaN", 0x7fc00000, 0x7ff8000000000000},
                                {"-NaN", 0xffc00000, 0xfff8000000000000}};
constexpr std::string_view payload_prefix = "NaN:";
constexpr std::string_view present_key = "$some";

double value_of(const Node& number) noexcept {
    if (number.is_real()) return number.real;
    return number.is(NodeSort::natural)
               ? static_cast<double>(number.bits)
               : static_cast<double>(static_cast<std::int64_t>(number.bits));
}

/// The nearest float, or an infinity.
float narrowed(double value) noexcept {
    return std::abs(value) < float_overflow ? static_cast<float>(value)
                                            : std::numeric_limits<float>::infinity();
}

double double_in(std::string_view text) noexcept {
    double value = 0;
    real_from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

bool same_number(const Node& a, const Node& b) noexcept {
    if (a.is_whole() && b.is_whole()) return a.sort == b.sort && a.bits == b.bits;
    const double x = value_of(a);
    const double y = value_of(b);
    if (std::signbit(x) != std::signbit(y)) return false;
    return a.is(NodeSort::single) || b.is(NodeSort::single) ? narrowed(x) == narrowed(y) : x == y;
}

bool is_number(const Node& node) noexcept { return node.is_whole() || node.is_real(); }

std::string_view key_of(const Node* member) noexcept { return *member->key; }

std::vector<const Node*> by_key(std::span<const Node> members) {
    std::vector<const Node*> sorted;
    sorted.reserve(members.size());
    for (const Node& member : members) sorted.push_back(&member);
    stable_sort_by(sorted, key_of);
    return sorted;
}

std::strong_ordering compare(const Node& a, const Node& b) noexcept {
    if (a.key != nullptr && b.key != nullptr && *a.key != *b.key) return *a.key <=> *b.key;
    if (a.sort != b.sort) return NodeSort{a.sort} <=> NodeSort{b.sort};
    if (a.is(NodeSort::text)) return a.text() <=> b.text();
    if (a.is_real())
        return std::bit_cast<std::uint64_t>(a.real) <=> std::bit_cast<std::uint64_t>(b.real);
    if (a.sort < NodeSort::list) return a.bits <=> b.bits;
    return std::lexicographical_compare_three_way(a.children, a.children + a.size, b.children,
                                                  b.children + b.size, compare);
}

} // namespace

Node Node::view_of(std::string_view text) noexcept {
    Node node{NodeSort::text, 0, static_cast<std::uint32_t>(text.size())};
    node.characters = text.data();
    return node;
}

const Node* Node::find(std::string_view name) const noexcept {
    if (!is(NodeSort::object)) return nullptr;
    for (const Node& member : items()) {
        if (*member.key == name) return &member;
    }
    return nullptr;
}

std::optional<Node> Node::whole() const noexcept {
    if (is_whole()) return *this;
    // From 2^53 on, a double may be the rounding of another integer.
    if (!is_real() || std::abs(real) >= 0x1p53 || std::trunc(real) != real) return std::nullopt;
    return of(static_cast<std::int64_t>(real));
}

std::string_view spell(const Node& node, char* digits) noexcept {
    const auto print = [&](auto number) {
        return std::string_view{digits,
                                std::to_chars(digits, digits + longest_spelling, number).ptr};
    };
    if (node.is(NodeSort::natural)) return print(node.bits);
    if (node.is(NodeSort::negative)) return print(static_cast<std::int64_t>(node.bits));
    if (!node.is_real()) {
        const std::string_view word = node.is(NodeSort::null) ? "null"
                                      : node.bits != 0        ? "true"
                                                              : "false";
        return {digits, word.copy(digits, word.size())};
    }
    const auto with_point = [&](std::string_view whole) {
        digits[whole.size()] = '.';
        digits[whole.size() + 1] = '0';
        return std::string_view{digits, whole.size() + 2};
    };
    // A whole number's digits are found much sooner. Only a round one is shorter with an exponent.
    if (const auto whole = static_cast<std::int32_t>(std::abs(node.real) < 0x1p24 ? node.real : 0);
        whole == node.real && (whole == 0 ? !std::signbit(node.real) : whole % 100'000 != 0))
        return with_point(print(whole));
    const bool single = node.is(NodeSort::single);
    const std::string_view text = single ? print(narrowed(node.real)) : print(node.real);
    // Without an exponent, a float has too few places to come that near to a tie.
    if (text.size() < 5 || text.find('e', text.size() - 5) == std::string_view::npos)
        return text.find('.') != std::string_view::npos ? text : with_point(text);
    return single && narrowed(double_in(text)) != narrowed(node.real) ? print(node.real) : text;
}

std::optional<Node> integer_in(std::string_view text) noexcept {
    const auto parsed = [&](auto number) {
        const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
        const bool whole = fault == std::errc{} && end == text.data() + text.size();
        return whole ? std::optional{Node::of(number)} : std::nullopt;
    };
    return text.starts_with('-') ? parsed(std::int64_t{}) : parsed(std::uint64_t{});
}

bool precedes(const Node& a, const Node& b) noexcept { return compare(a, b) < 0; }

bool identical(const Node& a, const Node& b) noexcept { return compare(a, b) == 0; }

bool equivalent(const Node& a, const Node& b) {
    if (is_number(a) && is_number(b)) return same_number(a, b);
    if (a.sort != b.sort || a.size != b.size) return false;
    if (a.is(NodeSort::text)) return a.text() == b.text();
    if (a.sort < NodeSort::list) return a.bits == b.bits;
    if (a.is(NodeSort::list) ||
        std::ranges::equal(
            a.items(), b.items(), {}, [](const Node& member) { return *member.key; },
            [](const Node& member) { return *member.key; }))
        return std::ranges::equal(a.items(), b.items(), equivalent);
    const MemberIndex others{&b};
    return std::ranges::all_of(a.items(), [&](const Node& member) {
        const Node* other = others.find(*member.key);
        return other != nullptr && equivalent(member, *other);
    });
}

std::uint64_t fingerprint(const Node& node) noexcept {
    if (node.is_real()) {
        char digits[longest_spelling];
        const double read = node.is(NodeSort::single) ? double_in(spell(node, digits)) : node.real;
        const std::optional<Node> whole = Node::finite(read).whole();
        return mix(whole ? whole->bits : std::bit_cast<std::uint64_t>(read));
    }
    if (node.is_whole()) return mix(node.bits);
    if (node.is(NodeSort::text)) return hash_text(node.text());
    auto sum = static_cast<std::uint64_t>(node.sort);
    if (node.sort < NodeSort::list) return combine(sum, node.bits);
    for (const Node& item : node.items()) {
        sum = node.is(NodeSort::list) ? combine(sum, fingerprint(item))
                                      : sum + combine(hash_text(*item.key), fingerprint(item));
    }
    return sum;
}

std::size_t weight(const Node& node) noexcept {
    std::size_t sum = 1 + node.text().size();
    // A key is counted where it is long enough to be data.
    for (const Node& item : node.items())
        sum += weight(item) + (item.key != nullptr ? item.key->size() / 32 : 0);
    return sum;
}

std::size_t depth_of(const Node& node) noexcept {
    std::size_t below = 0;
    for (const Node& item : node.items())
        below = item.sort >= NodeSort::list ? std::max(below, depth_of(item)) : below;
    return node.sort >= NodeSort::list ? below + 1 : 0;
}

const Node* repeated_member(std::span<const Node> members) {
    if (members.size() <= 16) {
        for (const Node& later : members) {
            for (const Node* earlier = members.data(); earlier != &later; ++earlier) {
                if (*earlier->key == *later.key) return &later;
            }
        }
        return nullptr;
    }
    const std::vector<const Node*> sorted = by_key(members);
    const auto first = std::ranges::adjacent_find(sorted, {}, key_of);
    return first != sorted.end() ? first[1] : nullptr;
}

MemberIndex::MemberIndex(const Node* object) : sorted_(by_key(items_of(object))) {}

const Node* MemberIndex::find(std::string_view key) const noexcept {
    const auto found = std::ranges::lower_bound(sorted_, key, {}, key_of);
    return found != sorted_.end() && key_of(*found) == key ? *found : nullptr;
}

Node NodeBuilder::text(std::string_view text) {
    if (text.empty()) return Node::view_of("");
    auto* characters = static_cast<char*>(memory_.allocate(text.size(), 1));
    std::ranges::copy(text, characters);
    return Node::view_of({characters, text.size()});
}

Node NodeBuilder::number(std::uint64_t bits, bool single) {
    const std::uint64_t exponent = single ? specials[0].single : specials[0].real;
    if ((bits & exponent) != exponent) {
        return single ? Node::finite(std::bit_cast<float>(static_cast<std::uint32_t>(bits)),
                                     NodeSort::single)
                      : Node::finite(std::bit_cast<double>(bits));
    }
    for (const Special& special : specials) {
        if (bits == (single ? special.single : special.real)) return Node::view_of(special.name);
    }
    char digits[16];
    const char* end = std::to_chars(std::begin(digits), std::end(digits), bits, 16).ptr;
    return text(std::string{payload_prefix}.append(digits, static_cast<std::size_t>(end - digits)));
}

const std::string_view* NodeBuilder::key(std::string_view name) {
    return std::pmr::polymorphic_allocator<>{&memory_}.new_object<std::string_view>(
        text(name).text());
}

const Node* NodeBuilder::keep(const Node& node) {
    return std::pmr::polymorphic_allocator<>{&memory_}.new_object<Node>(node);
}

Node NodeBuilder::copy(const Node& node) {
    const std::size_t start = mark();
    for (const Node& item : node.items())
        add(copy(item), item.key != nullptr ? key(*item.key) : nullptr);
    Node made = node.is(NodeSort::text)       ? text(node.text())
                : node.sort >= NodeSort::list ? close(start, node.sort)
                                              : node;
    made.key = nullptr;
    made.line = node.line;
    return made;
}

Node NodeBuilder::close(std::size_t mark, Node::Sort sort) {
    const std::span<const Node> items = since(mark);
    Node* children = nullptr;
    if (!items.empty())
        children = static_cast<Node*>(memory_.allocate(items.size_bytes(), alignof(Node)));
    std::ranges::uninitialized_copy(items, std::span{children, items.size()});
    Node node{sort, 0, static_cast<std::uint32_t>(items.size())};
    node.children = children;
    drop(mark);
    return node;
}

void NodeBuilder::clear() noexcept {
    open_.clear();
    memory_.release();
}

Node wrap_present(NodeBuilder& nodes, const Node& value, bool always) {
    if (!always && !value.is(NodeSort::null) && unwrap_present(&value) == &value) return value;
    const std::size_t mark = nodes.mark();
    nodes.add(value, &present_key);
    return nodes.object(mark);
}

const Node* unwrap_present(const Node* node) noexcept {
    const Node* held = node->size == 1 ? node->find(present_key) : nullptr;
    return held != nullptr ? held : node;
}

std::optional<std::uint64_t> special_number(std::string_view text, bool single) {
    for (const Special& special : specials) {
        if (text == special.name) return single ? special.single : special.real;
    }
    if (!text.starts_with(payload_prefix)) return std::nullopt;
    text.remove_prefix(payload_prefix.size());
    std::uint64_t bits = 0;
    const char* const end = std::from_chars(text.data(), text.data() + text.size(), bits, 16).ptr;
    if (end != text.data() + text.size()) return std::nullopt;
    const bool was_single = text.size() == 8;
    if (was_single ? !std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
                   : text.size() != 16 || !std::isnan(std::bit_cast<double>(bits)))
        return std::nullopt;
    if (single == was_single) return bits;
    return special_number(bits >> (was_single ? 31U : 63U) != 0 ? "-NaN" : "NaN", single);
}

} // namespace ontic::detail::io

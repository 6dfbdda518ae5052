#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// A value without a C++ type: what both formats are read into and written from. It is JSON's model,
// with integers and floats told apart. A real number is always finite, since the others are text.

namespace ontic::detail::io {

/// Of values, and of prefabs. It bounds every recursion over a save.
inline constexpr std::size_t deepest = 128;

/// The least magnitude that rounds to an infinite float.
inline constexpr double float_overflow = 0x1.ffffffp127;

struct Node {
    enum class Sort : std::uint8_t {
        null,
        boolean,
        natural,
        negative,
        single, ///< A `real` that was a float.
        real,
        text,
        list,
        object,
    };

    Node() noexcept : bits(0) {}
    Node(Sort given, std::uint64_t value, std::uint32_t count = 0) noexcept
        : bits(value), size(count), sort(given) {}
    static Node of(bool value) noexcept { return {Sort::boolean, value ? 1U : 0U}; }
    static Node of(std::uint64_t value) noexcept { return {Sort::natural, value}; }
    static Node of(std::int64_t value) noexcept {
        return {value < 0 ? Sort::negative : Sort::natural, static_cast<std::uint64_t>(value)};
    }
    static Node finite(double value, Sort sort = Sort::real) noexcept {
        Node node{sort, 0};
        node.real = value;
        return node;
    }
    /// The text must outlive the node.
    static Node view_of(std::string_view text) noexcept;

    [[nodiscard]] bool is(Sort wanted) const noexcept { return sort == wanted; }
    [[nodiscard]] bool is_whole() const noexcept { return is(Sort::natural) || is(Sort::negative); }
    [[nodiscard]] bool is_real() const noexcept { return is(Sort::single) || is(Sort::real); }

    /// Empty for a node of another sort, as `items` is.
    [[nodiscard]] std::string_view text() const noexcept {
        return is(Sort::text) ? std::string_view{characters, size} : std::string_view{};
    }
    [[nodiscard]] std::span<const Node> items() const noexcept {
        return sort >= Sort::list ? std::span{children, size} : std::span<const Node>{};
    }
    /// An object's member, or null.
    [[nodiscard]] const Node* find(std::string_view name) const noexcept;

    /// The same number as a natural or a negative, if it is exactly one.
    [[nodiscard]] std::optional<Node> whole() const noexcept;

    union {
        std::uint64_t bits; ///< A boolean's, a natural's, or a negative's in two's complement.
        double real;
        const char* characters;
        const Node* children;
    };
    const std::string_view* key = nullptr; ///< Set in an object.
    std::uint32_t size = 0;
    std::uint32_t line : 28 = 0; ///< 0 if it has none.
    Sort sort : 4 = Sort::null;
};

/// An object's members, or nothing for null.
inline std::span<const Node> items_of(const Node* node) noexcept {
    return node != nullptr ? node->items() : std::span<const Node>{};
}

inline constexpr std::size_t longest_spelling = 32;

/// Writes how JSON spells a null, a boolean or a number. A float has its shortest digits, unless a
/// reader, which rounds to a double first, would get another float from those.
[[nodiscard]] std::string_view spell(const Node& node, char* digits) noexcept;

/// The integer that all of the text spells, if it has 64 bits.
[[nodiscard]] std::optional<Node> integer_in(std::string_view text) noexcept;

/// A total order, for sorting what is unordered.
[[nodiscard]] bool precedes(const Node& a, const Node& b) noexcept;

/// Whether they are equal bit for bit, with members in the same order.
[[nodiscard]] bool identical(const Node& a, const Node& b) noexcept;

/// Whether both mean the same. The order of members and the spelling of numbers don't count.
[[nodiscard]] bool equivalent(const Node& a, const Node& b);

/// A hash for which neither the order of members nor the format counts.
[[nodiscard]] std::uint64_t fingerprint(const Node& node) noexcept;

/// Its values and bytes of text.
[[nodiscard]] std::size_t weight(const Node& node) noexcept;

/// How many lists and objects deep it is.
[[nodiscard]] std::size_t depth_of(const Node& node) noexcept;

/// The later of two members with one key, or null.
[[nodiscard]] const Node* repeated_member(std::span<const Node> members);

/// Finds members by key, also in a large object.
class MemberIndex {
public:
    explicit MemberIndex(const Node* object);
    [[nodiscard]] const Node* find(std::string_view key) const noexcept;

private:
    std::vector<const Node*> sorted_;
};

/// Makes nodes, which live until it is cleared or destroyed. A list or an object is built by noting
/// `mark()`, adding its items, and closing that mark.
class NodeBuilder {
public:
    NodeBuilder() = default;
    NodeBuilder(const NodeBuilder&) = delete;
    NodeBuilder& operator=(const NodeBuilder&) = delete;
    ~NodeBuilder() = default;

    Node text(std::string_view text);
    /// Text for a value that isn't finite, which keeps every bit.
    Node number(std::uint64_t bits, bool single);
    const std::string_view* key(std::string_view name);
    const Node* keep(const Node& node);
    /// A copy that refers to nothing outside this builder.
    Node copy(const Node& node);

    [[nodiscard]] std::size_t mark() const noexcept { return open_.size(); }
    void add(Node item, const std::string_view* name = nullptr) {
        open_.emplace_back(item).key = name;
    }
    void add(std::string_view name, const Node& item) { add(item, key(name)); }
    [[nodiscard]] std::span<Node> since(std::size_t mark) noexcept {
        return std::span{open_}.subspan(mark);
    }
    void drop(std::size_t mark) noexcept { open_.resize(mark); }
    Node close(std::size_t mark, Node::Sort sort);
    Node object(std::size_t mark) { return close(mark, Node::Sort::object); }
    Node list(std::size_t mark) { return close(mark, Node::Sort::list); }

    void clear() noexcept;

private:
    alignas(Node) std::byte first_[4096];
    std::pmr::monotonic_buffer_resource memory_{first_, sizeof first_};
    std::vector<Node> open_;
};

/// An optional's value stands as itself, unless that could be taken for an empty optional or for
/// this very wrapping, `{"$some": value}`.
[[nodiscard]] Node wrap_present(NodeBuilder& nodes, const Node& value, bool always = false);
[[nodiscard]] const Node* unwrap_present(const Node* node) noexcept;

/// The bits of the float or double that `NodeBuilder::number` made this text of.
[[nodiscard]] std::optional<std::uint64_t> special_number(std::string_view text, bool single);

} // namespace ontic::detail::io

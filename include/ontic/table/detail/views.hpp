#pragma once

#include <ontic/core/entity.hpp>
#include <ontic/table/columns.hpp>
#include <ontic/table/detail/path.hpp>
#include <ontic/type/detail/print.hpp>

#include <cstddef>
#include <cstring>
#include <iosfwd>
#include <optional>
#include <type_traits>
#include <utility>

// What a path gives for one row.

namespace ontic::detail {

template <class Node, bool Const>
class GroupRef;

/// Follows a resolved path from a node, for rows counted from `first`. It reads the column's
/// address once, so it covers only rows that lie side by side.
template <class Root, class Path>
class Lens {
    using Node =
        std::remove_reference_t<decltype(descend(std::declval<Root&>(), typename Path::Columns{}))>;

    static auto start(Node& node, [[maybe_unused]] std::size_t first) noexcept {
        if constexpr (Node::is_leaf) {
            return node.cells.at(first);
        } else {
            return GroupRef<Node, Path::is_const>{node, first};
        }
    }

public:
    static constexpr bool is_group = !Node::is_leaf;
    /// The values of neighbouring rows make a span.
    static constexpr bool contiguous = [] {
        if constexpr (is_group) {
            return false;
        } else {
            return !Node::boxed && Path::Steps::size == 0;
        }
    }();

    ONTIC_INLINE Lens(Root& root, const Entity* /*ids*/, std::size_t first) noexcept
        : first_(start(descend(root, typename Path::Columns{}), first)) {}

    [[nodiscard]] ONTIC_INLINE bool matches([[maybe_unused]] std::size_t i) const noexcept {
        if constexpr (Path::filters) {
            return address(i) != nullptr;
        } else {
            return true;
        }
    }

    /// A reference, or a GroupRef.
    ONTIC_INLINE decltype(auto) operator[](std::size_t i) const noexcept {
        if constexpr (is_group) {
            return first_.advanced(i);
        } else {
            return *address(i);
        }
    }

private:
    [[nodiscard]] ONTIC_INLINE auto* address(std::size_t i) const noexcept {
        using Value =
            std::conditional_t<Path::is_const, const typename Node::Value, typename Node::Value>;
        return follow(static_cast<Value*>(Node::value_in(first_ + i)), typename Path::Steps{});
    }

    decltype(start(std::declval<Node&>(), 0)) first_;
};

template <class Root>
class Lens<Root, IdPath> {
public:
    static constexpr bool is_group = false;
    static constexpr bool contiguous = true;

    ONTIC_INLINE Lens(Root& /*root*/, const Entity* ids, std::size_t /*first*/) noexcept
        : ids_(ids) {}
    [[nodiscard]] ONTIC_INLINE static bool matches(std::size_t /*i*/) noexcept { return true; }
    ONTIC_INLINE const Entity& operator[](std::size_t i) const noexcept { return ids_[i]; }

private:
    const Entity* ids_;
};

/// What a path gives in a tuple or a view: the id by value, a GroupRef, or a reference.
template <class Root, class Path>
using PathValue =
    std::conditional_t<Path::is_id, Entity, decltype(std::declval<Lens<Root, Path>>()[0])>;

template <bool Const, class Path>
struct WithConst : std::type_identity<Path> {};
template <class Columns, class Steps>
struct WithConst<true, Resolved<false, Columns, Steps>>
    : std::type_identity<Resolved<true, Columns, Steps>> {};

/// A struct whose fields lie in several columns. Assigning it a struct writes to them. One proxy
/// can't be assigned another, which `std::optional` and `std::swap` would take for rebinding it.
template <class Node, bool Const>
class GroupRef {
public:
    using Value = typename Node::Value;

    ONTIC_INLINE GroupRef(Node& node, std::size_t row) noexcept : node_(&node), row_(row) {}
    GroupRef(const GroupRef&) = default;
    GroupRef(const GroupRef<Node, false>& writable) noexcept
        requires Const
        : GroupRef(*writable.node_, writable.row_) {}

    /// A copy of the whole struct.
    [[nodiscard]] Value value() const { return node_->template build<false>(row_); }
    operator Value() const { return value(); }

    // NOLINTNEXTLINE(misc-unconventional-assign-operator): it writes to the row, not to this object
    const GroupRef& operator=(Value whole) const
        requires(!Const)
    {
        node_->store(row_, whole);
        return *this;
    }
    void operator=(const GroupRef&) const = delete;

    /// What `Path` leads to from here: a reference, or with a `?` in it a pointer that may be null.
    template <FixedString Path>
    [[nodiscard]] decltype(auto) get() const noexcept {
        if constexpr (PathText<Path>::text == "@id") {
            static_assert(never<Node>, "ontic: a row gives its id through id()");
        } else if constexpr (check_paths<true, Node, false, Path>()) {
            using Way = typename WithConst<Const, Resolve<Path, Node>>::type;
            const Lens<Node, Way> lens{*node_, nullptr, row_};
            if constexpr (Way::filters) {
                return lens.matches(0) ? std::addressof(lens[0]) : nullptr;
            } else {
                return lens[0];
            }
        }
    }

    template <class Traits>
    friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                        const GroupRef& row) {
        out << label_of<Value>;
        row.print(out, *row.node_);
        return out;
    }

private:
    template <class, bool>
    friend class GroupRef;
    template <class, class>
    friend class Lens;
    template <class>
    friend class Loan;

    [[nodiscard]] ONTIC_INLINE GroupRef advanced(std::size_t rows) const noexcept {
        return {*node_, row_ + rows};
    }

    template <class Stream, class Part>
    void print(Stream& out, const Part& part) const {
        if constexpr (Part::is_leaf) {
            print_value(out, part.value(row_));
        } else {
            out << '{';
            [&]<std::size_t... I>(std::index_sequence<I...>) {
                ((out << (I == 0 ? "" : ", ") << field_name<typename Part::Value, I>.view() << ": ",
                  print(out, at<I>(part.children))),
                 ...);
            }(Indices<field_count<typename Part::Value>>{});
            out << '}';
        }
    }

    Node* node_;
    std::size_t row_;
};

/// One whole row of a table. It is good until the table's next insert, removal or sort.
template <class Node, bool Const>
class RowRef : public GroupRef<Node, Const> {
public:
    RowRef(Entity id, const GroupRef<Node, Const>& row) noexcept
        : GroupRef<Node, Const>(row), id_(id) {}
    RowRef(const RowRef&) = default;
    RowRef(const RowRef<Node, false>& writable) noexcept
        requires Const
        : RowRef(writable.id(), writable) {}

    using GroupRef<Node, Const>::operator=;
    void operator=(const RowRef&) const = delete;

    [[nodiscard]] Entity id() const noexcept { return id_; }

private:
    Entity id_;
};

/// Whether `now` is surely what it was when `before` was copied from it. A type's own `==` can't
/// tell, since it may ignore a member.
template <class T>
bool untouched([[maybe_unused]] const T& now, [[maybe_unused]] const T& before) noexcept {
    if constexpr (std::is_trivially_copyable_v<T>) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): other padding only costs a write
        return std::memcmp(std::addressof(now), std::addressof(before), sizeof(T)) == 0;
    } else if constexpr (is_optional<T>) {
        return now && before ? detail::untouched(*now, *before) : !now && !before;
    } else if constexpr (from_std<T> && requires { now.data() + now.size(); }) {
        if (now.size() != before.size()) return false;
        for (std::size_t i = 0; i != now.size(); ++i) {
            if (!detail::untouched(now.data()[i], before.data()[i])) return false;
        }
        return true;
    } else {
        return false;
    }
}

/// Gives a function a real reference. For a GroupRef that is to a gathered struct, which is written
/// back at the end of the scope.
template <class Reference>
class Loan {
public:
    ONTIC_INLINE explicit Loan(Reference value) noexcept : value_(value) {}
    [[nodiscard]] ONTIC_INLINE Reference get() const noexcept { return value_; }

private:
    Reference value_;
};

template <class Node, bool Const>
class Loan<GroupRef<Node, Const>> {
    using Value = typename Node::Value;
    static_assert(Node::copyable || !Const,
                  "ontic: reading a split field as a whole copies it, and this one can't be "
                  "copied; name its members, or ask to write it");
    static constexpr bool moves = !Node::copyable;
    /// Only the members that changed are then written, so that other writes to the row are kept.
    static constexpr bool compares = !Const && std::is_trivially_copyable_v<Value>;
    /// The same, by a second copy.
    static constexpr bool keeps_copy = !Const && !compares && !moves;

public:
    explicit Loan(const GroupRef<Node, Const>& row)
        : row_(row), value_(row.node_->template build<moves>(row.row_)) {
        if constexpr (compares) std::memcpy(before_, std::addressof(value_), sizeof(Value));
        if constexpr (keeps_copy) copy_.emplace(row.node_->template build<false>(row.row_));
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() noexcept(Const || std::is_nothrow_move_assignable_v<Value>) {
        if constexpr (compares) {
            const auto* whole = reinterpret_cast<const std::byte*>(std::addressof(value_));
            const auto write = [&](auto& leaf, const auto& member) {
                const auto* now = reinterpret_cast<const std::byte*>(std::addressof(member));
                if (std::memcmp(now, before_ + (now - whole), sizeof member) == 0) return;
                std::memcpy(static_cast<void*>(std::addressof(leaf.value(row_.row_))), now,
                            sizeof member);
            };
            row_.node_->for_each_leaf(write, value_);
        } else if constexpr (keeps_copy) {
            const auto write = [&](auto& leaf, auto& member, auto& before) {
                if (!detail::untouched(member, before)) store_leaf(leaf.value(row_.row_), member);
            };
            row_.node_->for_each_leaf(write, value_, *copy_);
        } else if constexpr (!Const) {
            row_.node_->store(row_.row_, value_);
        }
    }

    [[nodiscard]] std::conditional_t<Const, const Value&, Value&> get() noexcept { return value_; }

private:
    GroupRef<Node, Const> row_;
    Value value_;
    std::byte before_[compares ? sizeof(Value) : 1];
    std::optional<std::conditional_t<keeps_copy, Value, char>> copy_;
};

template <class Reference>
using Lent = decltype(std::declval<Loan<Reference>&>().get());

} // namespace ontic::detail

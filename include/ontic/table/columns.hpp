#pragma once

#include <ontic/core/detail/coverage.hpp>
#include <ontic/core/detail/reflect.hpp>
#include <ontic/kind/detail/diagnosis.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/table/detail/memory.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

// A struct as a tree of columns: a LeafColumn for each field, or a Group again where the field is
// split or flattened.

namespace ontic {

namespace detail {
struct SplitTag;
} // namespace detail

/// In a `Table`, the field is a struct whose own fields get a column each. Other backends ignore
/// it.
inline constexpr detail::Flag<detail::SplitTag> split{};

namespace detail {

template <class T, class Memory>
struct LeafColumn {
    using Value = T;
    static constexpr bool is_leaf = true;
    static constexpr bool boxed =
        !std::is_nothrow_move_constructible_v<std::remove_all_extents_t<T>>;
    static_assert(!boxed || !Memory::fixed, "ontic: a table without a heap needs fields that move "
                                            "without throwing; make the move constructor noexcept");
    static constexpr bool copyable =
        std::is_copy_constructible_v<std::remove_all_extents_t<T>> && !falsely_copyable<T>();
    using Cell = std::conditional_t<boxed, Box<T>, T>;

    ONTIC_INLINE static T* value_in(Cell* cell) noexcept {
        if constexpr (boxed) {
            return cell->get();
        } else {
            return cell;
        }
    }
    [[nodiscard]] ONTIC_INLINE T& value(std::size_t row) const noexcept {
        return *value_in(cells.at(row));
    }

    template <class Source>
    ONTIC_INLINE void construct(std::size_t row, Source&& source) {
        if constexpr (boxed) {
            ::new (static_cast<void*>(cells.at(row))) Cell(std::forward<Source>(source));
        } else {
            detail::construct_cell(cells.at(row), std::forward<Source>(source));
        }
    }

    /// Calls `visit(leaf, parts...)` for each column, with the matching part of each argument: a
    /// value of this node's type, or another such node.
    template <class F, class... Other>
    ONTIC_INLINE void for_each_leaf(F& visit, Other&... others) {
        visit(*this, others...);
    }

    typename Memory::template Cells<Cell> cells;
};

/// Moves a struct's field to its place in a column.
template <class Stored, class T>
ONTIC_INLINE void store_leaf(Stored& stored, T& field) {
    if constexpr (std::is_array_v<T>) {
        detail::assign(stored, std::move(field));
    } else if constexpr (std::is_const_v<T>) {
        std::remove_const_t<T> copy(field);
        detail::overwrite(stored, copy);
    } else {
        detail::overwrite(stored, field);
    }
}

template <class K, class Memory, class Said, class Fields = Indices<field_count<K>>>
struct Group;

template <class T>
inline constexpr bool is_group = false;
template <class K, class Memory, class Said, class Fields>
inline constexpr bool is_group<Group<K, Memory, Said, Fields>> = true;

/// Whether one of the kinds that flatten this field's owner says `split` of it.
template <FixedString Name, class... Outer>
constexpr bool split_by(List<Outer...> /*kinds*/) noexcept {
    return (has_attribute<SplitTag, decltype(own_field_attributes<Outer, Name>())> || ...);
}

/// A class that is no plain struct is put together by assigning to the members of a default one.
template <class T>
concept Splittable =
    decltype(diagnose_structure<T>())::healthy ||
    ((!PlainStruct<T> || type_has<MembersTag, T>) && OwnRecord<T> &&
     std::is_default_constructible_v<T> && std::is_move_assignable_v<T> && !leaves_rest<T>());

/// `Said` lists the kinds that flatten `K`.
template <class K, std::size_t I, class Memory, class Said>
constexpr auto node_for() noexcept {
    using Path = DirectPath<K, I>;
    using T = typename Path::Type;
    constexpr bool splits = split_by<Path::name>(Said{} + List<K>{}) || type_has<SplitTag, T> ||
                            has_attribute<SplitTag, decltype(Path::own)>;
    if constexpr (!splits && !Path::flattened) {
        return std::type_identity<LeafColumn<T, Memory>>{};
    } else if constexpr (Splittable<T>) {
        check_members<T>();
        using Outer = std::conditional_t<Path::flattened, Concat<Said, List<K>>, List<>>;
        return std::type_identity<Group<T, Memory, Outer>>{};
    } else {
        static_assert(
            never<Names<Path::name>>,
            "ontic: split needs a field that is a plain struct, or a class with a default "
            "constructor whose members are all reflected, and no optional; remove split "
            "from this one");
        return std::type_identity<LeafColumn<T, Memory>>{};
    }
}

template <class K, class Memory, class Said, std::size_t... I>
struct Group<K, Memory, Said, std::index_sequence<I...>> {
    using Value = K;
    static constexpr bool is_leaf = false;

    template <std::size_t Field>
    using Child = typename decltype(node_for<K, Field, Memory, Said>())::type;

    static constexpr bool copyable = (Child<I>::copyable && ...);

    template <class F, class... Other>
    ONTIC_INLINE void for_each_leaf([[maybe_unused]] F& visit, [[maybe_unused]] Other&... others) {
        (visit_child<I>(visit, others...), ...);
    }

    /// The struct in `row`, copied or moved out.
    template <bool Move>
    [[nodiscard]] K build([[maybe_unused]] std::size_t row) const {
        constexpr std::size_t total = (0 + ... + flat_size<FieldType<K, I>>);
        constexpr bool too_long = // to list its arrays' elements one by one
            total > 256 && std::is_default_constructible_v<K> && std::is_move_assignable_v<K>;
        if constexpr (too_long || !PlainStruct<K> || type_has<MembersTag, K>) {
            K value{};
            (detail::assign(field_at<I>(value), child_value<Move, I>(row)), ...);
            return value;
        } else {
            return [&]<std::size_t... J>(std::index_sequence<J...>) {
                ONTIC_BEGIN_BRACE_ELISION
                return K{initialiser<Move, 0, J>(row)...};
                ONTIC_END_BRACE_ELISION
            }(Indices<total>{});
        }
    }

    /// Gives `row` the fields of `value`, which it moves from.
    void store(std::size_t row, K& value) {
        const auto one = [row](auto& leaf, auto& field) { store_leaf(leaf.value(row), field); };
        for_each_leaf(one, value);
    }

    Pack<Child<I>...> children;

private:
    template <std::size_t Field, class Other>
    ONTIC_INLINE static auto& part(Other& other) noexcept {
        if constexpr (is_group<std::remove_const_t<Other>>) {
            return at<Field>(other.children);
        } else {
            return field_at<Field>(other);
        }
    }

    template <std::size_t Field, class F, class... Other>
    ONTIC_INLINE void visit_child(F& visit, Other&... others) {
        at<Field>(children).for_each_leaf(visit, part<Field>(others)...);
    }

    template <bool Move, std::size_t Field>
    decltype(auto) child_value(std::size_t row) const {
        using T = typename Child<Field>::Value;
        if constexpr (Child<Field>::is_leaf) {
            return static_cast<std::conditional_t<Move, T&&, const T&>>(
                at<Field>(children).value(row));
        } else {
            return at<Field>(children).template build<Move>(row);
        }
    }

    /// The `Skip`th initialiser, counting from `Field`; an array takes one for each element.
    template <bool Move, std::size_t Field, std::size_t Skip>
    decltype(auto) initialiser(std::size_t row) const {
        using T = typename Child<Field>::Value;
        if constexpr (Skip >= flat_size<T>) {
            return initialiser<Move, Field + 1, Skip - flat_size<T>>(row);
        } else if constexpr (std::is_array_v<T>) {
            using Element = std::remove_all_extents_t<T>;
            return static_cast<std::conditional_t<Move, Element&&, const Element&>>(
                flat_element(at<Field>(children).value(row), Skip));
        } else {
            return child_value<Move, Field>(row);
        }
    }
};

} // namespace detail

} // namespace ontic

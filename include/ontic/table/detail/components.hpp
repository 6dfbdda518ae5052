#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/query/detail/copies.hpp>
#include <ontic/query/detail/terms.hpp>
#include <ontic/table/queries.hpp>

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

// A table's rows as a backend's entities: where each component is, and which rows match a query.

namespace ontic::detail {

template <class Path>
struct ColumnsOf;
template <class Owner, std::size_t I>
struct ColumnsOf<DirectPath<Owner, I>> {
    template <std::size_t... Outer>
    using From = std::index_sequence<Outer..., I>;
};
template <class Owner, std::size_t I, class Inner>
struct ColumnsOf<NestedPath<Owner, DirectPath<Owner, I>, Inner>> {
    template <std::size_t... Outer>
    using From = typename ColumnsOf<Inner>::template From<Outer..., I>;
};
template <class Path>
struct ColumnsOf<FieldInfo<Path>> : ColumnsOf<Path> {};

template <class C, class... F>
constexpr std::size_t field_giving(List<F...> /*fields*/) noexcept {
    return first_true<std::is_same_v<C, typename F::Component>...>;
}

/// The component `C` in a table of `K`s, where it is no field: a tag that every row has, or
/// nothing.
template <class K, class C>
struct TableComponent {
    static constexpr bool declared = TagsOf<K>::template contains<C>;
    static constexpr bool varies = false; ///< Some rows may have it and others not.
    static constexpr bool split = false;
    static constexpr bool contiguous = true;

    ONTIC_INLINE static bool has(const auto& /*store*/, std::size_t /*row*/) noexcept {
        return declared;
    }
    ONTIC_INLINE static C* find(const auto& /*store*/, std::size_t /*row*/) noexcept {
        if constexpr (declared) {
            return shared_instance<C>();
        } else {
            return nullptr;
        }
    }
    static std::optional<C> read(const auto& /*store*/, std::size_t /*row*/) {
        return std::nullopt;
    }
    static void set(auto& /*store*/, std::size_t /*row*/, C& /*value*/) noexcept {}
    static void erase(auto& /*store*/, std::size_t /*row*/) noexcept {}
};

template <class K, class C>
    requires(field_giving<C>(FieldsOf<K>{}) != FieldsOf<K>::size)
struct TableComponent<K, C> {
    using F = TypeAt<field_giving<C>(FieldsOf<K>{}), FieldsOf<K>>;
    using Columns = typename ColumnsOf<F>::template From<>;
    using Node =
        std::remove_reference_t<decltype(descend(std::declval<RootOf<Table<K>>&>(), Columns{}))>;

    static constexpr bool declared = true;
    static constexpr bool flagged = F::lazy || F::custom;
    static constexpr bool varies = F::optional || flagged;
    static constexpr bool split = !Node::is_leaf;
    static constexpr bool contiguous =
        !varies && Lens<RootOf<Table<K>>, Resolved<false, Columns, List<>>>::contiguous;

    ONTIC_INLINE static bool has([[maybe_unused]] const auto& store,
                                 [[maybe_unused]] std::size_t row) noexcept {
        if constexpr (flagged) {
            if (flipped(store, row) != F::lazy) return false;
        }
        if constexpr (F::optional) return node(store).value(row).has_value();
        return true;
    }

    /// Precondition: the component isn't split.
    ONTIC_INLINE static C* find(const auto& store, std::size_t row) noexcept {
        if (!has(store, row)) return nullptr;
        // Sound: the component is the field's type, or a Named whose only member is.
        return is_tag<C> ? tag() : reinterpret_cast<C*>(given_if(node(store).value(row)));
    }

    static std::optional<C> read(const auto& store, std::size_t row) {
        if (!has(store, row)) return std::nullopt;
        if constexpr (split) {
            auto whole = node(store).template build<false>(row);
            return C(to_component<F>(whole));
        } else {
            return *find(store, row);
        }
    }

    static void set(auto& store, std::size_t row, C& value) {
        if constexpr (split) {
            node(store).store(row, F::unwrap(value));
        } else if constexpr (F::optional) {
            auto& held = node(store).value(row);
            held ? detail::overwrite(*held, F::unwrap(value))
                 : void(held.emplace(std::move(F::unwrap(value))));
        } else {
            detail::overwrite(*reinterpret_cast<C*>(std::addressof(node(store).value(row))),
                              value); // Sound: as above.
        }
        mark(store, row, true);
    }

    /// Precondition: it `varies`.
    static void erase(auto& store, std::size_t row) {
        mark(store, row, false);
        if constexpr (F::optional) {
            node(store).value(row).reset();
        } else if constexpr (!split) {
            // The cell has to hold some value, so the one that goes is moved out of it.
            [[maybe_unused]] const C gone = to_component<F>(node(store).value(row));
        }
    }

    static void mark([[maybe_unused]] auto& store, [[maybe_unused]] std::size_t row,
                     [[maybe_unused]] bool present) noexcept {
        if constexpr (flagged) flipped(store, row) = present == F::lazy;
    }

    ONTIC_INLINE static auto& node(const auto& store) noexcept {
        return descend(store.root, Columns{});
    }

private:
    ONTIC_INLINE static bool& flipped(const auto& store, std::size_t row) noexcept {
        return store.extra(row).flipped[field_giving<C>(FlaggedFields<K>{})];
    }
    ONTIC_INLINE static C* tag() noexcept {
        if constexpr (is_tag<C>) {
            return shared_instance<C>();
        } else {
            return nullptr;
        }
    }
};

/// A query by type on one table of `K`s.
template <class K, class... Terms>
struct TableMatch {
    template <class T>
    using At = TableComponent<K, typename T::Component>;

    /// Decided at compile time: whether any row can match.
    static constexpr bool possible =
        ((Terms::required
              ? At<Terms>::declared
              : Terms::match != Match::without || !At<Terms>::declared || At<Terms>::varies) &&
         ...);

    /// Every row matches, and the fetched components make spans.
    static constexpr bool one_run =
        ((Terms::fetched ? At<Terms>::contiguous : !At<Terms>::varies) && ...);

    ONTIC_INLINE static bool matches([[maybe_unused]] const auto& store,
                                     [[maybe_unused]] std::size_t row) noexcept {
        return ((!At<Terms>::varies || Terms::match == Match::maybe ||
                 At<Terms>::has(store, row) == Terms::required) &&
                ...);
    }

    template <class T>
    ONTIC_INLINE static typename T::Pointer pointer([[maybe_unused]] const auto& store,
                                                    [[maybe_unused]] std::size_t row) noexcept {
        if constexpr (T::fetched) {
            return At<T>::find(store, row);
        } else {
            return nullptr;
        }
    }

    template <class B, class Take>
    ONTIC_INLINE static void visit([[maybe_unused]] B& backend, [[maybe_unused]] const auto& store,
                                   [[maybe_unused]] Take& take) {
        if constexpr (possible) {
            Pack<Cell<B, Terms>...> cells = {};
            cells.apply([&](auto&... cell) ONTIC_INLINE_LAMBDA {
                for (std::size_t row = 0, end = store.extent(); row != end; ++row) {
                    if (!matches(store, row)) continue;
                    take(store.id_at(row), cell.open(backend, store, row)...);
                    (cell.close(), ...);
                }
            });
        }
    }

    /// Gives `take` the first run at or after `row`, and moves `row` past it. False if there is
    /// none.
    template <class Take>
    static bool take_run([[maybe_unused]] const auto& store, [[maybe_unused]] std::size_t& row,
                         [[maybe_unused]] Take& take) {
        if constexpr (possible) {
            for (; row != store.extent(); ++row) {
                if (!matches(store, row)) continue;
                const std::size_t first = std::exchange(row, one_run ? store.extent() : row + 1);
                take(row - first, store.ids_from(first), pointer<Terms>(store, first)...);
                return true;
            }
        }
        return false;
    }

private:
    template <class T>
    struct InPlace {
        ONTIC_INLINE static typename T::Pointer open(auto& /*backend*/, const auto& store,
                                                     std::size_t row) noexcept {
            return pointer<T>(store, row);
        }
        ONTIC_INLINE static void close() noexcept {}
    };

    template <class T>
    struct Whole {
        using Ref = GroupRef<typename At<T>::Node, !T::written>;

        Whole(const auto& store, std::size_t row) : loan(Ref{At<T>::node(store), row}) {}
        [[nodiscard]] typename T::Pointer get() noexcept {
            // Sound: as in TableComponent::find.
            return reinterpret_cast<typename T::Pointer>(std::addressof(loan.get()));
        }

        Loan<Ref> loan;
    };

    /// For a component that only other kinds split. The stored value serves as the open copy.
    template <class T>
    struct Stored {
        static constexpr bool in_place = true;

        Stored(const auto& store, std::size_t row) noexcept : value(pointer<T>(store, row)) {}
        [[nodiscard]] typename T::Pointer get() const noexcept { return value; }

        typename T::Pointer value;
    };

    /// A split component is gathered for the length of a call, and written back.
    template <class B, class T>
    struct Gathered {
        ONTIC_INLINE typename T::Pointer open(B& backend, const auto& store, std::size_t row) {
            return At<T>::has(store, row) ? copy.open(backend, store.id_at(row), store, row)
                                          : nullptr;
        }
        ONTIC_INLINE void close() noexcept { copy.close(); }

        Copy<B, T, std::conditional_t<At<T>::split, Whole<T>, Stored<T>>> copy;
    };

    template <class B, class T>
    using Cell = std::conditional_t<Copied<B, T> && At<T>::declared, Gathered<B, T>, InPlace<T>>;
};

} // namespace ontic::detail

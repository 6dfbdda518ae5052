#pragma once

#include <ontic/query/detail/check.hpp>
#include <ontic/query/detail/row_iterator.hpp>
#include <ontic/query/each.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

// Queries as ranges.

namespace ontic {

namespace detail {

/// A running query's cursor, for a RowIterator.
template <class B, class S, class... T>
class CursorRuns {
public:
    using Id = IdOf<B>;
    /// Copies of such an iterator share the current row, so only one of them may go on.
    static constexpr bool single_pass =
        ((Announced<B, T> || WritesShare<T> || Copied<B, StoredTerm<B, T>>) || ...) ||
        OnlyGlobalShares<T...> || requires { requires S::single_pass; };

    CursorRuns() = default;
    ONTIC_INLINE CursorRuns(B& backend, const S& selection) : cursor_(open(backend, selection)) {
        if constexpr ((std::is_same_v<T, NoTerm> || ...)) to_entity_ = EntityMaker<B>{backend};
    }

    ONTIC_INLINE void next(RowPosition<Id, sizeof...(T)>& at) {
        const RowBlock* block = cursor_.next();
        at.row = at.last = 0;
        if (block == nullptr) return;
        at.ids = static_cast<const Id*>(block->ids); // Sound: they are this backend's.
        for (std::size_t i = 0; i != sizeof...(T); ++i) at.columns[i] = block->columns[i].data;
        at.row = block->first;
        at.last = block->last;
    }
    [[nodiscard]] ONTIC_INLINE Entity entity(const Id& id) const noexcept { return to_entity_(id); }
    static bool same_row(const CursorRuns& /*a*/, const auto& a, const CursorRuns& /*b*/,
                         const auto& b) noexcept {
        return OnlyGlobalShares<T...> ||
               Ids<B>::without_lap(a.ids[a.row]) == Ids<B>::without_lap(b.ids[b.row]);
    }

private:
    using Running = typename Deferral<B>::Scope;

    struct HeldDirectly {
        ONTIC_INLINE const RowBlock* next() { return cursor.next(); }

        Running running; // first, so that it outlives the cursor
        DirectCursor<B, T...> cursor;
    };

    ONTIC_INLINE static auto open(B& backend, [[maybe_unused]] const S& selection) {
        if constexpr (Direct<B, S, T...>) {
            return HeldDirectly{Running{backend}, DirectCursor<B, T...>{backend}};
        } else {
            CursorOptions options = {.stepwise = true, .copyable = !single_pass};
            selection.template narrow<B>(options);
            return HeldCursor{Running{backend}, std::addressof(backend),
                              S::template Query<B, T...>::info, options};
        }
    }

    std::conditional_t<Direct<B, S, T...>, HeldDirectly, HeldCursor> cursor_;
    ONTIC_NO_UNIQUE_ADDRESS EntityMaker<B> to_entity_;
};

/// What `query` gives. It only refers to the backend, so it can be kept and walked again.
template <class B, class S, class... P>
class QueryRange {
public:
    using iterator = RowIterator<CursorRuns<B, S, TermOf<P>...>, WithoutFilters<P...>, P...>;

    QueryRange(B& backend, S selection)
        : backend_(std::addressof(backend)), selection_(std::move(selection)) {}

    [[nodiscard]] iterator begin() const { return iterator{std::in_place, *backend_, selection_}; }
    [[nodiscard]] iterator end() const noexcept { return {}; }

private:
    B* backend_;
    ONTIC_NO_UNIQUE_ADDRESS S selection_;
};

} // namespace detail

/// The entities that match `Listed`, as a range of tuples, in the order of `each`. The types are
/// those of `each` without the `&`; filters add nothing to the tuple. The query runs, and
/// structural changes wait, while any of its iterators lives.
///
///     for (auto [entity, transform] : ontic::query<Entity, Transform, Without<Frozen>>(backend))
template <class... Listed, class B, detail::Selection S = detail::Everything>
[[nodiscard]] auto query(B& backend, S selection = {}) {
    using Backend = std::remove_const_t<B>;
    if constexpr (detail::check_query<B, S, detail::TermOf<std::remove_reference_t<Listed>>...>()) {
        return detail::QueryRange<Backend, S, std::remove_reference_t<Listed>...>{
            detail::for_reading(backend), std::move(selection)};
    } else {
        return std::span<const std::tuple<std::remove_reference_t<Listed>...>>{};
    }
}

} // namespace ontic

template <class B, class S, class... P>
inline constexpr bool std::ranges::enable_view<ontic::detail::QueryRange<B, S, P...>> = true;
/// Any other selection is kept in the range, and its iterators refer to it.
template <class B, class... P>
inline constexpr bool std::ranges::enable_borrowed_range<
    ontic::detail::QueryRange<B, ontic::detail::Everything, P...>> = true;

#pragma once

#include <ontic/ops/detail/deferral.hpp>
#include <ontic/ops/tracking.hpp>
#include <ontic/query/detail/engine_rows.hpp>
#include <ontic/query/detail/share_reading.hpp>
#include <ontic/query/detail/share_writing.hpp>

#include <cstdint>
#include <type_traits>

// The rows of a query, whatever its terms. One without shares or tracked writes goes straight to
// the adapter.
//
// A selection says which of the matching rows are wanted. It has `open<Terms...>(backend)`, which
// gives a cursor, and `visit<Terms...>(backend, take)`; neither is given a share to write. Its
// `stamp()` is the tick that the query's writes are dated to, or 0 for the present one.

namespace ontic::detail {

/// The selection of all matching rows.
struct Everything {
    using IsSelection = void;

    template <class B, class... Terms>
    static constexpr bool direct = Pools<B>::present || !(Terms::uniform || ...);

    template <class... Terms, class B>
    ONTIC_INLINE static auto open(B& backend) {
        if constexpr (direct<B, Terms...>) {
            return engine_cursor<Terms...>(backend);
        } else {
            return FallbackCursor<B, Terms...>{backend};
        }
    }

    template <class... Terms, class B, class Take>
    ONTIC_INLINE static void visit(B& backend, Take& take) {
        if constexpr (direct<B, Terms...>) {
            engine_visit<Terms...>(backend, take);
        } else {
            FallbackCursor<B, Terms...>::visit(backend, take);
        }
    }

    static constexpr std::uint64_t stamp() noexcept { return 0; }
};

/// Marks a `take` whose function holds no pointer, and so reaches none of its caller's variables.
/// Its loop then loses nothing by being compiled apart from the caller.
template <class Take>
struct Detached : Take {};
template <class Take>
inline constexpr bool is_detached = false;
template <class Take>
inline constexpr bool is_detached<Detached<Take>> = true;

template <class S>
concept Selection = requires { typename S::IsSelection; };

template <class T>
inline constexpr bool may_be_queued =
    T::fetched && !T::uniform && read_from_queue<typename T::Component>;

template <class T, class B>
ONTIC_INLINE typename T::Pointer newest_for([[maybe_unused]] B& backend,
                                            [[maybe_unused]] const IdOf<B>& id,
                                            typename T::Pointer stored) noexcept {
    if constexpr (may_be_queued<T>) return newest_value(backend, id, stored);
    return stored;
}

/// For terms whose newest value may be in the queue.
template <class B, class Inner, class... Terms>
class NewestCursor {
public:
    static constexpr bool single_pass = SinglePass<Inner>;

    NewestCursor() = default;
    NewestCursor(B& backend, Inner inner) : backend_(&backend), rows_(std::move(inner)) {}

    template <class Take>
    bool next(Take&& take) {
        return rows_.next(
            [&](std::size_t count, const IdOf<B>* id, typename Terms::Pointer... stored) {
                take(count, id, newest_for<Terms>(*backend_, *id, stored)...);
            });
    }

private:
    B* backend_ = nullptr;
    RowCursor<B, Inner, Terms...> rows_;
};

/// The selection's cursor, for terms that write no share.
template <class... Terms, class B, class S>
ONTIC_INLINE auto open_stored(B& backend, const S& selection) {
    if constexpr ((may_be_queued<Terms> || ...)) {
        using Inner = decltype(selection.template open<Terms...>(backend));
        return NewestCursor<B, Inner, Terms...>{backend,
                                                selection.template open<Terms...>(backend)};
    } else {
        return selection.template open<Terms...>(backend);
    }
}

/// A cursor that tells the backend of no writes.
template <class... Terms, class B, class S>
auto open_silently(B& backend, [[maybe_unused]] const S& selection) {
    if constexpr (only_global_shares<Terms...>) {
        if constexpr (sizeof...(Terms) == 1 && (Terms::fetched && ...)) {
            return InstanceCursor<B, Terms...>{backend};
        } else {
            return WorldCursor<B, Terms...>{backend};
        }
    } else if constexpr ((writes_share<Terms> || ...)) {
        using Inner = decltype(open_stored<Unwritten<Terms>...>(backend, selection));
        return LendingCursor<B, Inner, Terms...>{
            backend, open_stored<Unwritten<Terms>...>(backend, selection)};
    } else {
        return open_stored<Terms...>(backend, selection);
    }
}

/// A query must be running on `backend` while the cursor lives, and `selection` must outlive it.
template <class... Terms, class B, class S>
auto open_cursor(B& backend, const S& selection) {
    auto cursor = open_silently<Terms...>(backend, selection);
    if constexpr ((announced<B, Terms> || ...)) {
        return AnnouncingCursor<B, decltype(cursor), Terms...>{backend, std::move(cursor),
                                                               selection.stamp()};
    } else {
        return cursor;
    }
}

/// Calls `take(count, ids, pointers...)` for each run of matching rows, as one running query.
template <class... Terms, class B, class S, class Take>
void visit_runs(B& backend, const S& selection, Take&& take) {
    const typename Deferral<B>::Scope running{backend};
    auto cursor = open_silently<Terms...>(backend, selection);
    const auto run = [&](std::size_t count, const IdOf<B>* ids, typename Terms::Pointer... first) {
        if constexpr ((announced<B, Terms> || ...)) {
            const Announcement<B, Terms...> written{backend, selection.stamp(), ids, count,
                                                    first...};
            take(count, ids, first...);
        } else {
            take(count, ids, first...);
        }
    };
    while (cursor.next(run)) {
    }
}

/// `visit_rows` for terms that write no share, in a query that is running.
template <class... Terms, class B, class S, class Take>
ONTIC_INLINE void visit_stored(B& backend, const S& selection, Take& take) {
    if constexpr ((announced<B, Terms> || ...)) {
        auto cursor = open_stored<Terms...>(backend, selection);
        const auto run = announcing<Terms...>(backend, selection.stamp(), take);
        while (cursor.next(run)) {
        }
    } else if constexpr ((may_be_queued<Terms> || ...)) {
        visit_cursor<Terms...>(open_stored<Terms...>(backend, selection), take);
    } else {
        selection.template visit<Terms...>(backend, take);
    }
}

/// Calls `take(id, pointers...)` for each matching row, as one running query.
template <class... Terms, class B, class S, class Take>
ONTIC_INLINE void visit_rows(B& backend, const S& selection, Take&& take) {
    const typename Deferral<B>::Scope running{backend};
    if constexpr (only_global_shares<Terms...>) {
        visit_cursor<Terms...>(open_cursor<Terms...>(backend, selection), take);
    } else if constexpr ((writes_share<Terms> || ...)) {
        const auto lend = [&](const IdOf<B>& id, typename Unwritten<Terms>::Pointer... stored) {
            RowLoans<B, Terms...>{backend, id, stored...}.give(take, id);
        };
        visit_stored<Unwritten<Terms>...>(backend, selection, lend);
    } else {
        visit_stored<Terms...>(backend, selection, take);
    }
}

} // namespace ontic::detail

#pragma once

#include <ontic/query/detail/rows.hpp>
#include <ontic/type/detail/equality.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

// Narrows a query to the entities that have certain share values.

namespace ontic {

namespace detail {

template <class S>
using WantedShare = Term<const S, Match::fetch, scopes_of<S>>;

/// Passes on the runs in which the last terms have the wanted values, without those terms.
template <class B, class Inner, class TermList, class... S>
class WhereCursor;

template <class B, class Inner, class... Terms, class... S>
class WhereCursor<B, Inner, List<Terms...>, S...> {
public:
    static constexpr bool single_pass = SinglePass<Inner>;

    WhereCursor() = default;
    WhereCursor(Inner inner, const Pack<S...>& wanted)
        : inner_(std::move(inner)), wanted_(&wanted) {}

    template <class Take>
    ONTIC_INLINE bool next(Take&& take) {
        bool taken = false;
        const auto offer = [&](std::size_t count, const IdOf<B>* ids,
                               typename Terms::Pointer... first, const S*... found) {
            taken = wanted_->apply(
                [&](const S&... wanted) { return (detail::same_value(*found, wanted) && ...); });
            if (taken) take(count, ids, first...);
        };
        while (!taken && inner_.next(offer)) {
        }
        return taken;
    }

private:
    Inner inner_;
    const Pack<S...>* wanted_ = nullptr;
};

/// A selection; see rows.hpp.
template <class... S>
struct Where {
    using IsSelection = void;

    template <class... Terms, class B>
    auto open(B& backend) const {
        if constexpr ((is_global_share<S> || ...)) check_context<B>();
        auto inner = [&] {
            if constexpr (Pools<B>::present && is_share<TypeAt<0, List<S...>>>) {
                return Pools<B>::template open_where<Terms..., WantedShare<S>...>(backend,
                                                                                  at<0>(wanted));
            } else {
                return Everything::open<Terms..., WantedShare<S>...>(backend);
            }
        }();
        return WhereCursor<B, decltype(inner), List<Terms...>, S...>{std::move(inner), wanted};
    }

    template <class... Terms, class B, class Take>
    ONTIC_INLINE void visit(B& backend, Take& take) const {
        visit_cursor<Terms...>(open<Terms...>(backend), take);
    }

    static constexpr std::uint64_t stamp() noexcept { return 0; }

    Pack<S...> wanted;
};

} // namespace detail

/// Given after the backend to `each`, `each_block`, `each_batch` or `query`, keeps the entities
/// whose nearest shares are these values. World goes straight to the pools that have the first.
template <class First, class... Rest>
[[nodiscard]] auto where(First first, Rest... rest) {
    if constexpr (detail::check_share<First>() && (detail::check_share<Rest>() && ...)) {
        return detail::Where<First, Rest...>{{{std::move(first)}, {std::move(rest)}...}};
    } else {
        return detail::Everything{};
    }
}

} // namespace ontic

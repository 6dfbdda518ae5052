#pragma once

#include <ontic/ops/operations.hpp>
#include <ontic/query/detail/engine_rows.hpp>
#include <ontic/type/detail/equality.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

// Queries that write an entity share. The backend is only asked to read it. Each row is lent a
// copy, and one that comes back changed is set on that entity when the outermost query ends.

namespace ontic::detail {

template <class T>
inline constexpr bool writes_share = T::written && is_share<typename T::Component>;

template <class T>
using Unwritten =
    std::conditional_t<writes_share<T>, Term<const typename T::Component, T::match, T::scopes>, T>;

/// One term's pointer, for as long as one row is being visited.
template <class B, class T>
class ShareLoan {
public:
    ONTIC_INLINE ShareLoan(B& /*backend*/, const IdOf<B>& /*id*/,
                           typename T::Pointer stored) noexcept
        : stored_(stored) {}
    [[nodiscard]] ONTIC_INLINE typename T::Pointer get() const noexcept { return stored_; }

private:
    typename T::Pointer stored_;
};

template <class B, class T>
    requires writes_share<T>
class ShareLoan<B, T> {
    using C = typename T::Component;

public:
    ShareLoan(B& backend, const IdOf<B>& id, const C* stored)
        : backend_(backend), id_(id), before_(stored) {
        if (stored == nullptr) return;
        // An earlier query under the same outer one may have written it, and that is not to be
        // lost.
        if (const C* written = written_share<C>(backend, id)) before_ = written;
        copy_.emplace(*before_);
    }
    ShareLoan(const ShareLoan&) = delete;
    ShareLoan& operator=(const ShareLoan&) = delete;

    ~ShareLoan() {
        if (!copy_) return;
        const Result<void> queued = catch_all([&]() -> Result<void> {
            if (detail::same_value(*copy_, *before_)) return {};
            ChangeQueue* queue = Deferral<B>::queue(backend_);
            if (queue == nullptr) return explain(set_action<C>, out_of_memory());
            return queue->push_write(set_change<B, C>, entity(), std::addressof(*copy_));
        });
        if (!queued) report_skipped<B>(&backend_, entity(), queued.error());
    }

    [[nodiscard]] C* get() const noexcept { return copy_ ? std::addressof(*copy_) : nullptr; }

private:
    [[nodiscard]] Entity entity() const noexcept { return Ids<B>::to_entity(backend_, id_); }

    B& backend_;
    IdOf<B> id_;
    const C* before_;
    mutable std::optional<C> copy_;
};

/// A row's loans. As members, they end in the same order with every compiler; arguments wouldn't.
template <class B, class... Terms>
struct RowLoans {
    ONTIC_INLINE RowLoans(B& backend, const IdOf<B>& id,
                          typename Unwritten<Terms>::Pointer... stored)
        : loans{{{backend, id, stored}}...} {}

    template <class Take, class... Leading>
    ONTIC_INLINE void give(Take& take, const Leading&... leading) const {
        loans.apply([&](const auto&... loan)
                        ONTIC_INLINE_LAMBDA { take(leading..., loan.get()...); });
    }

    Pack<ShareLoan<B, Terms>...> loans;
};

/// Its runs are one row long, and a row's loans last until the next step or the cursor's end.
template <class B, class Inner, class... Terms>
class LendingCursor {
public:
    static constexpr bool single_pass = true;

    LendingCursor() = default;
    LendingCursor(B& backend, Inner inner)
        : shared_(std::make_shared<Shared>(backend, std::move(inner))) {}

    template <class Take>
    bool next(Take&& take) {
        Shared& shared = *shared_;
        shared.row.reset();
        return shared.rows.next([&](std::size_t count, const IdOf<B>* id, auto... stored) {
            shared.row.emplace(shared.backend, *id, stored...).give(take, count, id);
        });
    }

private:
    struct Shared {
        Shared(B& target, Inner inner) : backend(target), rows(std::move(inner)) {}

        B& backend;
        RowCursor<B, Inner, Unwritten<Terms>...> rows;
        std::optional<RowLoans<B, Terms...>> row;
    };

    std::shared_ptr<Shared> shared_;
};

} // namespace ontic::detail

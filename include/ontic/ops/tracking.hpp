#pragma once

#include <ontic/ops/operations.hpp>
#include <ontic/query/detail/engine_rows.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

// Telling a backend what a query has had write access to.

namespace ontic {

namespace detail {

/// What a backend that answers `Changed` and `Added` specialises, as World does:
///
///     open_since<Terms...>(backend, mark)      a cursor over what a ChangeMark has yet to see
///     observed<C>(backend)                     whether writing it runs the user's code
///     written<C>(backend, ids, count, stamp)   one run of rows; a stamp of 0 means now
template <class B>
struct Tracking {
    static constexpr bool present = false;
};

/// A share, or a component without an address, is `set`, which tells the backend anyway.
template <class B, class T>
inline constexpr bool announced = [] {
    using C = typename T::Component;
    if constexpr (!T::written || T::uniform) {
        return false;
    } else if constexpr (Tracking<B>::present) {
        return is_tracked<C>;
    } else {
        return !copied<B, T> &&
               requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine, IdOf<B> id) {
                   adapter.template written<C>(engine, id);
               };
    }
}();

template <class T, class B>
void announce([[maybe_unused]] B& backend, [[maybe_unused]] const IdOf<B>* ids,
              [[maybe_unused]] std::size_t count, [[maybe_unused]] std::uint64_t stamp) noexcept {
    using C = typename T::Component;
    if constexpr (announced<B, T> && Tracking<B>::present) {
        Tracking<B>::template written<C>(backend, ids, count, stamp);
    } else if constexpr (announced<B, T>) {
        for (const IdOf<B>* id = ids; id != ids + count; ++id) {
            const Result<void> told = catch_all([&] {
                if (Raw<B>::alive(backend, *id))
                    BindingOf<B>::adapter(backend).template written<C>(
                        BindingOf<B>::engine(backend), *id);
            });
            if (!told) report_skipped<B>(&backend, Ids<B>::to_entity(backend, *id), told.error());
        }
    }
}

/// Announces the first `count` rows of a run when it ends, also by an exception.
template <class B, class... Terms>
class Announcement {
public:
    ONTIC_INLINE Announcement(B& backend, std::uint64_t stamp, const IdOf<B>* ids, std::size_t rows,
                              typename Terms::Pointer... first) noexcept
        : count(rows), backend_(backend), stamp_(stamp), ids_(ids), present_{first != nullptr...} {}
    Announcement(const Announcement&) = delete;
    Announcement& operator=(const Announcement&) = delete;
    ONTIC_INLINE ~Announcement() {
        const bool* present = present_;
        ((*present++ ? announce<Terms>(backend_, ids_, count, stamp_) : void()), ...);
    }

    std::size_t count;

private:
    B& backend_;
    std::uint64_t stamp_;
    const IdOf<B>* ids_;
    bool present_[sizeof...(Terms)];
};

/// A function for runs that calls `take(id, pointers...)` for each row, and announces those that it
/// reached.
template <class... Terms, class B, class Take>
ONTIC_INLINE auto announcing(B& backend, std::uint64_t stamp, Take& take) noexcept {
    return [&backend, stamp, &take](std::size_t count, const IdOf<B>* ids,
                                    typename Terms::Pointer... first) {
        Announcement<B, Terms...> written{backend, stamp, ids, 0, first...};
        for (std::size_t row = 0; row != count; ++row) {
            written.count = row + 1;
            take(ids[row], in_row<Terms>(first, row)...);
        }
    };
}

/// For a range, which may be left at any row: announces each at the next step or the cursor's end.
template <class B, class Inner, class... Terms>
class AnnouncingCursor {
public:
    static constexpr bool single_pass = true;

    AnnouncingCursor() = default;
    AnnouncingCursor(B& backend, Inner inner, std::uint64_t stamp)
        : shared_(std::make_shared<Shared>(backend, std::move(inner), stamp)) {}

    template <class Take>
    bool next(Take&& take) {
        Shared& shared = *shared_;
        shared.row.reset();
        return shared.rows.next([&](std::size_t count, const IdOf<B>* id, auto... pointer) {
            shared.row.emplace(shared.backend, shared.stamp, id, count, pointer...);
            take(count, id, pointer...);
        });
    }

private:
    struct Shared {
        Shared(B& target, Inner inner, std::uint64_t tick)
            : backend(target), stamp(tick), rows(std::move(inner)) {}

        B& backend;
        std::uint64_t stamp;
        RowCursor<B, Inner, Terms...> rows;
        std::optional<Announcement<B, Terms...>> row;
    };

    std::shared_ptr<Shared> shared_;
};

template <class C>
constexpr bool check_tracked() noexcept {
    static_assert(is_tracked<C>, "ontic: changes are known only for a component that asks for it; "
                                 "give this one the attribute ontic::tracked");
    return is_tracked<C>;
}

} // namespace detail

/// Tells the backend that a `tracked` component was written through a pointer from `find`. `set`,
/// `update_in` and queries do that by themselves.
template <class C, class B>
Result<void> mark_changed(B& backend, detail::Handle<B> entity) {
    if constexpr (detail::check_mutable<B>() && detail::check_tracked<C>()) {
        constexpr detail::Action action = {"mark as changed", detail::component_label<C>};
        if (!ontic::alive(backend, entity))
            return detail::dead_entity(action, entity.entity(backend));
        if (!ontic::has<C>(backend, entity))
            return detail::missing_component(action, entity.entity(backend),
                                             detail::component_label<C>);
        const typename detail::Deferral<B>::Scope running{backend};
        const IdOf<B> id = entity.id();
        detail::announce<Term<C, Match::fetch>>(backend, &id, 1, 0);
        return {};
    } else {
        return detail::ill_formed();
    }
}

} // namespace ontic

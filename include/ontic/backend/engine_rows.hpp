#pragma once

#include <ontic/backend/deferral.hpp>
#include <ontic/backend/operations.hpp>
#include <ontic/backend/raw.hpp>
#include <ontic/core/meta.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

// Walks the entities that match a list of Terms, by the fastest route that the adapter offers: its
// `visit`, its `cursor`, or else a copy of all ids and one `find` a term.

namespace ontic::detail {

/// The address of a term's component in row `row` of a run that starts at `first`.
template <class T>
ONTIC_INLINE typename T::Pointer in_row(typename T::Pointer first,
                                        [[maybe_unused]] std::size_t row) noexcept {
    if constexpr (!T::fetched || T::uniform || is_tag<typename T::Component>) {
        return first;
    } else if constexpr (T::match == Match::maybe) {
        return first != nullptr ? first + row : nullptr;
    } else {
        return first + row;
    }
}

/// The cursor for any adapter. Its runs are one row long.
template <class B, class... Terms>
class IdCursor {
    using Id = IdOf<B>;

    template <class T>
    static constexpr bool copied = T::fetched && !is_tag<typename T::Component> &&
                                   !Raw<B>::template addressable<typename T::Component>;
    template <class T>
    static constexpr bool announced =
        T::written &&
        requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine, Id id) {
            adapter.template written<typename T::Component>(engine, id);
        };

public:
    /// Copies of such a cursor share the current row, so only one of them may go on.
    static constexpr bool single_pass = ((copied<Terms> || announced<Terms>) || ...);

    IdCursor() = default;
    explicit IdCursor(B& backend) : shared_(std::make_shared<Shared>(backend)) {
        Raw<B>::for_each_id(backend, [&](Id id) { shared_->ids.push_back(id); });
    }

    template <class Take>
    bool next(Take&& take) {
        return next(take, std::index_sequence_for<Terms...>{});
    }

private:
    /// One term's part of the current row.
    template <class T>
    struct Cell {
        typename T::Pointer pointer = nullptr;
        std::optional<std::conditional_t<copied<T>, typename T::Component, char>> copy;

        bool matches([[maybe_unused]] B& backend, [[maybe_unused]] Id id) {
            using C = typename T::Component;
            if constexpr (T::match == Match::any) {
                return true;
            } else if constexpr (!T::fetched) {
                return Raw<B>::template has<C>(backend, id) == T::required;
            } else if constexpr (copied<T>) {
                copy.reset();
                if (auto found = Raw<B>::template peek<C>(backend, id))
                    copy.emplace(*std::move(found));
                pointer = copy ? std::addressof(*copy) : nullptr;
            } else {
                pointer = Raw<B>::template find<C>(backend, id);
            }
            return pointer != nullptr || !T::required;
        }

        Result<void> write_back([[maybe_unused]] B& backend, [[maybe_unused]] Id id) {
            using C = typename T::Component;
            if constexpr (copied<T> && T::written) {
                if (copy)
                    return explained(set_action<C>,
                                     Raw<B>::template set<C>(backend, id, *std::move(copy)));
            } else if constexpr (announced<T>) {
                using Bound = BindingOf<B>;
                if (pointer)
                    Bound::adapter(backend).template written<C>(Bound::engine(backend), id);
            }
            return {};
        }
    };

    struct Shared {
        explicit Shared(B& target) noexcept : backend(target) {}
        Shared(const Shared&) = delete;
        Shared& operator=(const Shared&) = delete;
        ~Shared() { close_row(std::index_sequence_for<Terms...>{}); }

        template <std::size_t... I>
        void close_row(std::index_sequence<I...> /*terms*/) noexcept {
            if constexpr (single_pass) {
                const Id* id = std::exchange(open_row, nullptr);
                if (id == nullptr || !Raw<B>::alive(backend, *id)) return;
                const auto write_back = [&](auto& cell) {
                    const Result<void> done =
                        catch_all([&] { return cell.write_back(backend, *id); });
                    if (!done) report_skipped<B>(&backend, Ids<B>::to_entity(*id), done.error());
                };
                (write_back(at<I>(cells)), ...);
            }
        }

        B& backend;
        std::vector<Id> ids;
        const Id* open_row = nullptr;
        Pack<Cell<Terms>...> cells = {};
    };

    template <class Take, std::size_t... I>
    bool next(Take& take, std::index_sequence<I...> terms) {
        Shared& shared = *shared_;
        shared.close_row(terms);
        while (position_ != shared.ids.size()) {
            const Id& id = shared.ids[position_++];
            if (ontic::alive(shared.backend, id) &&
                (at<I>(shared.cells).matches(shared.backend, id) && ...)) {
                shared.open_row = &id;
                take(std::size_t{1}, &id, at<I>(shared.cells).pointer...);
                return true;
            }
        }
        return false;
    }

    std::shared_ptr<Shared> shared_;
    std::size_t position_ = 0;
};

template <class... Terms, class B>
auto engine_cursor(B& backend) {
    auto&& adapter = BindingOf<B>::adapter(backend);
    auto& engine = BindingOf<B>::engine(backend);
    if constexpr (requires { adapter.template cursor<Terms...>(engine); }) {
        return adapter.template cursor<Terms...>(engine);
    } else {
        return IdCursor<B, Terms...>{backend};
    }
}

template <class Cursor>
concept SinglePass = Cursor::single_pass;

/// Calls `take(id, pointers...)` for each row that a cursor has left.
template <class... Terms, class Cursor, class Take>
ONTIC_INLINE void visit_cursor(Cursor cursor, Take& take) {
    const auto rows = [&](std::size_t count, const auto* ids, typename Terms::Pointer... first) {
        for (std::size_t row = 0; row != count; ++row) take(ids[row], in_row<Terms>(first, row)...);
    };
    while (cursor.next(rows)) {
    }
}

template <class... Terms, class B, class Take>
ONTIC_INLINE void engine_visit(B& backend, Take& take) {
    auto&& adapter = BindingOf<B>::adapter(backend);
    auto& engine = BindingOf<B>::engine(backend);
    if constexpr (requires { adapter.template visit<Terms...>(engine, take); }) {
        adapter.template visit<Terms...>(engine, take);
    } else {
        visit_cursor<Terms...>(engine_cursor<Terms...>(backend), take);
    }
}

/// Cuts another cursor's runs into single rows.
template <class B, class Inner, class... Terms>
class RowCursor {
public:
    static constexpr bool single_pass = SinglePass<Inner>;

    RowCursor() = default;
    explicit RowCursor(Inner inner) : inner_(std::move(inner)) {}

    template <class Take>
    bool next(Take&& take) {
        const auto keep = [&](std::size_t count, const IdOf<B>* ids,
                              typename Terms::Pointer... first) {
            row_ = 0;
            count_ = count;
            ids_ = ids;
            first_ = {{first}...};
        };
        if (row_ == count_ && !inner_.next(keep)) return false;
        const std::size_t row = row_++;
        first_.apply(
            [&](auto... first) { take(std::size_t{1}, ids_ + row, in_row<Terms>(first, row)...); });
        return true;
    }

private:
    Inner inner_;
    const IdOf<B>* ids_ = nullptr;
    Pack<typename Terms::Pointer...> first_ = {};
    std::size_t row_ = 0;
    std::size_t count_ = 0;
};

} // namespace ontic::detail

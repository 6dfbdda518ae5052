#pragma once

#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/ops/detail/deferral.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/query/detail/copies.hpp>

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

/// A query is given a copy of such a term's component, which has no address.
template <class B, class T>
inline constexpr bool copied = [] {
    if constexpr (T::fetched && Component<typename T::Component>) {
        return !is_tag<typename T::Component> &&
               !Raw<B>::template addressable<typename T::Component>;
    } else {
        return false;
    }
}();

/// Whether that copy is shared with the thread's other queries.
template <class B, class T>
inline constexpr bool copy_is_open = [] {
    if constexpr (copied<B, T>) {
        return Raw<B>::template has_copies<typename T::Component>;
    } else {
        return false;
    }
}();

/// One term's part of a row that is looked up by id.
template <class B, class T>
struct RowCell {
    using C = typename T::Component;

    /// For a cell that is used by itself, and kept until `write_back`. One that only reads is to be
    /// asked again each time, and may be on any thread.
    bool matches(B& backend, IdOf<B> id) {
        if (!look(backend, id)) return false;
        if constexpr (copy_is_open<B, T> && T::written) {
            if (open(backend, id) != nullptr) held.make_lasting();
        }
        return true;
    }

    /// Whether the entity matches. It sets `pointer`, and leaves nothing to write back.
    bool look([[maybe_unused]] B& backend, [[maybe_unused]] IdOf<B> id) {
        if constexpr (T::match == Match::any) {
            return true;
        } else if constexpr (!T::fetched) {
            return Raw<B>::template has<C>(backend, id) == T::required;
        } else if constexpr (copied<B, T>) {
            copy.reset();
            if (auto found = Raw<B>::template peek<C>(backend, id)) copy.emplace(*std::move(found));
            pointer = copy ? std::addressof(*copy) : nullptr;
        } else if constexpr (T::written) {
            pointer = Raw<B>::template edit<C>(backend, id);
        } else {
            pointer = Raw<B>::template find<C>(backend, id);
        }
        return pointer != nullptr || !T::required;
    }

    /// After `look`, the pointer to give out.
    typename T::Pointer open([[maybe_unused]] B& backend, [[maybe_unused]] IdOf<B> id) {
        if constexpr (copy_is_open<B, T>) {
            if (copy) pointer = held.open(backend, id, backend, id, *std::move(copy));
        }
        return pointer;
    }

    void write_back(B& /*backend*/, IdOf<B> /*id*/) noexcept {
        if constexpr (copy_is_open<B, T>) held.close();
    }

    typename T::Pointer pointer = nullptr;
    std::optional<std::conditional_t<copied<B, T>, C, char>> copy = {};
    std::conditional_t<copy_is_open<B, T>, Copy<B, T>, char> held = {};
};

/// The cells of the row that is being visited. What was copied is written back by `close`.
template <class B, class... Terms>
class RowCells {
public:
    /// Gives `take` the row as a run, if it matches.
    template <class Take>
    bool open(B& backend, const IdOf<B>* id, Take& take) {
        return cells_.apply([&](auto&... cell) {
            if (!(cell.look(backend, *id) && ...)) return false;
            open_ = id;
            take(std::size_t{1}, id, cell.open(backend, *id)...);
            return true;
        });
    }

    /// The same for a row that matched earlier, of which only the copies are made again.
    template <class Take>
    void reopen(B& backend, const IdOf<B>* id, Take& take, typename Terms::Pointer... earlier) {
        cells_.apply([&](auto&... cell) {
            open_ = id;
            take(std::size_t{1}, id, fresh(backend, *id, cell, earlier)...);
        });
    }

    void close([[maybe_unused]] B& backend) noexcept {
        if ([[maybe_unused]] const IdOf<B>* id = std::exchange(open_, nullptr)) {
            cells_.apply([&](auto&... cell) { (cell.write_back(backend, *id), ...); });
        }
    }

private:
    template <class T>
    static typename T::Pointer fresh([[maybe_unused]] B& backend, [[maybe_unused]] IdOf<B> id,
                                     [[maybe_unused]] RowCell<B, T>& cell,
                                     typename T::Pointer earlier) {
        if constexpr (copied<B, T>) {
            if (cell.look(backend, id) && cell.pointer != nullptr) return cell.open(backend, id);
        }
        return earlier;
    }

    Pack<RowCell<B, Terms>...> cells_ = {};
    const IdOf<B>* open_ = nullptr;
};

/// The cursor for any adapter. Its runs are one row long.
template <class B, class... Terms>
class IdCursor {
    using Id = IdOf<B>;

public:
    /// Copies of such a cursor share the current row, so only one of them may go on.
    static constexpr bool single_pass = (copied<B, Terms> || ...);

    IdCursor() = default;
    explicit IdCursor(B& backend) : shared_(std::make_shared<Shared>(backend)) {
        Raw<B>::for_each_id(backend, [&](Id id) { shared_->ids.push_back(id); });
    }

    template <class Take>
    bool next(Take&& take) {
        Shared& shared = *shared_;
        shared.cells.close(shared.backend);
        while (position_ != shared.ids.size()) {
            const Id& id = shared.ids[position_++];
            if (ontic::alive(shared.backend, id) && shared.cells.open(shared.backend, &id, take))
                return true;
        }
        return false;
    }

private:
    struct Shared {
        explicit Shared(B& target) noexcept : backend(target) {}
        Shared(const Shared&) = delete;
        Shared& operator=(const Shared&) = delete;
        ~Shared() { cells.close(backend); }

        B& backend;
        std::vector<Id> ids;
        RowCells<B, Terms...> cells;
    };

    std::shared_ptr<Shared> shared_;
    std::size_t position_ = 0;
};

/// Whether the adapter's own `cursor` and `visit` may be offered these terms.
template <class B, class... Terms>
inline constexpr bool offered = requires {
    requires adapter_check::is_set<Raw<B>::A::queries_parents>;
} || !(Raw<B>::template from_tree<typename Terms::Component> || ...);

template <class... Terms, class B>
auto engine_cursor(B& backend) {
    auto&& adapter = BindingOf<B>::adapter(backend);
    auto& engine = BindingOf<B>::engine(backend);
    if constexpr (requires {
                      requires offered<B, Terms...>;
                      adapter.template cursor<Terms...>(engine);
                  }) {
        return adapter.template cursor<Terms...>(engine);
    } else {
        if constexpr (offered<B, Terms...>) {
            using Member = MemberOf<adapter_check::Cursor, typename Raw<B>::A, Terms...>;
            static_assert(Member::template check<decltype(engine)>());
        }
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
    if constexpr (requires {
                      requires offered<B, Terms...>;
                      adapter.template visit<Terms...>(engine, take);
                  }) {
        adapter.template visit<Terms...>(engine, take);
    } else {
        if constexpr (offered<B, Terms...>) {
            using Member = MemberOf<adapter_check::Visit, typename Raw<B>::A, Terms...>;
            static_assert(Member::template check<decltype(engine), Take&>());
        }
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

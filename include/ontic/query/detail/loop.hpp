#pragma once

#include <ontic/core/detail/traits.hpp>
#include <ontic/query/detail/cursor.hpp>
#include <ontic/query/parameter.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

// The loop around a user's function, which `each` and systems share.
//
// Each argument has a view, whose `[row]` is an lvalue. That of an ordinary component is a bare
// pointer, so an unoptimised build calls nothing but the function. A plain block is one counted
// loop, which the compiler can vectorise, and any other is walked by its list of rows.

// Whether a loop is worth a second copy; see ONTIC_WIDE.
#if defined(__GNUC__) && !defined(__OPTIMIZE__)
#define ONTIC_WIDE_LOOPS false
#else
#define ONTIC_WIDE_LOOPS true
#endif

namespace ontic::detail {

/// All that a loop is given beside its block.
struct LoopCall {
    void* backend = nullptr;
    void* function = nullptr;
    void* const* arguments = nullptr; ///< By term, what a system is supplied with.
    void* result = nullptr;           ///< For a function that runs once.
    /// No call reaches, by any other way, what another is given to write.
    bool independent = false;
    bool finds_rows = false; ///< There is no block: the loop is to use the adapter's `visit`.
};

using Loop = void (*)(const LoopCall& call, const RowBlock& block);

/// A row of a block that isn't plain.
enum ListedRow : std::size_t {};

/// Makes an lvalue of a parameter's value, given its term's pointer.
template <class P, class Value = ValueOf<P>>
struct CellView {
    ONTIC_INLINE Value& at(void* column, std::size_t row) noexcept {
        return current = Parameter<P>::get(Entity{}, in_row<TermOf<P>>(column, row));
    }
    ONTIC_INLINE Value& operator()(const auto& /*id*/, void* value) noexcept {
        return at(value, 0);
    }

    Value current = Parameter<P>::get(Entity{}, nullptr);
};
template <class P, class Value>
struct CellView<P, Value&> {
    ONTIC_INLINE static Value& at(void* column, std::size_t row) noexcept {
        return *in_row<TermOf<P>>(column, row);
    }
    ONTIC_INLINE Value& operator()(const auto& /*id*/, void* value) const noexcept {
        return at(value, 0);
    }
};

template <class P>
struct ColumnView {
    ONTIC_INLINE auto& operator[](std::size_t row) noexcept { return cell.at(column.data, row); }
    ONTIC_INLINE auto& operator[](ListedRow row) noexcept {
        using T = TermOf<P>;
        if (T::match == Match::maybe && !column.holds(row)) return cell.at(nullptr, 0);
        if (T::uniform || !TriviallyCopyable<typename T::Component>)
            return cell.at(T::fetched ? column.value(row) : nullptr, 0);
        return cell.at(column.data, row);
    }

    BlockColumn column;
    ONTIC_NO_UNIQUE_ADDRESS CellView<P> cell = {};
};

template <class B>
struct EntityView {
    ONTIC_INLINE Entity& operator[](std::size_t row) noexcept { return (*this)(ids[row], nullptr); }
    ONTIC_INLINE Entity& operator()(const IdOf<B>& id, void* /*value*/) noexcept {
        return current = to_entity(id);
    }

    EntityMaker<B> to_entity;
    const IdOf<B>* ids = nullptr;
    Entity current = {};
};

/// How a loop comes by the parameter `P`, which is that of term `i`:
///
///     view(call, block, i, data)   a View of the block; `data` is that of its column
///     cell(call, i)                a Cell, which takes an id and a value from an adapter's `visit`
template <class B, class P>
struct LoopArgument {
    using Wanted = TermOf<P>;
    using View = ColumnView<P>;
    using Cell = CellView<P>;

    ONTIC_INLINE static View view(const LoopCall& /*call*/, const RowBlock& block, std::size_t i,
                                  void* data) noexcept {
        const BlockColumn& column = block.columns[i];
        return {{data, column.presence, column.stride, column.boxed}};
    }
    static Cell cell(const LoopCall& /*call*/, std::size_t /*i*/) noexcept { return {}; }
};

template <class B, class P>
    requires requires { typename Parameter<P>::IsComponent; } &&
             (!TermOf<P>::uniform) && TriviallyCopyable<typename TermOf<P>::Component> &&
             (!std::is_empty_v<P>)
struct LoopArgument<B, P> {
    using Wanted = TermOf<P>;
    using View = P*;
    using Cell = CellView<P, P&>;

    ONTIC_INLINE static P* view(const LoopCall& /*call*/, const RowBlock& /*block*/,
                                std::size_t /*i*/, void* data) noexcept {
        return static_cast<P*>(data); // Sound: the cursor gives a `trivial` term as an array.
    }
    static Cell cell(const LoopCall& /*call*/, std::size_t /*i*/) noexcept { return {}; }
};

template <class B, class P>
    requires is_entity<P>
struct LoopArgument<B, P> {
    using Wanted = NoTerm;
    using View = EntityView<B>;
    using Cell = View;

    // The casts are sound because a loop is run on the backend that it was made for.
    ONTIC_INLINE static View view(const LoopCall& call, const RowBlock& block, std::size_t /*i*/,
                                  void* /*data*/) noexcept {
        return {EntityMaker<B>{*static_cast<B*>(call.backend)},
                static_cast<const IdOf<B>*>(block.ids)};
    }
    ONTIC_INLINE static Cell cell(const LoopCall& call, std::size_t /*i*/) noexcept {
        return {EntityMaker<B>{*static_cast<B*>(call.backend)}};
    }
};

/// Calls an `F` with the arguments `A`, whose terms are at `Positions`. One that `Counts` keeps
/// `reached` up to date.
template <class F, bool Counts, class Positions, class... A>
struct RowLoop;

template <class F, bool Counts, std::size_t... I, class... A>
struct RowLoop<F, Counts, std::index_sequence<I...>, A...> {
    ONTIC_INLINE static void rows(F& function, const RowBlock& block, bool plain,
                                  typename A::View... view) {
        if (plain) {
            for (std::size_t row = block.first, last = block.last; row != last; ++row) {
                if constexpr (Counts) block.reached = row + 1;
                function(view[row]...);
            }
        } else if constexpr (!Counts) {
            std::uint8_t offsets[RowBlock::span];
            const std::size_t start = block.start();
            for (std::size_t i = 0, count = block.list(offsets); i != count; ++i) {
                [[maybe_unused]] const auto row = static_cast<ListedRow>(start + offsets[i]);
                function(view[row]...);
            }
        }
    }

    ONTIC_INLINE static void run(F& function, [[maybe_unused]] const LoopCall& call,
                                 const RowBlock& block) {
        rows(function, block, block.plain, A::view(call, block, I, block.columns[I].data)...);
    }

    /// The same as a Loop. Sound: a system's function is an `F`.
    static void loop(const LoopCall& call, const RowBlock& block) {
        rows(*static_cast<F*>(call.function), block, block.plain,
             A::view(call, block, I, block.columns[I].data)...);
    }

    /// The compiler tests for overlap itself, so this is still exactly the plain loop. If it
    /// `Copies` the function, no write to a component can reach that.
    template <bool Copies>
    ONTIC_WIDE static void run_wide(F& function, const LoopCall& call, const RowBlock& block) {
        if constexpr (Copies) {
            F local = function;
            run(local, call, block);
            std::memcpy(static_cast<void*>(&function), &local, sizeof local); // for `mutable`
        } else {
            run(function, call, block);
        }
    }

    /// `loop`, for a system whose rows may be independent.
    static void parallel_loop(const LoopCall& call, const RowBlock& block) {
        if (!call.independent || !block.plain || !ONTIC_HAS_WIDE_VECTORS) return loop(call, block);
        run_independent(call, block, block.columns[I].data...);
    }

    /// Runs the whole query through the adapter's `visit`.
    template <class Query, class B>
    ONTIC_INLINE static void visit(B& backend, F& function, [[maybe_unused]] const LoopCall& call) {
        visit_cells<Query>(backend, function, A::cell(call, I)...);
    }

private:
    template <std::size_t>
    using Unaliased = void* __restrict;

    /// The compiler would forget `__restrict` if this were inlined.
    ONTIC_WIDE ONTIC_FLATTEN static void
    run_independent(const LoopCall& call, const RowBlock& block, Unaliased<I>... data) {
        rows(*static_cast<F*>(call.function), block, true, A::view(call, block, I, data)...);
    }

    template <class Query, class B>
    ONTIC_INLINE static void visit_cells(B& backend, F& function, typename A::Cell... cell) {
        const auto take =
            [&]([[maybe_unused]] const IdOf<B>& id, [[maybe_unused]] void* const* values)
                ONTIC_INLINE_LAMBDA { function(cell(id, values[I])...); };
        Query::visit(backend, take, typename Query::Positions{});
    }
};

} // namespace ontic::detail

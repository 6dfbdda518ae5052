#pragma once

#include <ontic/backend/context.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

// The contract between Ontic and whatever stores entities. docs/adapters.md has the optional
// members, which make an adapter fast or strict.

namespace ontic {

/// Specialise this to make `Backend` work with all of Ontic:
///
///     using Id = std::uint32_t;      // an integer or enum; any other type adds to_bits, from_bits
///     static Id create(Backend&);    // may return Result<Id>
///     static void destroy(Backend&, Id);
///     static bool alive(const Backend&, Id);
///     template <class C> static void set(Backend&, Id, C value);   // may return Result<void>
///     template <class C> static C* find(Backend&, Id);
///     template <class C> static void erase(Backend&, Id);          // may return Result<void>
///     template <class F> static void for_each_id(Backend&, F visit);
///
/// Only `alive` is ever given a dead id, and nothing is added or removed during `for_each_id`.
/// `erase` may be asked for an absent component. `find` and `for_each_id` must change nothing,
/// because they also serve const backends.
template <class Backend>
struct Adapter {};

/// What one term of a query asks of an entity.
enum class Match : std::uint8_t {
    fetch,   ///< It has the component, and the query is given its address.
    maybe,   ///< The query is given the component's address, or null.
    with,    ///< It has the component.
    without, ///< It lacks the component.
    any,     ///< Nothing: the term only keeps its place in the list.
    added,   ///< It got the component lately. An adapter is given neither this nor the next.
    changed, ///< It got the component lately, or had it written.
};

/// One term of a query, as an adapter's `visit` and `cursor` see it. `C` is const if only read.
template <class C, Match M, detail::Scopes Where = 0>
struct Term {
    using Component = std::remove_const_t<C>;
    using Pointer = C*; ///< Null unless the term is `fetched`.
    static constexpr Match match = M;
    static constexpr bool recent = M == Match::added || M == Match::changed;
    static constexpr bool required = M == Match::fetch || M == Match::with || recent;
    static constexpr bool fetched = M == Match::fetch || M == Match::maybe;
    static constexpr bool written = fetched && !std::is_const_v<C>;

    /// Where a share is looked for. An adapter is given no such term.
    static constexpr detail::Scopes scopes = Where;
    /// One value stands for every row of a run.
    static constexpr bool uniform = Where != 0;
};

namespace detail {
template <class B>
struct Binding;
} // namespace detail

/// A backend made of an adapter object and the engine that it works on; see `adapt`.
template <class A, class Engine>
class Adapted {
public:
    Adapted(A adapter, Engine& engine) : adapter_(std::forward<A>(adapter)), engine_(&engine) {}

    [[nodiscard]] std::remove_reference_t<A>& adapter() noexcept { return adapter_; }
    [[nodiscard]] Engine& engine() const noexcept { return *engine_; }

private:
    friend struct detail::Binding<Adapted>;

    A adapter_;
    Engine* engine_;
    Context context_;
};

template <class A, class Engine>
struct Adapter<Adapted<A, Engine>> {
    using Id = typename std::remove_reference_t<A>::Id;
};

/// Makes a backend from an adapter with state: an object with the members of `Adapter`, not static,
/// each taking `context` first. The backend refers to `context`, and to `adapter` if that is an
/// lvalue, so they must outlive it. It keeps resources itself unless the adapter does.
template <class A, class Engine>
[[nodiscard]] Adapted<A, Engine> adapt(A&& adapter, Engine& context) {
    return {std::forward<A>(adapter), context};
}

} // namespace ontic

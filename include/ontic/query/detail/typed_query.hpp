#pragma once

#include <ontic/core/detail/traits.hpp>
#include <ontic/ops/shares.hpp>
#include <ontic/ops/tracking.hpp>
#include <ontic/query/detail/cursor.hpp>
#include <ontic/query/detail/loans.hpp>
#include <ontic/query/detail/terms.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

// Describes a list of Terms on a backend to the cursor. With an adapter that has `open_blocks`, the
// list adds data and no code. Any other's `cursor` is made a source, or else each entity is tested.
//
// The casts from `void*` are sound because these functions are only ever given their own backend.

namespace ontic::detail {

template <class B>
concept OpensBlocks = requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine,
                               const QueryRequest& request, std::pmr::memory_resource& memory) {
    { adapter.open_blocks(engine, request, memory) } -> adapter_check::LastingSource;
};

template <class B>
decltype(auto) open_blocks(const QueryRequest& request, std::pmr::memory_resource& memory) {
    B& backend = *static_cast<B*>(request.backend);
    return BindingOf<B>::adapter(backend).open_blocks(BindingOf<B>::engine(backend), request,
                                                      memory);
}

/// Its `open_blocks` gives a reference, and so turns no query away.
template <class B>
concept OpensAllBlocks =
    OpensBlocks<B> && requires(const QueryRequest& request, std::pmr::memory_resource& memory) {
        requires std::is_reference_v<decltype(open_blocks<B>(request, memory))>;
    };

template <class B>
concept CachesTables = requires(typename Raw<B>::Engine& engine, std::span<const QueryTerm> terms) {
    Raw<B>::A::cached_tables(engine, terms, std::uint64_t{});
};

/// Copies all ids, and tests each in its turn.
template <class B>
class ScanSource final : public BlockSource {
public:
    explicit ScanSource(const QueryRequest& request)
        : request_(request), ids_(std::make_shared<std::vector<IdOf<B>>>()) {
        Raw<B>::for_each_id(backend(), [&](IdOf<B> id) { ids_->push_back(id); });
    }

    bool next(QueryBlock& block, BlockColumn* room) override {
        while (position_ != ids_->size()) {
            const IdOf<B>& id = (*ids_)[position_++];
            if (!ontic::alive(backend(), id) || !find_row(request_, Ids<B>::without_lap(id), room))
                continue;
            block = {std::addressof(id), room, 0, 1};
            return true;
        }
        return false;
    }
    BlockSource* copy(std::pmr::memory_resource& memory) const override {
        return ontic::make_in<ScanSource>(memory, *this);
    }

private:
    [[nodiscard]] B& backend() const noexcept { return *static_cast<B*>(request_.backend); }

    QueryRequest request_;
    std::shared_ptr<std::vector<IdOf<B>>> ids_;
    std::size_t position_ = 0;
};

template <class B>
inline constexpr QueryHost query_host = [] {
    QueryHost host = {};
    if constexpr (OpensAllBlocks<B>) {
        host.open = [](const QueryRequest& request, std::pmr::memory_resource& memory) {
            return &static_cast<BlockSource&>(open_blocks<B>(request, memory));
        };
    } else {
        if constexpr (OpensBlocks<B>) {
            host.open = [](const QueryRequest& request, std::pmr::memory_resource& memory) {
                return static_cast<BlockSource*>(open_blocks<B>(request, memory));
            };
        }
        host.scan = [](const QueryRequest& request, std::pmr::memory_resource& memory) {
            return static_cast<BlockSource*>(ontic::make_in<ScanSource<B>>(memory, request));
        };
    }
    if constexpr (CachesTables<B>) {
        host.cached = [](void* held, std::span<const QueryTerm> terms, std::uint64_t hash) {
            return Raw<B>::A::cached_tables(BindingOf<B>::engine(*static_cast<B*>(held)), terms,
                                            hash);
        };
    }
    host.id_size = sizeof(IdOf<B>);
    if constexpr (!std::is_same_v<IdOf<B>, Entity>) {
        host.bits_of = [](const void* id) {
            return Ids<B>::without_lap(*static_cast<const IdOf<B>*>(id));
        };
        host.to_entities = [](void* backend, const void* ids, std::size_t count, Entity* entities) {
            const EntityMaker<B> to_entity{*static_cast<B*>(backend)};
            for (std::size_t i = 0; i != count; ++i)
                entities[i] = to_entity(static_cast<const IdOf<B>*>(ids)[i]);
        };
    }
    host.shares = [](void* backend) -> const ValueSet* {
        return existing_shares(*static_cast<B*>(backend));
    };
    if constexpr (TracksChanges<B>) {
        host.observed = [](void* held, const TypeInfo& type) -> bool {
            B& backend = *static_cast<B*>(held);
            return BindingOf<B>::adapter(backend).observed(BindingOf<B>::engine(backend), type);
        };
    }
    host.has_segments = requires { requires Raw<B>::A::has_segments; };
    host.on_one_thread = Raw<B>::queries_on_one_thread;
    return host;
}();

template <class B, class T>
void* find_term(const QueryTerm& /*term*/, void* held, Entity entity) {
    using C = typename T::Component;
    B& backend = *static_cast<B*>(held);
    if constexpr (!T::fetched || Copied<B, T>) {
        return Raw<B>::template has<C>(backend, Ids<B>::to_id(entity)) ? held : nullptr;
    } else if constexpr (T::written) {
        return Raw<B>::template edit<C>(backend, Ids<B>::to_id(entity));
    } else {
        return Raw<B>::template find<C>(backend, Ids<B>::to_id(entity));
    }
}

/// A share, or a component without an address, is `set`, which tells the backend anyway.
template <class B, class T>
concept Announced = T::written && !T::uniform && HearsOfWrites<B, typename T::Component>;

template <class T>
concept MayBeQueued = T::fetched && !T::uniform && read_from_queue<typename T::Component>;

/// Whether the cursor has anything to do for each row of such a term.
template <class B, class T>
concept Attended = Announced<B, T> || MayBeQueued<T> || WritesShare<T>;

/// See QueryInfo.
template <class B, class T>
concept OrdinaryTerm = !T::uniform && !T::recent && !Attended<B, T> && !Copied<B, T>;

/// Whether a parallel system's rows may be independent, as far as this term goes.
template <class B, class T>
concept Vectorisable = !Attended<B, T> && !T::recent &&
                       (!T::fetched || T::uniform || TriviallyCopyable<typename T::Component>);

template <class B, class T, bool Scanned>
constexpr QueryTerm describe_term() noexcept {
    using C = typename T::Component;
    using A = typename Raw<B>::A;
    using Stored = StoredTerm<B, T>;
    if constexpr (T::match == Match::any) {
        return {.supplied = std::is_same_v<T, SuppliedTerm>};
    } else {
        QueryTerm term = {&type_info_of<C>, component_label<C>, T::match, T::written};
        term.trivial = TriviallyCopyable<C>;
        if constexpr (T::uniform) {
            term.scopes = T::scopes;
            term.unsupported = Stored::match == Match::any;
            term.global = is_global_share<C>;
            if constexpr (is_global_share<C>) term.linear = is_linear<C>;
        }
        if constexpr (Stored::match != Match::any) {
            if constexpr (requires { A::template native_type<C>; })
                term.native = A::template native_type<C>;
            if constexpr (Scanned) term.find = &find_term<B, Stored>;
        }
        if constexpr (Copied<B, Stored>) {
            term.copied = true;
            if constexpr (requires { typename A::template Loan<Stored>; }) {
                term.lend_copy = &make_loan<B, typename A::template Loan<Stored>>;
            } else {
                term.lend_copy = &make_loan<B, CopyLoan<B, Stored>>;
            }
        } else if constexpr (MayBeQueued<T>) {
            term.lend_copy = &make_loan<B, NewestLoan<B, C>>;
        }
        if constexpr (WritesShare<T>) term.lend_share = &make_loan<B, ShareLoan<B, C>>;
        if constexpr (Announced<B, T>) {
            term.announce = [](const QueryTerm&, void* backend, std::span<const Entity> entities,
                               std::uint64_t tick) noexcept {
                announce_writes<C>(*static_cast<B*>(backend), entities, tick);
            };
        }
        return term;
    }
}

template <class B, class T, bool Scanned>
inline constexpr QueryTerm query_term = describe_term<B, T, Scanned>();

/// What an adapter's `cursor` gives if it only wants to hear of the query.
struct TestEachEntity {};

/// Whether the adapter's own `cursor` and `visit` may be offered these stored terms.
template <class B, class... T>
concept Offered = requires { requires adapter_check::is_set<Raw<B>::A::queries_parents>; } ||
                  !(Raw<B>::template from_tree<typename T::Component> || ...);

template <class B, class... T>
concept HasCursor =
    Offered<B, T...> && requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine) {
        adapter.template cursor<T...>(engine);
    };

template <class B, class... T>
concept HasVisit =
    Offered<B, T...> &&
    requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine,
             adapter_check::Callback& take) { adapter.template visit<T...>(engine, take); };

/// Always true. It reports a member that has one of those names and can't be called.
template <class B, class... T>
concept CheckWalks =
    !Offered<B, T...> ||
    (CheckMember<adapter_check::Cursor, typename Raw<B>::A, List<T...>, typename Raw<B>::Engine&> &&
     CheckMember<adapter_check::Visit, typename Raw<B>::A, List<T...>, typename Raw<B>::Engine&,
                 adapter_check::Callback&>);

template <class B, class... T>
auto adapter_cursor(B& backend) {
    return BindingOf<B>::adapter(backend).template cursor<T...>(BindingOf<B>::engine(backend));
}

template <class B, class... T>
concept GivesRuns = HasCursor<B, T...> && requires(B& backend) {
    requires !std::is_same_v<decltype(adapter_cursor<B, T...>(backend)), TestEachEntity>;
};

/// An adapter's typed cursor, as a source.
template <class B, class... T>
class AdapterSource final : public BlockSource {
public:
    AdapterSource() = default;
    ONTIC_INLINE explicit AdapterSource(B& backend) : cursor_(adapter_cursor<B, T...>(backend)) {
        makes_copies = true;
    }

    ONTIC_INLINE bool next(QueryBlock& block, BlockColumn* room) override {
        const auto take = [&](std::size_t count, const IdOf<B>* ids, typename T::Pointer... first) {
            [[maybe_unused]] BlockColumn* column = room;
            ((*column++ = {untyped(first), nullptr, stride<typename T::Component>}), ...);
            block = {ids, room, 0, count};
        };
        return cursor_.next(take);
    }
    BlockSource* copy(std::pmr::memory_resource& memory) const override {
        return ontic::make_in<AdapterSource>(memory, *this);
    }

private:
    template <class C>
    static constexpr std::uint32_t stride = is_tag<C> ? 0 : sizeof(C);

    decltype(adapter_cursor<B, T...>(std::declval<B&>())) cursor_;
};

/// Takes the place of a Cursor that would only pass an adapter's runs on, and can be inlined.
template <class B, class... T>
class DirectCursor {
public:
    DirectCursor() = default;
    ONTIC_INLINE explicit DirectCursor(B& backend) : source_(backend) {}

    ONTIC_INLINE const RowBlock* next() {
        return source_.next(block_, columns_) ? &block_ : nullptr;
    }

private:
    AdapterSource<B, T...> source_;
    RowBlock block_;
    BlockColumn columns_[sizeof...(T) + 1];
};

template <class T>
inline constexpr std::uint64_t term_hash =
    signature_of<typename T::Component> + static_cast<unsigned>(T::match) + 8 * T::scopes;

/// The order counts: a reloaded plug-in may have other terms at the same address.
constexpr std::uint64_t hash_terms(std::initializer_list<std::uint64_t> terms) noexcept {
    std::uint64_t hash = 0;
    for (const std::uint64_t term : terms) hash = combine(hash, term);
    return hash;
}

template <class B, class... T>
struct TypedQuery {
    static constexpr bool direct = false;
    static constexpr bool visits = false;

    static constexpr QueryTerm terms[] = {query_term<B, T, !OpensAllBlocks<B>>..., {}};
    static constexpr QueryInfo info = {&query_host<B>,
                                       terms,
                                       sizeof...(T),
                                       nullptr,
                                       hash_terms({term_hash<T>...}),
                                       (OrdinaryTerm<B, T> && ...)};
};

template <class B, class... T>
    requires(!OpensBlocks<B>)
struct TypedQuery<B, T...> {
private:
    template <class One>
    using Stored = StoredTerm<B, One>;
    static_assert(CheckWalks<B, Stored<T>...>);

    static constexpr bool unattended = !(Attended<B, T> || ...) && !OnlyGlobalShares<T...>;

    static BlockSource* open([[maybe_unused]] const QueryRequest& request,
                             [[maybe_unused]] std::pmr::memory_resource& memory) {
        [[maybe_unused]] B& backend = *static_cast<B*>(request.backend);
        if constexpr (GivesRuns<B, Stored<T>...>) {
            return ontic::make_in<AdapterSource<B, Stored<T>...>>(memory, backend);
        } else {
            if constexpr (HasCursor<B, Stored<T>...>) adapter_cursor<B, Stored<T>...>(backend);
            return nullptr;
        }
    }

    template <class One>
    static void* in_world([[maybe_unused]] B& backend) {
        if constexpr ((One::scopes & only(Scope::world)) != 0) {
            return untyped(share_at<typename One::Component>(backend, OwnerId::world));
        } else {
            return nullptr;
        }
    }

public:
    /// Without a selection, a DirectCursor serves, and so does `visit`.
    static constexpr bool direct = unattended && !(T::uniform || ...) && GivesRuns<B, Stored<T>...>;
    static constexpr bool visits = unattended && HasVisit<B, Stored<T>...>;

    static constexpr QueryTerm terms[] = {query_term<B, T, !GivesRuns<B, Stored<T>...>>..., {}};
    static constexpr QueryInfo info = {&query_host<B>, terms, sizeof...(T),
                                       &open,          0,     (OrdinaryTerm<B, T> && ...)};

    /// Calls `take(id, values)` for each matching row, with a value for each term.
    template <class Take, std::size_t... I>
    ONTIC_INLINE static void visit(B& backend, Take& take, std::index_sequence<I...> /*terms*/) {
        [[maybe_unused]] void* const world[] = {in_world<T>(backend)..., nullptr};
        auto row = [&](const IdOf<B>& id, typename Stored<T>::Pointer... own) ONTIC_INLINE_LAMBDA {
            void* const values[] = {(T::uniform && own == nullptr ? world[I] : untyped(own))...,
                                    nullptr};
            if (((!T::uniform || T::match == Match::maybe ||
                  (values[I] != nullptr) == T::required) &&
                 ...))
                take(id, values);
        };
        BindingOf<B>::adapter(backend).template visit<Stored<T>...>(BindingOf<B>::engine(backend),
                                                                    row);
    }
    using Positions = std::index_sequence_for<T...>;
};

/// A selection says which of the matching rows are wanted, and in what order. It puts that into a
/// cursor's options, and may add terms of its own at the end. This one wants them all.
struct Everything {
    template <class B, class... T>
    using Query = TypedQuery<B, T...>;
    using IsSelection = void;

    template <class B>
    static void narrow(CursorOptions& /*options*/) noexcept {}
};

template <class S>
concept Selection = requires { typename S::IsSelection; };

template <class B, class S, class... T>
concept Direct = std::is_same_v<S, Everything> && TypedQuery<B, T...>::direct;

/// A query must be running on `backend` while the cursor lives, and `selection` must outlive it.
template <class... T, class B, class S>
ONTIC_INLINE auto open_cursor(B& backend, [[maybe_unused]] const S& selection,
                              [[maybe_unused]] CursorOptions options) {
    if constexpr (Direct<B, S, T...>) {
        return DirectCursor<B, T...>{backend};
    } else {
        selection.template narrow<B>(options);
        return Cursor{std::addressof(backend), S::template Query<B, T...>::info, options};
    }
}

} // namespace ontic::detail

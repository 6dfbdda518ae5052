#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/scope.hpp>
#include <ontic/core/detail/type_info.hpp>
#include <ontic/core/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <new>
#include <span>
#include <string_view>
#include <vector>

// The part of the adapter contract for an engine that stores columns. It answers every query with
// one compiled BlockSource, which is given the terms at run time.

namespace ontic {

class ChangeReader;
struct ComponentType;

namespace detail {
class RowLoan;
struct IdentityHash;
} // namespace detail

/// A `Term` as a value. For a type that is defined at run time, the first four members are enough.
struct QueryTerm {
    using Lend = detail::RowLoan* (*)(const QueryTerm& term, void* backend,
                                      std::pmr::memory_resource& memory);

    [[nodiscard]] constexpr bool recent() const noexcept {
        return match == Match::added || match == Match::changed;
    }
    [[nodiscard]] constexpr bool required() const noexcept {
        return match == Match::fetch || match == Match::with || recent();
    }
    [[nodiscard]] constexpr bool fetched() const noexcept {
        return match == Match::fetch || match == Match::maybe;
    }
    /// What an engine without pools is to ask of the entity. To it, a share is a component that it
    /// only reads, and Ontic supplies the world's value where the entity has none.
    [[nodiscard]] constexpr Match stored() const noexcept {
        constexpr detail::Scopes own = detail::only(Scope::entity);
        if (scopes == 0) return match;
        if ((scopes & own) == 0 || unsupported) return Match::any;
        return scopes == own ? match : Match::maybe;
    }

    const detail::TypeInfo* type = nullptr; ///< Null for `Match::any`.
    std::string_view label = {};
    Match match = Match::any;
    bool written = false;
    const void* native = nullptr; ///< The adapter's `native_type`.
    /// In place of that, for a term that was given by name.
    const ComponentType* component = nullptr;

    // The rest is for Ontic's cursor.

    detail::Scopes scopes = 0; ///< Where a share is looked for.
    bool unsupported = false;  ///< It is a share that no entity of this backend can have.
    bool global = false;       ///< It is a global share,
    bool linear = false;       ///< whose writers take turns.
    bool trivial = false;      ///< Loops expect it in a plain array, and never in a box.
    bool copied = false;       ///< It has no address.
    bool supplied = false;     ///< It keeps the place of a system's `Time`, `Commands` or the like.

    const void* context = nullptr; ///< For the functions below, unless they are made for its type.
    /// For testing each entity: its component or null. Where the term is `copied` or isn't
    /// `fetched`, any address stands for "present".
    void* (*find)(const QueryTerm& term, void* backend, Entity entity) = nullptr;
    /// If set, the query is given this loan's value in place of the stored one.
    Lend lend_copy = nullptr;
    /// The same for a share that it writes, once the row is known to be wanted.
    Lend lend_share = nullptr;
    /// If set, it is told of the neighbouring rows that the query has had write access to.
    void (*announce)(const QueryTerm& term, void* backend, std::span<const Entity> entities,
                     std::uint64_t tick) noexcept = nullptr;
};

/// One term's values in a block.
struct BlockColumn {
    [[nodiscard]] ONTIC_INLINE std::uint64_t word(std::size_t row) const noexcept {
        return *(presence - row / 64);
    }
    [[nodiscard]] ONTIC_INLINE bool holds(std::size_t row) const noexcept {
        return presence != nullptr ? (word(row) >> (row % 64) & 1U) != 0 : data != nullptr;
    }
    /// Precondition: it `holds` that row.
    [[nodiscard]] ONTIC_INLINE void* value(std::size_t row) const noexcept {
        void* cell = static_cast<std::byte*>(data) + row * stride;
        return boxed ? *static_cast<void**>(cell) : cell;
    }
    [[nodiscard]] ONTIC_INLINE void* find(std::size_t row) const noexcept {
        return holds(row) ? value(row) : nullptr;
    }

    /// The cell of row 0, or null if no row has one. For an empty type, any address will do.
    void* data = nullptr;
    /// Null if all rows are alike. Otherwise it has a bit for each of the first 64 rows, and the
    /// words for later rows lie below it.
    const std::uint64_t* presence = nullptr;
    std::uint32_t stride = 0; ///< From cell to cell; 0 if one value stands for all.
    bool boxed = false;       ///< A cell begins with the address of its value.
};

/// The rows of a table from `first` up to `last`, which are at least one. Those match whose
/// presence bits agree with the terms.
struct QueryBlock {
    const void* ids = nullptr;            ///< Of row 0. They stay valid while the source lives.
    const BlockColumn* columns = nullptr; ///< By term.
    std::size_t first = 0;
    std::size_t last = 0;
    bool plain = true; ///< No column is boxed, and presence bits can be ignored.
};

/// A table, for splitting a query among threads. Some of its rows may not match.
struct QuerySegment {
    /// Ranges of one segment that different threads visit start at multiples of this.
    static constexpr std::size_t step = 64;

    std::uint64_t rank; ///< In storage order. The same table has the same rank in every query.
    std::size_t rows;
};

/// One of the values that were given to `where`.
struct WantedShare {
    const void* value;
    bool (*same)(const void* a, const void* b);
    detail::IdentityHash (*hash)(const void* value); ///< Null unless pools are keyed by it.
};

struct QueryRequest {
    void* backend;
    std::span<const QueryTerm> terms; ///< They outlive the source.
    ChangeReader* reader;             ///< From `since`, or null.
    /// The values that the last terms must have. A source may use them to pass over tables.
    std::span<const WantedShare> wanted;
    /// If it isn't 0, the terms are a constant, which this hash and their address identify.
    std::uint64_t hash;
    bool copyable; ///< The source may be asked for a `copy`.
};

/// One run of a query in an engine. No structure changes while it lives. It is made in the memory
/// that the adapter is given, and is destroyed without being freed.
class BlockSource {
public:
    virtual ~BlockSource() = default;

    /// Describes the next block, or gives false at the end. `room` has a column for each term,
    /// which starts empty and keeps what the previous call wrote.
    virtual bool next(QueryBlock& block, BlockColumn* room) = 0;

    /// A source that goes on from the same place.
    virtual BlockSource* copy(std::pmr::memory_resource& /*memory*/) const { return nullptr; }

    /// This and the next are for an adapter that says `has_segments`. Appends all, in order.
    virtual void list_segments(std::vector<QuerySegment>& /*segments*/) {}
    /// Describes the first block of that segment from `row` up to `last`, and moves `row` past it.
    /// Several threads may call it at once.
    virtual bool next_in(std::size_t /*segment*/, std::size_t& /*row*/, std::size_t /*last*/,
                         QueryBlock& /*block*/) const {
        return false;
    }

    bool resolves_shares = false; ///< It follows each term's `match` and `scopes`, not `stored`.
    bool makes_copies = false;    ///< Its columns have the values of `copied` terms.

protected:
    BlockSource() noexcept = default;
    BlockSource(const BlockSource&) noexcept = default;
    BlockSource& operator=(const BlockSource&) noexcept = default;
};

/// Makes a source, or anything that it needs, in a query's memory.
template <class T, class... Argument>
T* make_in(std::pmr::memory_resource& memory, Argument&&... arguments) {
    return ::new (memory.allocate(sizeof(T), alignof(T))) T(static_cast<Argument&&>(arguments)...);
}

namespace detail {

template <class T>
T* array_in(std::pmr::memory_resource& memory, std::size_t count) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): some are arrays of pointers
    auto* first = static_cast<T*>(memory.allocate(count * sizeof(T), alignof(T)));
    for (std::size_t i = 0; i != count; ++i) ::new (static_cast<void*>(first + i)) T{};
    return first;
}

} // namespace detail

} // namespace ontic

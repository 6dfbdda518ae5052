#pragma once

#include <ontic/backend/block_source.hpp>
#include <ontic/backend/detail/cached_table.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <utility>

// The one cursor that every query stands on. It knows neither the backend nor any component's type.
//
// A BlockSource gives it the engine's tables, and a plain one goes straight on to the caller. Any
// other is cut into blocks. On the way, the cursor supplies the shares that an entity lacks, tests
// `where`, lends copies of what can't be given in place, and announces what has been written.
//
// An ordinary query on a backend with `cached_tables` needs no source: the cursor walks that list.

namespace ontic::detail {

class Tree;
class ValueSet;

/// What stands for a stored value while its row is being visited.
class RowLoan {
public:
    RowLoan() noexcept = default;
    RowLoan(const RowLoan&) = delete;
    RowLoan& operator=(const RowLoan&) = delete;
    virtual ~RowLoan() = default;

    /// The value to give out, or null if the entity has none after all. `stored` isn't null.
    virtual void* begin(Entity entity, void* stored) = 0;
    /// In its place, for a reader on any thread that asks again each time. It needs no `end`.
    virtual void* read(Entity entity, void* stored) { return begin(entity, stored); }
    /// Call after `begin`, if many loans are to last side by side.
    virtual void keep() {}
    /// Writes the value back. It does nothing unless the loan has begun.
    virtual void end() noexcept {}
};

using OpenSource = BlockSource* (*)(const QueryRequest& request, std::pmr::memory_resource& memory);

/// What a cursor asks of one type of backend.
struct QueryHost {
    OpenSource open; ///< The adapter's `open_blocks`. It may be null, or give null.
    OpenSource scan; ///< Then this tests each entity with the terms' `find`.
    /// The adapter's `cached_tables`, or null.
    std::span<const CachedTable> (*cached)(void* backend, std::span<const QueryTerm> terms,
                                           std::uint64_t hash);
    std::size_t id_size;
    /// An id as the terms' functions take it. This and the next are null if it is an Entity.
    Entity (*bits_of)(const void* id);
    void (*to_entities)(void* backend, const void* ids, std::size_t count, Entity* entities);
    const ValueSet* (*shares)(void* backend);
    /// Whether announcing a write runs the user's code. If this is null, it always may.
    bool (*observed)(void* backend, const TypeInfo& type);
    bool has_segments;
    bool on_one_thread; ///< The adapter's `queries_on_one_thread`.
};

struct QueryInfo {
    /// It is a template so that only its callers compile the span's constructor.
    template <class Span = std::span<const QueryTerm>>
    [[nodiscard]] Span terms() const noexcept {
        return {first, count};
    }
    /// Such a query is about no entity. It runs once, or once for each instance of its one share.
    [[nodiscard]] bool only_global_shares() const noexcept;

    [[nodiscard]] const void* id_at(const void* ids, std::size_t row) const noexcept {
        return static_cast<const std::byte*>(ids) + row * host->id_size;
    }
    /// As the terms' functions take it.
    [[nodiscard]] Entity entity_at(const void* ids, std::size_t row) const noexcept;
    /// As the user is given them.
    void to_entities(void* backend, const void* ids, std::size_t rows, Entity* entities) const;
    /// Tells the backend of writes to a term that has `announce`.
    void announce(const QueryTerm& term, void* backend, const void* ids, std::size_t rows,
                  std::uint64_t tick) const noexcept;

    const QueryHost* host;
    const QueryTerm* first;
    std::size_t count;
    OpenSource open = nullptr; ///< Takes the host's place, for an adapter with a typed cursor.
    // These two only save time.
    std::uint64_t hash = 0; ///< See QueryRequest.
    bool ordinary = false;  ///< No term is a share or recent, or has a loan or `announce`.
};

struct CursorOptions {
    bool lists_rows = false; ///< The caller takes blocks that aren't plain.
    bool stepwise = false;   ///< It may stop at any row, so announced ones come one at a time.
    bool copyable = false;   ///< The cursor may be copied.
    bool bare = false;       ///< The caller sees to loans and announcements.
    bool splits = false;     ///< The caller asks for the cursor's `source`.
    ChangeReader* reader = nullptr;
    /// For `where`: `list_wanted(values, wanted)` describes so many values.
    std::size_t wanted = 0;
    const void* values = nullptr;
    void (*list_wanted)(const void* values, WantedShare* wanted) = nullptr;
    /// For `parent_first`, whose last term is a `Parent` that may be absent.
    Tree (*tree)(void* backend) = nullptr;
    /// For what doesn't fit in the cursor itself. Null is the default resource.
    std::pmr::memory_resource* memory = nullptr;
};

/// A block from a cursor. In a plain one every row matches, each column is an array, and a share is
/// one value. Any other lies within one `span` of rows, and lists those that match.
struct RowBlock : QueryBlock {
    static constexpr std::size_t span = 256;

    [[nodiscard]] ONTIC_INLINE std::size_t start() const noexcept { return first / span * span; }
    /// Writes the matching rows' distances from `start`, in order, and counts them. It doesn't
    /// branch on each row, since the processor couldn't predict that.
    std::size_t list(std::uint8_t (&offsets)[span]) const noexcept;

    std::uint64_t matches[span / 64] = {};
    /// The end of the rows to announce. A loop that may throw lowers it.
    mutable std::size_t reached = 0;
};

/// Memory for one cursor, of which nothing is freed before its end.
class CursorMemory final : public std::pmr::memory_resource {
public:
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the room is raw memory
    explicit CursorMemory(std::pmr::memory_resource* upstream) noexcept : upstream_(upstream) {}

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override;
    void do_deallocate(void* /*place*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    alignas(std::max_align_t) std::byte room_[2048];
    std::size_t used_ = 0;
    std::pmr::memory_resource* upstream_;
    std::optional<std::pmr::monotonic_buffer_resource> overflow_;
};

/// A query must be running on the backend while this lives, and the terms must outlive it.
class Cursor {
public:
    Cursor(void* backend, const QueryInfo& query, const CursorOptions& options);
    /// Cuts one block that `whole.source().next_in` gave. Any thread may do that.
    Cursor(const Cursor& whole, const QueryBlock& table);
    /// Precondition: it is `copyable`, and has neither a tree nor anything to write back.
    Cursor(const Cursor& other);
    Cursor& operator=(const Cursor&) = delete;
    ~Cursor();

    /// Null at the end. The previous block ends first: its copies are written back, and its writes
    /// announced.
    ONTIC_INLINE const RowBlock* next() {
        if (cutting_) return next_cut();
        if (source_ == nullptr) return next_cached();
        if (!source_->next(table_, columns_)) return nullptr;
        return table_.plain ? &table_ : first_cut();
    }

    /// Precondition: it `splits`.
    [[nodiscard]] BlockSource& source() const noexcept { return *source_; }
    /// Whether a plain block of the source needs nothing more.
    [[nodiscard]] bool passes_plain_blocks() const noexcept { return !always_cuts_; }
    /// The tick that the query's writes are dated to, or 0 for the present one.
    [[nodiscard]] std::uint64_t tick() const noexcept { return tick_; }
    /// It lasts as long as the cursor.
    [[nodiscard]] std::pmr::memory_resource& memory() noexcept { return memory_; }

private:
    /// How far a table has been cut, and what it calls for.
    struct Cut {
        std::size_t row = 0;
        std::size_t last = 0;
        std::size_t word_row = 0; ///< Over 64, where `word` starts.
        std::uint64_t word = 0;   ///< Which of those rows match.
        bool masked = false;      ///< Presence bits rule some rows out.
        bool varied = false;      ///< Some rows lack a term that may be absent.
        bool apart = false;       ///< A column is boxed, or a share differs from row to row.
        bool by_row = false;
        bool listed = false; ///< Its blocks needn't be plain.
        bool quick = false;  ///< The next run differs from the last only in its rows.
    };

    Cursor(void* backend, const QueryInfo& query, const CursorOptions& options, std::uint64_t tick);
    void make_room();
    void start();
    BlockSource* open();
    void prepare(const BlockSource& source);
    void close() noexcept;
    bool take_cached() noexcept;
    const RowBlock* next_cached();
    const RowBlock* first_cut();
    const RowBlock* next_cut();
    const RowBlock* search_cut();
    void begin_table();
    bool fall_back();
    std::uint64_t matching(std::size_t row) noexcept;
    bool cut_listed();
    bool cut_run();
    bool lend();
    void end_block() noexcept;

    RowBlock table_; ///< The source's.
    RowBlock block_; ///< The part of it that was given out last.
    Cut cut_;
    bool cutting_ = false; ///< The next block may come from `table_`.
    bool given_ = false;   ///< `block_` is yet to be ended.

    // What the terms and options call for.
    bool always_cuts_ = false;
    bool lists_rows_ = false;
    bool stepwise_ = false;
    bool announces_ = false;

    void* backend_;
    QueryInfo query_;
    CursorOptions options_;
    std::uint64_t tick_;
    CursorMemory memory_;
    BlockColumn* columns_ = nullptr; ///< The source's room.
    /// Made when first needed: the table's columns with shares supplied, and the block's own.
    BlockColumn* resolved_ = nullptr;
    BlockColumn* own_ = nullptr;
    WantedShare* wanted_ = nullptr;
    void** fallbacks_ = nullptr; ///< By term, the world's share; null if none is needed.
    RowLoan** loans_ = nullptr;  ///< The terms' copies, then their shares; null if there are none.
    BlockSource* source_ = nullptr; ///< If it is null, these are the tables to come.
    const CachedTable* cached_ = nullptr;
    const CachedTable* cached_end_ = nullptr;
};

class QueryGuard;

/// A cursor and its query's guard, for an iterator. They are kept outside it, where handing their
/// address to compiled code doesn't force the iterator out of the registers.
class HeldCursor {
public:
    HeldCursor() noexcept = default;
    ONTIC_INLINE HeldCursor(const QueryGuard& running, void* backend, const QueryInfo& query,
                            const CursorOptions& options)
        : cursor_(open(running, backend, query, options)) {}
    /// One that isn't `copyable` is shared.
    ONTIC_INLINE HeldCursor(const HeldCursor& other)
        : cursor_(other.cursor_ != nullptr ? copy(*other.cursor_) : nullptr) {}
    ONTIC_INLINE HeldCursor(HeldCursor&& other) noexcept
        : cursor_(std::exchange(other.cursor_, nullptr)) {}
    ONTIC_INLINE HeldCursor& operator=(HeldCursor other) noexcept {
        std::swap(cursor_, other.cursor_);
        return *this;
    }
    ONTIC_INLINE ~HeldCursor() {
        if (cursor_ != nullptr) close(*cursor_);
    }

    ONTIC_INLINE const RowBlock* next() { return cursor_->next(); }

private:
    static Cursor* open(const QueryGuard& running, void* backend, const QueryInfo& query,
                        const CursorOptions& options);
    static Cursor* copy(Cursor& cursor);
    static void close(Cursor& cursor) noexcept;

    Cursor* cursor_ = nullptr;
};

/// Fills `columns` by the terms' `find`, and tells whether the entity matches.
bool find_row(const QueryRequest& request, Entity entity, BlockColumn* columns);

/// Matching rows that lie side by side, in a list that has been gathered.
struct RowRun {
    std::size_t size;
    const void* ids;
    const Entity* entities; ///< Null unless a term asks for them.
    void* const* values;    ///< By term, the first row's.
};

struct RowRuns {
    const RowRun* first = nullptr;
    std::size_t count = 0;
    std::size_t rows = 0;
};

} // namespace ontic::detail

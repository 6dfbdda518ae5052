#pragma once

#include <ontic/core/check.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/table/columns.hpp>
#include <ontic/table/family.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

// A table's rows, without its interface.
//
// Rows below `extent` are in use, except for the holes of a stable family, whose id is null. A
// family that isn't stable has none. Every cell's move is free of exceptions (see Box), so only
// building a new row can fail, and that comes before anything else is changed.

namespace ontic::detail {

/// Counts one running iteration of a table for as long as it, or a copy, lives.
class Iteration {
public:
    Iteration() noexcept = default;
    ONTIC_INLINE explicit Iteration(std::atomic<std::uint32_t>* count) noexcept : count_(count) {
        if (count_ != nullptr) count_->fetch_add(1, std::memory_order_relaxed);
    }
    Iteration(const Iteration& other) noexcept : Iteration(other.count_) {}
    Iteration& operator=(Iteration other) noexcept {
        std::swap(count_, other.count_);
        return *this;
    }
    ONTIC_INLINE ~Iteration() {
        if (count_ != nullptr) count_->fetch_sub(1, std::memory_order_relaxed);
    }

private:
    std::atomic<std::uint32_t>* count_ = nullptr;
};

struct NoIteration {
    ONTIC_INLINE explicit NoIteration(std::atomic<std::uint32_t>* /*count*/) noexcept {}
};

/// `Extra` is a plain value that each row has beside its fields, unless it is an empty type.
template <class K, class F, class Extra>
class RowStore {
public:
    using Where = Memory<F::capacity, F::stable>;
    using Root = Group<K, Where, List<>>;
    static constexpr bool stable = F::stable;
    /// The most rows that lie side by side.
    static constexpr std::size_t run =
        Where::paged ? rows_a_page : std::size_t{EntityLayout::max_slots};
    /// Held while the fields' own code runs, so that a call back into the table is caught.
    using Busy = std::conditional_t<std::is_trivially_copyable_v<K>, NoIteration, Iteration>;

    explicit RowStore(std::uint8_t number) noexcept : number_(number) {}

    RowStore(const RowStore& other) : RowStore(other.number_) {
        if (other.extent_ != 0 && !grow(other.extent_)) fail_allocation();
        ids_ = other.ids_;
        for (std::uint32_t row = 0; row != other.extent_; ++row) {
            if (other.id_at(row)) {
                build_row(row, other.root,
                          [row](const auto& leaf) -> const auto& { return leaf.value(row); });
                ++size_;
            }
            copy_bookkeeping(other, row);
            extent_ = row + 1;
        }
    }

    RowStore(RowStore&& other) noexcept : number_(other.number_) {
        other.expect_idle();
        ids_ = std::move(other.ids_);
        if constexpr (Where::fixed) {
            for (std::uint32_t row = 0; row != other.extent_; ++row) {
                const auto bring = [row](auto& to, auto& from) {
                    move_cell(to.cells.at(row), from.cells.at(row));
                };
                if (other.id_at(row)) root.for_each_leaf(bring, other.root);
                copy_bookkeeping(other, row);
            }
        } else {
            const auto swap = [](auto& to, auto& from) { to.cells.swap(from.cells); };
            root.for_each_leaf(swap, other.root);
            id_cells_.swap(other.id_cells_);
            if constexpr (stable) holes_.swap(other.holes_);
            if constexpr (has_extra) extras_.swap(other.extras_);
            capacity_ = std::exchange(other.capacity_, 0);
        }
        extent_ = std::exchange(other.extent_, 0);
        size_ = std::exchange(other.size_, 0);
        erased = other.erased;
    }

    RowStore& operator=(const RowStore&) = delete;

    ~RowStore() {
        expect_idle();
        if constexpr (!std::is_trivially_destructible_v<K> ||
                      !std::is_nothrow_move_constructible_v<K>)
            clear();
    }

    [[nodiscard]] ONTIC_INLINE std::uint32_t size() const noexcept { return size_; }
    [[nodiscard]] std::uint32_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] std::uint8_t number() const noexcept { return number_; }
    [[nodiscard]] ONTIC_INLINE std::uint32_t extent() const noexcept { return extent_; }
    [[nodiscard]] ONTIC_INLINE const Entity* ids_from(std::size_t row) const noexcept {
        return id_cells_.at(row);
    }
    [[nodiscard]] ONTIC_INLINE Entity id_at(std::size_t row) const noexcept {
        return *ids_from(row);
    }
    [[nodiscard]] ONTIC_INLINE Extra& extra(std::size_t row) const noexcept {
        return *extras_.at(row);
    }

    [[nodiscard]] ONTIC_INLINE std::optional<std::uint32_t> row_of(Entity id) const noexcept {
        const std::optional<std::uint32_t> row = ids_.find(unnumbered(id));
        return row && *row != no_row ? row : std::nullopt;
    }

    [[nodiscard]] ONTIC_INLINE bool iterated() const noexcept {
        return iterations.load(std::memory_order_relaxed) != 0;
    }
    void expect_idle() const {
        ONTIC_CHECK(!iterated(),
                    "ontic: a table's rows were changed while it was being iterated; use "
                    "erase_if, or collect the ids and change it afterwards");
    }

    /// Makes room for `rows` more rows and `ids` more ids.
    ONTIC_INLINE Result<void> reserve(std::size_t rows, std::size_t ids) {
        if (rows > capacity_ - size_) [[unlikely]] {
            if (Where::fixed || rows > no_row - size_) return table_is_full();
            const std::uint64_t doubled = std::uint64_t{capacity_} * 2 + 8;
            const std::uint64_t wanted = doubled > size_ + rows ? doubled : size_ + rows;
            if (!grow(static_cast<std::uint32_t>(wanted < no_row ? wanted : no_row)))
                return out_of_memory();
        }
        return ids_.reserve(ids);
    }

    /// An id that has no row until it is given to `append`, or else to `abandon`.
    Result<Entity> reserve_id() {
        if (Result<void> room = ids_.reserve(1); !room) return std::move(room).error();
        return numbered(ids_.add(no_row));
    }
    void abandon(Entity id) noexcept {
        if (ids_.find(unnumbered(id)) == no_row) ids_.remove(unnumbered(id));
    }

    /// Moves `kind` into a new row. Precondition: there is room. If a field's move throws, nothing
    /// is changed.
    ONTIC_INLINE Entity append(K& kind, Entity reserved = {}) {
        std::uint32_t row = extent_;
        if constexpr (stable) {
            if (size_ != extent_) row = *holes_.at(extent_ - size_ - 1);
        }
        build_row(row, kind,
                  [](auto& field) ONTIC_INLINE_LAMBDA -> auto&& { return std::move(field); });
        if (reserved) ids_.move(unnumbered(reserved), row);
        const Entity id = reserved ? reserved : numbered(ids_.add(row));
        *id_cells_.at(row) = id;
        if constexpr (has_extra) extra(row) = {};
        if (!stable || row == extent_) ++extent_;
        ++size_;
        return id;
    }

    /// Destroys a row. Unless the family is stable, the last takes its place.
    void erase(std::uint32_t row) noexcept {
        const Busy busy{&iterations};
        --size_;
        ++erased;
        if constexpr (stable) {
            *holes_.at(extent_ - size_ - 1) = row;
            destroy_cells(row);
        } else if constexpr (!std::is_trivially_copyable_v<K>) {
            // The row leaves first, so that its destructors find the table in order.
            if (--extent_ != row) swap_rows(row, extent_);
            destroy_cells(extent_);
        } else {
            destroy_cells(row);
            const std::uint32_t last = --extent_;
            if (last == row) return;
            const auto fill = [row, last](auto& leaf) {
                move_cell(leaf.cells.at(row), leaf.cells.at(last));
            };
            root.for_each_leaf(fill);
            place(row, id_at(last));
            if constexpr (has_extra) extra(row) = extra(last);
        }
    }

    struct Mark {
        std::uint32_t size;
        std::uint32_t extent;
    };
    [[nodiscard]] Mark mark() const noexcept { return {size_, extent_}; }

    /// Erases the rows that were appended since `before`, when nothing else has happened.
    void rewind(Mark before) noexcept {
        while (extent_ != before.extent) {
            --size_;
            destroy_cells(--extent_);
        }
        if constexpr (stable) {
            // The holes that were filled are still on the stack, just above its top.
            while (size_ != before.size) erase(*holes_.at(extent_ - size_));
        }
    }

    void clear() noexcept {
        for (std::uint32_t row = extent_; row-- != 0;) {
            if (id_at(row)) erase(row);
        }
        extent_ = 0;
    }

    void swap_rows(std::uint32_t a, std::uint32_t b) noexcept {
        const auto swap = [a, b]<class L>(L& leaf) {
            InlineCells<typename L::Cell, 1> spare;
            move_cell(spare.at(0), leaf.cells.at(a));
            move_cell(leaf.cells.at(a), leaf.cells.at(b));
            move_cell(leaf.cells.at(b), spare.at(0));
        };
        root.for_each_leaf(swap);
        const Entity first = id_at(a);
        place(a, id_at(b));
        place(b, first);
        if constexpr (has_extra) std::swap(extra(a), extra(b));
    }

    mutable Root root; ///< Constness is the table's business.
    mutable std::atomic<std::uint32_t> iterations{0};
    std::uint64_t erased = 0; ///< How many rows ever were.

private:
    static constexpr std::uint32_t no_row = EntityLayout::max_slots - 1;
    static constexpr bool has_extra = !std::is_empty_v<Extra>;

    template <bool Wanted, class T>
    using CellsIf = std::conditional_t<Wanted, typename Where::template Cells<T>, List<T>>;

    /// Flipping the table's bits makes another table's id one that the family never gave.
    [[nodiscard]] ONTIC_INLINE Entity numbered(Entity id) const noexcept {
        return Entity::from_bits(id.bits() ^ std::uint64_t{number_} << EntityLayout::table_shift);
    }
    [[nodiscard]] ONTIC_INLINE Entity unnumbered(Entity id) const noexcept { return numbered(id); }

    void destroy_cells(std::uint32_t row) noexcept {
        ids_.remove(unnumbered(id_at(row)));
        *id_cells_.at(row) = Entity{};
        const auto destroy = [row](auto& leaf) { std::destroy_at(leaf.cells.at(row)); };
        root.for_each_leaf(destroy);
    }

    void place(std::uint32_t row, Entity id) noexcept {
        *id_cells_.at(row) = id;
        ids_.move(unnumbered(id), row);
    }

    void copy_bookkeeping(const RowStore& other, std::uint32_t row) noexcept {
        *id_cells_.at(row) = other.id_at(row);
        if constexpr (has_extra) extra(row) = other.extra(row);
        if constexpr (stable) {
            if (row < other.extent_ - other.size_) *holes_.at(row) = *other.holes_.at(row);
        }
    }

    /// Constructs each of the row's cells from `take(part of source)`: all of them, or none.
    template <class Source, class Take>
    ONTIC_INLINE void build_row(std::uint32_t row, Source& source, Take take) {
        std::size_t built = 0;
        Guard unbuild{[&]() ONTIC_INLINE_LAMBDA {
            const auto destroy = [&](auto& leaf) {
                if (built != 0) --built, std::destroy_at(leaf.cells.at(row));
            };
            root.for_each_leaf(destroy);
        }};
        const auto build = [&](auto& leaf, auto& part) ONTIC_INLINE_LAMBDA {
            leaf.construct(row, take(part));
            ++built;
        };
        root.for_each_leaf(build, source);
        unbuild.dismiss();
    }

    /// A column that has grown stays so if a later one can't, which does no harm.
    ONTIC_NOINLINE bool grow(std::uint32_t capacity) noexcept {
        if constexpr (Where::fixed) return true;
        bool grown = id_cells_.grow(capacity, extent_);
        const auto one = [&](auto& leaf) { grown = grown && leaf.cells.grow(capacity, extent_); };
        root.for_each_leaf(one);
        if constexpr (stable) grown = grown && holes_.grow(capacity, extent_);
        if constexpr (has_extra) grown = grown && extras_.grow(capacity, extent_);
        if (grown) capacity_ = capacity;
        return grown;
    }

    typename F::Ids ids_;
    typename Where::template Cells<Entity> id_cells_;
    /// A stack of `extent - size` rows.
    ONTIC_NO_UNIQUE_ADDRESS CellsIf<stable, std::uint32_t> holes_;
    ONTIC_NO_UNIQUE_ADDRESS CellsIf<has_extra, Extra> extras_;
    std::uint32_t capacity_ = F::capacity;
    std::uint32_t extent_ = 0;
    std::uint32_t size_ = 0;
    std::uint8_t number_;
};

} // namespace ontic::detail

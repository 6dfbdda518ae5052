#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/detail/parts.hpp>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

// Raw room for one column's cells, in three forms. None of them knows which cells are constructed:
// the table does, and it constructs and destroys them.
//
//     at(row)               the cell's address
//     grow(capacity, rows)  room for `capacity` cells, keeping the first `rows`; false if no memory
//     swap(other)           where the cells are on the heap

namespace ontic::detail {

/// `new (cell) T(source)`, also for C arrays, which are left unbuilt if an element throws.
template <class T, class Source>
ONTIC_INLINE void construct_cell(T* cell, Source&& source) {
    if constexpr (!std::is_array_v<T>) {
        ::new (static_cast<void*>(cell)) T(std::forward<Source>(source));
    } else {
        using Element = std::remove_all_extents_t<T>;
        using From = std::remove_all_extents_t<std::remove_reference_t<Source>>;
        constexpr std::size_t count = flat_size<T>;
        // Sound: an array of arrays is its innermost elements, one after the other.
        auto* to = reinterpret_cast<Element*>(cell);
        auto* from = reinterpret_cast<From*>(std::addressof(source));
        if constexpr (std::is_lvalue_reference_v<Source>) {
            std::uninitialized_copy_n(from, count, to);
        } else {
            std::uninitialized_move_n(from, count, to);
        }
    }
}

template <class T>
ONTIC_INLINE void move_cell(T* to, T* from) noexcept {
    detail::construct_cell(to, std::move(*from));
    std::destroy_at(from);
}

template <class T>
[[nodiscard]] T* allocate_cells(std::size_t count) noexcept {
    if (count > ~std::size_t{0} / 2 / sizeof(T)) return nullptr;
    return static_cast<T*>(
        ::operator new(count * sizeof(T), std::align_val_t{alignof(T)}, std::nothrow));
}

template <class T>
void free_cells(T* cells) noexcept {
    ::operator delete(static_cast<void*>(cells), std::align_val_t{alignof(T)});
}

/// One array on the heap.
template <class T>
class HeapCells {
public:
    HeapCells() noexcept = default;
    HeapCells(const HeapCells&) = delete;
    HeapCells& operator=(const HeapCells&) = delete;
    ~HeapCells() { reallocates ? std::free(cells_) : free_cells(cells_); }

    [[nodiscard]] ONTIC_INLINE T* at(std::size_t row) const noexcept { return cells_ + row; }

    bool grow(std::size_t capacity, [[maybe_unused]] std::size_t rows) noexcept {
        T* grown = nullptr;
        if constexpr (reallocates) {
            constexpr std::size_t size =
                sizeof(T); // NOLINT(bugprone-sizeof-expression): T may be a pointer
            if (capacity > ~std::size_t{0} / 2 / size) return false;
            grown = static_cast<T*>(std::realloc(static_cast<void*>(cells_), capacity * size));
            if (grown == nullptr) return false;
        } else {
            grown = allocate_cells<T>(capacity);
            if (grown == nullptr) return false;
            for (std::size_t row = 0; row != rows; ++row) move_cell(grown + row, cells_ + row);
            free_cells(cells_);
        }
        cells_ = grown;
        return true;
    }

    void swap(HeapCells& other) noexcept { std::swap(cells_, other.cells_); }

private:
    /// `realloc` can often grow a large array without copying it or touching its pages again.
    static constexpr bool reallocates =
        std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::max_align_t);

    T* cells_ = nullptr;
};

inline constexpr std::size_t rows_a_page = 256;

/// Pages on the heap, which never move.
template <class T>
class PagedCells {
public:
    PagedCells() noexcept = default;
    PagedCells(const PagedCells&) = delete;
    PagedCells& operator=(const PagedCells&) = delete;
    ~PagedCells() {
        while (count_ != 0) free_cells(*pages_.at(--count_));
    }

    [[nodiscard]] ONTIC_INLINE T* at(std::size_t row) const noexcept {
        return *pages_.at(row / rows_a_page) + row % rows_a_page;
    }

    bool grow(std::size_t capacity, std::size_t /*rows*/) noexcept {
        const std::size_t wanted = (capacity + rows_a_page - 1) / rows_a_page;
        if (wanted > count_ && !pages_.grow(wanted, count_)) return false;
        for (; count_ < wanted; ++count_) {
            *pages_.at(count_) = allocate_cells<T>(rows_a_page);
            if (*pages_.at(count_) == nullptr) return false;
        }
        return true;
    }

    void swap(PagedCells& other) noexcept {
        pages_.swap(other.pages_);
        std::swap(count_, other.count_);
    }

private:
    HeapCells<T*> pages_;
    std::size_t count_ = 0;
};

/// An array inside the table itself.
template <class T, std::size_t Capacity>
class InlineCells {
public:
    // NOLINTNEXTLINE(modernize-use-equals-default): the bytes are not to be zeroed
    InlineCells() noexcept {}
    InlineCells(const InlineCells&) = delete;
    InlineCells& operator=(const InlineCells&) = delete;

    [[nodiscard]] ONTIC_INLINE T* at(std::size_t row) const noexcept {
        return reinterpret_cast<T*>(bytes_) + row; // Sound: they are aligned and sized for it.
    }
    static bool grow(std::size_t capacity, std::size_t /*rows*/) noexcept {
        return capacity <= Capacity;
    }

private:
    alignas(T) mutable std::byte bytes_[Capacity * sizeof(T)];
};

/// Which of the three a table uses.
template <std::size_t Capacity, bool Stable>
struct Memory {
    static constexpr bool fixed = Capacity != 0;
    static constexpr bool paged = Stable && !fixed;

    template <class T>
    using Cells = std::conditional_t<fixed, InlineCells<T, Capacity>,
                                     std::conditional_t<paged, PagedCells<T>, HeapCells<T>>>;
};

/// Holds a value whose move may throw, so that moving a row never does.
template <class T>
class Box {
public:
    template <class Source>
        requires std::is_same_v<std::remove_cvref_t<Source>, T>
    explicit Box(Source&& source)
        : value_(static_cast<T*>(::operator new(sizeof(T), std::align_val_t{alignof(T)}))) {
        Guard unused{[this] { free_cells(value_); }};
        detail::construct_cell(value_, std::forward<Source>(source));
        unused.dismiss();
    }
    Box(Box&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
    Box& operator=(Box&&) = delete;
    ~Box() {
        if (value_ == nullptr) return;
        std::destroy_at(value_);
        free_cells(value_);
    }

    [[nodiscard]] T* get() const noexcept { return value_; }

private:
    T* value_;
};

} // namespace ontic::detail

#pragma once

#include <cstddef>
#include <memory_resource>
#include <vector>

// Large blocks, on Linux's huge pages. One of those is mapped in a fraction of the time that its
// 512 small ones take, and random access to it seldom has to walk the page tables.
//
// They come straight from the system, since some replacements of `operator new` can't align to
// 2 MiB. That is done only in place of `std::pmr::new_delete_resource()`: any other resource is
// asked for every byte, and for no more than is needed.

namespace ontic::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20U;

struct Extent {
    /// The alignment of a block that comes from the system.
    static constexpr std::size_t mapped = 0;

    std::size_t bytes;
    std::size_t alignment;
};

/// Has a block mapped if it fills a huge page.
Extent align_to_pages(Extent needed, const std::pmr::memory_resource& memory) noexcept;

/// The same, after filling up a last huge page that lacks at most a quarter.
Extent round_to_pages(Extent needed, const std::pmr::memory_resource& memory) noexcept;

/// Throws what the allocator throws. If the system refuses, the allocator is asked, and `extent`
/// changes to what it was asked for.
void* allocate_pages(std::pmr::memory_resource& memory, Extent& extent);
void deallocate_pages(std::pmr::memory_resource& memory, void* block, Extent extent) noexcept;

/// Says that all of these bytes are about to be written. Where the system can map many fresh pages
/// in one call, or as huge ones, that costs less than a fault for each.
void expect_writes(void* begin, std::size_t bytes) noexcept;

/// Makes room in an empty vector that is about to be filled.
template <class T>
void reserve_pages(std::vector<T>& vector, std::size_t count) {
    vector.reserve(count);
    expect_writes(vector.data(), count * sizeof(T));
}

} // namespace ontic::detail

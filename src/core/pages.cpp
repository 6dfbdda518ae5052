#include "pages.hpp"

#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace ontic::detail {

namespace {

constexpr std::size_t page_bytes = 4096;

// ASan neither guards a mapped block, nor follows the pointers in one when it looks for leaks.
#ifdef __SANITIZE_ADDRESS__
#define ONTIC_UNDER_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ONTIC_UNDER_ASAN
#endif
#endif

#if defined(MADV_HUGEPAGE) && !defined(ONTIC_UNDER_ASAN)
#define ONTIC_MAPS_PAGES
constexpr bool has_huge_pages = true;

std::size_t gap_before(const void* address, std::size_t unit) noexcept {
    return (unit - reinterpret_cast<std::uintptr_t>(address) % unit) % unit;
}

/// The addresses that a block takes. Those past its end are never touched, and cost no memory.
std::size_t span_of(std::size_t bytes) noexcept {
    return (bytes + huge_page_bytes - 1) / huge_page_bytes * huge_page_bytes;
}

/// For the whole units among these bytes. It is only a hint: an older kernel or larger pages refuse
/// it, and the writes then fault as usual.
void advise(void* begin, std::size_t bytes, std::size_t unit, int advice) noexcept {
    const std::size_t skipped = gap_before(begin, unit);
    madvise(static_cast<std::byte*>(begin) + skipped, (bytes - skipped) / unit * unit, advice);
}

void* map(std::size_t bytes) noexcept {
    const std::size_t span = span_of(bytes);
    void* const room = mmap(nullptr, span + huge_page_bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) return nullptr;
    const std::size_t skipped = gap_before(room, huge_page_bytes);
    std::byte* const block = static_cast<std::byte*>(room) + skipped;
    if (skipped != 0) munmap(room, skipped);
    munmap(block + span, huge_page_bytes - skipped);
    advise(block, bytes, huge_page_bytes, MADV_HUGEPAGE);
    return block;
}

void unmap(void* block, std::size_t bytes) noexcept { munmap(block, span_of(bytes)); }
#else
constexpr bool has_huge_pages = false;

void* map(std::size_t /*bytes*/) noexcept { return nullptr; }
void unmap(void* /*block*/, std::size_t /*bytes*/) noexcept {}
#endif

bool can_map(Extent needed, const std::pmr::memory_resource& memory) noexcept {
    return has_huge_pages && needed.alignment <= page_bytes &&
           &memory == std::pmr::new_delete_resource();
}

} // namespace

Extent align_to_pages(Extent needed, const std::pmr::memory_resource& memory) noexcept {
    if (needed.bytes < huge_page_bytes || !can_map(needed, memory)) return needed;
    return {needed.bytes, Extent::mapped};
}

Extent round_to_pages(Extent needed, const std::pmr::memory_resource& memory) noexcept {
    const std::size_t lacking = huge_page_bytes - needed.bytes % huge_page_bytes;
    if (lacking <= huge_page_bytes / 4 && can_map(needed, memory)) needed.bytes += lacking;
    return align_to_pages(needed, memory);
}

void* allocate_pages(std::pmr::memory_resource& memory, Extent& extent) {
    if (extent.alignment == Extent::mapped) {
        if (void* block = map(extent.bytes)) return block;
        extent.alignment = page_bytes;
    }
    return memory.allocate(extent.bytes, extent.alignment);
}

void deallocate_pages(std::pmr::memory_resource& memory, void* block, Extent extent) noexcept {
    if (extent.alignment == Extent::mapped) {
        unmap(block, extent.bytes);
    } else {
        memory.deallocate(block, extent.bytes, extent.alignment);
    }
}

void expect_writes([[maybe_unused]] void* begin, [[maybe_unused]] std::size_t bytes) noexcept {
#if defined(ONTIC_MAPS_PAGES) && defined(MADV_POPULATE_WRITE)
    if (bytes >= 2 * huge_page_bytes) advise(begin, bytes, huge_page_bytes, MADV_HUGEPAGE);
    if (bytes >= 16 * page_bytes) advise(begin, bytes, page_bytes, MADV_POPULATE_WRITE);
#endif
}

} // namespace ontic::detail

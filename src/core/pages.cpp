#include "pages.hpp"

#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace ontic::detail {

void expect_writes([[maybe_unused]] void* begin, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef MADV_POPULATE_WRITE
    constexpr std::size_t page = 4096;
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    if (bytes < 16 * page) return;
    // Only hints: an older kernel or larger pages refuse them, and the writes then fault as usual.
    const auto advise = [&](std::size_t unit, int advice) {
        const std::size_t skipped = (unit - reinterpret_cast<std::uintptr_t>(begin) % unit) % unit;
        madvise(static_cast<std::byte*>(begin) + skipped, (bytes - skipped) / unit * unit, advice);
    };
    if (bytes >= 2 * huge_page) advise(huge_page, MADV_HUGEPAGE);
    advise(page, MADV_POPULATE_WRITE);
#endif
}

} // namespace ontic::detail

#include "pages.hpp"

#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace ontic::detail {

void expect_writes([[maybe_unused]] void* begin, [[maybe_unused]] std::size_t bytes) noexcept {
#ifdef MADV_POPULATE_WRITE
    constexpr std::size_t page = 4096;
    if (bytes < 16 * page) return;
    const std::size_t skipped = (page - reinterpret_cast<std::uintptr_t>(begin) % page) % page;
    // Only a hint: an older kernel or larger pages refuse it, and the writes then fault as usual.
    madvise(static_cast<std::byte*>(begin) + skipped, (bytes - skipped) / page * page,
            MADV_POPULATE_WRITE);
#endif
}

} // namespace ontic::detail

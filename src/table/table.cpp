#include <ontic/table/family.hpp>
#include <ontic/table/table.hpp>
#include <ontic/table/tables.hpp>

#include <algorithm>
#include <new>
#include <numeric>

namespace ontic::detail {

Error table_is_full() noexcept { return {ErrorCode::out_of_capacity, "the table is full"}; }

Error table_is_busy() noexcept {
    return {ErrorCode::busy,
            "the table is being iterated; collect the changes and make them afterwards"};
}

Error not_in_kind(std::string_view kind, bool adding) noexcept {
    return Error::join(ErrorCode::unsupported,
                       {"in Tables, a ", kind,
                        adding ? " can hold only the components that it declares"
                               : " keeps every component that is not optional"});
}

void fail_allocation() {
#if ONTIC_EXCEPTIONS
    throw std::bad_alloc{};
#else
    fail_check("ontic: out of memory while copying a table", __FILE__, __LINE__);
#endif
}

void order_rows(std::span<std::uint32_t> order, RowLess less, void* context) {
    std::iota(order.begin(), order.end(), 0U);
    // Ties go by the old order, which makes this stable without the memory that stable_sort takes.
    std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
        return a < b ? !less(context, b, a) : a != b && less(context, a, b);
    });
}

} // namespace ontic::detail

#include <ontic/core/detail/config.hpp>

// It includes no standard header, so that it compiles for any ABI.

namespace layout_test {

struct Empty {};
struct OtherEmpty {};

struct Holder {
    void* pointer;
    ONTIC_NO_UNIQUE_ADDRESS Empty first;
    ONTIC_NO_UNIQUE_ADDRESS OtherEmpty second;
};
static_assert(sizeof(Holder) == sizeof(void*));

} // namespace layout_test

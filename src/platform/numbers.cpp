#include "numbers.hpp"

#include <fast_float/fast_float.h>

namespace ontic::detail {

template <class Real>
std::from_chars_result real_from_chars(const char* first, const char* last, Real& value) noexcept {
    const auto [end, fault] = fast_float::from_chars(first, last, value);
    // Every version stores the infinity or the zero, and later ones report it too.
    return {end, fault == std::errc::result_out_of_range ? std::errc{} : fault};
}

template std::from_chars_result real_from_chars(const char*, const char*, float&) noexcept;
template std::from_chars_result real_from_chars(const char*, const char*, double&) noexcept;

} // namespace ontic::detail

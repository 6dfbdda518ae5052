#pragma once

#include <charconv>

namespace ontic::detail {

/// As `std::from_chars`, which libc++ before version 20 has for integers only.
template <class Real>
std::from_chars_result real_from_chars(const char* first, const char* last, Real& value) noexcept;

/// What that does where the library can't. No locale changes it.
template <class Real>
std::from_chars_result real_through_strtod(const char* first, const char* last,
                                           Real& value) noexcept;

} // namespace ontic::detail

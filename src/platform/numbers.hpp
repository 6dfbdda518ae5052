#pragma once

#include <charconv>

namespace ontic::detail {

/// As `std::from_chars`, which libc++ before version 20 has for integers only. But a number that is
/// too large for the type gives an infinity, and one that is too small a zero, each with its sign.
template <class Real>
std::from_chars_result real_from_chars(const char* first, const char* last, Real& value) noexcept;

} // namespace ontic::detail

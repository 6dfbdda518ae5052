#include "numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <string_view>
#include <type_traits>

namespace ontic::detail {

namespace {

bool is_digit(char c) noexcept { return c >= '0' && c <= '9'; }

/// Moves `at` past the word, in either case, if it is there.
bool skip_word(const char*& at, const char* last, std::string_view word) noexcept {
    if (last - at < std::ssize(word) ||
        !std::equal(word.begin(), word.end(), at, [](char a, char b) { return a == (b | 0x20); }))
        return false;
    at += word.size();
    return true;
}

/// Moves `at` past an exponent, if one is there, and gives it.
std::int64_t skip_exponent(const char*& at, const char* last) noexcept {
    const char* next = at;
    if (!skip_word(next, last, "e") || next == last) return 0;
    const bool negative = *next == '-';
    if (negative || *next == '+') ++next;
    std::int64_t exponent = 0;
    for (; next != last && is_digit(*next); at = ++next)
        exponent = std::min(exponent * 10 + (*next - '0'), std::int64_t{1} << 50U);
    return negative ? -exponent : exponent;
}

/// A number as whole digits and an exponent, since the point is the locale's to spell.
class Pointless {
public:
    /// Moves `at` past the number. False if there is none.
    bool read(const char*& at, const char* last) noexcept {
        bool any = false;
        bool fraction = false;
        for (; at != last && (is_digit(*at) || (*at == '.' && !fraction)); ++at) {
            if (*at == '.') {
                fraction = true;
            } else {
                any = true;
                if (fraction) --exponent_;
                add(*at);
            }
        }
        exponent_ += skip_exponent(at, last);
        return any;
    }

    [[nodiscard]] bool zero() const noexcept { return size_ == 0; }

    template <class Real>
    Real rounded() noexcept {
        if (zero()) return 0;
        text_[size_] = 'e';
        const std::int64_t exponent = std::clamp<std::int64_t>(exponent_, -99999, 99999);
        *std::to_chars(text_ + size_ + 1, std::end(text_) - 1, exponent).ptr = '\0';
        if constexpr (std::is_same_v<Real, float>) {
            return std::strtof(text_, nullptr);
        } else if constexpr (std::is_same_v<Real, double>) {
            return std::strtod(text_, nullptr);
        } else {
            return std::strtold(text_, nullptr);
        }
    }

private:
    /// A tie between two doubles has at most 768 digits. Of later ones, it matters only whether
    /// all are zero.
    static constexpr std::size_t kept = 800;

    void add(char digit) noexcept {
        if (size_ == kept) {
            ++exponent_;
            if (digit != '0') text_[kept - 1] = '1';
        } else if (size_ != 0 || digit != '0') {
            text_[size_++] = digit;
        }
    }

    char text_[kept + 8] = {};
    std::size_t size_ = 0;
    std::int64_t exponent_ = 0;
};

} // namespace

template <class Real>
std::from_chars_result real_through_strtod(const char* first, const char* last,
                                           Real& value) noexcept {
    const char* at = first;
    const bool negative = at != last && *at == '-';
    if (negative) ++at;
    Real size = 0;
    if (skip_word(at, last, "infinity") || skip_word(at, last, "inf")) {
        size = std::numeric_limits<Real>::infinity();
    } else if (skip_word(at, last, "nan")) {
        size = std::numeric_limits<Real>::quiet_NaN();
    } else {
        Pointless number;
        if (!number.read(at, last)) return {first, std::errc::invalid_argument};
        size = number.rounded<Real>();
        if (std::isinf(size) || (size == 0 && !number.zero()))
            return {at, std::errc::result_out_of_range};
    }
    value = negative ? -size : size;
    return {at, std::errc{}};
}

template <class Real>
std::from_chars_result real_from_chars(const char* first, const char* last, Real& value) noexcept {
#if defined(__cpp_lib_to_chars)
    return std::from_chars(first, last, value);
#else
    return real_through_strtod(first, last, value);
#endif
}

template std::from_chars_result real_from_chars(const char*, const char*, float&) noexcept;
template std::from_chars_result real_from_chars(const char*, const char*, double&) noexcept;
template std::from_chars_result real_from_chars(const char*, const char*, long double&) noexcept;
template std::from_chars_result real_through_strtod(const char*, const char*, float&) noexcept;
template std::from_chars_result real_through_strtod(const char*, const char*, double&) noexcept;

} // namespace ontic::detail

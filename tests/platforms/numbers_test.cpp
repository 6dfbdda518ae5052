#include "platform/numbers.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>
#include <random>
#include <string>
#include <string_view>
#include <utility>

namespace {

template <class Real>
struct Read {
    explicit Read(std::string_view text) {
        const char* const first = std::to_address(text.begin());
        const auto outcome = ontic::detail::real_from_chars(first, first + text.size(), value);
        used = static_cast<std::size_t>(outcome.ptr - first);
        fault = outcome.ec;
    }

    Real value = 7;
    std::size_t used;
    std::errc fault;
};

template <class Real, class Bits>
void expect_printed_numbers_back() {
    std::mt19937_64 random{5};
    for (int i = 0; i != 20'000; ++i) {
        const auto bits = static_cast<Bits>(random());
        if (std::isnan(std::bit_cast<Real>(bits))) continue;
        char digits[32];
        const std::string text{
            digits, std::to_chars(digits, std::end(digits), std::bit_cast<Real>(bits)).ptr};
        const Read<Real> read{text};
        ASSERT_EQ(std::bit_cast<Bits>(read.value), bits) << text;
        ASSERT_EQ(read.used, text.size()) << text;
    }
}

TEST(RealFromChars, ReadsBackWhatWasPrinted) {
    expect_printed_numbers_back<float, std::uint32_t>();
    expect_printed_numbers_back<double, std::uint64_t>();
}

TEST(RealFromChars, StopsWhereTheNumberEnds) {
    struct Case {
        std::string_view text;
        double value;
        std::size_t used;
    };
    constexpr double infinity = std::numeric_limits<double>::infinity();
    for (const Case& given :
         {Case{"1.5.2", 1.5, 3}, Case{".5", 0.5, 2}, Case{"-5.", -5, 3}, Case{"2e", 2, 1},
          Case{"2e+", 2, 1}, Case{"2E+2x", 200, 4}, Case{"0x10", 0, 1}, Case{"1,5", 1, 1},
          Case{"0e999999999999999999999", 0, 23}, Case{"-Inf", -infinity, 4},
          Case{"infinit", infinity, 3}}) {
        const Read<double> read{given.text};
        EXPECT_EQ(read.value, given.value) << given.text;
        EXPECT_EQ(read.used, given.used) << given.text;
    }
    EXPECT_TRUE(std::isnan(Read<float>{"NaN"}.value));
    EXPECT_TRUE(std::signbit(Read<float>{"-0.0"}.value));
}

TEST(RealFromChars, LeavesTheValueWhereItFails) {
    for (const char* text : {"", "-", ".", "+1", " 1", "e5", ".e5"}) {
        const Read<double> read{text};
        EXPECT_EQ(read.fault, std::errc::invalid_argument) << text;
        EXPECT_EQ(read.used, 0U) << text;
        EXPECT_EQ(read.value, 7) << text;
    }
}

TEST(RealFromChars, ANumberOutOfRangeIsAnInfinityOrAZeroWithItsSign) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    for (const auto& [text, value] : {std::pair<std::string_view, float>{"1e39", infinity},
                                      {"-1e39", -infinity},
                                      {"1e99999999999999999999", infinity},
                                      {"1e-46", 0.F},
                                      {"-1e-999", -0.F}}) {
        const Read<float> read{text};
        EXPECT_EQ(read.fault, std::errc{}) << text;
        EXPECT_EQ(std::bit_cast<std::uint32_t>(read.value), std::bit_cast<std::uint32_t>(value))
            << text;
    }
}

TEST(RealFromChars, AFarDigitBreaksATie) {
    const std::string tie = std::string{"9007199254740993."}.append(2000, '0');
    EXPECT_EQ(Read<double>{tie}.value, 9007199254740992.0);
    EXPECT_EQ(Read<double>{tie + "1"}.value, 9007199254740994.0);
    EXPECT_EQ(Read<double>{std::string{"0."}.append(2000, '0').append("25e2001")}.value, 2.5);
}

} // namespace

#include <ontic/core/check.hpp>
#include <ontic/core/result.hpp>

#include <gtest/gtest.h>

#include <memory>
#include <sstream>
#include <stdexcept>
#include <unordered_set>

namespace {

using ontic::Entity;
using ontic::Error;
using ontic::ErrorCode;
using ontic::Result;

Result<int> half(int value) {
    if (value % 2 != 0) return Error{ErrorCode::invalid_argument, "odd"};
    return value / 2;
}

TEST(Result, HoldsAValueOrAnError) {
    EXPECT_EQ(half(4), 2);
    EXPECT_EQ(half(4).value(), 2);
    EXPECT_EQ(half(3).value_or(-1), -1);
    EXPECT_FALSE(half(3).has_value());
    EXPECT_EQ(half(3).error().code(), ErrorCode::invalid_argument);
    EXPECT_EQ(half(3).error().message(), "odd");
    EXPECT_THROW(static_cast<void>(half(3).value()), ontic::BadResultAccess);
    EXPECT_EQ(**Result<std::unique_ptr<int>>{std::make_unique<int>(5)}, 5);
}

TEST(Result, Chains) {
    EXPECT_EQ(half(8).and_then(half).transform([](int value) { return value * 10; }), 20);
    EXPECT_EQ(half(6).and_then(half).and_then(half).error().message(), "odd");
    EXPECT_EQ(half(3).or_else([](const Error&) { return 0; }), 0);
    EXPECT_EQ(Result<void>{}.and_then([] { return half(2); }), 1);
}

TEST(Result, ACopyOutlivesItsSource) {
    Result<int> copy = 0;
    {
        const Result<int> source = half(1);
        copy = source;
    }
    EXPECT_EQ(copy.error().message(), "odd");
}

TEST(Check, AMistakeGoesToTheHandler) {
    const ontic::CheckHandler before = ontic::set_check_handler(
        [](const char* message, const char*, int) { throw std::logic_error{message}; });
    EXPECT_THROW(static_cast<void>(*half(3)), std::logic_error);
    EXPECT_THROW(static_cast<void>(half(2).error()), std::logic_error);
    ontic::set_check_handler(before);
}

TEST(CheckDeathTest, TheDefaultHandlerPrintsTheErrorAndAborts) {
    // GoogleTest's patterns have no character classes on Windows.
    EXPECT_DEATH(static_cast<void>(*half(3)), "result.hpp:.+: odd");
}

TEST(Entity, IsNullByDefaultAndZeroIsNot) {
    EXPECT_EQ(Entity{}.bits(), ~std::uint64_t{0});
    EXPECT_FALSE(Entity{});
    EXPECT_TRUE(Entity::from_bits(0));
    EXPECT_EQ((std::unordered_set{Entity{}, Entity{}, Entity::from_bits(1)}).size(), 2U);
    std::ostringstream text;
    text << Entity{} << ", " << Entity::from_bits(42);
    EXPECT_EQ(text.str(), "the null entity, entity 0x2a");
}

TEST(Entity, HasAGenerationATableAndAnIndex) {
    using Layout = ontic::detail::EntityLayout;
    constexpr Entity entity = Layout::make(0x11223344, 0xaabbcc, 0x77);
    EXPECT_EQ(entity.bits(), 0xaabbcc7711223344ULL);
    EXPECT_EQ(Layout::index(entity), 0x11223344U);
    EXPECT_EQ(Layout::table(entity), 0x77);
    EXPECT_EQ(Layout::generation(entity), 0xaabbccU);
}

} // namespace

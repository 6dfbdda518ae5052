#pragma once

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <string_view>

namespace test {

template <class T>
::testing::AssertionResult ok(const ontic::Result<T>& result) {
    if (result) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << result.error().message();
}

/// It failed with `code`, and its message has `mention` in it.
template <class T>
::testing::AssertionResult fails(const ontic::Result<T>& result, ontic::ErrorCode code,
                                 std::string_view mention = {}) {
    if (result) return ::testing::AssertionFailure() << "it succeeded";
    const ontic::Error& error = result.error();
    if (error.code() == code && error.message().find(mention) != std::string::npos) {
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure()
           << "code " << static_cast<int>(error.code()) << ": " << error;
}

/// The World's invariants hold.
inline ::testing::AssertionResult sound(ontic::World& world) {
    const std::string_view fault = ontic::detail::storage_of(world).validate();
    return fault.empty() ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << fault;
}

} // namespace test

#pragma once

#include <ontic/core/check.hpp>
#include <ontic/core/error.hpp>

#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

namespace ontic {

/// Thrown by `value()` on a failed `Result`. A build without exceptions fails a check instead.
class BadResultAccess : public std::exception {
public:
    explicit BadResultAccess(Error error) noexcept : error_(std::move(error)) {}
    [[nodiscard]] const char* what() const noexcept override { return error_.message().c_str(); }
    [[nodiscard]] const Error& error() const noexcept { return error_; }

private:
    Error error_;
};

namespace detail {
[[noreturn]] ONTIC_COLD void bad_result_access(const Error& error);
} // namespace detail

/// Success, or the `Error` that prevented it. Reads like `std::expected<void, Error>`.
template <>
class Result<void> {
public:
    using value_type = void;
    using error_type = Error;

    Result() noexcept = default;
    Result(Error error) noexcept : error_(std::move(error)), failed_(true) {}

    [[nodiscard]] bool has_value() const noexcept { return !failed_; }
    explicit operator bool() const noexcept { return !failed_; }

    void value() const {
        if (failed_) detail::bad_result_access(error_);
    }

    /// Precondition (checked): the operation failed.
    [[nodiscard]] const Error& error() const& {
        ONTIC_CHECK(failed_, "ontic: error() of a Result that succeeded; test it first");
        return error_;
    }
    [[nodiscard]] Error error() && {
        ONTIC_CHECK(failed_, "ontic: error() of a Result that succeeded; test it first");
        return std::move(error_);
    }

    template <class F>
    auto and_then(F&& next) const -> std::invoke_result_t<F> {
        if (failed_) return error_;
        return std::forward<F>(next)();
    }
    template <class F>
    auto transform(F&& convert) const -> Result<std::invoke_result_t<F>> {
        if (failed_) return error_;
        if constexpr (std::is_void_v<std::invoke_result_t<F>>) {
            std::forward<F>(convert)();
            return {};
        } else {
            return std::forward<F>(convert)();
        }
    }
    template <class F>
    Result or_else(F&& recover) const {
        return failed_ ? Result(std::forward<F>(recover)(error_)) : Result();
    }

private:
    Error error_;
    bool failed_ = false;
};

/// A `T`, or the `Error` that prevented it. Reads like `std::expected<T, Error>`, except that `*`
/// and `->` on a failure fail a check and are never undefined.
template <class T>
class Result {
public:
    using value_type = T;
    using error_type = Error;

    Result(const T& value) : value_(std::in_place, value) {}
    Result(T&& value) : value_(std::in_place, std::move(value)) {}
    Result(Error error) noexcept : status_(std::move(error)) {}

    [[nodiscard]] bool has_value() const noexcept { return status_.has_value(); }
    explicit operator bool() const noexcept { return has_value(); }

    // NOLINTBEGIN(bugprone-unchecked-optional-access): value_ is set exactly when status_ is good.
    T& value() & { return status_.value(), *value_; }
    const T& value() const& { return status_.value(), *value_; }
    T&& value() && { return std::move(value()); }

    T& operator*() & { return expect_value(), *value_; }
    const T& operator*() const& { return expect_value(), *value_; }
    T&& operator*() && { return std::move(**this); }
    T* operator->() { return expect_value(), value_.operator->(); }
    const T* operator->() const { return expect_value(), value_.operator->(); }
    // NOLINTEND(bugprone-unchecked-optional-access)

    /// Precondition (checked): the operation failed.
    [[nodiscard]] const Error& error() const& { return status_.error(); }
    [[nodiscard]] Error error() && { return std::move(status_).error(); }

    template <class U = T>
    [[nodiscard]] T value_or(U&& fallback) const& {
        return value_.value_or(std::forward<U>(fallback));
    }
    template <class U = T>
    [[nodiscard]] T value_or(U&& fallback) && {
        return std::move(value_).value_or(std::forward<U>(fallback));
    }

    template <class F>
    auto and_then(F&& next) const& {
        return status_.and_then([&] { return std::forward<F>(next)(**this); });
    }
    template <class F>
    auto and_then(F&& next) && {
        return status_.and_then([&] { return std::forward<F>(next)(std::move(**this)); });
    }
    template <class F>
    auto transform(F&& convert) const& {
        return status_.transform([&] { return std::forward<F>(convert)(**this); });
    }
    template <class F>
    auto transform(F&& convert) && {
        return status_.transform([&] { return std::forward<F>(convert)(std::move(**this)); });
    }
    template <class F>
    Result or_else(F&& recover) const& {
        return has_value() ? *this : Result(std::forward<F>(recover)(error()));
    }
    template <class F>
    Result or_else(F&& recover) && {
        return has_value() ? std::move(*this) : Result(std::forward<F>(recover)(error()));
    }

    friend bool operator==(const Result& result, const T& value) { return result.value_ == value; }

private:
    void expect_value() const {
        if (!has_value()) detail::fail_check(error().message().c_str(), __FILE__, __LINE__);
    }

    Result<void> status_;
    std::optional<T> value_;
};

namespace detail {

template <class T>
inline constexpr bool is_result = false;
template <class T>
inline constexpr bool is_result<Result<T>> = true;

/// Calls `step`, which may or may not return a `Result`, and gives a `Result<void>` either way.
template <class F>
ONTIC_INLINE Result<void> as_result(F&& step) {
    using Returned = decltype(step());
    if constexpr (std::is_same_v<Returned, Result<void>>) {
        return step();
    } else if constexpr (is_result<Returned>) {
        return step().transform([](auto&&) {});
    } else {
        step();
        return {};
    }
}

} // namespace detail

} // namespace ontic

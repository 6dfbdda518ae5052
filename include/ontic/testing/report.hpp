#pragma once

#include <ontic/core/result.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ontic::testing {

/// What the conformance suite found. It is true when nothing failed.
struct Report {
    std::vector<std::string> passed;   ///< The names of the tests.
    std::vector<std::string> skipped;  ///< "test: what the backend lacks"
    std::vector<std::string> failures; ///< "test: file:line: the check that failed"

    explicit operator bool() const noexcept { return failures.empty(); }

    /// The counts, then a line for each skip and each failure.
    [[nodiscard]] std::string summary() const {
        std::string text = std::to_string(passed.size()) + " tests passed, " +
                           std::to_string(skipped.size()) + " skipped, " +
                           std::to_string(failures.size()) + " checks failed\n";
        for (const std::string& line : skipped) text += "skipped " + line + "\n";
        for (const std::string& line : failures) text += "FAILED " + line + "\n";
        return text;
    }
};

} // namespace ontic::testing

namespace ontic::detail::conformance {

/// Records one test's outcome in a Report.
class Checker {
public:
    Checker(testing::Report& report, std::string_view test) : report_(report), test_(test) {}

    template <class T>
    bool expect(const T& outcome, const char* text, const char* file, int line) {
        if (outcome) return true;
        std::string what = std::string{file} + ":" + std::to_string(line) + ": " + text;
        if constexpr (is_result<T>) what += " gave: " + outcome.error().message();
        fail(what);
        return false;
    }

    void fail(const std::string& what) {
        report_.failures.push_back(test_ + ": " + what);
        clean_ = false;
    }

    void skip(std::string_view reason) {
        report_.skipped.push_back(test_ + ": " + std::string{reason});
        clean_ = false;
    }

    void finish() {
        if (clean_) report_.passed.push_back(test_);
    }

private:
    testing::Report& report_;
    std::string test_;
    bool clean_ = true;
};

/// Whether `result` failed with `code`, and its message has `mention` in it.
template <class T>
bool refused(const Result<T>& result, ErrorCode code, std::string_view mention = {}) {
    return !result && result.error().code() == code &&
           result.error().message().find(mention) != std::string::npos;
}

} // namespace ontic::detail::conformance

// Ends the test if the condition is false. A Checker called `check` must be in scope.
#define ONTIC_REQUIRE(...)                                                                         \
    if (!check.expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)) return

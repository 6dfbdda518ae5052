#pragma once

#include <ontic/io/report.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ontic::detail::io {

/// Gathers a load's notes, one for each cause and subject.
class Notes {
public:
    using Cause = LoadNote::Cause;

    explicit Notes(std::string file) noexcept : file_(std::move(file)) {}

    /// `explain` is called only the first time.
    void add(Cause cause, const std::string& subject, std::size_t line,
             const std::function<std::string()>& explain, std::size_t count = 1);

    /// The first that is not understood, or null.
    [[nodiscard]] const LoadNote* first_loss() const noexcept;

    std::vector<LoadNote> list;
    std::vector<std::size_t> unknown; ///< Those of the list about what can be kept aside.

private:
    std::string file_;
    std::unordered_map<std::string, std::size_t> places_[4];
};

} // namespace ontic::detail::io

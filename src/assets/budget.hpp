#pragma once

#include <ontic/core/result.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace ontic::detail::inline assets {

/// The memory that may still be taken for one file. Spend first, and then allocate.
class Budget {
public:
    explicit Budget(std::size_t limit) noexcept : limit_(limit), left_(limit) {}

    [[nodiscard]] std::size_t limit() const noexcept { return limit_; }
    [[nodiscard]] std::size_t left() const noexcept { return left_; }

    /// Takes `count` times `size` bytes, or nothing.
    Result<void> spend(std::uint64_t count, std::uint64_t size = 1) {
        if (size != 0 && count > left_ / size) return exceeded();
        left_ -= static_cast<std::size_t>(count * size);
        return {};
    }

    [[nodiscard]] Error exceeded() const {
        return Error::join(ErrorCode::out_of_capacity, {"it needs more than the size limit of ",
                                                        std::to_string(limit_), " bytes"});
    }

private:
    std::size_t limit_;
    std::size_t left_;
};

} // namespace ontic::detail::inline assets

#pragma once

#include <ontic/core/detail/owned.hpp>
#include <ontic/events/channel.hpp>

#include <cstdint>
#include <vector>

namespace ontic::detail {

/// Where a reader was, so that it can be put back there. It then has the events that it had not
/// read, and none of those that were sent in between.
///
/// No event is copied. If some were unread, the mark is a reader itself, so the channel keeps them.
class ReadMark {
public:
    /// Throws `std::bad_alloc`. Precondition: the channel lives, and is the same each time.
    void take(const ReadPosition& reader);

    /// Whether the channel's limit has made it drop some of the unread events.
    [[nodiscard]] bool lost() const noexcept { return keeper_->next > next_; }

    /// Makes sure that `put_back` needs no memory. Throws `std::bad_alloc`.
    void prepare(ReadPosition& reader) const;
    void put_back(ReadPosition& reader) const noexcept;

private:
    static constexpr std::uint64_t nothing_unread = ~std::uint64_t{0};

    Owned<ReadPosition> keeper_;
    std::vector<ReadPosition::UndoneEvents> undone_;
    std::uint64_t next_ = nothing_unread;
    std::uint64_t end_ = 0;
    std::uint64_t missed_ = 0;
    std::uint64_t skipped_ = 0;
    bool idle_ = false;
};

} // namespace ontic::detail

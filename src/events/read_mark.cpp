#include <ontic/events/detail/read_mark.hpp>

namespace ontic::detail {

void ReadMark::take(const ReadPosition& reader) {
    if (!keeper_) keeper_ = std::make_unique<ReadPosition>(*reader.channel);
    end_ = reader.channel->end();
    next_ = reader.unread_before(end_) != 0 ? reader.past_gaps(reader.next) : nothing_unread;
    keeper_->next = next_;
    keeper_->spared = next_ != nothing_unread ? end_ - next_ : 0;
    idle_ = reader.idle();
    missed_ = reader.missed;
    skipped_ = reader.skipped;
    gaps_.clear();
    for (const ReadPosition::Gap& gap : reader.gaps) {
        if (gap.end > next_) gaps_.push_back(gap);
    }
}

void ReadMark::prepare(ReadPosition& reader) const { reader.gaps.reserve(gaps_.size() + 1); }

void ReadMark::put_back(ReadPosition& reader) const noexcept {
    const std::uint64_t now = reader.channel->end();
    reader.next = next_ != nothing_unread ? next_ : now;
    reader.next_at_frame = reader.next;
    reader.end_at_frame = now;
    reader.lagged = idle_;
    reader.missed = missed_;
    reader.skipped = skipped_;
    reader.gaps.assign(gaps_.begin(), gaps_.end());
    if (next_ != nothing_unread && end_ != now) reader.gaps.push_back({end_, now});
}

} // namespace ontic::detail

#include <ontic/events/detail/read_mark.hpp>

namespace ontic::detail {

void ReadMark::take(const ReadPosition& reader) {
    if (!keeper_) keeper_ = std::make_unique<ReadPosition>(*reader.channel);
    end_ = reader.channel->end();
    next_ = reader.unread_before(end_) != 0 ? reader.past_undone(reader.next) : nothing_unread;
    keeper_->next = next_;
    keeper_->spared = next_ != nothing_unread ? end_ - next_ : 0;
    idle_ = reader.idle();
    missed_ = reader.missed;
    skipped_ = reader.skipped;
    undone_.clear();
    for (const ReadPosition::UndoneEvents& range : reader.undone) {
        if (range.end > next_) undone_.push_back(range);
    }
}

void ReadMark::prepare(ReadPosition& reader) const { reader.undone.reserve(undone_.size() + 1); }

void ReadMark::put_back(ReadPosition& reader) const noexcept {
    const std::uint64_t now = reader.channel->end();
    reader.next = next_ != nothing_unread ? next_ : now;
    reader.next_at_frame = reader.next;
    reader.end_at_frame = now;
    reader.lagged = idle_;
    reader.missed = missed_;
    reader.skipped = skipped_;
    reader.undone.assign(undone_.begin(), undone_.end());
    if (next_ != nothing_unread && end_ != now) reader.undone.push_back({end_, now});
}

} // namespace ontic::detail

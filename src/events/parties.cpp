#include "dispatcher.hpp"

#include <algorithm>

// Which library's code a channel uses. A plug-in may be unloaded as soon as its subscribers and
// readers are gone, so a channel borrows the identity and the destructor of its type from one that
// is still there. When the last goes, nobody is due the events that remain: they are destroyed, and
// the channel leaves the index. The bus's own library is there for good, and never leaves.

namespace ontic::detail {

void Dispatcher::borrow_from(ChannelState& channel, const EventInfo* source) noexcept {
    index_.erase(channel.signature, static_cast<Channel*>(&channel));
    channel.info.type = source != nullptr ? source->type : nullptr;
    channel.info.destroy = source != nullptr ? source->destroy : nullptr;
    // Into the room that was just freed, or that `join` has made.
    if (source != nullptr)
        index_.insert(channel.signature, source->type, static_cast<Channel*>(&channel));
}

ChannelState& Dispatcher::find_or_make(const EventInfo& info) {
    if (void* known = index_.find_type(*info.type)) return state_of(*static_cast<Channel*>(known));
    index_.reserve_one();
    const auto vacant = std::ranges::find_if(channels_, [&](const ChannelState* channel) {
        return channel->parties.empty() && channel->signature == info.type->signature;
    });
    if (vacant != channels_.end()) return **vacant;
    channels_.reserve(channels_.size() + 1);
    return *channels_.emplace_back(
        std::pmr::polymorphic_allocator<>{memory_}.new_object<ChannelState>(info, *this, memory_));
}

ChannelState& Dispatcher::join(const EventInfo& info) {
    enlist(true);
    ChannelState& channel = find_or_make(info);
    if (channel.lasting) return channel;
    const auto known = std::ranges::find(channel.parties, &info, &ChannelState::Party::info);
    if (known != channel.parties.end()) {
        ++known->count;
        return channel;
    }
    channel.parties.push_back({&info, 1});
    channel.lasting = info.library == library_;
    if (channel.lasting || channel.parties.size() == 1) borrow_from(channel, &info);
    return channel;
}

void Dispatcher::leave(ChannelState& channel, const EventInfo& info) noexcept {
    if (channel.lasting || closing_) return;
    const auto party = std::ranges::find(channel.parties, &info, &ChannelState::Party::info);
    if (--party->count != 0) return;
    channel.parties.erase(party);
    if (!channel.parties.empty()) return borrow_from(channel, channel.parties.front().info);

    index_.erase(channel.signature,
                 static_cast<Channel*>(&channel)); // what a destructor sends goes nowhere
    if (info.destroy != nullptr) {
        backlog_.for_each_stretch([&](Stretch stretch) {
            for (std::byte* next = stretch.begin; next != stretch.end; next += turn_at(next).size) {
                Turn& turn = turn_at(next);
                if (turn.channel != &channel || turn.payload != Payload::owned) continue;
                turn.payload = Payload::spent;
                info.destroy(next + sizeof(Turn));
            }
        });
    }
    channel.drop_all();
    if (channel.parties.empty()) borrow_from(channel, nullptr);
}

} // namespace ontic::detail

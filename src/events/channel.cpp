#include "channel.hpp"

#include "dispatcher.hpp"

#include <algorithm>

namespace ontic::detail {

namespace {

Entity target_of(const std::byte* held) noexcept {
    return *reinterpret_cast<const Entity*>(held); // Sound: an Envelope starts with it.
}

} // namespace

Interest::Interest(Exchange& exchange, const EventInfo& info)
    : channel_(&dispatcher_of(exchange).join(info)), info_(&info) {}

Interest::~Interest() {
    if (channel_ != nullptr) state_of(*channel_).exchange.leave(state_of(*channel_), *info_);
}

Listeners& Interest::listeners_for(Entity target) const {
    return state_of(*channel_).listeners_for(target);
}

void Interest::set_limit(std::size_t limit) const noexcept { state_of(*channel_).set_limit(limit); }

ReadPosition::ReadPosition(Exchange& exchange, const EventInfo& info, Owner whose)
    : interest(exchange, info), channel(&interest.channel()), next(channel->end_), owner(whose) {
    channel->readers_.push_back(this);
}

ReadPosition::ReadPosition(Channel& source)
    : channel(&source), next(source.end_), owner(Owner::checkpoint) {
    source.readers_.push_back(this);
}

ReadPosition::~ReadPosition() {
    if (channel != nullptr) std::erase(channel->readers_, this);
}

const void* ReadPosition::peek(std::uint64_t end) noexcept {
    next = past_undone(next);
    return next < end ? state_of(*channel).envelope(next) : nullptr;
}

void ReadPosition::end_frame() noexcept {
    lagged = idle() || (next == next_at_frame && past_undone(next) < end_at_frame);
    next_at_frame = next;
    end_at_frame = channel->end();
}

std::uint64_t ReadPosition::past_undone(std::uint64_t number) const noexcept {
    for (const UndoneEvents& range : undone) {
        if (range.first <= number && number < range.end) number = range.end;
    }
    return number;
}

std::uint64_t ReadPosition::unread_before(std::uint64_t end) const noexcept {
    std::uint64_t count = end - next;
    for (const UndoneEvents& range : undone)
        count -= std::clamp(range.end, next, end) - std::clamp(range.first, next, end);
    return count;
}

ChannelState::ChannelState(const EventInfo& description, Dispatcher& owner,
                           std::pmr::memory_resource* memory)
    : Channel(memory, &owner.calling_), exchange(owner), info(description),
      signature(description.type->signature), parties(memory), blocks_(memory),
      label_(description.label, memory), memory_(memory) {
    info.label = label_;
}

ChannelState::~ChannelState() {
    listeners_.clear();
    for (ReadPosition* reader : readers_) {
        reader->channel = nullptr;
        reader->interest.forget();
    }
    drop_until(end_);
    for (std::byte* block : blocks_)
        memory_->deallocate(block, block_size * info.size, info.alignment);
}

void ChannelState::drop_until(std::uint64_t number) noexcept {
    if (info.destroy != nullptr) {
        ++uses; // a destructor may send
        while (oldest_ < number) info.destroy(envelope(oldest_++));
        --uses;
    }
    oldest_ = std::max(oldest_, number);
    if (const auto spent = static_cast<std::ptrdiff_t>((oldest_ - base_) / block_size);
        spent != 0) {
        std::ranges::rotate(blocks_, blocks_.begin() + spent);
        base_ += static_cast<std::uint64_t>(spent) * block_size;
    }
}

void ChannelState::trim() noexcept {
    if (uses != 0) return;
    std::uint64_t needed = awaited_ != 0 ? first_awaited_ : end_;
    for (const ReadPosition* reader : readers_) needed = std::min(needed, reader->next);
    drop_until(needed);
}

void ChannelState::drop_all() noexcept {
    for (ReadPosition* reader : readers_) reader->next = std::max(reader->next, end_);
    drop_until(end_);
}

bool ChannelState::keeps_up(const ReadPosition& reader, std::uint64_t end) const noexcept {
    using Owner = ReadPosition::Owner;
    if (reader.owner == Owner::checkpoint || reader.idle()) return false;
    if (reader.in_frame) return true;
    // Where no frame ends, only the amount can tell that a reader has stopped.
    if (reader.owner == Owner::game && limit_was_set_ && !exchange.has_frames_) return false;
    return end - std::max(reader.next, reader.end_at_frame) <= exchange.byte_limit / info.size;
}

void ChannelState::shed_for(std::uint64_t end) noexcept {
    if (uses != 0 || end - oldest_ <= limit_) return; // none goes while an iterator may refer to it
    for (ReadPosition* reader : readers_) {
        const std::uint64_t kept = end - std::min(end, limit_ + reader->spared);
        if (reader->next >= kept || keeps_up(*reader, end)) continue;
        reader->missed += reader->unread_before(kept);
        reader->next = reader->next_at_frame = kept;
        reader->lagged = true;
    }
    trim();
}

void ChannelState::end_frame() noexcept {
    for (ReadPosition* reader : readers_) {
        if (reader->owner == ReadPosition::Owner::game) reader->end_frame();
    }
    shed();
}

void ChannelState::skip_for_readers() noexcept {
    for (ReadPosition* reader : readers_) ++reader->skipped;
}

bool ChannelState::make_room() {
    trim();
    if (const std::uint64_t waiting = awaited_ != 0 ? end_ - first_awaited_ : 0;
        waiting >= limit_) {
        const auto wants_all = [&](const ReadPosition* reader) {
            return reader->next <= end_ && keeps_up(*reader, end_);
        };
        if (waiting >= exchange.byte_limit / info.size ||
            (limit_was_set_ && std::ranges::none_of(readers_, wants_all)))
            return false;
    }
    shed_for(end_ + 1);
    if (end_ - base_ == blocks_.size() * block_size) {
        if (blocks_.size() == blocks_.capacity()) blocks_.reserve(2 * blocks_.size() + 1);
        blocks_.push_back(
            static_cast<std::byte*>(memory_->allocate(block_size * info.size, info.alignment)));
    }
    slot_ = envelope(end_);
    std::uint64_t room = block_size - end_ % block_size;
    if (size() <= limit_ || uses != 0)
        room = std::min(room, limit_ - std::min<std::uint64_t>(size(), limit_ - 1));
    room_until_ = end_ + room;
    return true;
}

void ChannelState::set_limit(std::size_t limit) noexcept {
    // No sum with it overflows.
    limit_ = std::clamp<std::size_t>(limit, 1, ~std::size_t{0} / 2);
    limit_was_set_ = true;
    room_until_ = end_;
}

Listeners& ChannelState::listeners_for(Entity target) {
    if (!target) return listeners_;
    exchange.targeted_.sweep(exchange.host);
    return exchange.targeted_.find_or_add(*this, target);
}

bool ChannelState::deliver(const std::byte* held, std::uint64_t position) const {
    const Entity target = target_of(held);
    const BackendRef& host = exchange.host;
    if (target && (!host.is_alive(target) ||
                   (!exchange.doomed_.empty() && exchange.silenced(target, position))))
        return false;
    bool called = false;
    const auto call_all = [&](const Listeners& list) {
        for (Listener* listener = list.first(); listener != nullptr; listener = listener->next) {
            if (position < listener->from) continue;
            if (std::exchange(called, true) && target && !host.is_alive(target)) return false;
            exchange.calling_ = listener;
            listener->call(*listener, target, held);
        }
        return true;
    };
    if (!call_all(listeners_)) return false;
    Listeners* const own =
        target && targeted != 0 ? exchange.targeted_.find(*this, target) : nullptr;
    if (own == nullptr) return true;
    const Listeners::Walk walk{*own};
    return call_all(*own);
}

void ChannelState::begin_delivery(ChannelState*& list, std::uint64_t position) noexcept {
    if (delivering()) return;
    delivery_.emplace(listeners_);
    Listener* first = listeners_.first();
    if (first != nullptr && first->next == nullptr && first->drain != nullptr &&
        first->from <= position && targeted == 0)
        sole_ = first;
    next_delivering_ = std::exchange(list, this);
}

void ChannelState::end_delivery(ChannelState*& list) noexcept {
    list = next_delivering_;
    sole_ = nullptr;
    delivery_.reset();
    trim();
}

} // namespace ontic::detail

#include <ontic/core/mix.hpp>
#include <ontic/events/channel.hpp>

#include <algorithm>

namespace ontic::detail {

namespace {

Entity target_of(const std::byte* held) noexcept {
    return *reinterpret_cast<const Entity*>(held); // Sound: an Envelope starts with it.
}

} // namespace

/// The subscribers to one entity. It lasts as long as it has any.
struct Channel::Targeted : Listeners {
    Targeted(Channel& owner, Entity entity) noexcept
        : Listeners(owner.memory_, &remove), channel(owner), target(entity) {}

    static void remove(Listeners& list) noexcept {
        auto& self = static_cast<Targeted&>(list); // Sound: only the constructor hands this out.
        self.channel.by_target_.erase(mix(self.target.bits()), &self);
        --self.channel.targeted_;
        std::pmr::polymorphic_allocator<>{self.channel.memory_}.delete_object(&self);
    }

    Channel& channel;
    Entity target;
};

ReadPosition::ReadPosition(Channel& source) : channel(&source), next(source.end_) {
    source.readers_.push_back(this);
}

ReadPosition::~ReadPosition() {
    if (channel != nullptr) std::erase(channel->readers_, this);
}

const void* ReadPosition::peek(std::uint64_t end) {
    for (; (next = past_gaps(next)) < end; ++next, ++skipped) {
        const std::byte* envelope = channel->envelope(next);
        const Entity target = target_of(envelope);
        if (!target || channel->alive_(target)) return envelope;
    }
    return nullptr;
}

std::uint64_t ReadPosition::past_gaps(std::uint64_t number) const noexcept {
    for (const Gap& gap : gaps) {
        if (gap.first <= number && number < gap.end) number = gap.end;
    }
    return number;
}

std::uint64_t ReadPosition::unread_before(std::uint64_t end) const noexcept {
    std::uint64_t count = end - next;
    for (const Gap& gap : gaps)
        count -= std::clamp(gap.end, next, end) - std::clamp(gap.first, next, end);
    return count;
}

Channel::Channel(const EventInfo& description, Liveness liveness,
                 std::pmr::memory_resource* memory) noexcept
    : info(description), listeners_(memory), by_target_(memory), blocks_(memory), readers_(memory),
      alive_(liveness), memory_(memory) {}

Channel::~Channel() {
    listeners_.clear();
    while (targeted_ != 0) { // again if a callback's destructor has moved entries
        by_target_.for_each([](void* list) {
            static_cast<Targeted*>(list)->clear();
            Targeted::remove(*static_cast<Targeted*>(list));
        });
    }
    for (ReadPosition* reader : readers_) reader->channel = nullptr;
    drop_until(end_);
    for (std::byte* block : blocks_)
        memory_->deallocate(block, block_size * info.size, info.alignment);
}

void Channel::drop_until(std::uint64_t number) noexcept {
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

void Channel::trim() noexcept {
    if (uses != 0) return;
    std::uint64_t needed = awaited_ != 0 ? first_awaited_ : end_;
    for (const ReadPosition* reader : readers_) needed = std::min(needed, reader->next);
    drop_until(needed);
}

bool Channel::make_room() {
    trim();
    if (size() >= limit_) {
        const std::uint64_t kept = end_ + 1 - limit_;
        if (awaited_ != 0 && first_awaited_ < kept) return false;
        if (uses == 0) { // or else the oldest go once no iterator refers to them
            for (ReadPosition* reader : readers_) {
                if (reader->next >= kept) continue;
                reader->missed += reader->unread_before(kept);
                reader->next = kept;
            }
            drop_until(kept);
        }
    }
    if (end_ - base_ == blocks_.size() * block_size) {
        if (blocks_.size() == blocks_.capacity()) blocks_.reserve(2 * blocks_.size() + 1);
        blocks_.push_back(
            static_cast<std::byte*>(memory_->allocate(block_size * info.size, info.alignment)));
    }
    slot_ = envelope(end_);
    room_until_ = end_ + std::min<std::uint64_t>(block_size - end_ % block_size,
                                                 limit_ - std::min(size(), limit_ - 1));
    return true;
}

void Channel::set_limit(std::size_t limit) noexcept {
    limit_ = std::max<std::size_t>(limit, 1);
    room_until_ = end_;
}

Listeners& Channel::listeners_for(Entity target) {
    if (!target) return listeners_;
    const std::uint64_t hash = mix(target.bits());
    if (const HashTable::Entry* known = by_target_.find(hash))
        return *static_cast<Targeted*>(known->value);
    by_target_.reserve_one();
    auto* list = std::pmr::polymorphic_allocator<>{memory_}.new_object<Targeted>(*this, target);
    by_target_.insert(hash, nullptr, list);
    ++targeted_;
    return *list;
}

bool Channel::deliver(const std::byte* held, std::uint64_t position) const {
    const Entity target = target_of(held);
    if (target && !alive_(target)) return false;
    bool called = false;
    const auto call_all = [&](const Listeners& list) {
        for (Listener* listener = list.first(); listener != nullptr; listener = listener->next) {
            if (position < listener->from) continue;
            if (std::exchange(called, true) && target && !alive_(target)) return false;
            listener->call(*listener, target, held);
        }
        return true;
    };
    if (!call_all(listeners_)) return false;
    const HashTable::Entry* own =
        target && targeted_ != 0 ? by_target_.find(mix(target.bits())) : nullptr;
    if (own == nullptr) return true;
    Targeted& list = *static_cast<Targeted*>(own->value);
    const Listeners::Walk walk{list};
    return call_all(list);
}

void Channel::begin_delivery(Channel*& list, std::uint64_t position) noexcept {
    if (delivering()) return;
    delivery_.emplace(listeners_);
    Listener* first = listeners_.first();
    if (first != nullptr && first->next == nullptr && first->from <= position && targeted_ == 0)
        sole_ = first;
    next_delivering_ = std::exchange(list, this);
}

void Channel::end_delivery(Channel*& list) noexcept {
    list = next_delivering_;
    sole_ = nullptr;
    delivery_.reset();
    trim();
}

} // namespace ontic::detail

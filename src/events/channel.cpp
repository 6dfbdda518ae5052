#include <ontic/core/mix.hpp>
#include <ontic/events/channel.hpp>

#include <algorithm>
#include <cstring>

namespace ontic::detail {

namespace {

/// An Envelope starts with its target.
Entity target_of(const std::byte* envelope) noexcept {
    Entity target;
    std::memcpy(&target, envelope, sizeof target);
    return target;
}

class Use {
public:
    explicit Use(Channel& channel) noexcept : channel_(channel) { ++channel_.uses; }
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() { --channel_.uses; }

private:
    Channel& channel_;
};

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

const void* ReadPosition::take(std::uint64_t end) {
    while (next < end) {
        const std::byte* envelope = channel->envelope(next++);
        const Entity target = target_of(envelope);
        if (!target || channel->alive_(target)) return envelope;
        ++skipped;
    }
    return nullptr;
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
        const Use use{*this}; // a destructor may send
        while (oldest_ < number) info.destroy(envelope(oldest_++));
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
    std::uint64_t needed = has_subscribers() ? delivered_ : end_;
    for (const ReadPosition* reader : readers_) needed = std::min(needed, reader->next);
    drop_until(needed);
}

bool Channel::make_room() {
    trim();
    if (size() >= limit_) {
        const std::uint64_t kept = end_ + 1 - limit_;
        if (uses != 0 || (has_subscribers() && delivered_ < kept)) return false;
        for (ReadPosition* reader : readers_) {
            if (reader->next < kept) reader->missed += kept - std::exchange(reader->next, kept);
        }
        drop_until(kept);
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
    if (!has_subscribers()) delivered_ = end_;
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

/// False if the target is dead, which it may be by any subscriber's turn.
ONTIC_INLINE bool Channel::deliver_to(const Listeners::Walk& walk, std::uint64_t number,
                                      Entity target, const void* held) const {
    for (Listener* listener = walk.first(); listener != nullptr; listener = listener->next) {
        if (number < listener->from) continue;
        if (target && !alive_(target)) return false;
        listener->call(*listener, target, held);
    }
    return true;
}

void Channel::deliver(std::uint64_t stop, std::uint64_t& skipped) {
    const Listeners::Walk everyone{listeners_};
    const Use use{*this};
    delivered_ = std::max(delivered_, oldest_); // with no subscribers left, they were not kept
    while (delivered_ < stop) {
        const std::uint64_t number = delivered_++;
        const std::byte* held = envelope(number);
        const Entity target = target_of(held);
        bool alive = deliver_to(everyone, number, target, held);
        if (alive && targeted_ != 0 && target) {
            if (const HashTable::Entry* own = by_target_.find(mix(target.bits()))) {
                alive = deliver_to(Listeners::Walk{*static_cast<Targeted*>(own->value)}, number,
                                   target, held);
            }
        }
        if (!alive) ++skipped;
    }
}

void Channel::abandon() noexcept { delivered_ = end_; }

} // namespace ontic::detail

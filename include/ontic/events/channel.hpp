#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/hash_table.hpp>
#include <ontic/core/subscription.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <type_traits>
#include <vector>

// The events of one type, and everyone who waits for them.
//
// Events are numbered as they are sent, and lie in blocks that never move, so one stays put while
// its handler sends more. The subscribers have one position and each reader its own. An event is
// destroyed once all have passed it, and its block is used again.

namespace ontic {

/// An event with the entity that it was sent to, which is null for a broadcast.
template <class E>
struct Envelope {
    Entity target;
    E event;
};

namespace detail {

struct EventInfo {
    const TypeInfo* type;
    std::string_view label;
    std::size_t size; ///< Of an Envelope.
    std::size_t alignment;
    void (*destroy)(void* envelope) noexcept; ///< Null where there is nothing to do.
};

// The casts are sound because a channel calls these only on its own envelopes.
template <class E>
inline constexpr EventInfo event_info = {
    &type_info_of<E>, label_of<E>, sizeof(Envelope<E>), alignof(Envelope<E>),
    std::is_trivially_destructible_v<E> ? nullptr : +[](void* held) noexcept {
        static_cast<Envelope<E>*>(held)->~Envelope<E>();
    }};

/// Tells whether an entity of some backend is alive. Without one, all are.
struct Liveness {
    bool operator()(Entity entity) const { return test == nullptr || test(backend, entity); }

    const void* backend = nullptr;
    bool (*test)(const void* backend, Entity entity) = nullptr;
};

class Channel;

/// Where one reader is.
struct ReadPosition {
    explicit ReadPosition(Channel& source);
    ReadPosition(const ReadPosition&) = delete;
    ReadPosition& operator=(const ReadPosition&) = delete;
    ~ReadPosition();

    /// Takes the next event before `end` whose target is not dead; null if there is none.
    const void* take(std::uint64_t end);

    Channel* channel; ///< Null once the bus is gone.
    std::uint64_t next;
    std::uint64_t missed = 0;
    std::uint64_t skipped = 0;
};

class Channel {
public:
    static constexpr std::size_t default_limit = std::size_t{1} << 20U;

    Channel(const EventInfo& description, Liveness liveness,
            std::pmr::memory_resource* memory) noexcept;
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    [[nodiscard]] ONTIC_INLINE bool has_subscribers() const noexcept {
        return !listeners_.empty() || targeted_ != 0;
    }
    [[nodiscard]] ONTIC_INLINE bool wanted() const noexcept {
        return has_subscribers() || !readers_.empty();
    }

    /// The number of the next event to be sent.
    [[nodiscard]] ONTIC_INLINE std::uint64_t end() const noexcept { return end_; }

    [[nodiscard]] ONTIC_INLINE bool has_room() const noexcept { return end_ != room_until_; }

    /// False if the channel is at its limit and can drop nothing. Throws what the allocator throws.
    bool make_room();

    /// Where the next envelope is to be built, and then `commit`ted. Precondition: `has_room()`.
    [[nodiscard]] ONTIC_INLINE void* slot() const noexcept { return slot_; }
    ONTIC_INLINE void commit(std::size_t size) noexcept {
        slot_ += size;
        ++end_;
    }

    /// The list for a new subscriber: to one entity's events, or with null to all. Throws what the
    /// allocator throws.
    Listeners& listeners_for(Entity target);

    /// Calls the subscribers for each event before `stop`, and adds those that were for dead
    /// entities to `skipped`. After an exception, it goes on from the next event.
    void deliver(std::uint64_t stop, std::uint64_t& skipped);

    /// The subscribers never get what has been sent so far.
    void abandon() noexcept;

    void set_limit(std::size_t limit) noexcept;
    [[nodiscard]] std::size_t limit() const noexcept { return limit_; }

    /// Destroys the events that everyone has passed, unless one is in use.
    void trim() noexcept;
    [[nodiscard]] std::size_t size() const noexcept {
        return static_cast<std::size_t>(end_ - oldest_);
    }

    const EventInfo& info;
    std::atomic<std::uint32_t> uses{
        0}; ///< Deliveries and readers' iterators that refer to an event.

private:
    friend struct ReadPosition;
    struct Targeted;
    static constexpr std::size_t block_size = 256; ///< In events.

    [[nodiscard]] std::byte* envelope(std::uint64_t number) const noexcept {
        return blocks_[static_cast<std::size_t>((number - base_) / block_size)] +
               number % block_size * info.size;
    }
    void drop_until(std::uint64_t number) noexcept;
    bool deliver_to(const Listeners::Walk& walk, std::uint64_t number, Entity target,
                    const void* held) const;

    std::byte* slot_ = nullptr;
    std::uint64_t end_ = 0;
    std::uint64_t room_until_ = 0;
    std::uint64_t delivered_ = 0;
    std::uint64_t oldest_ = 0;
    std::uint64_t base_ = 0; ///< The number of the first block's first event.
    std::size_t limit_ = default_limit;
    std::size_t targeted_ = 0;
    Listeners listeners_;
    HashTable by_target_;
    std::pmr::vector<std::byte*> blocks_;
    std::pmr::vector<ReadPosition*> readers_;
    Liveness alive_;
    std::pmr::memory_resource* memory_;
};

} // namespace detail

} // namespace ontic

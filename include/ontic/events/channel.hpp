#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/type_info.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/subscription.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// Everyone who waits for one type of event, and the events that are kept for its readers.
//
// Those are numbered as they are sent, and lie in blocks that never move, so one stays put while
// its reader sends more. An event is destroyed once all have passed it, and its block is used
// again.

namespace ontic {

/// An event with the entity that it was sent to, which is null for a broadcast.
template <class E>
struct Envelope {
    Entity target;
    E event;
};

namespace detail {

struct EventInfo {
    const void* library; ///< The one that this description lies in.
    const TypeInfo* type;
    std::string_view label;
    std::size_t size; ///< Of an Envelope.
    std::size_t alignment;
    void (*destroy)(void* envelope) noexcept; ///< Null where there is nothing to do.
};

// The casts are sound because a channel calls these only on its own envelopes.
template <class E>
inline constexpr EventInfo event_info = {
    &this_library,
    &type_info_of<E>,
    label_of<E>,
    sizeof(Envelope<E>),
    alignof(Envelope<E>),
    std::is_trivially_destructible_v<E> ? nullptr : +[](void* held) noexcept {
        static_cast<Envelope<E>*>(held)->~Envelope<E>();
    }};

class Channel;
class Exchange;
class HandlerSet;

/// What a subscriber or a reader holds to have a channel for its type; see parties.cpp. It may
/// outlive the bus only if it is told to `forget` that.
class Interest {
public:
    Interest() noexcept = default;
    /// Throws what the allocator throws.
    Interest(Exchange& exchange, const EventInfo& info);
    Interest(Interest&& other) noexcept
        : channel_(std::exchange(other.channel_, nullptr)), info_(other.info_) {}
    Interest& operator=(Interest&&) = delete;
    ~Interest();

    [[nodiscard]] Channel& channel() const noexcept { return *channel_; }
    void forget() noexcept { channel_ = nullptr; }

private:
    Channel* channel_ = nullptr;
    const EventInfo* info_ = nullptr;
};

/// Where one reader is.
///
/// A reader is idle if it had unread events at the end of one frame, and had read none of them by
/// the end of the next. A system's frames are its schedule's runs, and any other reader's are the
/// bus's. Only an idle reader is held to the channel's limit.
struct ReadPosition {
    /// Events that are not for this reader, because it was rewound to before they were sent.
    struct Gap {
        std::uint64_t first;
        std::uint64_t end;
    };
    enum class Owner : std::uint8_t { game, system, checkpoint };

    /// Both throw `std::bad_alloc`. The second is a checkpoint's, which only keeps events.
    ReadPosition(Exchange& exchange, const EventInfo& info, Owner whose);
    explicit ReadPosition(Channel& source);
    ReadPosition(const ReadPosition&) = delete;
    ReadPosition& operator=(const ReadPosition&) = delete;
    ~ReadPosition();

    /// The next event before `end`, which is then number `next`; or null.
    const void* peek(std::uint64_t end) noexcept;

    /// `number`, or the first after it that is in no gap.
    [[nodiscard]] std::uint64_t past_gaps(std::uint64_t number) const noexcept;
    [[nodiscard]] std::uint64_t unread_before(std::uint64_t end) const noexcept;

    [[nodiscard]] bool idle() const noexcept { return lagged && next == next_at_frame; }
    void end_frame() noexcept;

    Interest interest;
    Channel* channel; ///< Null once the bus is gone.
    std::uint64_t next;
    std::uint64_t next_at_frame = next; ///< This and the next are as its latest frame ended.
    std::uint64_t end_at_frame = next;
    std::uint64_t missed = 0;
    std::uint64_t skipped = 0;
    std::uint64_t spared = 0; ///< How many it may fall behind beyond the limit.
    std::vector<Gap> gaps;    ///< Oldest first.
    Owner owner;
    bool lagged = false;
    bool in_frame = false; ///< Its schedule is running.
};

class Channel {
public:
    static constexpr std::size_t default_limit = std::size_t{1} << 20U;

    /// One library's subscribers and readers.
    struct Party {
        const EventInfo* info;
        std::size_t count;
    };

    /// Throws what the allocator throws.
    Channel(const EventInfo& description, Exchange& owner, std::pmr::memory_resource* memory);
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    [[nodiscard]] ONTIC_INLINE bool has_subscribers() const noexcept {
        return !listeners_.empty() || targeted != 0;
    }
    [[nodiscard]] ONTIC_INLINE bool has_readers() const noexcept { return !readers_.empty(); }

    [[nodiscard]] ONTIC_INLINE bool has_only_subscribers() const noexcept {
        if (has_readers()) [[unlikely]] {
            return false;
        }
        if (listeners_.empty()) [[unlikely]] {
            return targeted != 0;
        }
        return true;
    }

    /// The number of the next event to be sent.
    [[nodiscard]] ONTIC_INLINE std::uint64_t end() const noexcept { return end_; }

    [[nodiscard]] ONTIC_INLINE bool has_room() const noexcept { return end_ != room_until_; }

    /// False if the subscribers await too many. Throws what the allocator throws.
    bool make_room();

    /// Where the next envelope is to be built, and then `commit`ted. Precondition: `has_room()`.
    [[nodiscard]] ONTIC_INLINE std::byte* slot() const noexcept { return slot_; }
    ONTIC_INLINE void commit(std::size_t size) noexcept {
        slot_ += size;
        ++end_;
    }

    /// The list for a new subscriber: to one entity's events, or with null to all. Throws what the
    /// allocator throws.
    Listeners& listeners_for(Entity target);

    [[nodiscard]] bool holds(std::uint64_t number) const noexcept { return number >= oldest_; }
    [[nodiscard]] std::byte* envelope(std::uint64_t number) const noexcept {
        return blocks_[static_cast<std::size_t>((number - base_) / block_size)] +
               number % block_size * info.size;
    }

    /// Keeps an event for the subscribers until it is released. Both go in the order of sending.
    void await(std::uint64_t number) noexcept {
        if (awaited_++ == 0) first_awaited_ = number;
    }
    void release(std::uint64_t number) noexcept {
        --awaited_;
        first_awaited_ = number + 1;
    }

    /// From one to the other, cancelled subscribers stay where they are, and the channel is in
    /// `list`. No event that it delivers lies before `position`.
    void begin_delivery(Channel*& list, std::uint64_t position) noexcept;
    void end_delivery(Channel*& list) noexcept;
    [[nodiscard]] ONTIC_INLINE bool delivering() const noexcept { return delivery_.has_value(); }

    /// Calls the subscribers for one envelope. False if its entity was dead by the turn of one.
    bool deliver(const std::byte* held, std::uint64_t position) const;

    /// During a delivery, the one subscriber that its events are due to; or null. One that
    /// subscribes meanwhile is due none of them.
    [[nodiscard]] ONTIC_INLINE Listener* sole_subscriber() const noexcept { return sole_; }

    void set_limit(std::size_t limit) noexcept;

    /// Counts an event that is not sent because its entity is dead.
    void skip_for_readers() noexcept;

    /// For the readers that belong to no system.
    void end_frame() noexcept;
    /// Holds the idle readers to the limit.
    void shed() noexcept { shed_for(end_); }
    void drop_all() noexcept;

    /// Destroys the events that everyone has passed, unless one is in use.
    void trim() noexcept;
    [[nodiscard]] std::size_t size() const noexcept {
        return static_cast<std::size_t>(end_ - oldest_);
    }

    Exchange& exchange;
    EventInfo info; ///< Its type and its destructor are a party's, or null.
    std::uint64_t signature;
    std::pmr::vector<Party> parties;
    bool lasting = false;               ///< The bus's own library is a party, so no other matters.
    std::size_t targeted = 0;           ///< How many entities have subscribers of their own.
    HandlerSet* handlers = nullptr;     ///< One of the subscribers owns it.
    std::atomic<std::uint32_t> uses{0}; ///< Readers' iterators that refer to an event.

private:
    friend struct ReadPosition;
    static constexpr std::size_t block_size = 256; ///< In events.

    void drop_until(std::uint64_t number) noexcept;
    /// Whether the reader is to get every event, however many there are by `end`.
    [[nodiscard]] bool keeps_up(const ReadPosition& reader, std::uint64_t end) const noexcept;
    void shed_for(std::uint64_t end) noexcept;

    std::byte* slot_ = nullptr;
    std::uint64_t end_ = 0;
    std::uint64_t room_until_ = 0;
    std::uint64_t awaited_ = 0;
    std::uint64_t first_awaited_ = 0;
    std::uint64_t oldest_ = 0;
    std::uint64_t base_ = 0; ///< The number of the first block's first event.
    std::size_t limit_ = default_limit;
    bool limit_was_set_ = false;
    Listeners listeners_;
    std::optional<Listeners::Walk> delivery_;
    Listener* sole_ = nullptr;
    Channel* next_delivering_ = nullptr;
    std::pmr::vector<std::byte*> blocks_;
    std::pmr::vector<ReadPosition*> readers_;
    std::pmr::string label_;
    std::pmr::memory_resource* memory_;
};

} // namespace detail

} // namespace ontic

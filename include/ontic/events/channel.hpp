#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/type_info.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/subscription.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// What senders, subscribers and readers see of one type of event. src/events/ has the rest.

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

    /// The list for a new subscriber: to one entity's events, or with null to all. Throws what the
    /// allocator throws.
    [[nodiscard]] Listeners& listeners_for(Entity target) const;
    void set_limit(std::size_t limit) const noexcept;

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
    struct UndoneEvents {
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

    /// `number`, or the first after it that has not been undone.
    [[nodiscard]] std::uint64_t past_undone(std::uint64_t number) const noexcept;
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
    std::uint64_t spared = 0;         ///< How many it may fall behind beyond the limit.
    std::vector<UndoneEvents> undone; ///< Oldest first.
    Owner owner;
    bool lagged = false;
    bool in_frame = false; ///< Its schedule is running.
};

class Channel {
public:
    static constexpr std::size_t default_limit = std::size_t{1} << 20U;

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

    /// Where the next envelope is to be built, and then `commit`ted. Precondition: `has_room()`.
    [[nodiscard]] ONTIC_INLINE std::byte* slot() const noexcept { return slot_; }
    ONTIC_INLINE void commit(std::size_t size) noexcept {
        slot_ += size;
        ++end_;
    }

    /// How many events it keeps.
    [[nodiscard]] std::size_t size() const noexcept {
        return static_cast<std::size_t>(end_ - oldest_);
    }

    std::size_t targeted = 0;           ///< How many entities have subscribers of their own.
    std::atomic<std::uint32_t> uses{0}; ///< Readers' iterators that refer to an event.

private:
    friend class ChannelState;
    friend struct ReadPosition;

    Channel(std::pmr::memory_resource* memory, Listener* const* calling) noexcept
        : listeners_(memory, calling), readers_(memory) {}
    ~Channel() = default;

    std::byte* slot_ = nullptr;
    std::uint64_t end_ = 0;
    std::uint64_t room_until_ = 0;
    std::uint64_t oldest_ = 0;
    Listeners listeners_;
    std::pmr::vector<ReadPosition*> readers_;
};

} // namespace detail

} // namespace ontic

#pragma once

#include <ontic/events/channel.hpp>

#include <optional>
#include <string>

// Everyone who waits for one type of event, and the events that are kept for its readers.
//
// Those are numbered as they are sent, and lie in blocks that never move, so one stays put while
// its reader sends more. An event is destroyed once all have passed it, and its block is used
// again.

namespace ontic::detail {

class Dispatcher;
class HandlerSet;

class ChannelState final : public Channel {
public:
    /// One library's subscribers and readers.
    struct Party {
        const EventInfo* info;
        std::size_t count;
    };

    /// Throws what the allocator throws.
    ChannelState(const EventInfo& description, Dispatcher& owner,
                 std::pmr::memory_resource* memory);
    ChannelState(const ChannelState&) = delete;
    ChannelState& operator=(const ChannelState&) = delete;
    ~ChannelState();

    /// False if the subscribers await too many. Throws what the allocator throws.
    bool make_room();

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
    void begin_delivery(ChannelState*& list, std::uint64_t position) noexcept;
    void end_delivery(ChannelState*& list) noexcept;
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

    Dispatcher& exchange;
    EventInfo info; ///< Its type and its destructor are a party's, or null.
    std::uint64_t signature;
    std::pmr::vector<Party> parties;
    bool lasting = false;           ///< The bus's own library is a party, so no other matters.
    HandlerSet* handlers = nullptr; ///< One of the subscribers owns it.

private:
    static constexpr std::size_t block_size = 256; ///< In events.

    void drop_until(std::uint64_t number) noexcept;
    /// Whether the reader is to get every event, however many there are by `end`.
    [[nodiscard]] bool keeps_up(const ReadPosition& reader, std::uint64_t end) const noexcept;
    void shed_for(std::uint64_t end) noexcept;

    std::uint64_t awaited_ = 0;
    std::uint64_t first_awaited_ = 0;
    std::uint64_t base_ = 0; ///< The number of the first block's first event.
    std::size_t limit_ = default_limit;
    bool limit_was_set_ = false;
    std::optional<Listeners::Walk> delivery_;
    Listener* sole_ = nullptr;
    ChannelState* next_delivering_ = nullptr;
    std::pmr::vector<std::byte*> blocks_;
    std::pmr::string label_;
    std::pmr::memory_resource* memory_;
};

inline ChannelState& state_of(Channel& channel) noexcept {
    return static_cast<ChannelState&>(channel); // Sound: there is no other sort.
}

} // namespace ontic::detail

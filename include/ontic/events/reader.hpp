#pragma once

#include <ontic/core/detail/only_for_systems.hpp>
#include <ontic/events/channel.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <type_traits>
#include <utility>

namespace ontic {

namespace detail {

struct ReaderAccess;

/// Gives a `const Value&`, which is an `Envelope<E>` or its event. An event counts as read once it
/// has been looked at or stepped past, and stays put while the iterator lives.
template <class E, class Value>
class EventIterator {
public:
    using value_type = Value;
    using reference = const Value&;
    using pointer = const Value*;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::input_iterator_tag;

    EventIterator() noexcept = default;
    explicit EventIterator(ReadPosition& position)
        : EventIterator(position.channel != nullptr ? &position : nullptr) {
        if (position_ == nullptr) return;
        end_ = position.channel->end();
        land();
    }
    EventIterator(const EventIterator& other) noexcept : EventIterator(other.position_) {
        current_ = other.current_;
        number_ = other.number_;
        end_ = other.end_;
    }
    EventIterator& operator=(EventIterator other) noexcept {
        std::swap(position_, other.position_);
        current_ = other.current_;
        number_ = other.number_;
        end_ = other.end_;
        return *this;
    }
    ~EventIterator() {
        if (position_ != nullptr) --position_->channel->uses;
    }

    reference operator*() const noexcept {
        mark_read();
        if constexpr (std::is_same_v<Value, E>) {
            return current_->event;
        } else {
            return *current_;
        }
    }
    pointer operator->() const noexcept { return std::addressof(**this); }

    EventIterator& operator++() {
        mark_read();
        land();
        return *this;
    }
    EventIterator operator++(int) {
        EventIterator before = *this;
        ++*this;
        return before;
    }

    friend bool operator==(const EventIterator& a, const EventIterator& b) noexcept {
        return a.current_ == b.current_;
    }

private:
    explicit EventIterator(ReadPosition* position) noexcept : position_(position) {
        if (position_ != nullptr) ++position_->channel->uses;
    }

    void land() {
        current_ =
            static_cast<const Envelope<E>*>(position_->peek(end_)); // Sound: it is E's channel.
        number_ = position_->next;
    }
    void mark_read() const noexcept {
        if (position_->next == number_) ++position_->next;
    }

    ReadPosition* position_ = nullptr;
    std::uint64_t number_ = 0;
    const Envelope<E>* current_ = nullptr;
    std::uint64_t end_ = 0;
};

template <class E>
struct Envelopes {
    using iterator = EventIterator<E, Envelope<E>>;

    [[nodiscard]] iterator begin() const { return iterator{*position}; }
    [[nodiscard]] iterator end() const noexcept { return {}; }

    std::shared_ptr<ReadPosition> position;
};

} // namespace detail

/// A position in a bus's events of one type, and the range of those that it has not read. Walking
/// the range reads them. An event's target may have died since it was sent. Copies share the
/// position. It may outlive the bus; its iterators may not.
template <class E>
class Reader {
public:
    using iterator = detail::EventIterator<E, E>;

    explicit Reader(std::shared_ptr<detail::ReadPosition> position) noexcept
        : position_(std::move(position)) {}

    /// Events that are sent while the range is being walked wait for the next time.
    [[nodiscard]] iterator begin() const { return iterator{*position_}; }
    [[nodiscard]] iterator end() const noexcept { return {}; }

    /// The same range, with each event's target.
    [[nodiscard]] detail::Envelopes<E> envelopes() const noexcept { return {position_}; }

    /// How many wait.
    [[nodiscard]] std::size_t unread() const noexcept {
        return position_->channel != nullptr
                   ? static_cast<std::size_t>(position_->unread_before(position_->channel->end()))
                   : 0;
    }

    /// How many were dropped, in all, because this reader was idle and behind by the limit.
    [[nodiscard]] std::uint64_t missed() const noexcept { return position_->missed; }

    /// How many it didn't get, in all, because their entities were dead when they were sent.
    [[nodiscard]] std::uint64_t skipped() const noexcept { return position_->skipped; }

private:
    friend struct detail::ReaderAccess;

    std::shared_ptr<detail::ReadPosition> position_;
};

template <class E>
inline constexpr bool detail::only_for_systems<Reader<E>> = true;

} // namespace ontic

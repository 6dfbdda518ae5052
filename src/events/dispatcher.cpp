#include "dispatcher.hpp"

#include <ontic/core/check.hpp>
#include <ontic/events/writer.hpp>

#include <cstring>
#include <string>

namespace ontic::detail {

OwnedExchange::OwnedExchange(const BackendRef& host, const void* library,
                             std::pmr::memory_resource* memory) noexcept {
    static_assert(sizeof(Dispatcher) <= sizeof room_);
    const Exchange* made = ::new (room_) Dispatcher{host, library, memory};
    ONTIC_CHECK(static_cast<const void*>(made) == room_, "ontic: a bus isn't laid out as expected");
}

Dispatcher::Dispatcher(const BackendRef& given, const void* library,
                       std::pmr::memory_resource* memory) noexcept
    : Exchange(given, memory), Audience(Undertaker{given}, memory), backlog_(back_, memory),
      channels_(memory), seen_(memory), library_(library), targeted_(memory, &calling_),
      doomed_(memory), fates_(memory), memory_(memory) {}

Dispatcher::~Dispatcher() {
    ONTIC_CHECK(!dispatching_, "ontic: an EventBus was destroyed by one of its own subscribers");
    index_.reset(); // whatever a destructor sends now goes nowhere
    closing_ = true;
    if (listed_in != nullptr) listed_in->remove(*this);
    run_round(true);
    targeted_.clear();
    for (ChannelState* channel : channels_)
        std::pmr::polymorphic_allocator<>{memory_}.delete_object(channel);
}

bool Dispatcher::admits(Channel* to, Entity target) {
    if (target && (host.backend == nullptr || host.functions->expected(host.backend, target)))
        return true;
    if (to != nullptr) state_of(*to).skip_for_readers();
    if (!target || (to != nullptr && to->has_subscribers())) ++skipped;
    return false;
}

void Dispatcher::end_run(std::uint64_t& frame) noexcept {
    if (frame == frame_) {
        ++frame_;
        // NOLINTNEXTLINE(modernize-loop-convert): an event's destructor may make another
        for (std::size_t i = 0; i != channels_.size(); ++i) channels_[i]->end_frame();
    }
    frame = frame_;
}

bool Dispatcher::first_time(const TypeInfo& type) {
    if (seen_.find_type(type) != nullptr) return false;
    seen_.insert(type.signature, &type, this);
    return true;
}

Result<void> Dispatcher::prepare(Channel& channel, bool kept) {
    ChannelState& to = state_of(channel);
    const Result<void> ready = catch_bad_alloc([&]() -> Result<void> {
        const bool fits = !kept || to.has_room() || to.make_room();
        const bool grows = to.has_subscribers() && !back_.has_room(BacklogEnd::largest_record);
        if (!fits || (grows && backlog_.bytes() >= byte_limit)) {
            if (dispatching_) overflowed_ = &to;
            return Error{ErrorCode::out_of_capacity,
                         "too many events wait already; dispatch more often, or raise the limit"};
        }
        if (grows) backlog_.grow();
        return {};
    });
    return ready ? ready : explain({"send", to.info.label}, ready.error());
}

void Dispatcher::await_next(Channel& from) noexcept {
    const std::uint64_t number = from.end();
    std::byte* const place = back_.next;
    ::new (place) Turn{&from, sizeof(Turn) + sizeof number, Payload::numbered};
    std::memcpy(place + sizeof(Turn), &number, sizeof number);
    back_.next = place + sizeof(Turn) + sizeof number;
    state_of(from).await(number);
}

void Dispatcher::report(const Result<void>& done) noexcept {
    if (outcome_) outcome_ = done;
}

ONTIC_NOINLINE void Dispatcher::take(Turn& turn, std::uint64_t position, bool drops) {
    ChannelState& channel = state_of(*turn.channel);
    auto* const payload = reinterpret_cast<std::byte*>(&turn + 1);
    const bool numbered = turn.payload == Payload::numbered;
    std::uint64_t number = 0;
    if (numbered) std::memcpy(&number, payload, sizeof number);
    const std::size_t doomed_before = fates_.size();
    const std::size_t addressed_before = addressed.size();
    {
        const Guard finish{[&] {
            if (fates_.size() != doomed_before) close_fates(doomed_before);
            if (numbered) channel.release(number);
            if (turn.payload != Payload::owned) return;
            turn.payload = Payload::spent;
            channel.info.destroy(payload);
        }};
        channel.begin_delivery(delivering_, position);
        if (drops || turn.payload == Payload::spent || (numbered && !channel.holds(number))) return;
        turn_began_ = backlog_.back_position();
        if (!channel.deliver(numbered ? channel.envelope(number) : payload, position)) ++skipped;
    }
    if (fates_.size() != doomed_before) end_fatal_turn(doomed_before, addressed_before);
}

void Dispatcher::run_stretch(Stretch stretch, bool drops) {
    Delivery delivery{stretch, stretch.begin, host, skipped};
    const Guard forget{
        [&] { backlog_.pop(static_cast<std::size_t>(delivery.next - stretch.begin)); }};
    // Only `take` dooms an entity that isn't due the rest of this stretch.
    bool careful = drops || !doomed_.empty();
    for (std::byte* next = stretch.begin; next != stretch.end;) {
        Turn& turn = turn_at(next);
        Listener* sole = state_of(*turn.channel).sole_subscriber();
        if (sole == nullptr || turn.payload > Payload::targeted || careful ||
            sole->from == Listener::cancelled) [[unlikely]] {
            const std::uint64_t position =
                backlog_.front_position() + static_cast<std::uint64_t>(next - stretch.begin);
            delivery.next = next += turn.size;
            take(turn, position, drops);
            careful = drops || !doomed_.empty();
        } else {
            calling_ = sole;
            next = sole->drain(*sole, next, &delivery);
        }
    }
}

void Dispatcher::end_round() noexcept {
    while (delivering_ != nullptr) delivering_->end_delivery(delivering_);
}

void Dispatcher::run_round(bool drops) {
    const Guard finish{[this] { end_round(); }};
    for (const std::uint64_t end = backlog_.back_position(); backlog_.front_position() != end;) {
        run_stretch(backlog_.front(end), drops);
    }
}

Error Dispatcher::break_chain() {
    // One of the events that are still queued keeps the chain going, and the others are its
    // by-products.
    const Guard finish{[this] { end_round(); }};
    while (backlog_.bytes() != 0) run_stretch(backlog_.front(backlog_.back_position()), true);
    if (overflowed_ != nullptr) overflowed_->begin_delivery(delivering_, 0);
    std::string names;
    for (const ChannelState* channel : channels_) {
        if (channel->delivering())
            names.append(names.empty() ? "" : ", ").append(channel->info.label);
    }
    const std::string extent = overflowed_ != nullptr
                                   ? "more than can wait"
                                   : "a chain " + std::to_string(chain_limit) + " events long";
    return Error::join(ErrorCode::cycle, {"dispatch: subscribers keep sending ", names, " (",
                                          extent, "); what was queued has been dropped"});
}

void Dispatcher::follow_restore() noexcept { targeted_.follow_restore(host, next_position()); }

Result<void> Dispatcher::dispatch() {
    if (std::exchange(dispatching_, true)) return {}; // the call that is under way goes on to it
    const Guard finish{[this] {
        dispatching_ = false;
        under_way = 0;
        overflowed_ = nullptr;
        outcome_ = {};
    }};
    for (std::size_t round = 0; (backlog_.bytes() != 0 || !doomed_.empty()) &&
                                overflowed_ == nullptr && round <= chain_limit;
         ++round) {
        under_way = addressed.size();
        run_round(false);
        if (!doomed_.empty()) destroy_doomed();
    }
    if (backlog_.bytes() != 0 || overflowed_ != nullptr) outcome_ = break_chain();
    if (!doomed_.empty()) destroy_doomed();
    calling_ = nullptr;
    if (!targeted_.empty()) targeted_.sweep(host);
    // The running system's events are yet to be posted, and their entities are among these.
    if (backlog_.bytes() == 0 && (open_outbox == nullptr || open_outbox->empty()))
        addressed.clear();
    return outcome_;
}

} // namespace ontic::detail

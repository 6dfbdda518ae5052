#include "dispatcher.hpp"

#include <ontic/events/writer.hpp>

#include <utility>

// Destroys that wait for events.
//
// Those that a query or a system has queued wait in a Reprieve, to which the bus is an Audience. A
// query's destroy finds the bus through the backend's context, so that sending changes nothing of
// the backend's. A bus that can't be found so, or is dispatching, joins when it is sent an event.
//
// Those that are asked for during a dispatch wait here, and their entities are doomed: subscribers
// get what was sent to them in the fatal event's turn, and otherwise they count as dead.

namespace ontic::detail {

Result<void> Dispatcher::join_query() {
    ChangeQueue* const queue = host.functions->queue(host.backend, true);
    if (queue == nullptr) return out_of_memory();
    return catch_bad_alloc([&] { queue->reprieve().join(*this); });
}

void Dispatcher::enlist(bool makes) {
    if (host.backend == nullptr || closing_) return;
    const auto find = makes ? host.functions->make_context : host.functions->context;
    Context* const context = find != nullptr ? find(host.backend) : nullptr;
    Audiences* const buses = context != nullptr ? &ContextAccess::audiences(*context) : nullptr;
    if (buses == listed_in) return;
    if (listed_in != nullptr) listed_in->remove(*this); // that context went to another backend
    if (buses != nullptr) buses->add(*this);
}

Result<void> Dispatcher::address(Entity target, bool joins) {
    if (host.backend == nullptr) return {};
    if (Result<void> noted = catch_bad_alloc([&] { addressed.add(target); }); !noted) return noted;
    // The backend may have been given a new context.
    if (listed_in == nullptr || addressed.size() == 1) enlist(false);
    if (listed_in != nullptr && !dispatching_) return {};
    return joins && host.functions->in_query(host.backend) ? join_query() : Result<void>{};
}

Result<void> Dispatcher::dispatch_soon() {
    if (dispatching_ || host.backend == nullptr || !host.functions->in_query(host.backend))
        return dispatch();
    Result<void> joined = join_query();
    requested_ = requested_ || joined;
    return joined;
}

Result<void> Dispatcher::hear(bool urgent) {
    const bool requested = std::exchange(requested_, false);
    if (!requested && !urgent) return {};
    if (urgent && open_outbox != nullptr) report(open_outbox->post(*this));
    if (dispatching_) return {};
    if (requested) return dispatch();
    report(catch_all([this] { return dispatch(); })); // for the one that the game is yet to ask for
    return {};
}

bool Dispatcher::takes_over(Entity entity) {
    if (!dispatching_) return false;
    add_fates(entity, {0, backlog_.back_position(), true, true});
    return true;
}

void Dispatcher::add_fates(Entity root, Fate fate) {
    const std::size_t first = doomed_.size();
    Guard undo{[&] { doomed_.truncate(first); }};
    undertaker.gather(root, doomed_);
    fates_.resize(doomed_.size(), {fate.from, fate.until, false});
    if (first != fates_.size()) fates_[first] = fate;
    undo.dismiss();
}

void Dispatcher::doom(Entity entity) { add_fates(entity, {turn_began_, Fate::open, true}); }

bool Dispatcher::silenced(Entity target, std::uint64_t position) {
    const std::size_t place = doomed_.place_of(target);
    return place != EntitySet::absent &&
           (position < fates_[place].from || position >= fates_[place].until);
}

void Dispatcher::destroy_root(std::size_t place) {
    calling_ = nullptr;
    if (!std::exchange(fates_[place].root, false)) return;
    if (Result<void> done = undertaker.destroy(doomed_[place]); !done)
        report(explain({"handle an event"}, done.error()));
}

void Dispatcher::close_fates(std::size_t first) noexcept {
    for (std::size_t place = first; place != fates_.size(); ++place) {
        if (fates_[place].until == Fate::open) fates_[place].until = backlog_.back_position();
    }
}

void Dispatcher::end_fatal_turn(std::size_t first, std::size_t addressed_before) {
    const auto hears_more = [&](std::size_t place) {
        if (fates_[place].taken_over) return true;
        if (addressed.size() == addressed_before) return false;
        const std::size_t sent = addressed.place_of(doomed_[place]);
        return sent != EntitySet::absent && sent >= addressed_before;
    };
    const std::size_t end = fates_.size();
    bool waits = false;
    for (std::size_t place = first; place != end && !waits; ++place) waits = hears_more(place);
    if (waits) return;
    for (std::size_t place = first; place != end; ++place) destroy_root(place);
    if (fates_.size() != end) return;
    doomed_.truncate(first);
    fates_.resize(first);
}

void Dispatcher::destroy_doomed() {
    for (; buried_ != fates_.size() && fates_[buried_].until <= backlog_.front_position();
         ++buried_)
        destroy_root(buried_);
    if (buried_ != fates_.size()) return;
    doomed_.clear();
    fates_.clear();
    buried_ = 0;
}

} // namespace ontic::detail

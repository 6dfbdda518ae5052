#include <ontic/core/check.hpp>
#include <ontic/events/exchange.hpp>

#include <string>

namespace ontic::detail {

Exchange::Exchange(Liveness alive, std::pmr::memory_resource* resource) noexcept
    : memory(resource), index_(resource), runs_(resource), channels_(resource), seen_(resource),
      alive_(alive) {}

Exchange::~Exchange() {
    ONTIC_CHECK(!dispatching_, "ontic: an EventBus was destroyed by one of its own subscribers");
    index_.reset(); // whatever a destructor sends now goes nowhere
    for (Channel* channel : channels_)
        std::pmr::polymorphic_allocator<>{memory}.delete_object(channel);
}

Channel& Exchange::channel(const EventInfo& info) {
    if (void* known = index_.find_type(*info.type)) return *static_cast<Channel*>(known);
    index_.reserve_one();
    channels_.reserve(channels_.size() + 1);
    channels_.push_back(
        std::pmr::polymorphic_allocator<>{memory}.new_object<Channel>(info, alive_, memory));
    index_.insert(info.type->signature, info.type, channels_.back());
    return *channels_.back();
}

bool Exchange::first_time(const TypeInfo& type) {
    if (seen_.find_type(type) != nullptr) return false;
    seen_.insert(type.signature, &type, this);
    return true;
}

Result<void> Exchange::prepare(Channel& to) {
    const Result<void> ready = catch_bad_alloc([&]() -> Result<void> {
        if (!to.has_room() && !to.make_room()) {
            if (dispatching_) overflowed_ = &to;
            return Error{ErrorCode::out_of_capacity,
                         "too many wait already; dispatch more often, or raise set_limit"};
        }
        if (&to != newest_ && to.has_subscribers()) {
            if (runs_.size() == runs_.capacity()) runs_.reserve(2 * runs_.size() + 16);
            continue_with(to);
        }
        return {};
    });
    return ready ? ready : explain({"send", to.info.label}, ready.error());
}

void Exchange::report(const Error& error) noexcept {
    if (outcome_) outcome_ = error;
}

Error Exchange::break_chain() {
    const Channel& culprit = overflowed_ != nullptr ? *overflowed_ : *runs_.front().channel;
    for (const Run& run : runs_) run.channel->abandon();
    runs_.clear();
    const std::string extent = overflowed_ != nullptr
                                   ? "more than " + std::to_string(culprit.limit()) + " at once"
                                   : "a chain " + std::to_string(chain_limit) + " events long";
    return Error::join(ErrorCode::cycle,
                       {"dispatch ", culprit.info.label, ": handlers keep sending it (", extent,
                        "); what they had sent was dropped"});
}

Result<void> Exchange::dispatch() {
    if (std::exchange(dispatching_, true)) return {}; // the call that is under way goes on to it
    const Guard finish{[this] {
        dispatching_ = false;
        overflowed_ = nullptr;
        outcome_ = {};
    }};
    // A round is what was waiting when the one before it ended.
    for (std::size_t round = 0; !runs_.empty(); ++round) {
        close_run();
        if (overflowed_ != nullptr || round > chain_limit) {
            outcome_ = break_chain();
            break;
        }
        for (const std::size_t end = runs_.size(); next_run_ != end; ++next_run_) {
            const Run run = runs_[next_run_];
            run.channel->deliver(run.stop, skipped);
        }
        runs_.erase(runs_.begin(),
                    runs_.begin() + static_cast<std::ptrdiff_t>(std::exchange(next_run_, 0)));
    }
    if (overflowed_ != nullptr && outcome_) outcome_ = break_chain();
    for (std::size_t i = 0; i != channels_.size(); ++i)
        channels_[i]->trim(); // NOLINT(modernize-loop-convert): it may grow
    return outcome_;
}

} // namespace ontic::detail

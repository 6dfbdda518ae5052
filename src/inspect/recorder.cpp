#include "recorder.hpp"

#include <algorithm>
#include <chrono>

namespace ontic::detail::inspection {

namespace {

std::uint64_t now() noexcept {
    const std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch();
    return static_cast<std::uint64_t>(time.count());
}

/// The item's place in the list, to which it is added if need be.
template <class List, class T>
std::size_t place_in(List& list, const T& item) {
    const auto place = static_cast<std::size_t>(std::ranges::find(list, item) - list.begin());
    if (place == list.size()) list.emplace_back(item);
    return place;
}

} // namespace

Recorder::Recorder(std::size_t capacity) : capacity_(capacity) {
    recording_.spans.reserve(capacity);
}

void Recorder::attach(Schedulers schedulers) {
    std::vector<Subscription> subscriptions;
    for (auto next = schedulers.begin(); next != schedulers.end(); ++next) {
        if (std::find(schedulers.begin(), next, *next) == next)
            subscriptions.push_back((*next)->add_hooks(*this));
    }
    {
        const std::scoped_lock lock{mutex_};
        numbers_.clear();
        this_thread();
    }
    subscriptions_ = std::move(subscriptions);
}

std::uint64_t Recorder::begin(const Zone& /*zone*/) noexcept {
    return suspended.load(std::memory_order_relaxed) ? 0 : now();
}

void Recorder::end(const Zone& zone, std::uint64_t begun) noexcept {
    if (begun == 0) return;
    const std::uint64_t length = now() - begun;
    const std::scoped_lock lock{mutex_};
    // Without memory for a new name, the zone is lost and the game goes on.
    static_cast<void>(catch_bad_alloc([&] { record(zone, begun, length); }));
}

void Recorder::record(const Zone& zone, std::uint64_t start, std::uint64_t length) {
    const Recording::Span span = {start, length, number_of(zone.name), this_thread(), zone.sort};
    if (recording_.spans.size() < capacity_) {
        recording_.spans.push_back(span);
    } else if (capacity_ != 0) {
        recording_.spans[oldest_] = span;
        oldest_ = (oldest_ + 1) % capacity_;
    }

    const double seconds = static_cast<double>(length) * 1e-9;
    if (zone.sort == Zone::Sort::frame) times_.frames += seconds;
    if (zone.sort == Zone::Sort::commands) times_.commands += seconds;
    if (zone.sort == Zone::Sort::events) times_.events += seconds;
    if (zone.sort == Zone::Sort::system && zone.members.empty()) charge(zone.name, seconds);
    for (const Zone::Member& member : zone.members)
        charge(member.name, seconds * static_cast<double>(member.share));
}

std::uint32_t Recorder::number_of(std::string_view name) {
    const char* const address = std::to_address(name.begin());
    // The address may once have been that of a name in a schedule that is gone.
    const auto known = numbers_.find(address);
    if (known != numbers_.end() && recording_.names[known->second] == name) return known->second;
    const auto number = static_cast<std::uint32_t>(place_in(recording_.names, name));
    return numbers_[address] = number;
}

std::uint16_t Recorder::this_thread() {
    return static_cast<std::uint16_t>(place_in(recording_.threads, std::this_thread::get_id()));
}

void Recorder::charge(std::string_view system, double seconds) {
    const std::uint32_t number = number_of(system);
    if (number >= times_.systems.size()) times_.systems.resize(number + 1, -1);
    times_.systems[number] = std::max(times_.systems[number], 0.0) + seconds;
}

void Recorder::take_times(Times& times) {
    const std::scoped_lock lock{mutex_};
    std::swap(times, times_);
    times_.systems.clear();
    times_.commands = times_.events = times_.frames = 0;
}

std::vector<std::string> Recorder::names() const {
    const std::scoped_lock lock{mutex_};
    return recording_.names;
}

Recording Recorder::recording() const {
    const std::scoped_lock lock{mutex_};
    return recording_;
}

} // namespace ontic::detail::inspection

#include <ontic/core/guard.hpp>
#include <ontic/core/mix.hpp>
#include <ontic/events/bus_host.hpp>
#include <ontic/events/channel.hpp>
#include <ontic/events/targeted.hpp>

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

/// As a listener's `from`.
constexpr std::uint64_t asleep = Listener::cancelled - 1;
/// After so many restores, a World no longer knows whether one leads back to a moment.
constexpr std::uint32_t longest_sleep = 32;

bool has_no_handle(const Listener& listener) noexcept {
    return listener.handle == nullptr && listener.from != Listener::cancelled;
}

} // namespace

struct TargetedLists::List : Listeners {
    List(TargetedLists& all, Channel& source, Entity entity) noexcept
        : Listeners(all.memory_, all.calling_, all.remove_), owner(all), channel(source),
          target(entity), place(all.lists_.size()) {}

    /// Cancels `all`, or those that can't wake. Tells whether there were any. It may destroy the
    /// list.
    bool cancel_detached(bool all) noexcept {
        if (!std::exchange(any_expired, false) && !all) return false;
        const Walk walk{*this};
        bool any = false;
        for (Listener* listener = first(); listener != nullptr; listener = listener->next) {
            if (!has_no_handle(*listener) || (!all && listener->restores_asleep < longest_sleep))
                continue;
            cancel(*listener);
            any = true;
        }
        return any;
    }

    TargetedLists& owner;
    Channel& channel;
    Entity target;
    std::size_t place;
    bool any_expired = false;
};

TargetedLists::TargetedLists(std::pmr::memory_resource* memory, Listener* const* calling) noexcept
    : index_(memory), lists_(memory), calling_(calling), remove_(&remove), memory_(memory) {}

Listeners* TargetedLists::find(const Channel& channel, Entity target) const noexcept {
    return static_cast<List*>(index_.find_address(mix(target.bits()), &channel));
}

Listeners& TargetedLists::find_or_add(Channel& channel, Entity target) {
    if (Listeners* known = find(channel, target)) return *known;
    index_.reserve_one();
    if (lists_.size() == lists_.capacity()) lists_.reserve(2 * lists_.size() + 4);
    List* list =
        std::pmr::polymorphic_allocator<>{memory_}.new_object<List>(*this, channel, target);
    lists_.push_back(list);
    index_.insert(mix(target.bits()), &channel, list);
    ++channel.targeted;
    return *list;
}

void TargetedLists::remove(Listeners& list) noexcept {
    auto& gone = static_cast<List&>(list); // Sound: only a List is given this function.
    TargetedLists& all = gone.owner;
    all.index_.erase(mix(gone.target.bits()), &gone);
    all.lists_.back()->place = gone.place;
    all.lists_[gone.place] = all.lists_.back();
    all.lists_.pop_back();
    --gone.channel.targeted;
    std::pmr::polymorphic_allocator<>{all.memory_}.delete_object(&gone);
}

void TargetedLists::sweep(const BusHost& host) {
    if (host.backend == nullptr) return;
    constexpr std::size_t patience = 4;
    for (std::size_t in_vain = 0; in_vain < std::min(patience, lists_.size());) {
        if (next_ >= lists_.size()) next_ = 0;
        List& list = *lists_[next_];
        if (list.cancel_detached(!host.expected(host.backend, list.target) &&
                                 !host.may_return(host.backend, list.target))) {
            in_vain = 0; // another may have taken its place
        } else {
            ++in_vain;
            ++next_;
        }
    }
    if (lists_.capacity() > 8 * lists_.size() + 256) {
        static_cast<void>(catch_bad_alloc([&] {
            lists_.shrink_to_fit();
            index_.shrink_to_fit();
        }));
    }
}

void TargetedLists::follow_restore(const BusHost& host, std::uint64_t position) noexcept {
    for (List* list : lists_) {
        const bool alive = host.is_alive(list->target);
        for (Listener* listener = list->first(); listener != nullptr; listener = listener->next) {
            const bool sleeps = listener->from == asleep;
            if (!has_no_handle(*listener) || (alive && !sleeps)) continue;
            if (host.includes(host.backend, listener->moment).value_or(!sleeps)) {
                if (sleeps) listener->from = position;
                listener->restores_asleep = 0;
                continue;
            }
            listener->from = asleep;
            listener->restores_asleep = host.may_return(host.backend, list->target)
                                            ? std::min(listener->restores_asleep + 1, longest_sleep)
                                            : longest_sleep;
            list->any_expired = list->any_expired || listener->restores_asleep == longest_sleep;
        }
    }
}

void TargetedLists::clear() noexcept {
    while (!lists_.empty()) {
        List& last = *lists_.back();
        last.clear();
        remove(last);
    }
}

} // namespace ontic::detail

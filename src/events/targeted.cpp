#include "targeted.hpp"

#include <ontic/backend/detail/entity_functions.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/events/channel.hpp>

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

/// As a listener's `from`.
constexpr std::uint64_t asleep = Listener::cancelled - 1;

bool has_no_handle(const Listener& listener) noexcept {
    return listener.handle == nullptr && listener.from != Listener::cancelled;
}

bool has_expired(const Listener& listener) noexcept {
    return listener.from == asleep && listener.earlier_periods == 0;
}

} // namespace

struct TargetedLists::List : Listeners {
    List(TargetedLists& all, Channel& source, Entity entity) noexcept
        : Listeners(all.memory_, all.calling_, all.remove_), owner(all), channel(source),
          target(entity), place(all.lists_.size()), periods(all.memory_) {}

    /// Cancels `all`, or those that can't wake. Tells whether there were any. It may destroy the
    /// list.
    bool cancel_detached(bool all) noexcept {
        if (!std::exchange(any_expired, false) && !all) return false;
        if (all) periods.clear();
        const Walk walk{*this};
        bool any = false;
        for (Listener* listener = first(); listener != nullptr; listener = listener->next) {
            if (!has_no_handle(*listener) || (!all && !has_expired(*listener))) continue;
            cancel(*listener);
            any = true;
        }
        return any;
    }

    void follow_restore(const BackendRef& host, LastRestore restore,
                        std::uint64_t position) noexcept {
        const bool alive = host.is_alive(target);
        std::erase_if(periods, [&](const Awake& awake) {
            if (alive && awake.period.contains(restore.to)) awake.listener->recalled = true;
            const bool useless = !host.functions->keeps(host.backend, target, awake.period);
            if (useless) --awake.listener->earlier_periods;
            return useless;
        });
        for (Listener* listener = first(); listener != nullptr; listener = listener->next) {
            if (!has_no_handle(*listener)) continue;
            const bool recalled = std::exchange(listener->recalled, false);
            if (listener->from == asleep && recalled) {
                listener->from = position;
                listener->awake_since = restore.at;
            } else if (listener->from != asleep && !recalled &&
                       (!alive || restore.to < listener->awake_since)) {
                put_to_sleep(host, *listener, {listener->awake_since, restore.at});
            }
            any_expired = any_expired || has_expired(*listener);
        }
    }

    void put_to_sleep(const BackendRef& host, Listener& listener, Period awake) noexcept {
        listener.from = asleep;
        if (host.functions->keeps(host.backend, target, awake) &&
            catch_bad_alloc([&] { periods.push_back({&listener, awake}); }))
            ++listener.earlier_periods;
    }

    struct Awake {
        Listener* listener;
        Period period;
    };

    TargetedLists& owner;
    Channel& channel;
    Entity target;
    std::size_t place;
    std::pmr::vector<Awake> periods;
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

void TargetedLists::sweep(const BackendRef& host) {
    if (host.backend == nullptr) return;
    constexpr std::size_t patience = 4;
    for (std::size_t in_vain = 0; in_vain < std::min(patience, lists_.size());) {
        if (next_ >= lists_.size()) next_ = 0;
        List& list = *lists_[next_];
        if (list.cancel_detached(!host.functions->expected(host.backend, list.target) &&
                                 !host.functions->keeps(host.backend, list.target, {}))) {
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

void TargetedLists::follow_restore(const BackendRef& host, std::uint64_t position) noexcept {
    const LastRestore restore = host.functions->last_restore(host.backend);
    for (List* list : lists_) list->follow_restore(host, restore, position);
}

void TargetedLists::clear() noexcept {
    while (!lists_.empty()) {
        List& last = *lists_.back();
        last.clear();
        remove(last);
    }
}

} // namespace ontic::detail

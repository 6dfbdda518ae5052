#include <ontic/core/guard.hpp>
#include <ontic/core/mix.hpp>
#include <ontic/events/bus_host.hpp>
#include <ontic/events/channel.hpp>
#include <ontic/events/targeted.hpp>

#include <algorithm>

namespace ontic::detail {

struct TargetedLists::List : Listeners {
    List(TargetedLists& all, Channel& source, Entity entity) noexcept
        : Listeners(all.memory_, all.calling_, all.remove_), owner(all), channel(source),
          target(entity), place(all.lists_.size()) {}

    /// Tells whether there were any. It may destroy the list.
    bool cancel_detached() noexcept {
        const Walk walk{*this};
        bool any = false;
        for (Listener* listener = first(); listener != nullptr; listener = listener->next) {
            if (listener->handle != nullptr || listener->from == Listener::cancelled) continue;
            cancel(*listener);
            any = true;
        }
        return any;
    }

    TargetedLists& owner;
    Channel& channel;
    Entity target;
    std::size_t place;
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
        if (!host.expected(host.backend, list.target) &&
            !host.may_return(host.backend, list.target) && list.cancel_detached()) {
            in_vain = 0; // another has taken its place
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

void TargetedLists::clear() noexcept {
    while (!lists_.empty()) {
        List& last = *lists_.back();
        last.clear();
        remove(last);
    }
}

} // namespace ontic::detail

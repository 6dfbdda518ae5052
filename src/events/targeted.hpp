#pragma once

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/subscription.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace ontic::detail {

struct BackendRef;
class Channel;

/// A bus's subscribers to single entities: one list for each entity and type of event, which lasts
/// as long as it has any.
///
/// No backend tells of deaths, so a few lists are checked at each subscription and each dispatch,
/// in turn, and more for as long as dead entities are found.
///
/// A restore that undoes a spawn gives its handle out again, and nobody can end a detached
/// subscription. So that sleeps, and keeps the periods in which it was awake. A snapshot from one
/// of those wakes it, and it ends with the last such snapshot.
class TargetedLists {
public:
    /// `calling` is as for `Listeners`.
    TargetedLists(std::pmr::memory_resource* memory, Listener* const* calling) noexcept;
    TargetedLists(const TargetedLists&) = delete;
    TargetedLists& operator=(const TargetedLists&) = delete;
    ~TargetedLists() = default;

    [[nodiscard]] bool empty() const noexcept { return lists_.empty(); }

    [[nodiscard]] Listeners* find(const Channel& channel, Entity target) const noexcept;
    /// Throws what the allocator throws.
    Listeners& find_or_add(Channel& channel, Entity target);

    /// Ends the detached subscriptions to some of the entities that are gone for good.
    void sweep(const BackendRef& host);

    /// One that wakes hears the events from this position on.
    void follow_restore(const BackendRef& host, std::uint64_t position) noexcept;

    void clear() noexcept;

private:
    struct List;

    static void remove(Listeners& list) noexcept;

    HashTable index_;
    std::pmr::vector<List*> lists_;
    std::size_t next_ = 0; ///< To be checked.
    Listener* const* calling_;
    /// As the bus's own library has it, since a list may outlive the one that added it.
    void (*remove_)(Listeners&) noexcept;
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail

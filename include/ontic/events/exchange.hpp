#pragma once

#include <ontic/core/guard.hpp>
#include <ontic/core/hash_table.hpp>
#include <ontic/core/result.hpp>
#include <ontic/events/channel.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

namespace ontic::detail {

/// The part of a bus that knows neither its backend nor its events' types.
///
/// Subscribers get events in the order in which they were sent, whatever their types. That order is
/// kept as runs of one type, so a send only compares its channel with the previous one's.
class Exchange {
public:
    static constexpr std::size_t default_chain_limit = 1000;

    Exchange(Liveness alive, std::pmr::memory_resource* memory) noexcept;
    Exchange(const Exchange&) = delete;
    Exchange& operator=(const Exchange&) = delete;
    ~Exchange();

    template <class E>
    [[nodiscard]] ONTIC_INLINE Channel* find() const noexcept {
        return static_cast<Channel*>(index_.find_type<E>());
    }
    /// Throws what the allocator throws.
    Channel& channel(const EventInfo& info);

    /// A null `target` broadcasts.
    template <class E>
    ONTIC_INLINE Result<void> send(Entity target, E& event) {
        Channel* to = find<E>();
        if (to == nullptr || !to->wanted()) return {};
        if (!to->has_room() || (to != newest_ && to->has_subscribers() && !continue_with(*to)))
            [[unlikely]] {
            if (Result<void> ready = prepare(*to); !ready) return ready;
        }
        ::new (to->slot()) Envelope<E>{target, std::move(event)};
        to->commit(sizeof(Envelope<E>));
        return {};
    }

    template <class E>
    ONTIC_INLINE Result<void> send_to(Entity target, E& event) {
        if (target) [[likely]] {
            return send(target, event);
        }
        ++skipped;
        return {};
    }

    Result<void> dispatch();

    /// The running dispatch is to give this error, unless it has one.
    void report(const Error& error) noexcept;

    /// True the first time that it is given this type. Throws what the allocator throws.
    bool first_time(const TypeInfo& type);

    std::uint64_t skipped = 0;
    std::size_t chain_limit = default_chain_limit;
    std::pmr::memory_resource* memory;

private:
    struct Run {
        Channel* channel;
        std::uint64_t stop;
    };

    /// Begins a run of `next`, if that needs no allocation.
    ONTIC_INLINE bool continue_with(Channel& next) noexcept {
        if (runs_.size() == runs_.capacity()) return false;
        close_run();
        runs_.push_back({&next, 0});
        newest_ = &next;
        return true;
    }
    ONTIC_INLINE void close_run() noexcept {
        if (newest_ != nullptr) runs_.back().stop = std::exchange(newest_, nullptr)->end();
    }
    Result<void> prepare(Channel& to);
    Error break_chain();

    HashTable index_;
    Channel* newest_ = nullptr; ///< That of the last run, while it can still grow.
    std::pmr::vector<Run> runs_;
    std::size_t next_run_ = 0;
    std::pmr::vector<Channel*> channels_;
    HashTable seen_;
    Liveness alive_;
    Result<void> outcome_;
    const Channel* overflowed_ = nullptr;
    bool dispatching_ = false;
};

} // namespace ontic::detail

#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <type_traits>
#include <utility>

// Callbacks that can be added and taken away at any time, even from inside one.

namespace ontic {

namespace detail {
struct Listener;
class Listeners;
} // namespace detail

/// Keeps a callback subscribed until it is destroyed, assigned to or told to `unsubscribe`. It may
/// outlive what it subscribed to.
class [[nodiscard("the callback is unsubscribed when this is destroyed; keep it, or call "
                  "detach()")]] Subscription {
public:
    Subscription() noexcept = default;
    Subscription(Subscription&& other) noexcept { take(std::exchange(other.listener_, nullptr)); }
    Subscription& operator=(Subscription&& other) noexcept;
    ~Subscription() { unsubscribe(); }

    explicit operator bool() const noexcept { return listener_ != nullptr; }

    /// The callback is not called again. If it is running, it is destroyed afterwards.
    void unsubscribe() noexcept;

    /// Leaves the callback subscribed for as long as its source lives, and its entity if it has
    /// one.
    void detach() noexcept;

private:
    friend class detail::Listeners;

    void take(detail::Listener* listener) noexcept;

    detail::Listener* listener_ = nullptr;
};

namespace detail {

struct Listener {
    static constexpr std::uint64_t cancelled = ~std::uint64_t{0};

    void (*call)(Listener& self, Entity entity, const void* value) = nullptr;
    /// Where the function has a member `drain(listener, first, work)`, calls that.
    std::byte* (*drain)(Listener& self, std::byte* first, void* work) = nullptr;
    /// Destroys the function. Once this is null, nothing more is needed of the function's library.
    void (*end)(Listener& self) noexcept = nullptr;
    std::size_t size = 0; ///< With the function.
    std::size_t alignment = 0;
    std::uint64_t from = 0; ///< It hears of nothing with a lower number.
    Listeners* list = nullptr;
    Subscription* handle = nullptr;
    Listener* previous = nullptr;
    Listener* next = nullptr;
    // For a subscriber to one entity; see targeted.hpp.
    std::uint64_t awake_since = 0;
    std::uint32_t earlier_periods = 0;
    bool recalled = false; ///< By the restore that is being followed.
};

/// Listeners in the order in which they were added. It must keep its address.
class Listeners {
public:
    /// `*calling`, if given, is the only listener that may be running. `emptied(*this)` is called
    /// when the last listener has gone, and may destroy the list.
    explicit Listeners(std::pmr::memory_resource* memory, Listener* const* calling = nullptr,
                       void (*emptied)(Listeners&) noexcept = nullptr) noexcept
        : memory_(memory), calling_(calling), emptied_(emptied) {}
    Listeners(const Listeners&) = delete;
    Listeners& operator=(const Listeners&) = delete;
    ~Listeners() { clear(); }

    /// `function` takes an `Entity` and a `const void*`. Throws what the allocator throws.
    template <class F>
    Subscription add(std::uint64_t from, F function, std::uint64_t awake_since = 0) {
        Guard unused{[this] { finish(nullptr); }}; // an empty list may have been made for it
        struct Held : Listener {
            explicit Held(F& source) : held(std::move(source)) {}
            F held;
        };
        Listener& listener = *std::pmr::polymorphic_allocator<>{memory_}.new_object<Held>(function);
        unused.dismiss();
        listener.size = sizeof(Held);
        listener.alignment = alignof(Held);
        // Sound: these are only ever given this very listener.
        listener.call = [](Listener& self, Entity entity, const void* value) {
            static_cast<Held&>(self).held(entity, value);
        };
        if constexpr (!std::is_trivially_destructible_v<F>) {
            listener.end = [](Listener& self) noexcept {
                std::destroy_at(std::addressof(static_cast<Held&>(self).held));
            };
        }
        if constexpr (requires { &F::drain; }) {
            listener.drain = [](Listener& self, std::byte* first, void* work) {
                return static_cast<Held&>(self).held.drain(self, first, work);
            };
        }
        listener.from = from;
        listener.awake_since = awake_since;
        return link(listener);
    }

    [[nodiscard]] bool empty() const noexcept { return first_ == nullptr; }

    [[nodiscard]] Listener* first() const noexcept { return first_; }

    /// While one lives, cancelled listeners stay in the list, so that it can be walked.
    class Walk {
    public:
        explicit Walk(Listeners& list) noexcept : list_(list) { ++list_.walks_; }
        Walk(const Walk&) = delete;
        Walk& operator=(const Walk&) = delete;
        ~Walk() {
            if (--list_.walks_ == 0 && list_.cancelled_) list_.sweep();
        }

    private:
        Listeners& list_;
    };

    void cancel(Listener& listener) noexcept;

    /// Destroys every listener without calling `emptied`. Precondition: there is no Walk.
    void clear() noexcept;

private:
    Subscription link(Listener& listener) noexcept;
    void unlink(Listener& listener) noexcept;
    void sweep() noexcept;
    /// Destroys a chain of unlinked listeners. Their destructors may use the list.
    void finish(Listener* chain) noexcept;

    Listener* first_ = nullptr;
    Listener* last_ = nullptr;
    std::pmr::memory_resource* memory_;
    Listener* const* calling_;
    void (*emptied_)(Listeners&) noexcept;
    std::uint32_t walks_ = 0;
    bool cancelled_ = false;
};

} // namespace detail

} // namespace ontic

#include <ontic/core/subscription.hpp>

namespace ontic {

void Subscription::take(detail::Listener* listener) noexcept {
    listener_ = listener;
    if (listener != nullptr) listener->handle = this;
}

Subscription& Subscription::operator=(Subscription&& other) noexcept {
    if (this != &other) {
        const Subscription old{std::move(*this)};
        take(std::exchange(other.listener_, nullptr));
    }
    return *this;
}

void Subscription::detach() noexcept {
    if (listener_ != nullptr) std::exchange(listener_, nullptr)->handle = nullptr;
}

void Subscription::unsubscribe() noexcept {
    detail::Listener* listener = listener_;
    detach();
    if (listener != nullptr) listener->list->cancel(*listener);
}

namespace detail {

Subscription Listeners::link(Listener& listener) noexcept {
    listener.list = this;
    listener.previous = std::exchange(last_, &listener);
    (listener.previous != nullptr ? listener.previous->next : first_) = &listener;
    Subscription handle;
    handle.take(&listener);
    return handle;
}

void Listeners::unlink(Listener& listener) noexcept {
    (listener.previous != nullptr ? listener.previous->next : first_) = listener.next;
    (listener.next != nullptr ? listener.next->previous : last_) = listener.previous;
    listener.next = nullptr;
}

void Listeners::cancel(Listener& listener) noexcept {
    if (walks_ != 0) {
        listener.from = Listener::cancelled;
        cancelled_ = true;
        // Its library may be unloaded before the walk ends.
        if (listener.end != nullptr && calling_ != nullptr && *calling_ != &listener)
            std::exchange(listener.end, nullptr)(listener);
    } else {
        unlink(listener);
        finish(&listener);
    }
}

void Listeners::sweep() noexcept {
    cancelled_ = false;
    Listener* chain = nullptr;
    for (Listener* next = first_; next != nullptr;) {
        Listener& listener = *std::exchange(next, next->next);
        if (listener.from != Listener::cancelled) continue;
        unlink(listener);
        listener.next = std::exchange(chain, &listener);
    }
    finish(chain);
}

void Listeners::finish(Listener* chain) noexcept {
    std::pmr::memory_resource* const memory = memory_;
    if (empty() && emptied_ != nullptr) emptied_(*this);
    while (chain != nullptr) {
        Listener* listener = std::exchange(chain, chain->next);
        if (listener->end != nullptr) listener->end(*listener);
        memory->deallocate(listener, listener->size, listener->alignment); // it starts its block
    }
}

void Listeners::clear() noexcept {
    const auto emptied = std::exchange(emptied_, nullptr);
    while (Listener* listener = first_) {
        if (listener->handle != nullptr) listener->handle->detach();
        unlink(*listener);
        finish(listener);
    }
    emptied_ = emptied;
}

} // namespace detail

} // namespace ontic

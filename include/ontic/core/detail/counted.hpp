#pragma once

#include <atomic>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace ontic::detail {

struct CountedHead {
    std::atomic<std::size_t> owners{1};
};

template <class T>
struct CountedBlock : CountedHead {
    template <class... Argument>
    explicit CountedBlock(Argument&&... arguments) : value(std::forward<Argument>(arguments)...) {}

    T value;
};

/// Shared ownership of a `T` on the global heap. A `std::shared_ptr` points at code in the library
/// that made it; this doesn't, so that library may be unloaded. In return, `T` must be complete
/// wherever one is destroyed or assigned to.
template <class T>
class Counted {
    using Block = CountedBlock<std::remove_const_t<T>>;

public:
    Counted() noexcept = default;
    Counted(std::nullptr_t) noexcept {} // NOLINT(google-explicit-constructor)
    Counted(const Counted& other) noexcept : Counted(other.head_) {}
    Counted(Counted&& other) noexcept : head_(std::exchange(other.head_, nullptr)) {}
    template <class Mutable>
        requires(!std::is_const_v<Mutable> && std::is_same_v<const Mutable, T>)
    // NOLINTNEXTLINE(google-explicit-constructor)
    Counted(const Counted<Mutable>& other) noexcept : Counted(other.head_) {}
    Counted& operator=(Counted other) noexcept {
        std::swap(head_, other.head_);
        return *this;
    }
    ~Counted() {
        if (head_ != nullptr && head_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1)
            delete block();
    }

    /// Throws what the allocator or the constructor throws.
    template <class... Argument>
    static Counted make(Argument&&... arguments) {
        Counted made;
        made.head_ = new Block(std::forward<Argument>(arguments)...);
        return made;
    }

    [[nodiscard]] T* get() const noexcept { return head_ != nullptr ? &block()->value : nullptr; }
    T& operator*() const noexcept { return block()->value; }
    T* operator->() const noexcept { return &block()->value; }
    explicit operator bool() const noexcept { return head_ != nullptr; }

    [[nodiscard]] std::size_t use_count() const noexcept {
        return head_ != nullptr ? head_->owners.load(std::memory_order_acquire) : 0;
    }

    /// Another owner, without const. No value is made const, so writing through it is sound.
    [[nodiscard]] Counted<std::remove_const_t<T>> writable() const noexcept {
        return Counted<std::remove_const_t<T>>{head_};
    }

    template <class Other>
    bool operator==(const Counted<Other>& other) const noexcept {
        return head_ == other.head_;
    }
    bool operator==(std::nullptr_t) const noexcept { return head_ == nullptr; }

private:
    template <class>
    friend class Counted;

    explicit Counted(CountedHead* head) noexcept : head_(head) {
        if (head_ != nullptr) head_->owners.fetch_add(1, std::memory_order_relaxed);
    }
    [[nodiscard]] Block* block() const noexcept {
        return static_cast<Block*>(head_); // Sound: `make` made it one.
    }

    CountedHead* head_ = nullptr;
};

} // namespace ontic::detail

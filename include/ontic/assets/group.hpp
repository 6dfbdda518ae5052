#pragma once

#include <ontic/assets/slot.hpp>

#include <atomic>
#include <condition_variable>
#include <coroutine>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Waiting for several loads, whatever their types.

namespace ontic {

/// Counts assets. One that has failed is done too.
struct LoadProgress {
    std::size_t done = 0;
    std::size_t total = 0;

    /// From 0 to 1.
    [[nodiscard]] float fraction() const noexcept {
        return total == 0 ? 1.F : static_cast<float>(done) / static_cast<float>(total);
    }
};

namespace detail {

/// How slots reach whoever waits for them: a flag to poll, a thread to wake, or a coroutine. It
/// takes no other lock while it holds its own.
class AssetSignal {
public:
    void raise() noexcept;
    /// Whether it was raised since the last call. If not, this is one load.
    [[nodiscard]] bool lower() noexcept {
        return raised_.load(std::memory_order_relaxed) && raised_.exchange(false);
    }
    /// Returns once it has been raised, and lowers it.
    void block();

    /// The parked coroutine resumes when each `hold` has had its `release`.
    void hold() noexcept { ++holds_; }
    void release();
    /// Ends the caller's own hold. False, with nothing parked, if that was the last.
    bool park(std::coroutine_handle<> coroutine) noexcept;
    /// Raises it, and resumes the coroutine whatever holds it. None parks afterwards.
    void call_off();
    /// The parked coroutine, if any, which is then no longer this one's to resume.
    std::coroutine_handle<> unpark() noexcept;

private:
    std::atomic<bool> raised_{false};
    std::atomic<bool> called_off_{false};
    std::atomic<std::size_t> holds_{0};
    std::mutex mutex_;
    std::condition_variable changed_;
    std::coroutine_handle<> parked_;
};

/// One field's asset. It doesn't count as a handle.
struct AssetUse {
    std::string place; ///< "Character.model"
    std::shared_ptr<AssetSlot> slot;
};
using AssetUses = std::vector<AssetUse>;

/// Lists every failure, under the code of the first.
Result<void> outcome_of(const AssetUses& uses);

/// The part of a `Loading` that doesn't depend on the kind.
class AssetGroup {
public:
    explicit AssetGroup(AssetUses uses) : uses_(std::move(uses)) {}

    [[nodiscard]] LoadProgress progress() const noexcept;
    [[nodiscard]] bool ready() const noexcept;
    /// `take` has been called, with or without success.
    [[nodiscard]] bool taken() const noexcept { return asked_; }

    void block();
    /// False if there is nothing left to wait for.
    bool park(std::coroutine_handle<> coroutine);
    void unpark() noexcept { signal_->unpark(); }

    /// The first to call either of these two owns the value, and is told so by success or true.
    /// Whoever cancels must `wake` afterwards.
    Result<void> take(std::string_view subject) noexcept;
    bool cancel() noexcept;
    void wake() { signal_->call_off(); }

    [[nodiscard]] Result<void> outcome() const { return outcome_of(uses_); }

private:
    enum class Phase : std::uint8_t { open, cancelled, taken };

    AssetUses uses_;
    std::atomic<Phase> phase_{Phase::open};
    std::atomic<bool> asked_{false};
    std::shared_ptr<AssetSignal> signal_ = std::make_shared<AssetSignal>();
};

} // namespace detail

} // namespace ontic

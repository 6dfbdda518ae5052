#pragma once

#include <ontic/core/detail/type_info.hpp>
#include <ontic/core/result.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// What the copies of one Asset share.
//
// A slot has two lifetimes. Its content lives while there is a handle, an AssetRef. The slot itself
// lives while there is a shared_ptr, so loaders and trackers can look at it without keeping the
// asset. Once the handles are gone there is never another, and whoever asks again gets a new slot.
//
//     loading -> ready        loading -> failed -> ready        any, with no handle -> unloaded
//
// Content is written before the state becomes `ready`, so any thread may publish it and reading
// takes no lock. Replacing it is two steps: `offer` on any thread, and `commit` while nobody reads.

namespace ontic {

enum class AssetState : std::uint8_t {
    unloaded, ///< The handle is empty, or knows only its path.
    loading,
    ready,
    failed,
};

namespace detail {

class AssetSignal;

/// A loader's own handle, of any type.
struct AssetContent {
    std::shared_ptr<const void> handle;
    const TypeInfo* type = nullptr;
    const void* (*view)(const void* handle) = nullptr; ///< Null unless it points to the asset type.
};

class AssetSlot {
public:
    AssetSlot(std::string path, AssetState state) noexcept
        : state_(state), path_(std::move(path)) {}

    [[nodiscard]] const std::string& path() const noexcept { return path_; }
    [[nodiscard]] AssetState state() const noexcept {
        return state_.load(std::memory_order_acquire);
    }
    [[nodiscard]] bool wanted() const noexcept { return handles_.load() != 0; }
    /// Its last handle went before it had ever been ready.
    [[nodiscard]] bool given_up() const noexcept {
        return state() == AssetState::unloaded && version_ == 0;
    }
    /// Why it failed, while that is its state.
    [[nodiscard]] std::optional<Error> error() const;

    /// These two require a handle and the state `ready`.
    [[nodiscard]] const AssetContent& content() const noexcept { return content_; }
    [[nodiscard]] std::uint32_t version() const noexcept { return version_; }

    /// Makes the slot ready. If it was already, keeps `content` for `commit` and gives true.
    bool offer(AssetContent content) noexcept;
    void commit() noexcept;
    /// Leaves a slot that is ready as it is.
    void fail(Error cause) noexcept;

    /// Raises `signal` at each change of state, up to `ready` or `unloaded`.
    void watch(const std::shared_ptr<AssetSignal>& signal);
    /// If the slot is loading, `signal`'s coroutine stays parked until `announce`.
    void hold_up(const std::shared_ptr<AssetSignal>& signal);
    [[nodiscard]] bool awaited() const noexcept;
    /// The loader calls this after the slot has stopped loading, where coroutines may run.
    void announce();

private:
    friend class AssetRef;

    void enter(AssetState state) noexcept;
    void abandon() noexcept;

    std::atomic<std::size_t> handles_{1};
    std::atomic<AssetState> state_;
    std::uint32_t version_ = 0;
    AssetContent content_;
    std::string path_;
    std::shared_ptr<AssetSlot> self_; ///< Held for the handles.

    mutable std::mutex mutex_;
    AssetContent offered_;
    std::optional<Error> error_;
    std::vector<std::weak_ptr<AssetSignal>> watchers_;
    std::vector<std::shared_ptr<AssetSignal>> held_up_;
};

/// An `Asset` without its type.
class AssetRef {
public:
    AssetRef() noexcept = default;
    /// The first handle to a new slot. The path is tidied, unless it is no valid one.
    AssetRef(std::string_view path, AssetState state);
    /// Another handle to `slot`, or an empty one if its last has gone.
    explicit AssetRef(AssetSlot& slot) noexcept;

    AssetRef(const AssetRef& other) noexcept : slot_(other.slot_) {
        if (slot_ != nullptr) slot_->handles_.fetch_add(1, std::memory_order_relaxed);
    }
    AssetRef(AssetRef&& other) noexcept : slot_(std::exchange(other.slot_, nullptr)) {}
    AssetRef& operator=(AssetRef other) noexcept {
        std::swap(slot_, other.slot_);
        return *this;
    }
    ~AssetRef() {
        if (slot_ != nullptr && slot_->handles_.fetch_sub(1, std::memory_order_acq_rel) == 1)
            slot_->abandon();
    }

    [[nodiscard]] AssetSlot* slot() const noexcept { return slot_; }
    /// Precondition: this isn't empty.
    [[nodiscard]] const std::shared_ptr<AssetSlot>& shared() const noexcept { return slot_->self_; }

    [[nodiscard]] AssetState state() const noexcept {
        return slot_ != nullptr ? slot_->state() : AssetState::unloaded;
    }
    [[nodiscard]] std::string_view path() const noexcept {
        return slot_ != nullptr ? std::string_view{slot_->path()} : std::string_view{};
    }

private:
    AssetSlot* slot_ = nullptr;
};

} // namespace detail

} // namespace ontic

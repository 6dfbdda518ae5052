#pragma once

#include <ontic/assets/detail/fields.hpp>
#include <ontic/assets/group.hpp>
#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/check.hpp>

#include <coroutine>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace ontic {

namespace detail {

template <class K>
struct KindInWaiting : AssetGroup {
    KindInWaiting(AssetUses uses, K&& kind)
        : AssetGroup(std::move(uses)), value(std::in_place, std::move(kind)) {}

    Result<K> result() {
        if (Result<void> mine = take(label_of<K>); !mine) return std::move(mine).error();
        const Guard release{[this] { drop(); }};
        if (Result<void> loaded = outcome(); !loaded) return std::move(loaded).error();
        return std::move(*value);
    }
    void drop() noexcept { value.reset(); }

    std::optional<K> value;
};

template <>
struct KindInWaiting<void> : AssetGroup {
    KindInWaiting(AssetUses uses, Result<void> start)
        : AssetGroup(std::move(uses)), started(std::move(start)) {}

    Result<void> result() {
        if (Result<void> mine = take("assets"); !mine) return mine;
        return started ? outcome() : started;
    }
    void drop() noexcept {}

    Result<void> started;
};

template <class K>
class LoadAwaiter {
public:
    explicit LoadAwaiter(std::shared_ptr<KindInWaiting<K>> state) noexcept
        : state_(std::move(state)) {}
    LoadAwaiter(const LoadAwaiter&) = delete;
    LoadAwaiter& operator=(const LoadAwaiter&) = delete;
    /// A coroutine that is destroyed while it waits is never resumed.
    ~LoadAwaiter() { state_->unpark(); }

    [[nodiscard]] bool await_ready() const noexcept { return state_->ready(); }
    bool await_suspend(std::coroutine_handle<> coroutine) { return state_->park(coroutine); }
    Result<K> await_resume() { return state_->result(); }

private:
    std::shared_ptr<KindInWaiting<K>> state_;
};

} // namespace detail

/// A `K` whose assets are on their way. Its result is taken once, by `poll`, `wait` or `co_await`,
/// when every asset is ready or has failed; the error then lists each failure. It may outlive the
/// loader, and destroying it cancels it.
///
/// One thread or coroutine at a time may wait. Any other may call `ready`, `progress` and `cancel`.
template <class K>
class [[nodiscard]] Loading {
public:
    explicit Loading(std::shared_ptr<detail::KindInWaiting<K>> state) noexcept
        : state_(std::move(state)) {}
    Loading(Loading&&) noexcept = default;
    Loading& operator=(Loading other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    ~Loading() { cancel(); }

    /// Whether `wait` would return at once.
    [[nodiscard]] bool ready() const { return state()->ready(); }
    [[nodiscard]] LoadProgress progress() const { return state()->progress(); }

    /// The result in the first call after it is there, and nothing before or since.
    [[nodiscard]] std::optional<Result<K>> poll() {
        if (state()->taken() || !state_->ready()) return std::nullopt;
        return state_->result();
    }

    /// Blocks. Don't call it on a thread that the loader needs in order to answer.
    Result<K> wait() {
        state()->block();
        return state_->result();
    }

    /// Resumes where the loader answers: for `FileLoader`, in its `poll`.
    detail::LoadAwaiter<K> operator co_await() { return detail::LoadAwaiter<K>{state()}; }

    /// Makes the result a `cancelled` error, unless it has been taken, and resumes a coroutine that
    /// awaits it. Loads that someone else has a handle to go on.
    void cancel() {
        const std::shared_ptr<detail::KindInWaiting<K>> held = state_; // a coroutine may own this
        if (!held || !held->cancel()) return;
        held->drop();
        held->wake();
    }

private:
    const std::shared_ptr<detail::KindInWaiting<K>>& state() const {
        ONTIC_CHECK(state_ != nullptr, "ontic: this Loading has been moved from");
        return state_;
    }

    std::shared_ptr<detail::KindInWaiting<K>> state_;
};

/// Starts all the loads of `kind` at once. Each handle is loaded from its own path, or else from
/// its field's `asset<>`. One that has neither, or is already loading or ready, is left as it is.
template <class K, class L>
Loading<K> load_with([[maybe_unused]] L& loader, [[maybe_unused]] K kind = {}) {
    if constexpr (detail::check_loads_kind<L, K>()) {
        detail::AssetUses uses = detail::start_assets(loader, kind, detail::FieldsOf<K>{});
        return Loading<K>{
            std::make_shared<detail::KindInWaiting<K>>(std::move(uses), std::move(kind))};
    } else {
        detail::bad_result_access(detail::ill_formed());
    }
}

} // namespace ontic

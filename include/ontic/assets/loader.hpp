#pragma once

#include <ontic/assets/asset.hpp>
#include <ontic/assets/slot.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/type/detail/lifetime.hpp>

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

// The contract between Ontic and an asset system.

namespace ontic {

namespace detail {

/// What the copies of one request share.
class AssetTicket {
public:
    /// Hands the loader a request that holds the ticket.
    using Ask = Result<void> (*)(void* loader, const std::shared_ptr<AssetTicket>& ticket);

    /// Checks the path and asks for it. A failure is in the handle.
    static AssetRef start(std::string_view path, void* loader, Ask ask);

    explicit AssetTicket(std::shared_ptr<AssetSlot> slot) noexcept : slot_(std::move(slot)) {}
    AssetTicket(const AssetTicket&) = delete;
    AssetTicket& operator=(const AssetTicket&) = delete;
    ~AssetTicket();

    [[nodiscard]] const std::shared_ptr<AssetSlot>& slot() const noexcept { return slot_; }

    void finish(AssetContent content);
    void fail(Error cause);

    /// The loader takes over the slot, and will settle it without the ticket.
    void hand_over() noexcept;
    /// Gives the asker `existing` in place of the slot. False once the asker has had its answer.
    bool redirect(AssetRef& existing) noexcept;

private:
    std::shared_ptr<AssetSlot> slot_;
    std::mutex mutex_;
    AssetRef redirected_;
    bool answered_ = false;
    bool handed_over_ = false;
};

template <class H, class T>
concept PointsTo = requires(const H& handle) {
    requires std::is_lvalue_reference_v<decltype(*handle)>;
    requires std::is_convertible_v<decltype(std::addressof(*handle)), const T*>;
};

template <class T, class H>
AssetContent asset_content(H handle) {
    AssetContent content{std::make_shared<H>(std::move(handle)), &type_info_of<H>};
    if constexpr (PointsTo<H, T>) {
        content.view = [](const void* held) -> const void* {
            // Sound: it is the H that was stored above.
            const T* value = std::addressof(**static_cast<const H*>(held));
            return value;
        };
    }
    return content;
}

struct RequestAccess {
    template <class Request>
    static Request make(std::shared_ptr<AssetTicket> ticket) noexcept {
        return Request{std::move(ticket)};
    }
    template <class Request>
    static AssetTicket& ticket(const Request& request) noexcept {
        return *request.ticket_;
    }
};

} // namespace detail

/// Asks a loader for one `T`, which it answers with its own handle, an `H`: at once or later, on
/// any thread, whatever has become of the asker. Copies stand for the same request, so a callback
/// can hold one. If the last goes unanswered, the load fails as `cancelled`.
///
/// A coroutine that awaits the asset resumes inside the call that answers.
template <class T, class H = std::shared_ptr<const T>>
class AssetRequest {
public:
    /// Relative, with forward slashes and no `..`.
    [[nodiscard]] const std::string& path() const noexcept { return ticket_->slot()->path(); }

    /// Nobody wants the asset any more, so the loader may drop the request.
    [[nodiscard]] bool cancelled() const noexcept { return !ticket_->slot()->wanted(); }

    /// Makes the asset ready, even after `fail`. A null pointer to a `T` is a failure. Calling it
    /// again is a reload, during which no other thread may read the asset.
    void finish(H handle) const {
        if constexpr (detail::PointsTo<H, T> && std::is_constructible_v<bool, const H&>) {
            if (!static_cast<bool>(std::as_const(handle)))
                return fail({ErrorCode::io, "the loader gave an empty handle"});
        }
        ticket_->finish(detail::asset_content<T>(std::move(handle)));
    }

    /// Give only the cause: Ontic adds the kind, the field and the path. An asset that is ready
    /// stays so.
    void fail(Error cause) const { ticket_->fail(std::move(cause)); }

private:
    friend struct detail::RequestAccess;

    explicit AssetRequest(std::shared_ptr<detail::AssetTicket> ticket) noexcept
        : ticket_(std::move(ticket)) {}

    std::shared_ptr<detail::AssetTicket> ticket_;
};

namespace detail {

template <class T, class H, class L>
H handle_taken_by(void (L::*)(AssetRequest<T, H>));
template <class T, class H, class L>
H handle_taken_by(void (L::*)(AssetRequest<T, H>) const);
template <class T, class H>
H handle_taken_by(void (*)(AssetRequest<T, H>));
template <class T, class H, class L>
H handle_taken_by(void (L::*)(const AssetRequest<T, H>&));
template <class T, class H, class L>
H handle_taken_by(void (L::*)(const AssetRequest<T, H>&) const);
template <class T, class H>
H handle_taken_by(void (*)(const AssetRequest<T, H>&));

template <class L, class T>
concept NamesHandle = requires { typename L::template Handle<T>; };

template <class L, class T>
struct HandleFor {};
template <class L, class T>
    requires NamesHandle<L, T>
struct HandleFor<L, T> : std::type_identity<typename L::template Handle<T>> {};
template <class L, class T>
    requires(!NamesHandle<L, T>) && requires { detail::handle_taken_by<T>(&L::load); }
struct HandleFor<L, T> : std::type_identity<decltype(detail::handle_taken_by<T>(&L::load))> {};

template <class L, class T>
concept Loads = requires(L& loader, AssetRequest<T, typename HandleFor<L, T>::type> request) {
    loader.load(std::move(request));
};

} // namespace detail

/// The handle type in which the loader `L` provides a `T`.
template <class L, class T>
using AssetHandle = typename detail::HandleFor<L, T>::type;

/// `L` has `void load(AssetRequest<T, H>)` for each of these asset types, where `H` is its own
/// handle. If its `load` is a template, it also says `template <class T> using Handle = ...`.
template <class L, class T, class... More>
concept AssetLoader = detail::Loads<L, T> && (detail::Loads<L, More> && ...);

namespace detail {

/// Whether `L` loads a `T`. If not, this also says so to the programmer.
template <class L, class T, class... Concerning>
constexpr bool check_loads() noexcept {
    constexpr bool loads = Loads<L, T>; // not the concept, whose failure GCC explains at length
    static_assert(loads, "ontic: this loader lacks one of the asset types; give it "
                         "load(ontic::AssetRequest<T, Handle>), or for FileLoader, "
                         "specialise ontic::AssetDecoder<T>");
    return loads;
}

/// An `AssetTicket::Ask`, whose `loader` is an `L`.
template <class L, class T>
Result<void> ask_loader(void* loader, const std::shared_ptr<AssetTicket>& ticket) {
    return catch_all([&] {
        using Request = AssetRequest<T, AssetHandle<L, T>>;
        return static_cast<L*>(loader)->load(RequestAccess::make<Request>(ticket));
    });
}

} // namespace detail

/// Starts loading one asset, outside any kind.
template <class T, class L>
[[nodiscard]] Asset<T> load_asset([[maybe_unused]] L& loader,
                                  [[maybe_unused]] std::string_view path) {
    Asset<T> handle;
    if constexpr (detail::check_loads<L, T>()) {
        detail::AssetAccess::reference(handle) =
            detail::AssetTicket::start(path, detail::address_of(loader), &detail::ask_loader<L, T>);
    }
    return handle;
}

} // namespace ontic

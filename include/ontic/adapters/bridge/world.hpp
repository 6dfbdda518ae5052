#pragma once

#include <ontic/adapters/bridge/connection.hpp>
#include <ontic/adapters/bridge/mirrors.hpp>
#include <ontic/backend/deferral.hpp>
#include <ontic/core/check.hpp>
#include <ontic/core/guard.hpp>

#include <utility>

namespace ontic::bridge {

template <class Engine, class F>
Result<void> borrow(Handle* handle, F&& function) noexcept;

/// A world of an ECS that is written in Rust, as a backend. Its id type is `Entity`, with the bits
/// of the engine's own entity. It can't be moved.
template <class Engine>
class World {
public:
    /// An empty world without bindings.
    World() : World(Engine::create()) {}

    /// Takes over a world from Rust's `Bridge::give`.
    explicit World(Handle* given) : World(checked(given), true) {}

    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() = default;

    /// For a Rust function that passes it to `Bridge::visit`. Not in a query.
    [[nodiscard]] Handle* handle() {
        ONTIC_CHECK(!detail::Deferral<World>::active(*this),
                    "ontic: Rust can't be given the world while a query runs on it");
        return connection_.handle();
    }

    /// The first component that hasn't matched its Rust type. Storing such a one fails, and
    /// everything else takes it to be absent.
    [[nodiscard]] Result<void> status() const { return connection_.status(); }

    /// Compares these components with their Rust types now, and not on their first use.
    Result<void> check(const Mirrors<Engine>& mirrors) {
        for (const detail::ForeignType* type : mirrors.types_) {
            if (const Result<void>& fault = connection_.column(*type).fault; !fault) return fault;
        }
        return {};
    }

private:
    friend struct Adapter<World>;
    template <class, class F>
    friend Result<void> borrow(Handle*, F&&) noexcept;

    World(Handle* handle, bool owns) : connection_(handle, owns) { handle->guest = this; }

    static Handle* checked(Handle* given) {
        const Result<void> fits = detail::Connection::check(given, Engine::name);
        ONTIC_CHECK(fits, fits.error().message().c_str());
        ONTIC_CHECK(given->guest == nullptr, "ontic: this Rust world has an owner already");
        return given;
    }

    detail::Connection connection_;
};

/// See `bevy::borrow`.
template <class Engine, class F>
Result<void> borrow(Handle* handle, F&& function) noexcept {
    using Backend = World<Engine>;
    Result<void> done = detail::catch_all([&]() -> Result<void> {
        if (Result<void> fits = detail::Connection::check(handle, Engine::name); !fits) return fits;
        // The casts are sound because only a backend of this engine is ever put there.
        if (handle->guest == nullptr) {
            handle->guest = new Backend{handle, false};
            handle->release_guest = [](void* guest) noexcept {
                delete static_cast<Backend*>(guest);
            };
        }
        Backend& world = *static_cast<Backend*>(handle->guest);
        const Result<void> ran = detail::as_result([&] { return function(world); });
        return ran ? world.status() : ran;
    });
    if (!done && handle != nullptr)
        handle->api->report(handle, detail::abi::slice_of(done.error().message()));
    return done;
}

} // namespace ontic::bridge

#pragma once

#include <ontic/adapters/bridge/connection.hpp>
#include <ontic/adapters/bridge/mirrors.hpp>
#include <ontic/core/check.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/detail/deferral.hpp>

#include <memory>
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
    explicit World(Handle* given) : World(checked(given), Attached{}) {}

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

    /// Compares these components with their Rust types, and tells the engine of those that have
    /// none, now and not on their first use.
    Result<void> check(const Mirrors<Engine>& mirrors) {
        for (const detail::ForeignType* type : mirrors.types_) {
            if (auto known = connection_.column_to_store(*type); !known) return known.error();
        }
        return {};
    }

private:
    friend struct Adapter<World>;
    template <class, class F>
    friend Result<void> borrow(Handle*, F&&) noexcept;

    struct Attached {};
    World(Handle* handle, Attached /*tag*/) : connection_(handle) { handle->guest = this; }

    /// The backend of a lent world, which lasts until Rust has released it and dropped every box.
    static void lodge(Handle* handle) {
        auto place = std::make_shared<std::unique_ptr<World>>();
        place->reset(new World{handle, Attached{}});
        (*place)->connection_.lent_backend = place;
        handle->release_guest = [](void* guest) noexcept {
            const auto last = std::move(static_cast<World*>(guest)->connection_.lent_backend);
        };
    }

    static Handle* checked(Handle* given) {
        const Result<void> fits = detail::Connection::check(given, Engine::name);
        ONTIC_CHECK(fits, fits.error().message().c_str());
        ONTIC_CHECK(given->given && given->guest == nullptr,
                    "ontic: this Rust world has an owner already; a lent one goes to borrow");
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
        if (handle->guest == nullptr && handle->given)
            return Error{
                ErrorCode::invalid_argument,
                "ontic: this world was given, and not lent; pass it to World's constructor"};
        if (handle->guest == nullptr) Backend::lodge(handle);
        Backend& world = *static_cast<Backend*>(handle->guest); // Sound: the engine is the same.
        const Result<void> ran = detail::as_result([&] { return function(world); });
        return ran ? world.status() : ran;
    });
    if (!done && handle != nullptr)
        handle->api->report(handle, detail::abi::slice_of(done.error().message()));
    return done;
}

} // namespace ontic::bridge

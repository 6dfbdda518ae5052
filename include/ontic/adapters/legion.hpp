#pragma once

#include <ontic/adapters/bridge/adapter.hpp>

#include <string_view>
#include <utility>

// Makes a legion World a backend, through the crate ontic-legion. Each name here does what the
// same one in bevy.hpp does. See docs/rust.md.

extern "C" ontic::bridge::Handle* ontic_legion_create();

namespace ontic {

namespace legion {
template <class C>
struct Conversion {};
} // namespace legion

namespace detail {

struct Legion {
    static constexpr std::string_view name = "Legion";
    static constexpr std::string_view crate = "ontic_legion";
    static constexpr bool derives_component = false;
    template <class C>
    static constexpr bool clones = false;
    template <class C>
    using Conversion = legion::Conversion<C>;
    static bridge::Handle* create() { return ontic_legion_create(); }
};

} // namespace detail

namespace legion {

using Handle = bridge::Handle;
using World = bridge::World<detail::Legion>;
using Mirrors = bridge::Mirrors<detail::Legion>;

template <class F>
Result<void> borrow(Handle* handle, F&& function) noexcept {
    return bridge::borrow<detail::Legion>(handle, std::forward<F>(function));
}

} // namespace legion

namespace detail {
List<legion::World> known_backend(BackendSlot<4>*, const void*);
} // namespace detail

} // namespace ontic

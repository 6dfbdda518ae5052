#pragma once

#include <ontic/adapters/bridge/adapter.hpp>
#include <ontic/type/detail/copyable.hpp>

#include <string_view>
#include <utility>

// Makes a bevy_ecs World a backend, through the crate ontic-bevy. See docs/rust.md.

extern "C" ontic::bridge::Handle* ontic_bevy_create();

namespace ontic {

namespace bevy {

/// Specialise this, before the component's first use, to store a `C` as another type:
///
///     using Native = ontic::bevy::Transform;   // or a struct whose name a Rust type is bound to
///     static C read(const Native&);
///     static void write(const C&, Native&);    // given the entity's value, or else the default
///
/// The Rust type needs the same fields as `Native`, in any layout.
template <class C>
struct Conversion {};

/// Whether Bevy's entity cloner may copy a `T`. A class claims to be copyable even if it holds a
/// `std::vector<std::unique_ptr<U>>`, so this is false where Ontic can't see all of its members.
/// Specialise it for such a class, before the component's first use.
template <class T>
inline constexpr bool copyable = detail::copyable<T>;

/// Stands for Bevy's own `Transform` in a conversion.
struct Transform {
    struct Vector {
        float x, y, z;
    };
    struct Quaternion {
        float x, y, z, w;
    };

    Vector translation = {0, 0, 0};
    Quaternion rotation = {0, 0, 0, 1};
    Vector scale = {1, 1, 1};

    static constexpr auto ontic_attributes = attributes(name<"bevy::Transform">);
};

/// So that it can be a kind's field as it is.
template <>
struct Conversion<Transform> {
    using Native = Transform;
    static Transform read(const Transform& native) noexcept { return native; }
    static void write(const Transform& value, Transform& native) noexcept { native = value; }
};

template <>
struct Conversion<Parent> {
    struct Native {
        Entity parent;
        static constexpr auto ontic_attributes = attributes(name<"bevy::ChildOf">);
    };
    static Parent read(const Native& link) noexcept {
        return detail::ParentAccess::link_to(link.parent);
    }
};

} // namespace bevy

namespace detail {

struct Bevy {
    static constexpr std::string_view name = "Bevy";
    static constexpr std::string_view crate = "ontic_bevy";
    static constexpr bool derives_component = true;
    template <class C>
    static constexpr bool clones = bevy::copyable<typename ComponentTraits<C>::Value>;
    template <class C>
    using Conversion = bevy::Conversion<C>;
    static bridge::Handle* create() { return ontic_bevy_create(); }
};

} // namespace detail

namespace bevy {

using Handle = bridge::Handle;
using World = bridge::World<detail::Bevy>;
using Mirrors = bridge::Mirrors<detail::Bevy>;

/// Calls `function(World&)` on the world that Rust is lending; it may return a `Result`. That
/// error, an exception or a binding that doesn't match is the result, here and of Rust's `lend`.
///
/// Every loan of one world gives the same backend, with its resources, so a `Schedule` can be kept
/// between them. Outside a loan it has no entities and refuses changes. No pointer to a component,
/// and no running query, may outlast the call.
template <class F>
Result<void> borrow(Handle* handle, F&& function) noexcept {
    return bridge::borrow<detail::Bevy>(handle, std::forward<F>(function));
}

} // namespace bevy

namespace detail {
List<bevy::World> known_backend(BackendSlot<3>*, const void*);
} // namespace detail

} // namespace ontic

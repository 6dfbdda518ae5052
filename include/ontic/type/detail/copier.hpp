#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/type_info.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/type/detail/own_resources.hpp>

#include <cstddef>
#include <cstring>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

namespace ontic::detail {

/// How compiled code copies the values of one type. The functions are null for a plain type, which
/// needs none, and for one whose copy nobody has asked for.
struct Copier {
    [[nodiscard]] bool can_copy() const noexcept { return plain || construct != nullptr; }

    /// What a save or a snapshot would lose by passing over one of Ontic's own resources, or null.
    [[nodiscard]] const char* loss(const void* value) const noexcept {
        return unsaved_state != nullptr ? unsaved_state(value) : nullptr;
    }

    /// Makes a copy in raw memory.
    void copy(void* to, const void* from) const {
        if (plain) {
            std::memcpy(to, from, size);
        } else {
            construct(to, from);
        }
    }

    const TypeInfo* type;
    std::string_view label;
    std::size_t size;
    std::size_t alignment;
    bool plain;     ///< Copying its bytes copies it.
    bool transient; ///< The type has that attribute.
    bool own;       ///< See `is_own_resource`.
    /// Some of those can come to hold state of the game. This then says which, and what to do.
    const char* (*unsaved_state)(const void* value) noexcept;
    void (*construct)(void* to, const void* from) = nullptr;
    void (*assign)(void* to, const void* from) = nullptr;       ///< Null if it has no assignment.
    void (*overwrite)(void* to, void* from) noexcept = nullptr; ///< By moving; null if that throws.
    void (*destroy)(void* value) noexcept = nullptr;
};

template <class T>
constexpr decltype(Copier::unsaved_state) unsaved_state_of() noexcept {
    if constexpr (is_own_resource(type_name<T>) && requires { &T::unsaved_state; }) {
        // Sound: a Copier is given only values of its own type.
        return [](const void* value) noexcept {
            return static_cast<const T*>(value)->unsaved_state();
        };
    } else {
        return nullptr;
    }
}

/// Instantiates none of the type's code, so it can be had for any type that is stored.
template <class T>
inline constexpr Copier byte_copier = {
    &type_info_of<T>,
    component_label<T>,
    sizeof(T),
    alignof(T),
    std::is_trivially_copyable_v<T>&& std::is_trivially_move_constructible_v<T>,
    is_marked<TransientTag, T>,
    is_own_resource(type_name<T>),
    unsaved_state_of<T>()};

/// Precondition: `T` can be copied, and if `Assignable` also by assignment.
template <class T, bool Assignable>
constexpr Copier make_copier() noexcept {
    Copier made = byte_copier<T>;
    // The casts are sound because a Copier is given only values of its own type.
    made.construct = [](void* to, const void* from) { ::new (to) T(*static_cast<const T*>(from)); };
    made.destroy = [](void* value) noexcept { static_cast<T*>(value)->~T(); };
    if constexpr (Assignable) {
        made.assign = [](void* to, const void* from) {
            *static_cast<T*>(to) = *static_cast<const T*>(from);
        };
    }
    if constexpr (std::is_nothrow_move_assignable_v<T>) {
        made.overwrite = [](void* to, void* from) noexcept {
            *static_cast<T*>(to) = std::move(*static_cast<T*>(from));
        };
    } else if constexpr (std::is_nothrow_move_constructible_v<T>) {
        made.overwrite = [](void* to, void* from) noexcept {
            static_cast<T*>(to)->~T();
            ::new (to) T(std::move(*static_cast<T*>(from)));
        };
    }
    return made;
}

} // namespace ontic::detail

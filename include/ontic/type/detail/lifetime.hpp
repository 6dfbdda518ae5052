#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/traits.hpp>
#include <ontic/core/detail/type_info.hpp>
#include <ontic/type/attributes.hpp>
#include <ontic/type/detail/own_resources.hpp>

#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

// How compiled code makes, copies, moves and destroys the values of one type. Every Type starts
// with a Lifetime. One that stands alone has only the functions that its user needs, so storing a
// value neither describes its type nor instantiates a copy.
//
// A `place` is raw memory for a value. A function that is given a `from` moves out of it.

namespace ontic {

class Type;

namespace detail {

/// A function of a type's values. That of a type that was built at run time is also given the Type.
template <class Signature>
class TypeFunction;
template <class R, class... A>
class TypeFunction<R(A...)> {
public:
    constexpr TypeFunction() noexcept = default;
    constexpr TypeFunction(R (*function)(A..., const Type*), const Type* built = nullptr) noexcept
        : function_(function), built_(built) {}

    ONTIC_INLINE R operator()(A... arguments) const { return function_(arguments..., built_); }
    ONTIC_INLINE bool operator==(std::nullptr_t) const noexcept { return function_ == nullptr; }

private:
    R (*function_)(A..., const Type*) = nullptr;
    const Type* built_ = nullptr;
};

struct Lifetime {
    [[nodiscard]] constexpr std::size_t size() const noexcept { return byte_size; }
    [[nodiscard]] constexpr std::size_t alignment() const noexcept { return byte_alignment; }

    /// What a save or a snapshot would lose by passing over one of Ontic's own resources, or null.
    [[nodiscard]] const char* loss(const void* value) const noexcept {
        return unsaved_state != nullptr ? unsaved_state(value) : nullptr;
    }

    const TypeInfo* identity = nullptr;
    std::string_view label = {}; ///< How messages name the type.
    std::size_t byte_size = 0;
    std::size_t byte_alignment = 1;
    bool plain = false;
    bool empty = false;
    bool nothrow_assign = false;
    bool transient = false; ///< The type has that attribute.
    bool own = false;       ///< See `is_own_resource`.
    /// Some of those can come to hold state of the game. This then says which, and what to do.
    const char* (*unsaved_state)(const void* value) noexcept = nullptr;
    const Type* built = nullptr; ///< The whole Type, if that was built at run time.

    // Each is null if the type can't do it, or nobody has asked for it.
    TypeFunction<void(void* place, std::size_t count)> construct = {};
    TypeFunction<void(void* place, const void* value)> copy = {};
    TypeFunction<void(void* value, const void* other)> copy_assign = {};
    TypeFunction<void(void* place, void* from)> move = {};
    TypeFunction<void(void* value, void* from)> assign = {};
    /// Moves the value and ends the old one. Null if moving may throw.
    TypeFunction<void(void* place, void* from)> relocate = {};
    /// Null if there is nothing to do.
    TypeFunction<void(void* value)> destroy = {};
};

/// Sound wherever it is used: a type's functions are given only values of that type.
template <class T>
T& as(void* value) noexcept {
    return *static_cast<T*>(value);
}
template <class T>
const T& as(const void* value) noexcept {
    return *static_cast<const T*>(value);
}

/// A const member is written too, while its owner is being built.
template <class T>
void* address_of(T& value) noexcept {
    return const_cast<std::remove_cv_t<T>*>(std::addressof(value));
}

/// Lets a C array be built and moved like any value.
template <class T>
struct Wrapped {
    T value;
};
template <class T>
using Whole = std::conditional_t<std::is_array_v<T>, Wrapped<T>, T>;

/// Copying its bytes copies it.
template <class T>
inline constexpr bool is_plain = TriviallyCopyable<T> && TriviallyMovable<Whole<T>>;

/// All plain types of one size share these.
template <std::size_t Size, class From>
void copy_bytes(void* to, From* from, const Type* /*built*/) noexcept {
    std::memcpy(to, from, Size);
}

template <class T>
struct LifetimeFunctions {
    static void construct(void* place, std::size_t count, const Type* /*built*/) {
        T* const first = static_cast<T*>(place);
        if constexpr (std::is_nothrow_default_constructible_v<T>) {
            for (std::size_t i = 0; i != count; ++i) ::new (static_cast<void*>(first + i)) T();
        } else {
            std::uninitialized_value_construct_n(first, count);
        }
    }
    static void copy(void* place, const void* value, const Type* /*built*/) {
        ::new (place) T(*static_cast<const T*>(value));
    }
    static void copy_assign(void* value, const void* other, const Type* /*built*/) {
        *static_cast<T*>(value) = *static_cast<const T*>(other);
    }
    static void move(void* place, void* from, const Type* /*built*/) {
        ::new (place) T(static_cast<T&&>(*static_cast<T*>(from)));
    }
    static void assign(void* value, void* from, const Type* /*built*/) {
        *static_cast<T*>(value) = static_cast<T&&>(*static_cast<T*>(from));
    }
    /// If this threw, the value would be destroyed twice.
    static void rebuild(void* value, void* from, const Type* /*built*/) noexcept {
        static_cast<T*>(value)->~T();
        move(value, from, nullptr);
    }
    static void relocate(void* place, void* from, const Type* /*built*/) noexcept {
        ::new (place) T(static_cast<T&&>(*static_cast<T*>(from)));
        static_cast<T*>(from)->~T();
    }
    static void destroy(void* value, const Type* /*built*/) noexcept {
        static_cast<T*>(value)->~T();
    }
    static const char* unsaved_state(const void* value) noexcept {
        return static_cast<const T*>(value)->unsaved_state();
    }
};

/// The layers above specialise this for a wrapper that goes by another name than its own.
template <class T>
struct Labelling {
    static constexpr std::string_view label = label_of<T>;
    static constexpr bool transient = type_has<TransientTag, T>;
};

/// The functions that a Lifetime is asked for. A plain type can always be copied and moved. Whoever
/// asks for a copy has made sure that it compiles; see copyable.hpp.
struct Wanted {
    bool construct = false;
    bool copy = false;
    bool copy_assign = false;
    bool move = false;
    bool assign = false;
    bool relocate = false;
    bool destroy = true;
};

template <class T, Wanted Asked>
constexpr Lifetime make_lifetime() noexcept {
    using Object = Whole<T>;
    using Functions = LifetimeFunctions<Object>;
    Lifetime made = {&type_info_of<T>, Labelling<T>::label, sizeof(T), alignof(T)};
    made.empty = std::is_empty_v<T>;
    made.transient = Labelling<T>::transient;
    if constexpr (is_own_resource(type_name<T>)) {
        made.own = true;
        if constexpr (requires { &T::unsaved_state; })
            made.unsaved_state = &Functions::unsaved_state;
    }
    if constexpr (is_plain<T>) {
        made.plain = true;
        made.copy = &copy_bytes<sizeof(T), const void>;
        made.move = made.relocate = &copy_bytes<sizeof(T), void>;
    } else {
        if constexpr (Asked.copy) made.copy = &Functions::copy;
        if constexpr (Asked.copy_assign) made.copy_assign = &Functions::copy_assign;
        if constexpr (Asked.move) {
            if constexpr (Movable<Object>) made.move = &Functions::move;
        }
        if constexpr (Asked.relocate) {
            if constexpr (NothrowMovable<Object>) made.relocate = &Functions::relocate;
        }
        if constexpr (Asked.destroy && !std::is_trivially_destructible_v<Object> &&
                      std::is_destructible_v<Object> && !std::is_abstract_v<Object>)
            made.destroy = &Functions::destroy;
    }
    if constexpr (Asked.construct) {
        if constexpr (std::is_default_constructible_v<Object>)
            made.construct = &Functions::construct;
    }
    // Not by its bytes: the padding of a member may hold its neighbour.
    if constexpr (Asked.assign) {
        constexpr bool rebuilds = NothrowMovable<Object>;
        made.nothrow_assign = std::is_nothrow_move_assignable_v<Object> || rebuilds;
        if constexpr (std::is_nothrow_move_assignable_v<Object> ||
                      (MoveAssignable<Object> && !rebuilds)) {
            made.assign = &Functions::assign;
        } else if constexpr (Movable<Object>) {
            made.assign = &Functions::rebuild;
        }
    }
    return made;
}

template <class T, Wanted Asked = Wanted{}>
inline constexpr Lifetime lifetime_of = make_lifetime<T, Asked>();

/// Whoever keeps a value keeps this with it. It owns nothing for a C++ type.
[[nodiscard]] std::shared_ptr<const Type> keep_alive(const Lifetime& lifetime) noexcept;

} // namespace detail

} // namespace ontic

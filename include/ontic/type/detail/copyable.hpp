#pragma once

#include <ontic/type/detail/sorts.hpp>

#include <cstdint>
#include <type_traits>

// Whether a copy is known to compile. A container claims to be copyable whatever its elements are,
// and so does any class that holds one, so this asks all that can be seen inside.

namespace ontic::detail {

/// How far a class that may have a copy of its own, or members that can't be seen, is believed.
enum class Trust : std::uint8_t {
    none,
    listed, ///< Only one that shows or lists all of its members.
    unless_seen,
    all
};

/// `Claims` is std::is_copy_constructible or its like.
template <template <class> class Claims, template <class> class Surely, Trust Given>
struct CanCopy {
    template <class T>
    static constexpr Verdict of() noexcept {
        if constexpr (std::is_array_v<T>) {
            return Verdict::look_inside;
        } else if constexpr (Surely<T>::value || !Claims<T>::value) {
            return Surely<T>::value ? Verdict::yes : Verdict::no;
        } else if constexpr (from_std<T> ||
                             (PlainStruct<T> && OwnRecord<T> && !type_has<MembersTag, T>)) {
            return Verdict::look_inside;
        } else if constexpr (Given == Trust::listed) {
            constexpr bool shown = Record<T> && !CompilerCounted<T> && !leaves_rest<T>();
            return shown ? Verdict::look_inside : Verdict::no;
        } else {
            return Given == Trust::none  ? Verdict::no
                   : Given == Trust::all ? Verdict::yes
                                         : Verdict::look_inside;
        }
    }
};

/// A share can be edited only as a copy, so it is believed.
template <class T, Trust Given = (type_has<ShareTag, T> ? Trust::unless_seen : Trust::none)>
inline constexpr bool copyable =
    holds_throughout<CanCopy<std::is_copy_constructible, std::is_nothrow_copy_constructible, Given>,
                     T>();

template <class T, Trust Given>
inline constexpr bool copy_assignable =
    holds_throughout<CanCopy<std::is_copy_assignable, std::is_nothrow_copy_assignable, Given>, T>();

} // namespace ontic::detail

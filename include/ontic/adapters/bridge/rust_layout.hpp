#pragma once

#include <ontic/core/detail/type_info.hpp>
#include <ontic/type/detail/value.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// A type's layout in the terms that Rust has, from which its mirror is written and checked.

namespace ontic::detail {

struct RustLayout {
    enum class Sort : std::uint8_t { scalar, text, opaque, array, record };

    Sort sort = Sort::opaque;
    std::string_view name; ///< A scalar's in Rust, or a record's in C++.
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::vector<RustLayout> members; ///< A record's by offset, or an array's one type of element.
    std::string_view field;          ///< As a member of a record.
    std::size_t offset = 0;          ///< Likewise.
    const TypeInfo* type = nullptr;  ///< A record's.
    bool trivial = true;             ///< It can be copied as bytes.

    /// For a type that is compared as a whole, its name in Rust; otherwise empty.
    [[nodiscard]] std::string leaf_name() const;

    /// Makes a record opaque if `repr(C)` can't lay its members out so, or they are `listed` and
    /// leave bytes over, which may be members that aren't.
    void settle(bool listed);
};

template <class T>
constexpr std::string_view rust_scalar() noexcept {
    if constexpr (std::is_enum_v<T>) {
        return rust_scalar<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return "bool";
    } else if constexpr (std::is_same_v<T, Entity>) {
        return "EntityRef";
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return sizeof(T) == 4 ? "f32" : "f64";
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        constexpr std::string_view names[][2] = {
            {"u8", "i8"}, {"u16", "i16"}, {"u32", "i32"}, {"u64", "i64"}};
        constexpr bool has_sign =
            std::is_signed_v<T> && !std::is_same_v<T, char>; // on any platform
        return names[sizeof(T) == 8 ? 3 : sizeof(T) / 2][has_sign ? 1 : 0];
    } else {
        return {};
    }
}

template <class T>
struct ElementOf : std::type_identity<void> {};
template <class T, std::size_t N>
struct ElementOf<T[N]> : std::type_identity<T> {};
template <class T, std::size_t N>
    requires(N != 0)
struct ElementOf<std::array<T, N>> : std::type_identity<T> {};

template <class T>
RustLayout rust_layout_of() {
    using Element = std::remove_cv_t<typename ElementOf<T>::type>;
    RustLayout layout;
    layout.size = sizeof(T);
    layout.alignment = alignof(T);
    layout.trivial = std::is_trivially_copyable_v<T>;
    if constexpr (!rust_scalar<T>().empty()) {
        layout.sort = RustLayout::Sort::scalar;
        layout.name = rust_scalar<T>();
    } else if constexpr (std::is_same_v<T, std::string>) {
        layout.sort = RustLayout::Sort::text;
    } else if constexpr (!std::is_void_v<Element>) {
        layout.sort = RustLayout::Sort::array;
        layout.members.push_back(rust_layout_of<Element>());
    } else if constexpr (std::is_class_v<T>) {
        if constexpr (Record<T> && !CompilerCounted<T>) {
            layout.sort = RustLayout::Sort::record;
            layout.name = label_of<T>;
            layout.type = &type_info_of<T>;
            const T& whole = unbuilt<T>.value; // Only addresses are taken.
            for_each_member(whole, [&]<class M>([[maybe_unused]] std::string_view field,
                                                [[maybe_unused]] const M& member) {
                if constexpr (!std::is_empty_v<M>) {
                    RustLayout& added =
                        layout.members.emplace_back(rust_layout_of<std::remove_cv_t<M>>());
                    added.field = field;
                    added.offset = reinterpret_cast<std::uintptr_t>(std::addressof(member)) -
                                   reinterpret_cast<std::uintptr_t>(std::addressof(whole));
                }
            });
            layout.settle(type_has<MembersTag, T>);
        }
    }
    return layout;
}

} // namespace ontic::detail

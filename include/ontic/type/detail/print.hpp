#pragma once

#include <ontic/type/detail/describe.hpp>

#include <array>
#include <iosfwd>
#include <span>
#include <string_view>
#include <type_traits>

// Writes any value to a stream, for people to read. A type's own `<<` goes first, at any depth.

namespace ontic::detail {

struct OwnPrinter {
    const TypeInfo* type;
    void (*print)(std::ostream& out, const void* value);
};

void print_value(std::ostream& out, const Type& type, const void* value,
                 std::span<const OwnPrinter> own);

/// `Stream` is std::ostream, which only the caller has to complete.
template <class Stream>
struct HasOwnPrinter {
    template <class T>
    static constexpr bool is_text =
        std::is_class_v<T> && std::is_convertible_v<const T&, std::string_view>;

    template <class T>
    static constexpr bool picks =
        is_text<T> ||
        ((!std::is_fundamental_v<T> || WideNumber<T>) && !std::is_array_v<T> &&
         !is_owning_pointer<T> && requires(Stream& out, const T& value) { out << value; });

    template <class T>
    static constexpr auto inside() noexcept {
        if constexpr (picks<T> || BlindPointer<T>) {
            return List<>{};
        } else if constexpr (type_sort<T> == TypeSort::record) {
            return stored_types<T>();
        } else {
            return saved_types<T>();
        }
    }

    template <class T>
    static void print(Stream& out, const void* value) {
        if constexpr (is_text<T>) {
            out << '"' << std::string_view{as<T>(value)} << '"';
        } else {
            out << as<T>(value);
        }
    }
};

template <class Stream, class T>
void print_value(Stream& out, const T& value) {
    using Own = HasOwnPrinter<Stream>;
    static constexpr auto own = []<class... U>(List<U...>) {
        return std::array<OwnPrinter, sizeof...(U)>{
            OwnPrinter{&type_info_of<U>, &Own::template print<U>}...};
    }(select_types<Own, T>());
    print_value(out, cautious_type<T, Detail::pointees>()(), std::addressof(value), own);
}

} // namespace ontic::detail

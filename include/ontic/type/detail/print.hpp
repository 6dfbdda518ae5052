#pragma once

#include <ontic/type/detail/value.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>

// Writes any value to a stream, for people to read.

namespace ontic::detail {

/// A visitor for `visit_value`. A type's own `<<` goes first.
template <class Stream>
struct ValuePrinter {
    Stream& out;

    template <class T>
    void print(const T& value) {
        if constexpr (!std::is_pointer_v<T> && std::is_convertible_v<const T&, std::string_view>) {
            if constexpr (std::is_array_v<T>) { // it need not end in a null
                const std::string_view text{value, std::extent_v<T>};
                out << '"' << text.substr(0, text.find('\0')) << '"';
            } else {
                out << '"' << std::string_view{value} << '"';
            }
        } else if constexpr (!std::is_fundamental_v<T> && !std::is_array_v<T> &&
                             !is_owning_pointer<T> && requires { out << value; }) {
            out << value;
        } else {
            visit_value(*this, value);
        }
    }

    template <class T>
    void number(T value) {
        if constexpr (std::is_same_v<T, bool>) {
            out << (value ? "true" : "false");
        } else {
            out << +value;
        }
    }
    template <class T>
    void enumeration(T value) {
        number(static_cast<std::underlying_type_t<T>>(value));
    }
    void reference(Entity entity) { out << entity; }

    template <class T>
    void optional(const T* value) {
        value != nullptr ? print(*value) : void(out << "none");
    }
    template <class T>
    void alternative(std::size_t /*index*/, const T& value) {
        print(value);
    }

    template <class Range>
    void sequence(const Range& range) {
        const char* separator = "";
        out << '[';
        for (const auto& element : range) out << std::exchange(separator, ", "), print(element);
        out << ']';
    }
    template <class Range>
    void unordered(const Range& range) {
        sequence(range);
    }

    template <class... T>
    void tuple(const T&... elements) {
        [[maybe_unused]] const char* separator = "";
        out << '(';
        ((out << std::exchange(separator, ", "), print(elements)), ...);
        out << ')';
    }

    template <class T>
    void record(const T& value) {
        [[maybe_unused]] const char* separator = "";
        out << '{';
        for_each_member(value, [&](std::string_view name, const auto& member) {
            out << std::exchange(separator, ", ") << name << ": ";
            print(member);
        });
        out << '}';
    }

    template <class T>
    void opaque(const T& /*value*/) {
        out << '<' << label_of<T> << '>';
    }
};

} // namespace ontic::detail

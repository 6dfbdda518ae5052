#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/meta.hpp>

#include <cstddef>
#include <string_view>

// The names of types, cut from the compiler's own function signature string.
//
// A compiler takes far longer to evaluate a call to `std::string_view` than to follow a pointer, so
// whatever runs for every type reads the characters itself.

namespace ontic::detail {

template <class T>
constexpr auto type_signature() noexcept {
    return std::string_view{ONTIC_SIGNATURE, sizeof(ONTIC_SIGNATURE) - 1};
}

constexpr std::string_view trimmed(std::string_view text) noexcept {
    constexpr std::string_view spaces = " \t\r\n";
    const std::size_t first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

constexpr bool contains(std::string_view text, std::string_view part) noexcept {
    const char* const whole = text.data();
    const char* const wanted = part.data();
    for (std::size_t start = 0, size = part.size(), end = text.size(); start + size <= end;
         ++start) {
        std::size_t same = 0;
        while (same != size && whole[start + same] == wanted[same]) ++same;
        if (same == size) return true;
    }
    return false;
}

// What surrounds a known name surrounds every name.
inline constexpr std::size_t before_type_name = type_signature<double>().rfind("double");
inline constexpr std::size_t around_type_name = type_signature<double>().size() - 6;

constexpr std::string_view cut_type_name(std::string_view signature) noexcept {
    std::string_view name{signature.data() + before_type_name, signature.size() - around_type_name};
#if defined(_MSC_VER)
    for (const std::string_view keyword : {"struct ", "class ", "union ", "enum "}) {
        if (name.starts_with(keyword)) name.remove_prefix(keyword.size());
    }
#endif
    return name;
}

/// The qualified name, as this compiler spells it.
template <class T>
inline constexpr std::string_view type_name = cut_type_name(type_signature<T>());

/// `name` without its namespaces and enclosing scopes. Template arguments stay as they are.
constexpr std::string_view unqualified(std::string_view name) noexcept {
    const char* const text = name.data();
    int depth = 0;
    for (std::size_t i = name.size(); i > 0; --i) {
        const char c = text[i - 1];
        if (c == '>' || c == ')') ++depth;
        if (c == '<' || c == '(') --depth;
        if (c == ':' && depth == 0) return {text + i, name.size() - i};
    }
    return name;
}

constexpr bool is_unnamed(std::string_view name) noexcept {
    const std::string_view last = unqualified(name);
    return last.starts_with('<') || last.starts_with('(');
}

/// Whether another source file could have a different type of this name. Clang leaves the function
/// out of a local class's name, so there only unnamed namespaces and types are seen.
constexpr bool is_file_local(std::string_view name) noexcept {
    bool marked = false;
    for (const char c : name) marked = marked || c == '{' || c == '(' || c == '`' || c == '<';
    if (!marked) return false;
    for (const std::string_view mark : {"{anonymous}", "(anonymous", "`anonymous", "<unnamed",
                                        "(unnamed", "<lambda", "(lambda", ")::", " const::"}) {
        if (contains(name, mark)) return true;
    }
    return false;
}

template <class T>
inline constexpr bool file_local = is_file_local(type_name<T>);

template <class T>
inline constexpr bool from_std = type_name<T>.starts_with("std::");

} // namespace ontic::detail

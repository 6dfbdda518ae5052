#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/meta.hpp>

#include <cstddef>
#include <string_view>

// The names of types, cut from the compiler's own function signature string.

namespace ontic::detail {

template <class T>
constexpr const char* type_signature() noexcept {
    return ONTIC_SIGNATURE;
}

constexpr bool contains(std::string_view text, std::string_view part) noexcept {
    return text.find(part) != std::string_view::npos;
}

constexpr std::string_view cut_type_name(std::string_view signature) noexcept {
    // What surrounds a known name surrounds every name.
    constexpr std::string_view sample = type_signature<double>();
    constexpr std::string_view known = "double";
    constexpr std::size_t before = sample.rfind(known);
    std::string_view name =
        signature.substr(before, signature.size() + known.size() - sample.size());
    for (const std::string_view keyword : {"struct ", "class ", "union ", "enum "}) {
        if (name.starts_with(keyword)) name.remove_prefix(keyword.size()); // MSVC writes these
    }
    return name;
}

/// The qualified name, as this compiler spells it.
template <class T>
inline constexpr std::string_view type_name = cut_type_name(type_signature<T>());

/// `name` without its namespaces and enclosing scopes. Template arguments stay as they are.
constexpr std::string_view unqualified(std::string_view name) noexcept {
    int depth = 0;
    for (std::size_t i = name.size(); i > 0; --i) {
        const char c = name[i - 1];
        if (c == '>' || c == ')') ++depth;
        if (c == '<' || c == '(') --depth;
        if (c == ':' && depth == 0) return name.substr(i);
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

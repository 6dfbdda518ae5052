#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/core/detail/traits.hpp>
#include <ontic/core/detail/type_name.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

// Type identity without RTTI or a global counter.
//
// Within one executable or shared library, a type is the address of its TypeInfo. A library with
// hidden symbols has its own copy, so two TypeInfos from different libraries are also the same type
// when name and layout agree and the name is not file-local.

namespace ontic::detail {

/// Its address tells which executable or shared library a TypeInfo belongs to.
ONTIC_PER_LIBRARY inline char this_library = 0;

struct TypeInfo {
    std::uint64_t signature; ///< A hash of the name and the layout.
    const void* library;
    bool file_local;
};

/// Clang spells the type of a string argument as the source file first wrote it, with or without
/// its namespaces. So only the string itself counts.
constexpr std::uint64_t hash_type_name(std::string_view name) noexcept {
    if (!contains(name, "FixedString<") || !name.ends_with('>')) return hash_text(name);
    const std::size_t at = name.find("FixedString<");
    std::string_view before = name.substr(0, at);
    for (const std::string_view scope : {"detail::", "ontic::"}) {
        if (before.ends_with(scope)) before.remove_suffix(scope.size());
    }
    return combine(hash_text(before), hash_type_name(name.substr(name.find('<', at))));
}

template <class T>
inline constexpr std::uint64_t signature_of =
    combine_all(hash_type_name(type_name<T>), sizeof(T), alignof(T), TriviallyCopyable<T>,
                std::is_empty_v<T>, NothrowMovable<T>);

// Not const, so that no linker folds the descriptions of two types into one.
template <class T>
inline constinit TypeInfo type_info_of = {signature_of<T>, &this_library, file_local<T>};

inline bool same_type(const TypeInfo& a, const TypeInfo& b) noexcept {
    return &a == &b || (a.signature == b.signature && a.library != b.library && !a.file_local);
}

} // namespace ontic::detail

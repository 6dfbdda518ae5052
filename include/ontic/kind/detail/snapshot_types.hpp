#pragma once

#include <ontic/kind/detail/schema_types.hpp>
#include <ontic/type/detail/describe.hpp>

#include <array>

// The copies that a schema asks for. What saves and hashes leave out may still decide later frames,
// so a snapshot takes that too.

namespace ontic::detail {

/// Listing a type asks for its copy, so a class that can't be seen inside is taken at its word.
template <class T>
constexpr Wanted wanted_for_copies() noexcept {
    if constexpr (!is_plain<T>) {
        if constexpr (copyable<T, Trust::all>)
            return {.copy = true, .copy_assign = copy_assignable<T, Trust::all>, .assign = true};
    }
    return {};
}

template <class T>
inline constexpr const Lifetime& copying_lifetime = lifetime_of<T, wanted_for_copies<T>()>;

template <class Types>
inline constexpr auto lifetimes = []<class... T>(List<T...>) {
    return std::array<const Lifetime*, sizeof...(T)>{&copying_lifetime<T>...};
}(Types{});

struct HasNoSharedPointer {
    template <class T>
    static constexpr Verdict of() noexcept {
        return is_shared_pointer<T> ? Verdict::no
               : is_plain<T>        ? Verdict::yes
                                    : Verdict::look_inside;
    }
};

template <class... T>
auto pointing_among(List<T...>) -> Concat<ListIf<!holds_throughout<HasNoSharedPointer, T>(), T>...>;

template <class Types>
inline constexpr auto pointing_types = []<class... T>(List<T...>) {
    return std::array<TypeRef, sizeof...(T)>{&static_type<T, Detail::pointees>...};
}(decltype(pointing_among(Types{})){});

template <class... Listed>
struct CopiedTypes {
    template <class One, EntrySort Sort>
    using If = ListIf<One::sort == Sort, typename One::Type>;
    using Exempt = Concat<If<Listed, EntrySort::not_rewound>...>;
    /// A resource that is left alone needn't have a copy that compiles.
    using Resources =
        Unique<Concat<std::conditional_t<Exempt::template contains<typename Listed::Type>, List<>,
                                         If<Listed, EntrySort::resource>>...>>;
    using Values = Unique<Concat<typename Listed::Components..., If<Listed, EntrySort::share>...>>;

    static constexpr auto exempt = type_infos(Exempt{});
    static constexpr SnapshotTypes all = {lifetimes<Values>, lifetimes<Resources>, exempt,
                                          pointing_types<Concat<Values, Resources>>};
};

template <class... Entry>
inline constexpr const SnapshotTypes& snapshot_types = CopiedTypes<SchemaEntry<Entry>...>::all;

} // namespace ontic::detail

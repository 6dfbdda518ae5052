#pragma once

#include <ontic/kind/schema.hpp>
#include <ontic/type/detail/describe.hpp>
#include <ontic/world/detail/cell.hpp>

#include <array>
#include <memory_resource>
#include <span>
#include <type_traits>

namespace ontic {

class World;

namespace detail {
struct WorldImage;
} // namespace detail

/// A copy of one World's state, which that World can be put back to any number of times. It may
/// outlive the World, with which it shares only the objects that std::shared_ptrs lead to.
class Snapshot {
public:
    /// Empty, for `World::snapshot_into`.
    Snapshot() noexcept : Snapshot(nullptr) {}

    /// Likewise, and takes its memory from `memory`, which must outlive it.
    explicit Snapshot(std::pmr::memory_resource* memory) noexcept;

    /// The allocator goes along, and `other` is left empty.
    Snapshot(Snapshot&& other) noexcept;
    Snapshot& operator=(Snapshot&& other) noexcept;
    ~Snapshot();

    /// Whether there is nothing to restore. A snapshot of a World without entities is not empty.
    [[nodiscard]] bool empty() const noexcept;

private:
    friend class World;

    detail::WorldImage* image_ = nullptr;
    std::pmr::memory_resource* memory_;
};

namespace detail {

/// What a snapshot is told of a schema.
struct SnapshotTypes {
    std::span<const Lifetime* const> values; ///< Of components and shares.
    std::span<const Lifetime* const> resources;
    std::span<const TypeInfo* const> not_rewound;
    std::span<const TypeRef> pointing = {}; ///< Those of the first two that hold a shared_ptr.
};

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

/// What saves and hashes leave out may still decide later frames, so a snapshot takes it too.
template <class Entry>
struct WithoutTransient : std::type_identity<Entry> {};
template <class Entry>
struct WithoutTransient<Transient<Entry>> : std::type_identity<Entry> {};

template <class Exempt, class... T>
auto all_but(List<T...>) -> Concat<ListIf<!Exempt::template contains<T>, T>...>;

template <class... Entry>
using RewoundResources = decltype(all_but<SchemaNotRewound<Entry...>>(
    SchemaResources<typename WithoutTransient<Entry>::type...>{}));

template <class... Entry>
inline constexpr auto not_rewound_types = type_infos(SchemaNotRewound<Entry...>{});

template <class... Entry>
using RewoundValues =
    Concat<SchemaComponents<Entry...>, SchemaShares<typename WithoutTransient<Entry>::type...>>;

template <class... Entry>
inline constexpr SnapshotTypes snapshot_types = {
    lifetimes<RewoundValues<Entry...>>, lifetimes<RewoundResources<Entry...>>,
    not_rewound_types<Entry...>,
    pointing_types<Concat<RewoundValues<Entry...>, RewoundResources<Entry...>>>};

} // namespace detail

} // namespace ontic

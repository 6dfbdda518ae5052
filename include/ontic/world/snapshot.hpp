#pragma once

#include <ontic/kind/schema.hpp>
#include <ontic/type/detail/copier.hpp>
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

/// A copy of one World's state, which that World can be put back to any number of times. It shares
/// no memory with the World, and may outlive it.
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
    std::span<const Copier* const> values; ///< Of components and shares.
    std::span<const Copier* const> resources;
    std::span<const TypeInfo* const> not_rewound;
};

template <class... F>
auto field_values(List<F...>)
    -> List<std::remove_cv_t<std::remove_all_extents_t<typename F::Type>>...>;

/// The types that copying a `T` copies in turn, as far as they can be seen.
template <class T>
constexpr auto copied_within() noexcept {
    using Value = typename ComponentTraits<T>::Value;
    if constexpr (std::is_trivially_copyable_v<T>) {
        return List<>{};
    } else if constexpr (!std::is_same_v<T, Value>) {
        return List<std::remove_all_extents_t<Value>>{};
    } else if constexpr (!from_std<T>) {
        if constexpr (ValidKind<T>) {
            return decltype(field_values(FieldsOf<T>{})){};
        } else {
            return List<>{};
        }
    } else if constexpr (requires { typename T::mapped_type; }) {
        return List<typename T::key_type, typename T::mapped_type>{};
    } else if constexpr (requires { typename T::second_type; }) {
        return List<typename T::first_type, typename T::second_type>{};
    } else if constexpr (is_optional<T> || requires(T& range) {
                             typename T::value_type;
                             range.begin();
                         }) {
        return List<typename T::value_type>{};
    } else {
        return List<>{};
    }
}

/// A container claims to have a copy and an assignment whatever its elements are, and so does any
/// struct that holds one. This asks them all. `Outer` ends the descent into a type that holds
/// itself.
template <template <class> class Trait, class T, class... Outer>
constexpr bool holds_throughout() noexcept {
    if constexpr (List<Outer...>::template contains<T>) {
        return true;
    } else if constexpr (!Trait<T>::value) {
        return false;
    } else {
        return []<class... Inner>(List<Inner...>) {
            return (holds_throughout<Trait, Inner, T, Outer...>() && ...);
        }(copied_within<std::remove_cv_t<T>>());
    }
}

template <class T>
inline constexpr Copier copier = [] {
    if constexpr (!byte_copier<T>.plain && holds_throughout<std::is_copy_constructible, T>()) {
        return make_copier<T, holds_throughout<std::is_copy_assignable, T>()>();
    } else {
        return byte_copier<T>;
    }
}();

template <class Types>
inline constexpr auto copiers = []<class... T>(List<T...>) {
    return std::array<const Copier*, sizeof...(T)>{&copier<T>...};
}(Types{});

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
inline constexpr SnapshotTypes snapshot_types = {
    copiers<Concat<SchemaComponents<Entry...>,
                   SchemaShares<typename WithoutTransient<Entry>::type...>>>,
    copiers<RewoundResources<Entry...>>, not_rewound_types<Entry...>};

} // namespace detail

} // namespace ontic

#pragma once

#include <ontic/backend/copier.hpp>
#include <ontic/backend/schema.hpp>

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
};

/// A struct claims to be copyable if its containers do, so their elements are looked at too.
template <class T>
constexpr bool deeply_copyable() noexcept {
    if constexpr (!std::is_copy_constructible_v<T> ||
                  falsely_copyable<typename ComponentTraits<T>::Value>()) {
        return false;
    } else if constexpr (is_optional<T>) {
        return deeply_copyable<WithoutOptional<T>>();
    } else if constexpr (!std::is_trivially_copyable_v<T> && ValidKind<T>) {
        return []<class... F>(List<F...>) {
            return (deeply_copyable<std::remove_all_extents_t<typename F::Type>>() && ...);
        }(FieldsOf<T>{});
    } else {
        return true;
    }
}

template <class T>
inline constexpr Copier copier = [] {
    if constexpr (!byte_copier<T>.plain && deeply_copyable<T>()) {
        return make_copier<T>();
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

template <class... Entry>
inline constexpr SnapshotTypes snapshot_types = {
    copiers<Concat<SchemaComponents<Entry...>, SchemaShares<Entry...>>>,
    copiers<SchemaResources<typename WithoutTransient<Entry>::type...>>};

} // namespace detail

} // namespace ontic

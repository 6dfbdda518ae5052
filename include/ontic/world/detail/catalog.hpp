#pragma once

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/core/detail/owned.hpp>
#include <ontic/world/detail/cell.hpp>
#include <ontic/world/detail/layout.hpp>
#include <ontic/world/detail/swap_remove.hpp>

#include <array>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace ontic::detail {

struct PartInfo {
    const ComponentInfo* component;
    bool optional;
};

/// The parts that one sort of spawn brings. Its address and hash find its SpawnSite.
struct SpawnLayout {
    std::span<const PartInfo> parts;
    std::uint64_t hash;
    SwapRemover swap_remove;
    const void* library; ///< The one that `swap_remove` is in.
    bool keyed;          ///< It has shares, so the pool depends on the values.
};

template <class Part>
constexpr PartInfo part_info() noexcept {
    static_assert(!std::is_same_v<Part, std::optional<Disabled>>,
                  "ontic: Disabled can't be an optional field; use World::disable");
    return {&component_info<WithoutOptional<Part>>, is_optional<Part>};
}

template <class... Part>
inline constexpr std::array<PartInfo, sizeof...(Part)> part_infos = {part_info<Part>()...};

template <class... Part>
inline constexpr SpawnLayout spawn_layout = {
    part_infos<Part...>, combine_all(signature_of<Part>...), swap_remover<Part...>(), &this_library,
    (is_share<WithoutOptional<Part>> || ...)};

/// Where one sort of spawn lands.
struct SpawnSite {
    const SpawnLayout* layout; ///< Only to compare: the library that it is in may be gone.
    Pool* pool;                ///< The archetype's plain one.
    std::uint64_t hash;        ///< Its layout's.
    std::pmr::vector<std::uint32_t> columns; ///< For each part, its place among a chunk's columns.
};

/// Kept with an observer. When that has gone, this lets its type off the slow paths.
struct ObserverLeft {
    void operator()(Observers* observers) const noexcept;
};
using ObserverTicket = Owned<Observers, ObserverLeft>;

/// Stands before a hash table. The slot is known at compile time, so a hit is two loads.
template <class T, std::size_t Slots>
class Shortcuts {
public:
    /// Null, or something whose hash has this slot.
    [[nodiscard]] ONTIC_INLINE T* guess(std::uint64_t hash) const noexcept {
        return slots_[hash % Slots];
    }
    void offer(std::uint64_t hash, T* value) noexcept {
        if (guess(hash) == nullptr) slots_[hash % Slots] = value;
    }
    void withdraw(std::uint64_t hash, const T* value) noexcept {
        if (guess(hash) == value) slots_[hash % Slots] = nullptr;
    }

private:
    T* slots_[Slots] = {};
};

/// Everything about a World that doesn't depend on its entities: the types, archetypes and
/// spawn sites that it has met. Each is made on first use and keeps its address. Types are never
/// freed; reclaim.cpp says when archetypes are.
///
/// It keeps pointers only into the libraries that were the first to store some type.
///
/// The members that make something throw what the allocator throws, and leave the catalog sound.
class Catalog {
public:
    explicit Catalog(std::pmr::memory_resource* memory) noexcept;
    Catalog(Catalog&& other) noexcept;
    Catalog& operator=(Catalog&&) = delete;
    ~Catalog();

    template <class C>
    [[nodiscard]] ONTIC_INLINE StoredType* find_type() const noexcept {
        StoredType* guess = type_shortcuts_.guess(signature_of<C>);
        if (guess != nullptr && guess->info.type == &type_info_of<C>) [[likely]] {
            return guess;
        }
        return find_type(type_info_of<C>);
    }
    [[nodiscard]] ONTIC_INLINE StoredType* guess_type(const TypeInfo& type) const noexcept {
        StoredType* guess = type_shortcuts_.guess(type.signature);
        return guess != nullptr && guess->info.type == &type ? guess : nullptr;
    }
    [[nodiscard]] StoredType* find_type(const TypeInfo& type) const noexcept {
        return static_cast<StoredType*>(type_index_.find_type(type));
    }
    [[nodiscard]] ONTIC_INLINE SpawnSite* find_site(const SpawnLayout& layout) const noexcept {
        SpawnSite* guess = site_shortcuts_.guess(layout.hash);
        if (guess != nullptr && guess->layout == &layout && guess->hash == layout.hash) [[likely]] {
            return guess;
        }
        return search_site(layout);
    }

    StoredType& type(const ComponentInfo& info);
    SpawnSite& site(const SpawnLayout& layout);

    Archetype& archetype_of(std::span<const PartInfo> parts);

    /// `source` with `type` added, or taken away if it has it.
    Archetype& neighbour(Archetype& source, StoredType& type);

    /// Where an observer is about to be added.
    Observers& observers(const ComponentInfo& info);
    /// Those of a type that isn't stored yet, or null.
    [[nodiscard]] ONTIC_PURE Observers* waiting_observers(const TypeInfo& type) const noexcept;
    /// Call when one has come or gone. Archetypes take the slow paths only while a type is watched.
    void watch(Observers& observers) noexcept;
    void forget_observers() noexcept;

    /// In the order of iteration. A new one goes last. Like `types`, it is a template so that only
    /// its callers compile the span's constructor.
    template <class Span = std::span<Archetype* const>>
    [[nodiscard]] Span archetypes() const noexcept {
        return {archetypes_.data(), archetypes_.size()};
    }
    /// The one whose id, or whose plain pool's, this is; null if it has been freed.
    [[nodiscard]] Archetype* find_archetype(OwnerId owner) const noexcept;
    /// By their numbers.
    template <class Span = std::span<StoredType* const>>
    [[nodiscard]] Span types() const noexcept {
        return {types_.data(), types_.size()};
    }

    /// The archetype that once had this place and these columns, made again if need be.
    Archetype& revive(std::size_t place, std::span<const Archetype::Column> columns,
                      SwapRemover fitted_remover);
    /// Gives these the first places; the others keep their order. False if they had them already.
    bool put_first(std::span<Archetype* const> order) noexcept;
    /// Gives the first archetypes these numbers. False if they had them already.
    bool renumber(std::span<const std::uint64_t> numbers) noexcept;
    /// Frees the `marked` archetypes. Precondition: they have no chunks or pools.
    void free_marked() noexcept;
    void shrink_to_fit();

    std::uint64_t archetypes_made = 0; ///< The next one's number.
    /// While this isn't 0, an unused archetype is freed only by a restore or `Storage::reorder`.
    std::size_t keepers = 0;

private:
    using Columns = std::pmr::vector<Archetype::Column>;

    [[nodiscard]] ONTIC_PURE SpawnSite* search_site(const SpawnLayout& layout) const noexcept;
    StoredType& new_type(const ComponentInfo& info, std::uint32_t met);
    [[nodiscard]] bool stays_loaded(const void* library) const noexcept;
    Archetype& archetype(Columns columns);

    HashTable type_index_;
    HashTable site_index_;
    HashTable archetype_index_;
    std::pmr::vector<StoredType*> types_;
    std::pmr::vector<Archetype*> archetypes_;
    std::pmr::vector<Archetype*> by_number_;
    std::pmr::vector<SpawnSite*> sites_;
    std::pmr::vector<Observers*> observers_;
    std::uint32_t types_met_ = 0;
    std::pmr::memory_resource* memory_;
    Shortcuts<StoredType, 256> type_shortcuts_;
    Shortcuts<SpawnSite, 64> site_shortcuts_;
};

} // namespace ontic::detail

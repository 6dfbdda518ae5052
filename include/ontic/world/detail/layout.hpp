#pragma once

#include <ontic/backend/detail/directory.hpp>
#include <ontic/backend/scope.hpp>
#include <ontic/core/detail/config.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/subscription.hpp>
#include <ontic/world/detail/cell.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <vector>

// The World's memory: archetypes hold pools, pools hold chunks, and chunks hold columns.
//
// An Archetype is a set of component types, each required or optional. A Pool is those of its
// entities that have one key; the key is the entity's share values, and is empty if it has none. A
// pool's rows are dense and are split over a list of Chunks, so that growing copies nothing. A
// chunk is one allocation:
//
//     Chunk | ChunkColumn... | entities | [presence words] cells | [presence words] cells | ...
//
// Invariants, which Storage::validate checks:
// - Chunks before a pool's `tail` are full, and those after it are empty.
// - The entity index points at each row, and StoredType::columns at each column.
// - A cell is constructed exactly when its row is below `size` and, if optional, its bit is set.
// - Presence bits at or beyond `size` are clear.
// - A pool with a key has a row or a pin, and a SharedValue is in some pool's key.

namespace ontic::detail {

inline constexpr std::size_t column_alignment = 64;

using Tick = std::uint64_t;

enum class Moment : std::uint8_t { added, changed, removed };

class Catalog;
class EntityIndex;
struct Chunk;
struct StoredType;

/// See swap_remove.hpp.
using SwapRemover = void (*)(EntityIndex& index, Entity gone, Chunk& chunk,
                             std::size_t row) noexcept;

/// One type's observers. They may come before the type is stored, from a library that is unloaded
/// by then, so they keep nothing of that library's.
struct Observers {
    Listeners& at(Moment moment) noexcept { return lists[static_cast<unsigned>(moment)]; }

    Listeners lists[3];
    Catalog* catalog;
    StoredType* type; ///< Null until it is stored. The rest is for recognising it then.
    const void* address;
    TypeInfo identity;
    std::uint32_t met; ///< How many types the World had met before it.
};

struct SharedValue;

/// A component type as one World knows it.
struct StoredType {
    StoredType(const ComponentInfo& description, std::uint32_t number, std::uint32_t met,
               std::pmr::memory_resource* memory) noexcept;

    /// This type's column in that chunk, if any. `chunk` may be any Location's.
    [[nodiscard]] ONTIC_INLINE ColumnRef column(std::uint64_t chunk) const noexcept {
        return listed.at(chunk);
    }

    /// How many types the World had stored before it.
    [[nodiscard]] std::uint32_t number() const noexcept { return position; }
    [[nodiscard]] bool tracked() const noexcept { return info.tracked; }
    [[nodiscard]] bool observed(Moment moment) const noexcept {
        return observers != nullptr && !observers->at(moment).empty();
    }

    std::pmr::vector<ColumnRef> columns; ///< By chunk id.
    ColumnList listed;                   ///< The same, for reading.
    bool watched = false;                ///< It is tracked, or has observers.
    bool needed = false;                 ///< In some archetype, another type needs it.
    std::uint32_t position;
    std::uint64_t order; ///< Of columns: by cell size, then as the World meets the types.
    ComponentInfo info;
    std::shared_ptr<const void> owner; ///< Of what `info` refers to, if that was made at run time.
    Observers* observers = nullptr;
    StoredType* stamps[2] = {}; ///< When it was added, and last written; see stamps.hpp.
    /// One spare cell. A value waits here until the row that it left is in order again, so that its
    /// destructor meets a sound World.
    void* spare = nullptr;
    StoredType* next_dying = nullptr;
    // What `info` does to a cell that isn't inert, one load away. The second is null for a box.
    TypeFunction<void(void* to, void* from)> relocate;
    TypeFunction<void(void* cell)> destroy;
    SharedValue* newest_value = nullptr; ///< Of a share.
    std::size_t value_count = 0;
    bool hash_misleads = false; ///< Two values were seen to be equal while their hashes weren't.
    /// For any plain archetype, from the library that was the first to store this type.
    SwapRemover swap_remove = nullptr;
    /// Of a column of ticks: by slot, when a restore last changed it. See changes.cpp.
    std::pmr::vector<Tick> restored;
    /// Likewise: when a reader last looked, and the latest writes that were dated to before that.
    std::atomic<Tick> last_read{0};
    std::atomic<Tick> backdated_to{0};
    std::atomic<Tick> backdated_at{0};
    std::atomic<Tick> polled{0}; ///< When a query without a reader last looked at the enabled rows.
};

/// What moving or destroying a row involves. Each sort has its own copy of those routines.
enum class Cells : std::uint8_t {
    plain, ///< Copying bytes.
    inert, ///< That, and presence bits.
    any,   ///< The user's code too: moves, destructors, observers or shares.
};

struct Archetype;
struct Pool;

/// A column that has cells or presence bits: everything but a share or a required tag.
struct ChunkColumn {
    std::byte* data;
    StoredType* type;
    std::uint64_t order; ///< The type's; all bits set in the entry that ends the list.
    std::uint32_t size;  ///< Of a cell.
    bool optional;
    bool inert;

    [[nodiscard]] ONTIC_INLINE ColumnRef ref() const noexcept { return {data, optional}; }
    [[nodiscard]] ONTIC_INLINE std::byte* cell(std::uint32_t row) const noexcept {
        return data + std::size_t{size} * row;
    }
};

struct Chunk {
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
    std::uint32_t id = 0;
    std::uint32_t rank = 0; ///< Its place in storage order, as of the last `rank_chunks`.
    Entity* entities = nullptr;
    Pool* pool = nullptr;
    Chunk* previous = nullptr;
    Chunk* next = nullptr;
    std::size_t bytes = 0;
    std::size_t alignment = 0;

    /// In the archetype's order, and ended by an entry without a type.
    [[nodiscard]] ONTIC_INLINE ChunkColumn* columns() noexcept {
        return reinterpret_cast<ChunkColumn*>(this + 1); // Sound: they are built right there.
    }
};

/// One value of a pool's key, and the pool's place among those that have that value.
struct Membership {
    SharedValue* value;
    Pool* pool;
    Membership* previous;
    Membership* next;
};

/// Names a SharedValue, also after it has been freed. No other value ever gets its serial.
struct ValueId {
    StoredType* type;
    std::uint64_t hash;
    std::uint64_t serial;
};

/// One distinct value of an entity share. The value follows it in the same allocation.
struct SharedValue {
    [[nodiscard]] ValueId id() const noexcept { return {type, hash, serial}; }

    StoredType* type;
    std::byte* data;
    std::uint64_t hash;
    std::uint64_t serial;
    std::size_t users = 0; ///< Its pools, and operations under way.
    Membership* first = nullptr;
    Membership* last = nullptr;
    SharedValue* older = nullptr;
    SharedValue* newer = nullptr;
};

struct Pool {
    Pool(Archetype& owner, PoolId identity, std::pmr::memory_resource* memory) noexcept;

    [[nodiscard]] ONTIC_INLINE bool has_room() const noexcept {
        return tail != nullptr && tail->size != tail->capacity;
    }
    [[nodiscard]] bool empty() const noexcept { return first == nullptr || first->size == 0; }

    /// The key's value of this type, or null.
    [[nodiscard]] SharedValue* value_of(const StoredType* type) const noexcept;

    Chunk* tail = nullptr; ///< Where the next row goes, if it has room. It may be empty.
    Archetype* archetype;
    Chunk* first = nullptr;
    std::pmr::vector<Membership> key; ///< By StoredType::order.
    Pool* previous = nullptr;         ///< In the archetype, which lists them oldest first.
    Pool* next = nullptr;
    PoolId id;
    std::size_t pins = 0; ///< The shares at its scope.
};

struct Archetype {
    struct Column {
        StoredType* type;
        bool optional;
        friend bool operator==(const Column&, const Column&) noexcept = default;
    };
    struct Edge {
        const StoredType* type;
        Archetype* neighbour; ///< This archetype with `type` added, or taken away if it is here.
    };
    struct Need {
        const StoredType* needed;
        const StoredType* dependant;
    };

    Archetype(std::uint64_t number, std::pmr::memory_resource* memory) noexcept;

    [[nodiscard]] const Column* find(const StoredType* type) const noexcept;

    /// That of its id, and of its plain pool's. No other archetype ever gets it.
    [[nodiscard]] std::uint64_t number() const noexcept { return number_of(owner_of(id)); }
    void renumber(std::uint64_t number) noexcept;

    SwapRemover swap_remove = nullptr; ///< Set exactly when `cells` is plain.
    SwapRemover plain_destroy =
        nullptr; ///< The same, if nothing else has to be done for a destroy.
    SwapRemover fitted_remover = nullptr; ///< One that knows its cells' sizes.
    Cells cells = Cells::plain;
    Cells destroy_as = Cells::plain; ///< As `cells`, but `any` for those with a parent.
    bool watched = false;            ///< One of its types is.
    bool involved =
        false; ///< Moving or destroying a row involves watched types, a pool's key or children.
    bool parental = false;
    bool filial = false;
    bool linked = false; ///< It is `involved` or `filial`.
    bool disabled = false;
    bool reserved = false;            ///< The game has asked for its spare capacity.
    bool marked = false;              ///< Scratch, for whoever is picking out some archetypes.
    std::pmr::vector<Column> columns; ///< By StoredType::order; with tags and tick columns.
    Pool plain;                       ///< With the empty key; the first of its pools.
    Pool* last_pool = &plain;
    std::pmr::vector<Edge> edges;
    std::pmr::vector<Need> needs;
    ArchetypeId id;
};

} // namespace ontic::detail

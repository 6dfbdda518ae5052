#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// The C interface to an ECS that is written in Rust. bridges/interface/src/abi.rs declares the same
// types: change both together, and raise `version`.
//
// Functions that only read may be called from several threads at once, and any other needs the
// world to itself. None unwinds. While Rust is using the world they find nothing, or fail.

namespace ontic::bridge {
struct Handle;
} // namespace ontic::bridge

namespace ontic::detail::abi {

inline constexpr std::uint32_t version = 3;
inline constexpr std::uint32_t no_component = ~std::uint32_t{0};

template <class T>
struct Slice {
    const T* data;
    std::size_t size;
};

constexpr Slice<char> slice_of(std::string_view text) noexcept {
    return {text.data(), text.size()};
}

struct Failure {
    enum Kind : std::uint32_t { mismatch, unsupported, busy, failed } kind;
    std::uint32_t size;
    char text[504];
};

/// An innermost field.
struct Leaf {
    Slice<char> path;
    Slice<char> type_name; ///< As Rust spells it.
    std::size_t offset;
};

enum class Form : std::uint32_t {
    plain,     ///< A cell is the value. An empty type's size is 0.
    boxed,     ///< A cell is a BoxCell.
    converted, ///< A cell has the same leaves, wherever Rust has put them.
};

struct Description {
    Slice<char> name;
    Slice<Leaf> leaves;
    std::size_t size;
    std::size_t alignment;
    std::uint64_t identity; ///< The C++ type's, throughout the process.
    Form form;
};

/// A component of one world, and the layout of its cells.
struct Stored {
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::uint32_t token = no_component;
    bool boxed = false;
};

/// What can be done with the boxed values of one type.
struct BoxType {
    Slice<char> name;
    /// Ends one cell's ownership.
    void (*destroy)(void* value) noexcept;
    /// Lets one more cell own the value, which is how it moves to another entity.
    void (*share)(void* value) noexcept;
    /// A new value, or null if the copy threw. This is null for a type that isn't copied.
    void* (*copy)(const void* value) noexcept;
};

struct BoxCell {
    void* value;
    const BoxType* type;
};

enum class Presence : std::uint32_t { required, optional, excluded };

struct Term {
    std::uint32_t token = no_component;
    Presence presence = Presence::optional;
    bool writes = false;
};

struct TableView {
    const std::uint64_t* entities = nullptr;
    std::size_t count = 0;
    bool bare = false; ///< Making an entity without components may move `entities`.
};

struct Part {
    std::byte* cells;
    const bool* present; ///< For each row, or null if all have it.
    std::uint32_t token;
};

struct Spawn {
    Slice<Part> parts;
    std::uint64_t* entities; ///< Null handles, which are replaced; or those that are `reserved`.
    std::size_t count;       ///< Not 0.
    std::size_t taken;       ///< Becomes the number of rows whose cells the engine has taken over.
    bool reserved;
};

struct Api {
    using World = bridge::Handle*;

    // These two stay first in every version.
    std::uint32_t version;
    /// Makes the running loan fail.
    void (*report)(World, Slice<char> message);

    Slice<char> engine;
    /// Reads. Finds the Rust type that is bound to the name, if any, and its offset for each leaf.
    bool (*look_up)(World, const Description*, std::size_t* offsets, Stored*, Failure*);
    /// Makes a component without a Rust type, which may be boxed although it is plain.
    bool (*declare)(World, const Description*, Stored*, Failure*);
    /// Reads.
    bool (*alive)(World, std::uint64_t entity);
    /// Reads. The cell or null; with `writes`, it counts as changed.
    std::byte* (*find)(World, std::uint64_t entity, std::uint32_t token, bool writes);
    /// Reads. The next matching table and each term's column; `position` starts as 0. With `all`,
    /// disabled entities match too.
    bool (*next_table)(World, Slice<Term>, bool all, std::uint64_t* position, TableView*,
                       std::byte** columns);
    /// Makes all of the entities or none.
    bool (*spawn)(World, Spawn*, Failure*);
    /// Precondition: the entity lacks the component.
    bool (*insert)(World, std::uint64_t entity, std::uint32_t token, std::byte* cell, bool* taken,
                   Failure*);
    bool (*remove)(World, std::uint64_t entity, std::uint32_t token, Failure*);
    bool (*despawn)(World, std::uint64_t entity, Failure*);
    /// Reads.
    Slice<std::uint64_t> (*children)(World, std::uint64_t entity);
    bool (*set_parent)(World, std::uint64_t child, std::uint64_t parent, std::size_t position,
                       Failure*);
    /// Reads. Names each component that some entity has and whose token isn't `known`, with a zero
    /// after each name. Gives the size of all that, and writes it only if there is `room`.
    std::size_t (*other_components)(World, Slice<std::uint32_t> known, char* names,
                                    std::size_t room);
    /// Reads. How many components the entity has, without the engine's own hierarchy, and without
    /// those that have no token and that the engine would make again by itself.
    std::size_t (*component_count)(World, std::uint64_t entity);
    /// Drops a world that C++ owns.
    void (*close)(World);
    /// Frees a handle that was given, or whose guest has been released.
    void (*free)(World);
};

} // namespace ontic::detail::abi

/// A Rust world, as it is passed between the languages. Its members are Ontic's.
struct ontic::bridge::Handle {
    const detail::abi::Api* api;
    void* guest;                           ///< The C++ backend, once there is one.
    void (*release_guest)(void*) noexcept; ///< For a lent world, called when Rust is done with it.
    bool given;                            ///< For good, and not lent.
};

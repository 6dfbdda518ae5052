#pragma once

#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

// All that saves know of a C++ type. describe_value.hpp fills these in at compile time, and the
// code that reads and writes values by them is compiled once.
//
// A `place` is raw memory for a value. A function that is given a `from` moves out of it.

namespace ontic::detail::io {

struct ValueType;

/// A function, so that a type can contain itself.
using TypeRef = const ValueType& (*)() noexcept;

struct Naming {
    std::string_view name = {};
    std::span<const std::string_view> former = {};
};

struct UpgradeStep {
    std::uint32_t from;
    TypeRef old;
    /// Runs this upgrade and those that follow it.
    Result<void> (*run)(void* old, void* place);
};

struct History {
    std::uint32_t version = 1;
    std::span<const UpgradeStep> upgrades = {};
};

struct Enumerator {
    std::string_view name;
    std::uint64_t bits; ///< Without a sign's extension.
    bool former;        ///< It is read and never written.
};

/// The search for an enum's names misses none from -`negatives_tried` to `highest_tried`.
inline constexpr std::uint64_t highest_tried = 1023;
inline constexpr std::uint64_t negatives_tried = 128;

/// A member of a record, an element of a tuple, or an alternative of a variant.
struct Part {
    Naming naming = {};
    TypeRef type = nullptr;
    void* (*in)(void* whole) = nullptr;
    History history = {};
    bool upgrades_held = false; ///< It is a std::optional, and upgrades give what that holds.
    void (*choose)(void* variant, void* from) = nullptr;
};

enum class Number : std::uint8_t { boolean, natural, integer, real };

/// It is given an element, or a key and its value.
using ItemVisitor = std::function<void(const void*, const void*)>;

struct ValueType {
    enum class Sort : std::uint8_t {
        number,
        enumeration,
        reference,
        text,
        optional,
        variant,
        array, ///< `length` elements, side by side.
        collection,
        map,
        tuple,
        record,
        stand_in, ///< Saved as an `element`.
    };

    Sort sort = Sort::record;
    Number number = Number::natural;
    bool unordered = false; ///< A collection or map whose order means nothing.
    bool keyed = false;     ///< A set or map.
    bool foreign = false;   ///< A reference of another engine's type.
    bool indirect = false;  ///< An optional that is a pointer.
    bool plain = false;     ///< Copying its bytes copies it.
    bool character = false;
    bool plain_number = false;    ///< An enum whose numbers keep their meaning.
    bool all_names_known = false; ///< An enum that can have no name beyond its `enumerators`.
    bool has_transients = false;  ///< A record with members that aren't among its `parts`.
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::size_t length = 0;
    Naming naming = {}; ///< Empty unless the type is the program's own.
    /// The identifier of a template that has no `name`, or of a standard type with a stand-in.
    std::string_view family = {};
    std::span<const std::string_view> arguments = {}; ///< A template's; empty unless they are own.
    History history = {};
    std::span<const Enumerator> enumerators = {}; ///< They ascend by their bits.
    std::span<const Part> parts = {};
    TypeRef element = nullptr;
    TypeRef key = nullptr;

    // The first three are null for a type that can't do it.
    void (*construct)(void* place, std::size_t count) = nullptr;
    void (*move)(void* place, void* from) = nullptr;
    void (*assign)(void* value, void* from) = nullptr;
    void (*destroy)(void* value) noexcept = nullptr;
    /// Null if it is plain, or can't be copied.
    void (*copy)(void* place, const void* value) = nullptr;

    // Each of the rest is for the sorts that it makes sense for.
    bool (*in_range)(std::uint64_t bits) noexcept = nullptr; ///< Null without an `enum_range`.
    bool (*shared)(const void* value) = nullptr; ///< Of a shared_ptr: whether it has other owners.
    Entity (*target)(const void* value) = nullptr;
    void (*refer)(void* value, void* backend, Entity target) = nullptr;
    std::string_view (*text)(const void* value) = nullptr;
    void (*set_text)(void* value, std::string_view text) = nullptr;
    void* (*held)(void* value) = nullptr;
    void* (*engage)(void* value) = nullptr; ///< Of a std::optional: gives it a default value.
    std::size_t (*chosen)(const void* value) = nullptr;
    void (*for_each)(const void* value, const ItemVisitor& visit) = nullptr;
    void (*clear)(void* value) = nullptr;
    /// False, and nothing is moved, if the key is there already.
    bool (*insert)(void* value, void* from, void* mapped_from) = nullptr;
    void (*finish)(void* value) = nullptr; ///< After the last `insert`, unless it is null.
    void (*to_stand_in)(const void* value, void* place) = nullptr;
    Result<void> (*from_stand_in)(void* from, void* place) = nullptr;
};

} // namespace ontic::detail::io

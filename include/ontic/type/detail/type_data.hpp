#pragma once

#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/type/detail/lifetime.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

// The part of a Type that only Ontic reads. describe.hpp fills it in at compile time, and
// src/type/builder.cpp at run time.

namespace ontic {

struct TypeMember;

namespace detail {

/// A Type, or null. That of a C++ type comes from a function, so that a type can contain itself.
class TypeRef {
public:
    constexpr TypeRef() noexcept = default;
    constexpr TypeRef(std::nullptr_t) noexcept {}
    constexpr TypeRef(const Type& (*function)() noexcept) noexcept : function_(function) {}
    constexpr TypeRef(const Type* type) noexcept : type_(type) {}

    const Type& operator()() const noexcept { return type_ != nullptr ? *type_ : function_(); }
    bool operator==(std::nullptr_t) const noexcept {
        return function_ == nullptr && type_ == nullptr;
    }

private:
    const Type& (*function_)() noexcept = nullptr;
    const Type* type_ = nullptr;
};

struct Naming {
    std::string_view name = {};
    std::span<const std::string_view> former = {};
};

struct UpgradeStep {
    std::uint32_t from;
    TypeRef old;
    /// Runs this upgrade and those that follow it.
    Result<void> (*run)(void* old, void* place);
    /// In its place, for a type that was built at run time; see UpgradeDefinition.
    const std::function<Result<void>(const void* old, void* value)>* convert = nullptr;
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

enum class Number : std::uint8_t { boolean, natural, integer, real };

/// It is given an element, or a key and its value.
using ItemVisitor = std::function<void(const void*, const void*)>;

/// The elements of a collection that has them side by side.
struct Elements {
    void* first;
    std::size_t count;
};

struct MemberData {
    Naming naming = {};
    std::string_view identifier = {};       ///< Its name in C++.
    void* (*locate)(void* whole) = nullptr; ///< For one that has no offset.
    std::string_view asset = {};            ///< The path that its attribute `asset` gives.
    History history = {};
    bool constant = false;      ///< It is const, or a tuple's reference.
    bool upgrades_held = false; ///< It is an optional, and upgrades give what that holds.
    void (*choose)(void* variant, void* from) = nullptr; ///< Of an alternative.
};

struct TypeData : Lifetime {
    enum class Sort : std::uint8_t {
        opaque,
        number,
        enumeration,
        reference,
        text,
        optional, ///< Also an owning pointer.
        variant,
        array, ///< `length` elements, side by side.
        collection,
        map,
        tuple,
        record,
        stand_in, ///< Saved and hashed as an `element`.
    };

    /// Of a collection or a map.
    void for_each(const void* value, const ItemVisitor& visit) const;

    Sort sort = Sort::opaque;
    Number number = Number::natural;
    bool numeric = false;      ///< A number or an enum in C++, whatever it is saved as.
    bool unordered = false;    ///< The order of its items means nothing.
    bool keyed = false;        ///< A set or map.
    bool repeats_keys = false; ///< A multimap.
    bool indexed = false;      ///< A collection whose elements can be written where they are.
    bool engine_id = false;    ///< A reference that is no Entity; see engine_ids.hpp.
    bool indirect = false;     ///< An optional that is a pointer.
    bool constant = false;     ///< An optional, an array or a map whose values are const.
    bool character = false;
    bool plain_number = false;    ///< An enum whose numbers keep their meaning.
    bool all_names_known = false; ///< An enum that can have no name beyond its `enumerators`.
    bool has_transients = false;  ///< A record with data that isn't among its `parts`.
    bool listed = false;          ///< Its members are those of the attribute `members`.
    /// Not every compiler sees its members (see CompilerCounted). So it stays opaque to Rust's
    /// mirrors and to assets, and in a share it goes by its own `==` alone.
    bool counted = false;
    std::size_t length = 0;
    Naming naming = {};             ///< Empty unless the type is the program's own.
    std::string_view spelling = {}; ///< As this compiler has it, with its namespaces.
    /// The identifier of a template that has no `name`, or of a standard type with a stand-in.
    std::string_view family = {};
    std::span<const std::string_view> arguments = {}; ///< A template's; empty unless they are own.
    History history = {};
    std::span<const std::string_view> retired = {}; ///< Members or enumerators that are gone.
    std::span<const Enumerator> enumerators = {};   ///< They ascend by their bits.
    std::span<const TypeMember> declared = {};      ///< See `Type::members`.
    /// A tuple's elements, a variant's alternatives, or what a record saves: its members less the
    /// transient ones, with a flattened one replaced by its own.
    std::span<const TypeMember> parts = {};
    TypeRef element = nullptr;
    TypeRef key = nullptr;

    // Each of the rest is for the sorts that it makes sense for. One that changes a value is null
    // where the type can't do that.
    bool (*in_range)(std::uint64_t bits) noexcept = nullptr; ///< Null without an `enum_range`.
    /// Of an engine's id, these two know only null; use EngineIds.
    Entity (*target)(const void* value) = nullptr;
    void (*refer)(void* value, Entity target) = nullptr;
    std::string_view (*text)(const void* value) = nullptr;
    void (*set_text)(void* value, std::string_view text) = nullptr;
    TypeFunction<void*(void* value)> held = {};
    TypeFunction<void*(void* value)> engage = {}; ///< Gives an optional a new, default value.
    /// These two are null unless it is a std::shared_ptr.
    std::shared_ptr<void> (*owner)(const void* value) = nullptr;
    void (*share)(void* value, const std::shared_ptr<void>& object) = nullptr;
    std::size_t (*chosen)(const void* value) = nullptr;
    /// A collection has one of these two, and a map the second.
    TypeFunction<Elements(const void* value)> elements = {};
    void (*walk)(const void* value, const ItemVisitor& visit) = nullptr;
    TypeFunction<void(void* value)> clear = {};
    /// False, and nothing is moved, if the key is there already.
    TypeFunction<bool(void* value, void* from, void* mapped_from)> insert = {};
    void (*finish)(void* value) = nullptr; ///< After the last `insert`, unless it is null.
    void (*to_stand_in)(const void* value, void* place) = nullptr;
    Result<void> (*from_stand_in)(void* from, void* place) = nullptr;
};

using TypeSort = TypeData::Sort;

/// For an engine that knows members only by their offsets. Where a function leads to the member,
/// this asks that.
[[nodiscard]] std::size_t offset_in(const Type& whole, const TypeMember& member);

} // namespace detail

} // namespace ontic

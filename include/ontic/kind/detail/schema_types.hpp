#pragma once

#include <ontic/kind/component_type.hpp>
#include <ontic/kind/schema.hpp>
#include <ontic/kind/specs.hpp>

#include <atomic>
#include <cstdint>
#include <span>
#include <string_view>

// A schema's entries, each described by itself and for no backend. describe_schema.hpp fills these
// in at compile time, and src/kind/definitions.cpp at run time. src/kind/schema_index.hpp works out
// what follows from them together.

namespace ontic::detail {

struct KindField {
    /// Null for an empty optional.
    [[nodiscard]] void* value(void* kind) const {
        return KindPart{component, member, optional}.value(kind);
    }

    const ComponentType* component = nullptr;
    const TypeMember* member = nullptr;
    std::string_view stable_name = {}; ///< Its component's, for `hash`.
    std::size_t turn = 0;              ///< In the order of adding.
    bool optional = false;
    bool lazy = false;
    bool computed = false;
    bool custom = false;
};

struct KindType {
    Naming naming = {};
    TypeRef type = nullptr; ///< That of a transient kind may be read-only.
    std::span<const KindField> fields = {};
    std::span<const ComponentType* const> tags = {}; ///< Its own is the last.
    /// Computes the fields that weren't `given`, and checks needs. Null if there is nothing to do.
    Result<void> (*settle)(void* kind, const std::uint8_t* given) = nullptr;
};

/// A resource, or a share above the entity.
struct SingleType {
    const TypeInfo* identity = nullptr;
    Naming naming = {};
    TypeRef type = nullptr;           ///< Of its value. It may be null if it is transient.
    const Lifetime* stored = nullptr; ///< For a ValueSet.
    bool overwritable = true;
    std::atomic<bool>* is_resource = nullptr; ///< Its `Roles::other`, or null.
};

struct EntryType {
    EntrySort sort = EntrySort::component;
    bool transient = false;
    bool wrapped = false;                     ///< In `Transient<>`.
    const ComponentType* component = nullptr; ///< Null for a kind that was defined at run time.
    const KindType* kind = nullptr;
    SingleType single = {};
};

using NameList = std::span<const std::string_view>;

/// What graphs and the inspector show of a field.
struct FieldDetails {
    const FieldSpec* spec;
    NameList inputs = {}; ///< Those of its dependencies that it is computed from.
    NameList events = {}; ///< Those that its handlers and its state machine take.
    bool state_machine = false;
    bool share = false;
};

/// What a snapshot is told of a schema.
struct SnapshotTypes {
    std::span<const Lifetime* const> values = {}; ///< Of components and shares.
    std::span<const Lifetime* const> resources = {};
    std::span<const TypeInfo* const> not_rewound = {};
    std::span<const TypeRef> pointing = {}; ///< Those of the first two that hold a shared_ptr.
};

/// What a schema is described for. Each use but the first has all that the one before it has.
enum class SchemaUse : std::uint8_t { hash, save, load, reload, edit, all };

struct TypedFunctions;

/// One `schema<...>()`, or one definition.
struct SchemaPart {
    std::span<const EntryType* const> entries = {};
    std::span<const TypedFunctions* const> typed = {};           ///< For some backends.
    std::span<const std::span<const FieldDetails>> details = {}; ///< By entry, or empty.
    SnapshotTypes copies = {};
};

} // namespace ontic::detail

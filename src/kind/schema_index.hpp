#pragma once

#include "core/messages.hpp"

#include <ontic/kind/dynamic_schema.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// The one compiled description of a schema: what follows from its entries together. That is which
// types are kept, the names that they have in a save, and their links to each other.

namespace ontic::detail {

inline constexpr std::size_t no_index = ~std::size_t{0};

/// The place of the item with this name, or else of one that had it; or `no_index`.
template <class Items, class NamingOf>
std::size_t index_named(const Items& items, std::string_view name, NamingOf naming_of) {
    for (std::size_t i = 0; i != items.size(); ++i) {
        if (naming_of(items[i]).name == name) return i;
    }
    for (std::size_t i = 0; i != items.size(); ++i) {
        const auto former = naming_of(items[i]).former;
        if (std::ranges::find(former, name) != former.end()) return i;
    }
    return no_index;
}

template <class Items, class NamingOf>
std::string suggest_among(const Items& items, std::string_view name, NamingOf naming_of) {
    Suggestion suggestion{name};
    for (const auto& item : items) suggestion.consider(naming_of(item).name);
    return suggestion.text();
}

using TypeList = std::span<const TypeInfo* const>;

/// It never changes, so any thread may read it. Only `bindings` do, under their lock.
class SchemaIndex {
public:
    /// A part of the schema, and what keeps it alive if it was defined at run time.
    struct Source {
        const SchemaPart* part;
        std::shared_ptr<const void> owner = {};
    };

    enum class Standing : std::uint8_t {
        kept,
        transient,
        unlisted, ///< Only a transient kind has it as a field.
    };

    struct Field : KindField {
        TypeMember part; ///< Its member, but without a type if it isn't kept.
    };

    struct Kind {
        [[nodiscard]] std::string_view name() const noexcept { return type->naming.name; }
        [[nodiscard]] bool transient() const noexcept { return is_transient; }
        [[nodiscard]] std::size_t find_field(std::string_view field) const {
            return index_named(fields, field, [](const Field& one) { return one.part.naming; });
        }
        /// The field that gives this component, or `no_index`.
        [[nodiscard]] std::size_t field_of(std::size_t component) const noexcept;

        const KindType* type;
        std::size_t number; ///< Among `kinds`.
        bool is_transient;
        std::span<const FieldDetails> details; ///< By field, if the schema is described for edits.
        std::vector<Field> fields = {};        ///< Empty if it is transient.
        std::vector<std::size_t> components = {}; ///< Each field's.
        std::vector<std::size_t> tags = {};
        std::vector<KindPart> parts = {}; ///< In the order of adding, also if it is transient.
        std::vector<std::size_t> part_components = {};
    };

    /// A component, and the field whose name, version and default it goes by, if any.
    struct Slot {
        std::size_t component = no_index;
        const Kind* kind = nullptr;
        const Field* field = nullptr;
    };

    struct Component {
        /// Whether its value is saved and hashed.
        [[nodiscard]] bool kept() const noexcept {
            return standing == Standing::kept && !type->is_link();
        }
        /// Whether an entity with these components has it as a transient field.
        [[nodiscard]] bool is_dropped(std::span<const std::size_t> held) const noexcept;

        const ComponentType* type = nullptr;
        Standing standing = Standing::kept;
        bool listed = false;        ///< It is an entry itself.
        bool covers = false;        ///< It is an entry that isn't transient, or the tag of one.
        const Kind* kind = nullptr; ///< The one whose own tag it is.
        std::string name = {};      ///< Outside a kind. Empty if none would tell it from another.
        std::string_view stable_name = {}; ///< For `hash`.
        Slot slot = {};
        std::vector<std::size_t> needs = {};
        std::size_t rank = 0; ///< Higher than that of whatever it needs.
        /// An entity with one of these tags has it as a transient field. They rise.
        std::vector<std::size_t> dropped_by = {};
    };

    /// Unless it is `named`, nothing can be found by name, and there are no versions.
    SchemaIndex(std::vector<Source> all, bool named);
    SchemaIndex(const SchemaIndex&) = delete;
    SchemaIndex& operator=(const SchemaIndex&) = delete;
    ~SchemaIndex() = default;

    [[nodiscard]] std::size_t index_of(const TypeInfo& type) const noexcept;
    [[nodiscard]] const Kind* find_kind(std::string_view name) const;
    [[nodiscard]] std::optional<Slot> find_component(std::string_view name) const;
    /// Of a type or a kind, as a save spells it. Ask only of a name that the schema doesn't have.
    [[nodiscard]] bool is_retired(std::string_view name) const;
    [[nodiscard]] std::string suggest_kind(std::string_view name) const;
    [[nodiscard]] std::string suggest_component(std::string_view name) const;

    /// The kind that an entity is saved as, or null. `held` has its tags at least, in rising order.
    [[nodiscard]] const Kind* kind_for(std::span<const std::size_t> held) const noexcept;

    // Those that are kept.
    [[nodiscard]] std::span<const SingleType> resources() const noexcept {
        return std::span{all_resources}.first(kept_resources_);
    }
    [[nodiscard]] std::span<const SingleType> shares() const noexcept { return shares_; }

    [[nodiscard]] SnapshotTypes copies() const noexcept {
        return {copied_, rewound_, not_rewound_, pointing_};
    }

    std::vector<Source> sources;
    Result<void> status; ///< Fails if a save couldn't tell two of the types apart.
    std::vector<Kind> kinds;
    std::vector<Component> components;
    std::size_t parent = no_index;         ///< The component.
    std::vector<SingleType> all_resources; ///< Then the transient ones that are described.
    // With all the transient ones.
    std::vector<const TypeInfo*> declared_resources;
    std::vector<const TypeInfo*> declared_shares;
    std::vector<const Type*> value_types;            ///< All that a save can hold.
    std::map<std::string, std::uint32_t> versions;   ///< Those that aren't 1.
    std::set<std::string, std::less<>> version_keys; ///< All that mean something, by any name.
    std::set<std::string_view> retired; ///< The names of types and kinds that are gone.

    /// What BoundBackend has worked out, by the address and the signature of a backend's functions.
    struct Bindings {
        std::mutex mutex;
        std::map<std::pair<const void*, std::uint64_t>, std::shared_ptr<const void>> by_backend;
    };
    mutable Bindings bindings;

private:
    /// What the entries say of one component.
    struct Mentions {
        bool wanted = false;  ///< One of them would have it saved.
        bool lasting = false; ///< One that isn't transient has it.
        bool dropped = false; ///< It is a transient entry, or the tag of one.
    };

    std::size_t mention(const ComponentType& type, std::vector<Mentions>& mentions);
    void add_entry(const EntryType& entry, std::vector<Mentions>& mentions);
    void settle_standings(std::span<const Mentions> mentions);
    void add_kind(const EntryType& entry, std::span<const FieldDetails> details);
    void add_singles(std::span<const Mentions> mentions);
    void add_copies();
    Result<void> name_components();
    [[nodiscard]] Result<void> check_former_names() const;
    Result<void> gather_versions();
    std::size_t settle_rank(std::size_t component, std::vector<bool>& settled) noexcept;

    std::size_t kept_resources_ = 0;
    std::vector<SingleType> shares_;
    std::vector<const Lifetime*> copied_;
    std::vector<const Lifetime*> rewound_;
    std::vector<const TypeInfo*> not_rewound_;
    std::vector<TypeRef> pointing_;
    std::unordered_multimap<std::uint64_t, std::size_t> by_signature_;
    std::unordered_map<std::string, std::size_t> by_name_;
    std::unordered_map<std::string_view, std::size_t> kinds_by_name_;
};

inline const Naming& field_naming(const SchemaIndex::Field& field) noexcept {
    return field.part.naming;
}
inline const Naming& single_naming(const SingleType& single) noexcept { return single.naming; }

ONTIC_COLD Error name_is_taken(std::string_view name) noexcept;

/// Finds two types of one sort that both had some name, since a load could give its values to only
/// one of them.
class FormerNames {
public:
    /// The names must outlive this.
    Result<void> add(const Naming& naming);

private:
    std::unordered_map<std::string_view, std::string_view> owners_;
};

/// Adds those parts, or else changes nothing.
Result<void> extend(SchemaState& state, std::span<const SchemaIndex::Source> more);

struct SchemaAccess {
    static const std::shared_ptr<SchemaState>& state(const DynamicSchema& schema) noexcept {
        return schema.state_;
    }
};

} // namespace ontic::detail

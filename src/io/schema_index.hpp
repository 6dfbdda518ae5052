#pragma once

#include "io/document/wording.hpp"

#include <ontic/backend/detail/blocks.hpp>
#include <ontic/kind/detail/schema_types.hpp>
#include <ontic/type/detail/engine_ids.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// A schema's types, with the names that they have in a save and their links to each other.

namespace ontic::detail::io {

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

inline const Naming& field_naming(const FieldType& field) noexcept { return field.part.naming; }
inline const Naming& single_naming(const SingleType& single) noexcept { return single.naming; }

class SchemaIndex {
public:
    struct Kind {
        [[nodiscard]] std::string_view name() const noexcept { return type->naming.name; }
        [[nodiscard]] bool transient() const noexcept { return type->type == nullptr; }
        [[nodiscard]] std::size_t find_field(std::string_view field) const {
            return index_named(type->fields, field, field_naming);
        }
        /// The field that gives this component, or `no_index`.
        [[nodiscard]] std::size_t field_of(std::size_t component) const noexcept;

        const KindType* type;
        std::size_t entry;
        std::vector<std::size_t> components; ///< Each field's.
        std::vector<std::size_t> tags;
    };

    /// A component, and the field whose name, version and default it goes by, if any.
    struct Slot {
        std::size_t component = no_index;
        const Kind* kind = nullptr;
        const FieldType* field = nullptr;
    };

    struct Component {
        [[nodiscard]] bool kept() const noexcept { return type->type != nullptr; }

        const ComponentType* type = nullptr;
        std::string name = {}; ///< Outside a kind. Empty if none would tell it from another.
        Slot slot = {};
        std::vector<std::size_t> needs = {};
        std::size_t rank = 0; ///< Higher than that of whatever it needs.
        /// An entity with one of these tags has it as a transient field.
        std::vector<std::size_t> dropped_by = {};
    };

    /// Fails if a save couldn't tell two of the types apart.
    static Result<std::shared_ptr<const SchemaIndex>> of(const SchemaTypes& types);

    explicit SchemaIndex(const SchemaTypes& described) noexcept : types(described) {}

    [[nodiscard]] std::size_t index_of(const TypeInfo& type) const noexcept;
    [[nodiscard]] const Kind* find_kind(std::string_view name) const;
    [[nodiscard]] std::optional<Slot> find_component(std::string_view name) const;
    [[nodiscard]] std::string suggest_kind(std::string_view name) const;
    [[nodiscard]] std::string suggest_component(std::string_view name) const;

    /// The kind that an entity with these components is saved as, or null.
    [[nodiscard]] const Kind* kind_for(std::span<const Holding> holdings) const noexcept;

    /// Fails if some value of these types could change its meaning in a save. They still load.
    [[nodiscard]] Result<void> check_savable(const EngineIds& ids) const;

    const SchemaTypes& types;
    std::vector<Kind> kinds;
    std::vector<Component> components;
    std::size_t parent = no_index;                   ///< The component.
    std::map<std::string, std::uint32_t> versions;   ///< Those that aren't 1.
    std::set<std::string, std::less<>> version_keys; ///< All that mean something, by any name.

private:
    void link_types();
    Result<void> name_components();
    Result<void> gather_versions();
    std::size_t rank_of(std::size_t component, std::size_t depth) const noexcept;

    std::vector<const Type*> value_types_; ///< All that a save can hold.
    std::unordered_map<std::string, std::size_t> by_name_;
    std::unordered_map<std::string_view, std::size_t> kinds_by_name_;
};

} // namespace ontic::detail::io

#pragma once

#include "schema_index.hpp"

#include <map>
#include <string_view>
#include <vector>

namespace ontic::detail {

/// What a C++ type can be and a definition can't. An entry that has any of this lacks the functions
/// that go with it, so it is good only for checking saves.
struct ExportedTraits {
    bool exported = false; ///< The compiler has checked its needs.
    bool share = false;    ///< A component is an entity share, and a resource a global one.
    bool kind = false;     ///< A component is a kind wherever that is spawned.
    // A kind's fields, by their places.
    std::vector<std::size_t> lazy = {};
    std::vector<std::size_t> shares = {};
};

/// Adds many definitions to a schema for the cost of one. A component may need an earlier one of
/// the batch, but a kind sees only the components that have been committed. After a
/// failure the batch is of no more use.
class DefinitionBatch {
public:
    explicit DefinitionBatch(DynamicSchema& schema) noexcept
        : state_(*SchemaAccess::state(schema)) {}

    Result<void> add_component(const ComponentDefinition& definition,
                               const ExportedTraits& traits = {});
    Result<void> add_kind(const KindDefinition& definition, const ExportedTraits& traits = {});
    Result<void> add_resource(const ResourceDefinition& definition,
                              const ExportedTraits& traits = {});
    void retire(std::string_view name);

    /// Adds all or none, and empties the batch. After a failure, `culprit` is the place of the
    /// first definition that the schema refuses.
    Result<void> commit(std::size_t* culprit = nullptr);

    using ComponentsByName = std::multimap<std::string_view, const ComponentType*>;

private:
    SchemaState& state_;
    std::vector<SchemaIndex::Source> sources_;
    ComponentsByName components_;   ///< The batch's.
    ComponentsByName named_fields_; ///< The schema's too, once the batch has a kind.
    bool has_kinds_ = false;
};

} // namespace ontic::detail

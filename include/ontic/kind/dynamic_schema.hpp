#pragma once

#include <ontic/kind/detail/describe_schema.hpp>
#include <ontic/type/builder.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ontic {

struct ComponentDefinition {
    const Type* type = nullptr; ///< From `make_struct` or `make_enum`.
    bool tracked = false;
    std::vector<std::string> needs = {}; ///< The names of components that the schema has.
};

struct FieldDefinition {
    /// A struct or an enum is the field's component. Any other value is stored under the field's
    /// name, as in a `Named`. An optional makes the field one that can come and go.
    MemberDefinition member;
    bool by_name = false;
};

struct KindDefinition {
    std::string name;
    std::vector<FieldDefinition> fields = {};
    std::vector<std::string> was = {};
    std::uint32_t version = 1;
    bool transient = false;
    std::vector<UpgradeDefinition> upgrades = {}; ///< They give a struct of all its fields.
    std::vector<std::string> retired = {};
};

struct ResourceDefinition {
    const Type* type = nullptr; ///< From `make_struct` or `make_enum`.
    bool rewound = true;        ///< If not, it is listed as `NotRewound` too.
};

struct Definitions {
    std::vector<ComponentDefinition> components = {}; ///< One may need an earlier one.
    std::vector<ResourceDefinition> resources = {};
    std::vector<KindDefinition> kinds = {};
};

namespace detail {

class SchemaIndex;
struct SchemaAccess;

/// A DynamicSchema's present contents, for whoever follows its changes.
struct SchemaState {
    std::shared_ptr<const SchemaIndex> index;
};

// An adapter's header announces its backend by declaring an overload of `known_backend` for a slot
// of its own. The lookup happens where a schema is added, and its outcome is a template argument,
// so source files that include different adapters don't disagree about any one function.
template <int N>
struct BackendSlot {};
List<> known_backend(const void*, const void*);

template <class S, int... N>
auto known_backends(std::integer_sequence<int, N...>)
    -> Concat<decltype(known_backend(static_cast<BackendSlot<N>*>(nullptr),
                                     static_cast<S*>(nullptr)))...>;
template <class S>
using KnownBackends = decltype(detail::known_backends<S>(std::make_integer_sequence<int, 5>{}));

} // namespace detail

/// A schema that can grow while the program runs. It is accepted wherever `schema<...>()` is.
///
/// It is described for every use at once, so its C++ types must be ones that a save can hold, or be
/// transient. It refers to the code of each library that has added some. Copies are cheap and
/// independent. Any number of threads may use it while none changes it.
class DynamicSchema {
public:
    /// It serves World and Tables, and each engine whose adapter has been included by now.
    template <class... Entry, class Known = detail::KnownBackends<Schema<Entry...>>>
    DynamicSchema(Schema<Entry...> /*schema*/ = {})
        : DynamicSchema(detail::schema_part<detail::SchemaUse::all, Known, Entry...>) {}

    DynamicSchema(const DynamicSchema& other);
    DynamicSchema& operator=(const DynamicSchema& other) noexcept;
    ~DynamicSchema();

    // Each `add` changes nothing if it fails. It fails with `type_conflict` if two types would have
    // one name, or a name would come to mean another type. Adding a type again does no harm.

    /// Given `Backend...`, it makes code for those in place of the engines that are known.
    template <class... Backend, class... Entry,
              class Known = detail::KnownBackends<Schema<Entry...>>>
    Result<void> add(Schema<Entry...> /*schema*/) {
        using Served = std::conditional_t<sizeof...(Backend) == 0, Known, detail::List<Backend...>>;
        return add_part(detail::schema_part<detail::SchemaUse::all, Served, Entry...>);
    }
    Result<void> add(const DynamicSchema& other);

    // These keep the Types that they are given alive.
    Result<void> add_component(const ComponentDefinition& definition);
    Result<void> add_kind(const KindDefinition& definition);
    Result<void> add_resource(const ResourceDefinition& definition);
    /// Each call above indexes the whole schema again. This does so twice, however many it adds.
    Result<void> add_all(const Definitions& definitions);

    /// The same as `add(schema<>(retired<"name">))`.
    Result<void> retire(std::string_view name);

    /// The component, resource, or struct or enum inside one, that has this name; or null.
    [[nodiscard]] const Type* find_type(std::string_view name) const;

    /// Fails if the schema that this was made from has two types of one name. So does each use.
    [[nodiscard]] Result<void> status() const;

private:
    friend struct detail::SchemaAccess;

    explicit DynamicSchema(const detail::SchemaPart& part);
    Result<void> add_part(const detail::SchemaPart& part);

    std::shared_ptr<detail::SchemaState> state_;
};

} // namespace ontic

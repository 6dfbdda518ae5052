#include "schema_index.hpp"

#include <ontic/core/detail/guard.hpp>

namespace ontic {

namespace detail {

Error name_is_taken(std::string_view name) noexcept {
    return Error::join(ErrorCode::type_conflict,
                       {"the schema has another type named ", name, " already; rename this one"});
}

namespace {

/// A save that the earlier schema wrote has to mean the same with the later one.
Result<void> check_names_kept(const SchemaIndex& earlier, const SchemaIndex& later) {
    for (const SchemaIndex::Component& component : earlier.components) {
        if (!component.kept() || component.name.empty()) continue;
        const std::optional<SchemaIndex::Slot> slot = later.find_component(component.name);
        if (!slot || slot->component != later.index_of(*component.type->identity))
            return name_is_taken(component.name);
    }
    for (const SchemaIndex::Kind& kind : earlier.kinds) {
        const auto tag_in = [&](const SchemaIndex& index) {
            return index.components[index.find_kind(kind.name())->tags.back()].type->identity;
        };
        if (!same_type(*tag_in(earlier), *tag_in(later))) return name_is_taken(kind.name());
    }
    return {};
}

/// Two definitions with one identity may differ in their defaults, so a schema takes only one.
Result<void> check_defined_once(const SchemaIndex& index,
                                std::span<const SchemaIndex::Source> added) {
    std::unordered_map<const TypeInfo*, const Lifetime*> resources;
    for (const SingleType& resource : index.all_resources)
        resources.emplace(resource.identity, resource.stored);
    for (const SchemaIndex::Source& source : added) {
        for (const EntryType* entry : source.part->entries) {
            const SingleType& single = entry->single;
            if (const auto first = resources.find(single.identity);
                first != resources.end() && first->second->built != nullptr &&
                first->second != single.stored)
                return name_is_taken(single.naming.name);
            const ComponentType* const type =
                entry->kind != nullptr ? entry->kind->tags.back() : entry->component;
            if (type != nullptr && type->is_defined() &&
                index.components[index.index_of(*type->identity)].type->info->lifetime !=
                    type->info->lifetime)
                return name_is_taken(type->naming.name);
        }
    }
    return {};
}

/// One built Type may have been made a component twice, and only the first counts.
Result<void> check_defined_alike(const SchemaIndex& index,
                                 std::span<const SchemaIndex::Source> added) {
    for (const SchemaIndex::Source& source : added) {
        for (const EntryType* entry : source.part->entries) {
            const ComponentType* const type = entry->component;
            if (type == nullptr || !type->is_defined()) continue;
            const ComponentInfo& first =
                *index.components[index.index_of(*type->identity)].type->info;
            if (first.tracked != type->info->tracked ||
                !std::ranges::equal(first.needs, type->info->needs))
                return Error::join(
                    ErrorCode::type_conflict,
                    {type->naming.name,
                     ": the schema has this component already, with other attributes"});
        }
    }
    return {};
}

} // namespace

Result<void> extend(SchemaState& state, std::span<const SchemaIndex::Source> more) {
    const SchemaIndex& earlier = *state.index;
    if (!earlier.status) return earlier.status;
    return catch_bad_alloc([&]() -> Result<void> {
        std::vector<SchemaIndex::Source> all = earlier.sources;
        std::set<const SchemaPart*> known;
        for (const SchemaIndex::Source& source : all) known.insert(source.part);
        for (const SchemaIndex::Source& source : more) {
            if (known.insert(source.part).second) all.push_back(source);
        }
        auto later = std::make_shared<const SchemaIndex>(std::move(all), true);
        Result<void> sound = later->status ? check_names_kept(earlier, *later) : later->status;
        if (sound) sound = check_defined_once(*later, more);
        if (sound) sound = check_defined_alike(*later, more);
        if (sound) state.index = std::move(later);
        return sound;
    });
}

} // namespace detail

DynamicSchema::DynamicSchema(const detail::SchemaPart& part)
    : state_(std::make_shared<detail::SchemaState>()) {
    state_->index = std::make_shared<const detail::SchemaIndex>(
        std::vector{detail::SchemaIndex::Source{&part}}, true);
}

DynamicSchema::DynamicSchema(const DynamicSchema& other)
    : state_(std::make_shared<detail::SchemaState>(*other.state_)) {}

DynamicSchema& DynamicSchema::operator=(const DynamicSchema& other) noexcept {
    if (this != &other) *state_ = *other.state_;
    return *this;
}

DynamicSchema::~DynamicSchema() = default;

Result<void> DynamicSchema::add_part(const detail::SchemaPart& part) {
    const detail::SchemaIndex::Source source = {&part};
    return detail::extend(*state_, {&source, 1});
}

Result<void> DynamicSchema::add(const DynamicSchema& other) {
    const std::shared_ptr<const detail::SchemaIndex> more = other.state_->index;
    return detail::extend(*state_, more->sources);
}

const Type* DynamicSchema::find_type(std::string_view name) const {
    const detail::SchemaIndex& index = *state_->index;
    if (const auto slot = index.find_component(name)) {
        const ComponentType& component = *index.components[slot->component].type;
        if (component.role == ComponentType::Role::value) return &component.type();
    }
    const std::size_t resource = index_named(index.all_resources, name, detail::single_naming);
    if (resource != detail::no_index) return &index.all_resources[resource].type();
    const std::size_t inner =
        detail::index_named(index.value_types, name, [](const Type* type) { return type->naming; });
    return inner != detail::no_index && !name.empty() ? index.value_types[inner] : nullptr;
}

Result<void> DynamicSchema::status() const { return state_->index->status; }

} // namespace ontic

#include "candidates.hpp"

#include <algorithm>

namespace ontic::detail {

namespace {

/// Up to so many components, asking for each is quicker than an index.
constexpr std::size_t few_components = 64;

} // namespace

ComponentCandidates::ComponentCandidates(const BoundBackend& bound) : bound_(bound) {
    const SchemaIndex& schema = *bound.schema;
    const bool many = schema.components.size() > few_components;
    by_archetype_ = many && bound.functions->archetypes != nullptr;
    for (std::size_t i = 0; i != schema.components.size(); ++i) {
        const auto set = bound.functions_for(i).set;
        if (!many || i == schema.parent || (!by_archetype_ && set == nullptr)) {
            always_.push_back(i);
        } else if (!by_archetype_) {
            for (const Entity entity : set(bound.backend, bound.type_of(i)).slots) {
                if (entity) in_sets_.emplace_back(static_cast<std::uint32_t>(entity.bits()), i);
            }
        }
    }
    std::ranges::sort(in_sets_);
}

std::span<const std::size_t> ComponentCandidates::of(Entity entity) {
    if (by_archetype_) {
        const OwnerId archetype = bound_.owner_at(Scope::archetype, entity);
        if (std::exchange(archetype_, archetype) == archetype) return found_;
        found_ = always_;
        for (const PlaceColumn& column :
             bound_.functions->archetypes->columns(bound_.backend, archetype)) {
            const std::size_t component = bound_.schema->index_of(*column.type);
            if (component != no_index && component != bound_.schema->parent)
                found_.push_back(component);
        }
    } else if (in_sets_.empty()) {
        return always_;
    } else {
        found_ = always_;
        const auto number = static_cast<std::uint32_t>(entity.bits());
        for (auto entry = std::ranges::lower_bound(in_sets_, std::pair{number, std::size_t{0}});
             entry != in_sets_.end() && entry->first == number; ++entry)
            found_.push_back(entry->second);
    }
    std::ranges::sort(found_);
    return found_;
}

} // namespace ontic::detail

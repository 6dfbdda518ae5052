#include "saved_entities.hpp"

#include "query/candidates.hpp"

#include <ontic/kind/disabled.hpp>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

namespace ontic::detail::io {

using Standing = SchemaIndex::Standing;

namespace {

Result<void> check_count(std::size_t entities, const SaveLimits& limits) {
    const std::size_t most = std::min<std::size_t>(limits.entities, null_reference);
    return entities > most ? too_many("the backend", "entities", most) : Result<void>{};
}

} // namespace

class SavedEntities::Taker {
public:
    Taker(const BoundBackend& source, std::span<const Entity> wanted)
        : saved_entities(source), schema_(*source.schema), source_(source), candidates_(source) {
        for (const Entity entity : wanted) wanted_.set(entity.bits(), 0);
        auto others = source.unknown_components();
        saved_entities.may_have_other_ =
            !source.functions->lists_all || !others || !others->empty();
        if (others) unlisted_ = *std::move(others);
        // A backend with archetypes or sparse sets has its whole order saved anyway.
        if (source.functions->empty != nullptr) return;
        for (std::size_t i = 0; i != schema_.components.size(); ++i) {
            const SchemaIndex::Component& component = schema_.components[i];
            if (component.kept() && component.type->keeps_order) root_tags_.push_back(i);
        }
    }

    void visit(std::span<const Entity> block) {
        if (const ArchetypeFunctions* archetypes = source_.functions->archetypes) {
            bool linked = false;
            read_holdings(block[0], [&](std::size_t component) {
                const Holding holding = archetypes->holding(source_.backend, block[0],
                                                            *source_.type_of(component).identity);
                if (component != schema_.parent) return holding;
                // Whether a Parent still counts is known only for each entity.
                linked = holding != Holding::none;
                return Holding::none;
            });
            const std::size_t group = group_of(block[0]);
            if (group != mixed && (group != unsaved || !linked)) {
                if (group == unsaved)
                    return void(saved_entities.blocks_.emplace(block.data(), no_index));
                saved_entities.groups[group].blocks.push_back(block);
                saved_entities.groups[group].rows += block.size();
                for (const Entity entity : linked ? block : block.first(0)) note_parent(entity);
                return;
            }
        }
        for (const Entity entity : block) visit(entity);
    }

    Result<void> check_unlisted(const SaveOptions& options) {
        for (const std::string& name : options.leave_out) unlisted_.erase(name);
        if (!nameless_.empty()) {
            return Error::join(ErrorCode::type_conflict, {"two flattened kinds are named ",
                                                          nameless_, "; give one a name<\"...\">"});
        }
        if (source_.refuses_disabled() && any_disabled())
            return Error::join(ErrorCode::unsupported, {cannot_disable});
        if (unlisted_.empty() || options.leave_out_unlisted) return {};
        std::string names;
        std::string kinds;
        for (const std::string& name : unlisted_) {
            names.append(names.empty() ? "" : ", ").append(name);
            if (name.starts_with("Kind<"))
                kinds.append(kinds.empty() ? "" : ", ").append(name, 5, name.size() - 6);
        }
        if (const auto redefined = std::ranges::find_if(
                unlisted_, [&](const std::string& name) { return is_redefined(name); });
            redefined != unlisted_.end()) {
            return Error::join(ErrorCode::unlisted_component, {"the schema doesn't know ", names,
                                                               "; ", other_definition(*redefined)});
        }
        if (!kinds.empty()) {
            return Error::join(
                ErrorCode::unlisted_component,
                {"the schema doesn't know ", names, "; list ", kinds,
                 " in the schema, since a kind brings its fields with it. Use ontic::Transient<T> ",
                 "for what isn't to be saved, or name each part in SaveOptions::leave_out"});
        }
        return Error::join(ErrorCode::unlisted_component,
                           {"the schema doesn't know ", names,
                            "; list each, as ontic::Transient<T> if it isn't to be saved, or name "
                            "it in SaveOptions::leave_out"});
    }

    /// The children of a type have no parent in the file, so their places are all that gives their
    /// order. Each run of one group's entities becomes a group.
    void add_children_of_types() {
        if (children_of_types_.empty()) return;
        std::vector<EntityGroup> runs;
        std::size_t last = no_index;
        for (const auto& [group, entity] : children_of_types_) {
            if (std::exchange(last, group) != group) {
                EntityGroup& run = runs.emplace_back();
                run.kind = saved_entities.groups[group].kind;
                run.columns = saved_entities.groups[group].columns;
                run.without = saved_entities.groups[group].without;
            }
            runs.back().singles.push_back(entity);
            ++runs.back().rows;
        }
        std::erase_if(saved_entities.groups,
                      [](const EntityGroup& group) { return group.rows == 0; });
        std::ranges::move(runs, std::back_inserter(saved_entities.groups));
    }

    /// Drops the columns that no row has.
    void tidy() {
        for (EntityGroup& group : saved_entities.groups) {
            std::erase_if(group.columns, [](const EntityGroup::Column& column) {
                return column.may_lack && column.holding == Holding::none;
            });
            std::size_t place =
                std::exchange(saved_entities.size, saved_entities.size + group.rows);
            for (const std::span<const Entity> block : group.blocks)
                saved_entities.blocks_.emplace(block.data(),
                                               std::exchange(place, place + block.size()));
        }
    }

    /// Adds the needed entities and the ancestors that have nothing to save, and then the links.
    Result<void> link(std::span<const Entity> needed) {
        if (links_.empty() && needed.empty()) return {};
        saved_entities.number();
        EntityGroup bare;
        const auto add_bare = [&](Entity entity) {
            saved_entities.places_->add(entity, static_cast<std::uint32_t>(saved_entities.size++));
            bare.singles.push_back(entity);
            note_parent(entity);
        };
        for (const Entity entity : needed) {
            if (!source_.functions->fixed_kinds && !saved_entities.place_of(entity))
                add_bare(entity);
        }
        // NOLINTNEXTLINE(modernize-loop-convert): it grows
        for (std::size_t i = 0; i != links_.size(); ++i) {
            const auto [child, parent] = links_[i];
            if (saved_entities.place_of(parent)) continue;
            if (source_.functions->fixed_kinds) return unsaved_parent(child, parent);
            add_bare(parent);
        }
        bare.rows = bare.singles.size();
        if (bare.rows != 0) saved_entities.groups.push_back(std::move(bare));

        saved_entities.parents.assign(saved_entities.size, null_reference);
        std::vector<bool> ordered(saved_entities.size);
        for (const auto& [child, parent] : links_) {
            const auto above = static_cast<std::uint32_t>(*saved_entities.place_of(parent));
            saved_entities.parents[*saved_entities.place_of(child)] = above;
            if (!ordered[above]) order_children(parent);
            ordered[above] = true;
        }
        return {};
    }

    SavedEntities saved_entities;

private:
    static constexpr std::size_t unsaved = no_index;
    static constexpr std::size_t mixed = no_index - 1; ///< The block's entities differ.
    /// They have nothing that the schema knows.
    static constexpr std::size_t unknown = no_index - 2;

    /// The components that an entity or a block has, in rising order, and how it holds each.
    struct Holdings {
        friend bool operator==(const Holdings&, const Holdings&) = default;
        friend bool operator<(const Holdings& a, const Holdings& b) {
            return std::tie(a.components, a.ways) < std::tie(b.components, b.ways);
        }

        std::vector<std::size_t> components;
        std::vector<Holding> ways;
    };

    template <class F>
    void read_holdings(Entity entity, F way_of) {
        holdings_.components.clear();
        holdings_.ways.clear();
        for (const std::size_t component : candidates_.of(entity)) {
            const Holding way = way_of(component);
            if (way == Holding::none) continue;
            holdings_.components.push_back(component);
            holdings_.ways.push_back(way);
        }
    }

    void visit(Entity entity) {
        read_holdings(entity, [&](std::size_t component) {
            // A schema that lists Parent covers every child.
            const bool covers = component == schema_.parent &&
                                schema_.components[component].listed && source_.parent_of(entity);
            return covers || source_.has(entity, component) ? Holding::all : Holding::none;
        });
        if (const std::size_t group = group_of(entity); group != unsaved) {
            if (std::ranges::any_of(root_tags_, [&](std::size_t tag) { return held(tag); })) {
                children_of_types_.emplace_back(group, entity);
            } else {
                saved_entities.groups[group].singles.push_back(entity);
                ++saved_entities.groups[group].rows;
            }
            note_parent(entity);
        }
    }

    /// An entity with no components at all is saved. One with only those that are left out isn't.
    std::size_t group_of(Entity entity) {
        if (const std::size_t group = classify(); group != unknown) return group;
        // One that waits for a queued spawn isn't alive yet.
        if (saved_entities.has_other(entity).value_or(!wanted_.find(entity.bits())) ||
            !source_.alive(entity))
            return unsaved;
        if (!empty_group_) empty_group_ = add({});
        return *empty_group_;
    }

    /// For the name of a component that the schema doesn't know.
    [[nodiscard]] bool is_redefined(std::string_view name) const {
        const std::optional<SchemaIndex::Slot> slot = schema_.find_component(name);
        return slot && schema_.components[slot->component].kept() &&
               source_.type_of(slot->component).is_defined();
    }

    [[nodiscard]] bool any_disabled() const {
        const std::size_t disabled = schema_.index_of(type_info_of<Disabled>);
        return std::ranges::any_of(saved_entities.groups, [&](const EntityGroup& group) {
            return std::ranges::any_of(group.columns, [&](const EntityGroup::Column& column) {
                return column.component == disabled &&
                       (column.section == Section::components || !column.optional);
            });
        });
    }

    Error unsaved_parent(Entity child, Entity parent) {
        const auto kind_of = [&](Entity entity) -> std::string_view {
            const SchemaIndex::Kind* kind = source_.kind_of(entity);
            return kind != nullptr ? kind->name() : "a kind that is left out";
        };
        return Error::join(ErrorCode::unlisted_component,
                           {"an entity of ", kind_of(child), " has a parent of ", kind_of(parent),
                            ", which isn't saved, and this backend can't hold that parent without ",
                            "its kind; save both kinds, or neither"});
    }

    void note_parent(Entity entity) {
        if (const Entity parent = source_.parent_of(entity)) links_.emplace_back(entity, parent);
    }

    void order_children(Entity parent) {
        std::vector<std::uint64_t> ids;
        for (const Entity child : source_.children(parent)) {
            if (const std::optional<std::uint64_t> id = saved_entities.place_of(child))
                ids.push_back(*id);
        }
        if (std::ranges::is_sorted(ids)) return;
        saved_entities.orders.resize(saved_entities.size, null_reference);
        for (std::uint32_t i = 0; i != ids.size(); ++i) saved_entities.orders[ids[i]] = i;
    }

    std::size_t classify() {
        if (last_ == nullptr || last_->first != holdings_) {
            auto known = known_.find(holdings_);
            if (known == known_.end()) known = known_.emplace(holdings_, new_group()).first;
            last_ = &*known;
        }
        return last_->second;
    }

    [[nodiscard]] Holding holding_of(std::size_t component) const noexcept {
        const std::vector<std::size_t>& all = holdings_.components;
        const auto found = std::ranges::lower_bound(all, component);
        if (found == all.end() || *found != component) return Holding::none;
        return holdings_.ways[static_cast<std::size_t>(found - all.begin())];
    }
    [[nodiscard]] bool held(std::size_t component) const noexcept {
        return holding_of(component) != Holding::none;
    }
    [[nodiscard]] bool dropped(std::size_t component) const noexcept {
        return schema_.components[component].is_dropped(holdings_.components);
    }

    /// The schema knows the tag of a kind that is flattened into a listed one, but not that kind.
    void note_unlisted_kinds() {
        for (const std::size_t i : holdings_.components) {
            const SchemaIndex::Component& component = schema_.components[i];
            if (component.kept() && component.type->role == ComponentType::Role::kind_tag)
                unlisted_.emplace(component.type->naming.name);
        }
    }

    std::size_t new_group() {
        EntityGroup group;
        group.kind = schema_.kind_for(holdings_.components);
        if (group.kind != nullptr && group.kind->transient()) return unsaved;
        if (group.kind == nullptr && source_.functions->fixed_kinds)
            return note_unlisted_kinds(), unsaved;
        std::set<std::size_t> done;
        if (group.kind != nullptr && !add_fields(group, done)) return mixed;
        for (const std::size_t i : holdings_.components) {
            const SchemaIndex::Component& component = schema_.components[i];
            if (done.contains(i) || dropped(i)) continue;
            if (component.standing == Standing::unlisted)
                unlisted_.emplace(component.type->naming.name);
            if (!component.kept()) continue;
            if (holding_of(i) == Holding::some) return mixed;
            if (component.name.empty()) nameless_ = component.type->naming.name;
            group.columns.push_back({Section::components, component.name, i, holding_of(i), false});
        }
        if (group.kind != nullptr || !group.columns.empty() || held(schema_.parent))
            return add(std::move(group));
        for (const std::size_t i : holdings_.components) {
            if (!schema_.components[i].type->is_link())
                return holding_of(i) == Holding::some ? mixed : unsaved;
        }
        return unknown;
    }

    /// Where entities come one by one, those that differ only in which fields they have share a
    /// group. So the rows of a table stay in their order.
    std::size_t add(EntityGroup group) {
        if (source_.functions->archetypes == nullptr) {
            std::vector<std::size_t> key = {group.kind != nullptr ? group.kind->number : no_index};
            for (const EntityGroup::Column& column : group.columns) key.push_back(column.component);
            const auto [alike, first] =
                alike_.emplace(std::move(key), saved_entities.groups.size());
            for (std::size_t i = 0; !first && i != group.columns.size(); ++i) {
                Holding& holding = saved_entities.groups[alike->second].columns[i].holding;
                if (holding != group.columns[i].holding) holding = Holding::some;
            }
            if (!first) return alike->second;
        }
        saved_entities.groups.push_back(std::move(group));
        return saved_entities.groups.size() - 1;
    }

    bool add_fields(EntityGroup& group, std::set<std::size_t>& done) const {
        done.insert(group.kind->tags.begin(), group.kind->tags.end());
        for (std::size_t i = 0; i != group.kind->components.size(); ++i) {
            const SchemaIndex::Field& field = group.kind->fields[i];
            const std::size_t component = group.kind->components[i];
            const Holding holding = holding_of(component);
            done.insert(component);
            if (field.part.type == nullptr || dropped(component)) continue;
            const bool nullable = field.optional && !field.lazy;
            const bool may_lack = !nullable && (field.lazy || field.custom);
            if (holding == Holding::some && !nullable && !may_lack) return false;
            if (holding != Holding::none || nullable || may_lack) {
                group.columns.push_back({Section::fields, field.part.naming.name, component,
                                         holding, field.optional, may_lack});
            } else {
                group.without.push_back(field.part.naming.name);
            }
        }
        return true;
    }

    const SchemaIndex& schema_;
    const BoundBackend& source_;
    ComponentCandidates candidates_;
    Holdings holdings_;
    std::map<Holdings, std::size_t> known_;
    const std::pair<const Holdings, std::size_t>* last_ = nullptr;
    std::map<std::vector<std::size_t>, std::size_t> alike_;
    std::optional<std::size_t> empty_group_;
    NumberMap wanted_;
    std::vector<std::size_t> root_tags_; ///< Each saved component that `keeps_order`.
    std::vector<std::pair<std::size_t, Entity>> children_of_types_; ///< With their groups.
    std::vector<std::pair<Entity, Entity>> links_;
    std::set<std::string, std::less<>> unlisted_;
    std::string_view nameless_;
};

std::string other_definition(std::string_view name) {
    return joined({"the backend's ", name,
                   " has another definition than the schema's. Save with the schema that made it, "
                   "and load that into a new backend with this one"});
}

bool is_left_out(const SaveOptions& options, std::string_view name) {
    return options.leave_out_unlisted || std::ranges::count(options.leave_out, name) != 0;
}

Result<SavedEntities> SavedEntities::take(const BoundBackend& source, const SaveOptions& options,
                                          std::span<const Entity> wanted,
                                          std::span<const Entity> needed) {
    const Result<void> whole =
        source.check_engine([&](std::string_view name) { return is_left_out(options, name); });
    if (!whole) return whole.error();
    Taker taker{source, wanted};
    source.for_each_block([&](std::span<const Entity> block) { taker.visit(block); });
    if (Result<void> listed = taker.check_unlisted(options); !listed) return listed.error();
    taker.add_children_of_types();
    taker.tidy();
    if (Result<void> linked = taker.link(needed); !linked) return linked.error();
    if (Result<void> within = check_count(taker.saved_entities.size, options.limits); !within)
        return within.error();
    return std::move(taker.saved_entities);
}

Result<void> SavedEntities::add_unknown(std::span<const Entity> entities,
                                        const SaveLimits& limits) {
    if (!places_) number();
    for (const Entity entity : entities) places_->add(entity, static_cast<std::uint32_t>(size++));
    unknown = entities;
    return check_count(size, limits);
}

void SavedEntities::number() {
    std::uint32_t top = 0;
    for_each_run([&](std::span<const Entity> run, bool /*is_block*/) {
        for (const Entity entity : run)
            top = std::max(top, static_cast<std::uint32_t>(entity.bits()));
    });
    places_.emplace(size, top);
    std::uint32_t place = 0;
    for_each_run([&](std::span<const Entity> run, bool /*is_block*/) {
        for (const Entity entity : run) places_->add(entity, place++);
    });
}

void SavedEntities::for_each_place(std::span<const Entity> block,
                                   const std::function<void(std::uint64_t, std::size_t)>& visit) {
    if (const auto whole = blocks_.find(block.data()); whole != blocks_.end()) {
        if (whole->second != no_index) return visit(whole->second, block.size());
        if (parents.empty()) return; // or else one of them may be saved as an ancestor
    }
    for (const Entity entity : block) {
        if (const std::optional<std::uint64_t> place = place_of(entity)) visit(*place, 1);
    }
}

std::optional<bool> SavedEntities::has_other(Entity entity) const {
    return may_have_other_ ? source_->has_unknown(entity) : false;
}

bool SavedEntities::excuses(Entity entity) const {
    if (source_->functions->fixed_kinds) return true; // Its kind is transient or left out.
    if (const SchemaIndex::Kind* kind = source_->kind_of(entity)) return kind->transient();
    bool any = false;
    for (const SchemaIndex::Component& component : source_->schema->components) {
        if (!source_->has(entity, component.slot.component)) continue;
        if (component.kept()) return false;
        any = true;
    }
    return any || has_other(entity).value_or(false);
}

} // namespace ontic::detail::io

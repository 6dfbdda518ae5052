#include "unknown_entities.hpp"

#include "io/binary/packing.hpp"
#include "keep.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>
#include <unordered_map>

namespace ontic::detail::io {

namespace {

using PartSort = UnknownPart::Sort;

/// The game may have put an unknown entity's ancestor below its child. The game's link stays.
void break_cycles(SavedEntities& saved_entities) {
    std::vector<std::uint32_t>& parents = saved_entities.parents;
    const std::size_t known = saved_entities.known();
    std::vector<std::size_t> reached_from(parents.size(), no_index);
    for (std::size_t start = known; start != parents.size(); ++start) {
        std::size_t at = start;
        for (; at != null_reference && reached_from[at] == no_index; at = parents[at])
            reached_from[at] = start;
        if (at == null_reference || reached_from[at] != start) continue;
        while (at >= known || parents[at] < known) at = parents[at];
        parents[at] = saved_entities.orders[at] = null_reference;
    }
}

} // namespace

Node unpacked(const UnknownPart& part, NodeBuilder& nodes) {
    const Bytes bytes = Bytes{part.file->bytes}.subspan(static_cast<std::size_t>(part.key));
    return Unpacker{bytes, part.file->keys}.unpack(nodes, 0)->children[0];
}

UnknownEntities::UnknownEntities(const BoundBackend& source, const SaveOptions& options)
    : data(unknown_data_of(source)), source_(source), options_(options) {
    if (!data) return;
    const auto alive = [&](Entity entity) { return source.alive(entity); };
    for (const auto& [serial, load] : data->loads) {
        if (!load.ended && !(load.followed && load.deserted(alive)))
            files.push_back(load.file.get());
    }
    for (const UnknownFile* file : files) {
        for (const auto& [entity, part, ancestor] : file->holders) {
            if (is_unknown(entity)) {
                names_.clear();
                if ((ancestor && !alive(ancestor)) || drops(*unpacked(part, names_).key)) continue;
                unknown_.push_back(entity);
                if (ancestor) needed.push_back(ancestor);
            } else if (!alive(entity)) {
                continue;
            }
            numbers_.set(entity.bits(), static_cast<std::uint32_t>(parts.size()));
            parts.push_back(&part);
            for (const UnknownPart& own : part.parts) {
                if (own.sort == PartSort::component) needed.push_back(entity);
                any_absent_ = any_absent_ || own.sort == PartSort::without;
            }
        }
    }
}

bool UnknownEntities::drops(std::string_view name) const {
    return source_.schema->is_retired(name) || std::ranges::count(options_.leave_out, name) != 0;
}

std::vector<const UnknownPart*> UnknownEntities::of(const EntityGroup& group) const {
    std::vector<const UnknownPart*> rows;
    if (parts.empty()) return rows;
    group.for_each_run([&](std::span<const Entity> run, bool /*is_block*/) {
        for (const Entity entity : run) rows.push_back(of(entity));
    });
    if (std::ranges::count(rows, nullptr) == std::ssize(rows)) rows.clear();
    return rows;
}

const UnknownPart* UnknownEntities::inside(const UnknownPart* entity,
                                           const EntityGroup::Column& column) const noexcept {
    if (entity == nullptr) return nullptr;
    const UnknownPart* found = entity->find(source_.type_of(column.component).identity->signature);
    // The fields of a kind that was upgraded whole were read as a struct's members.
    if (found != nullptr || column.section != Section::fields) return found;
    return entity->find(hash_text(column.name));
}

bool UnknownEntities::writes(const UnknownPart& entity, const UnknownPart& part,
                             std::string_view name, const EntityGroup& group) const {
    const bool is_component = part.sort == PartSort::component;
    if (is_component ? drops(name)
                     : entity.key != (group.kind != nullptr ? hash_text(group.kind->name()) : 0))
        return false;
    // The schema may have come to know the name since the load.
    const Section section = is_component ? Section::components : Section::fields;
    return (is_component || std::ranges::count(group.without, name) == 0) &&
           std::ranges::none_of(group.columns, [&](const EntityGroup::Column& column) {
               return column.section == section && column.name == name;
           });
}

Result<void> UnknownEntities::join(SavedEntities& saved_entities) {
    if (any_absent_) add_absent_fields(saved_entities);
    if (unknown_.empty()) return {};
    if (Result<void> added = saved_entities.add_unknown(unknown_, options_.limits); !added)
        return added;
    saved_entities.parents.resize(saved_entities.size, null_reference);
    saved_entities.orders.resize(saved_entities.size, null_reference);
    for (const UnknownFile* file : files) {
        for (const UnknownFile::Family& family : file->families) link(family, saved_entities);
    }
    break_cycles(saved_entities);
    return {};
}

/// Each child that the backend doesn't have there follows the nearest sibling before it that it
/// has.
void UnknownEntities::link(const UnknownFile::Family& family, SavedEntities& saved_entities) const {
    const std::optional<std::uint64_t> above = saved_entities.place_of(family.parent);
    if (!above) return;
    const bool known = !is_unknown(family.parent);
    std::unordered_map<Entity, std::vector<Entity>> followers;
    Entity last;
    for (const Entity child : family.children) {
        if (is_unknown(child) || (!known && !source_.parent_of(child))) {
            followers[last].push_back(child);
        } else if (source_.parent_of(child) == family.parent) {
            last = child;
        }
    }
    std::uint32_t rank = 0;
    const auto add = [&](Entity child) {
        const std::optional<std::uint64_t> place = saved_entities.place_of(child);
        if (!place) return;
        saved_entities.parents[static_cast<std::size_t>(*place)] =
            static_cast<std::uint32_t>(*above);
        saved_entities.orders[static_cast<std::size_t>(*place)] = rank++;
    };
    std::ranges::for_each(followers[Entity{}], add);
    for (const Entity child : known ? source_.children(family.parent) : std::vector<Entity>{}) {
        add(child);
        std::ranges::for_each(followers[child], add);
    }
}

/// All the rows of a group lack the same fields, so it is cut wherever those change.
void UnknownEntities::add_absent_fields(SavedEntities& saved_entities) {
    std::vector<EntityGroup> runs;
    for (const EntityGroup& group : saved_entities.groups) {
        const std::size_t first = runs.size();
        const auto add = [&](Entity entity) {
            std::vector<std::string_view> without = group.without;
            if (const UnknownPart* own = of(entity)) {
                for (const UnknownPart& part : own->parts) {
                    if (part.sort != PartSort::without) continue;
                    const std::string_view name = *unpacked(part, names_).key;
                    if (writes(*own, part, name, group)) without.push_back(name);
                }
            }
            if (runs.size() == first || runs.back().without != without)
                runs.push_back({group.kind, group.columns, std::move(without), {}, {}});
            runs.back().singles.push_back(entity);
            ++runs.back().rows;
        };
        group.for_each_run([&](std::span<const Entity> run, bool /*is_block*/) {
            std::ranges::for_each(run, add);
        });
    }
    saved_entities.groups = std::move(runs);
}

} // namespace ontic::detail::io

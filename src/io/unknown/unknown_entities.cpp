#include "unknown_entities.hpp"

#include "io/binary/packing.hpp"
#include "keep.hpp"
#include "unknown_links.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>

namespace ontic::detail::io {

namespace {

using PartSort = UnknownPart::Sort;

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
        const bool stands = !load.ended && !(load.followed && load.deserted(alive));
        if (stands) files.push_back(load.file.get());
        for (const auto& [entity, part, ancestor] : load.file->holders) {
            if (is_unknown(entity)) {
                if (!stands || (ancestor && !alive(ancestor)) || drops_entity(part)) continue;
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

bool UnknownEntities::drops_entity(const UnknownPart& whole) {
    names_.clear();
    const Node entity = unpacked(whole, names_);
    if (entity.find("kind") != nullptr) return drops(*entity.key);
    return std::ranges::all_of(items_of(entity.find("components")),
                               [&](const Node& value) { return drops(*value.key); });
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
    for (const UnknownFile* file : files) link_unknown(source_, *file, saved_entities);
    return {};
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

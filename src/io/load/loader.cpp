#include "loader.hpp"

#include "core/pages.hpp"
#include "io/save/saved_entities.hpp"

#include <ontic/kind/disabled.hpp>

#include <algorithm>

namespace ontic::detail::io {

Loader::Loader(BoundBackend into, const Document& source, const Outline& entities,
               Versions versions, const References* outer)
    : target(std::move(into)), document(source), outline(entities),
      decoder(source, std::move(versions), {&entities.ids, {}, outer}, target.ids()) {
    decoder.versions.today = &target.schema->versions;
    decoder.schema = target.schema.get();
    decoder.resaved = source.root.find("next_id") != nullptr;
    decoder.read_origins();
}

template <class F>
Result<void> Loader::for_each_staged(const Outline::Stretch& stretch, std::size_t count,
                                     bool partial, F&& use) {
    StagedEntity staged;
    const auto read = [&](std::size_t entity, Layers layers) {
        if (is_aside(entity)) return stage_aside(decoder, *layers.back().node, staged), true;
        return read_staged(target, decoder, layers, staged, partial);
    };
    if (stretch.group == nullptr) {
        decoder.entity = no_entity;
        if (!read(stretch.first, outline.layers_of(stretch))) return decoder.error();
        return as_result([&] { return use(stretch.first, staged); });
    }
    NodeBuilder nodes;
    RowCursor rows{document, *stretch.group, stretch.first};
    for (std::size_t entity = stretch.first; entity != stretch.first + count;
         ++entity, nodes.clear()) {
        decoder.entity = entity;
        const Result<Node> row = rows.next(nodes);
        if (!row) return row.error();
        const Layer layer = {&*row, 0};
        if (!read(entity, {&layer, 1})) return decoder.error();
        if (Result<void> used = as_result([&] { return use(entity, staged); }); !used) return used;
    }
    return {};
}

Result<void> Loader::read_again(const Outline::Stretch& stretch,
                                const std::function<void(std::size_t, const StagedEntity&)>& use) {
    return for_each_staged(stretch, size_of(stretch), false, use);
}

Result<void> Loader::check(Notes& notes, bool partial) {
    if (!outline.links.empty() && target.functions->set_parent == nullptr)
        return document.fault(0, {}, "this backend can't hold a hierarchy", ErrorCode::unsupported);
    const Guard quiet{[&] { decoder.notes = decoder.object_notes = nullptr; }};
    decoder.notes = decoder.object_notes = &notes;
    decoder.notes_defaults = !partial;
    plans.reserve(outline.stretches.size());
    for (const Outline::Stretch& stretch : outline.stretches) {
        Plan& plan = plans.emplace_back();
        const auto note_kind = [&](std::size_t entity, const StagedEntity& staged) {
            plan = {staged.kind, staged.dropped, staged.unknown_kind};
            return check_entity(stretch, entity, staged);
        };
        const std::size_t unknowns = decoder.unknowns;
        Result<void> checked = stretch.group != nullptr
                                   ? check_group(stretch, plan)
                                   : for_each_staged(stretch, 1, partial, note_kind);
        if (!checked) return checked;
        plan.has_unknown = decoder.unknowns != unknowns;
        plan.has_references = std::exchange(decoder.met_reference, false);
        has_references_ = has_references_ || plan.has_references;
    }
    settle_links();
    return {};
}

Result<void> Loader::check_entity(const Outline::Stretch& stretch, std::size_t entity,
                                  const StagedEntity& staged) {
    if (staged.blank) blanks.push_back({entity, staged.spawned});
    return check_disabled(stretch, staged);
}

Result<void> Loader::check_disabled(const Outline::Stretch& stretch,
                                    const StagedEntity& staged) const {
    if (!target.refuses_disabled()) return {};
    const std::size_t disabled = target.schema->index_of(type_info_of<Disabled>);
    const std::size_t field = staged.kind != nullptr ? staged.kind->field_of(disabled) : no_index;
    const bool as_field = field != no_index && !staged.kind->fields[field].optional &&
                          std::ranges::count(staged.without, disabled) == 0;
    if (!as_field &&
        std::ranges::count(staged.extras, disabled, &StagedEntity::Extra::component) == 0)
        return {};
    if (stretch.group == nullptr)
        return document.fault(*outline.layers_of(stretch).back().node, cannot_disable,
                              ErrorCode::unsupported);
    return document.fault(0, joined({"entity ", std::to_string(decoder.entity)}), cannot_disable,
                          ErrorCode::unsupported);
}

Result<void> Loader::check_group(const Outline::Stretch& stretch, Plan& plan) {
    // Whatever is wrong with every row is wrong with the first.
    Notes* const notes = std::exchange(decoder.notes, nullptr);
    Result<void> sampled =
        for_each_staged(stretch, 1, false, [&](std::size_t, const StagedEntity& sample) {
            plan = {sample.kind, sample.dropped, sample.unknown_kind,
                    ColumnLoader::of(target, document, *stretch.group, sample, decoder)};
            return check_disabled(stretch, sample);
        });
    decoder.notes = notes;
    if (!sampled) return sampled;
    if (plan.columns) return plan.columns->check(stretch.first);
    return for_each_staged(stretch, size_of(stretch), false,
                           [&](std::size_t entity, const StagedEntity& staged) {
                               return check_entity(stretch, entity, staged);
                           });
}

void Loader::set_aside(std::vector<bool> entities) {
    aside_ = std::move(entities);
    for (std::size_t i = 0; i != plans.size(); ++i) {
        const Outline::Stretch& stretch = outline.stretches[i];
        std::size_t row = 0;
        while (row != size_of(stretch) && aside_[stretch.first + row]) ++row;
        if (row == size_of(stretch)) plans[i].dropped = plans[i].unknown_kind = true;
    }
    settle_links();
}

bool Loader::drops_any() const noexcept {
    return !aside_.empty() || std::ranges::any_of(plans, &Plan::dropped);
}

std::vector<bool> Loader::dropped() const {
    std::vector<bool> entities = aside_;
    entities.resize(outline.size);
    for (std::size_t i = 0; i != plans.size(); ++i) {
        const Outline::Stretch& stretch = outline.stretches[i];
        for (std::size_t row = 0; plans[i].dropped && row != size_of(stretch); ++row)
            entities[stretch.first + row] = true;
    }
    return entities;
}

void Loader::settle_links() {
    if (!outline.links.empty() && drops_any()) links_ = links_without(outline, dropped());
}

void Loader::prepare() {
    handles.reserve(outline.size);
    expect_writes(handles.data(), outline.size * sizeof(Entity));
    handles.resize(outline.size);
    decoder.references.handles = handles;
    spawned.clear();
    decoder.objects.discard_made(); // they have none of the real handles
}

Result<void> Loader::reserve(const Plan& plan, Entity& handle) const {
    return target.reserve(plan.kind).transform([&](Entity reserved) { handle = reserved; });
}

Result<void> Loader::spawn(Undo& undo, bool reserved) {
    const auto pending = std::make_shared<std::vector<std::size_t>>();
    for (std::size_t i = 0; i != plans.size(); ++i) {
        if (!plans[i].dropped && (!handles[outline.stretches[i].first] || (i == 0 && reserved)))
            pending->push_back(i);
    }
    const auto handles_of = [this](std::size_t i) {
        return std::span{handles}.subspan(outline.stretches[i].first,
                                          size_of(outline.stretches[i]));
    };
    // Even an empty archetype has a part in the order of visiting.
    if (const ArchetypeFunctions* archetypes = reserved ? nullptr : target.functions->archetypes) {
        undo.add([archetypes, backend = target.backend, mark = archetypes->mark(target.backend)] {
            archetypes->forget(backend, mark);
        });
    }
    undo.add([=, this] {
        for (auto i = pending->rbegin(); i != pending->rend(); ++i) {
            const std::span<Entity> made = handles_of(*i);
            for (auto entity = made.rbegin(); entity != made.rend(); ++entity)
                target.functions->abandon(target.backend, *entity);
        }
    });
    const bool ahead = has_references_ || reserved;
    for (std::size_t i = 0; ahead && i != pending->size(); ++i) {
        for (Entity& handle : handles_of((*pending)[i])) {
            if (is_aside(static_cast<std::size_t>(&handle - handles.data()))) continue;
            if (Result<void> made = handle ? Result<void>{} : reserve(plans[(*pending)[i]], handle);
                !made)
                return document.fault(0, {}, made.error().message(), made.error().code());
        }
    }
    for (const std::size_t i : *pending) {
        if (Result<void> made = spawn(outline.stretches[i], plans[i], ahead); !made) return made;
        spawned.emplace_back(handles_of(i));
    }
    return {};
}

Result<void> Loader::spawn(const Outline::Stretch& stretch, const Plan& plan, bool reserved) {
    const auto located = [&](const Result<void>& outcome) -> Result<void> {
        if (outcome) return {};
        const Error& error = outcome.error();
        if (stretch.group == nullptr)
            return document.fault(*outline.layers_of(stretch).back().node, error.message(),
                                  error.code());
        const std::size_t line = stretch.group->line;
        return document.fault(
            line, line != 0 ? joined({"entities[", std::to_string(stretch.first), "]"}) : "",
            error.message(), error.code());
    };
    if (plan.columns)
        return located(plan.columns->spawn(
            std::span{handles}.subspan(stretch.first, size_of(stretch)), reserved));
    return for_each_staged(
        stretch, size_of(stretch), false, [&](std::size_t entity, StagedEntity& staged) {
            if (staged.dropped) return Result<void>{};
            Result<void> placed = reserved ? Result<void>{} : reserve(plan, handles[entity]);
            if (placed) placed = place_staged(target, staged, handles[entity]);
            return located(placed);
        });
}

Result<void> Loader::link() {
    for (const Outline::Link& link : links()) {
        const Entity child = handles[link.child];
        const Entity parent = handles[link.parent];
        if (!target.alive(child) || !target.alive(parent)) continue;
        const Result<void> linked =
            target.functions->set_parent(target.backend, child, parent, no_index);
        if (!linked) return document.fault(0, {}, linked.error().message(), linked.error().code());
    }
    return {};
}

} // namespace ontic::detail::io

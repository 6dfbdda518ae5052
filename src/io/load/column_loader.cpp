#include "column_loader.hpp"

#include "io/document/place_ids.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

/// Nothing for values of no fixed size, and for those that an upgrade reads as another type.
std::optional<FlatPlan> plan_for(const BoundBackend& target, const SchemaIndex::Slot& slot,
                                 const Versions& versions, NodeBuilder& nodes) {
    if (slot.field != nullptr &&
        versions.of(slot.kind->type->naming, slot.field->part) != slot.field->part.history.version)
        return std::nullopt;
    return FlatPlan::of(target.schema->components[slot.component].type->type(), versions,
                        target.ids(), nodes);
}

} // namespace

ColumnHint column_hint(const BoundBackend& target, Document& document, const Versions& versions,
                       std::string_view kind_name, Section section, std::string_view name) {
    const SchemaIndex::Kind* kind = target.schema->find_kind(kind_name);
    if (kind != nullptr && versions.of(kind->type->type()) != kind->type->type().history.version)
        return {};
    SchemaIndex::Slot slot;
    if (section == Section::components) {
        slot = target.schema->find_component(name).value_or(slot);
        if (slot.component == no_index || !target.schema->components[slot.component].kept() ||
            (kind != nullptr && kind->field_of(slot.component) != no_index))
            return {};
    } else {
        const std::size_t field = kind != nullptr ? kind->find_field(name) : no_index;
        if (field == no_index || kind->fields[field].part.type == nullptr) return {};
        slot = {kind->components[field], kind, &kind->fields[field]};
    }
    const std::optional<FlatPlan> plan = plan_for(target, slot, versions, document.nodes);
    return {plan ? document.nodes.keep(plan->format()) : nullptr,
            section == Section::fields && slot.field->optional};
}

std::unique_ptr<ColumnLoader> ColumnLoader::of(const BoundBackend& target, const Document& document,
                                               const Group& group, const StagedEntity& sample,
                                               Decoder& decoder) {
    if (sample.dropped || group.common->find("without") != nullptr) return nullptr;
    auto loader = std::make_unique<ColumnLoader>(target, document, group, sample.kind, decoder);
    if (sample.kind != nullptr) {
        const Type& type = sample.kind->type->type();
        if (decoder.versions.of(type) != type.history.version) return nullptr;
        loader->given_.assign(sample.given.size(), 0);
    }
    if (!std::ranges::all_of(group.columns,
                             [&](const Column& column) { return loader->bind(column); }))
        return nullptr;
    for (std::size_t i = 0; i != loader->given_.size(); ++i) {
        const SchemaIndex::Field& field = sample.kind->fields[i];
        if (loader->given_[i] == 0 && field.part.type != nullptr && !field.lazy && !field.custom)
            return nullptr;
    }
    std::ranges::sort(loader->extras_, {}, [&](const Binding& extra) {
        return std::ranges::find(sample.extras, extra.slot.component,
                                 &StagedEntity::Extra::component);
    });
    return loader;
}

bool ColumnLoader::bind(const Column& column) {
    if (column.section == Section::entity) return true;
    if (column.partial) return false;
    const SchemaIndex& schema = *target_.schema;
    const bool sparse = !column.presence.empty();
    Binding binding = {&column, {}, {}};
    if (column.section == Section::fields) {
        const std::size_t index = kind_ != nullptr ? kind_->find_field(*column.name) : no_index;
        if (index == no_index || given_[index] != 0) return false;
        const SchemaIndex::Field& field = kind_->fields[index];
        if (field.part.type == nullptr || field.lazy || field.optional != sparse) return false;
        binding.slot = {kind_->components[index], kind_, &field};
        given_[index] = 1;
    } else {
        binding.slot = schema.find_component(*column.name).value_or(SchemaIndex::Slot{});
        const auto is_same = [&](const Binding& other) {
            return other.slot.component == binding.slot.component;
        };
        if (binding.slot.component == no_index || sparse || std::ranges::any_of(extras_, is_same))
            return false;
        const SchemaIndex::Component& component = schema.components[binding.slot.component];
        const auto field_of = [&](std::size_t other) {
            return kind_ != nullptr ? kind_->field_of(other) : no_index;
        };
        const auto varies = [&](std::size_t need) {
            return field_of(need) != no_index && kind_->fields[field_of(need)].optional;
        };
        if (!component.kept() || field_of(binding.slot.component) != no_index ||
            std::ranges::any_of(component.needs, varies))
            return false;
    }

    NodeBuilder nodes;
    binding.plan = plan_for(target_, binding.slot, decoder_.versions, nodes);
    if (binding.plan && (!identical(binding.plan->format(), *column.type) ||
                         binding.plan->has_unsearched(column.values)))
        binding.plan.reset();
    (column.section == Section::fields ? fields_ : extras_).push_back(std::move(binding));
    return true;
}

std::vector<ColumnCursor> ColumnLoader::field_cursors() const {
    std::vector<ColumnCursor> cursors;
    cursors.reserve(fields_.size());
    for (const Binding& field : fields_)
        cursors.emplace_back(document_, *field.column, group_.rows);
    return cursors;
}

/// As many as stay in the nearest cache.
std::size_t ColumnLoader::block_rows() const noexcept {
    return std::clamp<std::size_t>(16384 / kind_->type->type().size(), 1, group_.rows);
}

Result<void> ColumnLoader::check(std::size_t first) {
    first_ = first;
    const std::size_t places = document_.place_ids != nullptr ? document_.place_ids->size()
                                                              : decoder_.references.ids->numbered();
    for (const std::vector<Binding>* bindings : {&fields_, &extras_}) {
        for (const Binding& binding : *bindings) {
            if (binding.plan &&
                !binding.plan->check(binding.column->values, places, decoder_.met_reference))
                return document_.malformed(joined(
                    {"the column ", in_quotes(*binding.column->name), " has an impossible value"}));
        }
    }
    Result<void> read;
    const auto is_flat = [](const Binding& binding) { return binding.plan.has_value(); };
    if (kind_ != nullptr &&
        (kind_->type->settle != nullptr || !std::ranges::all_of(fields_, is_flat))) {
        std::vector<ColumnCursor> cursors = field_cursors();
        ValueBuffer rows{kind_->type->type(), block_rows()};
        for (std::size_t row = 0; read && row < group_.rows; row += block_rows())
            read = fill(cursors, row, std::min(block_rows(), group_.rows - row), rows);
    }
    for (const Binding& extra : extras_) {
        if (read && !extra.plan) read = put(extra, {});
    }
    return read;
}

Result<void> ColumnLoader::fill(std::vector<ColumnCursor>& cursors, std::size_t first,
                                std::size_t count, ValueBuffer& rows) {
    rows.clear();
    rows.add_default(count);
    const Decoder::Inside inside{decoder_, kind_->name()};
    for (std::size_t i = 0; i != fields_.size(); ++i) {
        if (Result<void> filled = fill(fields_[i], cursors[i], first, count, rows.get()); !filled)
            return filled;
    }
    for (std::size_t i = 0; kind_->type->settle != nullptr && i != count; ++i) {
        const Result<void> settled =
            kind_->type->settle(rows.get() + i * kind_->type->type().size(), given_.data());
        if (!settled && !decoder_.versions.stated())
            return document_.fault(0, joined({"entity ", std::to_string(first_ + first + i)}),
                                   settled.error().message(), settled.error().code());
    }
    return {};
}

Result<void> ColumnLoader::fill(const Binding& field, ColumnCursor& cursor, std::size_t first,
                                std::size_t count, std::byte* rows) {
    const TypeMember& part = field.slot.field->part;
    const std::size_t stride = kind_->type->type().size();
    auto* value = static_cast<std::byte*>(part.in(rows));
    if (field.plan && !field.slot.field->optional)
        return field.plan->read(cursor.take(count), count, value, stride, decoder_), Result<void>{};

    const Decoder::Inside inside{decoder_, part.naming.name};
    const Type& type = part.type();
    NodeBuilder nodes;
    for (std::size_t i = 0; i != count; ++i, value += stride) {
        if (!field.plan) {
            nodes.clear();
            decoder_.entity = first_ + first + i;
            const Result<Node> node = cursor.next(nodes);
            if (!node) return node.error();
            const Layer layer = {&*node, 0};
            if (!decoder_.read(kind_->type->naming, part, value, {&layer, 1}))
                return decoder_.error();
        } else if (cursor.skip_absent()) {
            type.clear(value);
        } else {
            void* held = type.held(value);
            field.plan->read(cursor.take(1), 1, held != nullptr ? held : type.engage(value), 0,
                             decoder_);
        }
    }
    return {};
}

Result<bool> ColumnLoader::append(std::span<Entity> handles) const {
    const ArchetypeFunctions* archetypes = target_.functions->archetypes;
    if (archetypes == nullptr || kind_ == nullptr || kind_->type->settle != nullptr ||
        fields_.size() != given_.size() || target_.functions_for(*kind_).place != nullptr)
        return false;
    std::vector<RawColumn> columns;
    for (const Binding& field : fields_) {
        if (!field.plan || !field.plan->verbatim()) return false;
        columns.push_back({field.slot.field->component->identity, field.column->values.data()});
    }
    return archetypes->append(target_.backend, kind_->parts, columns, handles);
}

Result<void> ColumnLoader::spawn_kinds(std::span<Entity> handles) {
    std::vector<ColumnCursor> cursors = field_cursors();
    ValueBuffer block =
        kind_ != nullptr ? ValueBuffer{kind_->type->type(), block_rows()} : ValueBuffer{};
    Result<void> filled;
    std::size_t made = 0;
    KindValues rows;
    rows.stride = kind_ != nullptr ? kind_->type->type().size() : 0;
    // A failure leaves values to spawn all the same. It is rare here, since `check` has passed.
    rows.refill = [&] {
        const std::size_t count = std::min(block_rows(), group_.rows - made);
        if (filled) filled = fill(cursors, std::exchange(made, made + count), count, block);
        rows.next = block.get();
        rows.end = block.end();
        return filled;
    };
    const Result<void> spawned = target_.spawn(kind_, rows, handles);
    return filled ? spawned : filled;
}

Result<void> ColumnLoader::put(const Binding& extra, std::span<const Entity> handles) {
    const SchemaIndex::Component& component = target_.schema->components[extra.slot.component];
    const Decoder::Inside inside{decoder_, component.name};
    ColumnCursor cursor{document_, *extra.column, group_.rows};
    NodeBuilder nodes;
    ValueBuffer box{component.type->type()};
    for (std::size_t row = 0; row != group_.rows; ++row) {
        if (extra.plan) {
            box.clear();
            box.add_default();
            extra.plan->read(cursor.take(1), 1, box.get(), 0, decoder_);
        } else {
            nodes.clear();
            box = {};
            decoder_.entity = first_ + row;
            const Result<Node> node = cursor.next(nodes);
            if (!node) return node.error();
            const Layer layer = {&*node, 0};
            if (!read_component(*target_.schema, decoder_, extra.slot, {&layer, 1}, box))
                return decoder_.error();
        }
        if (handles.empty() || !target_.alive(handles[row])) continue;
        if (Result<void> done = target_.put(handles[row], extra.slot.component, box.get()); !done)
            return done;
    }
    return {};
}

Result<void> ColumnLoader::spawn(std::span<Entity> handles, bool reserved) {
    const Result<bool> appended = reserved ? false : append(handles);
    if (!appended) return appended.error();
    Result<void> done = *appended ? Result<void>{} : spawn_kinds(handles);
    for (const Binding& extra : extras_) {
        if (done) done = put(extra, handles);
    }
    return done;
}

} // namespace ontic::detail::io

#include "saver.hpp"

#include "core/pages.hpp"
#include "entity_ids.hpp"
#include "io/aliases.hpp"
#include "io/binary/binary.hpp"
#include "io/binary/flat_plan.hpp"
#include "io/json/json.hpp"
#include "io/unknown/unknown_writer.hpp"
#include "object_table.hpp"
#include "savable.hpp"
#include "save_layout.hpp"
#include "save_settings.hpp"
#include "saved_entities.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace ontic::detail::io {

namespace {

constexpr std::string_view own_keys[] = {"id", "parent", "order"};

class Saver {
public:
    Saver(const BoundBackend& source, SavedEntities& saved_entities, const UnknownEntities& unknown,
          const SaveLimits& limits, SaveOutput& output)
        : schema_(*source.schema), source_(source), saved_entities_(saved_entities),
          limits_(limits), output_(output), out_(output.bytes), ids_(saved_entities, source),
          objects_(source.ids()), unknown_(unknown),
          unknown_writer_(source, unknown, saved_entities, ids_, objects_),
          numbering_([this](Entity target) { return place_of(target); }) {}
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;
    ~Saver() = default;

    Result<void> save() {
        count_pointers();
        unknown_writer_.survey();
        nodes_.add("ontic", Node::of(std::uint64_t{format_version}));
        add_versions();
        if (ids_.next) nodes_.add("next_id", Node::of(*ids_.next));
        unknown_writer_.add_origins(nodes_);
        Encoder encoder = encoder_into(nodes_);
        const std::size_t objects = nodes_.mark();
        if (Result<void> written = objects_.write(encoder, nodes_); !written) return written;
        unknown_writer_.add_objects(nodes_);
        if (unknown_.data) output_.objects = objects_.listed();
        if (nodes_.mark() != objects) nodes_.add("objects", nodes_.object(objects));
        blame("an object behind a std::shared_ptr");
        const Result<std::vector<OwnerId>> scopes =
            save_settings(source_, saved_entities_, ids_, unknown_writer_, encoder, nodes_);
        if (!scopes) return scopes.error();
        if (!missed.empty()) blame(setting_with(missed.front()));
        add_aliases(schema_, component_names(), unknown_.data ? &*unknown_.data : nullptr, nodes_);
        return output_.format == SaveFormat::json ? save_json(*scopes) : save_binary(*scopes);
    }

    /// The living entities that were referred to, aren't saved, and aren't declared not to be.
    std::vector<Entity> missed;
    std::string first_to_miss;

private:
    /// Finds which objects the saved values share.
    void count_pointers() {
        for (const SingleType& type : schema_.resources()) {
            if (const void* value = source_.find(type)) objects_.count(type.type(), value);
        }
        if (Context* context = source_.context()) count_pointers(ContextAccess::shares(*context));
        for (const EntityGroup& group : saved_entities_.groups) {
            for (const EntityGroup::Column& column : group.columns) {
                const Type& type = type_of(column);
                if (column.holding == Holding::none || !objects_.may_hold(type)) continue;
                const ValueVisitor count = [&](const void* value) { objects_.count(type, value); };
                group.for_each_run([&](std::span<const Entity> run, bool /*is_block*/) {
                    for (const Entity entity : run) source_.look(entity, column.component, count);
                });
            }
        }
    }

    void count_pointers(const ValueSet& shares) {
        for (const SingleType& type : schema_.shares()) {
            for (const ValueSet::Node* node = nullptr;
                 (node = shares.next(*type.identity, every_scope, node)) != nullptr;) {
                objects_.count(type.type(), node->value);
                if (node->owner == OwnerId::world) continue;
                // An empty pool is saved with its key.
                for (const PlaceColumn& column :
                     source_.functions->archetypes->columns(source_.backend, node->owner)) {
                    const std::size_t index = schema_.index_of(*column.type);
                    if (column.value != nullptr && index != no_index &&
                        schema_.components[index].kept())
                        objects_.count(schema_.components[index].type->type(), column.value);
                }
            }
        }
    }

    /// Adds what follows the settings, and gives the root.
    Node finish_root(std::size_t entities, std::span<const OwnerId> scopes) {
        nodes_.add("entities", nodes_.list(entities));
        save_layout(source_, saved_entities_, scopes, nodes_);
        return nodes_.object(0);
    }

    [[nodiscard]] Result<void> check_size(std::size_t bytes) const {
        if (bytes <= most_bytes(limits_)) return {};
        return too_many("the backend", "bytes", most_bytes(limits_));
    }

    Result<void> save_binary(std::span<const OwnerId> scopes) {
        reserve();
        BinaryWriter writer{out_, nodes_};
        const std::size_t entities = nodes_.mark();
        std::size_t first = 0;
        std::uint64_t expansion = 0;
        for (const EntityGroup& group : saved_entities_.groups) {
            const Result<Node> item =
                write(group, std::exchange(first, first + group.rows), writer);
            if (!item) return item.error();
            expansion += expansion_of(*item);
            nodes_.add(*item);
        }
        for (; first != saved_entities_.size; ++first) nodes_.add(unknown_entity_at(first, nodes_));
        if (expansion > limits_.expansion)
            return too_many("the backend", "values in expansion", limits_.expansion);
        writer.finish(finish_root(entities, scopes));
        output_.digest = digest_of(out_);
        const Result<void> within = check_size(out_.size());
        return within && output_.file ? output_.file(as_text(out_)) : within;
    }

    /// Only one entity at a time has nodes, and the text leaves in blocks.
    Result<void> save_json(std::span<const OwnerId> scopes) {
        std::size_t place = 0;
        std::size_t size = 0;
        const auto walk = [&](const NodeVisitor& visit) {
            Result<void> done;
            for (const EntityGroup& group : saved_entities_.groups) {
                if (done) done = visit_rows(group, place, visit);
            }
            for (NodeBuilder nodes; done && place != saved_entities_.size; nodes.clear())
                done = visit(unknown_entity_at(place++, nodes));
            return done;
        };
        const auto write_block = [&](std::string_view block) -> Result<void> {
            if (Result<void> within = check_size(size += block.size()); !within) return within;
            output_.digest = digest_of(block, output_.digest);
            if (output_.file) return output_.file(block);
            if (size > out_.capacity()) out_.reserve(expected_size(size, place));
            const Bytes bytes = std::as_bytes(std::span{block});
            out_.insert(out_.end(), bytes.begin(), bytes.end());
            return {};
        };
        return write_json(finish_root(nodes_.mark(), scopes), walk, write_block);
    }

    /// Room for a text whose first `rows` entities took `size`. The guess is trusted in steps, of
    /// which the last copies only a small part of the text.
    [[nodiscard]] std::size_t expected_size(std::size_t size, std::size_t rows) const noexcept {
        if (rows == saved_entities_.size) return size;
        std::uint64_t guess = std::uint64_t{size} * saved_entities_.size / (rows + 1) / 4 * 5;
        while (guess / 64 > size) guess /= 16;
        return static_cast<std::size_t>(std::min<std::uint64_t>(
            std::max<std::uint64_t>(guess, size + size / 4), most_bytes(limits_)));
    }

    void add_links(std::size_t place, NodeBuilder& nodes) const {
        const auto link = [&](const std::vector<std::uint32_t>& all) {
            return all.empty() ? null_reference : all[place];
        };
        if (const std::uint32_t parent = link(saved_entities_.parents); parent != null_reference)
            nodes.add(ids_.node(parent), &own_keys[1]);
        if (const std::uint64_t order = link(saved_entities_.orders); order != null_reference)
            nodes.add(Node::of(order), &own_keys[2]);
    }

    Node unknown_entity_at(std::size_t place, NodeBuilder& nodes) {
        const std::size_t mark = nodes.mark();
        nodes.add(ids_.node(place), &own_keys[0]);
        unknown_writer_.add_entity(saved_entities_.unknown[place - saved_entities_.known()], nodes);
        add_links(place, nodes);
        return nodes.object(mark);
    }

    /// Makes the nodes that a RowCursor would make of the group's columns.
    Result<void> visit_rows(const EntityGroup& group, std::size_t& place,
                            const NodeVisitor& visit) {
        const Node common = common_of(group);
        NodeBuilder nodes;
        Encoder encoder = encoder_into(nodes);
        Result<void> done;
        auto column = group.columns.begin();
        const UnknownPart* unknown = nullptr;
        const auto add_unknown = [&](const Node& value) { nodes.add(value, value.key); };
        const ValueVisitor add_value = [&](const void* value) {
            const Result<Node> node =
                encoder.encode(type_of(*column), value, unknown_.inside(unknown, *column));
            if (node)
                nodes.add(column->optional ? wrap_present(nodes, *node) : *node, &column->name);
            if (!node || !missed.empty())
                done = attribute(group, *column, node.transform([](const Node&) {}));
        };
        const auto add_section = [&](Entity entity, Section section) {
            const std::size_t mark = nodes.mark();
            for (; done && column != group.columns.end() && column->section == section; ++column) {
                const std::size_t before = nodes.mark();
                if (column->holding != Holding::none)
                    source_.look(entity, column->component, add_value);
                if (nodes.mark() == before && column->presence() == ColumnPresence::sparse)
                    nodes.add(Node{}, &column->name);
            }
            if (unknown != nullptr)
                unknown_writer_.for_each_value(unknown, group, section, nodes, add_unknown);
            if (nodes.mark() != mark) nodes.add(nodes.object(mark), &section_key(section));
        };
        group.for_each_run([&](std::span<const Entity> run, bool /*is_block*/) {
            for (auto entity = run.begin(); done && entity != run.end(); ++entity, ++place) {
                nodes.clear();
                nodes.add(ids_.node(place), &own_keys[0]);
                for (const Node& value : common.items()) nodes.add(value, value.key);
                add_links(place, nodes);
                unknown = unknown_.of(*entity);
                column = group.columns.begin();
                add_section(*entity, Section::fields);
                add_section(*entity, Section::components);
                if (done) done = visit(nodes.object(0));
            }
        });
        return done;
    }

    /// Names the column in a failure, and as the one that has missed an entity.
    Result<void> attribute(const EntityGroup& group, const EntityGroup::Column& column,
                           const Result<void>& outcome) {
        if (outcome && (missed.empty() || !first_to_miss.empty())) return {};
        const bool is_field = column.section == Section::fields;
        const std::string subject =
            joined({is_field ? group.kind->name() : "", is_field ? "." : "", column.name});
        if (outcome) return blame(subject), outcome;
        return Error::join(outcome.error().code(), {subject, ": ", outcome.error().message()});
    }

    std::optional<std::uint64_t> place_of(Entity target) {
        if (unknown_.data && unknown_.data->holds(target)) return saved_entities_.place_of(target);
        target = source_.with_lap(target);
        const std::optional<std::uint64_t> place = saved_entities_.place_of(target);
        if (!place && !judged_.find(target.bits()) && source_.alive(target)) {
            judged_.set(target.bits(), 0);
            if (!saved_entities_.excuses(target)) missed.push_back(target);
        }
        return place;
    }

    void blame(std::string_view name) {
        if (!missed.empty() && first_to_miss.empty()) first_to_miss = name;
    }

    /// The first resource or share that refers to this entity.
    std::string setting_with(Entity wanted) {
        NodeBuilder scratch;
        Encoder encoder = encoder_into(scratch);
        bool found = false;
        encoder.naming = [&](Entity target) {
            target = source_.with_lap(target);
            found = found || target == wanted;
            return Node{};
        };
        const auto refers = [&](const SingleType& type, const void* value) {
            scratch.clear();
            return value != nullptr && encoder.encode(type.type(), value).has_value() && found;
        };
        for (const SingleType& type : schema_.resources()) {
            if (refers(type, source_.find(type)))
                return joined({"the resource ", type.naming.name});
        }
        const ValueSet& shares = ContextAccess::shares(*source_.context());
        for (const SingleType& type : schema_.shares()) {
            for (const ValueSet::Node* node = nullptr;
                 (node = shares.next(*type.identity, every_scope, node)) != nullptr;) {
                if (refers(type, node->value)) return joined({"the share ", type.naming.name});
            }
        }
        return "a pool's key";
    }

    /// Outside a column of fixed size, a reference is an id and not a place.
    Encoder encoder_into(NodeBuilder& nodes) {
        Encoder encoder{nodes, source_.ids()};
        encoder.naming = [this](Entity target) {
            const std::optional<std::uint64_t> place = place_of(target);
            return place ? ids_.node(static_cast<std::size_t>(*place)) : Node{};
        };
        encoder.sharing = [this](const Type& pointer, const void* value) {
            return objects_.name_of(pointer, value);
        };
        encoder.refuses_repeats = false;
        unknown_writer_.equip(encoder);
        return encoder;
    }

    [[nodiscard]] const Type& type_of(const EntityGroup::Column& column) const noexcept {
        return schema_.components[column.component].type->type();
    }

    const std::optional<FlatPlan>& plan_of(const EntityGroup::Column& column) {
        const Type& type = type_of(column);
        const auto known = plans_.find(&type);
        return known != plans_.end()
                   ? known->second
                   : plans_[&type] = FlatPlan::of(type, Versions{}, source_.ids(), nodes_);
    }

    /// So that the columns of fixed size are never copied again.
    void reserve() {
        std::size_t certain = 0;
        std::size_t bytes = 4096 +
                            4 * (saved_entities_.parents.size() + saved_entities_.orders.size()) +
                            8 * ids_.numbers().size();
        for (const EntityGroup& group : saved_entities_.groups) {
            for (const EntityGroup::Column& column : group.columns) {
                const std::optional<FlatPlan>& plan = plan_of(column);
                if (plan && column.presence() == ColumnPresence::all)
                    certain += group.rows * plan->size();
                bytes += 256 + group.rows / 8;
                if (column.holding != Holding::none)
                    bytes += group.rows * (plan ? plan->size() : 16);
            }
        }
        out_.reserve(bytes);
        expect_writes(out_.data(), certain);
    }

    /// Each saved kind is listed, so that a load can tell a kind that is gone from a misspelt one.
    void add_versions() {
        std::map<std::string, std::uint32_t> versions = schema_.versions;
        for (const EntityGroup& group : saved_entities_.groups) {
            if (group.kind != nullptr) versions.try_emplace(std::string{group.kind->name()}, 1);
        }
        for (const std::string& kind : unknown_writer_.kinds) versions.try_emplace(kind, 1);
        const std::size_t mark = nodes_.mark();
        for (const auto& [name, version] : versions)
            nodes_.add(name, Node::of(std::uint64_t{version}));
        nodes_.add("versions", nodes_.object(mark));
    }

    /// Of those that some entity has outside its kind.
    [[nodiscard]] std::set<std::string_view> component_names() const {
        std::set<std::string_view> names;
        for (const EntityGroup& group : saved_entities_.groups) {
            for (const EntityGroup::Column& column : group.columns) {
                if (column.section == Section::components) names.insert(column.name);
            }
        }
        return names;
    }

    /// The keys that all of the rows have alike.
    Node common_of(const EntityGroup& group) {
        const std::size_t mark = nodes_.mark();
        if (group.kind != nullptr) nodes_.add("kind", Node::view_of(group.kind->name()));
        const std::size_t without = nodes_.mark();
        for (const std::string_view name : group.without) nodes_.add(Node::view_of(name));
        if (!group.without.empty()) nodes_.add("without", nodes_.list(without));
        return nodes_.object(mark);
    }

    Result<Node> write(const EntityGroup& group, std::size_t first, BinaryWriter& writer) {
        const std::size_t mark = nodes_.mark();
        if (!ids_.numbered()) write_ids(first, group.rows, writer);
        write_links("parent", reference_name, saved_entities_.parents, first, group.rows, writer);
        write_links("order", number_name(Number::natural, 4), saved_entities_.orders, first,
                    group.rows, writer);
        const std::vector<const UnknownPart*> unknown = unknown_.of(group);
        for (const EntityGroup::Column& column : group.columns) {
            Result<void> written = attribute(group, column, write(group, column, unknown, writer));
            if (written) written = check_size(out_.size());
            if (!written) return written.error();
        }
        for (const Section section : {Section::fields, Section::components}) {
            if (Result<void> written = write_unknown(group, section, unknown, writer); !written)
                return written.error();
        }
        const Node columns = nodes_.list(mark);
        return writer.group(group.rows, ids_.numbered(), common_of(group), columns);
    }

    /// Adds a column for each name that some of the rows have an unknown value for.
    Result<void> write_unknown(const EntityGroup& group, Section section,
                               std::span<const UnknownPart* const> unknown, BinaryWriter& writer) {
        using Cells = std::vector<std::pair<std::size_t, Node>>;
        std::vector<Cells> columns;
        std::unordered_map<std::string_view, std::size_t> by_name;
        NodeBuilder nodes;
        for (std::size_t row = 0; row != unknown.size(); ++row) {
            unknown_writer_.for_each_value(
                unknown[row], group, section, nodes, [&](const Node& value) {
                    const auto [column, added] = by_name.emplace(*value.key, columns.size());
                    (added ? columns.emplace_back() : columns[column->second])
                        .emplace_back(row, value);
                });
        }
        for (const Cells& cells : columns) {
            const bool all = cells.size() == group.rows;
            const std::size_t presence = all ? 0 : add_presence(group.rows);
            for (const auto& [row, value] : cells) {
                if (!all) mark_present(presence, row);
                writer.packer.pack(value);
            }
            writer.end_column(section, *cells[0].second.key, Node::view_of(any_name),
                              all ? ColumnPresence::all : ColumnPresence::partial);
            if (Result<void> within = check_size(out_.size()); !within) return within;
        }
        return {};
    }

    void write_ids(std::size_t first, std::size_t rows, BinaryWriter& writer) {
        const std::span<const std::uint64_t> numbers = ids_.numbers().subspan(first, rows);
        const std::uint64_t most = std::ranges::max(numbers);
        std::string_view format = any_name;
        if (most >= SavedId::limit) {
            for (std::size_t row = 0; row != rows; ++row)
                writer.packer.pack(ids_.node(first + row));
        } else if (most >> 32U != 0) {
            format = number_name(Number::natural, 8);
            writer.packer.append(numbers.data(), numbers.size_bytes());
        } else {
            format = number_name(Number::natural, 4);
            out_.resize(out_.size() + 4 * rows);
            std::byte* to = &out_[out_.size() - 4 * rows];
            for (const std::uint64_t number : numbers)
                store_bits(std::exchange(to, to + 4), number, 4);
        }
        writer.end_column(Section::entity, "id", Node::view_of(format), ColumnPresence::all);
    }

    /// Starts a sparse column, and gives the place of its presence bits.
    std::size_t add_presence(std::size_t rows) {
        out_.resize(out_.size() + (rows + 7) / 8);
        return out_.size() - (rows + 7) / 8;
    }
    void mark_present(std::size_t presence, std::size_t row) noexcept {
        out_[presence + row / 8] |= std::byte{1} << row % 8;
    }

    void write_links(std::string_view key, std::string_view format,
                     std::span<const std::uint32_t> all, std::size_t first, std::size_t rows,
                     BinaryWriter& writer) {
        if (all.empty()) return;
        const std::span<const std::uint32_t> values = all.subspan(first, rows);
        if (std::ranges::count(values, null_reference) == std::ssize(values)) return;
        // An entity of an unknown kind is in no group, so a column can't name it by its place.
        const bool by_id = format == reference_name && !saved_entities_.unknown.empty();
        const std::size_t presence = add_presence(rows);
        for (std::size_t row = 0; row != rows; ++row) {
            if (values[row] == null_reference) continue;
            mark_present(presence, row);
            by_id ? writer.packer.pack(ids_.node(values[row]))
                  : writer.packer.append(&values[row], sizeof values[row]);
        }
        writer.end_column(Section::entity, key, Node::view_of(by_id ? any_name : format),
                          ColumnPresence::sparse);
    }

    Result<void> write(const EntityGroup& group, const EntityGroup::Column& column,
                       std::span<const UnknownPart* const> unknown, BinaryWriter& writer) {
        const auto inside = [&](const UnknownPart* entity) {
            return unknown_.inside(entity, column);
        };
        const bool has_bits = column.presence() != ColumnPresence::all;
        // A reader marks an optional's value as present only in a sparse column.
        const bool wraps = column.optional && column.presence() == ColumnPresence::partial;
        const FlatPlan* plan = plan_of(column) && !wraps && std::ranges::none_of(unknown, inside)
                                   ? &*plan_of(column)
                                   : nullptr;
        const std::size_t presence = has_bits ? add_presence(group.rows) : 0;
        NodeBuilder scratch;
        Encoder encoder = encoder_into(scratch);
        Result<void> outcome;
        std::size_t row = 0;
        const ValueVisitor write_value = [&](const void* value) {
            if (has_bits) mark_present(presence, row);
            if (plan != nullptr) return plan->write(value, 1, out_, numbering_);
            scratch.clear();
            const UnknownPart* const own = unknown.empty() ? nullptr : inside(unknown[row]);
            outcome = encoder.encode(type_of(column), value, own).transform([&](const Node& node) {
                writer.packer.pack(wraps ? wrap_present(scratch, node) : node);
            });
        };
        const auto write_run = [&](std::span<const Entity> run, bool is_block) {
            if (plan != nullptr && is_block && column.holding == Holding::cells && !has_bits)
                return plan->write(source_.find(run[0], column.component), run.size(), out_,
                                   numbering_);
            for (std::size_t i = 0; i != run.size() && outcome; ++i, ++row)
                source_.look(run[i], column.component, write_value);
        };
        const bool has_bytes = has_bits || plan == nullptr || plan->size() != 0;
        if (column.holding != Holding::none && has_bytes) group.for_each_run(write_run);
        writer.end_column(column.section, column.name,
                          plan != nullptr ? plan->format() : Node::view_of(any_name),
                          column.presence());
        return outcome;
    }

    const SchemaIndex& schema_;
    const BoundBackend& source_;
    SavedEntities& saved_entities_;
    const SaveLimits& limits_;
    SaveOutput& output_;
    std::vector<std::byte>& out_;
    EntityIds ids_;
    ObjectTable objects_;
    const UnknownEntities& unknown_;
    UnknownWriter unknown_writer_;
    NumberMap judged_;
    Encoder::Numbering numbering_;
    NodeBuilder nodes_;
    std::map<const Type*, std::optional<FlatPlan>> plans_;
};

} // namespace

Result<void> write_save(const BoundBackend& source, const SaveOptions& options,
                        std::vector<Entity>& wanted, SaveOutput& output) {
    if (Result<void> savable = check_savable(*source.schema, source.ids()); !savable)
        return savable;
    UnknownEntities unknown{source, options};
    Result<SavedEntities> saved_entities =
        SavedEntities::take(source, options, wanted, unknown.needed);
    if (!saved_entities) return saved_entities.error();
    if (Result<void> added = unknown.join(*saved_entities); !added) return added;
    if (Result<void> known = check_settings(source, options); !known) return known;
    Saver saver{source, *saved_entities, unknown, options.limits, output};
    if (Result<void> saved = saver.save(); !saved || saver.missed.empty()) return saved;
    if (!wanted.empty() && options.leave_out_unlisted) return {};
    if (wanted.empty()) wanted = saver.missed;
    return Error::join(
        ErrorCode::unlisted_component,
        {saver.first_to_miss, " refers to a living entity that the backend doesn't list (number ",
         std::to_string(static_cast<std::uint32_t>(saver.missed.front().bits())),
         "), such as a prefab, a type's or a module's entity, or one that has only a name; "
         "refer to one with a listed component, make the reference transient, or set "
         "SaveOptions::leave_out_unlisted to save it as null"});
}

} // namespace ontic::detail::io

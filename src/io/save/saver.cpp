#include "saver.hpp"

#include "core/pages.hpp"
#include "entity_ids.hpp"
#include "io/binary/binary.hpp"
#include "io/binary/flat_plan.hpp"
#include "save_layout.hpp"
#include "save_settings.hpp"
#include "saved_entities.hpp"

#include <algorithm>
#include <map>

namespace ontic::detail::io {

namespace {

class Saver {
public:
    Saver(const SchemaIndex& schema, const Reading& reading, void* backend,
          SavedEntities& saved_entities, std::vector<std::byte>& out)
        : schema_(schema), reading_(reading), backend_(backend), saved_entities_(saved_entities),
          out_(out), ids_(saved_entities, reading, backend),
          numbering_([this](Entity target) { return place_of(target); }) {}
    Saver(const Saver&) = delete;
    Saver& operator=(const Saver&) = delete;
    ~Saver() = default;

    Result<void> save(const SaveLimits& limits) {
        reserve();
        BinaryWriter writer{out_, nodes_};
        nodes_.add("ontic", Node::of(std::uint64_t{format_version}));
        add_versions();
        if (ids_.next) nodes_.add("next_id", Node::of(*ids_.next));
        Encoder encoder = encoder_into(nodes_);
        const Result<std::vector<OwnerId>> scopes =
            save_settings(schema_, reading_, backend_, saved_entities_, ids_, encoder, nodes_);
        if (!scopes) return scopes.error();
        if (!missed.empty()) blame(setting_with(missed.front()));

        const std::size_t entities = nodes_.mark();
        std::size_t first = 0;
        std::uint64_t expansion = 0;
        for (const EntityGroup& batch : saved_entities_.batches) {
            const Result<Node> group =
                write(batch, std::exchange(first, first + batch.rows), writer);
            if (!group) return group.error();
            expansion += expansion_of(*group);
            nodes_.add(*group);
        }
        if (expansion > limits.expansion)
            return too_many("the backend", "values in expansion", limits.expansion);
        nodes_.add("entities", nodes_.list(entities));
        save_layout(schema_, reading_, backend_, saved_entities_, *scopes, nodes_);
        writer.finish(nodes_.object(0));
        return {};
    }

    /// The living entities that were referred to, aren't saved, and aren't declared not to be.
    std::vector<Entity> missed;
    std::string first_to_miss;

private:
    std::optional<std::uint64_t> place_of(Entity target) {
        if (reading_.with_lap != nullptr) target = reading_.with_lap(backend_, target);
        const std::optional<std::uint64_t> place = saved_entities_.place_of(target);
        if (!place && !judged_.find(target.bits()) && reading_.alive(backend_, target)) {
            judged_.set(target.bits(), 0);
            if (!saved_entities_.excuses(target)) missed.push_back(target);
        }
        return place;
    }

    void blame(std::string_view name) {
        if (!missed.empty() && first_to_miss.empty()) first_to_miss = name;
    }

    /// The first resource or share that refers to this entity.
    std::string setting_with(Entity wanted) const {
        NodeBuilder scratch;
        Encoder encoder{scratch, reading_.ids(backend_)};
        bool found = false;
        encoder.naming = [&](Entity target) {
            if (reading_.with_lap != nullptr) target = reading_.with_lap(backend_, target);
            found = found || target == wanted;
            return Node{};
        };
        const auto refers = [&](const SingleType& type, const void* value) {
            scratch.clear();
            return value != nullptr && encoder.encode(type.type(), value).has_value() && found;
        };
        for (const SingleType& type : schema_.types.resources) {
            if (refers(type, reading_.resource(backend_, *type.identity)))
                return joined({"the resource ", type.naming.name});
        }
        const ValueSet& shares = ContextAccess::shares(*reading_.context(backend_));
        for (const SingleType& type : schema_.types.shares) {
            for (const ValueSet::Node* node = nullptr;
                 (node = shares.next(*type.identity, every_scope, node)) != nullptr;) {
                if (refers(type, node->value)) return joined({"the share ", type.naming.name});
            }
        }
        return "a pool's key";
    }

    /// Outside a column of fixed size, a reference is an id and not a place.
    Encoder encoder_into(NodeBuilder& nodes) {
        Encoder encoder{nodes, reading_.ids(backend_)};
        encoder.naming = [this](Entity target) {
            const std::optional<std::uint64_t> place = place_of(target);
            return place ? ids_.node(static_cast<std::size_t>(*place)) : Node{};
        };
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
                   : plans_[&type] = FlatPlan::of(type, Versions{}, reading_.ids(backend_), nodes_);
    }

    /// So that the columns of fixed size are never copied again.
    void reserve() {
        std::size_t certain = 0;
        std::size_t bytes = 4096 +
                            4 * (saved_entities_.parents.size() + saved_entities_.orders.size()) +
                            8 * ids_.numbers().size();
        for (const EntityGroup& batch : saved_entities_.batches) {
            for (const EntityGroup::Column& column : batch.columns) {
                const std::optional<FlatPlan>& plan = plan_of(column);
                if (plan && column.presence() == Presence::all)
                    certain += batch.rows * plan->size();
                bytes += 256 + batch.rows / 8;
                if (column.holding != Holding::none)
                    bytes += batch.rows * (plan ? plan->size() : 16);
            }
        }
        out_.reserve(bytes);
        expect_writes(out_.data(), certain);
    }

    /// Each saved kind is listed, so that a load can tell a kind that is gone from a misspelt one.
    void add_versions() {
        std::map<std::string, std::uint32_t> versions = schema_.versions;
        for (const EntityGroup& batch : saved_entities_.batches) {
            if (batch.kind != nullptr) versions.try_emplace(std::string{batch.kind->name()}, 1);
        }
        const std::size_t mark = nodes_.mark();
        for (const auto& [name, version] : versions)
            nodes_.add(name, Node::of(std::uint64_t{version}));
        nodes_.add("versions", nodes_.object(mark));
    }

    Result<Node> write(const EntityGroup& batch, std::size_t first, BinaryWriter& writer) {
        const std::size_t mark = nodes_.mark();
        if (batch.kind != nullptr) nodes_.add("kind", Node::view_of(batch.kind->name()));
        const std::size_t without = nodes_.mark();
        for (const std::string_view name : batch.without) nodes_.add(Node::view_of(name));
        if (!batch.without.empty()) nodes_.add("without", nodes_.list(without));
        const Node common = nodes_.object(mark);

        if (!ids_.numbered()) write_ids(first, batch.rows, writer);
        write_links("parent", reference_name, saved_entities_.parents, first, batch.rows, writer);
        write_links("order", number_name(Number::natural, 4), saved_entities_.orders, first,
                    batch.rows, writer);
        for (const EntityGroup::Column& column : batch.columns) {
            const Result<void> written = write(batch, column, writer);
            const auto subject = [&] {
                const bool is_field = column.section == Section::fields;
                return joined(
                    {is_field ? batch.kind->name() : "", is_field ? "." : "", column.name});
            };
            if (!written)
                return Error::join(written.error().code(),
                                   {subject(), ": ", written.error().message()});
            if (!missed.empty()) blame(subject());
        }
        return writer.group(batch.rows, ids_.numbered(), common, nodes_.list(mark));
    }

    void write_ids(std::size_t first, std::size_t rows, BinaryWriter& writer) {
        const std::span<const std::uint64_t> numbers = ids_.numbers().subspan(first, rows);
        const std::uint64_t most = std::ranges::max(numbers);
        std::string_view shape = any_name;
        if (most >= SavedId::limit) {
            for (std::size_t row = 0; row != rows; ++row)
                writer.packer.pack(ids_.node(first + row));
        } else if (most >> 32U != 0) {
            shape = number_name(Number::natural, 8);
            writer.packer.append(numbers.data(), numbers.size_bytes());
        } else {
            shape = number_name(Number::natural, 4);
            out_.resize(out_.size() + 4 * rows);
            std::byte* to = &out_[out_.size() - 4 * rows];
            for (const std::uint64_t number : numbers)
                store_bits(std::exchange(to, to + 4), number, 4);
        }
        writer.end_column(Section::entity, "id", Node::view_of(shape), Presence::all);
    }

    /// Starts a sparse column, and gives the place of its presence bits.
    std::size_t add_presence(std::size_t rows) {
        out_.resize(out_.size() + (rows + 7) / 8);
        return out_.size() - (rows + 7) / 8;
    }
    void mark_present(std::size_t presence, std::size_t row) noexcept {
        out_[presence + row / 8] |= std::byte{1} << row % 8;
    }

    void write_links(std::string_view key, std::string_view shape,
                     std::span<const std::uint32_t> all, std::size_t first, std::size_t rows,
                     BinaryWriter& writer) {
        if (all.empty()) return;
        const std::span<const std::uint32_t> values = all.subspan(first, rows);
        if (std::ranges::count(values, null_reference) == std::ssize(values)) return;
        const std::size_t presence = add_presence(rows);
        for (std::size_t row = 0; row != rows; ++row) {
            if (values[row] == null_reference) continue;
            mark_present(presence, row);
            writer.packer.append(&values[row], sizeof values[row]);
        }
        writer.end_column(Section::entity, key, Node::view_of(shape), Presence::sparse);
    }

    Result<void> write(const EntityGroup& batch, const EntityGroup::Column& column,
                       BinaryWriter& writer) {
        const bool has_bits = column.presence() != Presence::all;
        // A reader marks an optional's value as present only in a sparse column.
        const bool wraps = column.optional && column.presence() == Presence::partial;
        const FlatPlan* plan = plan_of(column) && !wraps ? &*plan_of(column) : nullptr;
        const ComponentReading& component = reading_.components[column.component];
        const std::size_t presence = has_bits ? add_presence(batch.rows) : 0;
        NodeBuilder scratch;
        Encoder encoder = encoder_into(scratch);
        Result<void> outcome;
        std::size_t row = 0;
        const ValueVisitor write_value = [&](const void* value) {
            if (has_bits) mark_present(presence, row);
            if (plan != nullptr) return plan->write(value, 1, out_, numbering_);
            scratch.clear();
            outcome = encoder.encode(type_of(column), value).transform([&](const Node& node) {
                writer.packer.pack(wraps ? wrap_present(scratch, node) : node);
            });
        };
        const auto write_run = [&](std::span<const Entity> run, bool is_block) {
            if (plan != nullptr && is_block && column.holding == Holding::cells && !has_bits)
                return plan->write(component.find(backend_, run[0]), run.size(), out_, numbering_);
            for (std::size_t i = 0; i != run.size() && outcome; ++i, ++row) {
                if (component.read != nullptr) {
                    component.read(backend_, run[i], write_value);
                } else if (const void* value = component.find(backend_, run[i])) {
                    write_value(value);
                }
            }
        };
        const bool has_bytes = has_bits || plan == nullptr || plan->size() != 0;
        if (column.holding != Holding::none && has_bytes) batch.for_each_run(write_run);
        writer.end_column(column.section, column.name,
                          plan != nullptr ? plan->shape() : Node::view_of(any_name),
                          column.presence());
        return outcome;
    }

    const SchemaIndex& schema_;
    const Reading& reading_;
    void* backend_;
    SavedEntities& saved_entities_;
    std::vector<std::byte>& out_;
    EntityIds ids_;
    NumberMap judged_;
    Encoder::Numbering numbering_;
    NodeBuilder nodes_;
    std::map<const Type*, std::optional<FlatPlan>> plans_;
};

} // namespace

Result<void> save_binary(const Reading& reading, void* backend, const SaveOptions& options,
                         std::vector<std::byte>& out) {
    const Result<std::shared_ptr<const SchemaIndex>> schema = SchemaIndex::of(reading.types());
    if (!schema) return schema.error();
    if (Result<void> savable = (*schema)->check_savable(reading.ids(backend)); !savable)
        return savable;
    // Where the backend can't tell whether an entity is empty, it is saved if something refers to
    // it. That is known only after a first try.
    for (std::vector<Entity> wanted;; out.clear()) {
        Result<SavedEntities> saved_entities =
            SavedEntities::take(**schema, reading, backend, options, wanted);
        if (!saved_entities) return saved_entities.error();
        if (Result<void> known = check_settings(**schema, reading, backend, options); !known)
            return known;
        Saver saver{**schema, reading, backend, *saved_entities, out};
        if (Result<void> saved = saver.save(options.limits); !saved || saver.missed.empty())
            return saved;
        if (wanted.empty()) {
            wanted = std::move(saver.missed);
            continue;
        }
        if (options.leave_out_unlisted) return {};
        return Error::join(
            ErrorCode::unlisted_component,
            {saver.first_to_miss,
             " refers to a living entity that the backend doesn't list (number ",
             std::to_string(static_cast<std::uint32_t>(saver.missed.front().bits())),
             "), such as a prefab, a type's or a module's entity, or one that has only a name; "
             "refer to one with a listed component, make the reference transient, or set "
             "SaveOptions::leave_out_unlisted to save it as null"});
    }
}

} // namespace ontic::detail::io

#include "saver.hpp"

#include "binary.hpp"
#include "census.hpp"
#include "core/pages.hpp"
#include "flat_plan.hpp"
#include "save_settings.hpp"

#include <algorithm>
#include <map>

namespace ontic::detail::io {

namespace {

class Saver {
public:
    Saver(const Catalog& catalog, const Reading& reading, void* backend, Census& census,
          std::vector<std::byte>& out)
        : catalog_(catalog), reading_(reading), backend_(backend), census_(census), out_(out),
          numbering_([&census](Entity entity) { return census.id_of(entity); }) {}

    Result<void> save(const SaveLimits& limits) {
        reserve();
        BinaryWriter writer{out_, nodes_};
        nodes_.add("ontic", Node::of(std::uint64_t{format_version}));
        add_versions();
        Encoder encoder{nodes_, numbering_};
        if (Result<void> saved =
                save_settings(catalog_, reading_, backend_, census_, encoder, nodes_);
            !saved)
            return saved;

        const std::size_t entities = nodes_.mark();
        std::size_t first = 0;
        std::uint64_t expansion = 0;
        for (const Batch& batch : census_.batches) {
            const Result<Node> group =
                write(batch, std::exchange(first, first + batch.rows), writer);
            if (!group) return group.error();
            expansion += expansion_of(*group);
            nodes_.add(*group);
        }
        if (expansion > limits.expansion)
            return too_many("the backend", "values in expansion", limits.expansion);
        nodes_.add("entities", nodes_.list(entities));
        writer.finish(nodes_.object(0));
        return {};
    }

private:
    [[nodiscard]] const ValueType& type_of(const Batch::Column& column) const noexcept {
        return catalog_.components[column.component].type->type();
    }

    const std::optional<FlatPlan>& plan_of(const Batch::Column& column) {
        const ValueType& type = type_of(column);
        const auto known = plans_.find(&type);
        return known != plans_.end() ? known->second
                                     : plans_[&type] = FlatPlan::of(type, Versions{}, nodes_);
    }

    /// So that the columns of fixed size are never copied again.
    void reserve() {
        std::size_t certain = 0;
        std::size_t bytes = 4096 + 4 * (census_.parents.size() + census_.orders.size());
        for (const Batch& batch : census_.batches) {
            for (const Batch::Column& column : batch.columns) {
                const std::optional<FlatPlan>& plan = plan_of(column);
                if (plan && !column.sparse) certain += batch.rows * plan->size();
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
        std::map<std::string, std::uint32_t> versions = catalog_.versions;
        for (const Batch& batch : census_.batches) {
            if (batch.kind != nullptr) versions.try_emplace(std::string{batch.kind->name()}, 1);
        }
        const std::size_t mark = nodes_.mark();
        for (const auto& [name, version] : versions)
            nodes_.add(name, Node::of(std::uint64_t{version}));
        nodes_.add("versions", nodes_.object(mark));
    }

    Result<Node> write(const Batch& batch, std::size_t first, BinaryWriter& writer) {
        const std::size_t mark = nodes_.mark();
        if (batch.kind != nullptr) nodes_.add("kind", Node::view_of(batch.kind->name()));
        const std::size_t without = nodes_.mark();
        for (const std::string_view name : batch.without) nodes_.add(Node::view_of(name));
        if (!batch.without.empty()) nodes_.add("without", nodes_.list(without));
        const Node common = nodes_.object(mark);

        write_links("parent", reference_name, census_.parents, first, batch.rows, writer);
        write_links("order", number_name(Number::natural, 4), census_.orders, first, batch.rows,
                    writer);
        for (const Batch::Column& column : batch.columns) {
            if (const Result<void> written = write(batch, column, writer); !written) {
                const bool is_field = column.section == Section::fields;
                return Error::join(written.error().code(),
                                   {is_field ? batch.kind->name() : "", is_field ? "." : "",
                                    column.name, ": ", written.error().message()});
            }
        }
        return writer.group(batch.rows, true, common, nodes_.list(mark));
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
        writer.end_column(Section::entity, key, Node::view_of(shape), true);
    }

    Result<void> write(const Batch& batch, const Batch::Column& column, BinaryWriter& writer) {
        const std::optional<FlatPlan>& plan = plan_of(column);
        const ComponentReading& component = reading_.components[column.component];
        const std::size_t presence = column.sparse ? add_presence(batch.rows) : 0;
        NodeBuilder scratch;
        Encoder encoder{scratch, numbering_};
        Result<void> outcome;
        std::size_t row = 0;
        const ValueVisitor write_value = [&](const void* value) {
            if (column.sparse) mark_present(presence, row);
            if (plan) return plan->write(value, 1, out_, numbering_);
            scratch.clear();
            outcome = encoder.encode(type_of(column), value).transform([&](const Node& node) {
                writer.packer.pack(node);
            });
        };
        const auto write_run = [&](std::span<const Entity> run, bool is_block) {
            if (plan && is_block && column.holding == Holding::cells && !column.sparse)
                return plan->write(component.find(backend_, run[0]), run.size(), out_, numbering_);
            for (std::size_t i = 0; i != run.size() && outcome; ++i, ++row) {
                if (component.read != nullptr) {
                    component.read(backend_, run[i], write_value);
                } else if (const void* value = component.find(backend_, run[i])) {
                    write_value(value);
                }
            }
        };
        const bool has_bytes = column.sparse || !plan || plan->size() != 0;
        if (column.holding != Holding::none && has_bytes) batch.for_each_run(write_run);
        writer.end_column(column.section, column.name,
                          plan ? plan->shape() : Node::view_of(any_name), column.sparse);
        return outcome;
    }

    const Catalog& catalog_;
    const Reading& reading_;
    void* backend_;
    Census& census_;
    std::vector<std::byte>& out_;
    Encoder::Numbering numbering_;
    NodeBuilder nodes_;
    std::map<const ValueType*, std::optional<FlatPlan>> plans_;
};

} // namespace

Result<void> save_binary(const Reading& reading, void* backend, const SaveOptions& options,
                         std::vector<std::byte>& out) {
    const Result<std::shared_ptr<const Catalog>> catalog = Catalog::of(reading.types());
    if (!catalog) return catalog.error();
    Result<Census> census = Census::take(**catalog, reading, backend, options);
    if (!census) return census.error();
    return Saver{**catalog, reading, backend, *census, out}.save(options.limits);
}

} // namespace ontic::detail::io

#include "flat_plan.hpp"

#include "column_format.hpp"
#include "packing.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace ontic::detail::io {

namespace {

/// `Size` is 0 for a size that isn't known when this is compiled.
template <std::size_t Size>
void copy_each(std::byte* to, std::size_t to_stride, const std::byte* from, std::size_t from_stride,
               std::size_t count, std::size_t size) noexcept {
    for (; count != 0; --count, to += to_stride, from += from_stride)
        std::memcpy(to, from, Size != 0 ? Size : size);
}

auto copier_for(std::size_t size) noexcept {
    switch (size) {
    case 1:
        return &copy_each<1>;
    case 2:
        return &copy_each<2>;
    case 4:
        return &copy_each<4>;
    case 8:
        return &copy_each<8>;
    case 12:
        return &copy_each<12>;
    case 16:
        return &copy_each<16>;
    default:
        return &copy_each<0>;
    }
}

} // namespace

/// Finds the leaves' places in a sample value.
struct FlatPlan::Builder {
    std::optional<Node> add(const Type& type, void* value) {
        const auto offset =
            reinterpret_cast<std::uintptr_t>(value) - reinterpret_cast<std::uintptr_t>(sample);
        // A member's accessor may lead out of the value.
        if (offset > plan.value_size_ - std::min(type.size(), plan.value_size_) ||
            versions.of(type) != type.history.version)
            return std::nullopt;
        switch (plan.ids_.sort_of(type)) {
        case TypeSort::number:
            return add_number(type, offset);
        case TypeSort::enumeration:
            if (!type.plain_number && !type.all_names_known)
                plan.enums_.push_back({plan.size_, &type});
            return named(type, add_number(type, offset));
        case TypeSort::reference:
            if (plan.ids_.is_foreign(type)) return std::nullopt;
            add_piece({offset, plan.size_, sizeof null_reference, &type});
            return Node::view_of(reference_name);
        case TypeSort::array:
            return add_array(type, value, offset);
        case TypeSort::record:
            return add_record(type, value);
        default:
            return std::nullopt;
        }
    }

    std::optional<Node> add_inner(const Type& type, void* value) {
        const std::size_t before = plan.size_;
        std::optional<Node> format = add(type, value);
        return plan.size_ != before ? format : std::nullopt;
    }

    void add_piece(const Piece& piece) {
        Piece* last = plan.pieces_.empty() ? nullptr : &plan.pieces_.back();
        if (last != nullptr && last->reference == nullptr && piece.reference == nullptr &&
            last->in_value + last->size == piece.in_value) {
            last->size += piece.size;
        } else {
            plan.pieces_.push_back(piece);
        }
        plan.size_ += piece.size;
    }

    Node add_number(const Type& type, std::size_t offset) {
        if (type.number == Number::boolean) plan.booleans_.push_back(plan.size_);
        add_piece({offset, plan.size_, type.size(), nullptr});
        return Node::view_of(number_name(type.number, type.size()));
    }

    Node triple(std::string_view name, const Node& second, const Node& third) {
        const std::size_t mark = nodes.mark();
        for (const Node& item : {Node::view_of(name), second, third}) nodes.add(item);
        return nodes.list(mark);
    }

    Node named(const Type& type, const Node& number) {
        const std::size_t mark = nodes.mark();
        for (const Enumerator& known : type.enumerators) {
            if (!known.former && !type.plain_number)
                nodes.add(number_node(nodes, type.number, type.size(), known.bits), &known.name);
        }
        return triple("enum", number, nodes.object(mark));
    }

    std::optional<Node> add_array(const Type& type, void* first, std::size_t offset) {
        if (type.length == 0) return std::nullopt;
        Builder one = {versions, nodes, first};
        one.plan.ids_ = plan.ids_;
        one.plan.value_size_ = type.element().size();
        const std::optional<Node> element = one.add_inner(type.element(), first);
        if (!element) return std::nullopt;
        for (std::size_t i = 0; i != type.length; ++i, offset += one.plan.value_size_) {
            for (const std::size_t boolean : one.plan.booleans_)
                plan.booleans_.push_back(plan.size_ + boolean);
            for (const Enum& inner : one.plan.enums_)
                plan.enums_.push_back({plan.size_ + inner.in_column, inner.type});
            for (const Piece& piece : one.plan.pieces_)
                add_piece({offset + piece.in_value, plan.size_, piece.size, piece.reference});
        }
        return triple("array", Node::of(std::uint64_t{type.length}), *element);
    }

    std::optional<Node> add_record(const Type& type, void* value) {
        const std::size_t mark = nodes.mark();
        for (const TypeMember& part : type.parts) {
            const bool current = versions.of(type.naming, part) == part.history.version;
            const std::optional<Node> format =
                current ? add_inner(part.type(), part.in(value)) : std::nullopt;
            if (!format) return nodes.drop(mark), std::nullopt;
            nodes.add(*format, &part.naming.name);
        }
        return nodes.object(mark);
    }

    const Versions& versions;
    NodeBuilder& nodes;
    void* sample;
    FlatPlan plan = {};
};

std::optional<FlatPlan> FlatPlan::of(const Type& type, const Versions& versions, EngineIds ids,
                                     NodeBuilder& nodes) {
    if (type.construct == nullptr) return std::nullopt;
    const ValueBuffer sample = ValueBuffer::with_default(type);
    Builder builder = {versions, nodes, sample.get()};
    builder.plan.ids_ = ids;
    builder.plan.value_size_ = type.size();
    const std::optional<Node> format = builder.add(type, sample.get());
    if (!format) return std::nullopt;
    builder.plan.format_ = *format;
    return std::move(builder.plan);
}

void FlatPlan::write(const void* values, std::size_t count, std::vector<std::byte>& column,
                     const Encoder::Numbering& numbering) const {
    const auto* from = static_cast<const std::byte*>(values);
    if (verbatim()) return void(column.insert(column.end(), from, from + count * size_));
    const std::size_t start = column.size();
    column.resize(start + count * size_);
    for (const Piece& piece : pieces_) {
        std::byte* to = &column[start + piece.in_column];
        if (piece.reference == nullptr) {
            copier_for(piece.size)(to, size_, from + piece.in_value, value_size_, count,
                                   piece.size);
            continue;
        }
        for (std::size_t i = 0; i != count; ++i) {
            const Entity target =
                ids_.target(*piece.reference, from + i * value_size_ + piece.in_value);
            store_bits(to + i * size_,
                       target ? numbering(target).value_or(null_reference) : null_reference,
                       sizeof null_reference);
        }
    }
}

bool FlatPlan::check(Bytes column, std::size_t ids, bool& met_reference) const noexcept {
    for (const std::size_t offset : booleans_) {
        for (std::size_t at = offset; at < column.size(); at += size_) {
            if (column[at] > std::byte{1}) return false;
        }
    }
    for (const Piece& piece : pieces_) {
        for (std::size_t at = piece.in_column; piece.reference != nullptr && at < column.size();
             at += size_) {
            const std::uint64_t id = load_bits(&column[at], sizeof null_reference);
            if (id == null_reference) continue;
            if (id >= ids) return false;
            met_reference = true;
        }
    }
    return true;
}

bool FlatPlan::has_unsearched(Bytes column) const {
    std::map<const Type*, EnumNames> names;
    for (const auto& [offset, type] : enums_) {
        const EnumNames& known = names.try_emplace(type, *type).first->second;
        for (std::size_t at = offset; at < column.size(); at += size_) {
            const std::uint64_t bits = load_bits(&column[at], type->size());
            if (bits > highest_tried && !was_searched(*type, bits) && !known.cover(bits))
                return true;
        }
    }
    return false;
}

void FlatPlan::read(const std::byte* column, std::size_t count, void* values, std::size_t stride,
                    const Decoder& decoder) const {
    for (const Piece& piece : pieces_) {
        std::byte* to = static_cast<std::byte*>(values) + piece.in_value;
        const std::byte* from = column + piece.in_column;
        if (piece.reference == nullptr) {
            copier_for(piece.size)(to, stride, from, size_, count, piece.size);
            continue;
        }
        for (std::size_t i = 0; i != count; ++i) {
            const auto id =
                static_cast<std::size_t>(load_bits(from + i * size_, sizeof null_reference));
            ids_.refer(*piece.reference, to + i * stride,
                       id != null_reference ? decoder.references.handle(id) : Entity{});
        }
    }
}

} // namespace ontic::detail::io

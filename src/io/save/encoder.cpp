#include "encoder.hpp"

#include "io/alternatives.hpp"
#include "io/binary/column_format.hpp"
#include "io/binary/packing.hpp"
#include "io/binary/row_reader.hpp"
#include "io/document/wording.hpp"
#include "type/value_buffer.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>

namespace ontic::detail::io {

namespace {

/// What is left for a value inside a file, less a level for each of the two wrappings.
constexpr std::size_t deepest_value = deepest - field_depth - 2;

const UnknownPart* part_of(const UnknownPart* unknown, std::uint64_t key) noexcept {
    return unknown != nullptr ? unknown->find(key) : nullptr;
}

const UnknownPart* part_at(std::span<const UnknownPart* const> matches, std::size_t i) noexcept {
    return i < matches.size() ? matches[i] : nullptr;
}

} // namespace

Error foreign_reference() {
    return {ErrorCode::unsupported,
            "this backend can't hold a reference as another engine's id; make it an ontic::Entity"};
}

Result<Node> Encoder::encode(const Type& type, const void* value, const UnknownPart* unknown) {
    outcome_ = {};
    depth_ = 0;
    written_.reset();
    // Sound: a Type's accessors only find addresses, and nothing here writes through them.
    const Node node = any(type, const_cast<void*>(value), unknown);
    if (outcome_ && depth_of(node) > deepest_value)
        fail(ErrorCode::out_of_capacity, "it nests too deep");
    if (!outcome_) return outcome_.error();
    return node;
}

Node Encoder::fail(ErrorCode code, std::string_view cause) {
    if (outcome_) outcome_ = Error{code, cause};
    return {};
}

Node Encoder::any(const Type& type, void* value, Unknown unknown) {
    if (!outcome_) return {};
    switch (ids_.sort_of(type)) {
    case TypeSort::number:
        return number_node(nodes_, type.number, type.size(), load_bits(value, type.size()));
    case TypeSort::enumeration:
        return enumerator(type, value);
    case TypeSort::reference:
        return reference(type, value, unknown);
    case TypeSort::text:
        return nodes_.text(type.text(value));
    case TypeSort::optional: {
        void* held = type.held(value);
        if (held != nullptr && type.owner != nullptr) return shared_pointer(type, value, unknown);
        return held != nullptr ? wrap_present(nodes_, any(type.element(), held, unknown)) : Node{};
    }
    case TypeSort::stand_in:
        return any(type.element(), ValueBuffer::stand_in_for(type, value).get(), unknown);
    default:
        break;
    }
    if (depth_ == deepest_value) return fail(ErrorCode::out_of_capacity, "it nests too deep");
    ++depth_;
    const Node node = type.sort == TypeSort::collection ? collection(type, value, unknown)
                      : type.sort == TypeSort::map      ? map(type, value, unknown)
                                                        : composite(type, value, unknown);
    --depth_;
    return node;
}

Node Encoder::enumerator(const Type& type, const void* value) {
    const std::uint64_t bits = load_bits(value, type.size());
    const std::string_view name = type.plain_number ? "" : name_among(type.enumerators, bits);
    if (!name.empty()) return Node::view_of(name);
    return enums_.try_emplace(&type, type).first->second.spell(nodes_, bits);
}

Node Encoder::reference(const Type& type, const void* value, Unknown unknown) {
    const Entity target = ids_.target(type, value);
    if (unknown != nullptr && naming && (!target || is_dead_key(target))) {
        for (const UnknownPart& part : unknown->parts) {
            if (part.sort == UnknownPart::Sort::target) return naming(Entity::from_bits(part.key));
        }
    }
    if (!target) return {};
    if (ids_.is_foreign(type)) return fail(ErrorCode::unsupported, foreign_reference().message());
    return naming ? naming(target) : Node::of(target.bits());
}

Node Encoder::shared_pointer(const Type& type, void* value, Unknown unknown) {
    if (unknown_of_object) unknown = unknown_of_object(type.element(), type.owner(value), unknown);
    const std::size_t mark = nodes_.mark();
    if (const std::optional<std::uint64_t> name = sharing ? sharing(type, value) : std::nullopt) {
        nodes_.add(Node::of(*name), &object_key);
        return nodes_.object(mark);
    }
    if (refuses_repeats) {
        if (!written_) written_ = std::make_unique<SharedObjects>();
        const std::size_t before = written_->size();
        if (written_->number_of(type, value) != before)
            return fail(ErrorCode::unsupported, "several of its pointers share one object");
    }
    const Node held = any(type.element(), type.held(value), unknown);
    return wrap_present(nodes_, held, named_object(held) != nullptr);
}

std::vector<Encoder::Unknown> Encoder::match(const Type& type, const void* value, Unknown unknown) {
    if (unknown == nullptr || unknown->parts.empty()) return {};
    if (!element_keys_) element_keys_ = std::make_unique<ElementKeys>(ids_);
    return element_keys_->match(type, value, *unknown);
}

/// After an upgrade, today's record may have a name that the old one didn't know.
void Encoder::add_unknown(const Type& type, Unknown unknown) {
    const bool is_record = type.sort == TypeSort::record;
    for (const UnknownPart& part : unknown->parts) {
        if (part.sort != (is_record ? UnknownPart::Sort::member : UnknownPart::Sort::element))
            continue;
        const Node value = unknown_value(part, nodes_);
        if (!is_record || std::ranges::count(type.parts, *value.key, &TypeMember::name) == 0)
            nodes_.add(value, is_record ? value.key : nullptr);
    }
}

Node Encoder::composite(const Type& type, void* value, Unknown unknown) {
    const std::size_t mark = nodes_.mark();
    if (type.sort == TypeSort::variant) {
        const std::size_t index = type.chosen(value);
        if (index >= type.parts.size())
            return fail(ErrorCode::invalid_argument, "it has a variant that has lost its value");
        const TypeMember& part = type.parts[index];
        std::vector<std::string>& keys = alternatives_[&type];
        if (keys.empty()) keys = alternative_keys(type);
        nodes_.add(keys[index], any(part.type(), part.in(value), part_of(unknown, index)));
        return nodes_.object(mark);
    }
    const bool is_record = type.sort == TypeSort::record;
    if (type.sort == TypeSort::array) {
        const std::vector<Unknown> matches = match(type, value, unknown);
        for (std::size_t i = 0; i != type.length; ++i) {
            void* const element = static_cast<std::byte*>(value) + i * type.element().size();
            nodes_.add(any(type.element(), element, part_at(matches, i)));
        }
    }
    for (std::size_t i = 0; i != type.parts.size(); ++i) {
        const TypeMember& part = type.parts[i];
        const Unknown inside =
            unknown != nullptr ? unknown->find(is_record ? hash_text(part.name()) : i) : nullptr;
        nodes_.add(any(part.type(), part.in(value), inside),
                   is_record ? &part.naming.name : nullptr);
    }
    if (unknown != nullptr && unknown_value) add_unknown(type, unknown);
    return is_record ? nodes_.object(mark) : nodes_.list(mark);
}

Node Encoder::collection(const Type& type, const void* value, Unknown unknown) {
    const std::vector<Unknown> matches = match(type, value, unknown);
    const std::size_t mark = nodes_.mark();
    const Type& element = type.element();
    type.for_each(value, [&](const void* item, const void* /*mapped*/) {
        nodes_.add(any(element, const_cast<void*>(item), part_at(matches, nodes_.mark() - mark)));
    });
    if (type.unordered) std::ranges::sort(nodes_.since(mark), precedes);
    return nodes_.list(mark);
}

Node Encoder::map(const Type& type, const void* value, Unknown unknown) {
    const std::vector<Unknown> matches = match(type, value, unknown);
    const std::size_t mark = nodes_.mark();
    type.for_each(value, [&](const void* key, const void* mapped) {
        const std::size_t pair = nodes_.mark();
        const Unknown entry = part_at(matches, pair - mark);
        nodes_.add(any(type.key(), const_cast<void*>(key), part_of(entry, 0)));
        nodes_.add(any(type.element(), const_cast<void*>(mapped), part_of(entry, 1)));
        nodes_.add(nodes_.list(pair));
    });
    const std::span<Node> pairs = nodes_.since(mark);
    if (type.unordered) std::ranges::sort(pairs, precedes);

    // It is an object where JSON allows that, and otherwise a list of pairs.
    std::vector<Node> members;
    for (const Node& pair : pairs) {
        const Node& key = pair.children[0];
        if (!key.is(Node::Sort::text) || !is_utf8(key.text())) return nodes_.list(mark);
        members.push_back(pair.children[1]);
        members.back().key = nodes_.key(key.text());
    }
    if (repeated_member(members) != nullptr || (pairs.empty() && type.key().sort != TypeSort::text))
        return nodes_.list(mark);
    std::ranges::copy(members, pairs.begin());
    return nodes_.object(mark);
}

} // namespace ontic::detail::io

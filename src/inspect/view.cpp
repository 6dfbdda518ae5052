#include "view.hpp"

#include <charconv>
#include <iterator>

namespace ontic::detail::inspection {

using Role = io::ComponentType::Role;

std::string handle_text(Entity entity) {
    char text[20] = "0x";
    if (!entity) return "null";
    return {text, std::to_chars(text + 2, std::end(text), entity.bits(), 16).ptr};
}

std::optional<Entity> parse_handle(std::string_view text) noexcept {
    if (text == "null") return Entity{};
    if (!text.starts_with("0x")) return std::nullopt;
    std::uint64_t bits = 0;
    const char* end = text.data() + text.size();
    const auto [stop, fault] = std::from_chars(text.data() + 2, end, bits, 16);
    if (fault != std::errc{} || stop != end) return std::nullopt;
    return Entity::from_bits(bits);
}

View::View(const SchemaIndex& types, const io::Reading& functions, void* held)
    : schema(types), reading(functions), backend(held), ids(functions.ids(held)),
      holdings_(types.components.size()) {}

Entity View::target_of(const Type& reference, const void* value) const {
    const Entity target = ids.target(reference, value);
    return reading.with_lap != nullptr ? reading.with_lap(backend, target) : target;
}

bool View::has(Entity entity, std::size_t component) const {
    const auto test = reading.components[component].has;
    return test != nullptr && test(backend, entity);
}

const Type* View::type_of(std::size_t component) const noexcept {
    const TypeRef type = schema.components[component].type->type;
    return type != nullptr ? &type() : nullptr;
}

const SchemaIndex::Kind* View::kind_of(Entity entity) const {
    for (const SchemaIndex::Kind& kind : schema.kinds) {
        // Its own tag is the last, and without that the others don't matter.
        for (auto tag = kind.tags.rbegin(); tag != kind.tags.rend(); ++tag) {
            holdings_[*tag] = has(entity, *tag) ? Holding::all : Holding::none;
            if (holdings_[*tag] == Holding::none) break;
        }
    }
    return schema.kind_for(holdings_);
}

std::vector<Piece> View::pieces_of(Entity entity) const {
    std::vector<Piece> pieces;
    const SchemaIndex::Kind* kind = kind_of(entity);
    for (std::size_t i = 0; kind != nullptr && i != kind->components.size(); ++i) {
        const io::FieldType& field = kind->type->fields[i];
        const std::size_t component = kind->components[i];
        pieces.push_back({field.part.naming.name, component, &field, has(entity, component)});
    }
    for (std::size_t i = 0; i != schema.components.size(); ++i) {
        const SchemaIndex::Component& component = schema.components[i];
        const Role role = component.type->role;
        if ((role != Role::value && role != Role::field) ||
            (kind != nullptr && kind->field_of(i) != no_index))
            continue;
        pieces.push_back({component.name.empty() ? component.type->naming.name : component.name, i,
                          nullptr, has(entity, i)});
    }
    return pieces;
}

Entity View::parent_of(Entity entity) const {
    return reading.parent_of != nullptr ? reading.parent_of(backend, entity) : Entity{};
}

std::vector<Entity> View::children_of(Entity entity) const {
    return reading.children != nullptr ? reading.children(backend, entity) : std::vector<Entity>{};
}

OwnerId View::owner_at(Scope scope, Entity entity) const {
    if (scope == Scope::world) return reading.context != nullptr ? OwnerId::world : OwnerId::none;
    return reading.place_of != nullptr ? reading.place_of(backend, entity, scope) : OwnerId::none;
}

Context* View::context() const {
    return reading.context != nullptr ? reading.context(backend) : nullptr;
}

namespace {

void* value_in(const ValueSet& values, const io::SingleType& type, OwnerId owner) noexcept {
    const ValueSet::Node* node = values.find(*type.identity, owner);
    return node != nullptr ? node->value : nullptr;
}

} // namespace

void* View::resource(const io::SingleType& type) const {
    return reading.resource(backend, *type.identity);
}

void* View::share(const io::SingleType& type, OwnerId owner) const {
    Context* held = owner != OwnerId::none ? context() : nullptr;
    return held != nullptr ? value_in(ContextAccess::shares(*held), type, owner) : nullptr;
}

} // namespace ontic::detail::inspection

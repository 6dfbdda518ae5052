#include "view.hpp"

#include <charconv>
#include <iterator>

namespace ontic::detail::inspection {

using Role = ComponentType::Role;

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

Entity View::target_of(const Type& reference, const void* value) const {
    const Entity target = ids.target(reference, value);
    return source.with_lap(target);
}

const Type* View::type_of(std::size_t component) const noexcept {
    return schema.components[component].kept() ? &source.type_of(component).type() : nullptr;
}

std::vector<Piece> View::pieces_of(Entity entity) const {
    std::vector<Piece> pieces;
    const SchemaIndex::Kind* kind = source.kind_of(entity);
    for (std::size_t i = 0; kind != nullptr && i != kind->components.size(); ++i) {
        const SchemaIndex::Field& field = kind->fields[i];
        const std::size_t component = kind->components[i];
        pieces.push_back(
            {field.part.naming.name, component, &field, source.has(entity, component)});
    }
    for (std::size_t i = 0; i != schema.components.size(); ++i) {
        const SchemaIndex::Component& component = schema.components[i];
        const Role role = component.type->role;
        if ((role != Role::value && role != Role::field) ||
            (kind != nullptr && kind->field_of(i) != no_index))
            continue;
        pieces.push_back({component.name.empty() ? component.type->naming.name : component.name, i,
                          nullptr, source.has(entity, i)});
    }
    return pieces;
}

} // namespace ontic::detail::inspection

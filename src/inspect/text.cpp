#include "io/document/wording.hpp"
#include "io/load/undo.hpp"
#include "values.hpp"

#include <ontic/inspect/text.hpp>

namespace ontic::detail::inspection {

namespace {

constexpr Spelling in_full = {.most = 65'536};

void add_line(std::string& text, std::string_view name, std::string_view value) {
    text += io::joined({"  ", printable(name), ": ", value, "\n"});
}

std::string value_of(const View& view, Entity entity, const Piece& piece) {
    std::string value = piece.present ? "(transient)" : "none";
    view.look(entity, piece.component, [&](const void* held) {
        value = spelt(view, *view.type_of(piece.component), held, in_full);
    });
    return value;
}

void add_shares(std::string& text, const View& view, Entity entity) {
    for (const Scope scope : {Scope::pool, Scope::archetype}) {
        for (const SingleType& share : view.schema.shares()) {
            const void* value = view.source.find(share, view.source.owner_at(scope, entity));
            if (value == nullptr) continue;
            const std::string_view place = scope_names[static_cast<unsigned>(scope)];
            add_line(text, io::joined({share.naming.name, " (", place, ")"}),
                     spelt(view, share.type(), value, in_full));
        }
    }
}

std::string describe(const View& view, Entity entity) {
    const SchemaIndex::Kind* kind = view.source.kind_of(entity);
    std::string text = io::joined(
        {kind != nullptr ? printable(kind->name()) : "entity", " ", handle_text(entity), "\n"});
    for (const Piece& piece : view.pieces_of(entity)) {
        if (piece.present || piece.field != nullptr)
            add_line(text, piece.name, value_of(view, entity, piece));
    }
    add_shares(text, view, entity);
    if (const Entity parent = view.source.parent_of(entity))
        add_line(text, "(parent)", handle_text(parent));
    std::string children;
    for (const Entity child : view.source.children(entity))
        children.append(children.empty() ? "" : ", ").append(handle_text(child));
    if (!children.empty()) add_line(text, "(children)", children);
    return text;
}

} // namespace

} // namespace ontic::detail::inspection

ontic::Result<std::string> ontic::to_text(const AnyBackend& backend, Entity entity) {
    using namespace detail;
    if (!backend.alive(entity)) return dead_entity({"to_text"}, entity);
    return without_bad_alloc([&] {
        return BoundBackend::of(backend).transform([&](const BoundBackend& bound) {
            return inspection::describe(inspection::View{bound}, entity);
        });
    });
}

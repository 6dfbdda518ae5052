#include "details.hpp"

#include "editor.hpp"
#include "form.hpp"

#include <algorithm>

namespace ontic::detail::inspection {

namespace {

constexpr std::size_t most_children = 100;

void write_piece(const Attachment& game, Entity entity, const Piece& piece, JsonWriter& json) {
    const ComponentType& type = *game.view.schema.components[piece.component].type;
    const auto object = json.object();
    json.member("name", piece.name);
    json.member("field", piece.field != nullptr);
    json.member("present", piece.present);
    json.member("note", type.type == nullptr                              ? "transient"
                        : piece.field != nullptr && piece.field->computed ? "computed"
                        : piece.field != nullptr && piece.field->lazy     ? "lazy"
                        : type.info->share                                ? "share"
                                                                          : "");
    json.member("settable", why_not_set(game, piece).empty());
    json.member("addable", why_not_add(game, piece).empty());
    json.member("erasable", why_not_erase(game, piece).empty());
    if (type.type == nullptr) return;
    game.view.look(entity, piece.component, [&](const void* value) {
        const auto form = json.key("value").object();
        write_form(game.view, type.type(), value, json);
    });
}

/// In the form of a piece. Without a scope, it is a resource.
void write_single(const View& view, const SingleType& type, const void* value,
                  std::string_view scope, OwnerId owner, JsonWriter& json) {
    const auto object = json.object();
    json.member("name", type.naming.name);
    json.member("note", scope);
    json.member("owner", owner_text(owner));
    json.member("present", value != nullptr);
    json.member("settable", value != nullptr);
    json.member("addable", value == nullptr && type.type().construct != nullptr);
    json.member("erasable", value != nullptr && !scope.empty());
    if (value == nullptr) return;
    const auto form = json.key("value").object();
    write_form(view, type.type(), value, json);
}

void write_shares(const View& view, Entity entity, std::initializer_list<Scope> scopes,
                  JsonWriter& json) {
    const auto shares = json.key("shares").list();
    for (const Scope scope : scopes) {
        const OwnerId owner = view.source.owner_at(scope, entity);
        if (owner == OwnerId::none) continue;
        for (const SingleType& type : view.schema.shares())
            write_single(view, type, view.source.find(type, owner),
                         scope_names[static_cast<unsigned>(scope)], owner, json);
    }
}

void write_link(const View& view, Entity entity, JsonWriter& json) {
    json.member("entity", handle_text(entity));
    json.member("kind", kind_name(view.source.kind_of(entity)));
}

void write_family(const Attachment& game, Entity entity, JsonWriter& json) {
    const View& view = game.view;
    const auto family = json.key("family").object();
    if (const Entity parent = view.source.parent_of(entity)) {
        const auto link = json.key("parent").object();
        write_link(view, parent, json);
    }
    const std::vector<Entity> children = view.source.children(entity, most_children + 1);
    json.member("more", children.size() > most_children);
    const auto list = json.key("children").list();
    for (const Entity child : std::span{children}.first(std::min(children.size(), most_children))) {
        const auto link = json.object();
        write_link(view, child, json);
    }
}

} // namespace

void write_entity(const Attachment& game, Entity entity, JsonWriter& json) {
    write_link(game.view, entity, json);
    if (game.target.functions->children != nullptr) write_family(game, entity, json);
    write_shares(game.view, entity, {Scope::pool, Scope::archetype, Scope::world}, json);
    const auto pieces = json.key("pieces").list();
    for (const Piece& piece : game.view.pieces_of(entity)) write_piece(game, entity, piece, json);
}

void write_globals(const Attachment& game, JsonWriter& json) {
    write_shares(game.view, {}, {Scope::world}, json);
    const auto resources = json.key("resources").list();
    if (game.view.source.functions->context == nullptr) return;
    for (const SingleType& type : game.view.schema.resources())
        write_single(game.view, type, game.view.source.find(type), {}, OwnerId::world, json);
}

} // namespace ontic::detail::inspection

#include "editor.hpp"

#include "form.hpp"
#include "io/load/staged_entity.hpp"
#include "io/prefab/live.hpp"
#include "values.hpp"

#include <algorithm>

namespace ontic::detail::inspection {

namespace {

using io::joined;

constexpr std::string_view no_default = "its type has no default value";

Error refused(std::string_view name, std::string_view cause) noexcept {
    return bad_request({name, ": ", cause});
}

/// A new value for one place inside another.
struct ValueEdit {
    /// Call once. What is transient in the old value stays, wherever the new one has room for it.
    Result<void> apply(io::Patcher& patcher, void* whole, io::Reversal& reversal) const {
        void* const place = path.follow(whole);
        if (was != nullptr) {
            if (Result<void> same =
                    check_unchanged(patcher.ids(), path.end(), place, name, was->text());
                !same)
                return same;
        }
        const auto inner = std::make_shared<io::Reversal>();
        reversal.add([way = path, inner](void* root) { inner->run(way.follow(root)); });
        return patcher.patch(path.end(), place, value.get(), place, *inner);
    }

    MemberPath path;
    ValueBuffer value;
    std::string name;
    const io::Node* was; ///< The text that the new value was made from, if the request says.
};

Result<ValueEdit> read_change(const Attachment& game, const Type& type, std::string name,
                              const Request& request) {
    MemberPath path{type};
    for (const io::Node& step : io::items_of(request.find("path"))) {
        if (const Result<void> entered = enter_part(path, step.text()); !entered)
            return refused(name, entered.error().message());
        name.append(".").append(step.text());
    }
    if (path.end().assign == nullptr) return refused(name, "its type can't be assigned to");
    Result<ValueBuffer> value = read_form(game, path.end(), name, request);
    if (!value) return value.error();
    return ValueEdit{std::move(path), *std::move(value), std::move(name), request.find("was")};
}

/// A resource, or a share above the entity.
class Single {
public:
    static Result<Single> of(const Attachment& game, const Request& request) {
        const bool is_resource = request.find("resource") != nullptr;
        const std::string_view sort = is_resource ? "resource" : "share";
        const std::string_view name = request.text(sort);
        const auto types = is_resource ? game.view.schema.resources() : game.view.schema.shares();
        const std::size_t index = index_named(types, name, single_naming);
        if (index == no_index) {
            return bad_request({"the schema has no ", sort, " ", io::in_quotes(name),
                                suggest_among(types, name, single_naming)});
        }
        const Result<OwnerId> owner = owner_in(game, request);
        if (!owner) return owner.error();
        if (is_resource && *owner != OwnerId::world)
            return refused(name, "a resource has no scope");
        return Single{game, types[index], *owner, is_resource};
    }

    [[nodiscard]] Result<void> set(const Request& request) const {
        if (value() == nullptr) return refused(name(), "it is absent");
        const Result<ValueEdit> change =
            read_change(*game_, type_->type(), std::string{name()}, request);
        if (!change) return change.error();
        io::Document none;
        io::Patcher patcher{none, game_->target.ids()};
        io::Reversal reversal;
        io::Undo undo;
        undo.add([&] { reversal.run(value()); });
        return change->apply(patcher, value(), reversal).transform([&] {
            undo.commit();
            game_->target.written(*type_);
        });
    }

    [[nodiscard]] Result<void> add() const {
        if (value() != nullptr) return refused(name(), "it is there already");
        if (type_->type().construct == nullptr) return refused(name(), no_default);
        return game_->target.store(*type_, owner_, ValueBuffer::with_default(type_->type()).get());
    }

    [[nodiscard]] Result<void> erase() const {
        if (is_resource_) return refused(name(), "the game may hold a pointer to a resource");
        return game_->target.remove(*type_, owner_);
    }

private:
    Single(const Attachment& game, const SingleType& type, OwnerId owner, bool is_resource) noexcept
        : game_(&game), type_(&type), owner_(owner), is_resource_(is_resource) {}

    static Result<OwnerId> owner_in(const Attachment& game, const Request& request) {
        const std::string_view name =
            request.find("scope") != nullptr ? request.text("scope") : "world";
        const auto* known = std::find(scope_names + 1, std::end(scope_names), name);
        if (known == std::end(scope_names))
            return bad_request({"a scope is pool, archetype or world"});
        const auto scope = static_cast<Scope>(known - scope_names);
        const Result<Entity> entity =
            scope == Scope::world ? Entity{} : game.entity(request.text("entity"));
        if (!entity) return entity.error();
        const OwnerId owner = game.view.source.owner_at(scope, *entity);
        if (owner == OwnerId::none)
            return bad_request({"this backend keeps nothing for its ", name});
        if (request.find("owner") != nullptr && request.text("owner") != owner_text(owner))
            return bad_request({"the entity has moved to another ", name, ", so nothing was done"});
        return owner;
    }

    [[nodiscard]] std::string_view name() const noexcept { return type_->naming.name; }
    [[nodiscard]] void* value() const { return game_->target.find(*type_, owner_); }

    const Attachment* game_;
    const SingleType* type_;
    OwnerId owner_;
    bool is_resource_;
};

/// One piece of an entity.
class EditedPiece {
public:
    static Result<EditedPiece> of(const Attachment& game, const Request& request) {
        const Result<Entity> entity = game.entity(request.text("entity"));
        if (!entity) return entity.error();
        const std::string_view name = request.text("component");
        std::vector<Piece> pieces = game.view.pieces_of(*entity);
        const auto naming = [](const Piece& piece) { return Naming{piece.name}; };
        const std::size_t index = index_named(pieces, name, naming);
        if (index != no_index) return EditedPiece{game, *entity, std::move(pieces), index};
        return bad_request({"there is no field or component ", io::in_quotes(name),
                            suggest_among(pieces, name, naming)});
    }

    [[nodiscard]] Result<void> set(const Request& request) const {
        if (const auto cause = why_not_set(*game_, piece()); !cause.empty())
            return refused(name(), cause);
        const Result<ValueEdit> change = read_change(*game_, type(), name(), request);
        if (!change) return change.error();
        return edit([&](const io::Live& live, io::Undo& undo) {
            const auto apply = [&](void* whole, io::Reversal& reversal) {
                return change->apply(*live.patcher, whole, reversal);
            };
            return io::change(live, apply, custom(), undo);
        });
    }

    [[nodiscard]] Result<void> add() const {
        if (const auto cause = why_not_add(*game_, piece()); !cause.empty())
            return refused(name(), cause);
        for (const Piece& other : pieces_) {
            if (!other.present && needs(piece(), other))
                return refused(name(), joined({"it needs ", other.name, ", which is absent"}));
        }
        return edit([&](const io::Live& live, io::Undo& undo) {
            return live.remember(undo).and_then([&](const io::Node*) {
                return live.put(ValueBuffer::with_default(type()).get(), custom());
            });
        });
    }

    [[nodiscard]] Result<void> erase() const {
        if (const auto cause = why_not_erase(*game_, piece()); !cause.empty())
            return refused(name(), cause);
        for (const Piece& other : pieces_) {
            if (other.present && needs(other, piece()))
                return refused(name(), joined({other.name, " needs it"}));
        }
        return edit([](const io::Live& live, io::Undo& undo) { return io::erase(live, undo); });
    }

private:
    EditedPiece(const Attachment& game, Entity entity, std::vector<Piece> pieces, std::size_t index)
        : game_(&game), entity_(entity), kind_(game.view.source.kind_of(entity)),
          pieces_(std::move(pieces)), index_(index) {}

    [[nodiscard]] const Piece& piece() const noexcept { return pieces_[index_]; }
    [[nodiscard]] const Type& type() const noexcept {
        return *game_->view.type_of(piece().component);
    }
    [[nodiscard]] std::string name() const {
        return piece().field != nullptr ? joined({kind_->name(), ".", piece().name})
                                        : std::string{piece().name};
    }

    /// By its type's attributes, or by the kind's. A kind's fields are the first of the pieces.
    [[nodiscard]] bool needs(const Piece& one, const Piece& other) const {
        if (std::ranges::count(game_->view.schema.components[one.component].needs,
                               other.component) != 0)
            return true;
        if (one.field == nullptr || other.field == nullptr) return false;
        const FieldDetails* fields = kind_->details.data();
        const FieldDetails& dependant = fields[&one - pieces_.data()];
        const std::string_view identifier = fields[&other - pieces_.data()].spec->identifier;
        return std::ranges::count(dependant.spec->dependencies, identifier) >
               std::ranges::count(dependant.inputs, identifier);
    }

    /// A field goes through its `custom` function, if it has one.
    [[nodiscard]] io::Install custom() const noexcept {
        return kind_ != nullptr ? io::custom_of(game_->target, *kind_, index_) : nullptr;
    }

    /// Does `step(live, undo)`, and brings computed fields up to date, as one operation.
    template <class F>
    [[nodiscard]] Result<void> edit(F step) const {
        const BoundBackend& target = game_->target;
        return target.functions->as_steps(target.backend, [&] {
            io::Document none;
            io::Patcher patcher{none, target.ids()};
            const io::Live live = {&target, &patcher, entity_, piece().component};
            io::Undo undo;
            Result<void> done = step(live, undo);
            if (done && piece().field != nullptr &&
                target.functions_for(*kind_).recompute != nullptr)
                done = io::recompute(live, *kind_, undo);
            if (done) undo.commit();
            return done;
        });
    }

    const Attachment* game_;
    Entity entity_;
    const SchemaIndex::Kind* kind_;
    std::vector<Piece> pieces_;
    std::size_t index_;
};

template <class F>
Result<void> with_subject(const Attachment& game, const Request& request, F act) {
    if (request.find("resource") != nullptr || request.find("share") != nullptr)
        return Single::of(game, request).and_then(act);
    return EditedPiece::of(game, request).and_then(act);
}

std::string_view why_not_write(const Attachment& game, const Piece& piece) noexcept {
    if (game.view.type_of(piece.component) == nullptr) return "it is transient";
    if (!game.target.can_put(piece.component)) return "this backend can't hold it";
    return piece.field != nullptr && piece.field->computed ? "it is computed; edit its inputs" : "";
}

Result<void> link(const Attachment& game, Entity child, Entity parent) {
    const auto set_parent = game.target.functions->set_parent;
    if (set_parent == nullptr) return bad_request({"this backend can't hold a hierarchy"});
    return set_parent(game.target.backend, child, parent, Tree::at_end);
}

std::size_t count_descendants(const View& view, Entity root) {
    std::size_t count = 0;
    for (std::vector<Entity> waiting = {root}; !waiting.empty();) {
        const std::vector<Entity> children = view.source.children(waiting.back());
        waiting.pop_back();
        waiting.insert(waiting.end(), children.begin(), children.end());
        count += children.size();
    }
    return count;
}

} // namespace

std::string_view why_not_set(const Attachment& game, const Piece& piece) noexcept {
    return piece.present ? why_not_write(game, piece) : "it is absent";
}

std::string_view why_not_add(const Attachment& game, const Piece& piece) noexcept {
    if (piece.present) return "it is there already";
    if (const std::string_view cause = why_not_write(game, piece); !cause.empty()) return cause;
    if (piece.field != nullptr && piece.field->lazy) return "it is lazy, so the game makes it";
    if (piece.field == nullptr && game.target.functions->fixed_kinds)
        return "on this backend, an entity has only its kind's fields";
    return game.view.type_of(piece.component)->construct == nullptr ? no_default : "";
}

std::string_view why_not_erase(const Attachment& game, const Piece& piece) noexcept {
    if (const std::string_view cause = why_not_set(game, piece); !cause.empty()) return cause;
    const bool required = piece.field != nullptr && !piece.field->optional && !piece.field->lazy;
    return required ? "the kind requires it" : "";
}

Result<void> set_value(const Attachment& game, const Request& request) {
    return with_subject(game, request, [&](const auto& subject) { return subject.set(request); });
}

Result<void> add_value(const Attachment& game, const Request& request) {
    return with_subject(game, request, [](const auto& subject) { return subject.add(); });
}

Result<void> erase_value(const Attachment& game, const Request& request) {
    return with_subject(game, request, [](const auto& subject) { return subject.erase(); });
}

Result<Entity> spawn_entity(const Attachment& game, const Request& request) {
    const BoundBackend& target = game.target;
    if (const auto kind = game.kind(request.text("kind")); !kind) return kind.error();
    const Result<Entity> parent = game.entity_or_null(request.text("parent"));
    if (!parent) return parent.error();
    io::Notes notes{request.document.name};
    io::Decoder decoder{request.document, {}, {}, target.ids()};
    decoder.notes = &notes;
    const io::Layer layer = {&request.document.root, 0};
    io::StagedEntity staged;
    if (!io::read_staged(target, decoder, {&layer, 1}, staged)) return decoder.error();
    if (const LoadNote* loss = notes.first_loss()) return bad_request({loss->message});

    Entity made;
    const Result<void> done = target.functions->as_steps(target.backend, [&] {
        return target.reserve(staged.kind).and_then([&](Entity entity) {
            Guard abandon{[&] { target.functions->abandon(target.backend, entity); }};
            Result<void> placed = io::place_staged(target, staged, made = entity);
            if (placed && *parent) placed = link(game, entity, *parent);
            if (placed) abandon.dismiss();
            return placed;
        });
    });
    return done.transform([&] { return made; });
}

Result<std::size_t> destroy_entity(const Attachment& game, const Request& request) {
    const Result<Entity> entity = game.entity(request.text("entity"));
    if (!entity) return entity.error();
    if (const io::Node* alone = request.find("alone"); alone != nullptr && alone->bits != 0) {
        if (const std::size_t count = count_descendants(game.view, *entity); count != 0)
            return count;
    }
    return game.target.functions->remove(game.target.backend, *entity).transform([] {
        return std::size_t{0};
    });
}

Result<void> change_parent(const Attachment& game, const Request& request) {
    return game.entity(request.text("entity")).and_then([&](Entity child) {
        return game.entity_or_null(request.text("parent")).and_then([&](Entity parent) {
            return link(game, child, parent);
        });
    });
}

} // namespace ontic::detail::inspection

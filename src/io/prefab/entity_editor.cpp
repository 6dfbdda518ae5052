#include "entity_editor.hpp"

#include "io/document/stable_sort.hpp"

#include <algorithm>

namespace ontic::detail::io {

EntityEditor::EntityEditor(const BoundBackend& target, Entity entity, StagedEntity before,
                           StagedEntity after, Patcher& patcher)
    : target_(&target), patcher_(&patcher), entity_(entity), before_(std::move(before)),
      after_(std::move(after)), olds_(pieces_of(before_)), news_(pieces_of(after_)) {
    for (const Piece& piece : news_) {
        const auto found = std::ranges::find(olds_, piece.component, &Piece::component);
        const Piece* old = found != olds_.end() ? &*found : nullptr;
        if (old != nullptr && !piece.compared) {
            inputs_differ_ = inputs_differ_ || (piece.computed && old->compared);
            continue;
        }
        if (old != nullptr && patcher.same(live(piece.component).type(), old->value, piece.value))
            continue;
        inputs_differ_ = inputs_differ_ || !piece.computed;
        (piece.computed && piece.compared ? stated_ : changes_).push_back({old, &piece});
    }
    for (auto old = olds_.rbegin(); old != olds_.rend(); ++old) {
        if (std::ranges::count(news_, old->component, &Piece::component) != 0) continue;
        erased_.push_back(old->component);
        inputs_differ_ = inputs_differ_ || !old->computed;
    }
    differs_ = inputs_differ_ || !changes_.empty() || !stated_.empty() || !erased_.empty();
}

/// In an order in which they can be added.
std::vector<EntityEditor::Piece> EntityEditor::pieces_of(StagedEntity& staged) const {
    std::vector<Piece> pieces;
    for (std::size_t i = 0; i != staged.given.size(); ++i) {
        const SchemaIndex::Field& field = staged.kind->fields[i];
        const std::size_t component = staged.kind->components[i];
        void* value = field.lazy ? nullptr : field.value(staged.value.get());
        if (value == nullptr || std::ranges::count(staged.without, component) != 0 ||
            std::ranges::count(staged.extras, component, &StagedEntity::Extra::component) != 0)
            continue;
        pieces.push_back({component, value, custom_of(*target_, *staged.kind, i),
                          field.part.type != nullptr && (!field.computed || staged.given[i] != 0),
                          field.computed});
    }
    for (const StagedEntity::Extra& extra : staged.extras)
        pieces.push_back({extra.component, extra.value.get(), nullptr, true});
    stable_sort_by(pieces, [&](const Piece& piece) {
        return target_->schema->components[piece.component].rank;
    });
    // A tag has no bytes, so any address will do.
    for (const std::size_t tag :
         staged.kind != nullptr ? std::span{staged.kind->tags} : std::span<const std::size_t>{})
        pieces.push_back({tag, &staged, nullptr, false});
    return pieces;
}

Result<void> EntityEditor::apply(std::span<const ComponentEdit> changes, Undo& undo) const {
    for (const ComponentEdit& next : changes) {
        const Piece& after = *next.after;
        const Live piece = live(after.component);
        if (!target_->alive(entity_) ||
            (after.custom == nullptr && !target_->can_put(after.component)))
            continue;
        Result<void> done;
        if (!piece.present()) {
            done = piece.remember(undo).and_then(
                [&](const Node*) { return piece.put(after.value, after.custom); });
        } else if (after.compared && piece.writable()) {
            const auto edit = [&](void* value, Reversal& reversal) {
                return patcher_->patch(piece.type(),
                                       next.before != nullptr ? next.before->value : value,
                                       after.value, value, reversal);
            };
            done = change(piece, edit, after.custom, undo);
        }
        if (!done) return done;
    }
    return {};
}

bool EntityEditor::erases_for_good() const {
    return std::ranges::any_of(erased_, [&](std::size_t component) {
        return live(component).described().kept() && !live(component).copies_whole();
    });
}

Result<void> EntityEditor::begin(Undo& undo) { return apply(changes_, undo); }

Result<void> EntityEditor::finish(Undo& undo) {
    Result<void> done;
    for (const std::size_t component : erased_) {
        if (done) done = erase(live(component), undo);
    }
    if (done && inputs_differ_ && after_.kind != nullptr &&
        target_->functions_for(*after_.kind).recompute != nullptr)
        done = recompute(live(0), *after_.kind, undo);
    return done ? apply(stated_, undo) : done;
}

} // namespace ontic::detail::io

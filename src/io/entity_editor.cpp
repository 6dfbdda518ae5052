#include "entity_editor.hpp"

#include "live.hpp"
#include "stable_sort.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

/// One component of a draft.
struct Piece {
    std::size_t component;
    void* value;
    Put put;
    bool compared; ///< The file gives it, or could.
    bool computed = false;
};

/// In an order in which they can be added.
std::vector<Piece> pieces_of(const Target& target, Draft& draft) {
    std::vector<Piece> pieces;
    const auto writing = target.writing->components;
    for (std::size_t i = 0; i != draft.given.size(); ++i) {
        const FieldType& field = draft.kind->type->fields[i];
        const std::size_t component = draft.kind->components[i];
        void* value = field.lazy ? nullptr : field.value(draft.value.get());
        if (value == nullptr || std::ranges::count(draft.without, component) != 0 ||
            std::ranges::count(draft.extras, component, &Draft::Extra::component) != 0)
            continue;
        pieces.push_back({component, value, target.writing_of(draft.kind).fields[i],
                          field.part.type != nullptr && (!field.computed || draft.given[i] != 0),
                          field.computed});
    }
    for (const Draft::Extra& extra : draft.extras)
        pieces.push_back({extra.component, extra.value.get(), writing[extra.component].put, true});
    stable_sort_by(pieces, [&](const Piece& piece) {
        return target.catalog->components[piece.component].rank;
    });
    // A tag has no bytes, so any address will do.
    for (const std::size_t tag :
         draft.kind != nullptr ? std::span{draft.kind->tags} : std::span<const std::size_t>{})
        pieces.push_back({tag, &draft, writing[tag].put, false});
    return pieces;
}

/// Without `before`, the whole value is new.
Result<void> change(const Live& live, const Piece* before, const Piece& after, Undo& undo) {
    const Result<const Node*> recorded = live.remember(undo);
    if (!recorded) return recorded.error();
    if (!live.target->alive(live.entity) || after.put == nullptr) return {};
    if (*recorded == nullptr || before == nullptr)
        return after.put(live.target->backend, live.entity, after.value);
    Box value;
    if (Result<void> taken = live.take(**recorded, value); !taken) return taken;
    // If it was moved out, it goes back either way, with what a `custom` function has left of it.
    Guard give_back{[&] {
        if (!live.moves_out()) return;
        static_cast<void>(catch_all(
            [&] { return live.writing().put(live.target->backend, live.entity, value.get()); }));
    }};
    Result<void> done = live.patcher->patch(live.type(), before->value, after.value, value.get());
    if (done) done = after.put(live.target->backend, live.entity, value.get());
    if (done) give_back.dismiss();
    return done;
}

} // namespace

Result<bool> edit_entity(const Target& target, Entity entity, Draft& before, Draft& after,
                         Patcher& patcher, Undo& undo) {
    const std::vector<Piece> olds = pieces_of(target, before);
    const std::vector<Piece> news = pieces_of(target, after);
    const auto live = [&](const Piece& piece) {
        return Live{&target, &patcher, entity, piece.component};
    };
    const auto old_of = [&](const Piece& piece) {
        const auto found = std::ranges::find(olds, piece.component, &Piece::component);
        return found != olds.end() ? &*found : nullptr;
    };
    std::vector<const Piece*>
        stated; // computed values that the edit gives, which have the last word
    bool differs = false;
    bool inputs_differ = false;
    for (const Piece& piece : news) {
        const Piece* old = old_of(piece);
        if (old != nullptr && !piece.compared) {
            inputs_differ = inputs_differ || (piece.computed && old->compared);
            continue;
        }
        if (old != nullptr && patcher.same(live(piece).type(), old->value, piece.value)) continue;
        differs = true;
        inputs_differ = inputs_differ || !piece.computed;
        if (piece.computed && piece.compared) {
            stated.push_back(&piece);
        } else if (const Result<void> done = change(live(piece), old, piece, undo); !done) {
            return done.error();
        }
    }
    Result<void> done;
    for (auto old = olds.rbegin(); done && old != olds.rend(); ++old) {
        if (std::ranges::count(news, old->component, &Piece::component) != 0) continue;
        done = erase(live(*old), undo);
        differs = true;
        inputs_differ = inputs_differ || !old->computed;
    }
    if (done && inputs_differ && after.kind != nullptr &&
        target.writing_of(after.kind).recompute != nullptr)
        done = recompute({&target, &patcher, entity, 0}, *after.kind, undo);
    for (const Piece* piece : stated) {
        if (done) done = change(live(*piece), old_of(*piece), *piece, undo);
    }
    return done.transform([&] { return differs || inputs_differ; });
}

} // namespace ontic::detail::io

#include "live.hpp"

namespace ontic::detail::io {

Result<void> Live::take(const Node& recorded, Box& box) const {
    if (!moves_out()) return copy(recorded, box);
    // Sound: the backend is not const, and neither is what it stores.
    box = Box::moved_from(type(), const_cast<void*>(reading().find(target->backend, entity)));
    return {};
}

Result<void> Live::copy(const Node& recorded, Box& box) const {
    if (!present() || !type().plain) return patcher->restore(type(), recorded, box);
    look([&](const void* value) { box = Box::copy_of(type(), value); });
    return {};
}

Result<const Node*> Live::remember(Undo& undo) const {
    if (!present()) {
        if (writing().erase != nullptr)
            undo.add([*this] { writing().erase(target->backend, entity); });
        return nullptr;
    }
    if (writing().put == nullptr) return nullptr;
    Result<const Node*> recorded = nullptr;
    const auto kept = std::make_shared<Box>();
    look([&](const void* value) {
        recorded = patcher->record(type(), value);
        if (type().plain) *kept = Box::copy_of(type(), value);
    });
    if (recorded) undo.add([*this, node = *recorded, kept] { put_back(*node, *kept); });
    return recorded;
}

bool Live::is_as(const Node& recorded) const {
    Result<const Node*> now = nullptr;
    if (present()) look([&](const void* value) { now = patcher->record(type(), value); });
    return now && *now != nullptr && identical(**now, recorded);
}

void Live::put_back(const Node& recorded, Box& box) const {
    if (!target->alive(entity) || (!box && is_as(recorded))) return;
    if (box || (take(recorded, box) && patcher->revert(type(), recorded, box.get())))
        writing().put(target->backend, entity, box.get());
}

Result<void> erase(const Live& live, Undo& undo) {
    if (!live.present()) return {};
    return live.remember(undo).and_then(
        [&](const Node*) { return live.writing().erase(live.target->backend, live.entity); });
}

Result<void> recompute(Live live, const Catalog::Kind& kind, Undo& undo) {
    for (std::size_t i = 0; i != kind.components.size(); ++i) {
        live.component = kind.components[i];
        if (!kind.type->fields[i].computed) continue;
        if (const Result<const Node*> recorded = live.remember(undo); !recorded)
            return recorded.error();
    }
    const Result<void> done =
        live.target->writing_of(&kind).recompute(live.target->backend, live.entity);
    // The game may have taken an input away, or the entity.
    const bool lacks = !done && (done.error().code() == ErrorCode::missing_component ||
                                 done.error().code() == ErrorCode::dead_entity);
    return lacks ? Result<void>{} : done;
}

} // namespace ontic::detail::io

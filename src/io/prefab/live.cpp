#include "live.hpp"

namespace ontic::detail::io {

namespace {

/// Changes the value itself, which is out of the backend meanwhile.
Result<void> change_own(const Live& live, const Node& recorded, const Edit& edit, Install custom,
                        Undo& undo) {
    const Type& type = live.type();
    ValueBuffer replica;
    if (custom != nullptr) {
        if (Result<void> made = live.patcher->restore(type, recorded, replica); !made) return made;
    }
    const auto value = std::make_shared<ValueBuffer>();
    const auto reversal = std::make_shared<Reversal>();
    undo.add([live, value, reversal] {
        if (void* stored = *value ? nullptr : live.own_value())
            *value = ValueBuffer::moved_from(live.type(), stored);
        if (!*value || !live.target->alive(live.entity)) return;
        reversal->run(value->get());
        live.put(value->get());
    });
    *value = ValueBuffer::moved_from(type, live.own_value());
    if (custom != nullptr) type.assign(live.own_value(), replica.get());
    Result<void> done = edit(value->get(), *reversal);
    // A `custom` function may look at the old value, and may consume the new one and then refuse
    // it. So it is first shown replicas of both.
    if (done && custom != nullptr) {
        done = live.patcher->record(type, value->get()).and_then([&](const Node* edited) {
            return live.patcher->restore(type, *edited, replica);
        });
        if (done) done = live.put(replica.get(), custom);
    }
    if (done && live.target->alive(live.entity)) done = live.put(value->get(), custom);
    if (done) *value = {};
    return done;
}

} // namespace

Install custom_of(const BoundBackend& target, const SchemaIndex::Kind& kind,
                  std::size_t field) noexcept {
    const std::span<const Install> all = target.functions_for(kind).custom;
    return field < all.size() ? all[field] : nullptr;
}

void* Live::own_value() const {
    // Only a backend with pools stores one share for many entities.
    const bool pooled = described().type->info->share && target->functions->archetypes != nullptr;
    if (pooled || !has_address() || !present()) return nullptr;
    // Sound: the backend is not const, and neither is what it stores.
    return const_cast<void*>(target->find(entity, component));
}

bool Live::copies_whole() const {
    return type().copy != nullptr || !has_address() || !patcher->has_transients(type());
}

Result<void> Live::copy(const Node& recorded, ValueBuffer& box) const {
    if (present() && !has_address()) {
        // Sound: it is a copy that was made for this visit.
        look([&](const void* value) {
            box = ValueBuffer::moved_from(type(), const_cast<void*>(value));
        });
    } else if (present() && type().copy != nullptr) {
        look([&](const void* value) { box = ValueBuffer::copy_of(type(), value); });
    }
    return box ? Result<void>{} : patcher->restore(type(), recorded, box);
}

Result<const Node*> Live::remember(Undo& undo, bool with_copy) const {
    if (!present()) {
        undo.add([*this] { target->erase(entity, component); });
        return nullptr;
    }
    if (!writable()) return nullptr;
    Result<const Node*> recorded = nullptr;
    look([&](const void* value) { recorded = patcher->record(type(), value); });
    if (!recorded || *recorded == nullptr) return recorded;
    const auto kept = std::make_shared<ValueBuffer>();
    if (with_copy && (type().copy != nullptr || !has_address())) {
        if (const Result<void> copied = copy(**recorded, *kept); !copied) return copied.error();
    }
    undo.add([*this, node = *recorded, kept] { put_back(*node, *kept); });
    return recorded;
}

bool Live::is_as(const Node& recorded) const {
    Result<const Node*> now = nullptr;
    if (present()) look([&](const void* value) { now = patcher->record(type(), value); });
    return now && *now != nullptr && identical(**now, recorded);
}

void Live::put_back(const Node& recorded, ValueBuffer& box) const {
    if (!target->alive(entity) || (!box && is_as(recorded))) return;
    if (!box) {
        void* const stored = own_value();
        if (stored != nullptr) box = ValueBuffer::moved_from(type(), stored);
        if (!(stored != nullptr ? patcher->revert(type(), recorded, box.get())
                                : patcher->restore(type(), recorded, box)))
            return;
    }
    put(box.get());
}

Result<void> change(const Live& live, const Edit& edit, Install custom, Undo& undo) {
    const bool in_place = !live.type().plain && live.own_value() != nullptr &&
                          !(custom != nullptr && live.copies_whole());
    if (!in_place && !live.copies_whole()) {
        return Error::join(ErrorCode::unsupported,
                           {"an edit would reset the transient members of the share ",
                            live.described().name, "; give it a copy constructor"});
    }
    const Result<const Node*> recorded = live.remember(undo, !in_place);
    if (!recorded) return recorded.error();
    if (*recorded == nullptr) return {};
    if (in_place) return change_own(live, **recorded, edit, custom, undo);
    ValueBuffer value;
    Reversal unused;
    Result<void> done = live.copy(**recorded, value);
    if (done) done = edit(value.get(), unused);
    return done ? live.put(value.get(), custom) : done;
}

Result<void> erase(const Live& live, Undo& undo) {
    if (!live.present()) return {};
    return live.remember(undo).and_then(
        [&](const Node*) { return live.target->erase(live.entity, live.component); });
}

Result<void> recompute(Live live, const SchemaIndex::Kind& kind, Undo& undo) {
    for (std::size_t i = 0; i != kind.components.size(); ++i) {
        live.component = kind.components[i];
        if (!kind.fields[i].computed) continue;
        if (const Result<const Node*> recorded = live.remember(undo); !recorded)
            return recorded.error();
    }
    const Result<void> done =
        live.target->functions_for(kind).recompute(live.target->backend, live.entity);
    // The game may have taken an input away, or the entity.
    const bool lacks = !done && (done.error().code() == ErrorCode::missing_component ||
                                 done.error().code() == ErrorCode::dead_entity);
    return lacks ? Result<void>{} : done;
}

} // namespace ontic::detail::io

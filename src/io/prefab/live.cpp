#include "live.hpp"

namespace ontic::detail::io {

namespace {

/// Changes the value itself, which is out of the backend meanwhile.
Result<void> change_own(const Live& live, const Node& recorded, const Edit& edit, Put put,
                        bool custom, Undo& undo) {
    const Type& type = live.type();
    ValueBuffer replica;
    if (custom) {
        if (Result<void> made = live.patcher->restore(type, recorded, replica); !made) return made;
    }
    const auto value = std::make_shared<ValueBuffer>();
    const auto reversal = std::make_shared<Reversal>();
    undo.add([live, value, reversal] {
        if (void* stored = *value ? nullptr : live.own_value())
            *value = ValueBuffer::moved_from(live.type(), stored);
        if (!*value || !live.target->alive(live.entity)) return;
        reversal->run(value->get());
        live.writing().put(live.target->backend, live.entity, value->get());
    });
    *value = ValueBuffer::moved_from(type, live.own_value());
    if (custom) type.assign(live.own_value(), replica.get());
    Result<void> done = edit(value->get(), *reversal);
    // A `custom` function may look at the old value, and may consume the new one and then refuse
    // it. So it is first shown replicas of both.
    if (done && custom) {
        done = live.patcher->record(type, value->get()).and_then([&](const Node* edited) {
            return live.patcher->restore(type, *edited, replica);
        });
        if (done) done = put(live.target->backend, live.entity, replica.get());
    }
    if (done && live.target->alive(live.entity))
        done = put(live.target->backend, live.entity, value->get());
    if (done) *value = {};
    return done;
}

} // namespace

void* Live::own_value() const {
    // Only a backend with pools stores one share for many entities.
    const bool pooled = described().type->share && target->reading().place_of != nullptr;
    if (pooled || reading().find == nullptr || !present()) return nullptr;
    // Sound: the backend is not const, and neither is what it stores.
    return const_cast<void*>(reading().find(target->backend, entity));
}

bool Live::copies_whole() const {
    return type().copy != nullptr || reading().find == nullptr || !patcher->has_transients(type());
}

Result<void> Live::copy(const Node& recorded, ValueBuffer& box) const {
    if (present() && reading().find == nullptr) {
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
        if (writing().erase != nullptr)
            undo.add([*this] { writing().erase(target->backend, entity); });
        return nullptr;
    }
    if (writing().put == nullptr) return nullptr;
    Result<const Node*> recorded = nullptr;
    look([&](const void* value) { recorded = patcher->record(type(), value); });
    if (!recorded || *recorded == nullptr) return recorded;
    const auto kept = std::make_shared<ValueBuffer>();
    if (with_copy && (type().copy != nullptr || reading().find == nullptr)) {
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
    writing().put(target->backend, entity, box.get());
}

Result<void> change(const Live& live, const Edit& edit, Put put, bool custom, Undo& undo) {
    const bool in_place =
        !live.type().plain && live.own_value() != nullptr && !(custom && live.copies_whole());
    if (!in_place && !live.copies_whole()) {
        return Error::join(ErrorCode::unsupported,
                           {"an edit would reset the transient members of the share ",
                            live.described().name, "; give it a copy constructor"});
    }
    const Result<const Node*> recorded = live.remember(undo, !in_place);
    if (!recorded) return recorded.error();
    if (*recorded == nullptr) return {};
    if (in_place) return change_own(live, **recorded, edit, put, custom, undo);
    ValueBuffer value;
    Reversal unused;
    Result<void> done = live.copy(**recorded, value);
    if (done) done = edit(value.get(), unused);
    return done ? put(live.target->backend, live.entity, value.get()) : done;
}

Result<void> erase(const Live& live, Undo& undo) {
    if (!live.present()) return {};
    return live.remember(undo).and_then(
        [&](const Node*) { return live.writing().erase(live.target->backend, live.entity); });
}

Result<void> recompute(Live live, const SchemaIndex::Kind& kind, Undo& undo) {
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

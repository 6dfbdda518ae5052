#include "patcher.hpp"

#include "type/compare.hpp"
#include "type/visit.hpp"

#include <ontic/core/detail/guard.hpp>

namespace ontic::detail::io {

namespace {

/// Whether a value is all that a save says of it.
bool is_simple(TypeRef type) noexcept {
    return type == nullptr || type().sort == TypeSort::number ||
           type().sort == TypeSort::enumeration || type().sort == TypeSort::reference ||
           type().sort == TypeSort::text;
}

Result<void> replace(const Type& type, void* after, void* live, Reversal& reversal) {
    if (type.assign == nullptr)
        return Error{ErrorCode::unsupported,
                     "it has to be replaced whole, and its type can't be moved"};
    const auto old = std::make_shared<ValueBuffer>();
    reversal.add([&type, old](void* value) {
        if (*old) type.assign(value, old->get());
    });
    *old = ValueBuffer::moved_from(type, live);
    type.assign(live, after);
    return {};
}

} // namespace

bool Patcher::same(const Type& type, const void* a, const void* b) const {
    const auto objects = [&](const Type& of, const void* x, const void* y) -> std::optional<bool> {
        if (x == y || reverting_) return x == y;
        const FileObject* const first = file_object ? file_object(x, of) : nullptr;
        const FileObject* const second = file_object ? file_object(y, of) : nullptr;
        if (first == nullptr && second == nullptr) return std::nullopt;
        return same_by_name && first != nullptr && second != nullptr && first->key == second->key;
    };
    return saved_alike(type, a, b, decoder_.ids, objects);
}

bool Patcher::has_transients(const Type& type) {
    if (const auto known = transients_.find(&type); known != transients_.end())
        return known->second;
    return transients_[&type] = reaches(type, &Type::has_transients);
}

Result<void> Patcher::patch(const Type& type, void* before, void* after, void* live,
                            Reversal& reversal) {
    if (same(type, before, after)) return {};
    Result<void> done;
    switch (decoder_.ids.sort_of(type)) {
    case TypeSort::record:
    case TypeSort::tuple:
        for (const TypeMember& part : type.parts) {
            const auto in = [&part](void* whole) { return part.in(whole); };
            if (done) done = patch_inside(part.type(), in, before, after, live, reversal);
        }
        return done;
    case TypeSort::array:
        for (std::size_t i = 0; done && i != type.length; ++i) {
            const auto in = [at = i * type.element().size()](void* array) -> void* {
                return static_cast<std::byte*>(array) + at;
            };
            done = patch_inside(type.element(), in, before, after, live, reversal);
        }
        return done;
    case TypeSort::optional:
        return patch_optional(type, before, after, live, reversal);
    case TypeSort::variant:
        if (const std::size_t index = type.chosen(after); index == type.chosen(live)) {
            const auto in = [&type, index](void* variant) {
                return type.chosen(variant) == index ? type.parts[index].in(variant) : nullptr;
            };
            return patch_inside(type.parts[index].type(), in, before, after, live, reversal);
        }
        break;
    case TypeSort::collection:
    case TypeSort::map:
        if (!is_simple(type.element) || !is_simple(type.key))
            return patch_items(type, before, after, live, reversal);
        break;
    case TypeSort::stand_in:
        return patch_stand_in(type, before, after, live, reversal);
    default:
        break;
    }
    return replace(type, after, live, reversal);
}

Result<void> Patcher::patch_inside(const Type& part, const Locator& in, void* before, void* after,
                                   void* live, Reversal& reversal) {
    // If `before` lacks the part, all of that is new.
    void* const old = in(before) != nullptr ? in(before) : in(live);
    if (same(part, old, in(after))) return {};
    const auto inner = std::make_shared<Reversal>();
    reversal.add([in, inner](void* value) {
        if (void* found = in(value)) inner->run(found);
    });
    return patch(part, old, in(after), in(live), *inner);
}

Result<void> Patcher::patch_optional(const Type& type, void* before, void* after, void* live,
                                     Reversal& reversal) {
    const Type& element = type.element();
    if (type.held(after) == nullptr || type.held(live) == nullptr ||
        (type.indirect && !has_transients(element)))
        return replace(type, after, live, reversal);
    if (type.owner == nullptr)
        return patch_inside(element, type.held, before, after, live, reversal);
    if (reverting_ || (file_object && file_object(type.held(after), element) != nullptr))
        return replace(type, after, live, reversal);
    // Its only owners are this pointer and the record.
    if (element.copy == nullptr &&
        recorded_[recorded_.number_of(type, live)].owner.use_count() <= 2)
        return patch_inside(element, type.held, before, after, live, reversal);

    // What a shared_ptr holds may be another's too, so the edit goes to a copy.
    if (element.copy == nullptr)
        return Error::join(ErrorCode::unsupported,
                           {"an edit would reset the transient members of a ", element.naming.name,
                            " that several pointers share; give it a copy constructor"});
    const ValueBuffer copy = ValueBuffer::copy_of(element, type.held(live));
    Reversal unused;
    void* const old = type.held(type.held(before) != nullptr ? before : live);
    if (Result<void> done = patch(element, old, type.held(after), copy.get(), unused); !done)
        return done;
    type.insert(after, copy.get(), nullptr);
    return replace(type, after, live, reversal);
}

Result<void> Patcher::patch_stand_in(const Type& type, void* before, void* after, void* live,
                                     Reversal& reversal) {
    if (type.assign == nullptr) return replace(type, after, live, reversal);
    const ValueBuffer merged = ValueBuffer::stand_in_for(type, live);
    ValueBuffer made{type};
    Reversal unused;
    Result<void> done = patch(type.element(), ValueBuffer::stand_in_for(type, before).get(),
                              ValueBuffer::stand_in_for(type, after).get(), merged.get(), unused);
    if (done) done = type.from_stand_in(merged.get(), made.end());
    if (!done) return done;
    made.built();
    return replace(type, made.get(), live, reversal);
}

Result<const Node*> Patcher::record(const Type& type, const void* value) {
    Encoder encoder{records_, decoder_.ids};
    encoder.sharing = [&](const Type& pointer, const void* at) {
        return recorded_.number_of(pointer, at);
    };
    return encoder.encode(type, value).transform([&](const Node& node) {
        return records_.keep(node);
    });
}

Result<void> Patcher::restore(const Type& type, const Node& recorded, ValueBuffer& box) {
    const Layer layer = {&recorded, 0};
    return decoder_.make(type, box, {&layer, 1}) ? Result<void>{} : decoder_.error();
}

Result<void> Patcher::revert(const Type& type, const Node& recorded, void* value) {
    ValueBuffer wanted;
    Reversal unused;
    reverting_ = true;
    const Guard reverted{[&] { reverting_ = false; }};
    if (restore(type, recorded, wanted) && patch(type, value, wanted.get(), value, unused))
        return {};
    const Layer layer = {&recorded, 0};
    return decoder_.read(type, value, {&layer, 1}) ? Result<void>{} : decoder_.error();
}

} // namespace ontic::detail::io

#include "patcher.hpp"

namespace ontic::detail::io {

using Sort = ValueType::Sort;

bool Patcher::same(const ValueType& type, const void* a, const void* b) {
    scratch_.clear();
    Encoder encoder{scratch_};
    const Result<Node> first = encoder.encode(type, a);
    const Result<Node> second = encoder.encode(type, b);
    return first && second && identical(*first, *second);
}

Result<void> Patcher::patch(const ValueType& type, void* before, void* after, void* live) {
    if (same(type, before, after)) return {};
    const auto patch_part = [&](const Part& part) {
        return patch(part.type(), part.in(before), part.in(after), part.in(live));
    };
    Result<void> done;
    switch (type.sort) {
    case Sort::record:
    case Sort::tuple:
        for (const Part& part : type.parts) {
            if (done) done = patch_part(part);
        }
        return done;
    case Sort::array:
        for (std::size_t at = 0; done && at != type.length * type.element().size;
             at += type.element().size) {
            const auto element = [&](void* array) { return static_cast<std::byte*>(array) + at; };
            done = patch(type.element(), element(before), element(after), element(live));
        }
        return done;
    case Sort::optional:
        if (!type.indirect && type.held(before) != nullptr && type.held(after) != nullptr &&
            type.held(live) != nullptr)
            return patch(type.element(), type.held(before), type.held(after), type.held(live));
        break;
    case Sort::variant:
        if (type.chosen(before) == type.chosen(after) && type.chosen(after) == type.chosen(live))
            return patch_part(type.parts[type.chosen(live)]);
        break;
    default:
        break;
    }
    if (type.assign == nullptr)
        return Error{ErrorCode::unsupported,
                     "it has to be replaced whole, and its type can't be moved"};
    if (type.sort == Sort::stand_in) return patch_stand_in(type, before, after, live);
    type.assign(live, after);
    return {};
}

Result<void> Patcher::patch_stand_in(const ValueType& type, void* before, void* after, void* live) {
    const Box merged = Box::stand_in_for(type, live);
    Box made{type};
    Result<void> done = patch(type.element(), Box::stand_in_for(type, before).get(),
                              Box::stand_in_for(type, after).get(), merged.get());
    if (done) done = type.from_stand_in(merged.get(), made.end());
    if (!done) return done;
    made.built();
    type.assign(live, made.get());
    return {};
}

Result<const Node*> Patcher::record(const ValueType& type, const void* value) {
    return Encoder{records_}.encode(type, value).transform([&](const Node& node) {
        return records_.keep(node);
    });
}

Result<void> Patcher::restore(const ValueType& type, const Node& recorded, Box& box) {
    const Layer layer = {&recorded, 0};
    return decoder_.make(type, box, {&layer, 1}) ? Result<void>{} : decoder_.error();
}

Result<void> Patcher::revert(const ValueType& type, const Node& recorded, void* value) {
    Box wanted;
    if (restore(type, recorded, wanted) && patch(type, value, wanted.get(), value)) return {};
    const Layer layer = {&recorded, 0};
    return decoder_.read(type, value, {&layer, 1}) ? Result<void>{} : decoder_.error();
}

} // namespace ontic::detail::io

#include "shared_objects.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/mix.hpp>

namespace ontic::detail {

std::size_t SharedObjects::KeyHash::operator()(const Key& key) const noexcept {
    return static_cast<std::size_t>(mix(reinterpret_cast<std::uintptr_t>(key.address) ^ key.type));
}

bool SharedObjects::may_hold(const Type& type) {
    if (type.element == nullptr && type.parts.empty()) return false;
    if (const auto known = holders_.find(&type); known != holders_.end()) return known->second;
    const bool holds = reaches(type, [](const Type& inner) { return inner.owner != nullptr; });
    return holders_[&type] = holds;
}

void SharedObjects::for_each_pointer(const Type& type, const void* value,
                                     const PartVisitor& visit) {
    if (type.owner != nullptr) {
        // Sound: it only finds an address.
        if (type.held(const_cast<void*>(value)) != nullptr) visit(type, value);
    } else if (may_hold(type)) {
        visit_parts(type, value, [&](const Type& part, const void* inner) {
            for_each_pointer(part, inner, visit);
        });
    }
}

std::size_t SharedObjects::number_of(const Type& pointer, const void* value) {
    std::shared_ptr<void> owner = pointer.owner(value);
    const Type& type = pointer.element();
    const auto [entry, added] =
        numbers_.try_emplace({owner.get(), type.identity->signature}, objects_.size());
    if (added) {
        Guard unlisted{[this, at = entry] { numbers_.erase(at); }};
        objects_.push_back({std::move(owner), &type});
        unlisted.dismiss();
    }
    return entry->second;
}

void SharedObjects::count(const Type& type, const void* value) {
    if (!may_hold(type)) return;
    const PartVisitor add = [this](const Type& pointer, const void* at) {
        const std::size_t number = number_of(pointer, at);
        ++objects_[number].pointers;
    };
    std::size_t next = size();
    for_each_pointer(type, value, add);
    for (; next != size(); ++next)
        for_each_pointer(*objects_[next].type, objects_[next].owner.get(), add);
}

} // namespace ontic::detail

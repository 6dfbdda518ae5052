#include "shared_objects.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/mix.hpp>

#include <map>
#include <utility>

namespace ontic::detail {

std::size_t SharedObjects::KeyHash::operator()(const Key& key) const noexcept {
    return static_cast<std::size_t>(mix(reinterpret_cast<std::uintptr_t>(key.address) ^ key.type));
}

bool SharedObjects::may_hold(const Type& type) {
    if (type.element == nullptr && type.parts.empty() && type.members().empty()) return false;
    if (const auto known = holders_.find(&type); known != holders_.end()) return known->second;
    const bool holds =
        reaches(type, [](const Type& inner) { return inner.owner != nullptr; }, parts_);
    return holders_[&type] = holds;
}

void SharedObjects::for_each_pointer(const Type& type, const void* value,
                                     const PartVisitor& visit) {
    if (type.owner != nullptr) {
        // Sound: it only finds an address.
        if (type.held(const_cast<void*>(value)) != nullptr) visit(type, value);
    } else if (!may_hold(type)) {
        return;
    } else if (rank && type.keyed && type.unordered) {
        for_each_ranked(type, value, visit);
    } else {
        const auto go_on = [&](const Type& part, const void* inner) {
            for_each_pointer(part, inner, visit);
        };
        visit_parts(type, value, go_on, parts_);
    }
}

void SharedObjects::for_each_ranked(const Type& type, const void* value, const PartVisitor& visit) {
    const Type& first = type.sort == TypeSort::map ? type.key() : type.element();
    std::multimap<std::uint64_t, std::pair<const void*, const void*>> items;
    type.for_each(value, [&](const void* item, const void* mapped) {
        items.emplace(rank(first, item), std::pair{item, mapped});
    });
    for (const auto& [order, item] : items) {
        for_each_pointer(first, item.first, visit);
        if (item.second != nullptr) for_each_pointer(type.element(), item.second, visit);
    }
}

void SharedObjects::clear() noexcept {
    for (Object& object : objects_) object.owner.reset();
    objects_.clear();
    numbers_.clear();
    holders_.clear();
}

std::optional<std::size_t> SharedObjects::find(const Type& pointer, const void* value) const {
    // Sound: it only finds an address.
    return find(pointer.held(const_cast<void*>(value)), pointer.element().identity->signature);
}

std::optional<std::size_t> SharedObjects::find(const void* object, std::uint64_t signature) const {
    const auto found = numbers_.find({object, signature});
    return found != numbers_.end() ? std::optional{found->second} : std::nullopt;
}

std::size_t SharedObjects::number_of(const Type& pointer, const void* value) {
    return add(pointer.owner(value), pointer.element());
}

std::size_t SharedObjects::add(std::shared_ptr<void> owner, const Type& type) {
    const auto [entry, added] =
        numbers_.try_emplace({owner.get(), type.identity->signature}, objects_.size());
    if (added) {
        Guard unlisted{[this, at = entry] { numbers_.erase(at); }};
        objects_.push_back({std::move(owner), &type});
        unlisted.dismiss();
    }
    return entry->second;
}

void SharedObjects::count(const Type& type, const void* value, std::size_t times) {
    if (!may_hold(type)) return;
    const PartVisitor note = [this, &times](const Type& pointer, const void* at) {
        const std::size_t number = number_of(pointer, at);
        objects_[number].pointers += times;
        objects_[number].writable = objects_[number].writable || !pointer.constant;
    };
    std::size_t next = size();
    for_each_pointer(type, value, note);
    for (times = 1; next != size(); ++next)
        for_each_pointer(*objects_[next].type, objects_[next].owner.get(), note);
}

} // namespace ontic::detail

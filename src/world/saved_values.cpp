#include "saved_values.hpp"

#include <algorithm>

namespace ontic::detail {

namespace {

using Node = ValueSet::Node;

LooseValue make_copy(const Lifetime& lifetime, const void* value,
                     std::pmr::memory_resource* memory) {
    const auto copy = [&](void* place) { lifetime.copy(place, value); };
    return {&ValueSet::make_node(lifetime, copy, memory), {memory}};
}

Node* counterpart(const Node& saved, const ValueSet& set) noexcept {
    return set.find(*saved.type, saved.owner);
}

bool ends_with(const ValueSet& set, const SavedValues& saved) noexcept {
    const Node* node = set.newest();
    for (std::size_t i = saved.size(); i != 0; node = node->older) {
        if (node != counterpart(saved[--i], set)) return false;
    }
    return true;
}

} // namespace

void SavedValues::push(const Lifetime& lifetime, const void* value, OwnerId owner) {
    if (size_ == values_.size()) values_.emplace_back();
    LooseValue& place = values_[size_];
    const bool same_type = place && place->lifetime == &lifetime;
    if (same_type && lifetime.plain) {
        lifetime.copy(place->value, value);
    } else if (same_type && lifetime.copy_assign != nullptr) {
        lifetime.copy_assign(place->value, value);
    } else {
        place = make_copy(lifetime, value, values_.get_allocator().resource());
    }
    place->owner = owner;
    ++size_;
}

void StagedValues::stage(const SavedValues& saved, ValueSet& set) {
    copies_.resize(saved.size());
    std::size_t added = 0;
    for (std::size_t i = 0; i != saved.size(); ++i) {
        const Lifetime& lifetime = *saved[i].lifetime;
        const bool exists = counterpart(saved[i], set) != nullptr;
        if (!exists) ++added;
        if (!exists || !lifetime.plain)
            copies_[i] = make_copy(lifetime, saved[i].value, copies_.get_allocator().resource());
    }
    set.reserve(added);
}

void StagedValues::commit(const SavedValues& saved, ValueSet& set) noexcept {
    for (std::size_t i = 0; i != saved.size(); ++i) {
        const Lifetime& lifetime = *saved[i].lifetime;
        Node* current = counterpart(saved[i], set);
        if (!copies_[i]) {
            lifetime.copy(current->value, saved[i].value);
        } else if (current != nullptr && lifetime.nothrow_assign) {
            lifetime.assign(current->value, copies_[i]->value);
        } else {
            set.adopt(*copies_[i].release(), *lifetime.identity, saved[i].owner);
        }
    }
    clear();
}

void keep_only(const SavedValues& saved, ValueSet& set) noexcept {
    if (saved.size() == 0) return set.clear();
    if (!ends_with(set, saved)) {
        for (std::size_t i = 0; i != saved.size(); ++i)
            set.make_newest(*counterpart(saved[i], set));
    }
    const Node& oldest_kept = *counterpart(saved[0], set);
    while (oldest_kept.older != nullptr) set.erase(*oldest_kept.older);
}

} // namespace ontic::detail

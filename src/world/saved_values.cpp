#include "saved_values.hpp"

#include "headed_block.hpp"

#include <ontic/core/detail/guard.hpp>

#include <algorithm>

namespace ontic::detail {

namespace {

using Node = ValueSet::Node;

using NodeBlock = HeadedBlock<Node>;

void destroy_copy(Node* node, std::pmr::polymorphic_allocator<> allocator) noexcept {
    const Copier& copier = *node->copier;
    if (!copier.plain) copier.destroy(node->value);
    const NodeBlock block{copier};
    allocator.deallocate_bytes(node, block.bytes, block.alignment);
}

/// `destroy` is `destroy_copy`, of the library that took the snapshot.
LooseValue make_copy(const Copier& copier, const void* value, decltype(Node::destroy) destroy,
                     std::pmr::memory_resource* memory) {
    const NodeBlock block{copier};
    auto* bytes = static_cast<std::byte*>(memory->allocate(block.bytes, block.alignment));
    Guard unused{[&] { memory->deallocate(bytes, block.bytes, block.alignment); }};
    copier.copy(bytes + block.offset, value);
    unused.dismiss();
    Node* node = ::new (bytes) Node;
    node->destroy = destroy;
    node->value = bytes + block.offset;
    node->type = copier.type;
    node->copier = &copier;
    return {node, {memory}};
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

void SavedValues::push(const Copier& copier, const void* value, OwnerId owner) {
    if (size_ == values_.size()) values_.emplace_back();
    LooseValue& place = values_[size_];
    const bool same_type = place && place->copier == &copier;
    if (same_type && copier.plain) {
        copier.copy(place->value, value);
    } else if (same_type && copier.assign != nullptr) {
        copier.assign(place->value, value);
    } else {
        place = make_copy(copier, value, &destroy_copy, values_.get_allocator().resource());
    }
    place->owner = owner;
    ++size_;
}

void StagedValues::stage(const SavedValues& saved, ValueSet& set) {
    copies_.resize(saved.size());
    std::size_t added = 0;
    for (std::size_t i = 0; i != saved.size(); ++i) {
        const Copier& copier = *saved[i].copier;
        const bool exists = counterpart(saved[i], set) != nullptr;
        if (!exists) ++added;
        if (!exists || !copier.plain)
            copies_[i] = make_copy(copier, saved[i].value, saved[i].destroy,
                                   copies_.get_allocator().resource());
    }
    set.reserve(added);
}

void StagedValues::commit(const SavedValues& saved, ValueSet& set) noexcept {
    for (std::size_t i = 0; i != saved.size(); ++i) {
        const Copier& copier = *saved[i].copier;
        Node* current = counterpart(saved[i], set);
        if (!copies_[i]) {
            copier.copy(current->value, saved[i].value);
        } else if (current != nullptr && copier.overwrite != nullptr) {
            copier.overwrite(current->value, copies_[i]->value);
        } else {
            set.adopt(*copies_[i].release(), *copier.type, saved[i].owner);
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

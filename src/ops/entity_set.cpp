#include "entity_set.hpp"

#include <ontic/core/detail/mix.hpp>

namespace ontic::detail {

void EntitySet::unindex_from(std::size_t place) noexcept {
    for (; indexed_ > place; --indexed_) {
        const Entity& entity = entities_[indexed_ - 1];
        index_.erase(mix(entity.bits()), &entity);
    }
}

void EntitySet::add(Entity entity) {
    if (entities_.size() == entities_.capacity()) unindex_from(0); // they are about to move
    entities_.push_back(entity);
}

std::size_t EntitySet::place_of(Entity entity) {
    for (; indexed_ != entities_.size(); ++indexed_) {
        Entity& next = entities_[indexed_];
        if (HashTable::Entry* repeated = index_.find(mix(next.bits()))) {
            repeated->value = &next;
        } else {
            index_.insert(mix(next.bits()), nullptr, &next);
        }
    }
    const HashTable::Entry* found = index_.find(mix(entity.bits()));
    return found != nullptr
               ? static_cast<std::size_t>(static_cast<Entity*>(found->value) - entities_.data())
               : absent;
}

void EntitySet::truncate(std::size_t count) noexcept {
    unindex_from(count);
    entities_.resize(count);
}

} // namespace ontic::detail

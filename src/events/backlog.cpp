#include "backlog.hpp"

#include <algorithm>
#include <new>
#include <utility>

// A block's position follows straight on the last record of the one before, so positions have no
// gaps.

namespace ontic::detail {

Backlog::~Backlog() {
    for (Block* block : {first_, spare_}) {
        while (block != nullptr)
            memory_->deallocate(std::exchange(block, block->next), sizeof(Block), alignof(Block));
    }
}

void Backlog::grow() {
    Block* block = spare_ != nullptr ? std::exchange(spare_, spare_->next)
                                     : ::new (memory_->allocate(sizeof(Block), alignof(Block)))
                                           Block;
    block->next = nullptr;
    block->position = back_position();
    (last_ != nullptr ? last_->next : first_) = block;
    last_ = block;
    back_ = {block->bytes, block->bytes + Block::capacity};
    pop(0);
}

Stretch Backlog::front(std::uint64_t limit) const noexcept {
    const std::uint64_t end =
        first_->next != nullptr ? std::min(first_->next->position, limit) : limit;
    return {first_->bytes + (front_position_ - first_->position),
            first_->bytes + (end - first_->position)};
}

void Backlog::pop(std::size_t bytes) noexcept {
    front_position_ += bytes;
    while (first_->next != nullptr && first_->next->position == front_position_) {
        Block* spent = std::exchange(first_, first_->next);
        spent->next = std::exchange(spare_, spent);
    }
}

} // namespace ontic::detail

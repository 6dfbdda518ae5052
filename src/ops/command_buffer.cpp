#include <ontic/ops/detail/command_buffer.hpp>

#include <algorithm>
#include <memory>

namespace ontic::detail {

struct CommandBuffer::Block {
    Block* next;
    std::size_t size; ///< In bytes, this header included.
};

CommandBuffer::CommandBuffer(CommandBuffer&& other) noexcept
    : first_(std::exchange(other.first_, nullptr)), last_(std::exchange(other.last_, nullptr)),
      blocks_(std::exchange(other.blocks_, nullptr)),
      current_(std::exchange(other.current_, nullptr)), used_(other.used_), memory_(other.memory_) {
}

CommandBuffer::~CommandBuffer() { release(); }

void* CommandBuffer::allocate(std::size_t size, std::size_t alignment) {
    constexpr std::size_t smallest_block = 4096;
    constexpr std::size_t largest_block = std::size_t{1} << 20U;
    while (true) {
        if (current_ != nullptr) {
            void* place = reinterpret_cast<std::byte*>(current_) + used_;
            std::size_t room = current_->size - used_;
            if (std::align(alignment, size, place, room) != nullptr) {
                used_ = current_->size - room + size;
                return place;
            }
        }
        Block*& next = current_ != nullptr ? current_->next : blocks_;
        if (next == nullptr) {
            const std::size_t usual =
                current_ != nullptr ? std::min(current_->size * 2, largest_block) : smallest_block;
            const std::size_t bytes = std::max(usual, sizeof(Block) + size + alignment);
            next = ::new (memory_->allocate(bytes)) Block{nullptr, bytes};
        }
        current_ = next;
        used_ = sizeof(Block);
    }
}

void CommandBuffer::reset() noexcept {
    for (Command* command = first_; command != nullptr; command = command->next) drop(*command);
    first_ = last_ = nullptr;
    current_ = nullptr;
}

void CommandBuffer::release() noexcept {
    reset();
    while (Block* block = blocks_) {
        blocks_ = block->next;
        memory_->deallocate(block, block->size);
    }
}

} // namespace ontic::detail

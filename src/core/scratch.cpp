#include <ontic/core/detail/scratch.hpp>

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

namespace ontic::detail {

struct Scratch::Block {
    Block* older;
};

Scratch::~Scratch() { free_blocks(); }

void Scratch::free_blocks() noexcept {
    while (newest_ != nullptr) ::operator delete(std::exchange(newest_, newest_->older));
}

void Scratch::reset() noexcept {
    if (newest_ != nullptr && newest_->older != nullptr) free_blocks();
    next_ = newest_ != nullptr ? newest_ + 1 : nullptr;
    room_ = newest_ != nullptr ? total_ : 0;
}

void* Scratch::do_allocate(std::size_t bytes, std::size_t alignment) {
    if (std::align(alignment, bytes, next_, room_) == nullptr) {
        const std::size_t size = std::max({bytes + alignment, total_, std::size_t{4096}});
        newest_ = ::new (::operator new(sizeof(Block) + size)) Block{newest_};
        total_ = newest_->older != nullptr ? total_ + size : size;
        next_ = newest_ + 1;
        room_ = size;
        std::align(alignment, bytes, next_, room_);
    }
    room_ -= bytes;
    return std::exchange(next_, static_cast<std::byte*>(next_) + bytes);
}

} // namespace ontic::detail

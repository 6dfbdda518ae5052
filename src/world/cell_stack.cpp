#include "cell_stack.hpp"

#include <ontic/core/detail/guard.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace ontic::detail {

namespace {

void* box_in(const std::byte* cell) noexcept {
    void* box = nullptr;
    std::memcpy(&box, cell, sizeof box);
    return box;
}

} // namespace

CellStack::CellStack(CellStack&& other) noexcept : CellStack(other.info_, other.memory_) {
    swap(other);
}

CellStack::~CellStack() {
    clear();
    deallocate();
}

void CellStack::swap(CellStack& other) noexcept {
    std::swap(cells_, other.cells_);
    std::swap(capacity_, other.capacity_);
    std::swap(size_, other.size_);
    std::swap(built_, other.built_);
}

const void* CellStack::value(std::size_t index) const noexcept {
    return info_.boxed ? box_in(at(index)) : at(index);
}

void CellStack::reserve(std::size_t count) {
    if (count <= capacity_) return;
    const std::size_t capacity = std::max(count, capacity_ + capacity_ / 2);
    auto* cells =
        static_cast<std::byte*>(memory_->allocate(capacity * info_.size, info_.alignment));
    for (std::size_t i = 0; i != built_; ++i) info_.relocate(cells + i * info_.size, at(i));
    deallocate();
    cells_ = cells;
    capacity_ = capacity;
}

void CellStack::push_copy(const Lifetime& lifetime, const std::byte* cell) {
    const void* value = info_.boxed ? box_in(cell) : cell;
    if (size_ != built_ && lifetime.copy_assign != nullptr) {
        lifetime.copy_assign(info_.boxed ? box_in(at(size_)) : at(size_), value);
        ++size_;
        return;
    }
    destroy_leftovers();
    if (info_.boxed) {
        void* box = memory_->allocate(lifetime.size(), lifetime.alignment());
        Guard unused{[&] { memory_->deallocate(box, lifetime.size(), lifetime.alignment()); }};
        lifetime.copy(box, value);
        unused.dismiss();
        std::memcpy(at(size_), &box, sizeof box);
    } else {
        lifetime.copy(at(size_), value);
    }
    built_ = ++size_;
}

void CellStack::push_moved(std::byte* cell) noexcept {
    info_.relocate(at(size_), cell);
    built_ = ++size_;
}

void CellStack::move_out(std::byte* cell) noexcept {
    info_.relocate(cell, at(moved_out_));
    if (++moved_out_ == size_) moved_out_ = size_ = built_ = 0;
}

void CellStack::destroy_leftovers() noexcept {
    while (built_ != size_) info_.destroy(at(--built_), memory_);
}

void CellStack::deallocate() noexcept {
    if (cells_ != nullptr) memory_->deallocate(cells_, capacity_ * info_.size, info_.alignment);
}

} // namespace ontic::detail

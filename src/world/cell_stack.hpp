#pragma once

#include <ontic/type/detail/lifetime.hpp>
#include <ontic/world/detail/cell.hpp>

#include <cstddef>
#include <memory>
#include <memory_resource>

namespace ontic::detail {

/// Cells of one type that isn't inert, outside any chunk.
///
/// `rewind` keeps the values as leftovers. Later copies are assigned to those, and so reuse
/// whatever memory they own.
class CellStack {
public:
    CellStack(const ComponentInfo& info, std::pmr::memory_resource* memory) noexcept
        : info_(info), built_type_(keep_alive(*info.lifetime)), memory_(memory) {}
    CellStack(CellStack&& other) noexcept;
    CellStack& operator=(CellStack&&) = delete;
    ~CellStack();

    /// Precondition: it has the same type and memory.
    void swap(CellStack& other) noexcept;

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::byte* at(std::size_t index) const noexcept {
        return cells_ + index * info_.size;
    }

    /// The value of that cell, which may be in a box.
    [[nodiscard]] const void* value(std::size_t index) const noexcept;

    /// Makes room for this many in all. Throws what the allocator throws.
    void reserve(std::size_t count);

    /// Precondition, here and below: there is room. Throws what the copy or the allocator throws.
    void push_copy(const Lifetime& lifetime, const std::byte* cell);
    /// Ends `cell`. Precondition: there are no leftovers.
    void push_moved(std::byte* cell) noexcept;

    /// Moves the oldest value to raw memory. Once begun, this has to be done for all of them.
    /// Precondition: there are no leftovers.
    void move_out(std::byte* cell) noexcept;

    void rewind() noexcept { size_ = 0; }
    void destroy_leftovers() noexcept;
    void clear() noexcept {
        rewind();
        destroy_leftovers();
    }

private:
    void deallocate() noexcept;

    ComponentInfo info_;
    std::shared_ptr<const Type> built_type_; ///< A snapshot may outlive the World.
    std::pmr::memory_resource* memory_;
    std::byte* cells_ = nullptr;
    std::size_t capacity_ = 0;
    std::size_t size_ = 0;
    std::size_t built_ = 0; ///< With the leftovers.
    std::size_t moved_out_ = 0;
};

} // namespace ontic::detail

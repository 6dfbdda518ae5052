#pragma once

#include <ontic/events/detail/exchange.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>

namespace ontic::detail {

/// A first-in, first-out queue of records of any size, in blocks that never move and are used
/// again. Each record has a position, which is higher than those of all earlier ones.
class Backlog {
public:
    /// Senders add records through `back`.
    Backlog(BacklogEnd& back, std::pmr::memory_resource* memory) noexcept
        : back_(back), memory_(memory) {}
    Backlog(const Backlog&) = delete;
    Backlog& operator=(const Backlog&) = delete;
    ~Backlog();

    /// Makes room for any record. Throws what the allocator throws.
    void grow();

    [[nodiscard]] std::uint64_t front_position() const noexcept { return front_position_; }
    [[nodiscard]] std::uint64_t back_position() const noexcept {
        return last_ != nullptr
                   ? last_->position + static_cast<std::uint64_t>(back_.next - last_->bytes)
                   : 0;
    }
    [[nodiscard]] std::uint64_t bytes() const noexcept { return back_position() - front_position_; }

    /// The oldest records that lie side by side.
    /// Precondition: there is a record before `limit`, which is a position that the back once had.
    [[nodiscard]] Stretch front(std::uint64_t limit) const noexcept;

    /// Calls `visit(stretch)` for all the records that there are now. It may push more.
    template <class F>
    void for_each_stretch(F&& visit) const {
        const std::uint64_t back = back_position();
        std::uint64_t from = front_position_;
        for (Block* block = first_; from != back; block = block->next) {
            const std::uint64_t to = block->next != nullptr && block->next->position < back
                                         ? block->next->position
                                         : back;
            visit(Stretch{block->bytes + (from - block->position),
                          block->bytes + (to - block->position)});
            from = to;
        }
    }

    /// Forgets this many bytes of that stretch.
    void pop(std::size_t bytes) noexcept;

private:
    struct Block {
        static constexpr std::size_t capacity = 16 * BacklogEnd::largest_record;

        Block* next;
        std::uint64_t position; ///< Of its first byte.
        alignas(BacklogEnd::alignment) std::byte bytes[capacity];
    };

    BacklogEnd& back_;
    Block* first_ = nullptr;
    Block* last_ = nullptr;
    Block* spare_ = nullptr;
    std::uint64_t front_position_ = 0;
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail

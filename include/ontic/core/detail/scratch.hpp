#pragma once

#include <cstddef>
#include <memory_resource>

namespace ontic::detail {

/// Memory for work that is done again and again. Nothing is freed before `reset`, which keeps one
/// block as large as all that was used, so the same work soon allocates nothing.
class Scratch final : public std::pmr::memory_resource {
public:
    Scratch() noexcept = default;
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() override;

    /// Nothing that was allocated may be in use.
    void reset() noexcept;

private:
    struct Block;

    void* do_allocate(std::size_t bytes, std::size_t alignment) override;
    void do_deallocate(void* /*place*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
    void free_blocks() noexcept;

    Block* newest_ = nullptr;
    void* next_ = nullptr;
    std::size_t room_ = 0;
    std::size_t total_ = 0; ///< Of all the blocks, or that the next is to have.
};

} // namespace ontic::detail

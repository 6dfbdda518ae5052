#pragma once

#include <cstddef>
#include <memory_resource>
#include <new>
#include <type_traits>
#include <utility>

namespace ontic::detail {

/// A first-in, first-out list of commands, each with a payload of any type. Payloads are aligned
/// and never move, and memory is reused after `reset`, so a steady frame allocates nothing.
/// Commands may be pushed while earlier ones are being taken.
class CommandBuffer {
public:
    /// Users derive their own trivially destructible header from this. It lives until `reset`.
    struct Command {
        Command* next = nullptr;
        void* payload = nullptr; ///< Null once dropped.
        void (*destroy)(void*) noexcept = nullptr;
    };

    explicit CommandBuffer(std::pmr::memory_resource* memory) noexcept : memory_(memory) {}
    CommandBuffer(CommandBuffer&& other) noexcept;
    CommandBuffer& operator=(CommandBuffer&&) = delete;
    ~CommandBuffer();

    /// Appends a command. If the allocator or the payload's move throws, there is no new command.
    template <class Header, class Payload>
    Header& push(Header header, Payload&& payload) {
        static_assert(std::is_trivially_destructible_v<Header> && !std::is_reference_v<Payload>);
        void* header_memory = allocate(sizeof(Header), alignof(Header));
        void* payload_memory = allocate(sizeof(Payload), alignof(Payload));
        header.payload = ::new (payload_memory) Payload(std::forward<Payload>(payload));
        if constexpr (!std::is_trivially_destructible_v<Payload>) {
            header.destroy = [](void* held) noexcept { static_cast<Payload*>(held)->~Payload(); };
        }
        Header& command = *::new (header_memory) Header(header);
        (last_ != nullptr ? last_->next : first_) = &command;
        last_ = &command;
        return command;
    }

    [[nodiscard]] Command* first() const noexcept { return first_; }

    /// Destroys a command's payload, unless that has been done.
    static void drop(Command& command) noexcept {
        void* payload = std::exchange(command.payload, nullptr);
        if (payload != nullptr && command.destroy != nullptr) command.destroy(payload);
    }

    /// Drops every payload and forgets every command, but keeps the memory.
    void reset() noexcept;

    /// `reset`, and frees the memory.
    void release() noexcept;

private:
    struct Block;

    void* allocate(std::size_t size, std::size_t alignment);

    Command* first_ = nullptr;
    Command* last_ = nullptr;
    Block* blocks_ = nullptr;
    Block* current_ = nullptr;
    std::size_t used_ = 0; ///< Bytes of `current_`.
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail

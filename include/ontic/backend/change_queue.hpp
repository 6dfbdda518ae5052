#pragma once

#include <ontic/backend/command_buffer.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/guard.hpp>
#include <ontic/core/hash_table.hpp>
#include <ontic/core/result.hpp>

#include <memory_resource>
#include <utility>

namespace ontic::detail {

/// The structural changes that wait for a backend's outermost query to end, in order, and indexed
/// by entity. A change is a callable that returns a `Result<void>`.
class ChangeQueue {
public:
    /// How many changes one flush applies beyond 16 for each that it began with.
    static constexpr std::size_t longest_chain = std::size_t{1} << 20U;

    /// Tells of a change that failed.
    using Report = void (*)(void* backend, Entity entity, const Error& error) noexcept;

    explicit ChangeQueue(std::pmr::memory_resource* memory) noexcept;
    ChangeQueue(ChangeQueue&& other) noexcept;
    ChangeQueue& operator=(ChangeQueue&&) = delete;
    ~ChangeQueue();

    [[nodiscard]] bool empty() const noexcept { return buffer_.first() == nullptr; }
    [[nodiscard]] bool has_changes(Entity entity) const noexcept;

    /// Whether `entity` is the handle of a spawn that is still queued.
    [[nodiscard]] bool awaits_spawn(Entity entity) const noexcept;

    /// The newest queued change of this type for `entity`, or null.
    template <class Change>
    [[nodiscard]] Change* find(Entity entity) const noexcept {
        return static_cast<Change*>(find(entity, type_info_of<Change>));
    }

    template <class Change>
    Result<void> push(Entity entity, Change change, bool spawns = false) {
        return catch_bad_alloc([&] {
            newest_.reserve_one();
            Header header;
            header.entity = entity;
            header.type = &type_info_of<Change>;
            header.run = [](void* held) -> Result<void> { return (*static_cast<Change*>(held))(); };
            index(buffer_.push(header, std::move(change)), spawns);
        });
    }

    /// The queue for what queries write to entity shares. Those writes are applied ahead of every
    /// other change, as writes to ordinary components are. Throws what the allocator throws.
    ChangeQueue& writes();
    [[nodiscard]] const ChangeQueue* existing_writes() const noexcept { return writes_; }

    /// Drops the changes queued for `entity`.
    void cancel(Entity entity) noexcept;

    /// Applies every change, including those queued meanwhile. A call from inside one does nothing.
    void flush(Report report, void* backend) noexcept;

    /// While paused, `flush` does nothing. Gives the earlier state, which a running flush counts
    /// as.
    ONTIC_INLINE bool pause(bool paused) noexcept { return std::exchange(flushing_, paused); }
    [[nodiscard]] bool paused() const noexcept { return flushing_; }

    /// Drops every change and frees the memory.
    void release() noexcept;

    /// Frees the memory if no change is using it.
    void trim() noexcept {
        if (empty()) release();
    }

private:
    struct Header : CommandBuffer::Command {
        Entity entity;
        const TypeInfo* type = nullptr;
        Result<void> (*run)(void*) = nullptr; ///< Null once begun or cancelled.
        Header* earlier = nullptr;            ///< The same entity's previous change.
        Header* spawn = nullptr;              ///< The same entity's spawn, if that is queued too.
    };

    [[nodiscard]] Header* newest(Entity entity) const noexcept;
    [[nodiscard]] void* find(Entity entity, const TypeInfo& type) const noexcept;
    void index(Header& header, bool spawns);

    CommandBuffer buffer_;
    HashTable newest_;
    ChangeQueue* writes_ = nullptr;
    std::pmr::memory_resource* memory_;
    std::size_t size_ = 0;
    bool flushing_ = false;
};

} // namespace ontic::detail

#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/ops/detail/command_buffer.hpp>

#include <cstdint>
#include <memory_resource>
#include <utility>

namespace ontic::detail {

class Audiences;
class Reprieve;

/// The structural changes that wait for a backend's outermost query to end, in order, and indexed
/// by entity. A change is a callable that returns a `Result<void>`.
class ChangeQueue {
    struct Header;

public:
    /// What the queue has in store for one component of one entity.
    class Plan {
    public:
        /// Whether the entity is to have it in the end.
        [[nodiscard]] bool present() const noexcept { return present_; }
        /// The newest queued change that holds a value for it, or null.
        [[nodiscard]] void* setter() const noexcept;
        /// Whether that value is in the entity already, and the setter holds the one it replaces.
        [[nodiscard]] bool shown() const noexcept { return unshow_ != nullptr; }

    private:
        friend class ChangeQueue;

        const TypeInfo* component_ = nullptr;
        Plan* next_ = nullptr; ///< For another of the entity's components.
        Header* last_ = nullptr;
        Header* setter_ = nullptr;
        Header* shown_ = nullptr;
        Result<void> (*unshow_)(void* change) = nullptr;
        bool present_ = false;
    };

    /// What a change does to its component.
    enum class Effect : std::uint8_t {
        sets,     ///< It holds the value.
        installs, ///< The game's own function sees to it.
        erases,
    };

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

    /// Null unless a change to that component is queued.
    [[nodiscard]] const Plan* plan(Entity entity, const TypeInfo& component) const noexcept;

    template <class Change>
    Result<void> push(Entity entity, Change change, bool spawns = false) {
        return catch_bad_alloc([&] { index(append(Header{}, entity, change), spawns); });
    }

    /// The same for a change to one component.
    template <class Change>
    Result<void> push(Entity entity, const TypeInfo& component, Effect effect, Change change) {
        return catch_bad_alloc(
            [&] { index(append(PlanningHeader{}, entity, change), component, effect); });
    }

    /// Notes that the plan's setter has traded values with the entity. `unshow` is given that
    /// change, to trade them back, before the plan's next change runs.
    static void show(const Plan& plan, Result<void> (*unshow)(void* change)) noexcept;

    /// Takes back the set that was added to the plan last.
    static void withdraw(const Plan& plan) noexcept;

    /// The queue for what queries write to entity shares. Those writes are applied ahead of every
    /// other change, as writes to ordinary components are. Throws what the allocator throws.
    ChangeQueue& writes();
    [[nodiscard]] const ChangeQueue* existing_writes() const noexcept { return writes_; }

    /// Where destroys wait for events. The next flush finishes it. Throws what the allocator
    /// throws.
    Reprieve& reprieve();
    /// For a destroy in its turn: brings in those of the backend's buses that it has to wait for.
    void summon(Audiences& buses, const void* backend, Entity entity);
    /// After that: whether it has to wait, and so is left to the end of the flush.
    bool holds_back(Entity entity);
    /// Fails for an entity whose destroy is waiting.
    Result<void> check_not_condemned(Entity entity);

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
        Result<void> (*run)(void*) = nullptr; ///< Null once begun or cancelled.
        Header* earlier = nullptr;            ///< The same entity's previous change.
        Header* spawn = nullptr;              ///< The same entity's spawn, if that is queued too.
        Plan* plans = nullptr;                ///< The same entity's, so far.
        Plan* plan = nullptr;                 ///< That of the component which this changes.
        bool was_present = false;             ///< By that plan, without this change.
    };
    struct PlanningHeader : Header {
        Plan room; ///< Used by the first change to each component.
    };

    template <class H, class Change>
    H& append(H header, Entity entity, Change& change) {
        newest_.reserve_one();
        header.entity = entity;
        header.run = [](void* held) -> Result<void> { return (*static_cast<Change*>(held))(); };
        return buffer_.push(header, std::move(change));
    }

    [[nodiscard]] Header* newest(Entity entity) const noexcept;
    static Plan* search(Plan* plans, const TypeInfo& component) noexcept;
    void index(Header& header, bool spawns);
    void index(PlanningHeader& header, const TypeInfo& component, Effect effect);
    static void unshow(Plan& plan) noexcept;
    Reprieve& own_reprieve();

    CommandBuffer buffer_;
    HashTable newest_;
    ChangeQueue* writes_ = nullptr;
    Reprieve* reprieve_ = nullptr;
    std::pmr::memory_resource* memory_;
    std::size_t size_ = 0;
    bool flushing_ = false;
};

} // namespace ontic::detail

#pragma once

#include <ontic/backend/skipped.hpp>
#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/type/detail/lifetime.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <memory_resource>
#include <utility>

// The one queue of changes. A backend has one for its queries, and so has each `Commands` and each
// system that sends events. A change is an entity, a value and a constant ChangeType, so the queue
// is compiled once.
//
// Changes and their values lie in blocks that never move and are used again. Appending is a bump of
// a pointer: the index by entity is built only when an operation has to know what is queued, and is
// then kept up until the queue is empty again.
//
// In a query the structure waits, but values don't: a read sees every earlier write to an ordinary
// component that the entity has. Most such writes are simply made. One that must follow a queued
// change to the same component, or that the engine can't make in place, is queued and also
// **shown**: it trades values with the entity, silently, and trades them back when the queue
// reaches that component. So observers hear of each value in its turn, and what was written through
// a pointer is carried over. A type that can't be overwritten at all stays in the queue, and reads
// are sent there.

namespace ontic::detail {

class Audiences;
class Reprieve;

template <class T>
inline constexpr const Lifetime& queued_value = lifetime_of<T, Wanted{.move = true}>;

enum class Effect : std::uint8_t {
    other,
    spawns,
    sets,     ///< Its value is the component.
    installs, ///< The game's own function sets the component.
    erases,
};

/// One sort of change, such as setting a `Health` in a `World`.
struct ChangeType {
    using Apply = Result<void> (*)(void* backend, Entity entity, void* value);

    Apply apply = nullptr;
    Action action = {};
    /// How the queue keeps the value. Without this, it keeps the pointer that it is given.
    const Lifetime* value = nullptr;
    Effect effect = Effect::other;
    const TypeInfo* component = nullptr;
    bool indexed = false;  ///< Reads look for it, and they can't build the index.
    Apply trade = nullptr; ///< Swaps the value with the entity's, for a set that can be shown.
    std::size_t step = 0;  ///< For a `Commands`, whose changes have no `apply`.
};

struct Change {
    const ChangeType* type; ///< Null once it has begun, or been dropped.
    Entity entity;
    void* value;
    const Change* spawn = nullptr; ///< For a `Commands`: the change that makes the entity.
    Change* next = nullptr;
};

/// What the queue has in store for one component of one entity.
struct ComponentPlan {
    /// That of the newest set, if it is still queued.
    [[nodiscard]] void* value() const noexcept {
        return setter != nullptr && setter->type != nullptr ? setter->value : nullptr;
    }

    const TypeInfo* component; ///< Null for the entity's other changes; `setter` is then its spawn.
    ComponentPlan* next;       ///< The entity's next.
    Change* last = nullptr;
    Change* setter = nullptr;
    bool present = true; ///< The entity is to have it in the end.
    bool shown = false;  ///< The setter's value is in the entity, and it holds the one to replace.
};

/// While a backend's queue is held, its rows stay where they are: structural changes are queued,
/// and whoever lets go last applies them. Holding it blocks no thread.
class ChangeQueue {
public:
    /// For the storage itself, whenever it runs the user's code (a move, a destructor, a hook),
    /// which makes calling back into it from there safe. No other thread may be using it.
    class Hold {
    public:
        ONTIC_INLINE explicit Hold(ChangeQueue& queue) noexcept : queue_(queue) {
            queue_.depth_.store(queue_.depth() + 1, std::memory_order_relaxed);
        }
        Hold(const Hold&) = delete;
        Hold& operator=(const Hold&) = delete;
        ONTIC_INLINE ~Hold() {
            const std::uint32_t depth = queue_.depth() - 1;
            queue_.depth_.store(depth, std::memory_order_relaxed);
            if (depth == 0 && !queue_.empty()) queue_.flush();
        }

    private:
        ChangeQueue& queue_;
    };

    /// For an operation of several steps: what they cause to be queued waits for its end, while the
    /// steps themselves don't.
    class Steps {
    public:
        ONTIC_INLINE explicit Steps(ChangeQueue& queue) noexcept
            : queue_(queue), paused_(std::exchange(queue.paused_, true)) {}
        Steps(const Steps&) = delete;
        Steps& operator=(const Steps&) = delete;
        ONTIC_INLINE ~Steps() {
            queue_.paused_ = paused_;
            if (!queue_.empty() && !queue_.held()) queue_.flush();
        }

    private:
        ChangeQueue& queue_;
        bool paused_;
    };

    /// Takes the place of each change's own `apply`.
    using Run = Result<void> (*)(void* backend, const ChangeType& type, Change& change);
    /// Takes the place of a log, for a backend that makes one only when it is needed.
    using Report = void (*)(void* backend, Entity entity, const Error& error) noexcept;

    /// How many changes one flush applies beyond 16 for each that it began with.
    static constexpr std::size_t longest_chain = std::size_t{1} << 20U;

    /// Changes that fail go to `log`, unless it is null.
    ChangeQueue(std::pmr::memory_resource* memory, SkippedCommands* log,
                Report report = nullptr) noexcept;
    /// Takes over from a queue that nobody holds.
    ChangeQueue(ChangeQueue&& other, SkippedCommands* log) noexcept;
    ChangeQueue(const ChangeQueue&) = delete;
    ChangeQueue& operator=(const ChangeQueue&) = delete;
    ~ChangeQueue();

    [[nodiscard]] ONTIC_INLINE bool held() const noexcept { return depth() != 0; }
    [[nodiscard]] ONTIC_INLINE bool empty() const noexcept { return first_ == nullptr; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    /// Whether it is being applied, or waits for some `Steps` to end.
    [[nodiscard]] bool paused() const noexcept { return paused_; }

    /// Moves from `value`. If that or the allocator throws, there is no new change.
    Change& append(const ChangeType& type, Entity entity, void* value = nullptr);
    /// The same, but a lack of memory is an error of the type's action.
    Result<void> push(const ChangeType& type, Entity entity, void* value = nullptr);
    /// The same for a set of a component that the entity has, which is shown if it can be.
    Result<void> replace(const ChangeType& type, Entity entity, void* value);

    /// Keeps what some change refers to, until the queue is empty. Throws what the allocator
    /// throws.
    void keep(std::shared_ptr<const void> owner);

    /// Applies each change, including those queued meanwhile, and gives the first error. An
    /// exception drops the rest. A call from inside a change does nothing.
    Result<void> apply(void* target, Run run = nullptr);
    /// The same for `backend`, but an exception is only its change's failure.
    void flush() noexcept;

    /// Drops the changes queued for `entity`.
    void cancel(Entity entity) noexcept;
    /// Drops every change that hasn't begun.
    void clear() noexcept;
    /// That, and frees the memory.
    void release() noexcept;

    /// Builds the index and keeps it up. False if there is no memory for it.
    bool index() noexcept;

    // These two build it if they need it. Without memory for that, they are true.
    bool has_changes(Entity entity) noexcept;
    bool has_changes(Entity entity, const TypeInfo& component) noexcept;

    /// False if no entity has a change to this component queued.
    [[nodiscard]] ONTIC_INLINE bool may_change(const TypeInfo& component) const noexcept {
        return (components_ >> component.signature % 64 & 1U) != 0;
    }
    /// Null unless a change to that component is queued and in the index. Any thread may ask.
    [[nodiscard]] const ComponentPlan* plan(Entity entity,
                                            const TypeInfo& component) const noexcept;
    /// Likewise, whether the entity's spawn is.
    [[nodiscard]] bool awaits_spawn(Entity entity) const noexcept;

    /// Queues what a query has written to an entity share. Those writes are applied ahead of every
    /// other change, as writes to ordinary components are.
    Result<void> push_write(const ChangeType& type, Entity entity, void* value);
    /// The newest such value, or null.
    [[nodiscard]] void* written(Entity entity, const TypeInfo& share) const noexcept;

    /// Where destroys wait for events. The next flush finishes it. Throws what the allocator
    /// throws.
    Reprieve& reprieve();
    /// For a destroy in its turn: whether it has to wait for one of `buses`, which may be null, and
    /// so is left to the end of the flush.
    bool holds_back(Entity entity, Audiences* buses);
    /// Fails for an entity whose destroy is waiting.
    Result<void> check_not_condemned(Entity entity);

    /// What the changes are for. Whoever pushes one sets it, since an idle backend may be moved.
    void* backend = nullptr;

private:
    struct Block;

    [[nodiscard]] ONTIC_INLINE std::uint32_t depth() const noexcept {
        return depth_.load(std::memory_order_relaxed);
    }
    friend class QueryGuard;

    void* allocate(std::size_t size, std::size_t alignment);
    void next_block(std::size_t bytes);
    Result<void> run_all(Run run, bool catches);
    void log_failure(Entity entity, const Error& error) const noexcept;

    // In change_index.cpp.
    void update_index();
    void clear_index() noexcept;
    [[nodiscard]] ComponentPlan* plans_of(Entity entity) const noexcept;
    [[nodiscard]] ComponentPlan* find_plan(Entity entity, const TypeInfo* component) const noexcept;
    void unshow(const Change& next) noexcept;

    std::atomic<std::uint32_t> depth_{0};
    bool paused_ = false;
    bool indexes_ = false;
    bool shows_ = false;
    Change* first_ = nullptr;
    Change* last_ = nullptr;
    std::size_t size_ = 0;
    std::uint64_t components_ = 0; ///< A bit for each that is changed, by its signature.
    std::byte* room_ = nullptr;
    std::size_t room_left_ = 0;
    Block* blocks_ = nullptr;
    Block* current_ = nullptr;
    HashTable plans_; ///< From an entity to the first of its plans.
    Change* last_indexed_ = nullptr;
    ChangeQueue* writes_ = nullptr;
    Reprieve* reprieve_ = nullptr;
    std::forward_list<std::shared_ptr<const void>> kept_;
    SkippedCommands* log_;
    Report report_;
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail

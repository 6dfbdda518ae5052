#include "change.hpp"
#include "reprieve.hpp"

#include <ontic/core/detail/guard.hpp>

#include <algorithm>
#include <memory>

// Storing changes and applying them. change_index.cpp finds them by entity.

namespace ontic::detail {

struct ChangeQueue::Block {
    Block* next;
    std::size_t size; ///< In bytes, this header included.
};

ChangeQueue::ChangeQueue(std::pmr::memory_resource* memory, SkippedCommands* log,
                         Report report) noexcept
    : plans_(memory), log_(log), report_(report), memory_(memory) {}

// Only a Commands is moved with changes in it, and that has no index, writes or reprieve.
ChangeQueue::ChangeQueue(ChangeQueue&& other, SkippedCommands* log) noexcept
    : first_(std::exchange(other.first_, nullptr)), last_(std::exchange(other.last_, nullptr)),
      size_(std::exchange(other.size_, 0)), room_(std::exchange(other.room_, nullptr)),
      room_left_(std::exchange(other.room_left_, 0)),
      blocks_(std::exchange(other.blocks_, nullptr)),
      current_(std::exchange(other.current_, nullptr)), plans_(std::move(other.plans_)),
      writes_(std::exchange(other.writes_, nullptr)),
      reprieve_(std::exchange(other.reprieve_, nullptr)), log_(log), report_(other.report_),
      memory_(other.memory_) {}

ChangeQueue::~ChangeQueue() { release(); }

ONTIC_NOINLINE void ChangeQueue::next_block(std::size_t bytes) {
    constexpr std::size_t smallest_block = 4096;
    constexpr std::size_t largest_block = std::size_t{1} << 20U;
    Block*& next = current_ != nullptr ? current_->next : blocks_;
    if (next == nullptr) {
        const std::size_t usual =
            current_ != nullptr ? std::min(current_->size * 2, largest_block) : smallest_block;
        const std::size_t size = std::max(usual, sizeof(Block) + bytes);
        next = ::new (memory_->allocate(size)) Block{nullptr, size};
    }
    current_ = next;
    room_ = reinterpret_cast<std::byte*>(current_ + 1);
    room_left_ = current_->size - sizeof(Block);
}

void* ChangeQueue::allocate(std::size_t size, std::size_t alignment) {
    while (room_left_ < size + alignment) next_block(size + alignment);
    const std::size_t padding = (0 - reinterpret_cast<std::uintptr_t>(room_)) & (alignment - 1);
    room_left_ -= padding + size;
    return std::exchange(room_, room_ + padding + size) + padding;
}

Change& ChangeQueue::append(const ChangeType& type, Entity entity, void* value) {
    auto* change = ::new (allocate(sizeof(Change), alignof(Change))) Change{&type, entity, value};
    if (const Lifetime* kept = type.value) {
        change->value = allocate(kept->size(), kept->alignment());
        kept->move(change->value, value);
    }
    // Only now, since moving the value may have queued others.
    (last_ != nullptr ? last_->next : first_) = change;
    last_ = change;
    ++size_;
    if (type.component != nullptr)
        components_ |= std::uint64_t{1} << type.component->signature % 64;
    if (indexes_ || type.indexed) {
        Guard unindexed{[&] { drop(*change); }};
        update_index();
        unindexed.dismiss();
    }
    return *change;
}

void ChangeQueue::keep(std::shared_ptr<const void> owner) { kept_.push_front(std::move(owner)); }

Result<void> ChangeQueue::push(const ChangeType& type, Entity entity, void* value) {
    const Result<void> done = catch_bad_alloc([&] { append(type, entity, value); });
    if (done) return {};
    return explain(type.action, done.error());
}

Result<void> ChangeQueue::push_write(const ChangeType& type, Entity entity, void* value) {
    const Result<void> done = catch_bad_alloc([&] {
        if (writes_ == nullptr) {
            writes_ = std::pmr::polymorphic_allocator<>{memory_}.new_object<ChangeQueue>(
                memory_, nullptr, report_);
        }
        // This keeps `empty`, which every operation asks, down to one load.
        if (empty()) append(no_change, {});
        writes_->backend = backend;
        writes_->log_ = log_;
        writes_->indexes_ = true;
        writes_->append(type, entity, value);
    });
    return done ? done : explain(type.action, done.error());
}

void* ChangeQueue::written(Entity entity, const TypeInfo& share) const noexcept {
    const ComponentPlan* found = writes_ != nullptr ? writes_->plan(entity, share) : nullptr;
    return found != nullptr ? found->value() : nullptr;
}

Reprieve& ChangeQueue::reprieve() {
    if (reprieve_ == nullptr)
        reprieve_ = std::pmr::polymorphic_allocator<>{memory_}.new_object<Reprieve>(memory_);
    if (empty() || paused_) append(no_change, {}); // so that there is a turn to end with
    return *reprieve_;
}

bool ChangeQueue::holds_back(Entity entity, Audiences* buses) {
    if (buses != nullptr && !buses->empty() && buses->any_waiting(backend)) {
        if (reprieve_ == nullptr)
            reprieve_ = std::pmr::polymorphic_allocator<>{memory_}.new_object<Reprieve>(memory_);
        buses->summon(backend, entity, *reprieve_);
    }
    return reprieve_ != nullptr && reprieve_->holds_back(entity);
}

Result<void> ChangeQueue::check_not_condemned(Entity entity) {
    return reprieve_ != nullptr ? reprieve_->check_not_condemned(entity) : Result<void>{};
}

void ChangeQueue::log_failure(Entity entity, const Error& error) const noexcept {
    if (log_ != nullptr) log_->add(entity, error);
    if (report_ != nullptr) report_(backend, entity, error);
}

Result<void> ChangeQueue::run_all(Run run, bool catches) {
    paused_ = true;
    const Guard finish{[this] {
        clear(); // while paused, since a value's destructor may use the backend
        paused_ = false;
        clear();
    }};
    Result<void> outcome;
    const auto fail = [&](Entity entity, const Error& error) {
        log_failure(entity, error);
        if (outcome) outcome = error;
    };
    const auto take = [&](Change& change) {
        const ChangeType& type = *std::exchange(change.type, nullptr);
        const Guard spent{[&] { destroy_value(type, change.value); }};
        const auto step = [&] {
            return run != nullptr ? run(backend, type, change)
                                  : type.apply(backend, change.entity, change.value);
        };
        if (const Result<void> done = catches ? catch_all(step) : step(); !done)
            fail(change.entity, done.error());
    };
    if (writes_ != nullptr) writes_->flush();
    const std::size_t most = 16 * size_ + longest_chain;
    std::size_t turn = 0;
    for (Change* change = first_; change != nullptr; change = change->next) {
        if (++turn < most) {
            if (shows_) unshow(*change);
            if (change->type != nullptr) take(*change);
        } else {
            if (turn == most) {
                fail(change->entity,
                     {ErrorCode::cycle,
                      "observers or destructors keep causing more changes; the rest were dropped"});
            }
            drop(*change);
        }
        if (writes_ != nullptr) writes_->flush();
        if (reprieve_ != nullptr && change->next == nullptr && turn <= most + 1) {
            const auto log = [](void* queue, Entity entity, const Error& error) noexcept {
                static_cast<ChangeQueue*>(queue)->log_failure(entity, error);
            };
            reprieve_->finish(log, this);
        }
    }
    size_ = 0; // which spares `clear` another walk
    return outcome;
}

Result<void> ChangeQueue::apply(void* target, Run run) {
    if (paused_) return {};
    backend = target;
    return run_all(run, false);
}

void ChangeQueue::flush() noexcept {
    if (!paused_ && !empty()) run_all(nullptr, true);
}

void ChangeQueue::clear() noexcept {
    if (size_ != 0) {
        for (Change* change = first_; change != nullptr; change = change->next) drop(*change);
    }
    size_ = 0;
    if (paused_) return; // the change that is running still uses its memory
    clear_index();
    first_ = last_ = nullptr;
    components_ = 0;
    current_ = nullptr;
    room_left_ = 0;
    if (!kept_.empty()) static_cast<void>(std::exchange(kept_, {})); // a destructor may queue more
}

void ChangeQueue::release() noexcept {
    const bool paused = std::exchange(paused_, false);
    clear();
    paused_ = paused;
    std::pmr::polymorphic_allocator<> allocator{memory_};
    if (writes_ != nullptr) allocator.delete_object(std::exchange(writes_, nullptr));
    if (reprieve_ != nullptr) allocator.delete_object(std::exchange(reprieve_, nullptr));
    while (Block* block = blocks_) {
        blocks_ = block->next;
        memory_->deallocate(block, block->size);
    }
    plans_.reset();
}

} // namespace ontic::detail

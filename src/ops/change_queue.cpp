#include <ontic/core/detail/mix.hpp>
#include <ontic/ops/detail/change_queue.hpp>
#include <ontic/ops/detail/reprieve.hpp>

// `mix` is a bijection, so an entity's mixed bits are both its hash and its key in `newest_`.

namespace ontic::detail {

namespace {

Result<void> do_nothing(void* /*change*/) { return {}; }

} // namespace

ChangeQueue::ChangeQueue(std::pmr::memory_resource* memory) noexcept
    : buffer_(memory), newest_(memory), memory_(memory) {}

ChangeQueue::ChangeQueue(ChangeQueue&& other) noexcept
    : buffer_(std::move(other.buffer_)), newest_(std::move(other.newest_)),
      writes_(std::exchange(other.writes_, nullptr)),
      reprieve_(std::exchange(other.reprieve_, nullptr)), memory_(other.memory_),
      size_(std::exchange(other.size_, 0)) {}

ChangeQueue::~ChangeQueue() { release(); }

ChangeQueue::Header* ChangeQueue::newest(Entity entity) const noexcept {
    if (empty() || !entity) return nullptr; // changes to no entity are queued under null
    const HashTable::Entry* entry = newest_.find(mix(entity.bits()));
    return entry != nullptr ? static_cast<Header*>(entry->value) : nullptr;
}

bool ChangeQueue::has_changes(Entity entity) const noexcept {
    const Header* change = newest(entity);
    return change != nullptr && change->run != nullptr;
}

bool ChangeQueue::awaits_spawn(Entity entity) const noexcept {
    const Header* change = newest(entity);
    return change != nullptr && change->spawn != nullptr && change->spawn->run != nullptr;
}

void* ChangeQueue::Plan::setter() const noexcept {
    return setter_ != nullptr && setter_->run != nullptr ? setter_->payload : nullptr;
}

ChangeQueue::Plan* ChangeQueue::search(Plan* plans, const TypeInfo& component) noexcept {
    while (plans != nullptr && !same_type(*plans->component_, component)) plans = plans->next_;
    return plans;
}

const ChangeQueue::Plan* ChangeQueue::plan(Entity entity,
                                           const TypeInfo& component) const noexcept {
    const Header* change = newest(entity);
    const Plan* found = change != nullptr ? search(change->plans, component) : nullptr;
    return found != nullptr && found->last_->run != nullptr ? found : nullptr;
}

void ChangeQueue::show(const Plan& plan, Result<void> (*unshow)(void* change)) noexcept {
    Plan& own = *plan.last_->plan;
    own.shown_ = own.setter_;
    own.unshow_ = unshow;
}

void ChangeQueue::unshow(Plan& plan) noexcept {
    Header& setter = *plan.shown_;
    const auto trade = std::exchange(plan.unshow_, nullptr);
    if (catch_all([&] { return trade(setter.payload); })) return;
    // The engine's own code has taken the component since, and the setter has only its old value.
    setter.run = &do_nothing;
}

void ChangeQueue::withdraw(const Plan& plan) noexcept {
    Header& refused = *plan.setter_;
    refused.run = &do_nothing;
    refused.plan->setter_ = plan.shown() ? plan.shown_ : nullptr;
    refused.plan->present_ = refused.was_present;
}

void ChangeQueue::index(Header& header, bool spawns) {
    const std::uint64_t hash = mix(header.entity.bits());
    if (HashTable::Entry* entry = newest_.find(hash)) {
        header.earlier = static_cast<Header*>(std::exchange(entry->value, &header));
        header.spawn = header.earlier->spawn;
        header.plans = header.earlier->plans;
    } else {
        newest_.insert(hash, nullptr, &header);
    }
    if (spawns) header.spawn = &header;
    ++size_;
}

void ChangeQueue::index(PlanningHeader& header, const TypeInfo& component, Effect effect) {
    index(header, false);
    header.plan = search(header.plans, component);
    if (header.plan == nullptr) {
        header.room.component_ = &component;
        header.room.next_ = header.plans;
        header.plan = header.plans = &header.room;
    }
    header.was_present = header.plan->last_ == nullptr || header.plan->present_;
    header.plan->last_ = &header;
    header.plan->present_ = effect != Effect::erases;
    if (effect == Effect::sets) header.plan->setter_ = &header;
}

ChangeQueue& ChangeQueue::writes() {
    if (writes_ == nullptr)
        writes_ = std::pmr::polymorphic_allocator<>{memory_}.new_object<ChangeQueue>(memory_);
    // A placeholder keeps `empty`, which every operation asks, down to one load.
    if (empty()) buffer_.push(Header{}, char{});
    return *writes_;
}

Reprieve& ChangeQueue::own_reprieve() {
    if (reprieve_ == nullptr)
        reprieve_ = std::pmr::polymorphic_allocator<>{memory_}.new_object<Reprieve>(memory_);
    return *reprieve_;
}

Reprieve& ChangeQueue::reprieve() {
    Reprieve& own = own_reprieve();
    if (empty() || flushing_) buffer_.push(Header{}, char{}); // so that there is a turn to end with
    return own;
}

void ChangeQueue::summon(Audiences& buses, const void* backend, Entity entity) {
    if (buses.any_waiting(backend)) buses.summon(backend, entity, own_reprieve());
}

bool ChangeQueue::holds_back(Entity entity) {
    return reprieve_ != nullptr && reprieve_->holds_back(entity);
}

Result<void> ChangeQueue::check_not_condemned(Entity entity) {
    return reprieve_ != nullptr ? reprieve_->check_not_condemned(entity) : Result<void>{};
}

void ChangeQueue::cancel(Entity entity) noexcept {
    for (Header* change = newest(entity); change != nullptr && change->run != nullptr;
         change = change->earlier) {
        change->run = nullptr;
        CommandBuffer::drop(*change);
    }
}

void ChangeQueue::flush(Report report, void* backend) noexcept {
    if (std::exchange(flushing_, true)) return;
    const auto flush_writes = [&] {
        if (writes_ != nullptr) writes_->flush(report, backend);
    };
    flush_writes();
    const std::size_t most = 16 * size_ + longest_chain;
    std::size_t done_so_far = 0;
    for (CommandBuffer::Command* command = buffer_.first(); command != nullptr;
         command = command->next) {
        auto& change = static_cast<Header&>(*command); // Sound: `push` makes nothing else.
        if (++done_so_far == most) {
            report(backend, change.entity,
                   {ErrorCode::cycle,
                    "observers or destructors keep causing more changes; the rest were dropped"});
        }
        if (change.run != nullptr && change.plan != nullptr && change.plan->shown() &&
            done_so_far < most)
            unshow(*change.plan);
        if (const auto run = std::exchange(change.run, nullptr);
            run != nullptr && done_so_far < most) {
            const Result<void> done = catch_all([&] { return run(change.payload); });
            if (!done) report(backend, change.entity, done.error());
            CommandBuffer::drop(change);
        }
        newest_.erase(mix(change.entity.bits()), &change);
        flush_writes();
        if (reprieve_ != nullptr && command->next == nullptr && done_so_far <= most + 1)
            reprieve_->finish(report, backend);
    }
    buffer_.reset();
    size_ = 0;
    flushing_ = false;
}

void ChangeQueue::release() noexcept {
    // A payload's destructor may look at the queue, so no change is left looking alive.
    for (CommandBuffer::Command* command = buffer_.first(); command != nullptr;
         command = command->next) {
        static_cast<Header*>(command)->run = nullptr;
        CommandBuffer::drop(*command);
    }
    if (writes_ != nullptr)
        std::pmr::polymorphic_allocator<>{memory_}.delete_object(std::exchange(writes_, nullptr));
    if (reprieve_ != nullptr)
        std::pmr::polymorphic_allocator<>{memory_}.delete_object(std::exchange(reprieve_, nullptr));
    buffer_.release();
    size_ = 0;
    newest_.reset();
}

} // namespace ontic::detail

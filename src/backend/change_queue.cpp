#include <ontic/backend/change_queue.hpp>
#include <ontic/core/mix.hpp>

// `mix` is a bijection, so an entity's mixed bits are both its hash and its key in `newest_`.

namespace ontic::detail {

ChangeQueue::ChangeQueue(std::pmr::memory_resource* memory) noexcept
    : buffer_(memory), newest_(memory), memory_(memory) {}

ChangeQueue::ChangeQueue(ChangeQueue&& other) noexcept
    : buffer_(std::move(other.buffer_)), newest_(std::move(other.newest_)),
      writes_(std::exchange(other.writes_, nullptr)), memory_(other.memory_),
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

void* ChangeQueue::find(Entity entity, const TypeInfo& type) const noexcept {
    for (const Header* change = newest(entity); change != nullptr && change->run != nullptr;
         change = change->earlier) {
        if (same_type(*change->type, type)) return change->payload;
    }
    return nullptr;
}

void ChangeQueue::index(Header& header, bool spawns) {
    const std::uint64_t hash = mix(header.entity.bits());
    if (HashTable::Entry* entry = newest_.find(hash)) {
        header.earlier = static_cast<Header*>(std::exchange(entry->value, &header));
        header.spawn = header.earlier->spawn;
    } else {
        newest_.insert(hash, nullptr, &header);
    }
    if (spawns) header.spawn = &header;
    ++size_;
}

ChangeQueue& ChangeQueue::writes() {
    if (writes_ == nullptr)
        writes_ = std::pmr::polymorphic_allocator<>{memory_}.new_object<ChangeQueue>(memory_);
    // A placeholder keeps `empty`, which every operation asks, down to one load.
    if (empty()) buffer_.push(Header{}, char{});
    return *writes_;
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
        if (const auto run = std::exchange(change.run, nullptr);
            run != nullptr && done_so_far < most) {
            const Result<void> done = catch_all([&] { return run(change.payload); });
            if (!done) report(backend, change.entity, done.error());
            CommandBuffer::drop(change);
        }
        newest_.erase(mix(change.entity.bits()), &change);
        flush_writes();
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
    buffer_.release();
    size_ = 0;
    newest_.reset();
}

} // namespace ontic::detail

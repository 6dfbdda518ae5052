#include <ontic/ops/detail/structure_lock.hpp>

#include <utility>

namespace ontic::detail {

StructureLock::StructureLock(std::pmr::memory_resource* memory, Context& context) noexcept
    : queue_(memory), context_(&context) {}

StructureLock::StructureLock(StructureLock&& other, Context& context) noexcept
    : queue_(std::move(other.queue_)), context_(&context) {}

StructureLock::Share::Share(StructureLock* lock) noexcept : lock_(lock) {
    if (lock_ != nullptr) lock_->depth_.fetch_add(1, std::memory_order_relaxed);
}

StructureLock::Share& StructureLock::Share::operator=(const Share& other) noexcept {
    Share copy{other};
    std::swap(lock_, copy.lock_);
    return *this;
}

void StructureLock::leave() noexcept {
    if (depth_.fetch_sub(1, std::memory_order_acq_rel) == 1 && !queue_.empty()) flush();
}

void StructureLock::flush() noexcept {
    const auto log = [](void* context, Entity entity, const Error& error) noexcept {
        ContextAccess::skipped(*static_cast<Context*>(context)).add(entity, error);
    };
    queue_.flush(log, context_);
}

} // namespace ontic::detail

#include <ontic/ops/detail/deferral.hpp>

#include <memory>
#include <new>

namespace ontic::detail {

QueryGuard::QueryGuard(ChangeQueue& own, Counters counters) noexcept { hold(own, counters); }

QueryGuard::QueryGuard(const QueryGuard& other) noexcept { join(other); }

QueryGuard& QueryGuard::operator=(const QueryGuard& other) noexcept {
    if (this == &other) return *this;
    leave(); // `other` keeps its own query running meanwhile
    join(other);
    return *this;
}

void QueryGuard::join(const QueryGuard& other) noexcept {
    if (other.held_ != nullptr) return hold(*other.held_, other.counters_);
    backend_ = other.backend_;
    type_ = other.type_;
    report_ = other.report_;
    if (other.list_ != nullptr) link(other.list_);
}

void QueryGuard::hold(ChangeQueue& own, Counters counters) noexcept {
    held_ = &own;
    counters_ = counters;
    own.depth_.fetch_add(1, std::memory_order_relaxed);
    for (auto* counter : counters) counter->fetch_add(1, std::memory_order_relaxed);
}

ChangeQueue* QueryGuard::queue() noexcept {
    if (queue_ == nullptr)
        queue_ = new (std::nothrow) ChangeQueue{std::pmr::get_default_resource(), nullptr, report_};
    if (queue_ != nullptr) queue_->backend = backend_;
    return queue_;
}

QueryGuard* QueryGuard::search(QueryGuard* from, const void* backend, std::uint64_t type) noexcept {
    QueryGuard* found = nullptr;
    for (QueryGuard* scope = from; scope != nullptr; scope = scope->outer_) {
        if (scope->backend_ != backend || scope->type_ != type) continue;
        if (scope->queue_ != nullptr) return scope;
        found = scope;
    }
    return found;
}

void QueryGuard::link(QueryGuard** list) noexcept {
    list_ = list;
    outer_ = std::exchange(*list, this);
}

void QueryGuard::leave() noexcept {
    if (ChangeQueue* own = std::exchange(held_, nullptr)) {
        // The tables are let go first, since letting go of the queue may apply it.
        for (auto* counter : counters_) counter->fetch_sub(1, std::memory_order_relaxed);
        if (own->depth_.fetch_sub(1, std::memory_order_acq_rel) == 1 && !own->empty()) own->flush();
        return;
    }
    QueryGuard** list = std::exchange(list_, nullptr);
    if (list == nullptr) return;
    QueryGuard** link = list;
    while (*link != this) link = &(*link)->outer_;
    *link = outer_;

    if (queue_ == nullptr) return;
    if (QueryGuard* heir = search(*list, backend_, type_)) {
        heir->queue_ = std::exchange(queue_, nullptr);
    } else {
        const std::unique_ptr<ChangeQueue> last{std::exchange(queue_, nullptr)};
        last->flush();
    }
}

} // namespace ontic::detail

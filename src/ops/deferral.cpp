#include <ontic/ops/detail/deferral.hpp>

#include <memory>
#include <new>

namespace ontic::detail {

QueryScope::QueryScope(const QueryScope& other) noexcept
    : backend_(other.backend_), type_(other.type_), report_(other.report_) {
    if (other.list_ != nullptr) link(other.list_);
}

QueryScope& QueryScope::operator=(const QueryScope& other) noexcept {
    if (this == &other) return *this;
    leave(); // `other` keeps its own query running meanwhile
    backend_ = other.backend_;
    type_ = other.type_;
    report_ = other.report_;
    if (other.list_ != nullptr) link(other.list_);
    return *this;
}

ChangeQueue* QueryScope::queue() noexcept {
    if (queue_ == nullptr)
        queue_ = new (std::nothrow) ChangeQueue{std::pmr::get_default_resource(), nullptr, report_};
    if (queue_ != nullptr) queue_->backend = backend_;
    return queue_;
}

QueryScope* QueryScope::search(QueryScope* from, const void* backend, std::uint64_t type) noexcept {
    QueryScope* found = nullptr;
    for (QueryScope* scope = from; scope != nullptr; scope = scope->outer_) {
        if (scope->backend_ != backend || scope->type_ != type) continue;
        if (scope->queue_ != nullptr) return scope;
        found = scope;
    }
    return found;
}

void QueryScope::link(QueryScope** list) noexcept {
    list_ = list;
    outer_ = std::exchange(*list, this);
}

void QueryScope::leave() noexcept {
    QueryScope** list = std::exchange(list_, nullptr);
    if (list == nullptr) return;
    QueryScope** link = list;
    while (*link != this) link = &(*link)->outer_;
    *link = outer_;

    if (queue_ == nullptr) return;
    if (QueryScope* heir = search(*list, backend_, type_)) {
        heir->queue_ = std::exchange(queue_, nullptr);
    } else {
        const std::unique_ptr<ChangeQueue> last{std::exchange(queue_, nullptr)};
        last->flush();
    }
}

} // namespace ontic::detail

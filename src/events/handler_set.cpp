#include <ontic/events/detail/handler_set.hpp>

#include <algorithm>
#include <span>

namespace ontic::detail {

HandlerSet::HandlerSet(void* backend, Exchange& exchange, std::string_view event) noexcept
    : backend_(backend), exchange_(exchange), event_(event) {}

void HandlerSet::add(const Field& field) {
    if (std::ranges::find(kinds_, field.kind) == kinds_.end()) kinds_.push_back(field.kind);
    fields_.push_back(field);
}

void HandlerSet::apply(const Result<void>& done) {
    if (!done) exchange_.report(explain({"handle", event_}, done.error()));
}

void HandlerSet::handle(Entity entity, const void* event) {
    offered_.clear();
    bool destroys = false;
    // NOLINTNEXTLINE(modernize-loop-convert): a handler or an observer may register another kind
    for (std::size_t i = 0, count = fields_.size(); i != count; ++i) {
        const Field field = fields_[i];
        const auto same = [&](const auto& earlier) {
            return earlier.first.component == field.component;
        };
        if (!field.kind->is(backend_, entity) ||
            (field.component != nullptr && std::ranges::any_of(offered_, same)))
            continue;
        Wishes wishes;
        apply(field.offer(backend_, exchange_, entity, event, wishes));
        offered_.emplace_back(field, wishes);
        destroys = destroys || wishes.destroy;
    }
    for (const auto& [field, wishes] : offered_) {
        if (!field.kind->is(backend_, entity)) continue; // an observer has destroyed it
        if (destroys) return exchange_.doom(entity);
        if (wishes.remove) apply(field.erase(backend_, entity));
    }
}

void HandlerSet::run(Entity target, const void* event) {
    if (target) return handle(target, event);
    everyone_.clear();
    for (std::size_t kind = 0; kind != kinds_.size(); ++kind) {
        const auto listed = static_cast<std::ptrdiff_t>(everyone_.size());
        kinds_[kind]->list(backend_, everyone_);
        const auto has_earlier_kind = [&](Entity entity) {
            return std::ranges::any_of(
                std::span{kinds_}.first(kind),
                [&](const KindAccess* earlier) { return earlier->is(backend_, entity); });
        };
        everyone_.erase(
            std::remove_if(everyone_.begin() + listed, everyone_.end(), has_earlier_kind),
            everyone_.end());
    }
    // A child gets its turn even if this event is fatal to its parent, whichever comes first.
    std::erase_if(everyone_, [&](Entity entity) { return exchange_.is_doomed(entity); });
    for (const Entity entity : everyone_) handle(entity, event);
}

} // namespace ontic::detail

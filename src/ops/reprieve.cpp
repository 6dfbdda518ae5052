#include "reprieve.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/detail/tree.hpp>

#include <algorithm>
#include <cstddef>
#include <mutex>

namespace ontic::detail {

bool Undertaker::gather(Entity root, EntitySet& found) const {
    if (found.contains(root)) return true;
    alignas(Entity) std::byte room[2048];
    std::pmr::monotonic_buffer_resource scratch{room, sizeof room};
    std::pmr::vector<Entity> children{&scratch};
    std::size_t next = found.size();
    bool met = false;
    for (found.add(root); next != found.size(); ++next) {
        children.clear();
        Tree{BackendRef{*this}}.list_children(found[next], children);
        for (const Entity child : children) {
            if (found.contains(child)) {
                met = true;
            } else {
                found.add(child);
            }
        }
    }
    return met;
}

void Audience::leave() noexcept {
    if (joined_ != nullptr) std::erase(std::exchange(joined_, nullptr)->audiences_, this);
}

Audiences::~Audiences() {
    while (Audience* audience = first_) remove(*audience);
}

void Audiences::add(Audience& audience) noexcept {
    const std::lock_guard held{lock_};
    audience.listed_in = this;
    Audience* last = first_;
    if (last == nullptr) return first_.store(&audience);
    while (last->next_listed_ != nullptr) last = last->next_listed_;
    last->next_listed_ = &audience;
}

void Audiences::remove(Audience& audience) noexcept {
    const std::lock_guard held{lock_};
    audience.listed_in = nullptr;
    Audience* const next = std::exchange(audience.next_listed_, nullptr);
    Audience* earlier = first_;
    if (earlier == &audience) return first_.store(next);
    while (earlier->next_listed_ != &audience) earlier = earlier->next_listed_;
    earlier->next_listed_ = next;
}

bool Audiences::any_waiting(const void* backend) noexcept {
    const std::lock_guard held{lock_};
    const Audience* audience = first_;
    while (audience != nullptr && !audience->waits_on(backend)) audience = audience->next_listed_;
    return audience != nullptr;
}

void Audiences::summon(const void* backend, Entity entity, Reprieve& reprieve) {
    const std::lock_guard held{lock_};
    for (Audience* audience = first_; audience != nullptr; audience = audience->next_listed_) {
        if (audience->waits_on(backend)) reprieve.join_for(entity, *audience);
    }
}

void Audiences::follow_restore() noexcept {
    const std::lock_guard held{lock_};
    for (Audience* audience = first_; audience != nullptr; audience = audience->next_listed_)
        audience->follow_restore();
}

Reprieve::~Reprieve() {
    while (!audiences_.empty()) audiences_.back()->leave();
}

void Reprieve::join(Audience& audience) {
    if (audience.joined_ == this) return;
    audiences_.push_back(&audience);
    audience.leave();
    audience.joined_ = this;
    undertaker_ = audience.undertaker;
}

void Reprieve::join_for(Entity entity, Audience& audience) {
    if (audience.joined_ == this) return;
    const std::size_t first = condemned_.size();
    const Guard release{[&] { condemned_.truncate(first); }};
    audience.undertaker.gather(entity, condemned_);
    for (std::size_t i = first; i != condemned_.size(); ++i) {
        const std::size_t sent = audience.addressed.place_of(condemned_[i]);
        if (sent != EntitySet::absent && sent >= audience.under_way) return join(audience);
    }
}

bool Reprieve::holds_back(Entity entity) {
    const auto any_audience = [&](const auto& test) {
        return (resident_ != nullptr && test(resident_)) || std::ranges::any_of(audiences_, test);
    };
    if (!any_audience([](const Audience* one) { return !one->addressed.empty(); })) return false;

    const std::size_t first = condemned_.size();
    Guard release{[&] { condemned_.truncate(first); }};
    // A descendant that was condemned earlier has to outlast this destroy too.
    bool waits = undertaker_.gather(entity, condemned_);
    for (std::size_t i = first; i != condemned_.size() && !waits; ++i)
        waits = any_audience([&](Audience* one) { return one->awaits(condemned_[i]); });
    if (!waits) return false;
    roots_.push_back(entity);
    release.dismiss();
    return true;
}

Result<void> Reprieve::check_not_condemned(Entity entity) {
    if (!condemned_.contains(entity)) return {};
    return Error::join(ErrorCode::dead_entity,
                       {EntityText{entity}.view(), " is destroyed by an earlier change"});
}

void Reprieve::finish(Report report, void* context) noexcept {
    const auto attempt = [&](Entity entity, const auto& step) {
        if (const Result<void> done = catch_all(step); !done) report(context, entity, done.error());
    };
    for (Audience* audience : audiences_) {
        attempt({}, [&] {
            std::erase_if(roots_, [&](Entity root) { return audience->takes_over(root); });
        });
    }
    // A subscriber may make one join again, or destroy one.
    for (std::size_t count = audiences_.size(); count != 0 && !audiences_.empty(); --count) {
        Audience* const audience = audiences_.front();
        audience->leave();
        attempt({}, [&] { return audience->hear(holds_any()); });
    }
    condemned_.clear();
    for (const Entity root : roots_) attempt(root, [&] { return undertaker_.destroy(root); });
    roots_.clear();
}

} // namespace ontic::detail

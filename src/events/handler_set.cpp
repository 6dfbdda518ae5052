#include "dispatcher.hpp"

#include <ontic/events/handlers.hpp>

#include <algorithm>
#include <memory>
#include <span>

namespace ontic::detail {

/// The handlers of all registered kinds for one event, as one subscriber. It gives the event to
/// each field in turn, and only then erases and destroys, so that every field sees it.
class HandlerSet {
public:
    HandlerSet(Dispatcher& exchange, std::string_view event) noexcept
        : backend_(exchange.host.backend), exchange_(exchange), event_(event) {}

    void add(const FieldHandler& field);

    /// A null `target` stands for every entity of the kinds.
    void run(Entity target, const void* envelope);

private:
    void handle(Entity entity, const void* envelope);
    void apply(const Result<void>& done);

    void* backend_;
    Dispatcher& exchange_;
    std::string_view event_;
    std::vector<FieldHandler> fields_;
    std::vector<const KindAccess*> kinds_;
    std::vector<Entity> everyone_;
    std::vector<std::pair<FieldHandler, Wishes>> offered_;
};

void add_handler(Exchange& exchange, const EventInfo& event, const FieldHandler& handler) {
    Interest interest{exchange, event};
    ChannelState& channel = state_of(interest.channel());
    if (channel.handlers == nullptr) {
        auto set = std::make_unique<HandlerSet>(dispatcher_of(exchange), channel.info.label);
        HandlerSet* const made = set.get();
        // It has no `drain`, so each event has a turn of its own in which to doom an entity.
        auto run = [kept = std::move(interest), owned = std::move(set)](
                       Entity target, const void* envelope) { owned->run(target, envelope); };
        channel.listeners_for({}).add(exchange.next_position(), std::move(run)).detach();
        channel.handlers = made;
    }
    channel.handlers->add(handler);
}

void HandlerSet::add(const FieldHandler& field) {
    if (std::ranges::find(kinds_, field.kind) == kinds_.end()) kinds_.push_back(field.kind);
    fields_.push_back(field);
}

void HandlerSet::apply(const Result<void>& done) {
    if (!done) exchange_.report(explain({"handle", event_}, done.error()));
}

void HandlerSet::handle(Entity entity, const void* envelope) {
    offered_.clear();
    bool destroys = false;
    // NOLINTNEXTLINE(modernize-loop-convert): a handler or an observer may register another kind
    for (std::size_t i = 0, count = fields_.size(); i != count; ++i) {
        const FieldHandler field = fields_[i];
        const auto same = [&](const auto& earlier) {
            const TypeInfo* other = earlier.first.component;
            return other != nullptr && same_type(*other, *field.component);
        };
        if (!field.kind->is(backend_, entity) ||
            (field.component != nullptr && std::ranges::any_of(offered_, same)))
            continue;
        Wishes wishes;
        apply(field.offer(exchange_, entity, envelope, wishes));
        offered_.emplace_back(field, wishes);
        destroys = destroys || wishes.destroy;
    }
    for (const auto& [field, wishes] : offered_) {
        if (!field.kind->is(backend_, entity)) continue; // an observer has destroyed it
        if (destroys) return exchange_.doom(entity);
        if (wishes.remove) apply(field.erase(backend_, entity));
    }
}

void HandlerSet::run(Entity target, const void* envelope) {
    if (target) return handle(target, envelope);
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
    for (const Entity entity : everyone_) handle(entity, envelope);
}

} // namespace ontic::detail

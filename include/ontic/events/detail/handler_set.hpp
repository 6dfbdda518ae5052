#pragma once

#include <ontic/core/detail/type_info.hpp>
#include <ontic/core/result.hpp>
#include <ontic/events/detail/exchange.hpp>
#include <ontic/kind/reactions.hpp>

#include <vector>

namespace ontic::detail {

/// What a field's handlers have asked for.
struct Wishes {
    void add(ComponentUpdate update) noexcept {
        modified = modified || update == ComponentUpdate::modified;
        remove = remove || update == ComponentUpdate::remove;
        destroy = destroy || update == ComponentUpdate::destroy;
    }

    bool modified = false;
    bool remove = false;
    bool destroy = false;
};

/// The handlers of all registered kinds for one event, as one subscriber. It gives the event to
/// each field in turn, and only then erases and destroys, so that every field sees it.
class HandlerSet {
public:
    struct KindAccess {
        bool (*is)(void* backend, Entity entity);
        void (*list)(void* backend, std::vector<Entity>& entities);
    };

    struct Field {
        const KindAccess* kind;
        /// For the handlers of a component's own type, which run once however many kinds bring
        /// them.
        const TypeInfo* component;
        Result<void> (*offer)(void* backend, Exchange& exchange, Entity entity, const void* event,
                              Wishes& wishes);
        Result<void> (*erase)(void* backend, Entity entity);
    };

    HandlerSet(void* backend, Exchange& exchange, std::string_view event) noexcept;

    void add(const Field& field);

    /// A null `target` stands for every entity of the kinds.
    void run(Entity target, const void* event);

private:
    void handle(Entity entity, const void* event);
    void apply(const Result<void>& done);

    void* backend_;
    Exchange& exchange_;
    std::string_view event_;
    std::vector<Field> fields_;
    std::vector<const KindAccess*> kinds_;
    std::vector<Entity> everyone_;
    std::vector<std::pair<Field, Wishes>> offered_;
};

} // namespace ontic::detail

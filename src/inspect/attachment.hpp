#pragma once

#include "io/load/undo.hpp"
#include "request.hpp"
#include "view.hpp"

#include <ontic/inspect/profiler.hpp>

#include <memory>
#include <vector>

namespace ontic::detail::inspection {

/// The game that an inspector is attached to. Destroying this touches none of it.
struct Attachment {
    Attachment(BoundBackend bound, Schedulers schedules)
        : target(std::move(bound)), view(target), schedulers(schedules.begin(), schedules.end()) {}
    Attachment(const Attachment&) = delete;
    Attachment& operator=(const Attachment&) = delete;
    ~Attachment() = default;

    /// The living entity that this text names.
    [[nodiscard]] Result<Entity> entity(std::string_view text) const {
        const std::optional<Entity> parsed = parse_handle(text);
        if (!parsed)
            return bad_request({"expected an entity such as 0x2a, found ", io::in_quotes(text)});
        if (*parsed && target.alive(*parsed)) return *parsed;
        return Error::join(ErrorCode::dead_entity, {"there is no entity ", text});
    }

    /// The same, or null for "null" and for no text.
    [[nodiscard]] Result<Entity> entity_or_null(std::string_view text) const {
        return text.empty() || text == "null" ? Entity{} : entity(text);
    }

    [[nodiscard]] Result<const SchemaIndex::Kind*> kind(std::string_view name) const {
        if (const SchemaIndex::Kind* found = view.schema.find_kind(name)) return found;
        return bad_request(
            {"the schema has no kind ", io::in_quotes(name), view.schema.suggest_kind(name)});
    }

    BoundBackend target;
    View view;
    std::vector<Scheduler*> schedulers;
};

} // namespace ontic::detail::inspection

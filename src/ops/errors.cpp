#include <ontic/ops/commands.hpp>
#include <ontic/ops/hierarchy.hpp>
#include <ontic/ops/roles.hpp>
#include <ontic/ops/shares.hpp>
#include <ontic/ops/spawn.hpp>

// The errors that the portable operations' templates share.

namespace ontic::detail {

Error too_few_ids() noexcept {
    return {ErrorCode::invalid_argument, "spawn_n: the span of ids is shorter than the count"};
}

Error unsupported_command(const Action& action) noexcept {
    return explain(action, {ErrorCode::unsupported, "this backend can't hold it"});
}

Result<void> check_other_roles(Context* context, const TypeInfo& type, std::string_view label,
                               bool is_kind) noexcept {
    constexpr std::string_view both =
        ". If it is a component too, give it the attribute ontic::as_component";
    if (context != nullptr &&
        ContextAccess::resources(*context).find(type, OwnerId::world) != nullptr) {
        return Error::join(ErrorCode::invalid_argument,
                           {label, " is a resource, not a component; ask for Resource<", label,
                            ">, or write it with set_resource", both});
    }
    if (!is_kind) return {};
    return Error::join(ErrorCode::invalid_argument,
                       {label, " is a kind, not a component; ask for its fields and With<Kind<",
                        label, ">>, or write them with update_in", both});
}

Error own_ancestor(Entity child, Entity parent) noexcept {
    return Error::join(ErrorCode::cycle, {"set_parent: under ", EntityText{parent}.view(), ", ",
                                          EntityText{child}.view(), " would be its own ancestor"});
}

Error no_such_owner(const Action& action) noexcept {
    return explain(action, {ErrorCode::invalid_argument,
                            "the handle is null, or its pool has been reclaimed"});
}

Error immovable_share_is_busy(const Action& action) noexcept {
    return explain(action, {ErrorCode::busy,
                            "it can't be moved, so it can't wait for the running query to end"});
}

} // namespace ontic::detail

#pragma once

#include "bound_backend.hpp"

#include <ontic/query/detail/cursor.hpp>

#include <deque>

namespace ontic::detail {

/// The `context` of a RuntimeQuery's term.
struct RuntimeTerm {
    static const RuntimeTerm& of(const QueryTerm& term) noexcept {
        return as<RuntimeTerm>(term.context);
    }
    [[nodiscard]] const ComponentType& type() const noexcept { return bound->type_of(component); }
    [[nodiscard]] const ComponentFunctions& functions() const noexcept {
        return bound->functions_for(component);
    }

    const BoundBackend* bound;
    std::size_t component;
};

/// Makes of the terms of `AnyBackend::each_block` what a Cursor takes, and of its blocks AnyBlocks.
class RuntimeQuery {
public:
    explicit RuntimeQuery(BoundBackend target)
        : bound(std::move(target)), host_(*bound.functions->host) {}
    RuntimeQuery(const RuntimeQuery&) = delete;
    RuntimeQuery& operator=(const RuntimeQuery&) = delete;
    ~RuntimeQuery() = default;

    Result<void> add(std::string_view text);
    /// Keeps the place of what a system is supplied with. `type` may be null, or must outlive this.
    void add_supplied(const ComponentType* type);

    /// It points into this, and is good until the next term is added.
    [[nodiscard]] QueryInfo info() const noexcept { return {&host_, terms_.data(), terms_.size()}; }
    [[nodiscard]] std::span<const ComponentType* const> types() const noexcept { return types_; }

    /// Passes on a plain block. Several threads may call it at once.
    void visit(const RowBlock& block, const std::function<void(const AnyBlock&)>& function) const;

    const BoundBackend bound;

private:
    QueryHost host_;
    std::deque<RuntimeTerm> contexts_;
    std::vector<QueryTerm> terms_;
    std::vector<const ComponentType*> types_; ///< By term.
    bool has_share_ = false; ///< One value may stand for many rows, which is no array.
};

} // namespace ontic::detail

#include "bound_backend.hpp"

#include <ontic/query/detail/cursor.hpp>

// Asks an engine for the entities of a query by names. It then leaves out what it would leave out
// of a typed query, such as its disabled entities, and hears of the same writes.

namespace ontic::detail {

namespace {

bool requires_it(const SoughtComponent& sought) noexcept {
    return sought.match == Match::fetch || sought.match == Match::with;
}

/// False if the engine has no source for these terms.
bool ask_source(const BoundBackend& bound, std::span<const SoughtComponent> wanted,
                const EntityVisitor& visit) {
    std::vector<QueryTerm> terms;
    bool apart = false;
    for (const SoughtComponent& sought : wanted) {
        const ComponentType& type = bound.type_of(sought.component);
        const ComponentFunctions& functions = bound.functions_for(sought.component);
        const bool asked = functions.put != nullptr && !type.info->share;
        apart = apart || !asked || functions.find == nullptr;
        if (!asked) continue;
        terms.push_back({type.identity, type.label(), sought.match, sought.written,
                         functions.native,
                         &functions == &bound.functions->by_type ? &type : nullptr});
    }
    const QueryInfo query = {bound.functions->host, terms.data(), terms.size()};
    std::pmr::monotonic_buffer_resource memory;
    BlockSource* const source =
        query.host->open({bound.backend, terms, nullptr, {}, 0, false}, memory);
    if (source == nullptr) return false;
    const Guard close{[&] { source->~BlockSource(); }};

    std::vector<BlockColumn> room(terms.size());
    std::vector<Entity> rows;
    for (QueryBlock block; source->next(block, room.data());) {
        rows.resize(block.last - block.first);
        query.to_entities(bound.backend, query.id_at(block.ids, block.first), rows.size(),
                          rows.data());
        bool arrays = block.plain && !apart;
        for (std::size_t i = 0; arrays && i != terms.size(); ++i) {
            const ComponentType& type = bound.type_of(wanted[i].component);
            arrays = !terms[i].fetched() || block.columns[i].data == nullptr || type.is_tag() ||
                     block.columns[i].stride == type.lifetime().size();
        }
        const std::size_t step = arrays ? rows.size() : 1;
        for (std::size_t at = 0; at != rows.size(); at += step) visit({&rows[at], step});
    }
    return true;
}

/// As a typed query does, it walks the smallest set from its end. False if none is required.
bool ask_sets(const BoundBackend& bound, std::span<const SoughtComponent> wanted,
              const EntityVisitor& visit) {
    std::optional<std::vector<Entity>> smallest;
    for (const SoughtComponent& sought : wanted) {
        const ComponentType& type = bound.type_of(sought.component);
        const auto contents = bound.functions_for(sought.component).set;
        if (contents == nullptr || !requires_it(sought) || type.info->share) continue;
        std::vector<Entity> slots = contents(bound.backend, type).slots;
        if (!smallest || slots.size() < smallest->size()) smallest = std::move(slots);
    }
    if (!smallest) return false;
    for (std::size_t i = smallest->size(); i-- != 0;) visit({&(*smallest)[i], 1});
    return true;
}

} // namespace

void BoundBackend::for_each_candidate(std::span<const SoughtComponent> wanted,
                                      const EntityVisitor& visit) const {
    const bool has_source = functions->host != nullptr && functions->archetypes == nullptr;
    if (!(has_source ? ask_source : ask_sets)(*this, wanted, visit)) for_each_block(visit);
}

} // namespace ontic::detail

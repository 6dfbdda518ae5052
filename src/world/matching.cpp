#include "matching.hpp"

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

/// The nearest share above the entity.
ColumnRef find_fallback(const QueryTerm& term, Pool& pool, const ValueSet& shares) noexcept {
    if (term.scopes == pool_identity) return {reinterpret_cast<std::byte*>(&pool.id), false};
    for (const OwnerId owner : {owner_of(pool.id), owner_of(pool.archetype->id), OwnerId::world}) {
        if ((term.scopes & only(scope_of(owner))) == 0) continue;
        if (const ValueSet::Node* node = shares.find(*term.type, owner))
            return {static_cast<std::byte*>(node->value), false};
    }
    return {};
}

} // namespace

const StoredType* ArchetypeMatcher::find_type(const QueryTerm& term,
                                              const Catalog& catalog) noexcept {
    const StoredType* type = term.match != Match::any ? catalog.find_type(*term.type) : nullptr;
    return type != nullptr && term.recent() ? type->stamps[term.match == Match::changed ? 1 : 0]
                                            : type;
}

bool ArchetypeMatcher::accepts(const Archetype& archetype) const noexcept {
    bool hidden = archetype.disabled;
    for (std::size_t i = 0; i != terms.size(); ++i) {
        const QueryTerm& term = terms[i];
        const StoredType* type = type_of(i);
        hidden = hidden && (type == nullptr || !type->info.disables);
        if (term.scopes > only(Scope::entity)) continue;
        const Archetype::Column* column = archetype.find(type);
        if (term.required() && column == nullptr) return false;
        if (term.match == Match::without && column != nullptr && !column->optional) return false;
    }
    return !hidden;
}

bool ArchetypeMatcher::find_columns(const Chunk& chunk, BlockColumn* columns,
                                    bool same_pool) const noexcept {
    for (std::size_t i = 0; i != terms.size(); ++i) {
        const QueryTerm& term = terms[i];
        if (term.scopes != 0 && same_pool) continue;
        const bool own = term.scopes == 0 || (term.scopes & only(Scope::entity)) != 0;
        const StoredType* type = own ? type_of(i) : nullptr;
        ColumnRef column = type != nullptr ? type->column(chunk.id) : ColumnRef{};
        if (!column && term.scopes != 0) column = find_fallback(term, *chunk.pool, shares);
        if (term.required() && !column) return false;
        if (term.match == Match::without && column && !column.optional()) return false;
        columns[i] = {column.data()};
        if (!column || term.scopes != 0) continue;
        if (column.optional()) columns[i].presence = &column.word(0);
        columns[i].stride = static_cast<std::uint32_t>(type->info.size);
        columns[i].boxed = term.fetched() && type->info.boxed;
    }
    return true;
}

bool ArchetypeMatcher::plain(const BlockColumn* columns) const noexcept {
    return std::none_of(columns, columns + terms.size(), [](const BlockColumn& column) {
        return column.presence != nullptr || column.boxed;
    });
}

const Pool* ChunkSearch::next_pool() noexcept {
    if (member_ != nullptr) return std::exchange(member_, member_->next)->pool;
    if (pool_ == nullptr) {
        if (archetypes_.empty()) return nullptr;
        pool_ = &archetypes_.front()->plain;
        archetypes_ = archetypes_.subspan(1);
    }
    return std::exchange(pool_, pool_->next);
}

const Chunk* ChunkSearch::next(const ArchetypeMatcher& matcher, BlockColumn* columns) noexcept {
    if (chunk_ != nullptr && chunk_->next != nullptr) {
        chunk_ = chunk_->next;
        matcher.find_columns(*chunk_, columns, true);
        return chunk_;
    }
    while (const Pool* pool = next_pool()) {
        if (!pool->empty() && (!pool->archetype->disabled || matcher.accepts(*pool->archetype)) &&
            matcher.find_columns(*pool->first, columns, false))
            return chunk_ = pool->first;
    }
    return chunk_ = nullptr;
}

} // namespace ontic::detail

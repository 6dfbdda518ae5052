#include <ontic/world/detail/matching.hpp>

#include <utility>

namespace ontic::detail {

namespace {

bool is_required(Match match) noexcept {
    return match != Match::maybe && match != Match::without && match != Match::any;
}

/// The nearest share above the entity.
ColumnRef find_fallback(const TermInfo& term, Pool& pool, const ValueSet& shares) noexcept {
    if (term.scopes == pool_identity) return {reinterpret_cast<std::byte*>(&pool.id), false};
    for (const OwnerId owner : {owner_of(pool.id), owner_of(pool.archetype->id), OwnerId::world}) {
        if ((term.scopes & only(scope_of(owner))) == 0) continue;
        if (const ValueSet::Node* node = shares.find(*term.type, owner))
            return {static_cast<std::byte*>(node->value), false};
    }
    return {};
}

} // namespace

void find_types(const QueryLayout& layout, const Catalog& catalog,
                const StoredType** types) noexcept {
    for (const TermInfo& term : layout.terms) {
        const StoredType* type = catalog.find_type(*term.type);
        const bool recent = term.match == Match::added || term.match == Match::changed;
        *types++ =
            type != nullptr && recent ? type->stamps[term.match == Match::changed ? 1 : 0] : type;
    }
}

bool Matcher::accepts(const Archetype& archetype) const noexcept {
    bool hidden = archetype.disabled;
    for (std::size_t i = 0; i != layout.terms.size(); ++i) {
        const TermInfo& term = layout.terms[i];
        hidden = hidden && (types[i] == nullptr || !types[i]->info.disables);
        if (term.scopes > only(Scope::entity)) continue;
        const Archetype::Column* column = archetype.find(types[i]);
        if (is_required(term.match) && column == nullptr) return false;
        if (term.match == Match::without && column != nullptr && !column->optional) return false;
    }
    return !hidden;
}

bool Matcher::find_columns(const Chunk& chunk, ColumnRef* columns, bool same_pool) const noexcept {
    for (std::size_t i = 0; i != layout.terms.size(); ++i) {
        const TermInfo& term = layout.terms[i];
        if (term.scopes != 0 && same_pool) continue;
        const bool own = term.scopes == 0 || (term.scopes & only(Scope::entity)) != 0;
        ColumnRef column = own && types[i] != nullptr ? types[i]->column(chunk.id) : ColumnRef{};
        if (!column && term.scopes != 0) column = find_fallback(term, *chunk.pool, shares);
        if (is_required(term.match) && !column) return false;
        if (term.match == Match::without && column && !column.optional()) return false;
        columns[i] = column;
    }
    return true;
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

const Chunk* ChunkSearch::next(const Matcher& matcher, ColumnRef* columns) noexcept {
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

#include "run_list.hpp"

#include <algorithm>

namespace ontic::detail {

void RunList::gather(void* backend, const QueryInfo& query, CursorOptions options, bool entities) {
    finish();
    backend_ = backend;
    query_ = query;
    options.bare = true;
    Cursor& cursor = cursor_.emplace(backend, query, options);
    query_.count -= options.wanted;
    bool lends = false;
    bool has_entity = false;
    for (const QueryTerm& term : query_.terms()) {
        lends = lends || term.lend_copy != nullptr;
        has_entity = has_entity || term.match == Match::any;
    }
    while (const RowBlock* block = cursor.next()) {
        const std::size_t size = lends ? 1 : block->last - block->first;
        for (std::size_t row = block->first; row != block->last; row += size)
            add(*block, row, size);
    }

    const bool converts = entities && has_entity && query.host->to_entities != nullptr;
    if (converts) entities_.resize(rows_);
    void* const* values = values_.data();
    Entity* converted = entities_.data();
    for (RowRun& run : runs_) {
        run.values = std::exchange(values, values + query_.count);
        if (converts) {
            query.to_entities(backend, run.ids, run.size, converted);
            run.entities = std::exchange(converted, converted + run.size);
        } else if (query.host->to_entities == nullptr) {
            run.entities = static_cast<const Entity*>(run.ids); // Sound: they are its ids.
        }
    }
}

void RunList::add(const RowBlock& block, std::size_t row, std::size_t size) {
    for (std::size_t i = 0; i != query_.count; ++i) {
        const QueryTerm& term = query_.first[i];
        void* value = term.fetched() ? block.columns[i].find(row) : nullptr;
        if (value != nullptr && term.lend_copy != nullptr) {
            RowLoan*& loan = loans_.emplace_back();
            loan = term.lend_copy(term, backend_, cursor_->memory());
            value = loan->begin(query_.entity_at(block.ids, row), value);
            loan->keep();
        }
        values_.push_back(value);
    }
    runs_.push_back({size, query_.id_at(block.ids, row), nullptr, nullptr});
    rows_ += size;
}

void RunList::finish() noexcept {
    if (!cursor_) return;
    for (RowLoan* loan : loans_) {
        if (loan == nullptr) continue;
        loan->end();
        loan->~RowLoan();
    }
    for (std::size_t i = 0; i != query_.count; ++i) {
        const QueryTerm& term = query_.first[i];
        for (std::size_t run = 0; term.announce != nullptr && run != runs_.size(); ++run) {
            if (values_[run * query_.count + i] != nullptr)
                query_.announce(term, backend_, runs_[run].ids, runs_[run].size, cursor_->tick());
        }
    }
    cursor_.reset();
    runs_.clear();
    values_.clear();
    entities_.clear();
    loans_.clear();
    rows_ = 0;
}

} // namespace ontic::detail

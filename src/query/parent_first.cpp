#include "sources.hpp"

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/ops/detail/tree.hpp>

#include <vector>

// Rows without a parent are passed on as they come. The others are put aside, and then handed out
// by walking each of their trees once.

namespace ontic::detail {

namespace {

class ParentFirstSource final : public BlockSource {
public:
    ParentFirstSource(void* backend, const QueryInfo& query, const CursorOptions& options,
                      Tree tree, std::pmr::memory_resource* memory)
        : backend_(backend), query_(query), terms_(query.count - 1),
          inner_(backend, query, options), tree_(tree), entities_(memory), ids_(memory),
          values_(memory), waiting_(memory), walk_(memory) {
        resolves_shares = true;
    }

    bool next(QueryBlock& block, BlockColumn* room) override {
        while (sorting_) {
            const RowBlock* run = inner_.next();
            if (run == nullptr) {
                index();
            } else if (run->columns[terms_].data != nullptr) {
                put_aside(*run);
            } else {
                block = *run;
                return true;
            }
        }
        std::size_t row = 0;
        if (!next_row(row)) return false;
        for (std::size_t i = 0; i != terms_; ++i) room[i].data = values_[row * terms_ + i];
        block = {ids_[row], room, 0, 1};
        return true;
    }

private:
    void put_aside(const RowBlock& run) {
        const std::size_t before = entities_.size();
        const std::size_t rows = run.last - run.first;
        entities_.resize(before + rows);
        query_.to_entities(backend_, query_.id_at(run.ids, run.first), rows, &entities_[before]);
        for (std::size_t row = run.first; row != run.last; ++row) {
            ids_.push_back(query_.id_at(run.ids, row));
            for (std::size_t i = 0; i != terms_; ++i)
                values_.push_back(query_.first[i].fetched() ? run.columns[i].find(row) : nullptr);
        }
    }

    void index() {
        sorting_ = false;
        waiting_.reserve(entities_.size());
        for (Entity& entity : entities_) waiting_.insert(mix(entity.bits()), nullptr, &entity);
    }

    /// Gives back the rows that were put aside, tree by tree and depth first.
    bool next_row(std::size_t& row) {
        while (true) {
            Entity current = walk_.next(tree_);
            if (!current) {
                while (unplaced_ != entities_.size() && !entities_[unplaced_]) ++unplaced_;
                if (unplaced_ == entities_.size()) return false;
                current = tree_.root_of(entities_[unplaced_]);
                walk_.start(current);
            }
            if (const HashTable::Entry* found = waiting_.find(mix(current.bits()))) {
                auto* entity = static_cast<Entity*>(found->value);
                *entity = {};
                row = static_cast<std::size_t>(entity - entities_.data());
                return true;
            }
        }
    }

    void* backend_;
    QueryInfo query_;
    std::size_t terms_; ///< Before the Parent.
    Cursor inner_;
    Tree tree_;
    std::pmr::vector<Entity> entities_; ///< Null once it has been given.
    std::pmr::vector<const void*> ids_;
    std::pmr::vector<void*> values_; ///< For each row, one for each term.
    HashTable waiting_;
    Tree::Walk walk_;
    std::size_t unplaced_ = 0; ///< All rows before this one have been given.
    bool sorting_ = true;
};

} // namespace

BlockSource* open_parent_first(void* backend, const QueryInfo& query, CursorOptions options,
                               std::pmr::memory_resource& memory) {
    return make_in<ParentFirstSource>(
        memory, backend, query,
        CursorOptions{.bare = true, .reader = options.reader, .memory = options.memory},
        options.tree(backend),
        options.memory != nullptr ? options.memory : std::pmr::get_default_resource());
}

} // namespace ontic::detail

#include "sources.hpp"

#include <ontic/backend/detail/value_set.hpp>

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

/// One row with nothing of its own, which the cursor gives the world's shares.
class WorldScopeSource final : public BlockSource {
public:
    bool next(QueryBlock& block, BlockColumn* room) override {
        block = {nullptr, room, 0, 1};
        return std::exchange(fresh_, false);
    }

private:
    bool fresh_ = true;
};

/// Each instance of one global share, oldest first, or else a null pointer. It holds a linear one
/// that is being written until the next step or its own end.
class InstanceSource final : public BlockSource {
public:
    InstanceSource(const ValueSet* shares, const QueryTerm& term, std::size_t position) noexcept
        : shares_(shares), term_(term), position_(position) {
        resolves_shares = true;
    }
    InstanceSource(const InstanceSource&) = delete;
    InstanceSource& operator=(const InstanceSource&) = delete;
    ~InstanceSource() override { hold(nullptr); }

    bool next(QueryBlock& block, BlockColumn* room) override {
        const bool first = !std::exchange(begun_, true);
        if (shares_ != nullptr && (first || node_ != nullptr))
            hold(shares_->next(*term_.type, term_.scopes, node_));
        room[position_].data = node_ != nullptr ? node_->value : nullptr;
        block = {nullptr, room, 0, 1};
        return node_ != nullptr || (first && !term_.required());
    }

private:
    void hold(ValueSet::Node* node) noexcept {
        const bool exclusive = term_.written && term_.linear;
        if (exclusive && node_ != nullptr) node_->writer.unlock();
        node_ = node;
        if (exclusive && node_ != nullptr) node_->writer.lock();
    }

    const ValueSet* shares_;
    const QueryTerm& term_;
    std::size_t position_;
    ValueSet::Node* node_ = nullptr;
    bool begun_ = false;
};

} // namespace

BlockSource* open_global_shares(void* backend, const QueryInfo& query,
                                std::pmr::memory_resource& memory) {
    const std::span<const QueryTerm> terms = query.terms();
    const auto first = std::ranges::find_if(terms, &QueryTerm::global);
    if (std::ranges::count_if(terms, &QueryTerm::global) != 1 || !first->fetched())
        return make_in<WorldScopeSource>(memory);
    return make_in<InstanceSource>(memory, query.host->shares(backend), *first,
                                   static_cast<std::size_t>(first - terms.begin()));
}

} // namespace ontic::detail

#include "entity_list.hpp"

#include <ontic/schedule/game_loop.hpp>

#include <algorithm>

namespace ontic::detail::inspection {

namespace {
/// Work is followed by a rest of this many times its length.
constexpr double rest = 30;
} // namespace

double Pace::now() noexcept { return steady_seconds(); }

bool Pace::due() const noexcept { return now() >= rested_; }

void Pace::spend(double seconds, bool finished) noexcept {
    spent_ += seconds;
    if (finished) rested_ = now() + rest * std::exchange(spent_, 0);
}

std::vector<Entity>& EntityListKeeper::list_for(Entity entity) {
    const SchemaIndex::Kind* kind = game_.view.source.kind_of(entity);
    const auto& kinds = game_.view.schema.kinds;
    return next_
        ->by_kind[kind != nullptr ? static_cast<std::size_t>(kind - kinds.data()) : kinds.size()];
}

/// The handles have to be copied at one go. Only those of a block are known to have one kind.
void EntityListKeeper::begin() {
    const View& view = game_.view;
    std::shared_ptr<EntityList> entity_list = std::move(spare_);
    if (entity_list.use_count() != 1)
        entity_list = std::make_shared<EntityList>(); // a search has the old one
    entity_list->by_kind.resize(view.schema.kinds.size() + 1);
    for (std::vector<Entity>& list : entity_list->by_kind) list.clear();
    for (std::size_t i = 0; latest_ && i != entity_list->by_kind.size(); ++i) {
        const std::size_t expected = latest_->by_kind[i].size();
        if (entity_list->by_kind[i].capacity() < expected)
            entity_list->by_kind[i].reserve(expected * 17 / 16);
    }
    unsorted_.clear();
    sorted_ = 0;
    next_ = std::move(entity_list);
    const BackendFunctions& functions = *game_.target.functions;
    if (functions.archetypes == nullptr) return functions.list(game_.target.backend, unsorted_);
    game_.target.for_each_block([&](std::span<const Entity> block) {
        std::vector<Entity>& list = list_for(block[0]);
        list.insert(list.end(), block.begin(), block.end());
    });
}

void EntityListKeeper::advance(double deadline) {
    if (!busy() && !pace_.due()) return;
    const bool finished = pace_.work(deadline, [&] {
        if (!busy()) begin();
        for (const std::size_t end = std::min(sorted_ + slice, unsorted_.size()); sorted_ != end;) {
            const Entity entity = unsorted_[sorted_++];
            if (game_.target.alive(entity)) list_for(entity).push_back(entity);
        }
        return sorted_ == unsorted_.size();
    });
    if (finished) spare_ = std::exchange(latest_, std::exchange(next_, nullptr));
}

void EntityListKeeper::invalidate() noexcept {
    next_ = nullptr;
    pace_.hurry();
}

} // namespace ontic::detail::inspection

#include <ontic/core/detail/mix.hpp>
#include <ontic/query/parent_first.hpp>

namespace ontic::detail {

bool TreeOrder::next(std::size_t& row) {
    if (!indexed_) {
        waiting_.reserve(entities_.size());
        for (Entity& entity : entities_) waiting_.insert(mix(entity.bits()), nullptr, &entity);
        indexed_ = true;
    }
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

} // namespace ontic::detail

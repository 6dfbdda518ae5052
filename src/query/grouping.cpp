#include <ontic/query/detail/grouping.hpp>

namespace ontic::detail {

Grouping::Group& Grouping::open(std::uint64_t hash) {
    groups_.push_back(groups_.get_allocator().new_object<Group>(Group{groups_.size()}));
    index_.insert(hash, nullptr, groups_.back());
    return *groups_.back();
}

void Grouping::append(Group& group, std::size_t rows) {
    const std::size_t run = next_.size();
    next_.push_back(none);
    (group.last != none ? next_[group.last] : group.first) = run;
    group.last = run;
    group.rows += rows;
}

} // namespace ontic::detail

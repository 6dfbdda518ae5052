#pragma once

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/type/detail/equality.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace ontic::detail {

/// Sorts runs of rows into groups. Both are numbered from 0 in the order in which they come.
class Grouping {
public:
    /// `scratch` is never given anything back.
    explicit Grouping(std::pmr::memory_resource* scratch) noexcept
        : index_(scratch), groups_(scratch), next_(scratch) {}

    /// Puts the next run in the group of this hash for which `fits(group)`, or else in a new one,
    /// and tells whether it is new.
    template <class Fits>
    bool add(IdentityHash hash, std::size_t rows, Fits&& fits) {
        const HashTable::Entry* known = index_.find(hash.state, [&](const HashTable::Entry& entry) {
            return fits(static_cast<const Group*>(entry.value)->number);
        });
        Group* group = known != nullptr ? static_cast<Group*>(known->value) : nullptr;
        if (group == nullptr) {
            const std::size_t oldest = groups_.size() - hash.checks(groups_.size(), hash_misleads_);
            for (std::size_t i = groups_.size(); group == nullptr && i-- != oldest;) {
                if (fits(i)) group = groups_[i];
            }
            hash_misleads_ = hash_misleads_ || group != nullptr;
        }
        append(group != nullptr ? *group : open(hash.state), rows);
        return group == nullptr;
    }

    /// Calls `visit(run)` for the group's runs, in order, and counts their rows.
    template <class F>
    std::size_t for_each_run(std::size_t group, F&& visit) const {
        for (std::size_t run = groups_[group]->first; run != none; run = next_[run]) visit(run);
        return groups_[group]->rows;
    }

private:
    static constexpr std::size_t none = ~std::size_t{0};

    struct Group {
        std::size_t number;
        std::size_t first = none;
        std::size_t last = none;
        std::size_t rows = 0;
    };

    Group& open(std::uint64_t hash);
    void append(Group& group, std::size_t rows);

    HashTable index_;
    std::pmr::vector<Group*> groups_;
    std::pmr::vector<std::size_t> next_; ///< By run.
    bool hash_misleads_ = false;
};

} // namespace ontic::detail

#include "run_map.hpp"

#include "core/pages.hpp"

#include <algorithm>

namespace ontic::detail {

void RunMap::reserve(std::size_t runs) { reserve_pages(runs_, runs); }

void RunMap::add_indexed(std::uint64_t handle, std::uint64_t number, std::size_t count) {
    // All that can fail comes first.
    for (Index* index : {&by_handle_, &by_number_}) {
        if (index->built) index->others.reserve(count);
    }
    append(handle, number, count);
    const auto run = static_cast<std::uint32_t>(runs_.size() - 1);
    for (std::size_t i = 0; by_handle_.built && i != count; ++i)
        by_handle_.others.set(handle + i, run);
    for (std::size_t i = 0; by_number_.built && i != count; ++i)
        by_number_.others.set(number + i, run);
}

void RunMap::allow_repeats() {
    build(by_number_);
    by_number_.repeats = true;
}

void RunMap::build(Index& index) const {
    if (index.built) return;
    constexpr std::uint32_t long_run = 64;
    std::size_t others = 0;
    for (const Run& run : runs_) others += run.count < long_run ? run.count : 0;
    index.others.reserve(others);
    index.long_runs.clear();
    for (std::uint32_t i = 0; i != runs_.size(); ++i) {
        const Run& run = runs_[i];
        if (run.count >= long_run) {
            index.long_runs.push_back(i);
        } else {
            for (std::uint32_t k = 0; k != run.count; ++k) index.others.set(run.*index.key + k, i);
        }
    }
    std::ranges::sort(index.long_runs, {}, [&](std::uint32_t i) { return runs_[i].*index.key; });
    index.built = true;
}

std::optional<RunMap::Run> RunMap::find(Index& index, std::uint64_t key) const {
    const auto take = [&](std::size_t i) -> std::optional<Run> {
        if (i >= runs_.size() || key - runs_[i].*index.key >= runs_[i].count) return std::nullopt;
        index.last_found = i;
        const Run& run = runs_[i];
        const auto skipped = static_cast<std::uint32_t>(key - run.*index.key);
        return Run{run.handle + skipped, run.number + skipped, run.count - skipped};
    };
    if (!index.repeats) {
        if (const std::optional<Run> same = take(index.last_found)) return same;
        if (const std::optional<Run> next = take(index.last_found + 1)) return next;
    }
    if (runs_.size() <= 1) return take(0);
    build(index);
    if (const std::optional<std::uint32_t> hashed = index.others.find(key)) return take(*hashed);
    const auto after = std::ranges::upper_bound(
        index.long_runs, key, {}, [&](std::uint32_t i) { return runs_[i].*index.key; });
    return after != index.long_runs.begin() ? take(after[-1]) : std::nullopt;
}

std::optional<RunMap::Run> RunMap::from_handle(std::uint64_t handle) const {
    return find(by_handle_, handle);
}

std::optional<RunMap::Run> RunMap::from_number(std::uint64_t number) const {
    return find(by_number_, number);
}

} // namespace ontic::detail

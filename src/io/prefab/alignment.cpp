#include "alignment.hpp"

#include "io/document/stable_sort.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace ontic::detail::io {

namespace {

using Items = std::vector<std::size_t>;
using ItemKeys = std::vector<std::uint64_t>;

/// Unpaired items that have one key, in order.
struct Class {
    Items olds;
    Items news;
};
using Classes = std::unordered_map<std::uint64_t, Class>;

Classes classes_of(const Alignment& alignment, std::span<const std::uint64_t> before,
                   std::span<const std::uint64_t> after) {
    Classes classes;
    for (std::size_t old = 0; old != before.size(); ++old) {
        if (!alignment.taken[old]) classes[before[old]].olds.push_back(old);
    }
    for (std::size_t item = 0; item != after.size(); ++item) {
        const auto same =
            alignment.olds[item] == unpaired ? classes.find(after[item]) : classes.end();
        if (same != classes.end()) same->second.news.push_back(item);
    }
    return classes;
}

/// The leaves that only one item of a list has, and which item that is.
class Marks {
public:
    explicit Marks(const Sequence& sequence) : leaves(sequence.contents.size()) {
        for (std::size_t item = 0; item != leaves.size(); ++item) {
            sequence.leaves(item, leaves[item]);
            for (const HashedLeaf& leaf : leaves[item]) {
                std::size_t& owner = owners_.try_emplace(leaf.hash, item).first->second;
                if (owner != item) owner = unpaired;
            }
        }
    }

    [[nodiscard]] std::size_t owner(const HashedLeaf& leaf) const {
        const auto found = owners_.find(leaf.hash);
        return found != owners_.end() ? found->second : unpaired;
    }

    std::vector<std::vector<HashedLeaf>> leaves;

private:
    std::unordered_map<std::uint64_t, std::size_t> owners_;
};

/// What the marks of one item say of its being a certain item of the other list.
struct Evidence {
    Evidence(const Marks& own, std::size_t item, const Marks& other, std::size_t candidate) {
        for (const HashedLeaf& leaf : own.leaves[item]) {
            if (own.owner(leaf) != item) continue;
            has_name = has_name || leaf.is_text;
            const std::size_t owner = other.owner(leaf);
            if (owner == unpaired) continue;
            ++(owner == candidate ? in_favour : against);
            name_is_anothers = name_is_anothers || (leaf.is_text && owner != candidate);
        }
    }

    [[nodiscard]] bool objects() const noexcept { return name_is_anothers || against > in_favour; }

    std::size_t in_favour = 0;
    std::size_t against = 0;
    bool has_name = false; ///< Two items are less likely to have a text by chance than a number.
    bool name_is_anothers = false;
};

class Aligner {
public:
    Aligner(Alignment& alignment, const Sequence& before, const Sequence& after) noexcept
        : alignment_(alignment), before_(before), after_(after) {}

    void run() {
        if (!open()) return;
        pair_twins(before_.contents, after_.contents, false);
        if (open()) pair_by_place();
        if (!open()) return;
        auto [olds, news] = gaps();
        std::ranges::transform(olds, before_.contents, olds.begin(), combine);
        std::ranges::transform(news, after_.contents, news.begin(), combine);
        pair_twins(olds, news, true);
        pair_twins(before_.contents, after_.contents, true);
        if (open()) pair_by_marks();
        if (open()) pair_by_place();
    }

private:
    /// Whether both lists have unpaired items.
    [[nodiscard]] bool open() const noexcept {
        return std::ranges::count(alignment_.olds, unpaired) != 0 &&
               std::count(alignment_.taken.begin(), alignment_.taken.end(), false) != 0;
    }
    [[nodiscard]] bool placeless(std::size_t item) const noexcept {
        return !after_.placeless.empty() && after_.placeless[item];
    }
    [[nodiscard]] bool equal(std::size_t item, std::size_t old) const noexcept {
        return after_.contents[item] == before_.contents[old];
    }

    /// For each item of either list, the old number of the last paired one ahead of it.
    [[nodiscard]] std::pair<ItemKeys, ItemKeys> gaps() const {
        ItemKeys olds(alignment_.taken.size(), unpaired);
        ItemKeys news(alignment_.olds.size(), unpaired);
        for (std::size_t old = 1; old < olds.size(); ++old)
            olds[old] = alignment_.taken[old - 1] ? old - 1 : olds[old - 1];
        for (std::size_t item = 1; item < news.size(); ++item) {
            const std::size_t last = alignment_.olds[item - 1];
            news[item] = last != unpaired ? last : news[item - 1];
        }
        return {std::move(olds), std::move(news)};
    }

    /// Of equal items, it doesn't matter which is new, but it does which has gone.
    void pair_twins(std::span<const std::uint64_t> before, std::span<const std::uint64_t> after,
                    bool may_grow) {
        for (auto& [key, twins] : classes_of(alignment_, before, after)) {
            if (twins.news.size() != twins.olds.size()) {
                if (!may_grow || twins.news.size() < twins.olds.size()) continue;
                stable_sort_by(twins.news,
                               [&](std::size_t item) { return placeless(item) ? 1U : 0U; });
            }
            for (std::size_t i = 0; i != twins.olds.size(); ++i)
                alignment_.pair(twins.news[i], twins.olds[i]);
        }
    }

    /// Where a gap has as many items as it had, each is taken to have been edited where it stands.
    void pair_by_place() {
        const auto [olds, news] = gaps();
        for (auto& [key, gap] : classes_of(alignment_, olds, news)) {
            const auto fits = [&](std::size_t item, std::size_t old) {
                return equal(item, old) || !placeless(item);
            };
            if (!std::ranges::equal(gap.news, gap.olds, fits))
                std::erase_if(gap.news, [&](std::size_t item) { return placeless(item); });
            const auto plausible = [&](std::size_t item, std::size_t old) {
                return equal(item, old) || may_be(item, old);
            };
            if (!std::ranges::equal(gap.news, gap.olds, plausible)) continue;
            for (std::size_t i = 0; i != gap.olds.size(); ++i)
                alignment_.pair(gap.news[i], gap.olds[i]);
        }
    }

    [[nodiscard]] bool may_be(std::size_t item, std::size_t old) {
        find_marks();
        const Evidence back{*new_marks_, item, *old_marks_, old};
        const Evidence forth{*old_marks_, old, *new_marks_, item};
        return !back.objects() && !forth.objects() &&
               !(after_.wary && forth.has_name && forth.in_favour == 0);
    }

    /// An item may have moved too, if it has kept more marks than it has changed leaves.
    void pair_by_marks() {
        find_marks();
        for (std::size_t item = 0; item != alignment_.olds.size(); ++item) {
            if (alignment_.olds[item] != unpaired) continue;
            const std::vector<HashedLeaf>& leaves = new_marks_->leaves[item];
            const auto mark = std::ranges::find_if(leaves, [&](const HashedLeaf& leaf) {
                return new_marks_->owner(leaf) == item && old_marks_->owner(leaf) != unpaired;
            });
            const std::size_t old = mark != leaves.end() ? old_marks_->owner(*mark) : unpaired;
            if (old == unpaired || alignment_.taken[old]) continue;
            // This comes first, since it bounds the work on `old` by the size of `item`.
            const Evidence back{*new_marks_, item, *old_marks_, old};
            if (back.against != 0 || old_marks_->leaves[old].size() >= 2 * leaves.size()) continue;
            if (Evidence{*old_marks_, old, *new_marks_, item}.against == 0 &&
                back.in_favour > changed(leaves, old_marks_->leaves[old]))
                alignment_.pair(item, old);
        }
    }

    static std::size_t changed(const std::vector<HashedLeaf>& now,
                               const std::vector<HashedLeaf>& then) {
        std::unordered_set<std::uint64_t> had;
        for (const HashedLeaf& leaf : then) had.insert(leaf.hash);
        std::size_t kept = 0;
        for (const HashedLeaf& leaf : now) kept += had.erase(leaf.hash);
        return std::max(now.size(), then.size()) - kept;
    }

    void find_marks() {
        if (!old_marks_) old_marks_.emplace(before_);
        if (!new_marks_) new_marks_.emplace(after_);
    }

    Alignment& alignment_;
    const Sequence& before_;
    const Sequence& after_;
    std::optional<Marks> old_marks_;
    std::optional<Marks> new_marks_;
};

} // namespace

void add_leaves(const Node& node, std::uint64_t path, std::vector<HashedLeaf>& leaves) {
    if (node.items().empty())
        return leaves.push_back({combine(path, fingerprint(node)), node.is(Node::Sort::text)});
    std::uint64_t index = 0;
    for (const Node& item : node.items()) {
        const std::uint64_t step = node.is(Node::Sort::object) ? hash_text(*item.key) : index++;
        add_leaves(item, combine(path, step), leaves);
    }
}

void Alignment::pair_evident(const Sequence& before, const Sequence& after) {
    Aligner{*this, before, after}.run();
}

void Alignment::pair_equal(std::span<const std::uint64_t> before,
                           std::span<const std::uint64_t> after) {
    for (const auto& [key, same] : classes_of(*this, before, after)) {
        for (std::size_t i = 0; i != std::min(same.olds.size(), same.news.size()); ++i)
            pair(same.news[i], same.olds[i]);
    }
}

} // namespace ontic::detail::io

#include "relink.hpp"

#include <algorithm>
#include <unordered_map>

namespace ontic::detail::io {

namespace {

/// A file's hierarchy, by handles.
struct Forest {
    explicit Forest(const Loader& loader) {
        for (const Outline::Link& link : loader.links()) {
            const Entity child = loader.handles[link.child];
            const Entity parent = loader.handles[link.parent];
            if (!child || !parent) continue;
            parents.emplace(child, parent);
            children[parent].push_back(child);
        }
    }

    [[nodiscard]] Entity parent_of(Entity child) const {
        const auto found = parents.find(child);
        return found != parents.end() ? found->second : Entity{};
    }
    [[nodiscard]] std::vector<Entity> children_of(Entity parent) const {
        const auto found = children.find(parent);
        return found != children.end() ? found->second : std::vector<Entity>{};
    }

    std::unordered_map<Entity, Entity> parents;
    std::unordered_map<Entity, std::vector<Entity>> children;
};

/// Moves entities, and knows how to put them back.
class Mover {
public:
    explicit Mover(const BoundBackend& target) noexcept : target_(target) {}

    [[nodiscard]] Entity parent_of(Entity child) const { return target_.parent_of(child); }

    /// Remembers its place, and returns its parent.
    Entity note(Entity child) {
        moved_.push_back(child);
        const Entity parent = parent_of(child);
        if (parent && !lists_.contains(parent)) lists_.emplace(parent, target_.children(parent));
        return parent;
    }

    [[nodiscard]] bool any_is_root() const {
        return std::ranges::any_of(
            moved_, [&](Entity child) { return target_.alive(child) && !parent_of(child); });
    }

    Result<void> detach(Entity child) {
        return note(child) ? set_parent(child, {}) : Result<void>{};
    }

    /// Makes it the last child.
    Result<void> append(Entity child, Entity parent) {
        return detach(child).and_then([&] { return set_parent(child, parent); });
    }

    void put_back() const {
        for (const Entity child : moved_) set_parent(child, {});
        for (const auto& [parent, children] : lists_) {
            for (const Entity child : children) set_parent(child, {}), set_parent(child, parent);
        }
    }

private:
    Result<void> set_parent(Entity child, Entity parent) const {
        return target_.functions->set_parent(target_.backend, child, parent, no_index);
    }

    const BoundBackend& target_;
    std::vector<Entity> moved_;
    std::unordered_map<Entity, std::vector<Entity>> lists_; ///< As they were when first one left.
};

} // namespace

void guard_links(const Loader& before, const Loader& after, Undo& undo) {
    if (before.outline.links.empty()) return;
    const Forest is{after};
    const auto mover = std::make_shared<Mover>(after.target);
    for (const Outline::Link& link : before.links()) {
        const Entity child = before.handles[link.child];
        if (!is.parent_of(child) && after.target.alive(child) && mover->parent_of(child))
            mover->note(child);
    }
    undo.add([mover] {
        if (mover->any_is_root()) mover->put_back();
    });
}

Result<void> relink(const Loader& before, const Loader& after, Undo& undo,
                    std::unordered_set<Entity>& edited) {
    if (before.outline.links.empty() && after.outline.links.empty()) return {};
    const BoundBackend& target = after.target;
    const Forest was{before};
    const Forest is{after};
    const auto mover = std::make_shared<Mover>(target);
    undo.add([mover] { mover->put_back(); });
    const auto moves = [&](Entity entity) { return was.parent_of(entity) != is.parent_of(entity); };

    // All leave first, so that no cycle arises on the way.
    for (const Entity entity : after.handles) {
        if (!target.alive(entity) || !moves(entity)) continue;
        if (Result<void> left = mover->detach(entity); !left) return left;
        edited.insert(entity);
    }
    for (const Entity parent : after.handles) {
        if (!is.children.contains(parent) || !target.alive(parent)) continue;
        const std::vector<Entity> children = is.children_of(parent);
        std::vector<Entity> stayed = was.children_of(parent);
        std::erase_if(stayed, moves);
        // From the first that is out of its old order, each goes to the end in turn.
        for (auto child = std::ranges::mismatch(children, stayed).in1; child != children.end();
             ++child) {
            if (!target.alive(*child) || (!moves(*child) && mover->parent_of(*child) != parent))
                continue;
            if (Result<void> joined_up = mover->append(*child, parent); !joined_up)
                return joined_up;
        }
    }
    return {};
}

} // namespace ontic::detail::io

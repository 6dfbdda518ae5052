#include <ontic/backend/tree.hpp>
#include <ontic/core/guard.hpp>

#include <algorithm>
#include <bit>

namespace ontic::detail {

Entity Tree::parent_of(Entity child) const {
    if (ask_parent_ != nullptr) return ask_parent_(backend_, child);
    const Parent* link = parent_(backend_, child);
    const Children* list = link != nullptr ? children_(backend_, link->entity) : nullptr;
    return list != nullptr && link->slot_ < list->slots.size() && list->slots[link->slot_] == child
               ? link->entity
               : Entity{};
}

Entity Tree::child_from(Entity parent, std::size_t& slot) const {
    const Children* list = children_(backend_, parent);
    for (; list != nullptr && slot < list->slots.size(); ++slot) {
        const Parent* link = parent_(backend_, list->slots[slot]);
        if (link != nullptr && link->entity == parent && link->slot_ == slot)
            return list->slots[slot];
    }
    return {};
}

Entity Tree::next(Entity root, Entity current) const {
    for (std::size_t slot = 0;;) {
        if (const Entity child = child_from(current, slot)) return child;
        if (current == root) return {};
        const Parent& link = *parent_(backend_, current);
        current = link.entity;
        slot = link.slot_ + 1;
    }
}

Entity Tree::root_of(Entity entity) const {
    // The mark is moved up ever more rarely, so a climb round a cycle comes back to it.
    Entity mark = entity;
    for (std::size_t steps = 1;; ++steps) {
        const Entity above = parent_of(entity);
        if (!above || above == mark) return entity;
        entity = above;
        if (std::has_single_bit(steps)) mark = entity;
    }
}

void Tree::Walk::start(Entity root) noexcept {
    root_ = current_ = root;
    waiting_.clear();
}

Entity Tree::Walk::next(const Tree& tree) {
    if (!current_) return {};
    if (tree.ask_children_ == nullptr) return current_ = tree.next(root_, current_);
    const auto earlier = static_cast<std::ptrdiff_t>(waiting_.size());
    tree.ask_children_(tree.backend_, current_, waiting_);
    // An engine may allow a cycle, which can only lead back to the root.
    waiting_.erase(std::remove(waiting_.begin() + earlier, waiting_.end(), root_), waiting_.end());
    std::reverse(waiting_.begin() + earlier, waiting_.end());
    if (waiting_.empty()) return current_ = {};
    current_ = waiting_.back();
    waiting_.pop_back();
    return current_;
}

bool Tree::contains(Entity root, Entity entity) const {
    // An entity that is n levels below the root is reached in n steps, and the root then has at
    // least n descendants to step through.
    Walk below;
    below.start(root);
    while (entity != root) {
        entity = parent_of(entity);
        if (!entity || !below.next(*this)) return false;
    }
    return true;
}

/// Drops the entries that don't count, and puts `inserted` at `position` among the others.
void Tree::renumber(Entity parent, Children& children, Entity inserted,
                    std::size_t position) const {
    std::vector<Entity>& slots = children.slots;
    std::size_t kept = 0;
    for (std::size_t slot = 0; const Entity child = child_from(parent, slot); ++slot) {
        if (child != inserted) slots[kept++] = child;
    }
    slots.resize(kept);
    slots.insert(slots.begin() + static_cast<std::ptrdiff_t>(std::min(position, kept)), inserted);
    for (std::size_t slot = 0; slot != slots.size(); ++slot) {
        Parent* link = parent_(backend_, slots[slot]);
        if (link != nullptr && link->entity == parent) link->slot_ = slot;
    }
}

Parent Tree::enlist(Entity parent, Entity child, std::size_t position) const {
    Children& children = *children_(backend_, parent);
    std::vector<Entity>& slots = children.slots;
    const bool full = slots.size() == slots.capacity();
    if (position == at_end && !full) {
        slots.push_back(child);
        return {parent, slots.size() - 1};
    }
    if (full) { // room for as many again as there are, so that clearing out is paid for
        std::size_t living = 0;
        for (std::size_t slot = 0; child_from(parent, slot); ++slot) ++living;
        slots.reserve(2 * living + 2);
    }
    renumber(parent, children, child, position);
    return {parent, std::min(position, slots.size() - 1)};
}

Result<void> Tree::destroy(Entity root, Result<void> (*one)(void* backend, Entity entity)) const {
    // Listed first, because an engine's listener may change the tree meanwhile.
    alignas(Entity) std::byte room[4096];
    std::pmr::monotonic_buffer_resource scratch{room, sizeof room};
    std::pmr::vector<Entity> doomed{&scratch};
    Result<void> done = catch_bad_alloc([&] {
        Walk walk{&scratch};
        walk.start(root);
        for (Entity entity = root; entity; entity = walk.next(*this)) doomed.push_back(entity);
    });
    for (; done && !doomed.empty(); doomed.pop_back()) done = one(backend_, doomed.back());
    return done;
}

} // namespace ontic::detail

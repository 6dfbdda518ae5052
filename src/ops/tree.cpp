#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/detail/tree.hpp>

#include <algorithm>
#include <bit>

namespace ontic::detail {

Entity Tree::parent_of(Entity child) const {
    if (functions_->ask_parent != nullptr) return functions_->ask_parent(backend_, child);
    const Parent* link = find_parent(child);
    const Children* list = link != nullptr ? find_children(link->entity) : nullptr;
    return list != nullptr && list->holds(link->slot_) &&
                   list->slots[link->slot_].value == child.bits()
               ? link->entity
               : Entity{};
}

Entity Tree::child_in(Entity parent, const Children& children, std::size_t slot) const {
    if (!children.holds(slot)) return {};
    const Entity child = Entity::from_bits(children.slots[slot].value);
    const Parent* link = find_parent(child);
    return link != nullptr && link->entity == parent && link->slot_ == slot ? child : Entity{};
}

Entity Tree::child_from(Entity parent, std::size_t& cursor) const {
    // A cursor other than 0 is one more than the slot of the latest child.
    const Children* list = find_children(parent);
    if (list == nullptr || cursor > list->slots.size()) return {};
    for (cursor = cursor == 0 ? list->first() : list->slots[cursor - 1].next;
         cursor != RankedList::none; cursor = list->slots[cursor].next) {
        if (const Entity child = child_in(parent, *list, cursor)) return child;
    }
    return {};
}

void Tree::list_children(Entity parent, std::pmr::vector<Entity>& children) const {
    if (functions_->ask_children != nullptr)
        return functions_->ask_children(backend_, parent, children);
    for (std::size_t cursor = 0; const Entity child = child_from(parent, cursor); ++cursor)
        children.push_back(child);
}

Entity Tree::next(Entity root, Entity current) const {
    for (std::size_t cursor = 0;;) {
        if (const Entity child = child_from(current, cursor)) return child;
        if (current == root) return {};
        const Parent& link = *find_parent(current);
        current = link.entity;
        cursor = link.slot_ + 1;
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
    if (tree.functions_->ask_children == nullptr) return current_ = tree.next(root_, current_);
    const auto earlier = static_cast<std::ptrdiff_t>(waiting_.size());
    tree.functions_->ask_children(tree.backend_, current_, waiting_);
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

void Tree::sweep(Entity parent, Children& children, std::size_t count) const {
    for (RankedList::Index slot = children.first(); slot != RankedList::none && count != 0;
         slot = children.slots[slot].next) {
        if (child_in(parent, children, slot)) {
            --count;
        } else {
            children.erase(slot);
        }
    }
}

void Tree::shrink(Entity parent, Children& children) const {
    if (children.slots.size() <= 4 * children.size() + 16) return;
    // Without memory for a smaller list, the large one stays.
    static_cast<void>(catch_bad_alloc([&] {
        RankedList smaller;
        smaller.slots.reserve(2 * children.size());
        sweep(parent, children, at_end);
        for (RankedList::Index slot = children.first(); slot != RankedList::none;
             slot = children.slots[slot].next) {
            const std::uint64_t child = children.slots[slot].value;
            find_parent(Entity::from_bits(child))->slot_ = smaller.insert(at_end, child);
        }
        static_cast<RankedList&>(children) = std::move(smaller);
    }));
}

Parent Tree::enlist(Entity parent, Entity child, std::size_t position,
                    std::optional<std::uint64_t> untold) const {
    Children& children = *find_children(parent);
    const bool counts = position != 0 && position < children.size();
    if (children.full() || (counts && untold && *untold != children.checked)) {
        sweep(parent, children, at_end);
        children.checked = untold.value_or(0);
        // Room for as many again as there are, so that clearing out is paid for.
        if (2 * children.size() >= children.slots.capacity())
            children.slots.reserve(2 * children.slots.capacity() + 2);
    } else if (counts && !untold) {
        sweep(parent, children, position + 1);
    }
    if (position < children.size() && parent_of(child) == parent) {
        // Its present entry stays until the new one counts.
        const auto present = static_cast<RankedList::Index>(find_parent(child)->slot_);
        if (children.position_of(present) < position) ++position;
    }
    return {parent, children.insert(position, child.bits())};
}

std::optional<Parent> Tree::link_of(Entity child) const {
    const Parent* link = functions_->find_parent != nullptr ? find_parent(child) : nullptr;
    return link != nullptr ? std::optional{*link} : std::nullopt;
}

void Tree::unlist(Entity child, bool walked) const {
    const Entity parent = parent_of(child);
    if (!parent) return;
    Children& children = *find_children(parent);
    children.erase(static_cast<RankedList::Index>(find_parent(child)->slot_));
    if (!walked) shrink(parent, children);
}

void Tree::forget(const std::optional<Parent>& link, const std::optional<Parent>& other) const {
    for (const std::optional<Parent>& one : {link, other}) {
        Children* list = one ? find_children(one->entity) : nullptr;
        if (list == nullptr) continue;
        if (list->holds(one->slot_) && !child_in(one->entity, *list, one->slot_))
            list->erase(static_cast<RankedList::Index>(one->slot_));
        shrink(one->entity, *list);
    }
}

Result<void> Tree::destroy(Entity root, Result<void> (*one)(void* backend, Entity entity)) const {
    const Guard tidy{[this, link = link_of(root)] { forget(link); }};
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

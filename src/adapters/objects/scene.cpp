#include <ontic/adapters/scene.hpp>
#include <ontic/core/detail/guard.hpp>

#include <algorithm>
#include <cstdint>
#include <new>

namespace ontic {

void SceneObject::remove(const Behaviour* behaviour) noexcept {
    const auto found = std::ranges::find(behaviours_, behaviour, &std::unique_ptr<Behaviour>::get);
    if (found == behaviours_.end()) return;
    (*found)->removed_ = true;
    if (updating_) return;
    const std::unique_ptr<Behaviour> old = std::move(*found); // its destructor finds the list whole
    behaviours_.erase(found);
}

void SceneObject::update(float seconds) {
    updating_ = true;
    const detail::Guard sweep{[this] {
        updating_ = false;
        const auto is_removed = [](const auto& behaviour) { return behaviour->removed_; };
        for (auto gone = behaviours_.begin();
             (gone = std::ranges::find_if(behaviours_, is_removed)) != behaviours_.end();)
            remove(gone->get());
    }};
    // NOLINTNEXTLINE(modernize-loop-convert): one may add another
    for (std::size_t i = 0; i != behaviours_.size(); ++i) {
        if (!behaviours_[i]->removed_) behaviours_[i]->update(*this, seconds);
    }
}

SceneTree::~SceneTree() {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): destroy takes it off the list
    while (roots_.first != nullptr) destroy(*roots_.first);
}

SceneObject* SceneTree::find(std::string_view path) const noexcept {
    for (SceneObject* object = roots_.first; object != nullptr;) {
        const std::size_t slash = path.find('/');
        if (object->name != path.substr(0, slash)) {
            object = object->next_;
        } else if (slash == std::string_view::npos) {
            return object;
        } else {
            path.remove_prefix(slash + 1);
            object = object->first_child();
        }
    }
    return nullptr;
}

SceneObject* SceneTree::next(const SceneObject& object) noexcept {
    if (object.first_child() != nullptr) return object.first_child();
    const SceneObject* up = &object;
    while (up->next_ == nullptr && up->parent_ != nullptr) up = up->parent_;
    return up->next_;
}

void SceneTree::update(float seconds) {
    for (SceneObject* object = roots_.first; object != nullptr; object = next(*object))
        object->update(seconds);
}

SceneObject& SceneTree::create() {
    auto* made = new SceneObject;
    link(*made, nullptr, nullptr);
    ++size_;
    return *made;
}

void SceneTree::destroy(SceneObject& object) noexcept {
    // The whole tree is taken apart first, since a destructor may use the scene.
    SceneObject* doomed = nullptr;
    for (SceneObject* at = &object; at != nullptr;) {
        if (at->first_child() != nullptr) {
            at = at->first_child();
            continue;
        }
        SceneObject* const above = at != &object ? at->parent_ : nullptr;
        unlink(*at);
        at->data.forget();
        --size_;
        at->next_ = std::exchange(doomed, at);
        at = above;
    }
    while (doomed != nullptr) delete std::exchange(doomed, doomed->next_);
}

void SceneTree::set_parent(SceneObject& child, SceneObject* above, SceneObject* before) noexcept {
    unlink(child);
    link(child, above, before);
}

void SceneTree::rank(SceneObject::Siblings& list, SceneObject& child,
                     std::size_t position) noexcept {
    const Result<void> ranked = detail::catch_bad_alloc([&] {
        child.slot_ = list.ranks->insert(position, reinterpret_cast<std::uintptr_t>(&child));
    });
    if (!ranked) list.ranks.reset();
}

SceneObject* SceneTree::sibling_at(SceneObject& above, SceneObject& child,
                                   std::size_t position) noexcept {
    constexpr std::size_t short_walk = 16;
    SceneObject::Siblings& list = above.children_;
    if (!list.ranks && position >= short_walk) {
        list.ranks.reset(new (std::nothrow) detail::RankedList);
        for (SceneObject* next = list.first; next != nullptr && list.ranks; next = next->next_)
            rank(list, *next, list.ranks->size());
    }
    if (!list.ranks) {
        SceneObject* next = list.first;
        while (next != nullptr && (next == &child || position-- != 0)) next = next->next_;
        return next;
    }
    if (child.parent_ == &above && list.ranks->position_of(child.slot_) <= position) ++position;
    const detail::RankedList::Index slot = list.ranks->at(position);
    if (slot == detail::RankedList::none) return nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): `rank` has put an object's address there
    return reinterpret_cast<SceneObject*>(
        static_cast<std::uintptr_t>(list.ranks->slots[slot].value));
}

void SceneTree::link(SceneObject& child, SceneObject* above, SceneObject* before) noexcept {
    SceneObject::Siblings& list = above != nullptr ? above->children_ : roots_;
    child.parent_ = above;
    child.next_ = before;
    child.previous_ = std::exchange(before != nullptr ? before->previous_ : list.last, &child);
    (child.previous_ != nullptr ? child.previous_->next_ : list.first) = &child;
    if (list.ranks)
        rank(list, child,
             before != nullptr ? list.ranks->position_of(before->slot_) : list.ranks->size());
}

void SceneTree::unlink(SceneObject& child) noexcept {
    SceneObject::Siblings& list = child.parent_ != nullptr ? child.parent_->children_ : roots_;
    (child.previous_ != nullptr ? child.previous_->next_ : list.first) = child.next_;
    (child.next_ != nullptr ? child.next_->previous_ : list.last) = child.previous_;
    child.parent_ = child.previous_ = child.next_ = nullptr;
    if (!list.ranks) return;
    list.ranks->erase(child.slot_);
    if (list.ranks->slots.size() > 4 * list.ranks->size()) list.ranks.reset();
}

} // namespace ontic

#include "loaded_objects.hpp"

#include "type/shared_objects.hpp"
#include "type/value_buffer.hpp"

#include <ontic/core/detail/guard.hpp>

namespace ontic::detail::io {

namespace {

/// Calls `visit` for each pointer in the value that only a stand-in shows.
void for_each_stand_in_pointer(SharedObjects& objects, const Type& type, const void* value,
                               const PartVisitor& visit) {
    if (type.owner != nullptr || !objects.may_hold(type)) return;
    if (type.sort == TypeSort::stand_in) return objects.for_each_pointer(type, value, visit);
    visit_parts(type, value, [&](const Type& part, const void* inner) {
        for_each_stand_in_pointer(objects, part, inner, visit);
    });
}

/// Resets the listed objects, except those that an owner outside the list leads to. `given` says of
/// each whether the game has been given it.
void reset_unreachable(SharedObjects& objects, const std::vector<bool>& given) {
    const std::size_t made = given.size();
    for (std::size_t i = 0; i != made; ++i) objects.count(*objects[i].type, objects[i].owner.get());
    std::vector<bool> reached(objects.size());
    std::vector<std::size_t> next;
    const auto reach = [&](std::size_t number) {
        if (!reached[number]) next.push_back(number);
        reached[number] = true;
    };
    // A stand-in's pointer may be a weak_ptr's, and then hides an owner outside from the count.
    const PartVisitor spare = [&](const Type& pointer, const void* value) {
        const std::optional<std::size_t> number = objects.find(pointer, value);
        if (number && *number < made && given[*number]) reach(*number);
    };
    for (std::size_t i = 0; i != objects.size(); ++i) {
        if (static_cast<std::size_t>(objects[i].owner.use_count()) > objects[i].pointers + 1)
            reach(i);
        for_each_stand_in_pointer(objects, *objects[i].type, objects[i].owner.get(), spare);
    }
    while (!next.empty()) {
        const SharedObjects::Object& object = objects[next.back()];
        next.pop_back();
        objects.for_each_pointer(*object.type, object.owner.get(),
                                 [&](const Type& pointer, const void* value) {
                                     if (const auto number = objects.find(pointer, value))
                                         reach(*number);
                                 });
    }
    for (std::size_t i = 0; i != made; ++i) {
        const Type& type = *objects[i].type;
        if (!reached[i] && type.construct != nullptr && objects.may_hold(type))
            type.assign(objects[i].owner.get(), ValueBuffer::with_default(type).get());
    }
}

} // namespace

std::shared_ptr<void> LiveObjects::find(const ObjectKey& key) const {
    const std::scoped_lock lock{mutex_};
    const auto found = objects_.find(key);
    return found != objects_.end() ? found->second.second.lock() : nullptr;
}

std::vector<FileObject> LiveObjects::all() const {
    const std::scoped_lock lock{mutex_};
    std::vector<FileObject> living;
    for (const auto& [key, object] : objects_) {
        if (std::shared_ptr<void> owner = object.second.lock())
            living.push_back({key, object.first, std::move(owner)});
    }
    return living;
}

void LiveObjects::remember(const FileObject& object) {
    const std::scoped_lock lock{mutex_};
    objects_[object.key] = {object.type, object.owner};
}

void LiveObjects::clear() noexcept {
    const std::scoped_lock lock{mutex_};
    objects_.clear();
}

FileObject* LoadedObjects::find(const ObjectKey& key, const Type& type) {
    if (const auto found = objects_.find(key); found != objects_.end()) return &found->second;
    std::shared_ptr<void> alive = live ? live->find(key) : nullptr;
    return alive ? &add({key, &type, std::move(alive)}) : nullptr;
}

const FileObject* LoadedObjects::at(const void* address, const Type& type) const noexcept {
    for (auto [next, end] = by_address_.equal_range(address); next != end; ++next) {
        if (next->second->key.second == type.identity->signature) return next->second;
    }
    return nullptr;
}

FileObject& LoadedObjects::add(FileObject object) {
    FileObject& added = objects_[object.key];
    added = std::move(object);
    by_address_.emplace(added.owner.get(), &added);
    return added;
}

void LoadedObjects::publish() noexcept {
    static_cast<void>(catch_all([&] {
        for (const auto& [key, object] : objects_) {
            if (object.made) live->remember(object);
        }
    }));
}

void LoadedObjects::discard_made() noexcept {
    waiting.clear();
    std::erase_if(by_address_, [](const auto& entry) { return entry.second->made; });
    SharedObjects made;
    std::vector<bool> given;
    const Result<void> listed = catch_all([&] {
        for (const auto& [key, object] : objects_) {
            if (object.made && made.add(object.owner, *object.type) == given.size())
                given.push_back(live && live->find(key) == object.owner);
        }
    });
    std::erase_if(objects_, [](const auto& entry) { return entry.second.made; });
    // Without memory for the search, a ring is leaked.
    if (listed) static_cast<void>(catch_all([&] { reset_unreachable(made, given); }));
}

void LoadedObjects::discard() noexcept {
    discard_made();
    by_address_.clear();
    objects_.clear();
}

} // namespace ontic::detail::io

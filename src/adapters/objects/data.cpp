#include <ontic/adapters/objects/data.hpp>
#include <ontic/core/detail/guard.hpp>

#include <algorithm>

namespace ontic {

void ObjectData::forget() noexcept {
    if (registry_ != nullptr) registry_->remove(*this);
}

void* ObjectData::find(const detail::TypeInfo& type) const noexcept {
    for (const Value& value : values_) {
        if (detail::same_type(*value.type, type)) return value.held.get();
    }
    return nullptr;
}

void ObjectData::put(Value value) {
    for (Value& other : values_) {
        if (detail::same_type(*other.type, *value.type)) return std::swap(other, value);
    }
    values_.push_back(std::move(value));
}

void ObjectData::erase(const detail::TypeInfo& type) noexcept {
    const auto found = std::ranges::find_if(
        values_, [&](const Value& value) { return detail::same_type(*value.type, type); });
    if (found == values_.end()) return;
    const Value old = std::move(*found);
    values_.erase(found);
}

namespace detail {

Result<Entity> ObjectRegistry::add(void* object, ObjectData& data) {
    if (owns(data)) return data.entity_;
    if (data.registry_ != nullptr)
        return Error{ErrorCode::invalid_argument, "the object is another backend's"};
    if (first_free_ == EntityLayout::max_slots) {
        if (slots_.size() == EntityLayout::max_slots)
            return Error{ErrorCode::out_of_capacity, "there are no more handles"};
        const Result<void> grown =
            catch_bad_alloc([&] { slots_.push_back({nullptr, nullptr, 0, first_free_}); });
        if (!grown) return grown.error();
        first_free_ = static_cast<std::uint32_t>(slots_.size() - 1);
    }
    const std::uint32_t index = first_free_;
    Slot& slot = slots_[index];
    first_free_ = slot.next_free;
    slot.object = object;
    slot.data = &data;
    data.registry_ = this;
    ++size_;
    return data.entity_ = EntityLayout::make(index, slot.generation);
}

void ObjectRegistry::remove(ObjectData& data) noexcept {
    const std::uint32_t index = EntityLayout::index(std::exchange(data.entity_, Entity{}));
    data.registry_ = nullptr;
    --size_;
    Slot& slot = slots_[index];
    slot.data = nullptr;
    if (slot.generation++ != EntityLayout::max_generation)
        slot.next_free = std::exchange(first_free_, index);
}

void ObjectRegistry::clear() noexcept {
    for (const Slot& slot : slots_) {
        if (slot.data != nullptr) remove(*slot.data);
    }
}

} // namespace detail

} // namespace ontic

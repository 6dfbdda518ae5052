#include "saved_pointees.hpp"

#include <ontic/core/detail/guard.hpp>

namespace ontic::detail {

void SavedPointees::clear() noexcept {
    copies_.clear();
    objects_.clear();
}

void SavedPointees::copy() {
    copies_.resize(objects_.size());
    for (std::size_t i = 0; i != copies_.size(); ++i) {
        const Type& type = *objects_[i].type;
        if (objects_[i].writable && type.sort != TypeSort::opaque && !type.empty &&
            type.copy != nullptr && type.assign != nullptr)
            copies_[i] = ValueBuffer::copy_of(type, objects_[i].owner.get());
    }
}

std::vector<ValueBuffer> SavedPointees::stage() const {
    std::vector<ValueBuffer> staged(copies_.size());
    for (std::size_t i = 0; i != copies_.size(); ++i) {
        if (copies_[i]) staged[i] = ValueBuffer::copy_of(*objects_[i].type, copies_[i].get());
    }
    return staged;
}

Result<void> SavedPointees::commit(const std::vector<ValueBuffer>& staged) const noexcept {
    Result<void> outcome;
    for (std::size_t i = 0; i != staged.size(); ++i) {
        if (!staged[i]) continue;
        const SharedObjects::Object& object = objects_[i];
        const Result<void> assigned =
            catch_all([&] { object.type->assign(object.owner.get(), staged[i].get()); });
        if (outcome && !assigned) {
            outcome = Error::join(assigned.error().code(),
                                  {"all is back but a shared ", object.type->name(), ": ",
                                   assigned.error().message()});
        }
    }
    return outcome;
}

} // namespace ontic::detail

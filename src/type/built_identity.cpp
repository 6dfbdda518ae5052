#include "built_identity.hpp"

#include <mutex>
#include <unordered_map>

namespace ontic::detail {

namespace {

struct LivingIdentities {
    /// Each identity holds it too, since a static schema may outlive this function's.
    static std::shared_ptr<LivingIdentities> get() {
        static const auto all = std::make_shared<LivingIdentities>();
        return all;
    }

    std::mutex mutex;
    std::unordered_map<std::string, std::weak_ptr<const TypeInfo>> by_shape;
};

struct ListedIdentity : TypeInfo {
    // As a file-local type is, it is told from another of its name by its address.
    ListedIdentity(std::uint64_t hash, std::string bytes)
        : TypeInfo{hash, &this_library, true}, shape(std::move(bytes)) {}
    ListedIdentity(const ListedIdentity&) = delete;
    ListedIdentity& operator=(const ListedIdentity&) = delete;
    ~ListedIdentity() {
        const std::lock_guard held{list->mutex};
        const auto entry = list->by_shape.find(shape);
        if (entry != list->by_shape.end() && entry->second.expired()) list->by_shape.erase(entry);
    }

    std::string shape;
    std::shared_ptr<LivingIdentities> list = LivingIdentities::get();
};

} // namespace

TypeShape& TypeShape::add(std::uint64_t number) {
    bytes_.append(std::to_string(number)) += ' ';
    return *this;
}

TypeShape& TypeShape::add(std::string_view text) {
    add(text.size()).bytes_ += text;
    return *this;
}

// An unloaded library's address may come to be another type's.
TypeShape& TypeShape::add(const TypeInfo& inner) {
    return add(reinterpret_cast<std::uintptr_t>(&inner)).add(inner.signature);
}

std::shared_ptr<const TypeInfo> TypeShape::identity(std::uint64_t signature) const {
    // If it isn't needed, it is destroyed after the lock is released.
    const auto fresh = std::make_shared<const ListedIdentity>(signature, bytes_);
    const std::lock_guard held{fresh->list->mutex};
    std::weak_ptr<const TypeInfo>& listed = fresh->list->by_shape[bytes_];
    if (std::shared_ptr<const TypeInfo> living = listed.lock()) return living;
    listed = fresh;
    return fresh;
}

} // namespace ontic::detail

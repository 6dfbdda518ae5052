#include "walk.hpp"

#include <algorithm>

namespace ontic::detail {

namespace {

/// The names along a chain of pointers would otherwise take quadratic room.
constexpr std::size_t longest_object_place = 256;

/// It has failed, so a call that names the type will try it again.
AssetRef without_loader(const Type& type, std::string_view path) {
    AssetRef handle{path, AssetState::loading};
    handle.slot()->fail(Error::join(ErrorCode::unsupported,
                                    {"a DynamicSchema can't tell the loader of ", type.spelling,
                                     "; name its asset type, as in load_assets<T>(...)"}));
    return handle;
}

} // namespace

bool is_asset_handle(const Type& type) noexcept {
    return type.family == "Asset" && type.naming.name.empty();
}

bool AssetWalk::may_hold(const Type& type) {
    if (type.plain || is_asset_handle(type)) return !type.plain;
    if (const auto known = holders_.find(&type); known != holders_.end()) return known->second;
    return holders_[&type] = reaches(type, is_asset_handle, Parts::stored);
}

bool AssetWalk::start(const Type& type, void* value, std::string_view place,
                      std::string_view named) {
    replaced_ = false;
    place_ = place;
    objects_.emplace();
    object_places_.clear();
    visit(type, value, named);
    for (std::size_t i = 0; i != objects_->size(); ++i) {
        place_ = std::move(object_places_[i]);
        visit(*(*objects_)[i].type, (*objects_)[i].owner.get());
    }
    return replaced_;
}

void AssetWalk::visit(const Type& type, void* value, std::string_view named) {
    if (type.plain || type.constant) return;
    // Sound: that is a handle's only member.
    if (is_asset_handle(type)) return load(type, as<AssetRef>(value), named);
    if (type.members().empty() && type.naming.name.empty()) return visit_inside(type, value, named);
    const std::size_t length = place_.size();
    for (const TypeMember& member : type.members()) {
        if (member.constant || type.counted) continue;
        place_.append(".").append(member.identifier);
        visit(member.type(), member.in(value), member.asset);
        place_.resize(length);
    }
}

/// For an array or a standard type.
void AssetWalk::visit_inside(const Type& type, void* value, std::string_view named) {
    if (type.element != nullptr && !may_hold(type.element())) return;
    // Sound: only what isn't const is given to this.
    const auto element = [&](const Type& inner, const void* at) {
        visit(inner, const_cast<void*>(at));
    };
    if (type.sort == TypeSort::optional) {
        void* held = type.held(value);
        if (held == nullptr && fills_ && !named.empty())
            held = entry_for(type.element())->engage(value);
        if (held == nullptr) return;
        if (type.owner == nullptr) return visit(type.element(), held, named);
        if (objects_->number_of(type, value) == object_places_.size())
            object_places_.push_back(place_.substr(0, longest_object_place));
    } else if (type.sort == TypeSort::array || type.indexed) {
        visit_parts(type, value, element);
    } else if (type.sort == TypeSort::map) {
        type.for_each(value,
                      [&](const void*, const void* mapped) { element(type.element(), mapped); });
    } else {
        for (std::size_t i = 0; i != type.parts.size(); ++i) {
            const TypeMember& part = type.parts[i];
            if (!part.constant && (type.chosen == nullptr || type.chosen(value) == i))
                visit(part.type(), part.in(value));
        }
    }
}

void AssetWalk::load(const Type& type, AssetRef& handle, std::string_view named) {
    const std::string_view path = handle.path().empty() ? named : handle.path();
    if (path.empty()) return;
    if (const AssetState state = handle.state();
        state == AssetState::unloaded || state == AssetState::failed) {
        const AnyLoader::Entry* entry = entry_for(type);
        AssetRef& asked =
            asked_[{entry != nullptr ? entry->handle : type.identity, std::string{path}}];
        if (asked.slot() == nullptr) {
            asked = entry != nullptr ? AssetTicket::start(path, loader_.loader, entry->ask)
                                     : without_loader(type, path);
        }
        handle = asked;
        replaced_ = true;
    }
    uses_.push_back({place_, handle.shared()});
}

const AnyLoader::Entry* AssetWalk::entry_for(const Type& type) const noexcept {
    const auto found = std::ranges::find_if(loader_.entries, [&](const AnyLoader::Entry& entry) {
        return same_type(*entry.handle, *type.identity);
    });
    return found != loader_.entries.end() ? &*found : nullptr;
}

AssetUses start_fields(const AnyLoader& loader, std::string_view label,
                       std::span<const TypeMember> fields, void* kind) {
    AssetWalk walk{loader, true};
    std::string place;
    for (const TypeMember& field : fields) {
        place.assign(label).append(".").append(field.identifier);
        walk.start(field.type(), field.in(kind), place, field.asset);
    }
    return walk.take_uses();
}

} // namespace ontic::detail

#pragma once

#include "type/shared_objects.hpp"

#include <ontic/assets/detail/fields.hpp>

#include <map>
#include <unordered_map>

namespace ontic::detail {

[[nodiscard]] bool is_asset_handle(const Type& type) noexcept;

/// Starts the loads of the handles in the values that it is shown, each path once. It passes over
/// what is const, and what a class doesn't show to every compiler.
class AssetWalk {
public:
    /// With `fills`, an empty optional that has an `asset<>` gets its handle.
    AssetWalk(const AnyLoader& loader, bool fills) noexcept : loader_(loader), fills_(fills) {}

    /// Errors call the value `place`. If it is an empty handle, it is loaded from `named`.
    /// Gives whether any handle was replaced.
    bool start(const Type& type, void* value, std::string_view place, std::string_view named = {});

    [[nodiscard]] bool may_hold(const Type& type);

    /// The handles with a path that it was shown since the last call.
    [[nodiscard]] AssetUses take_uses() noexcept { return std::exchange(uses_, {}); }

private:
    void visit(const Type& type, void* value, std::string_view named = {});
    void visit_inside(const Type& type, void* value, std::string_view named);
    void load(const Type& type, AssetRef& handle, std::string_view named);
    /// Null for a type of handle that the loader wasn't compiled for.
    [[nodiscard]] const AnyLoader::Entry* entry_for(const Type& type) const noexcept;

    AnyLoader loader_;
    bool fills_;
    AssetUses uses_;
    std::map<std::pair<const TypeInfo*, std::string>, AssetRef> asked_;
    std::unordered_map<const Type*, bool> holders_;

    // For one call of `start`.
    bool replaced_ = false;
    std::string place_;
    std::optional<SharedObjects> objects_;
    std::vector<std::string> object_places_;
};

} // namespace ontic::detail

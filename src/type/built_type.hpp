#pragma once

#include "built_identity.hpp"
#include "value_buffer.hpp"

#include <ontic/type/builder.hpp>

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <vector>

namespace ontic::detail {

/// A Type that was built at run time, and all that it refers to.
struct BuiltType : Type, std::enable_shared_from_this<BuiltType> {
    /// Sound: only a BuiltType's own functions are given it.
    static const BuiltType& of(const Type* built) noexcept {
        return *static_cast<const BuiltType*>(built);
    }

    /// These three give copies that live as long as this does.
    std::string_view keep(std::string_view characters);
    Naming keep(const std::string& today, const std::vector<std::string>& earlier);
    /// Fails for upgrades that couldn't give a value of the type `made`.
    Result<History> keep(std::uint32_t version, const std::vector<UpgradeDefinition>& upgrades,
                         const Type& made);
    TypeRef use(const Type& inner);

    /// Call last. A plain type gets the functions that copy and move its bytes. `shape` has
    /// whatever else tells it from a type with the same name, members and values.
    SharedType complete(std::string_view shown, std::size_t bytes, std::size_t boundary,
                        TypeShape shape = {});

    std::shared_ptr<const TypeInfo> shared_identity;
    std::size_t depth = 1; ///< Of the built types inside each other.
    bool exported = false; ///< It is from an export, so it may stand for a C++ type.
    std::deque<std::string> texts;
    std::deque<std::vector<std::string_view>> name_lists;
    std::vector<SharedType> used;
    std::deque<UpgradeDefinition> own_upgrades;
    std::deque<std::vector<UpgradeStep>> step_lists;
    std::vector<Enumerator> own_enumerators;
    std::vector<TypeMember> own_members;
    std::vector<TypeMember> own_parts;
    std::vector<ValueBuffer> defaults; ///< For each member; empty where it has none.
};

inline constexpr std::size_t largest_built_type = std::size_t{1} << 24U;

constexpr std::size_t aligned_up(std::size_t size, std::size_t alignment) noexcept {
    return (size + alignment - 1) / alignment * alignment;
}

/// Why a built type can't hold a value of this one, or nothing. It needs no default if one is
/// given.
[[nodiscard]] std::string_view why_not_held(const Type& type, bool saved, bool has_default);

/// `make_struct`, but a member may have any name, as one in C++ may.
[[nodiscard]] Result<SharedType> build_struct(const StructDefinition& definition,
                                              TypeShape shape = {});
/// Fails for a member that no path could name.
[[nodiscard]] Result<void> check_member_names(const StructDefinition& definition);

} // namespace ontic::detail

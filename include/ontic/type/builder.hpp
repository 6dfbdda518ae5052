#pragma once

#include <ontic/type/type.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// Makes Types at run time. Each has the layout of the equal C++ type, and is saved and hashed as
// that is. It keeps alive the Types that it is made of. Those from `type_of` have no owner, so the
// library that they are from has to stay loaded.

namespace ontic {

using SharedType = std::shared_ptr<const Type>;

/// How a save of the version `from` is loaded, and of later ones up to the next upgrade. Its value
/// is read as an `old`. `convert` then makes today's out of that and a default value.
struct UpgradeDefinition {
    std::uint32_t from = 1;
    const Type* old = nullptr;
    std::function<Result<void>(const void* old, void* value)> convert = {};
};

struct MemberDefinition {
    std::string name;
    const Type* type = nullptr;
    /// A value of `type`, which is copied. Without one, the member starts as its type does.
    const void* default_value = nullptr;
    std::vector<std::string> was = {};
    bool transient = false;
    std::uint32_t version = 1;
    std::vector<UpgradeDefinition> upgrades = {}; ///< Those of an optional give what it holds.
};

struct StructDefinition {
    std::string name;
    std::vector<MemberDefinition> members = {};
    std::vector<std::string> was = {};
    std::uint32_t version = 1;
    bool transient = false;
    std::vector<UpgradeDefinition> upgrades = {};
    std::vector<std::string> retired = {};
};

struct EnumeratorDefinition {
    std::string name;
    std::int64_t value = 0;
    std::vector<std::string> was = {};
};

struct EnumDefinition {
    std::string name;
    std::vector<EnumeratorDefinition> values = {};
    const Type* underlying = nullptr; ///< An integer; `int` if it is null.
    std::vector<std::string> was = {};
    std::uint32_t version = 1;
    std::vector<UpgradeDefinition> upgrades = {};
    bool plain_number = false; ///< A save has its numbers, and not its names.
    std::vector<std::string> retired = {};
};

/// "bool", "i8" to "i64", "u8" to "u64", "f32", "f64", "string" or "entity"; null for any other.
[[nodiscard]] const Type* builtin_type(std::string_view name) noexcept;

// Each fails with `invalid_argument`, and names the cause, for a definition that no C++ type could
// have, or whose values couldn't be made, moved or saved.
[[nodiscard]] Result<SharedType> make_struct(const StructDefinition& definition);
[[nodiscard]] Result<SharedType> make_enum(const EnumDefinition& definition);
/// Like a std::vector.
[[nodiscard]] Result<SharedType> make_list(const Type& element);
/// Like a std::array.
[[nodiscard]] Result<SharedType> make_array(const Type& element, std::uint64_t length);
/// Like a std::optional.
[[nodiscard]] Result<SharedType> make_optional(const Type& element);

} // namespace ontic

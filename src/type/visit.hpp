#pragma once

#include <ontic/type/type.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

// Finding what is inside a value, and inside a type.

namespace ontic::detail {

/// A record's saved members, or all that it stores. With the latter, a record that has a stand-in
/// shows its members too.
enum class Parts : std::uint8_t { saved, stored };

using PartVisitor = std::function<void(const Type& type, const void* value)>;

/// Calls `visit` for each value directly inside this one, in order: a record's members, the
/// elements of a tuple, an array or a collection, each key of a map and then its value, what an
/// optional, a pointer or a variant holds, or a stand-in, which lives only during the call.
///
/// A caller that goes on through a std::shared_ptr may meet a ring; see SharedObjects.
void visit_parts(const Type& type, const void* value, const PartVisitor& visit,
                 Parts parts = Parts::saved);

/// Whether a search goes on through a std::shared_ptr.
enum class SharedPointers : std::uint8_t { followed, not_followed };

/// Whether `test` accepts this type, or any that those parts can have, at any depth.
[[nodiscard]] bool reaches(const Type& type, const std::function<bool(const Type&)>& test,
                           Parts parts = Parts::saved,
                           SharedPointers pointers = SharedPointers::followed);

/// Today's name, and then the earlier ones.
[[nodiscard]] std::vector<std::string_view> all_names(const Naming& naming);

/// For a message: its name, but a types file's word for a number, a string or an entity.
[[nodiscard]] std::string_view shown_name(const Type& type) noexcept;

enum class Absence : std::uint8_t { unknown, retired, transient };

/// Why a record saves no member of this name, or an enum has no such value.
[[nodiscard]] Absence why_absent(const Type& type, std::string_view name);
/// Its own, and those of its flattened members.
[[nodiscard]] std::vector<std::string_view> retired_names(const Type& type);

/// A number's or an enum's value as 64 bits: an integer with its sign extended, a float as a
/// double.
[[nodiscard]] std::uint64_t widened_bits(const Type& type, const void* value) noexcept;

} // namespace ontic::detail

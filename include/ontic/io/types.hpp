#pragma once

#include <ontic/kind/dynamic_schema.hpp>

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

namespace ontic {

/// Adds what a types file defines to the schema; docs/mods.md has the format. The file may name the
/// types that the schema has already. An error has the file and the line, and changes nothing.
Result<void> load_types(DynamicSchema& types, const std::filesystem::path& path);

/// The same, from memory, which the schema doesn't refer to.
Result<void> load_types(DynamicSchema& types, std::span<const std::byte> bytes);

// These take a `schema<...>()` too, and give the text of a JSON file.

/// A types file of all that the schema saves, for `ontic check --types`. It makes a default value
/// of each struct.
[[nodiscard]] Result<std::string> export_types(const DynamicSchema& types);

/// A JSON Schema (draft 7) of the levels and saves that the schema loads, for editors.
[[nodiscard]] Result<std::string> json_schema(const DynamicSchema& types);

} // namespace ontic

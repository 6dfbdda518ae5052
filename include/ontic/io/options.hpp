#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ontic {

enum class SaveFormat : std::uint8_t { json, binary };

/// What a load refuses to go beyond, and so what a save refuses to write. Values also nest at most
/// 128 deep, and so do prefabs.
struct SaveLimits {
    std::size_t bytes = std::size_t{1} << 30U;
    std::size_t entities = std::size_t{1} << 24U; ///< Prefabs' children included.
    /// The values and bytes of text that are stated once and used many times, counted for each use.
    std::size_t expansion = std::size_t{1} << 27U;
};

struct SaveOptions {
    /// Unless given: binary for memory and for a path that ends in ".ontic", and otherwise JSON.
    std::optional<SaveFormat> format = {};
    /// Leaves out the components, resources and shares that the schema doesn't know.
    bool leave_out_unlisted = false;
    /// The same for only these, by the names that the error gives. It also takes the components,
    /// kinds, resources and shares that a load has kept aside.
    std::vector<std::string> leave_out = {};
    SaveLimits limits = {};
};

struct LoadOptions {
    /// Fails where something would be reported as not understood.
    bool strict = false;
    SaveLimits limits = {};
};

} // namespace ontic

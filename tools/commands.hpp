#pragma once

#include "io/document/outline.hpp"

#include <ontic/core/result.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// The commands of the ontic tool. They know a save's structure, and only `check` can be told of the
// game's types.

namespace ontic::tool {

using namespace detail::io;

enum class Exit : int { fine = 0, differs = 1, usage = 2, bad_file = 3, no_access = 4 };

/// What a command has to say, in both forms.
struct Answer {
    Exit exit = Exit::fine;
    std::string text = {};
    std::string json = {};
};

/// A save whose structure is sound.
struct Save {
    /// With `expand`, a binary one's groups are turned into entities.
    static Result<Save> open(const std::filesystem::path& path, const SaveLimits& limits,
                             bool expand);

    DocumentPointer document;
    Outline outline;
};

Result<Answer> inspect(const std::filesystem::path& path, const std::optional<std::string>& id,
                       const SaveLimits& limits);
Result<Answer> check(const std::filesystem::path& path, const std::vector<std::string>& types,
                     const SaveLimits& limits);
Result<Answer> diff(const std::filesystem::path& before, const std::filesystem::path& after,
                    const SaveLimits& limits);
Result<Answer> convert(const std::filesystem::path& from, const std::filesystem::path& to,
                       std::optional<SaveFormat> format, const SaveLimits& limits);

Answer failure(const Error& error);

inline std::string_view name_of(SaveFormat format) noexcept {
    return format == SaveFormat::json ? "json" : "binary";
}

} // namespace ontic::tool

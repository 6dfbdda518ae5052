#pragma once

#include "io/document/document.hpp"

#include <ontic/kind/dynamic_schema.hpp>

#include <filesystem>
#include <vector>

namespace ontic::detail::io {

/// A game's types as types files give them, with what only `export_types` writes. They are good for
/// checking saves, and for nothing else; see placeholders.hpp.
class ExportedTypes {
public:
    /// A file may name the types of the earlier ones.
    Result<void> add(const std::filesystem::path& path);

    /// Fails where a strict load into a World would, short of running the game's functions.
    [[nodiscard]] Result<void> check(DocumentPointer save, const SaveLimits& limits) const;

private:
    std::vector<SharedType> kept_; ///< A placeholder doesn't own what is inside it.
    DynamicSchema schema_;
};

} // namespace ontic::detail::io

#pragma once

#include "io/document/document.hpp"

#include <ontic/kind/dynamic_schema.hpp>
#include <ontic/query/any_backend.hpp>

#include <filesystem>
#include <vector>

namespace ontic::detail::io {

/// A game's types as types files give them, with what only `export_types` writes. They are good for
/// checking saves, and for nothing else; see placeholders.hpp.
class ExportedTypes {
public:
    /// A file may name the types of the earlier ones.
    Result<void> add(const std::filesystem::path& path);

    [[nodiscard]] const DynamicSchema& schema() const noexcept { return schema_; }

private:
    std::vector<SharedType> kept_; ///< A placeholder doesn't own what is inside it.
    DynamicSchema schema_;
};

/// Fails where a strict load would, and changes nothing.
[[nodiscard]] Result<void> check_strictly(const AnyBackend& backend, DocumentPointer save,
                                          const SaveLimits& limits);

} // namespace ontic::detail::io

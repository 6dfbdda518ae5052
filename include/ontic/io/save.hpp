#pragma once

#include <ontic/io/options.hpp>
#include <ontic/query/any_backend.hpp>

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <vector>

namespace ontic {

/// Saves what the schema lists, and the hierarchy. The file is replaced whole and flushed to the
/// disk, or else left as it was. Fails with `unlisted_component` if the backend holds something
/// that is neither saved, transient nor left out. It counts as a query, so other threads may only
/// read meanwhile. Each entity keeps the id that its first save or its load has given it. A save
/// has no prefabs, so it refuses to replace a file that has some.
Result<void> save(const AnyBackend& backend, const std::filesystem::path& path,
                  const SaveOptions& options = {});

/// The same, to a stream, which is given nothing unless the whole save is ready.
Result<void> save(const AnyBackend& backend, std::ostream& stream, const SaveOptions& options = {});

/// The same, to memory. `bytes` is replaced, or else left as it was. An empty one's capacity is
/// used again.
Result<void> save(const AnyBackend& backend, std::vector<std::byte>& bytes,
                  const SaveOptions& options = {});

// Each of those, for a backend and a schema.

template <class B, detail::AnySchema S>
Result<void> save(const B& backend, const S& schema, const std::filesystem::path& path,
                  const SaveOptions& options = {}) {
    return ontic::save(AnyBackend{backend, schema, detail::For<detail::SchemaUse::save>{}}, path,
                       options);
}
template <class B, detail::AnySchema S>
Result<void> save(const B& backend, const S& schema, std::ostream& stream,
                  const SaveOptions& options = {}) {
    return ontic::save(AnyBackend{backend, schema, detail::For<detail::SchemaUse::save>{}}, stream,
                       options);
}
template <class B, detail::AnySchema S>
Result<void> save(const B& backend, const S& schema, std::vector<std::byte>& bytes,
                  const SaveOptions& options = {}) {
    return ontic::save(AnyBackend{backend, schema, detail::For<detail::SchemaUse::save>{}}, bytes,
                       options);
}

} // namespace ontic

#pragma once

#include <ontic/io/options.hpp>
#include <ontic/io/report.hpp>
#include <ontic/query/any_backend.hpp>

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <span>
#include <string_view>

namespace ontic {

namespace detail::io {

Result<Entity> spawn_prefab(const TypeInfo& type, void* backend, const LoadReport&,
                            std::string_view name, std::string_view overrides);

template <SchemaUse Use, class B, class S>
AnyBackend for_loading(B& backend, const S& schema) noexcept {
    static_cast<void>(check_mutable<B>());
    return {backend, schema, For<Use>{}};
}

} // namespace detail::io

/// Adds a save's entities to the backend, and replaces the resources and shares that it has. Either
/// format is accepted. The whole save is checked first, and a failure leaves the backend as it was.
/// Fails with `busy` in a query.
Result<LoadReport> load(const AnyBackend& backend, const std::filesystem::path& path,
                        const LoadOptions& options = {});

/// The same, from the rest of a stream.
Result<LoadReport> load(const AnyBackend& backend, std::istream& stream,
                        const LoadOptions& options = {});

/// The same, from memory, which the report doesn't refer to.
Result<LoadReport> load(const AnyBackend& backend, std::span<const std::byte> bytes,
                        const LoadOptions& options = {});

// Each of those, for a backend and a schema.

template <class B, detail::AnySchema S>
Result<LoadReport> load(B& backend, const S& schema, const std::filesystem::path& path,
                        const LoadOptions& options = {}) {
    return ontic::load(detail::io::for_loading<detail::SchemaUse::load>(backend, schema), path,
                       options);
}
template <class B, detail::AnySchema S>
Result<LoadReport> load(B& backend, const S& schema, std::istream& stream,
                        const LoadOptions& options = {}) {
    return ontic::load(detail::io::for_loading<detail::SchemaUse::load>(backend, schema), stream,
                       options);
}
template <class B, detail::AnySchema S>
Result<LoadReport> load(B& backend, const S& schema, std::span<const std::byte> bytes,
                        const LoadOptions& options = {}) {
    return ontic::load(detail::io::for_loading<detail::SchemaUse::load>(backend, schema), bytes,
                       options);
}

/// Spawns a prefab of a loaded file, with its children, into the backend that the file was loaded
/// into. `overrides` is the JSON of an entity, such as `{"fields": {"health": 5}}`. In a query the
/// handle is final at once, and the entities appear when the query ends.
template <class B>
Result<Entity> spawn_prefab(B& backend, const LoadReport& report, std::string_view name,
                            std::string_view overrides = {}) {
    if constexpr (detail::check_mutable<B>()) {
        return detail::io::spawn_prefab(detail::type_info_of<B>, std::addressof(backend), report,
                                        name, overrides);
    } else {
        return detail::ill_formed();
    }
}

} // namespace ontic

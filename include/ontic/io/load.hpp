#pragma once

#include <ontic/io/options.hpp>
#include <ontic/io/report.hpp>
#include <ontic/query/detail/writing.hpp>

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <span>
#include <string_view>

namespace ontic {

namespace detail::io {

Result<LoadReport> load(const Writing&, void* backend, const std::filesystem::path&,
                        const LoadOptions&);
Result<LoadReport> load(const Writing&, void* backend, std::istream&, const LoadOptions&);
Result<LoadReport> load(const Writing&, void* backend, std::span<const std::byte>,
                        const LoadOptions&);
Result<Entity> spawn_prefab(const TypeInfo& type, void* backend, const LoadReport&,
                            std::string_view name, std::string_view overrides);

template <class... Entry, class B, class In>
Result<LoadReport> load_from(B& backend, In& in, const LoadOptions& options) {
    if constexpr (check_mutable<B>()) {
        return io::load(writing_of<B, Entry...>(), std::addressof(backend), in, options);
    } else {
        return ill_formed();
    }
}

} // namespace detail::io

/// Adds a save's entities to the backend, and replaces the resources and shares that it has. Either
/// format is accepted. The whole save is checked first, and a failure leaves the backend as it was.
/// Fails with `busy` in a query.
template <class B, class... Entry>
Result<LoadReport> load(B& backend, Schema<Entry...> /*schema*/, const std::filesystem::path& path,
                        const LoadOptions& options = {}) {
    return detail::io::load_from<Entry...>(backend, path, options);
}

/// The same, from the rest of a stream.
template <class B, class... Entry>
Result<LoadReport> load(B& backend, Schema<Entry...> /*schema*/, std::istream& stream,
                        const LoadOptions& options = {}) {
    return detail::io::load_from<Entry...>(backend, stream, options);
}

/// The same, from memory, which the report doesn't refer to.
template <class B, class... Entry>
Result<LoadReport> load(B& backend, Schema<Entry...> /*schema*/, std::span<const std::byte> bytes,
                        const LoadOptions& options = {}) {
    return detail::io::load_from<Entry...>(backend, bytes, options);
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

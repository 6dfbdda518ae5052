#pragma once

#include <ontic/io/options.hpp>
#include <ontic/query/detail/reading.hpp>

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <vector>

namespace ontic {

namespace detail::io {

Result<void> save(const Reading&, void* backend, const std::filesystem::path&, const SaveOptions&);
Result<void> save(const Reading&, void* backend, std::ostream&, const SaveOptions&);
Result<void> save(const Reading&, void* backend, std::vector<std::byte>&, const SaveOptions&);

template <class... Entry, class B, class Out>
Result<void> save_to(const B& backend, Out& out, const SaveOptions& options) {
    return io::save(reading_of<B, Listing<Entry...>>, std::addressof(for_reading(backend)), out,
                    options);
}

} // namespace detail::io

/// Saves what `schema` lists, and the hierarchy. The file is replaced whole and flushed to the
/// disk, or else left as it was. Fails with `unlisted_component` if the backend holds something
/// that is neither saved, transient nor left out. It counts as a query, so other threads may only
/// read meanwhile. Each entity keeps the id that its first save or its load has given it. A save
/// has no prefabs, so it refuses to replace a file that has some.
template <class B, class... Entry>
Result<void> save(const B& backend, Schema<Entry...> /*schema*/, const std::filesystem::path& path,
                  const SaveOptions& options = {}) {
    return detail::io::save_to<Entry...>(backend, path, options);
}

/// The same, to a stream, which is given nothing unless the whole save is ready.
template <class B, class... Entry>
Result<void> save(const B& backend, Schema<Entry...> /*schema*/, std::ostream& stream,
                  const SaveOptions& options = {}) {
    return detail::io::save_to<Entry...>(backend, stream, options);
}

/// The same, to memory. `bytes` is replaced, or else left as it was. An empty one's capacity is
/// used again.
template <class B, class... Entry>
Result<void> save(const B& backend, Schema<Entry...> /*schema*/, std::vector<std::byte>& bytes,
                  const SaveOptions& options = {}) {
    return detail::io::save_to<Entry...>(backend, bytes, options);
}

} // namespace ontic

#pragma once

#include <ontic/core/detail/owned.hpp>
#include <ontic/io/load.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>

namespace ontic {

namespace detail::io {
struct Watched;
} // namespace detail::io

/// What one call of `Watch::apply` did.
struct Reload {
    bool reloaded = false; ///< The file had changed.
    std::size_t spawned = 0;
    std::size_t edited = 0;
    std::size_t destroyed = 0;
};

/// A loaded file whose edits can be applied to the running game; see `watch`. It refers to the
/// backend, which must outlive its last `apply`. It has no thread of its own.
class Watch {
public:
    explicit Watch(std::unique_ptr<detail::io::Watched> watched) noexcept;
    Watch(Watch&& other) noexcept;
    Watch& operator=(Watch&& other) noexcept;
    ~Watch();

    /// Looks at the file, and applies what has changed in it since it was last applied. A file that
    /// is broken or missing changes nothing, and is an error once. So is an edit in which
    /// entities can't be told apart. What a restore has taken back is applied again, and what the
    /// backend has itself saved changes nothing. Fails with `busy` in a query.
    Result<Reload> apply();

    /// For the file as the backend has it.
    [[nodiscard]] const LoadReport& report() const noexcept;

private:
    detail::Owned<detail::io::Watched> watched_;
};

/// Loads a file as `load` does, and keeps what hot reload needs to know of it.
Result<Watch> watch(const AnyBackend& backend, const std::filesystem::path& path,
                    const LoadOptions& options = {});

template <class B, detail::AnySchema S>
Result<Watch> watch(B& backend, const S& schema, const std::filesystem::path& path,
                    const LoadOptions& options = {}) {
    return ontic::watch(detail::io::for_loading<detail::SchemaUse::reload>(backend, schema), path,
                        options);
}

} // namespace ontic

#pragma once

#include <ontic/query/any_backend.hpp>

#include <cstdint>

namespace ontic {

/// A hash of the state that a save with this schema keeps, the same on every backend, compiler and
/// platform for the same state. Handles and the order of iteration don't count: a reference counts
/// as what its target is, six references deep. It takes time in the size of the state. It detects
/// divergence and is no defence against tampering.
///
/// It fails a check if the AnyBackend lacks code for its backend, and throws if memory runs out.
[[nodiscard]] std::uint64_t hash(const AnyBackend& backend);

template <class B, detail::AnySchema S>
[[nodiscard]] std::uint64_t hash(const B& backend, const S& schema) {
    return ontic::hash(AnyBackend{backend, schema, detail::For<detail::SchemaUse::hash>{}});
}

} // namespace ontic

#pragma once

#include <ontic/query/any_backend.hpp>

#include <string>

namespace ontic {

/// The entity's kind, then a line for each field and listed component, its parent and its children.
/// It is for people: the wording may change, and a value of over 64 KiB is cut short.
[[nodiscard]] Result<std::string> to_text(const AnyBackend& backend, Entity entity);

template <class B, detail::AnySchema S>
[[nodiscard]] Result<std::string> to_text(const B& backend, const S& schema,
                                          detail::Handle<B> entity) {
    return ontic::to_text(AnyBackend{backend, schema, detail::For<detail::SchemaUse::save>{}},
                          entity.entity(backend));
}

} // namespace ontic

#pragma once

#include <ontic/query/detail/reading.hpp>

#include <memory>
#include <string>

namespace ontic {

namespace detail::inspection {
Result<std::string> to_text(const io::Reading& reading, void* backend, Entity entity);
} // namespace detail::inspection

/// The entity's kind, then a line for each field and listed component, its parent and its children.
/// It is for people: the wording may change, and a value of over 64 KiB is cut short.
template <class B, class... Entry>
[[nodiscard]] Result<std::string> to_text(const B& backend, Schema<Entry...> /*schema*/,
                                          detail::Handle<B> entity) {
    if (!ontic::alive(backend, entity))
        return detail::dead_entity({"to_text"}, entity.entity(backend));
    return detail::inspection::to_text(detail::io::reading_of<B, detail::io::Listing<Entry...>>,
                                       std::addressof(detail::for_reading(backend)),
                                       entity.entity(backend));
}

} // namespace ontic

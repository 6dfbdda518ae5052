#pragma once

#include <ontic/backend/context.hpp>
#include <ontic/backend/operations.hpp>
#include <ontic/backend/raw.hpp>
#include <ontic/core/supplied.hpp>

#include <memory>
#include <type_traits>

// What a backend has one of, in its Context.

namespace ontic {

/// A backend's one `T`, through `*` and `->`. In a schema, it lists `T` as a resource.
template <class T>
class Resource {
public:
    explicit Resource(T& value) noexcept : value_(std::addressof(value)) {}
    T& operator*() const noexcept { return *value_; }
    T* operator->() const noexcept { return value_; }

private:
    T* value_;
};

template <class T>
inline constexpr bool detail::only_for_systems<Resource<T>> = true;

namespace detail {

template <class B>
constexpr bool check_context() noexcept {
    static_assert(Raw<B>::has_context,
                  "ontic: this backend has nowhere to keep resources or shares; add "
                  "`static ontic::Context& context(Backend&)` to its adapter");
    return Raw<B>::has_context;
}

} // namespace detail

/// Gives the backend `value` as its one `T`. A replaced resource keeps its address, unless its
/// type has no assignment and a move that may throw.
template <class T, class B>
Result<void> set_resource(B& backend, T value) {
    if constexpr (detail::check_mutable<B>() && detail::check_context<std::remove_const_t<B>>()) {
        detail::note_resource<T>();
        return detail::explained(
            {"set the resource", detail::label_of<T>},
            detail::ContextAccess::resources(detail::Raw<B>::context(backend)).set(value));
    } else {
        return detail::ill_formed();
    }
}

/// The backend's `T`, or null; const if the backend is. It lives as long as the backend, unless
/// `World::restore` destroys or replaces it.
template <class T, class B>
[[nodiscard]] std::conditional_t<std::is_const_v<B>, const T, T>* resource(B& backend) {
    using Backend = std::remove_const_t<B>;
    if constexpr (detail::check_context<Backend>()) {
        if (Context* context = detail::Raw<Backend>::find_context(detail::for_reading(backend))) {
            return detail::ContextAccess::resources(*context).find<std::remove_const_t<T>>();
        }
    }
    return nullptr;
}

/// The changes that were queued during a query on this backend and then failed. A backend whose
/// adapter has no `context` keeps no such log.
template <class B>
[[nodiscard]] SkippedCommands& skipped_commands(B& backend) {
    if constexpr (detail::check_mutable<B>() && detail::check_context<std::remove_const_t<B>>()) {
        return detail::ContextAccess::skipped(detail::Raw<B>::context(backend));
    } else {
        detail::bad_result_access(detail::ill_formed());
    }
}

} // namespace ontic

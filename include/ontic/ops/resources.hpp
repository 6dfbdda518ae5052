#pragma once

#include <ontic/backend/context.hpp>
#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/detail/only_for_systems.hpp>
#include <ontic/ops/operations.hpp>

#include <memory>
#include <type_traits>

// What a backend has one of, in its Context or among its engine's own.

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

/// The engine keeps resources of its own. Each is the backend's, unless the Context has one.
template <class B>
concept HasOwnResources = requires { typename Raw<B>::A::Resources; };

template <class B>
constexpr bool check_context() noexcept {
    static_assert(Raw<B>::has_context,
                  "ontic: this backend has nowhere to keep resources or shares; add "
                  "`static ontic::Context& context(Backend&)` to its adapter");
    return Raw<B>::has_context;
}

template <class B, class T>
Result<void> store_resource(B& backend, T& value) {
    note_resource<T>();
    ValueSet& values = ContextAccess::resources(Raw<B>::context(backend));
    if constexpr (HasOwnResources<B>) {
        if (values.find<T>() == nullptr) {
            if (auto done = Raw<B>::A::Resources::template set<false>(backend, value)) return *done;
        }
    }
    return values.set(value);
}

} // namespace detail

/// Gives the backend `value` as its one `T`. A replaced resource keeps its address, unless its
/// type has no assignment and a move that may throw.
template <class T, class B>
Result<void> set_resource(B& backend, T value) {
    if constexpr (detail::check_mutable<B>() && detail::check_context<std::remove_const_t<B>>()) {
        return detail::explained({"set the resource", detail::label_of<T>},
                                 detail::store_resource(backend, value));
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
        using Value = std::remove_const_t<T>;
        Backend& readable = detail::for_reading(backend);
        if (Context* context = detail::Raw<Backend>::find_context(readable)) {
            if (auto* found = detail::ContextAccess::resources(*context).find<Value>())
                return found;
        }
        if constexpr (detail::HasOwnResources<Backend>)
            return detail::Raw<Backend>::A::Resources::template find<Value>(readable);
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

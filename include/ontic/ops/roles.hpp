#pragma once

#include <ontic/backend/detail/raw.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/kind/roles.hpp>
#include <ontic/ops/detail/tree.hpp>

#include <atomic>
#include <cstdint>
#include <string_view>

// Kinds, resources and components are all plain structs, so one can be used as another by mistake.
// This finds a type that is used as a component while the backend knows it only as a kind or a
// resource.
//
// What makes a type a component mustn't depend on how a game is played. So the fields of every kind
// that the program can spawn are noted before `main`, whether or not one is ever spawned.

namespace ontic::detail {

/// Tables refuse a mistake by themselves.
template <class B, class C>
inline constexpr bool surely_component = Raw<B>::fixed_kinds || only_a_component<C>;

template <class... C>
bool note_fields(List<C...> /*components*/) noexcept {
    (Roles<C>::field.store(true, std::memory_order_relaxed), ...);
    return true;
}
template <class K>
inline const bool fields_noted = note_fields(ComponentsOf<FieldsOf<K>>{});

template <class T>
ONTIC_INLINE void note_other_role() noexcept {
    // Reading first keeps threads from fighting over the flag's cache line.
    if (!Roles<T>::other.load(std::memory_order_relaxed)) [[unlikely]] {
        Roles<T>::other.store(true, std::memory_order_relaxed);
    }
}

/// Call wherever a resource is made.
template <class T>
void note_resource() noexcept {
    note_other_role<T>();
}

template <class... K>
ONTIC_INLINE void note_tags(List<Kind<K>...> /*tags*/) noexcept {
    (note_other_role<K>(), ...);
}

/// Call wherever an entity is made a `K`.
template <class B, class K>
ONTIC_INLINE void note_kind() noexcept {
    static_cast<void>(&fields_noted<K>);
    if constexpr (!Raw<B>::checks_new_types && !Raw<B>::fixed_kinds) note_tags(TagsOf<K>{});
}

/// Whether the backend has stored a `C`, or been told that it is a component. An adapter that can't
/// say is searched, and its context remembers what was found.
template <class C, class B>
bool knows(B& backend) {
    using Bound = BindingOf<B>;
    if constexpr (!Raw<B>::template supports<C>) {
        return false;
    } else if constexpr (requires {
                             Bound::adapter(backend).template knows<C>(Bound::engine(backend));
                         }) {
        return Bound::adapter(backend).template knows<C>(Bound::engine(backend));
    } else {
        std::pmr::vector<std::uint64_t>* known = nullptr;
        if constexpr (Raw<B>::has_context) {
            known = &ContextAccess::components(Raw<B>::context(backend));
            for (const std::uint64_t signature : *known) {
                if (signature == signature_of<C>) return true;
            }
        }
        bool found = false;
        Raw<B>::for_each_id(
            backend, [&](IdOf<B> id) { found = found || Raw<B>::template has<C>(backend, id); });
        if (found && known != nullptr)
            static_cast<void>(catch_bad_alloc([&] { known->push_back(signature_of<C>); }));
        return found;
    }
}

/// For a type that is no component so far: fails if it is one of the resources, or a kind.
ONTIC_COLD Result<void> check_other_roles(Context* context, const TypeInfo& type,
                                          std::string_view label, bool is_kind) noexcept;

/// False where `check_role` is sure to pass.
template <class C, class B>
ONTIC_INLINE bool role_in_doubt([[maybe_unused]] B& backend) noexcept {
    if constexpr (surely_component<B, C>) {
        return false;
    } else if constexpr (Raw<B>::checks_new_types) {
        return !BindingOf<B>::adapter(backend).template knows<C>(BindingOf<B>::engine(backend));
    } else {
        return Roles<C>::other.load(std::memory_order_relaxed);
    }
}

/// Fails if the backend knows `C` only as a kind or a resource.
template <class C, class B>
Result<void> check_role([[maybe_unused]] B& backend) {
    if constexpr (!surely_component<B, C>) {
        if (role_in_doubt<C>(backend) && !Roles<C>::field.load(std::memory_order_relaxed) &&
            !knows<C>(backend)) {
            return check_other_roles(Raw<B>::find_context(backend), type_info_of<C>, label_of<C>,
                                     knows<Kind<C>>(backend));
        }
    }
    return {};
}

} // namespace ontic::detail

#pragma once

#include <ontic/backend/detail/own_id.hpp>
#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/kind/schema.hpp>
#include <ontic/ops/resources.hpp>
#include <ontic/ops/shares.hpp>
#include <ontic/type/detail/value.hpp>

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

// A hash of a backend's state that ignores handles and order.
//
// A first pass gives each entity a shallow hash, in which every reference counts alike. A second
// pass, over the entities that hold references, counts each as its target's shallow hash. Sums make
// the order of components, of entities and of the elements of sets and maps irrelevant.

namespace ontic {

namespace detail {

/// The shallow hash of each entity that the schema covers.
class ShallowHashes {
public:
    void add(Entity entity, std::uint64_t hash);

    /// Call between the last `add` and the first `find`.
    void seal() noexcept;

    const void* backend = nullptr;

    /// 0 for an entity that is null, dead or outside the schema.
    [[nodiscard]] std::uint64_t find(Entity entity) const noexcept;

private:
    struct Item {
        Entity entity;
        std::uint64_t hash;
    };
    std::vector<Item> items_;
};

/// A visitor for `visit_value`.
template <class Home>
struct ValueHasher {
    std::uint64_t state;
    const ShallowHashes* targets; ///< Null in the first pass.
    bool saw_reference = false;

    void add(std::uint64_t bits) noexcept { state = combine(state, bits); }

    template <class T>
    void number(T value) noexcept {
        if constexpr (std::is_floating_point_v<T>) {
            // Every NaN counts alike, since processors differ in the bits that they give one.
            const auto wide = static_cast<double>(value);
            const auto bits = std::bit_cast<std::uint64_t>(wide);
            constexpr std::uint64_t infinity = 0x7ff0000000000000ULL;
            add((bits << 1U) > (infinity << 1U) ? infinity + 1 : bits);
        } else if constexpr (std::is_same_v<T, char>) { // signed on some platforms only
            add(static_cast<unsigned char>(value));
        } else {
            add(static_cast<std::uint64_t>(value));
            if constexpr (sizeof(T) > sizeof(std::uint64_t))
                add(static_cast<std::uint64_t>(value >> 64U));
        }
    }

    template <class T>
    void enumeration(T value) noexcept {
        number(static_cast<std::underlying_type_t<T>>(value));
    }

    void reference(Entity entity) noexcept {
        saw_reference = true;
        add(targets != nullptr ? targets->find(entity) : 0);
    }

    template <IsOwnId<Home> T>
    void engine_id(const T& id) noexcept {
        if (targets == nullptr) return reference(Entity{});
        // Sound: `hash` has put its own backend there.
        const Home& backend = *static_cast<const Home*>(targets->backend);
        reference(Ids<Home>::with_lap(backend, in_any_lap<Home>(id)));
    }
    template <IsForeignId<Home> T>
    void engine_id(const T& /*id*/) noexcept {
        reference(Entity{});
    }

    template <class T>
    void optional(const T* value) {
        add(value != nullptr ? 1 : 0);
        if (value != nullptr) visit_value(*this, *value);
    }

    template <class T>
    void alternative(std::size_t index, const T& value) {
        add(index);
        visit_value(*this, value);
    }

    template <class Range>
    void sequence(const Range& range) {
        std::uint64_t count = 0;
        for (const auto& element : range) {
            if constexpr (requires { requires std::is_same_v<typename Range::value_type, bool>; }) {
                number(static_cast<bool>(element)); // std::vector<bool> may give a proxy
            } else {
                visit_value(*this, element);
            }
            ++count;
        }
        add(count);
    }

    template <class Range>
    void unordered(const Range& range) {
        const std::uint64_t before = state;
        std::uint64_t sum = 0;
        for (const auto& element : range) {
            state = 1;
            visit_value(*this, element);
            sum += state;
        }
        state = combine(before, sum);
    }

    template <class... T>
    void tuple(const T&... elements) {
        (visit_value(*this, elements), ...);
    }

    template <class T>
    void record([[maybe_unused]] const T& value) {
        [&]<class... Path>(List<Path...>) { tuple(Path::in(value)...); }(SavedMembers<T>{});
    }

    template <class T>
    void opaque(const T& /*value*/) noexcept {
        static_assert(never<T>, "ontic: hash can't see inside this type; list its data with the "
                                "attribute ontic::members(...), give it saved_as(...), mark the "
                                "field transient, or hold an Entity, not a pointer");
    }
};

template <class C, class... Entry>
inline constexpr std::uint64_t name_hash = hash_text(schema_name<C, Entry...>);
template <class K, class... Entry>
inline constexpr std::uint64_t name_hash<Kind<K>, Entry...> = combine(hash_text(saved_name<K>), 1);

struct EntityHash {
    std::uint64_t sum = 0;
    bool covered = false;
    bool has_reference = false;
};

template <class... Entry, class B, class... C>
EntityHash hash_entity([[maybe_unused]] B& backend, [[maybe_unused]] IdOf<B> id,
                       [[maybe_unused]] const ShallowHashes* targets, List<C...> /*components*/) {
    EntityHash total;
    [[maybe_unused]] const auto add = [&](std::uint64_t name, bool covers, const auto& found) {
        if (!found) return;
        ValueHasher<IdHome<B>> hasher{name, targets};
        visit_value(hasher, *found);
        total.sum += mix(hasher.state);
        total.covered = total.covered || covers;
        total.has_reference = total.has_reference || hasher.saw_reference;
    };
    [[maybe_unused]] const auto add_unless = [&]<class D, class... Tag>(List<D>, List<Tag...>) {
        if ((Raw<B>::template has<Tag>(backend, id) || ...)) return;
        add(name_hash<D, Entry...>, SchemaCovering<Entry...>::template contains<D>,
            Raw<B>::template peek<D>(backend, id));
    };
    (add_unless(List<C>{}, TagsDropping<C, Entry...>{}), ...);
    if constexpr (Pools<B>::present) {
        [&]<class... S>(List<S...>) {
            (add(combine(name_hash<S, Entry...>, 2), false,
                 ontic::find_share<S>(backend, ontic::pool_of(backend, id))),
             ...);
            (add(combine(name_hash<S, Entry...>, 3), false,
                 ontic::find_share<S>(backend, ontic::archetype_of(backend, id))),
             ...);
        }(KeptShares<Entry...>{});
    }
    return total;
}

/// The resources, and the shares at world scope.
template <class... Entry, class B, class... T, class... S>
std::uint64_t hash_context([[maybe_unused]] B& backend,
                           [[maybe_unused]] const ShallowHashes& targets, List<T...> /*resources*/,
                           List<S...> /*shares*/) {
    [[maybe_unused]] const auto one = [&](std::uint64_t name, const auto* value) {
        if (value == nullptr) return std::uint64_t{0};
        ValueHasher<IdHome<B>> hasher{name, &targets};
        visit_value(hasher, *value);
        return mix(hasher.state);
    };
    return (std::uint64_t{0} + ... + one(hash_text(saved_name<T>), ontic::resource<T>(backend))) +
           (std::uint64_t{0} + ... +
            one(combine(name_hash<S, Entry...>, 4), share_at<S>(backend, OwnerId::world)));
}

} // namespace detail

/// A hash of every component, share and resource in `schema` that isn't transient, the same on
/// every backend, compiler and platform for the same state. Handles and iteration order don't
/// count: a reference counts as its target's kind and non-reference values, or as null if the
/// target is dead or has nothing that the schema lists. It detects divergence and is no defence
/// against tampering.
template <class B, class... Entry>
[[nodiscard]] std::uint64_t hash(const B& backend, Schema<Entry...> /*schema*/) {
    constexpr detail::KeptComponents<Entry...> components;
    B& readable = detail::for_reading(backend);
    detail::ShallowHashes shallow;
    shallow.backend = std::addressof(backend);
    std::vector<IdOf<B>> referring;
    std::uint64_t entities = 0;
    detail::Raw<B>::for_each_id(readable, [&](IdOf<B> id) {
        const detail::EntityHash first =
            detail::hash_entity<Entry...>(readable, id, nullptr, components);
        if (!first.covered) return;
        shallow.add(detail::Ids<B>::to_entity(backend, id), detail::mix(first.sum));
        if (first.has_reference) {
            referring.push_back(id);
        } else {
            entities += detail::mix(first.sum);
        }
    });
    shallow.seal();
    for (const IdOf<B>& id : referring) {
        entities +=
            detail::mix(detail::hash_entity<Entry...>(readable, id, &shallow, components).sum);
    }
    return detail::combine(entities, detail::hash_context<Entry...>(
                                         readable, shallow, detail::KeptResources<Entry...>{},
                                         detail::KeptShares<Entry...>{}));
}

} // namespace ontic

#pragma once

#include <ontic/backend/detail/own_id.hpp>
#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/detail/mix.hpp>
#include <ontic/kind/schema.hpp>
#include <ontic/ops/resources.hpp>
#include <ontic/ops/shares.hpp>
#include <ontic/type/detail/checks.hpp>
#include <ontic/type/detail/value_hash.hpp>

#include <cstdint>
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

    /// 0 for an entity that is null, dead or outside the schema.
    [[nodiscard]] std::uint64_t find(Entity entity) const noexcept;

private:
    struct Item {
        Entity entity;
        std::uint64_t hash;
    };
    std::vector<Item> items_;
};

template <class C, class... Entry>
inline constexpr std::uint64_t name_hash = hash_text(schema_name<C, Entry...>);
template <class K, class... Entry>
inline constexpr std::uint64_t name_hash<Kind<K>, Entry...> = combine(hash_text(saved_name<K>), 1);

template <class B, class T>
std::uint64_t hash_part(ValueHasher& hasher, std::uint64_t name, const T& value) {
    constexpr TypeRef type = hashed_type<T, typename OwnIds<B>::Types>();
    return mix(hasher.hash(type(), std::addressof(value), name));
}

struct EntityHash {
    std::uint64_t sum = 0;
    bool covered = false;
    bool has_reference = false;
};

template <class... Entry, class B, class... C>
EntityHash hash_entity([[maybe_unused]] B& backend, [[maybe_unused]] IdOf<B> id,
                       [[maybe_unused]] ValueHasher& hasher, List<C...> /*components*/) {
    EntityHash total;
    [[maybe_unused]] const auto add = [&](std::uint64_t name, bool covers, const auto& found) {
        if (!found) return;
        total.sum += hash_part<B>(hasher, name, *found);
        total.covered = total.covered || covers;
        total.has_reference = total.has_reference || hasher.saw_reference();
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
std::uint64_t hash_context([[maybe_unused]] B& backend, [[maybe_unused]] ValueHasher& hasher,
                           List<T...> /*resources*/, List<S...> /*shares*/) {
    [[maybe_unused]] const auto one = [&](std::uint64_t name, const auto* value) {
        return value != nullptr ? hash_part<B>(hasher, name, *value) : 0;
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
    detail::ValueHasher hasher{{detail::id_conversions<B>, nullptr}};
    std::vector<IdOf<B>> referring;
    std::uint64_t entities = 0;
    detail::Raw<B>::for_each_id(readable, [&](IdOf<B> id) {
        const detail::EntityHash first =
            detail::hash_entity<Entry...>(readable, id, hasher, components);
        if (!first.covered) return;
        shallow.add(detail::Ids<B>::to_entity(backend, id), detail::mix(first.sum));
        if (first.has_reference) {
            referring.push_back(id);
        } else {
            entities += detail::mix(first.sum);
        }
    });
    shallow.seal();
    hasher.count_references_as(
        [&](Entity target) { return shallow.find(detail::Ids<B>::with_lap(backend, target)); });
    for (const IdOf<B>& id : referring) {
        entities +=
            detail::mix(detail::hash_entity<Entry...>(readable, id, hasher, components).sum);
    }
    return detail::combine(entities, detail::hash_context<Entry...>(
                                         readable, hasher, detail::KeptResources<Entry...>{},
                                         detail::KeptShares<Entry...>{}));
}

} // namespace ontic

#pragma once

#include <ontic/assets/loading.hpp>
#include <ontic/assets/model.hpp>
#include <ontic/query/any_backend.hpp>

#include <array>
#include <functional>
#include <memory>
#include <utility>

// Loads the handles that are already in a backend, as after loading a save.

namespace ontic {

namespace detail {

// A `schema<...>()` is described here by only the types that hold handles. Unlike an AnyBackend's
// description, this has the transient ones in full, and takes types that a save can't hold.

template <class C>
inline constexpr ComponentType holder_type = [] {
    ComponentType type = component_type<C, false>;
    type.type = &static_type<ComponentValue<C>, Detail::pointees>;
    type.savable = true;
    type.transient = false;
    if constexpr (is_share<C>)
        type.own_lifetime = &lifetime_of<ComponentValue<C>, Wanted{.copy = true, .move = true}>;
    return type;
}();

template <class B, class C>
inline constexpr ComponentFunctions holder_functions = [] {
    using Typed = TypedComponent<B, C>;
    ComponentFunctions made = Typed::template make<false, true>();
    if constexpr (Raw<B>::template supports<C>) {
        if constexpr (is_asset<ComponentValue<C>> || is_share<C> ||
                      !Raw<B>::template addressable<C>) {
            made.put = &Typed::put;
        } else if constexpr (is_tracked<C> && HearsOfWrites<B, C>) {
            made.written = &Typed::written;
        }
    }
    return made;
}();

template <class B, class R>
void* find_holder(void* backend) {
    return ontic::resource<R>(as<B>(backend));
}

template <class C>
inline constexpr EntryType holder_entry = {.component = &holder_type<C>};
template <class K>
inline constexpr EntryType holder_entry<Kind<K>> = {.kind = &kind_type<K, false>};
template <EntrySort Sort, class T>
inline constexpr EntryType single_holder_entry = {
    .sort = Sort,
    .single = {
        &type_info_of<T>, {}, &static_type<ComponentValue<T>, Detail::pointees>, &lifetime_of<T>}};

template <class... T>
auto holders_among(List<T...>) -> Unique<Concat<ListIf<holds_assets<T>, T>...>>;

template <EntrySort Sort, class... Listed>
using SingleHolders = decltype(holders_among(
    Concat<ListIf<Listed::sort == Sort && !Listed::wrapped, typename Listed::Type>...>{}));

template <class B, class... C, class... K, class... R, class... S>
const SchemaPart& holder_schema(List<C...> /*components*/, List<K...> /*kinds*/,
                                List<R...> /*resources*/, List<S...> /*shares*/) noexcept {
    static constexpr std::array<const ComponentFunctions*, sizeof...(C) + sizeof...(K)> components =
        {&holder_functions<B, C>..., &component_functions<B, Kind<K>, false, true>...};
    static constexpr std::array<ResourceFunctions, sizeof...(R)> resources = {
        ResourceFunctions{.identity = &type_info_of<R>, .find = &find_holder<B, R>}...};
    static constexpr TypedFunctions functions = {&type_info_of<B>, components, {}, resources};
    static constexpr const TypedFunctions* typed[] = {&functions};
    static constexpr std::array<const EntryType*, components.size() + sizeof...(R) + sizeof...(S)>
        entries = {&holder_entry<C>..., &holder_entry<Kind<K>>...,
                   &single_holder_entry<EntrySort::resource, R>...,
                   &single_holder_entry<EntrySort::share, S>...};
    static constexpr SchemaPart part = {entries, typed};
    return part;
}

/// It is given each entity of which a load was started, with all its handles.
using StartVisitor = std::function<void(Entity, AssetUses)>;

/// Unless there is a `visit`, the result waits for every handle that was found.
using StoredLoads = std::shared_ptr<KindInWaiting<void>>;
StoredLoads start_stored(const AnyBackend& backend, const AnyLoader& loader,
                         const StartVisitor& visit);
StoredLoads start_stored(void* backend, const BackendFunctions& functions,
                         const SchemaPart& holders, const AnyLoader& loader,
                         const StartVisitor& visit);

template <class... U, class B, class... Entry, class L>
StoredLoads start_schema([[maybe_unused]] B& backend, Schema<Entry...> /*schema*/,
                         [[maybe_unused]] L& loader, [[maybe_unused]] const StartVisitor& visit) {
    using Components =
        decltype(holders_among(Concat<typename SchemaEntry<Entry>::Components...>{}));
    using Kinds = decltype(holders_among(
        Concat<ListIf<SchemaEntry<Entry>::is_kind, typename SchemaEntry<Entry>::Type>...>{}));
    using Resources = SingleHolders<EntrySort::resource, SchemaEntry<Entry>...>;
    using Shares = SingleHolders<EntrySort::share, SchemaEntry<Entry>...>;
    constexpr auto types = []<class... T>(List<T...>) {
        return AssetTypes<T...>{};
    }(Concat<Components, Resources, Shares>{});
    if constexpr (check_mutable<B>() && check_loads_all<L, Entry...>(types)) {
        return start_stored(std::addressof(backend), functions_of<B, false>(),
                            holder_schema<B>(Components{}, Kinds{}, Resources{}, Shares{}),
                            any_loader(loader, types), visit);
    } else {
        return {};
    }
}

template <class L, class... U>
using LoadedAmong = Concat<ListIf<Loads<L, U>, U>...>;

template <class... U, class B, class L>
StoredLoads start_schema([[maybe_unused]] B& backend, [[maybe_unused]] const DynamicSchema& schema,
                         [[maybe_unused]] L& loader, [[maybe_unused]] const StartVisitor& visit) {
    if constexpr (check_mutable<B>() && check_loads_all<L>(List<U...>{})) {
        using Types = Concat<List<U...>, LoadedAmong<L, Model, Animation, Audio, ontic::Image>>;
        return start_stored(AnyBackend{backend, schema, For<SchemaUse::load>{}},
                            any_loader(loader, Types{}), visit);
    } else {
        return {};
    }
}

} // namespace detail

/// Starts loading each handle in the schema's components, resources and shares that knows only its
/// path, as after loading a save, or that has failed. An empty one takes its field's `asset<>`.
/// With a DynamicSchema, `T...` names the asset types other than Ontic's own four.
///
/// The handles are replaced at once, and the backend isn't touched again. They are the backend's,
/// so their loads go on if the `Loading` is cancelled or dropped.
template <class... T, class B, detail::AnySchema S, class L>
Loading<void> load_assets(B& backend, const S& schema, L& loader) {
    return Loading<void>{detail::start_schema<T...>(backend, schema, loader, {})};
}

} // namespace ontic

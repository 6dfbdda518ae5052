#pragma once

#include <ontic/kind/dynamic_schema.hpp>
#include <ontic/ops/derived.hpp>
#include <ontic/ops/resources.hpp>
#include <ontic/ops/spawn.hpp>
#include <ontic/ops/tracking.hpp>
#include <ontic/query/detail/backend_functions.hpp>

#include <array>
#include <type_traits>
#include <utility>
#include <vector>

// The functions for each C++ type of a schema, where a backend can't go by its description. One
// that stores every type by description needs them only for `custom` and `computed` fields.

namespace ontic::detail {

template <class B>
concept AllByType = requires { requires Raw<B>::A::all_by_type; };

/// An entry may be meant as a kind, and then needn't compile as a component: engines take a struct
/// that holds a falsely copyable container at its word.
template <class B, class C>
constexpr bool storable() noexcept {
    if constexpr (!Raw<B>::template supports<C> || is_link<C>) {
        return false;
    } else if constexpr (ValidKind<C>) {
        return []<class... F>(List<F...>) {
            return ((Raw<B>::template supports<typename F::Component> ||
                     !falsely_copyable<typename F::Value>() || Raw<B>::fixed_kinds) &&
                    ...);
        }(FieldsOf<C>{});
    } else {
        return true;
    }
}

template <class B, class C>
struct TypedComponent {
    using Described = const ComponentType&;
    using A = typename Raw<B>::A;
    // As `to_component` sees a field.
    using Component = C;
    static constexpr bool named = !std::is_same_v<C, ComponentValue<C>>;

    static bool has(void* held, Entity entity, Described /*type*/) {
        return Raw<B>::template has<C>(as<B>(held), Ids<B>::to_id(entity));
    }
    static const void* find(void* held, Entity entity, Described /*type*/) {
        return Raw<B>::template find<C>(as<B>(held), Ids<B>::to_id(entity));
    }
    static void read(void* held, Entity entity, const ValueVisitor& visit) {
        auto copy = Raw<B>::template peek<C>(as<B>(held), Ids<B>::to_id(entity));
        if (copy) visit(std::addressof(*copy));
    }
    static Result<void> put(void* held, Entity entity, Described /*type*/, void* from) {
        return Raw<B>::template set<C>(as<B>(held), Ids<B>::to_id(entity),
                                       to_component<TypedComponent>(as<ComponentValue<C>>(from)));
    }
    static Result<void> erase(void* held, Entity entity, Described /*type*/) {
        return Raw<B>::template erase<C>(as<B>(held), Ids<B>::to_id(entity));
    }
    static void written(void* held, std::span<const Entity> run, Described /*type*/) {
        announce_writes<C>(as<B>(held), run, 0);
    }
    static bool knows(void* held, Described /*type*/) { return detail::knows<C>(as<B>(held)); }
    static std::uint64_t type_id(void* held, Described /*type*/) {
        return A::template type_id<C>(as<B>(held));
    }
    static SetContents set(void* held, Described /*type*/) {
        const auto* found = A::SparseSets::template find<C>(as<B>(held));
        return found != nullptr ? A::SparseSets::contents(as<B>(held), *found) : SetContents{};
    }
    static void arrange(void* held, Described /*type*/, std::span<const Entity> order) {
        if (auto* found = A::SparseSets::template movable<C>(as<B>(held)))
            A::SparseSets::arrange(*found, order);
    }
    static void open_holes(void* held, std::span<const std::size_t> order) {
        A::SparseSets::template open_holes<C>(as<B>(held), order);
    }

    /// Storing a type that only a transient entry has may not compile, unless it is harmless.
    template <bool Lasting>
    static constexpr bool puts() noexcept {
        if constexpr (Lasting) {
            return true;
        } else {
            return holds_throughout<IsHarmless, ComponentValue<C>>();
        }
    }

    template <bool Writes, bool Lasting>
    static constexpr ComponentFunctions make() noexcept {
        ComponentFunctions made = {&type_info_of<C>};
        if constexpr (Raw<B>::template supports<C>) {
            if constexpr (HasSparseSets<B>) made.set = &set;
            if constexpr (requires(B& backend) { A::template type_id<C>(backend); })
                made.type_id = &type_id;
            if constexpr (!is_link<C>) {
                made.has = &has;
                if constexpr (Raw<B>::template addressable<C> || is_tag<C>) {
                    made.find = &find;
                } else if constexpr (Lasting) {
                    made.read = &read;
                }
            }
        }
        if constexpr (Writes && storable<B, C>()) {
            made.erase = &erase;
            if constexpr (HearsOfWrites<B, C>) made.written = &written;
            if constexpr (!named && !Raw<B>::fixed_kinds) made.knows = &knows;
            if constexpr (puts<Lasting>()) {
                made.put = &put;
                if constexpr (requires { A::template native_type<C>; })
                    made.native = A::template native_type<C>;
                if constexpr (Copied<B, Term<C, Match::fetch>>) {
                    made.lend_to_read = query_term<B, Term<const C, Match::fetch>, false>.lend_copy;
                    if constexpr (!is_share<C>)
                        made.lend_to_write = query_term<B, Term<C, Match::fetch>, false>.lend_copy;
                }
            }
        }
        if constexpr (Writes && HasSparseSets<B>) {
            if constexpr (!storable<B, C>() && !is_link<C>) {
                return made;
            } else if constexpr (A::SparseSets::template stable<C>) {
                made.open_holes = &open_holes;
            } else {
                made.arrange = &arrange;
            }
        }
        return made;
    }
};

template <class B, class C, bool Writes, bool Lasting>
inline constexpr ComponentFunctions component_functions =
    TypedComponent<B, C>::template make<Writes, Lasting>();

template <class B, class F, bool Assumed>
concept Installable =
    Assumed || !F::custom || requires(B& backend, IdOf<B> id, typename F::Value& value) {
        F::template function<CustomTag>(backend, id, std::move(value));
    } || requires(B& backend, IdOf<B> id, typename F::Value& value) {
        F::template function<CustomTag>(backend, id, value);
    };

template <class B, class K, class Fields = FieldsOf<K>>
struct TypedKind;

template <class B, class K, class... F>
struct TypedKind<B, K, List<F...>> {
    static Result<void> spawn(void* held, KindValues& values, std::span<Entity> made) {
        const auto next = [&](std::size_t /*index*/) ONTIC_INLINE_LAMBDA {
            if (values.next == values.end) [[unlikely]] {
                values.refill();
            }
            return K(std::move(as<K>(std::exchange(values.next, values.next + sizeof(K)))));
        };
        if constexpr (std::is_same_v<IdOf<B>, Entity>) {
            return ontic::spawn_n(as<B>(held), made, next);
        } else {
            std::vector<IdOf<B>> ids(made.size(), Ids<B>::to_id(Entity{}));
            Result<void> spawned = ontic::spawn_n(as<B>(held), std::span{ids}, next);
            for (std::size_t i = 0; spawned && i != ids.size(); ++i)
                made[i] = Ids<B>::to_entity(as<B>(held), ids[i]);
            return spawned;
        }
    }
    static Result<void> recompute(void* held, Entity entity) {
        return recompute_now<K>(as<B>(held), Ids<B>::to_id(entity));
    }

    template <class G>
    static constexpr KindFunctions::Install installer() noexcept {
        if constexpr (G::custom) {
            return [](void* held, Entity entity, void* from) {
                DirectWriters<B> writers{&as<B>(held)};
                return explained(update_action<K, G>,
                                 write_field<G>(as<B>(held), Ids<B>::to_id(entity), writers,
                                                as<typename G::Value>(from)));
            };
        } else {
            return nullptr;
        }
    }
    /// A template, so that only a use that needs them compiles them.
    template <SchemaUse>
    static constexpr KindFunctions::Install installers[] = {installer<F>()...};

    /// A DynamicSchema is made for backends that a `custom` function may not be meant for.
    template <SchemaUse Use>
    static constexpr bool serves = (Installable<B, F, Use != SchemaUse::all> && ...);

    template <SchemaUse Use>
    static constexpr KindFunctions make() noexcept {
        constexpr bool customised = (F::custom || ...);
        constexpr bool computes = (F::computed || ...);
        static_cast<void>(&fields_noted<K>);
        KindFunctions made = {&type_info_of<Kind<K>>};
        if constexpr (!AllByType<B> || customised || (computes && Use > SchemaUse::load)) {
            if constexpr (SpawnsKind<B, K> && serves<Use>) {
                if constexpr (!AllByType<B> || customised) {
                    made.reserve = &ErasedBackend<B>::template reserve<
                        std::conditional_t<Raw<B>::fixed_kinds, K, void>>;
                    made.place = &Spawner<B, K>::place;
                    if constexpr (!computes) made.spawn = &spawn;
                }
                if constexpr (computes && Use > SchemaUse::load) made.recompute = &recompute;
                if constexpr (customised && Use > SchemaUse::load) made.custom = installers<Use>;
            }
        }
        return made;
    }
};

template <class B, class Listed, SchemaUse Use>
constexpr KindFunctions kind_functions() noexcept {
    using K = typename Listed::Type;
    if constexpr (!Listed::is_kind ||
                  Use < (Listed::transient ? SchemaUse::edit : SchemaUse::load)) {
        return {};
    } else if constexpr (!Listed::transient) {
        return TypedKind<B, K>::template make<Use>();
    } else if constexpr (holds_throughout<IsHarmless, K>()) {
        return TypedKind<B, K>::template make<SchemaUse::all>();
    } else {
        return {};
    }
}

template <class B, class Listed, SchemaUse Use>
constexpr ResourceFunctions resource_functions() noexcept {
    using T = typename Listed::Type;
    ResourceFunctions made = {&type_info_of<T>};
    constexpr bool is_resource = Listed::sort == EntrySort::resource;
    if constexpr (HasSparseSets<B> && is_resource && !Listed::transient) {
        made.hidden = [](void* held) {
            return Raw<B>::A::SparseSets::template keeps<T>(as<B>(held));
        };
    }
    if constexpr (HasOwnResources<B> &&
                  (is_resource || (Listed::wrapped && Listed::sort != EntrySort::not_rewound))) {
        using Own = typename Raw<B>::A::Resources;
        made.type_id = [](void* held) -> std::uint64_t {
            return Own::template id_of<T>(as<B>(held));
        };
        if constexpr (is_resource && (!Listed::transient || std::is_trivially_copyable_v<T>)) {
            made.check = [](void* held) { return Own::template check<T>(as<B>(held)); };
            made.find = [](void* held) -> void* { return Own::template find<T>(as<B>(held)); };
            if constexpr (Use >= SchemaUse::load) {
                made.erase = [](void* held) { Own::template erase<T>(as<B>(held)); };
                made.written = [](void* held) { Own::template written<T>(as<B>(held)); };
            }
            if constexpr (Use >= SchemaUse::load && Movable<T>) {
                // A load can't tell which way the game will ask for it, and one of the engine's
                // serves both. But the engine's queries for a component would find such a resource
                // too.
                made.store = [](void* held, void* from, bool also_component) {
                    return also_component ? Own::template set<false>(as<B>(held), as<T>(from))
                                          : Own::template set<true>(as<B>(held), as<T>(from));
                };
            }
        }
    }
    return made;
}

template <class B, bool Writes, class Lasting, class Fleeting>
struct TypedComponents;

template <class B, bool Writes, class... Lasting, class... Fleeting>
struct TypedComponents<B, Writes, List<Lasting...>, List<Fleeting...>> {
    static constexpr const ComponentFunctions* all[] = {
        &component_functions<B, Lasting, Writes, true>...,
        &component_functions<B, Fleeting, Writes, false>...};

    template <class... Known>
    static constexpr auto lister(List<Known...> /*supported*/) noexcept
        -> decltype(TypedFunctions::for_each_other_component) {
        using Erased = ErasedBackend<B>;
        if constexpr (requires(typename Erased::A& own, typename Erased::Engine& in,
                               NameVisitor& visit) {
                          own.template for_each_other_component<Known...>(in, visit);
                      }) {
            return [](void* held, const NameVisitor& visit) {
                Erased::adapter(held).template for_each_other_component<Known...>(
                    Erased::engine(held), [&](std::string_view name) { visit(name); });
            };
        } else {
            return nullptr;
        }
    }
    using Supported = Unique<Concat<ListIf<Raw<B>::template supports<Lasting>, Lasting>...,
                                    ListIf<Raw<B>::template supports<Fleeting>, Fleeting>...>>;
};

template <class B, SchemaUse Use, class... Entry>
inline constexpr std::array<KindFunctions, sizeof...(Entry)> typed_kinds = {
    kind_functions<B, SchemaEntry<Entry>, Use>()...};
template <class B, SchemaUse Use, class... Entry>
inline constexpr std::array<ResourceFunctions, sizeof...(Entry)> typed_resources = {
    resource_functions<B, SchemaEntry<Entry>, Use>()...};

template <class B, SchemaUse Use, class... Entry>
struct TypedSchema {
    using Ids = typename OwnIds<B>::Types;

    template <bool Fleeting>
    using Components =
        Concat<std::conditional_t<SchemaEntry<Entry>::transient == Fleeting,
                                  typename SchemaEntry<Entry>::Components, List<>>...>;

    static constexpr TypedFunctions functions = [] {
        TypedFunctions made = {&type_info_of<B>};
        if constexpr (Use >= SchemaUse::load) made.kinds = typed_kinds<B, Use, Entry...>;
        if constexpr (HasSparseSets<B> || HasOwnResources<B>)
            made.resources = typed_resources<B, Use, Entry...>;
        if constexpr (!AllByType<B>) {
            using Each =
                TypedComponents<B, (Use >= SchemaUse::load),
                                Concat<Components<false>, List<Disabled, Parent, Children>>,
                                Components<true>>;
            made.components = Each::all;
            made.for_each_other_component = Each::lister(typename Each::Supported{});
        }
        return made;
    }();
};

} // namespace ontic::detail

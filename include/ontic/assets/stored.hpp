#pragma once

#include <ontic/assets/detail/fields.hpp>
#include <ontic/assets/loading.hpp>
#include <ontic/kind/schema.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/ops/resources.hpp>
#include <ontic/ops/shares.hpp>
#include <ontic/ops/tracking.hpp>

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Loads the handles that are already in a backend, as after loading a save.

namespace ontic {

namespace detail {

/// Gathers the uses of many entities, each once.
class DistinctUses {
public:
    void add(AssetUses uses);
    [[nodiscard]] AssetUses take() noexcept { return std::move(uses_); }

private:
    AssetUses uses_;
    std::set<std::pair<const AssetSlot*, std::string>> seen_;
};

template <class... Entry>
using ListedComponents = Unique<Concat<typename SchemaEntry<Entry>::Components...>>;
template <EntrySort Sort, class... Entry>
using ListedAs =
    Unique<Concat<ListIf<SchemaEntry<Entry>::sort == Sort && !SchemaEntry<Entry>::wrapped,
                         typename SchemaEntry<Entry>::Type>...>>;

template <class L, class B, class... Entry>
class StoredAssets {
public:
    StoredAssets(B& backend, L& loader) noexcept : backend_(backend), walk_(loader, false) {}

    /// Calls `visit(entity, uses, started)` for each entity that has handles, and last with null
    /// for the resources and the shares above entity scope. `started` is whether any of them was
    /// replaced.
    template <class Visit>
    Result<void> start(Visit&& visit) {
        std::vector<IdOf<B>> ids;
        Raw<B>::for_each_id(backend_, [&](IdOf<B> id) { ids.push_back(id); });
        Result<void> outcome;
        for (const IdOf<B>& id : ids) {
            const std::size_t before = walk_.starter().started();
            Result<void> stored = try_each(Components{}, [&]<class C>(List<C>) {
                return this->template start_component<C>(id);
            });
            if (outcome) outcome = std::move(stored);
            if (AssetUses uses = walk_.starter().take_uses(); !uses.empty())
                visit(Ids<B>::to_entity(backend_, id), std::move(uses),
                      walk_.starter().started() != before);
        }
        const std::size_t before = walk_.starter().started();
        [this]<class... R>(List<List<R>...>) {
            (this->template start_resource<R>(), ...);
        }(Resources{});
        [this]<class... S>(List<List<S>...>) { (this->template start_shares<S>(), ...); }(Shares{});
        if (AssetUses uses = walk_.starter().take_uses(); !uses.empty())
            visit(Entity{}, std::move(uses), walk_.starter().started() != before);
        return outcome;
    }

private:
    template <class... T>
    static auto with_assets(List<T...>) -> Concat<ListIf<holds_assets<T>, List<T>>...>;
    using Components = decltype(with_assets(ListedComponents<Entry...>{}));
    using Resources = decltype(with_assets(ListedAs<EntrySort::resource, Entry...>{}));
    template <class... T>
    static auto shares_among(List<T...>) -> Concat<ListIf<is_share<T>, T>...>;
    using Shares = decltype(with_assets(shares_among(ListedComponents<Entry...>{}) +
                                        ListedAs<EntrySort::share, Entry...>{}));

    /// How errors name a component, and the path that its kind gives it.
    struct Origin {
        std::string_view kind;
        std::string_view field;
        std::string_view named;
    };

    template <class C, class K, class... F>
    void find_origin([[maybe_unused]] IdOf<B> id, [[maybe_unused]] Origin& origin,
                     [[maybe_unused]] List<F...> fields) {
        constexpr std::size_t position = first_true<std::is_same_v<C, typename F::Component>...>;
        if constexpr (position != sizeof...(F)) {
            using G = TypeAt<position, List<F...>>;
            if (origin.named.empty() && ontic::has<Kind<K>>(backend_, id))
                origin = {label_of<K>, G::name.view(), named_path<K, G>()};
        }
    }

    template <class C>
    void visit_component(IdOf<B> id, C& component) {
        Origin origin{{}, component_label<C>, {}};
        (find_origin<C, Entry>(id, origin, typename SchemaEntry<Entry>::Fields{}), ...);
        const AssetPlace owner{origin.kind};
        const AssetPlace place{origin.field, origin.kind.empty() ? nullptr : &owner};
        if constexpr (std::is_same_v<C, typename ComponentTraits<C>::Value>) {
            walk_.visit(component, place);
        } else {
            walk_.visit(component.value, place, origin.named);
        }
    }

    /// A bare handle goes through `set`, so that observers and the engine hear of it. So does what
    /// can't be written in place; anything else might not be copyable.
    template <class C>
    Result<void> start_component(IdOf<B> id) {
        const std::size_t before = walk_.starter().started();
        if constexpr (!Raw<B>::template supports<C>) {
            return {};
        } else if constexpr (is_asset<typename ComponentTraits<C>::Value> || is_share<C> ||
                             !Raw<B>::template addressable<C>) {
            std::optional<C> copy = ontic::read<C>(backend_, id);
            if (copy) visit_component(id, *copy);
            if (walk_.starter().started() != before)
                return ontic::set(backend_, id, std::move(*copy));
        } else {
            // Sound: the backend is not const. Finding it as mutable would count as a change.
            if (const C* stored = ontic::find<const C>(backend_, id))
                visit_component(id, *const_cast<C*>(stored));
            if constexpr (is_tracked<C>) {
                if (walk_.starter().started() != before)
                    return ontic::mark_changed<C>(backend_, id);
            }
        }
        return {};
    }

    template <class R>
    void start_resource() {
        if (R* value = ontic::resource<R>(backend_)) walk_.visit(*value, {label_of<R>});
    }

    template <class S>
    void start_shares() {
        const ValueSet* shares = existing_shares(backend_);
        if (shares == nullptr) return;
        for (const ValueSet::Node* node = nullptr;
             (node = shares->next(type_info_of<S>, every_scope, node)) != nullptr;) {
            S& share = *static_cast<S*>(node->value); // sound: it was listed under S
            if constexpr (std::is_same_v<S, typename ComponentTraits<S>::Value>) {
                walk_.visit(share, {component_label<S>});
            } else {
                walk_.visit(share.value, {component_label<S>});
            }
        }
    }

    B& backend_;
    AssetWalk<L> walk_;
};

/// Whether `L` loads all that the schema holds. If not, this also says so to the programmer.
template <class L, class... Entry>
constexpr bool check_loads_schema() noexcept {
    return []<class... T>(List<T...>) {
        return []<class... U>(List<U...>) {
            return (true && ... && check_loads<L, U, Entry...>());
        }(Unique<Concat<decltype(asset_types<T>())...>>{});
    }(ListedComponents<Entry...>{} + ListedAs<EntrySort::resource, Entry...>{} +
           ListedAs<EntrySort::share, Entry...>{});
}

} // namespace detail

/// Starts loading each handle in the schema's components, resources and shares that knows only its
/// path, as after loading a save, or that has failed. An empty one takes its field's `asset<>`.
///
/// The handles are replaced at once, and the backend isn't touched again. They are the backend's,
/// so their loads go on if the `Loading` is cancelled or dropped.
template <class B, class L, class... Entry>
Loading<void> load_assets([[maybe_unused]] B& backend, Schema<Entry...> /*schema*/,
                          [[maybe_unused]] L& loader) {
    if constexpr (detail::check_mutable<B>() && detail::check_loads_schema<L, Entry...>()) {
        detail::DistinctUses all;
        Result<void> stored = detail::StoredAssets<L, B, Entry...>{backend, loader}.start(
            [&](Entity, detail::AssetUses uses, bool) { all.add(std::move(uses)); });
        return Loading<void>{
            std::make_shared<detail::KindInWaiting<void>>(all.take(), std::move(stored))};
    } else {
        detail::bad_result_access(detail::ill_formed());
    }
}

} // namespace ontic

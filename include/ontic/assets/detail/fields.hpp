#pragma once

#include <ontic/assets/asset.hpp>
#include <ontic/assets/group.hpp>
#include <ontic/assets/loader.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/detail/diagnosis.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/type/detail/equality.hpp>
#include <ontic/type/detail/sorts.hpp>

#include <concepts>
#include <iterator>
#include <memory>
#include <set>
#include <string_view>
#include <type_traits>
#include <utility>

// Finds the handles in a kind: its fields, and those inside structs, optionals, variants, tuples,
// owning pointers, arrays and containers at any depth. Only the members that can hold one are ever
// visited.

namespace ontic::detail {

/// Its elements are its own, and can be written.
template <class T>
concept AssetRange = std::is_array_v<T> || (from_std<T> && !Span<T> && requires(T& range) {
                         { *range.begin() } -> std::same_as<typename T::value_type&>;
                     });

template <template <class...> class Template, class... A>
List<A...> type_arguments(const Template<A...>*);
template <class T>
using TypeArguments = decltype(detail::type_arguments(static_cast<T*>(nullptr)));

/// A variant, a tuple or a pair.
template <class T>
concept HoldsItsArguments =
    from_std<T> && (type_sort<T> == TypeSort::variant || type_sort<T> == TypeSort::tuple);

/// The types directly inside a `T`.
template <class T>
constexpr auto inner_types() noexcept {
    if constexpr (std::is_const_v<T> || std::is_reference_v<T>) {
        return List<>{};
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        return List<>{};
    } else if constexpr (is_owning_pointer<T>) {
        using Pointee = typename T::element_type;
        if constexpr (std::is_class_v<Pointee> && requires { sizeof(Pointee); }) {
            return List<Pointee>{};
        } else {
            return List<>{};
        }
    } else if constexpr (is_optional<T>) {
        return List<typename T::value_type>{};
    } else if constexpr (AssetRange<T>) {
        return List<std::remove_reference_t<decltype(*std::begin(std::declval<T&>()))>>{};
    } else if constexpr (HoldsItsArguments<T>) {
        return TypeArguments<T>{};
    } else if constexpr (type_has<MembersTag, T> || (OwnRecord<T> && !CompilerCounted<T>)) {
        return FieldTypes<T>{};
    } else {
        return List<>{};
    }
}

struct IsAssetHandle {
    template <class T>
    static constexpr bool picks = is_asset<T>;

    template <class T>
    static constexpr auto inside() noexcept {
        return inner_types<T>();
    }
};

/// The `U` of each `Asset<U>` in a `T`.
template <class T>
constexpr auto asset_types() noexcept {
    return []<class... Handle>(List<Handle...>) {
        return List<typename Handle::element_type...>{};
    }(select_types<IsAssetHandle, T>());
}

template <class T>
inline constexpr bool holds_assets = decltype(asset_types<T>())::size != 0;

/// Whether `L` loads every asset in a `T`. If not, this also says so to the programmer.
template <class L, class T, class... Concerning>
constexpr bool check_loads_all() noexcept {
    return []<class... U>(List<U...>) {
        return (true && ... && check_loads<L, U, Concerning...>());
    }(asset_types<T>());
}

/// The path that `asset<>` gives the field `F` of `Owner`, if any.
template <class Owner, class F>
constexpr std::string_view named_path() noexcept {
    static_assert(!has_attribute<AssetTag, decltype(F::own)> ||
                      (is_asset<WithoutOptional<typename F::Declared>> &&
                       !has_attribute<SourceTag, decltype(F::own)>),
                  "ontic: asset<\"...\"> stands on an ontic::Asset<T> field that isn't const, lazy "
                  "or computed; change the field or remove the attribute");
    return attribute_or<AssetTag>(F::own, std::string_view{});
}

/// Shows an `AssetStarter` the handles in values, with a loader `L`.
template <class L>
class AssetWalk {
public:
    /// With `fills`, an empty optional that has an `asset<>` gets its handle.
    AssetWalk(L& loader, bool fills) noexcept : loader_(std::addressof(loader)), fills_(fills) {}
    AssetWalk(const AssetWalk&) = delete;
    AssetWalk& operator=(const AssetWalk&) = delete;
    ~AssetWalk() = default;

    [[nodiscard]] AssetStarter& starter() noexcept { return starter_; }

    template <class T>
    void visit([[maybe_unused]] T& value, [[maybe_unused]] const AssetPlace& place,
               [[maybe_unused]] std::string_view named = {}) {
        if constexpr (is_asset<T>) {
            using U = typename T::element_type;
            starter_.start(AssetAccess::reference(value), type_info_of<T>, &ask_loader<L, U>, place,
                           named);
        } else if constexpr (holds_assets<T>) {
            visit_inside(value, place, named);
        }
    }

private:
    template <class T>
    void visit_inside(T& value, const AssetPlace& place, [[maybe_unused]] std::string_view named) {
        if constexpr (is_optional<T>) {
            if constexpr (is_asset<typename T::value_type>) {
                if (fills_ && !value && !named.empty()) value.emplace();
            }
            if (value) visit(*value, place, named);
        } else if constexpr (AssetRange<T>) {
            for (auto& element : value) visit(element, place);
        } else if constexpr (is_owning_pointer<T>) {
            if (value) visit_pointee(*value, place);
        } else if constexpr (HoldsItsArguments<T>) {
            [&]<std::size_t... I>(std::index_sequence<I...>) {
                (this->template visit_element<I>(value, place), ...);
            }(Indices<TypeArguments<T>::size>{});
        } else {
            [&]<std::size_t... I>(std::index_sequence<I...>) {
                (this->visit(field_at<I>(value), {field_name<T, I>.view(), &place},
                             named_path<T, DirectPath<T, I>>()),
                 ...);
            }(Indices<field_count<T>>{});
        }
    }

    template <std::size_t I, class T>
    void visit_element([[maybe_unused]] T& whole, [[maybe_unused]] const AssetPlace& place) {
        if constexpr (holds_assets<TypeAt<I, TypeArguments<T>>>) {
            if constexpr (type_sort<T> == TypeSort::variant) {
                if (whole.index() != I) return;
            }
            visit(get<I>(whole), place);
        }
    }

    /// Shared pointers may form a cycle, so each object under the outermost is visited once.
    template <class T>
    void visit_pointee(T& pointee, const AssetPlace& place) {
        const Guard forget{[this, outermost = reached_.empty()] {
            if (outermost) reached_.clear();
        }};
        if (reached_.emplace(std::addressof(pointee), &type_info_of<T>).second)
            visit(pointee, place);
    }

    L* loader_;
    bool fills_;
    std::set<std::pair<const void*, const TypeInfo*>> reached_;
    AssetStarter starter_{&loader_};
};

/// A spawn overwrites a lazy or computed field, so there is nothing to load into it.
template <class F>
using LoadedType = std::conditional_t<F::lazy || F::computed, int, typename F::Declared>;

/// Whether `K` is a kind whose assets `L` loads. If not, this also says why to the programmer.
template <class L, class K>
constexpr bool check_loads_kind() noexcept {
    if constexpr (check_kind<K>()) {
        return []<class... F>(List<F...>) {
            (static_cast<void>(named_path<K, F>()), ...);
            return (true && ... && check_loads_all<L, LoadedType<F>, K, Names<F::name>>());
        }(FieldsOf<K>{});
    } else {
        return false;
    }
}

/// Starts every load of `kind`.
template <class L, class K>
AssetUses start_assets(L& loader, K& kind) {
    AssetWalk<L> walk{loader, true};
    const AssetPlace owner{label_of<K>};
    [[maybe_unused]] const auto one = [&]<class F>(F) {
        if constexpr (holds_assets<LoadedType<F>>)
            walk.visit(F::in(kind), {F::name.view(), &owner}, named_path<K, F>());
    };
    [&]<class... F>(List<F...>) { (one(F{}), ...); }(FieldsOf<K>{});
    return walk.starter().take_uses();
}

} // namespace ontic::detail

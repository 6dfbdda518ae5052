#pragma once

#include <ontic/assets/asset.hpp>
#include <ontic/assets/group.hpp>
#include <ontic/assets/loader.hpp>
#include <ontic/kind/detail/diagnosis.hpp>
#include <ontic/kind/detail/fields.hpp>
#include <ontic/type/detail/describe.hpp>
#include <ontic/type/detail/equality.hpp>

#include <array>
#include <concepts>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

// The asset types that a value can hold, so that a loader is checked and compiled for each.
// src/assets/walk.cpp finds the handles themselves.

namespace ontic::detail {

/// Its elements are its own, and can be written.
template <class T>
concept AssetRange = std::is_array_v<T> || (from_std<T> && !Span<T> && requires(T& range) {
                         { *range.begin() } -> std::same_as<typename T::value_type&>;
                     });

template <template <class...> class Template, class... A>
List<A...> type_arguments(const Template<A...>*);

/// `F` is a field of `Owner`, which is there for the compiler's message.
template <class Owner, class F>
constexpr void check_asset_attribute() noexcept {
    static_assert(!has_attribute<AssetTag, decltype(F::own)> ||
                      (is_asset<WithoutOptional<typename F::Declared>> &&
                       !has_attribute<SourceTag, decltype(F::own)>),
                  "ontic: asset<\"...\"> stands on an ontic::Asset<T> field that isn't const, lazy "
                  "or computed; change the field or remove the attribute");
}

/// The types directly inside a `T`.
template <class T>
constexpr auto inner_types() noexcept {
    if constexpr (std::is_const_v<T> || std::is_reference_v<T> || BlindPointer<T>) {
        return List<>{};
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        return List<>{};
    } else if constexpr (is_owning_pointer<T>) {
        return List<typename T::element_type>{};
    } else if constexpr (is_optional<T>) {
        return List<typename T::value_type>{};
    } else if constexpr (AssetRange<T>) {
        return List<std::remove_reference_t<decltype(*std::begin(std::declval<T&>()))>>{};
    } else if constexpr (from_std<T> &&
                         (type_sort<T> == TypeSort::variant || type_sort<T> == TypeSort::tuple)) {
        return decltype(detail::type_arguments(static_cast<T*>(nullptr))){};
    } else if constexpr (type_has<MembersTag, T> || (OwnRecord<T> && !CompilerCounted<T>)) {
        []<class... F>(List<F...>) { (check_asset_attribute<T, F>(), ...); }(member_paths<T>());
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

template <class... Handle>
List<typename Handle::element_type...> element_types(List<Handle...>);

/// The `U` of each `Asset<U>` in these types.
template <class... T>
using AssetTypes = Unique<Concat<decltype(element_types(select_types<IsAssetHandle, T>()))...>>;

template <class T>
inline constexpr bool holds_assets = AssetTypes<T>::size != 0;

/// Whether `L` loads each of these. If not, this also says so to the programmer.
template <class L, class... Concerning, class... U>
constexpr bool check_loads_all(List<U...> /*types*/) noexcept {
    return (true && ... && check_loads<L, U, Concerning...>());
}

/// A loader without its type.
struct AnyLoader {
    struct Entry {
        const TypeInfo* handle; ///< An `Asset<U>`.
        AssetTicket::Ask ask;
        TypeFunction<void*(void* optional)> engage; ///< Gives a std::optional an empty one.
    };

    void* loader;
    std::span<const Entry> entries;
};

template <class L, class... U>
AnyLoader any_loader(L& loader, List<U...> /*types*/) noexcept {
    static constexpr std::array<AnyLoader::Entry, sizeof...(U)> entries = {
        AnyLoader::Entry{&type_info_of<Asset<U>>, &ask_loader<L, U>,
                         &OptionalFunctions<std::optional<Asset<U>>>::engage}...};
    return {address_of(loader), entries};
}

/// A spawn overwrites a lazy or computed field, so there is nothing to load into it.
template <class F>
using LoadedType = std::conditional_t<F::lazy || F::computed, int, typename F::Declared>;

/// Whether `K` is a kind whose assets `L` loads. If not, this also says why to the programmer.
template <class L, class K>
constexpr bool check_loads_kind() noexcept {
    if constexpr (check_kind<K>()) {
        return []<class... F>(List<F...>) {
            (check_asset_attribute<K, F>(), ...);
            return (true && ... &&
                    check_loads_all<L, K, Names<F::name>>(AssetTypes<LoadedType<F>>{}));
        }(FieldsOf<K>{});
    } else {
        return false;
    }
}

AssetUses start_fields(const AnyLoader& loader, std::string_view label,
                       std::span<const TypeMember> fields, void* kind);

/// Starts every load of `kind`. Only the fields that can hold a handle are described.
template <class L, class K, class... F>
AssetUses start_assets(L& loader, K& kind, List<F...> /*fields*/) {
    using Holders = Concat<ListIf<holds_assets<LoadedType<F>>, F>...>;
    return start_fields(any_loader(loader, AssetTypes<LoadedType<F>...>{}), label_of<K>,
                        member_list<K, Detail::pointees, Holders>, address_of(kind));
}

} // namespace ontic::detail

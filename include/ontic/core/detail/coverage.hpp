#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/reflect.hpp>

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

// Whether `members(...)` accounts for all of a class, as far as sizes tell. What could be padding
// counts as padding, so a complete list passes.

namespace ontic::detail {

struct TailSample {
    double wide = 0;
    char narrow = 0;
};

/// Whether `spare_tail` is all of the padding at the end of a `T`.
template <class T>
constexpr bool lends_tail() noexcept {
    if constexpr (std::is_class_v<T> && std::is_default_constructible_v<T> &&
                  !std::is_trivially_default_constructible_v<T>) {
        return spare_tail<TailSample>() != 0;
    } else {
        return spare_tail<T>() != 0;
    }
}

/// The class that declares a listed member; void if a function gives it.
template <class Pointer>
struct Declarer : std::type_identity<void> {};
template <class M, class Owner>
struct Declarer<M Owner::*> : std::type_identity<Owner> {};

/// The class whose data an entry of `members(...)` stands for, or void.
template <class Entry>
struct EntryOwner : Declarer<decltype(Entry::pointer)> {};
template <class Base>
struct EntryOwner<BaseMembers<Base>> : std::type_identity<Base> {};

template <class Entry>
inline constexpr bool is_base_entry = !requires { Entry::name; };

template <class... Entry>
auto bases_in(const Members<Entry...>&)
    -> Concat<ListIf<is_base_entry<Entry>, typename EntryOwner<Entry>::type>...>;
template <class T>
using ListedBases = decltype(detail::bases_in(attribute<MembersTag>(type_attributes<T>)));

/// Whether `T`, or a base that it lists, has `rest_transient`.
template <class T>
constexpr bool leaves_rest() noexcept {
    if constexpr (type_has<MembersTag, T>) {
        return []<class... Base>(List<Base...>) {
            return (type_has<RestTransientTag, T> || ... || leaves_rest<Base>());
        }(ListedBases<T>{});
    } else {
        return false;
    }
}

/// The entries that take room. A base is one block, which answers for its own inside; but an
/// abstract one can be looked at only as a part of `T`, so its list joins this one.
template <class T>
constexpr auto covering_entries() noexcept {
    const auto expand = []<class Entry>([[maybe_unused]] const Entry& entry) {
        using Owner = typename EntryOwner<Entry>::type;
        if constexpr (!is_base_entry<Entry>) {
            return make_pack(entry);
        } else if constexpr (std::is_empty_v<Owner>) {
            return Pack<>{};
        } else if constexpr (std::is_abstract_v<Owner> && type_has<MembersTag, Owner> &&
                             !type_has<RestTransientTag, Owner>) {
            return covering_entries<Owner>();
        } else {
            return make_pack(entry);
        }
    };
    return attribute<MembersTag>(type_attributes<T>).list.apply([&](const auto&... entry) {
        return join_packs(expand(entry)...);
    });
}

/// The identifier that `name` ends in, before any template arguments.
constexpr std::string_view class_identifier(std::string_view name) noexcept {
    const std::string_view last = unqualified(name);
    const std::string_view plain = last.substr(0, last.find('<'));
    return plain.substr(plain.find_last_of("& (") + 1);
}

/// Whether `T` has its attributes from a base. Only their address, as it is printed, tells.
template <class T>
constexpr bool inherits_attributes() noexcept {
    if constexpr (requires {
                      address_signature<&T::ontic_attributes>();
                      requires std::is_same_v<decltype(attributes_of<T>),
                                              const decltype(own_attributes<T>())>;
                  }) {
        constexpr std::string_view text = address_signature<&T::ontic_attributes>();
        constexpr std::size_t end = text.rfind("::ontic_attributes");
        return end != std::string_view::npos && !text.substr(0, end).ends_with(type_name<T>) &&
               class_identifier(text.substr(0, end)) != class_identifier(type_name<T>);
    } else {
        return false;
    }
}

constexpr std::size_t padded(std::size_t size, std::size_t alignment) noexcept {
    return (size + alignment - 1) / alignment * alignment;
}

/// Lends addresses to a `T` and to its bytes, which can be compared at compile time.
template <class T>
union Overlay {
    char bytes[sizeof(T)];
    T value;
    constexpr Overlay() noexcept : bytes() {}
    constexpr ~Overlay() {} // NOLINT(modernize-use-equals-default): that would be deleted
};
template <class T>
inline constexpr Overlay<T> overlay{};

template <class T, class Entries = decltype(covering_entries<T>())>
class Coverage;

template <class T, class Indices, class... M>
class Coverage<T, IndexedPack<Indices, M...>> {
    template <class One>
    using Type = std::remove_reference_t<decltype(std::declval<One>().in(std::declval<T&>()))>;
    template <class One>
    using Owner = typename EntryOwner<One>::type;

    static constexpr std::size_t table = std::is_polymorphic_v<T> ? sizeof(void*) : 0;
    static constexpr std::size_t widest = [] {
        std::size_t most = table != 0 ? alignof(void*) : 1;
        ((most = alignof(Type<M>) > most ? alignof(Type<M>) : most), ...);
        return most;
    }();

    struct Place {
        const void* address;
        std::size_t size;
        std::size_t alignment;
        std::size_t owner; ///< The same for the members that one class declares.
        bool lends_tail;
    };

    template <class One>
    static constexpr Place place_of(const One& listed) noexcept {
        constexpr std::size_t lent = is_base_entry<One> ? spare_tail<Owner<One>>() : 0;
        return {__builtin_addressof(listed.in(overlay<T>.value)), sizeof(Type<One>) - lent,
                alignof(Type<One>), first_true<std::is_same_v<Owner<M>, Owner<One>>...>,
                detail::lends_tail<Owner<One>>()};
    }

    /// Goes through the class from member to member, and looks for a gap that padding doesn't
    /// explain.
    static constexpr bool walk() noexcept {
        return covering_entries<T>().apply([](const M&... listed) {
            const Place places[] = {place_of(listed)...};
            const Place* last = nullptr;
            constexpr bool table_in_base =
                ((is_base_entry<M> && std::is_polymorphic_v<Owner<M>>) || ...);
            for (std::size_t end = table_in_base ? 0 : table;;) {
                const Place* next = nullptr;
                std::size_t start = sizeof(T);
                for (const Place& place : places) {
                    const std::size_t at =
                        offset_within(place, end, latest_start(place, last, end));
                    if (at < start || (next != nullptr && at == start && place.size > next->size)) {
                        next = &place;
                        start = at;
                    }
                }
                if (next == nullptr) return ends_at(end, last != nullptr && last->lends_tail);
                last = next;
                end = start + next->size;
            }
        });
    }

    /// A base may end in padding or bring a table, and a member's alignas isn't in its type.
    static constexpr std::size_t latest_start(const Place& place, const Place* last,
                                              std::size_t end) noexcept {
        if (last != nullptr ? last->owner != place.owner : end < table)
            return padded(end, alignof(T)) + table;
        return padded(end, alignof(T) > widest ? alignof(T) : place.alignment);
    }

    /// Where the member starts, if that is from `first` to `last`; or else `sizeof(T)`.
    static constexpr std::size_t offset_within(const Place& place, std::size_t first,
                                               std::size_t last) noexcept {
        for (std::size_t at = first; at <= last && at < sizeof(T); ++at) {
            if (place.address == overlay<T>.bytes + at) return at;
        }
        return sizeof(T);
    }

    static constexpr bool ends_at(std::size_t end, bool exactly) noexcept {
        return exactly && !std::is_final_v<T> ? end + spare_tail<T>() >= sizeof(T)
                                              : padded(end, alignof(T)) >= sizeof(T);
    }

    template <auto* Address>
    struct At {};

    /// Whether the attributes of `T` are the very ones of `Base`.
    template <class Base>
    static constexpr bool shares_attributes = requires {
        requires std::is_same_v<At<&T::ontic_attributes>, At<&Base::ontic_attributes>>;
        requires std::is_same_v<decltype(attributes_of<T>), decltype(attributes_of<Base>)>;
    };

    template <class Base>
    static constexpr bool outgrows() noexcept {
        if constexpr (shares_attributes<Base>) return adds_data<T, Base>();
        return false;
    }

public:
    /// Whether `T` only inherits its list, and has more data than the class that it was made for.
    /// Where no entry shows which class that is, whatever the list leaves out may be new.
    static constexpr bool outgrown() noexcept {
        if constexpr ((shares_attributes<Owner<M>> || ...)) {
            return (outgrows<Owner<M>>() || ...);
        } else if constexpr (inherits_attributes<T>()) {
            return !complete();
        } else {
            return false;
        }
    }

    static constexpr bool complete() noexcept {
        if constexpr (sizeof...(M) == 0) {
            return std::is_empty_v<T> || sizeof(T) == table;
        } else if constexpr ((std::is_void_v<Owner<M>> || ...)) {
            return padded((table + ... + padded(sizeof(Type<M>), widest)), alignof(T)) >= sizeof(T);
        } else if constexpr ((std::is_convertible_v<char Owner<M>::*, char T::*> && ...)) {
            if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
                if (!HasBase<T> && count_elements<T>().fields > sizeof...(M)) return false;
            }
            return walk();
        } else { // a virtual or private base, or an anonymous struct
            return true;
        }
    }
};

template <class M, class... All>
inline constexpr bool repeats_name = (0 + ... + (M::name == All::name)) > 1;

template <class Indices, class... M>
constexpr void check_distinct_names(const IndexedPack<Indices, M...>& /*members*/) noexcept {
    static_assert(!(repeats_name<M, M...> || ...),
                  "ontic: this class and its base have two members of one name; list one under "
                  "another, as member<\"other\">(...)");
}

/// For whoever goes by the listed members of a `T`. Unless `Whole`, the list may leave out data,
/// but not by being inherited.
template <class T, bool Whole = true>
constexpr void check_members() noexcept {
    if constexpr (!type_has<MembersTag, T> || std::is_abstract_v<T>) {
        return;
    } else if constexpr (Coverage<T>::outgrown()) {
        static_assert(never<T>,
                      "ontic: this class inherits its base's members(...), so its own members "
                      "would be lost; give it ontic_attributes with a members(...) of its own");
    } else {
        if constexpr (Whole && !type_has<RestTransientTag, T>) {
            static_assert(Coverage<T>::complete(),
                          "ontic: members(...) leaves out some of this class's data, which would "
                          "be lost; list it, or add the attribute ontic::rest_transient");
        }
        if constexpr (ListedBases<T>::size != 0) {
            check_distinct_names(listed_members<T>);
            []<class... Base>(List<Base...>) {
                (check_members<Base, Whole>(), ...);
            }(ListedBases<T>{});
        }
    }
}

} // namespace ontic::detail

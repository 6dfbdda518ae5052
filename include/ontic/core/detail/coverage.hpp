#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/reflect.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

// Whether `members(...)` accounts for all of a class, as far as sizes tell. What could be padding
// counts as padding, so a complete list passes.

namespace ontic::detail {

template <class T, std::size_t Bytes>
struct Extended : T {
    char more[Bytes];
};

/// The padding at the end of a class that a derived class would use.
template <class T, std::size_t Bytes = 0>
constexpr std::size_t spare_tail() noexcept {
    if constexpr (!std::is_class_v<T> || std::is_final_v<T> || Bytes + 1 >= alignof(T)) {
        return Bytes;
    } else if constexpr (sizeof(Extended<T, Bytes + 1>) != sizeof(T)) {
        return Bytes;
    } else {
        return spare_tail<T, Bytes + 1>();
    }
}

/// Whether `Derived` has data beyond its `Base`.
template <class Derived, class Base>
constexpr bool adds_data() noexcept {
    if constexpr (std::is_same_v<Derived, Base> || !std::is_base_of_v<Base, Derived>) {
        return false;
    } else if constexpr (std::is_empty_v<Base>) {
        return !std::is_empty_v<Derived>;
    } else {
        return sizeof(Derived) != sizeof(Base) ||
               (!std::is_final_v<Derived> && spare_tail<Derived>() != spare_tail<Base>());
    }
}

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

template <class T, class Listed>
class Coverage;

template <class T, class... M>
class Coverage<T, Members<M...>> {
    template <class One>
    using Type = std::remove_reference_t<decltype(std::declval<One>().in(std::declval<T&>()))>;
    template <class One>
    using Owner = typename Declarer<decltype(One::pointer)>::type;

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
        return {std::addressof(listed.in(overlay<T>.value)), sizeof(Type<One>), alignof(Type<One>),
                first_true<std::is_same_v<Owner<M>, Owner<One>>...>,
                detail::lends_tail<Owner<One>>()};
    }

    /// Goes through the class from member to member, and looks for a gap that padding doesn't
    /// explain.
    static constexpr bool walk() noexcept {
        return attribute<MembersTag>(type_attributes<T>).list.apply([](const M&... listed) {
            const Place places[] = {place_of(listed)...};
            const Place* last = nullptr;
            for (std::size_t end = table;;) {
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
        if (last != nullptr && last->owner != place.owner) return padded(end, alignof(T)) + table;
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

    /// Whether `T` only inherits its attributes from `Base`, and has more data than that.
    template <class Base>
    static constexpr bool outgrows() noexcept {
        if constexpr (requires {
                          requires std::is_same_v<At<&T::ontic_attributes>,
                                                  At<&Base::ontic_attributes>>;
                          requires std::is_same_v<decltype(attributes_of<T>),
                                                  decltype(attributes_of<Base>)>;
                      }) {
            return adds_data<T, Base>();
        } else {
            return false;
        }
    }

public:
    static constexpr bool outgrown() noexcept { return (outgrows<Owner<M>>() || ...); }

    static constexpr bool complete() noexcept {
        if constexpr (sizeof...(M) == 0) {
            return std::is_empty_v<T> || sizeof(T) == table;
        } else if constexpr ((std::is_void_v<Owner<M>> || ...)) {
            return padded((table + ... + padded(sizeof(Type<M>), widest)), alignof(T)) >= sizeof(T);
        } else if constexpr ((std::is_convertible_v<char Owner<M>::*, char T::*> && ...)) {
            return count_fields<T>().fields <= sizeof...(M) && walk();
        } else { // a virtual or private base, or an anonymous struct
            return true;
        }
    }
};

/// For whoever stores a `T` as its listed members, and would lose any other.
template <class T>
constexpr void check_members() noexcept {
    if constexpr (type_has<MembersTag, T>) {
        using Listed =
            Coverage<T, std::remove_cvref_t<decltype(attribute<MembersTag>(type_attributes<T>))>>;
        if constexpr (Listed::outgrown()) {
            static_assert(never<T>,
                          "ontic: this class inherits its base's members(...), so its own members "
                          "would be lost; give it ontic_attributes with a members(...) of its own");
        } else if constexpr (!type_has<RestTransientTag, T>) {
            static_assert(Listed::complete(),
                          "ontic: members(...) leaves out some of this class's data, which would "
                          "be lost; list it, or add the attribute ontic::rest_transient");
        }
    }
}

} // namespace ontic::detail

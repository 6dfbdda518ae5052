#pragma once

#include <ontic/backend/detail/own_id.hpp>
#include <ontic/core/detail/coverage.hpp>
#include <ontic/kind/detail/members.hpp>
#include <ontic/type/detail/copyable.hpp>
#include <ontic/type/detail/enumerators.hpp>
#include <ontic/type/detail/history.hpp>
#include <ontic/type/detail/stand_ins.hpp>
#include <ontic/type/detail/value.hpp>
#include <ontic/type/type.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

// Makes the ValueType of a type. It sorts types as `visit_value` does, so that a save holds exactly
// what `hash` counts. `Home` is an IdHome.

namespace ontic::detail::io {

/// Sound wherever it is used: a ValueType's functions are given only values of its type.
template <class T>
T& as(void* value) noexcept {
    return *static_cast<T*>(value);
}
template <class T>
const T& as(const void* value) noexcept {
    return *static_cast<const T*>(value);
}

/// A const member is written too, while its owner is being built.
template <class T>
void* address_of(T& value) noexcept {
    return const_cast<std::remove_const_t<T>*>(std::addressof(value));
}

/// Lets a C array be built and moved like any value.
template <class T>
struct Wrapped {
    T value;
};
template <class T>
using Whole = std::conditional_t<std::is_array_v<T>, Wrapped<T>, T>;

template <class T>
concept HasDefault = std::is_default_constructible_v<Whole<T>>;

/// The type of a value that a load has to make from nothing.
template <class T, class Home>
constexpr TypeRef made_type() noexcept {
    using Value = std::remove_cv_t<T>;
    static_assert(HasDefault<Value> || HasStandIn<Value>,
                  "ontic: a load has to make a value of this type; give it a default constructor, "
                  "or the attribute saved_as(...)");
    return &value_type<Value, Home>;
}

template <class Path, class Owner, class Home>
constexpr Part member_part() noexcept {
    using Type = typename Path::Type;
    return {{attribute_or<NameTag>(Path::own, Path::name.view()), former_names<OfField<Path>>},
            &value_type<Type, Home>,
            [](void* whole) { return address_of(Path::in(as<Owner>(whole))); },
            history_of<OfField<Path>, WithoutOptional<Type>, Home>(),
            is_optional<Type>};
}

template <class T, class Home>
inline constexpr auto record_parts = []<class... Path>(List<Path...>) {
    return std::array<Part, sizeof...(Path)>{member_part<Path, T, Home>()...};
}(SavedMembers<T>{});

template <class... Path>
constexpr bool any_transient(List<Path...> /*paths*/) noexcept {
    return (is_transient_path<Path> || ...);
}

template <class T, std::size_t I>
void* element_of(void* whole) {
    using std::get;
    return address_of(get<I>(as<T>(whole)));
}

template <class T, class Home>
inline constexpr auto tuple_parts = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array<Part, sizeof...(I)>{
        Part{.type = &value_type<std::remove_cv_t<std::tuple_element_t<I, T>>, Home>,
             .in = &element_of<T, I>}...};
}(Indices<std::tuple_size<T>::value>{});

template <class T, std::size_t I, class Home>
constexpr Part alternative_part() noexcept {
    using std::get;
    using Held = std::remove_cvref_t<decltype(get<I>(std::declval<T&>()))>;
    return {.type = made_type<Held, Home>(),
            .in = &element_of<T, I>,
            .choose = [](void* variant, void* from) {
                as<T>(variant).template emplace<I>(std::move(as<Held>(from)));
            }};
}

template <class T>
inline constexpr std::size_t alternative_count = 0;
template <template <class...> class Variant, class... Alternative>
inline constexpr std::size_t alternative_count<Variant<Alternative...>> = sizeof...(Alternative);

/// `T` itself, or the variant that it derives from.
template <class T>
using VariantIn = typename Declarer<decltype(&T::valueless_by_exception)>::type;

template <class T, class Home>
inline constexpr auto variant_parts = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array<Part, sizeof...(I)>{alternative_part<T, I, Home>()...};
}(Indices<alternative_count<VariantIn<T>>>{});

template <class T>
constexpr void describe_number(ValueType& type) noexcept {
    static_assert(sizeof(T) <= 8 && !std::is_same_v<T, long double>,
                  "ontic: saves hold numbers of up to 64 bits; wrap this one in a type with the "
                  "attribute saved_as(...)");
    // char and wchar_t are signed on some platforms only.
    constexpr bool has_sign =
        std::is_signed_v<T> && !std::is_same_v<T, char> && !std::is_same_v<T, wchar_t>;
    type.number = std::is_same_v<T, bool>       ? Number::boolean
                  : std::is_floating_point_v<T> ? Number::real
                  : has_sign                    ? Number::integer
                                                : Number::natural;
    type.character = std::is_same_v<T, char>;
}

template <class T, class Home>
constexpr void describe_reference(ValueType& type) noexcept {
    type.sort = ValueType::Sort::reference;
    if constexpr (std::is_same_v<T, Entity>) {
        type.target = [](const void* value) { return as<Entity>(value); };
        type.refer = [](void* value, void*, Entity target) { as<Entity>(value) = target; };
    } else if constexpr (IsOwnId<T, Home>) {
        type.target = [](const void* value) { return in_any_lap<Home>(as<T>(value)); };
        type.refer = [](void* value, void* backend, Entity target) {
            as<T>(value) = OwnId<Home, T>::from_entity(as<Home>(backend), target);
        };
    } else {
        type.foreign = true;
        type.target = [](const void* value) {
            return EngineId<T>::is_null(as<T>(value)) ? Entity{} : Entity::from_bits(0);
        };
        type.refer = [](void* value, void*, Entity) { as<T>(value) = EngineId<T>::null(); };
    }
}

template <class T>
struct Unwrapped : std::type_identity<T> {};
template <class T>
struct Unwrapped<Result<T>> : std::type_identity<T> {};

template <class T, class Home>
constexpr void describe_stand_in(ValueType& type) noexcept {
    using Saved = decltype(StandIn<T>::to(std::declval<const T&>()));
    using Made = decltype(StandIn<T>::from(std::declval<Saved&>()));
    static_assert(!adds_data<T, typename Unwrapped<Made>::type>(),
                  "ontic: this class inherits its base's saved_as(...), so its own members would "
                  "be lost; give it ontic_attributes of its own");
    type.sort = ValueType::Sort::stand_in;
    type.element = made_type<Saved, Home>();
    type.to_stand_in = [](const void* value, void* place) {
        ::new (place) Saved(StandIn<T>::to(as<T>(value)));
    };
    type.from_stand_in = [](void* from, void* place) {
        return build_from<T>(StandIn<T>::from(as<Saved>(from)), place);
    };
}

template <class T, class Home>
constexpr void describe_optional(ValueType& type) noexcept {
    using Held = std::remove_cvref_t<decltype(*std::declval<T&>())>;
    static_assert(is_optional<T> || !std::is_polymorphic_v<Held> || std::is_final_v<Held>,
                  "ontic: a save can't tell which class this pointer holds; use a std::variant, or "
                  "wrap it in a type with the attribute saved_as(...)");
    type.sort = ValueType::Sort::optional;
    type.element = made_type<Held, Home>();
    type.held = [](void* value) { return as<T>(value) ? address_of(*as<T>(value)) : nullptr; };
    type.clear = [](void* value) { as<T>(value).reset(); };
    if constexpr (is_optional<T>) {
        if constexpr (std::is_default_constructible_v<Held>)
            type.engage = [](void* value) { return address_of(as<T>(value).emplace()); };
        type.insert = [](void* value, void* from, void*) {
            return as<T>(value).emplace(std::move(as<Held>(from))), true;
        };
    } else {
        type.indirect = true;
        if constexpr (requires(const T& pointer) { pointer.use_count(); })
            type.shared = [](const void* value) { return as<T>(value).use_count() > 1; };
        type.insert = [](void* value, void* from, void*) {
            return as<T>(value) = std::make_unique<Held>(std::move(as<Held>(from))), true;
        };
    }
}

template <class T, class Home>
constexpr void describe_keyed(ValueType& type) noexcept {
    using Key = typename T::key_type;
    type.keyed = true;
    type.unordered = !requires { typename T::key_compare; };
    if constexpr (requires { typename T::mapped_type; }) {
        using Mapped = typename T::mapped_type;
        type.sort = ValueType::Sort::map;
        type.key = made_type<Key, Home>();
        type.element = made_type<Mapped, Home>();
        type.for_each = [](const void* value, const ItemVisitor& visit) {
            for (const auto& [key, mapped] : as<T>(value))
                visit(std::addressof(key), std::addressof(mapped));
        };
        type.insert = [](void* value, void* key, void* mapped) {
            T& values = as<T>(value);
            if constexpr (requires { typename T::insert_return_type; }) {
                if (values.count(as<Key>(key)) != 0) return false;
            }
            const auto before = values.size();
            values.emplace(std::move(as<Key>(key)), std::move(as<Mapped>(mapped)));
            return values.size() != before;
        };
    } else {
        type.element = made_type<Key, Home>();
        type.insert = [](void* value, void* key, void*) {
            const auto before = as<T>(value).size();
            as<T>(value).insert(std::move(as<Key>(key)));
            return as<T>(value).size() != before;
        };
    }
}

template <class T, class Home>
constexpr void describe_collection(ValueType& type) noexcept {
    using Element = typename T::value_type;
    type.sort = ValueType::Sort::collection;
    type.clear = [](void* value) { as<T>(value).clear(); };
    if constexpr (!requires { typename T::mapped_type; }) {
        type.for_each = [](const void* value, const ItemVisitor& visit) {
            // Naming the type turns the proxies of a std::vector<bool> into values.
            for (const Element& element : as<T>(value)) visit(std::addressof(element), nullptr);
        };
    }
    if constexpr (requires { typename T::key_type; }) {
        describe_keyed<T, Home>(type);
    } else if constexpr (requires(T& values) { values.before_begin(); }) {
        type.element = made_type<Element, Home>();
        type.insert = [](void* value, void* from, void*) {
            return as<T>(value).push_front(std::move(as<Element>(from))), true;
        };
        type.finish = [](void* value) { as<T>(value).reverse(); };
    } else {
        type.element = made_type<Element, Home>();
        type.insert = [](void* value, void* from, void*) {
            return as<T>(value).push_back(std::move(as<Element>(from))), true;
        };
    }
}

template <class T>
concept Text = requires(T& text) { text.c_str(), text.assign(text.data(), text.size()); } &&
               List<char, char8_t>::contains<typename T::value_type>;

template <class T>
concept Fillable = Iterable<T> && requires(T& values) { values.clear(); } &&
                   (from_std<T> || requires { typename T::key_type; } ||
                    requires(T& values) { values.push_back(std::move(*values.begin())); });

template <template <class...> class Base, class... Argument>
Base<Argument...>* template_base(const Base<Argument...>&);

template <class T, class Base>
inline constexpr bool outgrows_standard = from_std<Base> && sizeof(Base) != sizeof(T);

/// A container is saved as its elements, and a variant as its alternative.
template <class T>
constexpr void check_nothing_added() noexcept {
    constexpr bool grown = [] {
        bool found = false;
        if constexpr (requires(const T& value) { io::template_base(value); }) {
            found = outgrows_standard<
                T, std::remove_pointer_t<decltype(io::template_base(std::declval<T&>()))>>;
        }
        // That takes a template for its own base, but an inherited member shows the real one.
        if constexpr (!from_std<T> &&
                      requires { (std::declval<T&>().*&T::swap)(std::declval<T&>()); })
            found = found || outgrows_standard<T, typename Declarer<decltype(&T::swap)>::type>;
        return found;
    }();
    static_assert(!grown,
                  "ontic: a save would lose what this class adds to a standard container or "
                  "variant; make that a member, or give the class the attribute saved_as(...)");
}

template <class T, class Home>
constexpr void describe_sort(ValueType& type) noexcept {
    using Sort = ValueType::Sort;
    if constexpr (std::is_same_v<T, Entity> || IsOwnId<T, Home> || IsForeignId<T, Home>) {
        describe_reference<T, Home>(type);
    } else if constexpr (HasStandIn<T>) {
        describe_stand_in<T, Home>(type);
    } else if constexpr (std::is_arithmetic_v<T>) {
        type.sort = Sort::number;
        describe_number<T>(type);
    } else if constexpr (std::is_enum_v<T>) {
        type.sort = Sort::enumeration;
        describe_number<std::underlying_type_t<T>>(type);
        describe_names<T>(type);
    } else if constexpr (std::is_array_v<T>) {
        type.sort = Sort::array;
        type.length = std::extent_v<T>;
        type.element = &value_type<std::remove_cv_t<std::remove_extent_t<T>>, Home>;
    } else if constexpr (is_optional<T> || is_owning_pointer<T>) {
        describe_optional<T, Home>(type);
    } else if constexpr (type_has<MembersTag, T> || std::is_empty_v<T> || OwnRecord<T>) {
        check_members<T>();
        type.parts = record_parts<T, Home>;
        type.has_transients = type_has<RestTransientTag, T> || any_transient(member_paths<T>());
    } else if constexpr (requires(const T& value) { value.valueless_by_exception(); }) {
        check_nothing_added<T>();
        type.sort = Sort::variant;
        type.parts = variant_parts<T, Home>;
        type.chosen = [](const void* value) { return as<T>(value).index(); };
    } else if constexpr (Text<T>) {
        check_nothing_added<T>();
        type.sort = Sort::text;
        type.text = [](const void* value) -> std::string_view {
            // Sound: char may stand for any bytes.
            return {reinterpret_cast<const char*>(as<T>(value).data()), as<T>(value).size()};
        };
        type.set_text = [](void* value, std::string_view text) {
            as<T>(value).assign(text.begin(), text.end());
        };
    } else if constexpr (Fillable<T>) {
        check_nothing_added<T>();
        describe_collection<T, Home>(type);
    } else if constexpr (from_std<T> && Iterable<T> && requires { std::tuple_size<T>::value; }) {
        type.sort = Sort::array;
        type.length = std::tuple_size<T>::value;
        type.element = &value_type<std::remove_cv_t<typename T::value_type>, Home>;
    } else if constexpr (from_std<T> && requires { std::tuple_size<T>::value; }) {
        type.sort = Sort::tuple;
        type.parts = tuple_parts<T, Home>;
    } else {
        static_assert(never<T>,
                      "ontic: a save can't hold this type; mark the field transient, give the type "
                      "the attribute members(...) or saved_as(...), or hold an Entity or a string "
                      "in place of a pointer or a view");
    }
}

/// It asks nothing of the type, which may be incomplete.
template <class T>
inline constexpr std::string_view argument_name =
    is_own_type<T> && !contains(type_name<T>, "<") ? unqualified(type_name<T>) : std::string_view{};

template <class T>
inline constexpr std::array<std::string_view, 0> argument_names = {};
template <template <class...> class Template, class... Argument>
inline constexpr std::array<std::string_view, sizeof...(Argument)>
    argument_names<Template<Argument...>> = {argument_name<Argument>...};

template <class T, class Home>
constexpr ValueType describe_value() noexcept {
    using Object = Whole<T>;
    ValueType type;
    type.size = sizeof(T);
    type.alignment = alignof(T);
    if constexpr (is_own_type<T> || type_has<NameTag, T>) {
        type.naming = {saved_name<T>, former_names<OfType<T>>};
        type.history = history_of<OfType<T>, T, Home>();
        if constexpr (!has_portable_name<T>) {
            type.family = saved_name<T>;
            type.arguments = argument_names<T>;
        }
    } else if constexpr (HasStandIn<T>) {
        type.family = saved_name<T>;
    }
    if constexpr (HasDefault<T>) {
        type.construct = [](void* place, std::size_t count) {
            std::uninitialized_value_construct_n(static_cast<Object*>(place), count);
        };
    }
    if constexpr (std::is_move_constructible_v<Object>) {
        type.move = [](void* place, void* from) {
            ::new (place) Object(std::move(as<Object>(from)));
        };
        type.assign = [](void* value, void* from) {
            if constexpr (Overwritable<Object>) {
                detail::overwrite(as<Object>(value), as<Object>(from));
            } else {
                // If this threw, the value would be destroyed twice.
                [&]() noexcept {
                    as<Object>(value).~Object();
                    ::new (value) Object(std::move(as<Object>(from)));
                }();
            }
        };
    }
    type.plain = std::is_trivially_copyable_v<Object> && std::is_copy_constructible_v<Object>;
    if constexpr (!std::is_trivially_copyable_v<Object> && copyable<T>) {
        type.copy = [](void* place, const void* value) { ::new (place) Object(as<Object>(value)); };
    }
    if constexpr (!std::is_trivially_destructible_v<Object>)
        type.destroy = [](void* value) noexcept { as<Object>(value).~Object(); };
    describe_sort<T, Home>(type);
    return type;
}

template <class T, class Home>
const ValueType& value_type() noexcept {
    static constexpr ValueType type = describe_value<T, Home>();
    return type;
}

} // namespace ontic::detail::io

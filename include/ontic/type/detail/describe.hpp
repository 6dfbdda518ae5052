#pragma once

#include <ontic/type/detail/copyable.hpp>
#include <ontic/type/detail/enumerators.hpp>
#include <ontic/type/detail/history.hpp>
#include <ontic/type/detail/sorts.hpp>
#include <ontic/type/type.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

// Makes the Type of a C++ type. It refuses nothing: checks.hpp says what a save or a hash can hold.
//
// A type may claim a move or a copy that doesn't compile, or point to a class that is only
// declared. Marking such a member transient has to be enough, so where a transient member's type
// isn't `harmless`, the member gets a read-only Type, which reads values and can't make any.
// It stops at owning pointers. With `Detail::pointees` it goes on through them, and has the copies
// that are sure to compile.

namespace ontic::detail {

struct AssetTag;

struct IsHarmless {
    template <class T>
    static constexpr Verdict of() noexcept {
        if constexpr (std::is_trivially_copyable_v<T>) {
            return Verdict::yes;
        } else if constexpr (is_owning_pointer<T> || !std::is_copy_constructible_v<Whole<T>>) {
            return Verdict::no;
        } else {
            return std::is_array_v<T> || from_std<T> || (PlainStruct<T> && OwnRecord<T>)
                       ? Verdict::look_inside
                       : Verdict::no;
        }
    }
};

/// The Type of a value that nobody has asked to save: the full one only if that is harmless.
template <class T, Detail Level = Detail::read_only>
constexpr TypeRef cautious_type() noexcept {
    return &static_type<T, (holds_throughout<IsHarmless, T>() ? Detail::full : Level)>;
}

template <class T, Detail Level>
constexpr TypeRef inner_type() noexcept {
    if constexpr (Level == Detail::full) {
        return &static_type<T>;
    } else {
        return cautious_type<T, Level>();
    }
}

/// For the members that aren't saved.
template <Detail Level>
inline constexpr Detail cautious = Level == Detail::full ? Detail::read_only : Level;

template <class Owner, class Path>
void* locate_member(void* whole) {
    return address_of(Path::in(*static_cast<Owner*>(whole)));
}

template <class Owner, class Path, Detail Level, std::size_t Offset>
constexpr TypeMember describe_member() noexcept {
    using Value = typename Path::Type;
    constexpr bool saved = Level == Detail::full && !is_transient_path<Path> && !Path::flattened;
    TypeMember member;
    member.identifier = Path::name.view();
    member.naming.name = attribute_or<NameTag>(Path::own, member.identifier);
    member.asset = attribute_or<AssetTag>(Path::own, std::string_view{});
    member.constant = std::is_const_v<typename Path::Declared>;
    member.type = inner_type<Value, (saved ? Level : cautious<Level>)>();
    member.offset = Offset;
    member.transient = is_transient_path<Path>;
    member.upgrades_held = is_optional<Value>;
    if constexpr (Offset == TypeMember::no_offset) member.locate = &locate_member<Owner, Path>;
    if constexpr (saved && Path::own.size != 0) {
        member.naming.former = former_names<OfField<Path>>;
        member.history = history_of<OfField<Path>, WithoutOptional<Value>>();
    }
    return member;
}

/// `Path` is one of `T`'s `member_paths`, or else gets no offset.
template <class T, class Path, Detail Level = Detail::full>
inline constexpr TypeMember member_at =
    describe_member<T, Path, Level, offset_of<T, Path>(member_paths<T>())>();

template <class T, Detail Level, class Paths>
inline constexpr bool member_list = false;
template <class T, Detail Level, class... Path>
inline constexpr std::array<TypeMember, sizeof...(Path)> member_list<T, Level, List<Path...>> = {
    member_at<T, Path, Level>...};

template <class T, std::size_t I>
void* locate_element(void* whole) {
    using std::get;
    return address_of(get<I>(*static_cast<T*>(whole)));
}

template <class T, std::size_t I, class Element>
void choose_alternative(void* variant, void* from) {
    static_cast<T*>(variant)->template emplace<I>(std::move(*static_cast<Element*>(from)));
}

template <class T, std::size_t I, class Element, Detail Level>
constexpr TypeMember describe_element() noexcept {
    using std::get;
    TypeMember element;
    element.constant = !std::is_same_v<decltype(get<I>(std::declval<T>())), Element&&>;
    element.type = inner_type<Element, Level>();
    element.locate = &locate_element<T, I>;
    if constexpr (Level == Detail::full && type_sort<T> == TypeSort::variant) {
        if constexpr (std::is_move_constructible_v<Element>)
            element.choose = &choose_alternative<T, I, Element>;
    }
    return element;
}

/// Of a tuple or a variant.
template <class T, Detail Level>
inline constexpr auto element_list =
    []<class... Element, std::size_t... I>(List<Element...>, std::index_sequence<I...>) {
        return std::array<TypeMember, sizeof...(I)>{describe_element<T, I, Element, Level>()...};
    }(saved_types<T>(), Indices<decltype(saved_types<T>())::size>{});

template <class T>
constexpr void describe_number(Type& type) noexcept {
    // char and wchar_t are signed on some platforms only.
    constexpr bool has_sign =
        std::is_signed_v<T> && !std::is_same_v<T, char> && !std::is_same_v<T, wchar_t>;
    type.number = std::is_same_v<T, bool>       ? Number::boolean
                  : std::is_floating_point_v<T> ? Number::real
                  : has_sign                    ? Number::integer
                                                : Number::natural;
    type.numeric = true;
    type.character = std::is_same_v<T, char>;
}

template <class T>
constexpr void describe_reference(Type& type) noexcept {
    if constexpr (std::is_same_v<T, Entity>) {
        type.target = [](const void* value) { return as<T>(value); };
        type.refer = [](void* value, Entity target) { as<T>(value) = target; };
    } else {
        type.engine_id = true;
        type.target = [](const void* value) {
            return EngineId<T>::is_null(as<T>(value)) ? Entity{} : Entity::from_bits(0);
        };
        type.refer = [](void* value, Entity) { as<T>(value) = EngineId<T>::null(); };
    }
}

template <class T, Detail Level>
constexpr void describe_stand_in(Type& type) noexcept {
    using Saved = ElementIn<T>;
    type.element = &static_type<Saved>;
    type.unordered = Adaptor<T> && requires { typename T::value_compare; };
    type.to_stand_in = [](const void* value, void* place) {
        ::new (place) Saved(StandIn<T>::to(as<T>(value)));
    };
    if constexpr (Level == Detail::full && comes_back<T>()) {
        type.from_stand_in = [](void* from, void* place) {
            return build_from<T>(StandIn<T>::from(as<Saved>(from)), place);
        };
    }
}

template <class T>
struct OptionalFunctions {
    using Held = ElementIn<T>;

    static void* held(void* value, const Type* /*built*/) {
        return as<T>(value) ? address_of(*as<T>(value)) : nullptr;
    }
    static void clear(void* value, const Type* /*built*/) { as<T>(value).reset(); }
    template <class... Argument>
    static void* make(void* value, Argument&&... arguments) {
        if constexpr (is_optional<T>) {
            as<T>(value).emplace(std::forward<Argument>(arguments)...);
        } else {
            as<T>(value).reset(new Held(std::forward<Argument>(arguments)...));
        }
        return held(value, nullptr);
    }
    static void* engage(void* value, const Type* /*built*/) { return make(value); }
    static bool insert(void* value, void* from, void* /*mapped*/, const Type* /*built*/) {
        return make(value, std::move(as<Held>(from))), true;
    }
    static std::shared_ptr<void> owner(const void* value) {
        return {as<T>(value), const_cast<Held*>(as<T>(value).get())}; // Sound: see `constant`.
    }
    static void share(void* value, const std::shared_ptr<void>& object) {
        as<T>(value) = T{object, static_cast<Held*>(object.get())};
    }
};

template <class T, Detail Level>
constexpr void describe_optional(Type& type) noexcept {
    using Functions = OptionalFunctions<T>;
    type.element = inner_type<ElementIn<T>, Level>();
    type.indirect = !is_optional<T>;
    type.constant = std::is_const_v<typename decltype(find_element<T>())::type>;
    type.held = &Functions::held;
    if constexpr (is_shared_pointer<T>) {
        type.owner = &Functions::owner;
        type.share = &Functions::share;
    }
    if constexpr (Level == Detail::full) {
        if constexpr (is_fillable<T>()) {
            type.clear = &Functions::clear;
            type.insert = &Functions::insert;
            if constexpr (std::is_default_constructible_v<ElementIn<T>>)
                type.engage = &Functions::engage;
        }
    }
}

template <class T>
struct ContainerFunctions {
    using Element = ElementIn<T>;
    static constexpr bool is_map = type_sort<T> == TypeSort::map;
    static constexpr bool keyed = requires { typename T::key_type; };
    static constexpr bool backwards = from_std<T> && requires(T& list) { list.before_begin(); };

    static Elements elements(const void* value, const Type* /*built*/) {
        // Sound: they are written only where the collection is `indexed`, and isn't const.
        return {const_cast<Element*>(as<T>(value).data()), as<T>(value).size()};
    }
    static void walk(const void* value, const ItemVisitor& visit) {
        if constexpr (is_map) {
            for (const auto& [key, mapped] : as<T>(value))
                visit(std::addressof(key), std::addressof(mapped));
        } else if constexpr (Adaptor<T>) {
            for (const Element& element : AdaptorAccess<T>::inside(as<T>(value)))
                visit(std::addressof(element), nullptr);
        } else {
            // Naming the type turns the proxies of a std::vector<bool> into values.
            for (const Element& element : as<T>(value)) visit(std::addressof(element), nullptr);
        }
    }
    static void clear(void* value, const Type* /*built*/) { as<T>(value).clear(); }
    static void finish(void* value) { as<T>(value).reverse(); }
    static bool insert(void* value, void* from, [[maybe_unused]] void* mapped,
                       const Type* /*built*/) {
        T& values = as<T>(value);
        if constexpr (keyed) {
            auto& key = as<typename T::key_type>(from);
            const auto before = values.size();
            if constexpr (is_map) {
                if constexpr (requires { typename T::insert_return_type; }) {
                    if (values.count(key) != 0) return false;
                }
                values.emplace(std::move(key), std::move(as<Element>(mapped)));
            } else {
                values.insert(std::move(key));
            }
            return values.size() != before;
        } else if constexpr (backwards) {
            return values.push_front(std::move(as<Element>(from))), true;
        } else {
            return values.push_back(std::move(as<Element>(from))), true;
        }
    }
};

template <class T, Detail Level>
constexpr void describe_container(Type& type) noexcept {
    using Functions = ContainerFunctions<T>;
    using Element = ElementIn<T>;
    constexpr bool side_by_side = from_std<T> && requires(const T& values) { values.data(); };
    type.element = inner_type<Element, Level>();
    type.keyed = Functions::keyed || (Adaptor<T> && requires { typename T::value_compare; });
    type.unordered = Functions::keyed && !requires { typename T::key_compare; };
    if constexpr (Functions::is_map) {
        type.key = inner_type<typename T::key_type, Level>();
        type.constant = std::is_const_v<typename T::mapped_type>;
        type.repeats_keys = !requires(T& map, const typename T::key_type& key) { map.at(key); };
    }
    if constexpr (side_by_side) {
        type.elements = &Functions::elements;
    } else {
        type.walk = &Functions::walk;
    }
    type.indexed = from_std<T> && !Functions::keyed && requires(T& values) {
        values.clear();
        requires std::is_same_v<decltype(*values.begin()), Element&>;
    };
    if constexpr (Level == Detail::full) {
        if constexpr (is_fillable<T>()) {
            type.clear = &Functions::clear;
            type.insert = &Functions::insert;
            if constexpr (Functions::backwards) type.finish = &Functions::finish;
        }
    }
}

template <class T>
constexpr void describe_text(Type& type) noexcept {
    type.text = [](const void* value) -> std::string_view {
        // Sound: char may stand for any bytes.
        return {reinterpret_cast<const char*>(as<T>(value).data()), as<T>(value).size()};
    };
    type.set_text = [](void* value, std::string_view text) {
        // Sound: both are one byte, and the string only copies them.
        using CodeUnit = typename T::value_type;
        as<T>(value).assign(reinterpret_cast<const CodeUnit*>(text.data()), text.size());
    };
}

template <class T, Detail Level>
constexpr void describe_sort(Type& type) noexcept {
    constexpr TypeSort sort = type_sort<T>;
    type.sort = sort;
    if constexpr (std::is_enum_v<T>) {
        describe_number<std::underlying_type_t<T>>(type);
    } else if constexpr (std::is_arithmetic_v<T>) {
        describe_number<T>(type);
    }
    if constexpr (sort == TypeSort::reference) {
        describe_reference<T>(type);
    } else if constexpr (sort == TypeSort::stand_in) {
        describe_stand_in<T, Level>(type);
    } else if constexpr (sort == TypeSort::enumeration) {
        describe_names<T>(type);
    } else if constexpr (sort == TypeSort::text) {
        describe_text<T>(type);
    } else if constexpr (sort == TypeSort::array) {
        type.element = inner_type<ElementIn<T>, Level>();
        if constexpr (std::is_array_v<T>) {
            type.length = std::extent_v<T>;
        } else {
            type.length = std::tuple_size<T>::value;
            type.constant = std::is_const_v<typename T::value_type>;
        }
    } else if constexpr (sort == TypeSort::optional) {
        describe_optional<T, Level>(type);
    } else if constexpr (sort == TypeSort::record) {
        using Saved = SavedMembers<T>;
        type.parts = member_list<T, Level, Saved>;
        type.has_transients = leaves_rest<T>() || any_transient(member_paths<T>());
    } else if constexpr (sort == TypeSort::variant || sort == TypeSort::tuple) {
        type.parts = element_list<T, Level>;
        if constexpr (sort == TypeSort::variant)
            type.chosen = [](const void* value) -> std::size_t { return as<T>(value).index(); };
    } else if constexpr (sort == TypeSort::collection || sort == TypeSort::map) {
        describe_container<T, Level>(type);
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

template <class T, Detail Level>
constexpr Wanted wanted_for() noexcept {
    if constexpr (Level == Detail::read_only || BlindPointer<T> || std::is_abstract_v<T>) {
        return {.destroy = false};
    } else if constexpr (Level == Detail::pointees) {
        // The object may be of a derived class.
        const bool copies =
            (!std::is_polymorphic_v<T> || std::is_final_v<T>) && copyable<T, Trust::listed>;
        return {.copy = copies, .assign = copies, .destroy = copies};
    } else if constexpr (is_plain<T>) {
        return {.construct = true, .assign = true};
    } else {
        // A class that can't be seen inside may have only a copy, which may not compile.
        const bool moves =
            type_sort<T> != TypeSort::opaque || std::is_nothrow_move_constructible_v<T>;
        return {true, copyable<T>, false, moves, moves, moves};
    }
}

template <class T, Detail Level>
constexpr Type describe_type() noexcept {
    Type type = {{make_lifetime<T, wanted_for<T, Level>()>()}};
    type.spelling = type_name<T>;
    if constexpr (is_own_type<T> || type_has<NameTag, T>) {
        type.naming = {saved_name<T>, former_names<OfType<T>>};
        if constexpr (type_has<RetiredTag, T>) type.retired = former_names<OfType<T>, RetiredTag>;
        if constexpr (Level == Detail::full) type.history = history_of<OfType<T>, T>();
        if constexpr (!has_portable_name<T>) {
            type.family = saved_name<T>;
            type.arguments = argument_names<T>;
        }
    } else if constexpr (HasStandIn<T>) {
        type.family = saved_name<T>;
    }
    // Its members may be of types that only its own source file completes.
    constexpr bool sealed = Level != Detail::full && CompilerCounted<T>;
    if constexpr (std::is_class_v<T> && !is_owning_pointer<T> && Record<T> && !sealed) {
        type.listed = type_has<MembersTag, T>;
        type.counted = CompilerCounted<T>;
        constexpr Detail level = type_sort<T> == TypeSort::record ? Level : cautious<Level>;
        type.declared = member_list<T, level, OwnMembers<T>>;
    }
    if constexpr (sealed) {
        type.sort = TypeSort::opaque;
    } else if constexpr (!is_owning_pointer<T>) {
        describe_sort<T, Level>(type);
    } else if constexpr (Level != Detail::read_only) {
        if constexpr (!BlindPointer<T>) describe_sort<T, Level>(type);
    }
    return type;
}

template <class T, Detail Level>
const Type& static_type() noexcept {
    static constexpr Type type = describe_type<T, Level>();
    return type;
}

} // namespace ontic::detail

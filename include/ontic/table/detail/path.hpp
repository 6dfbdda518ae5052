#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/detail/reflect.hpp>
#include <ontic/table/columns.hpp>
#include <ontic/type/detail/sorts.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

// Resolves a path against a table's columns, at compile time.
//
//     path = ["const "] ("@id" | name {"." name | "." number | "?"})
//
// A path first descends through Groups to a column, or stops at a Group. What is left of it is a
// list of steps into the cell's value.

namespace ontic::detail {

constexpr bool is_path_space(char c) noexcept { return c == ' ' || c == '\t'; }

template <FixedString Path>
struct PathText {
    static constexpr std::string_view whole = trimmed(Path.view());
    static constexpr bool is_const = whole.size() > 5 && whole.starts_with("const") &&
                                     is_path_space(whole[5]);
    static constexpr std::string_view text = is_const ? trimmed(whole.substr(5)) : whole;

    /// The name that starts at `at`.
    static constexpr std::string_view name(std::size_t at) noexcept {
        std::size_t end = at;
        while (end != text.size() && text[end] != '.' && text[end] != '?') ++end;
        return text.substr(at, end - at);
    }
};

/// The number that `name` spells, or one that no tuple reaches.
constexpr std::size_t path_number(std::string_view name) noexcept {
    constexpr std::size_t none = 1'000'000;
    std::size_t number = name.empty() || name.size() > 6 ? none : 0;
    for (const char c : name)
        number = c < '0' || c > '9' || number == none
                     ? none
                     : number * 10 + static_cast<std::size_t>(c - '0');
    return number;
}

// The steps into a value. `key` tells two steps from one place apart, for finding overlaps.

template <std::size_t I>
struct FieldStep {
    using Key = List<std::integral_constant<std::size_t, I>>;
    template <class T>
    ONTIC_INLINE static auto* apply(T* value) noexcept {
        return std::addressof(field_at<I>(*value));
    }
};

template <std::size_t I>
struct ElementStep {
    using Key = List<std::integral_constant<std::size_t, I>>;
    template <class T>
    ONTIC_INLINE static auto* apply(T* value) noexcept {
        if constexpr (std::is_array_v<T>) {
            return std::addressof((*value)[I]);
        } else {
            return std::addressof(get<I>(*value));
        }
    }
};

struct UnwrapStep {
    using Key = List<>;
    template <class T>
    ONTIC_INLINE static auto* apply(T* value) noexcept {
        return given_if(*value);
    }
};

/// The address that the steps lead to from `value`, or null at an empty optional.
template <class T>
ONTIC_INLINE T* follow(T* value, List<> /*steps*/) noexcept {
    return value;
}
template <class T, class Step, class... Rest>
ONTIC_INLINE auto* follow(T* value, List<Step, Rest...> /*steps*/) noexcept {
    auto* next = Step::apply(value);
    if constexpr (std::is_same_v<Step, UnwrapStep>) {
        if (next == nullptr) return decltype(detail::follow(next, List<Rest...>{})){};
    }
    return detail::follow(next, List<Rest...>{});
}

template <class Node>
ONTIC_INLINE Node& descend(Node& node, std::index_sequence<> /*columns*/) noexcept {
    return node;
}
template <class Node, std::size_t I, std::size_t... Rest>
ONTIC_INLINE auto& descend(Node& node, std::index_sequence<I, Rest...> /*columns*/) noexcept {
    return detail::descend(at<I>(node.children), std::index_sequence<Rest...>{});
}

/// A path that leads somewhere.
template <bool Const, class Columns, class Steps>
struct Resolved;
template <bool Const, std::size_t... Column, class... Step>
struct Resolved<Const, std::index_sequence<Column...>, List<Step...>> {
    static constexpr bool valid = true;
    static constexpr bool is_id = false;
    static constexpr bool is_const = Const;
    static constexpr bool filters = (std::is_same_v<Step, UnwrapStep> || ...);
    using Columns = std::index_sequence<Column...>;
    using Steps = List<Step...>;
    using Key = Concat<List<std::integral_constant<std::size_t, Column>...>, typename Step::Key...>;
};

struct IdPath {
    static constexpr bool valid = true;
    static constexpr bool is_id = true;
    static constexpr bool is_const = true;
    static constexpr bool filters = false;
    using Key = List<void>;
};

enum class PathFault : std::uint8_t { no_field, not_optional, needs_unwrap, malformed };

/// A path that doesn't, with the type that it got as far as and the fields that this has.
template <PathFault Fault, class Path, class Reached, class Existing>
struct Unresolved {
    static constexpr bool valid = false;
};

template <class T>
constexpr auto member_names() noexcept {
    if constexpr (type_has<MembersTag, T> || OwnRecord<T>) {
        return []<std::size_t... I>(std::index_sequence<I...>) {
            return Names<field_name<T, I>...>{};
        }(Indices<field_count<T>>{});
    } else {
        return Names<>{};
    }
}

template <FixedString... Name>
constexpr std::size_t position_in(Names<Name...> /*names*/,
                                  [[maybe_unused]] std::string_view name) noexcept {
    const bool equal[] = {(Name.view() == name)..., true};
    std::size_t position = 0;
    while (!equal[position]) ++position;
    return position;
}

template <class T>
constexpr std::size_t element_count() noexcept {
    if constexpr (requires { std::tuple_size<T>::value; }) {
        return std::tuple_size<T>::value;
    } else {
        return std::extent_v<T>;
    }
}

/// Goes on from position `At`, which is just after a name or a `?`, inside a value of type `T`.
/// `Around` is the struct that `T` was found in.
template <FixedString Path, std::size_t At, class T, class Around, class Columns, class... Step>
constexpr auto resolve_value() noexcept {
    using Text = PathText<Path>;
    using Siblings = decltype(member_names<Around>());
    if constexpr (At == Text::text.size()) {
        return Resolved<Text::is_const, Columns, List<Step...>>{};
    } else if constexpr (Text::text[At] == '?') {
        if constexpr (is_optional<T>) {
            return resolve_value<Path, At + 1, WithoutOptional<T>, Around, Columns, Step...,
                                 UnwrapStep>();
        } else {
            return Unresolved<PathFault::not_optional, Names<Path>, Around, Siblings>{};
        }
    } else if constexpr (Text::text[At] != '.') {
        return Unresolved<PathFault::malformed, Names<Path>, Around, Siblings>{};
    } else if constexpr (is_optional<T>) {
        return Unresolved<PathFault::needs_unwrap, Names<Path>, Around, Siblings>{};
    } else {
        constexpr std::string_view name = Text::name(At + 1);
        constexpr auto members = member_names<T>();
        constexpr bool numbered = path_number(name) < element_count<T>();
        if constexpr (numbered || lists(members, name)) {
            using Next = std::conditional_t<numbered, ElementStep<path_number(name)>,
                                            FieldStep<position_in(members, name)>>;
            using Inner =
                std::remove_cv_t<std::remove_pointer_t<decltype(Next::apply(std::declval<T*>()))>>;
            return resolve_value<Path, At + 1 + name.size(), Inner, T, Columns, Step..., Next>();
        } else {
            return Unresolved<PathFault::no_field, Names<Path>, T,
                              std::remove_const_t<decltype(members)>>{};
        }
    }
}

/// The field of `K` that is called `name`, or else a flattened one that has such a field inside.
template <class K, std::size_t... I>
constexpr std::size_t field_towards([[maybe_unused]] std::string_view name,
                                    std::index_sequence<I...> /*fields*/) noexcept {
    [[maybe_unused]] const auto inside = [name]<class Path>(Path) {
        if constexpr (Path::flattened) {
            return lists(NamesOf<PathsOf<typename Path::Type>>{}, name);
        } else {
            return false;
        }
    };
    const bool hits[] = {(DirectPath<K, I>::name.view() == name)..., inside(DirectPath<K, I>{})...,
                         true};
    std::size_t position = 0;
    while (!hits[position]) ++position;
    return position;
}

/// Goes on from the name at position `At`, inside a Group.
template <FixedString Path, std::size_t At, class Node, std::size_t... Column>
constexpr auto resolve_columns() noexcept {
    using Text = PathText<Path>;
    using K = typename Node::Value;
    constexpr std::size_t count = field_count<K>;
    constexpr std::string_view name = Text::name(At);
    constexpr std::size_t found = field_towards<K>(name, Indices<count>{});
    if constexpr (found == 2 * count) {
        return Unresolved<PathFault::no_field, Names<Path>, K, NamesOf<PathsOf<K>>>{};
    } else if constexpr (found >= count) {
        return resolve_columns<Path, At, typename Node::template Child<found - count>, Column...,
                               found - count>();
    } else {
        using Child = typename Node::template Child<found>;
        constexpr std::size_t end = At + name.size();
        if constexpr (!Child::is_leaf && Text::text.substr(end).starts_with('.')) {
            return resolve_columns<Path, end + 1, Child, Column..., found>();
        } else {
            return resolve_value<Path, end, typename Child::Value, K,
                                 std::index_sequence<Column..., found>>();
        }
    }
}

template <FixedString Path, class Root>
constexpr auto resolve() noexcept {
    if constexpr (PathText<Path>::text == "@id") {
        return IdPath{};
    } else {
        return resolve_columns<Path, 0, Root>();
    }
}

/// A `Resolved`, an `IdPath` or an `Unresolved`.
template <FixedString Path, class Root>
using Resolve = decltype(resolve<Path, Root>());

template <class Kind, PathFault Fault, class... Concerning>
constexpr void report_path(Unresolved<Fault, Concerning...> /*path*/) noexcept {
    static_assert(
        Fault != PathFault::no_field,
        "ontic: this path names a field that the table's kind lacks; use one of the names listed");
    static_assert(Fault != PathFault::not_optional,
                  "ontic: this path has a ? after something that is no std::optional; remove it");
    static_assert(Fault != PathFault::needs_unwrap,
                  "ontic: this path goes into a std::optional; write ?. in place of .");
    static_assert(Fault != PathFault::malformed,
                  "ontic: in this path a name follows a ? without a . between them");
}

template <class Path, class Existing>
constexpr void report_const_table() noexcept {
    static_assert(never<Path>,
                  "ontic: this path writes through a const table; start it with \"const \"");
}
template <class Paths, class Existing>
constexpr void report_overlap() noexcept {
    static_assert(
        never<Paths>,
        "ontic: these paths overlap and one of them writes; make both const, or drop one");
}

template <class... A, class... B>
constexpr bool one_starts_other(List<A...> /*a*/, List<B...> /*b*/) noexcept {
    return []<std::size_t... I>(std::index_sequence<I...>) {
        return (std::is_same_v<TypeAt<I, List<A...>>, TypeAt<I, List<B...>>> && ...);
    }(Indices<(sizeof...(A) < sizeof...(B) ? sizeof...(A) : sizeof...(B))>{});
}

template <class A, class B>
inline constexpr bool conflict =
    !(A::is_const && B::is_const) && one_starts_other(typename A::Key{}, typename B::Key{});

template <std::size_t I, FixedString... Path>
inline constexpr auto path_at = at<I>(make_pack(Path...));

/// Whether the paths make a query on a table with these columns. With `Report`, it also says why
/// not.
template <bool Report, class Root, bool ConstTable, FixedString... Path>
constexpr bool check_paths() noexcept {
    using All = List<Resolve<Path, Root>...>;
    using Existing = NamesOf<PathsOf<typename Root::Value>>;
    constexpr std::size_t count = sizeof...(Path);
    if constexpr (constexpr std::size_t bad = first_true<!Resolve<Path, Root>::valid...>;
                  bad != count) {
        if constexpr (Report) report_path<typename Root::Value>(TypeAt<bad, All>{});
        return false;
    } else if constexpr (constexpr std::size_t writes =
                             first_true<!Resolve<Path, Root>::is_const...>;
                         ConstTable && writes != count) {
        if constexpr (Report) report_const_table<Names<path_at<writes, Path...>>, Existing>();
        return false;
    } else {
        constexpr std::size_t pair = []<std::size_t... N>(std::index_sequence<N...>) {
            return first_true<(N / count < N % count &&
                               conflict<TypeAt<N / count, All>, TypeAt<N % count, All>>)...>;
        }(Indices<count * count>{});
        if constexpr (Report && pair != count * count) {
            report_overlap<Names<path_at<pair / count, Path...>, path_at<pair % count, Path...>>,
                           Existing>();
        }
        return pair == count * count;
    }
}

} // namespace ontic::detail

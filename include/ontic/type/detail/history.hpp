#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/detail/signature.hpp>
#include <ontic/type/attributes.hpp>
#include <ontic/type/type.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

// What `was`, `retired`, `version` and `upgrade` say about a type or a field. `Source::list` is its
// attributes.

namespace ontic::detail {

/// How much of a type is described; see describe.hpp.
enum class Detail : std::uint8_t { read_only, pointees, full };

template <class T, Detail Level = Detail::full>
const Type& static_type() noexcept;

template <class T>
struct OfType {
    static constexpr auto list = type_attributes<T>;
};
template <class Path>
struct OfField {
    static constexpr auto list = Path::own;
};

template <class Tag, class Indices, class... A>
constexpr std::size_t count_of(const IndexedPack<Indices, A...>& /*list*/) noexcept {
    return (std::size_t{0} + ... + std::size_t{std::is_same_v<Tag, typename A::Tag>});
}

template <class Source, class Tag = WasTag>
inline constexpr auto former_names = [] {
    std::array<std::string_view, count_of<Tag>(Source::list)> names = {};
    std::size_t count = 0;
    [[maybe_unused]] const auto add = [&]<class A>(const A& /*attribute*/) {
        if constexpr (std::is_same_v<typename A::Tag, Tag>) names[count++] = A::value;
    };
    Source::list.apply([&](const auto&... given) { (add(given), ...); });
    return names;
}();

/// Builds a `T` at `place` from `made`, which may be a `Result`.
template <class T, class Made>
Result<void> build_from(Made&& made, void* place) {
    if constexpr (is_result<std::remove_cvref_t<Made>>) {
        if (!made) return made.error();
        return build_from<T>(std::move(*made), place);
    } else {
        ::new (place) T(std::forward<Made>(made));
        return {};
    }
}

template <class Source, class T>
class Upgrades {
    static constexpr std::size_t count = count_of<UpgradeTag>(Source::list);
    static constexpr std::uint32_t current =
        attribute_or<VersionTag>(Source::list, std::uint32_t{1});

    struct Entry {
        std::uint32_t from = 0;
        std::size_t position = 0;
    };

    /// Oldest first.
    static constexpr auto entries = [] {
        std::array<Entry, count> sorted = {};
        std::size_t size = 0;
        std::size_t position = 0;
        [[maybe_unused]] const auto add = [&]<class A>(const A& /*attribute*/) {
            if constexpr (std::is_same_v<typename A::Tag, UpgradeTag>) {
                std::size_t i = size++;
                for (; i != 0 && sorted[i - 1].from > A::from; --i) sorted[i] = sorted[i - 1];
                sorted[i] = {A::from, position};
            }
            ++position;
        };
        Source::list.apply([&](const auto&... given) { (add(given), ...); });
        return sorted;
    }();

    template <std::size_t I>
    using Function = decltype(at<entries[I].position>(Source::list).function);
    template <std::size_t I>
    static constexpr Function<I> function = at<entries[I].position>(Source::list).function;

    template <std::size_t I>
    static auto old_type() {
        static_assert(entries[I].from >= 1 && entries[I].from < current &&
                          (I == 0 || entries[I].from != entries[I == 0 ? 0 : I - 1].from),
                      "ontic: upgrade<N> is for an earlier version, and there is one for each; "
                      "put a higher version<...> beside it");
        static_assert(HasSignature<Function<I>>,
                      "ontic: an upgrade function takes one value, of the old layout; name its "
                      "type in place of auto");
        return std::type_identity<std::remove_cvref_t<TypeAt<0, ArgumentsOf<Function<I>>>>>{};
    }
    template <std::size_t I>
    using Old = typename decltype(old_type<I>())::type;

    /// Passes `value` to the first upgrade from number `I` on that takes it.
    template <std::size_t I, class V>
    static Result<void> pass_on(V&& value, void* place) {
        using Value = std::remove_cvref_t<V>;
        if constexpr (is_result<Value>) {
            if (!value) return value.error();
            return pass_on<I>(std::move(*value), place);
        } else if constexpr (I == count) {
            static_assert(std::is_convertible_v<Value, T>,
                          "ontic: an upgrade function must give today's type, or the type that a "
                          "later upgrade takes");
            return build_from<T>(std::forward<V>(value), place);
        } else if constexpr (std::is_same_v<Value, Old<I>>) {
            return pass_on<I + 1>(function<I>(std::forward<V>(value)), place);
        } else {
            return pass_on<I + 1>(std::forward<V>(value), place);
        }
    }

    static constexpr auto steps = []<std::size_t... I>(std::index_sequence<I...>) {
        return std::array<UpgradeStep, count>{
            UpgradeStep{entries[I].from, &static_type<Old<I>>, [](void* old, void* place) {
                            // Sound: it was built by the type beside this function.
                            return pass_on<I>(std::move(*static_cast<Old<I>*>(old)), place);
                        }}...};
    }(std::make_index_sequence<count>{});

    template <std::size_t... I>
    static List<Old<I>...> list_old(std::index_sequence<I...>);

public:
    static constexpr History history = {current, steps};
    using OldTypes = decltype(list_old(std::make_index_sequence<count>{}));
};

template <class Source, class T>
constexpr History history_of() noexcept {
    if constexpr (count_of<UpgradeTag>(Source::list) != 0) {
        return Upgrades<Source, T>::history;
    } else {
        return {attribute_or<VersionTag>(Source::list, std::uint32_t{1}), {}};
    }
}

/// The types that the upgrades take.
template <class Source, class T>
constexpr auto old_types() noexcept {
    if constexpr (has_attribute<UpgradeTag, std::remove_const_t<decltype(Source::list)>>) {
        return typename Upgrades<Source, T>::OldTypes{};
    } else {
        return List<>{};
    }
}

} // namespace ontic::detail

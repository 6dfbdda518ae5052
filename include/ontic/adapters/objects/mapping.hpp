#pragma once

#include <ontic/adapters/objects/data.hpp>
#include <ontic/backend/detail/member_probe.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/detail/fields.hpp>

#include <string>
#include <string_view>
#include <type_traits>

// Which of an engine's own classes a component becomes.

namespace ontic {

/// The name of an object, as a component. An object whose name is empty has one only if it was set.
struct ObjectName {
    std::string value;
};

/// Specialise this, before the component's first use, to keep a `C` in the engine's own classes:
///
///     static void write(Engine&, Object&, C value);     // adds or replaces; or Result<void>
///     static std::optional<C> read(Engine&, Object&);   // or, for a C as it is: C* find(...)
///     static void erase(Engine&, Object&);              // or Result<void>
template <class Engine, class C>
struct Mapping {
    using Unmapped = void;
};

/// The same for every component of a category that has no `Mapping`. Each member is a template on
/// `C`, and `write` may be constrained to leave some out.
template <class Engine, detail::FixedString Category>
struct CategoryMapping {};

namespace detail {

template <class C, class... F>
constexpr std::string_view category_in(List<F...> /*fields*/) noexcept {
    const std::string_view given[] = {
        (std::is_same_v<C, typename F::Component> ? F::category : std::string_view{})..., {}};
    for (const std::string_view category : given) {
        if (!category.empty()) return category;
    }
    return attribute_or<CategoryTag>(type_attributes<typename ComponentTraits<C>::Value>,
                                     std::string_view{});
}

/// The category that a field of these kinds gives `C`, or else its type's.
template <class C, class... K>
inline constexpr std::string_view category_of = category_in<C>(Concat<FieldsOf<K>...>{});

/// A category's mapping in the form of a type's.
template <class ByCategory, class Engine, class C>
struct MappingFor {
    using Object = typename Engine::Object;

    static auto write(Engine& engine, Object& object, C value) {
        return ByCategory::template write<C>(engine, object, std::move(value));
    }
    static C* find(Engine& engine, Object& object)
        requires requires { ByCategory::template find<C>(engine, object); }
    {
        return ByCategory::template find<C>(engine, object);
    }
    static auto read(Engine& engine, Object& object) {
        return ByCategory::template read<C>(engine, object);
    }
    static auto erase(Engine& engine, Object& object) {
        return ByCategory::template erase<C>(engine, object);
    }
};

template <class Engine>
struct NameMapping {
    using Object = typename Engine::Object;

    static Result<void> write(Engine& engine, Object& object, const ObjectName& text) {
        return rename(engine, object, text.value, true);
    }
    static std::optional<ObjectName> read(Engine& engine, Object& object) {
        ObjectName text{std::string{engine.name(object)}};
        if (text.value.empty() && !ObjectAccess::named(engine.data(object))) return std::nullopt;
        return text;
    }
    static Result<void> erase(Engine& engine, Object& object) {
        return rename(engine, object, std::string{}, false);
    }

private:
    static Result<void> rename(Engine& engine, Object& object, const std::string& text,
                               bool named) {
        Result<void> done = as_result([&] { return engine.set_name(object, text); });
        if (done) ObjectAccess::named(engine.data(object)) = named && text.empty();
        return done;
    }
};

ONTIC_MEMBER_PROBE(EngineName, name, "std::string name(Object&), beside set_name");
ONTIC_MEMBER_PROBE(MappingWrite, write, "template <class C> void write(Engine&, Object&, C)");
ONTIC_MEMBER_PROBE(MappingFind, find, "C* find(Engine&, Object&)");

template <class Engine, class C, class... K>
constexpr auto find_mapping() noexcept {
    using Object = typename Engine::Object;
    constexpr std::string_view category = category_of<C, K...>;
    using ByCategory = CategoryMapping<Engine, FixedString<category.size() + 1>{category}>;
    if constexpr (!requires { typename Mapping<Engine, C>::Unmapped; }) {
        static_assert(CheckMember<MappingFind, Mapping<Engine, C>, List<>, Engine&, Object&>);
        return std::type_identity<Mapping<Engine, C>>{};
    } else if constexpr (std::is_same_v<C, ObjectName> &&
                         requires(Engine& engine, Object& object) { engine.name(object); }) {
        return std::type_identity<NameMapping<Engine>>{};
    } else if constexpr (requires(Engine& engine, Object& object) {
                             ByCategory::template write<C>(engine, object, std::declval<C>());
                         }) {
        static_assert(CheckMember<MappingFind, ByCategory, List<C>, Engine&, Object&>);
        return std::type_identity<MappingFor<ByCategory, Engine, C>>{};
    } else {
        static_assert(CheckMember<MappingWrite, ByCategory, List<C>, Engine&, Object&, C>);
        if constexpr (std::is_same_v<C, ObjectName>) {
            // An engine may well have a name of its own, so it is set_name that shows the intent.
            constexpr bool names = requires(Engine& engine, Object& object) {
                engine.set_name(object, std::string{});
            };
            static_assert(ReportIf<EngineName, Engine, names>);
        }
        return std::type_identity<void>{};
    }
}

/// Void for a component that has none.
template <class Engine, class C, class... K>
using MappingOf = typename decltype(find_mapping<Engine, C, K...>())::type;

} // namespace detail

} // namespace ontic

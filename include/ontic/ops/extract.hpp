#pragma once

#include <ontic/backend/detail/raw.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/ops/operations.hpp>

#include <array>
#include <optional>
#include <type_traits>
#include <utility>

// Reads a kind back from its components.

namespace ontic {

namespace detail {

/// The first of these fields' components that the entity lacks, as an error.
template <class K, class When = AtPresent, class B, class... F>
Result<void> check_present(B& backend, IdOf<B> id, std::string_view verb, List<F...> fields) {
    return try_each(fields, [&]<class G>(G) -> Result<void> {
        using C = typename G::Component;
        if (When::template has<C>(backend, id)) return {};
        return missing_component(action_on<K, G>(verb), Ids<B>::to_entity(backend, id),
                                 component_label<C>);
    });
}

/// A copy of field `F` as the entity has it. `found` is from `peek`, and set unless `F` is
/// optional.
template <class F, class Found>
typename F::Type copy_field(const Found& found) {
    if constexpr (F::optional) {
        if (!found) return std::nullopt;
    }
    return typename F::Type(F::unwrap(*found));
}

/// Builds a `K`, or a kind flattened into it, from an entity that has the components.
template <class B, class K>
class Extractor {
public:
    Extractor(B& backend, IdOf<B> id) noexcept : backend_(backend), id_(id) {}

    template <class Group>
    Group build() const {
        return build<Group>(Indices<field_count<Group>>{});
    }

private:
    /// Aggregate initialisation takes an array one element at a time, which suits only small ones.
    static constexpr std::size_t max_initialisers = 256;

    template <class Group, std::size_t... I>
    Group build(std::index_sequence<I...> /*fields*/) const {
        constexpr std::size_t total = (0 + ... + flat_size<FieldType<Group, I>>);
        if constexpr (total > max_initialisers && std::is_default_constructible_v<Group> &&
                      std::is_move_assignable_v<Group>) {
            Group group = {};
            (assign_to<DirectPath<Group, I>>(field_at<I>(group)), ...);
            return group;
        } else {
            return [&]<std::size_t... J>(std::index_sequence<J...>) {
                ONTIC_BEGIN_BRACE_ELISION
                return Group{initialiser<Group, 0, J>()...};
                ONTIC_END_BRACE_ELISION
            }(Indices<total>{});
        }
    }

    /// The `Skip`th initialiser, counting from field `I`.
    template <class Group, std::size_t I, std::size_t Skip>
    auto initialiser() const {
        using Path = DirectPath<Group, I>;
        using Type = typename Path::Type;
        if constexpr (Skip >= flat_size<Type>) {
            return initialiser<Group, I + 1, Skip - flat_size<Type>>();
        } else if constexpr (std::is_array_v<Type>) {
            return flat_element(source<FieldNamed<K, Path::name>>()->value, Skip);
        } else {
            return value<Path>();
        }
    }

    template <class Path, class T>
    void assign_to(T& field) const {
        if constexpr (std::is_array_v<T>) {
            detail::assign(field, source<FieldNamed<K, Path::name>>()->value);
        } else {
            field = value<Path>();
        }
    }

    template <class Path>
    typename Path::Type value() const {
        if constexpr (Path::flattened) {
            return build<typename Path::Type>();
        } else {
            using F = FieldNamed<K, Path::name>;
            const auto found = source<F>();
            if constexpr (F::lazy) {
                if (!found) return F::template function<SourceTag>();
            }
            return copy_field<F>(found);
        }
    }

    /// Like `peek`, but a custom field that left no component has the kind's default.
    template <class F>
    auto source() const {
        using C = typename F::Component;
        auto found = AtPresent::peek<C>(backend_, id_);
        if constexpr (F::custom && !F::optional && std::is_default_constructible_v<K>) {
            if (found) return std::optional<C>{*found};
            K defaults = {};
            return std::optional<C>{to_component<F>(F::in(defaults))};
        } else {
            return found;
        }
    }

    B& backend_;
    IdOf<B> id_;
};

template <class K, class... F>
auto extracted_fields(List<F...>) -> Concat<
    ListIf<!F::optional && !F::lazy && !(F::custom && std::is_default_constructible_v<K>), F>...>;

} // namespace detail

/// Copies the entity's components into a `K`. Fails if one that `K` requires is absent. A lazy
/// field that hasn't been made is built for the copy and not stored.
template <class K, class B>
[[nodiscard]] Result<K> extract(const B& backend, detail::Handle<B> entity) {
    if constexpr (!detail::check_kind<K>()) {
        return detail::ill_formed();
    } else if constexpr (!std::is_copy_constructible_v<K>) {
        static_assert(detail::never<K>, "ontic: extract copies the components, and this kind can't "
                                        "be copied; reach them with ontic::find");
        return detail::ill_formed();
    } else {
        if (!ontic::alive(backend, entity)) {
            return detail::dead_entity({"extract", detail::label_of<K>}, entity.entity(backend));
        }
        B& readable = detail::for_reading(backend);
        using Required = decltype(detail::extracted_fields<K>(detail::FieldsOf<K>{}));
        Result<void> whole = detail::check_present<K>(readable, entity.id(), "extract", Required{});
        if (!whole) return std::move(whole).error();
        return detail::Extractor<B, K>{readable, entity.id()}.template build<K>();
    }
}

} // namespace ontic

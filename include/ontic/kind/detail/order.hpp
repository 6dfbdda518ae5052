#pragma once

#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/detail/fields.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

// Which of a kind's fields depend on which, and the order in which they are added.

namespace ontic::detail {

template <class F>
constexpr auto find_inputs() noexcept {
    if constexpr (F::computed) {
        return
            typename std::remove_cvref_t<decltype(attribute<SourceTag>(F::attributes))>::Inputs{};
    } else {
        return Names<>{};
    }
}
/// The names of a computed field's inputs.
template <class F>
using InputsOf = decltype(find_inputs<F>());

template <FixedString... Name>
constexpr bool lists(Names<Name...> /*names*/, [[maybe_unused]] std::string_view name) noexcept {
    return ((Name.view() == name) || ...);
}

template <class Indices, class... A>
constexpr bool needs_category_of(const IndexedPack<Indices, A...>& /*attributes*/,
                                 [[maybe_unused]] std::string_view category) noexcept {
    return (lists(typename NeedsIn<A>::Categories{}, category) || ...);
}

/// The components that field `F` needs, by its own attributes and by its type's.
template <class F>
using FieldNeeds = decltype(needed_components(F::attributes));

template <class F, class Other>
constexpr bool depends_on() noexcept {
    return FieldNeeds<F>::template contains<typename Other::Component> ||
           lists(InputsOf<F>{}, Other::name.view()) ||
           (!std::is_same_v<F, Other> && needs_category_of(F::attributes, Other::category));
}

template <class F, class... All>
constexpr std::array<bool, sizeof...(All)> dependency_row(List<All...> /*fields*/) noexcept {
    if constexpr (F::computed || has_attribute<NeedsTag, typename F::Attributes>) {
        return {depends_on<F, All>()...};
    } else {
        return {};
    }
}

template <std::size_t N>
struct FieldGraph {
    std::array<std::array<bool, N>, N> depends = {}; ///< [field][what it depends on]
    std::array<std::size_t, N> order = {};           ///< Declaration order, dependencies first.
    std::array<bool, N> late = {};                   ///< Custom, or waits for a field that is.
    std::size_t cycle = N;                           ///< A field on a cycle, or N.

    constexpr void sort() noexcept {
        std::array<Mark, N> marks = {};
        std::size_t placed = 0;
        for (std::size_t field = 0; field != N; ++field) place(field, marks, placed);
    }

private:
    enum class Mark : unsigned char { unseen, open, placed };

    constexpr void place(std::size_t field, std::array<Mark, N>& marks,
                         std::size_t& placed) noexcept {
        if (marks[field] == Mark::open) cycle = field;
        if (marks[field] != Mark::unseen) return;
        marks[field] = Mark::open;
        for (std::size_t other = 0; other != N; ++other) {
            if (!depends[field][other]) continue;
            place(other, marks, placed);
            late[field] = late[field] || late[other];
        }
        marks[field] = Mark::placed;
        order[placed++] = field;
    }
};

template <class... F>
constexpr auto build_graph([[maybe_unused]] List<F...> fields) noexcept {
    FieldGraph<sizeof...(F)> graph;
    graph.depends = {dependency_row<F>(fields)...};
    graph.late = {F::custom...};
    graph.sort();
    return graph;
}

template <class K>
inline constexpr auto graph_of = build_graph(FieldsOf<K>{});

/// Whether some field is computed or has needs. Most kinds have none, and need no graph.
template <class Fields>
inline constexpr bool has_dependencies = false;
template <class... F>
inline constexpr bool has_dependencies<List<F...>> =
    ((F::computed || has_attribute<NeedsTag, typename F::Attributes>) || ...);

template <class K>
concept Dependent = has_dependencies<FieldsOf<K>>;

template <class K>
concept Cyclic = Dependent<K> && graph_of<K>.cycle != FieldsOf<K>::size;

template <class K, class = Indices<FieldsOf<K>::size>>
struct Ordering {
    using Fields = FieldsOf<K>;
};
template <Dependent K, std::size_t... I>
struct Ordering<K, std::index_sequence<I...>> {
    using Fields = List<TypeAt<graph_of<K>.order[I], FieldsOf<K>>...>;
};

/// `K`'s fields, each after those that it needs or is computed from.
template <class K>
using OrderedFields = typename Ordering<K>::Fields;

template <class K, class F>
inline constexpr bool is_late = F::custom;
template <Dependent K, class F>
inline constexpr bool is_late<K, F> = graph_of<K>.late[position_of<F::name>(FieldsOf<K>{})];

} // namespace ontic::detail

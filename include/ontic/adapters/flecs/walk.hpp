#pragma once

#include <ontic/adapters/flecs/components.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/parent.hpp>
#include <ontic/ops/roles.hpp>
#include <ontic/query/detail/engine_rows.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

// Queries on a Flecs world. Each list of terms is one cached query, and Flecs defers while it runs.
// A table is one run, unless a term is a Parent or lies in a sparse set: those are found by entity.

namespace ontic::detail {

template <class T>
inline constexpr bool is_flecs_term =
    T::match != Match::any && !std::is_same_v<typename T::Component, Parent>;

template <class Positions, class... Terms>
class FlecsWalk;

template <std::size_t... I, class... Terms>
class FlecsWalk<std::index_sequence<I...>, Terms...> {
    static constexpr bool asks_parent = (std::is_same_v<typename Terms::Component, Parent> || ...);

public:
    static constexpr bool single_pass = asks_parent;

    FlecsWalk() = default;

    /// As a cursor, it lists the tables at once, since a Flecs iterator can't be copied.
    explicit FlecsWalk(ecs_world_t* world) : shared_(std::make_shared<Shared>(world)) {
        for_each_table(world, [&](const Table& table) { shared_->tables.push_back(table); });
    }

    template <class Take>
    bool next(Take&& take) {
        for (; table_ != shared_->tables.size(); ++table_, row_ = 0) {
            const Table& table = shared_->tables[table_];
            while (row_ != table.count) {
                if (step(shared_->world, table, row_, shared_->link, take)) return true;
            }
        }
        return false;
    }

    template <class Take>
    ONTIC_INLINE static void visit(ecs_world_t* world, Take& take) {
        const FlecsDeferred running{world};
        std::optional<Parent> link;
        const auto rows = [&](std::size_t count, const ecs_entity_t* ids,
                              typename Terms::Pointer... first) {
            for (std::size_t row = 0; row != count; ++row)
                take(ids[row], in_row<Terms>(first, row)...);
        };
        for_each_table(world, [&](const Table& table) ONTIC_INLINE_LAMBDA {
            for (std::size_t row = 0; row != table.count;) step(world, table, row, link, rows);
        });
    }

private:
    struct Table {
        const ecs_entity_t* entities;
        std::size_t count;
        std::array<void*, sizeof...(Terms)> columns;
        std::array<ecs_entity_t, sizeof...(Terms)> sparse; ///< The id, of a term without a column.
    };

    struct Shared {
        explicit Shared(ecs_world_t* target) noexcept : world(target), running(target) {}

        ecs_world_t* world;
        FlecsDeferred running;
        std::vector<Table> tables;
        std::optional<Parent> link;
    };

    /// Where each term is among those that Flecs is given.
    static constexpr auto fields = [] {
        std::array<std::int8_t, sizeof...(Terms) + 1> places = {};
        ((places[I + 1] = static_cast<std::int8_t>(places[I] + (is_flecs_term<Terms> ? 1 : 0))),
         ...);
        return places;
    }();
    static_assert(fields.back() <= FLECS_TERM_COUNT_MAX,
                  "ontic: a Flecs query has at most FLECS_TERM_COUNT_MAX terms; ask for fewer");

    /// A type that Flecs can't tell from another reads as absent.
    template <class T>
    static void add_term([[maybe_unused]] ecs_world_t* world, [[maybe_unused]] FlecsState* state,
                         [[maybe_unused]] ecs_term_t& term) {
        if constexpr (is_flecs_term<T>) {
            const Result<const FlecsType*> type =
                flecs_type<typename T::Component>(world, state, true);
            term.id = type ? (*type)->id : ecs_new(world); // which no entity has
            term.src.id = EcsThis | EcsIsVariable | EcsSelf;
            term.oper = T::required ? EcsAnd : T::match == Match::without ? EcsNot : EcsOptional;
            term.inout = !T::fetched || is_tag<typename T::Component> || !type ? EcsInOutNone
                         : T::written                                          ? EcsInOut
                                                                               : EcsIn;
        }
    }

    ONTIC_COLD static ecs_query_t* make_query(ecs_world_t* stage, FlecsState* state) {
        ONTIC_CHECK(!flecs_is_threaded(stage),
                    "ontic: Flecs makes no query while it runs a system on several "
                    "threads; run this one once before");
        const FlecsImmediate now{stage};
        ecs_query_desc_t wanted = {};
        wanted.cache_kind = EcsQueryCacheAuto;
        (add_term<Terms>(now.world, state, wanted.terms[is_flecs_term<Terms> ? fields[I] : 0]),
         ...);
        ecs_query_t* query = ecs_query_init(now.world, &wanted);
        ONTIC_CHECK(query != nullptr, "ontic: Flecs refused a query; its log says why");
        state->queries.insert(signature_of<List<Terms...>>, &type_info_of<List<Terms...>>, query);
        return query;
    }

    template <class F>
    ONTIC_INLINE static void for_each_table(ecs_world_t* world, F visit_table) {
        FlecsState* state = FlecsState::of(world);
        void* known = state != nullptr ? state->queries.find_type<List<Terms...>>() : nullptr;
        ecs_iter_t it = ecs_query_iter(world, known != nullptr ? static_cast<ecs_query_t*>(known)
                                                               : make_query(world, state));
        Guard left_early{[&]() ONTIC_INLINE_LAMBDA { ecs_iter_fini(&it); }};
        while (ecs_query_next(&it)) {
            if (it.count == 1 && (is_resource<Terms>(it, fields[I]) || ...)) continue;
            Table table{it.entities, static_cast<std::size_t>(it.count), {}, {}};
            (find_column<Terms>(it, fields[I], table.columns[I], table.sparse[I]), ...);
            visit_table(table);
        }
        left_early.dismiss();
    }

    /// Flecs's query finds a singleton too. Where the type is a kind's field or is marked as a
    /// component, entities were asked for, and the resource is none.
    template <class T>
    ONTIC_INLINE static bool is_resource([[maybe_unused]] const ecs_iter_t& it,
                                         [[maybe_unused]] std::int8_t field) noexcept {
        if constexpr (T::required && is_flecs_term<T>) {
            using C = typename T::Component;
            return it.entities[0] == it.ids[field] &&
                   (is_marked<ComponentTag, C> || Roles<C>::field.load(std::memory_order_relaxed));
        } else {
            return false;
        }
    }

    template <class T>
    ONTIC_INLINE static void
    find_column([[maybe_unused]] const ecs_iter_t& it, [[maybe_unused]] std::int8_t field,
                [[maybe_unused]] void*& column, [[maybe_unused]] ecs_entity_t& sparse) noexcept {
        if constexpr (T::fetched && is_flecs_term<T>) {
            using C = typename T::Component;
            const ecs_termset_t bit = ecs_termset_t{1} << field;
            if (!T::required && (it.set_fields & bit) == 0) return;
            if constexpr (is_tag<C>) {
                column = shared_instance<C>();
            } else if ((it.row_fields & bit) != 0) {
                sparse = it.ids[field];
            } else {
                column = ecs_field_w_size(&it, sizeof(C), field);
            }
        }
    }

    /// Gives `take` the run that starts at `row`, unless its parent doesn't match, and moves on.
    template <class Take>
    ONTIC_INLINE static bool step(ecs_world_t* world, const Table& table, std::size_t& row,
                                  [[maybe_unused]] std::optional<Parent>& link, Take& take) {
        const bool stepwise = asks_parent || ((Terms::fetched && table.sparse[I] != 0) || ...);
        const std::size_t first = std::exchange(row, stepwise ? row + 1 : table.count);
        if constexpr (asks_parent) {
            const ecs_entity_t above = ecs_get_parent(world, table.entities[first]);
            link.reset();
            if (above != 0)
                link = ParentAccess::link_to(
                    FlecsState::entity_of(FlecsState::find(world), world, above));
            if (((std::is_same_v<typename Terms::Component, Parent> &&
                  (link ? Terms::match == Match::without : Terms::required)) ||
                 ...))
                return false;
        }
        take(row - first, table.entities + first, pointer<I, Terms>(world, table, first, link)...);
        return true;
    }

    template <std::size_t Position, class T>
    ONTIC_INLINE static typename T::Pointer
    pointer([[maybe_unused]] ecs_world_t* world, [[maybe_unused]] const Table& table,
            [[maybe_unused]] std::size_t row,
            [[maybe_unused]] std::optional<Parent>& link) noexcept {
        if constexpr (!T::fetched) {
            return nullptr;
        } else if constexpr (!is_flecs_term<T>) {
            return link ? &*link : nullptr;
        } else if (table.sparse[Position] != 0) {
            return static_cast<typename T::Pointer>(
                flecs_own_value(world, table.entities[row], table.sparse[Position]));
        } else {
            return in_row<T>(static_cast<typename T::Pointer>(table.columns[Position]), row);
        }
    }

    std::shared_ptr<Shared> shared_;
    std::size_t table_ = 0;
    std::size_t row_ = 0;
};

} // namespace ontic::detail

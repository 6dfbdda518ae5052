#include "frames.hpp"
#include "rows.hpp"

#include <flecs.h>

#include <string>

// Flecs by its own fastest routes: entities made straight in their table, `ecs_bulk_init`, and
// cached queries that detect no changes, run without the pipeline.

namespace bench {

namespace {

struct OnFlecs {
    using Id = flecs::entity_t;

    template <class... C>
    ecs_table_t* table_of() {
        ecs_table_t* table = nullptr;
        ((table = ecs_table_add_id(world, table, world.id<C>())), ...);
        return table;
    }

    void spawn(std::span<Id> ids) {
        ecs_table_t* table = table_of<Position, Velocity, Health>();
        const int positions = table_column<Position>(table);
        const int velocities = table_column<Velocity>(table);
        const int healths = table_column<Health>(table);
        for (std::size_t i = 0; i != ids.size(); ++i) {
            const std::int32_t row = ecs_table_count(table);
            ids[i] = ecs_new_w_table(world, table);
            *static_cast<Position*>(ecs_table_get_column(table, positions, row)) = position_of(i);
            *static_cast<Velocity*>(ecs_table_get_column(table, velocities, row)) = velocity_of(i);
            *static_cast<Health*>(ecs_table_get_column(table, healths, row)) = health_of(i);
        }
    }
    /// Filling the columns afterwards saves the arrays that `data` would be copied from.
    void spawn_bulk(std::size_t count) {
        ecs_bulk_desc_t batch = {};
        batch.count = static_cast<std::int32_t>(count);
        batch.table = table_of<Position, Velocity, Health>();
        ecs_bulk_init(world, &batch);
        const auto fill = [&]<class C>(C (*make)(std::size_t)) {
            auto* cells =
                static_cast<C*>(ecs_table_get_column(batch.table, table_column<C>(batch.table), 0));
            for (std::size_t i = 0; i != count; ++i) cells[i] = make(i);
        };
        fill(position_of), fill(velocity_of), fill(health_of);
    }
    void destroy(std::span<const Id> ids) {
        for (const Id id : ids) ecs_delete(world, id);
    }
    void tag(std::span<const Id> ids) {
        for (std::size_t i = 0; i != ids.size(); ++i)
            for_each_tag(i, [&]<class T>(T) { flecs::entity{world, ids[i]}.add<T>(); });
    }
    template <class T>
    bool has(Id id) {
        return flecs::entity{world, id}.has<T>();
    }
    void ignite(std::span<const Id> ids, std::int32_t heat) {
        const Id burning = world.id<Burning>();
        for (const Id id : ids)
            *static_cast<Burning*>(ecs_ensure_id(world, id, burning, sizeof(Burning))) = {heat};
    }
    void quench(std::span<const Id> ids) {
        const Id burning = world.id<Burning>();
        for (const Id id : ids) ecs_remove_id(world, id, burning);
    }
    std::uint64_t sum(std::span<const Id> ids) {
        const Id position = world.id<Position>();
        std::uint64_t total = 0;
        for (const Id id : ids)
            total += bits_of_x(*static_cast<const Position*>(ecs_get_id(world, id, position)));
        return total;
    }
    auto system(auto function) {
        return with_parameters(function, [&]<class... C>() {
            return [function, query = world.query_builder<C...>().cached().build()] {
                query.each(function);
            };
        });
    }
    auto mover() { return system(frame::move); }
    auto burner() { return system(frame::scorch); }
    [[nodiscard]] std::uint64_t digest() const {
        Digest all;
        world.each([&](const Position& at, const Velocity& by, const Health& health) {
            all.add(at, by, health);
        });
        world.query<const Burning>().each(
            [&](const Burning& fire) { all.value += static_cast<unsigned>(fire.heat); });
        return all.value;
    }

    template <class... C>
    Id add(C... part) {
        const flecs::entity entity{world, ecs_new_w_table(world, table_of<C...>())};
        (entity.set(part), ...);
        return entity;
    }
    template <class C>
    void erase(Id id) {
        flecs::entity{world, id}.remove<C>();
    }

    template <class C>
    int table_column(const ecs_table_t* table) {
        return ecs_table_get_column_index(world, table, world.id<C>());
    }

    flecs::world world;
};

/// Loops over each table's columns, in place of `each`.
struct ByColumns : OnFlecs {
    auto system(auto function) {
        return with_parameters(function, [&]<class... C>() {
            return [function, query = world.query_builder<C...>().cached().build()] {
                for (ecs_iter_t table = ecs_query_iter(query.c_ptr()->world, query.c_ptr());
                     ecs_query_next(&table);) {
                    [&]<std::size_t... I>(std::index_sequence<I...>) {
                        [&, count = table.count](C*... column) {
                            for (int row = 0; row != count; ++row) function(column[row]...);
                        }(static_cast<C*>(ecs_field_w_size(&table, sizeof(C), I))...);
                    }(std::index_sequence_for<C...>{});
                }
            };
        });
    }
    auto mover() { return system(frame::move); }
    auto burner() { return system(frame::scorch); }
};

/// Burning is kept in a sparse set, and moves no entity.
struct Unfragmented : OnFlecs {
    Unfragmented() { world.component<Burning>().add(flecs::DontFragment); }
};

/// Every entity has a Burning, which a bit switches on and off.
struct Toggled : OnFlecs {
    Toggled() { world.component<Burning>().add(flecs::CanToggle); }

    void spawn(std::span<Id> ids) {
        OnFlecs::spawn(ids);
        OnFlecs::ignite(ids, 0);
        quench(ids);
    }
    void ignite(std::span<const Id> ids, std::int32_t heat) {
        const Id burning = world.id<Burning>();
        for (const Id id : ids) {
            *static_cast<Burning*>(ecs_get_mut_id(world, id, burning)) = {heat};
            ecs_enable_id(world, id, burning, true);
        }
    }
    void quench(std::span<const Id> ids) {
        const Id burning = world.id<Burning>();
        for (const Id id : ids) ecs_enable_id(world, id, burning, false);
    }
};

/// A `ref` remembers where one entity's component was. Making them is not timed.
struct ThroughRefs : OnFlecs {
    std::uint64_t sum(std::span<const Id> ids) {
        const Id position = world.id<Position>();
        if (refs.empty()) {
            for (const Id id : ids) refs.push_back(ecs_ref_init_id(world, id, position));
        }
        std::uint64_t total = 0;
        for (ecs_ref_t& ref : refs)
            total += bits_of_x(*static_cast<Position*>(ecs_ref_get_id(world, &ref, position)));
        return total;
    }

    std::vector<ecs_ref_t> refs;
};

template <class D>
void add_loops(std::vector<Contender>& to, std::string_view route) {
    to.insert(to.end(), {{"iterate", "flecs", &iterate_row<D>, route},
                         {"iterate_fragmented", "flecs", &iterate_fragmented_row<D>, route},
                         {"iterate_half_packed", "flecs", &iterate_half_row<D>, route},
                         {"frame", "flecs", &frame_row<D>, route},
                         {"mixed_frame", "flecs", &mixed_frame_row<D>, route}});
}

} // namespace

Entrant flecs_entrant() {
    Entrant entrant{FLECS_VERSION,
                    {{"spawn", "flecs", &spawn_row<OnFlecs>},
                     {"respawn", "flecs", &respawn_row<OnFlecs>},
                     {"spawn_bulk", "flecs", &spawn_bulk_row<OnFlecs>},
                     {"destroy", "flecs", &destroy_row<OnFlecs>},
                     {"iterate_half", "flecs", &iterate_half_row<Unfragmented>, "sparse"},
                     {"iterate_half", "flecs", &iterate_half_row<Toggled>, "toggle"},
                     {"get", "flecs", &get_row<OnFlecs>},
                     {"get_cached", "flecs", &get_row<ThroughRefs>},
                     {"toggle", "flecs", &toggle_row<Unfragmented>, "sparse"},
                     {"toggle", "flecs", &toggle_row<Toggled>, "toggle"},
                     {"toggle", "flecs", &toggle_row<OnFlecs>, "table"},
                     {"move", "flecs", &toggle_row<OnFlecs>},
                     {"arena", "flecs", &arena_on_flecs}}};
    add_loops<OnFlecs>(entrant.contenders, "each");
    add_loops<ByColumns>(entrant.contenders, "columns");
    return entrant;
}

} // namespace bench

#include "frames.hpp"
#include "rows.hpp"

#include <gaia.h>

#include <string>

// Gaia-ECS by its own fastest routes: copies of a first entity, writes that update no version, and
// cached queries that are walked a chunk at a time, with each column's place given.

namespace bench {

namespace {

namespace ecs = gaia::ecs;

struct OnGaia {
    using Id = ecs::Entity;

    template <class... C>
    Id add(C... part) {
        const Id id = world.add();
        {
            ecs::EntityBuilder builder = world.build(id);
            (builder.add<C>(), ...);
        }
        ((world.sset<C>(id) = part), ...);
        return id;
    }
    template <class C>
    void erase(Id id) {
        world.del<C>(id);
    }
    Id first() { return add(position_of(0), velocity_of(0), health_of(0)); }

    void spawn(std::span<Id> ids) {
        ids[0] = first();
        for (std::size_t i = 1; i != ids.size(); ++i) {
            ids[i] = world.copy(ids[0]);
            world.acc_mut(ids[i])
                .sset<Position>(position_of(i))
                .sset<Velocity>(velocity_of(i))
                .sset<Health>(health_of(i));
        }
    }
    void spawn_bulk(std::size_t count) {
        std::size_t i = 1;
        world.copy_n(first(), static_cast<std::uint32_t>(count - 1), [&](ecs::CopyIter& made) {
            auto positions = made.sview_mut<Position>();
            auto velocities = made.sview_mut<Velocity>();
            auto healths = made.sview_mut<Health>();
            for (std::uint32_t row = 0; row != made.size(); ++row, ++i) {
                positions[row] = position_of(i);
                velocities[row] = velocity_of(i);
                healths[row] = health_of(i);
            }
        });
    }
    /// Deleting is finished by `update`.
    void destroy(std::span<const Id> ids) {
        for (const Id id : ids) world.del(id);
        world.update();
    }
    void tag(std::span<const Id> ids) {
        for (std::size_t i = 0; i != ids.size(); ++i) {
            ecs::EntityBuilder builder = world.build(ids[i]);
            for_each_tag(i, [&]<class T>(T) { builder.add<T>(); });
        }
    }
    template <class T>
    bool has(Id id) {
        return world.has<T>(id);
    }
    void ignite(std::span<const Id> ids, std::int32_t heat) {
        const Id burning = world.add<Burning>().entity;
        for (const Id id : ids) world.add(id, burning, Burning{heat});
    }
    void quench(std::span<const Id> ids) {
        const Id burning = world.add<Burning>().entity;
        for (const Id id : ids) world.del(id, burning);
    }
    std::uint64_t sum(std::span<const Id> ids) {
        std::uint64_t total = 0;
        for (const Id id : ids) total += bits_of_x(world.get<Position>(id));
        return total;
    }

    template <class C>
    using Term = std::conditional_t<std::is_const_v<C>, std::remove_const_t<C>, C&>;

    template <class C>
    static C* column(ecs::Iter& chunk, std::uint32_t term) {
        if constexpr (std::is_const_v<C>) {
            return &chunk.view<std::remove_const_t<C>>(term)[0];
        } else {
            return &chunk.sview_mut<C>(term)[0];
        }
    }

    /// Gaia fills the holes that moved entities leave in its chunks a little at each `update`.
    auto system(auto function) {
        world.defrag_entities_per_tick(~0U);
        world.update();
        return with_parameters(function, [&]<class... C>() {
            ecs::Query query = world.query();
            (query.all<Term<C>>(), ...);
            return [function, query]() mutable {
                query.each([&](ecs::Iter& chunk) {
                    [&]<std::size_t... I>(std::index_sequence<I...>) {
                        [&, count = std::size_t{chunk.size()}](C*... cells) {
                            for (std::size_t row = 0; row != count; ++row) function(cells[row]...);
                        }(column<C>(chunk, I)...);
                    }(std::index_sequence_for<C...>{});
                });
            };
        });
    }
    auto mover() { return system(frame::move); }
    auto burner() { return system(frame::scorch); }

    std::uint64_t digest() {
        Digest all;
        world.query().all<Position>().all<Velocity>().all<Health>().each(
            [&](const Position& at, const Velocity& by, const Health& health) {
                all.add(at, by, health);
            });
        world.query().all<Burning>().each(
            [&](const Burning& fire) { all.value += static_cast<unsigned>(fire.heat); });
        return all.value;
    }

    ecs::World world;
};

} // namespace

Entrant gaia_entrant() {
    return {std::to_string(GAIA_VERSION_MAJOR) + "." + std::to_string(GAIA_VERSION_MINOR) + "." +
                std::to_string(GAIA_VERSION_PATCH),
            {{"spawn", "gaia", &spawn_row<OnGaia>},
             {"respawn", "gaia", &respawn_row<OnGaia>},
             {"spawn_bulk", "gaia", &spawn_bulk_row<OnGaia>},
             {"destroy", "gaia", &destroy_row<OnGaia>},
             {"iterate", "gaia", &iterate_row<OnGaia>},
             {"iterate_fragmented", "gaia", &iterate_fragmented_row<OnGaia>},
             {"iterate_half_packed", "gaia", &iterate_half_row<OnGaia>},
             {"get", "gaia", &get_row<OnGaia>},
             {"toggle", "gaia", &toggle_row<OnGaia>},
             {"move", "gaia", &toggle_row<OnGaia>},
             {"frame", "gaia", &frame_row<OnGaia>},
             {"mixed_frame", "gaia", &mixed_frame_row<OnGaia>}}};
}

} // namespace bench

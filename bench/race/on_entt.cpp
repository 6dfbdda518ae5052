#include "frames.hpp"
#include "rows.hpp"

#include <entt/config/version.h>
#include <entt/entity/registry.hpp>

// EnTT by its own fastest routes: owning groups for iteration, storages that are looked up once,
// and ranges for bulk work. Only the rows that iterate have a group, because one slows every
// structural change.

namespace bench {

namespace {

/// Lets `insert` take values as they are made.
template <class C, C (*Make)(std::size_t)>
struct Maker {
    using value_type = C;
    using difference_type = std::ptrdiff_t;
    std::size_t i = 0;

    C operator*() const { return Make(i); }
    Maker& operator++() { return ++i, *this; }
    Maker operator++(int) { return {i++}; }
    bool operator==(const Maker&) const = default;
};

struct OnEntt {
    using Id = entt::entity;

    void spawn(std::span<Id> ids) {
        auto& positions = registry.storage<Position>();
        auto& velocities = registry.storage<Velocity>();
        auto& healths = registry.storage<Health>();
        for (std::size_t i = 0; i != ids.size(); ++i) {
            const Id id = ids[i] = registry.create();
            positions.emplace(id, position_of(i));
            velocities.emplace(id, velocity_of(i));
            healths.emplace(id, health_of(i));
        }
    }
    void spawn_bulk(std::size_t count) {
        auto& ids = registry.storage<Id>();
        const auto insert = [&]<class M>(M maker) {
            auto& storage = registry.storage<typename M::value_type>();
            storage.reserve(count);
            storage.insert(ids.data(), ids.data() + count, maker);
        };
        ids.reserve(count);
        for (std::size_t i = 0; i != count; ++i) ids.generate();
        insert(Maker<Position, position_of>{});
        insert(Maker<Velocity, velocity_of>{});
        insert(Maker<Health, health_of>{});
    }
    void destroy(std::span<const Id> ids) {
        for (const Id id : ids) registry.destroy(id);
    }
    void tag(std::span<const Id> ids) {
        for (std::size_t i = 0; i != ids.size(); ++i)
            for_each_tag(i, [&]<class T>(T) { registry.emplace<T>(ids[i]); });
    }
    template <class T>
    bool has(Id id) {
        return registry.all_of<T>(id);
    }
    void ignite(std::span<const Id> ids, std::int32_t heat) {
        auto& fires = registry.storage<Burning>();
        for (const Id id : ids) fires.emplace(id, heat);
    }
    void quench(std::span<const Id> ids) {
        auto& fires = registry.storage<Burning>();
        for (const Id id : ids) fires.erase(id);
    }
    std::uint64_t sum(std::span<const Id> ids) {
        std::uint64_t total = 0;
        for (const Id id : ids) total += bits_of_x(registry.get<Position>(id));
        return total;
    }
    auto mover() {
        return [group = registry.group<Position, Velocity>()] { group.each(frame::move); };
    }
    auto burner() {
        return [group = registry.group<Health, Burning>()] { group.each(frame::scorch); };
    }
    [[nodiscard]] std::uint64_t digest() const {
        Digest all;
        registry.view<Position, Velocity, Health>().each(
            [&](const Position& at, const Velocity& by, Health health) {
                all.add(at, by, health);
            });
        registry.view<Burning>().each(
            [&](Burning fire) { all.value += static_cast<unsigned>(fire.heat); });
        return all.value;
    }

    template <class... C>
    Id add(C... part) {
        const Id id = registry.create();
        (registry.emplace<C>(id, part), ...);
        return id;
    }
    template <class C>
    void erase(Id id) {
        registry.erase<C>(id);
    }

    entt::registry registry;
};

struct ThroughView : OnEntt {
    auto burner() {
        return [view = registry.view<Health, Burning>()] { view.each(frame::scorch); };
    }
};

struct ThroughStorage : OnEntt {
    std::uint64_t sum(std::span<const Id> ids) {
        const auto& positions = registry.storage<Position>();
        std::uint64_t total = 0;
        for (const Id id : ids) total += bits_of_x(positions.get(id));
        return total;
    }
};

/// A component has one owner at most, so one group owns `Owned`, which every entity has, and lines
/// their storages up. A system of those walks just its own, as a group of them would.
template <class... Owned>
struct Grouped : OnEntt {
    template <class C>
    static constexpr bool owns = (std::is_same_v<std::remove_const_t<C>, Owned> || ...);

    auto system(auto function) {
        return with_parameters(function, [&]<class... C>() {
            if constexpr ((owns<C> && ...)) {
                return [function, all = registry.group<Owned...>(),
                        ... storage = &registry.storage<std::remove_const_t<C>>()] {
                    [&](auto... next) {
                        for (std::size_t left = all.size(); left != 0; --left) function(*next++...);
                    }(storage->begin()...);
                };
            } else {
                return [function, rows = rows_of<std::remove_const_t<C>...>()] {
                    rows.each(function);
                };
            }
        });
    }

    /// The mixed frame's other systems.
    template <class... C>
    auto rows_of() {
        using mixed::Heading, mixed::Mind, mixed::Place;
        using Types = entt::type_list<C...>;
        if constexpr (std::is_same_v<Types, entt::type_list<Place, Heading>>) {
            return registry.group<Place, Heading>();
        } else if constexpr (std::is_same_v<Types, entt::type_list<Place, Heading, Mind>>) {
            return MindFirst{registry.group<Mind>(entt::get<Place, Heading>)};
        } else {
            return registry.view<C...>();
        }
    }

    /// A group gives what it owns first.
    template <class Group>
    struct MindFirst {
        explicit MindFirst(Group given) : group(given) {}
        void each(auto function) const {
            group.each([&](auto& mind, auto& at, auto& heading) { function(at, heading, mind); });
        }
        Group group;
    };
};

using ForFrame = Grouped<Position, Velocity, frame::Acceleration, Health, Burning, frame::Lifetime>;
using ForMixedFrame = Grouped<mixed::Role, mixed::Life, mixed::Harm, mixed::Glyph>;

} // namespace

Entrant entt_entrant() {
    return {ENTT_VERSION,
            {{"spawn", "entt", &spawn_row<OnEntt>},
             {"respawn", "entt", &respawn_row<OnEntt>},
             {"spawn_bulk", "entt", &spawn_bulk_row<OnEntt>},
             {"destroy", "entt", &destroy_row<OnEntt>},
             {"iterate", "entt", &iterate_row<OnEntt>},
             {"iterate_fragmented", "entt", &iterate_fragmented_row<OnEntt>},
             {"iterate_half", "entt", &iterate_half_row<ThroughView>},
             {"iterate_half_packed", "entt", &iterate_half_row<OnEntt>},
             {"get", "entt", &get_row<OnEntt>},
             {"get_cached", "entt", &get_row<ThroughStorage>},
             {"toggle", "entt", &toggle_row<OnEntt>},
             {"move", "entt", &toggle_row<OnEntt>},
             {"frame", "entt", &frame_row<ForFrame>},
             {"mixed_frame", "entt", &mixed_frame_row<ForMixedFrame>},
             {"arena", "entt", &arena_on_entt}}};
}

} // namespace bench

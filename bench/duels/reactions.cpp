// Queued events, and finding the few entities that have changed.

#include "../contenders.hpp"

#include <ontic/ontic.hpp>

#include <entt/signal/dispatcher.hpp>

namespace bench {

namespace {

struct Hit {
    std::uint32_t target;
    std::int32_t points;
};
struct Cure {
    std::uint32_t target;
    std::int32_t points;
};

struct Tally {
    void hit(const Hit& event) {
        total += event.target * 3ULL + static_cast<unsigned>(event.points);
    }
    void cure(const Cure& event) { total += event.target; }

    std::uint64_t total = 0;
};

/// 100 frames of 1,000 events; if `Mixed`, every fourth is of another type.
template <bool Mixed>
double time_frames(auto send, auto deliver) {
    return time_passes([&] {
        for (std::uint32_t i = 1; i <= entities; ++i) {
            Mixed&& i % 4 == 0 ? send(Cure{i, 1}) : send(Hit{i, 2});
            if (i % 1000 == 0) deliver();
        }
    });
}

template <bool Mixed>
Round through_bus(std::size_t /*count*/) {
    Tally tally;
    ontic::EventBus bus;
    bus.subscribe([&](const Hit& event) { tally.hit(event); }).detach();
    bus.subscribe([&](const Cure& event) { tally.cure(event); }).detach();
    const double seconds =
        time_frames<Mixed>([&](auto event) { bus.send(event); }, [&] { bus.dispatch(); });
    return {seconds, tally.total};
}

template <bool Mixed>
Round through_dispatcher(std::size_t /*count*/) {
    Tally tally;
    entt::dispatcher dispatcher;
    dispatcher.sink<Hit>().connect<&Tally::hit>(tally);
    dispatcher.sink<Cure>().connect<&Tally::cure>(tally);
    const double seconds = time_frames<Mixed>([&](auto event) { dispatcher.enqueue(event); },
                                              [&] { dispatcher.update(); });
    return {seconds, tally.total};
}

struct Marker {
    Position position;
    bool dirty; ///< What a scan looks at.
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Marked {
    Marker marker;
};

template <bool Filtered>
Round find_changes(std::size_t /*count*/) {
    constexpr std::size_t count = 1'000'000;
    ontic::World world;
    std::vector<ontic::Entity> ids(count);
    ontic::spawn_n(world, ids, [](std::size_t) { return Marked{}; }).value();
    world.clear_changes();
    for (std::size_t i = 0; i != 100; ++i)
        world.set(ids[shuffled(entities)[i] * (count / entities)], Marker{position_of(i), true});

    std::uint64_t total = 0;
    const auto note = [&](const Marker& marker) {
        total += static_cast<std::uint64_t>(marker.position.x);
    };
    const double seconds = time_passes([&] {
        if constexpr (Filtered) {
            ontic::each(world, [&](const Marker& marker, ontic::Changed<Marker>) { note(marker); });
        } else {
            ontic::each(world, [&](const Marker& marker) {
                if (marker.dirty) note(marker);
            });
        }
    });
    return {seconds * entities / count, total};
}

} // namespace

std::vector<Contender> reaction_contenders() {
    return {{"events", "ontic", &through_bus<false>},
            {"events", "entt", &through_dispatcher<false>},
            {"events_mixed", "ontic", &through_bus<true>},
            {"events_mixed", "entt", &through_dispatcher<true>},
            {"changed", "ontic", &find_changes<true>},
            {"changed", "scan", &find_changes<false>}};
}

} // namespace bench

#include "frames.hpp"
#include "rows.hpp"

// bevy_ecs, natively: each call is one loop of ../rust/src/race.rs or frames.rs.

extern "C" {
struct BevyRace;
struct BevyFrame;

BevyRace* race_create(bool sparse);
void race_free(BevyRace* race);
void race_spawn(BevyRace* race, std::uint64_t* ids, std::size_t count);
void race_spawn_bulk(BevyRace* race, std::size_t count);
void race_destroy(BevyRace* race, const std::uint64_t* ids, std::size_t count);
void race_tag(BevyRace* race, const std::uint64_t* ids, std::size_t count);
bool race_has_tag(BevyRace* race, const std::uint64_t* id, unsigned number);
void race_ignite(BevyRace* race, const std::uint64_t* ids, std::size_t count, std::int32_t heat);
void race_quench(BevyRace* race, const std::uint64_t* ids, std::size_t count);
std::uint64_t race_sum(BevyRace* race, const std::uint64_t* ids, std::size_t count, bool by_query);
void race_move(BevyRace* race);
void race_burn(BevyRace* race);
std::uint64_t race_digest(BevyRace* race);

BevyFrame* frame_create(std::size_t count, bool mixed);
void frame_run(BevyFrame* frame);
std::uint64_t frame_finish(BevyFrame* frame);
}

namespace bench {

namespace {

template <bool Sparse = false, bool ByQuery = false>
struct OnBevy {
    using Id = std::uint64_t;

    OnBevy() = default;
    OnBevy(const OnBevy&) = delete;
    OnBevy& operator=(const OnBevy&) = delete;
    ~OnBevy() { race_free(race); }

    void spawn(std::span<Id> ids) { race_spawn(race, ids.data(), ids.size()); }
    void spawn_bulk(std::size_t count) { race_spawn_bulk(race, count); }
    void destroy(std::span<const Id> ids) { race_destroy(race, ids.data(), ids.size()); }
    void tag(std::span<const Id> ids) { race_tag(race, ids.data(), ids.size()); }
    template <class T>
    bool has(Id id) {
        return race_has_tag(race, &id, T::number);
    }
    void ignite(std::span<const Id> ids, std::int32_t heat) {
        race_ignite(race, ids.data(), ids.size(), heat);
    }
    void quench(std::span<const Id> ids) { race_quench(race, ids.data(), ids.size()); }
    std::uint64_t sum(std::span<const Id> ids) {
        return race_sum(race, ids.data(), ids.size(), ByQuery);
    }
    auto mover() {
        return [this] { race_move(race); };
    }
    auto burner() {
        return [this] { race_burn(race); };
    }
    std::uint64_t digest() { return race_digest(race); }

    BevyRace* race = race_create(Sparse);
};

using InTables = OnBevy<>;
using InSparseSet = OnBevy<true>;
using ByQuery = OnBevy<false, true>;

template <bool Mixed>
Round frame_on_bevy(std::size_t count) {
    BevyFrame* frame = frame_create(count, Mixed);
    return {time_passes([&] { frame_run(frame); }, passes_for(count)), frame_finish(frame)};
}

} // namespace

Entrant bevy_entrant() {
    return {BENCH_BEVY_VERSION,
            {{"spawn", "bevy", &spawn_row<InTables>},
             {"respawn", "bevy", &respawn_row<InTables>},
             {"spawn_bulk", "bevy", &spawn_bulk_row<InTables>},
             {"destroy", "bevy", &destroy_row<InTables>},
             {"iterate", "bevy", &iterate_row<InTables>},
             {"iterate_fragmented", "bevy", &iterate_fragmented_row<InTables>},
             {"iterate_half", "bevy", &iterate_half_row<InSparseSet>},
             {"iterate_half_packed", "bevy", &iterate_half_row<InTables>},
             {"get", "bevy", &get_row<InTables>},
             {"get_cached", "bevy", &get_row<ByQuery>},
             {"toggle", "bevy", &toggle_row<InSparseSet>, "sparse"},
             {"toggle", "bevy", &toggle_row<InTables>, "table"},
             {"move", "bevy", &toggle_row<InTables>},
             {"frame", "bevy", &frame_on_bevy<false>},
             {"mixed_frame", "bevy", &frame_on_bevy<true>}}};
}

} // namespace bench

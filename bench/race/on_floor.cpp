#include "frames.hpp"
#include "rows.hpp"

#include <numeric>
#include <tuple>

// The floor: bare arrays behind generation-checked records, written for these types alone.

namespace bench {

namespace {

struct Id {
    std::uint32_t slot;
    std::uint32_t generation;
};

struct Record {
    std::uint32_t generation;
    std::uint32_t row : 31;
    std::uint32_t table : 1;
};

Record record_of(std::uint32_t row) { return {0, row & 0x7fffffffU, 0}; }

struct Table {
    std::vector<std::uint32_t> slots;
    std::vector<Position> positions;
    std::vector<Velocity> velocities;
    std::vector<Health> healths;

    void push(std::uint32_t slot, Position at, Velocity by, Health health) {
        slots.push_back(slot);
        positions.push_back(at);
        velocities.push_back(by);
        healths.push_back(health);
    }
};

template <class T>
void swap_remove(std::vector<T>& column, std::uint32_t row) {
    column[row] = column.back();
    column.pop_back();
}

struct Arrays {
    std::vector<Record> records;
    std::vector<std::uint32_t> free_slots;
    Table tables[2];              ///< The second is for entities that have moved to be Burning.
    std::vector<Burning> burning; ///< A column of the second table, or with `present` of the first.
    std::vector<std::uint64_t> present;

    Record* find(Id id) {
        const bool alive = id.slot < records.size() && records[id.slot].generation == id.generation;
        return alive ? &records[id.slot] : nullptr;
    }

    void place(std::uint32_t slot, unsigned table, std::size_t row) {
        records[slot] = {records[slot].generation, static_cast<std::uint32_t>(row) & 0x7fffffffU,
                         table & 1U};
    }

    Id spawn(std::size_t i) {
        auto slot = static_cast<std::uint32_t>(records.size());
        if (free_slots.empty()) {
            records.push_back({});
        } else {
            slot = free_slots.back();
            free_slots.pop_back();
        }
        place(slot, 0, tables[0].slots.size());
        tables[0].push(slot, position_of(i), velocity_of(i), health_of(i));
        return {slot, records[slot].generation};
    }

    void remove_row(unsigned table, std::uint32_t row) {
        Table& from = tables[table];
        place(from.slots.back(), table, row);
        swap_remove(from.slots, row);
        swap_remove(from.positions, row);
        swap_remove(from.velocities, row);
        swap_remove(from.healths, row);
    }

    void destroy(Id id) {
        Record* record = find(id);
        if (record == nullptr) return;
        remove_row(0, record->row);
        ++record->generation;
        free_slots.push_back(id.slot);
        if (free_slots.size() == records.size())
            std::iota(free_slots.rbegin(), free_slots.rend(), 0U);
    }

    template <unsigned To>
    void move(Id id, Burning value) {
        const Record* record = find(id);
        if (record == nullptr || record->table == To) return;
        const std::uint32_t row = record->row;
        const Table& from = tables[1 - To];
        tables[To].push(id.slot, from.positions[row], from.velocities[row], from.healths[row]);
        To == 1 ? burning.push_back(value) : swap_remove(burning, row);
        remove_row(1 - To, row);
        place(id.slot, To, tables[To].slots.size() - 1);
    }

    void add_optional_column() {
        burning.resize(records.size());
        present.resize(records.size() / 64 + 1);
    }

    template <bool On>
    void mark(Id id, Burning value) {
        const Record* record = find(id);
        if (record == nullptr) return;
        const std::uint64_t bit = std::uint64_t{1} << (record->row % 64U);
        if (On) burning[record->row] = value;
        present[record->row / 64U] =
            On ? present[record->row / 64U] | bit : present[record->row / 64U] & ~bit;
    }

    [[nodiscard]] std::uint64_t digest() const {
        Digest all;
        for (const Table& table : tables) {
            for (std::size_t row = 0; row != table.slots.size(); ++row) {
                all.add(table.positions[row], table.velocities[row], table.healths[row]);
            }
        }
        for (std::size_t row = 0; row != burning.size(); ++row) {
            if (present.empty() || (present[row / 64] >> (row % 64)) % 2 != 0) {
                all.value += static_cast<unsigned>(burning[row].heat);
            }
        }
        return all.value;
    }
};

/// `Moves` says whether Burning takes an entity to the second table.
template <bool Moves>
struct OnArrays {
    using Id = bench::Id;

    void spawn(std::span<Id> ids) {
        for (std::size_t i = 0; i != ids.size(); ++i) ids[i] = arrays.spawn(i);
    }
    void spawn_bulk(std::size_t count) {
        Table& table = arrays.tables[0];
        const auto fill = [count](auto& column, auto make) {
            column.reserve(count);
            for (std::uint32_t i = 0; i != count; ++i) column.push_back(make(i));
        };
        fill(arrays.records, record_of);
        fill(table.slots, [](std::uint32_t i) { return i; });
        fill(table.positions, [](std::uint32_t i) { return position_of(i); });
        fill(table.velocities, [](std::uint32_t i) { return velocity_of(i); });
        fill(table.healths, [](std::uint32_t i) { return health_of(i); });
    }
    void destroy(std::span<const Id> ids) {
        arrays.free_slots.reserve(ids.size());
        for (const Id id : ids) arrays.destroy(id);
    }
    void ignite(std::span<const Id> ids, std::int32_t heat) {
        if (!Moves) arrays.add_optional_column();
        for (const Id id : ids) Moves ? arrays.move<1>(id, {heat}) : arrays.mark<true>(id, {heat});
    }
    void quench(std::span<const Id> ids) {
        for (const Id id : ids) Moves ? arrays.move<0>(id, {}) : arrays.mark<false>(id, {});
    }
    std::uint64_t sum(std::span<const Id> ids) {
        std::uint64_t total = 0;
        for (const Id id : ids) {
            if (const Record* record = arrays.find(id))
                total += bits_of_x(arrays.tables[0].positions[record->row]);
        }
        return total;
    }
    auto mover() {
        return [&table = arrays.tables[0]] {
            Position* positions = table.positions.data();
            const Velocity* velocities = table.velocities.data();
            for (std::size_t row = 0, end = table.slots.size(); row != end; ++row)
                advance(positions[row], velocities[row]);
        };
    }
    auto burner() {
        return [this] {
            Health* healths = arrays.tables[Moves ? 1 : 0].healths.data();
            const Burning* fires = arrays.burning.data();
            for (std::size_t row = 0, end = Moves ? arrays.burning.size() : 0; row != end; ++row)
                burn(healths[row], fires[row]);
            for (std::size_t word = 0; word != arrays.present.size(); ++word) {
                for (std::uint64_t bits = arrays.present[word]; bits != 0; bits &= bits - 1) {
                    const auto row = word * 64 + static_cast<unsigned>(std::countr_zero(bits));
                    burn(healths[row], fires[row]);
                }
            }
        };
    }
    [[nodiscard]] std::uint64_t digest() const { return arrays.digest(); }

    Arrays arrays;
};

/// The frame's six components, as one array each.
struct Columns {
    template <class... C>
    void add(C... part) {
        (std::get<std::vector<C>>(columns).push_back(part), ...);
    }
    template <class... C>
    void run(auto function) {
        [&, count = std::get<0>(columns).size()](C*... cells) {
            for (std::size_t i = 0; i != count; ++i) function(cells[i]...);
        }(std::get<std::vector<std::remove_const_t<C>>>(columns).data()...);
    }

    std::tuple<std::vector<Position>, std::vector<Velocity>, std::vector<frame::Acceleration>,
               std::vector<Health>, std::vector<Burning>, std::vector<frame::Lifetime>>
        columns;
};

constexpr std::size_t strip = 512;

template <class... C>
[[gnu::always_inline]] inline void on_strip(auto function, std::size_t rows,
                                            C* __restrict... cells) {
    for (std::size_t i = 0; i != rows; ++i) function(cells[i]...);
}

/// All seven systems over one strip of rows before the next, with AVX2 where there is any.
#if defined(__x86_64__) && defined(__linux__)
[[gnu::target_clones("avx2", "default")]]
#endif
#ifndef __clang__ // which allows only one of the two
[[gnu::flatten]]
#endif
void run_in_strips(Columns& all) {
    const std::size_t count = std::get<0>(all.columns).size();
    for (std::size_t first = 0; first < count; first += strip) {
        const auto run = [&](auto function) {
            with_parameters(function, [&]<class... C>() {
                on_strip<C...>(function, std::min(strip, count - first),
                               std::get<std::vector<std::remove_const_t<C>>>(all.columns).data() +
                                   first...);
            });
        };
        frame::with_systems([&](auto... system) { (run(system), ...); });
    }
}

Round frame_on_arrays(std::size_t count) {
    Columns all;
    for (std::size_t i = 0; i != count; ++i)
        frame::with_components(i, [&](auto... part) { all.add(part...); });
    const double seconds = time_passes([&] { run_in_strips(all); }, passes_for(count));
    Digest digest;
    all.run<const Position, const Velocity, const Health, const Burning, const frame::Lifetime>(
        frame::digester(digest));
    return {seconds, digest.value};
}

using WithBits = OnArrays<false>;
using WithTables = OnArrays<true>;

} // namespace

Entrant floor_entrant() {
    return {"",
            {{"spawn", "floor", &spawn_row<WithBits>},
             {"respawn", "floor", &respawn_row<WithBits>},
             {"spawn_bulk", "floor", &spawn_bulk_row<WithBits>},
             {"destroy", "floor", &destroy_row<WithBits>},
             {"iterate", "floor", &iterate_row<WithBits>},
             {"iterate_fragmented", "floor", &iterate_row<WithBits>},
             {"iterate_half", "floor", &iterate_half_row<WithBits>},
             {"iterate_half_packed", "floor", &iterate_half_row<WithTables>},
             {"get", "floor", &get_row<WithBits>},
             {"get_cached", "floor", &get_row<WithBits>},
             {"toggle", "floor", &toggle_row<WithBits>},
             {"move", "floor", &toggle_row<WithTables>},
             {"frame", "floor", &frame_on_arrays}}};
}

} // namespace bench

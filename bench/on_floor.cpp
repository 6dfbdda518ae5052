#include "workload.hpp"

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
    }

    template <unsigned To>
    void move(Id id) {
        const Record* record = find(id);
        if (record == nullptr || record->table == To) return;
        const std::uint32_t row = record->row;
        const Table& from = tables[1 - To];
        tables[To].push(id.slot, from.positions[row], from.velocities[row], from.healths[row]);
        To == 1 ? burning.push_back({3}) : swap_remove(burning, row);
        remove_row(1 - To, row);
        place(id.slot, To, tables[To].slots.size() - 1);
    }

    void add_optional_column() {
        burning.resize(entities);
        present.resize(entities / 64 + 1);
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

void spawn_all(Arrays& arrays, std::vector<Id>& ids) {
    for (std::size_t i = 0; i != entities; ++i) ids[i] = arrays.spawn(i);
}

std::vector<Id> populate(Arrays& arrays) {
    std::vector<Id> ids(entities);
    spawn_all(arrays, ids);
    return ids;
}

Round spawn() {
    Arrays arrays;
    std::vector<Id> ids(entities);
    return {time_once([&] { spawn_all(arrays, ids); }), arrays.digest()};
}

Round respawn() {
    Arrays arrays;
    std::vector<Id> ids = in_random_order(populate(arrays));
    for (const Id id : ids) arrays.destroy(id);
    return {time_once([&] { spawn_all(arrays, ids); }), arrays.digest()};
}

Round spawn_bulk() {
    Arrays arrays;
    const auto work = [&] {
        Table& table = arrays.tables[0];
        const auto fill = [](auto& column, auto make) {
            column.reserve(entities);
            for (std::uint32_t i = 0; i != entities; ++i) column.push_back(make(i));
        };
        fill(arrays.records, [](std::uint32_t i) { return Record{0, i & 0x7fffffffU, 0}; });
        fill(table.slots, [](std::uint32_t i) { return i; });
        fill(table.positions, [](std::uint32_t i) { return position_of(i); });
        fill(table.velocities, [](std::uint32_t i) { return velocity_of(i); });
        fill(table.healths, [](std::uint32_t i) { return health_of(i); });
    };
    return {time_once(work), arrays.digest()};
}

Round destroy() {
    Arrays arrays;
    const std::vector<Id> ids = in_random_order(populate(arrays));
    arrays.free_slots.reserve(entities);
    const auto work = [&] {
        for (const Id id : ids) arrays.destroy(id);
    };
    return {time_once(work), arrays.digest() + arrays.tables[0].slots.size()};
}

Round iterate() {
    Arrays arrays;
    populate(arrays);
    const auto work = [&table = arrays.tables[0]] {
        Position* positions = table.positions.data();
        const Velocity* velocities = table.velocities.data();
        for (std::size_t row = 0, end = table.slots.size(); row != end; ++row) {
            advance(positions[row], velocities[row]);
        }
    };
    return {time_passes(work), arrays.digest()};
}

Round iterate_half() {
    Arrays arrays;
    const std::vector<Id> ids = populate(arrays);
    arrays.add_optional_column();
    for (std::size_t i = 0; i != entities; ++i) {
        if (in_half(i)) arrays.mark<true>(ids[i], {2});
    }
    const auto work = [&] {
        Health* healths = arrays.tables[0].healths.data();
        const Burning* burning = arrays.burning.data();
        for (std::size_t word = 0; word != arrays.present.size(); ++word) {
            for (std::uint64_t bits = arrays.present[word]; bits != 0; bits &= bits - 1) {
                const std::size_t row = word * 64 + static_cast<unsigned>(std::countr_zero(bits));
                healths[row].points -= burning[row].heat;
            }
        }
    };
    return {time_passes(work), arrays.digest()};
}

Round get() {
    Arrays arrays;
    const std::vector<Id> ids = in_random_order(populate(arrays));
    std::uint64_t total = 0;
    const auto work = [&] {
        std::uint64_t sum = 0;
        for (const Id id : ids) {
            if (const Record* record = arrays.find(id)) {
                sum += std::bit_cast<std::uint32_t>(arrays.tables[0].positions[record->row].x);
            }
        }
        total += sum;
    };
    return {time_passes(work), total};
}

template <bool Moves>
Round toggle() {
    Arrays arrays;
    const std::vector<Id> ids = in_random_order(populate(arrays));
    if (!Moves) arrays.add_optional_column();
    const auto set = [&] {
        for (const Id id : ids) Moves ? arrays.move<1>(id) : arrays.mark<true>(id, {3});
    };
    const auto erase = [&] {
        for (const Id id : ids) Moves ? arrays.move<0>(id) : arrays.mark<false>(id, {});
    };
    set();
    const std::uint64_t burning = arrays.digest();
    erase();
    return {time_once([&] { set(), erase(); }), burning + arrays.digest()};
}

} // namespace

std::vector<Contender> floor_contenders() {
    return {{"spawn", "floor", &spawn},
            {"respawn", "floor", &respawn},
            {"spawn_bulk", "floor", &spawn_bulk},
            {"destroy", "floor", &destroy},
            {"iterate", "floor", &iterate},
            {"iterate_fragmented", "floor", &iterate},
            {"iterate_half", "floor", &iterate_half},
            {"get", "floor", &get},
            {"toggle", "floor", &toggle<false>},
            {"move", "floor", &toggle<true>}};
}

} // namespace bench

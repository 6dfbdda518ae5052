// Iterating a Table, and parallel vectors.

#include "counted.hpp"
#include "vectors.hpp"

namespace bench {

namespace {

struct State {
    explicit State(std::string_view /*work*/) {
        table.insert_n(entities, row_of).value();
        for (std::size_t i = 0; i != entities; ++i) vectors.push(row_of(i));
    }
    [[nodiscard]] std::uint64_t hash(bool by_ontic) const {
        return by_ontic ? digest(table) : digest(vectors);
    }

    ontic::Table<Row> table;
    Vectors vectors;
};

void by_each(State& state) {
    ontic::each<"position", "const velocity">(
        state.table, [](Position& at, const Velocity& by) { advance(at, by); });
}

void by_query(State& state) {
    for (auto [at, by] : ontic::query<"position", "const velocity">(state.table)) advance(at, by);
}

void by_block(State& state) {
    ontic::each_block<"position", "const velocity">(
        state.table, [](std::span<Position> at, std::span<const Velocity> by) {
            for (std::size_t i = 0; i != at.size(); ++i) advance(at[i], by[i]);
        });
}

void by_hand(State& state) {
    Vectors& vectors = state.vectors;
    for (std::size_t i = 0, end = vectors.positions.size(); i != end; ++i)
        advance(vectors.positions[i], vectors.velocities[i]);
}

void burn_by_each(State& state) {
    ontic::each<"health.points", "const burning?.heat">(
        state.table, [](int& points, int heat) { points -= heat; });
}

void burn_by_hand(State& state) {
    Vectors& vectors = state.vectors;
    for (std::size_t i = 0, end = vectors.fires.size(); i != end; ++i) {
        if (vectors.fires[i]) vectors.healths[i].points -= vectors.fires[i]->heat;
    }
}

constexpr Counted<State> works[] = {{"each", &by_each, &by_hand},
                                    {"query", &by_query, &by_hand},
                                    {"each_block", &by_block, &by_hand},
                                    {"each_optional", &burn_by_each, &burn_by_hand}};

} // namespace

} // namespace bench

int main(int count, char** arguments) {
    return bench::run_counted<bench::State>(bench::works, count, arguments);
}

#pragma once

#include "workload.hpp"

#include <ontic/ontic.hpp>

#include <optional>
#include <vector>

// A table, and the parallel vectors that one would write in its place. Those have no ids.

namespace bench {

struct Row {
    Position position;
    Velocity velocity;
    Health health;
    std::optional<Burning> burning;
};

inline Row row_of(std::size_t i) {
    return {position_of(i), velocity_of(i), health_of(i),
            i % 3 == 0 ? std::optional{Burning{2}} : std::nullopt};
}

struct Vectors {
    std::vector<Position> positions;
    std::vector<Velocity> velocities;
    std::vector<Health> healths;
    std::vector<std::optional<Burning>> fires;

    void push(const Row& row) {
        positions.push_back(row.position);
        velocities.push_back(row.velocity);
        healths.push_back(row.health);
        fires.push_back(row.burning);
    }
    void reserve(std::size_t count) {
        positions.reserve(count);
        velocities.reserve(count);
        healths.reserve(count);
        fires.reserve(count);
    }
};

inline std::uint64_t digest(const Vectors& vectors) {
    Digest all;
    for (std::size_t i = 0; i != vectors.positions.size(); ++i) {
        all.add(vectors.positions[i], vectors.velocities[i], vectors.healths[i]);
        all.value += vectors.fires[i] ? 1U : 0U;
    }
    return all.value;
}

inline std::uint64_t digest(const ontic::Table<Row>& table) {
    Vectors copy;
    for (const auto row : table) copy.push(row);
    return digest(copy);
}

} // namespace bench

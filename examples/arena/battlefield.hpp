#pragma once

#include "units.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace arena {

/// 64 random bits from two numbers (SplitMix64). The standard distributions are no use here: they
/// differ between standard libraries.
constexpr std::uint64_t dice(std::uint64_t seed, std::uint64_t roll) {
    std::uint64_t x = seed + (roll + 1) * 0x9e3779b97f4a7c15ULL;
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31U);
}

/// The square battlefield, as a grid. Each frame every cell elects one unit of each team, by lot,
/// for others in that cell to aim at.
class Battlefield {
public:
    explicit Battlefield(std::size_t units) {
        while (columns_ * columns_ * units_a_cell < units) ++columns_;
        cells_.resize(columns_ * columns_);
    }

    [[nodiscard]] float width() const { return static_cast<float>(columns_) * cell_width; }

    void clear() { std::ranges::fill(cells_, Cell{}); }

    /// The lowest lot wins, so no two may be equal.
    void nominate(Position at, std::uint8_t team, ontic::Entity entity, std::uint64_t lot) {
        Candidate& best = cells_[cell_of(at)][team];
        if (!best.entity || lot < best.lot) best = {entity, lot};
    }

    /// Null if that team has nobody there.
    [[nodiscard]] ontic::Entity elected(Position at, std::uint8_t team) const {
        return cells_[cell_of(at)][team].entity;
    }

private:
    struct Candidate {
        ontic::Entity entity;
        std::uint64_t lot = 0;
    };
    using Cell = std::array<Candidate, 2>;

    static constexpr float cell_width = 8;
    static constexpr std::size_t units_a_cell = 8;

    [[nodiscard]] std::size_t cell_of(Position at) const {
        const auto along = [&](float distance) {
            return std::min(static_cast<std::size_t>(distance / cell_width), columns_ - 1);
        };
        return along(at.y) * columns_ + along(at.x);
    }

    std::size_t columns_ = 1;
    std::vector<Cell> cells_;
};

} // namespace arena

#pragma once

#include <cmath>

namespace shooter {

/// In pixels, with y pointing down.
struct Vec {
    float x = 0, y = 0;
};

inline constexpr float full_turn = 6.2831853F;

constexpr Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec operator*(Vec v, float scale) { return {v.x * scale, v.y * scale}; }
constexpr float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline float length(Vec v) { return std::sqrt(dot(v, v)); }
inline Vec unit(Vec v) { return std::isnormal(length(v)) ? v * (1 / length(v)) : Vec{}; }
inline Vec towards(float angle) { return {std::cos(angle), std::sin(angle)}; }
inline float angle_of(Vec v) { return std::atan2(v.y, v.x); }

} // namespace shooter

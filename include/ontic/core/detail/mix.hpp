#pragma once

#include <cstdint>
#include <string_view>

// Hash primitives that give the same numbers on every platform. `ontic::hash` is built on them, so
// changing one changes every hash that a user has recorded.

namespace ontic::detail {

/// The SplitMix64 finaliser: a bijection in which every input bit reaches every output bit.
constexpr std::uint64_t mix(std::uint64_t x) noexcept {
    x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
    return x ^ (x >> 31U);
}

/// Appends `value` to a running hash. Order matters.
constexpr std::uint64_t combine(std::uint64_t seed, std::uint64_t value) noexcept {
    return mix(seed * 0x9e3779b97f4a7c15ULL + value + 1);
}

template <class... Value>
constexpr std::uint64_t combine_all(Value... values) noexcept {
    std::uint64_t hash = 0;
    ((hash = combine(hash, values)), ...);
    return hash;
}

/// FNV-1a, then mixed.
constexpr std::uint64_t hash_text(std::string_view text) noexcept {
    std::uint64_t state = 0xcbf29ce484222325ULL;
    for (const char c : text) state = (state ^ static_cast<unsigned char>(c)) * 0x100000001b3ULL;
    return mix(state);
}

} // namespace ontic::detail

#pragma once

// The same work with Ontic, for every backend. A game would make these calls directly. They are
// wrapped so that both sides of the count define the same functions.

#include <arena/units.hpp>

#include <ontic/io.hpp>

namespace with_ontic {

// Spawn

auto spawn(auto& world, const auto& kind) { return ontic::spawn_into(world, kind); }

// Update

ontic::Result<void> update(auto& world, auto id, const auto& kind) {
    return ontic::update_in(world, id, kind);
}

// Read

template <class Kind>
ontic::Result<Kind> read(const auto& world, auto id) {
    return ontic::extract<Kind>(world, id);
}

// Save and load

ontic::Result<void> save(const auto& world, std::ostream& out) {
    return ontic::save(world, arena::schema, out);
}

ontic::Result<ontic::LoadReport> load(auto& world, std::istream& in) {
    return ontic::load(world, arena::schema, in);
}

// Declarations

} // namespace with_ontic

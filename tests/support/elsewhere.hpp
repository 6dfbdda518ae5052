#pragma once

#include <ontic/ontic.hpp>

// Another source file, with a file-local `State` of its own.

namespace test {

template <class Backend>
ontic::Result<void> set_other_state(Backend& backend, ontic::Entity entity, double value);

/// -1 if the entity has none.
template <class Backend>
double other_state(Backend& backend, ontic::Entity entity);

} // namespace test

#include "support/elsewhere.hpp"

#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

namespace {
struct State {
    double value;
};
} // namespace

template <class Backend>
ontic::Result<void> test::set_other_state(Backend& backend, ontic::Entity entity, double value) {
    return ontic::set(backend, entity, State{value});
}

template <class Backend>
double test::other_state(Backend& backend, ontic::Entity entity) {
    return ontic::read<State>(backend, entity).value_or(State{-1}).value;
}

template ontic::Result<void> test::set_other_state(ontic::World&, ontic::Entity, double);
template double test::other_state(ontic::World&, ontic::Entity);
#ifdef TEST_HAS_ENTT
template ontic::Result<void> test::set_other_state(entt::registry&, ontic::Entity, double);
template double test::other_state(entt::registry&, ontic::Entity);
#endif

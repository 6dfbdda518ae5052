#include "support/positions.hpp"

#include <ontic/adapters/flecs.hpp>

namespace flecs_positions_test {

TEST(FlecsPositions, AreExactHoweverOtherChildrenHaveLeft) {
    test::positions_agree_with_a_vector(flecs::world{},
                                        [](flecs::world& world, ontic::Entity child) {
                                            ecs_delete(world, ontic::id_of(world, child));
                                        });
}

} // namespace flecs_positions_test

#include "support/positions.hpp"

#include <ontic/adapters/scene.hpp>

namespace scene_positions_test {

using namespace test;
using ontic::Entity;
using ontic::Scene;

TEST(ScenePositions, AreExactHoweverOtherChildrenHaveLeft) {
    positions_agree_with_a_vector(
        Scene{}, [](Scene& scene, Entity child) { scene.engine().destroy(*scene.object(child)); });
}

TEST(ScenePositions, CountOnlyTheObjectsThatAreEnrolled) {
    Scene scene;
    const Entity parent = spawn_numbered(scene);
    for (std::size_t i = 0; i != 40; ++i)
        ontic::set_parent(scene, spawn_numbered(scene), parent, i).value();
    ontic::SceneObject& above = *scene.object(parent);
    scene.engine().set_parent(scene.engine().create(), &above, above.first_child());
    const Entity child = spawn_numbered(scene);
    ASSERT_TRUE(ok(ontic::set_parent(scene, child, parent, 30)));
    EXPECT_EQ(ontic::children(scene, parent).at(30), child);
}

} // namespace scene_positions_test

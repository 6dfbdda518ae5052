#include "frozen.hpp"
#include "support.hpp"

#include <ontic/adapters/entt.hpp>

namespace frozen_entt_test {

TEST(FrozenFiles, ARegistryOfFormat2HasItsOrder) {
    for (const char* name : {"format_2_entt.json", "format_2_entt.ontic"}) {
        entt::registry registry;
        const auto path = std::filesystem::path{TEST_SOURCE_DIR} / "fixtures" / name;
        ASSERT_TRUE(test::ok(
            ontic::load(registry, ontic::schema<frozen::Walker>(), path, {.strict = true})));
        EXPECT_EQ(
            frozen::walkers_in(registry),
            (std::vector<std::array<int, 4>>{
                {4, 0, 3, -1}, {3, 1, -1, -1}, {5, 1, 4, -1}, {1, 1, 100, 7}, {100, 0, -1, -1}}));
    }
}

} // namespace frozen_entt_test

#include "support/results.hpp"
#include "support/types.hpp"

#include <vector>

namespace row_ranges_test {

using namespace test;
using namespace ontic::detail;
using ontic::Entity;
using ontic::World;

TEST(RowRanges, TogetherTheyVisitWhatTheWholeQueryDoes) {
    World world;
    for (int i = 0; i != 2500; ++i) {
        const Entity entity =
            world.spawn(Player{{}, 1, {}, i % 5 == 0 ? std::nullopt : std::optional{RigidBody{}}});
        if (i % 4 == 0) world.set(entity, Frozen{});
    }
    std::vector<Entity> whole;
    ontic::each(world, [&](Entity entity, const RigidBody&) { whole.push_back(entity); });

    const Deferral<World>::Scope running{world};
    const Walk<ontic::Term<const RigidBody, ontic::Match::fetch>> walk{storage_of(world)};
    ASSERT_EQ(walk.extent(), 2500U);
    for (const std::size_t step : {1U, 63U, 256U, 1000U}) {
        std::vector<Entity> pieces;
        auto take = [&](Entity entity, const RigidBody*) { pieces.push_back(entity); };
        for (std::size_t first = 0; first < walk.extent(); first += step)
            walk.visit(take, first, first + step);
        EXPECT_EQ(pieces, whole) << "in steps of " << step;
    }
}

} // namespace row_ranges_test

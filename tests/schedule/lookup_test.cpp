#include "support/results.hpp"
#include "support/types.hpp"

#include <optional>
#include <vector>

// On a World, a Lookup reads the index and the columns itself. It must agree with `find`.

namespace lookup_test {

using namespace test;
using ontic::Entity;
using Layout = ontic::detail::EntityLayout;

struct Perhaps {
    Transform transform;
    std::optional<Number> number;
};

class Lookup : public ::testing::Test {
protected:
    Lookup() {
        schedule.add("look", [this](ontic::Lookup<const Number> numbers) {
            found = 0;
            for (const Entity entity : asked) {
                EXPECT_EQ(numbers.find(entity), world.find<Number>(entity)) << entity.bits();
                found += numbers.find(entity) != nullptr ? 1 : 0;
            }
        });
    }
    int look() {
        schedule.run(0).value();
        return found;
    }

    ontic::World world;
    ontic::Schedule<ontic::World> schedule{world};
    std::vector<Entity> asked;
    int found = 0;
};

TEST_F(Lookup, FindsOnlyWhatALivingEntityHas) {
    const Entity dead = world.spawn(Numbered{});
    asked = {dead,
             world.spawn(Numbered{}),
             world.spawn(Perhaps{}),
             world.spawn(Perhaps{{}, Number{}}),
             world.create(),
             Entity{},
             Layout::make(0, 1),
             Layout::make(1, 0, 1),
             Layout::make(900, 0)};
    world.destroy(dead);
    EXPECT_EQ(look(), 2);
}

TEST_F(Lookup, FollowsATypeThatIsNewAndChunksThatGrow) {
    asked = {world.create()};
    EXPECT_EQ(look(), 0);
    for (int size = 1; size <= 10'000; size *= 10) {
        while (asked.size() <= static_cast<std::size_t>(size))
            asked.push_back(world.spawn(Numbered{}));
        EXPECT_EQ(look(), size);
    }
}

TEST_F(Lookup, OutlastsTheIndexMovingUnderIt) {
    const Entity first = world.spawn(Numbered{{7}});
    schedule.add("spawn", [&](ontic::Lookup<const Number> numbers) {
        for (int i = 0; i != 1000; ++i) {
            asked.push_back(world.spawn(Numbered{}));
            ASSERT_EQ(numbers.find(asked.back()), nullptr) << "it is still queued";
            ASSERT_EQ(numbers.find(first)->value, 7);
        }
    });
    EXPECT_EQ(look(), 0);
    EXPECT_EQ(look(), 1000);
}

} // namespace lookup_test

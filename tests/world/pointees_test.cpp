#include "support/results.hpp"

#include <mutex>

namespace pointees_test {

using namespace test;
using ontic::World;

struct Purse {
    int coins = 0;
    std::shared_ptr<Purse> next = {};
};

struct Mesh {
    int vertices = 0;
    std::shared_ptr<int> wear = std::make_shared<int>();
};

struct Locked {
    std::mutex mutex;
    int value = 0;
};

struct Owner {
    std::vector<std::shared_ptr<Purse>> purses = {};
    std::shared_ptr<const Mesh> mesh = {};
    std::shared_ptr<Locked> locked = {};
    std::shared_ptr<int> cache = {};
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"cache">(ontic::transient));
};
struct Bank {
    std::shared_ptr<Purse> purse;
};
constexpr auto listed = ontic::schema<Owner, ontic::Resource<Bank>>();

TEST(Pointees, ARestoreKeepsEachPointerAndPutsItsObjectBack) {
    World world;
    const auto purse = std::make_shared<Purse>(Purse{1});
    const auto mesh = std::make_shared<Mesh>();
    const ontic::Entity entity = world.create();
    world.set(entity, Owner{{purse}, mesh, std::make_shared<Locked>(), std::make_shared<int>(5)});
    ontic::set_resource(world, Bank{std::make_shared<Purse>(Purse{2, purse})}).value();
    const Purse* const banked = ontic::resource<Bank>(world)->purse.get();
    const ontic::Snapshot snapshot = world.snapshot(listed).value();

    for (int round = 0; round != 2; ++round) {
        Owner& owner = *world.find<Owner>(entity);
        *purse = {100, std::make_shared<Purse>()};
        mesh->vertices = *mesh->wear = *owner.cache = owner.locked->value = 9;
        owner.purses.clear();
        ontic::resource<Bank>(world)->purse->coins = 200;
        ontic::resource<Bank>(world)->purse.reset();
        ASSERT_TRUE(ok(world.restore(snapshot)));

        const Owner& back = *world.find<Owner>(entity);
        EXPECT_EQ(back.purses, std::vector{purse});
        EXPECT_EQ(purse->coins, 1);
        EXPECT_EQ(purse->next, nullptr);
        EXPECT_EQ(ontic::resource<Bank>(world)->purse.get(), banked);
        EXPECT_EQ(banked->coins, 2);
        EXPECT_EQ(*back.cache, 5);
        EXPECT_EQ(mesh->vertices, 9) << "a const object isn't copied";
        EXPECT_EQ(*mesh->wear, 0) << "a const object may lead to one that isn't";
        EXPECT_EQ(back.locked->value, 9) << "what can't be copied is left alone";
    }
}

TEST(Pointees, ALongRingComesBack) {
    std::vector<std::shared_ptr<Purse>> ring(20'000);
    for (auto& purse : ring) purse = std::make_shared<Purse>();
    for (std::size_t i = 0; i != ring.size(); ++i) ring[i]->next = ring[(i + 1) % ring.size()];
    World world;
    ontic::set_resource(world, Bank{ring[0]}).value();
    const ontic::Snapshot snapshot = world.snapshot(listed).value();
    for (const auto& purse : ring) *purse = {1};
    ASSERT_TRUE(ok(world.restore(snapshot)));
    EXPECT_EQ(ring.back()->coins, 0);
    EXPECT_EQ(ring.back()->next, ring[0]);
    for (const auto& purse : ring) *purse = {};
}

} // namespace pointees_test

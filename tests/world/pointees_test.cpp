#include "support/results.hpp"

#include <cstdio>
#include <map>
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

/// A kind whose one field is stored under its name.
template <class T>
struct Pointing {
    std::shared_ptr<T> object;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::name<"Pointing">);
};

template <class T>
ontic::Snapshot snapshot_with(World& world, std::shared_ptr<T> object) {
    world.spawn(Pointing<T>{std::move(object)});
    return world.snapshot(ontic::schema<Pointing<T>>()).value();
}

struct Plan {
    int step = 0;
    std::unique_ptr<Plan> next = {};
    std::vector<std::unique_ptr<int>> costs = {};
    std::map<int, std::unique_ptr<Purse>> purses = {};
    std::shared_ptr<Locked> locked = {};
};

std::shared_ptr<Plan> make_plan() {
    auto plan = std::make_shared<Plan>(Plan{1, std::make_unique<Plan>(Plan{2})});
    plan->costs.push_back(std::make_unique<int>(3));
    plan->purses[7] = std::make_unique<Purse>(Purse{4, std::make_shared<Purse>(Purse{5})});
    return plan;
}

TEST(Pointees, AStructThatCannotBeCopiedComesBackPieceByPiece) {
    World world;
    const std::shared_ptr<Plan> plan = make_plan();
    const ontic::Snapshot snapshot = snapshot_with(world, plan);
    const Plan* const next = plan->next.get();
    Purse& purse = *plan->purses[7];
    plan->step = plan->next->step = purse.coins = purse.next->coins = 9;
    plan->costs[0] = std::make_unique<int>(9);
    ASSERT_TRUE(ok(world.restore(snapshot)));
    EXPECT_EQ(plan->next.get(), next);
    EXPECT_EQ((std::array{plan->step, next->step, *plan->costs[0], purse.coins, purse.next->coins}),
              (std::array{1, 2, 3, 4, 5}));
}

TEST(Pointees, OneThatHasAnotherShapeFailsTheRestore) {
    using Change = void (*)(Plan&);
    for (const Change change : std::initializer_list<Change>{
             [](Plan& plan) { plan.next.reset(); }, [](Plan& plan) { plan.costs.emplace_back(); },
             [](Plan& plan) { plan.next->costs = std::exchange(plan.costs, {}); },
             [](Plan& plan) {
                 plan.purses[8] = std::move(plan.purses[7]);
                 plan.purses.erase(7);
             }}) {
        World world;
        const std::shared_ptr<Plan> plan = make_plan();
        const ontic::Snapshot snapshot = snapshot_with(world, plan);
        const ontic::Entity later = world.create();
        plan->step = 9;
        change(*plan);
        EXPECT_TRUE(fails(world.restore(snapshot), ontic::ErrorCode::unsupported, "a shared Plan"));
        EXPECT_TRUE(world.alive(later));
        EXPECT_EQ(plan->step, 9);
        EXPECT_TRUE(sound(world));
    }
}

struct Surface {
    int value = 0;
    void* pixels = nullptr;
};
struct Linked {
    int value = 0;
    std::unique_ptr<int> owned;
    std::vector<int*> views;
};
struct Behaviour {
    virtual ~Behaviour() = default;
    int value = 0;
    std::unique_ptr<int> owned;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::member_count<2>);
};
struct Texture {
    Texture() = default;
    Texture(const Texture&) = delete;
    Texture& operator=(const Texture&) = delete;
    int value = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::member_count<1>);
};
struct Quest {
    Quest() : owned(std::make_unique<int>()) {}
    int value = 0;
    std::unique_ptr<int> owned;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::member_count<2>);
};
struct Errand {
    int value = 0;
    Purse* payer = nullptr;
};

template <class T>
bool comes_back() {
    World world;
    const auto object = std::make_shared<T>();
    const ontic::Snapshot snapshot = snapshot_with(world, object);
    object->value = 9;
    world.restore(snapshot).value();
    return object->value == 0;
}

TEST(Pointees, OneThatAnOldCopyCouldBreakIsLeftAlone) {
    EXPECT_FALSE(comes_back<Surface>());
    EXPECT_FALSE(comes_back<Linked>());
    EXPECT_FALSE(comes_back<Behaviour>());
    EXPECT_FALSE(comes_back<Texture>());
    EXPECT_TRUE(comes_back<Errand>());
    EXPECT_TRUE(comes_back<Quest>());

    World world;
    std::FILE* const opened = std::tmpfile();
    if (opened == nullptr) return;
    const std::shared_ptr<std::FILE> log{opened, [](std::FILE* file) { (void)std::fclose(file); }};
    ASSERT_GE(std::fputs("one", log.get()), 0);
    const ontic::Snapshot snapshot = snapshot_with(world, log);
    ASSERT_GE(std::fputs("two", log.get()), 0);
    ASSERT_TRUE(ok(world.restore(snapshot)));
    EXPECT_EQ(std::ftell(log.get()), 6);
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

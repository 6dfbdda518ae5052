#include "support/results.hpp"
#include "support/types.hpp"

#include <array>
#include <thread>
#include <vector>

namespace storage_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;

template <std::size_t Alignment>
struct alignas(Alignment) Aligned {
    Aligned() { EXPECT_TRUE(is_aligned(this)); }
    Aligned(Aligned&& other) noexcept { EXPECT_TRUE(is_aligned(this) && is_aligned(&other)); }
    Aligned& operator=(Aligned&&) noexcept = default;
    ~Aligned() { EXPECT_TRUE(is_aligned(this)); }
    char byte = 0;
};
struct alignas(64) PlainAligned {
    char byte = 0;
};
struct alignas(256) EmptyAligned {};

struct Awkward {
    char small = 0;
    Aligned<32> a;
    PlainAligned b;
    std::optional<Aligned<256>> c = std::optional<Aligned<256>>{std::in_place};
    EmptyAligned d;
};

TEST(Storage, EveryAddressIsAligned) {
    World world;
    ontic::Commands<Awkward, Aligned<64>, EmptyAligned> commands;
    for (int i = 0; i != 1500; ++i) {
        const Entity entity = world.spawn(Awkward{});
        if (i % 3 == 0) world.set(entity, Frozen{});
        if (i % 50 == 0) commands.set(commands.spawn(Awkward{}), Aligned<64>{});
    }
    ASSERT_TRUE(ok(commands.apply(world)));
    ontic::each(world,
                [&](Entity entity, ontic::With<Frozen>) { world.set(entity, Aligned<64>{}); });
    ASSERT_TRUE(ok(world.shrink_to_fit()));
    std::size_t aligned = 0;
    ontic::each(world, [&](Entity entity, Aligned<32>& a, PlainAligned& b, Aligned<256>& c,
                           EmptyAligned& d, Aligned<64>* e) {
        aligned += is_aligned(&a) && is_aligned(&b) && is_aligned(&c) && is_aligned(&d) &&
                   is_aligned(e) && world.find<EmptyAligned>(entity) == &d;
    });
    EXPECT_EQ(aligned, 1530U);
    EXPECT_TRUE(sound(world));
}

template <std::size_t Size>
struct Bytes {
    std::array<unsigned char, Size> bytes;

    static Bytes of(std::size_t seed) {
        Bytes made{};
        for (unsigned char& byte : made.bytes)
            byte = static_cast<unsigned char>(seed = seed * 31 + 7);
        return made;
    }
};

template <std::size_t... Size>
void check_cells_survive_moves() {
    World world;
    std::vector<Entity> entities;
    for (std::size_t i = 0; i != 40; ++i) {
        entities.push_back(world.create());
        (world.set(entities[i], Bytes<Size>::of(i)), ...);
    }
    for (std::size_t i = 0; i < 40; i += 2)
        i % 4 == 0 ? world.destroy(entities[i]) : world.set(entities[i], Frozen{});
    for (std::size_t i = 0; i != 40; ++i) {
        if (i % 4 == 0) continue;
        EXPECT_TRUE(
            ((world.find<Bytes<Size>>(entities[i])->bytes == Bytes<Size>::of(i).bytes) && ...))
            << i;
    }
    EXPECT_TRUE(sound(world));
}

TEST(Storage, CellsOfEverySizeSurviveMoves) {
    check_cells_survive_moves<1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 32, 33, 100>();
}

TEST(Storage, AComponentLargerThanAChunkGetsOneToItself) {
    struct Huge {
        std::array<char, 1'100'000> bytes;
    };
    World world;
    const auto huge = std::make_unique<Huge>();
    std::vector<Entity> entities;
    for (char i = 0; i != 3; ++i) {
        huge->bytes.back() = i;
        entities.push_back(world.spawn(*huge));
    }
    world.destroy(entities[0]);
    EXPECT_EQ((world.find<ontic::Field<Huge, "bytes">>(entities[2])->value.back()), 2);
    EXPECT_TRUE(sound(world));
}

TEST(Storage, RowsStayRightAcrossManyChunks) {
    struct Mixed {
        Sprite sprite;
        Number number;
        Transform transform;
    };
    struct Plain {
        Transform transform;
        char letter;
        Number number;
    };
    World world;
    std::vector<Entity> entities;
    for (int i = 0; i != 40'000; ++i) {
        const Transform at{0, 0, static_cast<float>(i)};
        entities.push_back(i % 8 == 0 ? world.spawn(Mixed{{"s"}, {i}, at})
                                      : world.spawn(Plain{at, 'p', {i}}));
    }
    for (std::size_t i = 0; i != entities.size(); ++i) {
        if (i % 7 != 0) world.destroy(entities[i * 7919 % entities.size()]);
        if (i % 9000 == 0) {
            ASSERT_TRUE(ok(world.shrink_to_fit()));
        }
    }
    ASSERT_TRUE(sound(world));
    std::size_t right = 0;
    ontic::each(world, [&](Entity entity, Number number, Transform at) {
        right += entities[static_cast<std::size_t>(number.value)] == entity &&
                 at.z == static_cast<float>(number.value);
    });
    EXPECT_EQ(right, 5715U);
    EXPECT_EQ(world.size(), right);
}

TEST(Storage, AnOptionalFieldComesAndGoesWithoutMovingAnything) {
    World world;
    const Entity first = world.spawn(Player{});
    const Entity second = world.spawn(Player{});
    const Transform* place = world.find<Transform>(first);
    ASSERT_TRUE(ok(world.set(first, RigidBody{2})));
    EXPECT_EQ(world.find<Transform>(first), place);
    ASSERT_TRUE(ok(world.erase<RigidBody>(first)));
    EXPECT_EQ(world.find<Transform>(first), place);
    ASSERT_TRUE(ok(world.set(first, Frozen{})));
    EXPECT_EQ(world.find<Transform>(second), place) << "any other component moves the entity";
}

TEST(Storage, SetMayBeGivenAValueFromTheRowsThatItMoves) {
    World world;
    const Entity source = world.create();
    world.set(source, Sprite{std::string(100, 's')});
    for (int i = 0; i != 40; ++i) {
        const Entity entity = world.create();
        ASSERT_TRUE(ok(world.set(entity, *world.find<Sprite>(source))));
        EXPECT_EQ(world.find<Sprite>(entity)->path.size(), 100U);
    }
}

TEST(Storage, BoolsAreRealAndThreadsMayWriteNeighbouringRows) {
    struct Switch {
        bool on = false;
    };
    using On = ontic::Field<Switch, "on">;
    World world;
    ASSERT_TRUE(ok(ontic::spawn_n(world, 1000, [](std::size_t) { return Switch{}; })));
    ontic::each_block(world, [](std::span<On> switches) {
        ASSERT_EQ(switches.size(), 1000U);
        const auto flip_from = [switches](std::size_t first) {
            for (int pass = 0; pass != 1001; ++pass) {
                for (std::size_t i = first; i < switches.size(); i += 2) {
                    volatile bool& on = switches[i].value;
                    on = !on;
                }
            }
        };
        std::thread other{flip_from, 1U};
        flip_from(0);
        other.join();
    });
    int on = 0;
    ontic::each(world, [&](const On& state) { on += state.value ? 1 : 0; });
    EXPECT_EQ(on, 1000);
}

TEST(Storage, ThreadsMayQueryAtOnce) {
    World world;
    ASSERT_TRUE(ok(ontic::spawn_n(world, 100, [](std::size_t) { return Player{}; })));
    const auto read = [&readable = std::as_const(world)] {
        int seen = 0;
        for (int pass = 0; pass != 2000; ++pass)
            ontic::each(readable, [&](const Health&) { ++seen; });
        EXPECT_EQ(seen, 200'000);
    };
    std::thread other{read};
    read();
    other.join();
    EXPECT_TRUE(world.alive(world.create())) << "no query is left running";
}

struct Collider {
    static constexpr auto ontic_attributes = ontic::attributes(ontic::needs<Transform>);
};

TEST(Storage, EraseRefusesWhileAnotherComponentNeedsIt) {
    struct Loose {
        std::optional<Transform> transform;
        std::optional<Collider> collider;
    };
    World world;
    for (const Entity entity : {world.spawn(Player{}), world.spawn(Loose{Transform{}, {}})}) {
        ASSERT_TRUE(ok(world.set(entity, Collider{})));
        EXPECT_TRUE(fails(world.erase<Transform>(entity), ErrorCode::unmet_need,
                          "Transform: Collider needs it"));
        EXPECT_TRUE(world.has<Transform>(entity));
        EXPECT_TRUE(ok(world.erase<Collider>(entity)));
        EXPECT_TRUE(ok(world.erase<Transform>(entity)));
    }
}

TEST(Storage, AnUpdateWhoseLastEraseIsRefusedChangesNothing) {
    struct Parts {
        int number;
        std::optional<Transform> transform;
        std::optional<Sprite> sprite;
        std::optional<Velocity> velocity;
    };
    World world;
    const Entity entity = world.spawn(Parts{1, Transform{}, Sprite{"kept"}, {}});
    ASSERT_TRUE(ok(world.set(entity, Collider{})));
    const std::uint64_t before = ontic::hash(world, ontic::schema<Parts>());
    EXPECT_TRUE(fails(ontic::update_in(world, entity, Parts{2, {}, {}, Velocity{}}),
                      ErrorCode::unmet_need, "Parts.transform"));
    EXPECT_EQ(ontic::hash(world, ontic::schema<Parts>()), before);
}

} // namespace storage_test

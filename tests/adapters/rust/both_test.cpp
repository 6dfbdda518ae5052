#include "kinds.hpp"
#include "support/results.hpp"

#include <functional>
#include <stdexcept>
#include <vector>

// What Bevy and Legion have in common, beyond the conformance suite.

namespace rust_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

template <class W>
struct Rust : ::testing::Test {
    using World = W;
    using Mirrors = std::conditional_t<is_bevy<W>, ontic::bevy::Mirrors, ontic::legion::Mirrors>;

    Walker claimant() {
        Walker made;
        made.claim = Claim{std::make_unique<std::shared_ptr<int>>(token)};
        return made;
    }
    [[nodiscard]] long claims() const { return token.use_count() - 1; }

    /// Has Rust make a world, lend it `times` over and drop it. Gives the loans' errors.
    std::vector<std::string> lend(int times, std::function<ontic::Result<void>(W&)> function) {
        struct Call {
            decltype(function) body;
            std::vector<std::string> errors;
        } call{std::move(function), {}};
        host_lend(
            is_bevy<W>, times,
            [](ontic::bridge::Handle* handle, void* held) {
                if constexpr (is_bevy<W>) {
                    ontic::bevy::borrow(handle, static_cast<Call*>(held)->body);
                } else {
                    ontic::legion::borrow(handle, static_cast<Call*>(held)->body);
                }
            },
            &call,
            [](const char* error, void* held) {
                static_cast<Call*>(held)->errors.emplace_back(error);
            });
        return call.errors;
    }

    std::shared_ptr<int> token = std::make_shared<int>();
    W bound_world{host_create(is_bevy<W>)};
};
using Engines = ::testing::Types<ontic::bevy::World, ontic::legion::World>;
TYPED_TEST_SUITE(Rust, Engines, );

Walker walker(std::size_t i) {
    Walker made;
    made.position = {static_cast<float>(i), 0};
    if (i % 50 >= 20) made.label = Label{std::string(i, 'x'), 1};
    return made;
}

TYPED_TEST(Rust, TypedQueriesShareTheComponents) {
    auto& world = this->bound_world;
    ASSERT_TRUE(ok(world.check(mirrors<typename TestFixture::Mirrors>())));
    std::vector<Entity> ids(100);
    ASSERT_TRUE(ok(ontic::spawn_n(world, ids, walker)));
    EXPECT_EQ(rust(world, "add health to y"), 100);
    EXPECT_EQ(ontic::find<Position>(world, ids[42])->x, 42);
    EXPECT_EQ(ontic::find<Position>(world, ids[42])->y, 100);
    EXPECT_EQ(rust(world, "length of label", ids[33]), 33);
    EXPECT_EQ(rust(world, "length of label", ids[3]), -1);

    const Entity made =
        Entity::from_bits(static_cast<std::uint64_t>(rust(world, "spawn follower", ids[7])));
    ASSERT_TRUE(ok(ontic::adopt<Walker>(world, made)));
    EXPECT_EQ((ontic::find<ontic::Field<Walker, "target">>(world, made)->value), ids[7]);
    EXPECT_EQ(rust(world, "add health to y"), 101);
}

TYPED_TEST(Rust, AnAwkwardLayoutIsMirrored) {
    auto& world = this->bound_world;
    const Entity entity = *ontic::spawn_into(world, Walker{});
    Awkward value{1, 20, {{{0, 0}, {0, 300}}}, {{}, {0, 0, 4000}}, {}, {}, Mood::angry, true};
    ASSERT_TRUE(ok(ontic::set(world, entity, value)));
    EXPECT_EQ(rust(world, "sum awkward", entity), 4323);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(ontic::find<Awkward>(world, entity)) % 32, 0U);
}

TYPED_TEST(Rust, ABoxIsDestroyedOnceWhoeverDropsIt) {
    {
        TypeParam bound{host_create(is_bevy<TypeParam>)};
        TypeParam unbound;
        for (TypeParam* world : {&bound, &unbound}) {
            const long before = this->claims();
            std::vector<Entity> ids(40);
            ASSERT_TRUE(
                ok(ontic::spawn_n(*world, ids, [&](std::size_t) { return this->claimant(); })));
            ASSERT_TRUE(ok(ontic::set(*world, ids[0], Asleep{})));
            EXPECT_EQ(this->claims() - before, 40);
            rust(*world, "despawn", ids[0]);
            ASSERT_TRUE(ok(ontic::remove_from(*world, ids[1])) &&
                        ok(ontic::erase<Claim>(*world, ids[2])));
            ASSERT_TRUE(ok(ontic::update_in(*world, ids[3], this->claimant())));
            EXPECT_EQ(this->claims() - before, 37);
            EXPECT_FALSE(ontic::alive(*world, ids[0]));
        }
    }
    EXPECT_EQ(this->claims(), 0);
}

TYPED_TEST(Rust, ASpawnThatThrowsLeavesNothing) {
    const auto make = [&](std::size_t i) {
        return i == 30 ? throw std::runtime_error{"no"} : this->claimant();
    };
    EXPECT_THROW(ontic::spawn_n(this->bound_world, 50, make), std::runtime_error);
    EXPECT_EQ(this->claims(), 0);
    EXPECT_EQ(rust(this->bound_world, "add health to y"), 0);
    EXPECT_TRUE(fails(ontic::spawn_n(this->bound_world, ~std::size_t{0}, make),
                      ErrorCode::out_of_capacity));
}

TYPED_TEST(Rust, ALentWorldKeepsItsEntitiesAndResources) {
    struct Loans {
        int count = 0;
        std::shared_ptr<int> token;
    };
    int seen = 0;
    const auto errors = this->lend(3, [&](TypeParam& world) -> ontic::Result<void> {
        if (ontic::resource<Loans>(world) == nullptr)
            ontic::set_resource(world, Loans{0, this->token}).value();
        ontic::spawn_into(world, this->claimant()).value();
        ontic::each(world, [&](const Claim&) { ++seen; });
        const int loan = ++ontic::resource<Loans>(world)->count;
        if (loan == 2) throw std::runtime_error{"thrown in C++"};
        if (loan == 3) return ontic::Error{ErrorCode::busy, "returned from C++"};
        return {};
    });
    EXPECT_EQ(seen, 1 + 2 + 3);
    EXPECT_EQ(errors, (std::vector<std::string>{"an exception was thrown: thrown in C++",
                                                "returned from C++"}));
    EXPECT_EQ(this->claims(), 0);
}

namespace wrong {
struct Position {
    float x = 0;
    int y = 0;
};
struct Thing {
    Label label;
    Position position;
};
} // namespace wrong

TYPED_TEST(Rust, AMismatchNamesTheField) {
    auto& world = this->bound_world;
    ASSERT_TRUE(ok(ontic::spawn_into(world, Walker{})) && ok(world.status()));
    EXPECT_TRUE(fails(ontic::spawn_into(world, wrong::Thing{}), ErrorCode::type_conflict,
                      "the field `y` is i32 in C++ and f32 in Rust"));
    ontic::each(world, [](wrong::Position&) { ADD_FAILURE(); });
    EXPECT_TRUE(fails(world.status(), ErrorCode::type_conflict, "`y`"));
    EXPECT_TRUE(fails(world.check(typename TestFixture::Mirrors{}.template kinds<wrong::Thing>()),
                      ErrorCode::type_conflict, "Position doesn't match"));

    // A query can't fail, so the loan does.
    const auto errors = this->lend(1, [](TypeParam& lent) {
        ontic::each(lent, [](wrong::Position&) {});
        return ontic::Result<void>{};
    });
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_NE(errors[0].find("`y`"), std::string::npos);
}

namespace twin {
struct Position {
    float x = 0;
    float y = 0;
};
} // namespace twin

TYPED_TEST(Rust, TwoTypesOfOneNameAreNeverOneComponent) {
    const Entity entity = *ontic::spawn_into(this->bound_world, Walker{});
    EXPECT_FALSE(ontic::has<twin::Position>(this->bound_world, entity));
    EXPECT_TRUE(fails(ontic::set(this->bound_world, entity, twin::Position{}),
                      ErrorCode::type_conflict, "name<>"));

    TypeParam unbound;
    const Entity other = *ontic::spawn_into(unbound, Walker{});
    ASSERT_TRUE(ok(ontic::set(unbound, other, twin::Position{1, 1})));
    EXPECT_EQ(ontic::find<Position>(unbound, other)->x, 0);
}

TYPED_TEST(Rust, TheBoundaryIsCrossedOnceATableAndOnceABatch) {
    using ontic::detail::abi::Api;
    static Api real;
    static Api counting;
    static int crossings;
    ontic::bridge::Handle* handle = host_create(is_bevy<TypeParam>);
    counting = real = *std::exchange(handle->api, &counting);
    const auto count = [&]<auto Member>() {
        counting.*
            Member = [](auto... arguments) { return ++crossings, (real.*Member)(arguments...); };
    };
    count.template operator()<&Api::spawn>();
    count.template operator()<&Api::next_table>();
    count.template operator()<&Api::find>();
    count.template operator()<&Api::alive>();
    count.template operator()<&Api::insert>();
    TypeParam world{handle};

    crossings = 0;
    ASSERT_TRUE(ok(ontic::spawn_n(world, 1000, walker)));
    EXPECT_EQ(crossings, 1);
    int rows = 0;
    ontic::each(world, [&](Position&, const Label*) { ++rows; });
    EXPECT_EQ(rows, 1000);
    EXPECT_EQ(crossings, 1 + 2 + 1); // two tables, and the end
}

template <int N>
struct Numbered {
    std::uint16_t value;
};
struct alignas(256) Aligned {
    int value;
};
struct Odd {
    char bytes[7];
};

// Legion has four types of two bytes, and none for the other two.
TYPED_TEST(Rust, AnyPlainTypeIsHeldWithoutABinding) {
    auto& world = this->bound_world;
    std::vector<Entity> ids(5);
    ASSERT_TRUE(ok(ontic::spawn_n(world, ids, walker)));
    [&]<int... N>(std::integer_sequence<int, N...>) {
        for (const Entity entity : ids) {
            (ontic::set(world, entity, Numbered<N>{N}).value(), ...);
            ontic::set(world, entity, Aligned{100}).value();
            ontic::set(world, entity, Odd{"\x01"}).value();
        }
        int sum = 0;
        ontic::each(world, [&](const Aligned& aligned, const Odd& odd, Numbered<N>&... numbered) {
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&aligned) % 256, 0U);
            sum += aligned.value + odd.bytes[0] + (numbered.value + ...);
        });
        EXPECT_EQ(sum, 5 * (100 + 1 + 15));
    }(std::make_integer_sequence<int, 6>{});
}

TYPED_TEST(Rust, SpawningInAQueryOverBareEntitiesVisitsEachOnce) {
    auto& world = this->bound_world;
    for (int i = 0; i != 3; ++i) rust(world, "spawn bare");
    int visits = 0;
    ontic::each(world, [&](Entity entity) {
        visits += ontic::alive(world, entity) ? 1 : 100;
        ontic::spawn_n(world, 100, walker).value();
        ontic::each(world, [&](Entity) { ++visits; });
    });
    EXPECT_EQ(visits, 3 + 3 * 3);
    EXPECT_EQ(rust(world, "add health to y"), 300);
}

struct Farewell {
    std::shared_ptr<void> on_end;
};

TYPED_TEST(Rust, ADestructorMayUseTheBackend) {
    auto& world = this->bound_world;
    std::vector<Entity> ids(3);
    ASSERT_TRUE(ok(ontic::spawn_n(world, ids, walker)));
    std::vector<bool> outcomes;
    const auto take_along = [&](void*) {
        outcomes.push_back(ontic::remove_from(world, ids[2]).has_value());
    };
    for (std::size_t i = 0; i != 2; ++i)
        ontic::set(world, ids[i], Farewell{{nullptr, take_along}}).value();
    rust(world, "despawn", ids[0]); // Rust has the world then
    ASSERT_TRUE(ok(ontic::remove_from(world, ids[1])));
    EXPECT_EQ(outcomes, (std::vector{false, true}));
}

TYPED_TEST(Rust, AValueThatIsReplacedMayDestroyItsEntity) {
    struct Fuse {
        std::shared_ptr<void> on_end;
        std::string after;
    };
    auto& world = this->bound_world;
    const Entity entity = *ontic::spawn_into(world, Walker{});
    ontic::set(world, entity,
               Fuse{{nullptr, [&](void*) { ontic::remove_from(world, entity); }}, {}})
        .value();
    ASSERT_TRUE(ok(ontic::set(world, entity, Fuse{{}, std::string(50, 'x')})));
    EXPECT_FALSE(ontic::alive(world, entity));
}

TYPED_TEST(Rust, ALentWorldsResourcesOutliveItsComponents) {
    std::string order;
    this->lend(1, [&](TypeParam& world) {
        const auto noting = [&](char mark) {
            return Farewell{{nullptr, [&, mark](void*) {
                                 order += ontic::alive(world, Entity{}) ? '?' : mark;
                             }}};
        };
        ontic::set(world, *ontic::spawn_into(world, Walker{}), noting('c')).value();
        return ontic::set_resource(world, noting('r'));
    });
    EXPECT_EQ(order, "cr");
}

TEST(Legion, EntitiesKeepTheirTypesInAnotherWorld) {
    struct Words {
        std::string text;
    };
    struct Numbers {
        std::vector<int> list;
    };
    ontic::legion::World level;
    ontic::legion::World game;
    const Entity moved = *ontic::spawn_into(level, Walker{});
    ontic::set(level, moved, Numbers{{1, 2}}).value();
    ontic::set(game, *ontic::spawn_into(game, Walker{}), Words{"text"}).value();
    rust(level, "stow");
    rust(game, "unstow");
    ASSERT_TRUE(ok(game.check(ontic::legion::Mirrors{}.components<Numbers>())));
    EXPECT_FALSE(ontic::has<Words>(game, moved));
    EXPECT_EQ(ontic::find<Numbers>(game, moved)->list.size(), 2U);
}

TYPED_TEST(Rust, AWorldOfTheOtherEngineIsRefused) {
    const auto never = [](auto&) { ADD_FAILURE(); };
    ontic::bridge::Handle* handle = this->bound_world.handle();
    EXPECT_TRUE(fails(is_bevy<TypeParam> ? ontic::legion::borrow(handle, never)
                                         : ontic::bevy::borrow(handle, never),
                      ErrorCode::invalid_argument, "Legion"));
    EXPECT_TRUE(fails(ontic::bevy::borrow(nullptr, never), ErrorCode::invalid_argument));
}

TYPED_TEST(Rust, WritesCountAsChangesAndReadsDoNot) {
    // Legion gives a process's very first write the version 0, which no query takes for a change.
    TypeParam earlier;
    ASSERT_TRUE(ok(ontic::spawn_into(earlier, Walker{})));
    auto& world = this->bound_world;
    std::vector<Entity> ids(10);
    ASSERT_TRUE(ok(ontic::spawn_n(world, ids, walker)));
    const int one = is_bevy<TypeParam> ? 1 : 10; // Legion tracks whole columns
    EXPECT_EQ(rust(world, "count changed"), 10);
    ontic::each(world, [](const Position&, Health&) {});
    ontic::Schedule reads{world};
    reads.add("read",
              [&](ontic::Lookup<const Position> where) { EXPECT_TRUE(where.find(ids[0])); });
    ASSERT_TRUE(ok(reads.run(1)) && ontic::read<Position>(world, ids[0]) &&
                ontic::find<const Position>(world, ids[0]));
    EXPECT_EQ(rust(world, "count changed"), 0);

    ontic::each(world, [](Position& at) { ++at.x; });
    EXPECT_EQ(rust(world, "count changed"), 10);
    ASSERT_TRUE(ok(ontic::set(world, ids[1], Position{})));
    EXPECT_EQ(rust(world, "count changed"), one);
    ontic::find<Position>(world, ids[2])->x = 1;
    EXPECT_EQ(rust(world, "count changed"), one);
    ontic::Schedule writes{world};
    writes.add("write", [&](ontic::Lookup<Position> where) { where.find(ids[3])->x = 1; });
    ASSERT_TRUE(ok(writes.run(1)));
    EXPECT_EQ(rust(world, "count changed"), one);
}

} // namespace rust_test

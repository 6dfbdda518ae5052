#include "io/travel.hpp"

#include <ontic/adapters/flecs.hpp>

namespace {

using namespace test;

TEST(Saves, WorkOnFlecs) {
    saves::check_saves<flecs::world>();
    saves::check_unlisted<flecs::world>();
}

struct Guards {
    flecs::entity ward;
    int rank = 0;
};
constexpr auto guards = ontic::schema<Guards>();

TEST(Saves, AFlecsEntityIsAReference) {
    const flecs::world from;
    from.entity().set(Guards{from.entity().set(Guards{{}, 1}), 2});
    for (const ontic::SaveFormat format : both_formats) {
        flecs::world to;
        const flecs::entity shifts_the_ids = to.entity();
        ASSERT_TRUE(ok(load_text(to, guards, saved(from, guards, format))));
        shifts_the_ids.destruct();
        EXPECT_EQ(ontic::hash(to, guards), ontic::hash(from, guards));
        int ranks = 0;
        to.each(
            [&](const Guards& guard) { ranks += guard.ward ? guard.ward.get<Guards>().rank : 10; });
        EXPECT_EQ(ranks, 11);
    }
}

TEST(Saves, FlecsNamesWhatASaveWouldLoseAndNoneOfItsOwn) {
    const flecs::world world;
    world.system<const Guards>("watch").each([](const Guards&) {});
    world.entity().set(Guards{}).child_of(world.entity().set(Guards{}));
    std::vector<std::byte> bytes;
    EXPECT_TRUE(ok(ontic::save(world, guards, bytes)));
    world.entity("captain").set(Guards{});
    EXPECT_TRUE(fails(ontic::save(world, guards, bytes), ontic::ErrorCode::unlisted_component,
                      "(Identifier,Name)"));
    EXPECT_TRUE(ok(ontic::save(world, guards, bytes, {.leave_out = {"(Identifier,Name)"}})));
}

struct Secret {
    int code = 0;
};
struct Likes {};

TEST(Saves, FlecsNamesWhatItKeepsOutsideTables) {
    constexpr auto unlisted = ontic::ErrorCode::unlisted_component;
    const flecs::world world;
    world.component<Guards>().add(flecs::DontFragment);
    world.component<Secret>().add(flecs::DontFragment);
    world.component<Likes>().add(flecs::DontFragment);
    const flecs::entity guard = world.entity().set(Guards{}).set(Secret{7});
    const flecs::entity friendly = world.entity().set(Guards{}).add<Likes>(guard);
    std::vector<std::byte> bytes;
    EXPECT_TRUE(fails(ontic::save(world, guards, bytes), unlisted, "Secret"));
    EXPECT_TRUE(fails(ontic::save(world, guards, bytes), unlisted, "Likes,*)"));
    guard.remove<Secret>();
    friendly.remove<Likes>(guard);
    EXPECT_TRUE(ok(ontic::save(world, guards, bytes)));

    world.entity("captain").set(Guards{});
    EXPECT_TRUE(fails(ontic::save(world, guards, bytes), unlisted, "(Identifier,Name)"));
    ASSERT_TRUE(ok(ontic::save(world, guards, bytes, {.leave_out = {"(Identifier,Name)"}})));
    flecs::world to;
    EXPECT_EQ(ontic::load(to, guards, bytes).value().entities().size(), 3U);
}

TEST(Saves, FlecsKeepsAnEmptyEntityBesideThoseThatAreLeftOut) {
    const flecs::world world;
    world.component<Likes>().add(flecs::DontFragment);
    world.entity().set(Secret{7});
    world.entity().add<Likes>();
    const std::uint64_t before = ontic::hash(world, guards);
    world.entity().child_of(world.entity());
    EXPECT_NE(ontic::hash(world, guards), before);

    std::vector<std::byte> bytes;
    ASSERT_TRUE(ok(ontic::save(world, guards, bytes, {.leave_out_unlisted = true})));
    flecs::world to;
    EXPECT_EQ(ontic::load(to, guards, bytes).value().entities().size(), 2U);
    EXPECT_EQ(ontic::hash(to, guards), ontic::hash(world, guards));
}

TEST(Saves, FlecsNamesTheNameOfAParentThatHasNothingElse) {
    const flecs::world world;
    const flecs::entity camp = world.entity("camp");
    std::vector<std::byte> bytes;
    EXPECT_TRUE(ok(ontic::save(world, guards, bytes)));
    world.entity().set(Guards{}).child_of(camp);
    EXPECT_TRUE(fails(ontic::save(world, guards, bytes), ontic::ErrorCode::unlisted_component,
                      "(Identifier,Name)"));
}

} // namespace

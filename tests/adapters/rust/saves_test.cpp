#include "io/travel.hpp"
#include "kinds.hpp"

#include <algorithm>
#include <string>
#include <vector>

// Saves on Bevy and Legion, and which of their components a save asks about.

namespace rust_test {

/// Stored as Rust's Position.
struct Depth {
    float metres = 0;
};
struct DepthAsPosition {
    using Native = Position;
    static Depth read(const Native& native) { return {-native.y}; }
    static void write(const Depth& depth, Native& native) { native.y = -depth.metres; }
};

} // namespace rust_test

template <>
struct ontic::bevy::Conversion<rust_test::Depth> : rust_test::DepthAsPosition {};
template <>
struct ontic::legion::Conversion<rust_test::Depth> : rust_test::DepthAsPosition {};

namespace rust_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::bevy::Transform;
using Names = std::vector<std::string>;

struct Diver {
    Depth depth;
};
/// In Bevy it requires a Transform, and a Glow that only Rust knows.
struct Lamp {
    int watts = 0;
};
struct Lantern {
    Lamp lamp;
};

constexpr auto divers = ontic::schema<Diver>();

template <class... Known, class World>
Names others(World& world) {
    Names names;
    const std::vector<std::uint64_t> known = {
        ontic::Adapter<World>::template type_id<Known>(world)...};
    ontic::Adapter<World>::for_each_other_id(
        world, known, [&](std::string_view name) { names.emplace_back(name); });
    std::ranges::sort(names);
    return names;
}

template <class World>
struct RustSaves : ::testing::Test {
    ontic::Result<void> save(const ontic::SaveOptions& options = {}) {
        std::vector<std::byte> bytes;
        return ontic::save(world, divers, bytes, options);
    }

    World world{host_create(is_bevy<World>)};
    Entity diver = ontic::spawn_into(world, Diver{{12}}).value();
};
using Engines = ::testing::Types<ontic::bevy::World, ontic::legion::World>;
TYPED_TEST_SUITE(RustSaves, Engines, );

TYPED_TEST(RustSaves, TravelReloadAndSpawnPrefabs) { saves::check_saves<TypeParam>(); }

TYPED_TEST(RustSaves, AnUnlistedComponentIsRefused) { saves::check_unlisted<TypeParam>(); }

TYPED_TEST(RustSaves, AConvertedComponentCountsAsItsRustType) {
    EXPECT_EQ(others(this->world), (Names{"Kind<Diver>", "Position"}));
    EXPECT_EQ(others<Depth>(this->world), Names{"Kind<Diver>"});
    for (const ontic::SaveFormat format : both_formats) {
        TypeParam there{host_create(is_bevy<TypeParam>)};
        const auto report = load_text(there, divers, saved(this->world, divers, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(ontic::hash(there, divers), ontic::hash(this->world, divers));
        EXPECT_EQ(ontic::read<Position>(there, report->entities()[0])->y, -12);
    }
}

TYPED_TEST(RustSaves, WhatRustAddsIsRefusedByItsGivenName) {
    const Entity follower = Entity::from_bits(
        static_cast<std::uint64_t>(rust(this->world, "spawn follower", this->diver)));
    rust(this->world, "add secret", follower);
    EXPECT_TRUE(fails(this->save(), ErrorCode::unlisted_component, "know Secret, health, target;"));
    EXPECT_TRUE(fails(this->save({.leave_out = {"health", "target"}}),
                      ErrorCode::unlisted_component, "know Secret;"));
    EXPECT_TRUE(ok(this->save({.leave_out = {"Secret", "health", "target"}})));
    rust(this->world, "despawn", follower);
    EXPECT_TRUE(ok(this->save()));
}

TYPED_TEST(RustSaves, AnEmptyEntityIsKeptBesideThoseThatAreLeftOut) {
    ontic::AnyBackend any{this->world, divers};
    rust(this->world, "add secret", any.create().value());
    const std::uint64_t before = ontic::hash(this->world, divers);
    const Entity parent = any.create().value();
    const Entity child = any.create().value();
    ASSERT_TRUE(ok(ontic::set_parent(this->world, child, parent)));
    EXPECT_NE(ontic::hash(this->world, divers), before);

    std::vector<std::byte> bytes;
    ASSERT_TRUE(ok(ontic::save(this->world, divers, bytes, {.leave_out_unlisted = true})));
    TypeParam there{host_create(is_bevy<TypeParam>)};
    EXPECT_EQ(ontic::load(there, divers, bytes).value().entities().size(), 3U);
    EXPECT_EQ(ontic::hash(there, divers), ontic::hash(this->world, divers));
}

TYPED_TEST(RustSaves, TypesWithoutANameAreToldApart) {
    rust(this->world, "add nameless", this->diver);
    const Names names = others<Depth, ontic::Kind<Diver>>(this->world);
    ASSERT_EQ(names.size(), 2U);
    EXPECT_TRUE(names[0].starts_with("the 3-byte Rust type")) << names[0];
    EXPECT_TRUE(fails(this->save(), ErrorCode::unlisted_component, "Bindings::name"));
    EXPECT_TRUE(
        fails(this->save({.leave_out = {names[0]}}), ErrorCode::unlisted_component, names[1]));
    EXPECT_TRUE(ok(this->save({.leave_out = names})));
}

using BevySaves = RustSaves<ontic::bevy::World>;
using LegionSaves = RustSaves<ontic::legion::World>;

TEST_F(BevySaves, OnlyTheGamesStateIsAskedAbout) {
    rust(world, "keep books", diver);
    rust(world, "spawn child", diver);
    EXPECT_EQ((others<Depth, ontic::Kind<Diver>>(world)), Names{"bevy::Transform"});
    EXPECT_TRUE(ok(save({.leave_out = {"bevy::Transform"}})));

    rust(world, "add name", diver);
    rust(world, "disable", diver);
    EXPECT_EQ((others<Depth, ontic::Kind<Diver>, Transform>(world)),
              (Names{"bevy::Disabled", "bevy::Name"}));
}

TEST_F(BevySaves, WhatAListedComponentRequiresComesBackUnlessItIsBound) {
    ontic::remove_from(world, diver).value();
    const Entity lantern = ontic::spawn_into(world, Lantern{{40}}).value();
    ontic::set(world, lantern, Transform{.translation = {1, 0, 2}}).value();
    using Tag = ontic::Kind<Lantern>;
    EXPECT_EQ((others<Tag, Transform>(world)), (Names{"Glow", "Lamp"}));
    EXPECT_EQ((others<Tag, Lamp>(world)), Names{"bevy::Transform"});

    constexpr auto lanterns = ontic::schema<Lantern, Transform>();
    for (const ontic::SaveFormat format : both_formats) {
        ontic::bevy::World there{host_create(true)};
        const auto report = load_text(there, lanterns, saved(world, lanterns, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(rust(there, "digits of transform", report->entities()[0]), 1'2'1);
        EXPECT_EQ(rust(there, "count glows"), 1);
    }

    ontic::erase<Lamp>(world, lantern).value();
    EXPECT_EQ((others<Tag, Lamp, Transform>(world)), Names{"Glow"});
}

TEST_F(LegionSaves, AComponentFromAnotherWorldKeepsItsName) {
    ontic::set(world, diver, saves::Stray{}).value();
    rust(world, "stow");
    ontic::legion::World other{host_create(false)};
    rust(other, "unstow");
    EXPECT_EQ(others<Depth>(other), (Names{"Kind<Diver>", "Stray"}));
}

} // namespace rust_test

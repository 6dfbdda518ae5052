#pragma once

#include "game.hpp"
#include "support.hpp"

// What saves must do on every backend. Each adapter's tests call these.

namespace saves {

struct Stray {
    int value = 0;
};

template <class B>
void populate(B& backend) {
    const auto spawn = [&](const auto& kind) {
        return ontic::entity_of(backend, ontic::spawn_into(backend, kind).value());
    };
    const ontic::Entity gone = spawn(Player{});
    const ontic::Entity hero = spawn(Player{{1, 2}, 50, "hero", Body{3, true}});
    const ontic::Entity first = spawn(Monster{{3, 4}, Mood::angry, {1}, hero, Frozen{}});
    const ontic::Entity squire = spawn(Player{{5, 6}, 20, "squire", {}});
    const ontic::Entity second = spawn(Monster{{7, 8}, Mood::afraid, {2}, first, {}});
    spawn(Monster{{9, 0}, Mood::calm, {1}, gone, {}});
    ontic::remove_from(backend, gone).value();
    for (const ontic::Entity child : {second, squire, first})
        ontic::set_parent(backend, child, hero).value();
    ontic::set_resource(backend, Score{~std::uint64_t{0}, squire}).value();
    ontic::set_share(backend, Gravity{9.8F}).value();
}

template <class B>
std::vector<float> xs_of_children(B& backend, const ontic::LoadReport& report) {
    std::vector<float> xs;
    for (const ontic::Entity entity : report.entities()) {
        for (const ontic::Entity child : ontic::children(backend, entity))
            xs.push_back(ontic::read<Place>(backend, child)->x);
    }
    return xs;
}

/// A save from `B` loads into a World with an equal hash, and the other way round.
template <class B>
void check_travel() {
    ontic::World home;
    populate(home);
    const std::uint64_t expected = ontic::hash(home, schema);
    for (const ontic::SaveFormat format : test::both_formats) {
        B there;
        const auto arrived = test::load_text(there, schema, test::saved(home, schema, format));
        ASSERT_TRUE(test::ok(arrived));
        EXPECT_TRUE(arrived->notes().empty()) << arrived->notes()[0].message;
        EXPECT_EQ(ontic::hash(there, schema), expected);
        EXPECT_EQ(xs_of_children(there, *arrived), (std::vector<float>{7, 5, 3}));

        B native;
        populate(native);
        ontic::World back;
        const auto returned = test::load_text(back, schema, test::saved(native, schema, format));
        ASSERT_TRUE(test::ok(returned));
        EXPECT_EQ(returned->entities().size(), 5U);
        EXPECT_EQ(ontic::hash(back, schema), expected);
        EXPECT_EQ(xs_of_children(back, *returned), (std::vector<float>{7, 5, 3}));
    }
}

/// A program that knows only Players hands the rest on, also after a quickload and a death.
template <class B>
void check_unknown() {
    constexpr auto lesser = ontic::schema<Player, ontic::Parent>();
    const auto replace_squire = [](auto& backend) {
        ontic::Entity squire;
        ontic::each(backend, [&](ontic::Entity entity, const Health& health) {
            if (health.value == 20) squire = entity;
        });
        ontic::remove_from(backend, squire).value();
        ontic::spawn_into(backend, Player{}).value(); // it may take the squire's slot
    };
    for (const ontic::SaveFormat format : test::both_formats) {
        ontic::World home;
        populate(home);
        home.set(ontic::resource<Score>(home)->leader, Frozen{});
        B there;
        const auto first = test::load_text(there, lesser, test::saved(home, schema, format));
        ASSERT_TRUE(test::ok(first));
        const auto at_home = [&] {
            ontic::World back;
            EXPECT_TRUE(test::ok(test::load_text(back, schema, test::saved(there, lesser, format),
                                                 {.strict = true})));
            return ontic::hash(back, schema);
        };
        EXPECT_EQ(at_home(), ontic::hash(home, schema));

        const std::string quicksave = test::saved(there, lesser, format);
        for (const ontic::Entity entity : first->entities()) {
            if (ontic::alive(there, entity)) ontic::remove_from(there, entity).value();
        }
        ASSERT_TRUE(test::ok(test::load_text(there, lesser, quicksave)));
        EXPECT_EQ(at_home(), ontic::hash(home, schema));

        replace_squire(there);
        replace_squire(home);
        EXPECT_EQ(at_home(), ontic::hash(home, schema));
    }
}

/// Without references a binary save is spawned in bulk.
template <class B>
void check_bulk() {
    ontic::World home;
    ontic::spawn_n(home, 1000, [](std::size_t i) {
        return Player{{static_cast<float>(i), 0},
                      1,
                      std::string(i % 40, 'x'),
                      i % 3 == 0 ? std::optional{Body{}} : std::nullopt};
    }).value();
    B there;
    const auto report =
        test::load_text(there, schema, test::saved(home, schema, ontic::SaveFormat::binary));
    ASSERT_TRUE(test::ok(report));
    EXPECT_EQ(ontic::hash(there, schema), ontic::hash(home, schema));
    EXPECT_EQ(ontic::read<Place>(there, report->find(999))->x, 999);
}

template <class B>
void check_unlisted() {
    B backend;
    populate(backend);
    const auto id = ontic::spawn_into(backend, Player{}).value();
    ontic::set(backend, id, Stray{}).value();
    std::vector<std::byte> bytes;
    EXPECT_TRUE(test::fails(ontic::save(backend, schema, bytes),
                            ontic::ErrorCode::unlisted_component, "Stray"));
    EXPECT_TRUE(test::ok(ontic::save(backend, schema, bytes, {.leave_out_unlisted = true})));
    ontic::erase<Stray>(backend, id).value();
    EXPECT_TRUE(test::ok(ontic::save(backend, schema, bytes)));
}

template <class B>
void check_reload_and_prefabs() {
    const test::TemporaryFolder folder;
    const auto write = [&](std::string_view hero, std::string_view other) {
        test::write_all(folder / "level.json",
                        test::with_entities(
                            {hero, other},
                            R"("prefabs": {"pack": {"kind": "Monster", "fields": {"target": "hero"},
                                                              "children": [{"kind": "Player"}]}},)"));
    };
    write(R"({"id": "hero", "kind": "Player", "fields": {"place": {"x": 1, "y": 2}}})",
          R"({"id": "old", "kind": "Monster"})");
    B backend;
    auto level = ontic::watch(backend, schema, folder / "level.json");
    ASSERT_TRUE(test::ok(level));
    const ontic::Entity hero = level->report().find("hero");
    const ontic::Entity old = level->report().find("old");
    ontic::set(backend, hero, Place{10, 20}).value();

    write(R"({"id": "hero", "kind": "Player", "fields": {"place": {"x": 1, "y": 3}, "body": {}}})",
          R"({"id": "new", "prefab": "pack", "parent": "hero"})");
    ASSERT_TRUE(test::ok(level->apply()));
    EXPECT_EQ(level->report().find("hero"), hero);
    EXPECT_EQ(ontic::read<Place>(backend, hero)->x, 10);
    EXPECT_EQ(ontic::read<Place>(backend, hero)->y, 3);
    EXPECT_TRUE(ontic::has<Body>(backend, hero));
    EXPECT_FALSE(ontic::alive(backend, old));
    EXPECT_EQ(ontic::children(backend, hero), std::vector{level->report().find("new")});

    ontic::Entity late;
    ontic::each(backend, [&](const Body&) {
        late = ontic::spawn_prefab(backend, level->report(), "pack").value();
    });
    EXPECT_EQ(ontic::read<Target>(backend, late)->value, hero);
    EXPECT_EQ(ontic::children(backend, late).size(), 1U);

    B other;
    EXPECT_TRUE(test::fails(ontic::spawn_prefab(other, level->report(), "pack"),
                            ontic::ErrorCode::invalid_argument));

    const std::string quicksave = test::saved(backend, schema);
    ontic::remove_from(backend, hero).value();
    const ontic::Entity again = test::load_text(backend, schema, quicksave).value().find("hero");
    late = ontic::spawn_prefab(backend, level->report(), "pack").value();
    EXPECT_EQ(ontic::read<Target>(backend, late)->value, again);
    write(R"({"id": "hero", "kind": "Player", "fields": {"place": {"x": 1, "y": 4}}})",
          R"({"kind": "Monster"})");
    ASSERT_TRUE(test::ok(level->apply()));
    EXPECT_EQ(ontic::read<Place>(backend, again)->y, 4);
}

template <class B>
void check_saves() {
    check_travel<B>();
    check_unknown<B>();
    check_bulk<B>();
    check_reload_and_prefabs<B>();
}

} // namespace saves

#include "game.hpp"
#include "support.hpp"

#include <map>
#include <set>
#include <thread>

namespace lasting_ids_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::SaveFormat;

constexpr auto cast = ontic::schema<Player, Monster>();

template <class B>
Entity spawn(B& backend, std::string title) {
    return ontic::entity_of(
        backend,
        ontic::spawn_into(backend, Player{.place = {}, .title = std::move(title), .body = {}})
            .value());
}

/// The title of the entity with each of these ids in a save of the backend, or "-".
template <class B>
std::string titles(const B& backend, SaveFormat format,
                   std::initializer_list<std::string_view> ids) {
    ontic::World world;
    const auto report = load_text(world, cast, saved(backend, cast, format));
    EXPECT_TRUE(ok(report));
    std::string found;
    for (const std::string_view id : ids) {
        const Title* title = report ? world.find<Title>(report->find(id)) : nullptr;
        found.append(found.empty() ? "" : " ").append(title != nullptr ? title->value : "-");
    }
    return found;
}

template <class B>
void check_lasting_ids() {
    for (const SaveFormat format : both_formats) {
        B editor;
        const Entity ann = spawn(editor, "Ann");
        spawn(editor, "Bob");
        const Entity cy = spawn(editor, "Cy");
        EXPECT_EQ(titles(editor, format, {"0", "1", "2"}), "Ann Bob Cy");
        ontic::remove_from(editor, ann).value();
        EXPECT_EQ(titles(editor, format, {"0", "1", "2"}), "- Bob Cy");
        ontic::remove_from(editor, cy).value();

        B next_day;
        ASSERT_TRUE(ok(load_text(next_day, cast, saved(editor, cast, format))));
        spawn(next_day, "Di");
        EXPECT_EQ(titles(next_day, format, {"0", "1", "2", "3"}), "- Bob - Di");
    }
}

TEST(LastingIds, AnIdIsKeptAndNeverGivenOutAgain) {
    check_lasting_ids<ontic::World>();
    check_lasting_ids<ontic::Tables<Player, Monster>>();
}

TEST(LastingIds, OneWhoseIdIsTakenGetsAFreshOne) {
    const std::string level =
        with_entities({R"({"id": 4, "kind": "Player", "fields": {"title": "four"}})",
                       R"({"id": "hero", "kind": "Player", "fields": {"title": "hero"}})"});
    for (const SaveFormat format : both_formats) {
        ontic::World world;
        const ontic::LoadReport first = load_text(world, cast, level).value();
        const ontic::LoadReport second = load_text(world, cast, level).value();
        world.find<Title>(second.find(4))->value = "four2";
        world.find<Title>(second.find("hero"))->value = "hero2";
        EXPECT_EQ(titles(world, format, {"4", "hero", "5", "6"}), "four hero four2 hero2");

        for (const Entity entity : first.entities()) world.destroy(entity);
        ASSERT_TRUE(ok(load_text(world, cast, level)));
        EXPECT_EQ(titles(world, format, {"4", "hero", "5", "6", "7"}), "four hero four2 hero2 -");
    }
}

TEST(LastingIds, AQuickloadAmongManyOthersGetsItsIdsBack) {
    ontic::World world;
    for (int i = 0; i != 100; ++i) spawn(world, "other");
    static_cast<void>(saved(world, cast));
    const std::string room =
        with_entities({R"({"id": 500, "kind": "Player", "fields": {"title": "a"}})",
                       R"({"id": "b", "kind": "Player", "fields": {"title": "b"}})"});
    for (int round = 0; round != 200; ++round) {
        const ontic::LoadReport report = load_text(world, cast, room).value();
        if (round % 50 == 49) {
            EXPECT_EQ(titles(world, SaveFormat::binary, {"99", "500", "b", "501"}), "other a b -");
        }
        for (const Entity entity : report.entities()) world.destroy(entity);
    }
}

TEST(LastingIds, NamesAndPathsIntoPrefabsAreKeptWithTheirReferences) {
    const std::string level = with_entities(
        {R"({"id": "boss", "prefab": "tank"})", R"({"id": 7, "prefab": "tank"})",
         R"({"prefab": "tank"})",
         R"({"id": -3, "kind": "Monster", "fields": {"target": "7/gun"}})"},
        R"("prefabs": {"gun": {"id": "self", "kind": "Player", "fields": {"title": "gun"}},
                       "tank": {"id": "hull", "kind": "Player", "fields": {"title": "hull"},
                                "children": [{"id": "gun", "prefab": "gun"}]}},)");
    for (const SaveFormat format : both_formats) {
        ontic::World world;
        ASSERT_TRUE(ok(load_text(world, cast, level)));
        EXPECT_EQ(titles(world, format, {"boss", "boss/gun", "7", "7/gun", "hull", "gun"}),
                  "hull gun hull gun - -");
        const std::string bytes = saved(world, cast, format);
        ontic::World again;
        const ontic::LoadReport report = load_text(again, cast, bytes).value();
        EXPECT_EQ(again.find<Target>(report.find(-3))->value, report.find("7/gun"));
        EXPECT_EQ(ontic::parent_of(again, report.find("7/gun")), report.find(7));
        EXPECT_EQ(saved(again, cast, format), bytes);
    }
}

struct Friends {
    std::vector<Entity> all;
};

TEST(LastingIds, ReferencesOfEverySortHoldWhereIdsAreNotPlaces) {
    constexpr auto all = ontic::schema<Monster, Friends, ontic::Resource<Score>, Gravity>();
    for (const std::string_view next :
         {"0", "100000", "5000000000", "4611686018427387900", "18446744073709551615"}) {
        ontic::World from;
        ASSERT_TRUE(ok(
            load_text(from, all, with_entities({}, R"("next_id": )" + std::string{next} + ","))));
        std::vector<Entity> pack;
        for (std::size_t i = 0; i != 40; ++i) {
            pack.push_back(from.spawn(Monster{}));
            from.set(pack[i], Place{static_cast<float>(i), 0});
        }
        static_cast<void>(saved(from, all));
        for (std::size_t i = 0; i != 40; ++i) {
            from.set(pack[i], Target{pack[i * 7 % 40]});
            if (i % 3 == 0) from.set(pack[i], Friends{{pack[39 - i], pack[0]}});
        }
        ontic::set_parent(from, pack[5], pack[9]).value();
        ontic::set_resource(from, Score{1, pack[11]}).value();
        from.destroy(pack[2]);
        for (const SaveFormat format : both_formats) {
            const std::string bytes = saved(from, all, format);
            ontic::World to;
            ASSERT_TRUE(ok(load_text(to, all, bytes)));
            EXPECT_EQ(ontic::hash(to, all), ontic::hash(from, all)) << next;
            if (next.size() < 15) {
                EXPECT_EQ(saved(to, all, format), bytes);
            }
        }
    }
}

TEST(LastingIds, ARestoreBringsIdsBackAndReusesNone) {
    ontic::World world;
    const Entity ann = spawn(world, "Ann");
    static_cast<void>(saved(world, cast));
    spawn(world, "Bob");
    const ontic::Snapshot before = world.snapshot(cast).value();
    spawn(world, "Cy");
    EXPECT_EQ(titles(world, SaveFormat::json, {"0", "1", "2"}), "Ann Bob Cy");
    world.destroy(ann);
    static_cast<void>(saved(world, cast));

    ASSERT_TRUE(ok(world.restore(before)));
    spawn(world, "Di"); // with the handle that Cy had
    EXPECT_EQ(titles(world, SaveFormat::json, {"0", "1", "2", "3"}), "Ann Bob - Di");
}

TEST(LastingIds, NamesStayWithTheirEntitiesWhenAnEarlierOneHasDied) {
    const auto named = [](const std::string& id) {
        return R"({"kind": "Player", "id": ")" + id + R"(", "fields": {"title": ")" + id + R"("}})";
    };
    for (const SaveFormat format : both_formats) {
        ontic::World world;
        const auto level =
            load_text(world, cast, with_entities({named("ann"), named("bob"), named("cy")}));
        world.destroy(level.value().find("ann"));
        // With so many, a save looks the ids up; with a snapshot, it then copies their record.
        for (int i = 0; i != 1000; ++i) spawn(world, "extra");
        const ontic::Snapshot sharer = world.snapshot(cast).value();
        EXPECT_EQ(titles(world, format, {"ann", "bob", "cy", "0"}), "- bob cy extra");
    }
}

TEST(LastingIds, ThreadsThatSaveAtOnceAgree) {
    ontic::World world;
    for (int i = 0; i != 200; ++i) spawn(world, "one");
    std::string theirs;
    std::thread other{[&] { theirs = saved(world, cast, SaveFormat::binary); }};
    const std::string ours = saved(world, cast, SaveFormat::binary);
    other.join();
    EXPECT_EQ(ours, theirs);
}

} // namespace lasting_ids_test

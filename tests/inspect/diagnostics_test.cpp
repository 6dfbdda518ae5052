#include "fleet.hpp"
#include "inspect/recorder.hpp"

#include <ontic/diagnostics.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <fstream>
#include <map>
#include <random>
#include <set>
#include <stdexcept>
#include <thread>

namespace {

using namespace fleet;
using ontic::World;
using ontic::Zone;
using Lines = std::vector<std::string>;

testing::AssertionResult has(const std::string& text, std::string_view part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << part << " is not in\n" << text;
}

/// Two builds may be tested at once.
std::string scratch_path(const char* name) {
    return testing::TempDir() + "ontic_" + std::to_string(std::random_device{}()) + name;
}

struct Game {
    explicit Game(std::size_t threads = 1) : schedule{world, {.threads = threads}} {
        ontic::spawn_n(world, 30'000, rock).value();
        add_systems(schedule);
    }

    World world;
    ontic::Schedule<World> schedule;
};

/// For one thread. Each line is a zone, indented by its depth.
struct Log final : ontic::ZoneHooks {
    std::uint64_t begin(const Zone& zone) noexcept override {
        lines.emplace_back(open.size(), ' ').append(zone.name);
        if (zone.sort == Zone::Sort::commands) lines.back() += "'s commands";
        return open.emplace_back(lines.size());
    }
    void end(const Zone& zone, std::uint64_t begun) noexcept override {
        EXPECT_EQ(begun, open.back());
        EXPECT_EQ(*std::to_address(zone.name.end()), '\0');
        open.pop_back();
        for (const Zone::Member& member : zone.members)
            shares[std::string{member.name}] = member.share;
    }

    Lines lines;
    std::vector<std::uint64_t> open;
    std::map<std::string, float> shares;
};

TEST(Zones, NestAndCoverTheFrame) {
    Game game;
    Log log;
    Log second;
    const ontic::Subscription hooks[] = {game.schedule.add_hooks(log),
                                         game.schedule.add_hooks(second)};
    game.schedule.run(0).value();
    EXPECT_EQ(log.lines, (Lines{"frame", " stage", "  drag + move", " scuttle",
                                " scuttle's commands", " events"}));
    EXPECT_EQ(second.lines, log.lines);
    EXPECT_NEAR(log.shares["drag"] + log.shares["move"], 1, 1e-3);
}

TEST(Zones, EndAfterAnException) {
    World world;
    ontic::Schedule schedule{world};
    schedule.add("throws", [] { throw std::runtime_error{"on purpose"}; });
    Log log;
    const ontic::Subscription hooks = schedule.add_hooks(log);
    EXPECT_THROW(schedule.run(0).value(), std::runtime_error);
    EXPECT_EQ(log.lines, (Lines{"frame", " throws"}));
    EXPECT_TRUE(log.open.empty());
}

TEST(Zones, HooksMayBeDestroyedInAFrame) {
    World world;
    ontic::Schedule schedule{world};
    auto log = std::make_unique<Log>();
    ontic::Subscription hooks = schedule.add_hooks(*log);
    Lines heard;
    schedule.add("drops", [&] {
        heard = log->lines;
        hooks.unsubscribe();
        log = nullptr;
    });
    schedule.run(0).value();
    EXPECT_EQ(heard, (Lines{"frame", " drops"}));
}

TEST(Profiler, ChangesNoResult) {
    Game plain;
    Game timed{2};
    ontic::Profiler profiler;
    profiler.attach(timed.schedule);
    for (Game* game : {&plain, &timed, &plain, &timed}) game->schedule.run(1).value();
    EXPECT_EQ(ontic::hash(timed.world, schema), ontic::hash(plain.world, schema));
}

TEST(Profiler, TimesEachSystemThatRanWhileItIsOn) {
    ontic::Profiler profiler;
    {
        Game game;
        profiler.attach(game.schedule);
        game.schedule.run(0).value();
        std::set<std::string> names;
        for (const auto& [name, seconds] : profiler.take_times()) names.insert(name);
        EXPECT_EQ(names, (std::set<std::string>{"drag", "move", "scuttle"}));
        profiler.attach();
        game.schedule.run(0).value();
        EXPECT_TRUE(profiler.take_times().empty());
        profiler.attach(game.schedule);
    }
    EXPECT_TRUE(has(profiler.trace(), "drag + move"));
}

TEST(Profiler, TellsANewNameFromAnOldOneAtItsAddress) {
    ontic::detail::inspection::Recorder recorder{8};
    std::string name = "first";
    for (const char* text : {"first", "other"}) {
        name = text;
        const Zone zone = {Zone::Sort::system, name};
        recorder.end(zone, recorder.begin(zone));
    }
    EXPECT_EQ(recorder.names(), (Lines{"first", "other"}));
}

TEST(Trace, HasFramesAndThreads) {
    World world;
    ontic::Schedule schedule{world, {.threads = 2}};
    std::atomic<int> arrived = 0;
    // Each waits for the other, so they have to be on two threads.
    const auto meet = [&] {
        for (const int wanted = (arrived++ / 2 + 1) * 2; arrived < wanted;)
            std::this_thread::yield();
    };
    schedule.add(awkward, meet).parallel();
    schedule.add("bad \xff byte", meet).parallel();
    ontic::Profiler profiler;
    profiler.attach(schedule);
    for (int frame = 0; frame != 3; ++frame) schedule.run(0).value();

    const std::string path = scratch_path("trace.json");
    profiler.write_trace(path).value();
    const auto trace = nlohmann::json::parse(std::ifstream{path});
    std::remove(path.c_str());
    std::map<std::string, int> counts;
    std::set<int> threads;
    double frame_end = 0;
    for (const auto& event : trace["traceEvents"]) {
        ++counts[event["name"]];
        if (event["ph"] != "X") continue;
        const double end = event["ts"].get<double>() + event["dur"].get<double>();
        if (event["cat"] == "frame") frame_end = end;
        EXPECT_LE(end, frame_end + 1e-4);
        threads.insert(event["tid"].get<int>());
    }
    EXPECT_EQ(counts["frame"], 3);
    EXPECT_EQ(counts[awkward], 3);
    EXPECT_EQ(counts["bad \xef\xbf\xbd byte"], 3);
    EXPECT_EQ(counts["thread_name"], 2);
    EXPECT_EQ(threads, (std::set{1, 2}));
    EXPECT_EQ(profiler.write_trace(path + "/nowhere").error().code(), ontic::ErrorCode::io);
}

TEST(Trace, KeepsTheLatestZones) {
    World world;
    ontic::Schedule schedule{world};
    schedule.add("early", [] {}).run_if([](ontic::Time time) { return time.frame < 5; });
    ontic::Profiler profiler{{.zones = 6}};
    profiler.attach(schedule);
    for (int frame = 0; frame != 8; ++frame) schedule.run(0).value();
    EXPECT_EQ(nlohmann::json::parse(profiler.trace())["traceEvents"].size(), 2U + 6U);
    EXPECT_FALSE(has(profiler.trace(), "early"));
}

TEST(Text, HasEveryFieldAndTheFamily) {
    World world;
    const ontic::Entity flagship = world.spawn(Ship{.name = "a \"b\"\n\x1b"});
    const ontic::Entity ship = world.spawn(Ship{.name = "Brisk",
                                                .position = {0.1F, -2},
                                                .health = 15,
                                                .target = flagship,
                                                .cargo = {3, 5},
                                                .shield = Shield{}});
    world.set(ship, Docked{}).value();
    ontic::set_parent(world, ship, flagship).value();
    EXPECT_EQ(ontic::to_text(std::as_const(world), schema, ship).value(), R"(Ship 0x1
  name: "Brisk"
  position: {x: 0.1, y: -2.0}
  velocity: {x: 0.0, y: 0.0}
  health: 15
  crippled: true
  mood: patrolling
  target: 0x0
  cargo: [3, 5]
  serial: 0
  shield: {charge: 50}
  booster: none
  Docked: {}
  (parent): 0x0
)");
    EXPECT_TRUE(has(ontic::to_text(world, schema, flagship).value(), R"(name: "a \"b\"\n\u001b")"));
    EXPECT_EQ(ontic::to_text(world, schema, world.create()).value(), "entity 0x2\n");
    world.destroy(ship).value();
    EXPECT_EQ(ontic::to_text(world, schema, ship).error().code(), ontic::ErrorCode::dead_entity);
}

TEST(Text, EscapesWhatWouldCommandATerminalOrTurnTheLine) {
    World world;
    const ontic::Entity ship = world.spawn(Ship{.name = "é\xc2\x9b\xe2\x80\xae\x7f"});
    EXPECT_TRUE(has(ontic::to_text(world, schema, ship).value(), R"(name: "é\u009b\u202e\u007f")"));
}

struct Link {
    std::shared_ptr<Link> left;
    std::shared_ptr<Link> right;
};

TEST(Text, EndsForAValueThatContainsItself) {
    const auto link = std::make_shared<Link>();
    *link = {link, link};
    World world;
    const ontic::Entity entity = world.create();
    world.set(entity, *link).value();
    EXPECT_TRUE(ontic::to_text(world, ontic::schema<Link>(), entity).value().ends_with("...\n"));
    *link = {};
}

TEST(Dot, OfAKindHasNeedsInputsAndEvents) {
    const std::string dot = ontic::to_dot<Ship>();
    EXPECT_TRUE(has(dot, R"(n4 [label="crippled\ncomputed")"));
    EXPECT_TRUE(has(dot, R"(n3 -> n4 [label="input of")"));
    EXPECT_TRUE(has(dot, R"(n9 -> n10 [label="needed by")"));
    EXPECT_TRUE(has(dot, R"(n11 [label="Hit\nevent")"));
    EXPECT_TRUE(has(dot, R"(n11 -> n3 [label="handled by")"));
    EXPECT_TRUE(has(dot, R"(n5 -> n13 [label="sends")"));
}

TEST(Dot, OfAScheduleHasOrderConflictsAndWhatRanTogether) {
    Game game;
    EXPECT_FALSE(has(ontic::to_dot(game.schedule).value(), "did not run"));
    game.schedule.run(0).value();
    const std::string dot = ontic::to_dot(game.schedule).value();
    EXPECT_TRUE(has(dot, R"(label="update: ran together")"));
    EXPECT_TRUE(has(dot, "; n0 n1 }"));
    EXPECT_TRUE(has(dot, R"(n0 -> n1 [label="Velocity")"));
    EXPECT_TRUE(has(dot, R"(n1 -> n2 [label="before")"));
    EXPECT_TRUE(has(dot, "did not run"));

    game.schedule.add("lost", [] {}).after("nothing");
    EXPECT_TRUE(has(ontic::to_dot(game.schedule).error().message(), "nothing"));
}

TEST(Dot, ASystemWithTheWholeBackendConflictsWithAll) {
    World world;
    ontic::Schedule schedule{world};
    schedule.add("reads", [](const Position&) {});
    schedule.add("rules", [](World&) {});
    schedule.add("idles", [] {});
    const std::string dot = ontic::to_dot(schedule).value();
    EXPECT_TRUE(has(dot, R"(n0 -> n1 [label="the backend")"));
    EXPECT_TRUE(has(dot, R"(n1 -> n2 [label="the backend")"));
}

#ifdef TEST_DOT
/// Each line of text that Graphviz would draw.
std::set<std::string> drawn(const std::string& dot) {
    const std::string path = scratch_path("graph");
    std::ofstream{path} << dot;
    const std::string command = TEST_DOT " -Tjson -o '" + path + ".json' '" + path + "'";
    EXPECT_EQ(std::system(command.c_str()), 0);
    const auto flat = nlohmann::json::parse(std::ifstream{path + ".json"}).flatten();
    std::remove(path.c_str());
    std::remove((path + ".json").c_str());
    std::set<std::string> lines;
    for (const auto& item : flat.items()) {
        if (item.key().ends_with("/text")) lines.insert(item.value().get<std::string>());
    }
    return lines;
}

TEST(Dot, NamesStayTextInGraphviz) {
    Game game;
    const char* const breaks_out = R"(x"]; evil [label="\)";
    game.schedule.add(breaks_out, [] {});
    const std::set<std::string> lines = drawn(ontic::to_dot(game.schedule).value());
    EXPECT_TRUE(lines.contains(awkward));
    EXPECT_TRUE(lines.contains(breaks_out));
    EXPECT_TRUE(drawn(ontic::to_dot<Ship>()).contains("StateChanged"));
}
#endif

} // namespace

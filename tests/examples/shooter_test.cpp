// Plays the shooter without a window, step by step, so that whole games can be compared.

#include <shooter/game.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <span>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace shooter {
namespace {

using Drawn = std::tuple<Look, float, float, float, float, float>;

/// A game after some steps, with nothing that depends on an order.
struct Moment {
    std::uint64_t hash;
    std::vector<Drawn> sprites;
    std::uint64_t points;
    unsigned health;

    bool operator==(const Moment&) const = default;
};

Moment moment_of(const Game& game, const Picture& picture) {
    Moment moment{game.hash(), {}, picture.score.points, picture.health};
    for (const auto& [look, sprites] : picture.batches) {
        for (const auto& [place, brightness] : sprites) {
            moment.sprites.emplace_back(look, place.at.x, place.at.y, place.radius, place.angle,
                                        brightness);
        }
    }
    std::ranges::sort(moment.sprites);
    return moment;
}

/// Ten seconds of the shipped level, on `engines[engine]` and, if `restless`, on the next one after
/// every few steps.
std::vector<Moment> play(std::size_t engine, bool restless) {
    Level level;
    ontic::load(level, level_schema, SHOOTER_LEVEL, {.strict = true}).value();
    // Crowds, from the start: it is where enemies meet that an order could show.
    ontic::each(level, [](Brood& brood) { brood.first_wave = 1, brood.count = 3; });
    std::unique_ptr<Game> game = engines[engine].make();
    game->start(level).value();

    ontic::GameLoop loop{{.step = 1.0 / steps_a_second}};
    std::vector<Moment> moments;
    for (int frame = 0; frame != 100; ++frame) {
        const float angle = 0.3F * static_cast<float>(frame);
        Controls held;
        held.move = towards(angle * 0.7F);
        held.aim = towards(angle);
        const Picture picture = game->advance(loop, 0.104, held).value();
        if (restless) {
            std::unique_ptr<Game> next = engines[++engine % std::size(engines)].make();
            next->copy(*game).value();
            game = std::move(next);
        }
        moments.push_back(moment_of(*game, picture));
    }
    return moments;
}

std::ptrdiff_t frames_alike(const std::vector<Moment>& a, const std::vector<Moment>& b) {
    return std::ranges::mismatch(a, b).in1 - a.begin();
}

TEST(Shooter, IsTheSameGameOnEveryBackendAndAcrossSwitches) {
    const std::vector<Moment> on_world = play(0, false);
    EXPECT_GT(on_world.back().points, 0U);
    EXPECT_LT(on_world.back().health, on_world.front().health);

    for (std::size_t engine = 1; engine != std::size(engines); ++engine)
        EXPECT_EQ(frames_alike(on_world, play(engine, false)), 100) << engines[engine].name;
    EXPECT_EQ(frames_alike(on_world, play(0, true)), 100);
}

/// The picture after so many steps of a game whose save has these entities, in its fifth wave.
Picture after(int steps, const std::string& entities, Vec move = {}) {
    const std::string file = std::string{R"({"ontic": 1, "resources": {"Score": {"steps": 3600}},)"}
                                 .append(R"("entities": [)")
                                 .append(entities)
                                 .append("]}");
    const std::span<const std::byte> bytes = std::as_bytes(std::span{file});
    const std::unique_ptr<Game> game = on_world();
    game->load(std::vector<std::byte>{bytes.begin(), bytes.end()}).value();
    ontic::GameLoop loop{{.step = 1.0 / steps_a_second, .max_steps = 1000}};
    Controls held;
    held.move = move;
    return game->advance(loop, (steps + 0.5) / steps_a_second, held).value();
}

std::string entity_at(const char* kind, int x, int y) {
    std::ostringstream text;
    text << R"({"kind": ")" << kind << R"(", "fields": {"place": {"at": {"x": )" << x
         << R"(, "y": )" << y << "}}}},";
    return text.str();
}

/// Where the ship is after two seconds of flying one way.
Vec ship_after(int x, int y, Vec move, const std::string& others = "") {
    const Picture picture = after(120, entity_at("Player", x, y).append(others), move);
    return picture.batches.at(Player{}.look).at(0).place.at;
}

TEST(Shooter, AShipThatSticksOutOfTheFieldCanOnlyComeBack) {
    EXPECT_EQ(ship_after(10, 320, {-1, 0}).x, 10);
    EXPECT_EQ(ship_after(1275, 320, {1, 0}).x, 1275);
    EXPECT_EQ(ship_after(640, 10, {0, -1}).y, 10);
    EXPECT_EQ(ship_after(640, 700, {0, 1}).y, 700);
    EXPECT_GT(ship_after(-50, 320, {1, 0}).x, 400);
}

TEST(Shooter, AShipInABlockCanLeaveItButNotTheField) {
    const std::string block = entity_at("Block", 30, 320);
    EXPECT_GT(ship_after(40, 320, {1, 0}, block).x, 400);
    EXPECT_NEAR(ship_after(40, 320, {-1, 0}, block).x, 20, 2);
    EXPECT_NEAR(ship_after(10, 100, {0, 1}, block).y, 280, 2) << "a block stops it at the edge too";
}

/// How many enemies a gate with this brood hatches in five steps.
std::size_t hatched(const char* brood) {
    const std::string entities =
        entity_at("Player", 640, 320)
            .append(R"({"kind": "Gate", "fields": {"look": {"shape": "spiral"}, "brood": {)")
            .append(brood)
            .append("}}}");
    return after(5, entities).batches[Look{}].size();
}

TEST(Shooter, AGateMakesSenseOfAnyCountAndPeriod) {
    EXPECT_EQ(hatched(R"("count": 1)"), 3U);
    EXPECT_EQ(hatched(R"("count": 0)"), 0U);
    EXPECT_EQ(hatched(R"("count": 255)"), 12U);
    for (const char* never : {R"("period": 1e30)", R"("period": "Infinity")", R"("period": "NaN")"})
        EXPECT_EQ(hatched(never), 0U) << never;
    for (const char* always : {R"("period": 0)", R"("period": -1e30)"})
        EXPECT_EQ(hatched(always), 5 * 3U) << always;
}

} // namespace
} // namespace shooter

// What 10,000 entities that share three assets cost to load, and then to poll. It fails unless
// three files are decoded and an idle poll takes under 0.1% of a 16 ms frame.

#include <character/sample_files.hpp>
#include <ontic/assets.hpp>
#include <ontic/ontic.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <set>
#include <vector>

namespace {

struct Unit {
    ontic::Asset<ontic::Model> model;
    ontic::Asset<ontic::Animation> walk;
    ontic::Asset<ontic::Audio> step;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"model">(ontic::asset<"unit.glb">),
                          ontic::field<"walk">(ontic::asset<"clips.glb#Walk">),
                          ontic::field<"step">(ontic::asset<"step.wav">));
};

constexpr std::size_t entities = 10'000;
constexpr std::size_t rounds = 31;
constexpr int frames = 1'000'000;
constexpr double frame_nanoseconds = 16e6;

template <class F>
double nanoseconds(F&& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::nano>{std::chrono::steady_clock::now() - start}
        .count();
}

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

struct Game {
    explicit Game(const std::filesystem::path& root) : loader(root) {}

    ontic::FileLoader loader;
    ontic::World world;
    ontic::EventBus<ontic::World> bus{world};
    ontic::AssetTracker<ontic::World> tracker{bus};
};

ONTIC_NOINLINE bool poll(Game& game) { return game.loader.poll().empty() && game.tracker.poll(); }

std::size_t distinct_assets(ontic::World& world) {
    std::set<const void*> seen;
    ontic::each(world, [&](const ontic::Field<Unit, "model">& model,
                           const ontic::Field<Unit, "walk">& walk,
                           const ontic::Field<Unit, "step">& step) {
        seen.insert({&*model.value, &*walk.value, &*step.value});
    });
    return seen.size();
}

} // namespace

int main() {
    const sample::Folder folder;
    folder.write("unit.glb", sample::glb());
    folder.write("clips.glb", sample::glb());
    folder.write("step.wav", sample::wav(8000));

    std::vector<double> spawns;
    std::vector<double> events;
    std::vector<double> polls;
    std::uint64_t most_decoded = 0;
    bool sound = true;
    for (std::size_t round = 0; round < rounds; ++round) {
        Game game{folder.path};
        std::size_t ready = 0;
        game.bus.subscribe([&](const ontic::AssetsReady&) { ++ready; }).detach();
        spawns.push_back(nanoseconds([&] {
            for (std::size_t i = 0; i < entities; ++i)
                sound = game.tracker.spawn<Unit>(game.loader) && sound;
        }));
        game.loader.wait();
        events.push_back(nanoseconds([&] { sound = poll(game) && game.bus.dispatch() && sound; }));
        polls.push_back(nanoseconds([&] {
            for (int frame = 0; frame < frames; ++frame) sound = poll(game) && sound;
        }));
        most_decoded = std::max(most_decoded, game.loader.files_decoded());
        sound = sound && ready == entities && distinct_assets(game.world) == 3;
    }

    const double idle = median(polls) / frames;
    std::printf("files decoded for %zu entities  %d\n", entities, static_cast<int>(most_decoded));
    std::printf("spawn with three requests         %.0f ns an entity\n", median(spawns) / entities);
    std::printf("send and deliver AssetsReady      %.0f ns an entity\n", median(events) / entities);
    std::printf("poll with nothing pending         %.1f ns a frame, %.6f%% of 16 ms\n", idle,
                100 * idle / frame_nanoseconds);
    if (!sound) std::fputs("the entities didn't all get the same three assets\n", stderr);
    return sound && most_decoded == 3 && idle < frame_nanoseconds / 1000 ? 0 : 1;
}

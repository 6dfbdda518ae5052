// Loads a model, its walk animation and a sound into one kind, and spawns it into World and EnTT.
//
//     character                        on files that it makes
//     character ROOT MODEL SOUND       on yours; the model needs a clip called Walk

#include "sample_files.hpp"

#include <ontic/assets.hpp>
#include <ontic/ontic.hpp>

#ifdef EXAMPLE_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <cstdio>
#include <string>
#include <thread>

namespace {

struct Character {
    ontic::Asset<ontic::Model> model;
    ontic::Asset<ontic::Animation> walk;
    ontic::Asset<ontic::Audio> step;
    int health = 100;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"model">(ontic::asset<"models/character.glb">),
                          ontic::field<"walk">(ontic::asset<"models/character.glb#Walk">),
                          ontic::field<"step">(ontic::asset<"sounds/step.wav">));
};

template <class Backend>
void describe(const char* name, Backend& backend) {
    ontic::each(backend, [&](const ontic::Field<Character, "model">& model,
                             const ontic::Field<Character, "walk">& walk,
                             const ontic::Field<Character, "step">& step) {
        std::printf("%s: %zu nodes, %s for %.2f s, a sound of %.2f s at %u Hz\n", name,
                    model.value->nodes.size(), walk.value->name.c_str(),
                    static_cast<double>(walk.value->seconds), step.value->seconds(),
                    step.value->sample_rate);
    });
}

int run(const std::filesystem::path& root, const Character& wanted) {
    ontic::FileLoader loader{root};

    // Load first, and then spawn.
    const ontic::Result<Character> hero = ontic::load_with(loader, wanted).wait();
    if (!hero) {
        std::fprintf(stderr, "%s\n", hero.error().message().c_str());
        return 1;
    }
    ontic::World world;
    if (!ontic::spawn_into(world, *hero)) return 1;
    describe("World", world);
#ifdef EXAMPLE_HAS_ENTT
    entt::registry registry;
    if (!ontic::spawn_into(registry, *hero)) return 1;
    describe("EnTT", registry);
#endif

    // Or spawn at once, and hear of the assets in some later frame.
    ontic::EventBus bus{world};
    ontic::AssetTracker tracker{bus};
    const ontic::Subscription ready =
        bus.subscribe([](const ontic::AssetsReady&) { std::puts("a second character is ready"); });
    if (!tracker.spawn(loader, wanted)) return 1;
    while (tracker.pending() != 0) {
        loader.poll();
        if (!tracker.poll() || !bus.dispatch()) return 1;
        std::this_thread::yield();
    }
    std::printf("%d files were decoded\n", static_cast<int>(loader.files_decoded()));
    return 0;
}

} // namespace

int main(int count, char** arguments) {
    if (count == 4) {
        const std::string model = arguments[2];
        return run(arguments[1], {ontic::Asset<ontic::Model>{model},
                                  ontic::Asset<ontic::Animation>{model + "#Walk"},
                                  ontic::Asset<ontic::Audio>{arguments[3]}});
    }
    if (count != 1) {
        std::fputs("usage: character [ROOT MODEL SOUND]\n", stderr);
        return 2;
    }
    const sample::Folder folder;
    folder.write("models/character.glb", sample::glb());
    folder.write("sounds/step.wav", sample::wav(2000));
    return run(folder.path, Character{});
}

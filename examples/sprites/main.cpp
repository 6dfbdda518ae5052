// Shares: 100,000 sprites with 50 materials are drawn in 50 batches, and one pool has no gravity.

#include <ontic/ontic.hpp>

#include <cstdio>
#include <span>
#include <string>
#include <vector>

namespace {

struct Position {
    float x = 0, y = 0;
};

struct Material {
    std::string texture;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

struct Gravity {
    float pull = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};

struct Sprite {
    Position position;
    Material material;
};

/// As much of a renderer as batching needs: it fills a vertex buffer and lists the draw calls.
struct Renderer {
    struct Call {
        const Material* material;
        std::size_t sprites;
    };
    std::vector<Position> vertices;
    std::vector<Call> calls;
};

Material material(std::size_t number) { return {"texture" + std::to_string(number % 50) + ".png"}; }

} // namespace

int main() {
    ontic::World world;
    const ontic::Entity balloon = world.spawn(Sprite{{0, 100}, material(0)});
    ontic::spawn_n(world, 99'999, [](std::size_t i) {
        return Sprite{{static_cast<float>(i % 1000), 100}, material(i + 1)};
    }).value();

    world.set_share(Gravity{9.8F}).value();
    world.set_share(world.pool_of(balloon), Gravity{0}).value();
    ontic::each(world, [](Position& at, const Gravity& gravity) { at.y -= gravity.pull; });

    Renderer renderer;
    ontic::each_batch(world, [&](const Material& used, ontic::Batch<const Position> sprites) {
        sprites.each_block([&](std::span<const Position> run) {
            renderer.vertices.insert(renderer.vertices.end(), run.begin(), run.end());
        });
        renderer.calls.push_back({&used, sprites.size()});
    });

    std::size_t floating = 0;
    for (const Position& at : renderer.vertices) floating += at.y == 100 ? 1 : 0;
    std::printf("%zu sprites in %zu draw calls; the %zu with %s didn't fall\n",
                renderer.vertices.size(), renderer.calls.size(), floating,
                renderer.calls.front().material->texture.c_str());
}

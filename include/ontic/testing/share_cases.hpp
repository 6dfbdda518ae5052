#pragma once

#include <ontic/ops/shares.hpp>
#include <ontic/query/each_batch.hpp>
#include <ontic/query/where.hpp>
#include <ontic/testing/entity_cases.hpp>

#include <span>
#include <vector>

// Conformance: shares, at the two scopes that every backend has.

namespace ontic::detail::conformance {

/// Twelve tiles at x = 0 to 11, whose materials go 0, 1, 2, 0, ..., and a rock at x = 100.
template <class B>
std::vector<Entity> spawn_tiles(B& backend) {
    std::vector<Entity> tiles;
    for (int i = 0; i != 12; ++i) {
        const Tile tile{
            {static_cast<float>(i), 0}, {i % 3}, i < 2 ? std::optional{7} : std::nullopt};
        if (const auto id = spawn_into(backend, tile)) tiles.push_back(entity_of(backend, *id));
    }
    if (const auto id = spawn_into(backend, Rock{{100, 0}}))
        tiles.push_back(entity_of(backend, *id));
    return tiles;
}

/// The sum of x over the entities whose nearest material is this one.
template <class B>
float sum_with_shader(const B& backend, int shader) {
    float sum = 0;
    ontic::each(backend, where(Material{shader}), [&](const Position& at) { sum += at.x; });
    return sum;
}

template <class B>
void a_share_is_read_filtered_and_batched(Checker& check, B& backend) {
    const std::vector<Entity> tiles = spawn_tiles(backend);
    ONTIC_REQUIRE(tiles.size() == 13 && ontic::read<Material>(backend, tiles[4])->shader == 1);
    ONTIC_REQUIRE(extract<Tile>(backend, tiles[1])->team == 7 &&
                  !extract<Tile>(backend, tiles[2])->team);
    int sum = 0;
    for (const auto [material, team] : query<const Material, const Team*>(backend)) {
        sum += material.shader + (team != nullptr ? team->value : 0);
    }
    ONTIC_REQUIRE(sum == 12 + 14);
    ONTIC_REQUIRE(sum_with_shader(backend, 2) == 2 + 5 + 8 + 11 &&
                  sum_with_shader(backend, 3) == 0);

    std::vector<float> batches(3);
    int calls = 0;
    each_batch(backend, [&](const Material& material, Batch<Entity, Position> batch) {
        calls += batch.size() == 4 ? 1 : 100;
        for (const auto [entity, at] : batch) {
            at.y = 5;
            if (ontic::read<Position>(backend, entity)->x == at.x)
                batches.at(static_cast<std::size_t>(material.shader)) += at.x;
        }
    });
    ONTIC_REQUIRE(ontic::read<Position>(backend, tiles[7])->y == 5);
    ONTIC_REQUIRE(calls == 3 && batches == std::vector<float>{18, 22, 26});

    ONTIC_REQUIRE(update_in(backend, tiles[0], Tile{{}, {2}, {}}) &&
                  ontic::set(backend, tiles[2], Team{8}));
    ONTIC_REQUIRE(ontic::read<Material>(backend, tiles[3])->shader == 0 &&
                  ontic::read<Team>(backend, tiles[1])->value == 7);
    ONTIC_REQUIRE(!has<Team>(backend, tiles[0]) &&
                  ontic::read<Team>(backend, tiles[2])->value == 8);
}

template <class B>
void writing_a_share_changes_one_entity_when_the_query_ends(Checker& check, B& backend) {
    const std::vector<Entity> tiles = spawn_tiles(backend);
    ONTIC_REQUIRE(tiles.size() == 13);
    int visits = 0;
    ontic::each(backend, [&](Entity entity, Material& material, const Position& at) {
        ++visits;
        if (at.x == 3 || at.x == 6) material.shader = 9;
        if (at.x == 6) remove_from(backend, entity);
        if (ontic::read<Material>(backend, tiles[3])->shader != 0) check.fail("a write came early");
    });
    ONTIC_REQUIRE(visits == 12 && !alive(backend, tiles[6]));
    ONTIC_REQUIRE(sum_with_shader(backend, 9) == 3 && sum_with_shader(backend, 0) == 9);

    for ([[maybe_unused]] const auto [outer] : query<const Material>(backend, where(Material{0}))) {
        for (const auto [material] : query<Material>(backend, where(Material{9})))
            ++material.shader;
    }
    ONTIC_REQUIRE(ontic::read<Material>(backend, tiles[3])->shader == 9 + 2);
}

template <class B>
void a_world_share_stands_behind_every_entity(Checker& check, [[maybe_unused]] B& backend) {
    if constexpr (Raw<B>::has_context) {
        const std::vector<Entity> tiles = spawn_tiles(backend);
        const auto fall = [](Position& at, const Gravity& gravity) { at.y -= gravity.pull; };
        ontic::each(backend, fall);
        const std::uint64_t before = ontic::hash(backend, schema<Tile, Gravity>());
        ONTIC_REQUIRE(set_share(backend, Gravity{2}) &&
                      ontic::hash(backend, schema<Tile, Gravity>()) != before);
        ontic::each(backend, [](Gravity& gravity) { gravity.pull += 1; });
        ontic::each(backend, fall);
        ONTIC_REQUIRE(tiles.size() == 13 && ontic::read<Position>(backend, tiles[12])->y == -3);

        ONTIC_REQUIRE(set_share(backend, Material{2}) &&
                      find_share<Material>(backend, tiles[12])->shader == 2);
        ONTIC_REQUIRE(sum_with_shader(backend, 2) == 126 && sum_with_shader(backend, 0) == 18);
        int own = 0;
        each_block(backend, [&](std::span<const Position> run, At<Scope::entity, const Material>,
                                At<Scope::world, const Material> fallback) {
            own += static_cast<int>(run.size()) * fallback->shader;
            erase_share<Material>(backend);
        });
        ONTIC_REQUIRE(own == 24 && find_share<Material>(backend) == nullptr);
        ONTIC_REQUIRE(skipped_commands(backend).empty());
    } else {
        check.skip("the adapter has no context");
    }
}

} // namespace ontic::detail::conformance

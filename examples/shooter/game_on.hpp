#pragma once

#include "game.hpp"
#include "systems.hpp"

#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <utility>

namespace shooter {

template <class Backend>
class GameOn final : public Game {
public:
    GameOn() {
        ontic::set_resource(backend_, Rules{}).value();
        ontic::set_resource(backend_, Score{}).value();
        ontic::set_resource(backend_, Controls{}).value();
        add_systems(steps_);
        drawing_.add("draw", [this](Backend& backend, Time time) { draw(backend, time); });
    }

    ontic::Result<void> furnish(const ontic::World& level) override {
        ontic::Commands<Block, Gate> commands;
        if (auto queued = replace<Block>(level, commands); !queued) return queued;
        if (auto queued = replace<Gate>(level, commands); !queued) return queued;
        const Rules* rules = ontic::resource<Rules>(level);
        *ontic::resource<Rules>(backend_) = rules != nullptr ? *rules : Rules{};
        return commands.apply(backend_);
    }

    ontic::Result<void> spawn_player() override {
        Player player;
        player.place.at = ontic::resource<Rules>(backend_)->start;
        if (auto spawned = ontic::spawn_into(backend_, player); !spawned) return spawned.error();
        return {};
    }

    ontic::Result<Picture> advance(ontic::GameLoop& loop, double seconds,
                                   const Controls& held) override {
        *ontic::resource<Controls>(backend_) = held;
        if (auto ran = loop.advance(seconds, steps_, drawing_); !ran) return ran.error();
        return std::move(picture_);
    }

    ontic::Result<void> save(const std::filesystem::path& file) const override {
        return ontic::save(backend_, schema, file);
    }
    ontic::Result<void> save(std::vector<std::byte>& bytes) const override {
        return ontic::save(backend_, schema, bytes);
    }
    ontic::Result<ontic::LoadReport> load(const std::filesystem::path& file) override {
        return ontic::load(backend_, schema, file);
    }
    ontic::Result<ontic::LoadReport> load(std::span<const std::byte> bytes) override {
        return ontic::load(backend_, schema, bytes);
    }
    std::uint64_t hash() const override { return ontic::hash(backend_, schema); }

private:
    template <class K>
    ontic::Result<void> replace(const ontic::World& level, ontic::Commands<Block, Gate>& commands) {
        ontic::each(backend_, [&](Entity old, With<Kind<K>>) { commands.destroy(old); });
        for (const auto [fresh] : ontic::query<Entity, With<Kind<K>>>(level)) {
            const ontic::Result<K> whole = ontic::extract<K>(level, fresh);
            if (!whole) return whole.error();
            commands.spawn(*whole);
        }
        return {};
    }

    void draw(const Backend& backend, Time time) {
        picture_ = {.batches = {}, .score = *ontic::resource<Score>(backend)};
        const float lag = (1 - time.interpolation) / steps_a_second;
        using Rows = ontic::Batch<const Place, const Motion*, const Fuse*, const Tiles*>;
        ontic::each_batch(backend, [&](const Look& look, Rows rows) {
            std::vector<Sprite>& sprites = picture_.batches[look];
            for (const auto [place, motion, fuse, tiles] : rows) {
                Sprite sprite{place, fuse != nullptr ? std::min(fuse->left * 4, 1.F) : 1};
                if (motion != nullptr) sprite.place.at = place.at - motion->velocity * lag;
                repeat(sprite, tiles != nullptr ? *tiles : Tiles{}, sprites);
            }
        });
        ontic::each(backend, [&](const Health& health, With<Kind<Player>>) {
            picture_.health += health.left;
        });
    }

    static void repeat(const Sprite& first, Tiles tiles, std::vector<Sprite>& sprites) {
        for (int row = 0; row != tiles.rows; ++row) {
            for (int column = 0; column != tiles.columns; ++column) {
                const Vec cell = {static_cast<float>(column), static_cast<float>(row)};
                sprites.emplace_back(first).place.at =
                    first.place.at + cell * (2 * first.place.radius);
            }
        }
    }

    Backend backend_;
    ontic::Schedule<Backend> steps_{backend_}, drawing_{backend_};
    Picture picture_;
};

} // namespace shooter

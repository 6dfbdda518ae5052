#pragma once

#include "game.hpp"
#include "systems.hpp"

#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <algorithm>
#include <utility>
#include <variant>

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

    ontic::Result<void> start(const Level& level) override {
        if (auto furnished = furnish(level); !furnished) return furnished;
        Player player;
        player.place.at = ontic::resource<Rules>(backend_)->start;
        if (auto spawned = ontic::spawn_into(backend_, player); !spawned) return spawned.error();
        return {};
    }

    ontic::Result<void> furnish(const Level& level) override {
        const Rules* rules = ontic::resource<Rules>(level);
        *ontic::resource<Rules>(backend_) = rules != nullptr ? *rules : Rules{};
        return replace<Block>(level).and_then([&] { return replace<Gate>(level); });
    }

    ontic::Result<Picture> advance(ontic::GameLoop& loop, double seconds,
                                   const Controls& held) override {
        *ontic::resource<Controls>(backend_) = held;
        if (auto ran = loop.advance(seconds, steps_, drawing_); !ran) return ran.error();
        return std::move(picture_);
    }

    ontic::Result<void> show_in(ontic::Inspector& inspector) override {
        return inspector.attach(backend_, schema, steps_, drawing_);
    }

    ontic::Result<void> save(Save& to) const override {
        return std::visit([&](auto& place) { return ontic::save(backend_, schema, place); }, to);
    }

    ontic::Result<void> load(const Save& from) override {
        const auto read = [&](const auto& place) {
            return ontic::load(backend_, schema, place, {.strict = true});
        };
        if (auto loaded = std::visit(read, from); !loaded) return loaded.error();
        return {};
    }

    std::uint64_t hash() const override { return ontic::hash(backend_, schema); }

private:
    template <class K>
    ontic::Result<void> replace(const Level& level) {
        Commands<K> commands;
        ontic::each(backend_, [&](Entity old, With<Kind<K>>) { commands.destroy(old); });
        ontic::each(level, [&](Entity fresh, With<Kind<K>>) {
            commands.spawn(ontic::extract<K>(level, fresh).value());
        });
        return commands.apply(backend_);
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

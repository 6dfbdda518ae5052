#include "support/results.hpp"
#include "support/shares.hpp"
#include "support/steps.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <vector>

// Random operations on shares at all four scopes, against a model that knows nothing of storage.

namespace shares_model_test {

using namespace test;
using ontic::Entity;
using test::Step;

/// A Drawn, less its Number.
struct Expected {
    std::optional<int> material;
    std::optional<int> layer;
    bool frozen = false;

    auto operator<=>(const Expected&) const = default;
    [[nodiscard]] std::pair<bool, bool> archetype() const { return {material.has_value(), frozen}; }
    [[nodiscard]] bool keyed() const { return material || layer; }
};

class Trial {
public:
    void run(const Step& step) {
        const auto [operation, whom, given] = step;
        const int value = given % 3;
        if (entities_.empty() || operation % 13 == 0) {
            const auto layer = given % 2 == 0 ? std::optional{Layer{value}} : std::nullopt;
            entities_[world_.spawn(Drawn{{}, {value}, layer})] = {
                value, layer ? std::optional{value} : std::nullopt};
            return;
        }
        const auto chosen =
            std::next(entities_.begin(), static_cast<std::ptrdiff_t>(whom % entities_.size()));
        if (operation % 2 == 0) return change(operation % 13, chosen->first, value);
        const ontic::detail::Deferral<ontic::World>::Scope query{world_};
        change(operation % 13, chosen->first, value);
    }

    void check() {
        RC_ASSERT(ontic::detail::storage_of(world_).validate().empty() &&
                  ontic::skipped_commands(world_).empty());
        std::map<Entity, int> expected;
        std::map<Expected, ontic::PoolId> pools;
        for (const auto& [key, held] : by_pool_) pools[key] = held.pool;
        for (const auto& [entity, state] : entities_) {
            if (const std::optional<int> depth = nearest(state)) expected[entity] = *depth;
            RC_ASSERT(pools.try_emplace(state, world_.pool_of(entity)).first->second ==
                      world_.pool_of(entity));
            RC_ASSERT(world_.has<Material>(entity) == state.material.has_value());
            if (state.material) RC_ASSERT(world_.find<Material>(entity)->shader == *state.material);
        }
        RC_ASSERT(std::cmp_equal(
            count_pools(world_),
            std::ranges::count_if(pools, [](const auto& pool) { return pool.first.keyed(); })));

        std::map<Entity, int> by_each;
        std::map<Entity, int> by_where;
        std::map<Entity, int> by_batch;
        std::set<int> batches;
        ontic::each(world_,
                    [&](Entity entity, const Layer& layer) { by_each[entity] = layer.depth; });
        for (int depth = 0; depth != 3; ++depth) {
            ontic::each(world_, ontic::where(Layer{depth}),
                        [&](Entity entity) { RC_ASSERT(by_where.emplace(entity, depth).second); });
        }
        ontic::each_batch(world_, [&](const Layer& layer, ontic::Batch<Entity> batch) {
            RC_ASSERT(batches.insert(layer.depth).second);
            for (const auto [entity] : batch) by_batch[entity] = layer.depth;
        });
        RC_ASSERT(by_each == expected && by_where == expected && by_batch == expected);
    }

private:
    struct Held {
        ontic::PoolId pool;
        int depth;
    };

    [[nodiscard]] std::optional<int> nearest(const Expected& state) const {
        if (state.layer) return state.layer;
        if (by_pool_.contains(state)) return by_pool_.at(state).depth;
        if (by_archetype_.contains(state.archetype())) return by_archetype_.at(state.archetype());
        return at_world_;
    }

    void change(int operation, Entity entity, int value) {
        Expected& state = entities_.at(entity);
        const ontic::PoolId pool = world_.pool_of(entity);
        const ontic::ArchetypeId archetype = world_.archetype_of(entity);
        switch (operation) {
        case 1:
            return world_.set(entity, Material{value}).value(), void(state.material = value);
        case 2:
            return world_.erase<Material>(entity).value(), state.material.reset();
        case 3:
            return world_.set(entity, Layer{value}).value(), void(state.layer = value);
        case 4:
            return world_.erase<Layer>(entity).value(), state.layer.reset();
        case 5:
            return (state.frozen = !state.frozen) ? world_.set(entity, Frozen{}).value()
                                                  : world_.erase<Frozen>(entity).value();
        case 6:
            return world_.destroy(entity).value(), void(entities_.erase(entity));
        case 7:
            return world_.set_share(pool, Layer{value}).value(),
                   void(by_pool_[state] = {pool, value});
        case 8:
            if (by_pool_.empty()) return;
            world_.erase_share<Layer>(by_pool_.begin()->second.pool).value();
            return void(by_pool_.erase(by_pool_.begin()));
        case 9:
            return world_.set_share(archetype, Layer{value}).value(),
                   void(by_archetype_[state.archetype()] = value);
        case 10:
            return world_.erase_share<Layer>(archetype).value(),
                   void(by_archetype_.erase(state.archetype()));
        case 11:
            at_world_ = value == 0 ? std::nullopt : std::optional{value};
            return (at_world_ ? world_.set_share(Layer{value}) : world_.erase_share<Layer>())
                .value();
        default:
            ontic::each(world_, [&](Layer& layer, ontic::Without<Frozen>) { layer.depth = value; });
            for (auto& [each, expected] : entities_) {
                if (!expected.frozen && nearest(expected).value_or(value) != value)
                    expected.layer = value;
            }
        }
    }

    ontic::World world_;
    std::map<Entity, Expected> entities_;
    std::map<Expected, Held> by_pool_;
    std::map<std::pair<bool, bool>, int> by_archetype_;
    std::optional<int> at_world_;
};

TEST(SharesModel, RandomOperationsMatchIt) {
    EXPECT_TRUE(rc::check([] {
        Trial trial;
        for (const Step& step : test::random_steps()) {
            trial.run(step);
            trial.check();
        }
    }));
}

} // namespace shares_model_test

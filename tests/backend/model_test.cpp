#include "support/results.hpp"
#include "support/types.hpp"

#include <custom_ecs/adapter.hpp>
#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <rapidcheck.h>

#include <map>
#include <set>
#include <tuple>
#include <vector>

// Random operations against a simple model, on every backend. Each batch runs by one of three
// routes (at once, inside a query, through Commands), which must all end in the state that the
// model gives.

namespace model_test {

using namespace test;
using ontic::Entity;

struct Thing {
    Number number;
    Sprite sprite;
    std::optional<RigidBody> body;
};

/// What the model knows of one entity; a component is its value, or nothing.
struct Expected {
    bool alive = true;
    std::optional<int> number, sprite, body, velocity;
    bool frozen = false;
    bool is_thing = false;
    bool operator==(const Expected&) const = default;
};

/// Each is taken modulo what it chooses from: the action, the entity, the value.
using Step = std::tuple<std::uint8_t, std::uint8_t, std::uint8_t>;
using Batch = std::pair<std::uint8_t, std::vector<Step>>;

Sprite sprite_of(int value) { return {std::string(static_cast<std::size_t>(value), 's')}; }

Thing thing_of(int value) {
    return {{value},
            sprite_of(value),
            value % 2 == 0 ? std::optional{RigidBody{static_cast<float>(value)}} : std::nullopt};
}

template <class Backend>
class Trial {
public:
    void run(const Batch& batch) {
        use_commands_ = batch.first % 3 == 2;
        {
            std::optional<decltype(ontic::query<Entity>(backend_).begin())> running;
            if (batch.first % 3 == 1) running = ontic::query<Entity>(backend_).begin();
            immediate_ = !running && !use_commands_;
            for (const auto& [action, pick, value] : batch.second) step(action, pick, value);
        }
        static_cast<void>(commands_.apply(backend_));
        // Commands give no handles, so what they spawn is recognised by a serial number.
        ontic::each(backend_,
                    [&](Entity entity, const Serial& serial) { handles_[serial.index] = entity; });
        tokens_.clear();
        compare();
    }

private:
    struct Serial {
        std::size_t index;
    };

    void step(int action, std::size_t pick, int value) {
        if (action % 16 < 4 || model_.empty()) return spawn(value);
        const std::size_t i = model_.size() - 1 - pick % model_.size();
        Expected& entity = model_[i];
        const auto number = static_cast<float>(value);
        switch (action % 16) {
        case 4:
            return set(i, Number{value}, entity.number, value);
        case 5:
            return set(i, sprite_of(value), entity.sprite, value);
        case 6:
            return set(i, RigidBody{number}, entity.body, value);
        case 7:
            return set(i, Velocity{number}, entity.velocity, value);
        case 8:
            return set(i, Frozen{}, entity.frozen, true);
        case 9:
            return erase<Number>(i, entity.number);
        case 10:
            return erase<Sprite>(i, entity.sprite);
        case 11:
            return erase<RigidBody>(i, entity.body);
        case 12:
            return value % 2 == 0 ? erase<Velocity>(i, entity.velocity)
                                  : erase<Frozen>(i, entity.frozen);
        case 13:
            return update(i, value);
        default:
            return destroy(i);
        }
    }

    static void take_on(Expected& entity, int value) {
        entity.number = entity.sprite = value;
        entity.body = value % 2 == 0 ? std::optional{value} : std::nullopt;
    }

    void spawn(int value) {
        const std::size_t first = model_.size();
        const std::size_t count = !use_commands_ && value % 8 == 0 ? 70 : 1;
        Expected fresh;
        fresh.is_thing = true;
        take_on(fresh, value);
        model_.resize(first + count, fresh);
        handles_.resize(first + count);
        if (use_commands_) {
            commands_.set(tokens_[first] = commands_.spawn(thing_of(value)), Serial{first});
            return;
        }
        std::vector<ontic::IdOf<Backend>> ids(count);
        if (count == 1) {
            ids[0] = ontic::spawn_into(backend_, thing_of(value)).value();
        } else {
            ontic::spawn_n(backend_, ids, [&](std::size_t) { return thing_of(value); }).value();
        }
        for (std::size_t i = 0; i != count; ++i)
            handles_[first + i] = ontic::entity_of(backend_, ids[i]);
    }

    /// Gives `queue` the command's target, or else runs `direct` and checks what it says.
    void change(std::size_t i, auto queue, auto direct) {
        if (use_commands_) return tokens_.contains(i) ? queue(tokens_[i]) : queue(handles_[i]);
        const bool succeeded = direct(handles_[i]).has_value();
        RC_ASSERT(succeeded == model_[i].alive || (succeeded && !immediate_));
    }

    template <class C>
    void set(std::size_t i, C component, auto& known, auto value) {
        change(
            i, [&](auto target) { commands_.set(target, component); },
            [&](Entity entity) { return ontic::set(backend_, entity, component); });
        if (model_[i].alive) known = value;
    }

    template <class C>
    void erase(std::size_t i, auto& known) {
        change(
            i, [&](auto target) { commands_.template erase<C>(target); },
            [&](Entity entity) { return ontic::erase<C>(backend_, entity); });
        known = {};
    }

    void update(std::size_t i, int value) {
        if (use_commands_) return;
        change(
            i, [](auto) {},
            [&](Entity entity) { return ontic::update_in(backend_, entity, thing_of(value)); });
        if (model_[i].alive) take_on(model_[i], value);
    }

    void destroy(std::size_t i) {
        change(
            i, [&](auto target) { commands_.destroy(target); },
            [&](Entity entity) { return ontic::remove_from(backend_, entity); });
        model_[i] = {};
        model_[i].alive = false;
    }

    static Expected observe(const Number* number, const Sprite* sprite, const RigidBody* body,
                            const Velocity* velocity, const Frozen* frozen,
                            const ontic::Kind<Thing>* tag) {
        Expected seen;
        if (number != nullptr) seen.number = number->value;
        if (sprite != nullptr) seen.sprite = static_cast<int>(sprite->path.size());
        if (body != nullptr) seen.body = static_cast<int>(body->mass);
        if (velocity != nullptr) seen.velocity = static_cast<int>(velocity->x);
        seen.frozen = frozen != nullptr;
        seen.is_thing = tag != nullptr;
        return seen;
    }

    void compare() {
        std::multiset<Entity> expected_rows;
        std::size_t living = 0;
        for (std::size_t i = 0; i != model_.size(); ++i) {
            const auto find = [&]<class C>(C*) { return ontic::find<C>(backend_, handles_[i]); };
            Expected seen =
                observe(find(static_cast<Number*>(nullptr)), find(static_cast<Sprite*>(nullptr)),
                        find(static_cast<RigidBody*>(nullptr)),
                        find(static_cast<Velocity*>(nullptr)), find(static_cast<Frozen*>(nullptr)),
                        find(static_cast<ontic::Kind<Thing>*>(nullptr)));
            seen.alive = ontic::alive(backend_, handles_[i]);
            RC_ASSERT(seen == model_[i]);
            living += seen.alive ? 1 : 0;
            if (seen.number && seen.body && !seen.frozen) expected_rows.insert(handles_[i]);
        }
        std::multiset<Entity> rows;
        ontic::each(backend_, [&](Entity entity, const Number& number, const RigidBody&,
                                  const Sprite* sprite, ontic::Without<Frozen>) {
            RC_ASSERT(&number == ontic::find<Number>(backend_, entity) &&
                      sprite == ontic::find<Sprite>(backend_, entity));
            rows.insert(entity);
        });
        RC_ASSERT(rows == expected_rows);
        ontic::each(backend_, [&](Entity) { --living; });
        RC_ASSERT(living == 0U);
        if constexpr (std::is_same_v<Backend, ontic::World>) {
            RC_ASSERT(ontic::detail::storage_of(backend_).validate().empty());
            if (model_.size() % 5 == 0) backend_.shrink_to_fit().value();
        }
    }

    Backend backend_;
    ontic::Commands<Thing, Number, Sprite, RigidBody, Velocity, Frozen, Serial> commands_;
    std::vector<Expected> model_;
    std::vector<Entity> handles_;
    std::map<std::size_t, ontic::SpawnToken> tokens_;
    bool use_commands_ = false;
    bool immediate_ = true;
};

template <class Backend>
class Model : public ::testing::Test {};
using Backends = ::testing::Types<ontic::World, textbook::Ecs
#ifdef TEST_HAS_ENTT
                                  ,
                                  entt::registry
#endif
                                  >;
TYPED_TEST_SUITE(Model, Backends, );

// The seed is in RC_PARAMS, which CTest sets. Run without it to try another.
TYPED_TEST(Model, RandomOperationsMatchIt) {
    EXPECT_TRUE(rc::check([] {
        const auto byte = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint8_t>());
        const auto steps = rc::gen::container<std::vector<Step>>(rc::gen::tuple(byte, byte, byte));
        Trial<TypeParam> trial;
        for (const Batch& batch :
             *rc::gen::container<std::vector<Batch>>(rc::gen::pair(byte, steps))) {
            trial.run(batch);
        }
    }));
}

} // namespace model_test

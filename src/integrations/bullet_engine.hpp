#pragma once

#include <ontic/integrations/bullet/simulation.hpp>

#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

// A Simulation's state. Bullet's results depend on the order in which it is told things, so none of
// that may follow a backend's order or handles: bodies are added by height, and all else goes by
// that order.

namespace ontic::bullet {

inline btVector3 to_bullet(Vector value) { return {value.x, value.y, value.z}; }
inline Vector from_bullet(const btVector3& value) {
    return {static_cast<float>(value.x()), static_cast<float>(value.y()),
            static_cast<float>(value.z())};
}

inline bool finite(Vector value) {
    return std::isfinite(value.x) && std::isfinite(value.y) && std::isfinite(value.z);
}

/// What tells whether a body is at rest; see bullet_sleep.cpp.
struct Rest {
    struct Step {
        bool forced = false; ///< The game applied a force or a torque.
        bool hangs = false;
        bool lies = false;
        bool cushioned = false; ///< It lies against a dynamic body.
        btScalar slip = 0;      ///< Its highest speed relative to what it lies on.
    };

    Step step;
    btScalar speed = 0;
    bool settled = false;
    btVector3 position{0, 0, 0}; ///< Where it was last slow.
};

struct Simulation::Record {
    Entity entity;
    std::uint64_t number = 0; ///< In the order of adding.
    bool offered = false;
    Build wanted_build = {};
    State wanted = {};
    Build build = {};
    State seen = {};      ///< What the entity had after the last push or pull.
    State simulated = {}; ///< What Bullet had then.
    Rest rest;
    /// What its activation will be when it is next dynamic.
    int activation = ACTIVE_TAG;
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btRigidBody> body; ///< Null until it is added.
};

struct Simulation::Engine {
    struct Touch {
        std::pair<std::uint64_t, std::uint64_t> numbers;
        Contact contact; ///< As the body with the lower number gets it.
    };

    /// Pairs no two entities of which neither is dynamic. Bullet leaves that to their masks, which
    /// would take a group away from the game.
    struct Pairs final : btHashedOverlappingPairCache {
        explicit Pairs(const Engine& owner) : engine(&owner) {}
        btBroadphasePair* addOverlappingPair(btBroadphaseProxy* a, btBroadphaseProxy* b) override;
        const Engine* engine;
    };

    /// Bullet's own `setGravity` passes over the bodies that sleep.
    struct World final : btDiscreteDynamicsWorld {
        explicit World(Engine& owner)
            : btDiscreteDynamicsWorld(&owner.dispatcher, &owner.broadphase, &owner.solver,
                                      &owner.configuration),
              engine(&owner) {}
        void setGravity(const btVector3& gravity) override;
        const Engine* engine;
    };

    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    /// Null for an object that the game added itself.
    [[nodiscard]] Record* record_of(const btCollisionObject* object) const;

    void add(Record& record);
    void update(Record& record);
    void remove(Record& record);
    /// Wakes whatever rests on or hangs from the bodies that are about to change, jump or go.
    void disturb_neighbours();
    /// Wakes the sleepers that a fixed body may now be in. Bullet looks for no contact between
    /// those.
    void wake_around(const Record& record);

    /// Changes the body where `record.build` differs from `before`, and nowhere else. A new body
    /// has no `before`.
    void build(Record& record, const Build* before);
    /// Gives new frictions and restitutions to the contact points that Bullet has kept.
    void refresh_surfaces();

    void find_contacts();

    /// These come before and after each step.
    void note_forces();
    void keep_moving_bodies_awake();

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    Pairs pairs{*this};
    btDbvtBroadphase broadphase{&pairs};
    btSequentialImpulseConstraintSolver solver;
    World world{*this};

    std::optional<Vector> first_gravity;    ///< As the game had set it up by the first step.
    std::optional<Vector> resource_gravity; ///< What the last step took from a `Gravity`.

    std::unordered_map<Entity, Record> records;
    std::unordered_map<const btCollisionObject*, Record*> by_body;
    std::vector<Record*> order;
    std::vector<Record*> arrivals;
    std::vector<const btCollisionObject*> resurfaced; ///< For `refresh_surfaces`.
    std::uint64_t added = 0;
    Entity faulty;
    const char* fault = nullptr;

    std::vector<Touch> touches;
    std::vector<Touch> earlier_touches;
    std::vector<Contact> contacts;
};

} // namespace ontic::bullet

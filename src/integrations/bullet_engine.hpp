#pragma once

#include <ontic/integrations/bullet/simulation.hpp>

#include <btBulletDynamicsCommon.h>

#include <cstdint>
#include <memory>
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

struct Simulation::Record {
    Entity entity;
    std::uint64_t number = 0; ///< In the order of adding.
    bool offered = false;
    Build wanted_build = {};
    State wanted = {};
    Build build = {};
    State seen = {};      ///< What the entity had after the last push or pull.
    State simulated = {}; ///< What Bullet had then.
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btRigidBody> body; ///< Null until it is added.
};

struct Simulation::Engine {
    struct Touch {
        std::pair<std::uint64_t, std::uint64_t> numbers;
        Contact contact; ///< As the body with the lower number gets it.
    };

    Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine();

    /// Null for an object that the game added itself.
    [[nodiscard]] const Record* record_of(const btCollisionObject* object) const;

    void add(Record& record);
    void update(Record& record);
    void remove(Record& record);
    /// Wakes whatever rests on these bodies.
    void wake_neighbours();
    void find_contacts();

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};

    std::unordered_map<Entity, Record> records;
    std::unordered_map<const btCollisionObject*, const Record*> by_body;
    std::vector<Record*> order;
    std::vector<Record*> arrivals;
    std::vector<const btCollisionObject*> disturbed;
    std::uint64_t added = 0;
    Entity faulty;
    const char* fault = nullptr;

    std::vector<Touch> touches;
    std::vector<Touch> earlier_touches;
    std::vector<Contact> contacts;
};

} // namespace ontic::bullet

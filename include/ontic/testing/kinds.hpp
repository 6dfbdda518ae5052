#pragma once

#include <ontic/kind/attributes.hpp>
#include <ontic/kind/reactions.hpp>
#include <ontic/kind/schema.hpp>
#include <ontic/kind/specs.hpp>
#include <ontic/ops/operations.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

// The kinds and components that the conformance suite stores. An adapter that maps or registers
// types needs to know them. The kinds are Actor, Rock, Crate, Vault, Keeper, Tile and Fighter.

namespace ontic::testing {

struct Position {
    float x = 0;
    float y = 0;
};

struct Velocity {
    float x = 0;
    float y = 0;
};

struct Label {
    std::string text;
};

struct Frozen {};

/// Its own type needs a Position.
struct Collider {
    float radius = 1;
    static constexpr auto ontic_attributes = attributes(needs<Position>);
};

struct Actor {
    Position position;
    int health = 100;
    Label label;
    std::optional<Velocity> velocity;
    std::optional<int> shield;
    std::optional<Frozen> frozen;
    Entity target;
};

struct Rock {
    Position position;
};

struct Bounds {
    float right = 0;
};

struct Mesh {
    int triangles = 0;
};

struct Secret {
    int code = 0;
};

/// Counts the calls of the suite's lazy function.
inline thread_local int meshes_built = 0;

/// Has a field of each strategy and each update behaviour, declared out of dependency order.
struct Crate {
    float area = 0;
    Bounds bounds;
    Collider collider;
    Rock rock;
    Mesh mesh;
    int serial = 0;
    int score = 0;

    static constexpr auto ontic_attributes = attributes(
        field<"rock">(flatten),
        field<"area">(computed<"bounds", "serial">(
            [](const Bounds& box, int number) { return box.right * static_cast<float>(number); })),
        field<"bounds">(computed<"position", "collider">(
            [](const Position& at, const Collider& shape) { return Bounds{at.x + shape.radius}; })),
        field<"mesh">(lazy([] { return Mesh{++meshes_built}; })), field<"serial">(keep),
        field<"score">(merge([](int current, int incoming) { return current + incoming; })));
};

/// Its secret is stored doubled and with the position added, and a negative one is refused.
struct Vault {
    Secret secret;
    Position position;
    Label label;

    static constexpr auto ontic_attributes = attributes(field<"secret">(
        needs<Position, Label>, custom([](auto& backend, auto id, Secret value) -> Result<void> {
            const std::optional<Position> at = ontic::read<Position>(backend, id);
            if (value.code < 0 || !at) return Error{ErrorCode::invalid_argument, "bad secret"};
            return ontic::set(backend, id, Secret{value.code * 2 + static_cast<int>(at->x)});
        })));
};

/// Can only be moved, and counts the live values that own the counter.
class Owner {
public:
    explicit Owner(int& count) noexcept : count_(&count) { ++count; }
    Owner(Owner&& other) noexcept : count_(std::exchange(other.count_, nullptr)) {}
    Owner& operator=(Owner&& other) noexcept {
        if (count_ != nullptr) --*count_;
        count_ = std::exchange(other.count_, nullptr);
        return *this;
    }
    ~Owner() {
        if (count_ != nullptr) --*count_;
    }

private:
    int* count_;
};

struct Keeper {
    Owner owner;
    bool awake = false;
};

struct Material {
    int shader = 0;
    static constexpr auto ontic_attributes = attributes(share);
};

/// A global share, which no entity stores.
struct Gravity {
    float pull = 0;
    static constexpr auto ontic_attributes = attributes(global_share<linear>);
};

struct Tile {
    Position position;
    Material material;
    std::optional<int> team;
    static constexpr auto ontic_attributes = attributes(field<"team">(share));
};
using Team = Field<Tile, "team">;

/// An event, which no entity stores.
struct Blow {
    int force = 0;
};

struct Fighter {
    int life = 0;
    std::optional<int> armour;

    static constexpr auto ontic_attributes = attributes(
        field<"life">(on<Blow>([](int& left, const Blow& blow) {
            return (left -= blow.force) > 0 ? ComponentUpdate::modified : ComponentUpdate::destroy;
        })),
        field<"armour">(on<Blow>([](int& layers, const Blow&) {
            return --layers > 0 ? ComponentUpdate::modified : ComponentUpdate::remove;
        })));
};

struct Score {
    std::int64_t points = 0;
};

} // namespace ontic::testing

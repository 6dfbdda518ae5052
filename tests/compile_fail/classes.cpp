#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace classes {

using ontic::attributes;
using ontic::base;
using ontic::member;
using ontic::member_count;
using ontic::members;

struct Marker {};
struct Body {
    double mass = 0;
    char layer = 0;
};

struct Miscounted : Marker {
    int near = 0;
    int far = 0;
#ifdef FAULT_wrong_member_count // isn't the number | Miscounted
    static constexpr auto ontic_attributes = attributes(member_count<3>);
#else
    static constexpr auto ontic_attributes = attributes(member_count<2>);
#endif
};

struct Light {
    Light() = default;
    float range = 0;
    static constexpr auto ontic_attributes = attributes(member_count<1>);
};
struct Spot : Light {
    Spot() = default;
#ifdef FAULT_inherited_member_count // may have inherited | Spot
    float angle = 0;
#endif
};

struct Rigid : Body {
    float spin = 0;
#ifdef FAULT_members_in_both // of its own and in a base | ontic::base<Base> | "rigid" | Rigid
#else
    static constexpr auto ontic_attributes() {
        return attributes(members(base<Body>, member<"spin">(&Rigid::spin)));
    }
#endif
};

struct Wheel : Body {
    double radius = 0;
#ifdef FAULT_unlisted_beside_a_base // leaves out some | Wheel
    double grip = 0;
#endif
    static constexpr auto ontic_attributes() {
        return attributes(members(base<Body>, member<"radius">(&Wheel::radius)));
    }
};

struct Cached : Body {
    double cache = 0;
    static constexpr auto ontic_attributes = attributes(members(base<Body>), ontic::rest_transient);
};
struct Scored : Cached {
    int score = 0;
#ifdef FAULT_inherited_rest_transient // inherits its base's members(...) | Scored
#else
    static constexpr auto ontic_attributes() {
        return attributes(members(base<Cached>, member<"score">(&Scored::score)));
    }
#endif
};

struct Unit : Body {
    char health = 0;
    static constexpr auto ontic_attributes() {
        return attributes(members(base<Body>, member<"health">(&Unit::health)));
    }
};
struct Sealed final : Unit {
#ifdef FAULT_inherited_by_a_final_class // inherits its base's members(...) | Sealed
    char in_padding = 0;
#endif
};

struct Heavy : Body {
    double mass = 0;
    static constexpr auto ontic_attributes() {
#ifdef FAULT_member_named_as_in_base // two members of one name | "mass"
        return attributes(members(base<Body>, member<"mass">(&Heavy::mass)));
#else
        return attributes(members(base<Body>, member<"load">(&Heavy::mass)));
#endif
    }
};

#ifdef FAULT_base_that_is_virtual // a public base of this class | Diamond
struct Diamond : virtual Body {
#else
struct Diamond : Body {
#endif
    static constexpr auto ontic_attributes = attributes(members(base<Body>));
};

#ifdef FAULT_base_that_is_a_container // make it a member | Route
struct Route : std::vector<int> {
    static constexpr auto ontic_attributes = attributes(members(base<std::vector<int>>));
};
#else
struct Route {
    std::vector<int> stops;
};
#endif

class Secret {
public:
    [[nodiscard]] int code() const { return code_; }
#ifdef FAULT_private_members // ontic::members(...) | "secrets" | Secret
#else
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"code">(&Secret::code_)));
    }
#endif

private:
    int code_ = 0;
};

struct Flags {
#ifdef FAULT_bit_field_in_a_member // has a bit-field | "flags" | Flags
    unsigned hidden : 1;
#else
    bool hidden;
#endif
};

struct Target {
#ifdef FAULT_pointer_in_a_member // in place of a pointer | "enemy" | Target
    Body* enemy;
#else
    ontic::Entity enemy;
#endif
};

struct Everything {
    Miscounted miscounted;
    Spot spot;
    Rigid rigid;
    Wheel wheel;
    Scored scored;
    Sealed sealed;
    Heavy heavy;
    Diamond diamond;
    Route route;
    std::vector<std::optional<Secret>> secrets;
    Flags flags;
    Target target;
};

struct Level {
    Everything everything;
};

struct Shape {
    virtual ~Shape() = default;
    float scale = 1;
    static constexpr auto ontic_attributes = attributes(member_count<1>);
};
struct Archer : Unit {
#ifdef FAULT_hash_of_inherited_members // inherits its base's members(...) | Archer
    int arrows = 0;
#endif
};
struct Hashed {
    Archer archer;
#ifdef FAULT_hash_of_a_base_pointer // hash can't tell which class | "shape"
    std::unique_ptr<Shape> shape;
#else
    Shape shape;
#endif
};
struct Holder {
    Hashed hashed;
};

std::uint64_t use(ontic::World& world) {
    ontic::load(world, ontic::schema<Level>(), "level.json");
    return ontic::hash(world, ontic::schema<Holder>());
}

} // namespace classes

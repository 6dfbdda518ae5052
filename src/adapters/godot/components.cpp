#include "components.hpp"

#include "scene_file.hpp"

#include <ontic/adapters/godot/components.hpp>

#include <algorithm>
#include <bit>
#include <initializer_list>

namespace ontic::detail::tscn {

namespace {

using godot::Audio, godot::Body, godot::Collider, godot::Mesh, godot::Sprite, godot::Transform2D,
    godot::Transform3D, godot::Vector3;

struct NodeClass {
    std::string_view in_godot_3;
    std::string_view in_godot_4;
    Space space;
    std::optional<Role> role = {};
    Body::Motion motion = {};
};

constexpr NodeClass node_classes[] = {
    {"Node", "Node", Space::none},
    {"Node2D", "Node2D", Space::flat},
    {"Spatial", "Node3D", Space::solid},
    {"RigidBody2D", "RigidBody2D", Space::flat, Role::body},
    {"RigidBody", "RigidBody3D", Space::solid, Role::body},
    {"KinematicBody2D", "CharacterBody2D", Space::flat, Role::body, Body::Motion::kinematic},
    {"KinematicBody", "CharacterBody3D", Space::solid, Role::body, Body::Motion::kinematic},
    {"StaticBody2D", "StaticBody2D", Space::flat, Role::body, Body::Motion::fixed},
    {"StaticBody", "StaticBody3D", Space::solid, Role::body, Body::Motion::fixed},
    {"MeshInstance2D", "MeshInstance2D", Space::flat, Role::mesh},
    {"MeshInstance", "MeshInstance3D", Space::solid, Role::mesh},
    {"Sprite", "Sprite2D", Space::flat, Role::sprite},
    {"Sprite3D", "Sprite3D", Space::solid, Role::sprite},
    {"CollisionShape2D", "CollisionShape2D", Space::flat, Role::collider},
    {"CollisionShape", "CollisionShape3D", Space::solid, Role::collider},
    {"AudioStreamPlayer", "AudioStreamPlayer", Space::none, Role::audio},
    {"AudioStreamPlayer2D", "AudioStreamPlayer2D", Space::flat, Role::audio},
    {"AudioStreamPlayer3D", "AudioStreamPlayer3D", Space::solid, Role::audio},
};

// The classes of Godot 3.2 to 4.6 that have a transform, and whose names don't end in 2D or 3D.
constexpr std::string_view also_flat =
    " AnimatedSprite BackBufferCopy CanvasGroup CanvasModulate NavigationPolygonInstance"
    " ParallaxLayer Sprite TileMap TileMapLayer TouchScreenButton YSort ";
constexpr std::string_view also_solid =
    " Area ARVRAnchor ARVRCamera ARVRController ARVROrigin BakedLightmap BoneAttachment Camera"
    " ClippedCamera CollisionObject CollisionPolygon CollisionShape ConeTwistJoint CPUParticles"
    " CSGBox CSGCombiner CSGCylinder CSGMesh CSGPolygon CSGPrimitive CSGShape CSGSphere CSGTorus"
    " CullInstance Decal DirectionalLight FogVolume Generic6DOFJoint GeometryInstance GIProbe"
    " GridMap HingeJoint ImmediateGeometry InterpolatedCamera Joint KinematicBody Light"
    " LightmapGI LightmapProbe Listener LOD MergeGroup MeshInstance MultiMeshInstance Navigation"
    " NavigationMeshInstance Occluder OmniLight OpenXRCompositionLayer"
    " OpenXRCompositionLayerCylinder OpenXRCompositionLayerEquirect OpenXRCompositionLayerQuad"
    " OpenXRHand OpenXRRenderModel OpenXRRenderModelManager OpenXRVisibilityMask Particles Path"
    " PathFollow PhysicalBone PhysicsBody PinJoint Portal ProximityGroup RayCast ReflectionProbe"
    " RemoteTransform RigidBody Room RoomGroup RoomManager RootMotionView ShapeCast Skeleton"
    " SliderJoint SoftBody Spatial SpotLight SpringArm StaticBody VehicleBody VehicleWheel"
    " VisibilityEnabler VisibilityNotifier VisualInstance VoxelGI ";

/// Nothing for a class that may be an extension's.
std::optional<Space> space_of_class(const std::string& name, bool old) {
    if (name.starts_with("NavigationAgent") || (old && name == "NavigationObstacle2D"))
        return Space::none;
    const std::string spaced = " " + name + " ";
    if (name.ends_with("3D") || contains(also_solid, spaced)) return Space::solid;
    if (name.ends_with("2D") || contains(also_flat, spaced)) return Space::flat;
    return std::nullopt;
}

/// For a node whose class says nothing. A Control has a rotation and a scale too, so those count
/// only where the class is unknown.
Space space_by_properties(const Lineage& node, bool old) {
    const auto has = [&](std::string_view key, std::string_view type) {
        const std::optional<Variant> found = node.value(key);
        return found && found->is_call(type);
    };
    if (has("transform", old ? "Transform" : "Transform3D") ||
        has(old ? "translation" : "position", "Vector3"))
        return Space::solid;
    if (has("position", "Vector2")) return Space::flat;
    if (node.fault.empty()) return Space::none;
    if (has("scale", "Vector3") || has("rotation", "Vector3")) return Space::solid;
    return has("scale", "Vector2") || node.find("rotation") != nullptr ? Space::flat : Space::none;
}

const NodeClass* find_class(std::string_view name, bool old) noexcept {
    for (const NodeClass& known : node_classes) {
        if ((old ? known.in_godot_3 : known.in_godot_4) == name) return &known;
    }
    return nullptr;
}

/// A property that is left out has its default, so that counts as read.
template <class Holder, class T>
bool read(const Holder& properties, std::string_view key, T& value) {
    const std::optional<Variant> found = properties.value(key);
    return !found || found->to(value);
}

template <class Holder>
bool read(const Holder& properties, std::string_view key, Space space, Vector3& value) {
    const std::optional<Variant> found = properties.value(key);
    if (!found) return true;
    const std::vector<Variant>& parts = found->items;
    return found->sort == Variant::Sort::call &&
           parts.size() == (space == Space::solid ? 3U : 2U) && parts[0].to(value.x) &&
           parts[1].to(value.y) && (parts.size() == 2 || parts[2].to(value.z));
}

std::string path_of(const Lineage& node, std::string_view key) {
    const Section* found = node.resource(key);
    return found != nullptr ? found->attributes.text("path").value_or("") : "";
}

bool same(float a, float b) noexcept {
    return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

Property flag(std::string_view key, bool value) { return {key, Variant::boolean(value), !value}; }

Property vector(std::string_view key, Space space, Vector3 value) {
    return space == Space::solid ? numbers(key, "Vector3", {value.x, value.y, value.z}, {0, 0, 0})
                                 : numbers(key, "Vector2", {value.x, value.y}, {0, 0});
}

Property file(std::string_view key, std::string_view type, const std::string& path) {
    if (path.empty()) return {key, {}, true};
    return {key, Variant::call(external, {Variant::string(type), Variant::string(path)}), false};
}

std::string_view shape_class(Collider::Shape shape, Space space, bool old) noexcept {
    const bool box = shape == Collider::Shape::box;
    if (space != Space::solid) return box ? "RectangleShape2D" : "CircleShape2D";
    if (old) return box ? "BoxShape" : "SphereShape";
    return box ? "BoxShape3D" : "SphereShape3D";
}

std::string_view volume_key(Space space, bool old) noexcept {
    return old && space == Space::solid ? "unit_db" : "volume_db";
}

template <class C>
void give(bool understood, C& value, ObjectData& into) {
    if (understood) ObjectAccess::set(into, value);
}

} // namespace

Property number(std::string_view key, float value, float usual) {
    return {key, Variant::real(value), same(value, usual)};
}

Property numbers(std::string_view key, std::string_view type, std::initializer_list<float> values,
                 std::initializer_list<float> usual) {
    Property made{key, Variant::call(type, {}), std::ranges::equal(values, usual, same)};
    for (const float value : values) {
        std::string& text = made.value.items.emplace_back(Variant::real(value)).text;
        if (text.ends_with(".0") && text != "-0.0")
            text.resize(text.size() - 2); // as Godot writes them
    }
    return made;
}

bool same_properties(const Properties& a, const Properties& b) {
    return std::ranges::equal(a, b, [](const Property& first, const Property& second) {
        return first.key == second.key && Style{}.print(first.value) == Style{}.print(second.value);
    });
}

Appearance NodeClasses::appearance(const Lineage& node) const {
    const std::string name = node.class_name();
    const bool own = node.layers.size() == 1 && node.fault.empty();
    // Godot 4 opens Godot 3's scenes too, whose properties have other names and meanings.
    const bool same_version = std::ranges::all_of(node.layers, [&](const Lineage::Layer& layer) {
        return (layer.file->document.style.format == 2) == old_;
    });
    const bool noted = node.metadata(flat_key) || node.metadata(solid_key);
    // An instance of a plain Node keeps a transform that it has been given.
    if (const NodeClass* known = find_class(name, old_);
        known != nullptr && same_version && (own || known->role || known->space != Space::none))
        return {known->space, known->role, own && !known->role,
                noted && known->space == Space::none};
    const std::optional<Space> space = space_of_class(name, old_);
    const Space found = space ? *space : space_by_properties(node, old_);
    return {found, {}, false, noted && found == Space::none};
}

void NodeClasses::read_role(const Lineage& node, Role role, Space space, ObjectData& into) const {
    if (role == Role::body) {
        Body body{find_class(node.class_name(), old_)->motion};
        give(read(node, "mass", body.mass) && read(node, "gravity_scale", body.gravity_scale) &&
                 read(node, "linear_velocity", space, body.velocity),
             body, into);
    } else if (role == Role::mesh) {
        Mesh mesh{path_of(node, "mesh")};
        give(true, mesh, into);
    } else if (role == Role::sprite) {
        Sprite sprite{path_of(node, "texture")};
        give(read(node, "flip_h", sprite.flip_h) && read(node, "flip_v", sprite.flip_v), sprite,
             into);
    } else if (role == Role::audio) {
        Audio audio{path_of(node, "stream")};
        give(read(node, volume_key(space, old_), audio.volume_db) &&
                 read(node, "autoplay", audio.autoplay),
             audio, into);
    } else {
        read_collider(node, space, into);
    }
}

void NodeClasses::add_role(const ObjectData& data, Role role, Space space, Properties& to) const {
    if (!has_role(data, role)) return;
    if (role == Role::body) {
        const Body& body = *data.find<Body>();
        to.push_back(number("mass", body.mass, 1));
        to.push_back(number("gravity_scale", body.gravity_scale, 1));
        to.push_back(vector("linear_velocity", space, body.velocity));
    } else if (role == Role::mesh) {
        to.push_back(file("mesh", "Mesh", data.find<Mesh>()->resource));
    } else if (role == Role::sprite) {
        const Sprite& sprite = *data.find<Sprite>();
        to.push_back(file("texture", old_ ? "Texture" : "Texture2D", sprite.texture));
        to.push_back(flag("flip_h", sprite.flip_h));
        to.push_back(flag("flip_v", sprite.flip_v));
    } else if (role == Role::audio) {
        const Audio& audio = *data.find<Audio>();
        to.push_back(file("stream", "AudioStream", audio.stream));
        to.push_back(number(volume_key(space, old_), audio.volume_db, 0));
        to.push_back(flag("autoplay", audio.autoplay));
    } else {
        add_collider(data, space, to);
    }
}

// Godot 3 gives a box by its half extents.

void NodeClasses::read_collider(const Lineage& node, Space space, ObjectData& into) const {
    const Section* shape = node.resource("shape");
    const std::string type = shape != nullptr && shape->tag == "sub_resource"
                                 ? shape->attributes.text("type").value_or("")
                                 : "";
    const bool solid = space == Space::solid;
    if (type == shape_class(Collider::Shape::round, space, old_)) {
        Collider round{Collider::Shape::round, {1, 1, 1}, !solid ? 10 : old_ ? 1 : 0.5F};
        give(read(shape->properties, "radius", round.radius), round, into);
    } else if (type == shape_class(Collider::Shape::box, space, old_)) {
        const float factor = old_ ? 2 : 1;
        Vector3 size = solid ? Vector3{1, 1, 1} : Vector3{20 / factor, 20 / factor, 1 / factor};
        const bool understood = read(shape->properties, old_ ? "extents" : "size", space, size);
        Collider box{Collider::Shape::box, {size.x * factor, size.y * factor, size.z * factor}};
        give(understood, box, into);
    }
}

void NodeClasses::add_collider(const ObjectData& data, Space space, Properties& to) const {
    const Collider& collider = *data.find<Collider>();
    const float factor = old_ ? 0.5F : 1;
    const Vector3 size = {collider.size.x * factor, collider.size.y * factor,
                          collider.size.z * factor};
    const Property extent = collider.shape == Collider::Shape::box
                                ? vector(old_ ? "extents" : "size", space, size)
                                : number("radius", collider.radius, 0);
    to.push_back(
        {"shape",
         Variant::call(internal, {Variant::string(shape_class(collider.shape, space, old_)),
                                  Variant::string(extent.key), extent.value}),
         false});
}

bool NodeClasses::has_transform(const ObjectData& data, Space space) noexcept {
    return (space == Space::flat && data.find<Transform2D>() != nullptr) ||
           (space == Space::solid && data.find<Transform3D>() != nullptr);
}

bool NodeClasses::has_role(const ObjectData& data, Role role) noexcept {
    switch (role) {
    case Role::body:
        return data.find<Body>() != nullptr;
    case Role::mesh:
        return data.find<Mesh>() != nullptr;
    case Role::sprite:
        return data.find<Sprite>() != nullptr;
    case Role::collider:
        return data.find<Collider>() != nullptr;
    case Role::audio:
        break;
    }
    return data.find<Audio>() != nullptr;
}

bool NodeClasses::is_role(const TypeInfo& type) noexcept {
    const auto known = {&type_info_of<Body>, &type_info_of<Mesh>, &type_info_of<Sprite>,
                        &type_info_of<Collider>, &type_info_of<Audio>};
    return std::ranges::any_of(known, [&](const TypeInfo* role) { return same_type(*role, type); });
}

bool NodeClasses::is_class_name(std::string_view name) const noexcept {
    return find_class(name, old_) != nullptr;
}

std::string_view NodeClasses::class_name(const ObjectData& data, std::optional<Role> role,
                                         Space space) const {
    const Body::Motion motion = role == Role::body
                                    ? std::min(data.find<Body>()->motion, Body::Motion::fixed)
                                    : Body::Motion{};
    for (const NodeClass& known : node_classes) {
        if (known.role == role && known.space == space && known.motion == motion)
            return old_ ? known.in_godot_3 : known.in_godot_4;
    }
    return class_name(data, role, Space::flat); // only sound can do without a space
}

} // namespace ontic::detail::tscn

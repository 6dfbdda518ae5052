#include "transforms.hpp"

#include <ontic/adapters/godot/components.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ontic::detail::tscn {

namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// Godot 3 and 4 each ignore the other's word.
std::string_view origin_key(const Style& style) noexcept {
    return style.format == 2 ? "translation" : "position";
}

bool is_transform_key(std::string_view key, Space space, const Style& style) noexcept {
    if (space == Space::none) return false;
    if (key.starts_with("global_")) key.remove_prefix(7);
    if (key == "transform" || key == "rotation" || key == "rotation_degrees" || key == "scale")
        return true;
    if (space == Space::flat) return key == "position";
    return key == origin_key(style) ||
           (style.format != 2 && (key == "quaternion" || key == "basis"));
}

/// The arguments of a Vector2 or its like, if there are so many.
template <std::size_t Count>
std::optional<std::array<float, Count>> arguments_of(const Variant& value) {
    std::array<float, Count> parts = {};
    if (value.sort != Variant::Sort::call || value.items.size() != Count) return std::nullopt;
    for (std::size_t i = 0; i != Count; ++i) {
        if (!value.items[i].to(parts[i])) return std::nullopt;
    }
    return parts;
}

// Which of a transform's parts have been set.
constexpr unsigned has_origin = 1;
constexpr unsigned has_rotation = 2;
constexpr unsigned has_scale = 4;
constexpr unsigned has_all = 7;

struct FlatPose {
    /// The parts that the property sets; none if it isn't understood.
    unsigned apply(std::string_view key, const Variant& from) {
        if (const auto pair = arguments_of<2>(from);
            pair && (key == "position" || key == "scale")) {
            (key == "scale" ? value.scale : value.position) = {(*pair)[0], (*pair)[1]};
            return key == "scale" ? has_scale : has_origin;
        }
        if (key == "rotation" && from.to(value.rotation)) return has_rotation;
        if (double degrees = 0; key == "rotation_degrees" && from.to(degrees)) {
            value.rotation = static_cast<float>(degrees * radians_per_degree);
            return has_rotation;
        }
        const auto matrix = arguments_of<6>(from);
        if (key != "transform" || !matrix) return 0;
        const auto [a, b, c, d, x, y] = *matrix;
        value = {{x, y},
                 std::atan2(b, a),
                 {std::hypot(a, b), std::copysign(std::hypot(c, d), a * d - b * c)}};
        return has_all;
    }

    godot::Transform2D value;
};

struct SolidPose {
    using Matrix = std::array<double, 9>; ///< By rows.
    static constexpr Matrix identity = {1, 0, 0, 0, 1, 0, 0, 0, 1};

    unsigned apply(std::string_view key, const Variant& from) {
        if (const auto whole = arguments_of<12>(from); whole && key == "transform") {
            set_basis(whole->data());
            value.origin = {(*whole)[9], (*whole)[10], (*whole)[11]};
            return has_all;
        }
        if (const auto basis = arguments_of<9>(from); basis && key == "basis") {
            set_basis(basis->data());
            return has_rotation | has_scale;
        }
        if (const auto quaternion = arguments_of<4>(from); quaternion && key == "quaternion") {
            set_quaternion((*quaternion)[0], (*quaternion)[1], (*quaternion)[2], (*quaternion)[3]);
            compose();
            return has_rotation;
        }
        const auto triple = arguments_of<3>(from);
        if (!triple) return 0;
        const auto [x, y, z] = *triple;
        if (key == "position" || key == "translation") {
            value.origin = {x, y, z};
            return has_origin;
        }
        if (key == "scale") {
            scale = {x, y, z};
            compose();
            return has_scale;
        }
        if (key != "rotation" && key != "rotation_degrees") return 0;
        set_euler(*triple, key == "rotation" ? 1 : radians_per_degree);
        compose();
        return has_rotation;
    }

    /// The rotation is what Gram-Schmidt leaves of the columns, and a mirror negates every scale.
    void set_basis(const float* rows) {
        Matrix& m = rotation;
        for (std::size_t i = 0; i != 3; ++i)
            value.basis[i] = {rows[3 * i], rows[3 * i + 1], rows[3 * i + 2]};
        std::copy_n(rows, 9, m.begin());
        const double sign = std::copysign(1.0, m[0] * (m[4] * m[8] - m[5] * m[7]) -
                                                   m[1] * (m[3] * m[8] - m[5] * m[6]) +
                                                   m[2] * (m[3] * m[7] - m[4] * m[6]));
        const auto dot = [&](std::size_t a, std::size_t b) {
            return m[a] * m[b] + m[3 + a] * m[3 + b] + m[6 + a] * m[6 + b];
        };
        for (std::size_t column = 0; column != 3; ++column) {
            scale[column] = sign * std::sqrt(dot(column, column));
            for (std::size_t earlier = 0; earlier != column; ++earlier) {
                const double shared = dot(column, earlier);
                for (std::size_t row = 0; row != 9; row += 3)
                    m[row + column] -= shared * m[row + earlier];
            }
            const double length = sign * std::sqrt(dot(column, column));
            for (std::size_t i = column; i < 9; i += 3)
                m[i] = length != 0 ? m[i] / length : identity[i];
        }
    }

    void set_quaternion(double x, double y, double z, double w) {
        const double s = 2 / (x * x + y * y + z * z + w * w);
        rotation = {1 - s * (y * y + z * z), s * (x * y - w * z),     s * (x * z + w * y),
                    s * (x * y + w * z),     1 - s * (x * x + z * z), s * (y * z - w * x),
                    s * (x * z - w * y),     s * (y * z + w * x),     1 - s * (x * x + y * y)};
    }

    void set_euler(const std::array<float, 3>& angles, double unit) {
        constexpr std::array<std::string_view, 6> orders = {"xyz", "xzy", "yxz",
                                                            "yzx", "zxy", "zyx"};
        rotation = identity;
        for (const char letter : orders[order]) {
            const auto axis = static_cast<std::size_t>(letter - 'x');
            const double sine = std::sin(double{angles[axis]} * unit);
            const double cosine = std::cos(double{angles[axis]} * unit);
            for (std::size_t row = 0; row != 9; row += 3) {
                double& a = rotation[row + (axis + 1) % 3];
                double& b = rotation[row + (axis + 2) % 3];
                const double turned = a * cosine + b * sine;
                b = b * cosine - a * sine;
                a = turned;
            }
        }
    }

    void compose() {
        const auto at = [&](std::size_t i) {
            return static_cast<float>(rotation[i] * scale[i % 3] + 0.0); // never -0
        };
        for (std::size_t i = 0; i != 3; ++i)
            value.basis[i] = {at(3 * i), at(3 * i + 1), at(3 * i + 2)};
    }

    godot::Transform3D value;
    Matrix rotation = identity;
    std::array<double, 3> scale = {1, 1, 1};
    std::size_t order = 2; ///< Godot's `rotation_order`.
};

template <class Pose>
std::string read_pose(const Lineage& node, Space space, ObjectData& into) {
    Pose pose;
    unsigned known = node.fault.empty() ? has_all : 0;
    std::string fault{node.fault};
    for (std::size_t i = node.layers.size(); i-- != 0;) {
        const Lineage::Layer& layer = node.layers[i];
        if (layer.node == nullptr) continue;
        const Style& style = layer.file->document.style;
        for (const Entry& entry : layer.node->section->properties) {
            if constexpr (std::is_same_v<Pose, SolidPose>) {
                if (std::uint64_t order = 0; style.format != 2 && entry.key == "rotation_order" &&
                                             entry.value().to(order) && order < 6)
                    pose.order = static_cast<std::size_t>(order);
            }
            if (!is_transform_key(entry.key, space, style)) continue;
            const unsigned parts = pose.apply(entry.key, entry.value());
            known = parts != 0 ? known | parts : 0;
            if (parts == 0)
                fault = "the " + entry.key + " at " + layer.file->file + ":" +
                        std::to_string(entry.line) + " can't be read as a local transform";
        }
    }
    if (known != has_all) return fault;
    ObjectAccess::set(into, pose.value);
    return {};
}

} // namespace

bool sets_transform(const Lineage& node, Space space) {
    return std::ranges::any_of(node.layers, [&](const Lineage::Layer& layer) {
        return layer.node != nullptr &&
               std::ranges::any_of(layer.node->section->properties, [&](const Entry& entry) {
                   return is_transform_key(entry.key, space, layer.file->document.style);
               });
    });
}

std::string read_transform(const Lineage& node, Space space, ObjectData& into) {
    if (space == Space::none) return std::string{node.fault};
    return space == Space::flat ? read_pose<FlatPose>(node, space, into)
                                : read_pose<SolidPose>(node, space, into);
}

std::optional<AnyTransform> transform_of(const ObjectData& data, Space space) {
    if (!NodeClasses::has_transform(data, space)) return std::nullopt;
    if (space == Space::flat) return *data.find<godot::Transform2D>();
    return *data.find<godot::Transform3D>();
}

Properties transform_properties(const std::optional<AnyTransform>& transform, const Style& style) {
    if (!transform) return {};
    if (const auto* flat = std::get_if<godot::Transform2D>(&*transform))
        return {numbers("position", "Vector2", {flat->position.x, flat->position.y}, {0, 0}),
                number("rotation", flat->rotation, 0),
                numbers("scale", "Vector2", {flat->scale.x, flat->scale.y}, {1, 1})};
    const auto& solid = std::get<godot::Transform3D>(*transform);
    const auto& [a, b, c] = solid.basis;
    const godot::Vector3& at = solid.origin;
    return {numbers("transform", style.format == 2 ? "Transform" : "Transform3D",
                    {a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z, at.x, at.y, at.z},
                    {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0})};
}

void remove_transform(Section& node, Space space, const Style& style, const Properties& kept) {
    std::erase_if(node.properties, [&](const Entry& entry) {
        return is_transform_key(entry.key, space, style) &&
               std::ranges::count(kept, entry.key, &Property::key) == 0;
    });
}

void write_transform(Section& node, Space space, const Style& style, bool typed,
                     const Properties& before, const Properties& now) {
    const bool has_matrix = node.properties.find("transform") != nullptr;
    if (space == Space::solid && !before.empty() && !has_matrix &&
        std::ranges::any_of(node.properties, [&](const Entry& entry) {
            return is_transform_key(entry.key, space, style);
        })) {
        // A transform that was typed in parts stays so while only its origin changes.
        const std::vector<Variant>& items = now[0].value.items;
        if (std::equal(items.begin(), items.begin() + 9, before[0].value.items.begin(),
                       [](const Variant& a, const Variant& b) { return a.text == b.text; }))
            return style.set_property(node, origin_key(style),
                                      Variant::call("Vector3", {items.begin() + 9, items.end()}));
    }
    if (space == Space::solid || before.empty()) remove_transform(node, space, style, now);
    // A 2D matrix may have a skew, so it stays, and what has changed goes after it.
    const bool follows = space == Space::flat && has_matrix && !before.empty();
    for (std::size_t i = 0; i != now.size(); ++i) {
        const Property& property = now[i];
        if (!before.empty() && style.print(before[i].value) == style.print(property.value))
            continue;
        const bool omitted = property.is_default && typed && !follows;
        if (property.key == "rotation") node.properties.remove("rotation_degrees");
        if (follows || omitted) node.properties.remove(property.key);
        if (!omitted) style.set_property(node, property.key, property.value);
    }
}

} // namespace ontic::detail::tscn

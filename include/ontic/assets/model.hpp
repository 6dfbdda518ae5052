#pragma once

#include <ontic/assets/media.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Models and animation clips as FileLoader decodes them, in glTF's units, axes and numbering. Every
// index is in range. To another loader these types may be only names.

namespace ontic {

struct Animation {
    enum class Property : std::uint8_t { translation, rotation, scale, weights };
    enum class Interpolation : std::uint8_t { step, lerp, cubic_spline };

    struct Channel {
        std::uint32_t node = 0; ///< In the model of the same file.
        std::string node_name;  ///< For playing the clip on another file's model.
        Property property = Property::translation;
        Interpolation interpolation = Interpolation::lerp;
        std::vector<float> times; ///< In seconds and in order; never empty.
        /// For each time 3 numbers, 4 for a rotation, or one for each morph target. A cubic spline
        /// has three such: in-tangent, value and out-tangent.
        std::vector<float> values;
    };

    std::string name;
    float seconds = 0;
    std::vector<Channel> channels;
};

struct Model {
    using Index = std::optional<std::uint32_t>;
    using Matrix = std::array<float, 16>; ///< By columns.

    enum class Topology : std::uint8_t {
        points,
        lines,
        line_loop,
        line_strip,
        triangles,
        triangle_strip,
        triangle_fan,
    };

    /// Offsets from a primitive's vertices. Each list is empty, or has one for each vertex.
    struct MorphTarget {
        std::vector<std::array<float, 3>> positions;
        std::vector<std::array<float, 3>> normals;
    };

    /// Each list of attributes is empty, or as long as `positions`.
    struct Primitive {
        Topology topology = Topology::triangles;
        std::vector<std::array<float, 3>> positions;
        std::vector<std::array<float, 3>> normals;
        std::vector<std::array<float, 4>> tangents;
        std::vector<std::array<float, 2>> uvs;
        std::vector<std::array<float, 4>> colors;
        std::vector<std::array<std::uint16_t, 4>> joints; ///< Into the `joints` of the node's skin.
        std::vector<std::array<float, 4>> weights;
        std::vector<std::uint32_t> indices; ///< Empty if the vertices are drawn in order.
        std::vector<MorphTarget> targets;
        Index material;
    };

    struct Mesh {
        std::string name;
        std::vector<Primitive> primitives;
    };

    /// The nodes form a forest.
    struct Node {
        std::string name;
        Index parent;
        std::vector<std::uint32_t> children;
        Index mesh;
        Index skin;
        std::array<float, 3> translation = {0, 0, 0};
        std::array<float, 4> rotation = {0, 0, 0, 1}; ///< x, y, z, w
        std::array<float, 3> scale = {1, 1, 1};
        std::optional<Matrix> matrix; ///< In place of the three above.
    };

    struct Skin {
        std::string name;
        std::vector<std::uint32_t> joints;         ///< Nodes.
        std::vector<Matrix> inverse_bind_matrices; ///< One for each joint.
    };

    /// A PNG is decoded into `image`. A file of another format is in `encoded`, as it came.
    struct Texture {
        std::string name;
        Image image;
        std::vector<std::uint8_t> encoded;
    };

    struct Material {
        std::string name;
        std::array<float, 4> base_color = {1, 1, 1, 1};
        std::array<float, 3> emissive = {0, 0, 0};
        float metallic = 1;
        float roughness = 1;
        bool double_sided = false;
        Index base_color_texture;
        Index metallic_roughness_texture;
        Index normal_texture;
        Index occlusion_texture;
        Index emissive_texture;
    };

    std::vector<Node> nodes;
    std::vector<std::uint32_t> roots; ///< The default scene's nodes, or else all without a parent.
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;
    std::vector<Material> materials;
    std::vector<Texture> textures; ///< One for each of glTF's images.
    std::vector<Animation> animations;
};

} // namespace ontic

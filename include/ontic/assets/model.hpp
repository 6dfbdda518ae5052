#pragma once

#include <ontic/assets/media.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Models and animation clips as FileLoader decodes them, in glTF's units, axes and numbering. Every
// index is in range. To another loader these types may be only names.
//
// Each `extras` is the object's own data as JSON text, or empty. Each `extensions` has those of the
// object's extensions that aren't decoded into members.

namespace ontic {

/// JSON text by name.
using JsonMembers = std::map<std::string, std::string, std::less<>>;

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
        std::string extras = {};
        JsonMembers extensions = {};
    };

    std::string name;
    float seconds = 0;
    std::vector<Channel> channels;
    std::string extras = {};
    JsonMembers extensions = {};
};

struct Model {
    using Index = std::optional<std::uint32_t>;
    using Matrix = std::array<float, 16>; ///< By columns.
    using Uv = std::array<float, 2>;

    /// From KHR_texture_transform.
    struct UvTransform {
        Uv offset = {0, 0};
        float rotation = 0; ///< In radians, anticlockwise in a picture whose v points down.
        Uv scale = {1, 1};

        /// Scales, rotates and then offsets.
        [[nodiscard]] Uv apply(Uv uv) const noexcept {
            const float u = uv[0] * scale[0];
            const float v = uv[1] * scale[1];
            const float cosine = std::cos(rotation);
            const float sine = std::sin(rotation);
            return {offset[0] + (cosine * u) + (sine * v), offset[1] - (sine * u) + (cosine * v)};
        }
    };

    /// How a material reads one of its textures.
    struct Sampling {
        Index sampled_texture; ///< None if the material has no such texture.
        Index sampler;         ///< That of `sampled_texture`. None stands for `Sampler{}`.
        std::uint32_t uv_set = 0;
        UvTransform transform;
        std::string extras;
        JsonMembers extensions;
    };

    enum class Topology : std::uint8_t {
        points,
        lines,
        line_loop,
        line_strip,
        triangles,
        triangle_strip,
        triangle_fan,
    };

    /// A vertex attribute that glTF doesn't define, such as `_TEMPERATURE`.
    struct CustomAttribute {
        std::string name;
        std::uint32_t width = 0; ///< Numbers for each vertex. A matrix goes by columns.
        std::vector<float> values;
    };

    /// Offsets from a primitive's vertices. Each list is empty, or has one for each vertex.
    struct MorphTarget {
        std::vector<std::array<float, 3>> positions;
        std::vector<std::array<float, 3>> normals;
        std::vector<std::array<float, 3>> tangents = {};
        std::vector<Uv> uvs = {};
        std::vector<std::array<float, 4>> colors = {};
        std::vector<std::vector<Uv>> more_uvs = {};
        std::vector<std::vector<std::array<float, 4>>> more_colors = {};
        std::vector<CustomAttribute> custom = {};
    };

    struct Bounds {
        std::array<float, 3> lower = {0, 0, 0};
        std::array<float, 3> upper = {0, 0, 0};
    };

    /// Each list of attributes is empty, or has `vertex_count` elements. One without `positions`
    /// is not meant to be drawn.
    struct Primitive {
        Topology topology = Topology::triangles;
        std::vector<std::array<float, 3>> positions;
        std::vector<std::array<float, 3>> normals;
        std::vector<std::array<float, 4>> tangents;
        std::vector<Uv> uvs; ///< As stored; `uvs_for` gives where a texture is read.
        std::vector<std::array<float, 4>> colors;
        std::vector<std::array<std::uint16_t, 4>> joints; ///< Into the `joints` of the node's skin.
        std::vector<std::array<float, 4>> weights;
        std::vector<std::uint32_t> indices; ///< Empty if the vertices are drawn in order.
        std::vector<MorphTarget> targets;
        Index material;
        std::size_t vertex_count = 0;
        Bounds bounds = {}; ///< Of `positions`.
        /// The sets from 1 on: `more_uvs[0]` is TEXCOORD_1.
        std::vector<std::vector<Uv>> more_uvs = {};
        std::vector<std::vector<std::array<float, 4>>> more_colors = {};
        std::vector<std::vector<std::array<std::uint16_t, 4>>> more_joints = {};
        std::vector<std::vector<std::array<float, 4>>> more_weights = {};
        std::vector<CustomAttribute> custom = {};
        std::string extras = {};
        JsonMembers extensions = {};

        /// Empty if there is no such set.
        [[nodiscard]] std::span<const Uv> uv_set(std::uint32_t set) const noexcept {
            if (set > more_uvs.size()) return {};
            return set == 0 ? uvs : more_uvs[set - 1];
        }

        /// Where each vertex reads a texture: a transformed copy of the sampling's set.
        [[nodiscard]] std::vector<Uv> uvs_for(const Sampling& sampling) const {
            const std::span<const Uv> stored = uv_set(sampling.uv_set);
            std::vector<Uv> placed(stored.begin(), stored.end());
            for (Uv& uv : placed) uv = sampling.transform.apply(uv);
            return placed;
        }
    };

    struct Mesh {
        std::string name;
        std::vector<Primitive> primitives;
        std::vector<float> weights = {}; ///< One for each morph target, or empty if all are 0.
        std::string extras = {};
        JsonMembers extensions = {};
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
        Index camera = {};
        Index light = {};
        std::vector<float> weights = {}; ///< In place of its mesh's, unless it is empty.
        std::string extras = {};
        JsonMembers extensions = {};
    };

    struct Scene {
        std::string name;
        std::vector<std::uint32_t> roots;
        std::string extras;
        JsonMembers extensions;
    };

    struct Skin {
        std::string name;
        std::vector<std::uint32_t> joints;         ///< Nodes.
        std::vector<Matrix> inverse_bind_matrices; ///< One for each joint.
        Index skeleton = {};                       ///< The node at the joints' root.
        std::string extras = {};
        JsonMembers extensions = {};
    };

    /// It looks along its node's -z.
    struct Camera {
        enum class Projection : std::uint8_t { perspective, orthographic };

        std::string name;
        Projection projection = Projection::perspective;
        float vertical_fov = 0;            ///< For a perspective, in radians.
        std::optional<float> aspect_ratio; ///< For a perspective. None takes the viewport's.
        float half_width = 0;              ///< For an orthographic one, as is `half_height`.
        float half_height = 0;
        float near_plane = 0;
        std::optional<float> far_plane; ///< None is infinitely far.
        std::string extras;
        JsonMembers extensions;
    };

    /// From KHR_lights_punctual. It shines along its node's -z.
    struct Light {
        enum class Shape : std::uint8_t { directional, point, spot };

        std::string name;
        Shape shape = Shape::directional;
        std::array<float, 3> color = {1, 1, 1};
        float intensity = 1;        ///< In lux if it is directional, and otherwise in candela.
        std::optional<float> range; ///< None is unlimited.
        float inner_cone_angle = 0; ///< For a spot, in radians from its axis.
        float outer_cone_angle = std::numbers::pi_v<float> / 4;
        std::string extras;
        JsonMembers extensions;
    };

    /// A PNG or JPEG is decoded into `image`. A file of another format is in `encoded`, as it came.
    struct Texture {
        std::string name;
        Image image;
        std::vector<std::uint8_t> encoded;
        std::string mime_type = {}; ///< Empty if the glTF doesn't say.
        std::string uri = {};       ///< As the glTF spells it. Empty if the image is embedded.
        std::string extras = {};
        JsonMembers extensions = {};
    };

    struct Sampler {
        enum class Filter : std::uint8_t { nearest, lerp };
        enum class Wrap : std::uint8_t { repeat, clamp_to_edge, mirrored_repeat };

        std::string name;
        std::optional<Filter> mag_filter;    ///< None leaves it to the renderer.
        std::optional<Filter> min_filter;    ///< Likewise.
        std::optional<Filter> mipmap_filter; ///< None beside a `min_filter` means no mipmaps.
        Wrap wrap_u = Wrap::repeat;
        Wrap wrap_v = Wrap::repeat;
        std::string extras;
        JsonMembers extensions;
    };

    /// What glTF calls a texture: an image with a sampler.
    struct SampledTexture {
        std::string name;
        Index texture;
        Index sampler;
        std::string extras;
        JsonMembers extensions;
    };

    struct Material {
        enum class AlphaMode : std::uint8_t { opaque, mask, blend };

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
        Sampling base_color_sampling = {};
        Sampling metallic_roughness_sampling = {};
        Sampling normal_sampling = {};
        Sampling occlusion_sampling = {};
        Sampling emissive_sampling = {};
        float normal_scale = 1;
        float occlusion_strength = 1;
        AlphaMode alpha_mode = AlphaMode::opaque;
        float alpha_cutoff = 0.5F; ///< For a mask.
        std::string extras = {};
        JsonMembers extensions = {};
    };

    /// glTF's `asset`.
    struct Info {
        std::string version;
        std::string min_version;
        std::string generator;
        std::string copyright;
        std::string extras;
        JsonMembers extensions;
    };

    std::vector<Node> nodes;
    std::vector<std::uint32_t> roots; ///< The default scene's nodes, or else all without a parent.
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;
    std::vector<Material> materials;
    std::vector<Texture> textures; ///< One for each of glTF's images.
    std::vector<Animation> animations;
    std::vector<Scene> scenes = {};
    Index default_scene = {};
    std::vector<Camera> cameras = {};
    std::vector<Light> lights = {};
    std::vector<Sampler> samplers = {};
    std::vector<SampledTexture> sampled_textures = {};
    Info info = {};
    std::vector<std::string> extensions_used = {};
    std::vector<std::string> extensions_required = {};
    std::string extras = {};
    JsonMembers extensions = {};
    /// The names, extras and extensions of objects that have no struct here, and channels that
    /// have no node, by JSON pointer: "/accessors/3/name".
    JsonMembers other = {};
};

} // namespace ontic

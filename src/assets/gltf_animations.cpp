#include "bytes.hpp"
#include "gltf_convert.hpp"

#include <ontic/assets/file_loader.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ontic::detail {

namespace {

Animation::Channel to_channel(GltfReader& reader, const Model& model,
                              const tinygltf::Animation& clip,
                              const tinygltf::AnimationChannel& from) {
    using enum Animation::Property;
    Animation::Channel to;
    to.node = reader.required_index(from.target_node, model.nodes.size(), "node").value_or(0);
    const Model::Index found = reader.required_index(from.sampler, clip.samplers.size(), "sampler");
    if (!found) return to;
    const tinygltf::AnimationSampler& sampler = clip.samplers[*found];
    const Model::Node& node = model.nodes[to.node];
    to.node_name = reader.text(node.name);
    to.property = reader.choose<Animation::Property, std::string_view>(
        from.target_path, {"translation", "rotation", "scale", "weights"},
        "a channel has an unknown target");
    to.interpolation = reader.choose<Animation::Interpolation, std::string_view>(
        sampler.interpolation, {"STEP", "LINEAR", "CUBICSPLINE"},
        "a sampler has an unknown interpolation");
    reader.copy_extras(from, to);

    to.times = reader.read<float>(sampler.input, TINYGLTF_TYPE_SCALAR);
    reader.require(std::ranges::all_of(to.times, [](float time) { return std::isfinite(time); }) &&
                       std::ranges::is_sorted(to.times),
                   "a sampler's times are out of order");
    std::uint64_t width = to.property == rotation ? 4 : 3;
    int type = to.property == rotation ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3;
    if (to.property == weights) {
        width = node.mesh ? morph_targets_of(model.meshes[*node.mesh]) : 0;
        type = TINYGLTF_TYPE_SCALAR;
    }
    if (to.interpolation == Animation::Interpolation::cubic_spline) width *= 3;
    to.values = reader.read<float>(sampler.output, type);
    reader.require(to.values.size() == to.times.size() * width,
                   "a sampler's values don't match its times");
    return to;
}

Animation to_animation(GltfReader& reader, const Model& model, const tinygltf::Animation& from) {
    auto to = reader.named<Animation>(from);
    to.channels = reader.convert_all({}, from.channels, [&](GltfReader&, const auto& channel) {
        return to_channel(reader, model, from, channel);
    });
    for (const Animation::Channel& channel : to.channels) {
        if (!channel.times.empty()) to.seconds = std::max(to.seconds, channel.times.back());
    }
    return to;
}

} // namespace

void convert_animations(GltfReader& reader, Model& model) {
    model.animations =
        reader.convert_all("animation", reader.gltf.animations, [&](GltfReader&, const auto& clip) {
            return to_animation(reader, model, clip);
        });
}

Result<AssetDocument> select_animation(const AssetDocument& document, std::string_view fragment) {
    // Sound: this format's documents come from decode_model.
    const std::vector<Animation>& clips = static_cast<const Model*>(document.get())->animations;
    if (clips.empty()) return malformed({"the file has no animations"});
    if (fragment.empty() && clips.size() == 1) return AssetDocument{document, clips.data()};
    std::string names;
    for (const Animation& clip : clips) {
        if (!fragment.empty() && clip.name == fragment) return AssetDocument{document, &clip};
        names.append(names.empty() ? "\"" : ", \"").append(clip.name).append("\"");
    }
    std::size_t number = 0;
    const char* end = std::to_address(fragment.end());
    const auto [stop, fault] = std::from_chars(std::to_address(fragment.begin()), end, number);
    if (fault == std::errc{} && stop == end && number < clips.size())
        return AssetDocument{document, &clips[number]};
    return malformed({fragment.empty() ? "name a clip after #" : "there is no such clip",
                      "; the file has ", names});
}

} // namespace ontic::detail

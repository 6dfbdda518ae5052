#include "gltf_convert.hpp"
#include "image.hpp"

#include <algorithm>

namespace ontic::detail {

namespace {

/// The size limit holds for each of a model's PNGs and JPEGs, and this many times it for them all.
constexpr std::size_t limits_for_textures = 8;

std::string_view image_file(GltfReader& reader, const tinygltf::Image& from) {
    if (from.bufferView != -1) return reader.view(from.bufferView);
    // Sound: any object may be read as char.
    return {reinterpret_cast<const char*>(from.image.data()), from.image.size()};
}

bool is_decoded(const GltfReader& reader, const tinygltf::Image& from, std::string_view bytes) {
    const std::string& type = reader.aside(from.extras).mime_type;
    return is_png(bytes) || is_jpeg(bytes) || type == "image/png" || type == "image/jpeg";
}

/// Reads only headers, so that a model with too many pixels is refused before any is decoded.
void check_texture_sizes(GltfReader& reader) {
    const std::size_t limit = reader.budget.limit();
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < reader.gltf.images.size(); ++i) {
        reader.enter("image", i);
        const tinygltf::Image& from = reader.gltf.images[i];
        const std::string_view bytes = image_file(reader, from);
        if (!reader.require(!bytes.empty(), "it is empty")) return;
        if (!is_decoded(reader, from, bytes)) continue;
        Budget own{limit};
        if (const Result<ontic::Image> image = read_image(bytes, own, ImageRead::size); !image)
            reader.fail(image.error());
        total += limit - own.left();
        if (total / limits_for_textures > limit) {
            reader.fail(Error::join(
                ErrorCode::out_of_capacity,
                {"the textures up to this one need more than ", std::to_string(limits_for_textures),
                 " times the size limit of ", std::to_string(limit), " bytes"}));
        }
    }
}

Model::Texture to_texture(GltfReader& reader, const tinygltf::Image& from) {
    auto to = reader.named<Model::Texture>(from);
    to.mime_type = reader.text(reader.aside(from.extras).mime_type);
    to.uri = reader.text(reader.aside(from.extras).uri);
    const std::string_view bytes = image_file(reader, from);
    Budget own{reader.budget.limit()};
    if (!is_decoded(reader, from, bytes)) {
        if (reader.spend(bytes.size(), 1)) to.encoded.assign(bytes.begin(), bytes.end());
    } else if (Result<ontic::Image> image = read_image(bytes, own)) {
        to.image = std::move(*image);
    } else {
        reader.fail(image.error());
    }
    return to;
}

Model::Sampler to_sampler(GltfReader& reader, const tinygltf::Sampler& from) {
    using Filter = Model::Sampler::Filter;
    // Within a level, the even places are `nearest`. The last four have mipmaps.
    const auto filter = [&reader](int code) {
        return reader.choose<std::size_t>(code,
                                          {TINYGLTF_TEXTURE_FILTER_NEAREST,
                                           TINYGLTF_TEXTURE_FILTER_LINEAR,
                                           TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST,
                                           TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST,
                                           TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR,
                                           TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR},
                                          "it has an unknown filter");
    };
    const auto wrap = [&reader](int code) {
        return reader.choose<Model::Sampler::Wrap>(code,
                                                   {TINYGLTF_TEXTURE_WRAP_REPEAT,
                                                    TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE,
                                                    TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT},
                                                   "it has an unknown wrapping mode");
    };
    auto to = reader.named<Model::Sampler>(from);
    if (from.magFilter != -1) to.mag_filter = static_cast<Filter>(filter(from.magFilter) % 2);
    if (from.minFilter != -1) {
        const std::size_t place = filter(from.minFilter);
        to.min_filter = static_cast<Filter>(place % 2);
        if (place >= 2) to.mipmap_filter = place < 4 ? Filter::nearest : Filter::lerp;
    }
    to.wrap_u = wrap(from.wrapS);
    to.wrap_v = wrap(from.wrapT);
    return to;
}

Model::SampledTexture to_sampled_texture(GltfReader& reader, const tinygltf::Texture& from) {
    auto to = reader.named<Model::SampledTexture>(from);
    to.texture = reader.index(from.source, reader.gltf.images.size(), "image");
    to.sampler = reader.index(from.sampler, reader.gltf.samplers.size(), "sampler");
    return to;
}

void read_transform(GltfReader& reader, const tinygltf::Value& from, Model::Sampling& to) {
    const auto read_pair = [&](const char* name, Model::Uv& pair) {
        if (!from.Has(name)) return;
        const tinygltf::Value& given = from.Get(name);
        if (!reader.require(given.ArrayLen() == 2, "a vector has the wrong length")) return;
        pair = {static_cast<float>(given.Get(0).GetNumberAsDouble()),
                static_cast<float>(given.Get(1).GetNumberAsDouble())};
    };
    read_pair("offset", to.transform.offset);
    read_pair("scale", to.transform.scale);
    if (from.Has("rotation"))
        to.transform.rotation = static_cast<float>(from.Get("rotation").GetNumberAsDouble());
    if (from.Has("texCoord"))
        to.uv_set = static_cast<std::uint32_t>(from.Get("texCoord").GetNumberAsInt());
}

Model::Material to_material(GltfReader& reader, const Model& model,
                            const tinygltf::Material& from) {
    const auto read_texture = [&](const auto& given, Model::Index& texture, Model::Sampling& how) {
        const Model::Index found =
            reader.index(given.index, model.sampled_textures.size(), "texture");
        if (!found) return;
        texture = model.sampled_textures[*found].texture;
        how.sampled_texture = found;
        how.sampler = model.sampled_textures[*found].sampler;
        how.uv_set = static_cast<std::uint32_t>(given.texCoord);
        const auto transform = given.extensions.find("KHR_texture_transform");
        if (transform != given.extensions.end()) read_transform(reader, transform->second, how);
        reader.copy_extras(given, how);
    };
    const tinygltf::PbrMetallicRoughness& surface = from.pbrMetallicRoughness;
    auto to = reader.named<Model::Material>(from);
    reader.copy_numbers(surface.baseColorFactor, to.base_color);
    reader.copy_numbers(from.emissiveFactor, to.emissive);
    to.metallic = static_cast<float>(std::clamp(surface.metallicFactor, 0., 1.));
    to.roughness = static_cast<float>(std::clamp(surface.roughnessFactor, 0., 1.));
    to.double_sided = from.doubleSided;
    read_texture(surface.baseColorTexture, to.base_color_texture, to.base_color_sampling);
    read_texture(surface.metallicRoughnessTexture, to.metallic_roughness_texture,
                 to.metallic_roughness_sampling);
    read_texture(from.normalTexture, to.normal_texture, to.normal_sampling);
    read_texture(from.occlusionTexture, to.occlusion_texture, to.occlusion_sampling);
    read_texture(from.emissiveTexture, to.emissive_texture, to.emissive_sampling);
    to.normal_scale = static_cast<float>(from.normalTexture.scale);
    to.occlusion_strength = static_cast<float>(from.occlusionTexture.strength);
    to.alpha_mode = reader.choose<Model::Material::AlphaMode, std::string_view>(
        from.alphaMode, {"OPAQUE", "MASK", "BLEND"}, "it has an unknown alpha mode");
    to.alpha_cutoff = static_cast<float>(from.alphaCutoff);
    return to;
}

} // namespace

void convert_materials(GltfReader& reader, Model& model) {
    const tinygltf::Model& gltf = reader.gltf;
    model.samplers = reader.convert_all("sampler", gltf.samplers, to_sampler);
    model.sampled_textures = reader.convert_all("texture", gltf.textures, to_sampled_texture);
    model.materials =
        reader.convert_all("material", gltf.materials, [&](GltfReader&, const auto& material) {
            return to_material(reader, model, material);
        });
    check_texture_sizes(reader);
    model.textures = reader.convert_all("image", gltf.images, to_texture);
}

} // namespace ontic::detail

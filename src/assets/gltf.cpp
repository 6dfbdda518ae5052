#include "gltf_convert.hpp"
#include "gltf_parse.hpp"

#include <ontic/assets/file_loader.hpp>

namespace ontic::detail {

namespace {

void convert_info(GltfReader& reader, Model& model) {
    const tinygltf::Model& gltf = reader.gltf;
    model.info.version = reader.text(gltf.asset.version);
    model.info.min_version = reader.text(gltf.asset.minVersion);
    model.info.generator = reader.text(gltf.asset.generator);
    model.info.copyright = reader.text(gltf.asset.copyright);
    reader.copy_extras(gltf.asset, model.info);
    model.extensions_used = reader.convert_all({}, gltf.extensionsUsed, &GltfReader::text);
    model.extensions_required = reader.convert_all({}, gltf.extensionsRequired, &GltfReader::text);
    reader.copy_extras(gltf, model);
}

} // namespace

Result<AssetDocument> decode_model(std::string&& bytes, AssetFiles& files) {
    ParsedGltf parsed;
    if (Result<void> read = parse_gltf(std::move(bytes), files, parsed); !read)
        return std::move(read).error();

    GltfReader reader{parsed, files.output};
    auto model = std::make_shared<Model>();
    convert_meshes(reader, *model);
    convert_materials(reader, *model);
    convert_nodes(reader, *model);
    convert_animations(reader, *model);
    convert_info(reader, *model);
    model->other = reader.members(parsed.other);
    if (!reader.status()) return reader.status().error();
    return AssetDocument{std::move(model)};
}

} // namespace ontic::detail

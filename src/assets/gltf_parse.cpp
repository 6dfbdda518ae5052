#include "gltf_parse.hpp"

#include "bytes.hpp"
#include "gltf_json.hpp"
#include "gltf_schema.hpp"
#include "gltf_uri.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <span>
#include <type_traits>

// tinygltf is given JSON that has been checked and tidied, so that all its versions read it alike.
// It never sees a path. What each URI holds is read here, under the root and within the budget,
// and the URI is replaced by a key to those bytes.

namespace ontic::detail {

namespace {

using GltfJson = nlohmann::json;
using GltfFiles = std::map<std::string, std::vector<unsigned char>>;

/// The elements of the array `name`, if `object` has one.
std::span<GltfJson> elements_of(GltfJson& object, const char* name) {
    const auto found = object.find(name);
    if (found == object.end() || !found->is_array()) return {};
    return found->get_ref<GltfJson::array_t&>();
}

/// Comes before the other checks, to which a file that needs more would look damaged.
Result<void> check_support(GltfJson& root) {
    const GltfJson asset = root.value("asset", GltfJson{});
    if (const auto version = asset.find("version"); version != asset.end()) {
        if (version->is_string() && !version->get<std::string>().starts_with("2."))
            return Error{ErrorCode::unsupported, "the file is glTF of another version than 2"};
    }
    if (const auto least = asset.find("minVersion"); least != asset.end()) {
        if (least->is_string() && least->get<std::string>() > "2.0") {
            return Error::join(ErrorCode::unsupported,
                               {"the file needs glTF ", shortened(least->get<std::string>()),
                                ", and only 2.0 is supported"});
        }
    }
    std::string names;
    for (const GltfJson& extension : elements_of(root, "extensionsRequired")) {
        if (extension.is_string() && extension != "KHR_mesh_quantization" &&
            extension != "KHR_texture_transform" && extension != "KHR_lights_punctual") {
            names.append(names.empty() ? "" : ", ").append(extension.get<std::string>());
        }
    }
    if (names.empty()) return {};
    return Error::join(ErrorCode::unsupported, {"the glTF requires ", shortened(names),
                                                ", which is unsupported; export it without that"});
}

void replace_uri(GltfJson& object, std::vector<unsigned char> bytes, GltfFiles& contents) {
    const std::string key = std::to_string(contents.size());
    contents[key] = std::move(bytes);
    object["uri"] = key;
}

Result<void> read_buffers(GltfJson& root, std::string_view binary, AssetFiles& files,
                          GltfFiles& contents) {
    for (GltfJson& buffer : elements_of(root, "buffers")) {
        const auto length = buffer["byteLength"].get<std::size_t>();
        if (length == 0) return malformed({"the glTF has an empty buffer"});
        const std::string uri = buffer.value("uri", "");
        if (uri.empty() && binary.empty())
            return malformed({"the glTF is damaged: a buffer has no URI and no binary chunk"});
        // The chunk was paid for once, as a part of the file.
        if (uri.empty() && !contents.empty()) {
            if (Result<void> room = files.input.spend(binary.size()); !room) return room;
        }
        Result<std::vector<unsigned char>> bytes =
            uri.empty() ? std::vector<unsigned char>(binary.begin(), binary.end())
                        : read_gltf_uri(uri, files);
        if (!bytes) return std::move(bytes).error();
        if (bytes->size() < length) {
            return malformed({uri.empty() || is_data_uri(uri) ? "an embedded buffer"
                                                              : '"' + shortened(uri) + '"',
                              " is truncated: it has ", std::to_string(bytes->size()), " of ",
                              std::to_string(length), " bytes"});
        }
        bytes->resize(length); // glTF allows more, and tinygltf doesn't
        replace_uri(buffer, std::move(*bytes), contents);
    }
    return {};
}

/// tinygltf finds the start of an image's buffer view without a check.
bool starts_in_buffer(GltfJson& root, std::size_t view) {
    const std::span<GltfJson> views = elements_of(root, "bufferViews");
    const std::span<GltfJson> buffers = elements_of(root, "buffers");
    if (view >= views.size()) return false;
    const auto buffer = views[view]["buffer"].get<std::size_t>();
    return buffer < buffers.size() && views[view].value("byteOffset", std::size_t{0}) <
                                          buffers[buffer]["byteLength"].get<std::size_t>();
}

Result<void> read_images(GltfJson& root, AssetFiles& files, ParsedGltf& parsed,
                         GltfFiles& contents) {
    for (GltfJson& image : elements_of(root, "images")) {
        if (image.contains("bufferView") &&
            !starts_in_buffer(root, image["bufferView"].get<std::size_t>()))
            return malformed({"the glTF is damaged: an image's buffer view is out of range"});
        GltfAside& aside = parsed.asides[image["extras"].get<std::size_t>()];
        aside.mime_type = image.value("mimeType", "");
        if (!image.contains("uri")) continue;
        const auto& uri = image["uri"].get_ref<const std::string&>();
        Result<std::vector<unsigned char>> bytes = read_gltf_uri(uri, files);
        if (!bytes) return std::move(bytes).error();
        if (!is_data_uri(uri)) {
            aside.uri = uri;
        } else if (aside.mime_type.empty()) {
            aside.mime_type = data_uri_type(uri);
        }
        replace_uri(image, std::move(*bytes), contents);
    }
    return {};
}

/// Gives the JSON for tinygltf.
Result<std::string> prepare_gltf(std::string_view bytes, AssetFiles& files, ParsedGltf& parsed,
                                 GltfFiles& contents) {
    GltfJson root;
    const Result<std::string_view> binary = read_gltf_json(bytes, files.input, root);
    if (!binary) return binary.error();
    return check_support(root)
        .and_then([&] {
            return files.input.spend(elements_of(root, "materials").size(),
                                     2 * sizeof(tinygltf::Material));
        })
        .and_then([&] { return conform_gltf(root, parsed); })
        .and_then([&] { return read_buffers(root, *binary, files, contents); })
        .and_then([&] { return read_images(root, files, parsed, contents); })
        .transform([&] { return root.dump(); });
}

/// A template, since tinygltf 2.8 added a callback, and from 2.8.23 on refuses a set that lacks
/// one. It would then read the disk by itself.
template <class Callbacks = tinygltf::FsCallbacks, class Parser>
bool serve_files(Parser& parser, GltfFiles& contents) {
    Callbacks callbacks = {};
    callbacks.user_data = &contents;
    // Sound, in each: `self` is the user_data.
    callbacks.FileExists = [](const std::string& key, void* self) {
        return static_cast<GltfFiles*>(self)->contains(key);
    };
    callbacks.ExpandFilePath = [](const std::string& key, void*) { return key; };
    callbacks.ReadWholeFile = [](std::vector<unsigned char>* out, std::string*,
                                 const std::string& key, void* self) {
        *out = std::move((*static_cast<GltfFiles*>(self))[key]);
        return !out->empty();
    };
    callbacks.WriteWholeFile = [](std::string*, const std::string&,
                                  const std::vector<unsigned char>&, void*) { return false; };
    if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
        callbacks.GetFileSizeInBytes = [](std::size_t* out, std::string*, const std::string& key,
                                          void* self) {
            *out = (*static_cast<GltfFiles*>(self))[key].size();
            return true;
        };
    }
    if constexpr (std::is_void_v<decltype(parser.SetFsCallbacks(callbacks))>) {
        parser.SetFsCallbacks(callbacks);
        return true;
    } else {
        return parser.SetFsCallbacks(callbacks);
    }
}

bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                std::string* /*warning*/, int /*width*/, int /*height*/, const unsigned char* bytes,
                int size, void* /*user*/) {
    // For a buffer view, tinygltf hasn't checked that these bytes exist.
    if (image->bufferView == -1) image->image.assign(bytes, bytes + size);
    return true;
}

/// tinygltf succeeds without what it can't parse, and only says so. Version 2.7 also misses a
/// skin's matrices, which are optional.
std::string_view first_real_complaint(std::string_view complaints) noexcept {
    while (!complaints.empty()) {
        const std::string_view line = complaints.substr(0, complaints.find('\n'));
        complaints.remove_prefix(std::min(complaints.size(), line.size() + 1));
        if (!line.starts_with("'inverseBindMatrices' property is missing")) return line;
    }
    return {};
}

} // namespace

Result<void> parse_gltf(std::string bytes, AssetFiles& files, ParsedGltf& parsed) {
    GltfFiles contents;
    const Result<std::string> json = prepare_gltf(bytes, files, parsed, contents);
    if (!json) return json.error();
    std::string{}.swap(bytes);
    if (json->size() > std::numeric_limits<unsigned>::max()) return files.input.exceeded();

    tinygltf::TinyGLTF parser;
    if (!serve_files(parser, contents))
        return Error{ErrorCode::unsupported, "this tinygltf refuses Ontic's file callbacks"};
    parser.SetImageLoader(keep_image, nullptr);
    std::string complaints;
    std::string warnings;
    const bool loaded =
        parser.LoadASCIIFromString(&parsed.model, &complaints, &warnings, json->data(),
                                   static_cast<unsigned>(json->size()), "");
    const std::string_view complaint = first_real_complaint(complaints);
    if (loaded && complaint.empty()) return {};
    return malformed({"the glTF is damaged: ",
                      complaint.empty() ? "a required value is missing" : shortened(complaint)});
}

} // namespace ontic::detail

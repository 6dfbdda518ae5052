#include "gltf_parse.hpp"

#include "bytes.hpp"
#include "gltf_screen.hpp"

#include <ontic/core/type_name.hpp>

#include <algorithm>
#include <limits>
#include <optional>

namespace ontic::detail {

namespace {

/// A data URI can be megabytes long, and tinygltf's messages quote it.
std::string shortened(std::string_view text) {
    constexpr std::size_t longest = 200;
    std::string line{text.substr(0, longest)};
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
    line.erase(line.find_last_not_of(' ') + 1);
    return text.size() > longest ? line + "..." : line;
}

struct Outside {
    AssetFiles* files;
    std::optional<Error> error; ///< tinygltf goes on without an image that it can't read.
};

bool read_outside(std::vector<unsigned char>* out, std::string* /*error*/, const std::string& uri,
                  void* self) {
    Outside& outside = *static_cast<Outside*>(self); // sound: it is the callbacks' user_data
    if (outside.error) return false;
    std::string reference = uri;
    std::ranges::replace(reference, gltf_plus, '+');
    Result<std::string> bytes = outside.files->read_beside(reference);
    if (bytes && bytes->empty()) bytes = malformed({"the file is empty"});
    if (bytes && bytes->size() > std::size_t{std::numeric_limits<int>::max()})
        bytes = Error{ErrorCode::out_of_capacity, "it is larger than 2 GiB"};
    if (bytes) {
        out->assign(bytes->begin(), bytes->end());
    } else {
        outside.error = Error::join(bytes.error().code(), {"it refers to \"", shortened(reference),
                                                           "\": ", bytes.error().message()});
    }
    return bytes.has_value();
}

bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                std::string* /*warning*/, int /*width*/, int /*height*/, const unsigned char* bytes,
                int size, void* /*user*/) {
    // For a buffer view, tinygltf hasn't checked that these bytes exist.
    if (image->bufferView == -1) image->image.assign(bytes, bytes + size);
    return true;
}

/// tinygltf succeeds without a primitive or channel that it can't parse, and only says so. It says
/// the same of a few things that glTF allows.
std::string_view first_real_complaint(std::string_view complaints) noexcept {
    while (!complaints.empty()) {
        const std::string_view line = complaints.substr(0, complaints.find('\n'));
        complaints.remove_prefix(std::min(complaints.size(), line.size() + 1));
        if (!contains(line, "'inverseBindMatrices' property is missing") &&
            !contains(line, "'node' property is missing") &&
            !contains(line, "`node` field is missing") && !line.ends_with("4-byte boundary.")) {
            return line;
        }
    }
    return {};
}

} // namespace

Result<void> parse_gltf(std::string bytes, AssetFiles& files, tinygltf::Model& model) {
    if (Result<void> safe = screen_gltf(bytes, files.input); !safe) return safe;

    Outside outside{&files, {}};
    tinygltf::FsCallbacks callbacks = {};
    callbacks.FileExists = [](const std::string&, void*) { return true; };
    callbacks.ExpandFilePath = [](const std::string& path, void*) { return path; };
    callbacks.ReadWholeFile = read_outside;
    callbacks.user_data = &outside;
    tinygltf::TinyGLTF parser;
    parser.SetFsCallbacks(callbacks);
    parser.SetImageLoader(keep_image, nullptr);

    std::string complaints;
    std::string warnings;
    const auto size = static_cast<unsigned>(bytes.size());
    // Sound: any object may be read as unsigned char.
    const auto* binary = reinterpret_cast<const unsigned char*>(bytes.data());
    const bool parsed =
        bytes.starts_with("glTF")
            ? parser.LoadBinaryFromMemory(&model, &complaints, &warnings, binary, size)
            : parser.LoadASCIIFromString(&model, &complaints, &warnings, bytes.data(), size, "");
    if (outside.error) return *outside.error;
    const std::string_view complaint = parsed ? first_real_complaint(complaints) : complaints;
    if (!parsed || !complaint.empty()) {
        return malformed({"the glTF is damaged: ", complaint.empty() ? "a required value is missing"
                                                                     : shortened(complaint)});
    }

    if (!model.asset.version.starts_with("2."))
        return Error{ErrorCode::unsupported, "the file is glTF of another version than 2"};
    for (const std::string& extension : model.extensionsRequired) {
        if (extension != "KHR_mesh_quantization") {
            return Error::join(ErrorCode::unsupported,
                               {"the glTF requires the extension ", shortened(extension)});
        }
    }
    return {};
}

} // namespace ontic::detail

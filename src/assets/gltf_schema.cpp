#include "gltf_schema.hpp"

#include "bytes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <span>

namespace ontic::detail {

namespace {

namespace gltf_schema {

using Json = nlohmann::json;

enum class Holds : std::uint8_t {
    flag,
    text,
    number,
    integer,
    size,
    attributes, ///< An object of integers, by any names.
    object,     ///< One that has a struct in Model, and so an aside.
    part,       ///< An object that has none.
    extensions, ///< An object of which the decoded extensions are listed.
};
using enum Holds;

constexpr unsigned required = 1;
constexpr unsigned list = 2;

struct Member {
    std::string_view name;
    Holds holds;
    unsigned flags = 0;
    const Member* members = nullptr;
    std::size_t count = 0;
};

template <std::size_t N>
constexpr Member nested(std::string_view name, Holds holds, const Member (&members)[N],
                        unsigned flags = 0) noexcept {
    return {name, holds, flags, members, N};
}

// glTF 2.0, KHR_texture_transform and KHR_lights_punctual. Every object may also have `extras` and
// `extensions`. An accessor's bounds and a view's `target` are left out, since the data tells them.

constexpr Member asset[] = {
    {"version", text, required}, {"minVersion", text}, {"generator", text}, {"copyright", text}};

constexpr Member buffer[] = {{"uri", text}, {"byteLength", size, required}};
constexpr Member buffer_view[] = {{"buffer", integer, required},
                                  {"byteOffset", size},
                                  {"byteLength", size, required},
                                  {"byteStride", size}};
constexpr Member sparse_indices[] = {{"bufferView", integer, required},
                                     {"byteOffset", integer},
                                     {"componentType", integer, required}};
constexpr Member sparse_values[] = {{"bufferView", integer, required}, {"byteOffset", integer}};
constexpr Member sparse[] = {{"count", integer, required},
                             nested("indices", part, sparse_indices, required),
                             nested("values", part, sparse_values, required)};
constexpr Member accessor[] = {
    {"bufferView", integer},       {"byteOffset", size},      {"componentType", integer, required},
    {"normalized", flag},          {"count", size, required}, {"type", text, required},
    nested("sparse", part, sparse)};

constexpr Member primitive[] = {{"attributes", attributes, required},
                                {"indices", integer},
                                {"material", integer},
                                {"mode", integer},
                                {"targets", attributes, list}};
constexpr Member mesh[] = {
    {"name", text}, nested("primitives", object, primitive, list), {"weights", number, list}};
constexpr Member skin[] = {{"name", text},
                           {"inverseBindMatrices", integer},
                           {"skeleton", integer},
                           {"joints", integer, list | required}};

constexpr Member node_light[] = {{"light", integer, required}};
constexpr Member node_extensions[] = {nested("KHR_lights_punctual", part, node_light)};
constexpr Member node[] = {{"name", text},
                           {"camera", integer},
                           {"children", integer, list},
                           {"skin", integer},
                           {"matrix", number, list},
                           {"mesh", integer},
                           {"rotation", number, list},
                           {"scale", number, list},
                           {"translation", number, list},
                           {"weights", number, list},
                           nested("extensions", extensions, node_extensions)};
constexpr Member scene[] = {{"name", text}, {"nodes", integer, list}};

constexpr Member perspective[] = {{"aspectRatio", number},
                                  {"yfov", number, required},
                                  {"zfar", number},
                                  {"znear", number, required}};
constexpr Member orthographic[] = {{"xmag", number, required},
                                   {"ymag", number, required},
                                   {"zfar", number, required},
                                   {"znear", number, required}};
constexpr Member camera[] = {{"name", text},
                             {"type", text, required},
                             nested("perspective", part, perspective),
                             nested("orthographic", part, orthographic)};

constexpr Member spot[] = {{"innerConeAngle", number}, {"outerConeAngle", number}};
constexpr Member light[] = {{"name", text},          {"type", text, required},
                            {"color", number, list}, {"intensity", number},
                            {"range", number},       nested("spot", part, spot)};
constexpr Member lights[] = {nested("lights", object, light, list)};

constexpr Member image[] = {
    {"name", text}, {"uri", text}, {"mimeType", text}, {"bufferView", integer}};
constexpr Member sampler[] = {{"name", text},
                              {"magFilter", integer},
                              {"minFilter", integer},
                              {"wrapS", integer},
                              {"wrapT", integer}};
constexpr Member texture[] = {{"name", text}, {"sampler", integer}, {"source", integer}};

constexpr Member transform[] = {
    {"offset", number, list}, {"rotation", number}, {"scale", number, list}, {"texCoord", integer}};
constexpr Member sampling_extensions[] = {nested("KHR_texture_transform", part, transform)};
constexpr Member sampling[] = {{"index", integer, required},
                               {"texCoord", integer},
                               {"scale", number},
                               {"strength", number},
                               nested("extensions", extensions, sampling_extensions)};
constexpr Member surface[] = {{"baseColorFactor", number, list},
                              nested("baseColorTexture", object, sampling),
                              {"metallicFactor", number},
                              {"roughnessFactor", number},
                              nested("metallicRoughnessTexture", object, sampling)};
constexpr Member material[] = {{"name", text},
                               nested("pbrMetallicRoughness", part, surface),
                               nested("normalTexture", object, sampling),
                               nested("occlusionTexture", object, sampling),
                               nested("emissiveTexture", object, sampling),
                               {"emissiveFactor", number, list},
                               {"alphaMode", text},
                               {"alphaCutoff", number},
                               {"doubleSided", flag}};

constexpr Member target[] = {{"node", integer}, {"path", text, required}};
constexpr Member channel[] = {{"sampler", integer, required},
                              nested("target", part, target, required)};
constexpr Member curve[] = {
    {"input", integer, required}, {"interpolation", text}, {"output", integer, required}};
constexpr Member animation[] = {{"name", text},
                                nested("channels", object, channel, list),
                                nested("samplers", part, curve, list)};

constexpr Member file_extensions[] = {nested("KHR_lights_punctual", part, lights)};
constexpr Member file[] = {nested("asset", object, asset, required),
                           {"extensionsUsed", text, list},
                           {"extensionsRequired", text, list},
                           nested("accessors", part, accessor, list),
                           nested("animations", object, animation, list),
                           nested("buffers", part, buffer, list),
                           nested("bufferViews", part, buffer_view, list),
                           nested("cameras", object, camera, list),
                           nested("images", object, image, list),
                           nested("materials", object, material, list),
                           nested("meshes", object, mesh, list),
                           nested("nodes", object, node, list),
                           nested("samplers", object, sampler, list),
                           {"scene", integer},
                           nested("scenes", object, scene, list),
                           nested("skins", object, skin, list),
                           nested("textures", object, texture, list),
                           nested("extensions", extensions, file_extensions)};

/// Each step gives false after a fault, with `pointer_` left at its place.
class Conformer {
public:
    explicit Conformer(ParsedGltf& parsed) noexcept : parsed_(parsed) {}

    Result<void> run(Json& root) {
        if (conform_object(root, nested("", object, file))) return {};
        return malformed({"the glTF is damaged: ", shortened(pointer_), " ", fault_});
    }

private:
    bool expect(bool condition, std::string_view fault) noexcept {
        if (!condition) fault_ = fault;
        return condition;
    }

    template <class Step>
    bool inside(std::string_view name, Step&& step) {
        const std::size_t outer = pointer_.size();
        pointer_.append("/").append(name);
        if (!step()) return false;
        pointer_.resize(outer);
        return true;
    }

    bool conform_whole(Json& value, std::uint64_t largest) {
        if (value.is_number_float()) {
            const auto real = value.get<double>();
            if (real >= 0 && real <= 0x1p53 && std::floor(real) == real)
                value = static_cast<std::uint64_t>(real);
        }
        return expect(value.is_number_unsigned(), "must be a whole number, 0 or more") &&
               expect(value.get<std::uint64_t>() <= largest, "is too large");
    }

    bool conform_value(Json& value, const Member& member) {
        switch (member.holds) {
        case flag:
            return expect(value.is_boolean(), "must be true or false");
        case text:
            return expect(value.is_string(), "must be a string");
        case number:
            if (!expect(value.is_number(), "must be a number")) return false;
            value = value.get<double>();
            return expect(std::abs(value.get<double>()) < float_overflow, "is too large");
        case integer:
            return conform_whole(value, std::numeric_limits<int>::max());
        case size:
            return conform_whole(value, std::numeric_limits<std::size_t>::max());
        default:
            if (!expect(value.is_object(), "must be an object")) return false;
            if (member.holds != attributes) return conform_object(value, member);
            for (auto it = value.begin(); it != value.end(); ++it) {
                if (!inside(it.key(), [&] { return conform_value(*it, {"", integer}); }))
                    return false;
            }
            return true;
        }
    }

    bool conform_list(Json& values, const Member& member) {
        if (!expect(values.is_array(), "must be an array")) return false;
        Json kept = Json::array();
        for (std::size_t i = 0; i < values.size(); ++i) {
            const bool conforms = inside(std::to_string(i), [&] {
                // glTF says to ignore such a channel. An extension may give it a meaning.
                if (member.members == channel && lacks_node(values[i])) {
                    parsed_.other[pointer_] = values[i].dump();
                    return true;
                }
                return conform_value(kept.emplace_back(std::move(values[i])), member);
            });
            if (!conforms) return false;
        }
        values = std::move(kept);
        return true;
    }

    static bool lacks_node(const Json& value) {
        const auto found = value.find("target");
        return found != value.end() && found->is_object() &&
               is_absent(found->value("node", Json{}), target[0]);
    }

    /// Some exporters write null, or -1 for an index, where they should write nothing.
    static bool is_absent(const Json& value, const Member& member) {
        return value.is_null() ||
               (member.holds == integer && value.is_number() && value.get<double>() == -1);
    }

    bool conform_object(Json& value, const Member& owner) {
        const std::span<const Member> members{owner.members, owner.count};
        GltfAside aside;
        if (!set_aside_extensions(value, members, aside.extensions)) return false;
        Json kept = Json::object();
        for (const Member& member : members) {
            const auto found = value.find(member.name);
            const bool conforms = inside(member.name, [&] {
                if (found == value.end() || is_absent(*found, member))
                    return expect((member.flags & required) == 0, "is missing");
                Json& own = kept[std::string{member.name}] = std::move(*found);
                return (member.flags & list) != 0 ? conform_list(own, member)
                                                  : conform_value(own, member);
            });
            if (!conforms) return false;
        }
        if (value.contains("extras")) aside.extras = value["extras"].dump();

        if (owner.holds == object) {
            // tinygltf refuses indices that are only sparse.
            if (owner.members == primitive) aside.indices = kept.value("indices", -1);
            kept.erase("indices");
            kept["extras"] = parsed_.asides.size();
            parsed_.asides.push_back(std::move(aside));
        } else {
            if (value.contains("name")) parsed_.other[pointer_ + "/name"] = value["name"].dump();
            if (!aside.extras.empty()) parsed_.other[pointer_ + "/extras"] = aside.extras;
            for (const auto& [name, json] : aside.extensions)
                parsed_.other[pointer_ + "/extensions/" + name] = json;
        }
        value = std::move(kept);
        return true;
    }

    /// `members` has the decoded extensions last, if it has any.
    bool set_aside_extensions(Json& value, std::span<const Member> members, JsonMembers& aside) {
        const auto all = value.find("extensions");
        if (all == value.end() || all->is_null()) return true;
        if (!inside("extensions", [&] { return expect(all->is_object(), "must be an object"); }))
            return false;
        const Member& last = members.back();
        const std::span<const Member> decoded{last.members,
                                              last.holds == extensions ? last.count : 0};
        for (auto it = all->begin(); it != all->end(); ++it) {
            if (std::ranges::find(decoded, it.key(), &Member::name) == decoded.end())
                aside[it.key()] = it->dump();
        }
        return true;
    }

    /// The least number that doesn't round to a finite float.
    static constexpr double float_overflow = 0x1.ffffffp127;

    ParsedGltf& parsed_;
    std::string pointer_;
    std::string_view fault_;
};

} // namespace gltf_schema

} // namespace

Result<void> conform_gltf(nlohmann::json& root, ParsedGltf& parsed) {
    return gltf_schema::Conformer{parsed}.run(root);
}

} // namespace ontic::detail

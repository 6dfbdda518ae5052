#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

// Small asset files, so that the example needs none of yours.

namespace sample {

/// An empty folder, which goes with this.
struct Folder {
    Folder() { std::filesystem::create_directory(path); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    /// `name` is UTF-8.
    void write(std::string_view name, std::string_view bytes) const {
        const std::filesystem::path file = path / std::u8string{name.begin(), name.end()};
        std::filesystem::create_directories(file.parent_path());
        std::ofstream{file, std::ios::binary} << bytes;
    }

    std::filesystem::path path = std::filesystem::temp_directory_path() /
                                 ("ontic-assets-" + std::to_string(std::random_device{}()));
};

inline std::string little_endian(std::size_t value, std::size_t size = 4) {
    std::string bytes;
    for (; bytes.size() < size; value >>= 8U) bytes += static_cast<char>(value & 0xFFU);
    return bytes;
}

inline std::string floats(std::initializer_list<float> values) {
    std::string bytes;
    for (const float value : values) bytes += little_endian(std::bit_cast<std::uint32_t>(value));
    return bytes;
}

/// A tone at half of full scale: mono, 16 bits, 8 kHz.
inline std::string wav(std::size_t frames) {
    std::string bytes = "RIFF";
    bytes += little_endian(36 + (2 * frames)) + "WAVEfmt " + little_endian(16);
    bytes += little_endian(1, 2) + little_endian(1, 2) + little_endian(8000) + little_endian(16000);
    bytes += little_endian(2, 2) + little_endian(16, 2) + "data" + little_endian(2 * frames);
    for (std::size_t i = 0; i < frames; ++i) {
        const long level = std::lround(16384 * std::cos(static_cast<double>(i) / 3));
        bytes += little_endian(static_cast<std::uint16_t>(level), 2);
    }
    return bytes;
}

/// A triangle on two joints, with the clips Idle and Walk.
inline constexpr std::string_view character_json = R"({"asset":{"version":"2.0"},
"scene":0,"scenes":[{"nodes":[0,1]}],
"nodes":[{"name":"body","mesh":0,"skin":0},{"name":"hip","children":[2]},
  {"name":"leg","translation":[0,1,0]}],
"meshes":[{"name":"triangle","primitives":[
  {"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2},"indices":3}]}],
"skins":[{"joints":[1,2]}],
"animations":[
  {"name":"Idle","samplers":[{"input":4,"output":5,"interpolation":"STEP"}],
   "channels":[{"sampler":0,"target":{"node":1,"path":"rotation"}}]},
  {"name":"Walk","samplers":[{"input":4,"output":5}],
   "channels":[{"sampler":0,"target":{"node":2,"path":"rotation"}}]}],
"accessors":[
  {"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,2,0]},
  {"bufferView":1,"componentType":5121,"count":3,"type":"VEC4"},
  {"bufferView":2,"componentType":5121,"normalized":true,"count":3,"type":"VEC4"},
  {"bufferView":3,"componentType":5125,"count":3,"type":"SCALAR"},
  {"bufferView":4,"componentType":5126,"count":2,"type":"SCALAR","min":[0],"max":[0.5]},
  {"bufferView":5,"componentType":5126,"count":2,"type":"VEC4"}],
"bufferViews":[{"buffer":0,"byteOffset":0,"byteLength":36},
  {"buffer":0,"byteOffset":36,"byteLength":12},{"buffer":0,"byteOffset":48,"byteLength":12},
  {"buffer":0,"byteOffset":60,"byteLength":12},{"buffer":0,"byteOffset":72,"byteLength":8},
  {"buffer":0,"byteOffset":80,"byteLength":32}],
"buffers":[{"byteLength":112}]})";

inline std::string character_buffer() {
    std::string bytes = floats({0, 0, 0, 1, 0, 0, 0, 2, 0});
    for (const unsigned word : {0U, 0U, 1U, 255U, 255U, 255U, 0U, 1U, 2U})
        bytes += little_endian(word); // joints, weights and indices
    return bytes + floats({0, 0.5F, 0, 0, 0, 1, 0.6F, 0, 0, 0.8F});
}

inline std::string glb(std::string json = std::string{character_json},
                       std::string buffer = character_buffer()) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    buffer.resize((buffer.size() + 3) / 4 * 4);
    std::string bytes = "glTF";
    bytes += little_endian(2) + little_endian(28 + json.size() + buffer.size());
    bytes += little_endian(json.size()) + "JSON" + json;
    return bytes + little_endian(buffer.size()) + "BIN" + '\0' + buffer;
}

} // namespace sample

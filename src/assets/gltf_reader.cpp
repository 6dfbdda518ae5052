#include "gltf_reader.hpp"

#include "bytes.hpp"

#include <algorithm>
#include <bit>

namespace ontic::detail {

namespace {

/// 0 for a type that glTF doesn't have.
std::size_t size_of(int component) noexcept {
    switch (component) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return 1;
    case TINYGLTF_COMPONENT_TYPE_SHORT:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return 2;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
        return 4;
    default:
        return 0;
    }
}

bool is_unsigned(int component) noexcept {
    return component == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
           component == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
           component == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

float to_float(std::uint32_t bits, int component, bool normalized) noexcept {
    const auto scaled = [normalized](float value, float largest) {
        return normalized ? std::max(value / largest, -1.F) : value;
    };
    switch (component) {
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
        return std::bit_cast<float>(bits);
    case TINYGLTF_COMPONENT_TYPE_BYTE:
        return scaled(static_cast<std::int8_t>(bits), 127);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return scaled(static_cast<float>(bits), 255);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
        return scaled(static_cast<std::int16_t>(bits), 32767);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return scaled(static_cast<float>(bits), 65535);
    default:
        return static_cast<float>(bits);
    }
}

std::uint32_t number_at(const char* bytes, std::size_t i, std::size_t size) noexcept {
    return little_endian({bytes + (i * size), size}, 0, size);
}

} // namespace

void GltfReader::enter(std::string_view what, std::size_t number) noexcept {
    what_ = what;
    number_ = number;
}

void GltfReader::fail(const Error& cause) {
    if (status_)
        status_ =
            Error::join(cause.code(), {what_, " ", std::to_string(number_), ": ", cause.message()});
}

bool GltfReader::require(bool condition, std::string_view fault) {
    if (!condition && status_) fail(malformed({fault}));
    return status_.has_value();
}

bool GltfReader::spend(std::uint64_t count, std::uint64_t size) {
    if (status_) status_ = budget.spend(count, size);
    return status_.has_value();
}

Model::Index GltfReader::index(int value, std::size_t size, std::string_view what) {
    return value == -1 ? std::nullopt : required_index(value, size, what);
}

Model::Index GltfReader::required_index(int value, std::size_t size, std::string_view what) {
    if (!status_) return std::nullopt;
    if (value >= 0 && static_cast<std::size_t>(value) < size)
        return static_cast<std::uint32_t>(value);
    fail(malformed({"there is no ", what, " ", std::to_string(value)}));
    return std::nullopt;
}

std::string GltfReader::text(const std::string& value) {
    return spend(value.size(), 1) ? value : std::string{};
}

JsonMembers GltfReader::members(const JsonMembers& values) {
    for (const auto& [name, json] : values)
        spend(1, sizeof(JsonMembers::value_type) + name.size() + json.size());
    return status_ ? values : JsonMembers{};
}

std::vector<float> GltfReader::morph_weights(const std::vector<double>& given,
                                             std::size_t targets) {
    if (targets == 0) return {}; // exporters leave weights behind when they drop the targets
    require(given.empty() || given.size() == targets, "its weights don't match the morph targets");
    return convert_all({}, given,
                       [](GltfReader&, double weight) { return static_cast<float>(weight); });
}

const tinygltf::Accessor* GltfReader::accessor(int number) {
    const Model::Index found = required_index(number, gltf.accessors.size(), "accessor");
    return found ? &gltf.accessors[*found] : nullptr;
}

const GltfAside& GltfReader::aside(const tinygltf::Value& extras) const noexcept {
    return asides_[static_cast<std::size_t>(extras.GetNumberAsInt())];
}

std::string_view GltfReader::view(int number) {
    const Model::Index found = required_index(number, gltf.bufferViews.size(), "buffer view");
    if (!found) return {};
    const tinygltf::BufferView& range = gltf.bufferViews[*found];
    const Model::Index buffer = required_index(range.buffer, gltf.buffers.size(), "buffer");
    if (!buffer) return {};
    const std::vector<unsigned char>& data = gltf.buffers[*buffer].data;
    if (!require(range.byteOffset <= data.size() &&
                     range.byteLength <= data.size() - range.byteOffset,
                 "a buffer view runs past the end of its buffer")) {
        return {};
    }
    // Sound: any object may be read as char.
    return {reinterpret_cast<const char*>(data.data()) + range.byteOffset, range.byteLength};
}

std::string_view GltfReader::elements_in(int number, std::size_t offset, std::size_t count,
                                         std::size_t stride, std::size_t size) {
    const std::string_view bytes = view(number);
    const bool fits = offset <= bytes.size() && size <= bytes.size() - offset &&
                      count - 1 <= (bytes.size() - offset - size) / stride;
    if (!require(fits, "an accessor runs past the end of its buffer view")) return {};
    return bytes.substr(offset);
}

GltfReader::Source GltfReader::open(int number, int type, std::size_t integer_size) {
    const tinygltf::Accessor* found = accessor(number);
    if (found == nullptr) return {};
    const tinygltf::Accessor& from = *found;
    Source source;
    source.count = from.count;
    source.component = from.componentType;
    source.component_size = size_of(source.component);
    source.normalized = from.normalized;
    const bool suits = from.type == type && source.component_size != 0 &&
                       (integer_size == 0 ||
                        (is_unsigned(source.component) && source.component_size <= integer_size));
    if (!require(suits, "an accessor has the wrong type for its use") ||
        !require(source.count != 0, "an accessor is empty")) {
        return {};
    }
    source.width = static_cast<std::size_t>(
        tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(type)));
    source.rows = type == TINYGLTF_TYPE_MAT2 ? 2 : type == TINYGLTF_TYPE_MAT3 ? 3 : source.width;
    source.column_size = source.rows * source.component_size;
    if (source.rows != source.width) source.column_size = (source.column_size + 3) / 4 * 4;
    const std::size_t size = source.size = source.width / source.rows * source.column_size;
    if (const Model::Index in = index(from.bufferView, gltf.bufferViews.size(), "buffer view")) {
        const std::size_t stride = gltf.bufferViews[*in].byteStride;
        source.stride = stride != 0 ? stride : size;
        require(source.stride >= size, "an accessor's elements overlap");
        source.dense =
            elements_in(from.bufferView, from.byteOffset, source.count, source.stride, size);
    }
    if (from.sparse.isSparse) open_sparse(from, source);
    return status_ ? source : Source{};
}

void GltfReader::open_sparse(const tinygltf::Accessor& from, Source& source) {
    const auto& sparse = from.sparse;
    if (!require(sparse.count > 0 && static_cast<std::size_t>(sparse.count) <= source.count &&
                     is_unsigned(sparse.indices.componentType),
                 "a sparse accessor has a wrong count or type")) {
        return;
    }
    source.sparse_count = static_cast<std::size_t>(sparse.count);
    source.sparse_index_size = size_of(sparse.indices.componentType);
    source.sparse_indices =
        elements_in(sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                    source.sparse_count, source.sparse_index_size, source.sparse_index_size);
    source.sparse_values =
        elements_in(sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                    source.sparse_count, source.size, source.size);
    for (std::size_t i = 0; status_ && i < source.sparse_count; ++i)
        require(sparse_index(source, i) < source.count, "a sparse index is out of range");
}

std::size_t GltfReader::sparse_index(const Source& source, std::size_t i) noexcept {
    return little_endian(source.sparse_indices, i * source.sparse_index_size,
                         source.sparse_index_size);
}

void GltfReader::convert(const Source& source, const char* bytes, float* out) noexcept {
    for (std::size_t first = 0; first < source.width; first += source.rows) {
        for (std::size_t row = 0; row < source.rows; ++row) {
            out[first + row] = to_float(number_at(bytes, row, source.component_size),
                                        source.component, source.normalized);
        }
        if (first + source.rows < source.width) bytes += source.column_size;
    }
}

void GltfReader::convert(const Source& source, const char* bytes, std::uint32_t* out) noexcept {
    for (std::size_t i = 0; i < source.width; ++i)
        out[i] = number_at(bytes, i, source.component_size);
}

void GltfReader::convert(const Source& source, const char* bytes, std::uint16_t* out) noexcept {
    for (std::size_t i = 0; i < source.width; ++i)
        out[i] = static_cast<std::uint16_t>(number_at(bytes, i, source.component_size));
}

} // namespace ontic::detail

#include "gltf_json.hpp"

#include "bytes.hpp"

#include <limits>
#include <vector>

namespace ontic::detail {

namespace {

/// Builds the tree within a budget and a depth, and reports a fault without an exception.
class GltfTreeBuilder {
public:
    using Json = nlohmann::json;

    GltfTreeBuilder(Json& root, std::size_t text_size, Budget& budget) noexcept
        : next_(&root), text_size_(text_size), budget_(budget) {}

    [[nodiscard]] const Result<void>& status() const noexcept { return status_; }

    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(Json::number_integer_t value) { return add(value); }
    bool number_unsigned(Json::number_unsigned_t value) { return add(value); }
    bool number_float(double value, const std::string& /*text*/) { return add(value); }
    bool string(std::string& value) { return add(std::move(value)); }
    bool binary(Json::binary_t& value) { return add(std::move(value)); }
    bool start_object(std::size_t /*size*/) { return spend(object_cost) && open(Json::object()); }
    bool start_array(std::size_t /*size*/) { return open(Json::array()); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(const std::string& name) {
        next_ = &(*open_.back())[name];
        return spend(member_cost);
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const Json::exception& fault) {
        std::string_view cause = fault.what();
        cause.remove_prefix(cause.find(' ') + 1); // the exception's id
        status_ = position > text_size_ ? truncated()
                                        : malformed({"the glTF is damaged: ", shortened(cause)});
        return false;
    }

private:
    static constexpr std::size_t deepest = 64;

    // About what a tree and tinygltf's model take together.
    static constexpr std::size_t object_cost = 1024;
    static constexpr std::size_t member_cost = 128;
    static constexpr std::size_t element_cost = 64;

    bool spend(std::size_t cost) { return (status_ = budget_.spend(cost)).has_value(); }

    bool add(Json value) {
        if (!spend(element_cost)) return false;
        if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
        *next_ = std::move(value);
        return true;
    }

    bool open(Json container) {
        if (open_.size() == deepest) {
            status_ = malformed({"the glTF is nested more than 64 deep"});
            return false;
        }
        if (!add(std::move(container))) return false;
        open_.push_back(next_);
        return true;
    }

    bool close() noexcept {
        open_.pop_back();
        return true;
    }

    std::vector<Json*> open_;
    Json* next_;
    std::size_t text_size_;
    Budget& budget_;
    Result<void> status_;
};

struct GltfChunks {
    std::string_view json;
    std::string_view binary;
};

Result<GltfChunks> split_glb(std::string_view bytes) {
    if (bytes.size() < 20) return truncated();
    if (little_endian(bytes, 4) != 2)
        return Error{ErrorCode::unsupported, "the file is GLB of another version than 2"};
    const std::size_t length = little_endian(bytes, 8);
    if (length > bytes.size()) return truncated();
    GltfChunks chunks;
    for (std::size_t at = 12; at + 8 <= length && chunks.binary.empty();) {
        const std::size_t size = little_endian(bytes, at);
        if (size > length - at - 8)
            return malformed({"the GLB has a chunk that runs past its end"});
        const std::string_view type = bytes.substr(at + 4, 4);
        if (at == 12 && type == "JSON") chunks.json = bytes.substr(at + 8, size);
        if (type.starts_with("BIN")) chunks.binary = bytes.substr(at + 8, size);
        at += 8 + size;
    }
    if (chunks.json.empty()) return malformed({"the GLB doesn't start with its JSON"});
    return chunks;
}

} // namespace

Result<std::string_view> read_gltf_json(std::string_view bytes, Budget& budget,
                                        nlohmann::json& root) {
    if (bytes.size() > std::size_t{std::numeric_limits<int>::max()})
        return Error{ErrorCode::out_of_capacity, "a glTF can't be larger than 2 GiB"};
    const Result<GltfChunks> chunks =
        bytes.starts_with("glTF") ? split_glb(bytes) : GltfChunks{bytes, {}};
    if (!chunks) return chunks.error();
    const std::string_view text = chunks->json;
    const std::size_t first =
        text.find_first_not_of(" \t\r\n", text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    if (first == std::string_view::npos || text[first] != '{') return mistyped(text, "glTF or GLB");

    GltfTreeBuilder builder{root, text.size(), budget};
    if (!nlohmann::json::sax_parse(text, &builder)) return builder.status().error();
    return chunks->binary;
}

} // namespace ontic::detail

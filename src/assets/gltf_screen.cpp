#include "gltf_screen.hpp"

#include "bytes.hpp"

#include <tiny_gltf.h>

#include <algorithm>
#include <limits>
#include <span>

namespace ontic::detail {

namespace {

constexpr std::string_view blank = " \t\r\n";
constexpr int deepest = 64;

// About what the JSON tree and tinygltf's model take together.
constexpr std::size_t object_cost = 1024;
constexpr std::size_t member_cost = 128;
constexpr std::size_t element_cost = 64;

/// Only follows strings and brackets. Text on which it goes astray isn't JSON, and tinygltf
/// refuses that before it builds anything but the tree.
class JsonScreen {
public:
    JsonScreen(std::span<char> json, std::size_t binary_size) noexcept
        : json_(json), text_(json.data(), json.size()), binary_size_(binary_size) {}

    Result<void> run(Budget& budget) {
        for (; at_ < text_.size(); ++at_) {
            const char c = text_[at_];
            if (c == '"') {
                if (Result<void> read = read_string(); !read) return read;
            } else if (c == '}' || c == ']') {
                if (--depth_ < 0) return malformed({"the glTF's brackets don't match"});
            } else if (c == '{' || c == '[' || c == ',' || c == ':') {
                if ((c == '{' || c == '[') && ++depth_ > deepest)
                    return malformed({"the glTF is nested more than 64 deep"});
                if (Result<void> room = budget.spend(cost_of(c)); !room) return room;
            }
        }
        return depth_ > 0 ? truncated() : Result<void>{};
    }

private:
    [[nodiscard]] std::size_t cost_of(char mark) noexcept {
        if (mark != '{') return mark == ':' ? member_cost : element_cost;
        if (depth_ == 3 && section_ == "materials")
            return object_cost + (2 * sizeof(tinygltf::Material));
        if (depth_ == 3 && section_ == "buffers" && ++buffers_ > 1)
            return object_cost + binary_size_;
        return object_cost;
    }

    Result<void> read_string() {
        const std::size_t begin = ++at_;
        while (at_ < text_.size() && text_[at_] != '"') at_ += text_[at_] == '\\' ? 2U : 1U;
        if (at_ >= text_.size()) return truncated();
        const std::span<char> characters = json_.subspan(begin, at_ - begin);
        const std::string_view string = text_.substr(begin, at_ - begin);
        const std::size_t colon = text_.find_first_not_of(blank, at_ + 1);
        if (colon == std::string_view::npos || text_[colon] != ':') {
            if (key_ == "uri" && !string.starts_with("data:"))
                std::ranges::replace(characters, '+', gltf_plus);
            return {};
        }
        // glTF's own keys have no escapes, but one with them could spell any key.
        if (string == "extras" || string == "extensions" ||
            string.find('\\') != std::string_view::npos) {
            std::ranges::fill(characters, '_');
        }
        key_ = string;
        if (depth_ == 1) section_ = key_;
        if (depth_ == 3 && section_ == "buffers" && key_ == "byteLength") {
            const std::size_t value = text_.find_first_not_of(blank, colon + 1);
            if (value != std::string_view::npos && text_[value] == '0')
                return malformed({"the glTF has an empty buffer"});
        }
        return {};
    }

    std::span<char> json_;
    std::string_view text_;
    std::size_t binary_size_;
    std::size_t at_ = 0;
    int depth_ = 0;
    std::size_t buffers_ = 0;
    std::string_view section_;
    std::string_view key_;
};

Result<void> screen_binary(std::string& bytes, Budget& budget) {
    constexpr std::size_t json_offset = 20;
    if (bytes.size() < json_offset) return truncated();
    if (little_endian(bytes, 4) != 2)
        return Error{ErrorCode::unsupported, "the file is GLB of another version than 2"};
    const std::uint64_t length = little_endian(bytes, 8);
    if (length > bytes.size()) return truncated();
    const std::size_t json_size = little_endian(bytes, 12);
    const std::uint64_t json_end = std::uint64_t{json_offset} + json_size;
    const bool has_binary = json_end + 8 <= length;
    const std::size_t binary_size =
        has_binary ? little_endian(bytes, static_cast<std::size_t>(json_end)) : 0;
    if (json_end + (has_binary ? std::uint64_t{8} + binary_size : 0) > length)
        return malformed({"the GLB has a chunk that runs past its end"});
    return JsonScreen{std::span{bytes}.subspan(json_offset, json_size), binary_size}.run(budget);
}

} // namespace

Result<void> screen_gltf(std::string& bytes, Budget& budget) {
    if (bytes.size() > std::size_t{std::numeric_limits<int>::max()})
        return Error{ErrorCode::out_of_capacity, "a glTF can't be larger than 2 GiB"};
    if (bytes.starts_with("glTF")) return screen_binary(bytes, budget);
    const std::size_t first =
        bytes.find_first_not_of(blank, bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    if (first == std::string::npos || bytes[first] != '{') return mistyped(bytes, "glTF or GLB");
    return JsonScreen{bytes, 0}.run(budget);
}

} // namespace ontic::detail

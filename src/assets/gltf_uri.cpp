#include "gltf_uri.hpp"

#include "bytes.hpp"

#include <tiny_gltf.h>

#include <algorithm>
#include <charconv>
#include <limits>

namespace ontic::detail {

namespace {

constexpr std::string_view data_scheme = "data:";

/// A `%` that starts no escape stands for itself, and so does a `+`.
std::string unescaped(std::string_view uri) {
    std::string text;
    text.reserve(uri.size());
    for (std::size_t at = 0; at < uri.size(); ++at) {
        auto byte = static_cast<unsigned char>(uri[at]);
        if (byte == '%' && at + 2 < uri.size()) {
            const char* digits = &uri[at + 1];
            unsigned char escaped = 0;
            if (std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
                byte = escaped;
                at += 2;
            }
        }
        text += static_cast<char>(byte);
    }
    return text;
}

bool is_base64_digit(char c) noexcept {
    return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '+' ||
           c == '/';
}

Result<std::vector<unsigned char>> read_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    std::string data = comma != std::string_view::npos ? unescaped(uri.substr(comma + 1)) : "";
    if (data.empty()) return malformed({"a data URI is empty"});
    if (!uri.substr(0, comma).ends_with(";base64"))
        return std::vector<unsigned char>(data.begin(), data.end());

    // tinygltf knows only a few types, and stops in silence at any other character.
    std::erase_if(data, [](char c) { return c == '\n' || c == '\r' || c == ' '; });
    data.erase(data.find_last_not_of('=') + 1);
    std::vector<unsigned char> bytes;
    std::string type;
    if (!std::ranges::all_of(data, is_base64_digit) ||
        !tinygltf::DecodeDataURI(&bytes, type,
                                 data.insert(0, "data:application/octet-stream;base64,"), 0, false))
        return malformed({"a data URI is not valid base64"});
    return bytes;
}

} // namespace

bool is_data_uri(std::string_view uri) noexcept { return uri.starts_with(data_scheme); }

std::string_view data_uri_type(std::string_view uri) noexcept {
    uri.remove_prefix(data_scheme.size());
    return uri.substr(0, uri.find_first_of(";,"));
}

Result<std::vector<unsigned char>> read_gltf_uri(std::string_view uri, AssetFiles& files) {
    if (is_data_uri(uri)) return read_data_uri(uri);
    const std::string reference = unescaped(uri);
    const auto read = [&files](std::string_view name) {
        std::string bytes;
        // On Windows, a name that isn't UTF-8 throws.
        const Result<void> outcome = catch_all([&] {
            return files.read_beside(name).transform(
                [&](std::string&& found) { bytes = std::move(found); });
        });
        return outcome ? Result<std::string>{std::move(bytes)} : outcome.error();
    };
    Result<std::string> bytes = read(reference);
    // Some exporters escape nothing, and a name such as "50%faster.bin" only looks escaped.
    if (!bytes && reference != uri) {
        if (Result<std::string> literal = read(uri)) bytes = std::move(literal);
    }
    if (bytes && bytes->empty()) bytes = malformed({"the file is empty"});
    if (bytes && bytes->size() > std::size_t{std::numeric_limits<int>::max()})
        bytes = Error{ErrorCode::out_of_capacity, "it is larger than 2 GiB"};
    if (bytes) return std::vector<unsigned char>(bytes->begin(), bytes->end());
    return Error::join(bytes.error().code(),
                       {"it refers to \"", shortened(uri), "\": ", bytes.error().message()});
}

} // namespace ontic::detail

#include "path.hpp"

#include <algorithm>

namespace ontic::detail {

namespace {

constexpr std::string_view separators = "/\\";

Error refused(std::string_view why) { return {ErrorCode::invalid_argument, why}; }

/// Takes the text up to the next separator off `rest`.
std::string_view next_segment(std::string_view& rest) noexcept {
    const std::string_view segment = rest.substr(0, rest.find_first_of(separators));
    rest.remove_prefix(std::min(rest.size(), segment.size() + 1));
    return segment;
}

bool ends_with_any_case(std::string_view text, std::string_view lower) noexcept {
    return text.size() >= lower.size() &&
           std::equal(lower.rbegin(), lower.rend(), text.rbegin(), [](char wanted, char c) {
               return wanted == (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
           });
}

} // namespace

Result<std::string> tidy_file_path(std::string_view path) {
    if (std::ranges::any_of(path, [](unsigned char c) { return c < ' '; }))
        return refused("the path has a control character");
    if (path.find_first_of(separators) == 0 || path.find(':') != std::string_view::npos)
        return refused("the path must be relative to the asset root, with no drive or scheme");
    std::string tidy;
    tidy.reserve(path.size());
    for (std::string_view rest = path; !rest.empty();) {
        const std::string_view segment = next_segment(rest);
        if (segment == "..") {
            if (tidy.empty()) return refused("the path leaves the asset root");
            const std::size_t slash = tidy.rfind('/');
            tidy.resize(slash == std::string::npos ? 0 : slash);
        } else if (!segment.empty() && segment != ".") {
            if (!tidy.empty()) tidy += '/';
            tidy += segment;
        }
    }
    if (tidy.empty()) return refused("the path names no file");
    return tidy;
}

Result<std::string> tidy_asset_path(std::string_view path) {
    const AssetAddress address = split_asset_path(path);
    // Another loader may take the whole for a file's path.
    for (std::string_view rest = address.fragment; !rest.empty();) {
        if (next_segment(rest) == "..") return refused("the name after # has \"..\" in it");
    }
    Result<std::string> tidy = tidy_file_path(address.file);
    if (tidy && !address.fragment.empty()) tidy->append("#").append(address.fragment);
    return tidy;
}

AssetAddress split_asset_path(std::string_view path) noexcept {
    for (std::size_t at = path.find('#'); at != std::string_view::npos;
         at = path.find('#', at + 1)) {
        const std::string_view file = path.substr(0, at);
        if (ends_with_any_case(file, ".glb") || ends_with_any_case(file, ".gltf"))
            return {file, path.substr(at + 1)};
    }
    return {path, {}};
}

} // namespace ontic::detail

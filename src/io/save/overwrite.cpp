#include "overwrite.hpp"

#include "io/binary/binary.hpp"
#include "io/binary/binary_frame.hpp"
#include "platform/files.hpp"

#include <fstream>

namespace ontic::detail::io {

namespace {

/// The part of the file that has its keys, which leaves out a binary one's columns.
std::string keys_of(const std::filesystem::path& path) {
    std::ifstream file{path, std::ios::binary};
    std::string text(header_size, '\0');
    file.read(text.data(), std::ssize(text));
    if (const Bytes header = std::as_bytes(std::span{text}); file && looks_binary(header))
        file.seekg(static_cast<std::streamoff>(load_bits(&header[contents_offset], 8)));
    for (char block[16384]; file && text.size() <= SaveLimits{}.bytes;)
        text.append(block, static_cast<std::size_t>(file.read(block, sizeof block).gcount()));
    return text;
}

/// For JSON that doesn't parse. A level may be halfway through an edit, but a damaged save is there
/// to be replaced, and in that the word is only a value, or a key that lies deeper.
bool seems_to_have_prefabs(std::string_view text) {
    constexpr std::string_view key = R"("prefabs")";
    const bool saved = text.find("next_id") != std::string_view::npos;
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        // One bracket may be missing.
        if (text.substr(at).starts_with(key) && (!saved || depth <= 2)) return true;
        const char next = text[at];
        if (next == '"' || next == '\n') quoted = next == '"' && !quoted;
        if (quoted && next == '\\') ++at;
        if (!quoted && (next == '{' || next == '[')) ++depth;
        if (!quoted && (next == '}' || next == ']')) --depth;
    }
    return false;
}

bool has_prefabs(const std::filesystem::path& path) {
    std::error_code unknown;
    if (!std::filesystem::is_regular_file(path, unknown)) return false;
    std::string text = keys_of(path);
    if (text.find('\0') != std::string::npos) std::erase(text, '\0'); // as in UTF-16
    const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
    // As a whole text, in JSON or packed. A save whose paths only mention the word isn't parsed.
    if (!has(R"("prefabs")") && !has("\7prefabs")) return false;
    const Result<DocumentPointer> document = read_document(path, {});
    if (!document) return seems_to_have_prefabs(text);
    const Node& root = (*document)->root;
    return root.is(Node::Sort::object) && !items_of(root.find("prefabs")).empty();
}

} // namespace

Result<void> check_overwrite(const std::filesystem::path& path) {
    if (!has_prefabs(path)) return {};
    return Error::join(
        ErrorCode::invalid_argument,
        {path_text(path),
         " has \"prefabs\", which a save would delete; move them to a file of their own, or save "
         "to another file, or remove this one first if they are to go"});
}

} // namespace ontic::detail::io

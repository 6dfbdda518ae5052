#include "overwrite.hpp"

#include "io/binary/binary.hpp"
#include "io/binary/binary_frame.hpp"
#include "platform/files.hpp"

namespace ontic::detail::io {

namespace {

/// Whether the word is in the file as a whole text, in JSON or packed. It passes over a binary
/// one's columns, and holds only a block at a time.
bool mentions_prefabs(const ReadBlock& read) {
    std::string text;
    const bool binary =
        read(0, text) >= header_size && looks_binary(std::as_bytes(std::span{text}));
    auto offset = static_cast<std::size_t>(binary ? load_bits(&text[contents_offset], 8) : 0);
    for (text.clear(); const std::size_t count = read(offset, text); offset += count) {
        if (text.find('\0') != std::string::npos) std::erase(text, '\0'); // as in UTF-16
        if (text.find(binary ? "\7prefabs" : R"("prefabs")") != std::string::npos) return true;
        text.erase(0, text.size() - std::min<std::size_t>(text.size(), 8));
    }
    return false;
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
    if (const ReadBlock read = read_blocks(path, ~std::size_t{0}); !read || !mentions_prefabs(read))
        return false;
    Result<std::string> text = read_file(path, SaveLimits{}.bytes);
    if (!text) return true;
    const Result<DocumentPointer> document = read_document(std::as_bytes(std::span{*text}), {}, {});
    if (!document) return std::erase(*text, '\0'), seems_to_have_prefabs(*text);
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

#include "document.hpp"

#include "io/binary/binary.hpp"
#include "io/json/json.hpp"
#include "platform/files.hpp"
#include "wording.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

/// Adds the steps from `from` to `wanted`, the last first.
bool search(const Node& from, const Node& wanted, std::vector<const Node*>& steps) {
    const bool found = &from == &wanted || std::ranges::any_of(from.items(), [&](const Node& item) {
        return search(item, wanted, steps);
    });
    if (found) steps.push_back(&from);
    return found;
}

Result<DocumentPointer> parse(DocumentPointer document, Bytes bytes, const SaveLimits& limits) {
    if (bytes.size() > most_bytes(limits))
        return too_many(document->name, "bytes", most_bytes(limits));
    Result<void> read;
    if (looks_binary(bytes)) {
        document->format = SaveFormat::binary;
        read = read_binary(bytes, *document, limits);
    } else {
        std::string text = document->storage.empty() ? std::string{as_text(bytes)}
                                                     : std::exchange(document->storage, {});
        read = read_json(std::move(text), *document);
    }
    if (!read) return read.error();
    return document;
}

} // namespace

Error Document::fault(const Node& at, std::string_view cause, ErrorCode code) const {
    return fault(at.line, path_of(at), cause, code);
}

Error Document::fault(std::size_t line, std::string_view path, std::string_view cause,
                      ErrorCode code) const {
    return Error::join(code, {name, line != 0 ? ":" : "", line != 0 ? std::to_string(line) : "",
                              ": ", path, path.empty() ? "" : ": ", cause});
}

Error Document::malformed(std::string_view what) const {
    return fault(0, {}, joined({"the file is corrupt: ", what}));
}

std::string Document::path_of(const Node& node) const {
    std::vector<const Node*> steps;
    search(root, node, steps);
    std::string path;
    for (std::size_t i = steps.size(); i > 1; --i) {
        const Node* item = steps[i - 2];
        if (item->key != nullptr) {
            append_key(path, *item->key);
        } else {
            // In JSON, each row of a group was an item.
            const bool has_rows =
                format == SaveFormat::json && !groups.empty() && path == "entities";
            std::uint64_t index = 0;
            for (const Node* earlier = steps[i - 1]->children; earlier != item; ++earlier)
                index += has_rows && earlier->is(Node::Sort::list) ? earlier->children[0].bits : 1;
            path += joined({"[", std::to_string(index), "]"});
        }
    }
    return path;
}

Result<DocumentPointer> read_document(Bytes bytes, std::string name, const SaveLimits& limits) {
    auto document = std::make_unique<Document>();
    document->name = std::move(name);
    return parse(std::move(document), bytes, limits);
}

Result<DocumentPointer> read_document(std::string bytes, std::string name,
                                      const SaveLimits& limits) {
    auto document = std::make_unique<Document>();
    document->name = std::move(name);
    document->storage = std::move(bytes);
    const Bytes stored = std::as_bytes(std::span{document->storage});
    return parse(std::move(document), stored, limits);
}

Result<DocumentPointer> read_document(const std::filesystem::path& path, const SaveLimits& limits) {
    return read_file(path, limits.bytes).and_then([&](std::string bytes) {
        return read_document(std::move(bytes), path_text(path), limits);
    });
}

SaveFormat format_for(const std::filesystem::path& path) {
    const auto alike = [](char typed, char lower) { return (typed | 0x20) == lower; };
    return std::ranges::equal(path_text(path.extension()), std::string_view{".ontic"}, alike)
               ? SaveFormat::binary
               : SaveFormat::json;
}

Error newer_format(const Document& document, std::size_t line, std::uint64_t version) {
    return document.fault(line, {},
                          joined({"the file has format ", std::to_string(version),
                                  ", and this Ontic reads up to format ",
                                  std::to_string(format_version), "; use a newer one"}),
                          ErrorCode::newer_version);
}

Error too_many(std::string_view file, std::string_view what, std::size_t limit) {
    return Error::join(ErrorCode::out_of_capacity,
                       {file, ": goes beyond the limit of ", std::to_string(limit), " ", what});
}

} // namespace ontic::detail::io

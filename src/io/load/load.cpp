#include "io/binary/binary.hpp"
#include "io/json/json.hpp"
#include "io/prefab/placement.hpp"
#include "platform/files.hpp"

#include <ontic/io/load.hpp>

#include <istream>

namespace ontic {

namespace detail::io {

namespace {

std::string name_of(const char* source) { return source; }
std::string name_of(const std::filesystem::path& source) { return path_text(source); }
std::filesystem::path place_of(const char* /*source*/) { return {}; }
std::filesystem::path place_of(const std::filesystem::path& source) { return full_path(source); }

/// Loads JSON that `save` wrote, without a node for each value. A group's rows have no lines, so if
/// there is anything to say about one, this gives nothing and has changed nothing: the file is
/// then to be read as a tree.
template <class Source>
std::optional<Result<LoadReport>> load_saved_json(const BoundBackend& target,
                                                  const LoadOptions& options, const Source& source,
                                                  const ReadBlock& read) {
    auto document = std::make_unique<Document>();
    document->name = name_of(source);
    const std::string without_line = document->name + ": ";
    std::optional<Versions> versions; // They have been read before the first column is.
    const auto hint = [&](std::string_view kind, Section section, std::string_view name) {
        if (!versions) versions.emplace(document->root);
        return column_hint(target, *document, *versions, kind, section, name);
    };
    const std::optional<std::uint64_t> digest = read_saved_json(read, hint, *document);
    if (!digest) return std::nullopt;
    const Result<std::unique_ptr<PendingLoad>> pending =
        PendingLoad::check(target, std::move(document), options);
    if (!pending || std::ranges::any_of((*pending)->notes.list, [&](const LoadNote& note) {
            return note.message.starts_with(without_line);
        }))
        return std::nullopt;
    return Placement::build(**pending, {*digest, place_of(source)});
}

/// Empty for more than `limit` bytes.
ReadBlock blocks_of(std::string_view text, std::size_t limit) {
    if (text.size() > limit) return {};
    return [text](std::size_t offset, std::string& onto) {
        onto += text.substr(offset, block_bytes);
        return std::min(text.size() - offset, block_bytes);
    };
}

/// `read` gives the bytes, as a string or a span.
template <class Source, class Read>
Result<LoadReport> load_document(const AnyBackend& backend, const LoadOptions& options,
                                 const Source& source, Read read) {
    return without_bad_alloc([&]() -> Result<LoadReport> {
        Result<BoundBackend> target = target_of(backend);
        if (!target) return target.error();
        constexpr bool is_file = std::is_same_v<Source, std::filesystem::path>;
        const std::size_t most = most_bytes(options.limits);
        if constexpr (is_file) {
            if (auto loaded = load_saved_json(*target, options, source, read_blocks(source, most)))
                return *std::move(loaded);
        }
        auto bytes = read();
        if (!bytes) return bytes.error();
        const Bytes whole = std::as_bytes(std::span{*bytes});
        if (!is_file && !looks_binary(whole)) {
            if (auto loaded =
                    load_saved_json(*target, options, source, blocks_of(as_text(whole), most)))
                return *std::move(loaded);
        }
        const std::uint64_t digest = digest_of(whole);
        Result<DocumentPointer> document =
            read_document(std::move(*bytes), name_of(source), options.limits);
        if (!document) return document.error();
        const Result<std::unique_ptr<PendingLoad>> pending =
            PendingLoad::check(std::move(*target), std::move(*document), options);
        if (!pending) return pending.error();
        return Placement::build(**pending, {digest, place_of(source)});
    });
}

Result<std::string> read_stream(std::istream& stream, std::string_view name,
                                const SaveLimits& limits) {
    const auto unreadable = [&] { return Error::join(ErrorCode::io, {name, ": can't be read"}); };
    if (!stream) return unreadable();
    // Reading to the end sets failbit, which is no failure here, whatever the stream throws for.
    std::istream own{stream.rdbuf()};
    std::string bytes;
    for (char block[16384]; own && bytes.size() <= limits.bytes;)
        bytes.append(block, static_cast<std::size_t>(own.read(block, sizeof block).gcount()));
    if (own.bad()) return unreadable();
    return bytes;
}

} // namespace

} // namespace detail::io

Result<LoadReport> load(const AnyBackend& backend, const std::filesystem::path& path,
                        const LoadOptions& options) {
    using namespace detail;
    using namespace detail::io;
    return load_document(backend, options, path,
                         [&] { return read_file(path, options.limits.bytes); });
}

Result<LoadReport> load(const AnyBackend& backend, std::istream& stream,
                        const LoadOptions& options) {
    using namespace detail;
    using namespace detail::io;
    const char* const name = "<stream>";
    return load_document(backend, options, name,
                         [&] { return read_stream(stream, name, options.limits); });
}

Result<LoadReport> load(const AnyBackend& backend, std::span<const std::byte> bytes,
                        const LoadOptions& options) {
    using namespace detail;
    using namespace detail::io;
    return load_document(backend, options, "<memory>", [&] { return Result<Bytes>{bytes}; });
}

Entity LoadReport::find(std::string_view id) const {
    const std::optional<std::size_t> entity = loaded_ ? loaded_->ids.find(0, id) : std::nullopt;
    const auto stage = entity ? placement_->present() : nullptr;
    return stage ? stage->handles[*entity] : Entity{};
}

Entity LoadReport::find(std::int64_t id) const { return find(std::to_string(id)); }

std::span<const Entity> LoadReport::entities() const noexcept {
    const auto stage = placement_ ? placement_->present() : nullptr;
    return stage ? stage->entities : std::span<const Entity>{};
}

std::span<const LoadNote> LoadReport::notes() const noexcept {
    return loaded_ ? std::span{loaded_->notes} : std::span<const LoadNote>{};
}

} // namespace ontic

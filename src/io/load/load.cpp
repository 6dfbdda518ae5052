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

/// `read` gives the bytes, as a string or a span.
template <class Source, class Read>
Result<LoadReport> load_document(const Writing& writing, void* backend, const LoadOptions& options,
                                 const Source& source, Read read) {
    return without_bad_alloc([&]() -> Result<LoadReport> {
        Result<Target> target = target_of(writing, backend);
        if (!target) return target.error();
        auto bytes = read();
        if (!bytes) return bytes.error();
        const std::uint64_t digest = digest_of(std::as_bytes(std::span{*bytes}));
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

Result<LoadReport> load(const Writing& writing, void* backend, const std::filesystem::path& path,
                        const LoadOptions& options) {
    return load_document(writing, backend, options, path,
                         [&] { return read_file(path, options.limits.bytes); });
}

Result<LoadReport> load(const Writing& writing, void* backend, std::istream& stream,
                        const LoadOptions& options) {
    const char* const name = "<stream>";
    return load_document(writing, backend, options, name,
                         [&] { return read_stream(stream, name, options.limits); });
}

Result<LoadReport> load(const Writing& writing, void* backend, std::span<const std::byte> bytes,
                        const LoadOptions& options) {
    return load_document(writing, backend, options, "<memory>",
                         [&] { return Result<Bytes>{bytes}; });
}

} // namespace detail::io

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

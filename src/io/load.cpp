#include "job.hpp"

#include <ontic/io/load.hpp>

#include <istream>

namespace ontic {

namespace detail::io {

namespace {

template <class Read>
Result<LoadReport> load_document(const Writing& writing, void* backend, const LoadOptions& options,
                                 Read read) {
    return without_bad_alloc([&]() -> Result<LoadReport> {
        Result<Target> target = target_of(writing, backend);
        if (!target) return target.error();
        Result<DocumentPointer> document = read();
        if (!document) return document.error();
        const Result<std::unique_ptr<Job>> job =
            Job::check(std::move(*target), std::move(*document), options);
        if (!job) return job.error();
        return (*job)->build(true);
    });
}

Result<DocumentPointer> read_stream(std::istream& stream, const SaveLimits& limits) {
    const std::string name = "<stream>";
    const auto unreadable = [&] { return Error::join(ErrorCode::io, {name, ": can't be read"}); };
    if (!stream) return unreadable();
    // Reading to the end sets failbit, which is no failure here, whatever the stream throws for.
    std::istream own{stream.rdbuf()};
    std::string bytes;
    for (char block[16384]; own && bytes.size() <= limits.bytes;)
        bytes.append(block, static_cast<std::size_t>(own.read(block, sizeof block).gcount()));
    if (own.bad()) return unreadable();
    return read_document(std::move(bytes), name, limits);
}

} // namespace

Result<LoadReport> load(const Writing& writing, void* backend, const std::filesystem::path& path,
                        const LoadOptions& options) {
    return load_document(writing, backend, options,
                         [&] { return read_document(path, options.limits); });
}

Result<LoadReport> load(const Writing& writing, void* backend, std::istream& stream,
                        const LoadOptions& options) {
    return load_document(writing, backend, options,
                         [&] { return read_stream(stream, options.limits); });
}

Result<LoadReport> load(const Writing& writing, void* backend, std::span<const std::byte> bytes,
                        const LoadOptions& options) {
    return load_document(writing, backend, options,
                         [&] { return read_document(bytes, "<memory>", options.limits); });
}

} // namespace detail::io

Entity LoadReport::find(std::string_view id) const {
    const std::optional<std::size_t> entity = loaded_ ? loaded_->ids.find(0, id) : std::nullopt;
    return entity ? loaded_->handles[*entity] : Entity{};
}

Entity LoadReport::find(std::int64_t id) const { return find(std::to_string(id)); }

std::span<const Entity> LoadReport::entities() const noexcept {
    if (!loaded_) return {};
    return loaded_->living ? *loaded_->living : loaded_->handles;
}

std::span<const LoadNote> LoadReport::notes() const noexcept {
    return loaded_ ? std::span{loaded_->notes} : std::span<const LoadNote>{};
}

} // namespace ontic

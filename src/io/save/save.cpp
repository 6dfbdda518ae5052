#include "io/prefab/placement.hpp"
#include "overwrite.hpp"
#include "platform/files.hpp"
#include "saver.hpp"

#include <ontic/io/save.hpp>

#include <ostream>

namespace ontic {

namespace detail::io {

namespace {

/// Writes the save to `file`, or to memory if that is empty.
using Produce = std::function<Result<void>(const WriteBlock& file)>;

/// Calls `deliver` with the backend, and what makes the save.
template <class Deliver>
Result<void> save_as(const AnyBackend& backend, const SaveOptions& options, SaveFormat format,
                     std::vector<std::byte>& bytes, Deliver deliver) {
    const Result<BoundBackend> bound = BoundBackend::of(backend);
    if (!bound) return explain({"save"}, bound.error());
    const BoundBackend& source = *bound;
    std::vector<Entity> wanted;
    const auto produce = [&](const WriteBlock& file) {
        bytes.clear();
        SaveOutput output = {format, bytes, file};
        return source.functions
            ->as_query(source.backend, [&] { return write_save(source, options, wanted, output); })
            .transform([&] { Placement::note_save(source, output.digest, output.objects); });
    };
    return explained({"save"}, catch_bad_alloc([&] {
                         const Result<void> first = deliver(source, produce);
                         return first || wanted.empty() ? first : deliver(source, produce);
                     }));
}

} // namespace

} // namespace detail::io

Result<void> save(const AnyBackend& backend, const std::filesystem::path& path,
                  const SaveOptions& options) {
    using namespace detail;
    using namespace detail::io;
    if (Result<void> free = catch_bad_alloc([&] { return check_overwrite(path); }); !free)
        return explained({"save"}, free);
    std::vector<std::byte> bytes;
    return save_as(backend, options, options.format.value_or(format_for(path)), bytes,
                   [&](const BoundBackend& source, const Produce& produce) {
                       return replace_file(path, produce).transform([&] {
                           Placement::note_written(source, path);
                       });
                   });
}

Result<void> save(const AnyBackend& backend, std::ostream& stream, const SaveOptions& options) {
    using namespace detail;
    using namespace detail::io;
    std::vector<std::byte> bytes;
    return save_as(
        backend, options, options.format.value_or(SaveFormat::json), bytes,
        [&](const BoundBackend&, const Produce& produce) -> Result<void> {
            // A stream can't take anything back, so it waits for the whole save.
            if (Result<void> made = produce({}); !made) return made;
            const std::string_view text = as_text(bytes);
            if (stream.write(text.data(), static_cast<std::streamsize>(text.size())).flush())
                return {};
            return Error{ErrorCode::io, "the stream can't be written"};
        });
}

Result<void> save(const AnyBackend& backend, std::vector<std::byte>& bytes,
                  const SaveOptions& options) {
    using namespace detail;
    using namespace detail::io;
    const SaveFormat format = options.format.value_or(SaveFormat::binary);
    std::vector<std::byte> made;
    if (bytes.empty()) made.swap(bytes);
    return save_as(backend, options, format, made,
                   [&](const BoundBackend&, const Produce& produce) {
                       return produce({}).transform([&] { bytes.swap(made); });
                   });
}

} // namespace ontic

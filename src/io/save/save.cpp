#include "io/prefab/placement.hpp"
#include "overwrite.hpp"
#include "platform/files.hpp"
#include "saver.hpp"

#include <ontic/io/save.hpp>

#include <ostream>

namespace ontic::detail::io {

namespace {

/// Writes the save to `file`, or to memory if that is empty.
using Produce = std::function<Result<void>(const WriteBlock& file)>;

/// Calls `deliver` with what makes the save.
template <class Deliver>
Result<void> save_as(const Reading& reading, void* backend, const SaveOptions& options,
                     SaveFormat format, std::vector<std::byte>& bytes, Deliver deliver) {
    std::vector<Entity> wanted;
    const auto produce = [&](const WriteBlock& file) {
        bytes.clear();
        SaveOutput output = {format, bytes, file};
        return reading
            .as_query(backend,
                      [&] { return write_save(reading, backend, options, wanted, output); })
            .transform([&] { Placement::note_save(reading, backend, output.digest); });
    };
    return explained({"save"}, catch_bad_alloc([&] {
                         const Result<void> first = deliver(produce);
                         return first || wanted.empty() ? first : deliver(produce);
                     }));
}

} // namespace

Result<void> save(const Reading& reading, void* backend, const std::filesystem::path& path,
                  const SaveOptions& options) {
    if (Result<void> free = catch_bad_alloc([&] { return check_overwrite(path); }); !free)
        return explained({"save"}, free);
    std::vector<std::byte> bytes;
    return save_as(reading, backend, options, options.format.value_or(format_for(path)), bytes,
                   [&](const Produce& produce) {
                       return replace_file(path, produce).transform([&] {
                           Placement::note_written(reading, backend, path);
                       });
                   });
}

Result<void> save(const Reading& reading, void* backend, std::ostream& stream,
                  const SaveOptions& options) {
    std::vector<std::byte> bytes;
    return save_as(
        reading, backend, options, options.format.value_or(SaveFormat::json), bytes,
        [&](const Produce& produce) -> Result<void> {
            // A stream can't take anything back, so it waits for the whole save.
            if (Result<void> made = produce({}); !made) return made;
            const std::string_view text = as_text(bytes);
            if (stream.write(text.data(), static_cast<std::streamsize>(text.size())).flush())
                return {};
            return Error{ErrorCode::io, "the stream can't be written"};
        });
}

Result<void> save(const Reading& reading, void* backend, std::vector<std::byte>& bytes,
                  const SaveOptions& options) {
    const SaveFormat format = options.format.value_or(SaveFormat::binary);
    std::vector<std::byte> made;
    if (bytes.empty()) made.swap(bytes);
    return save_as(reading, backend, options, format, made, [&](const Produce& produce) {
        return produce({}).transform([&] { bytes.swap(made); });
    });
}

} // namespace ontic::detail::io

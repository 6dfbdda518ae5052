#include "io/json/json.hpp"
#include "io/prefab/placement.hpp"
#include "overwrite.hpp"
#include "platform/files.hpp"
#include "saver.hpp"

#include <ontic/io/save.hpp>

#include <limits>
#include <ostream>

namespace ontic::detail::io {

namespace {

/// Calls `deliver` with the whole save. A binary one is in `bytes`.
template <class Deliver>
Result<void> save_as(const Reading& reading, void* backend, const SaveOptions& options,
                     SaveFormat format, std::vector<std::byte>& bytes, Deliver deliver) {
    const auto within_limit = [&](std::string_view whole) -> Result<void> {
        const std::size_t most =
            std::min<std::size_t>(options.limits.bytes, std::numeric_limits<std::uint32_t>::max());
        if (whole.size() > most) return too_many("the backend", "bytes", most);
        Placement::note_save(reading, backend, std::as_bytes(std::span{whole}));
        return deliver(whole);
    };
    return explained({"save"}, catch_bad_alloc([&]() -> Result<void> {
                         Result<void> made = reading.as_query(backend, [&] {
                             return save_binary(reading, backend, options, bytes);
                         });
                         if (!made) return made;
                         if (format == SaveFormat::binary) return within_limit(as_text(bytes));
                         SaveLimits any_size = options.limits;
                         any_size.bytes = ~std::size_t{0};
                         const Result<DocumentPointer> document =
                             read_document(Bytes{bytes}, "the backend", any_size);
                         if (!document) return document.error();
                         return write_json(**document).and_then(within_limit);
                     }));
}

} // namespace

Result<void> save(const Reading& reading, void* backend, const std::filesystem::path& path,
                  const SaveOptions& options) {
    if (Result<void> free = catch_bad_alloc([&] { return check_overwrite(path); }); !free)
        return explained({"save"}, free);
    std::vector<std::byte> bytes;
    return save_as(reading, backend, options, options.format.value_or(format_for(path)), bytes,
                   [&](std::string_view whole) {
                       Result<void> written = replace_file(path, whole);
                       if (written) Placement::note_written(reading, backend, path, whole);
                       return written;
                   });
}

Result<void> save(const Reading& reading, void* backend, std::ostream& stream,
                  const SaveOptions& options) {
    std::vector<std::byte> bytes;
    return save_as(
        reading, backend, options, options.format.value_or(SaveFormat::json), bytes,
        [&](std::string_view whole) -> Result<void> {
            if (stream.write(whole.data(), static_cast<std::streamsize>(whole.size())).flush())
                return {};
            return Error{ErrorCode::io, "the stream can't be written"};
        });
}

Result<void> save(const Reading& reading, void* backend, std::vector<std::byte>& bytes,
                  const SaveOptions& options) {
    const SaveFormat format = options.format.value_or(SaveFormat::binary);
    std::vector<std::byte> made;
    if (bytes.empty()) made.swap(bytes);
    return save_as(reading, backend, options, format, made, [&](std::string_view whole) {
        if (format == SaveFormat::json) {
            const Bytes text = std::as_bytes(std::span{whole});
            made.assign(text.begin(), text.end());
        }
        bytes.swap(made);
        return Result<void>{};
    });
}

} // namespace ontic::detail::io

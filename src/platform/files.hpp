#pragma once

#include <ontic/core/result.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace ontic::detail {

/// A path for messages: UTF-8 on every platform.
std::string path_text(const std::filesystem::path& path);

/// The reverse. A path made from a plain string goes by the code page on Windows.
std::filesystem::path path_from_text(std::string_view text);

/// The same file wherever the working directory goes, or else the path as it is.
std::filesystem::path full_path(const std::filesystem::path& path);

/// The file's bytes. One of more than `limit` bytes is refused, unread if its size is known.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t limit);

/// What is too large to hold is read and written in blocks of this size.
inline constexpr std::size_t block_bytes = 65536;
/// Appends the block that starts at `offset`, and gives its size: less at the end, or on a fault.
using ReadBlock = std::function<std::size_t(std::size_t offset, std::string& onto)>;
using WriteBlock = std::function<Result<void>(std::string_view)>;

/// Empty unless it is an ordinary file of at most `limit` bytes that can be opened.
ReadBlock read_blocks(const std::filesystem::path& path, std::size_t limit);

/// Writes beside the file, flushes that to the disk, and renames it. Whenever the process or the
/// machine stops, the path holds all of the old bytes or all of the new. A link is followed, and
/// the old file's permissions are kept. It removes what killed writers have left in that folder.
/// windows_files.hpp says what becomes of a file that is open there.
Result<void> replace_file(const std::filesystem::path& path, std::string_view bytes);
/// The same for the blocks that `produce` writes, unless that fails. It may be called again.
Result<void> replace_file(const std::filesystem::path& path,
                          const std::function<Result<void>(const WriteBlock&)>& produce);

/// What the file system says of a file, for noticing a change without reading it.
struct FileStamp {
    bool exists = false;
    std::uintmax_t size = 0;
    std::filesystem::file_time_type written = {};

    static FileStamp of(const std::filesystem::path& path) noexcept;

    /// The file is so new that another write could leave the stamp as it is: file systems keep
    /// times as coarsely as two seconds.
    [[nodiscard]] bool unsettled() const noexcept;

    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

} // namespace ontic::detail

#include "files.hpp"

#if defined(_WIN32)
#include "windows_files.hpp"
#else
#include "posix_files.hpp"
#endif

#include <ontic/core/detail/guard.hpp>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <random>
#include <system_error>

namespace ontic::detail {

namespace {

namespace fs = std::filesystem;

using native::File;
using native::last_error;

Error file_error(const fs::path& path, std::string_view verb, std::string_view cause) {
    return Error::join(ErrorCode::io, {path_text(path), ": can't be ", verb, ": ", cause});
}

/// Where a chain of links ends, whether or not a file is there yet.
fs::path through_links(fs::path path, std::error_code& fault) {
    std::error_code absent;
    for (int left = 40; !fault && fs::is_symlink(path, absent); --left) {
        path = path.parent_path() / fs::read_symlink(path, fault);
        if (left == 0) fault = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    }
    return path;
}

// A temporary file is not named after its target, whose name may already be as long as a name can
// be.
constexpr std::string_view temporary_prefix = ".ontic-";
constexpr std::string_view temporary_suffix = ".tmp";

bool is_temporary(std::string_view name) noexcept {
    if (!name.starts_with(temporary_prefix)) return false;
    const std::size_t end = name.find_first_not_of("0123456789", temporary_prefix.size());
    return end > temporary_prefix.size() && end < name.size() &&
           name.substr(end) == temporary_suffix;
}

/// Removes the temporary files that killed writers have left. Each call earns a look at some
/// entries, so that filling a folder with many files takes linear time: a large one's next calls
/// are skipped.
void remove_abandoned_temporaries(const fs::path& folder) {
    constexpr std::int64_t earned = 256;
    static std::atomic<std::int64_t> debts[1024]; // by the folder's hash
    std::atomic<std::int64_t>& owed = debts[fs::hash_value(folder) % std::size(debts)];
    if (owed > 0 && owed.fetch_sub(earned) > earned) return;
    std::int64_t seen = 0;
    std::error_code fault;
    for (fs::directory_iterator entry{folder.empty() ? "." : folder, fault};
         !fault && entry != fs::directory_iterator{}; entry.increment(fault), ++seen) {
        if (is_temporary(path_text(entry->path().filename())))
            native::remove_unless_in_use(entry->path());
    }
    owed = seen;
}

/// Writes a temporary file and renames it to `target`. Sets `taken` if the temporary file had gone
/// by then.
std::error_code replace_by_temporary(const fs::path& target, const fs::file_status& before,
                                     const std::function<bool(std::FILE*)>& fill, bool& taken) {
    const fs::path temporary =
        target.parent_path() / std::string{temporary_prefix}
                                   .append(std::to_string(std::random_device{}()))
                                   .append(temporary_suffix);
    errno = 0;
    File file = native::create_new(temporary);
    if (!file) return last_error();
    std::error_code ignored;
    Guard discard{[&] {
        file.reset();
        // Windows removes no file that is read-only.
        fs::permissions(temporary, fs::perms::owner_write, fs::perm_options::add, ignored);
        fs::remove(temporary, ignored);
    }};
    if (fs::exists(before)) fs::permissions(temporary, before.permissions(), ignored);
    if (!fill(file.get()) || std::fflush(file.get()) != 0 || !native::flush_to_disk(file.get()) ||
        std::fclose(file.release()) != 0) {
        return last_error();
    }
    const std::error_code fault = native::put_in_place(temporary, target);
    if (!fault) discard.dismiss();
    taken = fault == std::errc::no_such_file_or_directory;
    return fault;
}

} // namespace

std::string path_text(const fs::path& path) { return native::text_of(path); }

fs::path path_from_text(std::string_view text) { return std::u8string{text.begin(), text.end()}; }

std::filesystem::path full_path(const std::filesystem::path& path) {
    std::error_code unknown;
    const std::filesystem::path full = std::filesystem::absolute(path, unknown);
    return unknown ? path : full;
}

Result<std::string> read_file(const fs::path& path, std::size_t limit) {
    const auto too_large = [&] {
        return Error::join(
            ErrorCode::out_of_capacity,
            {path_text(path), ": is larger than the limit of ", std::to_string(limit), " bytes"});
    };
    errno = 0;
    const File file = native::open_to_read(path);
    if (!file) return file_error(path, "read", last_error().message());
    std::error_code unknown;
    const std::uintmax_t size = fs::file_size(path, unknown);
    if (!unknown && size > limit) return too_large();

    std::string bytes;
    std::size_t filled = 0;
    for (std::size_t room = unknown ? 16384 : static_cast<std::size_t>(size) + 1;
         filled == bytes.size(); room = filled * 2) {
        if (filled > limit) return too_large();
        bytes.resize(std::min(room - 1, limit) + 1);
        filled += std::fread(bytes.data() + filled, 1, bytes.size() - filled, file.get());
    }
    if (std::ferror(file.get()) != 0) return file_error(path, "read", last_error().message());
    bytes.resize(filled);
    return bytes;
}

ReadBlock read_blocks(const fs::path& path, std::size_t limit) {
    std::error_code unknown;
    if (fs::file_size(path, unknown) > limit || unknown) return {};
    const std::shared_ptr<std::FILE> file = native::open_to_read(path);
    if (!file) return {};
    return [file, limit, position = std::size_t{0}](std::size_t offset, std::string& onto) mutable {
        if (offset >= limit || (offset != position &&
                                std::fseek(file.get(), static_cast<long>(offset), SEEK_SET) != 0))
            return std::size_t{0};
        const std::size_t start = onto.size();
        onto.resize(start + block_bytes);
        const std::size_t count = std::fread(&onto[start], 1, block_bytes, file.get());
        onto.resize(start + count);
        position = offset + count;
        return count;
    };
}

Result<void> replace_file(const fs::path& path, std::string_view bytes) {
    return replace_file(path, [&](const WriteBlock& write) { return write(bytes); });
}

Result<void> replace_file(const fs::path& path,
                          const std::function<Result<void>(const WriteBlock&)>& produce) {
    const auto failure = [&](std::error_code cause) {
        return file_error(path, "written", native::text_of(cause));
    };
    std::error_code ignored;
    const fs::file_status before = fs::status(path, ignored);
    if (fs::exists(before) && !fs::is_regular_file(before))
        return file_error(path, "written", "it is no ordinary file");
    std::error_code fault;
    const fs::path target = through_links(path, fault);
    if (fault) return failure(fault);

    Result<void> produced;
    const auto fill = [&](std::FILE* file) {
        produced = produce([&](std::string_view block) -> Result<void> {
            errno = 0;
            if (block.empty() || std::fwrite(block.data(), block.size(), 1, file) == 1) return {};
            return failure(last_error());
        });
        return produced.has_value();
    };
    remove_abandoned_temporaries(target.parent_path()); // first, since they may fill the disk
    // A temporary file is unlocked for a moment at each end of its life, and another writer may
    // remove it.
    bool taken = true;
    for (int left = 100; taken && left != 0; --left) {
        taken = false;
        fault = replace_by_temporary(target, before, fill, taken);
    }
    return produced && fault ? failure(fault) : produced;
}

FileStamp FileStamp::of(const fs::path& path) noexcept {
    std::error_code fault;
    const std::uintmax_t size = fs::file_size(path, fault);
    if (fault) return {};
    const fs::file_time_type written = fs::last_write_time(path, fault);
    return fault ? FileStamp{} : FileStamp{true, size, written};
}

bool FileStamp::unsettled() const noexcept {
    return exists && std::chrono::abs(fs::file_time_type::clock::now() - written) <
                         std::chrono::milliseconds{2100};
}

} // namespace ontic::detail

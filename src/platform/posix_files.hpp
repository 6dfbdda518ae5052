#pragma once

#include "open_file.hpp"

#include <filesystem>
#include <string>
#include <string_view>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

// What files.cpp needs of a POSIX system. windows_files.hpp has the same functions.

namespace ontic::detail::native {

inline std::string text_of(const std::filesystem::path& path) { return path.native(); }
inline std::string text_of(std::error_code fault) { return fault.message(); }

inline File open_to_read(const std::filesystem::path& path) {
    return File{std::fopen(path.c_str(), "rb")};
}

/// The file is locked until it is closed, or its process ends.
inline File create_new(const std::filesystem::path& path) {
    File file{std::fopen(path.c_str(), "wbxe")};
    if (file) flock(fileno(file.get()), LOCK_EX);
    return file;
}

inline void remove_unless_in_use(const std::filesystem::path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return;
    if (flock(file, LOCK_SH | LOCK_NB) == 0) unlink(path.c_str());
    close(file);
}

inline bool flush_to_disk(std::FILE* file) {
#if defined(F_FULLFSYNC) // on macOS, fsync stops at the drive's cache
    if (fcntl(fileno(file), F_FULLFSYNC) == 0) return true;
#endif
    return fsync(fileno(file)) == 0;
}

inline std::error_code put_in_place(const std::filesystem::path& from,
                                    const std::filesystem::path& to) {
    const std::filesystem::path folder = to.has_parent_path() ? to.parent_path() : ".";
    if (std::rename(from.c_str(), to.c_str()) != 0) return last_error();
    // The new file is whole and in place, so a folder that can't be flushed is no failure.
    if (const int entries = open(folder.c_str(), O_RDONLY | O_CLOEXEC); entries >= 0) {
        fsync(entries);
        close(entries);
    }
    return {};
}

} // namespace ontic::detail::native

#pragma once

#include "files.hpp"
#include "open_file.hpp"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIN32_LEAN_AND_MEAN
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#include <windows.h>

// What files.cpp needs of Windows, where whoever opens a file decides what others may do to it.
//
// - If all who have it open share deleting, NTFS can rename another over it. FAT and Wine can't.
// - If they share writing, as the C and C++ libraries do, it can only be written in place. The
//   temporary file then stays beside it as a spare, and the file starts with `unfinished` until it
//   is whole. A reader that finds that mark reads the spare, so a kill still leaves one whole
//   version.
// - Otherwise nothing can be done until they close it.

namespace ontic::detail::native {

inline constexpr std::string_view unfinished = "(being saved)\n";

/// Most who have a file open are done in a moment, as a virus scanner or an indexer is.
inline constexpr std::chrono::milliseconds moment{250};
inline constexpr std::chrono::milliseconds patience{2000};

inline std::filesystem::path spare_of(std::filesystem::path path) {
    return path += L".ontic-spare";
}

inline std::error_code windows_error(DWORD code = GetLastError()) {
    return {static_cast<int>(code), std::system_category()};
}

/// Unlike `u8string`, this doesn't throw for half a surrogate pair, which a name may have.
inline std::string text_of(const std::filesystem::path& path) {
    std::string text(3 * path.native().size() + 1, '\0');
    const int size = WideCharToMultiByte(CP_UTF8, 0, path.c_str(), -1, text.data(),
                                         static_cast<int>(text.size()), nullptr, nullptr);
    text.resize(size > 0 ? static_cast<std::size_t>(size) - 1 : 0);
    return text;
}

inline std::string text_of(std::error_code fault) {
    if (fault == windows_error(ERROR_SHARING_VIOLATION))
        return "a program has it open and lets no other change it; close it there";
    return fault.message();
}

inline HANDLE handle_of(const File& file) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file.get())));
}

/// Sets both `errno` and the last error if it fails.
inline File open_shared(const std::filesystem::path& path, bool to_write) {
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_DELETE | (to_write ? 0 : FILE_SHARE_WRITE);
    const HANDLE handle =
        CreateFileW(path.c_str(), to_write ? GENERIC_WRITE : GENERIC_READ, sharing, nullptr,
                    OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle == INVALID_HANDLE_VALUE) {
        const DWORD code = GetLastError();
        errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ? ENOENT : EACCES;
        SetLastError(code);
        return nullptr;
    }
    const int number = _open_osfhandle(reinterpret_cast<std::intptr_t>(handle), _O_BINARY);
    File file{number < 0 ? nullptr : _fdopen(number, to_write ? "wb" : "rb")};
    if (file) return file;
    number < 0 ? CloseHandle(handle) : _close(number);
    SetLastError(ERROR_TOO_MANY_OPEN_FILES);
    return nullptr;
}

/// Keeps Ontic's readers and its writing in place apart, until the file is closed. The locked byte
/// is far past any file's end, so no other program is hindered. False if that took too long.
inline bool lock(const File& file, DWORD exclusive) {
    for (const auto end = std::chrono::steady_clock::now() + patience;
         std::chrono::steady_clock::now() < end; Sleep(1)) {
        OVERLAPPED where{};
        where.OffsetHigh = 0x4000'0000;
        if (LockFileEx(handle_of(file), exclusive | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &where) ||
            GetLastError() != ERROR_LOCK_VIOLATION) // some file systems have no locks
            return true;
    }
    return false;
}

inline File open_to_read(const std::filesystem::path& path) {
    File file = open_shared(path, false);
    if (!file || GetFileType(handle_of(file)) != FILE_TYPE_DISK) return file;
    static_cast<void>(lock(file, 0)); // a writer that is so slow has put its mark there
    char start[unfinished.size()];
    if (std::string_view{start, std::fread(start, 1, sizeof start, file.get())} == unfinished) {
        if (File spare = open_shared(spare_of(path), false)) return spare;
    }
    std::rewind(file.get());
    return file;
}

/// msvcrt.dll's fopen has no "x".
inline File create_new(const std::filesystem::path& path) {
    int number = -1;
    if (_wsopen_s(&number, path.c_str(), _O_WRONLY | _O_BINARY | _O_CREAT | _O_EXCL, _SH_DENYNO,
                  _S_IREAD | _S_IWRITE) != 0)
        return nullptr;
    File file{_fdopen(number, "wb")};
    if (!file) _close(number);
    return file;
}

/// `create_new` doesn't share deleting.
inline void remove_unless_in_use(const std::filesystem::path& path) { DeleteFileW(path.c_str()); }

inline bool flush_to_disk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

/// Replaces a file that is open, where that can be done: from Windows 10 on, on NTFS.
inline bool rename_as_posix(const std::filesystem::path& from, const std::filesystem::path& to) {
    // Headers have these only if the program asks for Windows 10.
    constexpr int rename_info_ex = 22;
    constexpr DWORD replace_with_posix_semantics = 3;

    std::error_code fault;
    const std::wstring name = std::filesystem::absolute(to, fault).make_preferred().native();
    if (fault) return false;
    const std::size_t length = name.size() * sizeof(wchar_t);
    std::vector<std::byte> request(sizeof(FILE_RENAME_INFO) + length);
    const auto name_length = static_cast<DWORD>(length);
    std::memcpy(request.data(), &replace_with_posix_semantics, sizeof(DWORD));
    std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileNameLength)], &name_length, sizeof(DWORD));
    std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], name.data(), length);

    // Deleting is not shared. Another writer that was removing this as an abandoned temporary file
    // would otherwise remove it under its new name.
    const HANDLE handle = CreateFileW(from.c_str(), DELETE, FILE_SHARE_READ, nullptr, OPEN_EXISTING,
                                      FILE_FLAG_WRITE_THROUGH, nullptr);
    if (handle == INVALID_HANDLE_VALUE) return false;
    const BOOL renamed =
        SetFileInformationByHandle(handle, static_cast<FILE_INFO_BY_HANDLE_CLASS>(rename_info_ex),
                                   request.data(), static_cast<DWORD>(request.size()));
    CloseHandle(handle);
    return renamed != FALSE;
}

inline std::error_code rename_over(const std::filesystem::path& from,
                                   const std::filesystem::path& to) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
        return {};
    const std::error_code fault = windows_error();
    return rename_as_posix(from, to) ? std::error_code{} : fault;
}

/// `temporary` has the same `bytes`. It becomes the spare, which is kept if the writing fails.
inline std::error_code write_in_place(const std::filesystem::path& temporary,
                                      const std::filesystem::path& target, std::string_view bytes) {
    const File file = open_shared(target, true);
    if (!file) return windows_error();
    if (!lock(file, LOCKFILE_EXCLUSIVE_LOCK)) return windows_error(ERROR_SHARING_VIOLATION);
    const auto size = static_cast<long long>(bytes.size());
    // A full disk must show while the old bytes are whole.
    FILE_ALLOCATION_INFO room{};
    room.AllocationSize.QuadPart = size;
    if (size > _filelengthi64(_fileno(file.get())) &&
        !SetFileInformationByHandle(handle_of(file), FileAllocationInfo, &room, sizeof room) &&
        GetLastError() == ERROR_DISK_FULL)
        return windows_error(ERROR_DISK_FULL);
    if (const std::error_code fault = rename_over(temporary, spare_of(target))) return fault;

    const auto write = [&](std::size_t at, std::string_view part) {
        return std::fseek(file.get(), static_cast<long>(at), SEEK_SET) == 0 &&
               std::fwrite(part.data(), 1, part.size(), file.get()) == part.size() &&
               std::fflush(file.get()) == 0;
    };
    const std::string_view start = bytes.substr(0, unfinished.size());
    errno = 0;
    if (!write(0, unfinished) || !flush_to_disk(file.get()) ||
        !write(start.size(), bytes.substr(start.size())) ||
        _chsize_s(_fileno(file.get()), size) != 0 || !flush_to_disk(file.get()) ||
        !write(0, start) || !flush_to_disk(file.get()))
        return last_error();
    DeleteFileW(spare_of(target).c_str());
    return {};
}

inline std::error_code put_in_place(const std::filesystem::path& temporary,
                                    const std::filesystem::path& target) {
    const auto in_use = [](std::error_code fault) {
        return fault == windows_error(ERROR_ACCESS_DENIED) ||
               fault == windows_error(ERROR_SHARING_VIOLATION);
    };
    const DWORD attributes = GetFileAttributesW(target.c_str());
    if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0)
        return windows_error(ERROR_ACCESS_DENIED);
    Result<std::string> bytes = Error{ErrorCode::io, "it hasn't been read"};
    for (const auto start = std::chrono::steady_clock::now();; Sleep(1)) {
        const auto waited = std::chrono::steady_clock::now() - start;
        std::error_code fault = rename_over(temporary, target);
        if (!fault) DeleteFileW(spare_of(target).c_str()); // a killed writer's
        if (in_use(fault) && waited >= moment && attributes != INVALID_FILE_ATTRIBUTES) {
            if (!bytes) bytes = read_file(temporary, ~std::size_t{0});
            if (bytes) fault = write_in_place(temporary, target, *bytes);
        }
        if (!in_use(fault) || waited >= patience) return fault;
    }
}

} // namespace ontic::detail::native

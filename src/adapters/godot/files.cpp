#include "files.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <system_error>

namespace ontic::detail::tscn {

namespace {

namespace fs = std::filesystem;

Error file_error(const fs::path& path, std::string_view verb, std::error_code cause) {
    return Error::join(ErrorCode::io, {path.string(), ": can't be ", verb, ": ", cause.message()});
}

std::error_code last_error() noexcept {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

} // namespace

Result<std::string> read_file(const fs::path& path, std::size_t limit) {
    errno = 0;
    std::ifstream file{path, std::ios::binary};
    std::string text;
    char block[16384];
    while (file && text.size() <= limit)
        text.append(block, static_cast<std::size_t>(file.read(block, sizeof block).gcount()));
    if (!file && !file.eof()) return file_error(path, "read", last_error());
    return text;
}

Result<void> replace_file(const fs::path& path, std::string_view text) {
    std::error_code ignored;
    const fs::file_status before = fs::status(path, ignored);
    if (fs::exists(before) && !fs::is_regular_file(before))
        return Error::join(ErrorCode::io,
                           {path.string(), ": can't be written: it is no ordinary file"});
    std::error_code fault;
    const fs::path target =
        fs::exists(before) ? fs::canonical(path, fault) : path; // through a link
    if (fault) return file_error(path, "written", fault);
    const fs::path draft = fs::path{target} +=
        std::string{"."}.append(std::to_string(std::random_device{}())) + ".tmp";

    errno = 0;
    std::ofstream file{draft, std::ios::binary};
    file.write(text.data(), static_cast<std::streamsize>(text.size()));
    file.close();
    if (!file) fault = last_error();
    if (!fault && fs::exists(before)) fs::permissions(draft, before.permissions(), ignored);
    if (!fault) fs::rename(draft, target, fault);
    if (!fault) return {};
    fs::remove(draft, ignored);
    return file_error(path, "written", fault);
}

} // namespace ontic::detail::tscn

#include "files.hpp"

#include "path.hpp"

#include <algorithm>
#include <system_error>

namespace ontic::detail {

namespace {

namespace fs = std::filesystem;

Result<std::string> read_under(const fs::path& root, const fs::path& path, std::size_t limit) {
    std::error_code fault;
    const fs::path real_root = fs::canonical(root, fault);
    if (fault) {
        return Error::join(ErrorCode::io, {"the asset root ", path_text(root),
                                           " can't be read: ", fault.message()});
    }
    const fs::path real = fs::canonical(real_root / path, fault);
    if (fault) return Error::join(ErrorCode::io, {"can't be read: ", fault.message()});
    const fs::path inside = real.lexically_relative(real_root);
    if (inside.empty() || *inside.begin() == "..")
        return Error{ErrorCode::invalid_argument, "a link in the path leaves the asset root"};
    // Opening a pipe would hold a worker for ever.
    if (!fs::is_regular_file(real, fault))
        return Error{ErrorCode::io, "can't be read: it is no ordinary file"};

    Result<std::string> bytes = read_file(real, limit);
    if (bytes) return bytes;
    std::string_view cause = bytes.error().message();
    if (const std::string name = path_text(real) + ": "; cause.starts_with(name))
        cause.remove_prefix(name.size());
    return Error{bytes.error().code(), cause};
}

} // namespace

Result<std::string> AssetSources::read(const fs::path& root, const std::string& path,
                                       Budget& budget) {
    const fs::path native = path_from_text(path);
    Source& source = sources_.emplace_back();
    source.path = native;
    // Taken first, so that a write during the read shows as a change.
    source.stamp = FileStamp::of(root / native);
    const bool unsettled = source.stamp.unsettled();
    Result<std::string> bytes = read_under(root, native, budget.left());
    if (!bytes)
        return bytes.error().code() == ErrorCode::out_of_capacity ? budget.exceeded() : bytes;
    if (Result<void> room = budget.spend(bytes->size()); !room) return std::move(room).error();
    if (unsettled) source.hash = std::hash<std::string>{}(*bytes);
    source.doubtful = unsettled;
    return bytes;
}

bool AssetSources::changed(const fs::path& root) const {
    return std::ranges::any_of(sources_, [&](const Source& source) {
        if (FileStamp::of(root / source.path) != source.stamp) return true;
        if (!source.doubtful) return false;
        const bool unsettled = source.stamp.unsettled();
        const Result<std::string> bytes =
            read_under(root, source.path, static_cast<std::size_t>(source.stamp.size));
        if (!bytes || std::hash<std::string>{}(*bytes) != source.hash) return true;
        if (!unsettled) source.doubtful = false;
        return false;
    });
}

Result<std::string> AssetFiles::read_beside(std::string_view reference) {
    // An absolute reference is left so, to be refused.
    const bool absolute = reference.find_first_of("/\\") == 0;
    const std::string folder = file_.substr(0, absolute ? 0 : file_.rfind('/') + 1);
    return tidy_file_path(folder + std::string{reference}).and_then([&](const std::string& path) {
        return sources->read(root_, path, input);
    });
}

} // namespace ontic::detail

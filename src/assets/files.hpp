#pragma once

#include "budget.hpp"

#include <ontic/core/result.hpp>
#include <platform/files.hpp>

#include <atomic>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace ontic::detail {

/// The files that one decoding read, or tried to, as they were then.
class AssetSources {
public:
    /// Reads a file under the root, and remembers it. `path` is tidy. Links are followed only as
    /// far as they stay under the root.
    Result<std::string> read(const std::filesystem::path& root, const std::string& path,
                             Budget& budget);

    /// Several threads may call this at once.
    [[nodiscard]] bool changed(const std::filesystem::path& root) const;

private:
    struct Source {
        std::filesystem::path path;
        FileStamp stamp;
        std::size_t hash = 0;
        /// A write may yet leave the stamp as it is, so the bytes have to be compared.
        mutable std::atomic<bool> doubtful{false};
    };

    std::deque<Source> sources_;
};

/// All that a decoder may reach: the files beside its own, and memory.
class AssetFiles {
public:
    AssetFiles(const std::filesystem::path& root, std::string_view file, std::size_t limit)
        : input(limit), output(limit), root_(root), file_(file) {}

    Result<std::string> read_own() { return sources->read(root_, file_, input); }
    /// `reference` is relative to the folder of the decoder's own file.
    Result<std::string> read_beside(std::string_view reference);

    Budget input;  ///< For files, and for parsing them.
    Budget output; ///< For the decoded asset.
    std::shared_ptr<AssetSources> sources = std::make_shared<AssetSources>();

private:
    const std::filesystem::path& root_;
    std::string file_;
};

} // namespace ontic::detail

#include "cache.hpp"
#include "platform/files.hpp"

#include <ontic/assets/file_loader.hpp>

namespace ontic {

// The root stays where it is if the working directory changes.
FileLoader::FileLoader(const std::filesystem::path& root, const FileLoaderOptions& options)
    : cache_(std::make_unique<detail::AssetCache>(detail::full_path(root.empty() ? "." : root),
                                                  options)) {}

FileLoader::~FileLoader() { cache_->close(); }

std::vector<AssetReload> FileLoader::poll() {
    if (!cache_->has_news()) return {};
    return cache_->deliver();
}

void FileLoader::rescan() { cache_->rescan(); }

void FileLoader::wait() { cache_->wait(); }

std::uint64_t FileLoader::files_decoded() const noexcept { return cache_->decoded(); }

void FileLoader::enqueue(detail::AssetTicket& ticket, const detail::AssetFormat& format) {
    cache_->ask(ticket, format);
}

} // namespace ontic

#include "cache.hpp"

#include <ontic/assets/file_loader.hpp>

#include <system_error>

namespace ontic {

namespace {

/// The root stays where it is if the working directory changes.
std::filesystem::path pinned(const std::filesystem::path& root) {
    std::error_code fault;
    std::filesystem::path whole = std::filesystem::absolute(root.empty() ? "." : root, fault);
    return fault ? root : whole;
}

} // namespace

FileLoader::FileLoader(const std::filesystem::path& root, const FileLoaderOptions& options)
    : cache_(std::make_unique<detail::AssetCache>(pinned(root), options)) {}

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

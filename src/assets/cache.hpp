#pragma once

#include "files.hpp"
#include "platform/thread.hpp"

#include <ontic/assets/file_loader.hpp>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

// FileLoader's state.
//
// An entry is a file and a way to decode it. Its parts are the slots that were asked of it: a model
// and its clips are parts of one. The cache owns no asset. The slots own the document, so it is
// freed with the last handle, and the entry that is left is swept later. A slot that has lost its
// handles is never shared again, which is why asking during a clean-up needs no special case.
//
// Loading and reloading are one job, `refresh`, which decodes only if the document is gone or its
// files have changed. At most one worker has an entry at a time.
//
// The mutex guards the entries and the queues. It is never held while a file is touched or the
// user's code runs, and it is taken before any slot's.

namespace ontic::detail {

class AssetCache {
public:
    AssetCache(std::filesystem::path root, const FileLoaderOptions& options);
    AssetCache(const AssetCache&) = delete;
    AssetCache& operator=(const AssetCache&) = delete;
    ~AssetCache() = default;

    /// Ends the threads and fails what is still loading. It must come before the destructor.
    void close();

    void ask(AssetTicket& ticket, const AssetFormat& format);
    [[nodiscard]] bool has_news() const noexcept { return news_.load(std::memory_order_relaxed); }
    std::vector<AssetReload> deliver();
    void rescan();
    void wait();
    [[nodiscard]] std::uint64_t decoded() const noexcept { return decoded_; }

private:
    using Slot = std::shared_ptr<AssetSlot>;
    using Lock = std::unique_lock<std::mutex>;

    struct Part {
        Slot slot;
        AssetFormat format;
    };

    struct Entry {
        std::string file;
        std::vector<Part> parts;
        std::weak_ptr<const void> document;          ///< The newest that was decoded.
        std::shared_ptr<const AssetSources> sources; ///< Of the newest attempt.
        bool busy = false;                           ///< It is queued, or a worker has it.
        bool suspect = false;                        ///< It was seen to change meanwhile.
    };

    void work();
    void watch();
    void empty_queue(Lock& lock);
    void refresh(Entry& entry, Lock& lock);
    Result<AssetDocument> decode(const std::string& file, const AssetFormat& format,
                                 std::shared_ptr<const AssetSources>& sources);

    // These require the lock.
    void enqueue(const std::shared_ptr<Entry>& entry);
    void prune(Entry& entry);
    void sweep();
    void announce_later(const Slot& slot);

    const std::filesystem::path root_;
    const FileLoaderOptions options_;
    std::atomic<bool> news_{false};
    std::atomic<std::uint64_t> decoded_{0};

    std::mutex mutex_;
    std::condition_variable queued_;
    std::condition_variable idle_;
    std::condition_variable closing_;
    std::map<std::pair<std::string, const TypeInfo*>, std::shared_ptr<Entry>> entries_;
    std::deque<std::shared_ptr<Entry>> queue_;
    std::size_t busy_ = 0;
    std::size_t sweep_at_ = 0;
    bool closed_ = false;

    // For `deliver`.
    std::set<Slot> offered_;
    std::vector<Slot> awaited_;
    std::map<std::string, Result<void>> reloads_;

    std::vector<Thread> threads_;
    bool has_workers_ = false; ///< Without any, whoever queues an entry works on it at once.
};

} // namespace ontic::detail

#include "cache.hpp"

#include "path.hpp"

#include <ontic/core/detail/guard.hpp>

#include <algorithm>
#include <thread>

namespace ontic::detail {

namespace {

Error loader_gone() noexcept { return {ErrorCode::cancelled, "the loader was destroyed"}; }

template <class Parts>
bool any_loading(const Parts& parts) noexcept {
    return std::ranges::any_of(
        parts, [](const auto& part) { return part.slot->state() == AssetState::loading; });
}

Result<void> take_part(const AssetDocument& document, const AssetFormat& format,
                       std::string_view path, AssetContent& content) noexcept {
    return catch_all([&]() -> Result<void> {
        const std::string_view fragment = split_asset_path(path).fragment;
        if (format.select == nullptr && !fragment.empty())
            return Error{ErrorCode::invalid_argument, "only an Animation takes a name after #"};
        const Result<AssetDocument> part =
            format.select != nullptr ? format.select(document, fragment) : document;
        return part.transform([&](const AssetDocument& found) { content = format.wrap(found); });
    });
}

} // namespace

AssetCache::AssetCache(std::filesystem::path root, const FileLoaderOptions& options)
    : root_(std::move(root)), options_(options) {
    const unsigned workers = options.threads != 0
                                 ? options.threads
                                 : std::clamp(std::thread::hardware_concurrency(), 2U, 5U) - 1;
    Guard stop{[this] { close(); }};
    while (threads_.size() < workers && add_thread<&AssetCache::work>(threads_, *this))
        has_workers_ = true;
    if (has_workers_ && options.watch_interval.count() > 0)
        add_thread<&AssetCache::watch>(threads_, *this);
    stop.dismiss();
}

void AssetCache::close() {
    Lock lock{mutex_};
    closed_ = true;
    lock.unlock();
    queued_.notify_all();
    closing_.notify_all();
    for (Thread& thread : threads_) thread.join();

    lock.lock();
    for (const auto& [key, entry] : entries_) {
        for (const Part& part : entry->parts) {
            if (part.slot->state() == AssetState::loading) part.slot->fail(loader_gone());
            announce_later(part.slot);
        }
    }
    const std::vector<Slot> awaited = std::exchange(awaited_, {});
    lock.unlock();
    for (const Slot& slot : awaited) slot->announce();
}

void AssetCache::ask(AssetTicket& ticket, const AssetFormat& format) {
    const std::string& path = ticket.slot()->path();
    std::pair key{std::string{split_asset_path(path).file}, format.document};
    AssetRef existing; // outlives the lock, since it may turn out to be the last handle
    Lock lock{mutex_};
    if (closed_) {
        lock.unlock();
        return ticket.fail(loader_gone());
    }
    if (entries_.size() >= sweep_at_) sweep();
    auto found = entries_.find(key);
    if (found == entries_.end()) {
        auto fresh = std::make_shared<Entry>();
        fresh->file = key.first;
        found = entries_.emplace(std::move(key), std::move(fresh)).first;
    }
    Entry& entry = *found->second;
    prune(entry);
    for (const Part& part : entry.parts) {
        if (part.format.type != format.type || part.slot->path() != path ||
            part.slot->state() == AssetState::failed) {
            continue;
        }
        existing = AssetRef{*part.slot};
        if (existing.slot() == nullptr) continue;
        if (ticket.redirect(existing)) return;
        break;
    }
    enqueue(found->second);
    entry.parts.push_back({ticket.slot(), format});
    ticket.hand_over();
    if (!has_workers_) empty_queue(lock);
}

std::vector<AssetReload> AssetCache::deliver() {
    Lock lock{mutex_};
    std::vector<AssetReload> reloads;
    reloads.reserve(reloads_.size());
    for (const auto& [path, outcome] : reloads_) reloads.push_back({path, outcome});
    reloads_.clear();
    const std::set<Slot> offered = std::exchange(offered_, {});
    const std::vector<Slot> awaited = std::exchange(awaited_, {});
    news_ = false;
    lock.unlock();
    // From here on the user's code runs, and may destroy the loader.
    for (const Slot& slot : offered) slot->commit();
    for (const Slot& slot : awaited) slot->announce();
    return reloads;
}

void AssetCache::rescan() {
    std::vector<std::pair<std::weak_ptr<Entry>, std::shared_ptr<const AssetSources>>> known;
    Lock lock{mutex_};
    sweep();
    for (const auto& [key, entry] : entries_) {
        if (entry->sources) known.emplace_back(entry, entry->sources);
    }
    lock.unlock();
    std::erase_if(known, [this](const auto& item) { return !item.second->changed(root_); });
    lock.lock();
    for (const auto& item : known) {
        if (const std::shared_ptr<Entry> entry = item.first.lock(); entry && !closed_) {
            entry->suspect = true;
            enqueue(entry);
        }
    }
    if (!has_workers_) empty_queue(lock);
}

void AssetCache::wait() {
    Lock lock{mutex_};
    idle_.wait(lock, [this] { return busy_ == 0 || closed_; });
}

void AssetCache::work() {
    Lock lock{mutex_};
    while (!closed_) {
        queued_.wait(lock, [this] { return closed_ || !queue_.empty(); });
        empty_queue(lock);
    }
}

void AssetCache::empty_queue(Lock& lock) {
    while (!closed_ && !queue_.empty()) {
        const std::shared_ptr<Entry> entry = std::move(queue_.front());
        queue_.pop_front();
        refresh(*entry, lock);
        prune(*entry);
        if (entry->suspect || any_loading(entry->parts)) {
            queue_.push_back(entry);
        } else {
            entry->busy = false;
            if (--busy_ == 0) idle_.notify_all();
        }
    }
}

void AssetCache::watch() {
    Lock lock{mutex_};
    while (!closing_.wait_for(lock, options_.watch_interval, [this] { return closed_; })) {
        lock.unlock();
        static_cast<void>(catch_all([this] { rescan(); })); // the next round tries again
        lock.lock();
    }
}

Result<AssetDocument> AssetCache::decode(const std::string& file, const AssetFormat& format,
                                         std::shared_ptr<const AssetSources>& sources) {
    // A file that was being written, or has been repaired meanwhile, gets a second try.
    for (bool last = false;; last = true) {
        AssetDocument document;
        const Result<void> outcome = catch_all([&] {
            AssetFiles files{root_, file, options_.size_limit};
            sources = files.sources;
            return files.read_own()
                .and_then([&](std::string&& bytes) {
                    ++decoded_;
                    return format.decode(std::move(bytes), files);
                })
                .transform([&](AssetDocument&& made) { document = std::move(made); });
        });
        if (outcome) return document;
        if (last || !sources || !sources->changed(root_)) return outcome.error();
    }
}

void AssetCache::refresh(Entry& entry, Lock& lock) {
    entry.suspect = false;
    prune(entry);
    if (entry.parts.empty()) return;
    const AssetFormat format = entry.parts.front().format;
    const bool asked = any_loading(entry.parts);
    std::shared_ptr<const AssetSources> sources = entry.sources;
    Result<AssetDocument> document = entry.document.lock();
    lock.unlock();

    const bool changed = sources && sources->changed(root_);
    const bool decodes = changed || (asked && !*document);
    if (decodes) document = decode(entry.file, format, sources);

    lock.lock();
    entry.sources = std::move(sources);
    if (document) entry.document = *document;
    std::vector<Part> parts = entry.parts;
    lock.unlock();

    const auto concerned = [&](const Part& part) {
        switch (part.slot->state()) {
        case AssetState::loading: // one that came too late for this round has the next
            return !document || *document != nullptr;
        case AssetState::failed:
            return changed || (decodes && document);
        case AssetState::ready:
            return changed;
        default:
            return false;
        }
    };
    std::erase_if(parts, [&](const Part& part) { return !concerned(part); });
    std::vector<AssetContent> contents(parts.size());
    std::vector<Result<void>> outcomes;
    std::optional<Result<void>> reload;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const AssetSlot& slot = *parts[i].slot;
        outcomes.push_back(document
                               ? take_part(*document, parts[i].format, slot.path(), contents[i])
                               : document.error());
        if (changed && slot.state() != AssetState::loading && (!reload || *reload))
            reload = outcomes.back();
    }
    // Let go before anyone sees an asset, so that their handle is the last one.
    if (document) document->reset();
    std::vector<Slot> offered;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (!outcomes[i]) {
            parts[i].slot->fail(outcomes[i].error());
        } else if (parts[i].slot->offer(std::move(contents[i]))) {
            offered.push_back(parts[i].slot);
        }
    }

    lock.lock();
    for (const Part& part : parts) announce_later(part.slot);
    offered_.insert(offered.begin(), offered.end());
    if (reload) reloads_.insert_or_assign(entry.file, *reload);
    if (reload || !offered.empty()) news_ = true;
}

void AssetCache::enqueue(const std::shared_ptr<Entry>& entry) {
    if (entry->busy) return;
    queue_.push_back(entry);
    entry->busy = true;
    ++busy_;
    queued_.notify_one();
}

void AssetCache::prune(Entry& entry) {
    std::erase_if(entry.parts, [this](const Part& part) {
        if (part.slot->state() != AssetState::unloaded) return false;
        announce_later(part.slot);
        return true;
    });
}

void AssetCache::sweep() {
    std::erase_if(entries_, [this](const auto& item) {
        prune(*item.second);
        return !item.second->busy && item.second->parts.empty();
    });
    sweep_at_ = (2 * entries_.size()) + 16;
}

void AssetCache::announce_later(const Slot& slot) {
    if (!slot->awaited()) return;
    awaited_.push_back(slot);
    news_ = true;
}

} // namespace ontic::detail

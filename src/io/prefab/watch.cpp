#include "io/binary/row_reader.hpp"
#include "placement.hpp"
#include "platform/files.hpp"
#include "reload.hpp"

#include <ontic/io/watch.hpp>

namespace ontic {

namespace detail::io {

/// Tells when a file's bytes have changed.
class FileWatcher {
public:
    FileWatcher(std::filesystem::path path, std::size_t limit)
        : path_(std::move(path)), limit_(limit) {}

    /// The bytes, or why there are none, unless that is as it was at the last call.
    std::optional<Result<std::string>> poll() {
        const FileStamp stamp = FileStamp::of(path_);
        const bool unsettled = stamp.unsettled();
        // A write may hide behind an equal stamp until that has settled. A large file is read
        // again only then, and a small one each time.
        const bool doubtful = doubtful_ && (!unsettled || stamp.size <= small_file);
        if (seen_ && stamp == stamp_ && !doubtful) return std::nullopt;
        Result<std::string> bytes = read_file(path_, limit_);
        if (refused && bytes && stamp != stamp_) seen_.reset();
        stamp_ = stamp;
        // A file that is there and can't be read may be locked by its writer.
        doubtful_ = unsettled || (stamp.exists && !bytes && bytes.error().code() == ErrorCode::io);
        const std::size_t digest =
            std::hash<std::string>{}(bytes ? *bytes : bytes.error().message());
        if (std::exchange(seen_, digest) == digest) return std::nullopt;
        return bytes;
    }

    bool refused = false; ///< The same bytes then count as new once they are written again.

    /// So that the next poll gives the same again.
    void forget() noexcept { seen_.reset(); }

private:
    static constexpr std::uintmax_t small_file = 1U << 20U;

    std::filesystem::path path_;
    std::size_t limit_;
    FileStamp stamp_;
    bool doubtful_ = false;
    std::optional<std::size_t> seen_;
};

struct Watched {
    Watched(const std::filesystem::path& path, std::string shown, BoundBackend into,
            const LoadOptions& given)
        : file(path, given.limits.bytes), name(std::move(shown)), target(std::move(into)),
          options(given) {}

    /// The one that the backend has, or null if it has been restored to before the first.
    [[nodiscard]] Edition* present() const noexcept {
        for (auto edition = editions.rbegin(); edition != editions.rend(); ++edition) {
            if (Placement::of((*edition)->report)->present()) return edition->get();
        }
        return nullptr;
    }

    /// It stays at one address, since the game may keep a reference to it.
    const LoadReport& present_report() noexcept {
        const std::scoped_lock lock{mutex};
        const Edition* const edition = present();
        if (edition != nullptr && Placement::of(edition->report) != Placement::of(report))
            report = edition->report;
        return report;
    }

    [[nodiscard]] Result<std::unique_ptr<Edition>> check(Result<std::string> bytes) const {
        if (!bytes) return bytes.error();
        const std::uint64_t digest = digest_of(std::as_bytes(std::span{*bytes}));
        Result<DocumentPointer> document = read_document(std::move(*bytes), name, options.limits);
        if (!document) return document.error();
        if (Result<void> expanded = expand_groups(**document); !expanded) return expanded.error();
        Result<std::unique_ptr<PendingLoad>> pending =
            PendingLoad::check(target, std::move(*document), options);
        if (!pending) return pending.error();
        return std::make_unique<Edition>(Edition{std::move(*pending), digest});
    }

    /// Takes note of what the game has done to the edition's entities. Gives what it has saved to
    /// the file meanwhile, if anything.
    std::optional<std::string> catch_up(const Edition& edition) {
        const Placement& placement = *Placement::of(edition.report);
        placement.settle_for_good(target);
        const std::shared_ptr<const Placement::Stage> stage = placement.present();
        std::optional<std::string> written = placement.take_written();
        if (written && !placement.own_save(digest_of(std::as_bytes(std::span{*written}))))
            written.reset(); // a restore has gone back to before it
        if (written ||
            (stage->version.loaded && std::exchange(version, stage->load) != stage->load))
            file.forget();
        return written;
    }

    Result<Reload> apply(Result<std::string> bytes) {
        Edition* const before = present();
        if (before == nullptr) {
            return Error::join(ErrorCode::invalid_argument,
                               {name, ": the backend has been restored to before this was loaded; "
                                      "watch the file anew"});
        }
        Result<std::unique_ptr<Edition>> after = check(std::move(bytes));
        file.refused = false;
        if (!after) return after.error();
        editions.reserve(editions.size() + 1);
        Result<Reload> outcome =
            adopt(*before, **after) ? Reload{.reloaded = true} : reload(*before, **after);
        file.refused = !outcome;
        if (!outcome) return outcome;
        polled = editions.emplace_back(std::move(*after)).get();
        report = polled->report;
        static_cast<void>(catch_bad_alloc([&] {
            Placement::of(report)->keep_in_reach(
                editions, [](const auto& kept) { return Placement::of(kept->report)->load(); });
        }));
        return outcome;
    }

    FileWatcher file;
    std::string name;
    BoundBackend target;
    LoadOptions options;
    std::vector<std::unique_ptr<Edition>> editions; ///< Oldest first.
    const Edition* polled = nullptr; ///< The one that the backend had at the last look at the file.
    LoadHistory::Load version = 0;   ///< The last that has brought another version of the file.
    LoadReport report = ReportAccess::report({});
    std::mutex mutex; ///< Several threads may ask for the report at once.
};

} // namespace detail::io

Result<Watch> watch(const AnyBackend& backend, const std::filesystem::path& path,
                    const LoadOptions& options) {
    using namespace detail;
    using namespace detail::io;
    return without_bad_alloc([&]() -> Result<Watch> {
        Result<BoundBackend> target = target_of(backend);
        if (!target) return target.error();
        const std::filesystem::path full = full_path(path);
        auto watched =
            std::make_unique<Watched>(full, path_text(path), std::move(*target), options);
        Result<std::unique_ptr<Edition>> first = watched->check(*watched->file.poll());
        if (!first) return first.error();
        Edition& edition = *watched->editions.emplace_back(std::move(*first));
        Result<LoadReport> report =
            Placement::build(*edition.pending, {edition.digest, full, true});
        if (!report) return report.error();
        watched->report = edition.report = std::move(*report);
        watched->polled = &edition;
        return Watch{std::move(watched)};
    });
}

Watch::Watch(std::unique_ptr<detail::io::Watched> watched) noexcept
    : watched_(std::move(watched)) {}
Watch::Watch(Watch&& other) noexcept = default;
Watch& Watch::operator=(Watch&& other) noexcept = default;
Watch::~Watch() = default;

const LoadReport& Watch::report() const noexcept {
    ONTIC_CHECK(watched_.get() != nullptr, "ontic: this Watch has been moved from");
    return watched_->present_report();
}

Result<Reload> Watch::apply() {
    using namespace detail;
    using namespace detail::io;
    ONTIC_CHECK(watched_.get() != nullptr, "ontic: this Watch has been moved from");
    Watched& watched = *watched_;
    const BoundBackend& target = watched.target;
    if (!Placement::of(watched.editions[0]->report)->is_in(target)) {
        return Error::join(ErrorCode::invalid_argument,
                           {watched.name, ": the backend that this was loaded into has been moved "
                                          "or replaced; watch the file anew"});
    }
    if (target.in_query())
        return Error{ErrorCode::busy, "a file can't be reloaded while a query runs on the backend"};
    return without_bad_alloc([&]() -> Result<Reload> {
        // A restore takes reloads back, and they are then due again.
        const Edition* const present = watched.present();
        const bool restored = std::exchange(watched.polled, present) != present;
        if (restored) {
            watched.present_report();
            watched.file.forget();
        }
        std::optional<std::string> written =
            present != nullptr ? watched.catch_up(*present) : std::nullopt;
        std::optional<Result<std::string>> bytes = watched.file.poll();
        if (!bytes || (restored && present != nullptr && *bytes &&
                       digest_of(std::as_bytes(std::span{**bytes})) == present->digest))
            return Reload{};
        // An exception says nothing of the file, so that is tried again.
        detail::Guard interrupted{[&] { watched.file.forget(); }};
        // An edit of the game's own save is compared with that.
        if (written && (!*bytes || **bytes != *written))
            static_cast<void>(watched.apply(std::move(*written)));
        Result<Reload> outcome = watched.apply(std::move(*bytes));
        interrupted.dismiss();
        return outcome;
    });
}

} // namespace ontic

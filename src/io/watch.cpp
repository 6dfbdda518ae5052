#include "platform/files.hpp"
#include "reload.hpp"
#include "rows.hpp"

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
    FileWatcher file;
    std::string name;
    std::unique_ptr<Job> job;
    LoadReport report;
};

namespace {

Result<std::unique_ptr<Job>> check_file(Result<std::string> bytes, const std::string& name,
                                        Target target, const LoadOptions& options) {
    if (!bytes) return bytes.error();
    Result<DocumentPointer> document = read_document(std::move(*bytes), name, options.limits);
    if (!document) return document.error();
    if (Result<void> expanded = expand_groups(**document); !expanded) return expanded.error();
    return Job::check(std::move(target), std::move(*document), options);
}

} // namespace

Result<Watch> watch(const Writing& writing, void* backend, const std::filesystem::path& path,
                    const LoadOptions& options) {
    return without_bad_alloc([&]() -> Result<Watch> {
        Result<Target> target = target_of(writing, backend);
        if (!target) return target.error();
        // The game may change its working directory.
        std::error_code unknown;
        const std::filesystem::path full = std::filesystem::absolute(path, unknown);
        auto watched =
            std::make_unique<Watched>(Watched{{unknown ? path : full, options.limits.bytes},
                                              path_text(path),
                                              {},
                                              ReportAccess::report({})});
        Result<std::unique_ptr<Job>> job =
            check_file(*watched->file.poll(), watched->name, std::move(*target), options);
        if (!job) return job.error();
        Result<LoadReport> report = (*job)->build(false);
        if (!report) return report.error();
        watched->job = std::move(*job);
        watched->report = std::move(*report);
        return Watch{std::move(watched)};
    });
}

} // namespace detail::io

Watch::Watch(std::unique_ptr<detail::io::Watched> watched) noexcept
    : watched_(std::move(watched)) {}
Watch::Watch(Watch&& other) noexcept = default;
Watch& Watch::operator=(Watch&& other) noexcept = default;
Watch::~Watch() = default;

const LoadReport& Watch::report() const noexcept {
    ONTIC_CHECK(watched_ != nullptr, "ontic: this Watch has been moved from");
    return watched_->report;
}

Result<Reload> Watch::apply() {
    using namespace detail::io;
    ONTIC_CHECK(watched_ != nullptr, "ontic: this Watch has been moved from");
    const Target& target = watched_->job->loader.target;
    if (target.writing->in_query(target.backend))
        return Error{ErrorCode::busy, "a file can't be reloaded while a query runs on the backend"};
    return without_bad_alloc([&]() -> Result<Reload> {
        std::optional<Result<std::string>> bytes = watched_->file.poll();
        if (!bytes) return Reload{};
        // An exception says nothing of the file, so that is tried again.
        detail::Guard interrupted{[&] { watched_->file.forget(); }};
        Result<std::unique_ptr<Job>> job =
            check_file(std::move(*bytes), watched_->name, target, watched_->job->options);
        Result<Reload> outcome =
            job ? reload(*watched_->job, **job, watched_->report) : job.error();
        interrupted.dismiss();
        watched_->file.refused = job && !outcome;
        if (outcome) watched_->job = std::move(*job);
        return outcome;
    });
}

} // namespace ontic

#pragma once

#include "backend/unknown_data.hpp"
#include "loader.hpp"
#include "settings.hpp"

#include <ontic/io/report.hpp>

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace ontic::detail::io {

/// What a LoadReport keeps.
struct Loaded {
    BoundBackend target; ///< Its backend may have been moved since.
    SaveLimits limits;
    IdTable ids;
    std::vector<Entity> handles;
    std::optional<std::vector<Entity>> living; ///< Where some of the handles are null.
    std::vector<LoadNote> notes;
    Document prefabs; ///< With the file's "versions" and "objects".
    std::shared_ptr<LiveObjects> objects;
    std::uint32_t unknown_file = 0; ///< The serial of what was kept of it, or 0.

    /// A prefab by itself, expanded when it was first spawned.
    struct Instance {
        Document statement;
        Outline outline;
    };
    mutable std::mutex mutex;
    mutable std::map<std::string, std::shared_ptr<const Instance>, std::less<>> instances;
};

struct ReportAccess {
    static LoadReport report(std::shared_ptr<const Loaded> loaded) noexcept {
        return LoadReport{std::move(loaded)};
    }
    static const std::shared_ptr<const Loaded>& loaded(const LoadReport& report) noexcept {
        return report.loaded_;
    }
};

/// A document on its way into a backend.
class PendingLoad {
public:
    /// Checks all of the document, and changes nothing.
    static Result<std::unique_ptr<PendingLoad>> check(BoundBackend target, DocumentPointer document,
                                                      const LoadOptions& options);

    PendingLoad(BoundBackend target, DocumentPointer source, Outline entities, Notes said,
                const LoadOptions& given);

    /// With `for_good`, the load gives what it has to the report, and is of no more use.
    Result<LoadReport> build(bool for_good);

    /// All of a report but the handles, the ids and the notes, which `finish` adds.
    [[nodiscard]] std::shared_ptr<Loaded> start_report() const;
    /// Fails if there is a note of a loss, and the load is strict or the file hand-written.
    [[nodiscard]] Result<void> check_losses() const;
    /// Fails if the document, as an edit of an earlier one, has more that isn't understood.
    [[nodiscard]] Result<void> check_edit_of(const PendingLoad& earlier) const;
    /// Sets aside what the schema doesn't know, once all else is in the backend. For a hot reload,
    /// this takes the place of the files whose serials are `replaced`.
    Result<void> keep(const Settings& settings, Undo& undo,
                      const std::vector<std::uint32_t>* replaced = nullptr);
    LoadReport finish(std::shared_ptr<Loaded> loaded, bool for_good);

    DocumentPointer document;
    Outline outline;
    Notes notes;
    LoadOptions options;
    Loader loader;
    ObjectUses object_uses;
    std::vector<std::uint32_t> unknown_files; ///< The serials of those that stand for it.

private:
    /// Whether `save` wrote the document, as far as that can be told once it is checked.
    [[nodiscard]] bool is_saved() const;
    Result<void> check_prefabs();
    void check_versions();
    /// Fails if "versions" has a key that names nothing and isn't in `excused`, and a value has
    /// been upgraded that it may have been meant for.
    [[nodiscard]] Result<void> check_upgrades(const Versions& excused) const;

    std::vector<Entity> with_unknown_; ///< The handles, with those of unknown kinds; or empty.
    FieldAliases aliases_;             ///< Of the fields that the schema has no name for.
};

/// Fails in a query.
Result<BoundBackend> target_of(const AnyBackend& backend);

} // namespace ontic::detail::io

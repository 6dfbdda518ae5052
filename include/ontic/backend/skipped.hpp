#pragma once

#include <ontic/core/entity.hpp>
#include <ontic/core/error.hpp>

#include <cstddef>
#include <vector>

namespace ontic {

/// A queued change that failed when its turn came, usually because its entity had died by then.
struct SkippedCommand {
    Entity entity; ///< Null for a spawn that had no handle yet.
    Error error;
};

/// The commands skipped since the last `clear`, oldest first. It keeps the first `capacity` of
/// them and counts the rest, so a log that nobody reads doesn't grow.
class SkippedCommands {
public:
    static constexpr std::size_t capacity = 256;

    [[nodiscard]] const SkippedCommand* begin() const noexcept { return kept_.data(); }
    [[nodiscard]] const SkippedCommand* end() const noexcept { return begin() + kept_.size(); }
    [[nodiscard]] bool empty() const noexcept { return total_ == 0; }

    /// How many were skipped, kept or not.
    [[nodiscard]] std::size_t total() const noexcept { return total_; }

    void add(Entity entity, const Error& error) noexcept;
    void clear() noexcept;

private:
    std::vector<SkippedCommand> kept_;
    std::size_t total_ = 0;
};

} // namespace ontic

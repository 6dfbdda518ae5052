#pragma once

#include <ontic/query/detail/cursor.hpp>

#include <memory_resource>
#include <optional>
#include <vector>

namespace ontic::detail {

/// A query's runs, put in a list so that they can be used in any order and on any thread. It keeps
/// its memory from one use to the next. A query must be running on the backend throughout each.
class RunList {
public:
    explicit RunList(std::pmr::memory_resource* memory = std::pmr::get_default_resource()) noexcept
        : runs_(memory), values_(memory), entities_(memory), loans_(memory) {}
    RunList(const RunList&) = delete;
    RunList& operator=(const RunList&) = delete;
    ~RunList() { finish(); }

    /// Precondition: no term writes a share. Without `entities`, the runs have only their ids.
    void gather(void* backend, const QueryInfo& query, CursorOptions options, bool entities = true);

    [[nodiscard]] RowRuns runs() const noexcept { return {runs_.data(), runs_.size(), rows_}; }

    /// Writes back what was copied, and tells the backend what there was write access to.
    void finish() noexcept;

private:
    void add(const RowBlock& block, std::size_t row, std::size_t size);

    void* backend_ = nullptr;
    QueryInfo query_ = {};
    std::optional<Cursor> cursor_; ///< The ids may be its source's.
    std::pmr::vector<RowRun> runs_;
    std::pmr::vector<void*> values_;
    std::pmr::vector<Entity> entities_;
    std::pmr::vector<RowLoan*> loans_;
    std::size_t rows_ = 0;
};

} // namespace ontic::detail

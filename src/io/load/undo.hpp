#pragma once

#include "io/document/wording.hpp"
#include "query/bound_backend.hpp"

#include <functional>
#include <vector>

namespace ontic::detail::io {

/// Takes back the steps of an operation, the last first, unless that is committed.
class Undo {
public:
    Undo() = default;
    Undo(const Undo&) = delete;
    Undo& operator=(const Undo&) = delete;
    ~Undo() {
        for (; !steps_.empty(); steps_.pop_back()) static_cast<void>(catch_all(steps_.back()));
    }

    /// Call ahead of the step, which may then fail or not happen.
    void add(std::function<void()> take_back) { steps_.push_back(std::move(take_back)); }
    void commit() noexcept { steps_.clear(); }

private:
    std::vector<std::function<void()>> steps_;
};

} // namespace ontic::detail::io

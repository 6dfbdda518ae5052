#pragma once

#include "io/schema_index.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/query/detail/access.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace ontic::detail::io {

/// A backend that is being loaded into.
struct Target {
    [[nodiscard]] const Reading& reading() const noexcept { return *writing->reading; }
    [[nodiscard]] const KindWriting& writing_of(const SchemaIndex::Kind* kind) const noexcept {
        return kind != nullptr ? writing->kinds[kind->entry] : writing->no_kind;
    }
    [[nodiscard]] EngineIds ids() const noexcept { return reading().ids(backend); }
    [[nodiscard]] bool alive(Entity entity) const { return writing->alive(backend, entity); }

    std::shared_ptr<const SchemaIndex> schema;
    const Writing* writing;
    void* backend;
};

/// Calls `step`, which gives a Result, and turns `std::bad_alloc` into an error.
template <class F>
auto without_bad_alloc(F&& step) -> decltype(step()) {
    std::optional<decltype(step())> outcome;
    const Result<void> ran = catch_bad_alloc([&] { outcome.emplace(step()); });
    if (!ran) return ran.error();
    return *std::move(outcome);
}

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

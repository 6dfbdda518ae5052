#pragma once

#include <ontic/backend/skipped.hpp>
#include <ontic/backend/value_set.hpp>

#include <memory_resource>

namespace ontic {

namespace detail {

struct ContextAccess;

} // namespace detail

/// What Ontic keeps for a backend beside its entities: resources, shares, and the log of skipped
/// commands. An adapter stores one for each backend and hands it out through `context`.
class Context {
public:
    Context() noexcept : Context(std::pmr::get_default_resource()) {}
    explicit Context(std::pmr::memory_resource* memory) noexcept;
    Context(Context&& other) noexcept;
    Context& operator=(Context&& other) noexcept;
    ~Context();

private:
    friend struct detail::ContextAccess;

    SkippedCommands skipped_;
    detail::ValueSet resources_;
    detail::ValueSet shares_;
};

namespace detail {

struct ContextAccess {
    static ValueSet& resources(Context& context) noexcept { return context.resources_; }
    static ValueSet& shares(Context& context) noexcept { return context.shares_; }
    /// For a backend's destructor, so that theirs still find the backend.
    static void clear(Context& context) noexcept {
        context.shares_.clear();
        context.resources_.clear();
    }
    static SkippedCommands& skipped(Context& context) noexcept { return context.skipped_; }
};

} // namespace detail

} // namespace ontic

#pragma once

#include <ontic/backend/detail/audiences.hpp>
#include <ontic/backend/detail/lasting_ids.hpp>
#include <ontic/backend/detail/load_history.hpp>
#include <ontic/backend/detail/value_set.hpp>
#include <ontic/backend/skipped.hpp>

#include <cstdint>
#include <memory_resource>
#include <vector>

namespace ontic {

namespace detail {

struct ContextAccess;

} // namespace detail

/// What Ontic keeps for a backend beside its entities: resources, shares, the ids that saves
/// use, and the log of skipped commands. An adapter stores one for each backend and hands it out
/// through `context`.
class Context {
public:
    Context() noexcept : Context(std::pmr::get_default_resource()) {}
    explicit Context(std::pmr::memory_resource* memory) noexcept;
    Context(Context&& other) noexcept;
    Context& operator=(Context&& other) noexcept;
    ~Context();

private:
    friend struct detail::ContextAccess;

    detail::Audiences audiences_; ///< It outlasts the resources, which a bus may be among.
    SkippedCommands skipped_;
    detail::LastingIds ids_;
    detail::LoadHistory::Pointer loads_;
    /// The signatures of the types that a check has found on entities.
    std::pmr::vector<std::uint64_t> components_;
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
    static Audiences& audiences(Context& context) noexcept { return context.audiences_; }
    static LastingIds& ids(Context& context) noexcept { return context.ids_; }
    static LoadHistory::Pointer& loads(Context& context) noexcept { return context.loads_; }
    static std::pmr::vector<std::uint64_t>& components(Context& context) noexcept {
        return context.components_;
    }
    static SkippedCommands& skipped(Context& context) noexcept { return context.skipped_; }
};

} // namespace detail

} // namespace ontic

#pragma once

#include "type/shared_objects.hpp"
#include "type/value_buffer.hpp"

#include <ontic/core/result.hpp>

#include <vector>

namespace ontic::detail {

/// Copies of the objects that a snapshot's std::shared_ptrs lead to. The pointers themselves are
/// copied like any value, and so keep their identity. A restore assigns each object its copy.
///
/// An object is copied if some pointer to it isn't const, and its Type can be seen inside and
/// copied.
class SavedPointees {
public:
    void clear() noexcept;

    /// Call for each value that the snapshot has, and then `copy`.
    void add(const Type& type, const void* value) { objects_.count(type, value); }
    [[nodiscard]] bool may_hold(const Type& type) { return objects_.may_hold(type); }
    /// Throws what a copy or the allocator throws.
    void copy();

    /// The first step of a restore, which throws likewise and changes nothing.
    [[nodiscard]] std::vector<ValueBuffer> stage() const;
    /// Fails only if an assignment throws, after it has made all the others.
    [[nodiscard]] Result<void> commit(const std::vector<ValueBuffer>& staged) const noexcept;

private:
    SharedObjects objects_{Parts::stored};
    std::vector<ValueBuffer> copies_; ///< By the objects' numbers; empty where there is none.
};

} // namespace ontic::detail

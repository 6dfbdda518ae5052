#pragma once

#include "type/shared_objects.hpp"
#include "type/value_buffer.hpp"

#include <ontic/core/result.hpp>

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace ontic::detail {

/// Copies of the objects that a snapshot's std::shared_ptrs lead to. The pointers themselves are
/// copied like any value, and so keep their identity. A restore assigns each object its copy.
///
/// An object is kept if some pointer to it isn't const, and its Type can be seen inside. It is one
/// piece if it can be copied. A struct that can't, as one with a std::unique_ptr, is taken
/// apart into the pieces that can. What lies between those is its *shape*: the lengths of its
/// lists, their keys, and which pointers are null. A restore needs that to be as it was.
class SavedPointees {
public:
    /// A piece on its way back.
    struct Staged {
        const Type* type;
        void* target;
        ValueBuffer value;
    };

    void clear() noexcept;

    /// Whether a value of this type can lead to an object that isn't const.
    [[nodiscard]] bool is_needed_for(const Type& type);
    /// Call for each such value that the snapshot has, and then `copy`.
    void add(const Type& type, const void* value) { objects_.count(type, value); }
    /// Throws what a copy or the allocator throws.
    void copy();

    /// The first step of a restore, which throws likewise and changes nothing.
    [[nodiscard]] Result<void> stage(std::vector<Staged>& staged) const;
    /// Fails only if an assignment throws, after it has made all the others.
    [[nodiscard]] static Result<void> commit(const std::vector<Staged>& staged) noexcept;

private:
    struct Kept {
        std::size_t object;
        std::uint64_t shape;
    };
    struct Traits {
        std::shared_ptr<const Type> built; ///< So that no other Type gets its address.
        bool leads_to_mutable;
        bool rewound;
    };

    const Traits& traits_of(const Type& type);

    /// It outlasts `clear`, so that a steady frame without such objects allocates nothing.
    std::unordered_map<const Type*, Traits> traits_;
    SharedObjects objects_{Parts::stored};
    std::vector<Kept> kept_;
    std::vector<ValueBuffer> pieces_; ///< Of each that is kept, in turn.
};

} // namespace ontic::detail

#pragma once

#include "encoder.hpp"
#include "io/load/loaded_objects.hpp"
#include "type/shared_objects.hpp"

#include <ontic/type/detail/value_hash.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace ontic::detail::io {

/// A save's "objects": what std::shared_ptrs lead to, where that can't stand in the pointer's
/// place. That is so if several pointers share it, or if it may lead on to others, since a chain
/// can be longer than values may nest.
class ObjectTable {
public:
    explicit ObjectTable(EngineIds ids);

    [[nodiscard]] bool may_hold(const Type& type) { return objects_.may_hold(type); }
    /// Call for each value that will be saved, in an order that doesn't change from run to run.
    void count(const Type& type, const void* value) { objects_.count(type, value); }

    /// The number of an object that has been counted.
    [[nodiscard]] std::optional<std::size_t> find(const void* object,
                                                  std::uint64_t signature) const {
        return objects_.find(object, signature);
    }
    /// Before `write`, this has the object listed. From then on it gives its name.
    std::uint64_t list(std::size_t number);

    /// Call once, after the last `count`. Adds the objects to what is open in `nodes`, where
    /// `encoder` makes its nodes too.
    Result<void> write(Encoder& encoder, NodeBuilder& nodes);

    /// Those that `write` has listed.
    [[nodiscard]] std::shared_ptr<LiveObjects> listed() const;

    /// For `Encoder::sharing`, from `write` on.
    [[nodiscard]] std::optional<std::uint64_t> name_of(const Type& pointer,
                                                       const void* value) const;

private:
    ValueHasher hasher_;
    SharedObjects objects_;
    std::vector<std::optional<std::uint64_t>> names_; ///< By the objects' numbers.
};

} // namespace ontic::detail::io

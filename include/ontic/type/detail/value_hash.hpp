#pragma once

#include <ontic/type/detail/engine_ids.hpp>

#include <cstdint>
#include <functional>
#include <memory>

namespace ontic::detail {

/// Hashes what a save keeps of values, to the same numbers on every compiler and platform. Padding,
/// the order of a set or a map, and the bits of a NaN don't count.
///
/// An object that std::shared_ptrs lead to is hashed once, whatever leads to it and in whatever
/// order. The values must stay as they are for as long as the hasher lives.
class ValueHasher {
public:
    explicit ValueHasher(EngineIds ids = {});
    ValueHasher(const ValueHasher&) = delete;
    ValueHasher& operator=(const ValueHasher&) = delete;
    ~ValueHasher();

    /// Makes it count how many pointers share each object. Call it once for each value, before the
    /// first `hash`. It does nothing unless `has_shared_pointers(type)`.
    void count_sharing(const Type& type, const void* value);
    [[nodiscard]] bool has_shared_pointers(const Type& type);

    /// From now on a reference counts as `hash_of(target)`; at first it counts as 0. Another
    /// engine's id is given as null. The objects behind pointers are then hashed afresh.
    void count_references_as(std::function<std::uint64_t(Entity)> hash_of);

    /// Appends the value to the running hash `state`. An opaque part adds nothing.
    [[nodiscard]] std::uint64_t hash(const Type& type, const void* value, std::uint64_t state);

    /// Whether the last value had a reference, also behind a pointer.
    [[nodiscard]] bool saw_reference() const noexcept { return saw_reference_; }

private:
    class Graph;

    std::uint64_t add(const Type& type, const void* value, std::uint64_t state);
    std::uint64_t add_keyed(const Type& type, const void* value, std::uint64_t state);
    std::uint64_t add_parts(const Type& type, const void* value, std::uint64_t state);

    EngineIds ids_;
    std::function<std::uint64_t(Entity)> references_;
    std::unique_ptr<Graph> graph_;
    bool saw_reference_ = false;
};

} // namespace ontic::detail

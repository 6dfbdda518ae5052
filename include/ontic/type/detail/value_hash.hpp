#pragma once

#include <ontic/type/detail/engine_ids.hpp>

#include <cstddef>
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

    /// Makes it count how many pointers share each object. Call it once for each value, or for
    /// `times` that are alike, before the first `hash`. It does nothing unless
    /// `has_shared_pointers(type)`.
    void count_sharing(const Type& type, const void* value, std::size_t times = 1);
    [[nodiscard]] bool has_shared_pointers(const Type& type);

    /// `referrer` is the value's `holder`, times a number for the reference's place in the value.
    using ReferenceHash = std::function<std::uint64_t(Entity target, std::uint64_t referrer)>;
    /// From now on a reference counts as what that gives; at first it counts as 0. Another engine's
    /// id is given as null. This begins a round, in which each value is to be hashed once.
    void count_references_as(ReferenceHash hash_of);
    /// Begins another, in which an object also counts the holders that the last round showed it.
    void next_round() noexcept;

    /// Appends the value to the running hash `state`. An opaque part adds nothing. `holder` stands
    /// for whoever has the value, and for several it is the sum of theirs.
    [[nodiscard]] std::uint64_t hash(const Type& type, const void* value, std::uint64_t state,
                                     std::uint64_t holder = 0);

    /// Whether another round may change the last value's hash: it leads to a reference, or to an
    /// object that several pointers share.
    [[nodiscard]] bool saw_reference() const noexcept { return saw_reference_; }

private:
    class Graph;
    struct Stream;

    void add(const Type& type, const void* value, Stream& stream);
    void add_keyed(const Type& type, const void* value, Stream& stream);
    void add_choice(const Type& type, const void* value, std::uint64_t choice, Stream& stream);
    std::uint64_t add_parts(const Type& type, const void* value, Stream& stream);

    EngineIds ids_;
    ReferenceHash references_;
    std::unique_ptr<Graph> graph_;
    bool saw_reference_ = false;
};

} // namespace ontic::detail

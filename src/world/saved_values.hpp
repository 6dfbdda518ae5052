#pragma once

#include <ontic/backend/detail/value_set.hpp>
#include <ontic/type/detail/lifetime.hpp>

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <vector>

// Copies of the values that aren't in columns: resources, and shares at every scope.

namespace ontic::detail {

struct DestroyNode {
    void operator()(ValueSet::Node* node) const noexcept { ValueSet::free_node(*node, memory); }

    std::pmr::memory_resource* memory = nullptr;
};

/// A value that no ValueSet lists, and that one with the same memory can adopt.
using LooseValue = std::unique_ptr<ValueSet::Node, DestroyNode>;

/// A list of copies that is filled again and again, over the ones from the last time.
class SavedValues {
public:
    explicit SavedValues(std::pmr::memory_resource* memory) noexcept : values_(memory) {}

    void rewind() noexcept { size_ = 0; }
    /// Throws what the copy or the allocator throws.
    void push(const Lifetime& lifetime, const void* value, OwnerId owner = OwnerId::world);
    /// Call after the last `push`.
    void destroy_leftovers() noexcept { values_.resize(size_); }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] const ValueSet::Node& operator[](std::size_t index) const noexcept {
        return *values_[index];
    }

private:
    std::pmr::vector<LooseValue> values_;
    std::size_t size_ = 0;
};

/// Puts saved values back into a ValueSet in two steps, of which only the first can fail.
class StagedValues {
public:
    /// `memory` is the ValueSet's.
    explicit StagedValues(std::pmr::memory_resource* memory) noexcept : copies_(memory) {}

    /// Throws what a copy or the allocator throws, and changes no value.
    void stage(const SavedValues& saved, ValueSet& set);

    /// A value that is there already keeps its address, unless moving it may throw.
    void commit(const SavedValues& saved, ValueSet& set) noexcept;

    void clear() noexcept { copies_.clear(); }

private:
    std::pmr::vector<LooseValue> copies_; ///< Null where bytes can be copied over the old value.
};

/// Erases the values that `saved` doesn't have, and gives the rest its order. Precondition: `set`
/// has all that `saved` has.
void keep_only(const SavedValues& saved, ValueSet& set) noexcept;

} // namespace ontic::detail

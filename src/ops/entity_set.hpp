#pragma once

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/entity.hpp>

#include <cstddef>
#include <memory_resource>
#include <vector>

namespace ontic::detail {

/// Entities in the order of adding, repeats included. They are indexed only once one is looked for,
/// and the memory is used again. `add` and the searches throw what the allocator throws.
class EntitySet {
public:
    static constexpr std::size_t absent = ~std::size_t{0};

    explicit EntitySet(std::pmr::memory_resource* memory) noexcept
        : entities_(memory), index_(memory) {}

    [[nodiscard]] bool empty() const noexcept { return entities_.empty(); }
    [[nodiscard]] std::size_t size() const noexcept { return entities_.size(); }
    [[nodiscard]] Entity operator[](std::size_t place) const noexcept { return entities_[place]; }

    void add(Entity entity);

    /// Where it was last added, or `absent`.
    [[nodiscard]] std::size_t place_of(Entity entity);
    [[nodiscard]] bool contains(Entity entity) { return !empty() && place_of(entity) != absent; }

    /// Forgets all but the first `count`. Precondition: none of those is repeated among the rest.
    void truncate(std::size_t count) noexcept;
    void clear() noexcept {
        if (!empty()) truncate(0);
    }

private:
    void unindex_from(std::size_t place) noexcept;

    std::pmr::vector<Entity> entities_;
    HashTable index_; ///< To the first `indexed_` of those, by their mixed bits.
    std::size_t indexed_ = 0;
};

} // namespace ontic::detail

#pragma once

#include "catalog.hpp"
#include "document.hpp"

#include <ontic/io/access.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

// Which of a backend's entities are saved, sorted into batches that have the same columns. An
// entity's id is its place when the batches are laid end to end.

namespace ontic::detail::io {

struct Batch {
    struct Column {
        Section section;
        std::string_view name;
        std::size_t component;
        Holding holding;
        bool sparse;
    };

    /// Calls `visit(span of entities, is_block)`, in the order of the rows.
    template <class F>
    void for_each_run(F&& visit) const {
        for (const std::span<const Entity> block : blocks) visit(block, true);
        if (!singles.empty()) visit(std::span<const Entity>{singles}, false);
    }

    const Catalog::Kind* kind = nullptr;
    std::vector<Column> columns;
    std::vector<std::string_view> without;
    std::vector<std::span<const Entity>> blocks; ///< The backend's own lists.
    std::vector<Entity> singles;
    std::size_t rows = 0;
};

/// From handles to ids.
class EntityNumbers {
public:
    void add(Entity entity, std::uint32_t id);
    [[nodiscard]] std::optional<std::uint64_t> find(Entity entity) const noexcept;
    void reserve(std::size_t count);

private:
    struct Slot {
        Entity entity;
        std::uint32_t id = 0;
    };

    [[nodiscard]] std::size_t place_of(Entity entity) const noexcept;

    std::vector<Slot> slots_;
    std::size_t size_ = 0;
};

class Census {
public:
    /// The backend must be held as by a query for as long as the census is used.
    static Result<Census> take(const Catalog& catalog, const Reading& reading, void* backend,
                               const SaveOptions& options);

    /// Nothing for an entity that isn't saved.
    [[nodiscard]] std::optional<std::uint64_t> id_of(Entity entity);

    std::vector<Batch> batches;
    std::size_t size = 0;
    // By id, or empty if there is nothing to say. `null_reference` stands for none.
    std::vector<std::uint32_t> parents;
    std::vector<std::uint32_t> orders; ///< Only where the ids don't give the order of siblings.

private:
    class Taker;

    void number();

    std::optional<EntityNumbers> numbers_;
};

} // namespace ontic::detail::io

#pragma once

#include <ontic/adapters/bridge/cell.hpp>
#include <ontic/kind/detail/parts.hpp>

#include <array>
#include <cstddef>
#include <memory_resource>
#include <span>
#include <utility>

// New components are built in columns on the C++ side, which Rust takes over in one call.

namespace ontic::detail {

/// Owns the cells until Rust has taken them.
class StagedColumns {
public:
    struct Column {
        /// Moves from the value, which is null for an absent one. The rows must come in order.
        ONTIC_INLINE void put(std::size_t row, const CellWriter& writer, void* from) {
            if (optional) present[row] = from != nullptr;
            if (from != nullptr) writer.build(*in_world, cells + row * in_world->stored.size, from);
            if (in_world->stored.boxed) boxes = row + 1;
        }

        const ForeignType* type;
        bool optional;
        const ForeignColumn* in_world = nullptr;
        std::byte* cells = nullptr;
        bool* present = nullptr;
        std::size_t boxes = 0; ///< If it is boxed, the rows that have been seen to.
    };

    StagedColumns(Connection& connection, std::span<Column> columns) noexcept
        : connection_(connection), columns_(columns) {}
    StagedColumns(const StagedColumns&) = delete;
    StagedColumns& operator=(const StagedColumns&) = delete;
    ~StagedColumns();

    /// Precondition: `rows` is not 0.
    Result<void> reserve(std::size_t rows);

    /// Makes an entity of each row, and writes them to `ids` unless that is null.
    Result<void> spawn(Entity* ids);
    /// Gives the one row to an entity without components.
    Result<void> fill(Entity entity);
    /// Moves a value to an entity that lacks it.
    static Result<void> insert(Connection& connection, Entity entity, const ForeignType& type,
                               const CellWriter& writer, void* from);

private:
    Result<void> hand_over(Entity* ids, bool reserved);

    Connection& connection_;
    std::span<Column> columns_;
    abi::Part* parts_ = nullptr;
    std::size_t rows_ = 0;
    std::size_t taken_ = 0;
    alignas(std::max_align_t) std::byte room_[1024];
    std::pmr::monotonic_buffer_resource memory_{room_, sizeof room_};
};

/// For `Part...`: each a component, or a `std::optional` of one.
template <class Engine, class... Part>
class Staging {
    std::array<StagedColumns::Column, sizeof...(Part)> columns_ = {
        {{&foreign_type<Engine, WithoutOptional<Part>>, is_optional<Part>}...}};

public:
    explicit Staging(Connection& connection) noexcept : staged(connection, columns_) {}

    /// The rows must come in order.
    ONTIC_INLINE void put([[maybe_unused]] std::size_t row, Part&... parts) {
        [[maybe_unused]] StagedColumns::Column* column = columns_.data();
        (column++->put(row, cell_writer<Engine, WithoutOptional<Part>>, given_if(parts)), ...);
    }

    /// Reserves one row and puts these in it.
    Result<void> put_only(Part&... parts) {
        Result<void> ready = staged.reserve(1);
        if (ready) put(0, parts...);
        return ready;
    }

    StagedColumns staged;
};

} // namespace ontic::detail

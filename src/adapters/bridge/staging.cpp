#include "box.hpp"

#include <ontic/adapters/bridge/staging.hpp>
#include <ontic/core/detail/guard.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>

namespace ontic::detail {

StagedColumns::~StagedColumns() {
    for (const Column& column : columns_) {
        for (std::size_t row = taken_; row < column.boxes; ++row) {
            if (column.optional && !column.present[row]) continue;
            const abi::BoxCell& box = box_at(column.cells + row * sizeof(abi::BoxCell));
            box.type->destroy(box.value);
        }
    }
}

Result<void> StagedColumns::reserve(std::size_t rows) {
    // Both engines number a table's rows in 32 bits, and then no size below can overflow.
    if (rows >= UINT32_MAX)
        return Error{ErrorCode::out_of_capacity, "a table can't have so many rows"};
    rows_ = rows;
    return catch_bad_alloc([&]() -> Result<void> {
        std::pmr::polymorphic_allocator<> allocator{&memory_};
        abi::Part* part = parts_ = allocator.allocate_object<abi::Part>(columns_.size() + 1);
        for (Column& column : columns_) {
            const Result<const ForeignColumn*> in_world = connection_.column_to_store(*column.type);
            if (!in_world) return in_world.error();
            column.in_world = *in_world;
            const abi::Stored& stored = column.in_world->stored;
            column.cells = static_cast<std::byte*>(
                memory_.allocate(std::max<std::size_t>(rows * stored.size, 1), stored.alignment));
            if (column.optional) column.present = allocator.allocate_object<bool>(rows);
            *part++ = {column.cells, column.present, stored.token};
        }
        return {};
    });
}

Result<void> StagedColumns::spawn(Entity* ids) {
    if (ids == nullptr) {
        const Result<void> room = catch_bad_alloc(
            [&] { ids = std::pmr::polymorphic_allocator<Entity>{&memory_}.allocate(rows_); });
        if (!room) return room;
    }
    std::uninitialized_fill_n(ids, rows_, Entity{});
    return hand_over(ids, false);
}

Result<void> StagedColumns::fill(Entity entity) { return hand_over(&entity, true); }

Result<void> StagedColumns::hand_over(Entity* ids, bool reserved) {
    // Sound: an Entity is its bits.
    abi::Spawn job{
        {parts_, columns_.size()}, reinterpret_cast<std::uint64_t*>(ids), rows_, 0, reserved};
    Result<void> done = connection_.spawn(job);
    taken_ = job.taken;
    return done;
}

Result<void> StagedColumns::insert(Connection& connection, Entity entity, const ForeignType& type,
                                   const CellWriter& writer, void* from) {
    Column one = {&type, false};
    StagedColumns staged{connection, {&one, 1}};
    if (Result<void> ready = staged.reserve(1); !ready) return ready;
    one.put(0, writer, from);
    bool taken = false;
    Result<void> done = connection.insert(entity, *staged.parts_, taken);
    staged.taken_ = taken ? 1 : 0;
    return done;
}

} // namespace ontic::detail

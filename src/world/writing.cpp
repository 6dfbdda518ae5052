#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/typed_storage.hpp>

#include <utility>

// Setting and spawning components of any type. typed_storage.hpp has the quick ways for the usual.
//
// Whatever can fail comes first: a boxed value is moved into its box, and a share into the World's
// one copy of it. Only then does a row change.

namespace ontic::detail {

namespace {

/// Null without memory. An exception from the move is passed on.
void* make_box(const Lifetime& type, void* value, std::pmr::memory_resource* memory) {
    void* box = nullptr;
    if (!catch_bad_alloc([&] { box = memory->allocate(type.size(), type.alignment()); }))
        return nullptr;
    Guard unused{[&] { memory->deallocate(box, type.size(), type.alignment()); }};
    type.move(box, value);
    unused.dismiss();
    return box;
}

/// Null without memory. The caller releases it.
SharedValue* acquire_share(Storage& storage, const ComponentInfo& info, void* value) {
    SharedValue* shared = nullptr;
    static_cast<void>(catch_bad_alloc([&] {
        shared = &storage.pools.acquire(storage.catalog.type(info), value, info.hash(value));
    }));
    return shared;
}

/// Fills an empty cell, and leaves `value` null if that is a box.
void fill_cell(const ComponentInfo& info, std::byte* cell, void*& value) noexcept {
    if (info.boxed) {
        ::new (cell) void* {std::exchange(value, nullptr)};
    } else if (info.size != 0) {
        info.lifetime->move(cell, value);
    }
}

} // namespace

Result<void> Storage::set(Entity entity, const ComponentInfo& info, StoredType* type, void* value,
                          Admit admit) {
    // An operation on several components can lose its entity to a destructor or a hook halfway.
    if (!index.locate(entity)) return died_meanwhile(entity);
    const ChangeQueue::Hold hold{lock};
    if (type == nullptr) type = catalog.find_type(*info.type);
    if (type == nullptr && admit != nullptr) {
        if (auto admitted = admit(*world); !admitted) return admitted;
    }
    CellRef cell = type != nullptr ? cell_at(type, index.locate(entity)) : CellRef{};
    const bool adds = !cell.occupied();
    const auto address = [&] { return cell.column.data() + info.size * cell.row; };
    if (info.share) {
        SharedValue* const shared = acquire_share(*this, info, value);
        if (shared == nullptr) return out_of_memory();
        const Guard release{[&] { pools.release(*shared); }};
        type = shared->type;
        if (auto moved = move_slowly(entity, *type, shared, false); !moved) return moved;
    } else if (!adds && info.lifetime->assign != nullptr) {
        info.lifetime->assign(info.boxed ? as<void*>(address()) : address(), value);
    } else {
        if (info.boxed) value = make_box(*info.lifetime, value, memory);
        if (value == nullptr) return out_of_memory();
        const Guard left_over{[&] {
            if (info.boxed && value != nullptr) info.destroy(&value, memory);
        }};
        if (type == nullptr) {
            if (auto met = catch_bad_alloc([&] { type = &catalog.type(info); }); !met) return met;
        }
        if (!cell.column) {
            if (auto moved = add_column(entity, *type); !moved) return moved;
            cell = cell_at(type, index.locate(entity));
        }
        if (!adds && info.boxed) {
            std::swap(as<void*>(address()), value);
        } else {
            fill_cell(info, address(), value);
            cell.mark_present();
        }
    }
    if (type->watched) announce_set(entity, *type, adds);
    return {};
}

Result<Entity> Storage::spawn(const SpawnLayout& layout, Entity reserved, void** values,
                              SharedValue** key) {
    if (reserved && !index.is_reserved(reserved)) return died_meanwhile(reserved);
    const ChangeQueue::Hold hold{lock};
    const std::size_t count = layout.parts.size();
    std::size_t staged = 0;
    const Guard left_over{[&] {
        while (staged-- != 0) {
            const ComponentInfo& info = *layout.parts[staged].component;
            if (key[staged] != nullptr) pools.release(*key[staged]);
            if (info.boxed && values[staged] != nullptr) info.destroy(&values[staged], memory);
        }
    }};
    for (std::size_t part = 0; part != count; ++part) {
        const ComponentInfo& info = *layout.parts[part].component;
        if (values[part] == nullptr || (!info.boxed && !info.share)) continue;
        values[part] = info.boxed ? make_box(*info.lifetime, values[part], memory)
                                  : key[part] = acquire_share(*this, info, values[part]);
        if (values[part] == nullptr) return out_of_memory();
        staged = part + 1;
    }

    const std::size_t handles = reserved ? 0 : 1;
    const SpawnSite* site = catalog.find_site(layout);
    if (site == nullptr || (!layout.keyed && !site->pool->has_room()) ||
        (!reserved && !index.has_room())) {
        Result<SpawnSite*> prepared = prepare_spawn(layout, 1, handles);
        if (!prepared) return std::move(prepared).error();
        site = *prepared;
    }
    Pool* pool = site->pool;
    if (layout.keyed) {
        Result<void> ready =
            catch_bad_alloc([&] { pool = &pools.with(*pool->archetype, {key, count}); });
        if (ready) ready = chunks.reserve(*pool, 1);
        if (ready) ready = index.reserve(handles);
        if (!ready) {
            reclaim(*pool);
            return std::move(ready).error();
        }
    }

    Chunk& chunk = *pool->tail;
    const std::uint32_t row = chunk.size;
    for (std::size_t part = 0; part != count; ++part) {
        const auto [info, optional] = layout.parts[part];
        if (values[part] == nullptr || info->share || (info->size == 0 && !optional)) continue;
        const ChunkColumn& column = chunk.columns()[site->columns[part]];
        fill_cell(*info, column.cell(row), values[part]);
        if (optional) column.ref().word(row) |= ColumnRef::bit(row);
    }
    chunk.size = row + 1;
    const Location location{chunk.id, row};
    if (reserved) {
        index.relocate(reserved, location);
        --reserved_;
    }
    const Entity entity = reserved ? reserved : index.acquire(location);
    chunk.entities[row] = entity;
    if (pool->archetype->watched) announce_spawn(entity);
    return entity;
}

} // namespace ontic::detail

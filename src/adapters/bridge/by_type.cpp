#include <ontic/adapters/bridge/staging.hpp>

#include <cstring>

// Reading and writing a component by its description. Its cells are those that typed code makes.

namespace ontic::detail {

namespace {

/// A box may outlive the world and the schema, so its BoxType can't borrow a name from either.
abi::BoxCell box_by_type(const ComponentType& type, void* from, const ForeignColumn& column) {
    constexpr abi::Slice<char> name = abi::slice_of("a component of a DynamicSchema");
    static constexpr abi::BoxType copied = {name, &drop_box, &share_box, &copy_box};
    static constexpr abi::BoxType moved = {name, &drop_box, &share_box, nullptr};
    const bool copies = type.type().copy != nullptr && type.type().move != nullptr;
    return {make_box(copies ? type.type() : type.lifetime(), from, *column.backend),
            copies ? &copied : &moved};
}

} // namespace

void* Connection::find_value(Entity entity, const ComponentType& type) {
    const ForeignColumn& in_world = column(foreign(type));
    std::byte* const cell = find(entity, in_world, false);
    return cell != nullptr && in_world.stored.boxed ? box_at(cell).value : cell;
}

bool Connection::replace_value(Entity entity, const ComponentType& type, void* from) {
    const ForeignColumn& in_world = column(foreign(type));
    std::byte* const cell = find(entity, in_world, true);
    if (cell == nullptr || type.is_tag()) return cell != nullptr;
    const Lifetime& lifetime = type.lifetime();
    void* const value = in_world.stored.boxed ? box_at(cell).value : cell;
    if (lifetime.plain) {
        std::memmove(value, from, lifetime.size());
    } else if (type.overwritable) {
        lifetime.assign(value, from);
    } else {
        drop_box(std::exchange(box_at(cell), box_by_type(type, from, in_world)).value);
    }
    return true;
}

Result<void> Connection::insert_value(Entity entity, const ComponentType& type, void* from) {
    StagedColumns::Column one = {&foreign(type), false};
    StagedColumns staged{*this, {&one, 1}};
    if (Result<void> ready = staged.reserve(1); !ready) return ready;
    if (one.in_world->stored.boxed) {
        ::new (static_cast<void*>(one.cells)) abi::BoxCell(box_by_type(type, from, *one.in_world));
        one.boxes = 1;
    } else if (!type.is_tag()) {
        std::memcpy(one.cells, from, type.lifetime().size());
    }
    return staged.insert(entity);
}

} // namespace ontic::detail

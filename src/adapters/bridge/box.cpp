#include "box.hpp"

#include "core/headed_block.hpp"

#include <ontic/adapters/bridge/cell.hpp>
#include <ontic/core/detail/guard.hpp>

#include <new>
#include <string>
#include <utility>

namespace ontic::detail {

namespace {

thread_local Graveyard* innermost = nullptr;

/// Rust knows a box by the address of its value. This lies just below that.
struct BoxHead {
    const Lifetime* lifetime;
    std::shared_ptr<const Type> built;
    std::shared_ptr<void> backend;
    Graveyard::Grave grave = {};
    std::size_t owners = 1;
};

BoxHead& head_of(const void* value) noexcept {
    // Sound: `make_box` has put one there, and it is no part of the value.
    return *std::launder(static_cast<BoxHead*>(const_cast<void*>(value)) - 1);
}

/// The box keeps `backend` alive: Rust may drop its bridge before its world, and the value may
/// refer to a resource.
template <class Build>
void* make_box(const Lifetime& lifetime, const std::shared_ptr<void>& backend, Build build) {
    const HeadedBlock<BoxHead> block{lifetime};
    const std::align_val_t alignment{block.alignment};
    auto* bytes = static_cast<std::byte*>(::operator new(block.bytes, alignment));
    Guard unused{[&] { ::operator delete(bytes, alignment); }};
    build(bytes + block.offset);
    unused.dismiss();
    ::new (bytes + block.offset - sizeof(BoxHead))
        BoxHead{&lifetime, keep_alive(lifetime), backend};
    return bytes + block.offset;
}

void free_box(void* value) noexcept {
    BoxHead& head = head_of(value);
    const HeadedBlock<BoxHead> block{*head.lifetime};
    if (head.lifetime->destroy != nullptr) head.lifetime->destroy(value);
    head.~BoxHead();
    ::operator delete(static_cast<std::byte*>(value) - block.offset,
                      std::align_val_t{block.alignment});
}

} // namespace

CellWriter CellWriter::of(const ComponentType& type) noexcept {
    // A box may outlive the world and the schema, so it can't borrow a name from either.
    constexpr abi::Slice<char> name = abi::slice_of("a component of a DynamicSchema");
    static constexpr abi::BoxType copied = {name, &drop_box, &share_box, &copy_box};
    static constexpr abi::BoxType moved = {name, &drop_box, &share_box, nullptr};
    const bool copies = type.type().copy != nullptr && type.type().move != nullptr;
    const Lifetime& lifetime = copies ? type.type() : type.lifetime();
    return {&lifetime, copies ? &copied : &moved, type.overwritable && lifetime.assign != nullptr};
}

void CellWriter::build_box(const ForeignColumn& column, std::byte* cell, void* from) const {
    void* const value =
        make_box(*lifetime, *column.backend, [&](void* place) { lifetime->move(place, from); });
    ::new (static_cast<void*>(cell)) abi::BoxCell{value, box};
}

void CellWriter::rebuild(const ForeignColumn& column, std::byte* cell, void* from) const {
    if (!column.stored.boxed) return build(column, cell, from);
    const abi::BoxCell old = box_at(cell);
    build_box(column, cell, from);
    old.type->destroy(old.value);
}

void drop_box(void* value) noexcept {
    BoxHead& head = head_of(value);
    if (--head.owners != 0) return;
    head.grave = {value, nullptr};
    Graveyard::bury(head.grave);
}

void share_box(void* value) noexcept { ++head_of(value).owners; }

void* copy_box(const void* value) noexcept {
    const BoxHead& head = head_of(value);
    void* made = nullptr;
    static_cast<void>(catch_all([&] {
        made = make_box(*head.lifetime, head.backend,
                        [&](void* place) { head.lifetime->copy(place, value); });
    }));
    return made;
}

Graveyard::Graveyard() noexcept : outer_(std::exchange(innermost, this)) {}

Graveyard::~Graveyard() {
    innermost = outer_;
    while (first_ != nullptr) {
        Grave& grave = *std::exchange(first_, first_->next);
        grave.next = nullptr;
        bury(grave);
    }
}

void Graveyard::bury(Grave& grave) noexcept {
    if (innermost == nullptr) return free_box(grave.box);
    *std::exchange(innermost->last_, &grave.next) = &grave;
}

/// Rust reads a boxed component's strings through this.
extern "C" abi::Slice<char> ontic_bridge_text(const std::string* text) noexcept {
    return abi::slice_of(*text);
}

} // namespace ontic::detail

#include "core/headed_block.hpp"

#include <ontic/adapters/bridge/box.hpp>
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
    // Sound: `build_box` has put one there, and it is no part of the value.
    return *std::launder(static_cast<BoxHead*>(const_cast<void*>(value)) - 1);
}

template <class Build>
void* build_box(const Lifetime& lifetime, const std::shared_ptr<void>& backend, Build build) {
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

void* make_box(const Lifetime& lifetime, void* from, const std::shared_ptr<void>& backend) {
    return build_box(lifetime, backend, [&](void* place) { lifetime.move(place, from); });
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
        made = build_box(*head.lifetime, head.backend,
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

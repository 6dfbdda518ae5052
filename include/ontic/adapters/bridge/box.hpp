#pragma once

#include <ontic/adapters/bridge/abi.hpp>

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

// Rust moves a component with memcpy, so one that isn't trivially copyable lives on the heap and
// its cell owns it.

namespace ontic::detail {

/// While one lives, boxes that are dropped on this thread wait for its end. So a destructor that
/// uses the backend runs after the call into Rust that dropped its box, and finds the world whole.
class Graveyard {
public:
    struct Grave {
        void* box;
        void (*free)(void* box) noexcept;
        Grave* next;
    };

    Graveyard() noexcept;
    Graveyard(const Graveyard&) = delete;
    Graveyard& operator=(const Graveyard&) = delete;
    ~Graveyard();

    static void bury(Grave& grave) noexcept;

private:
    Graveyard* outer_;
    Grave* first_ = nullptr;
    Grave** last_ = &first_;
};

template <class C>
struct ForeignBox {
    static abi::BoxCell make(C& value, const std::shared_ptr<void>& backend) {
        std::unique_ptr<ForeignBox> box{
            new ForeignBox}; // NOLINT(modernize-make-unique): that would zero it
        ::new (static_cast<void*>(box->bytes)) C(std::move(value));
        box->backend = backend;
        return {box.release(), &drop};
    }

    // The casts are sound because a box starts with its value.
    static void drop(void* held) noexcept {
        ForeignBox& box = *static_cast<ForeignBox*>(held);
        box.grave = {held, &free, nullptr};
        Graveyard::bury(box.grave);
    }
    static void free(void* held) noexcept {
        std::launder(static_cast<C*>(held))->~C();
        delete static_cast<ForeignBox*>(held);
    }

    alignas(C) std::byte bytes[sizeof(C)];
    Graveyard::Grave grave;
    /// Rust may drop its bridge before its world, and the value may refer to a resource.
    std::shared_ptr<void> backend;
};

/// Precondition: the cell is one of a boxed component.
inline abi::BoxCell& box_at(std::byte* cell) noexcept {
    return *reinterpret_cast<abi::BoxCell*>(cell);
}

} // namespace ontic::detail

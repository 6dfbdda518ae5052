#pragma once

#include <ontic/adapters/bridge/abi.hpp>
#include <ontic/kind/component.hpp>

#include <cstddef>
#include <memory>

// Rust moves a component with memcpy, so one that isn't trivially copyable lives on the heap and
// its cell owns it.

namespace ontic::detail {

/// While one lives, boxes that are dropped on this thread wait for its end. So a destructor that
/// uses the backend runs after the call into Rust that dropped its box, and finds the world whole.
class Graveyard {
public:
    struct Grave {
        void* box;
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

// The functions of every abi::BoxType. A type that Rust may not clone lacks the last.
void drop_box(void* value) noexcept;
void share_box(void* value) noexcept;
void* copy_box(const void* value) noexcept;

/// Moves a value into a new box, which keeps `backend` alive: Rust may drop its bridge before its
/// world, and the value may refer to a resource.
[[nodiscard]] void* make_box(const Lifetime& lifetime, void* from,
                             const std::shared_ptr<void>& backend);

/// With `Copies`, Rust can copy the value.
template <class C, bool Copies>
abi::BoxCell box_of(C& value, const std::shared_ptr<void>& backend) {
    static constexpr abi::BoxType type = {abi::slice_of(component_label<C>), &drop_box, &share_box,
                                          Copies ? &copy_box : nullptr};
    return {make_box(lifetime_of<C, Wanted{.copy = Copies, .move = true}>, std::addressof(value),
                     backend),
            &type};
}

/// Precondition: the cell is one of a boxed component.
inline abi::BoxCell& box_at(std::byte* cell) noexcept {
    return *reinterpret_cast<abi::BoxCell*>(cell);
}

} // namespace ontic::detail

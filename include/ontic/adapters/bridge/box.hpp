#pragma once

#include <ontic/adapters/bridge/abi.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/component.hpp>

#include <cstddef>
#include <memory>
#include <new>
#include <string_view>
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

/// With `Copies`, Rust can copy the value.
template <class C, bool Copies>
class ForeignBox {
public:
    static abi::BoxCell make(C& value, const std::shared_ptr<void>& backend) {
        static constexpr std::string_view name = component_label<C>;
        static constexpr abi::BoxType type = {abi::slice_of(name), &drop, &share, copier()};
        return {build(std::move(value), backend), &type};
    }

private:
    template <class From>
    static ForeignBox* build(From&& value, const std::shared_ptr<void>& backend) {
        std::unique_ptr<ForeignBox> box{
            new ForeignBox}; // NOLINT(modernize-make-unique): that would zero it
        ::new (static_cast<void*>(box->bytes_)) C(std::forward<From>(value));
        box->backend_ = backend;
        return box.release();
    }

    // The casts are sound because a box starts with its value.
    static void drop(void* held) noexcept {
        ForeignBox& box = *static_cast<ForeignBox*>(held);
        if (--box.owners_ != 0) return;
        box.grave_ = {held, &free, nullptr};
        Graveyard::bury(box.grave_);
    }
    static void free(void* held) noexcept {
        std::launder(static_cast<C*>(held))->~C();
        delete static_cast<ForeignBox*>(held);
    }
    static void share(void* held) noexcept { ++static_cast<ForeignBox*>(held)->owners_; }

    static constexpr decltype(abi::BoxType::copy) copier() noexcept {
        if constexpr (Copies) {
            return [](const void* held) noexcept {
                void* made = nullptr;
                static_cast<void>(catch_all([&] {
                    made = build(*std::launder(static_cast<const C*>(held)),
                                 static_cast<const ForeignBox*>(held)->backend_);
                }));
                return made;
            };
        } else {
            return nullptr;
        }
    }

    alignas(C) std::byte bytes_[sizeof(C)];
    Graveyard::Grave grave_;
    /// Rust may drop its bridge before its world, and the value may refer to a resource.
    std::shared_ptr<void> backend_;
    std::size_t owners_ = 1;
};

/// Precondition: the cell is one of a boxed component.
inline abi::BoxCell& box_at(std::byte* cell) noexcept {
    return *reinterpret_cast<abi::BoxCell*>(cell);
}

} // namespace ontic::detail

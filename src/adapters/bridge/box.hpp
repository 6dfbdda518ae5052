#pragma once

#include <ontic/adapters/bridge/abi.hpp>

#include <cstddef>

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

/// Precondition: the cell is one of a boxed component.
inline abi::BoxCell& box_at(std::byte* cell) noexcept {
    return *reinterpret_cast<abi::BoxCell*>(cell);
}

} // namespace ontic::detail

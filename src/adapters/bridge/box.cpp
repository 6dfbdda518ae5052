#include <ontic/adapters/bridge/box.hpp>

#include <string>

namespace ontic::detail {

namespace {

thread_local Graveyard* innermost = nullptr;

} // namespace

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
    if (innermost == nullptr) return grave.free(grave.box);
    *std::exchange(innermost->last_, &grave.next) = &grave;
}

/// Rust reads a boxed component's strings through this.
extern "C" abi::Slice<char> ontic_bridge_text(const std::string* text) noexcept {
    return abi::slice_of(*text);
}

} // namespace ontic::detail

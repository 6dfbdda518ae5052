#pragma once

#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string_view>

// The frame of a program whose instructions instructions.sh counts. Include it once a program.
//
// With no arguments the program lists its pieces of work. Given one and "ontic" or "hand", it does
// that inside `measured`, and prints a hash of the outcome.

// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" [[gnu::noinline]] void measured(void (*work)(void*), void* state) {
    work(state);
    asm volatile("" ::: "memory"); // no tail call, so that callgrind sees this function end
}

namespace bench {

template <class State>
struct Counted {
    const char* name;
    void (*by_ontic)(State&);
    void (*by_hand)(State&);
};

/// `State` is made from the work's name, and has `hash(by_ontic)`.
template <class State>
int run_counted(std::span<const Counted<State>> works, int count, char** arguments) {
    for (const Counted<State>& work : works) {
        if (count == 1) std::printf("%s\n", work.name);
        if (count != 3 || std::string_view{work.name} != arguments[1]) continue;
        const bool by_ontic = std::string_view{arguments[2]} == "ontic";
        struct Call {
            State state;
            void (*function)(State&);
        } call{State{work.name}, by_ontic ? work.by_ontic : work.by_hand};
        auto* volatile enter = &measured; // or the compiler may call a copy with another name
        enter(
            [](void* held) { static_cast<Call*>(held)->function(static_cast<Call*>(held)->state); },
            &call);
        std::printf("%016" PRIx64 "\n", call.state.hash(by_ontic));
        return 0;
    }
    return count == 1 ? 0 : 2;
}

} // namespace bench

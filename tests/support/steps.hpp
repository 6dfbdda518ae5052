#pragma once

#include <rapidcheck.h>

#include <cstdint>
#include <tuple>
#include <vector>

namespace test {

/// Three random bytes, for a model to read as an operation and its operands.
using Step = std::tuple<std::uint8_t, std::uint8_t, std::uint8_t>;

/// Call it inside `rc::check`.
inline std::vector<Step> random_steps() {
    const auto byte = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint8_t>());
    return *rc::gen::scale(8,
                           rc::gen::container<std::vector<Step>>(rc::gen::tuple(byte, byte, byte)));
}

} // namespace test

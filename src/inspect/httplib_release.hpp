#pragma once

#include <httplib.h>

#include <array>
#include <cstddef>
#include <string_view>

// The release of cpp-httplib that this is compiled with, and how its interface has changed since
// the oldest that Ontic supports. cmake/inspect_config.cmake states the same minimum.

namespace ontic::detail::inspection {

using Release = std::array<int, 3>;

/// The library gives it only as text.
inline constexpr Release httplib_release = [] {
    Release release = {};
    std::size_t part = 0;
    for (const char next : std::string_view{CPPHTTPLIB_VERSION})
        next == '.' ? void(++part) : void(release[part] = 10 * release[part] + (next - '0'));
    return release;
}();

static_assert(httplib_release >= Release{0, 11, 4},
              "ontic: ontic::inspect needs cpp-httplib 0.11.4 or later");

/// Whether `Server::process_request` takes the addresses of a connection's two ends.
inline constexpr bool httplib_takes_addresses = httplib_release >= Release{0, 18, 0};

/// A `httplib::Stream` that is always ready, since its `read` and `write` do the waiting.
template <class Base, int Since = httplib_release >= Release{0, 20, 0}   ? 20
                                  : httplib_release >= Release{0, 19, 0} ? 19
                                                                         : 11>
struct ReadyStream : Base {
    [[nodiscard]] bool is_readable() const override { return true; }
    [[nodiscard]] bool is_writable() const override { return true; }
};

template <class Base>
struct ReadyStream<Base, 19> : ReadyStream<Base, 11> {
    [[nodiscard]] time_t duration() const override { return 0; }
};

template <class Base>
struct ReadyStream<Base, 20> : Base {
    [[nodiscard]] bool is_readable() const override { return true; }
    [[nodiscard]] bool wait_readable() const override { return true; }
    [[nodiscard]] bool wait_writable() const override { return true; }
    [[nodiscard]] time_t duration() const override { return 0; }
};

} // namespace ontic::detail::inspection

#pragma once

#include "reply.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Who is let in. All of it is decided from a request's head, before any body is read.
//
// The token keeps out other programs and users. Host keeps out a site that points its own name at
// this machine, and Origin one that sends requests from its own pages.

namespace ontic::detail::inspection {

inline constexpr std::size_t largest_head = std::size_t{16} * 1024;
inline constexpr std::size_t largest_body = std::size_t{64} * 1024;

struct RequestHead {
    std::string_view method;
    std::string_view path;
    // Every value of each of these headers.
    std::vector<std::string> hosts;
    std::vector<std::string> origins;
    std::vector<std::string> lengths;
    bool encoded; ///< It is chunked or compressed, so its length says nothing of its size.
};

class Admission {
public:
    /// Draws a new token.
    Admission(const std::string& address, std::vector<std::string> hosts);

    [[nodiscard]] std::optional<Reply> refusal(const RequestHead& head) const;

    /// "/token/", which every path starts with.
    [[nodiscard]] const std::string& root() const noexcept { return root_; }

private:
    [[nodiscard]] bool knows(std::string_view host) const;

    std::string root_;
    std::vector<std::string> hosts_;
};

} // namespace ontic::detail::inspection

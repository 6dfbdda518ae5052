#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>

namespace ontic::detail::inspection {

/// Owns an accepted socket, for one request and its reply. However the client behaves, it takes a
/// bounded time and number of bytes, and no call waits for long once `stopping` is set.
class ClientConnection {
public:
    ClientConnection(int socket, std::size_t most_bytes,
                     const std::atomic<bool>& stopping) noexcept;
    ClientConnection(const ClientConnection&) = delete;
    ClientConnection& operator=(const ClientConnection&) = delete;
    ~ClientConnection();

    // Each gives the number of bytes, or -1. Only `read` may do fewer than it was asked.
    std::ptrdiff_t read(char* to, std::size_t size) noexcept;
    std::ptrdiff_t write(const char* from, std::size_t size) noexcept;

    /// Closing with bytes unread would reset the connection, and the client could miss the reply.
    void linger() noexcept;

    [[nodiscard]] int socket() const noexcept { return socket_; }

private:
    [[nodiscard]] bool wait_for(short events) const noexcept;
    bool fill() noexcept;

    int socket_;
    std::size_t allowance_;
    const std::atomic<bool>& stopping_;
    std::chrono::steady_clock::time_point deadline_;
    bool replying_ = false;
    char buffer_[4096] = {};
    std::size_t next_ = 0;
    std::size_t end_ = 0;
};

} // namespace ontic::detail::inspection

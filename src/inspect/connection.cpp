#include "connection.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace ontic::detail::inspection {

namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds time_to_ask{5};
constexpr std::chrono::seconds time_to_listen{30};
constexpr std::chrono::seconds time_to_leave{1};
constexpr int milliseconds_a_wait = 20;

#ifdef MSG_NOSIGNAL
constexpr int no_signal = MSG_NOSIGNAL;
#else
constexpr int no_signal = 0; // the socket has SO_NOSIGPIPE instead
#endif

bool may_retry() noexcept { return errno == EAGAIN || errno == EINTR; }

} // namespace

ClientConnection::ClientConnection(int socket, std::size_t most_bytes,
                                   const std::atomic<bool>& stopping) noexcept
    : socket_(socket), allowance_(most_bytes), stopping_(stopping),
      deadline_(Clock::now() + time_to_ask) {
    ::fcntl(socket, F_SETFL, ::fcntl(socket, F_GETFL) | O_NONBLOCK);
    ::fcntl(socket, F_SETFD, FD_CLOEXEC);
#ifndef MSG_NOSIGNAL
    const int yes = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_NOSIGPIPE, &yes, sizeof yes);
#endif
}

ClientConnection::~ClientConnection() { ::close(socket_); }

bool ClientConnection::wait_for(short events) const noexcept {
    while (!stopping_ && Clock::now() < deadline_) {
        pollfd watched = {socket_, events, 0};
        const int ready = ::poll(&watched, 1, milliseconds_a_wait);
        if (ready > 0 || (ready < 0 && !may_retry())) return ready > 0;
    }
    return false;
}

bool ClientConnection::fill() noexcept {
    while (wait_for(POLLIN)) {
        const ssize_t count = ::recv(socket_, buffer_, sizeof buffer_, 0);
        if (count < 0 && may_retry()) continue;
        next_ = 0;
        end_ = count > 0 ? static_cast<std::size_t>(count) : 0;
        return count > 0;
    }
    return false;
}

std::ptrdiff_t ClientConnection::read(char* to, std::size_t size) noexcept {
    if (allowance_ == 0 || (next_ == end_ && !fill())) return -1;
    const std::size_t count = std::min({size, end_ - next_, allowance_});
    std::copy_n(buffer_ + next_, count, to);
    next_ += count;
    allowance_ -= count;
    return static_cast<std::ptrdiff_t>(count);
}

std::ptrdiff_t ClientConnection::write(const char* from, std::size_t size) noexcept {
    if (!std::exchange(replying_, true)) deadline_ = Clock::now() + time_to_listen;
    for (std::size_t sent = 0; sent != size;) {
        const ssize_t count = ::send(socket_, from + sent, size - sent, no_signal);
        if (count >= 0) {
            sent += static_cast<std::size_t>(count);
        } else if (!may_retry() || !wait_for(POLLOUT)) {
            return -1;
        }
    }
    return static_cast<std::ptrdiff_t>(size);
}

void ClientConnection::linger() noexcept {
    ::shutdown(socket_, SHUT_WR);
    deadline_ = Clock::now() + time_to_leave;
    while (replying_ && fill()) {
    }
}

} // namespace ontic::detail::inspection

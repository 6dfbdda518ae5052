#include "inspect/connection.hpp"

#include <gtest/gtest.h>

#include <sys/socket.h>
#include <unistd.h>

#include <future>
#include <string>

namespace {

using ontic::detail::inspection::ClientConnection;

class Connections : public testing::Test {
protected:
    void SetUp() override { ASSERT_EQ(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0); }
    void TearDown() override { ::close(ends[1]); }

    int ends[2] = {-1, -1};
    std::atomic<bool> stopping = false;
};

TEST_F(Connections, WaitForNothingOnceTheServerStops) {
    ClientConnection connection{ends[0], 100, stopping};
    ASSERT_EQ(::write(ends[1], "x", 1), 1);
    stopping = true;
    char byte = 0;
    EXPECT_EQ(connection.read(&byte, 1), -1);
}

TEST_F(Connections, SendMoreThanFitsTheBuffers) {
    const std::string reply(std::size_t{2} << 20, 'x');
    auto received = std::async(std::launch::async, [&] {
        std::ptrdiff_t total = 0;
        char part[4096];
        for (ssize_t count = 0; (count = ::read(ends[1], part, sizeof part)) > 0;) total += count;
        return total;
    });
    EXPECT_EQ(ClientConnection(ends[0], 0, stopping).write(reply.data(), reply.size()),
              std::ssize(reply));
    EXPECT_EQ(received.get(), std::ssize(reply));
}

TEST_F(Connections, RaiseNoSignalWhenTheClientHasLeft) {
    ClientConnection connection{ends[0], 0, stopping};
    ::shutdown(ends[1], SHUT_RDWR);
    EXPECT_EQ(connection.write("x", 1), -1);
}

} // namespace

#pragma once

#include "reply.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace ontic::detail::inspection {

/// Carries requests from the server's threads to the game's, and replies back. Its lock is never
/// held while anything is sent, received or worked out, so the game waits for no client.
class Mailbox {
public:
    struct Letter {
        std::string_view verb;
        const std::string* body;
        std::optional<Reply> reply = {};
    };

    /// Waits for the reply. A request that the game doesn't take in time is withdrawn, so that an
    /// edit is never applied after its sender was told that it failed.
    Reply ask(std::string_view verb, const std::string& body);

    /// The oldest request, or null. It must be answered.
    [[nodiscard]] Letter* take() noexcept;
    void answer(Letter& letter, Reply reply) noexcept;

    /// Refuses all requests, now and from now on.
    void close() noexcept;

private:
    std::mutex mutex_;
    std::condition_variable answered_;
    std::deque<Letter*> waiting_;
    bool closed_ = false;
};

} // namespace ontic::detail::inspection

#include "mailbox.hpp"

#include <chrono>

namespace ontic::detail::inspection {

namespace {
constexpr std::chrono::seconds patience{5};
} // namespace

Reply Mailbox::ask(std::string_view verb, const std::string& body) {
    Letter letter = {verb, &body};
    std::unique_lock lock{mutex_};
    waiting_.push_back(&letter);
    answered_.wait_for(lock, patience, [&] { return letter.reply || closed_; });
    if (std::erase(waiting_, &letter) != 0) {
        const bool closed = closed_;
        lock.unlock();
        return Reply::refusal(503, closed ? "the inspector has stopped"
                                          : "the game isn't calling update, so nothing was done");
    }
    answered_.wait(lock, [&] { return letter.reply.has_value(); });
    return *std::move(letter.reply);
}

Mailbox::Letter* Mailbox::take() noexcept {
    const std::scoped_lock lock{mutex_};
    if (waiting_.empty()) return nullptr;
    Letter* letter = waiting_.front();
    waiting_.pop_front();
    return letter;
}

void Mailbox::answer(Letter& letter, Reply reply) noexcept {
    {
        const std::scoped_lock lock{mutex_};
        letter.reply = std::move(reply);
    }
    answered_.notify_all();
}

void Mailbox::close() noexcept {
    {
        const std::scoped_lock lock{mutex_};
        closed_ = true;
    }
    answered_.notify_all();
}

} // namespace ontic::detail::inspection

#include "http.hpp"

#include "admission.hpp"
#include "connection.hpp"
#include "httplib_release.hpp"
#include "io/document/wording.hpp"
#include "page.hpp"

#include <ontic/core/detail/guard.hpp>

#include <httplib.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <list>
#include <thread>

// cpp-httplib listens, parses and formats. Its own handling of a connection bounds neither a
// request's head nor the time that a slow client may take, so each goes through a ClientConnection.

namespace ontic::detail::inspection {

namespace {

/// Each has a thread. Any more are closed at once, so that they can't use up the game's files.
constexpr std::size_t most_connections = 32;

class Stream final : public ReadyStream<httplib::Stream> {
public:
    explicit Stream(ClientConnection& connection) noexcept : connection_(connection) {}

    /// Reads the head before the library sees any of it, and gives whether there is one. A Range
    /// is left out: the library would match it with std::regex, whose stack grows with the text.
    bool read_head() {
        std::string line;
        for (std::size_t size = 0; size != largest_head; ++size) {
            char next = 0;
            if (connection_.read(&next, 1) != 1) return false;
            line += next;
            if (next != '\n') continue;
            if (!std::ranges::equal(line.substr(0, range.size()), range, {}, io::lower))
                head_ += line;
            if (std::exchange(line, {}) == "\r\n") return true;
        }
        const Reply reply = Reply::refusal(
            431, io::joined({"a head may have up to ", std::to_string(largest_head), " bytes"}));
        const std::string text =
            io::joined({"HTTP/1.1 431 Request Header Fields Too Large\r\nConnection: close\r\n"
                        "Content-Type: application/json\r\n\r\n",
                        reply.body});
        connection_.write(text.data(), text.size());
        return false;
    }

    ssize_t read(char* to, std::size_t size) override {
        if (passed_ == head_.size()) return connection_.read(to, size);
        const std::size_t count = head_.copy(to, size, passed_);
        passed_ += count;
        return static_cast<ssize_t>(count);
    }
    ssize_t write(const char* from, std::size_t size) override {
        return connection_.write(from, size);
    }
    [[nodiscard]] socket_t socket() const override { return connection_.socket(); }
    void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}

private:
    static constexpr std::string_view range = "range:";

    ClientConnection& connection_;
    std::string head_;
    std::size_t passed_ = 0;
};

RequestHead head_of(const httplib::Request& request) {
    const auto values = [&](const char* name) {
        std::vector<std::string> all;
        for (auto [next, end] = request.headers.equal_range(name); next != end; ++next)
            all.push_back(next->second);
        return all;
    };
    return {request.method,
            request.path,
            values("Host"),
            values("Origin"),
            values("Content-Length"),
            request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")};
}

/// Turns off the library's forms and compression, neither of which the page needs.
void simplify(httplib::Request& request) {
    for (const char* name : {"Accept-Encoding", "Content-Type"}) request.headers.erase(name);
}

void send(Reply reply, httplib::Response& response) {
    response.status = reply.status;
    response.body = reply.make_body ? reply.make_body() : std::move(reply.body);
    response.set_header("Content-Type", std::string{reply.type});
}

class Server final : public HttpServer, httplib::Server {
public:
    Server(const InspectOptions& options, Api api)
        : admission_(options.address, options.hosts), api_(std::move(api)) {
        new_task_queue = [] { return new httplib::ThreadPool(1); }; // it only starts threads
        set_tcp_nodelay(true);
        // The default would let a second game listen on the same port.
        set_socket_options([](socket_t socket) {
            const int yes = 1;
            ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        set_default_headers(
            {{"Content-Security-Policy",
              "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
              "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
             {"Cache-Control", "no-store"},
             {"Referrer-Policy", "same-origin"},
             {"X-Content-Type-Options", "nosniff"}});
        route();
    }

    ~Server() override {
        stopping_ = true;
        stop();
        if (listener_.joinable()) listener_.join();
        for (Client& client : clients_) client.thread.join();
    }

    Result<void> listen_at(const std::string& address, int port) {
        const int bound = port == 0                     ? bind_to_any_port(address)
                          : bind_to_port(address, port) ? port
                                                        : -1;
        if (bound < 0) {
            return Error::join(ErrorCode::io,
                               {"inspect: can't listen on ", io::in_quotes(address), ", port ",
                                std::to_string(port), "; it is in use, or not this machine's"});
        }
        const bool any = address == "0.0.0.0" || address == "::";
        const bool six = !any && address.find(':') != std::string::npos;
        url = io::joined({"http://", six ? "[" : "", any ? "localhost" : std::string_view{address},
                          six ? "]:" : ":", std::to_string(bound), admission_.root()});
        listener_ = std::thread{[this] {
            static_cast<void>(catch_all([&] { listen_after_bind(); }));
            listened_ = true;
        }};
        // Until it runs, `stop` would do nothing.
        while (!is_running() && !listened_) std::this_thread::yield();
        return {};
    }

private:
    struct Client {
        std::thread thread;
        std::atomic<bool> done{false};
    };

    void route() {
        set_pre_routing_handler(
            [this](const httplib::Request& request, httplib::Response& response) {
                std::optional<Reply> reply = admission_.refusal(head_of(request));
                if (!reply && request.method == "POST") return HandlerResponse::Unhandled;
                send(reply ? *std::move(reply)
                           : page_file(request.path.substr(admission_.root().size())),
                     response);
                return HandlerResponse::Handled;
            });
        Post(admission_.root() + "api/([a-z]+)",
             [this](const httplib::Request& request, httplib::Response& response) {
                 send(api_(request.matches[1].str(), request.body), response);
             });
    }

    /// A template, so that only this release's call is compiled.
    template <class S>
    void answer(S& stream) {
        if (!stream.read_head()) return;
        bool closed = false;
        if constexpr (httplib_takes_addresses) {
            process_request(stream, "", 0, "", 0, true, closed, simplify);
        } else {
            process_request(stream, true, closed, simplify);
        }
    }

    bool process_and_close_socket(socket_t socket) override {
        clients_.remove_if(
            [](Client& client) { return client.done && (client.thread.join(), true); });
        const Result<void> started = catch_all([&] {
            auto connection =
                std::make_unique<ClientConnection>(socket, largest_head + largest_body, stopping_);
            if (clients_.size() == most_connections) return;
            std::list<Client> added{1};
            added.front().thread =
                std::thread{[this, done = &added.front().done, held = std::move(connection)] {
                    Stream stream{*held};
                    static_cast<void>(catch_all([&] { answer(stream); }));
                    held->linger();
                    *done = true;
                }};
            clients_.splice(clients_.end(), added);
        });
        return started.has_value();
    }

    Admission admission_;
    Api api_;
    std::atomic<bool> stopping_{false};
    std::atomic<bool> listened_{false};
    std::thread listener_;
    std::list<Client> clients_; ///< Used by the one thread of the library's pool.
};

} // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::start(const InspectOptions& options, Api api) {
    // To the library, an empty address means all of them.
    if (options.address.empty())
        return Error{ErrorCode::invalid_argument, "inspect: the address is empty"};
    // The library's constructor has the whole process ignore SIGPIPE. A ClientConnection raises
    // none.
    struct sigaction games = {};
    ::sigaction(SIGPIPE, nullptr, &games);
    const Guard restore{[&] { ::sigaction(SIGPIPE, &games, nullptr); }};
    auto server = std::make_unique<Server>(options, std::move(api));
    if (const Result<void> listens = server->listen_at(options.address, options.port); !listens)
        return listens.error();
    return std::unique_ptr<HttpServer>{std::move(server)};
}

} // namespace ontic::detail::inspection

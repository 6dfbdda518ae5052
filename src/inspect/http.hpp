#pragma once

#include "reply.hpp"

#include <ontic/inspect/inspector.hpp>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace ontic::detail::inspection {

/// Serves the page's files, and passes on the requests that are admitted. Destroying it waits for
/// calls of `Api` to end, and for no client.
class HttpServer {
public:
    /// Answers a POST to "api/<verb>". It is called on several threads at once.
    using Api = std::function<Reply(std::string_view verb, const std::string& body)>;

    static Result<std::unique_ptr<HttpServer>> start(const InspectOptions& options, Api api);

    HttpServer() = default;
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;
    virtual ~HttpServer() = default;

    std::string url;
};

} // namespace ontic::detail::inspection

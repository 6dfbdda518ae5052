#pragma once

#include "io/json/json_writer.hpp"

#include <functional>
#include <string>
#include <string_view>

namespace ontic::detail::inspection {

struct Reply {
    /// `{"error": message}`
    static Reply refusal(int status, std::string_view message) {
        JsonWriter json;
        {
            const auto object = json.object();
            json.member("error", message);
        }
        return {json.take(), status};
    }

    std::string body = {};
    int status = 200;
    std::string_view type = "application/json";
    /// Makes the body on the server's thread, where that would take the game's too long.
    std::function<std::string()> make_body = {};
};

} // namespace ontic::detail::inspection

#pragma once

#include "io/document/wording.hpp"

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace ontic::detail::inspection {

using io::printable;

/// Writes JSON as it goes. All text is made `printable`.
class JsonWriter {
public:
    /// Closes an object or a list when it ends.
    class [[nodiscard]] Nest {
    public:
        Nest(JsonWriter& writer, std::string_view brackets);
        Nest(const Nest&) = delete;
        Nest& operator=(const Nest&) = delete;
        ~Nest();

    private:
        JsonWriter& writer_;
        char closer_;
    };

    Nest object() { return {*this, "{}"}; }
    Nest list() { return {*this, "[]"}; }
    JsonWriter& key(std::string_view name);

    void value(std::string_view text);
    /// To three places, which is a nanosecond in a trace.
    void value(double number);
    template <std::integral T>
    void value(T number) {
        if constexpr (std::same_as<T, bool>) {
            token(number ? "true" : "false");
        } else {
            token(std::to_string(number));
        }
    }
    /// Keeps line ends. Precondition: it is UTF-8.
    void lines(std::string_view text);

    template <class T>
    void member(std::string_view name, const T& held) {
        key(name).value(held);
    }
    template <class Range>
    void list_member(std::string_view name, const Range& values) {
        const Nest all = key(name).list();
        for (const auto& held : values) value(held);
    }

    /// Adds the members that another writer has written.
    void splice(std::string_view members) { token(members); }

    [[nodiscard]] std::string take() noexcept { return std::move(out_); }

private:
    void token(std::string_view text);

    std::string out_;
    std::size_t open_ = 0;
    bool follows_ = false; ///< The next token needs a comma.
};

} // namespace ontic::detail::inspection

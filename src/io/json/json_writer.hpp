#pragma once

#include "io/document/wording.hpp"

#include <concepts>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace ontic::detail {

/// Writes JSON as it goes: saves, the answers of the command and the inspector, and traces.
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

    /// With `spaced`, a space follows each comma and colon.
    explicit JsonWriter(bool spaced = false) noexcept : spaced_(spaced) {}

    Nest object() { return {*this, "{}"}; }
    Nest list() { return {*this, "[]"}; }
    JsonWriter& key(std::string_view name);

    /// It is made `printable`.
    void value(std::string_view text) { lines(printable(text)); }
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

    /// False if it gave up because the text had grown beyond `most` bytes.
    bool one_line(const io::Node& node, std::size_t most = std::string::npos);
    /// On one line where it fits, and otherwise with each of its items on its own.
    void wrapped(const io::Node& node);
    /// Starts the line of the next item, and that of the closing bracket.
    void next_line();
    void last_line();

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

    [[nodiscard]] std::string_view text() const noexcept { return {buffer_.data(), size_}; }
    /// Forgets the start of the text. Precondition: a new line comes next.
    void drop(std::size_t count) noexcept {
        std::memmove(buffer_.data(), buffer_.data() + count, size_ -= count);
    }
    [[nodiscard]] std::string take() noexcept {
        buffer_.resize(std::exchange(size_, 0));
        return std::move(buffer_);
    }

private:
    /// Adds this many bytes, and leaves room for the brackets that are still to close.
    char* extend(std::size_t count) {
        if (const std::size_t room = size_ + count + open_ + 1; room > buffer_.size())
            buffer_.resize(2 * room);
        return buffer_.data() + std::exchange(size_, size_ + count);
    }
    /// A comma, or a colon.
    void punctuate(char mark) {
        char* const to = extend(2);
        size_ -= spaced_ ? 0 : 1;
        to[0] = mark;
        to[1] = ' ';
    }
    /// Adds a comma if one is due, and this many bytes.
    char* token(std::size_t count) {
        if (std::exchange(follows_, true)) punctuate(',');
        return extend(count);
    }
    void token(std::string_view text) { text.copy(token(text.size()), text.size()); }
    void break_line(std::size_t depth);
    void leaf(const io::Node& node);

    std::string buffer_;
    std::size_t size_ = 0; ///< Of the text in the buffer.
    std::size_t line_start_ = 0;
    std::size_t open_ = 0;
    bool spaced_;
    bool follows_ = false; ///< The next token needs a comma.
};

} // namespace ontic::detail

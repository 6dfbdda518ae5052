#include "json_writer.hpp"

#include "io/json/json.hpp"

#include <charconv>
#include <iterator>

namespace ontic::detail::inspection {

JsonWriter::Nest::Nest(JsonWriter& writer, std::string_view brackets)
    : writer_(writer), closer_(brackets[1]) {
    ++writer.open_;
    writer.token(brackets.substr(0, 1));
    writer.follows_ = false;
}

JsonWriter::Nest::~Nest() {
    writer_.out_ += closer_; // it can't throw: `token` has left room
    --writer_.open_;
    writer_.follows_ = true;
}

void JsonWriter::token(std::string_view text) {
    if (const std::size_t room = out_.size() + 1 + text.size() + open_; room > out_.capacity())
        out_.reserve(2 * room);
    if (std::exchange(follows_, true)) out_ += ',';
    out_ += text;
}

JsonWriter& JsonWriter::key(std::string_view name) {
    token(io::joined({"\"", name, "\":"}));
    follows_ = false;
    return *this;
}

void JsonWriter::value(std::string_view text) { lines(printable(text)); }

void JsonWriter::lines(std::string_view text) { token(io::json_line(io::Node::view_of(text))); }

void JsonWriter::value(double number) {
    char digits[320];
    token(
        {digits, std::to_chars(digits, std::end(digits), number, std::chars_format::fixed, 3).ptr});
}

} // namespace ontic::detail::inspection

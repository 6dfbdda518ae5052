#include "json_writer.hpp"

#include "json.hpp"

#include <algorithm>
#include <charconv>

namespace ontic::detail {

namespace {

constexpr std::size_t line_width = 100;

char* put_hex(char byte, char* to) noexcept {
    for (const unsigned shift : {4U, 0U})
        *to++ = "0123456789abcdef"[static_cast<unsigned char>(byte) >> shift & 15U];
    return to;
}

/// What is left of `room` if the items take the least that they can on one line. It spells no
/// number, and stops once nothing is left.
std::ptrdiff_t room_after(std::span<const io::Node> items, std::ptrdiff_t room) noexcept {
    for (auto item = items.begin(); item != items.end() && room >= 0; ++item) {
        room -= item->key != nullptr ? 6 + std::ssize(*item->key) : 2;
        room = item->sort >= io::Node::Sort::list ? room_after(item->items(), room)
                                                  : room - (item->is_real() ? 3 : 1);
    }
    return room;
}

} // namespace

JsonWriter::Nest::Nest(JsonWriter& writer, std::string_view brackets)
    : writer_(writer), closer_(brackets[1]) {
    *writer.token(1) = brackets[0];
    writer.follows_ = false;
    ++writer.open_;
}

JsonWriter::Nest::~Nest() {
    writer_.buffer_[writer_.size_++] = closer_; // `extend` has left room
    --writer_.open_;
    writer_.follows_ = true;
}

JsonWriter& JsonWriter::key(std::string_view name) {
    lines(name);
    punctuate(':');
    follows_ = false;
    return *this;
}

void JsonWriter::lines(std::string_view text) {
    char* to = token(text.size() + 2);
    *to++ = '"';
    for (const char c : text) {
        if (c != '"' && c != '\\' && static_cast<unsigned char>(c) >= ' ') {
            *to++ = c;
            continue;
        }
        const bool named = c >= ' ' || c == '\n' || c == '\t';
        const auto at = to - buffer_.data();
        extend(named ? 1 : 5);
        to = buffer_.data() + at;
        *to++ = '\\';
        if (named) *to++ = c == '\n' ? 'n' : c == '\t' ? 't' : c;
        if (!named) to = put_hex(c, std::copy_n("u00", 3, to));
    }
    *to = '"';
}

void JsonWriter::value(double number) {
    char digits[320];
    token(
        {digits, std::to_chars(digits, std::end(digits), number, std::chars_format::fixed, 3).ptr});
}

void JsonWriter::leaf(const io::Node& node) {
    if (node.sort < io::Node::Sort::text) {
        const std::size_t used = spell(node, token(io::longest_spelling)).size();
        size_ -= io::longest_spelling - used;
        return;
    }
    if (is_utf8(node.text())) return lines(node.text());
    std::string digits(2 * node.text().size(), '0');
    char* to = digits.data();
    for (const char byte : node.text()) to = put_hex(byte, to);
    const Nest bytes = object();
    key(io::bytes_key).lines(digits);
}

bool JsonWriter::one_line(const io::Node& node, std::size_t most) {
    if (node.sort < io::Node::Sort::list) {
        leaf(node);
    } else {
        const Nest all = node.is(io::Node::Sort::object) ? object() : list();
        for (const io::Node& item : node.items()) {
            if (item.key != nullptr) key(*item.key);
            if (!one_line(item, most)) return false;
        }
    }
    return size_ <= most;
}

void JsonWriter::wrapped(const io::Node& node) {
    if (node.items().empty()) return void(one_line(node));
    const std::size_t start = size_;
    const std::size_t most = line_start_ + line_width;
    if (room_after(node.items(), static_cast<std::ptrdiff_t>(most - start)) >= 0 &&
        one_line(node, most))
        return;
    size_ = start;
    follows_ = false; // as it was, since a list or an object follows a key or starts its line
    const Nest all = node.is(io::Node::Sort::object) ? object() : list();
    bool after_leaf = false;
    for (const io::Node& item : node.items()) {
        // A long list of numbers fills its lines.
        const bool is_leaf = item.key == nullptr && item.sort < io::Node::Sort::text;
        if (!is_leaf || !after_leaf || size_ - line_start_ >= line_width - 26) next_line();
        after_leaf = is_leaf;
        if (item.key != nullptr) key(*item.key);
        wrapped(item);
    }
    last_line();
}

void JsonWriter::break_line(std::size_t depth) {
    line_start_ = size_ + 1;
    char* const to = extend(1 + 2 * depth);
    *to = '\n';
    std::memset(to + 1, ' ', 2 * depth);
}

void JsonWriter::next_line() {
    if (std::exchange(follows_, false)) *extend(1) = ',';
    break_line(open_);
}

void JsonWriter::last_line() { break_line(open_ - 1); }

std::string io::json_line(const Node& node) {
    JsonWriter json{true};
    json.one_line(node);
    return json.take();
}

std::string io::json_lines(const Node& node) {
    JsonWriter json{true};
    json.wrapped(node);
    return json.take();
}

Result<void> io::write_json(const Node& root, const EntityWalk& entities, const WriteBlock& write) {
    JsonWriter json{true};
    const NodeVisitor write_entity = [&](const Node& entity) -> Result<void> {
        json.next_line();
        json.wrapped(entity);
        if (json.text().size() < block_bytes) return {};
        const std::size_t whole = json.text().size() / block_bytes * block_bytes;
        return write(json.text().substr(0, whole)).transform([&] { json.drop(whole); });
    };
    {
        const auto parts = json.object();
        for (const Node& part : root.items()) {
            json.next_line();
            json.key(*part.key);
            if (*part.key != "entities") {
                json.wrapped(part);
                continue;
            }
            const auto items = json.list();
            if (Result<void> written = entities(write_entity); !written) return written;
            if (!json.text().ends_with('[')) json.last_line();
        }
        json.last_line();
    }
    return write(json.take() + '\n');
}

} // namespace ontic::detail

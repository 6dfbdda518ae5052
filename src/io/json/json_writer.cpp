#include "io/binary/row_reader.hpp"
#include "io/document/wording.hpp"
#include "json.hpp"

#include <charconv>
#include <limits>

namespace ontic::detail::io {

namespace {

using NodeSort = Node::Sort;

constexpr char hex_digits[] = "0123456789abcdef";

/// Puts a value on one line where it fits, and otherwise each of its items on its own.
class Printer {
public:
    /// False if it gave up because `out` had grown beyond `most`.
    bool one_line(const Node& node, std::size_t most = std::numeric_limits<std::size_t>::max()) {
        if (node.sort < NodeSort::list) return leaf(node), out.size() <= most;
        const bool object = node.is(NodeSort::object);
        out += object ? '{' : '[';
        for (const Node& item : node.items()) {
            if (&item != node.children) out += ", ";
            key(item);
            if (!one_line(item, most)) return false;
        }
        out += object ? '}' : ']';
        return out.size() <= most;
    }

    void print(const Node& node, std::size_t depth) {
        if (node.items().empty()) return void(one_line(node));
        const std::size_t start = out.size();
        if (one_line(node, line_start_ + width)) return;
        out.resize(start);
        out += node.is(NodeSort::object) ? '{' : '[';
        bool after_leaf = false;
        for (const Node& item : node.items()) {
            // A long list of numbers fills its lines.
            const bool is_leaf = node.is(NodeSort::list) && item.sort < NodeSort::text;
            if (is_leaf && after_leaf && out.size() - line_start_ < width - 26) {
                out += ", ";
            } else {
                next_line(depth + 1, &item != node.children);
            }
            after_leaf = is_leaf;
            key(item);
            print(item, depth + 1);
        }
        next_line(depth, false);
        out += node.is(NodeSort::object) ? '}' : ']';
    }

    void next_line(std::size_t depth, bool comma) {
        out += comma ? ",\n" : "\n";
        line_start_ = out.size();
        out.append(2 * depth, ' ');
    }

    void key(const Node& item) {
        if (item.key == nullptr) return;
        text(*item.key);
        out += ": ";
    }

    std::string out;

private:
    static constexpr std::size_t width = 100;

    void hex(char byte) {
        out += hex_digits[static_cast<unsigned char>(byte) >> 4U];
        out += hex_digits[static_cast<unsigned char>(byte) & 15U];
    }

    void text(std::string_view characters) {
        out += '"';
        for (const char c : characters) {
            if (c == '"' || c == '\\' || c == '\n' || c == '\t') {
                out += '\\';
                out += c == '\n' ? 'n' : c == '\t' ? 't' : c;
            } else if (static_cast<unsigned char>(c) < ' ') {
                out += "\\u00";
                hex(c);
            } else {
                out += c;
            }
        }
        out += '"';
    }

    template <class... Argument>
    std::string_view spell(Argument... arguments) noexcept {
        const char* end = std::to_chars(std::begin(digits_), std::end(digits_), arguments...).ptr;
        return {digits_, static_cast<std::size_t>(end - digits_)};
    }

    void real(const Node& node) {
        const std::string_view spelt =
            spell(node.is(NodeSort::single) ? as_printed(node.real) : node.real);
        out += spelt;
        if (spelt.find_first_of(".e") == std::string_view::npos) out += ".0";
    }

    void leaf(const Node& node) {
        if (node.is(NodeSort::null)) {
            out += "null";
        } else if (node.is(NodeSort::boolean)) {
            out += node.bits != 0 ? "true" : "false";
        } else if (node.is_whole()) {
            out += node.is(NodeSort::natural) ? spell(node.bits)
                                              : spell(static_cast<std::int64_t>(node.bits));
        } else if (node.is_real()) {
            real(node);
        } else if (is_utf8(node.text())) {
            text(node.text());
        } else {
            out += joined({"{\"", bytes_key, "\": \""});
            for (const char byte : node.text()) hex(byte);
            out += "\"}";
        }
    }

    std::size_t line_start_ = 0;
    char digits_[40] = {};
};

} // namespace

std::string json_line(const Node& node) {
    Printer printer;
    printer.one_line(node);
    return std::move(printer.out);
}

std::string json_lines(const Node& node) {
    Printer printer;
    printer.print(node, 0);
    return std::move(printer.out);
}

Result<std::string> write_json(const Document& document) {
    Printer printer;
    printer.out += '{';
    for (const Node& part : document.root.items()) {
        printer.next_line(1, &part != document.root.children);
        printer.key(part);
        if (*part.key != "entities" || !part.is(NodeSort::list) || part.size == 0) {
            printer.print(part, 1);
            continue;
        }
        printer.out += '[';
        bool any = false;
        const Result<void> written = for_each_entity(document, [&](const Node& entity) {
            printer.next_line(2, std::exchange(any, true));
            printer.print(entity, 2);
        });
        if (!written) return written.error();
        printer.next_line(1, false);
        printer.out += ']';
    }
    printer.out += "\n}\n";
    return std::move(printer.out);
}

} // namespace ontic::detail::io

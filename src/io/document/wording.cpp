#include "wording.hpp"

#include "io/json/json.hpp"

#include <algorithm>

namespace ontic::detail::io {

std::string described(const Node& node) {
    if (node.is(Node::Sort::text)) return in_quotes(node.text());
    if (node.is(Node::Sort::list)) return "a list";
    if (node.is(Node::Sort::object)) return "an object";
    return json_line(node);
}

void append_key(std::string& path, std::string_view key) {
    const bool plain =
        !key.empty() && key.size() <= longest_name && std::ranges::all_of(key, [](char c) {
            return c == '_' || (c >= '0' && c <= '9') || (lower(c) >= 'a' && lower(c) <= 'z');
        });
    if (!path.empty()) path += '.';
    path += plain ? std::string{key} : in_quotes(key);
}

} // namespace ontic::detail::io

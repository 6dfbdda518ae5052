#include "request.hpp"

#include "io/document/wording.hpp"
#include "io/json/json.hpp"

#include <algorithm>

namespace ontic::detail::inspection {

namespace {

using NodeSort = io::Node::Sort;

struct Key {
    std::string_view name;
    NodeSort sort;
    std::string_view wanted;
};

constexpr Key text_key(std::string_view name) noexcept {
    return {name, NodeSort::text, "a string"};
}
constexpr Key number_key(std::string_view name) noexcept {
    return {name, NodeSort::natural, "a whole number"};
}

constexpr Key keys[] = {number_key("attachment"),
                        number_key("count"),
                        number_key("offset"),
                        number_key("schedule"),
                        text_key("component"),
                        text_key("entity"),
                        text_key("json"),
                        text_key("kind"),
                        text_key("owner"),
                        text_key("parent"),
                        text_key("resource"),
                        text_key("scope"),
                        text_key("search"),
                        text_key("share"),
                        text_key("text"),
                        text_key("was"),
                        {"alone", NodeSort::boolean, "true or false"},
                        {"held", NodeSort::list, "a list"},
                        {"fields", NodeSort::object, "an object"},
                        {"path", NodeSort::list, "a list"},
                        {"paused", NodeSort::boolean, "true or false"}};

} // namespace

Error bad_request(std::initializer_list<std::string_view> parts) noexcept {
    return Error::join(ErrorCode::invalid_argument, parts);
}

Result<void> Request::read(const std::string& body) {
    document.name = "request";
    if (Result<void> parsed = io::read_json(body.empty() ? "{}" : body, document); !parsed)
        return parsed;
    if (!document.root.is(NodeSort::object)) return bad_request({"a request is a JSON object"});
    for (const io::Node& member : document.root.items()) {
        const Key* key = std::ranges::find(keys, *member.key, &Key::name);
        if (key == std::end(keys)) return document.fault(member, "there is no such key");
        if (!member.is(key->sort)) {
            return document.fault(
                member, io::joined({"expected ", key->wanted, ", found ", io::described(member)}));
        }
    }
    return {};
}

std::string_view Request::text(std::string_view key) const noexcept {
    const io::Node* node = find(key);
    return node != nullptr ? node->text() : std::string_view{};
}

std::size_t Request::number(std::string_view key, std::size_t otherwise) const noexcept {
    const io::Node* node = find(key);
    return node != nullptr ? static_cast<std::size_t>(node->bits) : otherwise;
}

} // namespace ontic::detail::inspection

#include "types_document.hpp"

namespace ontic::detail::io {

namespace {

constexpr AllowedKeys file_keys = {
    "ontic_types enums structs components kinds resources retired $schema ", "shares "};

} // namespace

bool lists_word(std::string_view words, std::string_view word) {
    return word.find(' ') == std::string_view::npos &&
           joined({" ", words}).find(joined({" ", word, " "})) != std::string::npos;
}

void consider_words(Suggestion& suggestion, std::string_view words) {
    for (std::size_t end = 0; (end = words.find(' ')) != std::string_view::npos;) {
        suggestion.consider(words.substr(0, end));
        words.remove_prefix(end + 1);
    }
}

bool is_attribute(const Node& item) noexcept {
    return item.key->starts_with('$') && !item.key->starts_with("$$");
}

std::string name_in(const Node& item) {
    return std::string{item.key->substr(item.key->starts_with('$') ? 1 : 0)};
}

std::string_view without_spaces(std::string_view text) noexcept {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    return text;
}

std::nullptr_t TypesDocument::fail(const Node& at, std::string_view cause, ErrorCode code) {
    if (outcome) outcome = document.fault(at, cause, code);
    return nullptr;
}

std::nullptr_t TypesDocument::expected(std::string_view what, const Node& found) {
    return fail(found, joined({"expected ", what, ", found ", described(found)}));
}

std::nullptr_t TypesDocument::beyond(const Node& at, std::uint64_t limit, std::string_view what) {
    return fail(at, joined({"this goes beyond the limit of ", std::to_string(limit), what}),
                ErrorCode::out_of_capacity);
}

std::nullptr_t TypesDocument::refused(const Node& at, const Error& error) {
    const ErrorCode code =
        error.code() == ErrorCode::invalid_argument ? ErrorCode::bad_format : error.code();
    const std::string_view message = error.message();
    const bool has_members = at.is(Node::Sort::object) && at.key != nullptr;
    for (const Node& item : items_of(has_members ? &at : nullptr)) {
        const std::string start = joined({*at.key, ".", *item.key, ": "});
        if (message.starts_with(start))
            return fail(item, printable(message.substr(start.size())), code);
    }
    return fail(at, printable(message), code);
}

std::nullptr_t TypesDocument::only_exported(const Node& at, std::string_view what) {
    return fail(at,
                joined({in_quotes(what), " describes a C++ type to ontic check, and nothing "
                                         "can be defined with it"}),
                ErrorCode::unsupported);
}

void TypesDocument::check_key(const Node& item, const AllowedKeys& keys) {
    if (lists_word(keys.typed, *item.key)) return;
    if (lists_word(keys.exported, *item.key)) {
        if (!exported) only_exported(item, *item.key);
        return;
    }
    Suggestion suggestion{*item.key};
    consider_words(suggestion, keys.typed);
    std::string advice = suggestion.text();
    if (advice.empty()) advice = joined({"; expected one of: ", without_spaces(keys.typed)});
    fail(item, "there is no such key" + advice);
}

void TypesDocument::check_keys(const Node& object, const AllowedKeys& keys) {
    for (const Node& item : object.items()) check_key(item, keys);
}

bool TypesDocument::flag(const Node& object, std::string_view key, bool otherwise) {
    const Node* node = object.find(key);
    if (node != nullptr && !node->is(Node::Sort::boolean)) expected("true or false", *node);
    return node != nullptr && node->is(Node::Sort::boolean) ? node->bits != 0 : otherwise;
}

std::span<const Node> TypesDocument::names(const Node& object, std::string_view key,
                                           std::size_t most) {
    const Node* node = object.find(key);
    if (node == nullptr) return {};
    const std::span<const Node> all =
        node->is(Node::Sort::list) ? node->items() : std::span{node, 1};
    if (all.size() > most) beyond(*node, most, " names");
    for (const Node& name : all) {
        if (name.text().empty()) expected("a name in quotes", name);
    }
    return outcome ? all : std::span<const Node>{};
}

std::vector<std::string> TypesDocument::former_names(const Node& object, std::string_view key,
                                                     std::size_t most) {
    std::vector<std::string> former;
    for (const Node& name : names(object, key, most)) former.emplace_back(name.text());
    return former;
}

std::uint32_t TypesDocument::version_in(const Node& node) {
    const std::optional<Node> whole = node.whole();
    if (whole && whole->bits != 0 && whole->bits <= 0xffffffff)
        return static_cast<std::uint32_t>(whole->bits);
    expected("a version, which is an integer from 1 up", node);
    return 1;
}

bool TypesDocument::check_root() {
    const Node& root = document.root;
    const Node* version = root.find("ontic_types");
    if (version == nullptr) {
        outcome = document.fault(
            root.line, {}, R"(this is no types file, which is an object with "ontic_types": 1)");
    } else if (version_in(*version) != 1) {
        fail(*version, "this Ontic reads types files of format 1; use a newer one",
             ErrorCode::newer_version);
    } else {
        check_keys(root, file_keys);
    }
    return outcome.has_value();
}

} // namespace ontic::detail::io

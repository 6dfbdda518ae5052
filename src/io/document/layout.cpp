#include "layout.hpp"

#include "wording.hpp"

#include <algorithm>
#include <charconv>

namespace ontic::detail::io {

namespace {

using NodeSort = Node::Sort;

/// Keeps the first fault, and gives nothing for what has one.
class LayoutReader {
public:
    explicit LayoutReader(const Document& document) noexcept : document_(document) {}

    void check_keys(const Node& object, std::initializer_list<std::string_view> keys) {
        if (!object.is(NodeSort::object)) return expected(object, "an object");
        for (const Node& member : object.items()) {
            if (std::ranges::count(keys, *member.key) != 0) continue;
            Suggestion suggestion{*member.key};
            for (const std::string_view key : keys) suggestion.consider(key);
            return fail(member, "a layout has no such key" + suggestion.text());
        }
    }

    std::span<const Node> items(const Node* node, NodeSort sort) {
        if (node == nullptr || node->is(sort)) return items_of(node);
        return expected(*node, sort == NodeSort::list ? "a list" : "an object"),
               std::span<const Node>{};
    }

    std::span<const Node> names(const Node* node) {
        for (const Node& name : items(node, NodeSort::list)) {
            if (!name.is(NodeSort::text)) expected(name, "a name in quotes");
        }
        return items_of(node);
    }

    std::uint64_t number(const Node& node) {
        const std::optional<Node> whole = node.whole();
        if (whole && whole->is(NodeSort::natural)) return whole->bits;
        return expected(node, "an integer from 0 up"), 0;
    }

    /// Each is below `end`, and they come out of `budget`.
    Layout::Places places(const Node* node, std::uint64_t end, std::uint64_t& budget) {
        if (node == nullptr) return {};
        Layout::Places ranges;
        const std::string_view text = node->text();
        const char* const stop = text.data() + text.size();
        bool sound = node->is(NodeSort::text);
        for (const char* at = text.data(); sound && at != stop; at += at != stop ? 1 : 0) {
            std::uint32_t first = 0;
            std::from_chars_result read = std::from_chars(at, stop, first);
            std::uint32_t last = first;
            if (read.ec == std::errc{} && read.ptr != stop && *read.ptr == '-')
                read = std::from_chars(read.ptr + 1, stop, last);
            at = read.ptr;
            sound = read.ec == std::errc{} && (at == stop || *at == ' ') && first <= last &&
                    last < std::min<std::uint64_t>(end, null_reference) && last - first < budget;
            if (sound) budget -= ranges.emplace_back(Layout::Range{first, last - first + 1}).count;
        }
        if (!sound)
            fail(*node, R"(expected distinct places within the save, such as "0-99 104"; the )"
                        R"(save loads without its "layout" too)");
        return ranges;
    }

    void fail(const Node& at, std::string_view cause) {
        if (outcome) outcome = document_.fault(at, cause);
    }

    Result<void> outcome;

private:
    void expected(const Node& node, std::string_view what) {
        if (outcome) fail(node, joined({"expected ", what, ", found ", described(node)}));
    }

    const Document& document_;
};

} // namespace

Result<std::optional<Layout>> layout_of(const Document& document, std::size_t entities,
                                        const SaveLimits& limits) {
    const Node* root = document.root.find("layout");
    if (root == nullptr) return std::optional<Layout>{};
    LayoutReader reader{document};
    reader.check_keys(*root, {"entities", "archetypes", "pools", "created", "sets"});
    const Node* stated = root->find("entities");
    if (stated == nullptr) reader.fail(*root, R"(it needs "entities", their number)");
    const std::uint64_t count = stated != nullptr ? reader.number(*stated) : 0;

    Layout layout;
    std::uint64_t budget = count;
    for (const Node& item : reader.items(root->find("archetypes"), NodeSort::list)) {
        reader.check_keys(item, {"with", "optional", "rows"});
        if (!reader.outcome) break;
        layout.archetypes.push_back({reader.names(item.find("with")),
                                     reader.names(item.find("optional")),
                                     reader.places(item.find("rows"), count, budget)});
    }
    budget = count;
    for (const Node& item : reader.items(root->find("pools"), NodeSort::list)) {
        if (item.is(NodeSort::text)) {
            layout.pools.push_back({reader.places(&item, count, budget), {}});
        } else if (const std::uint64_t scope = reader.number(item);
                   scope < items_of(document.root.find("scopes")).size()) {
            layout.pools.push_back({{}, static_cast<std::size_t>(scope)});
        }
    }
    layout.created = reader.places(root->find("created"), count, budget = count);
    for (const Node& item : reader.items(root->find("sets"), NodeSort::object)) {
        reader.check_keys(item, {"rows", "holes"});
        if (!reader.outcome) break;
        std::uint64_t holes = limits.entities;
        layout.sets.push_back({*item.key, reader.places(item.find("rows"), count, budget = count),
                               reader.places(item.find("holes"), null_reference, holes)});
    }
    if (!reader.outcome) return reader.outcome.error();
    return count == entities ? std::optional{std::move(layout)} : std::nullopt;
}

void PlacesText::add(std::uint64_t first, std::uint64_t count) {
    if (first != end_) {
        flush();
        first_ = end_ = first;
    }
    end_ += count;
}

void PlacesText::flush() {
    if (empty()) return;
    char digits[24];
    const auto append = [&](std::uint64_t number) {
        text_.append(digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr);
    };
    if (!text_.empty()) text_ += ' ';
    append(first_);
    if (end_ - first_ == 1) return;
    text_ += '-';
    append(end_ - 1);
}

Node PlacesText::take(NodeBuilder& nodes) {
    flush();
    const Node node = nodes.text(text_);
    *this = {};
    return node;
}

} // namespace ontic::detail::io

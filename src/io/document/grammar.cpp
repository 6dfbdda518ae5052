#include "grammar.hpp"

#include "ids.hpp"
#include "wording.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

using NodeSort = Node::Sort;

struct Expectation {
    bool (*met)(const Node&);
    std::string_view words;
};

constexpr Expectation an_object = {[](const Node& node) { return node.is(NodeSort::object); },
                                   "an object"};
constexpr Expectation a_list = {[](const Node& node) { return node.is(NodeSort::list); }, "a list"};
constexpr Expectation a_name = {[](const Node& node) { return node.is(NodeSort::text); },
                                "a name in quotes"};
constexpr Expectation anything = {[](const Node&) { return true; }, ""};
constexpr Expectation an_id = {
    [](const Node& node) { return !node.text().empty() || node.whole(); },
    "an id, which is a string or an integer"};
constexpr Expectation an_id_or_null = {
    [](const Node& node) { return node.is(NodeSort::null) || an_id.met(node); }, "an id or null"};
constexpr Expectation a_count = {[](const Node& node) {
                                     const std::optional<Node> whole = node.whole();
                                     return whole && whole->is(NodeSort::natural);
                                 },
                                 "an integer from 0 up"};
constexpr Expectation a_version = {[](const Node& node) {
                                       return a_count.met(node) && node.whole()->bits != 0 &&
                                              node.whole()->bits <= 0xffffffff;
                                   },
                                   "a version, which is an integer from 1 up"};
constexpr Expectation a_scope = {
    [](const Node& node) { return node.text() == "pool" || node.text() == "archetype"; },
    R"("pool" or "archetype")"};

struct Rule {
    std::string_view key;
    Expectation value;
    Expectation items = anything;
};

constexpr Rule file_rules[] = {{"ontic", a_version},           {"versions", an_object, a_version},
                               {"resources", an_object},       {"shares", an_object},
                               {"scopes", a_list, an_object},  {"prefabs", an_object, an_object},
                               {"entities", a_list},           {"next_id", a_count},
                               {"objects", an_object},         {"layout", an_object},
                               {"origins", a_list, an_object}, {"$schema", anything},
                               {"aliases", an_object, a_list}};

constexpr Rule origin_rules[] = {
    {"ontic", a_version}, {"versions", an_object, a_version}, {"ids", an_object, an_id_or_null}};

constexpr Rule entity_rules[] = {{"id", an_id},
                                 {"kind", a_name},
                                 {"fields", an_object},
                                 {"components", an_object},
                                 {"parent", an_id_or_null},
                                 {"order", a_count},
                                 {"from", a_count},
                                 {"prefab", a_name},
                                 {"children", a_list, an_object},
                                 {"without", a_list, a_name}};

constexpr Rule scope_rules[] = {{"scope", a_scope},          {"shares", an_object},
                                {"entities", a_list, an_id}, {"kind", a_name},
                                {"with", a_list, a_name},    {"without", a_list, a_name},
                                {"key", an_object}};

class GrammarChecker {
public:
    explicit GrammarChecker(const Document& document) noexcept : document_(document) {}

    Result<void> expect(const Node& node, const Expectation& expectation) const {
        if (expectation.met(node)) return {};
        return document_.fault(
            node, joined({"expected ", expectation.words, ", found ", described(node)}));
    }

    Result<void> follows(const Node& object, std::span<const Rule> rules,
                         std::string_view what) const {
        if (Result<void> met = expect(object, an_object); !met) return met;
        for (const Node& member : object.items()) {
            const auto rule = std::ranges::find(rules, *member.key, &Rule::key);
            if (rule == rules.end()) return unknown(member, rules, what);
            if (Result<void> met = expect(member, rule->value); !met) return met;
            for (const Node& item :
                 rule->items.words.empty() ? std::span<const Node>{} : member.items()) {
                if (Result<void> met = expect(item, rule->items); !met) return met;
            }
        }
        return {};
    }

    Result<void> entity(const Node& node, bool top) const {
        if (Result<void> met = follows(node, entity_rules, "an entity"); !met) return met;
        for (const std::string_view key : {"parent", "order", "from"}) {
            if (const Node* link = top ? nullptr : node.find(key))
                return document_.fault(*link, R"(only an item of "entities" can have this key)");
        }
        if (const Node* from = node.find("from");
            from != nullptr &&
            from->whole()->bits >= items_of(document_.root.find("origins")).size())
            return document_.fault(*from, R"(the file's "origins" have no such item)");
        for (const Node& child : items_of(node.find("children"))) {
            if (Result<void> met = entity(child, false); !met) return met;
        }
        return {};
    }

private:
    [[nodiscard]] Error unknown(const Node& member, std::span<const Rule> rules,
                                std::string_view what) const {
        Suggestion suggestion{*member.key};
        for (const Rule& rule : rules) suggestion.consider(rule.key);
        std::string advice = suggestion.text();
        if (rules.data() == entity_rules) {
            advice += joined({advice.empty() ? "; a" : " A",
                              R"( kind's values go in "fields", and others in "components")"});
        }
        return document_.fault(member, joined({what, " has no such key", advice}));
    }

    const Document& document_;
};

/// Of the file's root, or of one of its origins.
Result<void> check_format(const Document& document, const Node& holder,
                          const GrammarChecker& checker) {
    const Node* version = holder.find("ontic");
    if (version == nullptr) {
        for (const Node& member :
             document.root.is(NodeSort::object) ? document.root.items() : std::span<const Node>{}) {
            Suggestion suggestion{*member.key, 2};
            suggestion.consider("ontic");
            if (!suggestion.text().empty())
                return document.fault(member, "a save has no such key" + suggestion.text());
        }
        return document.fault(document.root.line, {},
                              R"(this is no Ontic save, which is an object with "ontic": 2)");
    }
    if (Result<void> met = checker.expect(*version, a_version); !met) return met;
    const std::uint64_t number = version->whole()->bits;
    if (number > format_version) return newer_format(document, version->line, number);
    return {};
}

} // namespace

Result<void> check_grammar(const Document& document) {
    const GrammarChecker checker{document};
    const Node& root = document.root;
    Result<void> met = check_format(document, root, checker);
    if (met) met = checker.follows(root, file_rules, "a save");
    for (const Node& origin : items_of(root.find("origins"))) {
        if (met) met = checker.follows(origin, origin_rules, "an origin");
        if (met && (origin.find("versions") == nullptr || origin.find("ontic") == nullptr))
            met = document.fault(origin, R"(it needs "ontic" and "versions")");
        if (met) met = check_format(document, origin, checker);
    }
    for (const Node& prefab : items_of(root.find("prefabs"))) {
        if (met) met = checker.entity(prefab, false);
    }
    for (const Node& item : items_of(root.find("entities"))) {
        if (!met) return met;
        const bool group = item.is(NodeSort::list) && !document.groups.empty();
        met = checker.entity(group ? item.children[2] : item, true);
    }
    for (const Node& scope : items_of(root.find("scopes"))) {
        if (met) met = checker.follows(scope, scope_rules, "a scope");
        if (met && scope.find("scope") == nullptr)
            met = document.fault(scope, R"(it needs "scope": "pool" or "scope": "archetype")");
        for (const std::string_view key : {"kind", "with", "without", "key"}) {
            if (met && scope.find(key) != nullptr && scope.find("entities") != nullptr)
                met = document.fault(*scope.find(key),
                                     R"(a scope is named by its "entities" or by this; keep one)");
        }
    }
    return met;
}

Result<void> check_overrides(const Document& document, const Node& entity) {
    return GrammarChecker{document}.entity(entity, false);
}

} // namespace ontic::detail::io

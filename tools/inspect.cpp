#include "commands.hpp"
#include "io/binary/row_reader.hpp"
#include "io/document/wording.hpp"
#include "io/json/json.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace ontic::tool {

namespace {

using Counts = std::map<std::string_view, std::uint64_t>;

struct Tally {
    explicit Tally(const Outline& outline) {
        for (const Outline::Stretch& stretch : outline.stretches) {
            std::set<std::string_view> own;
            const Node* kind = stretch.group != nullptr
                                   ? stretch.group->common->find("kind")
                                   : find_last(outline.layers_of(stretch), "kind");
            const std::string_view name = kind != nullptr ? kind->text() : "";
            const std::uint64_t rows = stretch.group != nullptr ? stretch.group->rows : 1;
            kinds[name] += rows;
            for (const Column& column : stretch.group != nullptr ? std::span{stretch.group->columns}
                                                                 : std::span<const Column>{}) {
                if (column.section == Section::fields) fields[name].insert(*column.name);
                if (column.section == Section::components) own.insert(*column.name);
            }
            for (const Layer& layer : outline.layers_of(stretch)) {
                for (const Node& field : items_of(layer.node->find("fields")))
                    fields[name].insert(*field.key);
                for (const Node& component : items_of(layer.node->find("components")))
                    own.insert(*component.key);
                for (const Node& gone : items_of(layer.node->find("without")))
                    own.erase(gone.text());
            }
            for (const std::string_view component : own) components[component] += rows;
        }
    }

    Counts kinds; ///< Those without one count under no name.
    Counts components;
    std::map<std::string_view, std::set<std::string_view>> fields;
};

/// As it is if it is a plain word, and otherwise safe for a terminal.
std::string shown(std::string_view name) {
    const std::string safe = in_quotes(name);
    return safe == joined({"\"", name, "\""}) && !name.empty() ? std::string{name} : safe;
}

class Summary {
public:
    void number(std::string_view key, std::uint64_t value) {
        nodes_.add(key, Node::of(value));
        line(key, std::to_string(value));
    }

    void word(std::string_view key, std::string_view value) {
        nodes_.add(key, Node::view_of(value));
        line(key, value);
    }

    /// The keys of an object, and with `values` those too.
    void members(std::string_view key, const Node* object, bool values) {
        const std::size_t mark = nodes_.mark();
        std::string list;
        for (const Node& member : items_of(object)) {
            values ? nodes_.add(member, member.key) : nodes_.add(Node::view_of(*member.key));
            list += joined({list.empty() ? "" : ", ", shown(*member.key), values ? " " : "",
                            values ? described(member) : ""});
        }
        nodes_.add(key, values ? nodes_.object(mark) : nodes_.list(mark));
        if (!list.empty()) line(key, list);
    }

    void counts(std::string_view key, const Counts& counted, const Tally* with_fields) {
        const std::size_t mark = nodes_.mark();
        if (!counted.empty()) text_ += joined({key, "\n"});
        for (const auto& [name, count] : counted) {
            const std::size_t entry = nodes_.mark();
            nodes_.add("name", name.empty() ? Node{} : Node::view_of(name));
            nodes_.add("count", Node::of(count));
            const std::string digits = std::to_string(count);
            text_ += joined({std::string(10 - std::min<std::size_t>(digits.size(), 9), ' '), digits,
                             "  ", name.empty() ? "(no kind)" : shown(name)});
            if (with_fields != nullptr) add_fields(*with_fields, name);
            text_ += '\n';
            nodes_.add(nodes_.object(entry));
        }
        nodes_.add(key, nodes_.list(mark));
    }

    Answer finish() { return {Exit::fine, std::move(text_), json_line(nodes_.object(0))}; }

private:
    void line(std::string_view key, std::string_view value) {
        text_ += joined({key, std::string(12 - key.size(), ' '), value, "\n"});
    }

    void add_fields(const Tally& tally, std::string_view kind) {
        const std::size_t mark = nodes_.mark();
        if (const auto known = tally.fields.find(kind); known != tally.fields.end()) {
            for (const std::string_view field : known->second) {
                text_ += joined({nodes_.mark() == mark ? ": " : ", ", shown(field)});
                nodes_.add(Node::view_of(field));
            }
        }
        nodes_.add("fields", nodes_.list(mark));
    }

    NodeBuilder nodes_;
    std::string text_;
};

Result<Answer> show_entity(const Save& save, const std::string& id) {
    const std::optional<std::size_t> entity = save.outline.ids.find(0, id);
    if (!entity) {
        return save.document->fault(
            0, {},
            joined({"no entity has the id ", in_quotes(id), save.outline.ids.suggest(0, id)}),
            ErrorCode::invalid_argument);
    }
    const Node& own = *save.outline.layers_of(save.outline.stretches[*entity]).back().node;
    return Answer{Exit::fine, json_lines(own) + '\n', json_line(own)};
}

} // namespace

Result<Answer> inspect(const std::filesystem::path& path, const std::optional<std::string>& id,
                       const SaveLimits& limits) {
    const Result<Save> save = Save::open(path, limits, id.has_value());
    if (!save) return save.error();
    if (id) return show_entity(*save, *id);
    const Node& root = save->document->root;
    const Tally tally{save->outline};
    Summary summary;
    summary.word("format", name_of(save->document->format));
    summary.number("version", root.find("ontic")->whole()->bits);
    summary.number("entities", save->outline.size);
    summary.number("children", save->outline.links.size());
    summary.number("scopes", items_of(root.find("scopes")).size());
    for (const std::string_view key : {"prefabs", "resources", "shares"})
        summary.members(key, root.find(key), false);
    summary.members("versions", root.find("versions"), true);
    summary.counts("kinds", tally.kinds, &tally);
    summary.counts("components", tally.components, nullptr);
    return summary.finish();
}

} // namespace ontic::tool

#include "commands.hpp"
#include "io/document/wording.hpp"
#include "io/json/json.hpp"
#include "io/prefab/matching.hpp"

#include <algorithm>
#include <map>

namespace ontic::tool {

namespace {

using Sort = Node::Sort;

class Differ {
public:
    Differ(const Save& before, const Save& after)
        : before_(before), after_(after),
          matches_(
              match_files(*before.document, before.outline, *after.document, after.outline).olds) {}

    Answer run() {
        // All but the first say how the file was written, and nothing of the game.
        constexpr std::string_view apart[] = {"entities", "ontic", "next_id", "layout"};
        compare_members({}, before_.document->root, after_.document->root, apart);
        compare_entities();
        compare_orders();
        const bool same = nodes_.mark() == 0;
        const Node changes = nodes_.list(0);
        nodes_.add("same", Node::of(same));
        nodes_.add("changes", changes);
        return {same ? Exit::fine : Exit::differs, std::move(text_), json_line(nodes_.object(0))};
    }

private:
    static const Node& statement(const Save& save, std::size_t entity) noexcept {
        return *save.outline.layers_of(save.outline.stretches[entity]).back().node;
    }
    static bool is_top(const Save& save, std::size_t entity) noexcept {
        return save.outline.stretches[entity].holder == no_entity;
    }

    /// By its id, or else by its place in its file.
    static std::string label(const Save& save, std::size_t entity) {
        const Node& own = statement(save, entity);
        if (const Node* id = save.outline.stretches[entity].id.node)
            return joined({"entities[id=", described(*id), "]"});
        if (!is_top(save, entity)) return save.document->path_of(own);
        return joined({"entities[",
                       std::to_string(&own - save.document->root.find("entities")->children), "]"});
    }

    void report(const std::string& path, const Node* before, const Node* after) {
        const std::size_t mark = nodes_.mark();
        nodes_.add("change", Node::view_of(before == nullptr  ? "added"
                                           : after == nullptr ? "removed"
                                                              : "changed"));
        nodes_.add("path", nodes_.text(path));
        if (before != nullptr) nodes_.add("before", *before);
        if (after != nullptr) nodes_.add("after", *after);
        nodes_.add(nodes_.object(mark));
        text_ += joined({before == nullptr  ? "+ "
                         : after == nullptr ? "- "
                                            : "~ ",
                         path, ": ", before != nullptr ? json_line(*before) : "",
                         before != nullptr && after != nullptr ? " -> " : "",
                         after != nullptr ? json_line(*after) : "", "\n"});
    }

    void compare(const std::string& path, const Node& before, const Node& after) {
        if (equivalent(before, after)) return;
        if (before.is(Sort::object) && after.is(Sort::object))
            return compare_members(path, before, after, {});
        if (before.is(Sort::list) && after.is(Sort::list) && before.size == after.size) {
            for (std::size_t i = 0; i != before.size; ++i)
                compare(joined({path, "[", std::to_string(i), "]"}), before.children[i],
                        after.children[i]);
        } else if (json_line(before) != json_line(after)) { // JSON has no strings that aren't UTF-8
            report(path, &before, &after);
        }
    }

    void compare_members(const std::string& path, const Node& before, const Node& after,
                         std::span<const std::string_view> but) {
        const auto inside = [&](const Node& member) {
            std::string longer = path;
            append_key(longer, *member.key);
            return longer;
        };
        const MemberIndex olds{&before};
        const MemberIndex news{&after};
        for (const Node& old : before.items()) {
            if (std::ranges::count(but, *old.key) != 0) continue;
            const Node* now = news.find(*old.key);
            now != nullptr ? compare(inside(old), old, *now) : report(inside(old), &old, nullptr);
        }
        for (const Node& now : after.items()) {
            if (std::ranges::count(but, *now.key) == 0 && olds.find(*now.key) == nullptr)
                report(inside(now), nullptr, &now);
        }
    }

    void compare_entities() {
        std::vector<std::size_t> partners(before_.outline.size, no_entity);
        const auto paired = [&](std::size_t entity) {
            return matches_[entity] != no_entity && is_top(after_, entity) &&
                   is_top(before_, matches_[entity]);
        };
        for (std::size_t entity = 0; entity != matches_.size(); ++entity) {
            if (paired(entity)) partners[matches_[entity]] = entity;
        }
        for (std::size_t old = 0; old != partners.size(); ++old) {
            if (!is_top(before_, old)) continue;
            const Node& was = statement(before_, old);
            if (partners[old] == no_entity) {
                report(label(before_, old), &was, nullptr);
            } else if (const Node& is = statement(after_, partners[old]); !equivalent(was, is)) {
                compare(label(before_, old), was, is);
            }
        }
        for (std::size_t entity = 0; entity != matches_.size(); ++entity) {
            if (is_top(after_, entity) && !paired(entity))
                report(label(after_, entity), nullptr, &statement(after_, entity));
        }
    }

    /// Siblings that name their parent are ordered by their places in the file.
    void compare_orders() {
        std::vector<std::size_t> places(before_.outline.size, no_entity);
        for (std::size_t i = 0; i != before_.outline.links.size(); ++i)
            places[before_.outline.links[i].child] = i;
        std::map<std::size_t, std::vector<std::size_t>> stayed; // by parent, as in `before`
        for (const Outline::Link& link : after_.outline.links) {
            const std::size_t old = matches_[link.child];
            if (old != no_entity && is_top(after_, link.child) && places[old] != no_entity &&
                before_.outline.links[places[old]].parent == matches_[link.parent])
                stayed[matches_[link.parent]].push_back(old);
        }
        for (auto& [parent, children] : stayed) {
            const auto place = [&](std::size_t old) { return places[old]; };
            if (std::ranges::is_sorted(children, {}, place)) continue;
            const Node now = labels(children);
            std::ranges::sort(children, {}, place);
            const Node was = labels(children);
            report(label(before_, parent) + " (order of children)", &was, &now);
        }
    }

    Node labels(const std::vector<std::size_t>& entities) {
        const std::size_t mark = nodes_.mark();
        for (const std::size_t old : entities) {
            const Node* id = before_.outline.stretches[old].id.node;
            nodes_.add(id != nullptr ? *id : nodes_.text(label(before_, old)));
        }
        return nodes_.list(mark);
    }

    const Save& before_;
    const Save& after_;
    std::vector<std::size_t> matches_;
    NodeBuilder nodes_;
    std::string text_;
};

} // namespace

Result<Answer> diff(const std::filesystem::path& before, const std::filesystem::path& after,
                    const SaveLimits& limits) {
    const Result<Save> old = Save::open(before, limits, true);
    if (!old) return old.error();
    const Result<Save> now = Save::open(after, limits, true);
    if (!now) return now.error();
    return Differ{*old, *now}.run();
}

} // namespace ontic::tool

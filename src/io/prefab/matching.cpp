#include "matching.hpp"

#include "alignment.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

namespace ontic::detail::io {

namespace {

using Entities = std::vector<std::size_t>;

/// What the later file's ids are worth.
enum class IdOrigin : std::uint8_t {
    own,    ///< They say which entity is which.
    filled, ///< So they do, but `save` has given numbers to those that had none.
    places, ///< They say nothing.
};

std::optional<std::uint64_t> natural_in(const Node* node) noexcept {
    const std::optional<Node> whole = node != nullptr ? node->whole() : std::nullopt;
    return whole && whole->is(Node::Sort::natural) ? std::optional{whole->bits} : std::nullopt;
}

bool numbered_by_place(const Outline& outline) noexcept {
    return std::ranges::all_of(outline.stretches, [](const Outline::Stretch& stretch) {
        return stretch.group != nullptr ||
               (stretch.holder == no_entity && natural_in(stretch.id.node) == stretch.first);
    });
}

class Side {
public:
    explicit Side(const Outline& entities) : outline(entities), held_(entities.size + 1) {
        for (const Outline::Stretch& stretch : entities.stretches)
            held_[stretch.holder + 1].push_back(stretch.first); // no_entity wraps to 0
    }

    [[nodiscard]] const Entities& held_by(std::size_t holder) const noexcept {
        return held_[holder + 1];
    }
    [[nodiscard]] Entities all() const {
        Entities entities(outline.size);
        for (std::size_t entity = 0; entity != entities.size(); ++entity) entities[entity] = entity;
        return entities;
    }
    [[nodiscard]] const Layer& id(std::size_t entity) const noexcept {
        return outline.stretches[entity].id;
    }
    [[nodiscard]] bool anonymous(std::size_t entity) const noexcept {
        return id(entity).node == nullptr;
    }

    /// Of the value that an entity's last layer with this key gives it.
    [[nodiscard]] std::uint64_t hash_of(std::size_t entity, std::string_view key) const noexcept {
        const Node* value = find_last(layers(entity), key);
        return value != nullptr ? fingerprint(*value) : 0;
    }

    /// It refers to `entities`.
    [[nodiscard]] Sequence sequence(const Entities& entities) const {
        Sequence made = {
            {}, [this, &entities](std::size_t item, std::vector<HashedLeaf>& leaves) {
                for (const Node& member : layers(entities[item]).back().node->items()) {
                    if (*member.key != "id" && *member.key != "kind" && *member.key != "prefab")
                        add_leaves(member, hash_text(*member.key), leaves);
                }
            }};
        for (const std::size_t entity : entities)
            made.contents.push_back(content_of(outline, entity));
        return made;
    }

    [[nodiscard]] Entities parents() const {
        Entities found(outline.size, no_entity);
        for (const Outline::Link& link : outline.links) found[link.child] = link.parent;
        return found;
    }

    const Outline& outline;

private:
    [[nodiscard]] Layers layers(std::size_t entity) const noexcept {
        return outline.layers_of(outline.stretches[entity]);
    }

    std::vector<Entities> held_;
};

class Matcher {
public:
    Matcher(const Outline& before, const Outline& after, IdOrigin ids)
        : found{Entities(after.size, no_entity), no_entity, ids == IdOrigin::places},
          before_(before), after_(after), ids_(ids), taken_(before.size) {
        // An id of the file's own goes with its entity wherever that moves.
        for (std::size_t entity = 0; ids != IdOrigin::places && entity != after.size; ++entity) {
            if (after_.anonymous(entity) || after_.id(entity).scope != 0) continue;
            const std::optional<std::size_t> old = before.ids.find(0, *after_.id(entity).node);
            if (old && !before_.anonymous(*old) && !taken_[*old]) pair(entity, *old);
        }
        if (ids != IdOrigin::own) {
            // A save lists all its entities side by side.
            match_siblings(after_.all(), before_.all());
            if (ids == IdOrigin::places) check_parents();
            return;
        }
        match_held(no_entity, no_entity);
        for (std::size_t entity = 0; entity != after.size; ++entity) {
            if (found.olds[entity] != no_entity) match_held(entity, found.olds[entity]);
        }
    }

    Matching found;

private:
    void pair(std::size_t entity, std::size_t old) {
        found.olds[entity] = old;
        taken_[old] = true;
    }
    void doubt(std::size_t entity) { found.doubtful = std::min(found.doubtful, entity); }

    void match_held(std::size_t holder, std::size_t old_holder) {
        const Entities& news = after_.held_by(holder);
        const Entities& olds = before_.held_by(old_holder);
        if (news.empty() || olds.empty()) return;
        // An id inside a prefab counts among its siblings.
        std::unordered_map<std::string, std::size_t> inner;
        for (const std::size_t old : olds) {
            if (!taken_[old] && !before_.anonymous(old) && before_.id(old).scope != 0)
                inner.emplace(*id_text(*before_.id(old).node), old);
        }
        for (const std::size_t entity : news) {
            if (after_.anonymous(entity) || after_.id(entity).scope == 0) continue;
            if (const auto old = inner.extract(*id_text(*after_.id(entity).node)))
                pair(entity, old.mapped());
        }
        if (!match_deletion(news, olds)) match_siblings(news, olds);
    }

    /// Whether siblings have only been deleted, and the rest can be found in only one way.
    bool match_deletion(const Entities& news, const Entities& olds) {
        if (news.size() >= olds.size()) return false;
        const Entities kept = first_matches(news, olds);
        Entities from_the_end =
            first_matches({news.rbegin(), news.rend()}, {olds.rbegin(), olds.rend()});
        std::ranges::reverse(from_the_end);
        if (kept.size() != news.size() || kept != from_the_end) return false;
        for (std::size_t i = 0; i != news.size(); ++i) pair(news[i], kept[i]);
        return true;
    }

    /// For each of `news` in turn, the next of `olds` that it could be, for as long as there is
    /// one.
    [[nodiscard]] Entities first_matches(const Entities& news, const Entities& olds) const {
        Entities matches;
        auto next = olds.begin();
        for (const std::size_t entity : news) {
            const std::uint64_t content = content_of(after_.outline, entity);
            next = std::find_if(next, olds.end(), [&](std::size_t old) {
                if (!after_.anonymous(entity)) return found.olds[entity] == old;
                return before_.anonymous(old) && content_of(before_.outline, old) == content;
            });
            if (next == olds.end()) break;
            matches.push_back(*next++);
        }
        return matches;
    }

    /// Whether an earlier entity that no id has claimed may still be in the file.
    [[nodiscard]] bool may_remain(std::size_t old) const noexcept {
        return ids_ == IdOrigin::places || before_.anonymous(old) ||
               (ids_ == IdOrigin::filled && before_.id(old).scope != 0);
    }

    void match_siblings(const Entities& news, const Entities& olds) {
        if (std::ranges::none_of(olds,
                                 [&](std::size_t old) { return !taken_[old] && may_remain(old); }))
            return;
        const auto sort = [&](const Side& side, std::size_t entity) {
            return combine(side.hash_of(entity, "kind"),
                           ids_ == IdOrigin::own ? side.hash_of(entity, "prefab") : 0);
        };
        std::map<std::uint64_t, std::pair<Entities, Entities>> sorts;
        for (const std::size_t entity : news) sorts[sort(after_, entity)].first.push_back(entity);
        for (const std::size_t old : olds) sorts[sort(before_, old)].second.push_back(old);
        for (auto& [key, both] : sorts) align(std::move(both.first), std::move(both.second));
    }

    /// Those that their ids have paired stay in both lists, to mark the places of the others.
    void align(Entities news, Entities olds) {
        std::unordered_set<std::size_t> partners;
        for (const std::size_t entity : news) partners.insert(found.olds[entity]);
        std::erase_if(olds, [&](std::size_t old) {
            return taken_[old] ? !partners.contains(old) : !may_remain(old);
        });
        std::erase_if(news, [&](std::size_t entity) {
            return found.olds[entity] != no_entity &&
                   !std::ranges::binary_search(olds, found.olds[entity]);
        });
        Alignment alignment{olds.size(), news.size()};
        const Sequence before = before_.sequence(olds);
        Sequence after = after_.sequence(news);
        after.wary = ids_ != IdOrigin::own;
        for (std::size_t item = 0; item != news.size(); ++item) {
            // An id that a person has added is more likely a new entity's than an edited one's.
            const Node* id = after_.id(news[item]).node;
            after.placeless.push_back(ids_ == IdOrigin::own ? id != nullptr : !natural_in(id));
            if (const std::size_t old = found.olds[news[item]]; old != no_entity) {
                alignment.pair(item, static_cast<std::size_t>(std::ranges::lower_bound(olds, old) -
                                                              olds.begin()));
            }
        }
        alignment.pair_evident(before, after);
        guess_the_rest(alignment, before, after, news);
        for (std::size_t item = 0; item != news.size(); ++item) {
            if (alignment.olds[item] != unpaired) pair(news[item], olds[alignment.olds[item]]);
        }
    }

    void guess_the_rest(Alignment& alignment, const Sequence& before, const Sequence& after,
                        const Entities& news) {
        const Entities evident = alignment.olds;
        alignment.pair_equal(before.contents, after.contents);
        const std::vector<std::uint64_t> placeless(after.placeless.begin(), after.placeless.end());
        alignment.pair_equal(std::vector<std::uint64_t>(before.contents.size()), placeless);
        const auto guess = std::ranges::mismatch(evident, alignment.olds).in1;
        if (guess != evident.end()) doubt(news[static_cast<std::size_t>(guess - evident.begin())]);
    }

    /// A statement may be equal to an earlier one only because its parent has another's number.
    void check_parents() {
        const Entities parents = after_.parents();
        const Entities old_parents = before_.parents();
        for (std::size_t entity = 0; entity != parents.size(); ++entity) {
            const std::size_t old = found.olds[entity];
            if (old != no_entity && parents[entity] != no_entity &&
                found.olds[parents[entity]] != old_parents[old] &&
                content_of(after_.outline, entity) == content_of(before_.outline, old))
                doubt(entity);
        }
    }

    Side before_;
    Side after_;
    IdOrigin ids_;
    std::vector<bool> taken_;
};

/// Whether entities that a text marks out have each taken the number of another, and not by
/// changing places with it. Precondition: `after` is numbered by place.
bool has_shifted(const Outline& before, const Outline& after) {
    const auto by_content = [](const Outline& outline) {
        std::unordered_map<std::uint64_t, std::size_t> entities;
        for (std::size_t entity = 0; entity != outline.size; ++entity) {
            const auto [known, first] = entities.emplace(content_of(outline, entity), entity);
            if (!first) known->second = no_entity;
        }
        return entities;
    };
    const auto texts = [](const Outline& outline, std::size_t entity) {
        std::vector<HashedLeaf> leaves;
        for (const Node& member :
             outline.layers_of(outline.stretches[entity]).back().node->items()) {
            if (*member.key != "id") add_leaves(member, hash_text(*member.key), leaves);
        }
        std::uint64_t sum = 0;
        for (const HashedLeaf& leaf : leaves) sum += leaf.is_text ? leaf.hash : 0;
        return sum;
    };
    const auto olds = by_content(before);
    Entities sources;
    Entities namesakes;
    for (const auto& [content, entity] : by_content(after)) {
        const auto source = olds.find(content);
        if (entity == no_entity || source == olds.end() || source->second == no_entity) continue;
        const std::optional<std::size_t> namesake =
            before.ids.find(0, *after.stretches[entity].id.node);
        if (!namesake || *namesake == source->second ||
            texts(before, *namesake) == texts(after, entity))
            continue;
        sources.push_back(source->second);
        namesakes.push_back(*namesake);
    }
    std::ranges::sort(sources);
    std::ranges::sort(namesakes);
    return sources != namesakes;
}

/// Whether `after`, whose ids run from 0 in order, may be from a backend that never had `before`.
bool has_started_anew(const Document& earlier, const Outline& before, const Outline& after) {
    std::uint64_t next = natural_in(earlier.root.find("next_id")).value_or(0);
    std::uint64_t numbers = 0;
    for (const Outline::Stretch& stretch : before.stretches) {
        const std::optional<std::uint64_t> id = natural_in(stretch.id.node);
        if (!id || stretch.id.scope != 0) continue;
        if (*id >= after.size) return true;
        next = std::max(next, *id + 1);
        ++numbers;
    }
    // In one line of saves, no number comes back.
    return numbers != next || has_shifted(before, after);
}

IdOrigin worth_of_ids(const Document& before, const Outline& olds, const Document& after,
                      const Outline& news) {
    if (!is_saved_game(after, news)) return IdOrigin::own;
    const std::optional<std::uint64_t> next = natural_in(after.root.find("next_id"));
    if (!next ||
        (*next == news.size && numbered_by_place(news) && has_started_anew(before, olds, news)))
        return IdOrigin::places;
    return is_saved_game(before, olds) ? IdOrigin::own : IdOrigin::filled;
}

} // namespace

bool is_saved_game(const Document& document, const Outline& outline) {
    const Node& root = document.root;
    return root.find("versions") != nullptr && root.find("prefabs") == nullptr &&
           (root.find("next_id") != nullptr || numbered_by_place(outline));
}

std::uint64_t content_of(const Outline& outline, std::size_t entity) noexcept {
    std::uint64_t sum = 0;
    for (const Node& member : outline.layers_of(outline.stretches[entity]).back().node->items())
        sum += *member.key != "id" ? combine(hash_text(*member.key), fingerprint(member)) : 0;
    return sum;
}

Matching match_files(const Document& before, const Outline& olds, const Document& after,
                     const Outline& news) {
    return Matcher{olds, news, worth_of_ids(before, olds, after, news)}.found;
}

} // namespace ontic::detail::io

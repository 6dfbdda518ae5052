#include "matching.hpp"

#include <ontic/core/mix.hpp>

#include <algorithm>
#include <unordered_map>

namespace ontic::detail::io {

namespace {

using Entities = std::vector<std::size_t>;

class Side {
public:
    explicit Side(const Outline& entities) : outline_(entities), held_(entities.size + 1) {
        for (const Outline::Stretch& stretch : entities.stretches)
            held_[stretch.holder + 1].push_back(stretch.first); // no_entity wraps to 0
    }

    [[nodiscard]] const Entities& held_by(std::size_t holder) const noexcept {
        return held_[holder + 1];
    }
    [[nodiscard]] const Layer& id(std::size_t entity) const noexcept {
        return outline_.stretches[entity].id;
    }
    [[nodiscard]] bool anonymous(std::size_t entity) const noexcept {
        return id(entity).node == nullptr;
    }

    /// Of all that its own statement says, but for its id.
    [[nodiscard]] std::uint64_t content(std::size_t entity) const noexcept {
        std::uint64_t sum = 0;
        for (const Node& member : layers(entity).back().node->items())
            sum += *member.key != "id" ? combine(hash_text(*member.key), fingerprint(member)) : 0;
        return sum;
    }

    /// Of what it is an instance of.
    [[nodiscard]] std::uint64_t sort(std::size_t entity) const noexcept {
        const Node* kind = find_last(layers(entity), "kind");
        const Node* prefab = find_last(layers(entity), "prefab");
        return combine(kind != nullptr ? fingerprint(*kind) : 0,
                       prefab != nullptr ? fingerprint(*prefab) : 0);
    }

private:
    [[nodiscard]] Layers layers(std::size_t entity) const noexcept {
        return outline_.layers_of(outline_.stretches[entity]);
    }

    const Outline& outline_;
    std::vector<Entities> held_;
};

class Matcher {
public:
    Matcher(const Outline& before, const Outline& after)
        : found(after.size, no_entity), before_(before), after_(after), taken_(before.size) {
        // An id of the file's own goes with its entity wherever that moves.
        for (std::size_t entity = 0; entity != after.size; ++entity) {
            if (after_.anonymous(entity) || after_.id(entity).scope != 0) continue;
            const std::optional<std::size_t> old = before.ids.find(0, *after_.id(entity).node);
            if (old && !before_.anonymous(*old) && before_.id(*old).scope == 0) pair(entity, *old);
        }
        match_held(no_entity, no_entity);
        for (std::size_t entity = 0; entity != after.size; ++entity) {
            if (found[entity] != no_entity) match_held(entity, found[entity]);
        }
    }

    Entities found;

private:
    void pair(std::size_t entity, std::size_t old) {
        found[entity] = old;
        taken_[old] = true;
    }

    void drop_paired(Entities& news, Entities& olds) const {
        std::erase_if(news, [&](std::size_t entity) { return found[entity] != no_entity; });
        std::erase_if(olds, [&](std::size_t old) { return taken_[old]; });
    }

    /// Pairs, in order, those with equal keys.
    template <class Key>
    void pair_by(Entities& news, Entities& olds, Key key) {
        if (news.empty() || olds.empty()) return;
        std::unordered_map<std::uint64_t, Entities> waiting;
        for (auto old = olds.rbegin(); old != olds.rend(); ++old)
            waiting[key(before_, *old)].push_back(*old);
        for (const std::size_t entity : news) {
            const auto same = waiting.find(key(after_, entity));
            if (same == waiting.end() || same->second.empty()) continue;
            pair(entity, same->second.back());
            same->second.pop_back();
        }
        drop_paired(news, olds);
    }

    void match_held(std::size_t holder, std::size_t old_holder) {
        Entities news = after_.held_by(holder);
        Entities olds = before_.held_by(old_holder);
        drop_paired(news, olds);
        if (news.empty() || olds.empty()) return;

        const auto with_inner_ids = [](const Side& side, Entities entities) {
            std::erase_if(entities, [&](std::size_t entity) {
                return side.anonymous(entity) || side.id(entity).scope == 0;
            });
            return entities;
        };
        Entities named = with_inner_ids(after_, news);
        Entities old_named = with_inner_ids(before_, olds);
        pair_by(named, old_named, [](const Side& side, std::size_t entity) {
            return hash_text(*id_text(*side.id(entity).node));
        });
        std::erase_if(olds, [&](std::size_t old) { return !before_.anonymous(old); });
        drop_paired(news, olds);

        // Twins stay where they are, whether an edit keeps the count or adds and removes in one
        // place.
        const auto alike = [&](std::size_t entity, std::size_t old) {
            return after_.content(entity) == before_.content(old);
        };
        const std::size_t common = std::min(news.size(), olds.size());
        std::size_t front = 0;
        for (; front != common && (news.size() == olds.size() || alike(news[front], olds[front]));
             ++front) {
            if (alike(news[front], olds[front])) pair(news[front], olds[front]);
        }
        for (std::size_t back = 1;
             front + back <= common && alike(news[news.size() - back], olds[olds.size() - back]);
             ++back)
            pair(news[news.size() - back], olds[olds.size() - back]);
        drop_paired(news, olds);

        pair_by(news, olds,
                [](const Side& side, std::size_t entity) { return side.content(entity); });
        std::erase_if(news, [&](std::size_t entity) { return !after_.anonymous(entity); });
        pair_by(news, olds, [](const Side& side, std::size_t entity) { return side.sort(entity); });
    }

    Side before_;
    Side after_;
    std::vector<bool> taken_;
};

} // namespace

std::vector<std::size_t> match_entities(const Outline& before, const Outline& after) {
    return Matcher{before, after}.found;
}

} // namespace ontic::detail::io

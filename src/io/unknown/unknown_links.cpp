#include "unknown_links.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace ontic::detail::io {

namespace {

class UnknownLinker {
public:
    using Family = UnknownFile::Family;

    UnknownLinker(const BoundBackend& source, SavedEntities& saved_entities) noexcept
        : source_(source), saved_entities_(saved_entities) {}

    void link(std::span<const Family> families) {
        for (const Family& family : families) {
            if (is_unknown(family.parent) && saved_entities_.place_of(family.parent))
                unlinked_.emplace(family.parent, &family);
        }
        for (const Family& family : families) {
            if (!is_unknown(family.parent) && saved_entities_.place_of(family.parent))
                link_known(family);
        }
        // The rest have no known ancestor, so their known children were loaded as roots.
        for (const auto& [parent, family] : unlinked_) {
            for (std::size_t i = 0; i != family->children.size(); ++i) {
                const Entity child = family->children[i];
                if (is_unknown(child) || !source_.parent_of(child)) put({child, parent, i});
            }
        }
    }

private:
    struct Link {
        Entity child;
        Entity parent;
        std::size_t order;
    };
    /// A known entity that the file has below `top`, an unknown child of a known parent.
    struct Adopted {
        Link link;
        Entity top;
        std::size_t rank; ///< In the order in which the load gave them to that parent.
    };
    using AdoptedMap = std::unordered_map<Entity, Adopted>;

    void put(const Link& link) {
        const std::optional<std::uint64_t> place = saved_entities_.place_of(link.child);
        if (!place) return;
        saved_entities_.parents[static_cast<std::size_t>(*place)] =
            static_cast<std::uint32_t>(*saved_entities_.place_of(link.parent));
        saved_entities_.orders[static_cast<std::size_t>(*place)] =
            static_cast<std::uint32_t>(link.order);
    }

    /// Links the unknown entities below `top`, and notes the known ones that they lead to.
    void descend(Entity top, Entity parent, AdoptedMap& adopted) {
        for (std::vector<Link> next = {{top, parent, 0}}; !next.empty();) {
            const Link link = next.back();
            next.pop_back();
            if (!is_unknown(link.child)) {
                adopted.emplace(link.child, Adopted{link, top, adopted.size()});
                continue;
            }
            put(link);
            const auto own = unlinked_.extract(link.child);
            for (std::size_t i = own ? own.mapped()->children.size() : 0; i-- != 0;)
                next.push_back({own.mapped()->children[i], link.child, i});
        }
    }

    /// The parent's children in the backend. Those that it has adopted go back below their `top`,
    /// which takes their place, as far as they are still side by side and in their order.
    std::vector<Entity> fold_children(Entity parent, const AdoptedMap& adopted) {
        std::vector<Entity> children;
        std::unordered_set<Entity> tops;
        const Adopted* previous = nullptr;
        for (const Entity child : source_.children(parent)) {
            if (!saved_entities_.place_of(child)) continue;
            const auto found = adopted.find(child);
            const Adopted* one = found != adopted.end() ? &found->second : nullptr;
            if (one != nullptr && tops.insert(one->top).second) {
                children.push_back(one->top);
            } else if (one == nullptr || previous == nullptr || previous->top != one->top ||
                       previous->rank > one->rank) {
                children.push_back(child);
                one = nullptr;
            }
            if (one != nullptr) put(one->link);
            previous = one;
        }
        return children;
    }

    /// Any other unknown child follows the nearest sibling before it that is still there.
    void link_known(const Family& family) {
        AdoptedMap adopted;
        for (const Entity child : family.children) {
            if (is_unknown(child)) descend(child, family.parent, adopted);
        }
        const std::vector<Entity> children = fold_children(family.parent, adopted);
        const std::unordered_set<Entity> present(children.begin(), children.end());
        std::unordered_map<Entity, std::vector<Entity>> followers;
        Entity last;
        for (const Entity child : family.children) {
            if (present.contains(child)) {
                last = child;
            } else if (is_unknown(child)) {
                followers[last].push_back(child);
            }
        }
        std::size_t order = 0;
        const auto add = [&](Entity child) { put({child, family.parent, order++}); };
        std::ranges::for_each(followers[Entity{}], add);
        for (const Entity child : children) {
            add(child);
            std::ranges::for_each(followers[child], add);
        }
    }

    const BoundBackend& source_;
    SavedEntities& saved_entities_;
    std::unordered_map<Entity, const Family*> unlinked_; ///< Those of saved, unknown parents.
};

} // namespace

void link_unknown(const BoundBackend& source, const UnknownFile& file,
                  SavedEntities& saved_entities) {
    UnknownLinker{source, saved_entities}.link(file.families);
}

} // namespace ontic::detail::io

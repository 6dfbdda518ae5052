#include "alignment.hpp"
#include "patcher.hpp"

#include <ontic/core/detail/mix.hpp>

// Gives a container the items of another, and uses its own items wherever it can tell which they
// are.

namespace ontic::detail::io {

namespace {

/// An element, or a key and its value.
struct Item {
    ValueBuffer first;
    ValueBuffer second;
};

const Type& first_type(const Type& type) noexcept {
    return type.sort == Type::Sort::map ? type.key() : type.element();
}

/// What a container's items would be saved as, in the order in which it visits them.
class ItemList {
public:
    ItemList(const Type& type, const void* container, const Patcher& patcher) {
        Encoder encoder{nodes_, patcher.ids()};
        encoder.sharing = [&](const Type& pointer, const void* at) -> std::optional<std::uint64_t> {
            const FileObject* object =
                patcher.file_object
                    ? patcher.file_object(pointer.owner(at).get(), pointer.element())
                    : nullptr;
            if (object == nullptr) return std::nullopt;
            return hash_text(object->key.first);
        };
        // A value that can't be encoded is like no other: its whole has been refused already.
        const auto encoded = [&](const Type& of, const void* value) {
            return encoder.encode(of, value).value_or(Node{});
        };
        type.for_each(container, [&](const void* first, const void* second) {
            const Node& node = firsts_.emplace_back(encoded(first_type(type), first));
            keys.push_back(fingerprint(node));
            items.contents.push_back(
                second != nullptr
                    ? combine(keys.back(), fingerprint(encoded(type.element(), second)))
                    : keys.back());
        });
        items.leaves = [this](std::size_t item, std::vector<HashedLeaf>& leaves) {
            add_leaves(firsts_[item], 0, leaves);
        };
        if (type.unordered) items.placeless.assign(size(), true);
    }

    [[nodiscard]] std::size_t size() const noexcept { return keys.size(); }

    Sequence items;
    std::vector<std::uint64_t> keys; ///< Of a map; otherwise the same as the contents.

private:
    NodeBuilder nodes_;
    std::vector<Node> firsts_;
};

Alignment aligned(const Type& type, const ItemList& before, const ItemList& after) {
    Alignment alignment{before.size(), after.size()};
    const bool by_key = type.sort == Type::Sort::map;
    if (!by_key) alignment.pair_evident(before.items, after.items);
    // Of equal items, any is better than a new one.
    alignment.pair_equal(before.items.contents, after.items.contents);
    if (by_key) alignment.pair_equal(before.keys, after.keys);
    return alignment;
}

/// For each item of `after`, the one of `live` that it is. The game may have changed the items too,
/// so the way leads through `before`, which both come from.
Alignment sources(const Type& type, const ItemList& before, const ItemList& after,
                  const ItemList& live) {
    if (type.sort == Type::Sort::map) return aligned(type, live, after);
    const Alignment edit = aligned(type, before, after);
    const Alignment play = aligned(type, live, before);
    Alignment both{live.size(), after.size()};
    for (std::size_t item = 0; item != after.size(); ++item) {
        if (edit.olds[item] != unpaired && play.olds[edit.olds[item]] != unpaired)
            both.pair(item, play.olds[edit.olds[item]]);
    }
    both.pair_equal(live.items.contents, after.items.contents);
    return both;
}

/// Leaves the container empty. All the room is made first, so a lack of memory takes no item.
std::vector<Item> take_items(const Type& type, void* container) {
    std::vector<Item> items;
    type.for_each(container, [&](const void* /*first*/, const void* second) {
        items.push_back({ValueBuffer{first_type(type)},
                         second != nullptr ? ValueBuffer{type.element()} : ValueBuffer{}});
    });
    const auto take = [&](const Type& of, const void* value, ValueBuffer& box) {
        // A container of the program's own may share its items with its copies.
        if (!type.naming.name.empty() && of.copy != nullptr) return box.add_copy(value);
        // Sound: the container isn't const, and is cleared before it looks at a key again.
        of.move(box.end(), const_cast<void*>(value));
        box.built();
    };
    auto item = items.begin();
    type.for_each(container, [&](const void* first, const void* second) {
        take(first_type(type), first, item->first);
        if (second != nullptr) take(type.element(), second, item->second);
        ++item;
    });
    type.clear(container);
    return items;
}

/// What a patch has done to a container.
struct Rearrangement {
    void put_back(const Type& type, void* container, const Patcher& patcher) {
        const ItemList listing{type, container, patcher};
        std::vector<Item> now = take_items(type, container);
        Alignment still{contents.size(), now.size()};
        still.pair_equal(contents, listing.items.contents);
        for (std::size_t item = 0; item != now.size(); ++item) {
            const std::size_t old =
                still.olds[item] != unpaired ? from[still.olds[item]] : unpaired;
            if (old != unpaired) olds[old] = std::move(now[item]);
        }
        for (auto& [old, reversal] : first_edits) reversal.run(olds[old].first.get());
        for (auto& [old, reversal] : second_edits) reversal.run(olds[old].second.get());
        for (const Item& item : olds) type.insert(container, item.first.get(), item.second.get());
        if (type.finish != nullptr) type.finish(container);
    }

    std::vector<Item> olds;              ///< Those that have gone back in are moved from.
    std::vector<std::uint64_t> contents; ///< Of each new item.
    std::vector<std::size_t> from;       ///< For each new item, the old one that it is.
    std::vector<std::pair<std::size_t, Reversal>> first_edits = {};
    std::vector<std::pair<std::size_t, Reversal>> second_edits = {};
    bool begun = false;
};

} // namespace

Result<void> Patcher::patch_items(const Type& type, void* before, void* after, void* live,
                                  Reversal& reversal) {
    const ItemList wanted{type, after, *this};
    const auto change = std::make_shared<Rearrangement>(Rearrangement{
        {},
        wanted.items.contents,
        sources(type, ItemList{type, before, *this}, wanted, ItemList{type, live, *this}).olds});
    const std::vector<Item> news = take_items(type, after);
    reversal.add([&type, change, this](void* container) {
        if (change->begun) change->put_back(type, container, *this);
    });
    change->olds = take_items(type, live);
    change->begun = true;

    const auto overwrite = [&](const Type& of, ValueBuffer Item::* part, std::size_t item,
                               auto& edits) -> Result<void> {
        void* const kept = (change->olds[change->from[item]].*part).get();
        void* const fresh = (news[item].*part).get();
        if (kept == nullptr || same(of, kept, fresh)) return {};
        return patch(of, kept, fresh, kept,
                     edits.emplace_back(change->from[item], Reversal{}).second);
    };
    for (std::size_t item = 0; item != news.size(); ++item) {
        if (change->from[item] == unpaired) continue;
        Result<void> done = overwrite(first_type(type), &Item::first, item, change->first_edits);
        if (done) done = overwrite(type.element(), &Item::second, item, change->second_edits);
        if (!done) return done;
    }
    for (std::size_t item = 0; item != news.size(); ++item) {
        const std::size_t old = change->from[item];
        const Item& next = old != unpaired ? change->olds[old] : news[item];
        type.insert(live, next.first.get(), next.second.get());
    }
    if (type.finish != nullptr) type.finish(live);
    return {};
}

} // namespace ontic::detail::io

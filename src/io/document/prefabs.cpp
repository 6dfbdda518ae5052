#include "prefabs.hpp"

#include "wording.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

Error too_deep(const Document& document, const Node& at) {
    return document.fault(
        at, joined({"prefabs and children nest more than ", std::to_string(deepest), " deep"}),
        ErrorCode::out_of_capacity);
}

} // namespace

void Prefabs::Expansion::add(const Expansion& other) noexcept {
    constexpr std::uint64_t most = std::uint64_t{1} << 62U;
    entities = std::min(entities + other.entities, most);
    weight = std::min(weight + other.weight, most);
    depth = std::max(depth, other.depth);
}

Prefabs::Prefabs(const Document& document)
    : document_(document), index_(document.root.find("prefabs")) {}

Result<Prefabs::Expansion> Prefabs::measure(const Node& entity, std::size_t depth) {
    if (depth == deepest) return too_deep(document_, entity);
    Expansion total = {1, 0, 0};
    if (const Node* name = entity.find("prefab")) {
        const Node* prefab = find(*name);
        if (prefab == nullptr) {
            Suggestion suggestion{name->text()};
            for (const Node& known : items_of(document_.root.find("prefabs")))
                suggestion.consider(*known.key);
            return document_.fault(
                *name, joined({"there is no prefab ", described(*name), suggestion.text()}));
        }
        const Result<Expansion> base = measure_prefab(*prefab, *name, depth + 1);
        if (!base) return base;
        total = *base;
    }
    for (const Node& child : items_of(entity.find("children"))) {
        const Result<Expansion> below = measure(child, depth + 1);
        if (!below) return below;
        total.add(*below);
    }
    if (++total.depth + depth > deepest) return too_deep(document_, entity);
    return total;
}

Result<Prefabs::Expansion> Prefabs::measure_prefab(const Node& prefab, const Node& use,
                                                   std::size_t depth) {
    const auto [place, first] = measured_.try_emplace(&prefab);
    std::optional<Expansion>& known = place->second;
    if (known) return *known;
    if (!first) {
        return document_.fault(use,
                               joined({"the prefab ", in_quotes(*prefab.key), " contains itself"}),
                               ErrorCode::cycle);
    }
    Result<Expansion> total = measure(prefab, depth);
    if (total) {
        total->add({0, weight(prefab), 0});
        known = *total;
    }
    return total;
}

} // namespace ontic::detail::io

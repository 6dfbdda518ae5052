#include "blank_entities.hpp"

#include "io/load/loader.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

/// The check has read the references in a column of fixed size as places, and not by id.
Result<void> find_in_columns(Loader& loader, std::vector<std::size_t>& referred) {
    const Guard done_with{[&] { loader.decoder.references.found = nullptr; }};
    loader.decoder.references.found = &referred;
    Result<void> read;
    for (std::size_t i = 0; read && i != loader.plans.size(); ++i) {
        if (loader.plans[i].columns && loader.plans[i].has_references)
            read = loader.read_again(loader.outline.stretches[i], [](auto, const auto&) {});
    }
    return read;
}

/// Spares the blank parents of the entities that are spawned, and so theirs too.
void spare_parents(const Loader& loader, std::vector<bool>& aside) {
    std::vector<std::size_t> parents(aside.size(), no_entity);
    for (const Outline::Link& link : loader.outline.links) parents[link.child] = link.parent;
    const std::vector<bool> dropped = loader.dropped();
    for (std::size_t child = 0; child != aside.size(); ++child) {
        if (aside[child] || dropped[child]) continue;
        for (std::size_t at = parents[child]; at != no_entity && aside[at]; at = parents[at])
            aside[at] = false;
    }
}

} // namespace

Result<void> set_blanks_aside(Loader& loader, std::vector<std::size_t> referred) {
    if (std::ranges::all_of(loader.blanks, &Loader::Blank::spawned)) return {};
    if (Result<void> found = find_in_columns(loader, referred); !found) return found;
    std::vector<bool> aside(loader.outline.size);
    for (const Loader::Blank& blank : loader.blanks) aside[blank.entity] = !blank.spawned;
    for (const std::size_t entity : referred) aside[entity] = false;
    spare_parents(loader, aside);
    loader.set_aside(std::move(aside));
    return {};
}

} // namespace ontic::detail::io

#pragma once

#include <ontic/backend/detail/footprint.hpp>
#include <ontic/inspect/detail/kind_shape.hpp>
#include <ontic/query/detail/writing.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace ontic::detail::inspection {

/// A backend and its schema, with their types erased.
struct Subject {
    std::string_view name;
    void* backend;
    const io::Writing* writing;
    std::span<const KindShape> shapes;                           ///< One for each entry.
    std::vector<ArchetypeFootprint> (*measure)(void*) = nullptr; ///< If the backend can.
    /// Appends every handle. Null for a backend that gives them in blocks.
    void (*list)(void*, std::vector<Entity>&) = nullptr;
    /// Null without a hierarchy.
    std::vector<Entity> (*first_children)(void*, Entity parent, std::size_t most) = nullptr;
};

template <class Listed>
constexpr KindShape entry_shape() noexcept {
    if constexpr (Listed::is_kind) {
        return kind_shape<typename Listed::Type>;
    } else {
        return {};
    }
}

template <class B>
void list_entities(void* backend, std::vector<Entity>& all) {
    Raw<B>::for_each_id(as<B>(backend),
                        [&](IdOf<B> id) { all.push_back(Ids<B>::to_entity(as<B>(backend), id)); });
}

template <class B>
std::vector<Entity> first_children(void* backend, Entity parent, std::size_t most) {
    std::vector<Entity> found;
    if constexpr (Raw<B>::own_tree) {
        ontic::for_each_child(as<B>(backend), parent, [&](Entity child) {
            if (found.size() != most) found.push_back(child);
        });
    } else {
        const Tree tree{as<B>(backend)};
        for (std::size_t slot = 0; found.size() != most; ++slot) {
            const Entity child = tree.child_from(parent, slot);
            if (!child) break;
            found.push_back(child);
        }
    }
    return found;
}

template <class... Entry, class B>
Subject subject_of(B& backend) noexcept {
    static constexpr std::array<KindShape, sizeof...(Entry)> shapes = {
        entry_shape<SchemaEntry<Entry>>()...};
    Subject subject = {type_name<B>.substr(0, type_name<B>.find('<')), std::addressof(backend),
                       &io::writing_of<B, Entry...>(), shapes};
    if constexpr (Footprint<B>::present)
        subject.measure = [](void* held) { return Footprint<B>::measure(as<B>(held)); };
    if constexpr (!Blocks<B>::present) subject.list = &list_entities<B>;
    if constexpr (holds_hierarchy<B>) subject.first_children = &first_children<B>;
    return subject;
}

} // namespace ontic::detail::inspection

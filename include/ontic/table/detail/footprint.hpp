#pragma once

#include <ontic/backend/functions.hpp>
#include <ontic/table/table.hpp>

#include <cstddef>

namespace ontic::detail {

template <class K, class... F>
ArchetypeFootprint table_footprint(Table<K>& table, List<F...> /*fields*/) {
    auto& store = TableAccess::store(table);
    std::size_t row_bytes = sizeof(Entity);
    const auto add = [&]<class L>(L& /*leaf*/) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a cell may be a pointer
        row_bytes += sizeof(typename L::Cell);
    };
    store.root.for_each_leaf(add);
    const Entity sample = store.size() != 0 ? store.id_at(0) : Entity{};
    return {{component_label<Kind<K>>, component_label<typename F::Component>...},
            row_bytes,
            {{sample, store.size(), store.capacity(), row_bytes * store.capacity()}}};
}

} // namespace ontic::detail

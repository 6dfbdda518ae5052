#pragma once

#include <ontic/backend/detail/footprint.hpp>
#include <ontic/table/tables.hpp>

#include <cstddef>
#include <vector>

namespace ontic {

/// Each table counts as an archetype with one pool.
template <class... K>
struct detail::Footprint<Tables<K...>> {
    static constexpr bool present = true;

    static std::vector<ArchetypeFootprint> measure(Tables<K...>& backend) {
        return {of_table(backend.template table<K>(), FieldsOf<K>{})...};
    }

private:
    template <class Stored, class... F>
    static ArchetypeFootprint of_table(Table<Stored>& table, List<F...> /*fields*/) {
        auto& store = TableAccess::store(table);
        std::size_t row_bytes = sizeof(Entity);
        const auto add = [&]<class L>(L& /*leaf*/) {
            // NOLINTNEXTLINE(bugprone-sizeof-expression): a cell may be a pointer
            row_bytes += sizeof(typename L::Cell);
        };
        store.root.for_each_leaf(add);
        const Entity sample = store.size() != 0 ? store.id_at(0) : Entity{};
        return {{component_label<Kind<Stored>>, component_label<typename F::Component>...},
                row_bytes,
                {{sample, store.size(), store.capacity(), row_bytes * store.capacity()}}};
    }
};

} // namespace ontic

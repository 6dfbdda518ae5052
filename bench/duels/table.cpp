#include "../contenders.hpp"
#include "../vectors.hpp"

namespace bench {

namespace {

template <bool Reserved>
Round insert_into_table(std::size_t /*count*/) {
    ontic::Table<Row> table;
    const auto work = [&] {
        if (Reserved) table.reserve(entities);
        for (std::size_t i = 0; i != entities; ++i) table.insert(row_of(i));
    };
    return {time_once(work), digest(table)};
}

template <bool Reserved>
Round push_onto_vectors(std::size_t /*count*/) {
    Vectors vectors;
    const auto work = [&] {
        if (Reserved) vectors.reserve(entities);
        for (std::size_t i = 0; i != entities; ++i) vectors.push(row_of(i));
    };
    return {time_once(work), digest(vectors)};
}

} // namespace

std::vector<Contender> table_contenders() {
    return {{"table_insert", "ontic", &insert_into_table<false>},
            {"table_insert", "vectors", &push_onto_vectors<false>},
            {"table_insert_reserved", "ontic", &insert_into_table<true>},
            {"table_insert_reserved", "vectors", &push_onto_vectors<true>}};
}

} // namespace bench

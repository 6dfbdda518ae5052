#pragma once

#include <ontic/adapters/flecs/components.hpp>
#include <ontic/adapters/flecs/runtime_components.hpp>
#include <ontic/backend/block_source.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/kind/parent.hpp>
#include <ontic/ops/roles.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

// Queries on a Flecs world. Each list of terms is one cached query, and Flecs defers while it runs.
// A table is one block, unless a term lies in a sparse set or is one that Flecs isn't given, such
// as a Parent: those are found by entity.

namespace ontic::detail {

/// The adapter's `native_type`. A Parent has none.
struct FlecsTerm {
    Result<const FlecsType*> (*type)(const QueryTerm& term, ecs_world_t* world, FlecsState* state);
    /// Whether it is a kind's field or is marked as a component, and so stands for no singleton.
    bool (*on_entities)() noexcept;
};

template <class C>
inline constexpr FlecsTerm flecs_term = {
    [](const QueryTerm&, ecs_world_t* world, FlecsState* state) {
        return flecs_type<C>(world, state, true);
    },
    []() noexcept {
        return is_marked<ComponentTag, C> || Roles<C>::field.load(std::memory_order_relaxed);
    }};

/// For each term whose `component` was defined at run time.
inline constexpr FlecsTerm flecs_runtime_term = {
    [](const QueryTerm& term, ecs_world_t* world, FlecsState* state) {
        return flecs_type(world, state, *term.component);
    },
    []() noexcept { return true; }};

class FlecsSource final : public BlockSource {
public:
    /// Null for a query that requires no component, or has more terms than Flecs takes.
    static BlockSource* open(ecs_world_t* world, const QueryRequest& request,
                             std::pmr::memory_resource& memory) {
        std::size_t given = 0;
        bool requires_one = false;
        for (const QueryTerm& term : request.terms) {
            if (native(term) == nullptr) continue;
            ++given;
            requires_one = requires_one || is_required(term);
        }
        if (!requires_one || given > FLECS_TERM_COUNT_MAX) return nullptr;
        auto* source = make_in<FlecsSource>(memory, world, request.backend, request.terms, memory);
        Guard unused{[&] { source->~FlecsSource(); }};
        source->it_ = ecs_query_iter(world, find_query(world, request.terms));
        source->iterating_ = true;
        if (request.copyable) source->list_tables();
        unused.dismiss();
        return source;
    }

    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): `open` sets the iterator
    FlecsSource(ecs_world_t* world, void* backend, std::span<const QueryTerm> terms,
                std::pmr::memory_resource& memory)
        : world_(world), backend_(backend), running_(world), terms_(terms),
          fields_(array_in<Field>(memory, terms.size())) {}
    FlecsSource(const FlecsSource&) = delete;
    FlecsSource& operator=(const FlecsSource&) = delete;
    ~FlecsSource() override {
        if (iterating_) ecs_iter_fini(&it_);
    }

    bool next(QueryBlock& block, BlockColumn* room) override {
        while (row_ != table_.count || next_table()) {
            const std::size_t first = row_;
            row_ = table_.by_entity ? first + 1 : table_.count;
            if (!find_columns(first, room)) continue;
            block = {table_.entities + first, room, 0, row_ - first};
            return true;
        }
        return false;
    }

    BlockSource* copy(std::pmr::memory_resource& memory) const override {
        auto* made = make_in<FlecsSource>(memory, world_, backend_, terms_, memory);
        std::copy_n(fields_, terms_.size(), made->fields_);
        made->listed_ = listed_;
        made->position_ = position_;
        made->table_ = table_;
        made->row_ = row_;
        return made;
    }

private:
    struct Table {
        const ecs_entity_t* entities = nullptr;
        std::size_t count = 0;
        bool by_entity = false;
    };
    /// Where one term is in a table.
    struct Field {
        void* column = nullptr;
        std::uint32_t size = 0;
        ecs_entity_t sparse = 0; ///< The id, of a term without a column.
    };
    struct Listed {
        std::vector<Table> tables;
        std::vector<Field> fields; ///< For each table, one for each term.
    };

    /// Null for a term that Flecs isn't given.
    static const FlecsTerm* native(const QueryTerm& term) noexcept {
        if (term.component != nullptr && term.component->is_defined()) return &flecs_runtime_term;
        return static_cast<const FlecsTerm*>(term.native); // Sound: it is this adapter's.
    }
    static bool found_by_entity(const QueryTerm& term) noexcept {
        return native(term) == nullptr && term.stored() != Match::any;
    }
    static bool is_required(const QueryTerm& term) noexcept {
        return term.stored() == Match::fetch || term.stored() == Match::with;
    }

    static ecs_query_t* find_query(ecs_world_t* world, std::span<const QueryTerm> terms) {
        FlecsState* state = FlecsState::of(world);
        FlecsQuery::Key keys[FLECS_TERM_COUNT_MAX];
        std::size_t count = 0;
        std::uint64_t hash = 0;
        for (const QueryTerm& term : terms) {
            if (native(term) == nullptr) continue;
            const Result<const FlecsType*> type = native(term)->type(term, world, state);
            FlecsQuery::Key& key = keys[count++];
            key.id = type ? (*type)->id : 0;
            key.oper = static_cast<std::int16_t>(is_required(term)              ? EcsAnd
                                                 : term.match == Match::without ? EcsNot
                                                                                : EcsOptional);
            key.inout = static_cast<std::int16_t>(
                !term.fetched() || !type || (*type)->info == nullptr ? EcsInOutNone
                : term.written && term.scopes == 0                   ? EcsInOut
                                                                     : EcsIn);
            hash = combine(hash, key.id + static_cast<std::uint64_t>(key.oper + 16 * key.inout));
        }
        const std::span<const FlecsQuery::Key> wanted{keys, count};
        // Sound, twice: the table holds nothing else.
        const auto same = [&](const HashTable::Entry& entry) {
            return std::ranges::equal(static_cast<FlecsQuery*>(entry.value)->terms, wanted);
        };
        const HashTable::Entry* known =
            state != nullptr ? state->queries.find(hash, same) : nullptr;
        return known != nullptr ? static_cast<FlecsQuery*>(known->value)->query
                                : make_query(world, state, wanted, hash);
    }

    ONTIC_COLD static ecs_query_t* make_query(ecs_world_t* stage, FlecsState* state,
                                              std::span<const FlecsQuery::Key> keys,
                                              std::uint64_t hash) {
        ONTIC_CHECK(!flecs_is_threaded(stage),
                    "ontic: Flecs makes no query while it runs a system on several "
                    "threads; run this one once before");
        const FlecsImmediate now{stage};
        ecs_query_desc_t wanted = {};
        wanted.cache_kind = EcsQueryCacheAuto;
        ecs_term_t* term = wanted.terms;
        for (const FlecsQuery::Key& key : keys) {
            // A type that Flecs can't tell from another reads as absent.
            term->id = key.id != 0 ? key.id : ecs_new(now.world);
            term->src.id = EcsThis | EcsIsVariable | EcsSelf;
            term->oper = key.oper;
            term++->inout = key.inout;
        }
        ecs_query_t* query = ecs_query_init(now.world, &wanted);
        ONTIC_CHECK(query != nullptr, "ontic: Flecs refused a query; its log says why");
        state->own_queries.push_back({query, {keys.begin(), keys.end()}});
        state->queries.insert(hash, nullptr, &state->own_queries.back());
        return query;
    }

    /// A Flecs iterator can't be copied.
    void list_tables() {
        const auto listed = std::make_shared<Listed>();
        while (next_table()) {
            listed->tables.push_back(table_);
            listed->fields.insert(listed->fields.end(), fields_, fields_ + terms_.size());
        }
        listed_ = listed;
        table_ = {};
    }

    bool next_table() {
        if (listed_ && position_ != listed_->tables.size()) {
            std::copy_n(&listed_->fields[position_ * terms_.size()], terms_.size(), fields_);
            table_ = listed_->tables[position_++];
            row_ = 0;
            return true;
        }
        while (iterating_ && (iterating_ = ecs_query_next(&it_))) {
            if (!find_fields()) continue;
            row_ = 0;
            return true;
        }
        return false;
    }

    /// False for a singleton, which Flecs's query finds too, where entities were asked for.
    bool find_fields() {
        Table table = {it_.entities, static_cast<std::size_t>(it_.count)};
        std::int8_t next = 0;
        for (std::size_t i = 0; i != terms_.size(); ++i) {
            const QueryTerm& term = terms_[i];
            table.by_entity = table.by_entity || found_by_entity(term);
            if (native(term) == nullptr) continue;
            const std::int8_t number = next++;
            if (it_.count == 1 && is_required(term) && it_.entities[0] == it_.ids[number] &&
                native(term)->on_entities())
                return false;
            Field& field = fields_[i] = {};
            const ecs_termset_t bit = ecs_termset_t{1} << number;
            if (!term.fetched() || (!is_required(term) && (it_.set_fields & bit) == 0)) continue;
            field.size = static_cast<std::uint32_t>(it_.sizes[number]);
            if (field.size == 0) {
                field.column = world_; // A tag is only present.
            } else if ((it_.row_fields & bit) != 0) {
                field.sparse = it_.ids[number];
                table.by_entity = true;
            } else {
                field.column = ecs_field_w_size(&it_, field.size, number);
            }
        }
        table_ = table;
        return true;
    }

    /// For the block that starts at `row`. False if it doesn't match after all.
    bool find_columns(std::size_t row, BlockColumn* columns) const {
        for (std::size_t i = 0; i != terms_.size(); ++i) {
            const Field& field = fields_[i];
            void* first = field.column;
            if (found_by_entity(terms_[i])) {
                const QueryTerm& term = terms_[i];
                first = term.find(term, backend_, Entity::from_bits(table_.entities[row]));
                if (first != nullptr ? term.match == Match::without : is_required(term))
                    return false;
            } else if (field.sparse != 0) {
                first = flecs_own_value(world_, table_.entities[row], field.sparse);
            } else if (first != nullptr) {
                first = static_cast<std::byte*>(first) + row * field.size;
            }
            columns[i] = {first, nullptr, field.size};
        }
        return true;
    }

    ecs_world_t* world_;
    void* backend_;
    FlecsDeferred running_;
    std::span<const QueryTerm> terms_;
    Field* fields_; ///< By term.
    ecs_iter_t it_;
    bool iterating_ = false;
    std::shared_ptr<const Listed> listed_;
    std::size_t position_ = 0; ///< Of the next table there.
    Table table_;
    std::size_t row_ = 0;
};

} // namespace ontic::detail

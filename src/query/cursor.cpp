#include "listed_rows.hpp"
#include "sources.hpp"

#include <ontic/backend/change_reader.hpp>
#include <ontic/backend/detail/value_set.hpp>
#include <ontic/query/detail/cursor.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace ontic::detail {

namespace {

constexpr std::size_t no_row = ~std::size_t{0};

/// The first row from `row` whose bit is set in `bits(row)`, or `end`.
template <class Bits>
std::size_t first_set(std::size_t row, std::size_t end, Bits bits) noexcept {
    for (; row < end; row += word_rows - row % word_rows) {
        if (const std::uint64_t found = bits(row) >> (row % word_rows))
            return std::min(end, row + static_cast<std::size_t>(std::countr_zero(found)));
    }
    return end;
}

} // namespace

bool QueryInfo::only_global_shares() const noexcept {
    bool any = false;
    for (const QueryTerm& term : terms()) {
        if (!term.global && !term.supplied) return false;
        any = any || term.global;
    }
    return any;
}

Entity QueryInfo::entity_at(const void* ids, std::size_t row) const noexcept {
    // Sound: a host has no `bits_of` only if its ids are entities.
    return host->bits_of != nullptr ? host->bits_of(id_at(ids, row))
                                    : static_cast<const Entity*>(ids)[row];
}

void QueryInfo::to_entities(void* backend, const void* ids, std::size_t rows,
                            Entity* entities) const {
    if (host->to_entities != nullptr) return host->to_entities(backend, ids, rows, entities);
    std::memcpy(static_cast<void*>(entities), ids, rows * sizeof(Entity));
}

void QueryInfo::announce(const QueryTerm& term, void* backend, const void* ids, std::size_t rows,
                         std::uint64_t tick) const noexcept {
    if (host->bits_of == nullptr)
        return term.announce(term, backend, {static_cast<const Entity*>(ids), rows}, tick);
    for (std::size_t row = 0; row != rows; ++row) {
        const Entity entity = entity_at(ids, row);
        term.announce(term, backend, {&entity, 1}, tick);
    }
}

bool find_row(const QueryRequest& request, Entity entity, BlockColumn* columns) {
    for (const QueryTerm& term : request.terms) {
        BlockColumn& column = *columns++;
        const Match match = term.stored();
        if (match == Match::any) continue;
        column.data = term.find(term, request.backend, entity);
        if (match != Match::maybe && (column.data != nullptr) == (match == Match::without))
            return false;
    }
    return true;
}

void* CursorMemory::do_allocate(std::size_t bytes, std::size_t alignment) {
    const std::size_t start = (used_ + alignment - 1) & ~(alignment - 1);
    if (alignment <= alignof(std::max_align_t) && start + bytes <= sizeof room_) {
        used_ = start + bytes;
        return room_ + start;
    }
    if (!overflow_)
        overflow_.emplace(upstream_ != nullptr ? upstream_ : std::pmr::get_default_resource());
    return overflow_->allocate(bytes, alignment);
}

Cursor::Cursor(void* backend, const QueryInfo& query, const CursorOptions& options,
               std::uint64_t tick)
    : backend_(backend), query_(query), options_(options), tick_(tick), memory_(options.memory) {}

Cursor::Cursor(void* backend, const QueryInfo& query, const CursorOptions& options)
    : Cursor(backend, query, options, 0) {
    const auto cached = query.host->cached;
    if (cached == nullptr || !query.ordinary || query.open != nullptr || options.splits ||
        options.reader != nullptr || options.wanted != 0 || options.tree != nullptr) {
        start();
        return;
    }
    lists_rows_ = options.lists_rows;
    const std::span<const CachedTable> tables = cached(backend, query.terms(), query.hash);
    cached_ = tables.data();
    cached_end_ = cached_ + tables.size();
}

Cursor::Cursor(const Cursor& whole, const QueryBlock& table)
    : Cursor(whole.backend_, whole.query_, {.lists_rows = whole.options_.lists_rows}, whole.tick_) {
    prepare(*whole.source_);
    cutting_ = true;
    static_cast<QueryBlock&>(table_) = table;
    begin_table();
}

Cursor::Cursor(const Cursor& other)
    : Cursor(other.backend_, other.query_, other.options_, other.tick_) {
    if (other.source_ != nullptr) {
        make_room();
        source_ = other.source_->copy(memory_);
        prepare(*source_);
        std::copy_n(other.columns_, query_.count, columns_);
    }
    cached_ = other.cached_;
    cached_end_ = other.cached_end_;
    lists_rows_ = other.lists_rows_;
    table_ = other.table_;
    if (other.table_.columns == other.columns_) table_.columns = columns_;
    if (resolved_ != nullptr && other.table_.columns == other.resolved_) {
        std::copy_n(other.resolved_, query_.count, resolved_);
        table_.columns = resolved_;
    }
    cutting_ = other.cutting_;
    cut_ = other.cut_;
    cut_.quick = false;
}

Cursor::~Cursor() {
    if (source_ != nullptr || always_cuts_ || loans_ != nullptr) close();
}

ONTIC_NOINLINE void Cursor::close() noexcept {
    end_block();
    for (std::size_t i = 0; loans_ != nullptr && i != 2 * query_.count; ++i) {
        if (loans_[i] != nullptr) loans_[i]->~RowLoan();
    }
    if (source_ != nullptr) source_->~BlockSource();
}

/// Makes what a source is given.
void Cursor::make_room() {
    columns_ = array_in<BlockColumn>(memory_, query_.count);
    if (options_.wanted == 0) return;
    wanted_ = array_in<WantedShare>(memory_, options_.wanted);
    options_.list_wanted(options_.values, wanted_);
}

ONTIC_NOINLINE void Cursor::start() {
    make_room();
    source_ = open();
    // Dated to the query's start, its writes are no news to its own reader.
    if (options_.reader != nullptr) tick_ = ReaderAccess::seen(*options_.reader);
    prepare(*source_);
}

BlockSource* Cursor::open() {
    if (options_.tree != nullptr) {
        BlockSource* ordered = open_parent_first(backend_, query_, options_, memory_);
        --query_.count; // The Parent was only for that.
        return ordered;
    }
    if (!query_.ordinary && query_.only_global_shares())
        return open_global_shares(backend_, query_, memory_);
    const QueryRequest request = {backend_,        query_.terms(),
                                  options_.reader, {wanted_, options_.wanted},
                                  query_.hash,     options_.copyable};
    const OpenSource own = query_.open != nullptr ? query_.open : query_.host->open;
    BlockSource* source = own != nullptr ? own(request, memory_) : nullptr;
    return source != nullptr ? source : query_.host->scan(request, memory_);
}

void Cursor::prepare(const BlockSource& source) {
    const std::size_t count = query_.count;
    const auto add_loan = [&](std::size_t place, const QueryTerm& term, QueryTerm::Lend make) {
        if (loans_ == nullptr) loans_ = array_in<RowLoan*>(memory_, 2 * count);
        loans_[place] = make(term, backend_, memory_);
    };
    for (std::size_t i = query_.ordinary ? count : 0; i != count; ++i) {
        const QueryTerm& term = query_.first[i];
        if (term.scopes != 0 && !source.resolves_shares) {
            if (fallbacks_ == nullptr) {
                fallbacks_ = array_in<void*>(memory_, count);
                resolved_ = array_in<BlockColumn>(memory_, count);
            }
            const ValueSet* shares = query_.host->shares(backend_);
            if (shares != nullptr && (term.scopes & only(Scope::world)) != 0) {
                if (const ValueSet::Node* node = shares->find(*term.type, OwnerId::world))
                    fallbacks_[i] = node->value;
            }
        }
        if (options_.bare && i + options_.wanted < count) continue;
        if (term.lend_copy != nullptr && !(term.copied && source.makes_copies))
            add_loan(i, term, term.lend_copy);
        if (term.lend_share != nullptr) add_loan(count + i, term, term.lend_share);
        announces_ = announces_ || term.announce != nullptr;
    }
    stepwise_ = loans_ != nullptr || (announces_ && options_.stepwise);
    lists_rows_ = options_.lists_rows && !announces_ && wanted_ == nullptr;
    always_cuts_ = cutting_ =
        loans_ != nullptr || announces_ || fallbacks_ != nullptr || wanted_ != nullptr;
}

bool Cursor::take_cached() noexcept {
    while (cached_ != cached_end_) {
        const CachedTable& table = *cached_++;
        if (*table.rows == 0) continue;
        static_cast<QueryBlock&>(table_) = {table.ids, table.columns, 0, *table.rows, table.plain};
        return true;
    }
    return false;
}

const RowBlock* Cursor::next_cached() {
    if (!take_cached()) return nullptr;
    return table_.plain ? &table_ : first_cut();
}

ONTIC_NOINLINE const RowBlock* Cursor::first_cut() {
    cutting_ = true;
    begin_table();
    return search_cut();
}

const RowBlock* Cursor::next_cut() {
    // Between scattered rows, the next run mostly begins and ends in the same word.
    const std::uint64_t rest = cut_.word >> (cut_.row % word_rows);
    if (!cut_.quick || rest == 0) return search_cut();
    const int gap = std::countr_zero(rest);
    const std::size_t first = cut_.row + static_cast<std::size_t>(gap);
    const std::size_t last = first + static_cast<std::size_t>(std::countr_one(rest >> gap));
    if (last % word_rows == 0 || last > cut_.last) return search_cut();
    block_.first = first;
    block_.last = cut_.row = last;
    return &block_;
}

ONTIC_NOINLINE const RowBlock* Cursor::search_cut() {
    cut_.quick = false;
    end_block();
    while (true) {
        while (cut_.row != cut_.last) {
            if ((cut_.listed ? cut_listed() : cut_run()) && (!always_cuts_ || lend()))
                return &block_;
        }
        if (source_ != nullptr ? !source_->next(table_, columns_) : !take_cached()) return nullptr;
        if (table_.plain && !always_cuts_) {
            cutting_ = false;
            return &table_;
        }
        begin_table();
    }
}

void Cursor::begin_table() {
    cut_ = {.row = table_.first, .last = table_.last, .word_row = no_row};
    if (fallbacks_ != nullptr && !fall_back()) {
        cut_.row = cut_.last;
        return;
    }
    bool stray_box = false;
    if (!table_.plain || fallbacks_ != nullptr) {
        for (std::size_t i = 0; i != query_.count; ++i) {
            const QueryTerm& term = query_.first[i];
            const BlockColumn& column = table_.columns[i];
            if (column.presence != nullptr)
                (term.match == Match::maybe ? cut_.varied : cut_.masked) = true;
            if (!lies_apart(term, column)) continue;
            cut_.apart = true;
            stray_box = stray_box || (column.boxed && term.trivial);
        }
    }
    cut_.by_row =
        stepwise_ || (cut_.apart && (!lists_rows_ || stray_box || cut_.last - cut_.row == 1));
    cut_.listed = lists_rows_ && !cut_.by_row && (cut_.masked || cut_.varied || cut_.apart);
}

/// Gives the table the world's shares where it has none, and tells whether it then matches.
bool Cursor::fall_back() {
    for (std::size_t i = 0; i != query_.count; ++i) {
        const QueryTerm& term = query_.first[i];
        resolved_[i] = table_.columns[i];
        if (term.scopes == 0) continue;
        if (resolved_[i].data == nullptr) resolved_[i] = {fallbacks_[i]};
        if (term.match != Match::maybe && (resolved_[i].data != nullptr) != term.required())
            return false;
    }
    table_.columns = resolved_;
    return true;
}

/// The word that has `row`, with a bit set for each row that matches.
std::uint64_t Cursor::matching(std::size_t row) noexcept {
    if (cut_.word_row == row / word_rows) return cut_.word;
    std::uint64_t word = all_rows;
    for (std::size_t i = 0; i != query_.count; ++i) {
        const BlockColumn& column = table_.columns[i];
        const Match match = query_.first[i].match;
        if (column.presence != nullptr && match != Match::maybe)
            word &= match == Match::without ? ~column.word(row) : column.word(row);
    }
    cut_.word_row = row / word_rows;
    return cut_.word = word;
}

/// See `take_listed`.
bool Cursor::cut_listed() {
    block_.ids = table_.ids;
    block_.columns = table_.columns;
    const bool any = take_listed(query_.terms(), cut_.row, cut_.last, cut_.apart, block_);
    cut_.row = block_.last;
    return any;
}

/// Takes the next rows that match and lie side by side. False if there are none.
bool Cursor::cut_run() {
    std::size_t first = cut_.row;
    if (cut_.masked) {
        first = first_set(first, cut_.last, [&](std::size_t row) { return matching(row); });
        cut_.row = first;
        if (first == cut_.last) return false;
    }
    std::size_t last = cut_.by_row ? first + 1 : cut_.last;
    if (!cut_.by_row && (cut_.masked || cut_.varied)) {
        last = first_set(first, last, [&](std::size_t row) {
            std::uint64_t unlike = ~matching(row);
            for (std::size_t i = 0; cut_.varied && i != query_.count; ++i) {
                const BlockColumn& column = table_.columns[i];
                if (column.presence != nullptr && query_.first[i].match == Match::maybe)
                    unlike |= column.holds(first) ? ~column.word(row) : column.word(row);
            }
            return unlike;
        });
    }
    cut_.row = last;
    static_cast<QueryBlock&>(block_) = {table_.ids, table_.columns, first, last};
    if (!cut_.varied && !cut_.apart && loans_ == nullptr) {
        cut_.quick = cut_.masked && !always_cuts_ && cut_.word_row == last / word_rows;
        return true;
    }

    // The table's columns are no plain arrays of what is to be given, so the block gets its own.
    if (own_ == nullptr) own_ = array_in<BlockColumn>(memory_, query_.count);
    for (std::size_t i = 0; i != query_.count; ++i) {
        const BlockColumn& column = table_.columns[i];
        own_[i] = {query_.first[i].fetched() ? column.find(first) : nullptr, nullptr,
                   column.stride};
    }
    static_cast<QueryBlock&>(block_) = {query_.id_at(table_.ids, first), own_, 0, last - first};
    return true;
}

/// Begins the block's loans, and tells whether its rows are still wanted.
bool Cursor::lend() {
    const std::size_t count = query_.count;
    const Entity entity = loans_ != nullptr ? query_.entity_at(block_.ids, 0) : Entity{};
    const auto begin = [&](RowLoan* const* loans) {
        for (std::size_t i = 0; i != count; ++i) {
            if (loans[i] == nullptr || own_[i].data == nullptr) continue;
            own_[i].data = loans[i]->begin(entity, own_[i].data);
            if (own_[i].data == nullptr && query_.first[i].required()) return false;
        }
        return true;
    };
    given_ = true;
    block_.reached = block_.first;
    bool wanted = loans_ == nullptr || begin(loans_);
    for (std::size_t i = 0; wanted && i != options_.wanted; ++i) {
        wanted =
            wanted_[i].same(block_.columns[count - options_.wanted + i].data, wanted_[i].value);
    }
    if (!wanted || (loans_ != nullptr && !begin(loans_ + count))) {
        end_block();
        return false;
    }
    block_.reached = block_.last;
    return true;
}

void Cursor::end_block() noexcept {
    if (!std::exchange(given_, false)) return;
    for (std::size_t i = loans_ != nullptr ? 2 * query_.count : 0; i-- != 0;) {
        if (loans_[i] != nullptr) loans_[i]->end();
    }
    for (std::size_t i = 0; announces_ && i != query_.count; ++i) {
        const QueryTerm& term = query_.first[i];
        if (term.announce == nullptr || block_.columns[i].data == nullptr) continue;
        query_.announce(term, backend_, query_.id_at(block_.ids, block_.first),
                        block_.reached - block_.first, tick_);
    }
}

} // namespace ontic::detail

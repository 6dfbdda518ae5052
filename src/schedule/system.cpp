#include "system.hpp"

#include "query/listed_rows.hpp"

#include <ontic/core/detail/guard.hpp>

#include <algorithm>
#include <cstring>
#include <new>

namespace ontic::detail {

System::Function::Function(const SystemInfo& info, void* source)
    : value_(::operator new(info.size, std::align_val_t{info.alignment})),
      alignment_(info.alignment), destroy_(info.destroy) {
    Guard unused{[this] { ::operator delete(value_, std::align_val_t{alignment_}); }};
    if (info.move != nullptr) {
        info.move(value_, source);
    } else {
        std::memcpy(value_, source, info.size);
    }
    unused.dismiss();
}

System::Function::~Function() {
    if (destroy_ != nullptr) destroy_(value_);
    ::operator delete(value_, std::align_val_t{alignment_});
}

System::System(void* target, Exchange& exchange, const SystemInfo& info, void* function)
    : backend(target), events(exchange), stays_on_caller(info.query.host->on_one_thread),
      function_(info, function), loop_(info.loop),
      terms_(info.query.first, info.query.first + info.query.count), query_(info.query),
      parameters_(info.query.count), plain_blocks_(info.plain_blocks),
      finds_rows_(info.finds_rows) {
    query_.first = terms_.data();
    query_.hash = 0;
    const bool globals = query_.only_global_shares();
    for (QueryTerm& term : terms_) {
        has_rows_ = has_rows_ || !term.supplied;
        recent_ = recent_ || term.recent();
        // Once a frame, a system that only reads global shares is given the world's.
        if (globals && !term.written && (term.scopes & only(Scope::world)) != 0)
            term.scopes = only(Scope::world);
    }
    add_accesses(terms_, true);
    holds_rows = has_rows_;
    for (std::size_t i = 0; info.parameters != nullptr && i != parameters_; ++i) {
        const ParameterInfo& parameter = info.parameters[i];
        if (parameter.role.check != nullptr) roles.push_back(parameter.role);
        if (parameter.supply != nullptr) supplied_.push_back({i, parameter.supply(*this)});
    }
    if (recent_) change_readers.push_back(&last_run_);
}

System::~System() = default;

void System::add_accesses(std::span<const QueryTerm> terms, bool own) {
    using Mode = Access::Mode;
    for (const QueryTerm& term : terms) {
        if (!term.fetched() && !term.recent()) continue;
        const Mode writing = term.global && !term.linear ? Mode::write_together : Mode::write;
        accesses.push_back({term.type, Access::Space::component,
                            term.written ? writing : Mode::read, own && !term.global, term.label});
        if (term.announce != nullptr) announced_.push_back(term.type);
        // A share moves its entity, and a copy is set.
        sets_ = sets_ || (term.written && (term.copied || term.lend_share != nullptr));
    }
}

void System::allow_splitting(Loop loop, OpenSource opener) noexcept {
    const bool segments = query_.host->has_segments;
    splits = has_rows_ && !query_.only_global_shares() && !stateful;
    independent_ = segments && !recent_;
    for (const QueryTerm& term : terms_) {
        if (term.lend_share != nullptr || term.copied || (term.announce != nullptr && !segments))
            splits = false;
        // Any other type may point into itself, which is a second way to the same bytes.
        if (term.announce != nullptr || (term.fetched() && term.scopes == 0 && !term.trivial))
            independent_ = false;
    }
    if (!splits) return;
    loop_ = loop;
    shares_blocks = segments && !recent_;
    if (!ordered_rows) query_.open = opener;
}

void System::visit_parents_first(Loop loop, const QueryInfo& query, Tree (*tree)(void*)) {
    terms_.assign(query.first, query.first + query.count);
    query_ = query;
    query_.first = terms_.data();
    query_.hash = 0;
    loop_ = loop;
    tree_ = tree;
    finds_rows_ = false;
    ordered_rows = true;
}

Result<void> System::check_roles() const {
    for (const RoleCheck& role : roles) {
        if (Result<void> fit = role.check(role, backend); !fit) return fit;
    }
    return {};
}

bool System::has_side_effects() const noexcept {
    // Observers, or an engine's listeners, run for an announced write.
    const auto observed = query_.host->observed;
    return sets_ || std::ranges::any_of(announced_, [&](const TypeInfo* type) {
               return observed == nullptr || observed(backend, *type);
           });
}

Result<void> System::prepare(const Time& now, std::size_t pieces) {
    time = now;
    if (supplied_.empty()) return {};
    while (!outboxes.empty() && outboxes.size() < pieces)
        outboxes.push_back(std::make_unique<Outbox>());
    arguments_.resize(pieces * parameters_);
    for (const auto& [term, state] : supplied_) {
        if (Result<void> ready = state->prepare(pieces); !ready) return ready;
    }
    for (const auto& [term, state] : supplied_) {
        state->begin();
        for (std::size_t piece = 0; piece != pieces; ++piece)
            arguments_[piece * parameters_ + term] = state->argument(piece);
    }
    return {};
}

LoopCall System::call_for(std::size_t piece) const noexcept {
    return {backend, function_.get(),
            supplied_.empty() ? nullptr : arguments_.data() + piece * parameters_};
}

CursorOptions System::cursor_options() noexcept {
    scratch_.reset();
    return {.lists_rows = !plain_blocks_,
            .reader = recent_ ? &last_run_ : nullptr,
            .tree = tree_,
            .memory = &scratch_};
}

Result<void> System::run() {
    Result<void> outcome;
    LoopCall call = call_for(0);
    call.result = &outcome;
    call.finds_rows = finds_rows_;
    if (!has_rows_ || finds_rows_) {
        loop_(call, {});
    } else {
        Cursor cursor{backend, query_, cursor_options()};
        while (const RowBlock* block = cursor.next()) loop_(call, *block);
    }
    for (const StatefulTerm& parameter : supplied_) {
        if (has_rows_) parameter.state->catch_up();
    }
    return outcome;
}

void System::open(std::vector<QuerySegment>& segments) {
    CursorOptions options = cursor_options();
    options.splits = query_.host->has_segments;
    if (options.splits)
        return segments_.emplace(backend, query_, options).source().list_segments(segments);
    options.lists_rows = false;
    runs_.gather(backend, query_, options, false);
    const RowRuns runs = runs_.runs();
    for (std::size_t i = 0; i != runs.count; ++i) segments.push_back({i, runs.first[i].size});
}

namespace {

/// Rows of a list that has been gathered.
ONTIC_NOINLINE void run_gathered(Loop loop, const LoopCall& call, const RowRun& run,
                                 std::size_t parameters, std::size_t first, std::size_t last) {
    constexpr std::size_t few = 8;
    BlockColumn room[few];
    std::vector<BlockColumn> more(parameters > few ? parameters : 0);
    BlockColumn* const columns = more.empty() ? room : more.data();
    for (std::size_t i = 0; i != parameters; ++i) columns[i].data = run.values[i];
    RowBlock block;
    static_cast<QueryBlock&>(block) = {run.ids, columns, first, last};
    loop(call, block);
}

/// A table that has presence bits. False if it needs more than a list of its rows.
ONTIC_NOINLINE bool run_listed(Loop loop, const LoopCall& call, std::span<const QueryTerm> terms,
                               RowBlock& block) {
    const BlockColumn* column = block.columns;
    for (const QueryTerm& term : terms) {
        if (lies_apart(term, *column++)) return false;
    }
    for (std::size_t row = block.first, last = block.last; row != last; row = block.last) {
        if (take_listed(terms, row, last, false, block)) loop(call, block);
    }
    return true;
}

ONTIC_NOINLINE void run_cut(Loop loop, const LoopCall& call, const Cursor& whole,
                            const QueryBlock& table) {
    Cursor cursor{whole, table};
    while (const RowBlock* block = cursor.next()) loop(call, *block);
}

} // namespace

void System::run_rows(std::size_t piece, std::size_t segment, std::size_t first,
                      std::size_t last) const {
    LoopCall call = call_for(piece);
    if (!segments_)
        return run_gathered(loop_, call, runs_.runs().first[segment], parameters_, first, last);
    call.independent = independent_;
    RowBlock block;
    while (first != last && segments_->source().next_in(segment, first, last, block)) {
        if (segments_->passes_plain_blocks()) {
            if (block.plain) {
                loop_(call, block);
                continue;
            }
            if (!plain_blocks_ && run_listed(loop_, call, query_.terms(), block)) continue;
        }
        run_cut(loop_, call, *segments_, block);
    }
}

void System::finish() noexcept {
    segments_.reset();
    runs_.finish();
    for (const StatefulTerm& parameter : supplied_) parameter.state->finish();
}

Result<bool> System::holds(const Time& now) {
    if (const Result<void> ready = prepare(now, 1); !ready) return ready.error();
    bool outcome = false;
    LoopCall call = call_for(0);
    call.result = &outcome;
    loop_(call, {});
    return outcome;
}

void System::apply_commands(Settlement& settlement) {
    for (const StatefulTerm& parameter : supplied_) parameter.state->apply(settlement);
}

void System::drop_commands() noexcept {
    for (const StatefulTerm& parameter : supplied_) parameter.state->drop();
}

namespace {

System& changed(System& system) noexcept {
    *system.plan_is_stale = true;
    return system;
}

} // namespace

void make_parallel(System& system, std::size_t grain, Loop loop, OpenSource open) noexcept {
    changed(system).parallel = true;
    system.grain = grain;
    if (loop != nullptr) system.allow_splitting(loop, open);
}

void visit_parents_first(System& system, Loop loop, const QueryInfo& query, Tree (*tree)(void*)) {
    changed(system).visit_parents_first(loop, query, tree);
}

void run_after(System& system, std::string_view name) { changed(system).after.emplace_back(name); }

void run_before(System& system, std::string_view name) {
    changed(system).before.emplace_back(name);
}

void run_in_phase(System& system, std::string_view name) { changed(system).phase = name; }

void add_condition(System& system, const SystemInfo& info, void* function) {
    changed(system).conditions.push_back(
        std::make_unique<System>(system.backend, system.events, info, function));
}

void share_name(System& system) noexcept { changed(system).shares_name = true; }

} // namespace ontic::detail

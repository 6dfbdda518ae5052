#include "any_names.hpp"
#include "type/value_buffer.hpp"

#include <algorithm>

// AnyBackend::each_block. Where the backend stores columns, a block is the longest run of rows
// whose columns are plain arrays. Anywhere else, and for a value that is boxed, shared or without
// an address, it is one entity.

namespace ontic {

namespace detail {

namespace {

std::string_view trimmed(std::string_view text) noexcept {
    const std::size_t first = std::min(text.find_first_not_of(' '), text.size());
    return text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

} // namespace

Result<NamedTerm> parse_term(const BoundBackend& bound, std::string_view text) {
    text = trimmed(text);
    const auto take = [&](std::string_view word) {
        if (!text.starts_with(word)) return false;
        text = trimmed(text.substr(word.size()));
        return true;
    };
    const Match match = take("with ")       ? Match::with
                        : take("without ")  ? Match::without
                        : take("optional ") ? Match::maybe
                                            : Match::fetch;
    const bool constant = take("const ");
    const Result<SchemaIndex::Slot> slot = component_named(*bound.schema, text);
    if (!slot) return slot.error();
    if (Result<void> fit = check_not_a_kind(bound, slot->component); !fit) return fit.error();
    const ComponentType& type = bound.type_of(slot->component);
    NamedTerm term = {slot->component, match, false};
    term.written = term.fetched() && !constant && !type.is_tag();
    if (bound.functions_for(term.component).has == nullptr && match != Match::maybe &&
        match != Match::without)
        return Error::join(ErrorCode::unsupported, {"this backend can't hold ", text});
    if (term.written && type.info->share && type.type().copy == nullptr)
        return Error::join(
            ErrorCode::unsupported,
            {"the share ", text, " is written as a copy, and has none; ask for it as const"});
    for (const SingleType& share : bound.schema->shares()) {
        if (term.fetched() && !term.written && same_type(*share.identity, *type.identity))
            term.fallback = &share;
    }
    return term;
}

namespace {

class BlockWalk {
public:
    BlockWalk(const BoundBackend& bound, std::vector<NamedTerm> terms,
              const std::function<void(const AnyBlock&)>& visit)
        : bound_(bound), terms_(std::move(terms)), visit_(visit), columns_(terms_.size()),
          copies_(terms_.size()) {
        for (const NamedTerm& term : terms_) types_.push_back(&bound.type_of(term.component));
        const std::size_t disabled = bound.schema->index_of(type_info_of<Disabled>);
        if (bound.functions->disables &&
            std::ranges::count(terms_, disabled, &NamedTerm::component) == 0)
            hidden_ = &type_info_of<Disabled>;
    }

    void run() {
        std::vector<SoughtComponent> wanted;
        for (const NamedTerm& term : terms_)
            wanted.push_back({term.component, term.match, term.written});
        bound_.for_each_candidate(wanted, [&](std::span<const Entity> rows) { visit(rows); });
    }

private:
    void visit(std::span<const Entity> rows) {
        const ArchetypeFunctions* archetypes = bound_.functions->archetypes;
        bool alike = true;
        bool apart = false;
        for (std::size_t i = 0; archetypes != nullptr && i != terms_.size(); ++i) {
            const Holding holding =
                archetypes->holding(bound_.backend, rows[0], *types_[i]->identity);
            if (holding != Holding::some && terms_[i].fallback == nullptr &&
                !terms_[i].accepts(holding != Holding::none))
                return;
            alike = alike && holding != Holding::some;
            apart = apart ||
                    (terms_[i].fetched() && (types_[i]->info->boxed || types_[i]->info->share));
        }
        if (hidden_ != nullptr &&
            archetypes->holding(bound_.backend, rows[0], *hidden_) != Holding::none)
            return;
        while (!rows.empty()) {
            std::size_t count = apart || !alike ? 1 : rows.size();
            while (!apart && count != rows.size() && have_the_same(rows[0], rows[count])) ++count;
            visit_run(rows.first(count));
            rows = rows.subspan(count);
        }
    }

    [[nodiscard]] bool have_the_same(Entity one, Entity other) const {
        return std::ranges::all_of(terms_, [&](const NamedTerm& term) {
            return bound_.has(one, term.component) == bound_.has(other, term.component);
        });
    }

    [[nodiscard]] void* nearest_share(const NamedTerm& term, Entity entity) const {
        for (const Scope scope : {Scope::pool, Scope::archetype, Scope::world}) {
            if (void* value = term.fallback != nullptr
                                  ? bound_.find(*term.fallback, bound_.owner_at(scope, entity))
                                  : nullptr)
                return value;
        }
        return nullptr;
    }

    void visit_run(std::span<const Entity> run) {
        const Entity first = run[0];
        const ChangeQueue* queue = bound_.functions->queue(bound_.backend, false);
        if (!bound_.alive(first) || (queue != nullptr && queue->awaits_spawn(first))) return;
        for (const NamedTerm& term : terms_) {
            if (!term.accepts(bound_.has(first, term.component) ||
                              nearest_share(term, first) != nullptr))
                return;
        }
        for (std::size_t i = 0; i != terms_.size(); ++i) fetch(i, first);
        const Guard tell{[&] {
            for (std::size_t i = 0; i != terms_.size(); ++i) end_term(i, run);
        }};
        visit_(AnyBlock{run, types_, columns_.data()});
    }

    void fetch(std::size_t index, Entity entity) {
        const NamedTerm& term = terms_[index];
        const ComponentType& type = *types_[index];
        copies_[index] = {};
        columns_[index] = nullptr;
        if (!term.fetched()) return;
        bound_.look(entity, term.component, [&](const void* held) {
            // Sound: it is written only for a term that may, and then the backend isn't const.
            void* const value = const_cast<void*>(held);
            if (bound_.functions_for(term.component).find == nullptr) {
                copies_[index] = ValueBuffer::moved_from(type.lifetime(), value);
            } else if (term.written && type.info->share) {
                copies_[index] = ValueBuffer::copy_of(type.type(), value);
            }
            columns_[index] = copies_[index] ? copies_[index].get() : value;
        });
        if (columns_[index] == nullptr) columns_[index] = nearest_share(term, entity);
    }

    /// Writes a copy back, or tells the backend of the write. A failure is logged as a skipped
    /// change.
    void end_term(std::size_t index, std::span<const Entity> run) noexcept {
        const std::size_t component = terms_[index].component;
        const ComponentType& type = *types_[index];
        if (!terms_[index].written || columns_[index] == nullptr) return;
        const Result<void> done = catch_all([&]() -> Result<void> {
            if (!copies_[index]) {
                if (const auto written = bound_.functions_for(component).written)
                    written(bound_.backend, run, type);
                return {};
            }
            if (type.assignable) return bound_.put(run[0], component, columns_[index]);
            const void* stored = type.info->share ? bound_.find(run[0], component) : nullptr;
            if (stored != nullptr && type.info->same(stored, columns_[index])) return {};
            const auto value = std::make_shared<ValueBuffer>(std::move(copies_[index]));
            return bound_.later(
                run[0], Effect::installs, component,
                [bound = bound_, entity = run[0], component, value] {
                    const bool held = bound.alive(entity) && bound.has(entity, component);
                    return held ? bound.put(entity, component, value->get()) : Result<void>{};
                });
        });
        Context* const context = done ? nullptr : bound_.context();
        if (context != nullptr) ContextAccess::skipped(*context).add(run[0], done.error());
    }

    const BoundBackend& bound_;
    std::vector<NamedTerm> terms_;
    const std::function<void(const AnyBlock&)>& visit_;
    std::vector<const ComponentType*> types_;
    std::vector<void*> columns_;
    std::vector<ValueBuffer> copies_;
    const TypeInfo* hidden_ = nullptr; ///< Entities that have it are passed over.
};

} // namespace

Result<void> walk_blocks(const BoundBackend& bound, std::vector<NamedTerm> terms,
                         const std::function<void(const AnyBlock&)>& visit) {
    BlockWalk walk{bound, std::move(terms), visit};
    return bound.functions->as_query(bound.backend, [&] {
        walk.run();
        return Result<void>{};
    });
}

} // namespace detail

Result<void> AnyBackend::each_block(std::span<const std::string_view> terms,
                                    const std::function<void(const AnyBlock&)>& visit) const {
    using namespace detail;
    const auto refused = [](const Error& cause) { return explain({"each_block"}, cause); };
    const Result<BoundBackend> bound = BoundBackend::of(*this);
    if (!bound) return refused(bound.error());
    std::vector<NamedTerm> parsed;
    for (const std::string_view text : terms) {
        const Result<NamedTerm> term = parse_term(*bound, text);
        if (!term) return refused(term.error());
        if (term->written && !target_.writable)
            return refused(
                Error::join(ErrorCode::invalid_argument,
                            {"the backend is const, so ", in_quotes(text), " has to be too"}));
        if (std::ranges::count(parsed, term->component, &NamedTerm::component) != 0)
            return refused(
                Error::join(ErrorCode::invalid_argument,
                            {in_quotes(text), " names the component of an earlier term"}));
        parsed.push_back(*term);
    }
    return walk_blocks(*bound, std::move(parsed), visit);
}

} // namespace ontic

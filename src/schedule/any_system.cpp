#include "query/any_names.hpp"
#include "system.hpp"

#include <ontic/schedule/any_system.hpp>

#include <algorithm>

// A system over terms that are given by name. Where the backend's own source can answer those, it
// is an ordinary system with an untyped loop. Anywhere else it runs once a frame, has the backend
// to itself, and walks it as `each_block` does.

namespace ontic::detail {

namespace {

/// The function of such a system. Its terms are the user's, and then one for this itself.
class RuntimeSystem final : public ParameterState {
public:
    RuntimeSystem(BoundBackend bound, SystemFunction function)
        : bound_(std::move(bound)), function_(std::move(function)) {}

    Result<void> add_terms(std::span<const std::string_view> texts) {
        // The QueryTerms and `types_` point into this.
        terms_.reserve(texts.size());
        for (const std::string_view text : texts) {
            Term& term = terms_.emplace_back(Term{&bound_});
            const Result<void> added = text.starts_with("resource ")
                                           ? add_resource(term, text.substr(9))
                                           : add_component(term, text);
            if (!added) return added;
            const auto repeats = [&](const Term& other) {
                return &other != &term && other.resource == term.resource &&
                       other.named.component == term.named.component;
            };
            if (std::ranges::any_of(terms_, repeats))
                return Error::join(ErrorCode::invalid_argument,
                                   {in_quotes(text), " names the type of an earlier term"});
            types_.push_back(&term.type);
        }
        resources_.resize(terms_.size());
        walks_ = !components_.empty() && (walks_ || bound_.functions->archetypes == nullptr);
        return {};
    }

    /// Those for the scheduler's cursor; or with `all`, those that say what it touches.
    [[nodiscard]] std::vector<QueryTerm> query_terms(bool all) const {
        std::vector<QueryTerm> made;
        for (const Term& term : terms_) {
            QueryTerm& one = made.emplace_back(QueryTerm{.supplied = true});
            if (term.resource != nullptr || (walks_ && !all)) continue;
            one = {term.type.identity, term.type.label(), term.named.match, term.named.written,
                   &term};
            if (term.named.written && term.type.info->tracked) one.announce = &announce;
        }
        made.push_back({.supplied = true});
        return made;
    }

    void join(System& system) {
        system_ = &system;
        system.exclusive = walks_;
        if (walks_) system.add_accesses(query_terms(true), true);
        for (const Term& term : terms_) {
            if (term.resource == nullptr) continue;
            system.accesses.push_back(
                {term.type.identity, Access::Space::resource,
                 term.named.written ? Access::Mode::write : Access::Mode::read, false,
                 term.resource->naming.name});
        }
    }

    Result<void> prepare(std::size_t /*pieces*/) override {
        for (std::size_t i = 0; i != terms_.size(); ++i) {
            const SingleType* resource = terms_[i].resource;
            if (resource != nullptr && (resources_[i] = bound_.find(*resource)) == nullptr)
                return Error::join(ErrorCode::missing_component,
                                   {"the backend has no resource ", resource->naming.name,
                                    "; give it one with add_resource"});
        }
        return {};
    }
    void* argument(std::size_t /*piece*/) noexcept override { return this; }

    void run(const LoopCall& call, const RowBlock& block) const {
        constexpr std::size_t few = 16;
        void* room[few] = {};
        std::vector<void*> more(terms_.size() > few ? terms_.size() : 0);
        void** const columns = more.empty() ? room : more.data();
        const auto give = [&](std::span<const Entity> entities) {
            function_(SystemBlock{{entities, types_, columns}, system_->time, resources_.data()});
        };
        if (components_.empty()) return give({});
        if (walks_) {
            as<Result<void>>(call.result) =
                walk_blocks(bound_, components_, [&](const AnyBlock& found) {
                    for (std::size_t i = 0, next = 0; i != terms_.size(); ++i)
                        columns[i] = terms_[i].resource == nullptr ? found.column(next++) : nullptr;
                    give(found.entities());
                });
            return;
        }
        for (std::size_t i = 0; i != terms_.size(); ++i) {
            const BlockColumn& column = block.columns[i];
            if (terms_[i].resource == nullptr && terms_[i].named.fetched() &&
                column.data != nullptr)
                columns[i] = static_cast<std::byte*>(column.data) + block.first * column.stride;
        }
        // Sound: the ids of a backend with archetypes are entities.
        give({static_cast<const Entity*>(block.ids) + block.first, block.last - block.first});
    }

private:
    struct Term {
        const BoundBackend* bound;
        NamedTerm named = {no_index, Match::any, false};
        const SingleType* resource = nullptr;
        ComponentType type = {}; ///< A resource's has only its identity and its Type.
    };

    Result<void> add_component(Term& term, std::string_view text) {
        const Result<NamedTerm> named = parse_term(bound_, text);
        if (!named) return named.error();
        components_.push_back(term.named = *named);
        term.type = bound_.type_of(named->component);
        walks_ = walks_ || term.type.info->share;
        return {};
    }

    Result<void> add_resource(Term& term, std::string_view name) const {
        term.named.written = !name.starts_with("const ");
        if (!term.named.written) name.remove_prefix(6);
        const std::span<const SingleType> all = bound_.schema->all_resources;
        const std::size_t index = index_named(all, name, single_naming);
        if (index == no_index)
            return Error::join(ErrorCode::invalid_argument,
                               {"the schema has no resource ", in_quotes(name),
                                suggest_among(all, name, single_naming)});
        term.resource = &all[index];
        term.type = {all[index].identity, nullptr, all[index].type};
        return {};
    }

    static void announce(const QueryTerm& query_term, void* backend,
                         std::span<const Entity> entities, std::uint64_t /*tick*/) noexcept {
        const Term& term = as<Term>(query_term.native);
        if (const auto written = term.bound->functions_for(term.named.component).written)
            written(backend, entities, term.bound->type_of(term.named.component));
    }

    BoundBackend bound_;
    SystemFunction function_;
    std::vector<Term> terms_;
    std::vector<NamedTerm> components_;
    std::vector<const ComponentType*> types_;
    std::vector<void*> resources_; ///< By term, for this frame.
    const System* system_ = nullptr;
    bool walks_ = false;
};

} // namespace

void run_any_system(const LoopCall& call, const RowBlock& block) {
    as<const RuntimeSystem*>(call.function)->run(call, block);
}

Result<System*> add_any_system(Scheduler& scheduler, const AnyBackend& backend,
                               const QueryHost& host, std::string_view name,
                               std::span<const std::string_view> terms, SystemFunction function) {
    Result<BoundBackend> bound = BoundBackend::for_writing(backend);
    if (!bound) return in_system(name, bound.error());
    if (!function) return in_system(name, {ErrorCode::invalid_argument, "it has no function"});
    auto named = std::make_unique<RuntimeSystem>(std::move(*bound), std::move(function));
    if (const Result<void> added = named->add_terms(terms); !added)
        return in_system(name, added.error());

    const std::vector<QueryTerm> query = named->query_terms(false);
    RuntimeSystem* address = named.get();
    System& system = scheduler.add(name,
                                   {.query = {&host, query.data(), query.size()},
                                    .loop = &run_any_system,
                                    .size = sizeof(void*),
                                    .alignment = alignof(void*),
                                    .plain_blocks = true},
                                   static_cast<void*>(&address));
    named->join(system);
    system.supply(terms.size(), std::move(named));
    return &system;
}

} // namespace ontic::detail

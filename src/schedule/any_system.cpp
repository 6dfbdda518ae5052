#include "query/runtime_query.hpp"
#include "system.hpp"

#include <ontic/schedule/any_system.hpp>

#include <algorithm>
#include <deque>

// A system over terms that are given by name. It is an ordinary system with an untyped loop.

namespace ontic::detail {

namespace {

/// The function of such a system. Its terms are the user's, and then one for this itself.
class RuntimeSystem final : public ParameterState {
public:
    RuntimeSystem(BoundBackend bound, SystemFunction function)
        : query(std::move(bound)), function_(std::move(function)) {}

    Result<void> add_terms(std::span<const std::string_view> texts) {
        for (const std::string_view text : texts) {
            Result<void> added =
                text.starts_with("resource ") ? add_resource(text.substr(9)) : query.add(text);
            if (!added) return added;
        }
        query.add_supplied(nullptr);
        values_.resize(texts.size());
        return {};
    }

    void join(System& system) {
        system_ = &system;
        for (const ResourceTerm& term : resources_) {
            system.accesses.push_back({term.type.identity, Access::Space::resource,
                                       term.written ? Access::Mode::write : Access::Mode::read,
                                       false, term.single->naming.name});
        }
    }

    Result<void> prepare(std::size_t /*pieces*/) override {
        for (const ResourceTerm& term : resources_) {
            values_[term.place] = query.bound.find(*term.single);
            if (values_[term.place] == nullptr)
                return Error::join(ErrorCode::missing_component,
                                   {"the backend has no resource ", term.single->naming.name,
                                    "; give it one with add_resource"});
        }
        return {};
    }
    void* argument(std::size_t /*piece*/) noexcept override { return this; }

    void run(const RowBlock& block) const {
        const auto give = [this](const AnyBlock& rows) {
            function_(SystemBlock{rows, system_->time, values_.data()});
        };
        if (resources_.size() != values_.size()) return query.visit(block, give);
        const std::vector<void*> no_columns(values_.size());
        give(AnyBlock{{}, query.types(), no_columns.data()});
    }

    RuntimeQuery query;

private:
    struct ResourceTerm {
        std::size_t place; ///< Among all terms.
        const SingleType* single;
        bool written;
        ComponentType type; ///< It has only its identity and its Type.
    };

    Result<void> add_resource(std::string_view name) {
        const bool written = !name.starts_with("const ");
        if (!written) name.remove_prefix(6);
        const std::span<const SingleType> all = query.bound.schema->all_resources;
        const std::size_t index = index_named(all, name, single_naming);
        if (index == no_index)
            return Error::join(ErrorCode::invalid_argument,
                               {"the schema has no resource ", in_quotes(name),
                                suggest_among(all, name, single_naming)});
        const SingleType& single = all[index];
        if (std::ranges::count(resources_, &single, &ResourceTerm::single) != 0)
            return Error::join(ErrorCode::invalid_argument,
                               {in_quotes(name), " is the resource of an earlier term"});
        resources_.push_back(
            {query.types().size(), &single, written, {single.identity, nullptr, single.type}});
        query.add_supplied(&resources_.back().type);
        return {};
    }

    SystemFunction function_;
    std::deque<ResourceTerm> resources_;
    std::vector<void*> values_; ///< By term, the resources of this frame.
    const System* system_ = nullptr;
};

} // namespace

void run_any_system(const LoopCall& call, const RowBlock& block) {
    as<const RuntimeSystem*>(call.function)->run(block);
}

Result<System*> add_any_system(Scheduler& scheduler, const AnyBackend& backend,
                               std::string_view name, std::span<const std::string_view> terms,
                               SystemFunction function) {
    Result<BoundBackend> bound = BoundBackend::for_writing(backend);
    if (!bound) return in_system(name, bound.error());
    if (!function) return in_system(name, {ErrorCode::invalid_argument, "it has no function"});
    auto named = std::make_unique<RuntimeSystem>(std::move(*bound), std::move(function));
    if (const Result<void> added = named->add_terms(terms); !added)
        return in_system(name, added.error());

    RuntimeSystem* address = named.get();
    System& system = scheduler.add(name,
                                   {.query = named->query.info(),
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

#include "runtime_query.hpp"

#include "any_names.hpp"
#include "type/value_buffer.hpp"

#include <algorithm>

// Each function that `describe_term` would generate for a typed term is here once, and reaches the
// component through the term's RuntimeTerm. So the cursor treats the two sorts of term alike.

namespace ontic {

namespace detail {

namespace {

/// Runs a step of a query that can't fail it, and logs a failure as a skipped change.
template <class F>
void or_skip(const BoundBackend& bound, Entity entity, F step) noexcept {
    const Result<void> done = catch_all(step);
    Context* const context = done ? nullptr : bound.context();
    if (context != nullptr)
        ContextAccess::skipped(*context).add(bound.handle_of(entity), done.error());
}

void* find_runtime_term(const QueryTerm& term, void* backend, Entity entity) {
    const auto [bound, component] = RuntimeTerm::of(term);
    if (!term.fetched() || term.copied) return bound->has(entity, component) ? backend : nullptr;
    // Sound: it is written only for a term that may, and then the backend isn't const.
    return const_cast<void*>(bound->find(entity, component));
}

void announce_runtime_term(const QueryTerm& term, void* backend, std::span<const Entity> entities,
                           std::uint64_t /*tick*/) noexcept {
    const RuntimeTerm& own = RuntimeTerm::of(term);
    if (entities.empty()) return;
    or_skip(*own.bound, entities[0],
            [&] { own.functions().written(backend, entities, own.type()); });
}

/// As NewestLoan.
class RuntimeNewestLoan final : public RowLoan {
public:
    explicit RuntimeNewestLoan(const RuntimeTerm& term) noexcept : term_(term) {}

    void* begin(Entity entity, void* stored) override {
        const BoundBackend& bound = *term_.bound;
        void* const waiting = bound.waiting_value(bound.handle_of(entity), term_.component);
        return waiting != nullptr ? waiting : stored;
    }

private:
    RuntimeTerm term_;
};

/// As ShareLoan.
class RuntimeShareLoan final : public RowLoan {
public:
    explicit RuntimeShareLoan(const RuntimeTerm& term) noexcept : term_(term) {}

    void* begin(Entity entity, void* stored) override {
        entity_ = term_.bound->handle_of(entity);
        before_ = stored;
        copy_ = ValueBuffer::copy_of(term_.type().type(), stored);
        return copy_.get();
    }

    void end() noexcept override {
        if (copy_) or_skip(*term_.bound, entity_, [&] { return queue_change(); });
        copy_ = {};
    }

private:
    Result<void> queue_change() {
        if (term_.type().info->same(before_, copy_.get())) return {};
        const auto set = [bound = *term_.bound, component = term_.component, entity = entity_,
                          value = std::make_shared<ValueBuffer>(std::move(copy_))] {
            if (!bound.alive(entity)) return Result<void>{};
            return bound.has(entity, component)
                       ? bound.put(entity, component, value->get())
                       : add_component(bound, entity, component, value->get());
        };
        return term_.bound->later(entity_, Effect::installs, term_.component, set);
    }

    RuntimeTerm term_;
    Entity entity_;
    const void* before_ = nullptr;
    ValueBuffer copy_;
};

template <class Loan>
RowLoan* lend_runtime_term(const QueryTerm& term, void* /*backend*/,
                           std::pmr::memory_resource& memory) {
    return make_in<Loan>(memory, RuntimeTerm::of(term));
}

/// Whether every match is in the sparse set of this term's component.
bool has_set(const QueryTerm& term) noexcept {
    return (term.stored() == Match::fetch || term.stored() == Match::with) &&
           RuntimeTerm::of(term).functions().set != nullptr;
}

/// For an engine with sparse sets. As a typed query does, it walks the smallest from its end. Its
/// ids are entities.
class SmallestSetSource final : public BlockSource {
public:
    static BlockSource* open(const QueryRequest& request, std::pmr::memory_resource& memory) {
        return make_in<SmallestSetSource>(memory, request);
    }

    explicit SmallestSetSource(const QueryRequest& request) : request_(request) {
        for (const QueryTerm& term : request.terms) {
            if (!has_set(term)) continue;
            const RuntimeTerm& own = RuntimeTerm::of(term);
            SetContents set = own.functions().set(request.backend, own.type());
            if (set.slots.size() >= left_) continue;
            slots_ = std::move(set.slots);
            left_ = slots_.size();
        }
    }

    bool next(QueryBlock& block, BlockColumn* room) override {
        while (left_ != 0) {
            const Entity& entity = slots_[--left_];
            if (!entity || !find_row(request_, entity, room)) continue;
            block = {&entity, room, 0, 1};
            return true;
        }
        return false;
    }

private:
    QueryRequest request_;
    std::vector<Entity> slots_;
    std::size_t left_ = no_index;
};

QueryTerm describe_runtime_term(const RuntimeTerm& own, Match match, bool constant) {
    const ComponentType& type = own.type();
    const ComponentFunctions& functions = own.functions();
    QueryTerm term = {type.identity, type.label(), match};
    term.written = term.fetched() && !constant && !type.is_tag();
    term.native = functions.native;
    term.component = functions.native == nullptr ? &type : nullptr;
    term.context = &own;
    term.find = &find_runtime_term;
    term.copied = term.fetched() && functions.has != nullptr && functions.find == nullptr;
    if (term.fetched() && type.info->share) {
        term.scopes = every_scope;
        term.unsupported = functions.has == nullptr;
        if (term.copied) term.lend_copy = functions.lend_to_read;
        if (term.written) term.lend_share = &lend_runtime_term<RuntimeShareLoan>;
    } else if (term.copied) {
        term.lend_copy = term.written ? functions.lend_to_write : functions.lend_to_read;
    } else if (term.fetched()) {
        if (!type.overwritable) term.lend_copy = &lend_runtime_term<RuntimeNewestLoan>;
        const bool by_type = &functions == &own.bound->functions->by_type;
        if (term.written && functions.written != nullptr && (!by_type || type.info->tracked))
            term.announce = &announce_runtime_term;
    }
    return term;
}

} // namespace

Result<void> RuntimeQuery::add(std::string_view text) {
    std::string_view name = trimmed(text);
    const auto take = [&](std::string_view word) {
        if (!name.starts_with(word)) return false;
        name = trimmed(name.substr(word.size()));
        return true;
    };
    const Match match = take("with ")       ? Match::with
                        : take("without ")  ? Match::without
                        : take("optional ") ? Match::maybe
                                            : Match::fetch;
    const bool constant = take("const ");
    const Result<SchemaIndex::Slot> slot = component_named(*bound.schema, name);
    if (!slot) return slot.error();
    if (Result<void> fit = check_not_a_kind(bound, slot->component); !fit) return fit;
    if (std::ranges::count(contexts_, slot->component, &RuntimeTerm::component) != 0)
        return Error::join(ErrorCode::invalid_argument,
                           {in_quotes(text), " names the component of an earlier term"});

    const RuntimeTerm& own = contexts_.emplace_back(RuntimeTerm{&bound, slot->component});
    QueryTerm term = describe_runtime_term(own, match, constant);
    if (own.functions().has == nullptr && (term.scopes == 0 || term.written)) {
        if (term.required())
            return Error::join(ErrorCode::unsupported, {"this backend can't hold ", name});
        term = {};
    }
    if (term.copied && term.lend_copy == nullptr)
        return Error::join(ErrorCode::unsupported,
                           {"this backend gives ", name,
                            " only as a copy, which Ontic has no code to make; ask for it with "
                            "\"with\", or in a typed query"});
    if (term.lend_share != nullptr && own.type().type().copy == nullptr)
        return Error::join(
            ErrorCode::unsupported,
            {"the share ", name, " is written as a copy, and has none; ask for it as const"});

    if (has_set(term) && host_.open == nullptr) {
        host_.open = &SmallestSetSource::open;
        host_.id_size = sizeof(Entity);
        host_.bits_of = nullptr;
        host_.to_entities = nullptr;
    }
    has_share_ = has_share_ || term.scopes != 0;
    terms_.push_back(term);
    types_.push_back(&own.type());
    return {};
}

void RuntimeQuery::add_supplied(const ComponentType* type) {
    terms_.push_back({.supplied = true});
    if (type != nullptr) types_.push_back(type);
}

void RuntimeQuery::visit(const RowBlock& block,
                         const std::function<void(const AnyBlock&)>& function) const {
    alignas(std::max_align_t) std::byte room[512];
    std::pmr::monotonic_buffer_resource scratch{room, sizeof room};
    void** const columns = array_in<void*>(scratch, types_.size() + 1);
    const std::size_t rows = block.last - block.first;
    const void* ids = info().id_at(block.ids, block.first);
    if (host_.to_entities != nullptr) {
        auto* const converted = array_in<Entity>(scratch, rows);
        host_.to_entities(bound.backend, std::exchange(ids, converted), rows, converted);
    }
    const std::size_t step = has_share_ ? 1 : rows;
    for (std::size_t row = 0; row != rows; row += step) {
        for (std::size_t i = 0; i != types_.size(); ++i) {
            if (!terms_[i].fetched() || block.columns[i].data == nullptr) continue;
            const ComponentType& type = *types_[i];
            const std::size_t stride = type.info->size != 0 ? type.lifetime().size() : 0;
            columns[i] =
                static_cast<std::byte*>(block.columns[i].data) + (block.first + row) * stride;
        }
        // Sound: a host has no `to_entities` only if its ids are entities.
        function(AnyBlock{{static_cast<const Entity*>(ids) + row, step}, types_, columns});
    }
}

} // namespace detail

Result<void> AnyBackend::each_block(std::initializer_list<std::string_view> terms,
                                    const std::function<void(const AnyBlock&)>& visit) const {
    return each_block(std::span{terms.begin(), terms.size()}, visit);
}

Result<void> AnyBackend::each_block(std::span<const std::string_view> terms,
                                    const std::function<void(const AnyBlock&)>& visit) const {
    using namespace detail;
    const auto refused = [](const Error& cause) { return explain({"each_block"}, cause); };
    Result<BoundBackend> bound = BoundBackend::of(*this);
    if (!bound) return refused(bound.error());
    RuntimeQuery query{*std::move(bound)};
    for (const std::string_view text : terms) {
        if (const Result<void> added = query.add(text); !added) return refused(added.error());
        if (query.info().terms().back().written && !target_.writable)
            return refused(
                Error::join(ErrorCode::invalid_argument,
                            {"the backend is const, so ", in_quotes(text), " has to be too"}));
    }
    return target_.functions->as_query(target_.backend, [&] {
        Cursor cursor{target_.backend, query.info(), {}};
        while (const RowBlock* block = cursor.next()) query.visit(*block, visit);
        return Result<void>{};
    });
}

} // namespace ontic

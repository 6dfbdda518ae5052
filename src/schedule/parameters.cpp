#include "system.hpp"

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/detail/mix.hpp>

#include <algorithm>
#include <deque>

// The parameters that a system is supplied with, as far as they don't depend on a type.

namespace ontic::detail {

namespace {

class FixedParameter final : public ParameterState {
public:
    explicit FixedParameter(void* value) noexcept : value_(value) {}
    void* argument(std::size_t /*piece*/) noexcept override { return value_; }

private:
    void* value_;
};

class ResourceParameter final : public ParameterState {
public:
    ResourceParameter(void* backend, const ResourceUse& use) noexcept
        : backend_(backend), use_(use) {}

    Result<void> prepare(std::size_t /*pieces*/) override {
        value_ = use_.find(backend_);
        if (value_ != nullptr || use_.optional) return {};
        return Error::join(
            ErrorCode::missing_component,
            {"the backend has no resource ", use_.label, "; give it one with set_resource"});
    }
    void* argument(std::size_t /*piece*/) noexcept override { return value_; }

private:
    void* backend_;
    ResourceUse use_;
    void* value_ = nullptr;
};

class DirectoryParameter final : public ParameterState {
public:
    DirectoryParameter(void* backend, const LookupUse& use) noexcept
        : backend_(backend), use_(use) {}

    void begin() override {
        if (use_.directory != nullptr) directory_ = use_.directory(backend_, *use_.term->type);
    }
    void* argument(std::size_t /*piece*/) noexcept override { return &directory_; }

private:
    void* backend_;
    LookupUse use_;
    RowDirectory directory_;
};

/// For a component that is a copy, or whose writing the backend is to hear of when the system ends.
class RememberingLookup final : public ParameterState {
public:
    RememberingLookup(void* backend, const LookupUse& use) noexcept
        : backend_(backend), term_(*use.term), has_(use.has), looked_up_(use.looked_up) {}
    RememberingLookup(const RememberingLookup&) = delete;
    RememberingLookup& operator=(const RememberingLookup&) = delete;
    ~RememberingLookup() override {
        for (const Found& one : found_) {
            if (one.loan != nullptr) one.loan->~RowLoan();
        }
    }

    void* argument(std::size_t /*piece*/) noexcept override { return this; }

    void* find(Entity entity) {
        if (!has_(backend_, entity)) return nullptr;
        if (const HashTable::Entry* known = index_.find(mix(entity.bits()))) {
            const Found& one = *static_cast<Found*>(known->value); // Sound: it holds nothing else.
            return term_.written ? one.value : one.loan->read(entity, backend_);
        }
        index_.reserve_one();
        if (used_ == found_.size()) found_.emplace_back();
        Found& one = found_[used_];
        one.entity = entity;
        one.value = term_.find(term_, backend_, entity);
        if (term_.copied && one.loan == nullptr)
            one.loan = term_.lend_copy(term_, backend_, loans_);
        index_.insert(mix(entity.bits()), nullptr, &found_[used_++]);
        if (term_.copied && one.value != nullptr) {
            if (!term_.written) return one.loan->read(entity, one.value);
            one.value = one.loan->begin(entity, one.value);
            one.loan->keep();
        }
        return one.value;
    }

    void finish() noexcept override {
        for (std::size_t i = 0; i != used_; ++i) {
            Found& one = found_[i];
            index_.erase(mix(one.entity.bits()), &one);
            if (one.loan != nullptr) one.loan->end();
            if (term_.announce != nullptr) term_.announce(term_, backend_, {&one.entity, 1}, 0);
            if (looked_up_ != nullptr) looked_up_(backend_, one.entity);
        }
        used_ = 0;
    }

private:
    struct Found {
        Entity entity;
        void* value = nullptr;
        RowLoan* loan = nullptr;
    };

    void* backend_;
    QueryTerm term_;
    bool (*has_)(void* backend, Entity entity);
    void (*looked_up_)(void* backend, Entity entity);
    std::pmr::monotonic_buffer_resource loans_;
    std::deque<Found> found_; ///< Those beyond `used_` are kept for the next frame.
    std::size_t used_ = 0;
    HashTable index_{std::pmr::get_default_resource()};
};

class QueryParameter final : public ParameterState {
public:
    QueryParameter(System& system, const QueryInfo& query)
        : backend_(system.backend), query_(query),
          recent_(std::ranges::any_of(query.terms(), &QueryTerm::recent)) {
        if (recent_) system.change_readers.push_back(&last_run_);
    }

    void begin() override {
        scratch_.reset();
        list_.gather(backend_, query_,
                     {.reader = recent_ ? &last_run_ : nullptr, .memory = &scratch_});
        runs_ = list_.runs();
    }
    void* argument(std::size_t /*piece*/) noexcept override { return &runs_; }
    void finish() noexcept override { list_.finish(); }

private:
    void* backend_;
    QueryInfo query_;
    bool recent_;
    ChangeReader last_run_;
    Scratch scratch_;
    RunList list_;
    RowRuns runs_;
};

class ReaderParameter final : public ParameterState {
public:
    ReaderParameter(System& system, const EventInfo& info) {
        place_.position =
            std::make_shared<ReadPosition>(system.events, info, ReadPosition::Owner::system);
        system.event_readers.push_back(place_.position.get());
    }

    void begin() override { end_ = place_.position->channel->end(); }
    void* argument(std::size_t /*piece*/) noexcept override { return &place_; }
    /// Even if no entity matched, so that events don't pile up for the system.
    void catch_up() noexcept override {
        place_.position->next = std::max(place_.position->next, end_);
    }
    void finish() noexcept override {
        if (std::exchange(place_.rewinds, false)) --place_.position->channel->uses;
    }

private:
    ReaderPlace place_;
    std::uint64_t end_ = 0;
};

class WriterParameter final : public ParameterState {
public:
    explicit WriterParameter(System& system) noexcept : system_(system) {}
    void* argument(std::size_t piece) noexcept override { return system_.outboxes[piece].get(); }

private:
    System& system_;
};

} // namespace

OwnedState supply_time(System& system) { return std::make_unique<FixedParameter>(&system.time); }

OwnedState supply_backend(System& system) {
    system.exclusive = true;
    return std::make_unique<FixedParameter>(system.backend);
}

OwnedState supply_resource(System& system, const ResourceUse& use) {
    system.accesses.push_back({use.type, Access::Space::resource,
                               use.written ? Access::Mode::write : Access::Mode::read, false,
                               use.label});
    return std::make_unique<ResourceParameter>(system.backend, use);
}

OwnedState supply_lookup(System& system, const LookupUse& use) {
    system.add_accesses({use.term, 1}, false);
    system.holds_rows = true;
    if (use.has == nullptr) return std::make_unique<DirectoryParameter>(system.backend, use);
    system.stateful = true;
    return std::make_unique<RememberingLookup>(system.backend, use);
}

void* remember(void* lookup, Entity entity) {
    return static_cast<RememberingLookup*>(lookup)->find(entity); // Sound: it is its `argument`.
}

OwnedState supply_query(System& system, const QueryInfo& query,
                        std::initializer_list<RoleCheck> roles) {
    system.add_accesses(query.terms(), false);
    system.holds_rows = true;
    for (const RoleCheck& role : roles) {
        if (role.check != nullptr) system.roles.push_back(role);
    }
    return std::make_unique<QueryParameter>(system, query);
}

OwnedState supply_reader(System& system, const TypeInfo& type, std::string_view label,
                         const EventInfo& info) {
    system.accesses.push_back({&type, Access::Space::event, Access::Mode::read, false, label});
    system.stateful = true;
    return std::make_unique<ReaderParameter>(system, info);
}

void ReaderPlace::rewind() noexcept {
    if (!std::exchange(rewinds, true)) {
        start = position->next;
        ++position->channel->uses;
    }
    position->next = start;
}

OwnedState supply_writer(System& system, const TypeInfo& type, std::string_view label) {
    system.accesses.push_back(
        {&type, Access::Space::event, Access::Mode::write_together, false, label});
    if (system.outboxes.empty()) system.outboxes.push_back(std::make_unique<Outbox>());
    system.sends = true;
    return std::make_unique<WriterParameter>(system);
}

void note_commands(System& system) noexcept { system.sends = true; }

} // namespace ontic::detail

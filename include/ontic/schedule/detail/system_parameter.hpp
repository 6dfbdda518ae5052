#pragma once

#include <ontic/events/bus.hpp>
#include <ontic/ops/commands.hpp>
#include <ontic/ops/resources.hpp>
#include <ontic/query/detail/check.hpp>
#include <ontic/query/detail/gathered.hpp>
#include <ontic/query/since.hpp>
#include <ontic/schedule/detail/system.hpp>
#include <ontic/schedule/parameters.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

// How a system is supplied with each parameter that isn't part of its own query.

namespace ontic::detail {

/// What a term of a query touches.
template <class T>
void add_access(std::vector<Access>& accesses, bool own) {
    using C = typename T::Component;
    using Mode = Access::Mode;
    constexpr Mode writing =
        is_global_share<C> && !is_linear<C> ? Mode::write_together : Mode::write;
    if (T::fetched)
        accesses.push_back({&type_info_of<C>, Access::Space::component,
                            T::written ? writing : Mode::read, own && !is_global_share<C>,
                            component_label<C>});
}

/// Whether writing through a term does more than change its value: a share moves its entity, a copy
/// is set, and observers or an engine's listeners run.
template <class T, class B>
bool writes_with_effects([[maybe_unused]] B& backend) noexcept {
    if constexpr (announced<B, T> && Tracking<B>::present) {
        return Tracking<B>::template observed<typename T::Component>(backend);
    } else {
        return T::written && (is_share<typename T::Component> || copied<B, T> || announced<B, T>);
    }
}

template <class B, class... Terms>
Result<void> check_roles_of([[maybe_unused]] B& backend) {
    Result<void> fit;
    static_cast<void>(
        ((fit = detail::check_role<typename Terms::Component>(backend)).has_value() && ...));
    return fit;
}

/// The selection that gives `Changed` and `Added` their meaning in a system: since it last ran.
template <class... Terms>
class LastRun {
public:
    auto selection() noexcept {
        if constexpr ((Terms::recent || ...)) {
            return since(reader);
        } else {
            return Everything{};
        }
    }

    void describe([[maybe_unused]] System& system) {
        if constexpr ((Terms::recent || ...)) system.change_readers.push_back(&reader);
    }

    ChangeReader reader;
};

/// The defaults. `get(system, piece)` gives the argument, and may be called on any thread.
struct BasicSystemParameter {
    static constexpr bool supplied = true;
    static constexpr bool stateful =
        false; ///< Calls for different entities share something that changes.

    static constexpr bool check() noexcept { return true; }
    static void describe(System& /*system*/, auto& /*bus*/) noexcept {}
    static Result<void> prepare(auto& /*backend*/, const Time& /*now*/,
                                std::size_t /*pieces*/) noexcept {
        return {};
    }
    /// Called once every parameter has been prepared.
    static void begin(auto& /*backend*/) noexcept {}
    static void finish(auto& /*backend*/) noexcept {}
    static void next_entity() noexcept {}
    static bool has_side_effects(auto& /*backend*/) noexcept { return false; }
    static Result<void> check_roles(auto& /*backend*/) noexcept { return {}; }
    static void apply(auto& /*backend*/, std::string_view /*system*/,
                      Settlement& /*settlement*/) noexcept {}
    static void drop() noexcept {}
};

/// `A` is a parameter's type without reference or const. This one is part of the system's query.
template <class B, class A>
struct SystemParameter : BasicSystemParameter {
    static constexpr bool supplied = false;
};

template <class B>
struct SystemParameter<B, B> : BasicSystemParameter {
    static void describe(System& system, auto& /*bus*/) noexcept { system.exclusive = true; }
    Result<void> prepare(B& given, const Time& /*now*/, std::size_t /*pieces*/) noexcept {
        backend = std::addressof(given);
        return {};
    }
    B& get(System& /*system*/, std::size_t /*piece*/) const noexcept { return *backend; }

    B* backend = nullptr;
};

template <class B>
struct SystemParameter<B, Time> : BasicSystemParameter {
    Result<void> prepare(B& /*backend*/, const Time& now, std::size_t /*pieces*/) noexcept {
        time = now;
        return {};
    }
    ONTIC_INLINE Time get(auto& /*system*/, std::size_t /*piece*/) const noexcept { return time; }

    Time time;
};

template <class B, class T>
struct SystemParameter<B, Resource<T>> : BasicSystemParameter {
    using Stored = std::remove_const_t<T>;

    static void describe(auto& system, auto& /*bus*/) {
        system.accesses.push_back({&type_info_of<Stored>, Access::Space::resource,
                                   std::is_const_v<T> ? Access::Mode::read : Access::Mode::write,
                                   false, label_of<Stored>});
    }
    Result<void> prepare(B& backend, const Time& /*now*/, std::size_t /*pieces*/) {
        value = ontic::resource<Stored>(backend);
        if (value == nullptr) return missing_resource(label_of<Stored>);
        return {};
    }
    ONTIC_INLINE Resource<T> get(auto& /*system*/, std::size_t /*piece*/) const noexcept {
        return Resource<T>{*value};
    }

    T* value = nullptr;
};

template <class B, class T>
struct SystemParameter<B, Lookup<T>> : BasicSystemParameter {
    using C = std::remove_const_t<T>;
    using Wanted = Term<T, Match::maybe>;
    static constexpr bool reported =
        Wanted::written && !copied<B, Wanted> && !announced<B, Wanted> &&
        requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine, IdOf<B> id) {
            adapter.template looked_up<C>(engine, id);
        };
    static constexpr bool stateful = copied<B, Wanted> || announced<B, Wanted> || reported;

    static constexpr bool check() noexcept {
        constexpr bool writable = std::is_const_v<T> || !(is_share<C> || is_link<C>);
        static_assert(writable, "ontic: a Lookup only reads a share or Parent; make it const, and "
                                "change it with Commands");
        return writable && check_component<C>();
    }
    static void describe(System& system, auto& /*bus*/) {
        add_access<Wanted>(system.accesses, false);
        system.holds_rows = true;
    }
    Result<void> prepare(B& given, const Time& /*now*/, std::size_t /*pieces*/) noexcept {
        backend_ = std::addressof(given);
        directory_ = Directories<B>::template of<C>(given);
        return {};
    }
    static Result<void> check_roles(B& given) { return check_roles_of<B, Wanted>(given); }
    static bool has_side_effects(B& given) noexcept { return writes_with_effects<Wanted>(given); }

    ONTIC_INLINE Lookup<T> get(System& /*system*/, std::size_t /*piece*/) noexcept {
        if constexpr (stateful) {
            return {this, [](void* self, Entity entity) {
                        return static_cast<SystemParameter*>(self)->remember(entity);
                    }};
        } else {
            return {backend_,
                    [](void* held, Entity entity) -> T* {
                        return ontic::find<T>(*static_cast<B*>(held), entity);
                    },
                    directory_};
        }
    }

    void finish([[maybe_unused]] B& given) noexcept {
        if constexpr (stateful) {
            for (std::size_t i = 0; i != used_; ++i) {
                Found& one = *found_[i];
                index_.erase(mix(one.entity.bits()), &one);
                one.cell.write_back(given, one.id);
                announce<Wanted>(given, &one.id, 1, 0);
                if constexpr (reported) {
                    BindingOf<B>::adapter(given).template looked_up<C>(BindingOf<B>::engine(given),
                                                                       one.id);
                }
            }
            used_ = 0;
        }
    }

private:
    /// A component that is a copy, or whose writing the backend is to hear of when the system ends.
    struct Found {
        Entity entity;
        IdOf<B> id;
        RowCell<B, Wanted> cell;
    };

    T* remember(Entity entity) {
        if (!ontic::has<C>(*backend_, entity)) return nullptr;
        const HashTable::Entry* known = index_.find(mix(entity.bits()));
        if (known == nullptr) {
            index_.reserve_one();
            if (used_ == found_.size())
                found_.push_back(std::make_unique<Found>(Found{entity, Ids<B>::to_id(entity), {}}));
            found_[used_]->entity = entity;
            found_[used_]->id = Ids<B>::to_id(entity);
        }
        Found& one = known != nullptr ? *static_cast<Found*>(known->value) : *found_[used_];
        if (known == nullptr || !Wanted::written) one.cell.matches(*backend_, one.id);
        if (known == nullptr) index_.insert(mix(entity.bits()), nullptr, found_[used_++].get());
        return one.cell.pointer;
    }

    B* backend_ = nullptr;
    Directory directory_;
    std::vector<std::unique_ptr<Found>> found_;
    std::size_t used_ = 0;
    HashTable index_{std::pmr::get_default_resource()};
};

template <class B, class Given, class... P>
struct QueryParameter : BasicSystemParameter {
    using Selection = decltype(LastRun<TermOf<P>...>{}.selection());

    static constexpr bool check() noexcept {
        constexpr bool writes = (writes_share<TermOf<P>> || ...);
        static_assert(!writes, "ontic: a Query only reads an entity share; make it const, or take "
                               "it as a parameter of the system");
        if constexpr (writes) {
            return false;
        } else {
            return check_query<B, Selection, TermOf<P>...>();
        }
    }
    void describe(System& system, auto& /*bus*/) {
        last_run.describe(system);
        (add_access<TermOf<P>>(system.accesses, false), ...);
        ((TermOf<P>::recent ? add_access<Term<const typename TermOf<P>::Component, Match::fetch>>(
                                  system.accesses, false)
                            : void()),
         ...);
        system.holds_rows = true;
    }
    static Result<void> check_roles(B& backend) { return check_roles_of<B, TermOf<P>...>(backend); }
    void begin(B& backend) { rows.gather(backend, last_run.selection()); }
    static bool has_side_effects([[maybe_unused]] B& backend) noexcept {
        return (writes_with_effects<TermOf<P>>(backend) || ...);
    }
    Given get(System& /*system*/, std::size_t /*piece*/) const noexcept {
        return {rows.runs(), rows.rows()};
    }
    void finish(B& backend) noexcept { rows.finish(backend); }

    LastRun<TermOf<P>...> last_run;
    Gathered<B, Selection, P...> rows;
};

template <class B, class... P>
struct SystemParameter<B, Query<P...>>
    : QueryParameter<B, Query<P...>, std::remove_reference_t<P>...> {};

/// A system that runs once an entity sees the same events each time.
template <class B, class E>
struct SystemParameter<B, Reader<E>> : BasicSystemParameter {
    using Event = std::remove_const_t<E>;
    static constexpr bool stateful = true;

    void describe(System& system, EventBus<B>& bus) {
        system.accesses.push_back({&type_info_of<Event>, Access::Space::event, Access::Mode::read,
                                   false, label_of<Event>});
        position = std::make_shared<ReadPosition>(BusAccess::exchange(bus), event_info<Event>,
                                                  ReadPosition::Owner::system);
        system.event_readers.push_back(position.get());
    }
    void next_entity() noexcept {
        if (!std::exchange(rewinds, true)) {
            start = position->next;
            ++position->channel->uses;
        }
        position->next = start;
    }
    Reader<E> get(System& /*system*/, std::size_t /*piece*/) const noexcept {
        return Reader<E>{position};
    }
    Result<void> prepare(B& /*backend*/, const Time& /*now*/, std::size_t /*pieces*/) noexcept {
        end = position->channel->end();
        return {};
    }
    /// Called for such a system even if no entity matched, so that events don't pile up for it.
    void catch_up() noexcept {
        if (position->next < end) position->next = end;
    }
    void finish(B& /*backend*/) noexcept {
        if (std::exchange(rewinds, false)) --position->channel->uses;
    }

    std::shared_ptr<ReadPosition> position;
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    bool rewinds = false;
};

template <class B, class E>
struct SystemParameter<B, Writer<E>> : BasicSystemParameter {
    static void describe(System& system, auto& /*bus*/) {
        system.accesses.push_back({&type_info_of<E>, Access::Space::event,
                                   Access::Mode::write_together, false, label_of<E>});
        if (system.outboxes.empty()) system.outboxes.push_back(std::make_unique<Outbox>());
        system.sends = true;
    }
    static Writer<E> get(System& system, std::size_t piece) noexcept {
        return Writer<E>{*system.outboxes[piece]};
    }
};

template <class B, class... T>
struct SystemParameter<B, Commands<T...>> : BasicSystemParameter {
    static void describe(System& system, auto& /*bus*/) noexcept { system.sends = true; }
    Result<void> prepare(B& /*backend*/, const Time& /*now*/, std::size_t count) {
        if (pieces.size() < count) pieces.resize(count);
        return {};
    }
    Commands<T...>& get(System& /*system*/, std::size_t piece) noexcept {
        return pieces[piece].commands;
    }

    void apply(B& backend, std::string_view system, Settlement& settlement) {
        for (Piece& piece : pieces) {
            if (piece.commands.empty() ||
                CommandsAccess::apply(piece.commands, backend, settlement.waiting))
                continue;
            log_skipped(system, piece.commands.skipped(), settlement.skipped);
            (settlement.note_mistake(piece.commands.skipped(), detail::check_role<T>(backend)),
             ...);
        }
    }
    void drop() noexcept {
        for (Piece& piece : pieces) piece.commands.clear();
    }

    struct alignas(64) Piece { // threads write to neighbouring ones
        Commands<T...> commands;
    };
    std::vector<Piece> pieces;
};

template <class B, class Argument>
using SystemParameterOf = SystemParameter<B, std::remove_cvref_t<Argument>>;

} // namespace ontic::detail

#pragma once

#include <ontic/kind/detail/parts.hpp>
#include <ontic/ops/detail/writers.hpp>
#include <ontic/ops/extract.hpp>
#include <ontic/ops/operations.hpp>

#include <type_traits>
#include <utility>

// update_in works in two steps. First it settles every field's final value inside the incoming
// struct, running the kind's computed and merge functions. Only then does it write to the entity,
// and where a write can fail it remembers what it replaces.
//
// In a query it settles against what the entity will have, writes the fields that can be written at
// once, and queues a change for each of the others.

namespace ontic {

namespace detail {

template <class... F>
auto required_fields(List<F...>)
    -> Concat<ListIf<F::strategy == Strategy::required && !F::custom, F>...>;

/// The fields whose components an entity must have to pass for a `K`.
template <class K>
using RequiredFields = decltype(required_fields(FieldsOf<K>{}));

template <class B, class K, class When = AtPresent>
class Updater;

/// Runs the queued `custom` function of field `F`, and first its `merge` if it `Merges`.
template <class B, class K, class F, const Action& Doing, bool Merges>
Result<void> apply_custom(void* held, Entity entity, void* component) {
    using C = typename F::Component;
    B& backend = *static_cast<B*>(held);
    auto& value = F::unwrap(*static_cast<C*>(component));
    const IdOf<B> id = Ids<B>::to_id(entity);
    if (!Raw<B>::alive(backend, id)) return dead_entity(Doing, entity);
    const typename Deferral<B>::Steps steps{backend};
    Rollback<B, List<C>> rollback{backend, id};
    if constexpr (Merges)
        Updater<B, K, AfterQuery>::template merge_with_entity<F>(backend, id, value);
    rollback.template remember<C>(false);
    DirectWriters<B> writers{&backend};
    const Result<void> done = write_field<F>(backend, id, writers, value);
    if (done) rollback.dismiss();
    return explained(Doing, done);
}

/// Queues field `F` of a `K`, or its `custom` function.
template <class K, class F, const Action& Doing, bool Merges = false, class B, class V>
Result<void> queue_field(B& backend, IdOf<B> id, V& value) {
    using C = typename F::Component;
    C component(to_component<F>(value));
    if constexpr (F::custom) {
        static constexpr ChangeType type = {&apply_custom<B, K, F, Doing, Merges>, Doing,
                                            &queued_value<C>, Effect::installs, &type_info_of<C>};
        return enqueue(backend, type, Ids<B>::to_entity(backend, id), std::addressof(component));
    } else {
        return queue_set(backend, Ids<B>::to_entity(backend, id), set_change<B, C>,
                         std::addressof(component), Raw<B>::template has<C>(backend, id));
    }
}

template <class C, class B>
Result<void> queue_erase(B& backend, IdOf<B> id) {
    return enqueue(backend, erase_change<B, C>, Ids<B>::to_entity(backend, id));
}

/// `When` is `AtPresent` or `AfterQuery`.
template <class B, class K, class When>
class Updater {
public:
    /// `whole` if the entity is known to have every required field.
    ONTIC_INLINE Updater(B& backend, IdOf<B> id, K& kind, bool whole = false) noexcept
        : backend_(backend), id_(id), kind_(kind), whole_(whole) {}

    /// Whether the update might add or erase a component.
    bool structural() const {
        return [&]<class... F>(List<F...>)
                   ONTIC_INLINE_LAMBDA { return (structural<F>() || ...); }(Fields{});
    }

    ONTIC_INLINE Result<void> run() { return run(Fields{}); }
    Result<void> run_in_query() { return run_in_query(Fields{}); }

    template <class F, class T>
    static void merge_with_entity(B& backend, IdOf<B> id, T& incoming) {
        auto found = Raw<B>::template peek<typename F::Component>(backend, id);
        if (!found) return;
        merge_into<F>(writable<F>(found), incoming);
        if constexpr (merges_in_place<F>()) detail::overwrite(incoming, writable<F>(found));
    }

    static constexpr Action action = {"update", label_of<K>};

private:
    template <class... F>
    static auto stored_fields(List<F...>) -> Concat<ListIf<!F::lazy, F>...>;
    using Fields = decltype(stored_fields(OrderedFields<K>{}));

    template <class... F>
    ONTIC_INLINE Result<void> settle_all(List<F...> /*fields*/) {
        (settle<F>(), ...);
        const auto present = [&]<class G>(G) ONTIC_INLINE_LAMBDA {
            if constexpr (G::lazy) {
                return has<G>();
            } else {
                return kept<G>() || given_value<G>(kind_) != nullptr;
            }
        };
        return check_optional_needs<K>("update", present);
    }

    template <class... F>
    ONTIC_INLINE Result<void> run(List<F...> fields) {
        if (auto met = settle_all(fields); !met) return met;

        if constexpr ((!F::custom && ...) && requires {
                          Raw<B>::A::assign_all(
                              backend_, id_, std::declval<Assignment<typename F::Component>>()...);
                      }) {
            if (Raw<B>::A::assign_all(backend_, id_, assignment<F>()...)) return {};
        }

        const typename Deferral<B>::Steps steps{backend_};
        using Through = Writers<B, Concat<ListIf<!F::custom, typename F::Component>...>>;
        Through writers{&backend_};
        if (auto status = writers.status(); !status) return explain(action, status.error());

        constexpr bool can_fail = Through::can_fail || (F::custom || ...);
        std::conditional_t<can_fail, Rollback<B, ComponentsOf<Fields>>, NoRollback> rollback{
            backend_, id_};
        if (auto done =
                try_each(fields, [&]<class G>(G)
                                     ONTIC_INLINE_LAMBDA { return write<G>(writers, rollback); });
            !done) {
            return done;
        }
        if constexpr ((F::optional || ...)) {
            // Last, and dependants first. The final erasure has nothing after it that could fail.
            int left = erase_can_fail<Through> ? (0 + ... + int{erases<F>() && has<F>()}) : 0;
            using Reversed = decltype(reversed(std::index_sequence_for<F...>{}));
            const auto step = [&]<class G>(G)
                                  ONTIC_INLINE_LAMBDA { return erase<G>(writers, rollback, left); };
            if (auto done = try_each(Reversed{}, step); !done) return done;
        }
        rollback.dismiss();
        return {};
    }

    template <class... F>
    Result<void> run_in_query(List<F...> fields) {
        if (auto met = settle_all(fields); !met) return met;
        // Decided first, since an observer of one write may queue changes.
        const bool at_once[] = {
            (!F::custom && sets_at_once<typename F::Component>(backend_, id_))..., false};
        DirectWriters<B> writers{&backend_};
        Rollback<B, ComponentsOf<Fields>> rollback{backend_, id_};

        const bool* next = at_once;
        Result<void> done = try_each(fields, [&]<class G>(G) -> Result<void> {
            if (!*next++) return {};
            if constexpr (!G::custom) return write<G>(writers, rollback);
            return {};
        });
        if (!done) return done;
        next = at_once;
        done = try_each(fields, [&]<class G>(G) { return *next++ ? Result<void>{} : queue<G>(); });
        if (!done) return done;
        using Reversed = decltype(reversed(std::index_sequence_for<F...>{}));
        done = try_each(Reversed{}, [&]<class G>(G) -> Result<void> {
            if constexpr (G::optional) {
                if (erases<G>() && has<G>())
                    return queue_erase<typename G::Component>(backend_, id_);
            }
            return {};
        });
        if (done) rollback.dismiss();
        return done;
    }

    template <class F>
    Result<void> queue() {
        auto* value = given_value<F>(kind_);
        if (value == nullptr || kept<F>()) return {};
        if constexpr (F::custom && F::update == Update::merge) {
            if (merges_later<F>())
                return queue_field<K, F, update_action<K, F>, true>(backend_, id_, *value);
        } else if constexpr (merges_in_place<F>()) {
            if (auto found = peek<F>()) {
                if (plan_for(backend_, id_, type_info_of<typename F::Component>) != nullptr)
                    return {};
                detail::overwrite(*value, writable<F>(found));
            }
        }
        return queue_field<K, F, update_action<K, F>>(backend_, id_, *value);
    }

    /// What a queued `custom` function will leave isn't known before its turn.
    template <class F>
    ONTIC_INLINE bool merges_later() const {
        if constexpr (std::is_same_v<When, AfterQuery> && F::custom && F::update == Update::merge) {
            return merges_in_place<F>() ||
                   plan_for(backend_, id_, type_info_of<typename F::Component>) != nullptr;
        } else {
            return false;
        }
    }

    template <class Through>
    static constexpr bool erase_can_fail =
        Through::erase_can_fail || is_result<typename Raw<B>::template EraseResult<Kind<K>>>;

    template <std::size_t... I>
    static auto reversed(std::index_sequence<I...>)
        -> List<TypeAt<sizeof...(I) - 1 - I, Fields>...>;

    template <class F>
    ONTIC_INLINE bool has() const {
        return When::template has<typename F::Component>(backend_, id_);
    }
    template <class F>
    ONTIC_INLINE auto peek() const {
        return When::template peek<typename F::Component>(backend_, id_);
    }
    template <class F>
    ONTIC_INLINE bool kept() const {
        return F::update == Update::keep &&
               ((RequiredFields<K>::template contains<F> && whole_) || has<F>());
    }
    template <class F>
    ONTIC_INLINE bool erases() const {
        return F::optional && F::update != Update::keep && given_value<F>(kind_) == nullptr;
    }

    template <class F, class C = typename F::Component>
    ONTIC_INLINE Assignment<C> assignment() const {
        auto* value = given_value<F>(kind_);
        if (value == nullptr || kept<F>()) return {std::nullopt, erases<F>()};
        return {std::optional<C>{std::in_place, to_component<F>(*value)}, false};
    }

    template <class F>
    bool structural() const {
        if (kept<F>()) return false;
        if (F::custom || (F::computed && F::optional)) return true;
        if (given_value<F>(kind_) == nullptr) return has<F>();
        return !has<F>() || !Raw<B>::template replaces_in_place<typename F::Component>;
    }

    /// Field `F` as it will be after the update.
    template <class F>
    ONTIC_INLINE decltype(auto) final_value() const {
        const typename F::Type& incoming = F::in(kind_);
        if constexpr (F::update != Update::keep && !merges_in_place<F>()) {
            return incoming;
        } else {
            auto found = peek<F>();
            if (erases<F>()) found = {};
            if constexpr (std::is_pointer_v<decltype(found)> && !F::optional) {
                return found ? F::unwrap(*found) : incoming;
            } else {
                return typename F::Type(found ? copy_field<F>(found) : incoming);
            }
        }
    }

    template <class F>
    ONTIC_INLINE void settle() {
        if (kept<F>()) return;
        compute_field<F>(kind_, [&]<class Input>(Input) ONTIC_INLINE_LAMBDA -> decltype(auto) {
            return this->template final_value<Input>();
        });
        if constexpr (F::update == Update::merge) {
            auto* incoming = given_value<F>(kind_);
            auto found = peek<F>();
            if (incoming == nullptr || !found || merges_later<F>()) return;
            merge_into<F>(writable<F>(found), *incoming);
        }
    }

    template <class F, class Found>
    static typename F::Value& writable(Found& found) noexcept {
        // Sound: the backend is not const, and neither is what it stores.
        return const_cast<typename F::Value&>(F::unwrap(*found));
    }

    /// A function that changes `current` is given a copy, unless that might not compile.
    template <class F>
    static constexpr bool merges_in_place() noexcept {
        if constexpr (F::update == Update::merge) {
            using T = typename F::Value;
            return std::is_void_v<std::invoke_result_t<
                       const typename F::template Function<UpdateTag>&, T&, T&&>> &&
                   !surely_copyable<T>() && !is_share<typename F::Component> &&
                   Raw<B>::template addressable<typename F::Component>;
        } else {
            return false;
        }
    }

    /// Leaves the merged value in `incoming`, or in `current` if that is merged in place.
    template <class F, class T>
    static void merge_into(T& current, T& incoming) {
        constexpr auto& function = F::template function<UpdateTag>;
        if constexpr (merges_in_place<F>()) {
            function(current, std::move(incoming));
        } else if constexpr (std::is_void_v<decltype(function(current, std::move(incoming)))>) {
            T merged(std::as_const(current));
            function(merged, std::move(incoming));
            detail::overwrite(incoming, merged);
        } else if constexpr (is_share<typename F::Component>) {
            T copy(std::as_const(current)); // the function may take it by reference
            T merged = function(copy, std::move(incoming));
            detail::overwrite(incoming, merged);
        } else {
            T merged = function(current, std::move(incoming));
            detail::overwrite(incoming, merged);
        }
    }

    template <class F, class W, class R>
    ONTIC_INLINE Result<void> write(W& writers, R& rollback) {
        auto* value = given_value<F>(kind_);
        if (value == nullptr || kept<F>()) return {};
        if constexpr (merges_in_place<F>()) {
            // It is set again all the same, so that the engine learns of the change.
            auto found = peek<F>();
            if (found) detail::overwrite(*value, writable<F>(found));
        }
        if constexpr (!F::custom && requires { rollback.exchange(to_component<F>(*value)); }) {
            if (rollback.exchange(to_component<F>(*value))) [[likely]] {
                return {};
            }
        }
        rollback.template remember<typename F::Component>(!F::custom && !merges_in_place<F>());
        return explained(update_action<K, F>, write_field<F>(backend_, id_, writers, *value));
    }

    template <class F, class W, class R>
    ONTIC_INLINE Result<void> erase(W& writers, R& rollback, int& left) {
        if constexpr (F::optional) {
            using C = typename F::Component;
            if (!erases<F>()) return {};
            if (left > 1 && has<F>()) {
                --left;
                rollback.template remember<C>(true);
            }
            if constexpr (F::custom) {
                return explained(update_action<K, F>, Raw<B>::template erase<C>(backend_, id_));
            } else {
                return explained(update_action<K, F>, writers.template erase<C>(id_));
            }
        } else {
            return {};
        }
    }

    B& backend_;
    IdOf<B> id_;
    K& kind_;
    bool whole_;
};

/// For an entity without the `Kind<K>` tag: whether it is alive and has what `K` requires.
template <class K, class B>
ONTIC_NOINLINE Result<void> check_passes_for(B& backend, Handle<B> handle, std::string_view verb) {
    if (!exists(backend, handle)) return dead_entity({verb, label_of<K>}, handle.entity(backend));
    return check_present<K>(backend, handle.id(), verb, RequiredFields<K>{});
}

/// Whether the entity is alive and has these fields, if all of them are kept; otherwise false.
/// Those have to be looked up anyway, and finding them saves looking for the tag.
template <class B, class... F>
ONTIC_INLINE bool has_all_kept([[maybe_unused]] B& backend, [[maybe_unused]] Handle<B> handle,
                               List<F...> /*required*/) {
    if constexpr (sizeof...(F) == 0) {
        return exists(backend, handle);
    } else if constexpr (((F::update == Update::keep) && ...)) {
        return (ontic::has<typename F::Component>(backend, handle) && ...);
    } else {
        return false;
    }
}

template <class B, class K>
ONTIC_INLINE Result<void> update_now(B& backend, Handle<B> handle, K& kind) {
    const bool whole = has_all_kept(backend, handle, RequiredFields<K>{});
    if (!whole && !ontic::has<Kind<K>>(backend, handle)) [[unlikely]] {
        if (auto passes = check_passes_for<K>(backend, handle, "update"); !passes) return passes;
    }
    return Updater<B, K>{backend, handle.id(), kind, whole}.run();
}

template <class B, class K>
Result<void> apply_update(void* backend, Entity entity, void* kind) {
    return update_now(*static_cast<B*>(backend), Ids<B>::to_id(entity), *static_cast<K*>(kind));
}

template <class B, class K>
ONTIC_NOINLINE Result<void> update_in_query(B& backend, IdOf<B> id, K kind) {
    constexpr const Action& action = Updater<B, K>::action;
    const Entity entity = Ids<B>::to_entity(backend, id);
    if (auto ready = look_ahead(backend, action); !ready) return ready;
    if (Deferral<B>::queue(backend)->awaits_spawn(entity)) {
        static constexpr ChangeType type = {&apply_update<B, K>, action, &queued_value<K>};
        return enqueue(backend, type, entity, std::addressof(kind));
    }
    if (!Raw<B>::alive(backend, id)) return dead_entity(action, entity);
    if (!AfterQuery::has<Kind<K>>(backend, id)) {
        auto passes = check_present<K, AfterQuery>(backend, id, "update", RequiredFields<K>{});
        if (!passes) return passes;
    }
    return Updater<B, K, AfterQuery>{backend, id, kind}.run_in_query();
}

} // namespace detail

/// Gives the entity the values of a kind, following each field's `keep`, `merge` and `computed`. An
/// empty optional erases its component, and lazy fields are left alone. The entity must be a `K`,
/// or have every component that one requires.
template <class B, class Given>
ONTIC_INLINE Result<void> update_in(B& backend, detail::Handle<B> entity, Given&& given) {
    using K = std::remove_cvref_t<Given>;
    if constexpr (detail::check_holds<B, K>()) {
        decltype(auto) kind = detail::own(std::forward<Given>(given));
        if (detail::Deferral<B>::active(backend)) [[unlikely]] {
            const bool structural = detail::exists(backend, entity) &&
                                    detail::Updater<B, K>{backend, entity.id(), kind}.structural();
            if (detail::must_wait(backend, entity, structural)) {
                return detail::passed_on(
                    detail::update_in_query<B, K>(backend, entity.id(), std::move(kind)));
            }
        }
        return detail::update_now(backend, entity, kind);
    } else {
        return detail::ill_formed();
    }
}

} // namespace ontic

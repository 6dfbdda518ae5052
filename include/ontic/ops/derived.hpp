#pragma once

#include <ontic/kind/specs.hpp>
#include <ontic/ops/detail/writers.hpp>
#include <ontic/ops/extract.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/ops/update.hpp>

#include <type_traits>
#include <utility>

// The components that a kind makes by itself: computed fields, lazy fields and its tags.

namespace ontic {

namespace detail {

template <class... F>
auto computed_fields(List<F...>) -> Concat<ListIf<F::computed, F>...>;
template <class K>
using ComputedFields = decltype(computed_fields(OrderedFields<K>{}));

template <class K, FixedString... Name>
auto required_inputs(Names<Name...>)
    -> Concat<ListIf<!FieldNamed<K, Name>::optional, FieldNamed<K, Name>>...>;

template <class K, class F>
inline constexpr Action compute_action = action_on<K, F>("compute");

/// Works out field `F` from the entity's components, and stores it. It `queues` only in a query.
template <class K, class F, class B, class R>
Result<void> compute_stored(B& backend, IdOf<B> id, R& rollback, bool queues = false) {
    using When = AfterQuery;
    using C = typename F::Component;
    using Inputs = decltype(required_inputs<K>(InputsOf<F>{}));
    constexpr const Action& action = compute_action<K, F>;
    if (auto whole = check_present<K, When>(backend, id, "compute from", Inputs{}); !whole)
        return whole;
    const auto input = [&]<class G>(G) -> decltype(auto) {
        const auto found = When::peek<typename G::Component>(backend, id);
        if constexpr (std::is_pointer_v<decltype(found)> && !G::optional) {
            return G::unwrap(*found);
        } else {
            return copy_field<G>(found);
        }
    };
    typename F::Type value = compute<K, F>(input, InputsOf<F>{});
    auto* given = given_if(value);
    if (given != nullptr) {
        if (auto met = check_needs<When>(backend, id, action, FieldNeeds<F>{}); !met) return met;
    }

    if (queues && given == nullptr)
        return When::has<C>(backend, id) ? queue_erase<C>(backend, id) : Result<void>{};
    if (queues && (F::custom || !sets_at_once<C>(backend, id)))
        return queue_field<K, F, compute_action<K, F>>(backend, id, *given);
    rollback.template remember<C>(!F::custom && given != nullptr);
    if (given == nullptr) return explained(action, Raw<B>::template erase<C>(backend, id));
    DirectWriters<B> writers{&backend};
    return explained(action, write_field<F>(backend, id, writers, *given));
}

template <class K, class B>
Result<void> recompute_now(B& backend, IdOf<B> id) {
    constexpr Action action = {"recompute", label_of<K>};
    if (!Raw<B>::alive(backend, id)) return dead_entity(action, Ids<B>::to_entity(backend, id));
    const bool queues = Deferral<B>::active(backend);
    if (queues) {
        if (auto ready = look_ahead(backend, action); !ready) return ready;
    }
    const typename Deferral<B>::Steps steps{backend};
    Rollback<B, ComponentsOf<ComputedFields<K>>> rollback{backend, id};
    Result<void> done = try_each(ComputedFields<K>{}, [&]<class F>(F) {
        return compute_stored<K, F>(backend, id, rollback, queues);
    });
    if (done) rollback.dismiss();
    return done;
}

template <class K, class B>
Result<void> adopt_now(B& backend, Handle<B> handle) {
    if (auto passes = check_passes_for<K>(backend, handle, "adopt"); !passes) return passes;
    note_kind<B, K>();
    const IdOf<B> id = handle.id();
    const typename Deferral<B>::Steps steps{backend};
    Rollback<B, Concat<ComponentsOf<ComputedFields<K>>, TagsOf<K>>> rollback{backend, id};
    Result<void> done = try_each(ComputedFields<K>{}, [&]<class F>(F) -> Result<void> {
        if (Raw<B>::template has<typename F::Component>(backend, id)) return {};
        return compute_stored<K, F>(backend, id, rollback);
    });
    if (!done) return done;
    done = try_each(TagsOf<K>{}, [&]<class Tag>(Tag tag) -> Result<void> {
        if (Raw<B>::template has<Tag>(backend, id)) return {};
        rollback.template remember<Tag>(false);
        return explained({"adopt", label_of<K>},
                         Raw<B>::template set<Tag>(backend, id, std::move(tag)));
    });
    if (done) rollback.dismiss();
    return done;
}

template <class B, class K>
Result<void> apply_adopt(void* backend, Entity entity, void* /*value*/) {
    return adopt_now<K>(*static_cast<B*>(backend), Ids<B>::to_id(entity));
}

/// Field `F`'s component where it is stored, or where it waits to be.
template <class F, class B>
Found<B, typename F::Component>* find_or_queued(B& backend, Handle<B> handle) {
    using C = typename F::Component;
    const ComponentPlan* plan =
        handle.fits(backend) ? plan_for(backend, handle.id(), type_info_of<C>) : nullptr;
    if (plan != nullptr && !plan->present) return nullptr;
    if (auto* stored = ontic::find<C>(backend, handle)) return stored;
    return plan != nullptr ? static_cast<C*>(plan->value()) : nullptr; // Sound: it is C's plan.
}

template <class K, class F, class B>
Result<Found<B, typename F::Component>*> ensure_field(B& backend, Handle<B> handle) {
    using C = typename F::Component;
    constexpr Action action = action_on<K, F>("ensure");
    const bool in_query = Deferral<B>::active(backend);
    // Several threads may ask for a field that is there, so that mustn't touch the queue.
    if (in_query && !has_for_good<C>(backend, handle)) {
        if (auto ready = look_ahead(backend, action); !ready) return std::move(ready).error();
    }
    if (auto* made = find_or_queued<F>(backend, handle)) return made;
    const bool waits = in_query && must_wait(backend, handle, false);
    if (!waits && !ontic::has<Kind<K>>(backend, handle)) {
        if (!exists(backend, handle)) return dead_entity(action, handle.entity(backend));
        if (auto passes = check_passes_for<K>(backend, handle, "ensure"); !passes)
            return std::move(passes).error();
    }

    // With changes queued the entity's components aren't known yet, and `set` checks them later.
    const auto present = [&]<class G>(G) {
        return waits || G::lazy ||
               Raw<B>::template has<typename G::Component>(backend, handle.id());
    };
    Result<void> ready = check_optional_needs<K, F>("ensure", present, FieldsOf<K>{});
    if (!ready) return std::move(ready).error();
    ready = try_each(OrderedFields<K>{}, [&]<class G>(G) -> Result<void> {
        if constexpr (G::lazy && depends_on<F, G>()) {
            return as_result([&] { return ensure_field<K, G>(backend, handle); });
        } else {
            return {};
        }
    });
    if (!ready) return std::move(ready).error();

    typename F::Value value = F::template function<SourceTag>();
    ready = ontic::set<C>(backend, handle, to_component<F>(value));
    if (!ready) return explain(action, ready.error());
    if (auto* made = find_or_queued<F>(backend, handle)) return made;
    return missing_component(action, handle.entity(backend), component_label<C>);
}

} // namespace detail

/// Makes an entity that the engine's own code built count as a `K`: adds the `Kind` tags, and any
/// computed field that is absent. Fails if it lacks a component that `K` requires.
template <class K, class B>
Result<void> adopt(B& backend, detail::Handle<B> entity) {
    if constexpr (detail::check_holds<B, K>()) {
        if (detail::Deferral<B>::active(backend) &&
            detail::must_wait(backend, entity,
                              detail::check_passes_for<K>(backend, entity, "adopt").has_value())) {
            static constexpr detail::ChangeType type = {&detail::apply_adopt<B, K>,
                                                        {"adopt", detail::label_of<K>}};
            return detail::enqueue(backend, type, entity.entity(backend));
        }
        return detail::adopt_now<K>(backend, entity);
    } else {
        return detail::ill_formed();
    }
}

/// The component of the lazy field `Name`, which the first call makes and stores. In a query, a new
/// one is queued like any other, and the pointer is good until the query ends.
template <class K, detail::FixedString Name, class B>
Result<detail::Found<B, Field<K, Name>>*> ensure(B& backend, detail::Handle<B> entity) {
    if constexpr (!detail::check_field<K, Name>()) {
        return detail::ill_formed();
    } else if constexpr (!detail::FieldNamed<K, Name>::lazy) {
        static_assert(detail::never<K>,
                      "ontic: ensure is for a field marked lazy; use ontic::find");
        return detail::ill_formed();
    } else if constexpr (detail::check_holds<B, K>()) {
        return detail::ensure_field<K, detail::FieldNamed<K, Name>>(backend, entity);
    } else {
        return detail::ill_formed();
    }
}

} // namespace ontic

#pragma once

#include <ontic/backend/detail/own_id.hpp>
#include <ontic/backend/functions.hpp>
#include <ontic/ops/hierarchy.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/ops/tracking.hpp>
#include <ontic/query/detail/typed_query.hpp>

#include <vector>

// Fills in a backend's table of functions from its adapter. Nothing here knows a component's type.

namespace ontic::detail {

template <class B>
concept HasSparseSets = requires { typename Raw<B>::A::SparseSets; };

/// Only what the table refers to is instantiated, so a program that only reads gets no writing.
template <class B>
struct ErasedBackend {
    using Id = IdOf<B>;
    using A = typename Raw<B>::A;
    using Engine = typename Raw<B>::Engine;

    ONTIC_INLINE static decltype(auto) adapter(void* held) {
        return BindingOf<B>::adapter(as<B>(held));
    }
    ONTIC_INLINE static Engine& engine(void* held) { return BindingOf<B>::engine(as<B>(held)); }

    static void list(void* held, std::vector<Entity>& all) {
        Raw<B>::for_each_id(as<B>(held),
                            [&](Id id) { all.push_back(Ids<B>::to_entity(as<B>(held), id)); });
    }

    /// A child of one of the engine's own entities counts as a root.
    static Entity parent_of(void* held, Entity entity) {
        const Entity parent = ontic::parent_of(as<B>(held), entity);
        if constexpr (requires(A& own, Engine& in, Id id) { own.is_engine_entity(in, id); }) {
            if (parent && adapter(held).is_engine_entity(engine(held), Ids<B>::to_id(parent)))
                return {};
        }
        return parent;
    }

    static std::vector<Entity> children(void* held, Entity parent, std::size_t most) {
        std::vector<Entity> found;
        if constexpr (Raw<B>::own_tree) {
            ontic::for_each_child(as<B>(held), parent, [&](Entity child) {
                if (found.size() != most) found.push_back(child);
            });
        } else {
            const Tree tree{as<B>(held)};
            for (std::size_t slot = 0; found.size() != most; ++slot) {
                const Entity child = tree.child_from(parent, slot);
                if (!child) break;
                found.push_back(child);
            }
        }
        return found;
    }

    static constexpr void add_reading(BackendFunctions& to) noexcept {
        if constexpr (Ids<B>::any_lap != 0) {
            to.any_lap = Ids<B>::any_lap;
            to.with_lap = [](void* held, Entity entity) {
                return Ids<B>::with_lap(as<B>(held), entity);
            };
        }
        to.list = &list;
        to.host = &query_host<B>;
        to.as_query = [](void* held, const Task& task) {
            const typename Deferral<B>::Scope running{as<B>(held)};
            return task();
        };
        if constexpr (holds_hierarchy<B>) {
            to.parent_of = &parent_of;
            to.children = &children;
        }
        if constexpr (requires(A& own, Engine& in, Id id) { own.component_count(in, id); }) {
            to.component_count = [](void* held, Entity entity) -> std::size_t {
                return adapter(held).component_count(engine(held), Ids<B>::to_id(entity));
            };
        }
        if constexpr (requires(A& own, Engine& in, TypeVisitor& visit) {
                          own.for_each_type(in, visit);
                      }) {
            to.for_each_type = [](void* held, const TypeVisitor& visit) {
                adapter(held).for_each_type(engine(held), visit);
            };
        }
        if constexpr (requires { &A::for_each_other_id; }) {
            to.for_each_other_id = [](void* held, std::span<const std::uint64_t> known,
                                      const NameVisitor& visit) {
                adapter(held).for_each_other_id(engine(held), known, visit);
            };
        }
        if constexpr (requires { &A::Resources::check_save; }) {
            to.check_save = [](void* held, std::span<const std::uint64_t> resources,
                               std::span<const std::uint64_t> components,
                               const NameTest& left_out) {
                return A::Resources::check_save(as<B>(held), resources, components, left_out);
            };
        }
        if constexpr (HasSparseSets<B>) {
            using Sets = typename A::SparseSets;
            to.set_of_entities = [](void* held) {
                return Sets::contents(as<B>(held), *Sets::entities(as<B>(held)));
            };
            to.empty = [](void* held) { return Sets::empty(as<B>(held)); };
            to.arrange_entities = [](void* held, std::span<const Entity> order) {
                Sets::arrange(*Sets::entities(as<B>(held)), order);
            };
        }
    }

    static constexpr void add_writing(BackendFunctions& to) noexcept {
        to.as_steps = [](void* held, const Task& task) {
            const typename Deferral<B>::Steps steps{as<B>(held)};
            return task();
        };
        if constexpr (!Raw<B>::fixed_kinds) {
            to.reserve = &reserve<void>;
            to.place = []([[maybe_unused]] void* held, [[maybe_unused]] Entity entity) {
                // On an outside engine, a reserved handle is an empty entity already.
                if constexpr (Raw<B>::own_queue) {
                    return Deferral<B>::place(as<B>(held), Ids<B>::to_id(entity));
                } else {
                    return Result<void>{};
                }
            };
        }
        to.abandon = [](void* held, Entity entity) {
            if (entity) Deferral<B>::abandon(as<B>(held), Ids<B>::to_id(entity));
        };
        if constexpr (holds_hierarchy<B>) {
            to.set_parent = [](void* held, Entity child, Entity parent, std::size_t position) {
                return set_parent_now<B>(as<B>(held), child, parent, position);
            };
        }
        if constexpr (requires(A& own, Engine& in) { own.footprint(in); })
            to.footprint = [](void* held) { return adapter(held).footprint(engine(held)); };
    }

    template <class K>
    static Result<Entity> reserve(void* held) {
        return Deferral<B>::template reserve<K>(as<B>(held)).transform(EntityMaker<B>{as<B>(held)});
    }

    static constexpr void add_by_type(BackendFunctions& to) noexcept {
        using Described = const ComponentType&;
        to.stores_by_type = &A::stores_by_type;
        to.finds_any_handle = Raw<B>::accepts_dead_ids && std::is_same_v<Id, Entity>;
        to.by_type.find = [](void* held, Entity entity, Described type) -> const void* {
            return adapter(held).find_by_type(engine(held), Ids<B>::to_id(entity), type);
        };
        to.by_type.has = [](void* held, Entity entity, Described type) {
            return adapter(held).find_by_type(engine(held), Ids<B>::to_id(entity), type) != nullptr;
        };
        to.by_type.put = [](void* held, Entity entity, Described type, void* from) -> Result<void> {
            return adapter(held).set_by_type(engine(held), Ids<B>::to_id(entity), type, from);
        };
        to.by_type.erase = [](void* held, Entity entity, Described type) -> Result<void> {
            return adapter(held).erase_by_type(engine(held), Ids<B>::to_id(entity), type);
        };
        if constexpr (TracksChanges<B>) {
            to.by_type.written = [](void* held, std::span<const Entity> run, Described type) {
                adapter(held).mark_written(engine(held), *type.identity, run, 0);
            };
        } else if constexpr (requires { &A::written_by_type; }) {
            to.by_type.written = [](void* held, std::span<const Entity> run, Described type) {
                adapter(held).written_by_type(engine(held), run, type);
            };
        }
        if constexpr (requires { &A::knows_type; }) {
            to.by_type.knows = [](void* held, Described type) -> bool {
                return adapter(held).knows_type(engine(held), *type.identity);
            };
        }
        if constexpr (requires { &A::id_by_type; }) {
            to.by_type.type_id = [](void* held, Described type) -> std::uint64_t {
                return adapter(held).id_by_type(engine(held), type);
            };
        }
        if constexpr (HasSparseSets<B>) {
            using Sets = typename A::SparseSets;
            to.by_type.set = [](void* held, Described type) {
                const auto* found = Sets::find_by_type(as<B>(held), type);
                return found != nullptr ? Sets::contents(as<B>(held), *found) : SetContents{};
            };
            to.by_type.arrange = [](void* held, Described type, std::span<const Entity> order) {
                if (auto* found = Sets::find_by_type(as<B>(held), type))
                    Sets::arrange(*found, order);
            };
        }
        if constexpr (requires { &A::spawn_by_type; }) {
            to.spawn_by_type = [](void* held, std::span<const KindPart> parts, KindValues& values,
                                  std::span<Entity> handles) -> Result<void> {
                return adapter(held).spawn_by_type(engine(held), parts, values, handles);
            };
        }
    }

    template <bool Writes>
    static constexpr BackendFunctions make() noexcept {
        BackendFunctions made = {make_entity_functions<B>(), &type_info_of<B>,
                                 type_name<B>.substr(0, type_name<B>.find('<')), id_conversions<B>,
                                 Raw<B>::fixed_kinds};
        made.lists_all = !requires { requires A::hides_components; };
        add_reading(made);
        if constexpr (Writes) add_writing(made);
        if constexpr (requires { &A::stores_by_type; }) add_by_type(made);
        return made;
    }
};

template <class B, bool Writes>
const BackendFunctions& functions_of() noexcept {
    if constexpr (requires { Raw<B>::A::functions(); }) {
        return Raw<B>::A::functions();
    } else {
        static constexpr BackendFunctions functions = ErasedBackend<B>::template make<Writes>();
        return functions;
    }
}

} // namespace ontic::detail

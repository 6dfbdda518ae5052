#pragma once

#include <ontic/ops/derived.hpp>
#include <ontic/ops/roles.hpp>
#include <ontic/ops/spawn.hpp>
#include <ontic/query/detail/reading.hpp>

#include <array>
#include <type_traits>
#include <utility>
#include <vector>

namespace ontic::detail::io {

/// A component as `to_component` sees a field.
template <class C>
struct Alone {
    using Component = C;
    static constexpr bool named = !std::is_same_v<C, ValueOf<C>>;
};

/// An entry may be meant as a kind, and then needn't compile as a component: engines take a struct
/// that holds a falsely copyable container at its word.
template <class B, class C>
constexpr bool storable() noexcept {
    if constexpr (!Raw<B>::template supports<C> || is_link<C>) {
        return false;
    } else if constexpr (ValidKind<C>) {
        return []<class... F>(List<F...>) {
            return ((Raw<B>::template supports<typename F::Component> ||
                     !falsely_copyable<typename F::Value>() || Raw<B>::fixed_kinds) &&
                    ...);
        }(FieldsOf<C>{});
    } else {
        return true;
    }
}

template <class B, class C>
constexpr void add_order(ComponentWriting& writing) noexcept {
    if constexpr (SparseSets<B>::template stable<C>) {
        writing.open_holes = [](void* backend, std::span<const std::size_t> order) {
            SparseSets<B>::template open_holes<C>(as<B>(backend), order);
        };
    } else {
        writing.arrange = [](void* backend, std::span<const Entity> order) {
            if (auto* set = SparseSets<B>::template movable<C>(as<B>(backend)))
                SparseSets<B>::arrange(*set, order);
        };
    }
}

template <class B, class C, class Types>
constexpr ComponentWriting component_writing() noexcept {
    ComponentWriting writing;
    if constexpr (Blocks<B>::present) {
        if constexpr (is_link<C> || Types::template kept<C> ||
                      Types::template in_lasting_entry<C> || Movable<C>)
            writing.recipe = &Blocks<B>::template recipe<C>;
    }
    if constexpr (SparseSets<B>::present && (storable<B, C>() || is_link<C>))
        add_order<B, C>(writing);
    if constexpr (storable<B, C>()) {
        writing.erase = [](void* backend, Entity entity) {
            return erase_now<C>(as<B>(backend), entity);
        };
        if constexpr (Types::template kept<C>) {
            writing.put = [](void* backend, Entity entity, void* from) {
                return explained(set_action<C>, Raw<B>::template set<C>(
                                                    as<B>(backend), Ids<B>::to_id(entity),
                                                    to_component<Alone<C>>(as<ValueOf<C>>(from))));
            };
        }
        if constexpr (Types::template listed<C> && Types::template kept<C> && ValidKind<C> &&
                      !surely_component<B, C>) {
            writing.only_a_kind = [](void* backend) {
                if (Roles<C>::field.load(std::memory_order_relaxed) || knows<C>(as<B>(backend)))
                    return OnlyAKind::never;
                return knows<Kind<C>>(as<B>(backend)) ? OnlyAKind::already
                                                      : OnlyAKind::once_spawned;
            };
        }
    }
    return writing;
}

template <class B, class K, class F>
Result<void> put_field(void* backend, Entity entity, void* from) {
    DirectWriters<B> writers{&as<B>(backend)};
    return explained(update_action<K, F>, write_field<F>(as<B>(backend), Ids<B>::to_id(entity),
                                                         writers, as<typename F::Value>(from)));
}

template <class B, class K>
inline constexpr auto field_puts = []<class... F>(List<F...>) {
    return std::array<Put, sizeof...(F)>{&put_field<B, K, F>...};
}(FieldsOf<K>{});

template <class B, class K>
Result<Entity> reserve(void* backend) {
    return Deferral<B>::template reserve<K>(as<B>(backend))
        .transform(EntityMaker<B>{as<B>(backend)});
}

template <class B, class K>
Result<void> spawn_rows(void* backend, SpawnValues& rows, std::span<Entity> made) {
    const auto next = [&](std::size_t /*index*/) ONTIC_INLINE_LAMBDA {
        if (rows.next == rows.end) [[unlikely]] {
            rows.refill();
        }
        return K(std::move(as<K>(std::exchange(rows.next, rows.next + sizeof(K)))));
    };
    if constexpr (std::is_same_v<IdOf<B>, Entity>) {
        return ontic::spawn_n(as<B>(backend), made, next);
    } else {
        std::vector<IdOf<B>> ids(made.size(), Ids<B>::to_id(Entity{}));
        Result<void> spawned = ontic::spawn_n(as<B>(backend), std::span{ids}, next);
        for (std::size_t i = 0; spawned && i != ids.size(); ++i)
            made[i] = Ids<B>::to_entity(as<B>(backend), ids[i]);
        return spawned;
    }
}

template <class B, class Listed>
constexpr KindWriting kind_writing() noexcept {
    KindWriting writing;
    if constexpr (Listed::is_kind && !Listed::transient) {
        using K = typename Listed::Type;
        if constexpr (SpawnsKind<B, K>) {
            writing.reserve = &reserve<B, K>;
            writing.place = [](void* backend, Entity entity, void* from) {
                return spawn_reserved(as<B>(backend), Ids<B>::to_id(entity), as<K>(from));
            };
            writing.fields = field_puts<B, K>;
            if constexpr (Blocks<B>::present && LateFields<K>::size == 0)
                writing.layout = Blocks<B>::layout(PartsOf<K>{});
            if constexpr (ComputedFields<K>::size == 0) {
                writing.spawn = &spawn_rows<B, K>;
            } else {
                writing.recompute = [](void* backend, Entity entity) {
                    return recompute_now<K>(as<B>(backend), Ids<B>::to_id(entity));
                };
            }
        }
    }
    return writing;
}

template <class B>
constexpr KindWriting no_kind_writing() noexcept {
    KindWriting writing;
    if constexpr (!Raw<B>::fixed_kinds) {
        writing.reserve = &reserve<B, void>;
        writing.place = []([[maybe_unused]] void* backend, [[maybe_unused]] Entity entity, void*) {
            // On an outside engine, a reserved handle is an empty entity already.
            if constexpr (Blocks<B>::present) {
                return Deferral<B>::place(as<B>(backend), Ids<B>::to_id(entity));
            } else {
                return Result<void>{};
            }
        };
    }
    return writing;
}

template <class B, class T, bool AlsoComponent>
constexpr SingleWriting resource_writing() noexcept {
    SingleWriting writing;
    if constexpr (Raw<B>::has_context) {
        writing.store = [](void* backend, OwnerId, [[maybe_unused]] void* from) {
            if constexpr (Movable<T>) {
                // An engine's queries for the component would find such a resource too.
                constexpr NewResource when =
                    AlsoComponent ? NewResource::if_declared : NewResource::if_possible;
                return store_resource<when>(as<B>(backend), as<T>(from));
            } else {
                note_resource<T>();
                ValueSet& values = ContextAccess::resources(Raw<B>::context(as<B>(backend)));
                return values.emplace<T>(OwnerId::world);
            }
        };
        writing.remove = [](void* backend, OwnerId) {
            ValueSet& values = ContextAccess::resources(Raw<B>::context(as<B>(backend)));
            if (auto* node = values.find(type_info_of<T>, OwnerId::world)) {
                values.erase(*node);
            } else if constexpr (EngineResources<B>::present) {
                EngineResources<B>::template erase<T>(as<B>(backend));
            }
            return Result<void>{};
        };
    }
    if constexpr (EngineResources<B>::present) {
        writing.written = [](void* backend) {
            EngineResources<B>::template written<T>(as<B>(backend));
        };
    }
    return writing;
}

template <class B, class T>
constexpr SingleWriting share_writing() noexcept {
    if constexpr (Raw<B>::has_context) {
        // The scope in these calls only says what to check; the owner says where.
        return {[](void* backend, OwnerId owner, [[maybe_unused]] void* from) {
                    if constexpr (Movable<T>) {
                        return make_share<T, Scope::world>(
                            as<B>(backend), owner, to_component<Alone<T>>(as<ValueOf<T>>(from)));
                    } else {
                        return make_share<T, Scope::world>(as<B>(backend), owner);
                    }
                },
                [](void* backend, OwnerId owner) {
                    return remove_share<T, Scope::world>(as<B>(backend), owner);
                }};
    } else {
        return {};
    }
}

template <class B>
constexpr void add_structure(Writing& writing) noexcept {
    writing.in_query = [](void* backend) { return Deferral<B>::active(as<B>(backend)); };
    writing.as_steps = [](void* backend, const Task& task) {
        const typename Deferral<B>::Steps steps{as<B>(backend)};
        return task();
    };
    writing.later = [](void* backend, Entity entity, Task task) {
        return enqueue(as<B>(backend), entity, std::move(task), true);
    };
    writing.abandon = [](void* backend, Entity entity) {
        if (entity) Deferral<B>::abandon(as<B>(backend), Ids<B>::to_id(entity));
    };
    writing.remove = [](void* backend, Entity entity) {
        return remove_now(as<B>(backend), Handle<B>{entity});
    };
    if constexpr (holds_hierarchy<B>) {
        writing.set_parent = [](void* backend, Entity child, Entity parent, std::size_t position) {
            return set_parent_now<B>(as<B>(backend), child, parent, position);
        };
    }
    if constexpr (Blocks<B>::present) {
        writing.make_place = [](void* backend, Scope scope, std::span<const PlaceColumn> columns) {
            return Blocks<B>::make_place(as<B>(backend), scope, columns);
        };
        writing.append = [](void* backend, const void* layout, std::span<const RawColumn> columns,
                            std::span<Entity> made) {
            return Blocks<B>::append(as<B>(backend), layout, columns, made);
        };
        writing.unpin = [](void* backend, OwnerId owner) {
            Pools<B>::unpin(as<B>(backend), owner);
        };
        writing.mark_places = [](void* backend) -> std::function<void()> {
            return [backend, mark = Blocks<B>::mark(as<B>(backend))] {
                Blocks<B>::forget(as<B>(backend), mark);
            };
        };
        writing.empty = [](void* backend) { return Blocks<B>::empty(as<B>(backend)); };
        writing.arrange_archetypes = [](void* backend, std::span<const ArchetypeRows> archetypes) {
            return Blocks<B>::arrange(as<B>(backend), archetypes);
        };
        writing.renew_pool = [](void* backend, Entity member) {
            Blocks<B>::renew_pool(as<B>(backend), member);
        };
    } else if constexpr (SparseSets<B>::present) {
        writing.empty = [](void* backend) { return SparseSets<B>::empty(as<B>(backend)); };
        writing.arrange_entities = [](void* backend, std::span<const Entity> order) {
            SparseSets<B>::arrange(*SparseSets<B>::entities(as<B>(backend)), order);
        };
    }
}

template <class B, class... Entry>
const Writing& writing_of() noexcept {
    using Types = Listing<Entry...>;
    static constexpr auto components = []<class... C>(List<C...>) {
        return std::array{component_writing<B, C, Types>()...};
    }(typename Types::Components{});
    static constexpr std::array<KindWriting, sizeof...(Entry)> kinds = {
        kind_writing<B, SchemaEntry<Entry>>()...};
    static constexpr auto resources = []<class... T>(List<T...>) {
        return std::array<SingleWriting, sizeof...(T)>{
            resource_writing<B, T, Types::Components::template contains<T>>()...};
    }(typename Types::Resources{});
    static constexpr auto shares = []<class... T>(List<T...>) {
        return std::array<SingleWriting, sizeof...(T)>{share_writing<B, T>()...};
    }(typename Types::Shares{});
    static constexpr Writing all = [] {
        Writing writing = {&type_info_of<B>, &reading_of<B, Types>, components, kinds, resources,
                           shares,           no_kind_writing<B>()};
        writing.alive = writing.reading->alive;
        add_structure<B>(writing);
        return writing;
    }();
    return all;
}

} // namespace ontic::detail::io

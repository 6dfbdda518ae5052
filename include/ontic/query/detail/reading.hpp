#pragma once

#include <ontic/backend/detail/engine_resources.hpp>
#include <ontic/backend/detail/engine_roots.hpp>
#include <ontic/backend/detail/own_id.hpp>
#include <ontic/kind/detail/describe_schema.hpp>
#include <ontic/ops/hierarchy.hpp>
#include <ontic/ops/shares.hpp>
#include <ontic/query/detail/access.hpp>

#include <array>
#include <string>

namespace ontic::detail::io {

template <class B, class C, bool Kept>
constexpr ComponentReading component_reading() noexcept {
    ComponentReading reading;
    if constexpr (SparseSets<B>::present && Raw<B>::template supports<C>) {
        reading.set = [](void* backend) {
            const auto* set = SparseSets<B>::template find<C>(as<B>(backend));
            return set != nullptr ? SparseSets<B>::contents(as<B>(backend), *set) : SetContents{};
        };
    }
    if constexpr (Raw<B>::template supports<C> && !is_link<C>) {
        reading.has = [](void* backend, Entity entity) {
            return Raw<B>::template has<C>(as<B>(backend), Ids<B>::to_id(entity));
        };
        if constexpr (Kept && (Raw<B>::template addressable<C> || is_tag<C>)) {
            reading.find = [](void* backend, Entity entity) -> const void* {
                return Raw<B>::template find<C>(as<B>(backend), Ids<B>::to_id(entity));
            };
        } else if constexpr (Kept) {
            reading.read = [](void* backend, Entity entity, const ValueVisitor& visit) {
                auto copy = Raw<B>::template peek<C>(as<B>(backend), Ids<B>::to_id(entity));
                if (copy) visit(std::addressof(*copy));
            };
        }
    }
    return reading;
}

template <class B, class... C>
constexpr void add_listing(Reading& reading, List<C...> /*known*/) noexcept {
    using Visitor = std::function<void(std::string_view)>;
    if constexpr (requires(typename Raw<B>::A& adapter, typename Raw<B>::Engine& engine,
                           Visitor& visit) {
                      adapter.template for_each_other_component<C...>(engine, visit);
                  }) {
        reading.lists_all = !requires { requires Raw<B>::A::hides_components; };
        reading.for_each_other_component = [](void* held, const Visitor& visit) {
            B& backend = as<B>(held);
            BindingOf<B>::adapter(backend).template for_each_other_component<C...>(
                BindingOf<B>::engine(backend), [&](std::string_view name) { visit(name); });
        };
    }
}

template <class B, class... C>
auto supported(List<C...>) -> Concat<ListIf<Raw<B>::template supports<C>, C>...>;

template <class B>
SetContents set_of_entities(void* backend) {
    return SparseSets<B>::contents(as<B>(backend), *SparseSets<B>::entities(as<B>(backend)));
}

template <class B, class... Resource>
constexpr void add_sets(Reading& reading, List<Resource...> /*kept*/) noexcept {
    reading.set_of_entities = &set_of_entities<B>;
    reading.has_any = [](void* backend, Entity entity) {
        return SparseSets<B>::has_any(as<B>(backend), entity);
    };
    reading.check_engine = []([[maybe_unused]] void* backend, const NameTest&) -> Result<void> {
        std::string names;
        ((SparseSets<B>::template keeps<Resource>(as<B>(backend))
              ? void(names.append(names.empty() ? "" : ", ").append(label_of<Resource>))
              : void()),
         ...);
        if (names.empty()) return {};
        return Error::join(ErrorCode::unlisted_component,
                           {"the engine itself holds the resource ", names,
                            ", which no load would put back; store each with ontic::set_resource, "
                            "or list it as ontic::Transient<ontic::Resource<T>> if it isn't to be "
                            "saved"});
    };
}

template <class B, class Types, class... Resource, class... C>
constexpr void add_engine_resources(Reading& reading, List<Resource...> /*kept*/,
                                    List<C...> /*known*/) noexcept {
    reading.check_engine = [](void* backend, const NameTest& left_out) {
        return EngineResources<B>::check(as<B>(backend), List<Resource...>{},
                                         typename Types::DeclaredResources{},
                                         Concat<ListIf<Types::template kept<C>, C>...>{}, left_out);
    };
    reading.engine_resource = []([[maybe_unused]] void* backend,
                                 [[maybe_unused]] const TypeInfo& type) {
        void* found = nullptr;
        ((same_type(type, type_info_of<Resource>)
              ? void(found = EngineResources<B>::template find<Resource>(as<B>(backend)))
              : void()),
         ...);
        return found;
    };
}

template <class B>
Entity saved_parent(void* held, Entity entity) {
    B& backend = as<B>(held);
    const Entity parent = ontic::parent_of(backend, entity);
    if constexpr (requires { &EngineRoots<B>::contains; }) {
        if (parent && EngineRoots<B>::contains(backend, Ids<B>::to_id(parent))) return {};
    }
    return parent;
}

template <class B>
constexpr void add_blocks(Reading& reading) noexcept {
    if constexpr (Blocks<B>::present) {
        reading.for_each_block = [](void* backend, const EntityVisitor& visit) {
            Blocks<B>::for_each(as<B>(backend), &visit,
                                [](const void* held, std::span<const Entity> block) {
                                    as<EntityVisitor>(held)(block);
                                });
        };
        reading.holding = [](void* backend, Entity entity, const TypeInfo& type) {
            return Blocks<B>::holding(as<B>(backend), entity, type);
        };
        reading.place_of = [](void* backend, Entity entity, Scope scope) {
            return scope == Scope::pool ? owner_of(ontic::pool_of(as<B>(backend), entity))
                                        : owner_of(ontic::archetype_of(as<B>(backend), entity));
        };
        reading.columns = [](void* backend, OwnerId owner) {
            return Blocks<B>::columns(as<B>(backend), owner);
        };
        reading.archetypes = [](void* backend) { return Blocks<B>::archetypes(as<B>(backend)); };
    } else if constexpr (SparseSets<B>::present) {
        // Oldest first, as a load will make them.
        reading.for_each_block = [](void* backend, const EntityVisitor& visit) {
            const SetContents all = set_of_entities<B>(backend);
            for (const Entity& entity : all.slots) visit({&entity, 1});
        };
    } else {
        reading.for_each_block = [](void* backend, const EntityVisitor& visit) {
            Raw<B>::for_each_id(as<B>(backend), [&](IdOf<B> id) {
                const Entity entity = Ids<B>::to_entity(as<B>(backend), id);
                visit({&entity, 1});
            });
        };
    }
}

template <class B, class Types>
inline constexpr auto component_readings = []<class... C>(List<C...>) {
    return std::array{component_reading<B, C, Types::template kept<C>>()...};
}(typename Types::Components{});

/// `Types` is a Listing.
template <class B, class Types>
inline constexpr Reading reading_of = [] {
    Reading reading;
    reading.types = &Types::template types<typename OwnIds<B>::Types>;
    reading.id_conversions = id_conversions<B>;
    reading.components = component_readings<B, Types>;
    reading.fixed_kinds = Raw<B>::fixed_kinds;
    reading.refuses_disabled = !Blocks<B>::disables && !Types::template listed<Disabled>;
    reading.alive = [](void* backend, Entity entity) {
        return exists(as<B>(backend), Handle<B>{entity});
    };
    if constexpr (Ids<B>::any_lap != 0) {
        reading.with_lap = [](void* backend, Entity entity) {
            return Ids<B>::with_lap(as<B>(backend), entity);
        };
    }
    reading.as_query = [](void* backend, const Task& task) {
        const typename Deferral<B>::Scope running{as<B>(backend)};
        return task();
    };
    add_blocks<B>(reading);
    if constexpr (SparseSets<B>::present) add_sets<B>(reading, typename Types::Resources{});
    using Known = decltype(supported<B>(typename Types::Components{}));
    if constexpr (EngineResources<B>::present)
        add_engine_resources<B, Types>(reading, typename Types::Resources{}, Known{});
    add_listing<B>(reading, Known{});
    if constexpr (holds_hierarchy<B>) {
        reading.parent_of = &saved_parent<B>;
        reading.children = [](void* backend, Entity entity) {
            return ontic::children(as<B>(backend), entity);
        };
    }
    if constexpr (Raw<B>::has_context) {
        reading.context = [](void* backend) { return Raw<B>::find_context(as<B>(backend)); };
        reading.make_context = [](void* backend) { return &Raw<B>::context(as<B>(backend)); };
    }
    return reading;
}();

} // namespace ontic::detail::io
